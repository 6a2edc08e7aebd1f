"""What every writer offers, and which one an output needs."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..util.errors import ValencyError
from ..util.files import get_format_suffix
from .registry import writers
from .tagged_text import Tagged


class Writer(ABC):
    """Parts are made in any process, and then put together in one."""

    # Whether it reads `Tagged.doc`. Plain text is tagged faster for a writer that does not.
    needs_docs = True
    # The user's copy of a lexicon, for a writer that shows its examples.
    lexicon_xml: Path | None = None

    @abstractmethod
    def encode_part(self, texts: Iterable[Tagged]) -> bytes: ...

    def merge_parts(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        """Yield the chunks of a complete file, given the results of `encode_part`."""
        yield from parts


def open_writer(name: str, lexicon_xml: Path | None = None) -> Writer:
    writer: Writer = writers.get(name)()
    writer.lexicon_xml = lexicon_xml
    return writer


def choose_format(requested: str | None, output: Path | None, is_directory: bool = False) -> str:
    if requested:
        writers.get(requested)
        return requested
    if output is None or is_directory:
        return "table" if output is None and sys.stdout.isatty() else "jsonl"
    if (suffix := get_format_suffix(output)[1:]) not in writers:
        raise ValencyError(
            f"{output}: its suffix is none of {', '.join(writers.list_names())}. Use one, or "
            "pass --format."
        )
    return suffix
