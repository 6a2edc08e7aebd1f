"""Where texts and sentences end."""

import textwrap

import pytest
from helpers import CASES, list_lemmas, list_record_lemmas, run_cli, tag_to_records
from hypothesis import given
from hypothesis import strategies as st

from spacy_valency.text import paragraphs
from spacy_valency.text.segments import segment_doc


@given(st.lists(st.text("ab. ", max_size=70)), st.booleans())
def test_cutting_into_texts_loses_nothing(monkeypatch, lines, by_line):
    monkeypatch.setattr(paragraphs, "MAX_TEXT_CHARS", 30)
    texts = [text for _, text in paragraphs.split_paragraphs(lines, "test", "en", by_line)]
    assert "".join("".join(texts).split()) == "".join("".join(lines).split())
    assert all(len(text) <= 30 for text in texts)


def test_headlines_are_separate_texts(en):
    records = tag_to_records(CASES / "headlines.txt")
    assert records == tag_to_records(CASES / "headlines.txt", "--lines") and len(records) == 4
    assert list_lemmas(en((CASES / "headlines.txt").read_text())) == sum(
        list_record_lemmas(records), []
    )


@given(st.integers(30, 90))
def test_wrapped_prose_joins(width):
    prose = (
        "When Marta reached London she found that Peter had sold the house on Mill Lane, so she "
        "wrote to Anna Novak and asked her what had become of the old piano. Nobody knew."
    )
    assert len(list(paragraphs.split_paragraphs(textwrap.wrap(prose, width), "test", "en"))) == 1


@pytest.mark.parametrize(
    ("text", "sentences"),
    [("We met Sgt. Lee there. He left.", 2), ("Přišla Mgr. Dvořáková. Pak odešla.", 2)],
)
def test_a_title_ends_no_sentence(text, sentences):
    assert run_cli("tag", text, "-f", "conllu").count("# text") == sentences


def test_each_sentence_is_a_segment(en):
    forms, segments = segment_doc(en.make_doc('He left. "Why?" she asked.\n\nNo idea'), ())
    assert [forms[tokens[0]] for tokens in segments] == ["He", '"', "No"]


def test_a_word_continues_a_line_only_in_its_language():
    lines = [
        "The club goes pro",
        "Players signed their contracts on Monday, after a long wait of two years.",
    ]
    assert [len(list(paragraphs.split_paragraphs(lines, "", lang))) for lang in ("en", "cs")] == [
        2,
        1,
    ]
