"""The tokens that a predicate refers to.

In a Doc that was cut or joined, each is correct or absent.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple
from weakref import ReferenceType, WeakKeyDictionary, ref

from ..text.token_arrays import TokenTable
from .predicate import Argument, Predicate, Referent, WordReference
from .tokens import contains_word, find_token_index

if TYPE_CHECKING:
    from spacy.tokens import Doc


_translations: WeakKeyDictionary[Doc, ReferenceType[Doc]] = WeakKeyDictionary()

# A word's token index, offset and text.
LocatedWord = tuple[int, int, str]


class LocatedPhrase(NamedTuple):
    """An argument or a referent: its head word, and the offsets of its phrase."""

    token: int
    start: int
    text: str
    phrase_start: int
    phrase_end: int


# An argument's record, its phrase, and the phrase of its referent.
LocatedArgument = tuple[Argument, LocatedPhrase, LocatedPhrase | None]


class Tokens(ABC):
    """A text's tokens, by character offset."""

    @abstractmethod
    def get_token(self, offset: int) -> LocatedWord:
        """Return the last token that starts at or before `offset`, or else the first token."""

    def find_word(self, offset: int, form: str | None) -> LocatedWord | None:
        """Return the word `form` at `offset`, or the merged phrase that holds it, or None."""
        index, start, text = token = self.get_token(offset)
        if offset == start and (text == form or not form):
            return token
        if not contains_word(text, offset - start, form or ""):
            return None
        return token if " " in text or not form else (index, offset, form)

    def resolve_reference(self, offset: int, reference: WordReference | None) -> LocatedWord | None:
        """Return the modal or the marker of the predicate at `offset`."""
        return reference and self.find_word(offset + reference[0], reference[1])

    def locate_arguments(self, offset: int, predicate: Predicate) -> list[LocatedArgument]:
        """Return those arguments of the predicate at `offset` that the text still has."""
        return [
            (argument, phrase, argument.referent and self._locate_phrase(offset, argument.referent))
            for argument in predicate.arguments
            if (phrase := self._locate_phrase(offset, argument))
        ]

    def _locate_phrase(self, offset: int, head: Argument | Referent) -> LocatedPhrase | None:
        """Return None if the word is gone, or was merged into the predicate at `offset`."""
        if not (word := self.find_word(offset + head.distance, head.form)):
            return None
        token, start, text = word
        end = start + len(text)
        if start <= offset < end:
            return None
        if head.phrase_start is None or head.phrase_end is None:
            return LocatedPhrase(token, start, text, start, end)
        phrase_start = max(min(offset + head.phrase_start, start), 0)
        return LocatedPhrase(token, start, text, phrase_start, max(offset + head.phrase_end, end))


@dataclass(slots=True)
class DocTokens(Tokens):
    """Searches the Doc itself, which is the fastest way for a few offsets."""

    doc: Doc

    def get_token(self, offset: int) -> LocatedWord:
        token = self.doc[max(find_token_index(self.doc, offset), 0)]
        return token.i, token.idx, token.orth_


@dataclass(slots=True)
class TextTokens(Tokens):
    """Searches lists of offsets, and needs no Doc."""

    text: str
    starts: list[int]
    ends: list[int]

    @classmethod
    def from_doc(cls, doc: Doc, text: str | None = None) -> TextTokens:
        """Return the tokens of `doc`. Passing its `text` saves rebuilding that."""
        starts, sizes = doc.to_array(["IDX", "LENGTH"]).T
        return cls(doc.text if text is None else text, starts.tolist(), (starts + sizes).tolist())

    @classmethod
    def from_table(cls, table: TokenTable, texts: Iterable[str]) -> Iterator[TextTokens]:
        starts, ends = table.offsets.tolist(), (table.offsets + table.sizes).tolist()
        for text, first, end in zip(texts, [0, *table.ends], table.ends):
            yield cls(text, starts[first:end], ends[first:end])

    def find_index(self, offset: int) -> int:
        """Return the index of the last token that starts at or before `offset`, or -1."""
        return bisect_right(self.starts, offset) - 1

    def get_token(self, offset: int) -> LocatedWord:
        start = self.starts[index := bisect_right(self.starts, offset, 1) - 1]
        return index, start, self.text[start : self.ends[index]]

    def get_forms(self) -> list[str]:
        text = self.text
        return [text[start:end] for start, end in zip(self.starts, self.ends)]


def compute_signature(doc: Doc, offset: int) -> tuple[int, int, int]:
    """Return a value that changes whenever `doc` is retokenised, cut or joined to another."""
    return offset, len(doc), doc[-1].idx


def link_translations(first: Doc, second: Doc) -> None:
    """Let the alignments of each Doc follow later merges in the other."""
    _translations[first], _translations[second] = ref(second), ref(first)


def find_aligned_token(doc: Doc, offset: int, predicate: Predicate) -> int | None:
    """Return the token index of the predicate's counterpart, or None if that is unknown."""
    alignment = predicate.alignment
    if alignment is None or alignment.offset is None:
        return alignment and alignment.token
    link = _translations.get(doc)
    if link and (translation := link()) is not None:
        return find_token_index(translation, alignment.offset)
    return alignment.token if tuple(alignment.signature) == compute_signature(doc, offset) else None
