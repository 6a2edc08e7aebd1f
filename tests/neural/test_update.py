"""`nlp.update` and `spacy train`."""

import pickle
import sys

import pytest
import spacy
from helpers import FORMAT_1, create_pipeline, list_frames, write_file
from spacy.cli.init_config import fill_config
from spacy.cli.train import train as spacy_train
from spacy.training import Corpus, Example

from spacy_valency import ValencyError

CONFIG = """
[nlp]
lang = "en"
pipeline = ["valency_frame"]
[components]
[components.valency_frame]
{component}
[training]
max_steps = 120
eval_frequency = 60
dropout = 0.0
"""
NEW = """factory = "valency_frame"
model = null
[components.valency_frame.architecture]
@architectures = "spacy_valency.Recurrent.v1"
buckets = 200
depth = 1"""


@pytest.mark.parametrize(
    "component",
    [NEW, 'factory = "valency_frame"', 'source = "bundled"'],
    ids=["new", "bundled", "sourced"],
)
@pytest.mark.slow
def test_spacy_train_overfits_the_sample(en, here, corpus, component):
    en.to_disk("bundled")
    fill_config(here / "full.cfg", write_file(here / "a.cfg", CONFIG.format(component=component)))
    gold = str(corpus / "en" / "train")
    overrides = {"paths.train": gold, "paths.dev": gold}
    if component != NEW:
        overrides |= {"training.max_steps": 60}
    spacy_train(here / "full.cfg", here / "out", overrides=overrides)
    nlp = spacy.load("out/model-last")
    for example in (
        nlp,
        create_pipeline("en").from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ):
        scores = example.evaluate(list(Corpus(gold)(example)))
        assert scores["frame_f"] == 1 and scores["frame_arg_f"] > 0.98


def make_corrected_example(nlp):
    reference = nlp("Ben plays violin")
    reference[1]._.frame = "play.own"
    return [Example(nlp.make_doc(reference.text), reference)]


def test_a_corrected_doc_teaches_and_the_result_is_pickled():
    nlp = spacy.load(FORMAT_1 / "fast")
    examples = make_corrected_example(nlp)
    nlp.initialize(lambda: examples)
    assert "play.own" in nlp.get_pipe("valency_frame").labels
    losses = [nlp.update(examples)["valency_frame"] for _ in range(60)]
    assert losses[-1] < losses[0] / 2
    for restored in (pickle.loads(pickle.dumps(nlp)), nlp):
        assert list_frames(restored("Ben plays violin")) == ["play.own"]


def test_a_model_that_cannot_be_updated_says_so():
    nlp = spacy.load(FORMAT_1 / "paper")
    with pytest.raises(ValencyError, match="cannot be updated"):
        nlp.update(make_corrected_example(nlp))


def test_a_missing_torch_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "spacy_valency.neural.training.updater", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    nlp = spacy.load(FORMAT_1 / "fast")
    with pytest.raises(ValencyError, match=r"needs torch.*\[train\]"):
        nlp.update(make_corrected_example(nlp))


def test_examples_without_gold_are_pointed_out():
    nlp = create_pipeline("en")
    with pytest.warns(UserWarning, match="learns nothing"):
        nlp.update([Example.from_dict(nlp.make_doc("We left."), {})])
