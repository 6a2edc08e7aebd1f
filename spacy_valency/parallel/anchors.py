"""The words of two texts that surely translate each other, and so show where the rest should be."""

from typing import NamedTuple

import numpy as np

from ..util.arrays import concatenate_ranges
from .alignment_input import AlignmentInput

# A token is compared with those within this distance of its place, which keeps time linear.
_BAND = 60
_DIAGONAL = 4.0
_MIN_ANCHOR_SCORE = 0.01


def list_cells(source: AlignmentInput, other: AlignmentInput) -> tuple[np.ndarray, np.ndarray]:
    """Return the index pairs of all tokens that can translate each other."""
    sizes = other.sizes[source.texts]
    middle = (source.progress * sizes).astype(int)
    first, end = np.maximum(middle - _BAND, 0), np.minimum(middle + _BAND, sizes)
    others, tokens = concatenate_ranges(other.starts[source.texts] + first, end - first)
    return tokens, others


def compute_diagonal_prior(
    tokens: np.ndarray, others: np.ndarray, source: AlignmentInput, other: AlignmentInput
) -> np.ndarray:
    """Return the weight of each cell, by how far it lies from the diagonal."""
    stretch = np.maximum(other.sizes / _BAND, 1)[source.texts[tokens]]
    return np.exp(-_DIAGONAL * stretch * np.abs(source.progress[tokens] - other.progress[others]))


class Anchors(NamedTuple):
    """For each token of a side: the word that it surely translates, or -1, and how surely."""

    partners: np.ndarray
    scores: np.ndarray

    def score_competitors(self, tokens: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Return each token's score of translating a word other than the one in `others`."""
        partners = self.partners[tokens]
        return self.scores[tokens] * ((partners >= 0) & (partners != others))

    def compute_gaps(
        self, source: AlignmentInput, tokens: np.ndarray, others: np.ndarray
    ) -> list[np.ndarray]:
        """Return the distance of `others` from the positions that the preceding and next anchors
        predict.
        """
        return [
            np.abs(positions[tokens] - others)
            for positions in self._compute_expected_positions(source)
        ]

    def _compute_expected_positions(self, source: AlignmentInput) -> list[np.ndarray]:
        tokens, size = np.arange(len(self.partners)), len(self.partners)
        is_anchor = self.partners >= 0
        before = np.maximum.accumulate(np.r_[-1, np.where(is_anchor, tokens, -1)])[:-1]
        after = np.minimum.accumulate(np.r_[np.where(is_anchor, tokens, size), size][::-1])[-2::-1]
        texts, partners = np.append(source.texts, -1), np.append(self.partners, -1)
        return [
            np.where(texts[near] == source.texts, partners[near] + step, np.nan)
            for near, step in [(before, 1), (after, -1)]
        ]


def find_anchors(
    source_indices: np.ndarray,
    target_indices: np.ndarray,
    scores: np.ndarray,
    first: AlignmentInput,
    second: AlignmentInput,
) -> list[Anchors]:
    """Return the cells that are the best of both their tokens."""
    kept = scores > _MIN_ANCHOR_SCORE
    source_indices, target_indices, scores = (
        source_indices[kept],
        target_indices[kept],
        scores[kept],
    )
    best = [np.zeros(len(alignment_input.units)) for alignment_input in (first, second)]
    for best_scores, tokens in zip(best, (source_indices, target_indices)):
        np.maximum.at(best_scores, tokens, scores)
    is_mutual = (scores == best[0][source_indices]) & (scores == best[1][target_indices])
    anchors = [Anchors(np.full(len(best_scores), -1), best_scores) for best_scores in best]
    (
        anchors[0].partners[source_indices[is_mutual]],
        anchors[1].partners[target_indices[is_mutual]],
    ) = (
        target_indices[is_mutual],
        source_indices[is_mutual],
    )
    return anchors
