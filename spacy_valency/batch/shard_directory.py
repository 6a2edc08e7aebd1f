"""An output directory of shards: which are done, which conflict, and which are stale."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..util.errors import ValencyError, print_note
from ..util.manifest import Entry, compute_digest
from ..util.output_directory import OutputDirectory
from .inputs import Input
from .run_state import WITHDRAWN, RunState
from .shards import Shard, ShardLabel, read_shards


class ShardDirectory:
    """Each input file is a job of its own, so that several runs may share a directory."""

    def __init__(
        self,
        directory: OutputDirectory,
        inputs: Sequence[Input],
        format: str,
        generated_with: str,
        named: Sequence[Path],
        command: str,
    ) -> None:
        self._directory, self._format, self.fingerprint = directory, format, generated_with
        self._shard_name = re.compile(rf"(.*)\.(\d{{6,}})\.{format}")
        self._origins = {source.name: str(source.file or "") for source in inputs}
        self._parallel_files = {source.name: source.together for source in inputs}
        # The content of each shard of this run, by its source and number.
        self._current: dict[tuple[str, int], str] = {}
        self._input_paths, self._is_queryable = named, format in ("jsonl", "spacy")
        self._state = RunState(directory, self._origins.values(), named, command)
        self._written_sources: set[str] = set()

    def get_job_keys(self, source: str) -> list[str]:
        origin, together = self._origins[source], self._parallel_files[source]
        job = f"tag-parallel {list(map(str, together))}" if together else f"tag {origin}"
        return [compute_digest(job.encode(errors="replace"))] if origin else []

    def _format_name(self, source: str, number: int) -> str:
        return f"{source}.{number:06}.{self._format}"

    def check(self, inputs: Sequence[Input]) -> None:
        """Refuse, before any work, the files that this run would have to replace and may not."""
        present = defaultdict(list)
        for name in self._directory.glob_names([f"**/*.{self._format}"]):
            if match := self._shard_name.fullmatch(name):
                present[match[1]].append(name)
        for source in inputs:
            uncertain = not all(
                self._is_replaceable(name, source.name) for name in present[source.name]
            )
            # A pipe can be read only once, so its shards are checked as they come.
            if uncertain and source.file:
                for shard in _read_shards_quietly(source):
                    self.is_done(shard.make_label(self.fingerprint))
        self._current.clear()

    def start(self) -> None:
        self._state.start(self._is_queryable)

    def _is_replaceable(self, name: str, source: str) -> bool:
        try:
            self._directory.check(name, self.get_job_keys(source))
        except ValencyError:
            return False
        return True

    def _get_input_digest(self, name: str) -> str | None:
        """Return the input digest of the shard `name`, or None.

        A shard that a user edited keeps its digest.
        """
        directory = self._directory
        if name not in directory.entries or not (directory.path / name).is_file():
            return None
        entry = directory.get_unchanged_entry(name) or (
            None if directory.overwrite else directory.entries[name][-1]
        )
        return entry.details.get("made_from") if entry else None

    def is_done(self, shard: ShardLabel) -> bool:
        name = self._format_name(shard.source, shard.number)
        self._current[shard.source, shard.number] = shard.content
        if self._get_input_digest(name) == shard.input_digest:
            return True
        self._directory.check(name, self.get_job_keys(shard.source))
        return False

    def write(self, shard: ShardLabel, data: bytes) -> None:
        self._written_sources.add(shard.source)
        self._directory.write(
            self._format_name(shard.source, shard.number),
            data,
            self.get_job_keys(shard.source),
            source=shard.source,
            origin=self._origins[shard.source],
            number=shard.number,
            content=shard.content,
            made_from=shard.input_digest,
        )

    def _hide_incomplete(self, failed: Container[str]) -> None:
        """Hide the shards of each failed source, unless they are a whole earlier result."""
        names = defaultdict(list)
        for name, entries in self._directory.entries.items():
            match = self._shard_name.fullmatch(name)
            if match and match[1] in failed and entries[-1].job == self.get_job_keys(match[1]):
                names[match[1]].append(name)
        for source, source_names in names.items():
            origin = self._origins[source]
            if source in self._written_sources or self._state.was_interrupted(origin):
                self._state.hide_shards(source_names)

    def finish(self, failed: Container[str]) -> None:
        """Remove this job's shards whose text is gone, and mark what else is out of date."""
        self._hide_incomplete(failed)
        if self._is_queryable:
            self._state.finish()
        directory = self._directory
        succeeded = {name: origin for name, origin in self._origins.items() if name not in failed}
        names_by_origin = {origin: name for name, origin in succeeded.items() if origin}
        current = {self._format_name(*key) for key in self._current}
        contents, roots = (
            set(self._current.values()),
            [path.resolve() for path in self._input_paths],
        )
        stale = []
        for name, entries in list(directory.entries.items()):
            details = entries[-1].details
            if (
                "content" not in details
                or name.startswith(WITHDRAWN)
                or not (directory.path / name).exists()
            ):
                continue
            source = names_by_origin.get(details["origin"], details["source"])
            if name in current:
                is_stale = False
            elif source in succeeded and _is_from(
                entries[-1], succeeded[source], directory.overwrite
            ):
                is_stale = self._current.get((source, details["number"])) != details["content"]
                is_replaceable = name == self._format_name(
                    source, details["number"]
                ) and self._is_replaceable(name, source)
                if is_stale and is_replaceable and details["origin"] == succeeded[source]:
                    directory.remove(name)
                    continue
            else:
                is_stale = details.get("stale", False) or _was_moved(details, roots, contents)
            for entry in entries:
                entry.details.pop("stale", None)
                entry.details.update({"stale": True} if is_stale else {})
            stale += [name] * is_stale
        directory.compact_manifest(current)
        if stale:
            print_note(
                f"{len(stale)} shard(s), such as {directory.path / stale[0]}, are of text that is "
                "no longer in the input. They are kept, but search and stats leave them out."
            )


def _read_shards_quietly(source: Input) -> Iterator[Shard]:
    """Yield the shards of `source` up to the first error, which tagging reports later."""
    with suppress(ValencyError):
        yield from read_shards(source)


def _is_from(entry: Entry, origin: str, overwrite: bool) -> bool:
    """Whether the shard is of this file, or of one whose place the file has taken."""
    return overwrite or entry.details["origin"] == origin != ""


def _was_moved(details: dict[str, Any], roots: Sequence[Path], contents: Container[str]) -> bool:
    """Whether a shard's file has left an input directory, or is now an input under another name."""
    origin = Path(details["origin"])
    return not origin.exists() and (
        details["content"] in contents or any(map(origin.is_relative_to, roots))
    )
