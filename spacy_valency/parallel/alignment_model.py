"""A language pair's alignment table and frame mappings, as files."""

import gzip
import json
from functools import cache, lru_cache
from pathlib import Path

from ..util.arrays import from_npz
from ..util.errors import ValencyError
from ..util.storage import BUNDLED, META, ModelFiles
from .aligner import Aligner
from .mapping import FrameMapping

ARRAYS, COUNTS = "alignment.npz", "mapping.json.gz"


class PairTable:
    def __init__(self, files: ModelFiles) -> None:
        tables = json.loads(gzip.decompress(files[COUNTS]))
        self.langs: list[str] = files.meta["langs"]
        self.units = {unit: i for i, unit in enumerate(tables["units"])}
        self.aligner = Aligner(
            from_npz(files[ARRAYS]), files.meta.get("links") or load_link_weights()
        )
        self.mappings = [
            FrameMapping(**counts, weights=weights)
            for counts, weights in zip(tables["sides"], files.meta["weights"])
        ]


def load_link_weights() -> list[dict[str, float]]:
    """Return the bundled link weights.

    Training them needs gold alignments, so other tables reuse these.
    """
    return _load_bundled_table("en-cs").meta["links"]


def load_table_files(langs: list[str], directory: str | Path | None) -> ModelFiles:
    """Return the table in the directory, or else the bundled one.

    Its languages may be in either order.
    """
    if directory:
        files = ModelFiles.read(Path(directory))
        if sorted(files.meta.get("langs", [])) == sorted(langs):
            return files
    for name in () if directory else ("-".join(langs), "-".join(langs[::-1])):
        if (BUNDLED / name / META).exists():
            return _load_bundled_table(name)
    raise ValencyError(
        f"{directory or 'The package'} has no table for {' and '.join(langs)}. Give each pipeline "
        "its own language, or train a table with `spacy project run train-parallel` and name it."
    )


def open_table(langs: list[str], directory: str | Path | None) -> PairTable:
    return _parse_table(load_table_files(langs, directory))


_parse_table = lru_cache(2)(PairTable)


@cache
def _load_bundled_table(name: str) -> ModelFiles:
    return ModelFiles.read(BUNDLED / name)
