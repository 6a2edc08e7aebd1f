"""UDPipe as a component."""

import pytest
import spacy
import spacy_udpipe
from helpers import FIXTURES
from ufal import udpipe


@pytest.fixture(scope="module")
def ud_model(tmp_path_factory):
    """A UDPipe model with a tokenizer, which splits `aby` in two."""
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText((FIXTURES / "cs_tiny-ud-train.conllu").read_text("utf-8") * 30)
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    options = "epochs=4;dimension=16;batch_size=5", "iterations=3", "iterations=3;hidden_layer=20"
    path = tmp_path_factory.mktemp("udpipe") / "cs.udpipe"
    path.write_bytes(
        udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options)
    )
    return path


@pytest.mark.slow
def test_udpipe_keeps_the_text_unchanged(train, ud_model):
    text = "Přišel,  aby koupil chleba.\n"
    nlp = spacy.load(train("paper", "--parser", ud_model, lang="cs"))
    doc, theirs = nlp(text), spacy_udpipe.load_from_path("cs", str(ud_model))(text)
    assert "aby by" in theirs.text
    assert doc.text == text
    assert (doc[3].text, doc[3].dep_, doc[3].head.text) == ("aby", "mark", "koupil")
    for tagged_doc in (doc, nlp.get_pipe("valency_frame")(theirs)):
        assert [token.text for token in tagged_doc if token._.frame_lemma] == ["Přišel", "koupil"]
