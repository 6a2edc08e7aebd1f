"""A small table for each text, to read on a terminal."""

from collections.abc import Iterable
from typing import Any

from ...lexicon.frame import format_with_gloss
from ..events import describe_arguments, describe_verb
from ..output import Writer
from ..records import Record, describe_meta, list_text_records, to_record
from ..registry import writers
from ..tagged_text import Tagged
from ..terminal_table import format_table


@writers.register("table")
class Table(Writer):
    needs_docs = False

    def encode_part(self, texts: Iterable[Tagged]) -> bytes:
        return "".join(
            _format_record(s) for text in texts for s in list_text_records(to_record(text))
        ).encode()


def _format_record(record: Record) -> str:
    columns = ["verb", "lemma", "frame", "roleset", "score", "arguments"]
    title = " ".join([record["text"], *(f"[{meta}]" for meta in [describe_meta(record)] if meta)])
    return format_table(columns, (_make_row(record, verb) for verb in record["verbs"]), title)


def _make_row(record: Record, verb: Record) -> list[Any]:
    frame = format_with_gloss(verb["frame"] or "not in the lexicon", verb["gloss"])
    arguments = describe_arguments(record, verb)
    return [describe_verb(verb), verb["lemma"], frame, verb["roleset"], verb["score"], arguments]
