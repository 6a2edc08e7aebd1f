"""Floors on the bundled models' accuracy, on the model-labelled sentences of the benchmark."""

import re
from collections import defaultdict
from statistics import mean

import pytest
from helpers import ROOT

from spacy_valency import event_rows
from spacy_valency.lexicon.frame import get_base

KNOWN_FAILURES = {"en": {"noun like a verb": 0.7}, "cs": {}}


def is_correct(nlp, bracketed_text, expected):
    """Whether the verb in brackets has the `expected` roleset, or else that base lemma."""
    doc, start = nlp(re.sub(r"[][]", "", bracketed_text)), bracketed_text.index("[")
    verb = doc.char_span(start, start + 1, alignment_mode="expand")[0]._
    if "." in expected:
        return verb.frame_roleset == expected
    return get_base(verb.frame_lemma or "-") == get_base(expected)


@pytest.mark.parametrize(("lang", "min_mean"), [("en", 0.91), ("cs", 0.95)])
def test_no_category_falls_below_its_floor(request, lang, min_mean):
    nlp, results = request.getfixturevalue(lang), defaultdict(list)
    lines = (ROOT / "benchmarks" / "kinds.tsv").read_text("utf-8").splitlines()
    for category, row_lang, text, expected in (
        line.split("\t") for line in lines if line[0] != "#"
    ):
        if row_lang == lang:
            results[category].append(is_correct(nlp, text, expected))
    accuracies = {category: mean(values) for category, values in results.items()}
    below_floor = {category: value for category, value in accuracies.items() if value < 0.75}
    assert below_floor == KNOWN_FAILURES[lang] and mean(accuracies.values()) >= min_mean, accuracies


@pytest.mark.parametrize(
    ("kind", "min_accuracy"),
    [("vocative", 0.8), ("double object", 0.8), ("object first", 0.8), ("foreign name", 0.75)],
)
def test_arguments_of_a_hard_kind_are_found(request, kind, min_accuracy):
    results = []
    for line in (ROOT / "benchmarks" / "event_kinds.tsv").read_text("utf-8").splitlines():
        if line.startswith(f"{kind}\t"):
            _, lang, text, lemma, *cells = line.split("\t")
            expected = dict(cell.split("=") for cell in cells) | {"lemma": lemma}
            rows = event_rows(request.getfixturevalue(lang)(text), all_columns=True)
            results.append(any(expected.items() <= row.items() for row in rows))
    assert mean(results) >= min_accuracy
