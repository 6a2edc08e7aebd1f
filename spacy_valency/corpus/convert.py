"""Converting a corpus to gold DocBins on spaCy's tokens, on all cores."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path

from spacy.tokens import DocBin
from tqdm import tqdm

from ..util.batching import split_batches
from ..util.errors import ValencyError
from ..util.executors import count_cores, open_executor
from .gold import to_doc
from .sources import read_corpus
from .splits import assign_split
from .tokenizing import get_blank_pipeline, project_onto_spacy_tokens

_DOCS_PER_FILE = 2000
_BYTES_PER_TASK = 2 << 20
_LISTED_FILES = 20


@dataclass
class Conversion:
    # Keyed by language, set and what is counted.
    counts: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    # The language and set that each file's sentences went to.
    files: list[tuple[str, str, Path]] = field(default_factory=list)

    @property
    def report(self) -> dict[str, dict[str, dict[str, int]]]:
        report: dict[str, dict[str, dict[str, int]]] = {}
        for (lang, name, what), count in sorted(self.counts.items()):
            report.setdefault(lang, {}).setdefault(name, {})[what] = count
        return report

    def list_file_rows(self, source: Path) -> Iterator[tuple[str, str, str]]:
        """Yield a row for each file, or one for a long run of them."""
        root = source if source.is_dir() else source.parent
        for (lang, split), rows in groupby(sorted(self.files), lambda row: row[:2]):
            names = [str(file.relative_to(root)) for *_, file in rows]
            if len(names) > _LISTED_FILES:
                names = [f"{names[0]} to {names[-1]} ({len(names)} files)"]
            yield from ((lang, split, name) for name in names)


def convert_files(
    inputs: Sequence[tuple[Path, str | None]],
    source: Path,
    output_directory: Path,
    encoding: str = "utf-8",
    processes: int | None = None,
) -> Conversion:
    """Write `<lang>/<split>/*.spacy` from `inputs`, the files of `source` with their languages."""
    convert = partial(_convert_files, source=source, output=output_directory, encoding=encoding)
    tasks = list(split_batches(inputs, lambda item: item[0].stat().st_size, _BYTES_PER_TASK))
    conversion = Conversion()
    with (
        open_executor(min(processes or count_cores(), len(tasks))) as (executor, _),
        tqdm(total=len(inputs), unit="file", desc="Converting", disable=None) as progress,
    ):
        for task, result in zip(tasks, executor.map(convert, range(len(tasks)), tasks)):
            conversion.counts.update(result.counts)
            conversion.files += result.files
            progress.update(len(task))
    if not any(count for (*_, name), count in conversion.counts.items() if name == "verbs"):
        raise ValencyError(
            f"{source}: has no frames and no verbs. See docs/formats.md for the annotation that "
            "each corpus format needs."
        )
    return conversion


def _convert_files(
    task: int, inputs: list[tuple[Path, str | None]], *, source: Path, output: Path, encoding: str
) -> Conversion:
    done = Conversion()
    counts = done.counts
    bins: dict[tuple[str, str], DocBin] = defaultdict(DocBin)

    def flush_docbin(key: tuple[str, str]) -> None:
        directory = output.joinpath(*key)
        directory.mkdir(parents=True, exist_ok=True)
        bins.pop(key).to_disk(directory / f"{task:04}-{counts[*key, 'sentences']:08}.spacy")

    for file, lang in inputs:
        keys = set()
        for translations in read_corpus(file, lang, encoding):
            for sentence in project_onto_spacy_tokens(translations):
                keys.add(key := (sentence.lang, assign_split(file, source, sentence.id)))
                bins[key].add(to_doc(sentence, get_blank_pipeline(sentence.lang).vocab))
                counts[*key, "sentences"] += 1
                counts[*key, "verbs"] += len(sentence.verbs)
                counts.update((*key, f"unplaced: {reason}") for reason in sentence.unplaced)
                if len(bins[key]) == _DOCS_PER_FILE:
                    flush_docbin(key)
        if not keys:
            raise ValencyError(f"{file}: holds no sentences. Remove it, or copy it again.")
        done.files += [(*key, file) for key in keys]
    for key in list(bins):
        flush_docbin(key)
    return done
