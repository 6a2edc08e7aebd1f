"""What every reader takes, and what it yields."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..text.language import SAMPLE_CHARS
from ..text.paragraphs import split_long_text
from ..util.files import STDIN, check_token_lengths, read_lines


class Text(NamedTuple):
    text: str
    source: str
    line: int
    # The input's other columns or attributes.
    meta: Mapping[str, Any] | None = None
    lang: str | None = None
    # The lines of a CoNLL-U sentence, which has its own tokens.
    conllu: list[str] | None = None
    # The bytes of a stored Doc, which has its own tokens too.
    doc: bytes | None = None
    translation: Text | None = None
    # The lines of a vertical file, from the end of the text before to the end of this one.
    vertical: list[str] | None = None
    # The user's Pharaoh links to the translation.
    alignment: str | None = None


@dataclass
class Source:
    """A file to read once, with the options for reading it."""

    path: Path
    # What records call it, and where its shards go in an output directory.
    name: str
    encoding: str = "utf-8"
    by_line: bool = False
    # The languages that the user named.
    langs: Sequence[str] = ()
    # The names or numbers of the columns that hold the text, and its translation.
    columns: Sequence[str] = ()
    # Whether each row or record is to be read as a text with its translation.
    holds_pairs: bool = False
    # Whether a row's `lang` column is only metadata, since the user named the language.
    ignores_row_language: bool = False

    def __str__(self) -> str:
        return "standard input" if self.path == STDIN else str(self.path)

    @cached_property
    def _unread(self) -> Iterator[str]:
        return read_lines(self.path, self.encoding)

    @cached_property
    def head(self) -> list[str]:
        """The first lines. Looking at them takes nothing from `lines`, even on a pipe."""
        head, size = [], 0
        for line in self._unread:
            head.append(line)
            size += len(line.strip())
            if size > SAMPLE_CHARS or len(head) > SAMPLE_CHARS:
                break
        return head

    def split_texts(
        self, text: str, line: int, meta: Mapping[str, Any] | None, lang: str | None = None
    ) -> Iterator[Text]:
        """Yield `text`, split if it is too long, or nothing if it is empty."""
        check_token_lengths(text, self, line)
        if text := text.strip():
            yield from (
                Text(part, self.name, line, meta or None, lang)
                for _, part in split_long_text(line, text)
            )

    def iter_lines(self) -> Iterator[str]:
        return chain(self.head, self._unread)
