"""The record that an output directory keeps of what was written into it, and for which job."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

MANIFEST = ".spacy-valency.jsonl"


@dataclass
class Entry:
    file: str
    digest: str
    # Two jobs are the same if they share one of these keys.
    job: list[str]
    # Whatever else the command wants to remember.
    details: dict[str, Any] = field(default_factory=dict)


def compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def compute_file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def read_manifest(directory: Path) -> list[Entry]:
    """Return the entries of the manifest in `directory`, oldest first."""
    entries, manifest = [], directory / MANIFEST
    for line in manifest.read_bytes().splitlines() if manifest.is_file() else []:
        # A kill may have cut a line short.
        with suppress(ValueError, TypeError):
            entry = _decode_entry(json.loads(line))
            name = PurePosixPath(entry.file)
            if not name.is_absolute() and ".." not in name.parts:
                entries.append(entry)
    return entries


def _decode_entry(fields: Any) -> Entry:
    if isinstance(fields, dict):
        return Entry(**fields)
    # Format 1 recorded only shards, and not the paths of their inputs.
    file, source, generated_from, digest = fields
    return Entry(file, digest, [], {"source": source, "made_from": generated_from})


def encode_manifest(entries: Iterable[Entry]) -> bytes:
    """Return `entries` as JSON Lines.

    Each starts with a line break, in case the last was truncated.
    """
    return "".join("\n" + json.dumps(asdict(entry)) for entry in entries).encode()
