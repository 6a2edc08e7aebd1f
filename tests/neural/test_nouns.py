"""Noun predicates in the bundled models, on made-up sentences."""

import pickle

import pytest
import spacy
from helpers import FORMAT_2, assert_refused, parse_tsv, run_cli, tag_to_records, write_file

from spacy_valency import Lexicon, event_rows
from spacy_valency.adapt.rehearsal import load_seed_sentences
from spacy_valency.doc.codec import load_predicates

DEALS = "Google's acquisition of Fitbit surprised analysts. Acme acquired a bakery."


def create_noun_pipeline(lang):
    nlp = spacy.blank(lang)
    nlp.add_pipe("valency_frame", config={"nouns": True})
    return nlp


def list_verbs(predicates):
    """Return the verbs. The size of a batch changes a probability in its eighth digit."""
    verbs = [item for item in predicates.items() if item[1].pos == "VERB"]
    return [(i, v.frame, round(v.score or 0, 3), v._replace(probabilities=())) for i, v in verbs]


@pytest.fixture(scope="module")
def nouns():
    return {lang: create_noun_pipeline(lang) for lang in ("en", "cs")}


def test_an_english_noun_has_a_roleset_a_verb_and_arguments(nouns):
    doc = nouns["en"](DEALS)
    noun = doc._.frame_predicates[0]._
    assert (noun.frame_pos, noun.frame_lemma, noun.frame_verb_lemma) == (
        "NOUN",
        "acquisition",
        "acquire",
    )
    assert (noun.frame_roleset, noun.frame_gloss, noun.frame_features) == (
        "acquire.01",
        "get, acquire",
        {},
    )
    assert [(a.role, a.token.text) for a in noun.frame_args] == [
        ("ARG0", "Google"),
        ("ARG1", "Fitbit"),
    ]
    assert [verb.text for verb in doc._.frame_verbs] == ["surprised", "acquired"]
    assert (
        next(event_rows(doc)).items() >= {"ACT": "Google", "PAT": "Fitbit", "pos": "NOUN"}.items()
    )


def test_a_czech_noun_has_a_frame_and_one_for_a_person_has_none(nouns):
    doc = nouns["cs"]("Ředitel oznámil zvýšení teploty.")
    assert [token.text for token in doc._.frame_predicates] == ["oznámil", "zvýšení"]
    noun = doc[2]._
    assert noun.frame_info in Lexicon.load("cs").frames("zvýšení", "NOUN") and noun.frame_gloss
    assert noun.frame_verb_lemma == "zvýšit"
    assert [(a.functor, a.span.text, a.formeme) for a in noun.frame_args] == [
        ("PAT", "teploty", "n:2")
    ]


@pytest.mark.parametrize("lang", ["en", "cs"])
def test_verbs_are_the_same_with_nouns_and_without(request, nouns, lang):
    texts = [sentence.text for sentence in load_seed_sentences(lang)]
    plain = list(map(load_predicates, request.getfixturevalue(lang).pipe(texts)))
    both = list(map(load_predicates, nouns[lang].pipe(texts)))
    assert list(map(list_verbs, both)) == list(map(list_verbs, plain))
    assert sum(map(len, both)) > sum(map(len, plain))


def test_the_setting_is_saved_and_pickled(nouns, tmp_path):
    nouns["en"].to_disk(tmp_path)
    for nlp in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nouns["en"]))):
        assert nlp(DEALS)[2]._.frame_pos == "NOUN"


def test_a_model_with_no_nouns_says_so():
    assert_refused("not trained on nouns", "tag", DEALS, "--nouns", "-p", FORMAT_2 / "fast")


def test_queries_find_a_noun_by_its_verb_and_count_it_apart_or_together(here):
    run_cli("tag", DEALS, "--nouns", "-o", "a.jsonl")
    query = "a.jsonl", "--lemma", "acquire"
    assert list(parse_tsv(run_cli("events", *query)).verb) == ["acquisition", "acquired"]
    assert list(parse_tsv(run_cli("events", *query, "--feature", "pos=VERB")).verb) == ["acquired"]
    assert set(parse_tsv(run_cli("stats", *query)).lemma) == {"acquire", "acquisition (noun)"}
    assert list(parse_tsv(run_cli("stats", *query, "--merge-nouns")).share) == [50, 50]


def test_shards_without_nouns_are_not_taken_for_those_with_them(here):
    write_file(here / "a.txt", DEALS)
    run_cli("tag", "a.txt", "-o", "shards/")
    run_cli("tag", "a.txt", "-o", "shards/", "--nouns", "--overwrite")
    assert "acquisition" in list(parse_tsv(run_cli("search", "shards")).verb)


@pytest.mark.parametrize("suffix", ["conllu", "jsonl"])
def test_a_noun_is_not_read_back_as_a_verb(here, suffix):
    from spacy_valency.adapt.correction_reader import read_corrections

    run_cli("tag", "The acquisition of Fitbit failed.", "--nouns", "-o", f"a.{suffix}")
    (sentence,) = read_corrections([here / f"a.{suffix}"], "en", "utf-8")
    assert [[p.token for p in group] for group in (sentence.nouns, sentence.verbs)] == [[1], [4]]


def test_a_translation_names_the_noun_or_the_modal_and_search_lists_the_rest(here):
    pairs = [
        "She wants to leave.\tChce odejít.",
        "They voted to increase the prices.\tHlasovali pro zvýšení cen.",
        "He smiled and left.\tOdešel.",
    ]
    write_file(here / "a.tsv", "\n".join(["en\tcs", *pairs]))
    (first, *_) = tag_to_records("a.tsv", "--nouns", command="tag-parallel")
    assert first["verbs"][0]["lemma"] == "want"
    run_cli("tag-parallel", "a.tsv", "--nouns", "-o", "a.jsonl")
    table = parse_tsv(run_cli("translations", "a.jsonl", "-l", "en")).set_index("lemma")
    assert list(table.loc["want", ["other_lemma", "other_pos"]]) == ["chtít", "MODAL"]
    assert list(table.loc["increase", ["other_lemma", "other_pos"]]) == ["zvýšení", "NOUN"]
    assert list(parse_tsv(run_cli("search", "a.jsonl", "--untranslated")).verb) == ["smiled"]
