"""`stats --by`."""

import math

import pandas
import pytest
from helpers import assert_refused, parse_tsv, run_cli, write_file
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from typer.testing import CliRunner

from spacy_valency.cli import app
from spacy_valency.query.stats import _compute_log_ratio

MANAGE = "ev-w2806f6"


@pytest.fixture
def genres(here):
    lines = ["$news$,Ann runs a shop."] * 6 + ["=tale,The dog ran to the gate."] * 4
    lines += [
        "=tale,Ann runs a shop.",
        "=tale,We ran out of milk.",
        ",It rains.",
        "$news$,Hello all.",
    ]
    run_cli("tag", write_file(here / "a.csv", "\n".join(["Genre,text", *lines])), "-o", "a.jsonl")
    return here / "a.jsonl"


def test_counts_frequencies_percentages_and_what_is_typical(genres):
    table = parse_tsv(run_cli("stats", genres, "--lemma", "run", "--by", "genre"))
    news, tale = table[table.frame == MANAGE].itertuples()
    assert (news.genre, news.count, news.words, news.share) == ("$news$", 6, 26, 100)
    assert (tale.genre, tale.count, tale.share) == ("'=tale", 1, 20)
    assert news.per_million == pytest.approx(6e6 / 26)
    assert (news.typical, tale.typical) == ("more", "less")
    assert news.log_ratio == pytest.approx(-tale.log_ratio) and 1.5 < news.log_ratio < math.log2(5)
    assert list(table["count"]) == [6, 1, 0, 4]


def test_phrasal_forms_count_with_their_verb(genres):
    table = parse_tsv(run_cli("stats", genres, "--lemma", "run", "--phrasal"))
    assert dict(zip(table.lemma, table.share))["run_out"] == pytest.approx(100 / 12)


def test_corpora_are_named_readably(genres, here):
    run_cli("tag", "She runs a bank.", "-o", "old/b.jsonl.gz")
    run_cli("tag", "She runs a bank.", "-o", "new/b.jsonl")

    def list_group_names(*inputs):
        return set(parse_tsv(run_cli("stats", *inputs, "--by", "corpus", "--lemma", "run")).corpus)

    assert list_group_names(genres, "old/b.jsonl.gz") == {"a", "b"}
    assert (
        list_group_names("old/b.jsonl.gz", "new/b.jsonl")
        == list_group_names("old", "new/")
        == {"old", "new"}
    )


def test_a_threshold_says_what_it_dropped(genres):
    printed = CliRunner().invoke(app, ["stats", str(genres), "--lemma", "run", "--min-score", "1"])
    assert "dropped 11 of 11 verbs" in printed.stderr


def test_unknown_metadata_lists_the_choices(genres):
    assert_refused("--by year: .*Genre, class, corpus", "stats", genres, "--by", "year")


def test_a_table_and_a_chart(genres, here):
    run_cli("stats", genres, "--lemma", "run", "--by", "genre", "-o", "a.tsv", "--chart", "a.svg")
    assert len(pandas.read_csv("a.tsv", sep="\t")) == 4
    labels = "".join(etree.parse("a.svg").getroot().itertext())
    assert "$news$" in labels and MANAGE in labels
    assert_refused("svg, .png or .pdf", "stats", genres, "--chart", "a.gif")


@given(st.integers(0, 99), st.integers(0, 99), st.integers(1, 99), st.integers(1, 9999))
def test_the_effect_has_the_sign_of_the_difference(hits, others, misses, other_misses):
    total, other_total = hits + misses, others + other_misses
    difference = hits * other_total - others * total
    if difference:
        assert _compute_log_ratio((hits, total, others, other_total)) * difference > 0
