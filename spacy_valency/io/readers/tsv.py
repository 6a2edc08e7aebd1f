"""A tab-separated table. Spreadsheets quote some cells, and other tools leave quotes as text."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from ..registry import readers
from ..source import Source, Text
from ..tables import Row, read_rows

_INSIDE = r'(?:[^"\t]|"")*+'
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_CELL = re.compile(r'("(?:[^"]|"")*+"|[^\t]*+)\t')
_OPENS, _REOPENS = (re.compile(rf'{start}"{_INSIDE}$') for start in (r"(?:^|\t)", r"\t"))
_CONTINUES, _CLOSES = re.compile(rf"{_INSIDE}$"), re.compile(rf'{_INSIDE}"(?:\t|$)')
# A quote that is open for more lines is taken for text.
_MAX_CELL_LINES = 100_000


@readers.register("tsv")
def read_tsv(source: Source) -> Iterator[Text]:
    top = [line for line in source.head if line.strip()]
    # A spreadsheet may save CSV under any name. A sentence with a comma is no pair, though.
    if (
        top
        and not source.holds_pairs
        and not any("\t" in line for line in top)
        and re.search("[,;]", top[0])
    ):
        return readers.get("csv")(source)
    return read_rows(source, _parse_rows(source))


def _parse_rows(source: Source) -> Iterator[Row]:
    """Yield the rows.

    The csv module would unquote `"Yes," he said.`, or join rows after a lone quote.
    """
    unread, ahead = enumerate(source.iter_lines(), 1), deque[tuple[int, str]]()
    width = 0
    while item := ahead.popleft() if ahead else next(unread, None):
        line, text = item
        if '"' in text and _OPENS.search(text):
            continuation = _read_row_continuation(chain(_drain_queue(ahead), unread))
            row_text = "\n".join([text, *(rest for _, rest in continuation)])
            is_row = continuation and _CLOSES.match(continuation[-1][1])
            if is_row and (row_text.count("\t") < width or not width):
                text = row_text
            else:
                ahead.extendleft(reversed(continuation))
        cells = text.split("\t")
        if 0 < width < len(cells) and len(joined := _CELL.findall(text + "\t")) == width:
            cells = joined
        width = max(width, len(cells))
        yield line, list(map(_unquote_cell, cells)) if '"' in text else cells


def _drain_queue(lines: deque[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    while lines:
        yield lines.popleft()


def _read_row_continuation(lines: Iterator[tuple[int, str]]) -> list[tuple[int, str]]:
    """Return the lines up to the first that is not wholly inside quoted cells."""
    buffer = []
    for line, text in islice(lines, _MAX_CELL_LINES):
        buffer.append((line, text))
        closed = _CLOSES.match(text)
        if not (_REOPENS.search(text, closed.end() - 1) if closed else _CONTINUES.match(text)):
            break
    return buffer


def _unquote_cell(cell: str) -> str:
    match = _QUOTED.fullmatch(cell.strip())
    return match[1].replace('""', '"') if match else cell
