"""CSV, with commas, semicolons or tabs. Each row is a text."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from ...util.errors import ValencyError
from ...util.files import MAX_LINE_CHARS
from ..registry import readers
from ..source import Source, Text
from ..tables import MAX_HEADER_ROWS, Row, count_filled_columns, find_layout, read_rows

# Excel's own way to name the separator.
_SEPARATOR_LINE = re.compile(r'(?i)"?sep=(.)"?')


@readers.register("csv")
def read_csv(source: Source) -> Iterator[Text]:
    named = _SEPARATOR_LINE.fullmatch(source.head[0]) if source.head else None
    delimiter = (
        named[1]
        if named
        else max(",;\t|", key=lambda candidate: _score_delimiter(source, candidate))
    )
    rows = _parse_rows(source, source.iter_lines(), delimiter)
    return read_rows(source, islice(rows, bool(named), None))


def _score_delimiter(source: Source, delimiter: str) -> tuple[bool, bool, float, int]:
    """Whether the text's column shows, and how well the rows agree with the header."""
    top: list[Row] = []
    # The first lines may end inside a cell.
    with suppress(ValencyError):
        for row in islice(_parse_rows(source, source.head, delimiter), MAX_HEADER_ROWS):
            top += [row] * bool(count_filled_columns(row[1]))
    header, width, has_text_column = 0, len(top[0][1]) if top else 0, False
    with suppress(ValencyError, ValueError):
        header, names, _ = find_layout(source, top)
        width, has_text_column = len(names), True
    sizes = [len(cells) for line, cells in top if line >= header]
    return has_text_column, width > 1, sizes.count(width) / max(len(sizes), 1), len(sizes) * width


def _parse_rows(source: Source, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_LINE_CHARS)
    ended, first = (line + "\n" for line in lines), 1
    rows = csv.reader(ended, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        for cells in rows:
            yield first, cells
            first = rows.line_num + 1
    except csv.Error as error:
        raise ValencyError(
            f"{source}, line {first}: the quotes of this row do not pair up, or a cell is over "
            f'{MAX_LINE_CHARS:,} characters ({error}). Inside a quoted cell, write " as "".'
        ) from error
