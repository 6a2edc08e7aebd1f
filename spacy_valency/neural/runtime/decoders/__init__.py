"""What each head's graph takes, and how its outputs become fields of the verb record.

A head's other half, which needs torch, is the file of the same name in `neural/heads`.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np

from ..senses import Candidates

# A graph's inputs or outputs, by name. Those of several batches are flattened and joined.
Arrays = dict[str, np.ndarray]
# A value for each verb, under the names of `Predicate`'s fields, or of a feature after
# `FEATURE_PREFIX`.
Columns = dict[str, Any]


class DetectedPredicates(NamedTuple):
    """The predicates among some words, which are the tokens that are not white space."""

    # For each word: its type, and where it starts and ends in its text.
    types: np.ndarray
    offsets: np.ndarray
    ends: np.ndarray
    # For each word type.
    texts: list[str]
    markers: np.ndarray
    flags: np.ndarray
    # For each verb: its place in its segment, its word, and its offset.
    positions: np.ndarray
    words: np.ndarray
    verb_offsets: np.ndarray
    # For each verb's segment: its first word, where its words end, and the first of its cells in
    # an output that has one for each word and each padding.
    segment_starts: np.ndarray
    segment_ends: np.ndarray
    cells: np.ndarray
    candidates: list[Candidates]
    # What the heads took and gave.
    arrays: Arrays

    def decode_forms(self, words: np.ndarray) -> list[str]:
        return list(map(self.texts.__getitem__, self.types.take(words).tolist()))

    def make_references(self, verbs: np.ndarray, words: np.ndarray) -> list[tuple[int, str] | None]:
        """Return a column with the distance and form of each of `words` at its verb, and None
        elsewhere.
        """
        column: list[tuple[int, str] | None] = [None] * len(self.words)
        distances = self.offsets.take(words) - self.verb_offsets.take(verbs)
        for verb, reference in zip(
            verbs.tolist(), zip(distances.tolist(), self.decode_forms(words))
        ):
            column[verb] = reference
        return column


class ArgumentArrays(NamedTuple):
    """All the verbs' arguments, verb after verb and in text order."""

    words: np.ndarray
    forms: list[str]
    positions: np.ndarray
    is_stated: np.ndarray
    # The verb that each belongs to, and that verb's values in `DetectedPredicates`.
    verbs: np.ndarray
    verb_words: np.ndarray
    segment_starts: np.ndarray
    verb_offsets: np.ndarray


class Decoder(Protocol):
    outputs: tuple[str, ...]

    def decode(self, detected: DetectedPredicates) -> Columns: ...
