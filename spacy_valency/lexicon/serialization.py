"""A lexicon as gzipped JSON Lines, so that a reader parses only the lines that it needs.

1. The index: a list for each field that tagging needs, with an item for each frame.
2. The details: an object for each frame, with its slots, gloss and roles.
3. The rolesets, if there are any.
4. If any frame has links, a line for each frame with them.
"""

import gzip
import io
import json
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice
from typing import Any

from .frame import VERB, Counterpart, Frame, Role, Roleset, Slot, SynSemClass, get_base

FIRST_LINK_LINE = 3
_BUFFER_BYTES = 1 << 18
_INDEX_FIELDS = ("id", "lemma", "frequency", "pos")
_LINK_FIELDS = ("framenet", "verbnet", "counterparts")
# The fields that move to the lines of links, if there are such lines.
_MOVED_FIELDS = ("url", "synsemclass")


def encode_lexicon(lang: str, frames: Iterable[Frame], rolesets: Iterable[Roleset]) -> bytes:
    rows = sorted(frames, key=lambda f: (f.pos != VERB, f.pos, get_base(f.lemma), f.lemma))
    index = {
        "lang": lang,
        "ids": [frame.id for frame in rows],
        "lemmas": [frame.lemma for frame in rows],
        "frequencies": [frame.frequency for frame in rows],
        "functors": [" ".join(f for s in frame.slots or () for f in s.functors) for frame in rows],
    }
    if any(frame.pos != VERB for frame in rows):
        index["pos"] = [frame.pos for frame in rows]
    details = list(map(_encode_frame_fields, rows))
    named = {roleset.id: (roleset.name, roleset.roles) for roleset in rolesets}
    parts = [index, details, named] if named else [index, details]
    if any(name in fields for fields in details for name in _LINK_FIELDS):
        links = [
            {name: fields.pop(name) for name in (*_LINK_FIELDS, *_MOVED_FIELDS) if name in fields}
            for fields in details
        ]
        parts = [index, details, named, *links]
    lines = (json.dumps(part, ensure_ascii=False) for part in parts)
    return gzip.compress("\n".join(lines).encode(), mtime=0)


def _encode_frame_fields(frame: Frame) -> dict[str, Any]:
    """Return the fields that are set. A checkpoint's fingerprint depends on these bytes."""
    fields = {
        name: value
        for name, value in asdict(frame).items()
        if value is not None and name not in _INDEX_FIELDS and (value or name not in _LINK_FIELDS)
    }
    if frame.synsemclass and not (frame.synsemclass.name or frame.synsemclass.roles):
        del fields["synsemclass"]["name"], fields["synsemclass"]["roles"]
    if frame.counterparts:
        fields["counterparts"] = [(c.id, c.lemma, c.slots) for c in frame.counterparts]
    return fields


def read_lines(data: bytes, line_count: int | None = None) -> list[bytes]:
    """Return the first `line_count` lines, without decompressing the others."""
    with gzip.open(io.BytesIO(data)) as file:
        return list(islice(io.BufferedReader(file, _BUFFER_BYTES), line_count))


def decode_frame_fields(stored: dict[str, Any]) -> dict[str, Any]:
    """Return the keyword arguments of `Frame` for one frame's stored details and links."""
    fields = _convert_lists_to_tuples(stored)
    if "slots" in fields:
        fields["slots"] = tuple(Slot(**_convert_lists_to_tuples(slot)) for slot in fields["slots"])
    if "roles" in fields:
        fields["roles"] = _decode_roles(fields["roles"])
    if group := fields.get("synsemclass"):
        roles = _decode_roles(group.get("roles", ()))
        fields["synsemclass"] = SynSemClass(**group | {"roles": roles})
    fields["counterparts"] = tuple(
        Counterpart(frame_id, lemma, tuple(map(tuple, slots)))
        for frame_id, lemma, slots in fields.get("counterparts", ())
    )
    return fields


def _decode_roles(roles: Iterable[list[str]]) -> tuple[Role, ...]:
    return tuple(Role(*role) for role in roles)


def _convert_lists_to_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}
