"""What adapting achieved, for the user to read."""

from collections.abc import Container, Iterator, Sequence
from functools import partial
from typing import Any

from spacy.language import Language

from ..corpus.sentence import NO_VERB, Sentence, make_sentence
from ..doc.features import FEATURES
from ..lexicon.frame import format_with_gloss
from ..lexicon.lexicon import Lexicon, load_lexicon
from ..pipeline.component import get_frame_component
from .corrections import (
    SENSE_FIELDS,
    AnnotatedPredicate,
    Prediction,
    list_sentences,
    pair_with_predictions,
    tag_sentences,
)
from .rehearsal import Rehearsal

_MAX_LISTED = 20
_PROBE_COUNT = 500
_FIELD_LABELS = {"implied": "implied arguments", "phrase": "phrases"}


def generate_report(
    before: Language, after: Language, annotated: Sequence[AnnotatedPredicate], rehearsal: Rehearsal
) -> Iterator[str]:
    sentences, answers = list_sentences(annotated), pair_with_predictions(after, annotated)
    line = partial(_describe_correction, lexicon=load_lexicon(get_frame_component(after).files))
    corrections = [(item, verb) for item, verb in answers if item.is_correction]
    learnt = [
        line(item, verb) for item, verb in corrections if not item.find_mismatched_fields(verb)
    ]
    missed = [line(item, verb) for item, verb in corrections if item.find_mismatched_fields(verb)]
    lost = [
        line(item, v)
        for item, v in answers
        if item.find_mismatched_fields(v) and not item.is_correction
    ]
    yield f"Learnt {len(learnt)} of {len(corrections)} corrections."
    for title, lines in [
        ("Learnt", learnt),
        ("Not learnt", missed),
        ("Right before, wrong now", lost),
    ]:
        if lines:
            yield from (f"{title}:", *(f"  {entry}" for entry in lines[:_MAX_LISTED]))
        if len(lines) > _MAX_LISTED:
            yield f"  and {len(lines) - _MAX_LISTED} more"
    probes = [
        make_sentence(forms, before.lang or "")
        for forms in rehearsal.generate_general(_PROBE_COUNT)
    ]
    corrected = {(id(item.sentence), item.gold.token) for item, _ in corrections}
    changes = [_count_changes(before, after, group, corrected) for group in (sentences, probes)]
    yield f"Other frames changed: {changes[0]} in the gold, and {changes[1]} in made-up sentences."


def _describe_correction(
    item: AnnotatedPredicate, prediction: Prediction | None, lexicon: Lexicon
) -> str:
    expected = "no verb" if item.gold.frame == NO_VERB else _format_sense(item.sense_name, lexicon)
    line = f"{item.sentence.id}: {item.form!r} is {expected}"
    if not (mismatches := item.find_mismatched_fields(prediction)):
        return line + "".join(
            f", with its {name}"
            for name in _list_field_labels(item.find_mismatched_fields(item.before))
        )
    if prediction and mismatches[0] == "arguments":
        forms = item.sentence.forms
        predicted = " ".join(f"{functor}={forms[i]}" for i, functor in prediction.args)
        return f"{line}, but its arguments are {predicted or 'not found'}"
    if prediction and SENSE_FIELDS.isdisjoint(mismatches):
        return f"{line}, but without its {' and '.join(_list_field_labels(mismatches))}"
    if prediction and "roleset" in mismatches:
        sense = next(iter(prediction.rolesets or ()), "no roleset")
    else:
        sense = prediction.frame or prediction.lemma if prediction else "no verb"
    return f"{line}, but gets {_format_sense(sense, lexicon)}"


def _list_field_labels(mismatches: Sequence[str]) -> list[str]:
    labels = _FIELD_LABELS | {name: feature.label for name, feature in FEATURES.items()}
    return [labels.get(name, name) for name in mismatches if name not in SENSE_FIELDS]


def _format_sense(sense: str, lexicon: Lexicon) -> str:
    return format_with_gloss(sense, lexicon.get_meaning(sense, sense).gloss)


def _count_changes(
    before: Language, after: Language, sentences: Sequence[Sentence], left_out: Container[Any]
) -> str:
    tagged = zip(sentences, tag_sentences(before, sentences), tag_sentences(after, sentences))
    same = [
        i in old and i in new and old[i].frame == new[i].frame
        for sentence, old, new in tagged
        for i in old.keys() | new.keys()
        if (id(sentence), i) not in left_out
    ]
    return f"{same.count(False)} of {len(same)}"
