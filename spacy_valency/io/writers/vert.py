"""A vertical file for NoSketch Engine or KonText. Vertical input keeps every line."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from operator import add
from typing import Any

from ...doc.features import list_extra_features
from ...text.normalization import remove_diacritics
from ..fillers import extract_filler
from ..output import Writer
from ..records import (
    Record,
    collapse_whitespace,
    flatten_meta,
    get_feature_cells,
    get_word_text,
    list_text_records,
    to_record,
)
from ..registry import writers
from ..tagged_text import Tagged
from ..vertical import escape_attribute, escape_token, is_token

# What a token has as a verb, and then as an argument. The latter may be several, separated by bars.
# The later columns follow them, and then one for each further feature.
VERB_COLUMNS = (
    "frame_lemma", "frame", "roleset", "gloss", "score", "negated", "modal", "marker", "phrases",
    "aligned",
)  # fmt: skip
ARGUMENT_COLUMNS = ("functor", "verb", "role", "description", "implied", "referent")
LATER_ARGUMENT_COLUMNS = ("formeme", "arg_lemma")
LATER_VERB_COLUMNS = ("pos", "verb_lemma", "governor")
_EMPTY, _CACHE_SIZE = "-", 20_000
_NO_VERB, _NO_ARGUMENT = (
    f"\t{_EMPTY}" * len(names)
    for names in (VERB_COLUMNS, ARGUMENT_COLUMNS + LATER_ARGUMENT_COLUMNS)
)
_BOOLEAN_LABELS = {True: "yes", False: "no"}


@writers.register("vert")
class Vertical(Writer):
    needs_docs = False

    def encode_part(self, texts: Iterable[Tagged]) -> bytes:
        texts = map(Tagged.split_shared_tokens, texts)
        pairs = (
            pair
            for text in texts
            for pair in zip(text.list_texts(), list_text_records(to_record(text)))
        )
        return b"".join(["\n".join([*_format_lines(*pair), ""]).encode() for pair in pairs])


def _format_lines(tagged: Tagged, record: Record) -> list[str]:
    starts, ends = tagged.tokens.starts, tagged.tokens.ends
    added = _format_added_columns(record, len(starts))
    if tagged.vertical is not None:
        cells = iter(added)
        return [line + next(cells) if is_token(line) else line for line in tagged.vertical]
    origin = {name: record[name] for name in ("source", "line", "lang")}
    named = origin | {
        _sanitize_name(name, origin): value for name, value in flatten_meta(record).items()
    }
    lines, forms = (
        [f"<doc {' '.join(map(_format_attribute, named, named.values()))}>"],
        tagged.tokens.get_forms(),
    )
    rows = list(map(add, map(escape_token, forms), added))
    for tokens in tagged.split_sentences(forms):
        glued = [
            f"{rows[i]}\n<g/>" if ends[i] == starts[j] else rows[i] for i, j in pairwise(tokens)
        ]
        lines += ["<s>", *glued, rows[tokens[-1]], "</s>"]
    return [*lines, "</doc>"]


def _sanitize_name(name: str, taken: Record) -> str:
    """Return `name` as an attribute name that corpus managers accept, and not in `taken`."""
    name = re.sub(r"\W", "_", remove_diacritics(name), flags=re.A)
    return name if name[:1].isalpha() and name not in taken else f"meta_{name}"


@lru_cache(100, typed=True)
def _format_attribute(name: str, value: Any) -> str:
    return f'{name}="{escape_attribute(collapse_whitespace("" if value is None else str(value)))}"'


def _format_cell(value: Any) -> str:
    text = (
        _BOOLEAN_LABELS[value] if isinstance(value, bool) else "" if value is None else str(value)
    )
    return collapse_whitespace(text) or _EMPTY


# For values that come again and again.
_format_label = lru_cache(_CACHE_SIZE, typed=True)(_format_cell)


@lru_cache(_CACHE_SIZE)
def _format_labels(*values: Any) -> str:
    return "\t".join(["", *map(_format_label, values)])


def _format_phrase(functor: str, phrase: str) -> str:
    """Return `functor=phrase`. `phrase` has no line break."""
    return f"{_format_label(functor)}={phrase}"


def _join_values(cells: Iterable[str]) -> str:
    return "|".join([cell.replace("|", "¦") for cell in cells]) or _EMPTY


@lru_cache(_CACHE_SIZE)
def _format_argument_columns(*roles: tuple[Any, ...]) -> str:
    return "\t".join(["", *(_join_values(map(_format_label, column)) for column in zip(*roles))])


def _format_added_columns(record: Record, size: int) -> list[str]:
    """Return the columns that tagging adds, for each of the `size` tokens."""
    as_verb, as_argument = {}, defaultdict(list)
    for verb in record["verbs"]:
        args, lemma = verb["args"] or (), verb["lemma"]
        sense = _format_labels(lemma, verb["frame"], verb["roleset"], verb["gloss"])
        words = _format_labels(
            verb["negated"], get_word_text(verb["modal"]), get_word_text(verb["marker"])
        )
        phrases = _join_values(
            [_format_phrase(a["functor"], extract_filler(record, verb, a)) for a in args]
        )
        score, aligned = _format_label(verb["score"]), _format_label(verb.get("aligned_text"))
        governor = verb["governor"] and verb["governor"]["lemma"]
        as_verb[verb["token"]] = (
            f"{sense}\t{score}{words}\t{phrases}\t{aligned}",
            _format_labels(
                verb["pos"], verb["verb_lemma"], governor, *get_feature_cells(verb).values()
            ),
        )
        for a in args:
            labels = a["functor"], lemma, a["role"], a["description"], a["is_implied"]
            as_argument[a["token"]].append(
                (*labels, get_word_text(a["referent"]), a["formeme"], a["lemma"])
            )
    no_verb = _NO_VERB, f"\t{_EMPTY}" * (len(LATER_VERB_COLUMNS) + len(list_extra_features()))
    added = [_NO_ARGUMENT.join(no_verb)] * size
    for i, cells in as_verb.items():
        added[i] = _NO_ARGUMENT.join(cells)
    for i, roles in as_argument.items():
        added[i] = _format_argument_columns(*roles).join(as_verb.get(i, no_verb))
    return added
