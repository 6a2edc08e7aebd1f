"""From each word's pointers to the arguments' phrases and referents."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ....doc.predicate import Referent
from . import ArgumentArrays, DetectedPredicates


def decode_phrases(
    pointers: np.ndarray,
    arguments: ArgumentArrays,
    detected: DetectedPredicates,
    find_lemma: Callable[[str, int, bool], str] | None,
) -> tuple[list[Any], ...]:
    """Return the columns `phrase_start`, `phrase_end` and `referent` of the arguments."""
    cells = detected.cells.take(arguments.verbs)
    pointed = pointers.take(cells + arguments.positions, 0).T + arguments.segment_starts
    # An array is indexed three times as fast as it is unpacked.
    starts, ends, antecedent = pointed[0], pointed[1], pointed[2]
    verb_words = arguments.verb_words
    # Only an implied phrase may cover the verb.
    covers = (starts <= verb_words) & (verb_words <= ends) & arguments.is_stated
    for n in covers.nonzero()[0].tolist():
        if arguments.words[n] > verb_words[n]:
            starts[n] = verb_words[n] + 1
        elif arguments.words[n] < verb_words[n]:
            ends[n] = verb_words[n] - 1
    referents: list[Referent | None] = [None] * len(arguments.words)
    # Pronouns are too few to be worth arrays.
    for n in (antecedent != arguments.words).nonzero()[0].tolist():
        if (word := antecedent.item(n)) != verb_words.item(n):
            first, origin, offsets = (
                arguments.segment_starts.item(n),
                arguments.verb_offsets.item(n),
                detected.offsets,
            )
            cell, form = cells.item(n) + word - first, detected.texts[detected.types.item(word)]
            start, end, *_ = pointers[cell].tolist()
            referents[n] = Referent(
                offsets.item(word) - origin,
                form,
                offsets.item(first + start) - origin,
                detected.ends.item(first + end) - origin,
                find_lemma
                and find_lemma(form, detected.arrays["formemes"].item(cell), word == first),
            )
    return (
        (detected.offsets.take(starts) - arguments.verb_offsets).tolist(),
        (detected.ends.take(ends) - arguments.verb_offsets).tolist(),
        referents,
    )
