"""A valency frame and its parts. What is unknown is None."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

VERB, NOUN = "VERB", "NOUN"
# The functors that are never free adjuncts, in the order in which frames list them.
PARTICIPANTS = ("ACT", "CPHR", "DPHR", "PAT", "ADDR", "ORIG", "EFF")
# The functors of the words that form an idiom or a light verb construction with the verb.
IDIOM_FUNCTORS = ("DPHR", "CPHR")
# The functors of the participants that negate their event if they are `nobody` or the like.
NEGATING_FUNCTORS = ("ACT", "PAT", "ADDR", "CPHR")
NUMBERED_ROLES = tuple(f"ARG{n}" for n in range(6))


@dataclass(frozen=True)
class Slot:
    # Alternatives, of which any one fills the slot, are joined as in `MANN|CRIT`.
    functor: str
    obligatory: bool | None = None
    forms: tuple[str, ...] | None = None
    # True if the slot comes from the training sentences' dependents, and not from a lexicon.
    inferred: bool = False

    @property
    def functors(self) -> list[str]:
        return self.functor.split("|")

    def __str__(self) -> str:
        """Return the slot in the lexicon's notation, as `?ORIG(z+2)`."""
        forms = f"({'; '.join(self.forms)})" if self.forms else ""
        return "?" * (self.obligatory is False) + self.functor + forms


class Role(NamedTuple):
    label: str
    description: str
    # PropBank's kind of role, such as PAG for an agent.
    function: str = ""


@dataclass(frozen=True)
class SynSemClass:
    """A class of synonymous frames, in any language."""

    id: str
    definition: str | None = None
    # The English verb that the class is named after. Several classes can share a name.
    name: str | None = None
    # The class's role for each functor of one member frame.
    roles: tuple[Role, ...] = ()


@dataclass(frozen=True)
class Counterpart:
    """A frame of the other language that CzEngVallex links to a frame."""

    id: str
    lemma: str
    # Pairs of the frame's functor and the counterpart's. None is a slot with no equivalent.
    slots: tuple[tuple[str | None, str | None], ...] = ()

    def __str__(self) -> str:
        links = " ".join(f"{a or '-'}→{b or '-'}" for a, b in self.slots)
        return f"{self.lemma} {self.id} {links}".strip()


@dataclass(frozen=True)
class Roleset:
    """One sense in PropBank."""

    id: str
    name: str
    roles: tuple[Role, ...] = ()


@dataclass(frozen=True)
class Frame:
    """One sense of a verb or a noun."""

    id: str
    lemma: str
    slots: tuple[Slot, ...] | None = None
    # The frame's other IDs, and its UMR name.
    aliases: tuple[str, ...] = ()
    # Most frequent first.
    translations: tuple[str, ...] | None = None
    propbank: str | None = None
    synsemclass: SynSemClass | None = None
    # Occurrences in the training corpora.
    frequency: int = 0
    gloss: str | None = None
    examples: tuple[str, ...] | None = None
    url: str | None = None
    # All the rolesets that it stands for, where `propbank` is not the only one.
    rolesets: tuple[str, ...] | None = None
    # Where the gloss comes from. None for a gloss that a user gave.
    gloss_source: str | None = None
    # Each numbered role or functor, with what it means here.
    roles: tuple[Role, ...] | None = None
    pos: str = VERB
    # The names of the linked FrameNet frames and VerbNet classes.
    framenet: tuple[str, ...] = ()
    verbnet: tuple[str, ...] = ()
    # Most frequent first.
    counterparts: tuple[Counterpart, ...] = ()

    def describe(self) -> list[tuple[str, str]]:
        """Return the label and the text of each known field. A text can have several lines."""
        inferred = any(slot.inferred for slot in self.slots or ())
        group = self.synsemclass or SynSemClass("")
        class_roles = group.roles if group.roles != self.roles else ()
        lines = [
            ("gloss", self.gloss),
            ("gloss from", self.gloss_source),
            ("slots (inferred)" if inferred else "slots", " ".join(map(str, self.slots or ()))),
            ("roles", list_roles(self.roles or ())),
            ("examples", "\n".join(self.examples or ())),
            ("translations", ", ".join(self.translations or ())),
            ("CzEngVallex", "\n".join(map(str, self.counterparts))),
            ("PropBank", ", ".join(self.rolesets or ()) or self.propbank),
            ("SynSemClass", format_with_gloss(group.id, group.name)),
            ("class definition", group.definition),
            ("class roles", list_roles(class_roles)),
            ("FrameNet", ", ".join(self.framenet)),
            ("VerbNet", ", ".join(self.verbnet)),
            ("other IDs", ", ".join(self.aliases)),
            ("uses in training", str(self.frequency)),
        ]
        return [(label, text) for label, text in lines if text]


class Meaning(NamedTuple):
    """A verb's sense in words."""

    gloss: str | None = None
    # The description of each numbered role or functor.
    roles: Mapping[str, str] = {}


def format_with_gloss(name: str | None, gloss: str | None) -> str:
    """Return a frame's ID with its gloss in parentheses."""
    return f"{name} ({gloss})" if name and gloss else name or gloss or ""


def list_roles(roles: Iterable[Role]) -> str:
    return "; ".join(f"{role.label} {role.description}" for role in roles)


def normalize_lemma(lemma: str) -> str:
    """Return `lemma` in NFC, with underscores for spaces."""
    return "_".join(unicodedata.normalize("NFC", lemma).split())


def get_base(lemma: str) -> str:
    """Return the lemma without its particle or reflexive: `give` for `give_up`."""
    return lemma.partition("_")[0]


def get_marker(lemma: str) -> str:
    """Return the particle or reflexive: `up` for `give_up`, and empty for `give`."""
    return get_base(lemma.partition("_")[2])
