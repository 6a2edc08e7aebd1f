"""Keeping incomplete results in a shard directory out of the queries."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ..util.manifest import MANIFEST, Entry
from ..util.output_directory import OutputDirectory

# The hidden directory for the shards of an input that failed, until it is tagged again.
WITHDRAWN = ".spacy-valency.incomplete/"


class RunState:
    """The manifest's own entry lists the runs that started and have not finished.

    `origins` are the run's input files, `named` the paths on its command line, and `command` the
    command line that resumes it.
    """

    def __init__(
        self, output: OutputDirectory, origins: Collection[str], named: Sequence[Path], command: str
    ) -> None:
        self._output, self._origins = output, set(origins)
        self._job = sorted(str(path.resolve()) for path in named)
        self._command = command
        self._interrupted_origins = {
            origin for run in output.entries.get(MANIFEST, ()) for origin in run.details["origins"]
        }

    def start(self, is_queryable: bool) -> None:
        """Restore the shards that an earlier failure withdrew, and record the run as unfinished."""
        output = self._output
        for name, entries in list(output.entries.items()):
            if name.startswith(WITHDRAWN) and entries[-1].details["origin"] in self._origins:
                output.rename(name, name.removeprefix(WITHDRAWN))
        if is_queryable:
            details = {"origins": sorted(self._origins), "command": self._command}
            output.append_entry(Entry(MANIFEST, "", self._job, details))

    def finish(self) -> None:
        """Forget this run, and each unfinished one whose inputs it covered."""
        remaining = [
            entry
            for entry in self._output.entries.pop(MANIFEST)
            if entry.job != self._job and not self._origins.issuperset(entry.details["origins"])
        ]
        if remaining:
            self._output.entries[MANIFEST] = remaining

    def was_interrupted(self, origin: str) -> bool:
        """Whether a run before this one left the shards of `origin` unfinished."""
        return origin in self._interrupted_origins

    def hide_shards(self, names: Sequence[str]) -> None:
        """Hide the shards `names`. They are only a part of their input."""
        for name in names:
            self._output.rename(name, WITHDRAWN + name)
