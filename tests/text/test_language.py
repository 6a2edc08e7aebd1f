"""Telling a text's language."""

import pytest
from helpers import assert_refused, tag_to_records, write_file


def test_each_file_has_its_language(here):
    texts = {"a": "She sold the car.", "b": "Děti se bály.", "c": "Zitra prijedu a reknu ti to."}
    for name, text in texts.items():
        write_file(here / "in" / f"{name}.txt", text)
    assert [record["lang"] for record in tag_to_records("in")] == ["en", "cs", "cs"]
    assert [record["lang"] for record in tag_to_records("in", "-l", "en-US")] == ["en"] * 3


@pytest.mark.parametrize("text", ["Der Hund hat den Mann im Park gebissen.", "Мы продали машину."])
def test_another_language_is_refused(text):
    assert_refused("looks like .*--lang", "tag", text)
