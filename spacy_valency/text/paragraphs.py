"""Lines of plain text as a stream of texts, each short enough to tag in bounded memory."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ..util.files import check_token_lengths
from .line_wrapping import Line, find_text_starts

MAX_TEXT_CHARS = 50_000
# Where to cut a longer text, best first: a sentence's end, then any white space.
_CUTS = (
    re.compile(r"(?s).*[^\W\d]{5}[.?!][\"'”’“)]*\s+(?=[^\W\d])"),
    re.compile(r"(?s).*[.?!][\"'”’“)]*\s+"),
    re.compile(r"(?s).*\s"),
)

# The number of its first line, and the text.
Paragraph = tuple[int, str]


def split_paragraphs(
    lines: Iterable[str], source: str, lang: str, by_line: bool = False
) -> Iterator[Paragraph]:
    """Yield the runs of lines between blank lines, or each line by itself.

    A line that is not wrapped prose is a text of its own too.
    """
    buffer: list[str] = []
    first = size = 0
    for number, line in enumerate(lines, 1):
        if line and not line.isspace():
            check_token_lengths(line, source, number)
            first = first if buffer else number
            buffer.append(line)
            size += len(line) + 1
            if size > MAX_TEXT_CHARS:
                parts = _split_at_headlines(first, buffer, lang)
                *complete, (first, rest) = (
                    piece for part in parts for piece in split_long_text(*part)
                )
                yield from complete
                buffer, size = rest.split("\n"), len(rest)
            if not by_line:
                continue
        if buffer:
            yield from _split_at_headlines(first, buffer, lang)
            buffer, size = [], 0
    if buffer:
        yield from _split_at_headlines(first, buffer, lang)


def _split_at_headlines(first: int, lines: list[str], lang: str) -> list[Paragraph]:
    # The rest of a text that was cut may be white space alone.
    if len(lines) == 1 or not lines[0].strip():
        return [(first, "\n".join(lines))]
    edges = [0, *find_text_starts(list(map(Line.from_text, lines)), lang), len(lines)]
    return [(first + start, "\n".join(lines[start:end])) for start, end in pairwise(edges)]


def split_long_text(line: int, text: str) -> Iterator[Paragraph]:
    """Yield the first line number and the text of each piece of at most `MAX_TEXT_CHARS`."""
    start = 0
    while len(text) - start > MAX_TEXT_CHARS:
        window = start + MAX_TEXT_CHARS // 2, start + MAX_TEXT_CHARS
        end = next((m.end() for cut in _CUTS if (m := cut.match(text, *window))), window[1])
        yield line, text[start:end]
        line, start = line + text.count("\n", start, end), end
    yield line, text[start:]
