"""Every gold field survives a converted corpus, and each format that gold is read from."""

from dataclasses import fields, replace
from operator import attrgetter

import pytest
from helpers import run_cli
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_valency.adapt.correction_reader import read_corrections
from spacy_valency.corpus.gold import extract_gold, from_doc, read_set, to_doc
from spacy_valency.corpus.sentence import GoldVerb, Sentence, Word, make_sentence
from spacy_valency.util.docbins import read_docs

TOKENS, LABELS = st.integers(0, 3), st.sampled_from(["ACT", "PAT", "být"])
LINKS, NAMES = st.lists(st.tuples(TOKENS, LABELS), max_size=2), st.lists(LABELS, max_size=2)
VERB_FIELDS = {
    "token": TOKENS,
    **dict.fromkeys(["lemma", "frame", "gloss"], LABELS),
    "args": LINKS,
    **dict.fromkeys(["classes", "elided"], NAMES),
    "within": st.lists(TOKENS, max_size=2),
    "has_args": st.booleans(),
    "rolesets": st.none() | st.dictionaries(LABELS, st.floats(0, 1), min_size=1),
    "implied": st.none() | LINKS,
    "modal": st.none() | TOKENS,
    "roles": st.none() | st.lists(st.tuples(LABELS, TOKENS, TOKENS), max_size=2),
    "features": st.dictionaries(st.sampled_from(["negated", "tense"]), LABELS | st.booleans()),
    "pos": st.sampled_from(["VERB", "NOUN"]),
}
WORD_FIELDS = {
    **dict.fromkeys(["lemma", "tag", "dep"], LABELS),
    **dict.fromkeys(["deep_lemma", "functor"], st.just("") | LABELS),
    "pos": st.sampled_from(["VERB", "NOUN"]),
    "morph": st.sampled_from(["", "Tense=Past"]),
    "phrase": st.none() | st.tuples(TOKENS, TOKENS),
    "referents": st.none() | st.lists(TOKENS, max_size=2).map(tuple),
    "formeme": LABELS,
    "function_words": st.lists(TOKENS, max_size=2).map(tuple),
}
SENTENCE_FIELDS = {
    "id": LABELS,
    **dict.fromkeys(["verbs", "nouns"], st.lists(st.builds(GoldVerb, **VERB_FIELDS), max_size=2)),
    **dict.fromkeys(["annotates", "unplaced"], NAMES),
    **dict.fromkeys(["ignored_tokens", "ignored_nouns"], st.lists(TOKENS, max_size=2)),
    "alignment": st.lists(st.tuples(TOKENS, TOKENS, st.booleans()), max_size=2),
}
TEXT = "The firm that bought the old mill may not want to leave."


def test_the_strategies_cover_every_field():
    assert {field.name for field in fields(GoldVerb)} == VERB_FIELDS.keys()
    assert {field.name for field in fields(Word)} == {"start", "end", "head", *WORD_FIELDS}
    assert {field.name for field in fields(Sentence)} == {"lang", "text", "words", *SENTENCE_FIELDS}


@given(st.fixed_dictionaries(SENTENCE_FIELDS), st.tuples(*[st.fixed_dictionaries(WORD_FIELDS)] * 4))
def test_every_field_survives_a_docbin(sentence_values, word_values):
    sentence = replace(make_sentence(list("abcd"), "en"), **sentence_values)
    sentence.words = [
        replace(word, head=index - 1, **values)
        for index, (word, values) in enumerate(zip(sentence.words, word_values))
    ]
    data = DocBin(docs=[to_doc(sentence, Vocab())]).to_bytes()
    assert from_doc(next(DocBin().from_bytes(data).get_docs(Vocab()))) == sentence


def read_converted(path):
    run_cli("convert", path, path.with_name("corpus"), "-j", "1")
    return read_set(path.with_name("corpus"), "en", "train")


@pytest.mark.parametrize(
    ("suffix", "read_gold"),
    [
        ("conllu", read_converted),
        ("conllu", lambda path: read_corrections([path], "en", "utf-8")),
        ("jsonl", lambda path: read_corrections([path], "en", "utf-8")),
        ("spacy", lambda path: map(extract_gold, read_docs(path, Vocab()))),
    ],
)
def test_tagged_output_reads_back_as_gold(en, tmp_path, suffix, read_gold):
    run_cli("tag", TEXT, "-o", path := tmp_path / f"tagged.{suffix}")
    (sentence,), expected = read_gold(path), extract_gold(en(TEXT))
    assert [verb.features["negated"] for verb in expected.verbs] == [False, True, False]
    # A Doc stores no gloss, and does not tell unknown arguments from none.
    verbs = [replace(verb, gloss="", has_args=bool(verb.args)) for verb in sentence.verbs]
    # Nor does it store a feature that does not apply.
    for verb in verbs:
        verb.features = {name: value for name, value in verb.features.items() if value != ""}
    assert verbs == expected.verbs
    get_fields = attrgetter("phrase", "referents", "formeme", "function_words", "lemma")
    assert list(map(get_fields, sentence.words)) == list(map(get_fields, expected.words))
