"""The IDs that a later edition of a lexicon gave to its frames."""

import gzip
import json
from collections import defaultdict
from functools import cache

from ..util.storage import BUNDLED

EDITIONS = BUNDLED / "editions"


@cache
def load_edition_ids(lang: str) -> dict[str, list[str]]:
    """Return each old ID's new ID, and each new ID's old IDs."""
    file, links = EDITIONS / f"{lang}.json.gz", defaultdict(list)
    for new, olds in (
        json.loads(gzip.decompress(file.read_bytes())).items() if file.exists() else ()
    ):
        links[new] = olds
        for old in olds:
            links[old].append(new)
    return dict(links)
