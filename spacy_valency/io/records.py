"""The plain record of a tagged text, which JSON Lines, TSV, tables and searches are made from."""

from bisect import bisect_left
from operator import itemgetter
from typing import Any

import orjson

from ..doc.dropped_subject import DroppedSubject
from ..doc.features import DROPPED_SUBJECT, FEATURES, list_extra_features
from ..doc.lexicons import find_meaning
from ..doc.predicate import ARGUMENTS, Argument, Predicate
from ..doc.references import LocatedPhrase, LocatedWord, find_aligned_token
from ..lexicon.frame import VERB
from .governors import add_governors
from .tagged_text import Tagged

# Candidates below this probability are left out of a record.
_MIN_PROBABILITY = 0.001
_CONTEXT_CHARS = 60
_MAX_GOVERNOR_VERBS = 12
_PROBABILITY, _START = itemgetter(1), itemgetter("start")

Record = dict[str, Any]


def to_record(tagged: Tagged) -> Record:
    text = tagged.tokens.text
    record: Record = {
        "source": tagged.source,
        "line": tagged.line,
        "lang": tagged.lang,
        "text": text,
    }
    if tagged.meta and isinstance(tagged.meta, dict):
        record["meta"] = tagged.meta
    record["verbs"] = [
        _make_verb_record(start, verb, tagged) for start, verb in tagged.verbs.items()
    ]
    if len(tagged.verbs) > 1:
        add_governors(record["verbs"])
    if tagged.translation:
        record["translation"] = other = to_record(tagged.translation)
        for text_record, translation in [(record, tagged.translation), (other, tagged)]:
            forms = translation.tokens.get_forms()
            for verb in text_record["verbs"]:
                verb["aligned_text"] = None if verb["aligned"] is None else forms[verb["aligned"]]
    return record


def _make_verb_record(start: int, verb: Predicate, tagged: Tagged) -> Record:
    pairs = zip(verb.frames, verb.probabilities)
    ranked = [pair for pair in pairs if pair[1] >= _MIN_PROBABILITY]
    ranked.sort(key=_PROBABILITY, reverse=True)
    candidates = [(name, int(0.5 + p * 1e4) / 1e4) for name, p in ranked]
    frame, score = (verb.frame, verb.score) if verb.is_frameless or not ranked else candidates[0]
    gloss, roles = find_meaning(verb, frame, tagged.lang)
    tokens, slots, args = tagged.tokens, verb.slots.split(), []
    text = tokens.text
    for argument, (token, offset, form, first, end), referent in tokens.locate_arguments(
        start, verb
    ):
        functor, role = argument.functor, argument.role
        args.append(
            {
                "functor": functor,
                "text": form,
                "token": token,
                "start": offset,
                "phrase": (phrase := text[first:end]),
                "span": (first, first + len(phrase)),
                "is_slot": functor in slots,
                "is_implied": argument.is_implied,
                "role": role,
                "description": roles.get(role or functor),
                "referent": referent and _make_referent_record(referent, argument, text),
                "formeme": argument.formeme,
                "lemma": argument.lemma,
            }
        )
    subject = verb.features.get(DROPPED_SUBJECT.name)
    return {
        "text": verb.form,
        "token": tokens.find_index(start),
        "start": start,
        "lemma": verb.lemma,
        "pos": verb.pos,
        "verb_lemma": verb.verb_lemma,
        "frame": frame,
        "score": score,
        "roleset": verb.roleset,
        "gloss": gloss,
        **dict.fromkeys(FEATURES),
        **verb.features,
        DROPPED_SUBJECT.name: subject
        and DroppedSubject.decode(str(subject), tagged.lang)._asdict(),
        "governor": None,
        "modal": verb.modal and _make_word_record(tokens.resolve_reference(start, verb.modal)),
        "marker": verb.marker and _make_word_record(tokens.resolve_reference(start, verb.marker)),
        "candidates": candidates,
        "args": args if ARGUMENTS in verb.capabilities else None,
        "aligned": find_aligned_token(tagged.doc, start, verb) if tagged.doc else None,
    }


def _make_word_record(word: LocatedWord | None) -> Record | None:
    return {"text": word[2], "token": word[0], "start": word[1]} if word else None


def _make_referent_record(referent: LocatedPhrase, argument: Argument, text: str) -> Record:
    token, start, form, first, end = referent
    phrase = text[first:end]
    span = first, first + len(phrase)
    lemma = argument.referent and argument.referent.lemma
    return {
        "text": form,
        "token": token,
        "start": start,
        "phrase": phrase,
        "span": span,
        "lemma": lemma,
    }


def get_feature_cells(verb: Record) -> dict[str, Any]:
    """Return the features other than negation as cells. A dropped subject is its pronoun."""
    cells = {name: verb.get(name) for name in list_extra_features()}
    if subject := cells[DROPPED_SUBJECT.name]:
        cells[DROPPED_SUBJECT.name] = subject["text"]
    return cells


def describe_features(verb: Record) -> str:
    """Return the verb's known features other than negation, as `tense=Past`."""
    cells = get_feature_cells(verb).items()
    return ", ".join([f"{name}={value}" for name, value in cells if value is not None])


def list_text_records(record: Record) -> list[Record]:
    return [record, record["translation"]] if "translation" in record else [record]


def pair_with_translations(record: Record) -> list[tuple[Record, Record | None]]:
    """Return each text of `record`, with its translation or None."""
    other = record.get("translation")
    return [(record, other), (other, record)] if other else [(record, None)]


def find_aligned_verb(verb: Record, other: Record | None) -> Record | None:
    """Return the translation's verb or noun that a verb is linked to."""
    if other is None or verb["aligned"] is None:
        return None
    return next(
        (candidate for candidate in other["verbs"] if candidate["token"] == verb["aligned"]), None
    )


def find_verb_at(record: Record, start: int) -> Record | None:
    """Return the verb that starts at the character offset `start`, and None for a noun."""
    verbs = record["verbs"]
    index = bisect_left(verbs, start, key=_START)
    verb = verbs[index] if index < len(verbs) else None
    return verb if verb and verb["start"] == start and verb["pos"] == VERB else None


def list_nearby_verbs(record: Record, verb: Record) -> list[Record]:
    """Return the verbs that are near enough to have `verb` as an argument."""
    index = bisect_left(record["verbs"], verb["start"], key=_START)
    return record["verbs"][max(index - _MAX_GOVERNOR_VERBS, 0) : index + _MAX_GOVERNOR_VERBS + 1]


def get_context(record: Record, verb: Record) -> tuple[str, str]:
    """Return the words before and after a verb, on one line."""
    text, start = record["text"], verb["start"]
    end = start + len(verb["text"])
    left, right_context = (
        text[max(start - _CONTEXT_CHARS, 0) : start].split(),
        text[end : end + _CONTEXT_CHARS].split(),
    )
    # A word at the edge may be cut in two.
    right_context = right_context[:-1] if end + _CONTEXT_CHARS < len(text) else right_context
    return " ".join(left[start > _CONTEXT_CHARS :]), " ".join(right_context)


def collapse_whitespace(text: str) -> str:
    is_collapsed = text.isprintable() and "  " not in text
    return text.strip() if is_collapsed else " ".join(text.split())


def get_word_text(word: Record | None) -> str | None:
    return word["text"] if word else None


def flatten_meta(record: Record) -> dict[str, Any]:
    """Return the metadata, with lists and objects as JSON."""
    return {
        name: orjson.dumps(value).decode() if isinstance(value, dict | list) else value
        for name, value in record.get("meta", {}).items()
    }


def get_meta_cells(record: Record) -> dict[str, Any]:
    """Return the metadata as columns, with the prefix `meta.`."""
    return {f"meta.{k}": v for k, v in flatten_meta(record).items()} if "meta" in record else {}


def describe_meta(record: Record) -> str:
    values = flatten_meta(record).items()
    return collapse_whitespace(", ".join([f"{k}: {v}" for k, v in values if v not in (None, "")]))
