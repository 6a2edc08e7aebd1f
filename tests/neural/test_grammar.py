"""The bundled models' features, dropped subjects, formemes and lemmas, on made-up sentences."""

import pytest
from helpers import assert_refused, find_verb, parse_tsv, run_cli, tag_to_records, write_file
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_valency import DroppedSubject, ValencyError, event_rows
from spacy_valency.doc import dropped_subject
from spacy_valency.text.word_lemmas import WordLemmatizer, learn_word_lemmas

FINITE = {"Mood": "Ind", "Voice": "Act", "VerbForm": "Fin"}


@pytest.mark.parametrize(
    ("lang", "text", "form", "expected"),
    [
        ("en", "She has sold the mill.", "sold", FINITE | {"Tense": "Pres", "Aspect": "Perf"}),
        ("en", "They were selling it.", "selling", FINITE | {"Tense": "Past", "Aspect": "Prog"}),
        ("en", "The mill will be sold.", "sold", FINITE | {"Tense": "Fut", "Voice": "Pass"}),
        ("en", "We would sell the mill.", "sell", FINITE | {"Mood": "Cnd"}),
        ("en", "Close the door.", "Close", FINITE | {"Mood": "Imp"}),
        ("en", "She refused to sell it.", "sell", {"Voice": "Act", "VerbForm": "Inf"}),
        ("cs", "Most se staví rychle.", "staví", {"Tense": "Pres", "Voice": "RflPass"}),
        ("cs", "Most byl postaven loni.", "postaven", {"Tense": "Past", "Voice": "Pass"}),
        ("cs", "Obec postaví nový most.", "postaví", {"Tense": "Pres", "Aspect": "Perf"}),
        ("cs", "Dělníci by postavili most.", "postavili", {"Mood": "Cnd", "Voice": "Act"}),
        ("cs", "Obec bude stavět most.", "stavět", {"Tense": "Fut", "Aspect": "Imp"}),
    ],
)
def test_features_are_of_the_whole_verb_group(request, lang, text, form, expected):
    features = find_verb(request.getfixturevalue(lang)(text), form).frame_features
    assert features == expected if lang == "en" else features.items() >= expected.items()


@pytest.mark.parametrize(
    ("text", "form", "expected"),
    [
        ("Včera jsem koupil nové auto.", "koupil", ("ACT", 1, "Sing", "Masc", "já")),
        ("Znáte toho pána?", "Znáte", ("ACT", 2, "Plur", None, "vy")),
        ("Řekla, že daně nezvýší.", "Řekla", ("ACT", 3, "Sing", "Fem", "ona")),
        ("Ministr daně nezvýší.", "nezvýší", None),
        ("Došlo k nehodě.", "Došlo", None),
    ],
)
def test_a_dropped_subject_is_no_argument_but_fills_a_cell(cs, text, form, expected):
    verb = find_verb(doc := cs(text), form)
    assert verb.frame_dropped_subject == expected
    if expected:
        assert "ACT" not in [argument.functor for argument in verb.frame_args]
        assert next(event_rows(doc))["ACT"] == f"[{expected[-1]}]"


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Farmers waited for the trucks.", [("farmer", "n:subj"), ("truck", "n:for+X")]),
        ("en", "It closed because of storms.", [("it", "n:subj"), ("storm", "n:because_of+X")]),
        ("en", "Anna said that it failed.", [("Anna", "n:subj"), ("fail", "v:that+fin")]),
        ("cs", "Děti čekaly ve škole.", [("dítě", "n:1"), ("škola", "n:v+6")]),
        ("cs", "Vláda věří, že uspěje.", [("vláda", "n:1"), ("uspět", "v:že+fin")]),
        ("cs", "Firmu prodali do Prahy.", [("firma", "n:4"), ("Praha", "n:do+2")]),
    ],
)
def test_arguments_have_a_lemma_and_a_formeme_that_are_stored(request, lang, text, expected):
    nlp = request.getfixturevalue(lang)
    (doc,) = (
        DocBin()
        .from_bytes(DocBin(docs=[nlp(text)], store_user_data=True).to_bytes())
        .get_docs(nlp.vocab)
    )
    assert [(a.lemma, a.formeme) for a in doc._.frame_verbs[0]._.frame_args] == expected


def test_features_and_subjects_are_assignable(cs):
    verb = cs("Koupil jsem auto.")[0]._
    verb.frame_features = {"Tense": "Fut"}
    verb.frame_dropped_subject = DroppedSubject("ACT", 2, "Plur")
    assert (verb.frame_features, verb.frame_dropped_subject.text) == ({"Tense": "Fut"}, "vy")
    with pytest.raises(ValencyError, match="keys among Tense"):
        verb.frame_features = {"Time": "Fut"}


def test_a_negative_participant_negates_its_verb_and_no_other(en):
    doc = en("No soldiers were killed, but the bridge burned.")
    assert [verb._.frame_negated for verb in doc._.frame_verbs] == [True, False]


@pytest.mark.parametrize("format", ["jsonl", "tsv", "conllu", "vert", "html"])
def test_every_format_has_them(format):
    printed = run_cli("tag", "Popřel jsem, že čekám na dopisy.", "-l", "cs", "-f", format)
    subject = "ACT.1.Sing" if format == "conllu" else "já"
    assert all(part in printed for part in ("Past", "n:na+4", "dopis", subject))
    assert ("FrameGovernor=1" if format == "conllu" else "popřít") in printed


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "tagged.jsonl"
    text = "Anna waited for the train. The firm denied selling the mill. It will be sold in May."
    run_cli("tag", text, "-o", path)
    return path


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--feature", "Tense=past"], ["waited", "denied"]),
        (["--feature", "voice=Pass", "--feature", "modal=will"], ["sold"]),
        (["--feature", "governor=deny"], ["selling"]),
        (["--feature", "governor"], ["selling"]),
        (["--formeme", "n:for+X"], ["waited"]),
        (["--formeme", "TWHEN=n:in+X"], ["sold"]),
    ],
)
def test_queries_filter_by_them(tagged, options, expected):
    for command in ("search", "events"):
        assert list(parse_tsv(run_cli(command, tagged, *options)).verb) == expected


def test_stats_groups_by_them_and_a_wrong_name_is_refused(tagged):
    table = parse_tsv(run_cli("stats", tagged, "--lemma", "sell", "--by", "voice"))
    assert list(zip(table.voice, table["count"], table.words)) == [("Act", 1, 17), ("Pass", 1, 17)]
    assert_refused("'tens' is none of", "search", tagged, "--feature", "tens=Past")
    assert_refused("tense is 'soon'", "search", tagged, "--feature", "tense=soon")
    assert_refused("write it as", "search", tagged, "--formeme", "for")


def test_an_event_row_can_be_checked_by_itself(tagged):
    row = parse_tsv(run_cli("events", tagged, "--feature", "governor=deny")).iloc[0]
    assert (row.sentence, row["class"]) == ("The firm denied selling the mill.", "sell")
    assert (row.ACT_lemma, row.PAT_lemma, row.verb_form) == ("firm", "mill", "Ger")


def test_a_dropped_subject_is_no_shift_in_a_translation(here):
    write_file(here / "a.tsv", "en\tcs\nI sold the house.\tProdal jsem dům.\n")
    run_cli("tag-parallel", "a.tsv", "-o", "a.jsonl")
    assert "ACT→ACT 1" in parse_tsv(run_cli("translations", "a.jsonl", "-l", "en")).arguments[0]


def test_json_lines_have_the_governor():
    (record,) = tag_to_records("She refused to leave.")
    assert [verb["governor"] for verb in record["verbs"]] == [
        None,
        {"text": "refused", "token": 1, "start": 4, "lemma": "refuse"},
    ]


@given(st.sampled_from(dropped_subject.VALUES))
def test_a_subject_survives_encoding(value):
    assert DroppedSubject.decode(value, "cs").encode() == value


@given(st.dictionaries(*[st.text("abcž", min_size=1, max_size=6)] * 2, max_size=12))
def test_the_lemmatizer_reproduces_what_it_learnt(lemmas):
    data = learn_word_lemmas({(form, "n:4", lemma, False): 1 for form, lemma in lemmas.items()})
    assert {form: WordLemmatizer(data).find_lemma(form, "n:+4", False) for form in lemmas} == lemmas


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The US thanked me.", ["US", "I"]),
        ("Yesterday They sold Apple.", ["yesterday", "they", "Apple"]),
        ("Banks hired Bush.", ["bank", "Bush"]),
    ],
)
def test_a_capital_makes_a_name_only_of_a_word_that_can_be_one(en, text, lemmas):
    (verb,) = en(text)._.frame_verbs
    assert [argument.lemma for argument in verb._.frame_args] == lemmas
