"""Web pages, as a browser shows them."""

import pytest
from helpers import CASES, assert_refused, tag_to_records, write_file


def read_texts(path, *options):
    return [record["text"] for record in tag_to_records(path, *options)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ruby.html", ["We visited 東京 last year.", "She sold the car.", "He bought a house."]),
        ("open-nav.html", ["She sold the car."]),
        ("open-span.html", ["We left early.", "She sold the car."]),
        ("footnote.html", ["The firm collapsed and the owners left. They sold it."]),
        ("cp1250.html", ["Děti se bály bouřky a zůstaly doma."]),
    ],
)
def test_the_visible_text(name, expected):
    assert read_texts(CASES / name) == expected


def test_inline_elements_split_no_sentence():
    assert [(r["line"], r["text"]) for r in tag_to_records(CASES / "page.html")][:3] == [
        (2, "We sell bread today and tomorrow too."),
        (4, "She bought a cake and left."),
        (5, "He wrote 漢 on the wall."),
    ]


def test_only_descriptive_metadata_is_kept():
    assert tag_to_records(CASES / "saved-page.html")[0]["meta"] == {"title": "Inbox"}
    assert tag_to_records(CASES / "page.html")[0]["meta"] == {"title": "Shop", "author": "Eva"}


def test_an_exponent_or_ordinal_is_no_footnote(here):
    page = write_file(
        here / "a.html", "<p>We sold 5 m<sup>2</sup> on the 1<sup>st</sup><sup>[4]</sup>."
    )
    assert read_texts(page) == ["We sold 5 m² on the 1st."]


def test_a_page_saved_as_utf_8_outranks_its_old_declaration(here):
    page = write_file(here / "a.html", (CASES / "cp1250.html").read_text("cp1250"))
    assert read_texts(page) == read_texts(CASES / "cp1250.html")


def test_an_undeclared_encoding_is_refused(here):
    (here / "a.html").write_bytes("<p>Děti se bály.".encode("cp1250"))
    assert_refused("a.html: not utf-8.*--encoding", "tag", "a.html")
    assert read_texts("a.html", "--encoding", "cp1250") == ["Děti se bály."]


def test_nesting_past_the_limit_is_refused(here):
    assert_refused("limit of 10,000 levels", "tag", write_file(here / "a.html", "<div>" * 100_000))
    assert read_texts(write_file(here / "b.html", "<div>" * 3000 + "We left.")) == ["We left."]
