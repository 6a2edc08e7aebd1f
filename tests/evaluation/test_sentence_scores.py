"""Metrics and significance, on cases with known answers."""

from collections import Counter

import pytest
import spacy

from spacy_valency.corpus.gold import extract_words
from spacy_valency.corpus.sentence import ELIDED, GoldVerb, Sentence, join_words
from spacy_valency.doc.codec import store_predicates
from spacy_valency.doc.predicate import Argument, Predicate
from spacy_valency.evaluation.bootstrap import compute_p_value
from spacy_valency.evaluation.sentence_scores import SentenceScores, compute_metrics, score_sentence


def compute_scores(gold_verbs, predicted, annotates, **fields):
    """`predicted` gives each token's frames, best first, and its arguments' tokens."""
    doc = spacy.blank("en")("a b c d e f")
    verbs = {
        2 * i: Predicate(
            doc[i].text,
            "x",
            ids,
            [0.8, 0.2][: len(ids)],
            "ACT",
            arguments=[Argument("ACT", 2 * (j - i)) for j in args],
            capabilities=frozenset(["arguments"]),
        )
        for i, (ids, args) in predicted.items()
    }
    store_predicates(doc, verbs)
    return compute_metrics(
        [
            score_sentence(
                Sentence("s", "en", doc.text, extract_words(doc), gold_verbs, annotates, **fields),
                doc,
                None,
            )
        ]
    )


def test_the_papers_metrics():
    gold = [
        GoldVerb(0, "x", "f", [(5, "ACT")]),
        GoldVerb(1, "x", "f", [(5, "ACT")]),
        GoldVerb(2, "x", "f"),
    ]
    predicted = {0: (["f"], [5]), 1: (["g", "f"], [4]), 3: (["f"], []), 4: (["f"], [])}
    scores = compute_scores(gold, predicted, ["verbs", "frames", "arguments"], unplaced=[ELIDED])
    expected = {
        "unlabelled_f1": 400 / 7,
        "labelled_f1": 200 / 7,
        "strict_labelled_f1": 25,
        "total_accuracy": 50,
        "classifier_accuracy": 0,
        "argument_f1": 50,
        "frame_and_slots": 100 / 3,
        "calibration_error": 55,
    }
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_a_umr_frame_is_correct_anywhere_in_its_alignment():
    gold = [GoldVerb(1, "x", "f", within=[0, 1]), GoldVerb(2, "x", "f", within=[2])]
    scores = compute_scores(gold, {0: (["f"], []), 5: (["f"], [])}, ["frames"])
    assert (scores["frames_right"], scores["labelled_f1"]) == (50, None)


def test_ignored_words_are_not_scored():
    scores = compute_scores(
        [GoldVerb(0, "x")], {0: ([], []), 1: ([], [])}, ["verbs"], ignored_tokens=[1]
    )
    assert (scores["lemma_f1"], scores["labelled_f1"]) == (100, None)


def test_the_bootstrap_tells_a_gain_from_noise():
    def make_scores(correct_count):
        return [
            SentenceScores(Counter({"right": i < correct_count, "found frames": 1}))
            for i in range(200)
        ]

    probabilities = [
        compute_p_value(make_scores(n), make_scores(100), "total_accuracy") for n in (120, 101, 100)
    ]
    assert probabilities[0] < 0.01 and 0.2 < probabilities[1] < 0.5 and probabilities[2] == 1


def test_a_tokenizer_that_changes_the_text(cs):
    gold = Sentence("s", "cs", *join_words((w, True) for w in "Přišel abych koupil chleba".split()))
    gold.verbs, gold.annotates = [GoldVerb(0, "přijít"), GoldVerb(2, "koupit")], ["verbs"]
    assert (
        compute_metrics([score_sentence(gold, cs("Přišel aby bych koupil chleba"), None)])[
            "lemma_f1"
        ]
        == 100
    )
