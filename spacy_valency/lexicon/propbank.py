"""PropBank's rolesets, from JSON Lines: each with its `id`, `name` and `roles`."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..util.errors import ValencyError
from ..util.files import read_lines
from .frame import NUMBERED_ROLES, Role, Roleset
from .labels import clean_label
from .sources import find_matching_files


def load_rolesets(directories: Iterable[Path | None]) -> list[Roleset]:
    """Return the rolesets of the first PropBank file in `directories`."""
    files = [f for d in directories if d for f in find_matching_files(d, "rolesets*.jsonl")]
    return list(read_rolesets(files[0])) if files else []


def read_rolesets(path: Path) -> Iterator[Roleset]:
    for number, line in enumerate(read_lines(path), 1):
        try:
            yield from [_parse_roleset(**json.loads(line))] if line.strip() else ()
        except (ValueError, TypeError, AttributeError) as error:
            raise ValencyError(
                f"{path}, line {number}: not a roleset with an id, a name and roles ({error}). "
                "Correct that line."
            ) from error


def _parse_roleset(id: str, name: str, roles: list[list[str]], **_: object) -> Roleset:
    listed = {
        f"ARG{n}": Role(f"ARG{n}", _normalize_text(text), function.upper())
        for n, function, text in roles
    }
    return Roleset(
        id,
        clean_label(name, id.rpartition(".")[0]) or "",
        tuple(listed[label] for label in NUMBERED_ROLES if label in listed),
    )


def _normalize_text(text: str) -> str:
    return " ".join(text.replace("_", " ").split())
