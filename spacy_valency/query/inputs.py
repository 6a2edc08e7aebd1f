"""The files that a query reads: only complete results, and each text once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from ..io.records import Record
from ..util.errors import ValencyError
from ..util.files import STDIN, get_format_suffix, list_files
from ..util.manifest import MANIFEST, Entry, compute_file_digest, read_manifest
from ..util.output_directory import LOCK
from .record_reader import Location, read_file_records


def read_records(
    inputs: Sequence[Path], labels: Collection[str] = ()
) -> Iterator[tuple[Location, Record]]:
    for file in select_files(inputs):
        yield from read_file_records(file, labels)


def select_files(inputs: Sequence[Path]) -> list[Path]:
    """Return the files to read, without stale shards and without second versions of a text."""
    files: dict[Path, Path] = {}
    # The directory whose manifest records each file, or the file itself.
    group_ids: dict[Path, Path] = {}
    for path in inputs:
        candidates = list_files(path)
        is_directory = path != STDIN and path.is_dir()
        if is_directory:
            candidates = [f for f in candidates if get_format_suffix(f) in (".jsonl", ".spacy")]
            for manifest in path.rglob(MANIFEST):
                _check_finished(manifest.parent)
        entries = _find_entries(candidates)
        for directory in {directory for directory, _ in entries.values()}:
            _check_finished(directory)
        if is_directory:
            candidates = _drop_outdated_shards(candidates, entries)
        if not candidates:
            raise ValencyError(f"{path}: no .jsonl or .spacy files. Run `spacy-valency tag` first.")
        files |= {file.resolve(): file for file in candidates}
        group_ids |= {f: entries[f][0] if is_directory and f in entries else f for f in candidates}
    if len(set(group_ids.values())) == 1:
        return list(files.values())
    return _drop_duplicates(list(files.values()), group_ids)


def _check_finished(directory: Path) -> None:
    runs = [entry for entry in read_manifest(directory) if entry.file == MANIFEST]
    if runs or (directory / LOCK).exists():
        command = runs[-1].details["command"] if runs else "the command that wrote it"
        raise ValencyError(
            f"{directory}: tagging is still running or was interrupted, so counts would be "
            f"incomplete. Wait for it, or resume it with {command}"
        )


def _find_entries(files: Iterable[Path]) -> dict[Path, tuple[Path, Entry]]:
    """Return the shard directory and the manifest entry of each file that has one, oldest first."""
    by_path = {file.absolute(): file for file in files}
    directories = {parent for file in by_path for parent in file.parents}
    return {
        by_path[directory / entry.file]: (directory, entry)
        for directory in sorted(directories)
        for entry in read_manifest(directory)
        if directory / entry.file in by_path
    }


def _drop_outdated_shards(files: list[Path], entries: dict[Path, tuple[Path, Entry]]) -> list[Path]:
    """Keep one version of each shard, among its names and formats, and none of a stale one."""
    versions: dict[object, dict[Path, Entry]] = defaultdict(dict)
    for file, (directory, entry) in entries.items():
        details = entry.details
        origin = details.get("origin") or details.get("content") or file
        if not details.get("stale"):
            versions[directory, origin, details.get("number")][file] = entry
    current = set(map(_select_version, versions.values()))
    return [file for file in files if file in current or file not in entries]


def _select_version(versions: dict[Path, Entry]) -> Path:
    """Return the version that a user corrected, or else the latest."""
    *earlier, latest = versions
    return next(
        (file for file in earlier if compute_file_digest(file) != versions[file].digest), latest
    )


def _drop_duplicates(files: list[Path], group_ids: dict[Path, Path]) -> list[Path]:
    """Drop each file that repeats an earlier one. Only files that start alike are compared."""
    by_first_text: dict[object, list[Path]] = defaultdict(list)
    unique = []
    for file in files:
        # A pipe can be read only once.
        first = next(_summarize_records(file), None) if file.is_file() else None
        similar = by_first_text[first[0] if first else file]
        if not any(
            group_ids[other] != group_ids[file] and _is_copy(file, other) for other in similar
        ):
            similar.append(file)
            unique.append(file)
    return unique


def _is_copy(file: Path, other: Path) -> bool:
    """Whether two files have the same texts and verbs. Raise an error if they only overlap."""
    are_equal = True
    for first, second in zip_longest(_summarize_records(file), _summarize_records(other)):
        if first and second and first[0] != second[0]:
            return False
        are_equal &= first == second
    if not are_equal:
        raise ValencyError(
            f"{file} and {other} are two versions of the same text, which would count twice. "
            "Name only one of them, or move it out of the directory."
        )
    return True


def _summarize_records(file: Path) -> Iterator[tuple[str, str]]:
    """Yield each record's identity and its analysis, in a form that no file format changes."""
    for _, record in read_file_records(file):
        record = record if isinstance(record, dict) else {}
        verbs = [verb for verb in record.get("verbs") or () if isinstance(verb, dict)]
        yield (
            repr([record.get(key) for key in ("source", "line", "text")]),
            repr([[verb.get(key) for key in ("start", "lemma", "frame")] for verb in verbs]),
        )
