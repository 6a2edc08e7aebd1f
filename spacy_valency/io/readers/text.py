"""Plain text. Blank lines part the texts, and a headline is a text of its own."""

from collections.abc import Iterator

from ...text.language import detect_bundled_language
from ...text.paragraphs import split_paragraphs
from ..registry import readers
from ..source import Source, Text


@readers.register("text")
def read_text(source: Source) -> Iterator[Text]:
    lang = source.langs[0] if source.langs else detect_bundled_language("\n".join(source.head))
    for line, text in split_paragraphs(source.iter_lines(), str(source), lang, source.by_line):
        yield Text(text, source.name, line)
