"""Both quick routes give exactly the tokens of an untouched spaCy."""

import pickle

import pytest
import spacy
from helpers import create_pipeline
from hypothesis import example, given, settings
from hypothesis import strategies as st
from spacy.util import compile_suffix_regex

from spacy_valency.text import chunks
from spacy_valency.text.chunks import Chunker, can_chunk
from spacy_valency.text.token_arrays import TokenTable
from spacy_valency.text.tokenizer import keeps_letters_unsplit

UNTOUCHED = {lang: spacy.blank(lang).tokenizer for lang in ("en", "cs")}
OPTIMIZED = {lang: create_pipeline(lang).tokenizer for lang in UNTOUCHED}
CHUNKERS = {lang: Chunker(tokenizer) for lang, tokenizer in OPTIMIZED.items()}
PIECES = st.one_of(
    st.sampled_from(sorted(UNTOUCHED["en"].rules)),
    st.sampled_from([" ", " ", " ", "  ", "\n", " \n ", "\t", "\u00a0", "\x1f", "\u2028"]),
    st.sampled_from([*".,:;()'\"-_/$%+<>*…“”’—°", "...", "'s", "5", "km", "a", "B", "žluť", "😀"]),
    st.sampled_from(["www.example.org", "a@example.org", "US$"]),
    st.text(max_size=3),
    st.text(st.characters(categories=["L"]), max_size=4),
)
TEXTS = st.lists(st.lists(PIECES, max_size=14).map("".join), max_size=4)


def list_tokens(table):
    forms = table.decode_forms(table.orths.tolist()) if len(table.orths) else []
    return list(zip(forms, table.offsets.tolist(), table.sizes.tolist())), table.ends


@pytest.mark.parametrize("lang", UNTOUCHED)
@settings(max_examples=250)
@given(texts=TEXTS)
@example(texts=["well:) ) ) fine", "well:) fine"])
@example(texts=["", " ", "  a  b ", "5km 10%"])
def test_the_tokens_are_spacys(lang, texts):
    expected = list_tokens(TokenTable.from_docs(list(UNTOUCHED[lang].pipe(texts))))
    assert list_tokens(TokenTable.from_docs(list(OPTIMIZED[lang].pipe(texts)))) == expected
    assert list_tokens(CHUNKERS[lang].tokenize(texts)) == expected


def test_a_special_case_can_reach_across_a_space():
    """This is why a chunk does not end at every space."""
    texts = ["x...:) y", "x...:) ) y"]
    assert [doc[2].text for doc in UNTOUCHED["en"].pipe(texts)] == [":)", ":"]
    assert list_tokens(CHUNKERS["en"].tokenize(texts)) == list_tokens(
        TokenTable.from_docs(list(UNTOUCHED["en"].pipe(texts)))
    )


def test_a_full_cache_is_cleared(monkeypatch):
    monkeypatch.setattr(chunks, "_CAPACITY", 3)
    chunker = Chunker(OPTIMIZED["en"])
    for text in ("One, two, three, four.", "Four (or five) isn't one.", "One."):
        assert list_tokens(chunker.tokenize([text])) == list_tokens(
            TokenTable.from_docs([UNTOUCHED["en"](text)])
        )


@pytest.mark.parametrize("lang", UNTOUCHED)
def test_a_saved_pipeline_has_spacys_patterns_and_is_optimized_again(lang, tmp_path):
    assert OPTIMIZED[lang].to_bytes(exclude=["vocab"]) == UNTOUCHED[lang].to_bytes(
        exclude=["vocab"]
    )
    create_pipeline(lang).to_disk(tmp_path)
    assert keeps_letters_unsplit(OPTIMIZED[lang]) and not keeps_letters_unsplit(UNTOUCHED[lang])
    assert keeps_letters_unsplit(spacy.load(tmp_path).tokenizer)


def test_a_pipeline_sent_to_another_process_is_as_optimized_there():
    sent = pickle.loads(pickle.dumps(create_pipeline("cs"))).tokenizer
    assert keeps_letters_unsplit(sent)


@pytest.mark.slow
@pytest.mark.parametrize("lang", UNTOUCHED)
def test_spacy_splits_no_word_of_letters(lang):
    letters = "".join(filter(str.isalpha, map(chr, range(0x110000))))
    tokenizer = UNTOUCHED[lang]
    assert not any(
        tokenizer.find_prefix(c + "a") or tokenizer.find_suffix("a" + c) for c in letters
    )
    assert not tokenizer.find_infix(letters)


def test_a_users_rules_hold():
    nlp = spacy.blank("en")
    nlp.tokenizer.suffix_search = compile_suffix_regex([*nlp.Defaults.suffixes, "ish"]).search
    nlp.add_pipe("valency_frame")
    assert [token.text for token in nlp("reddish")] == ["redd", "ish"]
    assert list_tokens(Chunker(nlp.tokenizer).tokenize(["reddish"])) == (
        [("redd", 0, 4), ("ish", 4, 3)],
        [2],
    )
    assert can_chunk(nlp.tokenizer)
    nlp.tokenizer.add_special_case("New York", [{"ORTH": "New York"}])
    assert not can_chunk(nlp.tokenizer)
