"""The `Token._` attributes."""

import pytest
import spacy
from helpers import create_pipeline
from spacy.matcher import Matcher
from spacy.tokens import DocBin, Token

from spacy_valency import ValencyError
from spacy_valency.doc.extensions import register_extensions


def test_frames_work_in_the_matcher(en):
    matcher = Matcher(en.vocab)
    matcher.add("quit", [[{"_": {"frame_lemma": {"IN": ["give_up"]}}}]])
    assert [span.text for span in matcher(en("We gave it up."), as_spans=True)] == ["gave"]


def test_a_frame_that_is_set_holds(en):
    doc = en("She runs a shop.")
    doc[1]._.frame = "ev-w1469f1"
    (copy,) = DocBin(docs=[doc], store_user_data=True).get_docs(en.vocab)
    for verb in (doc[1]._, copy[1]._):
        assert (verb.frame, verb.frame_info.lemma, verb.frame_score) == ("ev-w1469f1", "give_up", 1)
    doc[1]._.frame = None
    assert (doc[1]._.frame_info, doc[1]._.frame_candidates) == (None, [])


def test_to_json(en):
    doc = en("She left.")
    (item,) = doc.to_json(underscore=["frame"])["underscore_token"]["frame"]
    assert item == {"start": 4, "value": doc[1]._.frame}
    assert en("Hello.").to_json(underscore=["frame"])["text"] == "Hello."


def test_another_programs_name_is_left_alone():
    Token.set_extension("frame", default="theirs", force=True)
    try:
        assert register_extensions() == ["frame"] and spacy.blank("en")("a")[0]._.frame == "theirs"
        with pytest.raises(ValencyError, match="Another program has registered Token._.frame"):
            create_pipeline("en")
    finally:
        Token.remove_extension("frame")
        register_extensions()


def test_a_doc_lists_its_verbs_even_when_cut_or_merged(en):
    doc = en("She said that they gave up and left.")
    assert [token.text for token in doc._.frame_verbs] == ["said", "gave", "left"]
    part = doc[3:6].as_doc(copy_user_data=True)
    assert [token.text for token in part._.frame_verbs] == ["gave"]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:8])
    doc[1]._.frame_lemma = None
    assert doc._.frame_verbs == [token for token in doc if token._.frame_lemma] == [doc[3]]
    assert en("")._.frame_verbs == []
