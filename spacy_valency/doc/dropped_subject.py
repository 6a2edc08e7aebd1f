"""A subject that is not written. The feature `dropped_subject` stores it as `ACT.3.Sing.Fem`."""

from itertools import product
from typing import NamedTuple

from ..lang import get_conventions

VALUES = tuple(
    ".".join(filter(None, parts))
    for parts in product(
        ("ACT", "PAT", "ADDR"), "123", ("Sing", "Plur"), ("", "Masc", "Fem", "Neut")
    )
)


class DroppedSubject(NamedTuple):
    functor: str
    person: int
    number: str
    # None where the verb does not show it, as in the present tense.
    gender: str | None = None
    # The pronoun that it stands for.
    text: str = ""

    def encode(self) -> str:
        return ".".join(filter(None, [self.functor, str(self.person), self.number, self.gender]))

    @classmethod
    def decode(cls, value: str, lang: str) -> DroppedSubject:
        functor, person, number, gender = [*value.split("."), ""][:4]
        pronouns = get_conventions(lang).subject_pronouns
        text = pronouns.get(f"{person}{number}{gender}") or pronouns.get(f"{person}{number}")
        return cls(functor, int(person), number, gender or None, text or f"{person}{number}")
