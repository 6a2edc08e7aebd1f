"""Reading users' files within the stated limits."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from .errors import EncodingError, ValencyError, print_note

STDIN = Path("-")
MAX_LINE_CHARS = 50_000_000
MAX_TOKEN_CHARS = 10_000
MAX_IN_MEMORY_BYTES = 512 << 20
# Text packs about fivefold and indented XML about thirtyfold.
MAX_EXPANSION = 200
MIN_UNPACKED_ALLOWANCE = 64 << 20

_LONG_TOKEN = re.compile(rf"(?<!\S)\S{{{MAX_TOKEN_CHARS + 1}}}")
COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def get_uncompressed_name(path: Path) -> str:
    """Return `a.conllu` for `a.conllu.gz`."""
    return path.stem if path.suffix.lower() in COMPRESSIONS else path.name


def get_format_suffix(path: Path) -> str:
    """Return the suffix that tells the format: `.conllu` for `a.CONLLU.gz`."""
    return Path(get_uncompressed_name(path)).suffix.lower()


def list_files(path: Path) -> list[Path]:
    """Return the file `path`, or every non-hidden file below that directory, in name order."""
    if path == STDIN or (path.exists() and not path.is_dir()):
        return [path]
    if not path.exists():
        raise ValencyError(f"{path}: no such file or directory. Check the path.")
    return list(_walk_directory(path, path.resolve(), set()))


def _walk_directory(directory: Path, root: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield the files under `directory`.

    Symbolic links are followed, and each directory is read once.
    """
    seen.add(directory.resolve())
    try:
        children = sorted(directory.iterdir())
    except OSError as error:
        raise ValencyError(f"{directory}: {error.strerror}. Move it out of the input.") from error
    for child in children:
        if child.name.startswith("."):
            if child.is_dir() and not child.name.startswith((".git", ".spacy-valency")):
                print_note(f"{child} is hidden, so it is left out.")
        elif not child.is_dir():
            # A broken link is listed, so that reading it fails by name.
            if child.is_file() or not child.exists():
                yield child
        elif (is_word := child.resolve()) not in seen and not (
            child.is_symlink() and (is_word.is_relative_to(root) or root.is_relative_to(is_word))
        ):
            yield from _walk_directory(child, root, seen)


class _LimitedDecompressor(io.RawIOBase):
    """A decompressing stream that refuses to yield more than any real file of its size would."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.limit = max(MIN_UNPACKED_ALLOWANCE, MAX_EXPANSION * os.stat(path).st_size)
        self.stream = COMPRESSIONS[path.suffix.lower()](path)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self.stream.readinto(buffer)
        if self.stream.tell() > self.limit:
            raise ValencyError(
                f"{self.path}: unpacks to over {MAX_EXPANSION} times its size, which is the "
                "limit. If that is intended, unpack it yourself first."
            )
        return count

    def close(self) -> None:
        if hasattr(self, "stream"):
            self.stream.close()
        super().close()


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a plain or compressed file. Failures while it is read name the file."""
    try:
        if path == STDIN:
            yield sys.stdin.buffer
        elif path.suffix.lower() in COMPRESSIONS:
            with io.BufferedReader(_LimitedDecompressor(path), 1 << 16) as unpacked:
                yield unpacked
        else:
            with path.open("rb") as file:
                yield file
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise ValencyError(f"{path}: {error.strerror}. Check the path.") from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError) as error:
        raise ValencyError(
            f"{path}: truncated or damaged ({error}). Copy or download it again."
        ) from error


def _read_limited(stream: IO[bytes], name: object) -> bytes:
    data = io.BytesIO()
    while block := stream.read(1 << 20):
        data.write(block)
        if data.tell() > MAX_IN_MEMORY_BYTES:
            raise ValencyError(
                f"{name}: larger than {MAX_IN_MEMORY_BYTES >> 20} MB, the limit for a file of "
                "this format. Split it."
            )
    return data.getvalue()


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as stream:
        return _read_limited(stream, path)


def read_members(path: Path, suffix: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the name and lines of each file with this suffix in a tar archive, or of the file
    itself.
    """
    if get_format_suffix(path) != ".tar":
        yield path.name, list(read_lines(path))
        return
    with open_bytes(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            name = Path(member.name).name
            content = archive.extractfile(member) if member.isfile() else None
            if content and name.endswith(suffix) and not name.startswith("."):
                label = f"{path}:{name}"
                yield (
                    name,
                    list(_decode_lines(io.BytesIO(_read_limited(content, label)), label, "utf-8")),
                )


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield a text file's lines, without their ends."""
    with open_bytes(path) as stream:
        yield from _decode_lines(stream, "standard input" if path == STDIN else path, encoding)


def read_table(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows of a tab-separated file with optional quoting, with their line numbers."""
    rows = csv.reader((line + "\n" for line in read_lines(path)), delimiter="\t", strict=True)
    try:
        for row in rows:
            yield rows.line_num, row
    except csv.Error as error:
        raise ValencyError(
            f"{path}, line {rows.line_num}: its quotes do not pair up ({error}). Correct that line."
        ) from error


def _decode_lines(stream: IO[bytes], name: object, encoding: str) -> Iterator[str]:
    advice = "Save it as UTF-8, or name its encoding, as in --encoding cp1250 or --encoding utf-16."
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        text = io.TextIOWrapper(stream, codec)
    except LookupError as error:
        raise ValencyError(f"Unknown encoding {encoding!r}. Try cp1250 or utf-16.") from error
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARS + 1), ""), 1):
            if len(line) > MAX_LINE_CHARS:
                raise ValencyError(
                    f"{name}, line {number}: longer than {MAX_LINE_CHARS:,} characters, which "
                    "is the limit. Break it into lines."
                )
            if "\0" in line:
                raise EncodingError(f"{name}, line {number}: not {encoding} text. {advice}")
            yield line.removesuffix("\n")
    except UnicodeError as error:
        raise EncodingError(f"{name}: not {encoding} text. {advice}") from error


def check_token_lengths(text: str, source: object, line: int | None = None) -> None:
    """Refuse a run without white space that would stall spaCy's tokenizer."""
    if len(text) > MAX_TOKEN_CHARS and _LONG_TOKEN.search(text):
        where = f"{source}, line {line}" if line else source
        raise ValencyError(
            f"{where}: a word of over {MAX_TOKEN_CHARS:,} characters, which is the limit. "
            "Remove it, or put spaces into it."
        )
