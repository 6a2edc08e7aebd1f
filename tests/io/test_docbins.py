"""DocBins that are merged from parts."""

import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_valency import ValencyError
from spacy_valency.io.tagged_text import ORIGIN, Tagged
from spacy_valency.io.writers import spacy as writer
from spacy_valency.util.docbins import read_docs

WORDS = st.lists(st.text(min_size=1, max_size=4), max_size=5)


def make_doc(words):
    doc = Doc(Vocab(), words=words, lemmas=[w + "!" for w in words], morphs=["A=b"] * len(words))
    doc.cats, doc.user_data = {"news": 0.5}, {("._.", "own", 0, None): (1, "x")}
    doc.user_data[ORIGIN] = "", 1, ""
    if words:
        doc.ents = [Span(doc, 0, 1, "NAME")]
    if len(words) > 3:
        doc.spans["own"] = [Span(doc, 0, 1, "KIND")]
    return doc


def merge_docbins(parts):
    docbin_writer = writer.DocBinWriter()
    return docbin_writer.merge_parts(
        docbin_writer.encode_part(map(Tagged.from_doc, docs)) for docs in parts
    )


def describe_docs(docs):
    return [(doc.to_json(), doc.user_data, doc.has_unknown_spaces) for doc in docs]


@given(parts=st.lists(st.lists(WORDS.map(make_doc), max_size=3), max_size=3))
def test_both_directions_agree_with_spacy(parts, tmp_path):
    spacys = DocBin(docs=[doc for docs in parts for doc in docs], store_user_data=True)
    spacys.to_disk(tmp_path / "a.spacy")
    expected = describe_docs(spacys.get_docs(Vocab()))
    ours = DocBin(store_user_data=True).from_bytes(b"".join(merge_docbins(parts)))
    assert describe_docs(ours.get_docs(Vocab())) == expected and ours.attrs == spacys.attrs
    assert describe_docs(read_docs(tmp_path / "a.spacy", Vocab())) == expected


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: b"", lambda data: zlib.compress(b"no")]
)
def test_a_damaged_file_is_named(tmp_path, damage):
    (tmp_path / "a.spacy").write_bytes(damage(b"".join(merge_docbins([[make_doc(["a"])]]))))
    with pytest.raises(ValencyError, match="a.spacy: truncated"):
        list(read_docs(tmp_path / "a.spacy", Vocab()))


def test_too_many_words_for_one_file_are_refused(monkeypatch):
    monkeypatch.setattr(writer, "_MAX_TOKENS", 3)
    with pytest.raises(ValencyError, match="Name a directory"):
        list(merge_docbins([[make_doc(["a", "b"])]] * 2))
