"""Rows set in columns, to read on a terminal.

With rich's tables, `tag` takes five times as long.
"""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_NUMBER = re.compile(r"-?\d[\d.,]*")
_GAP_WIDTH, _MIN_TEXT_WIDTH = 3, 6


def format_table(
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    title: str = "",
    right_aligned: Sequence[str] = (),
) -> str:
    """Return `rows` as text, with the columns `right_aligned` flush right.

    Cells wrap only on a terminal.
    """
    lines = [_format_cell(title)] if title else []
    if body := [list(map(_format_cell, row)) for row in rows]:
        head = [list(map(_format_cell, columns))]
        widths = [max(map(_measure_width, column)) for column in zip(*head, *body)]
        gap = " " * _GAP_WIDTH
        if sys.stdout.isatty():
            terminal_width = shutil.get_terminal_size().columns
            if not (fitted := _fit_widths(widths, body, terminal_width)):
                return "\n".join([*lines, *_format_records(head[0], body, terminal_width), ""])
            widths, gap = fitted
            head, body = (list(_wrap_rows(rows, widths)) for rows in (head, body))
        pads = [str.rjust if name in right_aligned else str.ljust for name in columns]

        def format_line(row: Sequence[str]) -> str:
            cells = zip(pads, row, widths)
            return gap.join(
                [pad(c, n + len(c) - _measure_width(c)) for pad, c, n in cells]
            ).rstrip()

        rule = "─" * (sum(widths) + len(gap) * (len(widths) - 1))
        lines += [*map(format_line, head), rule, *map(format_line, body)]
    return "\n".join([*lines, "\n"])


def _format_cell(value: Any) -> str:
    """Return `value` as text without control characters."""
    text = "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def _measure_width(cell: str) -> int:
    return len(cell) if cell.isascii() else cell_len(cell)


def _fit_widths(
    widths: list[int], body: list[list[str]], terminal_width: int
) -> tuple[list[int], str] | None:
    """Return the column widths and the gap that fit without breaking a number, or None.

    The widest columns are narrowed first.
    """
    min_widths = [
        max([min(width, _MIN_TEXT_WIDTH), *map(len, _NUMBER.findall(" ".join(column)))])
        for width, column in zip(widths, zip(*body))
    ]
    for gap_width in (_GAP_WIDTH, 1):
        available = terminal_width - gap_width * (len(widths) - 1)
        for max_width in range(min(max(widths), terminal_width), 0, -1):
            fitted = [max(min(width, max_width), low) for width, low in zip(widths, min_widths)]
            if sum(fitted) <= available:
                return fitted, " " * gap_width
    return None


def _format_records(names: list[str], body: list[list[str]], width: int) -> Iterator[str]:
    """Yield each row as a line for each cell, for a table that has too many columns to fit."""
    indent = max(map(len, names)) + 2
    for row in body:
        for name, cell in zip(names, row):
            wrapper = textwrap.TextWrapper(
                max(width, indent + 20), name.ljust(indent), " " * indent
            )
            yield from wrapper.wrap(cell)
        yield ""


def _wrap_rows(rows: list[list[str]], widths: list[int]) -> Iterator[list[str]]:
    for row in rows:
        cells = (textwrap.wrap(c, n) if len(c) > n else [c] for c, n in zip(row, widths))
        yield from map(list, zip_longest(*cells, fillvalue=""))
