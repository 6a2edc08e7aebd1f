"""`search`, `stats` and `lookup`."""

import json
import shutil

import pandas
import pytest
from helpers import FORMAT_1, assert_refused, parse_tsv, run_cli, write_file

from spacy_valency import Lexicon, ValencyError
from spacy_valency.lexicon.functors import FUNCTORS
from spacy_valency.neural.runtime.inventory import read_functors
from spacy_valency.util.storage import load_bundled


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tagged")
    run_cli(
        "tag",
        "Ann runs a shop. Bob runs a bank. Ann ran to the river. She told him the news.",
        "-o",
        directory / "a.jsonl",
    )
    run_cli("tag", "The dog ran to the gate. " * 9, "-o", directory / "b.jsonl")
    return directory / "a.jsonl", directory / "b.jsonl"


def test_search(results, en):
    def search_lemmas(*options):
        return [
            json.loads(line)["verb"]
            for line in run_cli("search", results[0], "-f", "jsonl", *options).splitlines()
        ]

    frame = Lexicon.load("en")[en("She told him the news.")[1]._.frame]
    assert search_lemmas("--lemma", "run") == ["runs", "runs", "ran"]
    assert search_lemmas("--frame", en("Ann runs a shop.")[1]._.frame) == ["runs", "runs"]
    assert (
        search_lemmas("--functor", "addr")
        == search_lemmas("--class", frame.synsemclass.id)
        == ["told"]
    )
    assert search_lemmas("--min-score", "1") == [] and len(search_lemmas("--limit", "2")) == 2


def test_stats(results):
    senses = parse_tsv(run_cli("stats", results[0], "--lemma", "run", "--functor", "ACT"))
    assert (list(senses["count"]), senses.fillers[0]) == ([2, 1], "ann 1, bob 1")
    top = parse_tsv(run_cli("stats", results[0], "--against", results[1])).iloc[0]
    assert (top.lemma, top.log_likelihood) == ("run", pytest.approx(6.99, abs=0.01))


def test_search_on_text_that_is_not_tagged(tmp_path):
    (tmp_path / "a.txt").write_text("Plain words.")
    with pytest.raises(ValencyError, match="a.txt, line 1: .*Tag the text first"):
        run_cli("search", tmp_path / "a.txt")


def test_search_on_a_record_that_lost_its_text(results, tmp_path):
    (tmp_path / "a.jsonl").write_text(
        json.dumps(json.loads(results[0].read_text()) | {"text": None})
    )
    with pytest.raises(ValencyError, match="a.jsonl, line 1"):
        run_cli("search", tmp_path)


def test_repeated_and_unknown_options(results):
    table = parse_tsv(run_cli("stats", results[0], "--lemma", "run", "--lemma", "tell"))
    assert set(table.lemma) == {"run", "tell"}
    assert "fillers" in run_cli("stats", results[0], "--against", results[1], "--functor", "ACT")
    for command in ("search", "stats"):
        assert_refused("Did you mean ADDR", command, results[0], "--functor", "ADR")


def test_a_text_counts_once(here):
    write_file(here / "in" / "a.txt", "She sold it.")
    run_cli("tag", "in", "-o", "out")
    run_cli("tag", "in", "-o", "out", "-f", "spacy")
    (here / "in" / "a.txt").rename(here / "in" / "b.txt")
    run_cli("tag", "in", "-o", "out")
    shutil.copy("out/b.txt.000000.jsonl", "out/copy.jsonl")
    assert list(parse_tsv(run_cli("stats", "out"))["count"]) == [1]


def test_a_sense_with_another_releases_gloss_counts_in_one_row(here):
    run_cli("tag", "She sold it.", "-o", "new.jsonl")
    record = json.loads(run_cli("tag", "He sold it."))
    record["verbs"][0]["gloss"] = "an earlier gloss"
    write_file(here / "old.jsonl", json.dumps(record))
    assert list(parse_tsv(run_cli("stats", "new.jsonl", "old.jsonl"))["count"]) == [2]


def test_rolesets(here):
    run_cli("tag", "She texted him. He runs a shop. We ran home.", "-o", "a.jsonl")
    assert list(parse_tsv(run_cli("search", "a.jsonl", "--roleset", "run.02")).verb) == ["ran"]
    assert set(parse_tsv(run_cli("stats", "a.jsonl")).roleset) == {"text.01", "run.01", "run.02"}
    assert list(parse_tsv(run_cli("search", FORMAT_1 / "shards", "--roleset", "sell.01")).verb) == [
        "sold"
    ]


@pytest.mark.parametrize("lang", ["en", "cs"])
def test_every_functor_is_explained(lang):
    assert set() < set(read_functors(load_bundled(lang))) <= set(FUNCTORS)


@pytest.mark.parametrize("command", ["search", "stats", "events"])
def test_a_table_shows_the_gloss(results, command):
    gloss = Lexicon.load("en")["ev-w2806f6"].gloss
    assert gloss in run_cli(command, results[0], "--lemma", "run", "--limit", 1, "-f", "table")


@pytest.fixture
def deals(here):
    texts = "The bank that acquired Redstone Motors grew.", "A farmer acquired the old brewery."
    run_cli("tag", *texts, "It was acquired.", "-o", "deals.jsonl")
    return here / "deals.jsonl"


@pytest.mark.parametrize("role", ["ACT", "arg0", "agent"])
def test_search_asks_for_a_roles_filler(deals, role):
    table = parse_tsv(run_cli("search", deals, "--lemma", "acquire", "--role", role))
    assert list(table.iloc[:, -1]) == ["The bank", "A farmer"]


def test_search_by_a_fillers_words(deals):
    def list_patients(words):
        printed = run_cli("search", deals, "--role", f"PAT={words}", "-f", "jsonl")
        return [json.loads(line)["PAT"] for line in printed.splitlines()]

    assert list_patients("OLD  brew*") == ["the old brewery"] and list_patients("brew") == []
    assert_refused("Did you mean", "search", deals, "--role", "PTA=x")


def test_the_event_table_as_a_spreadsheet(deals):
    run_cli("tag", "=1+1 koupil žlutý dům.", "-l", "cs", "-o", "cs.jsonl")
    run_cli(
        "events", deals, "cs.jsonl", "--lemma", "acquire", "--lemma", "koupit", "-o", "events.csv"
    )
    table = pandas.read_csv("events.csv")
    assert list(table.PAT) == ["Redstone Motors", "the old brewery", "It", "žlutý dům"]
    assert table.columns[0] == "source" and list(table.columns).index("ACT") == 19
    assert not any(str(cell).startswith("=") for cell in table.values.flat)
    assert_refused("exists", "events", deals, "-o", "events.csv")
    assert_refused("also an input", "events", deals, "-o", deals, "--overwrite")


def test_records_of_format_1_make_events_of_their_heads():
    (event,) = parse_tsv(run_cli("events", FORMAT_1 / "shards", "--lemma", "sell")).itertuples()
    assert (event.PAT, pandas.isna(event.negated)) == ("car", True) and event.gloss
