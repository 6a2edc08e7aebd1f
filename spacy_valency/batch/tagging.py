"""The job of `tag` and `tag-parallel`: read shards, tag them anywhere, and write them in order."""

import os
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import chain, count, groupby, islice
from pathlib import Path

from tqdm import tqdm

from ..io.output import choose_format, open_writer
from ..util.batching import split_batches
from ..util.errors import ValencyError, print_note
from ..util.executors import count_cores, open_executor
from ..util.files import STDIN, list_files
from ..util.manifest import compute_file_digest
from ..util.output_directory import Destination, OutputDirectory
from ..util.outputs import (
    OutputFile,
    is_directory_name,
    print_pieces,
    replace_atomically,
    write_pieces,
)
from .inputs import Input
from .shard_directory import ShardDirectory
from .shards import SHARD_CHARS, Shard, read_shards
from .worker import TaggingTask, tag_shards

_MAX_SPOOL_MEMORY = 16 << 20


@dataclass(frozen=True)
class ExecutionOptions:
    """The options for the model, the executor and the output."""

    # As it was typed, since a final slash makes it a directory.
    output: str | None = None
    format: str | None = None
    overwrite: bool = False
    processes: int | None = None
    scheduler: str | None = None
    code: Path | None = None
    # How to run the command again, for the message about an unfinished shard directory.
    command: str = ""
    # The user's copy of a lexicon, whose examples an HTML page shows.
    lexicon_xml: Path | None = None
    nouns: bool = False

    @property
    def path(self) -> Path | None:
        return Path(self.output) if self.output else None

    @property
    def is_directory(self) -> bool:
        return bool(self.output and is_directory_name(self.output))

    def choose_output_format(self) -> str:
        format = choose_format(self.format, self.path, self.is_directory)
        if self.lexicon_xml and format != "html":
            raise ValencyError(
                f"--lexicon adds examples to an HTML page, and the format is {format}. Pass "
                "`-f html`, or give --lexicon to `search`, `events` or `stats`."
            )
        return format


@dataclass
class TagJob:
    inputs: list[Input]
    # The files and directories that the user named.
    input_paths: list[Path]
    task: TaggingTask
    options: ExecutionOptions = ExecutionOptions()
    # The first error of each source that had one.
    failures: dict[str, str] = field(default_factory=dict)
    # The sources with a shard that could not be tagged. Their later shards are left alone.
    _stopped: set[str] = field(default_factory=set)

    def run(self) -> None:
        if (path := self.options.path) is None:
            self.write_stdout()
        elif self.options.is_directory:
            self.write_directory(Destination(path, self.options.overwrite))
        else:
            self.write_file(path, self.options.overwrite)

    def write_stdout(self) -> None:
        parts = (part for _, part in self._tag_in_order(self._read_shards(self.inputs)))
        print_pieces(open_writer(self.task.format).merge_parts(parts))
        self._raise_failures()

    def write_file(self, path: Path, overwrite: bool) -> None:
        """Write all results to `path`. After a failure, an existing file is unchanged."""
        output = OutputFile(path, self.input_paths, overwrite)
        with replace_atomically(path) as temp_path:
            results = self._tag_in_order(self._read_shards(self.inputs, needs_stdin=True))
            parts = self._collect_complete_parts(results, temp_path.parent)
            write_pieces(open_writer(self.task.format).merge_parts(parts), temp_path)
            output.check()
            if 0 < len(self.failures) < len(self.inputs):
                rest = _find_unused_path(path)
                temp_path.replace(rest)
                print_note(f"The other files' frames are in {rest}.")
            self._raise_failures()

    def write_directory(self, destination: Destination) -> None:
        task, format = self.task, self.task.format
        generated_with = " ".join([task.fingerprint, *map(version, ["spacy-valency", "spacy"])])
        if xml := self.options.lexicon_xml:
            generated_with += "".join(f" {compute_file_digest(file)}" for file in list_files(xml))
        # No input lies in the directory, which `check_no_overlap` ensures.
        with OutputDirectory(destination, [STDIN] * (STDIN in self.input_paths)) as output:
            directory = ShardDirectory(
                output, self.inputs, format, generated_with, self.input_paths, self.options.command
            )
            directory.check(self.inputs)
            directory.start()
            shards = self._read_shards(self.inputs, needs_stdin=True)
            pending = (
                shard for shard in shards if not directory.is_done(shard.make_label(generated_with))
            )
            for shard, data in self._tag_in_order(pending, as_files=True):
                directory.write(shard.make_label(generated_with), data)
            directory.finish(self.failures)
        self._raise_failures()

    def _collect_complete_parts(
        self, results: Iterable[tuple[Shard, bytes]], spool_directory: Path
    ) -> Iterator[bytes]:
        """Yield each source's parts once all of it is tagged, and none of a source that fails."""
        if len(self.inputs) == 1:
            # A failure discards the whole output.
            yield from (part for _, part in results)
            return
        for source, source_results in groupby(results, lambda result: result[0].source):
            with tempfile.SpooledTemporaryFile(
                _MAX_SPOOL_MEMORY, dir=str(spool_directory)
            ) as spool:
                sizes = [spool.write(part) for _, part in source_results]
                spool.seek(0)
                if source not in self.failures:
                    yield from map(spool.read, sizes)

    def _read_shards(self, inputs: list[Input], needs_stdin: bool = False) -> Iterator[Shard]:
        many = len(inputs) > 1
        with _create_progress_bar() as progress:
            for number, source in enumerate(inputs, 1):
                progress.set_postfix_str(f"file {number} of {len(inputs)}" * many, False)
                try:
                    for shard in read_shards(source):
                        if source.name in self._stopped:
                            break
                        if needs_stdin and not (source.file or shard.texts):
                            raise ValencyError(
                                f"The input ({source.name}) is empty, so nothing is written. "
                                "Check the command that feeds it."
                            )
                        yield shard
                        progress.update(shard.size)
                except ValencyError as error:
                    self.failures.setdefault(source.name, str(error))

    def _tag_in_order(
        self, shards: Iterable[Shard], as_files: bool = False
    ) -> Iterator[tuple[Shard, bytes]]:
        # Small files travel together.
        tasks = split_batches(shards, lambda shard: shard.size + 500, SHARD_CHARS)
        first = list(islice(tasks, self.options.processes or count_cores()))
        # A bad model fails here, once, and forked workers share the loaded one.
        for shard in chain.from_iterable(first):
            self.task.load_models(shard)
        pending: deque[tuple[list[Shard], Future[list[bytes | ValencyError]]]] = deque()
        with open_executor(max(len(first), 1), self.options.scheduler) as (executor, workers):
            in_flight = 1 if workers == 1 and not self.options.scheduler else 3 * workers
            for task in chain(first, tasks, [None]):
                if task:
                    xml = self.options.lexicon_xml
                    pending.append(
                        (task, executor.submit(tag_shards, self.task, task, as_files, xml))
                    )
                while len(pending) >= (in_flight if task else 1):
                    done, future = pending.popleft()
                    for shard, result in zip(done, future.result()):
                        if shard.source in self._stopped:
                            continue
                        if isinstance(result, bytes):
                            yield shard, result
                        else:
                            self._stopped.add(shard.source)
                            self.failures[shard.source] = str(result)

    def _raise_failures(self) -> None:
        if self.failures:
            total = f"{len(self.failures)} of {len(self.inputs)} files could not be tagged:"
            raise ValencyError(
                "\n".join([total] * (len(self.inputs) > 1) + [*self.failures.values()])
            )


def _create_progress_bar() -> tqdm:
    return tqdm(unit="char", unit_scale=True, desc="Tagging", disable=None, delay=2)


def _find_unused_path(path: Path) -> Path:
    """Return `path` if it is unused, or else with the prefix `partial.`, `partial2.` and so on."""
    others = (path.with_name(f"partial{n if n > 1 else ''}.{path.name}") for n in count(1))
    return next(free for free in chain([path], others) if not os.path.lexists(free))
