"""Tables as spreadsheets save them."""

import csv
import io

import pytest
from helpers import CASES, assert_refused, tag_to_records, write_file
from hypothesis import given
from hypothesis import strategies as st

from spacy_valency.io.registry import readers
from spacy_valency.io.source import Source
from spacy_valency.text.paragraphs import MAX_TEXT_CHARS


def read_table(path, *columns, pairs=False):
    source = Source(path, "", columns=columns, langs=["en", "cs"], holds_pairs=pairs)
    texts = readers.get(path.suffix[1:])(source)
    return [(t.text, t.translation.text, t.meta) if pairs else (t.text, t.meta) for t in texts]


def test_other_columns_are_metadata():
    first, *_ = tag_to_records(CASES / "texts.csv")
    assert (first["line"], first["text"]) == (2, "She ran home, and he followed.")
    assert first["meta"] == {"id": "1", "genre": "fiction", "status": "approved"}


CELLS = st.text('ab ,;"\nž', max_size=12).map(str.strip)


@given(
    rows=st.lists(st.tuples(CELLS, CELLS.filter(bool)), min_size=1, max_size=6),
    saved=st.sampled_from([("csv", ","), ("csv", ";"), ("csv", "\t"), ("tsv", "\t")]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    above=st.sampled_from([[], [["My corpus", ""], ["", ""]], [["My corpus"], []]]),
    name=st.sampled_from(["text", "TEXT", " Text "]),
    mark=st.sampled_from(["", "\ufeff"]),
)
def test_any_way_of_saving_gives_the_same(
    tmp_path, rows, saved, quoting, ending, above, name, mark
):
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=saved[1], quoting=quoting, lineterminator="\n")
    writer.writerows([*above, ["genre", name], rows[0], ["", ""], *rows[1:], []])
    file = tmp_path / f"a.{saved[0]}"
    file.write_bytes((mark + buffer.getvalue().replace("\n", ending)).encode())
    assert read_table(file) == [(text, {"genre": genre}) for genre, text in rows]


def test_excels_line_that_names_the_separator(here):
    assert read_table(write_file(here / "a.csv", "sep=;\ntext;n\nOne, two;1")) == [
        ("One, two", {"n": "1"})
    ]


def test_one_column_whose_commas_are_not_quoted(here):
    file = write_file(here / "a.csv", "text\nYes, he said.\nNo.")
    assert read_table(file) == [("Yes, he said.", None), ("No.", None)]


def test_tsv_that_leaves_its_quotes_as_text(here):
    lines = ['"Yes," he said.', '"It goes on', "and on", 'to here."']
    file = write_file(here / "a.tsv", "n\ttext\n" + "".join(f"1\t{line}\n" for line in lines))
    assert [text for text, _ in read_table(file)] == lines


def test_a_column_by_name_or_number_and_the_choices(here):
    file = write_file(here / "a.csv", "id,Věta,id\n1,We left.,2")
    assert (
        read_table(file, "věta") == read_table(file, "2") == [("We left.", {"id": "1", "id3": "2"})]
    )
    assert_refused("a.csv, line 1: no column.*--column, among 1 'id', 2 'Věta'", "tag", file)
    assert_refused("lacks the column '7'", "tag", file, "--column", 7)
    assert_refused("columns 1 and 3", "tag", file, "--column", "id")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n,text\n1,a\n2,Yes, he said\n3,b", "line 3: 3 column"),
        ('n,text\n1,"We\n2,b', "line 2: the quotes"),
    ],
)
def test_a_row_that_would_lose_text_is_refused(here, text, message):
    assert_refused(f"a.csv, {message}", "tag", write_file(here / "a.csv", text))


def test_a_long_cell_is_cut_and_keeps_its_metadata(here):
    records = read_table(write_file(here / "a.csv", "n,text\n1," + "We left. " * 20_000))
    assert max(len(text) for text, _ in records) <= MAX_TEXT_CHARS
    assert "".join(text for text, _ in records).count("left") == 20_000 and records[-1][1] == {
        "n": "1"
    }


def test_pairs_by_number_by_name_and_by_language(here):
    ((*texts, meta),) = read_table(CASES / "czeng.tsv", "6", "5", pairs=True)
    assert texts == ["She sold the car.", "Prodala auto."] and meta["column1"] == "news-s1"
    file = write_file(here / "a.csv", "id;Czech;EN\n7;Odešli jsme.;We left.")
    for columns in [(), ("en", "czech"), ("3", "2")]:
        assert read_table(file, *columns, pairs=True) == [("We left.", "Odešli jsme.", {"id": "7"})]
    assert_refused("6 column.*--columns, among 1 'news-s1'", "tag-parallel", CASES / "czeng.tsv")


def test_a_tab_in_a_quoted_cell_and_csv_under_the_wrong_name(here):
    expected = [("We\tleft.", {"n": "1"})]
    assert read_table(write_file(here / "a.tsv", 'text\tn\n"We\tleft."\t1')) == expected
    assert read_table(write_file(here / "a.tsv", "text;n\nWe left.;1")) == [
        ("We left.", {"n": "1"})
    ]


def test_a_cell_or_a_title_that_says_text_is_no_header(here):
    for content in ("id,kind,body\n1,text,We left.", "Text,,\nid,kind,body\n1,a,We left."):
        assert_refused(
            "no column is called 'text'.*3 'body'", "tag", write_file(here / "a.csv", content)
        )
