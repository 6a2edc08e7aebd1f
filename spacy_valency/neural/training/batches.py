"""Batches of training sentences, varied in the ways that users' text varies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ...text.segments import MAX_SEGMENT
from ...util.arrays import concatenate_ranges
from ..runtime.inventory import Inventory
from ..runtime.senses import (
    Candidates,
    Senses,
    find_candidates,
    find_noun_candidates,
    get_noun_key,
    join_candidates,
)
from .examples import UNKNOWN, Examples

_RECASINGS = (str, str.lower, str.upper, str.capitalize)
# Words are swapped only within tags that have at least this many different words.
_OPEN_CLASS = 300


@dataclass
class Batch:
    """Arrays of shape (segments, words), unless noted. Padding and what is not known is UNKNOWN."""

    examples: Examples
    lengths: np.ndarray
    # Indices into `Batcher.forms`: as the corpus has them, and as they are typed for training.
    forms: np.ndarray
    augmented_forms: np.ndarray
    markers: np.ndarray
    gold: dict[str, np.ndarray]
    # Each token's index in the examples.
    tokens: np.ndarray
    is_noun_form: np.ndarray
    # For each segment.
    is_gold_only: np.ndarray
    is_model_labelled: np.ndarray

    def get_link_labels(
        self, relation: str, segments: np.ndarray, positions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each word's link label for every word of its segment, and whether the gold
        annotates it.
        """
        links, tokens = self.examples.links[relation], self.tokens[segments, positions]
        (known,) = (is_known := links.known[tokens]).nonzero()
        first, end = (links.sources.searchsorted(tokens[known], s) for s in ("left", "right"))
        link_rows, group_ids = concatenate_ranges(first, end - first)
        group_ids = known[group_ids]
        columns = links.rows[link_rows, 1] - self.tokens[segments, 0][group_ids]
        kept = (columns >= 0) & (columns < self.lengths[segments][group_ids])
        labels = np.zeros((len(tokens), self.forms.shape[1]), "int16")
        labels[group_ids[kept], columns[kept]] = links.rows[link_rows[kept], 2]
        return labels, is_known


class Batcher:
    def __init__(
        self,
        examples: Examples,
        senses: Senses,
        inventory: Inventory,
        augmentations: Sequence[tuple[Callable[[str], str], float]] = (),
    ) -> None:
        """Index `examples`. `augmentations` are respelling functions, each with its probability."""
        self._augmentation_probabilities = [probability for _, probability in augmentations]
        ways = [*_RECASINGS, *(way for way, _ in augmentations)]
        self.examples, self.senses, self._inventory = examples, senses, inventory
        ids = {form: i for i, form in enumerate(examples.forms)}
        self._recased = np.array(
            [[ids.setdefault(case(f), len(ids)) for f in examples.forms] for case in ways]
        )
        self.forms = list(ids)
        self._markers = np.array([inventory.marker_words.get(f.lower(), 0) for f in examples.forms])
        keys = map(get_noun_key, examples.forms if inventory.noun_forms else ())
        self._is_noun_form = np.zeros(len(examples.forms), bool)
        self._is_noun_form[[i for i, key in enumerate(keys) if key in inventory.noun_forms]] = True
        self._is_stop = np.array([form == "." for form in examples.forms])
        # The distinct rolesets, and which of them each sense has.
        self.rolesets = np.unique([*senses.rolesets, ""], return_inverse=True)
        self._candidates = cache(self._find_candidates)
        self._swaps = self._index_open_class_tokens()

    def plan_epoch(
        self,
        words: int,
        rng: np.random.Generator | None = None,
        vary: Mapping[str, Any] | None = None,
    ) -> list[np.ndarray]:
        """Return an epoch's batches, as rows of first sentence, last sentence and word count."""
        starts, annotated = self.examples.starts, self.examples.annotated
        total = len(starts) - 1
        first = last = np.arange(total)
        if rng and vary:
            if (repeats := self.examples.repeats) is not None:
                drawn = first.repeat((repeats + rng.random(total)).astype(int))
            else:
                extra = min(total - annotated, int(annotated * vary["plain_text"]))
                sampled = annotated + rng.choice(total - annotated, extra, replace=False)
                drawn = np.concatenate([np.arange(annotated), sampled])
            first = rng.permutation(drawn)
            last = np.minimum(first + (rng.random(len(first)) < vary["join"]), total - 1)
            last = np.where(starts[last + 1] - starts[first] > MAX_SEGMENT, first, last)
        sizes = np.minimum(starts[last + 1] - starts[first], MAX_SEGMENT)
        if rng and vary:
            stopped = self._is_stop[self.examples.tokens["form"][starts[last + 1] - 1]]
            sizes = sizes - (stopped & (sizes > 1) & (rng.random(len(sizes)) < vary["no_stop"]))
        rows = np.column_stack([first, last, sizes])[np.argsort(sizes, kind="stable")]
        # Short sentences count as longer, or a batch of them would be mostly padding.
        filled = np.maximum(rows[:, 2], 8).cumsum() // words
        batches = np.split(rows, np.flatnonzero(np.diff(filled)) + 1)
        return [batches[i] for i in rng.permutation(len(batches))] if rng else batches

    def make_batch(
        self,
        rows: np.ndarray,
        min_width: int,
        rng: np.random.Generator | None = None,
        vary: Mapping[str, Any] | None = None,
    ) -> Batch:
        first, last, lengths = rows.T
        positions = np.arange(max(lengths.max(), min_width))
        is_word = positions < lengths[:, None]
        tokens = np.where(is_word, self.examples.starts[first, None] + positions, 0)
        gold = {
            name: np.where(is_word, column[tokens], UNKNOWN).astype("int64")
            for name, column in self.examples.tokens.items()
        }
        forms = augmented = gold.pop("form")
        if rng and vary:
            swapped = rng.random(len(rows)) < vary["swap"]
            forms = self._swap_words(forms, gold, swapped, rng)
            probabilities = [
                vary["lower"],
                vary["upper"],
                vary["title"],
                *self._augmentation_probabilities,
            ]
            cases = rng.choice(
                len(self._recased), (len(rows), 1), p=[1 - sum(probabilities), *probabilities]
            )
            augmented = self._recased[cases, forms]
        markers = np.where(is_word, self._markers[forms], UNKNOWN)
        return Batch(
            self.examples,
            lengths.copy(),
            forms,
            augmented,
            markers,
            gold,
            tokens,
            self._is_noun_form[forms] & is_word,
            self.examples.is_gold_only[first],
            self.examples.is_model_labelled[first],
        )

    def get_candidates(
        self, forms: np.ndarray, is_noun: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the candidate rows and priors of the predicates `forms`, and each one's index."""
        if not len(forms):
            return forms, forms, forms
        return join_candidates(list(map(self._candidates, forms.tolist(), is_noun.tolist())))

    def _find_candidates(self, form: int, is_noun: bool) -> Candidates:
        if is_noun:
            return find_noun_candidates(self.forms[form], self._inventory.noun_forms, self.senses)
        return find_candidates(self.forms[form].lower(), self._inventory.rules, self.senses)

    def _index_open_class_tokens(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the forms of the tokens that are no verbs, by tag, with each tag's start and
        count.
        """
        tokens = self.examples.tokens
        usable = (
            (tokens["is_verb"] == 0) & (tokens["tag"] >= 0) & (self._markers[tokens["form"]] == 0)
        )
        order = np.argsort(tokens["tag"][usable], kind="stable")
        tags, forms = tokens["tag"][usable][order], tokens["form"][usable][order]
        # The extra tag at the end is the one that UNKNOWN indexes.
        counts = np.bincount(tags, minlength=tokens["tag"].max(initial=0) + 2)
        starts = counts.cumsum() - counts
        variety = np.array([len(np.unique(forms[s : s + n])) for s, n in zip(starts, counts)])
        return forms, starts, counts * (variety >= _OPEN_CLASS)

    def _swap_words(
        self,
        forms: np.ndarray,
        gold: dict[str, np.ndarray],
        rows: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        # Other words may call for another frame, so only a teacher can tell it now.
        gold["frame"][rows] = UNKNOWN
        pool, starts, counts = self._swaps
        tags = gold["tag"]
        chosen = rows[:, None] & (gold["is_verb"] == 0) & (counts[tags] > 0)
        chosen &= gold.get("is_noun", 0) != 1
        chosen &= (self._markers[forms] == 0) & (rng.random(forms.shape) < 0.35)
        forms = forms.copy()
        chosen_tags = tags[chosen]
        drawn = rng.integers(counts[chosen_tags])
        forms[chosen] = pool[starts[chosen_tags] + drawn]
        return forms
