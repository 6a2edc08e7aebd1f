"""ÚFAL's lexicon tables: IDs with UMR names, slots by UMR name, and IDs with lemmas."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..util.errors import ValencyError
from ..util.files import read_lines, read_table
from .entry import Entry
from .frame import Role, Slot, normalize_lemma

_HEADING = re.compile(r"(?i)(frame[ _-]?)?id")
_MARKUP = re.compile(r"</?(wbr|span|sub|sup|br)\b[^>]*>")


def read_umr_names(path: Path) -> Iterator[Entry]:
    for lemma, frame_id, name, *status in _read_rows(path, "lemma, frame ID and UMR name", 3):
        yield Entry(frame_id, normalize_lemma(lemma), (name,), substituted=any(status))


def read_ids_and_lemmas(path: Path) -> Iterator[Entry]:
    """Yield an entry for each row.

    The table's counts include test sentences, so they are not read.
    """
    for frame_id, lemma, *_ in _read_rows(path, "frame ID and lemma", 2):
        if not _HEADING.fullmatch(frame_id) and lemma.lower() != "lemma":
            yield Entry(frame_id, normalize_lemma(lemma))


def read_slots(path: Path) -> Iterator[Entry]:
    # The published file has a comma before its last brace, which JSON forbids.
    text = re.sub(r",\s*}\s*$", "}", "\n".join(read_lines(path)))
    try:
        for name, slots in json.loads(text).items():
            yield Entry(name, slots=_parse_slots(slots))
    except (json.JSONDecodeError, AttributeError, TypeError, RecursionError) as error:
        raise ValencyError(
            f"{path}: not JSON that maps UMR names to slots ({error}). Copy it again."
        ) from error


def _parse_slots(forms_by_functor: Mapping[str, str]) -> tuple[Slot, ...]:
    """Return the slots. `---` is no slot, and all the `ALT-` functors are one slot."""
    slots = [_parse_slot(*item) for item in forms_by_functor.items() if item[0] != "---"]
    alternatives = [slot for slot in slots if slot.functor.startswith("ALT-")]
    if not alternatives:
        return tuple(slots)
    merged = Slot(
        "|".join(slot.functor.removeprefix("ALT-") for slot in alternatives),
        any(slot.obligatory for slot in alternatives),
        tuple(dict.fromkeys(form for slot in alternatives for form in slot.forms or ())) or None,
    )
    return tuple(dict.fromkeys(merged if slot in alternatives else slot for slot in slots))


def _parse_slot(functor: str, forms: str) -> Slot:
    listed = tuple(form.strip() for form in _MARKUP.sub("", forms).split(";") if form.strip())
    return Slot(functor.lstrip("?"), not functor.startswith("?"), listed or None)


def _read_rows(path: Path, columns: str, count: int) -> Iterator[list[str]]:
    for number, row in read_table(path):
        cells = [cell.strip() for cell in row]
        if not any(cells):
            continue
        if len(cells) < count or not all(cells[:count]):
            raise ValencyError(
                f"{path}, line {number}: expected {columns}, separated by tabs. Correct that line."
            )
        yield cells


def read_class_roles(path: Path) -> Iterator[tuple[str, str, tuple[Role, ...]]]:
    """Yield each frame's ID with that of its SynSemClass class, and the role of each functor."""
    for row in _read_rows(path, "ID, lemma, UMR name, class and roles", 1):
        frame_id, _, _, class_id, links, *_ = *row, "", "", "", ""
        pairs = (link.partition("->") for link in links.split(";"))
        roles = [Role(a.strip(), b.strip().replace("_", " ").lower()) for a, _, b in pairs]
        yield frame_id, class_id, tuple(r for r in roles if r.label.isupper() and r.description)
