"""A Doc's stored verbs, through copies, cuts and merges."""

import pickle

import pytest
import srsly
from helpers import list_lemmas, summarize_doc
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_valency import Lexicon, ParallelTagger, ValencyError
from spacy_valency.doc.codec import decode_predicate, encode_predicate, find_predicate
from spacy_valency.doc.lexicons import replace_probabilities
from spacy_valency.doc.predicate import Alignment, Argument, Predicate, Referent

TEXT = "The old man has left New York. She put the meeting off."


def copy_through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(doc.vocab))


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        copy_through_docbin,
        lambda doc: Doc.from_docs([s.as_doc(copy_user_data=True) for s in (doc[:8], doc[8:])]),
    ],
)
def test_frames_survive_copies_of_the_doc(en, copy):
    doc = en(TEXT)
    assert list_lemmas(doc) == ["leave", "put_off"]
    assert summarize_doc(copy(doc)) == summarize_doc(doc)


def test_a_span_as_a_doc_keeps_only_its_verbs_and_arguments(en):
    doc = en(TEXT)
    assert summarize_doc(doc[8:].as_doc(copy_user_data=True)) == summarize_doc(doc)[1:]
    assert summarize_doc(doc[9:].as_doc(copy_user_data=True))[0][3] == [("PAT", "meeting")]
    joined = Doc.from_docs([doc[:3].as_doc(copy_user_data=True), en("some quiet words")])
    assert list_lemmas(joined) == []


def test_frames_survive_merged_tokens(en):
    doc = en(TEXT)
    frame = doc[4]._.frame
    with doc.retokenize() as retokenizer:
        for span in (doc[0:3], doc[3:5], doc[5:7]):
            retokenizer.merge(span)
    assert doc[1]._.frame == frame
    assert [argument.token.text for argument in doc[1]._.frame_args] == ["The old man", "New York"]


def test_a_verb_stored_with_fewer_fields_takes_the_defaults():
    assert decode_predicate(("ran", "run")) == Predicate("ran", "run", arguments=[])
    with pytest.raises(ValencyError, match="Upgrade"):
        decode_predicate((*encode_predicate(Predicate("ran", "run")), "from the future"))


@given(st.data())
def test_an_argument_is_correct_or_absent(en, data):
    doc = en(TEXT)
    expected = {(verb, *arg) for verb, _, _, args in summarize_doc(doc) for arg in args}
    start, end = sorted(data.draw(st.sets(st.integers(0, len(doc)), min_size=2, max_size=2)))
    parts = [en("Big firms"), doc[start:end].as_doc(copy_user_data=True), en("and a cat or so")]
    joined = Doc.from_docs(parts)
    assert {(verb, *arg) for verb, _, _, args in summarize_doc(joined) for arg in args} <= expected


def test_a_verb_is_not_an_argument_of_itself(en):
    doc = en("She sold cars.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert [argument.token.text for argument in doc[1]._.frame_args] == ["She"]


def test_an_aligned_token_is_correct_or_absent(en, cs):
    english, czech = ParallelTagger(en, cs)("She sold the car.", "Ta paní prodala auto.")
    with czech.retokenize() as retokenizer:
        retokenizer.merge(czech[:2])
    assert czech[english[1]._.frame_aligned].text == "prodala"
    assert Doc.from_docs([en("Well then."), english])[4]._.frame_aligned is None


def test_slots_and_roleset_follow_the_frame_that_wins(en):
    lexicon, (_, verb) = Lexicon.load("en"), find_predicate(en("She runs a shop.")[1])
    moved = replace_probabilities(
        verb, [float(frame == "ev-w2806f14") for frame in verb.frames], lexicon
    )
    assert (verb.roleset, moved.roleset, moved.slots) == ("run.01", "run.02", "ACT DIR3")


def test_arguments_stand_in_text_order_however_they_were_stored(en):
    old = decode_predicate(
        ("sold", "sell", (), (), "", [5, -4], ["PAT", "ACT"], 0, None, ["cars", "She"])
    )
    assert [(a.distance, a.functor, a.form) for a in old.arguments] == [
        (-4, "ACT", "She"),
        (5, "PAT", "cars"),
    ]
    verb = en("She sold cars.")[1]._
    verb.frame_args = verb.frame_args[::-1]
    assert [argument.token.text for argument in verb.frame_args] == ["She", "cars"]


OFFSETS, TEXTS = st.integers(-50, 50), st.text(max_size=3)
FEATURES = st.dictionaries(TEXTS, TEXTS | st.booleans(), max_size=2)
REFERENTS = st.none() | st.builds(Referent, OFFSETS, TEXTS, OFFSETS, OFFSETS)
ARGUMENTS = st.builds(
    Argument,
    TEXTS,
    OFFSETS,
    TEXTS,
    st.booleans(),
    st.none() | TEXTS,
    OFFSETS,
    OFFSETS,
    REFERENTS,
    FEATURES,
)
PREDICATES = st.builds(
    Predicate,
    TEXTS,
    TEXTS,
    arguments=st.lists(ARGUMENTS, max_size=3, unique_by=lambda argument: argument.distance),
    frames=st.tuples(TEXTS),
    probabilities=st.tuples(st.floats(0, 1)),
    lexicon_key=st.integers(0, 2**32),
    modal=st.none() | st.tuples(OFFSETS, TEXTS),
    features=FEATURES,
    pos=st.sampled_from(["VERB", "NOUN"]),
    alignment=st.none() | st.builds(Alignment, OFFSETS, OFFSETS, st.tuples(OFFSETS)),
    capabilities=st.frozensets(st.sampled_from(["arguments", "phrases", "roles"])),
)


@given(PREDICATES)
def test_every_field_survives_the_codec(predicate):
    packed = srsly.msgpack_dumps(encode_predicate(predicate))
    assert decode_predicate(srsly.msgpack_loads(packed, use_list=False)) == predicate
