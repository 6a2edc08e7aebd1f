import csv
import json
import unicodedata
from pathlib import Path

import pandas
import pytest
import spacy
from helpers import assert_refused, run_cli
from hypothesis import given
from hypothesis import strategies as st

from spacy_valency.corpus.review import mark_verb, read_review
from spacy_valency.evaluation.review_scores import compute_interval

TEXT = (
    '- She runs the café, "Élan"; he left. They sold the mill. We yeeted the ball. '
    "Anna plays chess. The dog barked."
)


@pytest.fixture
def table(here):
    """Return the rows for all the verbs of `TEXT`, by lemma."""
    run_cli("tag", "-t", TEXT, "-o", "a.jsonl")
    run_cli("review", "a.jsonl", "--sample", 100, "-o", "review.csv")
    return read_table("review.csv").set_index("lemma", drop=False)


def read_table(path):
    return pandas.read_csv(path, dtype=str, keep_default_na=False)


def evaluate_review(table, **options):
    table.to_csv("filled.csv", index=False, **options)
    return json.loads(run_cli("evaluate", "filled.csv", "--json"))


def test_a_row_has_its_context_numbered_candidates_and_an_empty_choice(table, en):
    row, verb = table.loc["sell"], en("They sold the mill.")[1]._
    assert (row.context, row.choice) == ("They [[sold]] the mill.", "")
    assert row.candidates.startswith(f"1. {verb.frame} {verb.frame_gloss} [ACT")
    assert_refused("no row has a choice", "evaluate", "review.csv")
    assert_refused("exists", "review", "a.jsonl", "-o", "review.csv")


def test_verbs_are_picked_by_seed_score_or_filter(table):
    def pick_lemmas(*options):
        run_cli("review", "a.jsonl", *options, "-o", "b.csv", "--overwrite")
        return list(read_table("b.csv").lemma)

    assert (
        pick_lemmas("--sample", 3)
        == list(table.lemma[:3])
        != pick_lemmas("--sample", 3, "--seed", 1)
    )
    assert pick_lemmas("--no-frame") == list(table[table.score == ""].lemma) != []
    scores = table[table.score != ""].score.astype(float).sort_values()
    assert pick_lemmas("--max-score", scores.iloc[1], "--limit", 5) == list(scores.index[:2])
    assert pick_lemmas("--lemma", "sell", "--sample", 5) == ["sell"]
    assert list(read_table("b.csv").selection) == ["filtered"]


def test_evaluate_counts_only_the_choices_and_tells_a_biased_sample(table):
    table = table.loc[["sell", "leave", "run", "bark", "play"]]
    table["choice"] = ["1", "1", "2", "-", ""]
    report = evaluate_review(table)
    assert (report["verbs"], report["bias"]) == (4, None)
    assert report["systems"]["bundled"] == pytest.approx(
        {"accuracy": 50, "low": 15, "high": 85}, abs=0.01
    )
    assert "no choice" in evaluate_review(table[::-1])["bias"]
    table["selection"] = "filtered"
    assert evaluate_review(table)["bias"] and "No random sample" in run_cli(
        "evaluate", "filled.csv"
    )


@pytest.mark.parametrize(
    "options",
    [
        {"sep": ";", "lineterminator": "\r\n", "encoding": "utf-8-sig"},
        {"sep": "\t", "quoting": csv.QUOTE_ALL},
        {"columns": ["lang", "selection", "choice", "candidates", "context"]},
    ],
)
def test_a_spreadsheet_may_save_it_in_its_own_way(table, options):
    table["choice"] = "1"
    table = table[table.candidates != ""]
    expected = evaluate_review(table)
    changed = table.assign(
        choice=" 1.0", context=[unicodedata.normalize("NFD", c) for c in table.context]
    )
    # A row of notes under the header is no skipped verb.
    notes = pandas.DataFrame([{"context": "(text)"}])
    assert evaluate_review(pandas.concat([notes, changed]), **options) == expected
    assert expected["systems"]["bundled"]["accuracy"] == 100


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("choice", "99", "line 2: the choice is 99"),
        ("choice", "1,2", "line 2: the choice '1,2' is no single"),
        ("choice", "ev-w0f0", "line 2: the lexicon has no frame 'ev-w0f0'"),
        ("lang", "news", "line 2: the lang 'news' is no language"),
        ("context", "They sold it.", "line 2: the context must have one verb"),
    ],
)
def test_a_wrong_cell_is_named(table, column, value, message):
    table.loc[["sell"]].assign(**{"choice": "1", column: value}).to_csv("bad.csv", index=False)
    assert_refused(message, "evaluate", "bad.csv")


@given(*[st.text('ab []"=-', max_size=8)] * 2)
def test_any_context_reads_back_with_its_verb(tmp_path_factory, before, after):
    path = tmp_path_factory.getbasetemp() / "context.csv"
    context = mark_verb(f"{before} ", "runs", f" {after}")
    pandas.DataFrame([{"context": context, "candidates": "", "choice": "-", "lang": "en"}]).to_csv(
        path
    )
    (sentence,) = read_review(Path(path)).sentences
    assert sentence.forms[sentence.verbs[0].token] == "runs"


@given(st.integers(1, 500), st.floats(0, 1))
def test_the_interval_holds_the_proportion(total, fraction):
    low, high = compute_interval(hit_count := int(total * fraction), total)
    assert 0 <= low <= hit_count / total + 1e-9 and hit_count / total - 1e-9 <= high <= 1


@pytest.mark.slow
def test_adapt_learns_a_new_frame_and_only_from_the_reviewed_verbs(table):
    table.loc["play", "choice"] = "play.board: compete in a board game"
    table.to_csv("filled.csv", index=False)
    assert "Learnt 1 of 1" in run_cli(
        "adapt",
        "filled.csv",
        "-o",
        "out",
        "--set=training.least_steps=60",
        "--set=rehearsal.general=4",
        "--set=rehearsal.variants=8",
        "--set=rehearsal.contrasts=4",
    )
    verb = spacy.load("out")("Anna plays chess.")[1]._
    assert (verb.frame, verb.frame_gloss) == ("play.board", "compete in a board game")
