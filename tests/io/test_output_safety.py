"""Output that other programs can read: unique IDs, no entities, no control characters."""

import re
import sys

import conllu
import pytest
from helpers import CASES, make_conllu, run_cli, write_file
from lxml import etree

from spacy_valency import ValencyError
from spacy_valency.corpus.gold import read_set
from spacy_valency.io.terminal_table import format_table


def read_ids(text):
    return [sentence.metadata["sent_id"] for sentence in conllu.parse(text)]


def test_sentences_of_one_line_have_unique_ids():
    assert len(set(read_ids(run_cli("tag", CASES / "one-line.html", "-f", "conllu")))) == 3


def test_files_that_share_ids_get_unique_ones_and_still_pair(here):
    write_file(here / "en.conllu", "# sent_id = s1\n" + make_conllu("They sold the car"))
    write_file(here / "cs.conllu", "# sent_id = s1\n" + make_conllu("Prodali to auto"))
    assert read_ids(run_cli("tag", "en.conllu", "cs.conllu", "-f", "conllu")) == ["s1", "s1-2"]
    run_cli("tag-parallel", "en.conllu", "cs.conllu", "-o", "pair.conllu")
    assert read_ids((here / "pair.conllu").read_text("utf-8")) == ["s1", "s1-2"]
    run_cli("convert", "pair.conllu", "corpus")
    assert [read_set(here / "corpus", lang, "train")[0].id for lang in ("en", "cs")] == ["s1", "s1"]


def test_vertical_output_has_no_entities():
    output = run_cli("tag", CASES / "amp.csv", "-f", "vert")
    assert 'author="O\'Brien & Sons"' in output and "\nAT&T\t" in output and "\n<\t" in output
    assert not re.search(r"&#?\w+;", output)


def test_a_control_character_does_not_break_the_chart(here):
    run_cli("tag", CASES / "control.csv", "-o", "a.jsonl")
    run_cli("stats", "a.jsonl", "--by", "genre", "--chart", "a.svg")
    assert "blog" in "".join(etree.parse("a.svg").getroot().itertext())


def test_an_error_holds_no_terminal_escape(here):
    with pytest.raises(ValencyError) as error:
        run_cli("tag", "\x1b[2Ja.txt")
    assert "\\x1b[2Ja.txt" in str(error.value) and "\x1b" not in str(error.value)


@pytest.mark.parametrize("column_count", [6, 12])
def test_numbers_do_not_wrap_on_a_terminal(monkeypatch, column_count):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    names = ["gloss", *(f"figure{n}" for n in range(column_count))]
    table = format_table(names, [["a long gloss " * 5, *[1428571.25] * column_count]])
    assert table.count("1428571.25") == column_count and max(map(len, table.splitlines())) <= 80
