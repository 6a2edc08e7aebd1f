"""The predicates of a batch, with their candidates and what the gold says of them."""

from functools import cached_property

import numpy as np

from .batches import Batch, Batcher

# The prior of a candidate that only a careless spelling has.
_UNLIKELY = -20.0


class PredicateBatch:
    def __init__(
        self, is_verb: np.ndarray, is_noun: np.ndarray, batch: Batch, batcher: Batcher
    ) -> None:
        chosen = is_verb | is_noun
        self.is_noun = ~is_verb[chosen]
        self._batch, self._batcher, self._chosen = batch, batcher, chosen
        self.segments, self.positions = (axis.copy() for axis in chosen.nonzero())
        forms = np.where(is_verb, batch.augmented_forms, batch.forms)[chosen]
        self.rows, self.priors, self.verb_indices = batcher.get_candidates(forms, self.is_noun)
        # For each candidate: the first row of its frame, and whether that is the gold one.
        self.frames = batcher.senses.first_rows[self.rows]
        self.is_correct = self.frames == batch.gold["frame"][chosen][self.verb_indices]
        self.has_gold_frame = self.reduce_any(self.is_correct)

    def __len__(self) -> int:
        return len(self.segments)

    def reduce_any(self, of_candidates: np.ndarray) -> np.ndarray:
        return np.bincount(self.verb_indices, of_candidates, len(self)) > 0

    @cached_property
    def original_priors(self) -> np.ndarray:
        """The priors under the corpus's own spelling, which may rule some candidates out."""
        rows, priors, group_ids = self._batcher.get_candidates(
            self._batch.forms[self._chosen], self.is_noun
        )
        keys, expected = group_ids << 32 | rows, self.verb_indices << 32 | self.rows
        order = keys.argsort(kind="stable")
        matches = order[keys.searchsorted(expected, "right", order) - 1]
        return np.where(keys[matches] == expected, priors[matches], np.float32(_UNLIKELY))

    def get_link_labels(self, relation: str) -> tuple[np.ndarray, np.ndarray]:
        return self._batch.get_link_labels(relation, self.segments, self.positions)

    @cached_property
    def rolesets(self) -> tuple[np.ndarray, np.ndarray]:
        """The gold probability of each candidate's roleset, and a number for that roleset."""
        labels, (names, numbers) = self._batcher.examples.rolesets, self._batcher.rolesets
        tokens, roleset_ids = self._batch.tokens[self._chosen].tolist(), numbers[self.rows]
        probabilities = np.zeros(len(roleset_ids), "float32")
        (labelled,) = np.array([token in labels for token in tokens])[self.verb_indices].nonzero()
        pairs = zip(self.verb_indices[labelled].tolist(), names[roleset_ids[labelled]].tolist())
        probabilities[labelled] = [labels[tokens[verb]].get(name, 0) for verb, name in pairs]
        return probabilities, roleset_ids
