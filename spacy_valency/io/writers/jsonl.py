"""JSON Lines: a record for each text."""

from collections.abc import Iterable

import orjson

from ..output import Writer
from ..records import to_record
from ..registry import writers
from ..tagged_text import Tagged


@writers.register("jsonl")
class JsonLines(Writer):
    needs_docs = False

    def encode_part(self, texts: Iterable[Tagged]) -> bytes:
        return b"".join(
            [orjson.dumps(to_record(t), option=orjson.OPT_APPEND_NEWLINE) for t in texts]
        )
