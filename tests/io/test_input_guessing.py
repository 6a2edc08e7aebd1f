"""What is inferred about an input: its format, its header and its rows' languages."""

import pytest
from helpers import (
    CASES,
    FORMAT_1,
    assert_refused,
    list_record_lemmas,
    make_conllu,
    run_cli,
    tag_to_records,
    write_file,
)


def test_markdown_and_text_files_are_text():
    texts = [record["text"] for record in tag_to_records(CASES / "readme.md")]
    assert "Write to <eva@example.org> if a<b holds and we stop when b>c fails." in texts
    assert sum(list_record_lemmas(tag_to_records(CASES / "interview.txt")), []) == [
        "sell",
        "buy",
        "move",
    ]


def test_an_unambiguous_signature_decides(here):
    assert list_record_lemmas(
        tag_to_records(write_file(here / "a.txt", make_conllu("We left")), "-l", "en")
    ) == [["leave"]]


def test_a_text_that_resembles_a_file_name_is_tagged(here):
    write_file(here / "Close the doors.txt", "He ran.")
    assert list_record_lemmas(tag_to_records("Close the doors")) == [["close"]]


def test_a_first_row_of_data_is_no_header():
    assert list_record_lemmas(tag_to_records(CASES / "no-header.csv", "--column", 2))[0] == ["fall"]


def test_a_first_row_that_may_be_a_header_is_refused(here):
    file = write_file(here / "a.csv", "blog,Prices fell\nnews,She sold the old car today.")
    assert_refused("line 1: it is unclear whether 'Prices fell'", "tag", file, "--column", 2)


def test_a_row_that_a_line_break_cut_is_refused(here):
    assert_refused("broken-row.csv, line 4: 1 column", "tag", CASES / "broken-row.csv")
    file = write_file(here / "a.csv", "id,text,genre\n1,He bought a house\nand moved in.,news")
    assert_refused("a.csv, line 3: 2 column", "tag", file)


def test_each_row_is_tagged_in_its_language(here):
    run_cli("tag", CASES / "mixed.csv", "-o", "once.jsonl")
    for path in (CASES / "mixed.csv", "once.jsonl"):
        records = tag_to_records(path)
        assert [record["lang"] for record in records] == ["en", "en", "en", "cs"]
        assert list_record_lemmas(records)[3] == ["prodat", "koupit"]
    assert {record["lang"] for record in tag_to_records(CASES / "mixed.csv", "-l", "en")} == {"en"}
    assert_refused(
        "line 5: its language is 'cs'", "tag", CASES / "mixed.csv", "-p", FORMAT_1 / "fast"
    )


def test_output_without_a_language_column_keeps_its_languages(here):
    run_cli(
        "tag",
        "She sold the old car to her brother last week.",
        "Otec prodal auto.",
        "-o",
        "a.jsonl",
    )
    assert list_record_lemmas(tag_to_records("a.jsonl")) == [["sell"], ["prodat"]]


@pytest.mark.parametrize(("value", "is_refused"), [("de", True), ("Python", False), ("", False)])
def test_a_row_in_a_language_with_no_model(here, value, is_refused):
    file = write_file(here / "a.csv", f"Language,text\n{value},She sold the car.")
    if is_refused:
        assert_refused("a.csv, line 2: its language is 'de'", "tag", file)
    else:
        assert list_record_lemmas(tag_to_records(file)) == [["sell"]]


def test_tagged_pairs_keep_their_translations(here):
    run_cli(
        "tag-parallel",
        write_file(here / "a.tsv", "en\tcs\tid\nWe left.\tOdešli jsme.\t7"),
        "-o",
        "a.jsonl",
    )
    assert_refused("a.jsonl, line 1: holds pairs.*tag-parallel", "tag", "a.jsonl")
    (record,) = tag_to_records("a.jsonl", command="tag-parallel")
    assert (record["translation"]["text"], record["meta"]) == ("Odešli jsme.", {"id": "7"})


def test_a_truncated_emoji_is_replaced():
    assert [record["text"] for record in tag_to_records(CASES / "cut-emoji.jsonl")][
        1
    ] == "We left \ufffd"
