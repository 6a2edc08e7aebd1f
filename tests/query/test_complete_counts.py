"""Queries count complete results, and each text once."""

import json

import pytest
from filelock import FileLock
from helpers import FORMAT_1, assert_refused, parse_tsv, read_directory, run_cli, write_file

from spacy_valency import ValencyError
from spacy_valency.batch import shard_directory, shards, tagging

SENTENCES = "".join(f"She sold {n} cars.\n\n" for n in range(2000))


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    for module in (shards, tagging):
        monkeypatch.setattr(module, "SHARD_CHARS", 10_000)


def count_verbs(*arguments):
    return parse_tsv(run_cli("stats", *arguments))["count"].sum()


def test_an_unfinished_directory_is_refused_until_it_is_resumed(here, monkeypatch):
    write_file(here / "a.txt", SENTENCES)
    write_shard = shard_directory.ShardDirectory.write

    def write_one_shard(self, *arguments):
        write_shard(self, *arguments)
        raise MemoryError

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(shard_directory.ShardDirectory, "write", write_one_shard)
        run_cli("tag", "a.txt", "-o", "all/out", "-j", 1)
    run_cli("tag", write_file(here / "b.txt", "He ran."), "-o", "all/out")
    for path in ("all", "all/out", "all/out/a.txt.000000.jsonl"):
        assert_refused("resume it with `spacy-valency tag a.txt -o all/out -j 1`", "stats", path)
    run_cli("tag", "a.txt", "-o", "all/out", "-j", 1)
    assert count_verbs("all") == 2001


def test_a_locked_directory_is_refused(here):
    run_cli("tag", "She left.", "-o", "out")
    with FileLock(here / "out" / ".spacy-valency.lock"):
        assert_refused("still running", "search", "out")


@pytest.mark.parametrize("output", ["out", "out.jsonl"])
def test_no_part_of_a_file_that_fails_is_published(here, output):
    write_file(here / "in" / "a.txt", SENTENCES * 2 + "x" * 10_001)
    write_file(here / "in" / "b.txt", "He ran.")
    with pytest.raises(ValencyError, match="a.txt, line 8001"):
        run_cli("tag", "in", "-o", output, "-j", 1)
    assert count_verbs(output) == 1 and not list(here.glob("out/a.txt*"))


def test_a_failed_files_shards_are_reused_once_it_is_corrected(here):
    write_file(here / "a.txt", SENTENCES * 2 + "x" * 10_001)
    assert_refused("a word of over", "tag", "a.txt", "-o", "out", "-j", 1)
    (first_shard,) = here.glob("out/.*/a.txt.000000.jsonl")
    inode = first_shard.stat().st_ino
    write_file(here / "a.txt", SENTENCES * 2)
    for output in ("out", "expected"):
        run_cli("tag", "a.txt", "-o", output, "-j", 1)
    assert (here / "out" / first_shard.name).stat().st_ino == inode
    assert read_directory(here / "out") == read_directory(here / "expected")


def test_a_docbin_gives_the_same_rows_as_json_lines(here):
    write_file(here / "a.txt", "She sold the car.\n\nNo verbs here.")
    write_file(here / "b.txt", "We left.\n\nShe gave up.\n\nHe gave the book to Ann.")
    for name in ("a.jsonl", "a.spacy", "b.jsonl", "b.spacy"):
        run_cli("tag", f"{name[0]}.txt", "-l", "en", "-o", name)
    for filters, lines in [
        (["--functor", "addr"], [5]),
        (["--lemma", "Give", "--phrasal"], [3, 5]),
        (["--lemma", "leave", "--lemma", "give up", "--functor", "ACT"], [1, 3]),
    ]:
        found = run_cli("search", "b.spacy", *filters)
        assert found == run_cli("search", "b.jsonl", *filters)
        assert parse_tsv(found).line.tolist() == lines
    for query in (["stats", "-l", "en"], ["stats", "--by", "source"], ["search"]):
        assert run_cli(*query, "a.spacy") == run_cli(*query, "a.jsonl")
    assert round(parse_tsv(run_cli("stats", "a.spacy", "-l", "en")).per_million[0]) == 142_857


def test_one_text_in_two_formats_counts_once(here):
    write_file(here / "a.txt", "She sold the car.\n\nHe ran.")
    for name in ("out/a.jsonl", "out/a.spacy", "shards/"):
        run_cli("tag", "a.txt", "-o", name)
    assert count_verbs("out") == count_verbs("out/a.jsonl", "out/a.spacy", "shards") == 2
    run_cli("tag", "a.txt", "-o", "other.jsonl", "-p", FORMAT_1 / "fast")
    assert_refused("two versions of the same text", "stats", "out", "other.jsonl")


def test_texts_that_only_start_alike_both_count(here):
    run_cli("tag", "We left.", "He ran.", "-o", "a.jsonl")
    run_cli("tag", "We left.", "She sang.", "-o", "b.jsonl")
    assert count_verbs("a.jsonl", "b.jsonl") == 4


@pytest.mark.parametrize("command", ["search", "events", "stats"])
def test_an_unknown_name_is_refused(here, command):
    run_cli("tag", "She sold it and zorbled him.", "-l", "en", "-o", "a.jsonl")
    assert_refused("'purchse'. Did you mean purchase", command, "a.jsonl", "--lemma", "purchse")
    assert_refused("'sell.77'", command, "a.jsonl", "--roleset", "sell.77")
    assert_refused("'ev-w0f0'", "search", "a.jsonl", "--frame", "ev-w0f0")
    lemma = json.loads((here / "a.jsonl").read_text())["verbs"][1]["lemma"]
    assert lemma in run_cli(command, "a.jsonl", "--lemma", lemma)
    assert run_cli(command, "a.jsonl", "--lemma", "buy") == ""


def test_the_event_table_shows_each_slot_of_the_frame(here):
    run_cli("tag", "She put the book on the shelf.", "-o", "a.jsonl")
    table = run_cli("events", "a.jsonl", "-f", "table")
    assert "DIR3" in table and "on the shelf" in table
