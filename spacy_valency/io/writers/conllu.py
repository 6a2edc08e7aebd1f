"""CoNLL-U with frames in the MISC column. CoNLL-U input keeps everything else as it was."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import repeat
from typing import Any

from spacy.tokens import Doc

from ...corpus import conllu_misc as misc
from ...corpus.conllu import find_block_language
from ...corpus.conllu_misc import escape_value
from ...doc.features import FEATURES
from ...doc.predicate import PHRASES
from ...lexicon.frame import NOUN
from ..output import Writer
from ..records import Record, collapse_whitespace, flatten_meta, to_record
from ..registry import writers
from ..sentence_ids import deduplicate_ids
from ..tagged_text import Tagged

_MISC = 9
# The columns between the form and MISC.
_EMPTY = "\t".join("_" * 7)


@writers.register("conllu")
class Conllu(Writer):
    needs_docs = False

    def encode_part(self, texts: Iterable[Tagged]) -> bytes:
        return b"".join([to_conllu(text).encode() for text in texts])

    def merge_parts(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        return deduplicate_ids(parts)


def to_conllu(tagged: Tagged) -> str:
    if not tagged.translation:
        return _format_text(tagged.words or tagged.split_shared_tokens(), {}, [])
    # The words of a multiword token are tagged one by one.
    texts = [replace(text.words or text, translation=None) for text in tagged.list_texts()]
    return "".join(
        map(
            _format_text,
            texts,
            map(_make_token_ids, texts[::-1]),
            repeat([f"# pair = {_make_text_id(tagged)}"]),
        )
    )


def _make_text_id(tagged: Tagged) -> str:
    """Return the source and line as an ID.

    Universal Dependencies forbid spaces and slashes in it.
    """
    return "_".join(f"{tagged.source}:{tagged.line}".replace("/", ":").split())


def _make_token_ids(tagged: Tagged) -> dict[int, str]:
    """Return each token's label in a `FrameAligned` link: its sentence, its ID and its form."""
    forms = tagged.tokens.get_forms()
    return {
        i: f"{number}:{n}:{escape_value(forms[i])}"
        for number, tokens in enumerate(tagged.split_sentences(forms), 1)
        for n, i in enumerate(tokens, 1)
    }


def _format_text(tagged: Tagged, links: Mapping[int, str], pair: list[str]) -> str:
    record = to_record(tagged)
    if tagged.conllu is not None:
        lang = (
            [f"# lang = {tagged.lang}"] if pair and not find_block_language(tagged.conllu) else []
        )
        return _update_input_lines(
            tagged.conllu, _MiscFormatter(record, tagged, links), lang + pair
        )
    text, starts, ends = record["text"], tagged.tokens.starts, tagged.tokens.ends
    forms, verbs, name = (
        tagged.tokens.get_forms(),
        _MiscFormatter(record, tagged, links),
        _make_text_id(tagged),
    )
    rest = [
        f"# lang = {tagged.lang}",
        *pair,
        *map(_format_meta_comment, flatten_meta(record).items()),
    ]
    lines, sentences = [], tagged.split_sentences(forms)
    if tagged.doc:
        forms = [collapse_whitespace(form) or "_" for form in forms]
    last_cells = ["SpaceAfter=No" if text[end : end + 1].strip() else "_" for end in ends]
    for number, tokens in enumerate(sentences, 1):
        ids = list(map(str, range(1, len(tokens) + 1)))
        for i, cell in verbs.format_cells(tokens, ids):
            last_cells[i] = _join_misc(last_cells[i], cell)
        sentence_text = collapse_whitespace(text[starts[tokens[0]] : ends[tokens[-1]]])
        lines += [f"# sent_id = {name}:{tagged.lang}:{number}", f"# text = {sentence_text}", *rest]
        parsed = _format_annotations(tagged.doc, tokens, ids)
        lines += [f"{n}\t{forms[i]}\t{c}\t{last_cells[i]}" for n, i, c in zip(ids, tokens, parsed)]
        lines.append("")
    return "\n".join([*lines, ""])


def _update_input_lines(lines: list[str], verbs: _MiscFormatter, pair: list[str]) -> str:
    comments = [line for line in lines if line.startswith("#")]
    comments = [line for line in comments if not (pair and line.startswith("# pair ="))] + pair
    rows = [_remove_frame_keys(line) for line in lines if not line.startswith("#")]
    words = [row for row in rows if row[0].isdigit()]
    for i, cell in verbs.format_cells(range(len(words)), [row[0] for row in words]):
        words[i][_MISC] = _join_misc(words[i][_MISC], cell)
    return "\n".join([*comments, *map("\t".join, rows), "\n"])


def _join_misc(old: str, new: str) -> str:
    return new if old == "_" else f"{old}|{new}"


def _remove_frame_keys(line: str) -> list[str]:
    row = line.rstrip().split("\t")
    if "Frame" in row[_MISC]:
        row[_MISC] = _compile_frame_items(*FEATURES).sub("", f"|{row[_MISC]}")[1:] or "_"
    return row


@lru_cache(4)
def _compile_frame_items(*features: str) -> re.Pattern[str]:
    """Return a pattern for each of our items in MISC, with the bar before it."""
    keys = [*misc.KEYS, *(FEATURES[name].misc_key for name in features)]
    return re.compile(rf"\|(?:{'|'.join(keys)})(?![^=|])[^|]*")


def _format_meta_comment(cell: tuple[str, Any]) -> str:
    name, value = cell
    return collapse_whitespace(
        f"# meta::{name.replace('=', '_')} = {'' if value is None else value}"
    )


def _format_annotations(doc: Doc | None, tokens: list[int], ids: list[str]) -> Iterable[str]:
    """Return the columns between FORM and MISC, from the other components' annotations."""
    words = doc[tokens[0] : tokens[-1] + 1] if doc else ()
    if not doc or not any(token.lemma or token.pos or token.tag or token.dep for token in words):
        return repeat(_EMPTY)
    rows, id_of = [], dict(zip(tokens, ids))
    for token in map(doc.__getitem__, tokens):
        head = "0" if token.head == token else id_of.get(token.head.i, "0")
        cells = [token.lemma_, token.pos_, token.tag_, str(token.morph), head * bool(token.dep)]
        cells += ["root" if token.dep_ == "ROOT" else token.dep_, ""]
        rows.append("\t".join(collapse_whitespace(cell) or "_" for cell in cells))
    return rows


@lru_cache(5000)
def _format_features(*items: tuple[str, str | bool]) -> list[tuple[str, str]]:
    """Return each feature's key and value. A comma is safe, since no feature is a list."""
    values = dict(items)
    return [
        (feature.misc_key, escape_value(feature.format_value(values[name])).replace("%2C", ","))
        for name, feature in FEATURES.items()
        if name in values
    ]


class _MiscFormatter:
    """A text's verbs as MISC cells. What lies in another sentence is left out."""

    def __init__(self, record: Record, tagged: Tagged, links: Mapping[int, str]) -> None:
        self._verbs = {verb["token"]: verb for verb in record["verbs"]}
        self._starts, self._links = tagged.tokens.starts, links
        self._predicates = tagged.verbs

    def format_cells(self, tokens: Sequence[int], ids: list[str]) -> list[tuple[int, str]]:
        """Return the token index and the MISC cell of each verb among one sentence's `tokens`."""
        id_of = dict(zip(tokens, ids))
        starts = list(map(self._starts.__getitem__, tokens))
        verb_tokens = filter(self._verbs.__contains__, tokens)
        return [(i, self._format_cell(self._verbs[i], id_of, starts, ids)) for i in verb_tokens]

    def _format_cell(
        self, verb: Record, id_of: Mapping[int, str], starts: list[int], ids: list[str]
    ) -> str:
        lists: list[list[str]] = [[], [], [], [], [], [], [], []]
        stated, implied, spans, referents, roles, descriptions, formemes, lemmas = lists
        for argument in verb["args"] or ():
            if not (n := id_of.get(argument["token"])):
                continue
            (implied if argument["is_implied"] else stated).append(
                f"{escape_value(argument['functor'])}:{n}"
            )
            start, end = argument["span"]
            first, last = bisect_right(starts, start, 1) - 1, bisect_left(starts, end) - 1
            spans.append(f"{n}:{ids[first]}-{ids[last]}")
            if argument["referent"] and (antecedent := id_of.get(argument["referent"]["token"])):
                referents.append(f"{n}:{antecedent}")
            if argument["role"]:
                roles.append(f"{escape_value(argument['role'])}:{n}")
            if argument["description"]:
                descriptions.append(f"{n}:{escape_value(argument['description'])}")
            if argument["formeme"]:
                formemes.append(f"{n}:{misc.escape_formeme(argument['formeme'])}")
                lemmas.append(f"{n}:{escape_value(argument['lemma'] or '')}")
        predicate = self._predicates[verb["start"]]
        values = (
            (misc.FRAME, escape_value(verb["frame"] or "")),
            (misc.LEMMA, escape_value(verb["lemma"])),
            (misc.SCORE, verb["score"]),
            (misc.ARGS, ",".join(stated)),
            (misc.ROLESET, escape_value(verb["roleset"] or "")),
            (misc.GLOSS, escape_value(verb["gloss"] or "")),
            (misc.IMPLIED, ",".join(implied)),
            (misc.SPANS, PHRASES in predicate.capabilities and ",".join(spans)),
            (misc.REFERENTS, ",".join(referents)),
            (misc.ROLES, ",".join(roles)),
            (misc.DESCRIPTIONS, ",".join(descriptions)),
            (misc.FORMEMES, ",".join(formemes)),
            (misc.HEAD_LEMMAS, ",".join(lemmas)),
            *_format_features(*predicate.features.items()),
            (misc.GOVERNOR, verb["governor"] and id_of.get(verb["governor"]["token"])),
            (misc.POS, predicate.pos == NOUN and NOUN),
            (misc.VERB_LEMMA, escape_value(predicate.verb_lemma or "")),
            (misc.MODAL, verb["modal"] and id_of.get(verb["modal"]["token"])),
            (misc.MARKER, verb["marker"] and id_of.get(verb["marker"]["token"])),
            (misc.LINK, self._links.get(verb["aligned"])),
        )
        return "|".join([f"{key}={value}" for key, value in values if value])
