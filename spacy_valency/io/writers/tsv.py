"""A row for each verb, with a column for each piece of metadata."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import orjson

from ...util.batching import split_batches
from ...util.files import MAX_LINE_CHARS
from ..concordance import iter_record_rows, list_columns
from ..output import Writer
from ..records import to_record
from ..registry import writers
from ..rows import to_tsv
from ..tagged_text import Tagged

# The header is written after this many bytes of rows. Metadata that first shows later goes into
# the column `meta`, as JSON.
_HEADER_SAMPLE_BYTES = 8 << 20


@writers.register("tsv")
class Tsv(Writer):
    needs_docs = False

    def encode_part(self, texts: Iterable[Tagged]) -> bytes:
        """Return a JSON line with the metadata column names, followed by the rows."""
        rows = [item for text in texts for item in iter_record_rows(to_record(text))]
        names = list({name: None for _, meta in rows for name in meta})
        cells = ((*row, *map(meta.get, names), None) for row, meta in rows)
        return orjson.dumps(names) + b"\n" + to_tsv(cells)

    def merge_parts(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        split = (part.partition(b"\n")[::2] for part in parts)
        groups = split_batches(split, lambda part: len(part[1]), _HEADER_SAMPLE_BYTES)
        first = next(groups, [])
        header = list({name: None for names, _ in first for name in orjson.loads(names)})
        yield to_tsv([[*list_columns(), *header, "meta"]])
        for names, rows in chain(first, chain.from_iterable(groups)):
            part_names = orjson.loads(names)
            yield rows if part_names == header else to_tsv(_realign_rows(header, part_names, rows))


def _realign_rows(
    header: Sequence[str], names: Sequence[str], rows: bytes
) -> Iterator[list[str | None]]:
    csv.field_size_limit(MAX_LINE_CHARS)
    column_count = len(list_columns())
    for row in csv.reader(io.StringIO(rows.decode(), newline=""), delimiter="\t"):
        meta = dict(zip(names, row[column_count:]))
        cells = [meta.pop(name, None) for name in header]
        rest = {name.removeprefix("meta."): cell for name, cell in meta.items() if cell}
        yield [*row[:column_count], *cells, orjson.dumps(rest).decode() if rest else None]
