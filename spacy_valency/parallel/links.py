"""The word alignments that users give."""

import re
from collections.abc import Iterable, Sequence

from ..util.errors import ValencyError

Alignment = str | Iterable[Sequence[int | str]]
Links = list[tuple[int, int]]


def parse_links(alignment: Alignment, where: str) -> Links:
    try:
        if isinstance(alignment, str):
            alignment = [re.split("[-?p]", link) for link in alignment.split()]
        return [(int(i), int(j)) for i, j in alignment]
    except (ValueError, TypeError) as error:
        raise ValencyError(
            f"{where}: the alignment is neither Pharaoh links, as in '0-0 1-2', nor index pairs."
        ) from error


def check_links(links: Links, first: int, second: int, counted: str, where: str) -> None:
    for i, j in links:
        if not (0 <= i < first and 0 <= j < second):
            raise ValencyError(
                f"{where}: the link {i}-{j} is out of range, as the texts have {first} and "
                f"{second} {counted}. Count the {counted} from 0."
            )
