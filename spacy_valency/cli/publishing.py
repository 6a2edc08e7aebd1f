"""What `convert`, `train`, `train-parallel` and `adapt` may replace in their output directory.

Each function checks the directory before any work, and moves the results in only on success.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..corpus.convert import Conversion, convert_files
from ..corpus.gold import FORMAT, NOTICE, REPORT, read_report, show_notice
from ..corpus.sources import find_corpus_files, read_corpus, resolve_file_languages
from ..pipeline.component import NAME
from ..util.errors import ValencyError
from ..util.output_directory import Destination, OutputDirectory
from ..util.storage import LEXICON, META, ModelFiles, read_pipeline_meta

_PIPELINE_FILES = (
    "config.cfg", "meta.json", "tokenizer", "vocab/key2row", "vocab/lookups.bin",
    "vocab/strings.json", "vocab/vectors", "vocab/vectors.cfg",
    f"{NAME}/{META}", f"{NAME}/{LEXICON}",
)  # fmt: skip
_DOCBIN_PATTERN = f"*/{'[0-9]' * 4}-{'[0-9]' * 8}.spacy"
# The languages of a corpus may come from different jobs, and all of them add to its report.
_ANY_CONVERSION = ["convert"]


def publish_pipeline(
    destination: Destination, job: list[str], inputs: Sequence[Path], build: Callable[[], Language]
) -> None:
    """Write the pipeline that `build` returns, in place of the same `job`'s earlier one."""
    with OutputDirectory(destination, inputs) as output:
        if {"config.cfg", f"{NAME}/{META}"} & output.entries.keys():
            has_meta = output.get_unchanged_entry("meta.json")
            parts = {
                "vocab",
                *(read_pipeline_meta(output.path)["components"] if has_meta else [NAME]),
            }
            output.superseded = [name for name in output.entries if name.split("/")[0] in parts]
        for name in (*_PIPELINE_FILES, *output.superseded):
            output.check(name, job)
        nlp = build()
        with output.publish_files(job) as temp_directory:
            nlp.to_disk(temp_directory)


def publish_files(
    destination: Destination,
    job: list[str],
    inputs: Sequence[Path],
    names: Sequence[str],
    build: Callable[[], ModelFiles],
) -> None:
    """Write the files `names` that `build` returns."""
    with OutputDirectory(destination, inputs) as output:
        for name in names:
            output.check(name, job)
        files = build()
        with output.publish_files(job) as temp_directory:
            files.write(temp_directory)


def publish_corpus(
    source: Path,
    destination: Destination,
    lang: str | None = None,
    encoding: str = "utf-8",
    processes: int | None = None,
) -> Conversion:
    """Convert `source` to `<lang>/<split>/*.spacy`. The directory's other languages stay."""
    files = find_corpus_files(source)
    inputs = list(zip(files, resolve_file_languages(files, lang, encoding)))
    job = destination.compute_job_keys("convert", [source])
    with OutputDirectory(destination, [*files, source / NOTICE]) as output:
        first_files = {file_lang: file for file, file_lang in reversed(inputs)}
        for file_lang, file in first_files.items():
            translations = next(read_corpus(file, file_lang, encoding), [])
            _check_languages(output, {sentence.lang for sentence in translations}, job)
        show_notice(source)
        with output.publish_files(job) as temp_directory:
            conversion = convert_files(inputs, source, temp_directory, encoding, processes)
            output.superseded = _check_languages(output, conversion.report, job)
            for language in conversion.report if (source / NOTICE).is_file() else ():
                shutil.copyfile(source / NOTICE, temp_directory / language / NOTICE)
        _update_report(output, conversion, job[0])
    return conversion


def _check_languages(output: OutputDirectory, langs: Iterable[str], job: list[str]) -> list[str]:
    """Return the existing files of `langs`, or raise an error if `job` may not replace them."""
    names = output.glob_names(f"{lang}/{_DOCBIN_PATTERN}" for lang in langs)
    names += [name for lang in langs if (name := f"{lang}/{NOTICE}") in output.entries]
    for name in names:
        output.check(name, job)
    output.check(REPORT, _ANY_CONVERSION)
    return names


def _update_report(output: OutputDirectory, conversion: Conversion, source_key: str) -> None:
    report: dict[str, Any] = {"counts": {}, "sources": {}}
    with suppress(ValencyError):
        report = read_report(output.path)
    report["counts"] |= conversion.report
    report["sources"] |= dict.fromkeys(conversion.report, source_key)
    output.write(
        REPORT, json.dumps({"format": FORMAT} | report, indent=2).encode(), _ANY_CONVERSION
    )
    output.compact_manifest()
