"""The speed and memory of the command line, on the large input."""

import html
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from timing import LANGS, Peer, Sample, run_command, run_program

from spacy_valency.io.registry import writers

_CORRECTIONS = Path(__file__).parent.parent / "assets" / "corrections.conllu"
_READ = """
import sys
from spacy_valency.batch.inputs import InputOptions, find_inputs
for text in find_inputs(sys.argv[1:], [], InputOptions(lang="en"), None)[0][0].read():
    pass
"""
_HEADERS = {"csv": ["text,genre"], "tsv": ["text\tgenre"]}
_ROWS: dict[str, Callable[[str], str]] = {
    "txt": lambda text: f"{text}\n",
    "csv": lambda text: '"{}",news'.format(text.replace('"', '""')),
    "tsv": lambda text: f"{text}\tnews",
    "jsonl": lambda text: json.dumps({"text": text, "genre": "news"}),
    "vert": lambda text: "\n".join(["<s>", *html.escape(text).split(), "</s>"]),
    "srt": lambda text: f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n",
    "html": lambda text: f"<p>{html.escape(text)}</p>",
}


def _time_command(arguments: list[Any]) -> float:
    return run_command(*arguments).seconds


@dataclass
class Commands:
    peer: Peer
    large: Mapping[str, Sample]
    scratch: Path
    # Corpus files, to time `convert`.
    source: Path | None

    def _write(self, name: str, texts: list[str], separator: str = "\n") -> Path:
        (self.scratch / name).write_text(separator.join(texts), "utf-8")
        return self.scratch / name

    def _tag(self, path: Path, lang: str, format: str, processes: int = 1) -> list[Any]:
        """The command's arguments. The last is its output."""
        output = self.scratch / f"{path.stem}.tagged.{format}"
        return ["tag", path, "-l", lang, "-j", processes, "--overwrite", "-o", output]

    def _write_text(self, lang: str, fraction: float = 1.0) -> Path:
        """A sentence to a paragraph."""
        texts = self.large[lang].texts
        return self._write(
            f"{lang}{fraction}.txt", texts[: int(fraction * len(texts)) or 3], "\n\n"
        )

    def _get_tagged_file(self, lang: str, format: str, fraction: float = 1.0) -> Path:
        arguments = self._tag(self._write_text(lang, fraction), lang, format, 2)
        if not arguments[-1].exists():
            run_command(*arguments)
        return arguments[-1]

    def _print_row(
        self, name: str, words: int, line: Callable[[float], list[Any]], **options: Any
    ) -> None:
        """`line` gives the arguments for a share of the input. Start-up is the time for none."""
        start_up, timed = (partial(_time_command, line(fraction)) for fraction in (0, 1.0))
        self.peer.print_row(name, words, timed, start_up=start_up, **options)

    def writers(self) -> None:
        for lang in LANGS:
            for format in ["jsonl", *(name for name in writers.list_names() if name != "jsonl")]:
                self._print_row(
                    f"{lang} tag to {format}",
                    self.large[lang].words,
                    lambda fraction, a=lang, b=format: self._tag(
                        self._write_text(a, fraction), a, b
                    ),
                    repeats=2 if format == "jsonl" else 1,
                )

    def readers(self) -> None:
        texts, words = self.large["en"]
        for format in ("conllu", "vert"):
            self._print_row(
                f"en tag from {format}, to the same",
                words,
                lambda fraction, input_format=format: self._tag(
                    self._get_tagged_file("en", input_format, fraction), "en", input_format
                ),
            )
        for suffix, row in _ROWS.items():
            lines = (_HEADERS.get(suffix, []) + list(map(row, texts)) * n for n in (1, 10))
            small, ten = (
                run_program("-c", _READ, self._write(f"rows.{suffix}", line)) for line in lines
            )
            print(
                f"reading {suffix} alone: {9 * words / (ten.seconds - small.seconds):,.0f} "
                f"words/s; {small.megabytes:.0f} MB, and {ten.megabytes:.0f} for ten times as much"
            )

    def queries(self) -> None:
        for name, format, *options in [
            ("search", "jsonl", "--functor", "ADDR"),
            ("search", "spacy", "--functor", "ADDR"),
            ("events", "jsonl"),
            ("stats", "jsonl", "--by", "source"),
            ("profile", "jsonl", "--lemma", "say"),
            ("review", "jsonl", "--limit", 500, "--overwrite", "-o", self.scratch / "review.csv"),
        ]:
            self._print_row(
                f"en {name}, in {format}",
                self.large["en"].words,
                lambda fraction, a=name, b=format, c=options: [
                    a,
                    self._get_tagged_file("en", b, fraction),
                    *c,
                ],
            )
        print(f"tag, one sentence: {run_command('tag', 'It is here.').seconds:.1f} s")
        for arguments in (["lookup", "give"], ["--help"]):
            print(f"{arguments[0]}: {run_command(*arguments).seconds:.2f} s")

    def pairs(self) -> None:
        def tag(fraction: float, processes: int = 1) -> list[Any]:
            size = int(fraction * len(self.large["en"].texts)) or 3
            files = [self._write(f"{size}.{lang}", self.large[lang].texts[:size]) for lang in LANGS]
            output = self.scratch / f"pairs{fraction}.jsonl"
            return ["tag-parallel", *files, "-j", processes, "--overwrite", "-o", output]

        words = sum(corpus.words for corpus in self.large.values())
        self._print_row("tag-parallel", words, tag)
        self._print_row(
            "tag-parallel, two processes", words, lambda fraction: tag(fraction, 2), cores=2
        )
        self._print_row("translations", words, lambda fraction: ["translations", tag(fraction)[-1]])

    def memory(self) -> None:
        def print_result(name: str, line: Callable[[float], list[Any]]) -> None:
            tenth, full = (run_command(*line(fraction)).megabytes for fraction in (0.1, 1.0))
            print(
                f"{name}: {tenth:.0f} MB for a tenth, and {full:.0f}: {full / tenth:.2f}x",
                flush=True,
            )

        for format_name in writers.list_names():
            print_result(
                f"tag to {format_name}",
                lambda fraction, output_format=format_name: self._tag(
                    self._write_text("cs", fraction), "cs", output_format
                ),
            )
        for name, format_name, *options in [
            ("search", "jsonl"),
            ("search", "spacy"),
            ("events", "jsonl"),
            ("stats", "jsonl"),
            ("profile", "jsonl", "--lemma", "říci"),
            ("review", "jsonl", "--limit", 500, "--overwrite", "-o", self.scratch / "review.csv"),
        ]:
            print_result(
                f"{name} in {format_name}",
                lambda fraction, a=name, b=format_name, c=options: [
                    a,
                    self._get_tagged_file("cs", b, fraction),
                    *c,
                ],
            )

    def scale(self) -> None:
        """The text is repeated, so its later copies find the caches warm."""
        texts, words = self.large["en"]
        shapes = {
            "as one line with no full stops": ([text.replace(".", "") for text in texts], " "),
            "as paragraphs": (texts, "\n\n"),
        }
        for shape, (pieces, separator) in shapes.items():
            paths = [self._write(f"{n}.txt", pieces * n, separator) for n in (1, 10)]
            small, ten = (run_command("tag", path, "-j", 1) for path in paths)
            print(
                f"tag {10 * words:,} words {shape}: {ten.seconds / small.seconds:.1f}x the time "
                f"of a tenth; {ten.megabytes:.0f} MB against {small.megabytes:.0f}"
            )
        print(
            f"two processes: {ten.seconds / run_command('tag', paths[1], '-j', 2).seconds:.2f}x one"
        )

    def training(self) -> None:
        adapted = run_command("adapt", _CORRECTIONS, "-l", "en", "-o", self.scratch / "adapted")
        print(f"adapt, on the sample corrections: {adapted.seconds:.0f} s")
        if self.source:
            converted = run_command("convert", self.source, self.scratch / "converted")
            print(f"convert: {converted.seconds:.0f} s on all cores")
