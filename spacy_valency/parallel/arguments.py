"""Which argument of a verb becomes which argument of its translation."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from .alignment_input import get_stem
from .alignment_model import PairTable

# What a pair gains if its heads translate each other, or else any of its words.
_HEADS, _WORDS = 3.0, 2.0
# And if both have one functor, or both are slots. The last is just enough to pair what is left.
_SAME_FUNCTOR, _BOTH_SLOTS = 1.0, 0.5
_LETTERS, _MAX_WORDS = re.compile(r"\w+"), 12


class Filler(NamedTuple):
    functor: str
    head: str
    phrase: str
    # Whether it is a slot, and not a free adjunct.
    is_core: bool


# What a word can match by: its unit in the table, its translations' units, and its stem, so that
# names and numbers match. The other language's units are negative.
type _Keys = frozenset[int | str]


class ArgumentMatcher:
    def __init__(self, table: PairTable, lang: str) -> None:
        """Load the translations for the arguments of verbs in `lang`."""
        language_index, arrays = table.langs.index(lang), table.aligner.arrays
        self._get_source_keys, self._get_target_keys = (
            lru_cache(50_000)(partial(_look_up_keys, table.units, arrays[f"translations{n}"], sign))
            for n, sign in ((language_index, 1), (1 - language_index, -1))
        )

    def match(
        self, fillers: Sequence[Filler], others: Sequence[Filler]
    ) -> list[tuple[Filler, Filler | None]]:
        """Return each filler with its counterpart, matched greedily.

        Conjuncts have the same counterpart.
        """
        targets = []
        for other in others:
            words = list(map(self._get_target_keys, _split_words(other.phrase)))
            head = self._get_target_keys(other.head)
            targets.append((other, head, frozenset().union(*words), len(words)))
        pairs = []
        for filler in fillers:
            words = list(map(self._get_source_keys, _split_words(filler.phrase)))
            head = self._get_source_keys(filler.head)
            for other, other_head, union, word_count in targets:
                shared = len(words) - sum(map(union.isdisjoint, words))
                similarity = (
                    _HEADS * (not head.isdisjoint(other_head))
                    + _WORDS * shared / max(len(words), word_count, 1)
                    + _compare_functors(filler, other)
                )
                pairs.append((similarity, filler, other))
        matches: dict[str, Filler] = {}
        taken = set()
        for similarity, a, b in sorted(pairs, key=itemgetter(0), reverse=True):
            if similarity and a.functor not in matches and b.functor not in taken:
                matches[a.functor] = b
                taken.add(b.functor)
        return [(a, matches.get(a.functor)) for a in fillers]


def _split_words(phrase: str) -> list[str]:
    return [phrase] if phrase.isalnum() else _LETTERS.findall(phrase)[:_MAX_WORDS]


def _look_up_keys(
    units: Mapping[str, int], translations: np.ndarray, sign: int, text: str
) -> _Keys:
    """Return a word's keys. `sign` is 1 for a source word and -1 for a target word."""
    stem = get_stem(text)
    keys: list[int | str] = [stem] if len(stem) > 2 else []
    if unit := units.get(stem):
        keys += [sign * unit, *(-sign * other for other in translations[unit].tolist() if other)]
    return frozenset(keys)


def _compare_functors(first: Filler, second: Filler) -> float:
    # A subject with no counterpart was dropped, as Czech drops pronouns.
    are_slots = first.is_core and second.is_core and "ACT" not in (first.functor, second.functor)
    return _SAME_FUNCTOR * (first.functor == second.functor) + _BOTH_SLOTS * are_slots
