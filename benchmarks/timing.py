"""Timing beside en_core_web_sm without NER. The two take turns, since a machine's pace drifts."""

import gc
import os
import platform
import re
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.vocab import Vocab

from spacy_valency.util.docbins import read_docs

LANGS = ("en", "cs")
# The peer does one of its batches after each second of ours.
_PEER_SENTENCES, _TURN_SECONDS = 256, 1.0
_INSTRUCTIONS = ("avx2", "avx512f", "avx_vnni", "avx512_vnni", "amx_int8", "asimddp", "i8mm")
# A fresh parent, since a child's peak counts that of the process it was forked from.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

# A way of running a pipeline over texts.
Way = Callable[[Any, list[str]], Any]


class Sample(NamedTuple):
    texts: list[str]
    words: int

    @classmethod
    def read(cls, directory: Path) -> Sample:
        files = sorted(directory.glob("*.spacy"))
        docs = [(doc.text, len(doc)) for file in files for doc in read_docs(file, Vocab())]
        return cls([text for text, _ in docs], sum(size for _, size in docs))


def describe_processor() -> str:
    info = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    name = re.search(r"model name\s*: (.*)", info)
    instructions = [name for name in _INSTRUCTIONS if name in info.split()]
    features = ", ".join(instructions) or "features unknown"
    return f"{name[1] if name else platform.processor()}: {features}"


def drain_iterator(items: Iterable[Any]) -> None:
    deque(items, 0)


def run_pipe(nlp: Any, texts: list[str]) -> None:
    drain_iterator(nlp.pipe(texts))


@dataclass
class _Clock:
    """It stands still during the peer's turns, and so does the program that is being timed."""

    paused_for: float = 0.0
    process_group: int | None = None

    def now(self) -> float:
        return time.perf_counter() - self.paused_for

    @contextmanager
    def paused(self) -> Iterator[None]:
        start = time.perf_counter()
        self.send(signal.SIGSTOP)
        try:
            yield
        finally:
            self.send(signal.SIGCONT)
            self.paused_for += time.perf_counter() - start

    def send(self, number: int) -> None:
        if self.process_group:
            with suppress(ProcessLookupError):
                os.killpg(self.process_group, number)


_clock = _Clock()


def measure_seconds(run: Callable[..., Any], *arguments: Any) -> float:
    gc.collect()
    start = _clock.now()
    run(*arguments)
    return _clock.now() - start


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def run_program(*arguments: Any) -> Usage:
    line = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    single_thread_env = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    start = _clock.now()
    with subprocess.Popen(
        line, stdout=subprocess.PIPE, env=single_thread_env, process_group=0
    ) as child:
        _clock.process_group = child.pid
        try:
            kilobytes, _ = child.communicate()
        finally:
            _clock.send(signal.SIGTERM)
            _clock.process_group = None
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, arguments)
    return Usage(_clock.now() - start, int(kilobytes) / 1024)


def run_command(*arguments: Any) -> Usage:
    return run_program("-m", "spacy_valency", *arguments)


class Peer:
    """It reads on through a long text."""

    def __init__(self, sample: Sample) -> None:
        self._nlp = spacy.load("en_core_web_sm", exclude=["ner"])
        self._texts = cycle(sample.texts)
        self._run_turn(run_pipe)

    def _run_turn(self, way: Way) -> tuple[int, float]:
        """How many words it did, and in what time."""
        with _clock.paused():
            texts, start = list(islice(self._texts, _PEER_SENTENCES)), time.perf_counter()
            way(self._nlp, texts)
            taken = time.perf_counter() - start
            return sum(map(len, self._nlp.tokenizer.pipe(texts))), taken

    @contextmanager
    def _interleave(self, way: Way) -> Iterator[list[tuple[int, float]]]:
        turns = []

        def interrupt(*_: Any) -> None:
            turns.append(self._run_turn(way))
            signal.setitimer(signal.ITIMER_REAL, _TURN_SECONDS)

        signal.signal(signal.SIGALRM, interrupt)
        interrupt()
        try:
            yield turns
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def print_row(
        self,
        name: str,
        words: int,
        timed: Callable[[], float],
        repeats: int = 1,
        way: Way = run_pipe,
        start_up: Callable[[], float] | None = None,
        cores: int = 1,
    ) -> None:
        """Print the speed, and its ratio to the peer's, which runs in this `way`."""
        with _set_cpu_affinity(cores), self._interleave(way) as turns:
            runs = [(start_up() if start_up else 0, timed()) for _ in range(repeats)]
        (starting, taken), (done, peer_taken) = (
            map(sum, zip(*timings)) for timings in (runs, turns)
        )
        speed, peer = repeats * words / (taken - starting), done / peer_taken
        overall = f"; {repeats * words / taken / peer:.1f}x with start-up" * bool(start_up)
        print(
            f"{name:56}{speed:10,.0f} words/s {speed / peer:6.1f}x of {peer:,.0f}{overall}",
            flush=True,
        )


@contextmanager
def _set_cpu_affinity(cores: int) -> Iterator[None]:
    """A virtual machine's cores may run at different paces."""
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(usual)[:cores])
    try:
        yield
    finally:
        os.sched_setaffinity(0, usual)
