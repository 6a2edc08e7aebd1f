"""Relations that follow from the stored arguments: appositions and governors."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from ..lexicon.frame import PARTICIPANTS

_APPOSITION_GAP = re.compile(r"""["“”„'‘’\s]*(?:[,(:–—]|--?)["“”„'‘’\s]*""")


def find_appositions(
    functors: Sequence[str | None], get_gap: Callable[[int, int], str]
) -> set[int]:
    """Return the indices of a verb's arguments that are the second member of an apposition.

    `functors` has None for a clause or an implied argument. `get_gap` returns the text between
    the phrases of two arguments. Three members, or two with a conjunction, are a list.
    """
    members = defaultdict(list)
    for index, functor in enumerate(functors):
        if functor in PARTICIPANTS:
            members[functor].append(index)
    pairs = (indices for indices in members.values() if len(indices) == 2)
    return {second for first, second in pairs if _APPOSITION_GAP.fullmatch(get_gap(first, second))}


def is_complement(functor: str, is_slot: bool, is_implied: bool) -> bool:
    """Whether an argument that is a predicate has its own predicate as its governor.

    An adverbial clause or a relative clause has no governor.
    """
    return not is_implied and (is_slot or functor in PARTICIPANTS)
