"""The record of a predicate, as every model returns it and every writer reads it.

A predicate refers to other words by their distance from it in characters, which survives merged
tokens, and by their spelling, which shows whether they are still there in a Doc that was cut.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..lexicon.frame import VERB

# The capabilities: what a model predicts beside frames. Without one, its fields are unknown.
ARGUMENTS, IMPLIED, PHRASES, ROLES, MODALS = "arguments", "implied", "phrases", "roles", "modals"
FORMEMES = "formemes"

# The values of the fields in `features.FEATURES`, by name. One that is missing is unknown.
Features = Mapping[str, str | bool]
# The distance and the spelling of a word.
WordReference = tuple[int, str]


class Referent(NamedTuple):
    """The word that a relative or reflexive pronoun stands for."""

    distance: int
    form: str
    phrase_start: int
    phrase_end: int
    lemma: str | None = None


class Argument(NamedTuple):
    functor: str
    distance: int
    form: str | None = None
    is_implied: bool = False
    role: str | None = None
    # The distances of its phrase's start and end. None makes the word its own phrase.
    phrase_start: int | None = None
    phrase_end: int | None = None
    referent: Referent | None = None
    formeme: str | None = None
    lemma: str | None = None


class Alignment(NamedTuple):
    """The counterpart of a predicate in the translation."""

    token: int
    # The counterpart's offset, and the predicate's `compute_signature` when they were linked.
    offset: int | None = None
    signature: Sequence[int] = ()


class Predicate(NamedTuple):
    form: str
    lemma: str
    # The lemma's frames in the lexicon's order, and the probability that each is correct.
    frames: Sequence[str] = ()
    probabilities: Sequence[float] = ()
    # The functors of the best frame's slots, separated by spaces.
    slots: str = ""
    roleset: str | None = None
    # Whether its sense is none of the lemma's frames.
    is_frameless: bool = False
    # In text order.
    arguments: Sequence[Argument] = ()
    modal: WordReference | None = None
    # Its particle or reflexive.
    marker: WordReference | None = None
    features: Features = {}
    pos: str = VERB
    alignment: Alignment | None = None
    # The capabilities and the `Lexicon.key` of the model that predicted it.
    capabilities: frozenset[str] = frozenset()
    lexicon_key: int = 0
    # For a noun, the lemma of the verb that the lexicon links it to.
    verb_lemma: str | None = None

    @property
    def frame(self) -> str | None:
        probabilities = self.probabilities
        if not probabilities or self.is_frameless:
            return None
        return self.frames[probabilities.index(max(probabilities))]

    @property
    def score(self) -> float | None:
        return max(self.probabilities) if self.probabilities and not self.is_frameless else None

    @property
    def candidates(self) -> list[tuple[str, float]]:
        """The frames with their probabilities, most probable first."""
        return sorted(zip(self.frames, self.probabilities), key=lambda pair: -pair[1])

    def set_feature(self, name: str, value: str | bool | None) -> Predicate:
        """Return the predicate with the feature `name` set to `value`, or unknown if it is None."""
        features = {key: old for key, old in self.features.items() if key != name}
        return self._replace(features=features if value is None else features | {name: value})

    def relocate(self, locate_word: Callable[[int], tuple[int, int, str]]) -> Predicate:
        """Return the predicate for another spelling of its text.

        `locate_word` maps the distance of any character to the new start, end and form of its word.
        """

        def move_reference(distance: int) -> WordReference:
            start, _, form = locate_word(distance)
            return start, form

        def move_phrase[T: (Argument, Referent)](head: T) -> T:
            distance, form = move_reference(head.distance)
            head = head._replace(distance=distance, form=form)
            if head.phrase_start is None or head.phrase_end is None:
                return head
            start, end = locate_word(head.phrase_start)[0], locate_word(head.phrase_end - 1)[1]
            return head._replace(phrase_start=start, phrase_end=end)

        return self._replace(
            form=locate_word(0)[2],
            arguments=[
                move_phrase(argument)._replace(
                    referent=argument.referent and move_phrase(argument.referent)
                )
                for argument in self.arguments
            ],
            modal=self.modal and move_reference(self.modal[0]),
            marker=self.marker and move_reference(self.marker[0]),
        )


# A Doc's predicates, by the offset of their first character.
Predicates = dict[int, Predicate]
