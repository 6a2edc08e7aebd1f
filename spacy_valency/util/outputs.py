"""Writing single files atomically, without replacing an input or an existing file by accident."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .errors import ValencyError
from .files import COMPRESSIONS, STDIN


def is_directory_name(name: str) -> bool:
    """Whether `name` denotes a directory. It is a string, since `Path` drops a trailing slash."""
    return name.endswith(("/", os.sep)) or Path(name).is_dir() or not Path(name).suffix


def is_input(path: Path, inputs: Iterable[Path]) -> bool:
    """Whether an existing file is one of the inputs, under any name, or lies in one."""
    for input_path in inputs:
        if input_path == STDIN:
            # Standard input need not be a real file.
            try:
                if os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno())):
                    return True
            except OSError, ValueError:
                continue
        elif input_path.exists() and (
            path.samefile(input_path) or path.resolve().is_relative_to(input_path.resolve())
        ):
            return True
    return False


def check_replaceable(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a path that not even `--overwrite` replaces."""
    blocker = next((parent for parent in path.parents if parent.exists()), None)
    if blocker and not blocker.is_dir():
        raise ValencyError(f"{blocker} is a file, where a directory is needed. Move it away.")
    if not path.exists():
        return
    if path.is_dir():
        raise ValencyError(f"{path} is a directory, where a file is needed. Choose another output.")
    if not path.is_file():
        raise ValencyError(f"{path} is a device or a pipe. Name a file, or redirect the output.")
    if is_input(path, inputs):
        raise ValencyError(f"{path} is also an input. Choose another output.")
    # `os.access` lets the superuser write anything.
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise ValencyError(f"{path} is read-only. Choose another output, or make it writable.")


@dataclass(frozen=True)
class OutputFile:
    """A file that a command is to write. Making one checks that nothing is in the way."""

    path: Path
    inputs: Sequence[Path] = ()
    overwrite: bool = False

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        check_replaceable(self.path, self.inputs)
        if os.path.lexists(self.path) and not self.overwrite:
            raise ValencyError(f"{self.path} exists. Choose another output, or pass --overwrite.")

    def write(self, pieces: Iterable[bytes]) -> None:
        """Write `pieces` atomically, compressed if the suffix says so."""
        with replace_atomically(self.path) as temp_path:
            write_pieces(pieces, temp_path)
            self.check()


@contextmanager
def wrap_write_errors(destination: object) -> Iterator[None]:
    """Raise a failure to write, such as a full disk, as an error that names `destination`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ValencyError(
            f"{destination}: cannot be written ({error}). Free some space, or write elsewhere."
        ) from error


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` only on success."""
    with wrap_write_errors(path):
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".spacy-valency.") as scratch:
            temp_path = Path(scratch) / path.name
            yield temp_path
            if path.is_file():
                shutil.copymode(path, temp_path)
            temp_path.replace(path)


def write_pieces(pieces: Iterable[bytes], path: Path) -> None:
    with COMPRESSIONS.get(path.suffix.lower(), open)(path, "wb") as file:
        file.writelines(pieces)


def print_pieces(pieces: Iterable[bytes]) -> None:
    for piece in pieces:
        with wrap_write_errors("standard output"):
            sys.stdout.buffer.write(piece)
            sys.stdout.buffer.flush()


def write_atomically(path: Path, data: bytes) -> None:
    with replace_atomically(path) as temp_path:
        temp_path.write_bytes(data)
