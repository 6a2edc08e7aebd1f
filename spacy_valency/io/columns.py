"""Which of a row's named values are its text, and which are metadata."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..lang import find_language, normalize_language_code
from ..util.errors import ValencyError
from .source import Source, Text

_MAX_LISTED = 30
_CODE = re.compile(r"[a-z]{2,8}([-_][a-z]{2,4})?")


def _normalize_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def find_columns(source: Source, names: Sequence[str]) -> list[int] | None:
    """Return the indices of the requested columns, or else of `text` or of a pair's language
    columns.
    """
    normalized, columns = list(map(_normalize_name, names)), []
    for expected in source.columns or (source.langs if source.holds_pairs else ["text"]):
        positions = [i for i, name in enumerate(names) if name == expected]
        positions = positions or [
            i for i, name in enumerate(normalized) if name == _normalize_name(expected)
        ]
        if not positions and source.holds_pairs and not source.columns:
            positions = [i for i, name in enumerate(normalized) if is_language_name(name, expected)]
        if len(positions) > 1:
            numbers = " and ".join(str(i + 1) for i in positions)
            raise ValencyError(
                f"{source}: columns {numbers} are both called {expected!r}. Name one by its "
                f"number, with {get_column_option(source)}."
            )
        if not positions and expected.isdecimal() and 0 < int(expected) <= len(names):
            positions = [int(expected) - 1]
        columns += positions or [-1]
    return None if -1 in columns else columns


def is_language_name(name: str, lang: str) -> bool:
    return bool(_CODE.fullmatch(name)) and normalize_language_code(name) == normalize_language_code(
        lang
    )


def get_column_option(source: Source) -> str:
    return "--columns" if source.holds_pairs else "--column"


def make_column_error(source: Source, line: int, names: Sequence[str]) -> ValencyError:
    choices = ", ".join(f"{n} {name[:40]!r}" for n, name in enumerate(names[:_MAX_LISTED], 1))
    if source.columns:
        problem = f"it lacks the column {' or '.join(map(repr, source.columns))}"
    elif source.holds_pairs:
        problem = f"{len(names)} column(s), where a text and its translation make two"
    else:
        problem = "no column is called 'text'"
    return ValencyError(
        f"{source}, line {line}: {problem}. Choose by name or number with "
        f"{get_column_option(source)}, among {choices}."
    )


def _find_row_language(meta: Mapping[str, Any]) -> str | None:
    """Return the language in a `lang` or `language` column, unless it is none that spaCy has."""
    for name, value in meta.items():
        if name.lower() in ("lang", "language") and isinstance(value, str):
            return find_language(value)
    return None


def read_row_texts(
    source: Source,
    line: int,
    cells: Sequence[str],
    meta: Mapping[str, Any],
    lang: str | None = None,
) -> Iterator[Text]:
    """Yield the texts of a row.

    A pair is never skipped or split, since other files align with it by line.
    """
    if not source.holds_pairs:
        lang = None if source.ignores_row_language else lang or _find_row_language(meta)
        yield from source.split_texts(cells[0], line, meta, lang)
        return
    first, second = (Text(cell.strip(), source.name, line, meta or None) for cell in cells)
    yield first._replace(translation=second)
