"""The entry point: its version, its exit, its write errors and Windows."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from helpers import assert_refused, make_command, make_conllu, run_cli, run_process, write_file

from spacy_valency import cli as entry_point
from spacy_valency.util import executors, outputs


def test_the_version_is_printed():
    assert run_cli("--version") == f"spacy-valency {version('spacy-valency')}\n"


@pytest.mark.parametrize("output", ["out.jsonl", "out"])
def test_a_write_error_names_the_output(here, monkeypatch, output):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail)
    monkeypatch.setattr(outputs, "open", fail, raising=False)
    assert_refused(f"^{output}: cannot be written.*No space", "tag", "We left.", "-o", output)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.slow
def test_a_full_standard_output_is_named(without_torch):
    with open("/dev/full", "w") as full:
        process = subprocess.run(
            make_command("tag", "We left."), stdout=full, stderr=subprocess.PIPE
        )
    assert process.returncode and b"Error: standard output: cannot be written" in process.stderr


@pytest.mark.slow
def test_adapt_exits_without_a_leak_report(stored):
    gold = write_file(stored / "a.conllu", make_conllu("Ben plays/Frame=play.game violin"))
    options = "-p", "fast", "-o", "out", "--set=training.least_steps=2"
    assert "nanobind" not in run_process(*make_command("adapt", gold, *options)).stderr


def test_wildcards_are_expanded_on_windows(here, monkeypatch):
    for name in ("a.txt", "b[1].txt"):
        write_file(here / name, "We left.")
    monkeypatch.setattr(sys, "platform", "win32")
    arguments = entry_point.prepare_arguments(["tag", "*.txt", "b[1]*", "Who left?"])
    assert arguments == ["tag", "a.txt", "b[1].txt", "b[1].txt", "Who left?"]


def test_a_pool_keeps_to_the_limit_of_windows(monkeypatch):
    sizes, make_pool = [], executors.ProcessPoolExecutor

    def record_size(size, *arguments):
        sizes.append(size)
        return make_pool(1, *arguments)

    monkeypatch.setattr(executors, "ProcessPoolExecutor", record_size)
    monkeypatch.setattr(executors, "sys", type("Windows", (), {"platform": "win32"}))
    with executors.open_pool(128):
        assert sizes == [61]
