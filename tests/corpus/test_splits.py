"""Which set, and which language, a file is of."""

import re

import pytest
from helpers import CASES, assert_refused, make_conllu, run_cli, write_file

from spacy_valency.corpus.gold import list_languages, read_set
from spacy_valency.corpus.splits import assign_split


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("wsj_0201.treex.gz", "train"),
        ("23/wsj_2300.treex.gz", "test"),
        ("train/wsj_2401.treex", "dev"),
        ("wsj_0001.treex", "other"),
        ("tamw/train-3/a.t.gz", "train"),
        ("dtest/a.t.gz", "dev"),
        ("etest/a.t.gz", "test"),
        ("a.t.gz", "train"),
        ("valency-news.conllu", "train"),
        *((f"a_{name}.conllu", "dev") for name in ("valid", "val", "Validation", "devel")),
        *((f"a-{name}.conllu", "test") for name in ("eval", "heldout", "held-out", "TESTING")),
        ("en_ewt-ud-dev.conllu", "dev"),
    ],
)
def test_sets(tmp_path, name, expected):
    source = tmp_path / "my-test-corpus"
    assert assign_split(source / name, source, "s") == expected


def test_the_parts_of_a_recording_stay_in_one_set(tmp_path):
    def list_splits(recording):
        names = (f"pdtsc_{recording:03}_{part}-s1" for part in ("1.00", "1.01", "2.03"))
        return {assign_split(tmp_path / "a.umr", tmp_path, n) for n in names}

    splits = [list_splits(recording) for recording in range(400)]
    assert all(len(names) == 1 for names in splits)
    assert 10 < splits.count({"dev"}) < 35


@pytest.mark.parametrize("source", ["Test", "Test/a.conllu"])
def test_a_sets_directory_counts_and_is_printed(here, source):
    write_file(here / "Test" / "a.conllu", make_conllu("We left/Frame=a"))
    assert re.search("en +test +a.conllu", run_cli("convert", source, "out"))


def test_a_prefix_does_not_override_the_language(here):
    run_cli("convert", CASES / "it_news-train.conllu", "out", "-l", "en")
    assert list_languages(here / "out") == ["en"]


def test_a_directory_of_two_languages(here):
    for file in (CASES / "it_news-train.conllu", CASES / "vallex45" / "cs_old-test.conllu"):
        write_file(here / "in" / file.name, file.read_text("utf-8"))
    run_cli("convert", "in", "out", "-l", "en")
    assert read_set(here / "out", "cs", "test")[0].verbs[0].frame == "v-w127f1"
    assert len(read_set(here / "out", "en", "train")) == 2
    assert_refused("Pass --lang cs", "convert", "in/cs_old-test.conllu", "other", "-l", "en")
