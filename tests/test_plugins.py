"""A format, a model or an encoder from one file outside the package."""

import re

import pytest
import spacy
from helpers import FIXTURES, TINY, assert_refused, list_frames, make_conllu, run_cli, write_file
from spacy.training import Corpus

FORMATS = """
from spacy_valency.io.output import Writer
from spacy_valency.io.registry import readers, writers
from spacy_valency.io.source import Text

@readers.register("chat")
def read(source):
    for number, line in enumerate(source.iter_lines(), 1):
        who, _, text = line.partition("> ")
        yield Text(text, source.name, number, {"who": who})

@writers.register("deeds")
class Deeds(Writer):
    def encode_part(self, texts):
        rows = ((t.meta["who"], w._.frame_lemma) for t in texts for w in t.doc if w._.frame)
        return "".join(f"{who} {lemma};" for who, lemma in rows).encode()
"""
MODEL = """
import json
from spacy import registry
from spacy_valency.doc.model import Architecture
from spacy_valency.doc.predicate import Predicate
from spacy_valency.training.config import ModelSection, Section
from spacy_valency.training.job import Trained, Trainer

class Recall:
    reads_translation, abbreviations, capabilities = False, frozenset(), frozenset()

    def __init__(self, files):
        self.seen = json.loads(files["seen.json"])

    def predict(self, docs, hints=None):
        seen = self.seen
        return [
            {t.idx: Predicate(t.text, *seen[t.text], [0.5]) for t in doc if t.text in seen}
            for doc in docs
        ]

def train(job):
    seen = {s.forms[v.token]: (v.lemma, [v.frame]) for s in job.train for v in s.verbs}
    return Trained({}, {"seen.json": json.dumps(seen).encode()})

class Config(Section):
    model: ModelSection

registry.misc.register("own.trainer.v1", func=Trainer(Config, train))

@registry.architectures("own.Recall.v1")
def make():
    return Architecture("own.Recall.v1", Recall, "own.trainer.v1")
"""


def test_formats(here):
    write_file(here / "a.chat", "Ann> I sold it.\nBob> We left.\n")
    assert_refused("No format is called 'deeds'", "tag", "a.chat", "-f", "deeds")
    run_cli("tag", "a.chat", "-o", "out.deeds", "--code", write_file(here / "own.py", FORMATS))
    assert (here / "out.deeds").read_text() == "Ann sell;Bob leave;"


@pytest.mark.slow
def test_an_encoder_is_trained_exported_and_adapted(stored):
    section = '[encoder]\n@architectures = "example.WindowEncoder.v1"\nwidth = 12\n\n[heads]'
    config = re.sub(r"(?s)\[encoder\].*\[heads\]", section, TINY.read_text())
    write_file(stored / "window.cfg", config.replace('"fast"', '"spacy_valency.Network.v1"'))
    train = "train", "window.cfg", "corpus", "-l", "en", "-o", "window"
    assert_refused("No model is called 'example.WindowEncoder.v1'", *train)
    code = "--code", FIXTURES / "window_encoder.py"
    assert_refused("encoder.width is 'wide'", *train, *code, "--set", "encoder.width=wide")
    run_cli(*train, *code, "--set", "training.least_steps=150")
    texts = "Ben plays chess", "Ben plays violin"
    assert list(map(list_frames, spacy.load("window").pipe(texts))) == [
        ["play.game"],
        ["play.music"],
    ]

    write_file(stored / "gold.conllu", make_conllu("Ben plays/Frame=play.new chess"))
    run_cli(
        "adapt",
        "gold.conllu",
        "-p",
        "window",
        "-o",
        "adapted",
        *code,
        "--set",
        "training.least_steps=80",
    )
    assert list_frames(spacy.load("adapted")("Ben plays chess")) == ["play.new"]

    architecture = {"@architectures": "spacy_valency.Network.v1"}
    architecture["encoder"] = {"@architectures": "example.WindowEncoder.v1", "width": 8}
    nlp = spacy.blank("en")
    component = nlp.add_pipe("valency_frame", config={"architecture": architecture})
    nlp.initialize(lambda: Corpus("corpus/en/train")(nlp))
    assert component.files.meta["encoder"] == "example.WindowEncoder.v1"


def test_a_model(stored):
    write_file(stored / "own.cfg", '[model]\nname = "own.Recall.v1"')
    train = "train", "own.cfg", "corpus", "-l", "en", "-o", "own"
    assert_refused("No model is called 'own.Recall.v1'", *train)
    run_cli(*train, "--code", write_file(stored / "own.py", MODEL))
    nlp = spacy.load("own")
    assert list_frames(nlp("Nobody plays.")) == ["play.music"]
    config = nlp.config["components"]["valency_frame"]
    assert config["architecture"] == {"@architectures": "own.Recall.v1"}
