"""Fillers, modals, negation and governors in the event table."""

import re

import pytest
from helpers import parse_tsv, run_cli
from hypothesis import given
from hypothesis import strategies as st

from spacy_valency import ValencyError, event_rows, render
from spacy_valency.text.brackets import extract_balanced

ENGLISH = [
    (
        '"We will appeal," said Jane Moore, a spokeswoman for the union.',
        "say",
        {"ACT": "Jane Moore"},
    ),
    ("They invited Ann, Bob and Carl.", "invite", {"PAT": "Ann; Bob; Carl"}),
    ("She hired Mark, Paul and Jane.", "hire", {"PAT": "Mark; Paul; Jane"}),
    (
        "He said the course had opened his eyes and inspired him to apply.",
        "say",
        {"EFF": "the course had opened his eyes and inspired him to apply"},
    ),
    ("Acme was bought by Globex in 2019.", "buy", {"ACT": "Globex", "TWHEN": "in 2019"}),
    ("He resigned, according to a report released on Monday.", "release", {"PAT": "a report"}),
    ("At least 30 people attended the meeting.", "attend", {"ACT": "At least 30 people"}),
    ("The firm hired about fifty workers.", "hire", {"PAT": "about fifty workers"}),
    ("She decided to leave.", "decide", {"PAT": "to leave"}),
    (
        'Voters rejected the so-called "bedroom tax".',
        "reject",
        {"PAT": 'the so-called "bedroom tax"'},
    ),
    ("The police won't charge him.", "charge", {"modal": "will", "negated": True}),
    ("He can’t swim.", "swim", {"modal": "can", "negated": True}),
    ("He will have to sell the house.", "sell", {"modal": "have to", "governor": None}),
    ("They are not going to sign it.", "sign", {"modal": "be going to", "negated": True}),
    ("She said that she had to leave.", "leave", {"modal": "have to", "governor": "say"}),
    ("They are going to Prague.", "go", {"modal": None}),
    ("No soldiers were killed.", "kill", {"negated": True}),
    ("The search found nothing.", "find", {"negated": True}),
    ("She said no one came.", "say", {"negated": False}),
    ("No fewer than ten banks failed.", "fail", {"negated": False}),
    ("The firm denied bribing the mayor.", "bribe", {"governor": "deny"}),
    ("She left because it rained.", "rain", {"governor": None}),
]
CZECH = [
    ("Petr Malý, mluvčí radnice, zprávu potvrdil.", "potvrdit", {"ACT": "Petr Malý"}),
    (
        "Rada v pondělí rozhodla o rozpočtu.",
        "rozhodnout",
        {"PAT": "rozpočtu", "TWHEN": "v pondělí"},
    ),
    (
        "Rada rozhodla o rozpočtu v pondělí.",
        "rozhodnout",
        {"PAT": "rozpočtu", "TWHEN": "v pondělí"},
    ),
    ("Nemohli jsme auto prodat.", "prodat", {"modal": "moci", "negated": True}),
    ("Popřel, že auto ukradl.", "ukrást", {"governor": "popřít"}),
]

# The networks miss two of the conjuncts, and run the phrase on over the time.
KNOWN_FAILURES = ("They invited Ann, Bob and Carl.", "Rada rozhodla o rozpočtu v pondělí.")


@pytest.mark.parametrize(
    ("lang", "text", "lemma", "expected"),
    [*(("en", *case) for case in ENGLISH), *(("cs", *case) for case in CZECH)],
)
def test_cells(request, lang, text, lemma, expected):
    if text in KNOWN_FAILURES:
        request.applymarker(pytest.mark.xfail(strict=True))
    (row,) = (r for r in event_rows(request.getfixturevalue(lang)(text)) if r["lemma"] == lemma)
    assert {name: row.get(name) for name in expected} == expected


def test_a_periphrastic_modal_has_a_roleset_and_no_row(en, here):
    text = "He will have to sell the house."
    assert en(text)[2]._.frame_roleset == "have.02"
    assert [row["lemma"] for row in event_rows(en(text))] == ["sell"]
    run_cli("tag", text, "-o", "a.jsonl")
    assert list(parse_tsv(run_cli("events", "a.jsonl")).lemma) == ["sell"]


def test_the_governor_of_a_token(en):
    doc = en("The firm denied bribing the mayor because it feared fines.")
    assert [token._.frame_governor for token in doc._.frame_verbs] == [None, doc[2], None]
    with pytest.raises(ValencyError, match="frame_args"):
        doc[3]._.frame_governor = doc[8]


def test_an_apposition_stays_in_frame_args_and_is_searched(en, here):
    text = "Jane Moore, a spokeswoman, resigned."
    arguments = en(text)[6]._.frame_args
    assert [(a.token.text, a.is_apposition) for a in arguments] == [
        ("Moore", False),
        ("spokeswoman", True),
    ]
    assert (
        "spokeswoman"
        not in re.search("<summary>.*</summary>", render(en(text)), re.S)[0].rpartition(
            "<summary>"
        )[2]
    )
    run_cli("tag", text, "-o", "a.jsonl")
    assert list(parse_tsv(run_cli("search", "a.jsonl", "--role", "ACT=spokeswoman")).ACT) == [
        "Jane Moore"
    ]


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("the union (TUC) met", "the union (TUC", "the union (TUC)"),
        ("a “big deal,” he said", "a “big deal", "a “big deal”"),
        ("„Nový dům“ stojí", "Nový dům“ stojí", "„Nový dům“ stojí"),
        ('he said "we win and they lose"', 'said "we win', "said we win"),
    ],
)
def test_marks_are_completed_or_removed(text, phrase, expected):
    start = text.index(phrase)
    assert extract_balanced(text, start, start + len(phrase)) == expected


@given(st.text('ab ()[]".', max_size=20), st.integers(0, 20), st.integers(0, 20))
def test_a_phrase_is_balanced_and_keeps_its_words(text, first, second):
    start, end = sorted([min(first, len(text)), min(second, len(text))])
    phrase = extract_balanced(text, start, end)
    assert phrase.count("(") == phrase.count(")") and phrase.count("[") == phrase.count("]")
    assert phrase.count('"') % 2 == 0
    assert re.findall("[ab]", phrase) == re.findall("[ab]", text[start:end])


def test_rare_functors_share_a_column_unless_all_are_requested(en, here):
    text = "She spoke softly on Monday."
    (row,), (full_row,) = event_rows(en(text)), event_rows(en(text), all_columns=True)
    assert (row["TWHEN"], row["other"], row.get("MANN")) == ("on Monday", "MANN=softly", None)
    assert (full_row["MANN"], full_row.get("other")) == ("softly", None)
    run_cli("tag", text, "-o", "a.jsonl")
    assert list(parse_tsv(run_cli("events", "a.jsonl")).other) == ["MANN=softly"]
    assert list(parse_tsv(run_cli("events", "a.jsonl", "--all-columns")).MANN) == ["softly"]
