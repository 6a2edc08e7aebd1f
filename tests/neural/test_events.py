"""Whole events from the bundled models: phrases, implied arguments, roles, negation and glosses."""

from collections import Counter
from itertools import permutations

import pytest
import spacy
from helpers import FORMAT_1, find_verb
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_valency import Argument, Lexicon
from spacy_valency.adapt.rehearsal import load_seed_sentences

NEWS = "The firm that bought the old mill did not want to give the plan up."


def list_phrases(verb):
    return {(a.functor, a.span.text) for a in verb.frame_args}


def describe_event(verb):
    args = [
        (a.functor, a.span.text, a.is_implied, a.referent.text, a.role, a.description)
        for a in verb.frame_args
    ]
    return args, verb.frame_negated, str(verb.frame_modal), str(verb.frame_marker), verb.frame_gloss


def test_phrases(en, cs):
    assert list_phrases(
        find_verb(en("The old baker sold his red van to a neighbour."), "sold")
    ) == {
        ("ACT", "The old baker"),
        ("PAT", "his red van"),
        ("ADDR", "to a neighbour"),
    }
    assert list_phrases(find_verb(cs("Starý pekař koupil od souseda červené auto."), "koupil")) == {
        ("ACT", "Starý pekař"),
        ("ORIG", "od souseda"),
        ("PAT", "červené auto"),
    }


@pytest.mark.parametrize(
    ("lang", "text", "verb", "functor", "word"),
    [
        ("en", "She promised to leave.", "leave", "ACT", "She"),
        ("en", "The board asked the director to resign.", "resign", "ACT", "director"),
        ("en", "Prices seem to rise every week.", "rise", "ACT", "Prices"),
        ("en", "We read a report written by a student.", "written", "PAT", "report"),
        ("cs", "Firma se rozhodla prodat továrnu.", "prodat", "ACT", "Firma"),
    ],
)
def test_implied_arguments(request, lang, text, verb, functor, word):
    args = find_verb(request.getfixturevalue(lang)(text), verb).frame_args
    assert [(a.functor, a.token.text) for a in args if a.is_implied] == [(functor, word)]


def test_referents(en, cs):
    for doc, verb, expected in [
        (en(NEWS), "bought", ("that", "firm")),
        (cs("Banka, která koupila mlýn, zkrachovala."), "koupila", ("která", "Banka")),
    ]:
        actor, patient = find_verb(doc, verb).frame_args
        assert (actor.token.text, actor.referent.text) == expected
        assert patient.referent == patient.token


def test_roles_follow_the_sense_and_not_the_position(en, cs):
    def list_roles(text, verb):
        return {a.token.text: a.role for a in find_verb(en(text), verb).frame_args}

    assert list_roles("The boy broke the window.", "broke") == {"boy": "ARG0", "window": "ARG1"}
    assert list_roles("Prices rose.", "rose") == {"Prices": "ARG1"}
    soup = find_verb(en("She stirred the soup."), "stirred").frame_args[1]
    assert soup.role == "ARG1" and soup.description.startswith("thing stirred")
    buyer = find_verb(cs("Pekař koupil auto."), "koupil").frame_args[0]
    assert (buyer.role, buyer.description) == (None, "buyer")


@pytest.mark.parametrize(
    ("lang", "text", "verb", "negated", "modal"),
    [
        ("en", "They bought it.", "bought", False, None),
        ("en", "They didn't buy it.", "buy", True, None),
        ("en", "They cannot buy it.", "buy", True, "can"),
        ("en", "They may buy it.", "buy", False, "may"),
        ("en", "They never bought it.", "bought", True, None),
        ("en", "The shop no longer sells bread.", "sells", True, None),
        ("en", "They not only bought it but also painted it.", "bought", False, None),
        ("en", "They didn't say that he left.", "left", False, None),
        ("en", "They chose not to sell it.", "sell", True, None),
        ("en", "They chose not to sell it.", "chose", False, None),
        ("en", "She promised never to return.", "return", True, None),
        ("cs", "Pekař nekoupil auto.", "nekoupil", True, None),
        ("cs", "Pekař nechal auto doma.", "nechal", False, None),
        ("cs", "Pekař nenechal auto doma.", "nenechal", True, None),
        ("cs", "Pekař nemůže koupit auto.", "koupit", True, "nemůže"),
        ("cs", "Pekař nebude kupovat auto.", "kupovat", True, None),
        ("cs", "Pekař musí koupit auto.", "koupit", False, "musí"),
    ],
)
def test_negation_and_modals(request, lang, text, verb, negated, modal):
    verb_attributes = find_verb(request.getfixturevalue(lang)(text), verb)
    assert (
        verb_attributes.frame_negated,
        verb_attributes.frame_modal and verb_attributes.frame_modal.text,
    ) == (negated, modal)


def test_markers(en, cs):
    assert find_verb(en(NEWS), "give").frame_marker.text == "up"
    assert find_verb(en(NEWS), "bought").frame_marker is None
    doc = cs("Děti se bály, ale otec se smál.")
    assert [find_verb(doc, verb).frame_marker.i for verb in ("bály", "smál")] == [1, 6]


def test_a_marker_spells_its_lemmas_among_competitors(en):
    particles = ("up", "out", "back", "off", "down", "over")
    texts = [
        f"They {verb} it {first} {second} there."
        for verb in ("gave", "sold", "paid", "wrote", "looked")
        for first, second in permutations(particles, 2)
    ]
    verbs = [doc[1]._ for doc in en.pipe(texts) if "_" in doc[1]._.frame_lemma]
    assert len(verbs) > 50
    assert all(verb.frame_lemma.endswith(f"_{verb.frame_marker.text}") for verb in verbs)


def test_glosses(en, cs):
    assert "purchase" in find_verb(en(NEWS), "bought").frame_gloss
    assert "buy" in find_verb(cs("Pekař koupil auto."), "koupil").frame_gloss
    texted = find_verb(en("She texted him."), "texted")
    assert texted.frame is None and texted.frame_gloss
    assert en(NEWS)[0]._.frame_gloss is en(NEWS)[0]._.frame_negated is None


@pytest.mark.parametrize("lang", ["en", "cs"])
def test_no_two_frames_of_a_lemma_share_a_gloss(lang):
    glossed = [frame for frame in Lexicon.load(lang) if frame.gloss]
    assert len(glossed) > 0.97 * len(Lexicon.load(lang))
    assert max(Counter((frame.lemma, frame.gloss) for frame in glossed).values()) == 1
    assert all(frame.gloss_source for frame in glossed)


@given(
    st.lists(st.sampled_from([s.text for s in load_seed_sentences("en")]), min_size=1, max_size=3)
)
def test_a_phrase_holds_its_head_and_a_stated_one_never_its_verb(en, texts):
    for token in en(" ".join(texts)):
        for frame_arg in token._.frame_args:
            assert frame_arg.token in frame_arg.span and (
                frame_arg.is_implied or token not in frame_arg.span
            )


def test_events_survive_storing_cutting_and_merging(en):
    expected = [describe_event(find_verb(en(NEWS), verb)) for verb in ("bought", "want", "give")]
    stored = DocBin(docs=[en(NEWS)], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(en.vocab)
    cut = en(f"It is new. {NEWS}")[4:].as_doc(copy_user_data=True)
    for candidate in (doc, cut):
        assert [
            describe_event(find_verb(candidate, verb)) for verb in ("bought", "want", "give")
        ] == expected
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
    assert ("PAT", "the old mill") in list_phrases(find_verb(doc, "bought"))
    pronoun, patient = find_verb(en(NEWS)[2:7].as_doc(copy_user_data=True), "bought").frame_args
    assert pronoun.referent == pronoun.token and patient.span.text == "the old mill"


def test_they_can_be_set(en):
    doc = en("They may sell the old van.")
    verb = doc[2]._
    verb.frame_negated, verb.frame_modal = True, None
    verb.frame_args = [
        Argument("PAT", doc[5], is_implied=True, role="ARG1", span=doc[4:6], referent=doc[0])
    ]
    ((*labels, description),), *rest = describe_event(verb)
    assert labels == ["PAT", "old van", True, "They", "ARG1"] and description == "Thing Sold"
    assert rest[:2] == [True, "None"]
    verb.frame = "ev-w1469f1"
    assert verb.frame_args[0].role is None


def test_format_1_gives_none_or_the_head_word(en):
    (doc,) = DocBin().from_disk(FORMAT_1 / "tagged.spacy").get_docs(en.vocab)
    args, *rest, gloss = describe_event(doc[1]._)
    assert args[1] == ("PAT", "meeting", False, "meeting", None, None)
    assert rest == [None, "None", "None"] and gloss
    verb = spacy.load(FORMAT_1 / "fast")("Ben plays violin")[1]._
    assert verb.frame_gloss is verb.frame_negated is verb.frame_modal is None
