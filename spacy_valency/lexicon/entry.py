"""What one lexicon file says about one frame ID."""

from dataclasses import dataclass

from .frame import VERB, Slot


@dataclass
class Entry:
    id: str
    # Empty where the file only adds to a frame that another file lists.
    lemma: str = ""
    # Other names of the same frame.
    same_as: tuple[str, ...] = ()
    substituted: bool = False
    # True if the lexicon's editors withdrew the frame, with or without a successor.
    is_withdrawn: bool = False
    slots: tuple[Slot, ...] | None = None
    gloss: str | None = None
    examples: tuple[str, ...] | None = None
    # An editor's remark, which can be in any language and about anything.
    note: str | None = None
    # The linked PropBank rolesets, as the file names them.
    rolesets: tuple[str, ...] = ()
    pos: str = VERB
