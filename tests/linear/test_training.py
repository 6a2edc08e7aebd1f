"""Training the papers' models."""

import pickle

import numpy as np
import pytest
import spacy
from helpers import CONFIGS, list_frames, run_cli
from vowpalwabbit import PredictionType

from spacy_valency import ValencyError
from spacy_valency.linear.training.vowpal import (
    Choice,
    export_weights,
    format_vw_lines,
    train_workspace,
)
from spacy_valency.training.config import read_config


@pytest.mark.slow
def test_czech_per_lemma(train):
    doc = spacy.load(train("per-lemma", lang="cs"))("Pekař se bál psa. Pekař vedl k lesu.")
    assert list_frames(doc) == ["sample-bát-pat", "sample-vést-dir3"]


@pytest.mark.slow
def test_a_spacy_pipeline_as_the_parser(train):
    nlp = spacy.load(train("paper", "--parser", train("per-lemma")))
    assert list_frames(nlp("The baker ran the school.")) == ["sample-run-pat"]


@pytest.mark.slow
@pytest.mark.skipif(not spacy.util.is_package("en_core_web_sm"), reason="needs en_core_web_sm")
def test_en_core_web_sm_as_the_parser(train):
    nlp = spacy.load(train("paper", "--parser", "en_core_web_sm"))
    assert list_frames(nlp("The baker has put the trip off.")) == ["sample-put-pat"]


def test_the_scorer_agrees_with_vowpal_wabbit():
    words, ids = ["12:30", "a|b", "a b", "7", "100%", "žluť", "tab\t"], ["f:1", "f|2", "3"]
    choices = [
        Choice(
            "x",
            {"self": [f"w={word}"], "child": [f"w={other}"]},
            ids,
            (i + j) % 3,
            [j == 0, j == 1, False],
        )
        for i, word in enumerate(words)
        for j, other in enumerate(words)
    ]
    settings = read_config(CONFIGS / "paper.cfg")["model"] | {"bits": 16}
    workspace = train_workspace(choices, settings)
    weights = export_weights(workspace)
    for choice in choices:
        examples = workspace.parse(format_vw_lines(choice))
        workspace.predict(examples, PredictionType.MULTICLASS)
        costs = np.array([example.get_partial_prediction() for example in examples[1:]])
        workspace.finish_example(examples)
        scores = weights.score_frames(choice.features, ids, choice.linked)
        assert np.ptp(scores) > 0
        assert scores - scores[0] == pytest.approx(costs[0] - costs, abs=1e-4)


@pytest.mark.parametrize("model", ["paper", pytest.param("per-lemma", marks=pytest.mark.slow)])
def test_the_models_learn_the_sample(train, model):
    nlp = spacy.load(train(model))
    doc = nlp(
        "The baker ran the school. The baker has run to the gate. The driver gave the plan up."
    )
    assert list_frames(doc) == ["sample-run-pat", "sample-run-dir3", "sample-give-pat"]
    assert 0.5 < doc[2]._.frame_score < sum(p for _, p in doc[2]._.frame_candidates) <= 1
    with pytest.raises(ValencyError, match="finds no arguments"):
        _ = doc[2]._.frame_args
    assert list_frames(pickle.loads(pickle.dumps(nlp))(doc.text)) == list_frames(doc)
    assert list_frames(nlp("")) == []


@pytest.mark.slow
def test_parses_are_cached_between_runs(train, corpus):
    directory = train("paper")
    before = {file: file.stat().st_mtime_ns for file in (directory.parent / "parses").iterdir()}
    run_cli(
        "train",
        CONFIGS / "paper.cfg",
        corpus,
        "-l",
        "en",
        "-o",
        directory.parent / "again",
        "--set",
        "model.bits=8",
    )
    assert len(before) == 2
    assert {
        file: file.stat().st_mtime_ns for file in (directory.parent / "parses").iterdir()
    } == before


def test_an_unknown_parser(train):
    with pytest.raises(ValencyError, match="not a UDPipe file"):
        train("paper", "--parser", "nonesuch")


def test_training_never_replaces_a_foreign_directory(corpus, tmp_path):
    (tmp_path / "config.cfg").write_text("mine")
    with pytest.raises(ValencyError, match="config.cfg exists but is not listed"):
        run_cli("train", CONFIGS / "paper.cfg", corpus, "-l", "en", "-o", tmp_path)
