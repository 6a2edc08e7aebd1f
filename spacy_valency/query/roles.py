"""Asking for the filler of a role."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ..io.fillers import list_arguments, list_fillers
from ..io.records import Record
from ..lexicon.frame import NUMBERED_ROLES
from ..lexicon.functors import FUNCTORS
from ..util.errors import ValencyError
from .name_resolution import NameResolver


def get_arguments(verb: Record) -> Sequence[Record]:
    if verb["args"] is None:
        raise ValencyError("The text was tagged by a model that finds no arguments. Use `fast`.")
    return list_arguments(verb)


def _compile_word_pattern(text: str) -> re.Pattern[str]:
    """Return a case-insensitive pattern for whole words, in which `*` matches any letters."""
    words = map(re.escape, unicodedata.normalize("NFC", text).split())
    pattern = r"\s+".join(words).replace(r"\*", r"\w*")
    return re.compile(rf"(?<!\w){pattern}(?!\w)" if pattern else "", re.I)


@dataclass
class RoleFilter:
    # A functor, a numbered role, or words of a role's description.
    name: str
    described: re.Pattern[str] | None
    words: re.Pattern[str]
    names: NameResolver

    @classmethod
    def parse(cls, expression: str, names: NameResolver) -> RoleFilter:
        name, _, words = (part.strip() for part in expression.partition("="))
        is_label = name.isupper() or name.upper() in FUNCTORS
        if name and not is_label and names.is_description(name.lower()):
            return cls(name, _compile_word_pattern(name), _compile_word_pattern(words), names)
        label = name.upper() if name.upper() in NUMBERED_ROLES else names.resolve_functor(name)
        return cls(label, None, _compile_word_pattern(words), names)

    def list_fillers(self, record: Record, verb: Record) -> list[str]:
        return [text for _, text in list_fillers(record, verb, self._select_arguments(verb))]

    def matches_verb(self, record: Record, verb: Record) -> bool:
        """Whether any phrase of the role matches, with its preposition and its apposition."""
        arguments = self._select_arguments(verb)
        if not arguments or not self.words.pattern:
            return bool(arguments)
        phrases = [a["phrase"] for a in arguments if not (a["is_implied"] or a["referent"])]
        phrases += self.list_fillers(record, verb)
        return any(self.words.search(unicodedata.normalize("NFC", text)) for text in phrases)

    def _select_arguments(self, verb: Record) -> list[Record]:
        return [argument for argument in get_arguments(verb) if self._has_role(verb, argument)]

    def _has_role(self, verb: Record, argument: Record) -> bool:
        if not self.described:
            return self.name in (argument["functor"], argument["role"])
        group = self.names.find_class(verb["frame"])
        class_roles = (
            [role for role in group.roles if role.label == argument["functor"]] if group else []
        )
        descriptions = [argument["description"] or "", *(role.description for role in class_roles)]
        return any(map(self.described.search, descriptions))
