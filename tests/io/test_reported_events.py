"""Rows of the event table that users found to be wrong."""

import json

import pytest
from helpers import CASES

from spacy_valency import event_rows


def read_cases():
    for case in map(json.loads, (CASES / "events.jsonl").read_text("utf-8").splitlines()):
        yield pytest.param(case, id=case["kind"])


@pytest.mark.parametrize("case", list(read_cases()))
def test_event_row_has_the_expected_cells(request, case):
    rows = event_rows(request.getfixturevalue(case["lang"])(case["text"]), all_columns=True)
    expected = [case["expected"]] if case["expected"] else []
    names = case["expected"] or ()
    cells = [
        {name: row.get(name) for name in names} for row in rows if row["lemma"] == case["lemma"]
    ]
    assert cells == expected
