"""The one rule for writing into a directory.

A command replaces only what it wrote itself, for the same job, and what nobody has changed since.
"""

import json
import os
import shutil
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from .errors import ValencyError
from .manifest import (
    MANIFEST,
    Entry,
    compute_digest,
    compute_file_digest,
    encode_manifest,
    read_manifest,
)
from .outputs import check_replaceable, wrap_write_errors

LOCK, _TEMP_DIRECTORY = ".spacy-valency.lock", ".spacy-valency.part"


@dataclass(frozen=True)
class Destination:
    """Where a command is to write, and what it may replace there."""

    path: Path
    overwrite: bool = False
    # Runs under one name are one job, whatever their inputs.
    job_name: str = ""

    def compute_job_keys(self, command: str, inputs: Iterable[Path]) -> list[str]:
        """Return the job's keys.

        They are digests, since a pipeline's directory may be published.
        """
        names = [sorted(str(path.resolve()) for path in inputs), self.job_name]
        return [compute_digest(json.dumps([command, name]).encode()) for name in names if name]


class OutputDirectory:
    """A manifest line is written before its file, and counts only if the file then matches it."""

    def __init__(self, destination: Destination, inputs: Sequence[Path]) -> None:
        self.path, self.overwrite = destination.path, destination.overwrite
        self._inputs = inputs
        self.temp_directory = self.path / _TEMP_DIRECTORY
        self.entries: dict[str, list[Entry]] = defaultdict(list)
        # Earlier outputs that `publishing` takes the place of.
        self.superseded: list[str] = []

    def __enter__(self) -> OutputDirectory:
        check_replaceable(self.path / MANIFEST, ())
        with ExitStack() as stack:
            stack.enter_context(wrap_write_errors(self.path))
            for directory in reversed([self.path, *self.path.parents]):
                if not directory.exists():
                    directory.mkdir(exist_ok=True)
                    stack.callback(_ignore_os_errors, directory.rmdir)
            try:
                stack.enter_context(FileLock(self.path / LOCK, timeout=0))
            except Timeout as error:
                raise ValencyError(
                    f"{self.path}: another run is writing here. Wait for it, or choose another "
                    "output."
                ) from error
            stack.callback(_ignore_os_errors, (self.path / LOCK).unlink)
            # The name is fixed, so that what a killed run left behind goes now.
            shutil.rmtree(self.temp_directory, ignore_errors=True)
            self.temp_directory.mkdir()
            stack.callback(shutil.rmtree, self.temp_directory, ignore_errors=True)
            for entry in read_manifest(self.path):
                self.entries[entry.file].append(entry)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exception: Any) -> None:
        self._cleanup.__exit__(*exception)

    def get_unchanged_entry(self, name: str) -> Entry | None:
        """Return the file's entry, if the file is as it was written."""
        if name not in self.entries or not (self.path / name).is_file():
            return None
        digest = compute_file_digest(self.path / name)
        return next((e for e in reversed(self.entries[name]) if e.digest == digest), None)

    def check(self, name: str, job: Sequence[str]) -> None:
        """Refuse the name if this job may not write there."""
        file, entry = self.path / name, self.get_unchanged_entry(name)
        # An output may lie inside an input directory. Its own files are no inputs for that.
        above = self.path.resolve().parents if entry else ()
        check_replaceable(file, [path for path in self._inputs if path.resolve() not in above])
        if self.overwrite or not os.path.lexists(file) or (entry and set(entry.job) & set(job)):
            return
        if entry:
            cause = "was written from other inputs" if entry.job else "may be from other inputs"
        elif name in self.entries:
            cause = "has been changed since it was written"
        else:
            cause = f"exists but is not listed in the manifest {self.path / MANIFEST}"
        raise ValencyError(
            f"Output file {file} {cause}. Pass --overwrite or set a different --output."
        )

    def glob_names(self, patterns: Iterable[str]) -> list[str]:
        files = {file for pattern in patterns for file in self.path.glob(pattern)}
        return sorted(file.relative_to(self.path).as_posix() for file in files)

    def write(self, name: str, data: bytes, job: list[str], **details: Any) -> None:
        self.check(name, job)
        (temp_path := self.temp_directory / "file").write_bytes(data)
        self._commit_file(temp_path, Entry(name, compute_digest(data), job, details))

    @contextmanager
    def publish_files(self, job: list[str]) -> Iterator[Path]:
        """Yield a temporary directory, whose files are moved into place only on success.

        The `superseded` files that are not written again are then removed, if they are intact.
        """
        temp_directory = self.temp_directory / "directory"
        temp_directory.mkdir()
        yield temp_directory
        files = {
            f.relative_to(temp_directory).as_posix(): f
            for f in temp_directory.rglob("*")
            if f.is_file()
        }
        for name in files:
            self.check(name, job)
        for name, file in sorted(files.items()):
            self._commit_file(file, Entry(name, compute_file_digest(file), job))
        for name in set(self.superseded) - files.keys():
            self.remove(name)
        self.compact_manifest()

    def remove(self, name: str) -> bool:
        """Remove a file of ours, unless it was changed."""
        if not self.get_unchanged_entry(name):
            return False
        (self.path / name).unlink()
        self._remove_entry(name)
        return True

    def rename(self, name: str, new_name: str) -> None:
        """Move a recorded file with its entries, unless another file has `new_name`."""
        if not (self.path / name).is_file() or os.path.lexists(self.path / new_name):
            return
        for entry in self.entries[name]:
            self.append_entry(replace(entry, file=new_name))
        (self.path / new_name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).rename(self.path / new_name)
        self._remove_entry(name)

    def _remove_entry(self, name: str) -> None:
        del self.entries[name]
        for parent in Path(name).parents[:-1]:
            _ignore_os_errors((self.path / parent).rmdir)

    def compact_manifest(self, latest: Container[str] = ()) -> None:
        """Write the manifest afresh, with the `latest` files at its end."""
        names = sorted(self.entries, key=lambda name: (name in latest, name))
        kept = (e for name in names if (self.path / name).exists() for e in self.entries[name])
        (self.temp_directory / "file").write_bytes(encode_manifest(kept))
        (self.temp_directory / "file").replace(self.path / MANIFEST)

    def append_entry(self, entry: Entry) -> None:
        self.entries[entry.file].append(entry)
        with (self.path / MANIFEST).open("ab") as manifest:
            manifest.write(encode_manifest([entry]))

    def _commit_file(self, file: Path, entry: Entry) -> None:
        self.append_entry(entry)
        (self.path / entry.file).parent.mkdir(parents=True, exist_ok=True)
        file.replace(self.path / entry.file)
        self.entries[entry.file] = [entry]


def _ignore_os_errors(action: Callable[[], None]) -> None:
    with suppress(OSError):
        action()
