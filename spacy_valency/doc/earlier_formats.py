"""The predicates in Docs of formats 1 and 2, which have a tuple for each field of the arguments."""

from itertools import zip_longest
from typing import Any

from .features import NEGATED
from .predicate import ARGUMENTS, IMPLIED, MODALS, PHRASES, Alignment, Argument, Predicate, Referent

# The values that a shorter tuple lacks at its end.
_DEFAULTS: tuple[Any, ...] = (
    "", "", (), (), "", None, (), 0, None, (), None, (), None, False, (), (), (), (), (), None,
    None, None, (),
)  # fmt: skip


def decode_earlier_format(value: Any) -> Predicate:
    padded: Any = (*value, *_DEFAULTS[len(value) :])
    (
        form, lemma, frames, probabilities, slots, distances, functors, lexicon_key, aligned, forms,
        aligned_offset, signature, roleset, is_frameless, implied, starts, ends, roles, pronouns,
        negated, modal, marker, _,
    ) = padded  # fmt: skip
    referents = {pronoun: Referent(*referent) for pronoun, *referent in pronouns}
    rows = zip_longest(functors, distances or (), forms, implied, roles, starts, ends)
    arguments = [
        Argument(
            functor, distance, word, bool(is_implied), role, start, end, referents.get(distance)
        )
        for functor, distance, word, is_implied, role, start, end in rows
    ]
    # Format 1 does not sort the arguments, and neither format stores the capabilities.
    arguments.sort(key=lambda argument: argument.distance)
    has_events = negated is not None
    evidence = {ARGUMENTS: distances is not None, MODALS: has_events}
    evidence |= {IMPLIED: has_events or bool(implied), PHRASES: has_events or bool(starts)}
    return Predicate(
        form, lemma, frames, probabilities, slots, roleset, is_frameless, arguments, modal, marker,
        features={NEGATED.name: negated} if has_events else {},
        alignment=None if aligned is None else Alignment(aligned, aligned_offset, signature),
        capabilities=frozenset(filter(evidence.get, evidence)),
        lexicon_key=lexicon_key,
    )  # fmt: skip
