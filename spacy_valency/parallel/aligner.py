"""Aligning verbs to their translations, and telling whether two texts are translations at all."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from ..util.arrays import SparseValues
from .alignment_input import AlignmentInput
from .candidates import LinkCandidates, add_competitor_features, find_link_candidates
from .links import Links

# The log odds above which a link is made.
_MIN_SCORE = -0.8
# Of a true pair. A few words are weak evidence either way, so a pair has the benefit of the doubt.
_MATCH_EVIDENCE = -2.5


def has_translation(
    source: AlignmentInput, other: AlignmentInput, translations: np.ndarray
) -> np.ndarray:
    """Whether the other text has one of each token's most frequent translations."""
    width = len(translations)
    keys = np.unique(np.r_[-1, other.texts * width + other.stems])
    present, expected = SparseValues(keys, np.ones(len(keys))), translations[source.stems]
    return (present.look_up(source.texts[:, None] * width + expected) * expected).any(1)


class Aligner:
    """
    `keys` and `strengths`: how strongly two units go together, by `first * units + second`.
    `roots`, `root_keys` and `root_strengths`: each unit's root, and the same for those.
    `verbality`: how often a word with each ending translates a verb.
    `translations<side>`: each stem's most frequent translations.
    `evidence<side>`: the log odds of a true pair, when none of them is there and when one is.
    `leaning`: the log odds that a stem is in the first language.
    """

    def __init__(
        self, arrays: Mapping[str, np.ndarray], weights: Sequence[Mapping[str, float]]
    ) -> None:
        """Store the table.

        `weights` are the link features' weights for the first and second round.
        """
        self.arrays, self._weights = arrays, weights

    def compute_language_log_odds(
        self, first: AlignmentInput, second: AlignmentInput
    ) -> list[np.ndarray]:
        """Return the log odds that each text is in its expected language."""
        log_odds = self.arrays["leaning"]
        return [
            first.sum_by_text(log_odds[first.stems]),
            second.sum_by_text(-log_odds[second.stems]),
        ]

    def score_pairs(self, first: AlignmentInput, second: AlignmentInput) -> np.ndarray:
        """Return the log odds that each pair of texts are translations."""
        total = np.zeros(len(first.sizes))
        for n, (source, other) in enumerate([(first, second), (second, first)]):
            is_translated = has_translation(source, other, self.arrays[f"translations{n}"])
            total += source.sum_by_text(
                self.arrays[f"evidence{n}"][source.stems, is_translated.astype(int)]
            )
        return total

    def are_translations(self, first: AlignmentInput, second: AlignmentInput) -> np.ndarray:
        return self.score_pairs(first, second) > _MATCH_EVIDENCE

    def find_candidates(self, first: AlignmentInput, second: AlignmentInput) -> LinkCandidates:
        """Return the possible links with their features.

        A table of format 1 has no roots or endings.
        """
        size, inputs = len(self.arrays["leaning"]), (first, second)
        # The token -1 takes the unit 0, which goes with nothing.
        units = [np.append(alignment_input.units, 0) for alignment_input in inputs]
        roots = [self.arrays["roots"][unit] for unit in units] if "roots" in self.arrays else units
        return find_link_candidates(
            first,
            second,
            lambda i, j: self._strengths.look_up(units[0][i] * size + units[1][j]),
            lambda i, j: self._root_strengths.look_up(roots[0][i] * size + roots[1][j]),
            self.arrays.get("verbality", np.zeros(size)),
        )

    @cached_property
    def _strengths(self) -> SparseValues:
        return SparseValues(self.arrays["keys"], self.arrays["strengths"])

    @cached_property
    def _root_strengths(self) -> SparseValues:
        if "roots" not in self.arrays:
            return self._strengths
        return SparseValues(self.arrays["root_keys"], self.arrays["root_strengths"])

    def align(self, first: AlignmentInput, second: AlignmentInput) -> list[tuple[int, int]]:
        """Return links in which at least one token is a verb, chosen greedily by score."""
        candidates = self.find_candidates(first, second)
        scores = sum_weighted(candidates.features, self._weights[0])
        scores = sum_weighted(add_competitor_features(candidates, scores), self._weights[1])
        good = np.flatnonzero(scores > _MIN_SCORE)
        good = good[np.argsort(-scores[good], kind="stable")]
        links: dict[int, int] = {}
        taken = set()
        for i, j in zip(
            candidates.source_indices[good].tolist(), candidates.target_indices[good].tolist()
        ):
            if i not in links and j not in taken:
                links[i] = j
                taken.add(j)
        return _relink_idioms(list(links.items()), first, second)


def _relink_idioms(links: Links, first: AlignmentInput, second: AlignmentInput) -> Links:
    """Return `links` with each link to an idiom's fixed word moved to its verb, if that is
    unlinked.
    """
    paired = [(i, j) for i, j in links if i in first.clauses and j in second.clauses]
    linked_sources, linked_targets = {i for i, _ in paired}, {j for _, j in paired}
    for i, j in links:
        if i in linked_sources or j in linked_targets:
            continue
        source, target = first.find_light_verb(i), second.find_light_verb(j)
        source, target = i if source is None else source, j if target is None else target
        is_free = source not in linked_sources and target not in linked_targets
        if is_free and source in first.clauses and target in second.clauses:
            paired.append((source, target))
            linked_sources.add(source)
            linked_targets.add(target)
    return paired + [
        (i, j) for i, j in links if i not in linked_sources and j not in linked_targets
    ]


def sum_weighted(features: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
    return np.sum([weights[name] * values for name, values in features.items()], 0)
