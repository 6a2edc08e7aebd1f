"""The speed of the Python interface. Every timing gets a fresh pipeline, so all caches are cold."""

import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from timing import LANGS, Peer, Sample, Way, drain_iterator, measure_seconds, run_pipe

from spacy_valency import ParallelTagger, render, verb_rows
from spacy_valency.doc.extensions import list_attribute_names
from spacy_valency.io.events import event_rows
from spacy_valency.pipeline.loading import open_pipeline
from spacy_valency.util.storage import list_bundled_sizes

_REPEATS = 4
_START_UP = """
import time, spacy
from importlib.metadata import entry_points
points = [p for p in entry_points(group="spacy_factories") if p.name.startswith("valency")]
start = time.perf_counter()
[point.load() for point in points]
loaded = time.perf_counter()
nlp = spacy.blank("{lang}")
nlp.add_pipe("valency_frame")
[token._.frame for token in nlp("It is. To je.")]
print(loaded - start, time.perf_counter() - start)
"""
_WAYS: dict[str, Way] = {
    "nlp.pipe": run_pipe,
    "nlp(), a sentence at a time": lambda nlp, texts: drain_iterator(map(nlp, texts)),
    "nlp(), one long document": lambda nlp, texts: nlp(" ".join(texts)),
}


def _read_every_field(verb: Any) -> Any:
    return [verb._.get(name) for name in list_attribute_names()], [
        frame_arg.span for frame_arg in verb._.frame_args
    ]


_READINGS: dict[str, Callable[[Any], Any]] = {
    "each verb's frame and frame_args": lambda docs: drain_iterator(
        (verb._.frame, verb._.frame_args) for doc in docs for verb in doc._.frame_verbs
    ),
    "the same, asking every token": lambda docs: drain_iterator(
        token._.frame_args for doc in docs for token in doc if token._.frame
    ),
    "every field of each verb": lambda docs: drain_iterator(
        _read_every_field(verb) for doc in docs for verb in doc._.frame_verbs
    ),
    "event_rows": lambda docs: drain_iterator(event_rows(docs)),
    "verb_rows": lambda docs: drain_iterator(verb_rows(docs)),
    "render": render,
}


def _load_pipeline(lang: str, name: Path | str | None = None, nouns: bool = False) -> Any:
    """Loading is timed under `start`, and not with the rest."""
    nlp = open_pipeline(name and str(name), lang, nouns)
    drain_iterator(verb._.frame_gloss for verb in nlp("It is. To je.")._.frame_verbs)
    return nlp


def _time_pipe(lang: str, size: str, nouns: bool, texts: list[str]) -> float:
    return measure_seconds(run_pipe, _load_pipeline(lang, size, nouns), texts)


@dataclass
class Api:
    peer: Peer
    short: Mapping[str, Sample]
    large: Mapping[str, Sample]
    trained: Path

    def _print_row(self, name: str, lang: str, way: Way, peer_way: Way = run_pipe) -> None:
        texts, words = self.short[lang]
        self.peer.print_row(
            f"{lang} {name}",
            words,
            lambda: measure_seconds(way, _load_pipeline(lang), texts),
            _REPEATS,
            peer_way,
        )

    def api(self) -> None:
        for lang in LANGS:
            for name, way in _WAYS.items():
                self._print_row(name, lang, way, way)
            self._print_row(
                "the tokenizer alone", lang, lambda nlp, texts: run_pipe(nlp.tokenizer, texts)
            )
            texts, words = self.large[lang]
            timed = partial(measure_seconds, run_pipe, _load_pipeline(lang), texts)
            self.peer.print_row(f"{lang} nlp.pipe, {words:,} words", words, timed)

    def fields(self) -> None:
        """Each batch is read as it comes, so that tagging and reading run at the same pace."""
        for lang, (texts, _) in self.short.items():
            for name, read in _READINGS.items():
                nlp, tagging, reading = _load_pipeline(lang), 0.0, 0.0
                for start in range(0, len(texts), 1000):
                    docs: list[Any] = []
                    tagging += measure_seconds(docs.extend, nlp.pipe(texts[start : start + 1000]))
                    reading += measure_seconds(read, docs)
                print(f"{lang} reading {name}: {tagging / (tagging + reading):.0%} of nlp.pipe")

    def models(self) -> None:
        for lang, (texts, words) in self.short.items():
            for size, nouns in product(list_bundled_sizes(), (False, True)):
                timed = partial(_time_pipe, lang, size, nouns, texts)
                self.peer.print_row(f"{lang} {size}{' with nouns' * nouns}", words, timed, _REPEATS)
            for directory in (
                self.trained / lang / model_name
                for model_name in ("accurate", "paper", "per-lemma")
            ):
                if directory.exists():
                    timed = partial(
                        measure_seconds, run_pipe, _load_pipeline(lang, directory), texts
                    )
                    self.peer.print_row(f"{lang} {directory.name}", words, timed)
                else:
                    print(f"{directory} is not trained")

    def parallel(self) -> None:
        (english, words), (czech, more) = self.short.values()

        def tag_separately() -> float:
            return sum(
                measure_seconds(run_pipe, _load_pipeline(lang), corpus.texts)
                for lang, corpus in self.short.items()
            )

        def tag_pairs() -> float:
            tagger = ParallelTagger(*map(_load_pipeline, LANGS))
            tagger("It is.", "To je.")
            return measure_seconds(drain_iterator, tagger.pipe(zip(english, czech)))

        self.peer.print_row("both sides alone", words + more, tag_separately, _REPEATS)
        self.peer.print_row("ParallelTagger.pipe", words + more, tag_pairs, _REPEATS)

    def start(self) -> None:
        for lang in LANGS:
            line = [sys.executable, "-c", _START_UP.format(lang=lang)]
            runs = [subprocess.check_output(line).split() for _ in range(3)]
            plugin, first = (min(map(float, column)) for column in zip(*runs))
            print(
                f"{lang}: the plugin adds {plugin * 1e3:.0f} ms; first result after {first:.2f} s"
            )
