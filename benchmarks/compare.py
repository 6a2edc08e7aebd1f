"""Time per word as a share of another release's, which has an environment of its own.

    python benchmarks/compare.py corpus/main OTHER_ENV/bin/python

Both run each case at once on one core, so that they meet the same pace, and their processor times
are compared. The time for three sentences is subtracted. It needs Linux.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import LANGS, Sample, describe_processor

_PIPELINE = """
import sys, spacy
nlp = spacy.blank(sys.argv[1])
nlp.add_pipe("valency_frame")
texts = open(sys.argv[2], encoding="utf-8").read().split("\\n\\n")
for doc in {}: pass
"""
_COMMAND = ["-m", "spacy_valency"]
_TAG = [*_COMMAND, "tag", "-j", "1", "--overwrite"]
# `{}` stands for the input's size. A case may read what an earlier one wrote.
CASES = {
    "en nlp.pipe": ["-c", _PIPELINE.format("nlp.pipe(texts)"), "en", "en{}.txt"],
    "cs nlp.pipe": ["-c", _PIPELINE.format("nlp.pipe(texts)"), "cs", "cs{}.txt"],
    "en nlp() on each sentence": ["-c", _PIPELINE.format("map(nlp, texts)"), "en", "en{}.txt"],
    "cs nlp() on each sentence": ["-c", _PIPELINE.format("map(nlp, texts)"), "cs", "cs{}.txt"],
    **{
        f"tag to {format}": [*_TAG, "-l", "en", "en{}.txt", "-o", f"en{{}}.{format}"]
        for format in ("jsonl", "tsv", "vert", "html", "spacy", "conllu")
    },
    "tag from conllu to conllu": [*_TAG, "-l", "en", "en{}.conllu", "-o", "again{}.conllu"],
    "tag-parallel": [*_COMMAND, "tag-parallel", "{}.en", "{}.cs", "-j", "1", "-o", "pairs{}.jsonl"],
    "translations": [*_COMMAND, "translations", "pairs{}.jsonl"],
    "search in jsonl": [*_COMMAND, "search", "en{}.jsonl", "--functor", "ADDR"],
    "search in a DocBin": [*_COMMAND, "search", "en{}.spacy", "--functor", "ADDR"],
    "events": [*_COMMAND, "events", "en{}.jsonl"],
    "stats": [*_COMMAND, "stats", "en{}.jsonl"],
    "--help": [*_COMMAND, "--help"],
    "lookup": [*_COMMAND, "lookup", "give"],
}


def measure_seconds(pythons: dict[Path, str], arguments: list[str]) -> list[float]:
    """Return the processor time of each interpreter, which runs in its own directory."""
    children = [
        subprocess.Popen([python, *arguments], cwd=directory, stdout=subprocess.DEVNULL)
        for directory, python in pythons.items()
    ]
    results = [os.wait4(child.pid, 0) for child in children]
    if any(status for _, status, _ in results):
        sys.exit(f"This failed: {arguments}")
    return [usage.ru_utime + usage.ru_stime for _, _, usage in results]


def write_inputs(directory: Path, texts: dict[str, list[str]], sizes: tuple[int, int]) -> None:
    directory.mkdir(exist_ok=True)
    for lang in LANGS:
        for size in sizes:
            (directory / f"{lang}{size}.txt").write_text("\n\n".join(texts[lang][:size]), "utf-8")
            (directory / f"{size}.{lang}").write_text("\n".join(texts[lang][:size]), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("python", help="the other release's interpreter")
    parser.add_argument("--sentences", type=int, default=12_000)
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES)
    options = parser.parse_args()
    print(describe_processor())
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    texts = {lang: Sample.read(options.corpus / lang / "train").texts for lang in LANGS}
    sizes = 3, options.sentences
    with tempfile.TemporaryDirectory() as scratch:
        pythons = {Path(scratch, "new"): sys.executable, Path(scratch, "old"): options.python}
        for directory in pythons:
            write_inputs(directory, texts, sizes)
        for name in options.only:
            start_up, total = (
                measure_seconds(pythons, [item.replace("{}", str(size)) for item in CASES[name]])
                for size in sizes
            )
            has_input = any("{}" in item for item in CASES[name])
            new, old = (whole - fixed * has_input for whole, fixed in zip(total, start_up))
            print(
                f"{name:28}{new / old:5.2f}, or {total[0] / total[1]:.2f} with start-up "
                f"({new:.2f} s against {old:.2f})",
                flush=True,
            )


if __name__ == "__main__":
    main()
