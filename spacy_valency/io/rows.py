"""Rows as a table for a terminal, or as TSV or CSV for a spreadsheet."""

import codecs
import csv
import io
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain, zip_longest
from pathlib import Path
from typing import Any

import orjson

from ..util.errors import ValencyError
from ..util.files import get_format_suffix
from ..util.outputs import OutputFile, print_pieces
from .terminal_table import format_table

_FORMULA_STARTS = frozenset("=+-@\t\r")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")
_BATCH_SIZE = 500

Row = dict[str, Any]


def to_tsv(rows: Iterable[Sequence[Any]], delimiter: str = "\t") -> bytes:
    """Return `rows` as delimited bytes.

    A cell that a spreadsheet would evaluate gets an apostrophe.
    """
    return _encode_cells(map(_escape_formulas, rows), delimiter)


def _encode_cells(rows: Iterable[Iterable[Any]], delimiter: str) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return buffer.getvalue().encode()


def _escape_formulas(cells: Iterable[Any]) -> list[Any]:
    return [_escape_formula(c) if type(c) is str and c[:1] in _FORMULA_STARTS else c for c in cells]


def _escape_formula(cell: str) -> str:
    return cell if _NEGATIVE_NUMBER.fullmatch(cell) else f"'{cell}"


class RowOutput:
    """Where the rows of a search or a count go: to standard output, or to a file."""

    def __init__(
        self,
        format: str | None,
        path: Path | None = None,
        inputs: Sequence[Path] = (),
        overwrite: bool = False,
    ) -> None:
        suffix = get_format_suffix(path)[1:] if path else "table" if sys.stdout.isatty() else "tsv"
        self.format = format or suffix
        if self.format not in ("table", "tsv", "csv", "jsonl"):
            raise ValencyError(f"{path}: name it .csv, .tsv or .jsonl, or pass --format.")
        self._file = OutputFile(path, inputs, overwrite) if path else None

    def write(
        self, rows: Iterable[Row], order: Sequence[str] = (), right_aligned: Sequence[str] = ()
    ) -> None:
        """Write `rows`, which can differ in their columns. The columns in `order` come first."""
        pieces: Iterable[bytes]
        if self.format == "jsonl":
            pieces = (
                b"".join(map(_encode_json_line, batch))
                for batch in batched(rows, _BATCH_SIZE, strict=False)
            )
        elif self.format == "table":
            pieces = (
                _encode_table(batch, order, right_aligned)
                for batch in batched(rows, _BATCH_SIZE, strict=False)
            )
        else:
            pieces = self._encode_delimited(rows, order)
        (self._file.write if self._file else print_pieces)(pieces)

    def write_text(self, text: str) -> None:
        (self._file.write if self._file else print_pieces)([text.encode()])

    def _encode_delimited(self, rows: Iterable[Row], order: Sequence[str]) -> Iterator[bytes]:
        """Yield the table in chunks. Rows are buffered on disk until all columns are known."""
        delimiter, seen = "," if self.format == "csv" else "\t", dict[str, Any]()
        with tempfile.TemporaryFile() as spool:
            for batch in batched(rows, _BATCH_SIZE, strict=False):
                names = dict.fromkeys(chain.from_iterable(batch))
                seen |= names
                # A list for each column is far smaller than an object for each row.
                cells = zip(*(map(row.get, names) for row in batch))
                spool.write(_encode_json_line(dict(zip(names, map(_escape_formulas, cells)))))
            spool.seek(0)
            if columns := _order_columns(seen or (order if self._file else ()), order):
                # Without the mark, Excel takes a CSV file for one in the local code page.
                mark = codecs.BOM_UTF8 if self._file and self.format == "csv" else b""
                yield mark + to_tsv([columns], delimiter)
            for cells_by_name in map(orjson.loads, spool):
                table = zip_longest(*(cells_by_name.get(name, ()) for name in columns))
                yield _encode_cells(table, delimiter)


def _encode_json_line(row: Row) -> bytes:
    return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)


def _order_columns(names: Iterable[str], order: Sequence[str]) -> list[str]:
    columns = dict.fromkeys(names)
    return list({name: None for name in order if name in columns} | columns)


def _encode_table(rows: Sequence[Row], order: Sequence[str], right_aligned: Sequence[str]) -> bytes:
    filled = (name for row in rows for name, cell in row.items() if cell not in (None, ""))
    columns = _order_columns(filled, order or list(rows[0]))
    return format_table(
        columns, (list(map(row.get, columns)) for row in rows), right_aligned=right_aligned
    ).encode()
