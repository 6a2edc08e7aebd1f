"""JSON Lines. Each object is a text."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from ...lang import find_language
from ...util.errors import ValencyError
from ..columns import find_columns, make_column_error, read_row_texts
from ..registry import readers
from ..source import Source, Text

# What `tag` itself wrote, and will write anew.
_TAGGED = {"source", "line", "lang", "text", "verbs"}
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


@readers.register("jsonl")
def read_jsonl(source: Source) -> Iterator[Text]:
    for line, text in enumerate(source.iter_lines(), 1):
        if not text.strip():
            continue
        fields = _parse_object(text, f"{source}, line {line}")
        lang = None
        if fields.keys() >= _TAGGED:
            lang, fields = (
                find_language(str(fields["lang"])),
                _extract_input_fields(fields, source, line),
            )
        elif source.holds_pairs and isinstance(fields.get("translation"), dict):
            # As Hugging Face's parallel corpora have it.
            fields |= fields.pop("translation")
        names = list(fields)
        if not (columns := find_columns(source, names)):
            raise make_column_error(source, line, names)
        cells = [fields.pop(names[i], None) for i in columns]
        if any(isinstance(cell, dict | list) for cell in cells):
            raise ValencyError(f"{source}, line {line}: its text is no string. Make it one.")
        if len(fields) == 1 and isinstance(fields.get("meta"), dict):
            fields = fields["meta"]
        yield from read_row_texts(
            source, line, ["" if c is None else str(c) for c in cells], fields, lang
        )


def _extract_input_fields(record: dict[str, Any], source: Source, line: int) -> dict[str, Any]:
    """Return the metadata and the text of a tagged record, or a pair's texts by language."""
    meta, translation = record.get("meta"), record.get("translation")
    fields = dict(meta) if isinstance(meta, dict) else {}
    if not isinstance(translation, dict):
        return fields | {"text": record["text"]}
    if not source.holds_pairs:
        raise ValencyError(f"{source}, line {line}: holds pairs of translations. Use tag-parallel.")
    return fields | {
        str(text_record.get("lang")): text_record.get("text")
        for text_record in (record, translation)
    }


def _parse_object(text: str, where: str) -> dict[str, Any]:
    """Return the object in `text`.

    Unlike orjson, `json` accepts pandas's NaN and keeps long integers.
    """
    try:
        fields = json.loads(text, parse_int=_parse_integer, parse_constant=lambda _: None)
        if _SURROGATE_ESCAPE.search(text):
            # Half of an emoji, as a length limit leaves it, becomes U+FFFD.
            encoded = json.dumps(fields, ensure_ascii=False).encode("utf-16", "surrogatepass")
            fields = json.loads(encoded.decode("utf-16", "replace"))
        # What cannot be written later must fail now, while its line is known.
        orjson.dumps([[[fields]]])
    except (ValueError, RecursionError, orjson.JSONEncodeError) as error:
        raise ValencyError(
            f"{where}: not JSON Lines, or nested past 250 levels ({error}). Keep one whole JSON "
            "object on each line."
        ) from error
    if not isinstance(fields, dict):
        raise ValencyError(f'{where}: not an object. Write each text as {{"text": "..."}}.')
    return fields


def _parse_integer(digits: str) -> int | str:
    return int(digits) if len(digits) < 21 and abs(int(digits)) < 1 << 63 else digits
