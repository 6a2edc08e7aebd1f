"""What a translation says about a frame, from counts in the training pairs."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from operator import add, mul
from typing import NamedTuple

from ..doc.predicate import Predicate
from ..lexicon.frame import PARTICIPANTS
from ..lexicon.lexicon import Lexicon

CUES = ("word", "following", "preceding", "frame", "arguments", "object")
# The cues that are also counted in pairs that a model labelled, under this prefix.
GUESSED, GUESSED_CUES = "guessed ", ("word", "frame")
FEATURES = ("own", *CUES, *(GUESSED + cue for cue in GUESSED_CUES), "slots")
_OBJECTS = ("DPHR", "CPHR", "PAT", "ACT")
# No translation overturns a frame with this fraction of its lemma's probability.
_MAX_AMBIGUOUS_PROBABILITY = 0.985
_MIN_PROBABILITY = 0.03

# A cue's possible values, and their probabilities.
Values = Sequence[tuple[str, float]]


class Counterpart(NamedTuple):
    """The token that a verb is aligned to."""

    # Its lemma if it is a verb, and else its stem, as for a noun.
    word: str
    # The stems of its neighbours, which are often prepositions, conjunctions or auxiliaries.
    following: str
    preceding: str
    frames: Sequence[tuple[str, float]] = ()
    # The stem of each argument, by functor.
    arguments: Mapping[str, str] | None = None
    slots: str = ""

    def extract_cues(self) -> dict[str, Values]:
        cues: dict[str, Values] = {
            "word": [(self.word, 1.0)],
            "following": [(self.following, 1.0)],
            "preceding": [(self.preceding, 1.0)],
        }
        if self.frames:
            cues["frame"] = self.frames
        if self.arguments is not None:
            cues["arguments"] = [(" ".join(sorted(self.arguments.keys() & PARTICIPANTS)), 1.0)]
            if functor := next(filter(self.arguments.__contains__, _OBJECTS), None):
                cues["object"] = [(self.arguments[functor], 1.0)]
        return cues


def is_ambiguous(verb: Predicate) -> bool:
    if verb.is_frameless:
        return False
    return len(verb.frames) > 1 and max(verb.probabilities) < _MAX_AMBIGUOUS_PROBABILITY * sum(
        verb.probabilities
    )


def list_probable_frames(verb: Predicate) -> list[tuple[str, float]]:
    if verb.is_frameless:
        return []
    total = sum(verb.probabilities)
    pairs = zip(verb.frames, verb.probabilities)
    return [(frame, p / total) for frame, p in pairs if p > _MIN_PROBABILITY * total]


class FrameMapping:
    """One language's frames, counted by cue: `counts[kind][value][frame]`.

    A cue's feature is the logarithm of P(frame | cue) / P(frame).
    """

    def __init__(
        self,
        totals: Mapping[str, int],
        counts: Mapping[str, Mapping[str, Mapping[str, int]]],
        weights: Mapping[str, float],
        guessed_totals: Mapping[str, int] | None = None,
    ) -> None:
        self._totals = {"": totals, GUESSED: guessed_totals or {}}
        self.counts, self.weights = counts, {"own": 1.0, **weights}

    def extract_features(
        self, verb: Predicate, counterpart: Counterpart, lexicon: Lexicon
    ) -> tuple[list[int], dict[str, list[float]]]:
        """Return the indices of the verb's probable frames, and each feature's value for them."""
        mass, smoothing = sum(verb.probabilities), self.weights["smoothing"]
        competitors = [i for i, p in enumerate(verb.probabilities) if p > 0.003 * mass]
        frames = [verb.frames[i] for i in competitors]
        features = {"own": [math.log(verb.probabilities[i]) for i in competitors]}
        cues = counterpart.extract_cues()
        for prefix, totals in self._totals.items():
            seen = [totals.get(frame, 0) + 0.5 for frame in frames]
            total = sum(seen)
            priors = [count / total for count in seen]
            for cue, values in cues.items():
                if (table := self.counts.get(prefix + cue)) is not None:
                    ratios = _compute_ratios(table, values, frames, priors, smoothing)
                    features[prefix + cue] = list(map(math.log, ratios))
        if counterpart.slots:
            slots = [lexicon.functors[lexicon.canonical_rows[frame]] for frame in frames]
            features["slots"] = list(map(_score_slot_match, slots, repeat(counterpart.slots)))
        return competitors, features

    def rerank_frames(
        self, verb: Predicate, counterpart: Counterpart, lexicon: Lexicon
    ) -> list[float]:
        """Return the probabilities after log-linear reranking.

        The probable frames keep their total mass.
        """
        competitors, features = self.extract_features(verb, counterpart, lexicon)
        weights = [self.weights.get(name, 0.0) for name in features]
        odds = [math.exp(sum(map(mul, weights, values))) for values in zip(*features.values())]
        probabilities = list(verb.probabilities)
        scale = sum(probabilities[i] for i in competitors) / sum(odds)
        for i, frame_odds in zip(competitors, odds):
            probabilities[i] = frame_odds * scale
        return probabilities


@lru_cache(50_000)
def _score_slot_match(slots: str, others: str) -> int:
    return -len(set(slots.split()) ^ set(others.split()))


def _compute_ratios(
    table: Mapping[str, Mapping[str, int]],
    values: Values,
    frames: list[str],
    priors: list[float],
    smoothing: float,
) -> list[float]:
    """Return P(frame | cue) / P(frame) for each frame. It is 1 for an unseen value."""
    ratios = None
    for value, probability in values:
        if counted := table.get(value):
            counts = list(map(counted.get, frames, repeat(0)))
            probability /= sum(counts) + smoothing
            value_ratios = [probability * (n / p + smoothing) for n, p in zip(counts, priors)]
        else:
            value_ratios = [probability] * len(frames)
        ratios = value_ratios if ratios is None else list(map(add, ratios, value_ratios))
    return ratios or []
