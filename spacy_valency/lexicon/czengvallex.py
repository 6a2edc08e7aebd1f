"""CzEngVallex: which frames of two lexicons translate each other, and how their slots map."""

from pathlib import Path
from typing import NamedTuple

from ..util.errors import ValencyError
from ..util.xml_files import Element, read_xml
from .sources import find_matching_files

FILE_PATTERN = "*frames_pairs*.xml"


class FramePair(NamedTuple):
    # The frame ID of each language.
    ids: dict[str, str]
    # The functor of each language, for each slot link. None is a slot with no equivalent.
    slots: list[dict[str, str | None]]


def read_frame_pairs(source: Path) -> list[FramePair]:
    """Return the pairs of the file, or of the CzEngVallex file in a directory of lexicons."""
    files = [source] if source.is_file() else find_matching_files(source, FILE_PATTERN)
    if not files:
        raise ValencyError(
            f"{source}: CzEngVallex (frames_pairs.xml) is not here. Name its directory with "
            "--vars.lexicon."
        )
    return [
        FramePair({"en": frame.get("en_id"), "cs": pair.get("cs_id")}, _parse_slots(pair))
        for frame in read_xml(files[0], "frames_pairs").iter("{*}en_frame")
        for pair in frame.iter("{*}frame_pair")
        if pair.get("status") != "deleted"
    ]


def _parse_slots(pair: Element) -> list[dict[str, str | None]]:
    links = (
        {lang: slot.get(f"{lang}_functor", "").strip(" -") or None for lang in ("en", "cs")}
        for slot in pair.iter("{*}slot")
    )
    return [link for link in links if any(link.values())]
