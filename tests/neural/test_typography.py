"""Words that punctuation joins or splits, the scope of negation, and a Doc's own sentences."""

import json
import re

import pytest
from helpers import (
    CASES,
    FIXTURES,
    find_verb,
    list_lemmas,
    list_record_lemmas,
    run_cli,
    summarize_doc,
    tag_to_records,
)
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_valency import verb_rows

CATEGORIES = ("odd-apostrophe", "footnote-mark", "missing-space", "glued-dash", "negation-scope")
# The network takes this verb for a noun.
KNOWN_FAILURES = ("The shop no longer buys or repairs watches.",)


def read_cases():
    for line in (CASES / "reported.jsonl").read_text("utf-8").splitlines():
        if (case := json.loads(line))["kind"] in CATEGORIES:
            yield pytest.param(case["lang"], case["text"], case["verb"], case["expected"])
    for line in (FIXTURES / "typography.tsv").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        _, lang, text, verb, lemma, negated, arguments = line.split("\t")
        expected = {"lemma": None if lemma == "-" else lemma, "negated": negated == "yes"}
        expected["args"] = dict(argument.split("=") for argument in arguments.split())
        marks = [pytest.mark.xfail(strict=True)] * (text in KNOWN_FAILURES)
        text = text.replace("\\n", "\n").replace("\\r", "\r")
        yield pytest.param(lang, text, verb, expected, marks=marks)


@pytest.mark.parametrize(("lang", "text", "form", "expected"), list(read_cases()))
def test_a_verb_has_the_expected_analysis(request, lang, text, form, expected):
    doc = request.getfixturevalue(lang)(text)
    offset = re.search(rf"(?<!\w){re.escape(form)}", text).start()
    verb = doc.char_span(offset, offset + 1, alignment_mode="expand")[0]._
    assert verb.frame_lemma == expected["lemma"]
    if verb.frame_lemma:
        assert verb.frame_negated == expected.get("negated", False)
    for functor, word in expected.get("args", {}).items():
        assert any(a.functor == functor and word in a.token.text for a in verb.frame_args)
    assert not {a.token.text for a in verb.frame_args} & set(expected.get("absent", ()))


def test_a_negation_is_no_argument_outside_its_scope(en):
    doc = en("She didn't buy the coat but rented it.")
    assert [a.token.text for a in find_verb(doc, "rented").frame_args] == ["She", "it"]
    assert "n't" in [a.token.text for a in find_verb(doc, "buy").frame_args]
    assert find_verb(en("She can't swim but loves the sea."), "loves").frame_modal is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hyphen-1.txt", ["approve", "deliver"]),
        ("hyphen-2.txt", ["measure", "compare"]),
        ("hyphen-3-cs.txt", ["schválit", "přivézt"]),
        ("hyphen-4.txt", ["pass_over", "repair", "collect"]),
    ],
)
def test_a_word_that_is_hyphenated_at_a_line_end_is_rejoined(name, expected):
    assert list_record_lemmas(tag_to_records(CASES / name))[0][: len(expected)] == expected


def test_records_have_the_words_and_not_their_tokens():
    (record,) = tag_to_records("The bridge collapsed.[3] Is it safe?Tom left.", "-l", "en")
    words = [(v["text"], [a["text"] for a in v["args"]]) for v in record["verbs"]]
    assert (words[0], words[2]) == (("collapsed", ["bridge"]), ("left", ["Tom"]))


@pytest.mark.parametrize("format", ["jsonl", "tsv", "conllu", "vert", "html", "table"])
def test_two_verbs_in_one_token_are_both_written(format):
    output = run_cli("tag", "The music stopped!Close the door.", "-l", "en", "-f", format)
    assert "stop.01" in output and "close.01" in output


@pytest.mark.parametrize("text", ["See www.report.com/close?open=1.", "The U.S.-based firm."])
def test_addresses_and_abbreviations_are_not_split(en, text):
    assert set(list_lemmas(en(text))) <= {"see"}


FRAGMENTS = st.sampled_from(
    ["She", "left", "didn", "sold", "it", "re", "paid", "not", "or", "but", "t", "s", "3", " ", " "]
    + ["'", "´", ".", "!", ",", "--", "[", "]", "-\n", "\u00ad\n", "\n\n", "³", "(", ")"]
)


@given(st.lists(FRAGMENTS, max_size=30).map("".join))
def test_tokens_are_unchanged_and_results_survive_storing(en, text):
    doc = en(text)
    assert [token.text for token in doc] == [token.text for token in en.make_doc(text)]
    assert doc._.frame_verbs == [token for token in doc if token._.frame_lemma]
    assert all(text.startswith(row["verb"][0], row["start"]) for row in verb_rows([doc]))
    (copy,) = DocBin(docs=[doc], store_user_data=True).get_docs(en.vocab)
    assert (
        summarize_doc(copy)
        == summarize_doc(doc)
        == summarize_doc(list(en.pipe(["Who?Me.", text]))[1])
    )


def test_a_docs_sentence_boundaries_hold(en):
    words = ["i", "know", "the", "man", "he", "left"]
    doc = en(Doc(en.vocab, words, sent_starts=[True, False, False, False, True, False]))
    assert [a.span.text for a in doc[1]._.frame_args] == ["i", "the man"]
    assert [a.span.text for a in doc[5]._.frame_args] == ["he"]


def test_a_sentence_of_the_doc_is_not_cut_at_a_question_mark(en):
    words = ["She", "smiled", "?", "and", "left", "."]
    doc = en(Doc(en.vocab, words, sent_starts=[True] + [False] * 5))
    assert [a.token.text for a in doc[4]._.frame_args] == ["She"]


def test_soft_hyphens_do_not_change_the_splitting(en, cs):
    assert list_lemmas(en("The sta\u00adtion's owner sold it.")) == ["sell"]
    assert list_lemmas(cs("Firma Alfa Inc.kou\u00adpila továrnu.")) == ["koupit"]
