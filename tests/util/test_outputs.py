"""The one rule: a command replaces only what its own job wrote, and nobody changed."""

import shutil
import sys
from pathlib import Path

import pytest
from helpers import CASES, CONFIGS, FORMAT_1, assert_refused, read_directory, run_cli, write_file
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from spacy_valency import ValencyError
from spacy_valency.util.output_directory import Destination, OutputDirectory
from spacy_valency.util.outputs import OutputFile

FILE_COMMANDS = {
    "tag": ["tag", "notes.txt"],
    "tag-parallel": ["tag-parallel", CASES / "line-break.tmx"],
    "evaluate": ["evaluate", "plays.conllu"],
}
SHORT_TRAINING = "--set", "training.least_steps=1", "--set", "training.epochs=1"
NO_REHEARSAL = [f"--set=rehearsal.{name}=0" for name in ("general", "variants", "contrasts")]
DIRECTORY_COMMANDS = {
    "tag": ["tag", "notes.txt", "-o"],
    "convert": ["convert", "plays.conllu"],
    "train": ["train", "tiny.cfg", "corpus", "-l", "en", *SHORT_TRAINING, "-o"],
    "train-parallel": ["train-parallel", CONFIGS / "parallel.cfg", "pairs", "-o"],
    "adapt": ["adapt", "plays.conllu", "-p", "fast", *SHORT_TRAINING, *NO_REHEARSAL, "-o"],
}
DIRECTORY_CASES = [
    pytest.param(n, marks=[pytest.mark.slow] * (n == "adapt")) for n in DIRECTORY_COMMANDS
]
DIRECTORIES = ["", ".git/", "en/", "en/train/", "cs/train/", "vocab/", "valency_frame/", "ner/"]
NAMES = [
    "notes.md",
    "a.spacy",
    "partial.out",
    "notes.txt.000000.tsv",
    "a.000000.jsonl",
    ".checkpoint",
]


@pytest.mark.parametrize("command", DIRECTORY_CASES)
@settings(max_examples=2, phases=[Phase.generate])
@given(
    st.dictionaries(
        st.tuples(st.sampled_from(DIRECTORIES), st.sampled_from(NAMES)), st.text(), min_size=8
    )
)
def test_untracked_files_stay(stored, corpus, tmp_path_factory, command, untracked_files):
    shutil.copytree(corpus, "pairs", dirs_exist_ok=True)
    out = tmp_path_factory.mktemp("own") / "out"
    for name, text in untracked_files.items():
        write_file(out / "".join(name), text)
    before = read_directory(out)
    for _ in range(2):
        run_cli(*DIRECTORY_COMMANDS[command], out)
        assert read_directory(out).items() > before.items()


@pytest.mark.parametrize("command", DIRECTORY_CASES)
def test_a_changed_output_is_kept_until_overwrite(stored, corpus, command):
    shutil.copytree(corpus, "pairs")
    run_cli(*DIRECTORY_COMMANDS[command], "out")
    file = max(f for f in (stored / "out").rglob("[!.]*") if f.is_file())
    file.write_text("corrected")
    write_file(stored / "notes.txt", "A new text came.")
    write_file(stored / "out" / "mine.txt", "mine")
    assert_refused(f"{file.name} has been changed", *DIRECTORY_COMMANDS[command], "out")
    assert file.read_text() == "corrected"
    run_cli(*DIRECTORY_COMMANDS[command], "out", "--overwrite")
    assert file.read_bytes() != b"corrected" and (stored / "out" / "mine.txt").exists()


@pytest.mark.parametrize("command", FILE_COMMANDS)
def test_a_single_file_needs_overwrite(stored, command):
    file, line = (
        write_file(stored / "out.jsonl", "mine"),
        [*FILE_COMMANDS[command], "-o", "out.jsonl"],
    )
    assert_refused("out.jsonl exists", *line)
    file.chmod(0o444)
    assert_refused("read-only", *line, "--overwrite")
    assert file.read_text() == "mine"
    file.chmod(0o644)
    run_cli(*line, "--overwrite")
    assert file.read_text().startswith("{")


def test_overwrite_spares_an_input_under_any_name(stored):
    (stored / "link.conllu").symlink_to("plays.conllu")
    for command in ("tag", "evaluate"):
        assert_refused("input", command, "plays.conllu", "-o", "link.conllu", "--overwrite")
    assert_refused(
        "also an input", "adapt", "plays.conllu", "-p", "fast", "-o", "fast", "--overwrite"
    )
    assert read_directory(stored)[Path("plays.conllu")] == (FORMAT_1 / "plays.conllu").read_bytes()


def test_standard_input_is_an_input_too(here, monkeypatch):
    file = write_file(here / "f.tsv", "She left.")
    with file.open() as stream, pytest.raises(ValencyError, match="also an input"):
        monkeypatch.setattr(sys, "stdin", stream)
        OutputFile(file, [Path("-")], overwrite=True)


@pytest.mark.parametrize("output", ["out", "out.jsonl"])
def test_empty_standard_input_empties_nothing(here, output):
    run_cli("tag", "-o", output, input="She left.")
    before = read_directory(here)
    assert_refused("is empty", "tag", "-o", output, "--overwrite", input="")
    assert read_directory(here).keys() == before.keys() and b"leave" in b"".join(
        read_directory(here).values()
    )


def test_a_directory_is_locked(here):
    with OutputDirectory(Destination(here / "out"), []):
        assert_refused("another run is writing here", "tag", "She left.", "-o", "out")
    run_cli("tag", "She left.", "-o", "out")


def test_a_superseded_file_that_changes_during_the_run_stays(here):
    with OutputDirectory(Destination(here / "out"), []) as directory:
        for name in ("changed", "intact"):
            directory.write(name, b"old", ["job"])
        directory.superseded = ["changed", "intact"]
        with directory.publish_files(["job"]):
            write_file(here / "out" / "changed", "mine")
    assert [file.name for file in (here / "out").glob("[!.]*")] == ["changed"]
