"""A user's own Python file, which registers formats or models."""

from functools import cache
from pathlib import Path

from .errors import ValencyError


@cache
def import_code(path: Path | None) -> None:
    if path is None:
        return
    if not (path.is_file() and path.suffix == ".py"):
        raise ValencyError(f"{path}: no such Python file. Check the path after --code.")
    from spacy.util import import_file

    import_file(f"spacy_valency_code_{path.stem}", path)
