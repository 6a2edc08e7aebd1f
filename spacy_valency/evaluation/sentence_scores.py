"""The papers' metrics and ours, from counts for each sentence.

Verbs and arguments are matched by character, so any tokenizer can be scored.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..corpus.sentence import ALL_NOUNS, ALL_VERBS, ELIDED, FRAMES, GoldVerb, Sentence
from ..doc.codec import load_predicates
from ..doc.features import FEATURES
from ..doc.predicate import Predicate
from ..doc.references import TextTokens
from ..lexicon.frame import VERB, get_base
from ..lexicon.lexicon import Lexicon
from .event_scores import EventScorer

# Each metric is its first count over the mean of the others.
_METRICS = {
    "unlabelled_f1": ("found", "predicted", "gold"),
    "labelled_f1": ("right", "predicted frames", "gold frames"),
    "strict_labelled_f1": ("right", "predicted frames", "gold and elided frames"),
    "total_accuracy": ("right", "found frames"),
    "classifier_accuracy": ("right choices", "choices"),
    "frames_right": ("right anywhere", "frames anywhere"),
    "rolesets_right": ("right rolesets", "rolesets"),
    "lemma_f1": ("right lemmas", "predicted", "gold"),
    "argument_f1": ("right arguments", "predicted arguments", "gold arguments"),
    "frame_and_slots": ("right with slots", "gold with arguments"),
    "phrases_right": ("right phrases", "phrases"),
    "implied_f1": ("right implied", "predicted implied", "gold implied"),
    "referents_right": ("right referents", "referents"),
    "role_f1": ("right roles", "predicted roles", "gold roles"),
    "modal_f1": ("right modals", "predicted modals", "gold modals"),
    "verb_groups_right": ("right verb groups", "verb groups"),
    "formemes_right": ("right formemes", "formemes"),
    "argument_lemmas_right": ("right argument lemmas", "argument lemmas"),
    "subject_f1": ("right subjects", "predicted subjects", "gold subjects"),
    "personal_subject_f1": tuple(f"{c} personal subjects" for c in ("right", "predicted", "gold")),
    "noun_f1": ("right nouns", "predicted nouns", "gold nouns"),
    "noun_argument_f1": tuple(f"noun {c} arguments" for c in ("right", "predicted", "gold")),
    "noun_role_f1": tuple(f"noun {c} roles" for c in ("right", "predicted", "gold")),
}
_CALIBRATION_BINS = 10
_NUMBERED_ROLESET = re.compile(r"[^\W\d][\w-]*\.\d\d+")


def list_metrics() -> dict[str, tuple[str, ...]]:
    """Return the names of each metric's counts. Every feature has an F1 of its values."""
    return _METRICS | {
        f"{feature.label}_f1": tuple(
            f"{count} feature {name}" for count in ("right", "predicted", "gold")
        )
        for name, feature in FEATURES.items()
    }


class Outcome(NamedTuple):
    """A gold verb, a predicted one, or the two together."""

    gold: GoldVerb | None
    verb: Predicate | None
    is_correct: bool


@dataclass
class SentenceScores:
    counts: Counter[str] = field(default_factory=Counter)
    # Only those where the gold tells whether the frame is correct.
    outcomes: list[Outcome] = field(default_factory=list)


def score_sentence(gold: Sentence, doc: Doc, lexicon: Lexicon | None) -> SentenceScores:
    """Compare a tagged Doc with the gold sentence that it was made from."""
    text = doc.text
    events = EventScorer(gold, doc_tokens := TextTokens.from_doc(doc, text), text)
    predicted = {doc_tokens.find_index(at): (at, p) for at, p in load_predicates(doc, text).items()}
    unmatched = {token: item for token, item in predicted.items() if item[1].pos == VERB}
    nouns = {token: item for token, item in predicted.items() if item[1].pos != VERB}
    token_of = events.first_tokens
    canonical = lexicon.get_canonical_id if lexicon else str
    result = SentenceScores()
    counts, complete = result.counts, ALL_VERBS in gold.annotates
    scores_frames = FRAMES in gold.annotates
    for gold_verb in gold.verbs:
        tokens = [
            t for i in gold_verb.within or [gold_verb.token] if (t := token_of[i]) in unmatched
        ]
        frame = canonical(gold_verb.frame)
        # Within a span, prefer the verb with the gold frame, and then with the gold lemma.
        tokens.sort(
            key=lambda t: (
                unmatched[t][1].frame != frame,
                not _has_same_base(unmatched[t][1], gold_verb),
            )
        )
        offset, verb = unmatched[tokens[0]] if tokens else (0, None)
        is_correct = (
            verb is not None
            and frame != ""
            and frame in (canonical(verb.frame or ""), verb.roleset)
        )
        if _NUMBERED_ROLESET.fullmatch(frame):
            counts.update({"rolesets": 1, "right rolesets": is_correct})
        if frame:
            result.outcomes.append(Outcome(gold_verb, verb, is_correct))
            counts.update({"frames anywhere": 1, "right anywhere": is_correct})
        if not complete:
            continue
        counts["gold"] += 1
        counts["gold frames"] += bool(frame)
        if verb:
            del unmatched[tokens[0]]
            counts.update(
                {"found": 1, "predicted": 1, "right lemmas": _has_same_base(verb, gold_verb)}
            )
        if verb and frame:
            is_choice = len(lexicon.frames(gold_verb.lemma) if lexicon else verb.frames) > 1
            counts.update({"found frames": 1, "predicted frames": 1, "right": is_correct})
            counts.update({"choices": is_choice, "right choices": is_choice and is_correct})
        counts.update(events.count_matches(gold_verb, offset, verb, is_correct))
    if complete:
        ignored_tokens = {token_of[i] for i in gold.ignored_tokens}
        for offset, verb in (
            item for token, item in unmatched.items() if token not in ignored_tokens
        ):
            counts["predicted"] += 1
            counts["predicted frames"] += scores_frames
            counts.update(events.count_matches(None, offset, verb, False))
            if scores_frames:
                result.outcomes.append(Outcome(None, verb, False))
        counts["gold and elided frames"] = counts["gold frames"] + gold.unplaced.count(ELIDED)
    if ALL_NOUNS in gold.annotates:
        counts.update(_count_nouns(gold, nouns, events, canonical))
    return result


def _count_nouns(
    gold: Sentence,
    nouns: dict[int, tuple[int, Predicate]],
    events: EventScorer,
    canonical: Callable[[str], str],
) -> Counter[str]:
    """Count the nouns of the types that the corpus annotates, and their arguments and roles."""
    expected = {events.first_tokens[noun.token]: noun for noun in gold.nouns}
    ignored = {events.first_tokens[i] for i in gold.ignored_nouns}
    counts: Counter[str] = Counter()
    for token in (expected.keys() | nouns.keys()) - ignored:
        reference, (offset, noun) = expected.get(token), nouns.get(token, (0, None))
        counts.update({"gold nouns": bool(reference), "predicted nouns": bool(noun)})
        if reference and noun:
            names = {canonical(reference.frame), *(reference.rolesets or ())}
            counts["right nouns"] += not names.isdisjoint([noun.frame, noun.roleset])
        matches = events.count_matches(reference or GoldVerb(0, "", roles=[]), offset, noun, False)
        counts.update({f"noun {name}": count for name, count in matches.items()})
    return counts


def _has_same_base(verb: Predicate, gold: GoldVerb) -> bool:
    return get_base(verb.lemma) == get_base(gold.lemma)


def sum_counts(sentence_scores: Iterable[SentenceScores]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for scores in sentence_scores:
        counts.update(scores.counts)
    return counts


def compute_metrics(sentence_scores: Sequence[SentenceScores]) -> dict[str, float | None]:
    """Return each metric in percent, or None if the gold or the model has no value for it."""
    counts = sum_counts(sentence_scores)
    scores: dict[str, float | None] = {
        name: 100 * counts[hits] * len(bases) / sum(counts[base] for base in bases)
        if counts[bases[-1]]
        else None
        for name, (hits, *bases) in list_metrics().items()
    }
    for name, (_, *bases) in list_metrics().items():
        # A model that predicts no value of an optional field has no score for it.
        is_optional = "predicted " in bases[0] and bases[0] != "predicted frames"
        if is_optional and not counts[bases[0]]:
            scores[name] = None
    if scores["argument_f1"] is None:
        scores["frame_and_slots"] = None
    scores["calibration_error"] = compute_calibration_error(*collect_frame_scores(sentence_scores))
    return scores


def collect_frame_scores(
    sentence_scores: Iterable[SentenceScores],
) -> tuple[np.ndarray, np.ndarray]:
    """Return the score of each predicted frame, and whether it is correct."""
    outcomes = (outcome for scores in sentence_scores for outcome in scores.outcomes)
    pairs = [(o.verb.score, o.is_correct) for o in outcomes if o.verb and o.verb.frame]
    scores, is_correct = np.array(pairs, float).reshape(-1, 2).T
    return scores, is_correct


def compute_calibration_error(scores: np.ndarray, is_correct: np.ndarray) -> float | None:
    """Return the expected gap between score and accuracy, over bins of equal width, in points."""
    if not len(scores):
        return None
    bins = np.minimum(scores * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(100 * np.abs(np.bincount(bins, scores - is_correct)).sum() / len(scores))
