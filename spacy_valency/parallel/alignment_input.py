"""One language's half of a batch of sentence pairs, as the aligner sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..lexicon.frame import get_base
from ..text.normalization import get_word_key, normalize_form, remove_diacritics

_STEM, _ROOT, _ENDING, _HEADS = 5, 4, 3, 4
_IDIOMS = ("DPHR", "CPHR")


def get_stem(text: str) -> str:
    """Return a language-independent stem, which represents a word that is not a verb."""
    return get_word_key(normalize_form(text))[:_STEM]


def split_stem_and_ending(text: str) -> tuple[str, str]:
    key = get_word_key(normalize_form(text))
    return key[:_STEM], f"ending {key[-_ENDING:]}"


def get_root(unit: str) -> str:
    """Return the prefix that a verb has in common with its derived nouns and adjectives."""
    return remove_diacritics(unit.removeprefix("verb "))[:_ROOT]


def get_verb_unit(lemma: str) -> str:
    return f"verb {get_base(lemma)}"


class Structure(NamedTuple):
    """A row for each token. -1 is no token."""

    # Its first arguments, the verb whose argument it is, and the fixed word of its idiom.
    heads: np.ndarray
    governor: np.ndarray
    idiom: np.ndarray
    is_verb: np.ndarray
    is_negated: np.ndarray
    is_modal: np.ndarray
    is_marker: np.ndarray


class Clause(NamedTuple):
    """A verb, on tokens that are numbered straight through the batch."""

    unit: int
    # The token and functor of each argument.
    arguments: Sequence[tuple[int, str]] = ()
    is_negated: bool = False
    modal: int | None = None
    marker: int | None = None


@dataclass
class AlignmentInput:
    # For every token of every text: the index of its stem, and that of its lemma if it is a verb
    # and else of its stem again. 0 is a unit that the table lacks.
    stems: np.ndarray
    units: np.ndarray
    sizes: np.ndarray
    # By token.
    clauses: Mapping[int, Clause]
    endings: np.ndarray

    @classmethod
    def build(
        cls, words: np.ndarray, sizes: Sequence[int], verbs: Mapping[int, Clause]
    ) -> AlignmentInput:
        """Return the input for `words`, which has each token's stem index and ending index."""
        stems, endings = words.reshape(-1, 2).T.copy()
        units = stems.copy()
        units[list(verbs)] = [clause.unit for clause in verbs.values()]
        return cls(stems, units, np.array(sizes, int), verbs, endings)

    @cached_property
    def verbs(self) -> np.ndarray:
        return np.fromiter(self.clauses, int, len(self.clauses))

    @cached_property
    def structure(self) -> Structure:
        size = len(self.units)
        structure = Structure(
            np.full((size, _HEADS), -1), *np.full((2, size), -1), *np.zeros((4, size), bool)
        )
        structure.is_verb[self.verbs] = True
        arcs = [
            (verb, n, token, functor in _IDIOMS)
            for verb, clause in self.clauses.items()
            for n, (token, functor) in enumerate(clause.arguments[:_HEADS])
        ]
        verbs, ranks, tokens, is_idiom = np.array(arcs, int).reshape(-1, 4).T
        structure.heads[verbs, ranks], structure.governor[tokens] = tokens, verbs
        structure.idiom[verbs[is_idiom > 0]] = tokens[is_idiom > 0]
        structure.is_negated[self.verbs] = [clause.is_negated for clause in self.clauses.values()]
        structure.is_modal[[c.modal for c in self.clauses.values() if c.modal is not None]] = True
        structure.is_marker[[c.marker for c in self.clauses.values() if c.marker is not None]] = (
            True
        )
        return structure

    def find_light_verb(self, token: int) -> int | None:
        """Return the verb whose meaning this word carries, as `rid` and `angry` do for `get`."""
        verb = int(self.structure.governor[token])
        if verb < 0 or token in self.clauses:
            return None
        functor = dict(self.clauses[verb].arguments)[token]
        return verb if functor in _IDIOMS or (functor == "PAT" and token == verb + 1) else None

    @cached_property
    def starts(self) -> np.ndarray:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def texts(self) -> np.ndarray:
        """The text that each token is in."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @cached_property
    def progress(self) -> np.ndarray:
        """How far through its text each token is, from 0 to 1."""
        return (np.arange(len(self.units)) - self.starts[self.texts] + 0.5) / self.sizes[self.texts]

    def rotate_texts(self, texts: int) -> AlignmentInput:
        """Return the input with only its stems, rotated by `texts` texts."""
        stems = np.roll(self.stems, -self.starts[texts])
        return replace(self, stems=stems, sizes=np.roll(self.sizes, -texts))

    def sum_by_text(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.texts, values, len(self.sizes))
