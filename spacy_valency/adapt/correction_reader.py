"""A user's corrections, from CoNLL-U or JSON Lines. A sentence's ID says where it stands."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from spacy.tokens import Doc

from ..corpus import review
from ..corpus.conllu import read_conllu
from ..corpus.conllu_misc import parse_numbered_role, set_formeme, set_phrase
from ..corpus.sentence import NO_VERB, NULL_VALUES, GoldVerb, Sentence, Word
from ..corpus.sources import detect_language, resolve_file_languages
from ..corpus.tokenizing import get_blank_pipeline, project_onto_spacy_tokens, split_doc
from ..doc.dropped_subject import DroppedSubject
from ..doc.features import DROPPED_SUBJECT, FEATURES, NEGATED
from ..doc.tokens import find_token_index, get_token_spans
from ..io.records import Record, list_text_records
from ..lang import normalize_language_code
from ..lexicon.frame import NOUN, VERB
from ..text.language import guess_language
from ..util.errors import ValencyError
from ..util.files import check_token_lengths, get_format_suffix, list_files, read_lines

# In `Sentence.annotates`: its choice still needs `resolve_choices`.
REVIEWED = "reviewed"
_SUFFIXES = (".conllu", ".jsonl")


def read_corrections(paths: Sequence[Path], lang: str | None, encoding: str) -> list[Sentence]:
    """Return the sentences in `paths` on spaCy's tokens, including those not in `lang`."""
    sentences: list[Sentence] = []
    for path in paths:
        if get_format_suffix(path) in review.SUFFIXES:
            reviewed = review.read_review(path, encoding).sentences
            sentences += (replace(s, annotates=[REVIEWED]) for s in reviewed)
            continue
        files = [file for file in list_files(path) if get_format_suffix(file) in _SUFFIXES]
        if not files:
            raise ValencyError(
                f"{path}: no .conllu or .jsonl file. Write one with `spacy-valency tag -o "
                "gold.conllu`, and correct it."
            )
        for file in files:
            if get_format_suffix(file) == ".jsonl":
                sentences += _read_records(file, lang, encoding)
                continue
            file_lang = resolve_file_languages([file], lang, encoding)[0] or detect_language(
                file, encoding
            )
            translations = read_conllu(file, file_lang, encoding, as_corrections=True)
            sentences += (
                project_onto_spacy_tokens([_remove_trees(group[0])], split=True)[0]
                for group in translations
            )
    return sentences


def _remove_trees(sentence: Sentence) -> Sentence:
    words = [replace(w, tag="", head=-1, dep="", pos="", morph="") for w in sentence.words]
    return replace(sentence, words=words)


def _read_records(file: Path, lang: str | None, encoding: str) -> Iterator[Sentence]:
    for number, line in enumerate(read_lines(file, encoding), 1):
        where = f"{file}, line {number}"
        try:
            for record in list_text_records(json.loads(line)) if line.strip() else ():
                yield _parse_record(record, lang, where)
        except ValencyError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ValencyError(
                f"{where}: not a record as `spacy-valency tag` writes it ({error}). Keep each "
                'on one line, with its "text" and "verbs".'
            ) from error


def _parse_record(record: Record, lang: str | None, where: str) -> Sentence:
    text = record["text"]
    check_token_lengths(text, where)
    lang = normalize_language_code(record.get("lang") or lang or guess_language(text, where))
    tokenized = get_blank_pipeline(lang).tokenizer(text)
    doc = split_doc(tokenized)
    # The records of CoNLL-U input count its own tokens.
    counts_ours = doc is tokenized and not re.search("conllu|stdin", record.get("source", ""))
    find = partial(_find_token, doc, counts_ours, where)
    verbs, words = [], [Word(*span) for span in get_token_spans(doc)]
    for item in record["verbs"]:
        frame, lemma, gloss = (str(item.get(k) or "").strip() for k in ("frame", "lemma", "gloss"))
        if (
            {frame.lower(), lemma.lower()} & NULL_VALUES
            or item.get("lemma", "") is None
            and not frame
        ):
            frame = NO_VERB
        listed = [(find(arg), arg) for arg in item.get("args") or ()]
        args = [(i, arg["functor"].strip()) for i, arg in listed if not arg.get("is_implied")]
        has_args = item.get("args") is not None
        verbs.append(GoldVerb(find(item), lemma, frame, args, has_args=has_args, gloss=gloss))
        verbs[-1].rolesets = {item["roleset"].strip(): 1.0} if item.get("roleset") else None
        _add_event(verbs[-1], item, listed, find)
        for i, arg in listed:
            _add_phrase(words, i, arg, doc, find)
            words[i].lemma = (arg.get("lemma") or "").strip()
            if arg.get("formeme"):
                set_formeme(words, i, arg["formeme"].strip(), text)
        verbs[-1].pos = NOUN if item.get("pos") == NOUN else VERB
    if len({verb.token for verb in verbs}) < len(verbs):
        raise ValencyError(f"{where}: two verbs stand on one word. Remove one of them.")
    nouns = [noun for noun in verbs if noun.pos == NOUN]
    return Sentence(where, lang, text, words, [v for v in verbs if v.pos == VERB], nouns=nouns)


def _add_event(
    verb: GoldVerb, item: Record, args: list[tuple[int, Record]], find: Callable[[Record], int]
) -> None:
    """Set the features, modal, implied arguments and roles of `verb` from the record `item`.

    A null `negated` is from a model that predicts no modals or implied arguments either.
    """
    values = {name: item[name] for name in FEATURES if item.get(name) is not None}
    if isinstance(subject := values.get(DROPPED_SUBJECT.name), dict):
        values[DROPPED_SUBJECT.name] = DroppedSubject(**subject).encode()
    elif item.get("verb_form") and DROPPED_SUBJECT.name in item and not subject:
        values[DROPPED_SUBJECT.name] = "none"
    verb.features = {name: FEATURES[name].parse_value(value) for name, value in values.items()}
    is_full = NEGATED.name in values
    if item.get("modal") or (is_full and "modal" in item):
        verb.modal = find(item["modal"]) if item["modal"] else verb.token
    implied = [(i, arg["functor"].strip()) for i, arg in args if arg.get("is_implied")]
    verb.implied = implied if implied or (is_full and verb.has_args) else None
    roles = [(parse_numbered_role(arg["role"]), i, i) for i, arg in args if arg.get("role")]
    verb.roles = roles or None


def _add_phrase(
    words: list[Word], head: int, arg: Record, doc: Doc, find: Callable[[Record], int]
) -> None:
    """Set the phrase and referent of `words[head]` from `arg`.

    The `phrase` is read, and `span` is ignored. A phrase that lacks its head belonged to another
    word, and is skipped.
    """
    word, phrase = words[head], arg.get("phrase") or ""
    start = doc.text.find(phrase, max(word.end - len(phrase), 0), word.start + len(phrase))
    if phrase and start >= 0:
        set_phrase(
            words,
            head,
            find_token_index(doc, start),
            find_token_index(doc, start + len(phrase) - 1),
        )
    elif phrase not in doc.text:
        raise ValueError(f"the phrase {phrase!r} is not in the text")
    if arg.get("referent"):
        word.referents = (find(arg["referent"]),)


def _find_token(doc: Doc, counts_ours: bool, where: str, item: Record) -> int:
    """Return the index of the only token that matches the `text`, `start` and `token` of `item`."""
    word, start = item.get("text"), item.get("start")
    index = item.get("token") if counts_ours or start is None else None
    if start is not None:
        matches = [find_token_index(doc, start)] if doc.text.startswith(word or "", start) else []
    else:
        matches = [token.i for token in doc if word in (None, token.text)]
    matches = [i for i in matches if i >= 0 and index in (None, i)]
    if len(matches) != 1:
        raise ValencyError(
            f"{where}: {len(matches) or 'no'} words fit the text {word!r}, start {start} and token "
            f'{index}. Make them agree, or give only "text" where the word occurs once.'
        )
    return matches[0]
