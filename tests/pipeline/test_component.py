"""The component as a citizen of spaCy: saving, processes and errors."""

import os
import pickle
import sys

import pytest
import spacy
from helpers import FORMAT_1, create_pipeline, list_frames, list_lemmas, run_process, summarize_doc
from spacy.training import Corpus

from spacy_valency import ValencyError
from spacy_valency.neural.runtime.encoder_sessions import open_session
from spacy_valency.util.storage import load_bundled

TEXT = "The old man has left New York. She put the meeting off."


@pytest.mark.slow
@pytest.mark.parametrize("model", ["bundled", "paper"])
def test_processes_under_spawn(model, train, tmp_path, without_torch):
    directory = tmp_path if model == "bundled" else train("paper")
    create_pipeline("en").to_disk(tmp_path)
    script = f"""
import multiprocessing, spacy
multiprocessing.set_start_method("spawn")
nlp = spacy.load({str(directory)!r})
docs = nlp.pipe(["The baker ran the shop."] * 4, n_process=2, batch_size=1)
print(*(doc[2]._.frame_info.lemma for doc in docs))
"""
    assert run_process(sys.executable, "-c", script).stdout.split() == ["run"] * 4


@pytest.mark.slow
def test_adding_the_component_loads_nothing_heavy(without_torch):
    script = """
import sys, spacy
spacy.blank("en").add_pipe("valency_frame")
print([name for name in ("onnxruntime", "vowpalwabbit", "lxml") if name in sys.modules])
"""
    assert run_process(sys.executable, "-c", script).stdout.strip() == "[]"


def test_tagging_twice_changes_nothing(en):
    doc = en(TEXT)
    doc.user_data["mine"] = 1
    assert summarize_doc(en(doc)) == summarize_doc(en(TEXT))
    assert doc.user_data["mine"] == 1


def test_the_pipeline_survives_saving_and_sourcing(en, tmp_path):
    en.to_disk(tmp_path)
    sourced, initialized = spacy.blank("en"), create_pipeline("en")
    sourced.add_pipe("valency_frame", source=spacy.load(tmp_path))
    initialized.initialize()
    copies = [create_pipeline("en").from_bytes(en.to_bytes()), pickle.loads(pickle.dumps(en))]
    for nlp in (sourced, initialized, *copies):
        assert summarize_doc(nlp(TEXT)) == summarize_doc(en(TEXT))


@pytest.mark.slow
def test_nlp_evaluate(train, corpus):
    nlp = spacy.load(train("fast"))
    examples = list(Corpus(corpus / "en" / "train")(nlp))
    assert nlp.evaluate(examples)["frame_f"] == 1
    scores = create_pipeline("en").evaluate(examples)
    assert scores["frame_f"] == 0 and scores["frame_verb_f"] > 0.9


def test_a_language_without_a_model():
    with pytest.raises(ValencyError, match="--vars.lang de"):
        create_pipeline("de")


def test_a_model_that_is_not_bundled():
    with pytest.raises(ValencyError, match="spacy project run train"):
        spacy.blank("en").add_pipe("valency_frame", config={"model": "paper"})


def test_a_model_of_another_language(en):
    with pytest.raises(ValencyError, match=r"spacy.blank\('en'\)"):
        en.get_pipe("valency_frame")(spacy.blank("cs")("Prší."))


def test_a_second_run_clears_the_old_verbs(en):
    doc = en(TEXT)
    doc[1]._.frame = "mine"
    assert list_lemmas(en(doc)) == ["leave", "put_off"] and doc[1]._.frame is None


@pytest.mark.parametrize("way", ["bytes", "disk", "pickle"])
def test_loading_replaces_the_weights(way):
    pipeline, nlp = spacy.load(FORMAT_1 / "fast"), create_pipeline("en")
    nlp("It is loaded by now.")
    if way == "pickle":
        nlp = pickle.loads(pickle.dumps(pipeline))
    else:
        nlp.from_bytes(pipeline.to_bytes()) if way == "bytes" else nlp.from_disk(FORMAT_1 / "fast")
    assert list_frames(nlp("Ben plays violin")) == ["play.music"]


def test_labels(en):
    assert "ev-w1469f1" in en.get_pipe("valency_frame").labels
    assert en.meta["labels"] == {}
    assert spacy.blank("de").add_pipe("valency_frame", config={"model": None}).labels == ()


def test_an_error_handler_is_honoured(cs):
    nlp, errors = create_pipeline("en"), []
    nlp.set_error_handler(lambda name, component, docs, error: errors.extend(docs))
    docs = [nlp.make_doc("We left."), cs.make_doc("Prší."), nlp.make_doc("He ran.")]
    assert list(map(list_lemmas, nlp.pipe(docs))) == [["leave"], ["run"]] and errors == [docs[1]]


@pytest.mark.parametrize(("setting", "expected"), [(None, "1"), ("0", "0")])
def test_telemetry_is_off_unless_the_user_chose(monkeypatch, setting, expected):
    monkeypatch.setattr(os, "environ", {"ORT_DISABLE_TELEMETRY": setting} if setting else {})
    open_session(load_bundled("en")["heads.onnx"])
    assert os.environ["ORT_DISABLE_TELEMETRY"] == expected
