"""Finding a language's lexicon files, and the reader for each."""

from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from ..lang import get_conventions
from ..util.errors import ValencyError
from ..util.files import get_format_suffix, get_uncompressed_name, list_files
from .entry import Entry
from .tables import read_ids_and_lemmas, read_slots, read_umr_names
from .vallex import read_vallex

_READERS = {
    ".xml": read_vallex,
    ".txt": read_umr_names,
    ".json": read_slots,
    ".tsv": read_ids_and_lemmas,
}


def find_matching_files(directory: Path, pattern: str) -> list[Path]:
    return [
        file
        for file in list_files(directory)
        if fnmatch(get_uncompressed_name(file).lower(), pattern)
    ]


def _list_patterns(lang: str) -> list[str]:
    return [*get_conventions(lang).lexicon_files, f"{lang}.xml", f"{lang}.tsv"]


def find_lexicon_files(directory: Path, lang: str) -> list[Path]:
    """Return the language's lexicon files in `directory`, in the order of their precedence."""
    return [f for pattern in _list_patterns(lang) for f in find_matching_files(directory, pattern)]


def read_xml_entries(source: Path, lang: str) -> Iterator[Entry]:
    """Yield the entries of the language's XML files in `source`, which need not have any."""
    files = find_lexicon_files(source, lang) if source.is_dir() else [source]
    for file in files:
        yield from read_vallex(file) if get_format_suffix(file) == ".xml" else ()


def read_entries(source: Path, lang: str) -> Iterator[Entry]:
    """Yield the entries of one lexicon file, or of the language's files in a directory."""
    files = [source] if source.is_file() else find_lexicon_files(source, lang)
    if not files or any(get_format_suffix(file) not in _READERS for file in files):
        raise ValencyError(
            f"{source}: no lexicon for {lang!r} here. Name its XML file, or a directory with one "
            f"of {', '.join(_list_patterns(lang))}."
        )
    for file in files:
        entries = list(_READERS[get_format_suffix(file)](file))
        if not entries:
            raise ValencyError(f"{file}: lists no frames. Copy it again, or remove it.")
        yield from entries
