"""Refusing pairs that are not what they are said to be: swapped, or out of step."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from ..util.errors import ValencyError
from .aligner import Aligner
from .alignment_input import AlignmentInput

# In log odds: how far both texts of a pair must lean the wrong way together, and one alone.
_SWAPPED, _FOREIGN = 7.5, 2.5
_SHIFTS = [shift for size in range(1, 9) for shift in (size, -size)]
# A pair votes for a shift if the shifted text matches it this much better than its own.
_MIN_GAIN = 5.0
_MIN_VOTES, _MIN_MISMATCHES = 3, 30


def make_swap_error(where: str, langs: Sequence[str]) -> ValencyError:
    return ValencyError(
        f"{where}: the languages are swapped. The first text must be in {langs[0]!r} and the "
        f"second in {langs[1]!r}. Swap the texts, or the languages."
    )


def check_languages(
    log_odds: Sequence[np.ndarray], positions: Sequence[str], langs: Sequence[str]
) -> None:
    """Raise an error if the languages are swapped or equal.

    `log_odds` has each language's per-text log odds of being as expected.
    """
    first, second = log_odds
    swapped = (np.maximum(first, second) < -0.5) & (first + second < -_SWAPPED)
    # Real corpora have some pairs that were left untranslated, or that are all names.
    if swapped.any() and (
        len(first) < 20 or (np.maximum(first, second)[swapped] < -_SWAPPED).any()
    ):
        raise make_swap_error(positions[swapped.argmax()], langs)
    foreign = np.minimum(first, second) < -_FOREIGN
    if len(first) > 1 and foreign.mean() > 0.6:
        if swapped.any():
            raise make_swap_error(positions[swapped.argmax()], langs)
        raise ValencyError(
            f"{positions[int(foreign.argmax())]}: both texts are in one language. A pair is a "
            f"text in {langs[0]!r} with its translation in {langs[1]!r}; zip() makes pairs of two "
            "lists."
        )


def check_order(
    aligner: Aligner, first: AlignmentInput, second: AlignmentInput, positions: Sequence[str]
) -> None:
    scores = aligner.score_pairs(first, second)
    advice = "Give each line its counterpart, or pass --trust-order if the lines are right."
    if _find_best_run(np.where(scores > _MIN_GAIN, -1, scores <= 0))[0] < _MIN_VOTES:
        return
    for shift in _SHIFTS:
        if abs(shift) < len(scores):
            shifted = aligner.score_pairs(first, second.rotate_texts(shift))
            votes = ((shifted > np.maximum(scores, 0) + _MIN_GAIN) & (scores < _MIN_GAIN)).astype(
                int
            )
            count, start = _find_best_run(votes - ((scores > 0) & (scores >= shifted)))
            if count >= _MIN_VOTES:
                raise ValencyError(
                    f"{positions[start]}: from about here the texts are out of step by "
                    f"{abs(shift)} line(s). {advice}"
                )
    count, start = _find_best_run(np.where(scores > _MIN_GAIN, -4, scores < -1))
    if count >= _MIN_MISMATCHES:
        raise ValencyError(
            f"{positions[start]}: from about here the texts are out of step, or are not "
            f"translations of each other. {advice}"
        )


def _find_best_run(votes: np.ndarray) -> tuple[int, int]:
    """Return the maximum sum of a contiguous run of `votes`, and the run's start."""
    sums = list(accumulate(votes.tolist(), lambda total, vote: max(total + vote, 0), initial=0))
    end = sums.index(max(sums))
    return sums[end], max(n for n in range(end + 1) if sums[n] == 0)
