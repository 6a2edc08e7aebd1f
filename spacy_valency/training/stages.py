"""A step of a recipe, which is skipped if its code, its config and its inputs are unchanged."""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..util.errors import ValencyError, print_note

_PACKAGE = Path(__file__).parents[1]
_CHUNK_BYTES = 1 << 24


def run_stage(
    output: Path,
    inputs: Sequence[Path],
    config: Mapping[str, Any],
    action: Callable[[int], None],
) -> None:
    """Call `action` to write `output`, unless it did so from the same `config` and `inputs`.

    `action` gets the checksum of those, by which a checkpoint tells whether it may resume. The
    package's source counts as an input.
    """
    if missing := [path for path in inputs if not path.exists()]:
        raise ValencyError(f"{missing[0]}: no such file. Run the stage that writes it first.")
    code = sorted(_PACKAGE.rglob("*.py"))
    checksum = compute_checksum([*code, *inputs], json.dumps(config, sort_keys=True))
    stamp = output.with_name(f"{output.name}.stamp")
    if output.exists() and stamp.exists() and stamp.read_text() == _describe_run(checksum, output):
        print_note(f"{output} is up to date.")
        return
    output.parent.mkdir(parents=True, exist_ok=True)
    stamp.unlink(missing_ok=True)
    action(checksum)
    stamp.write_text(_describe_run(checksum, output))


def _describe_run(checksum: int, output: Path) -> str:
    return json.dumps({"inputs": checksum, "output": compute_checksum([output])})


def compute_checksum(paths: Iterable[Path], text: str = "") -> int:
    """Return the CRC-32 of `text`, and of the names and contents of the files under `paths`."""
    checksum = zlib.crc32(text.encode())
    for path in paths:
        for file in sorted(filter(Path.is_file, [path, *path.rglob("*")])):
            checksum = zlib.crc32(file.name.encode(), checksum)
            with file.open("rb") as stream:
                for chunk in iter(partial(stream.read, _CHUNK_BYTES), b""):
                    checksum = zlib.crc32(chunk, checksum)
    return checksum
