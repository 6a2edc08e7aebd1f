"""The texts of a table as spreadsheets save it, which may have a title above its header."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import NamedTuple

from ..util.errors import ValencyError
from .columns import find_columns, get_column_option, make_column_error, read_row_texts
from .source import Source, Text

# A header is looked for in this many rows.
MAX_HEADER_ROWS = 30
_NAME = re.compile(r"[^\W\d][\w.#:-]*( [\w()-]+){0,2}|")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")

# The number of its first line, and its cells.
Row = tuple[int, list[str]]


class Layout(NamedTuple):
    # The line of the header, or 0.
    line: int
    names: list[str]
    columns: list[int]


def count_filled_columns(cells: Sequence[str]) -> int:
    """Return the number of cells, without trailing empty ones."""
    return max((n for n, cell in enumerate(cells, 1) if cell.strip()), default=0)


def find_layout(source: Source, top: Sequence[Row]) -> Layout:
    rows = [
        (line, [cell.strip() for cell in cells])
        for line, cells in top
        if count_filled_columns(cells)
    ]
    widths = Counter(count_filled_columns(cells) for _, cells in rows)
    width = max(widths, key=lambda size: (widths[size], size))
    # Above the first row that is about as wide as most, there are only titles.
    start = next(
        n for n, (_, cells) in enumerate(rows) if count_filled_columns(cells) >= min(width, 2)
    )
    by_number = bool(source.columns) and all(map(str.isdecimal, source.columns))
    # A row is no header if a row above it is as wide.
    widest = list(accumulate((count_filled_columns(cells) for _, cells in rows), max, initial=0))
    candidates = [row for row, above in zip(rows, widest) if count_filled_columns(row[1]) > above]
    for line, cells in () if by_number else (row for row in candidates if row[0] >= rows[start][0]):
        if columns := find_columns(source, cells):
            return Layout(line, _deduplicate_names(cells), columns)
    line, cells = rows[start]
    is_bare_pair = (
        source.holds_pairs and not source.columns and count_filled_columns(cells) <= 2 <= len(cells)
    )
    columns = [0, 1] if is_bare_pair else find_columns(source, cells) if by_number else None
    if not columns:
        raise make_column_error(source, line, cells)
    if by_number and _is_header(source, rows[start:], columns):
        return Layout(line, _deduplicate_names(cells), columns)
    return Layout(0, _deduplicate_names([""] * (2 if is_bare_pair else len(cells))), columns)


def _is_header(source: Source, rows: Sequence[Row], columns: list[int]) -> bool:
    """Whether the first of `rows` names the columns. Raise an error if that is ambiguous."""
    (line, cells), below = rows[0], [cells for _, cells in rows[1:]]
    values = [[row[i] for row in below if i < len(row)] for i in range(len(cells))]
    if not all(map(_is_name, cells)) or any(
        cell in filter(None, v) for cell, v in zip(cells, values)
    ):
        return False
    if any(column and all(map(_NUMBER.fullmatch, column)) for column in values):
        return True
    texts = [text for i in columns for text in values[i]]
    if 2 * sum(map(_is_name, texts)) >= len(texts):
        return False
    names = [cells[i] for i in columns]
    is_uniform_case = len({cell[0].isupper() for cell in cells if cell}) == 1
    if is_uniform_case and not any(" " in name for name in names):
        return True
    raise ValencyError(
        f"{source}, line {line}: it is unclear whether {names[0]!r} is a text or the name of a "
        f"column. Pass the name to {get_column_option(source)}, or add a header row."
    )


def _is_name(cell: str) -> bool:
    return bool(_NAME.fullmatch(cell)) and not cell.endswith(".")


def _deduplicate_names(names: Sequence[str]) -> list[str]:
    unique_names: dict[str, None] = {}
    for number, name in enumerate(" ".join(name.split()) for name in names):
        unique_names[
            name if name and name not in unique_names else f"{name or 'column'}{number + 1}"
        ] = None
    return list(unique_names)


def _is_text_lost(
    source: Source, cells: list[str], previous: list[str], columns: list[int], column_count: int
) -> bool:
    """Whether a short row lacks a text column, or continues a cell of the `previous` row."""
    if len(cells) <= max(columns):
        return any(cell.strip() and (source.holds_pairs or not cell.isdecimal()) for cell in cells)
    is_continuation = (
        len(previous) + len(cells) == column_count + 1 and len(previous) - 1 in columns
    )
    return is_continuation and " " in cells[0].strip() and " " not in previous[0].strip()


def read_rows(source: Source, rows: Iterable[Row]) -> Iterator[Text]:
    rows, top, seen = iter(rows), [], 0
    while seen < MAX_HEADER_ROWS and (row := next(rows, None)):
        top.append(row)
        seen += bool(count_filled_columns(row[1]))
    if not seen:
        return
    header, names, columns = find_layout(source, top)
    others = [
        (i, name, name != f"column{i + 1}") for i, name in enumerate(names) if i not in columns
    ]
    previous: list[str] = []
    for line, cells in islice(chain(top, rows), sum(line <= header for line, _ in top), None):
        is_short = len(cells) < len(names) and _is_text_lost(
            source, cells, previous, columns, len(names)
        )
        previous = cells
        if is_short or (len(cells) > len(names) and count_filled_columns(cells) > len(names)):
            raise ValencyError(
                f"{source}, line {line}: {len(cells)} column(s), where the table has {len(names)}. "
                "Give each row the same columns, and put quotes around a cell that holds their "
                "separator or a line break."
            )
        cells = [cell.strip() for cell in cells] + [""] * (len(names) - len(cells))
        meta = {name: cells[i] for i, name, is_named in others if is_named or cells[i]}
        yield from read_row_texts(source, line, [cells[i] for i in columns], meta)
