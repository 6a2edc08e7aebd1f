"""Training the networks, exporting them, and restoring them."""

import json
import re
from collections import Counter

import numpy as np
import pytest
import spacy
import torch
from helpers import (
    FORMAT_1,
    TINY,
    create_pipeline,
    list_frames,
    make_conllu,
    run_cli,
    save_tiny_encoder,
    summarize_doc,
    write_file,
)

from spacy_valency import ValencyError
from spacy_valency.adapt.rehearsal import load_seed_sentences
from spacy_valency.corpus.sentence import GoldVerb, make_sentence
from spacy_valency.neural.export.model_files import export_network, restore_network
from spacy_valency.neural.heads.base import LossContext
from spacy_valency.neural.heads.frames import compute_sense_targets
from spacy_valency.neural.runtime.senses import Senses
from spacy_valency.neural.training import fit as fitting
from spacy_valency.neural.training import loop
from spacy_valency.neural.training.batches import Batcher
from spacy_valency.neural.training.checkpoints import Checkpoint
from spacy_valency.neural.training.examples import encode_examples
from spacy_valency.neural.training.label_resizing import extend_labels, resize_output_layers
from spacy_valency.neural.training.predicate_batch import PredicateBatch
from spacy_valency.neural.training.prepare import prepare_data
from spacy_valency.pipeline.component import get_frame_component
from spacy_valency.training.job import Job
from spacy_valency.training.pipeline_export import assemble_pipeline
from spacy_valency.util.storage import ModelFiles, load_bundled

EXPECTED = [("ran", "run", "sample-run-pat", [("ACT", "baker"), ("PAT", "school")])]


TEXT = "The baker ran the school."


@pytest.fixture(scope="module")
def encoder(corpus, tmp_path_factory):
    directory = save_tiny_encoder(corpus, tmp_path_factory.mktemp("encoder"))
    return "--set", f"encoder.pretrained={directory}", "--set", "training.pretrained_rate=0.003"


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """A third language, with nothing but a parse and a frame on each verb."""
    lines = []
    for who in ("Anna", "Ben", "Carl", "Dora", "Emil") * 3:
        for frame, what in (("play.game", "Schach"), ("play.music", "Geige")):
            lines += [
                f"1\t{who}\t{who}\tPROPN\tNE\t_\t2\tnsubj\t_\t_",
                f"2\tspielt\tspielen\tVERB\tVV\t_\t0\troot\t_\tFrame={frame}",
                f"3\t{what}\t{what}\tNOUN\tNN\t_\t2\tobj\t_\t_",
                "",
            ]
    directory = tmp_path_factory.mktemp("german")
    (directory / "own.conllu").write_text("\n".join(lines))
    run_cli("convert", directory / "own.conllu", directory / "corpus", "--lang", "de")
    return directory / "corpus"


@pytest.mark.slow
def test_accurate_learns_the_sample_and_teaches_fast(train, encoder, tmp_path):
    teacher = train("accurate", *encoder)
    nlp = spacy.load(teacher)
    assert summarize_doc(nlp(TEXT)) == EXPECTED
    assert summarize_doc(nlp(f"{TEXT} Go. {TEXT}"))[-1:] == EXPECTED
    (tmp_path / "plain.txt").write_text(
        "The sailor ran the school. Go.\n\nThe sailor ran to the gate."
    )
    student = train("fast", "--teacher", teacher, "--text", tmp_path / "plain.txt")
    assert summarize_doc(spacy.load(student)(TEXT)) == EXPECTED
    assert (
        summarize_doc(spacy.load(train("accurate", *encoder, "--teacher", student))(TEXT))
        == EXPECTED
    )
    with pytest.raises(ValencyError, match="same corpora"):
        train("fast", "--teacher", teacher, lang="cs")


@pytest.mark.slow
@pytest.mark.parametrize("model", ["fast", "paper", "per-lemma"])
def test_a_third_language_needs_no_code(train, german, model):
    nlp = spacy.load(train(model, lang="de", source=german))
    assert list_frames(nlp("Ben spielt Geige")) + list_frames(nlp("Dora spielt Schach")) == [
        "play.music",
        "play.game",
    ]
    with pytest.raises(ValencyError, match="finds no arguments"):
        _ = nlp("Ben spielt Geige")[1]._.frame_args


@pytest.mark.slow
def test_corrected_output_can_be_scored_against_and_trained_on(train, tmp_path):
    gold = tmp_path / "gold.conllu"
    run_cli("tag", "She runs a shop. He sold a car.", "-o", gold)
    gold.write_text(re.sub(r"Frame=[^|]+", "Frame=mine", gold.read_text(), count=1))
    scores = json.loads(run_cli("evaluate", gold, "-l", "en", "--json"))["systems"]["bundled"]
    assert (scores["labelled_f1"], scores["argument_f1"]) == (50, 100)
    run_cli("convert", gold, tmp_path / "corpus", "-l", "en")
    nlp = spacy.load(train("fast", source=tmp_path / "corpus"))
    assert summarize_doc(nlp("She runs a shop.")) == [
        ("runs", "run", "mine", [("ACT", "She"), ("PAT", "shop")])
    ]


@pytest.mark.slow
def test_fast_learns_the_sample(train):
    assert summarize_doc(spacy.load(train("fast"))(TEXT)) == EXPECTED


@pytest.mark.slow
def test_a_resumed_run_equals_an_unbroken_one(corpus, tmp_path, monkeypatch):
    small = ["training.epochs=10", "training.least_steps=1", "encoder.buckets=50"]
    job = Job("en", TINY, [corpus], tmp_path, overrides=small)
    data, lines = prepare_data(job.train, job.dev, job.lexicon, []), []
    unbroken = fitting.fit_network(data, job.config, Checkpoint(tmp_path / "unbroken"))

    def interrupt(line):
        if line.startswith("Epoch 5"):
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        fitting.fit_network(data, job.config, Checkpoint(tmp_path / "broken"), log=interrupt)
    resumed = fitting.fit_network(
        data, job.config, Checkpoint(tmp_path / "broken"), log=lines.append
    )
    assert lines[0] == "Resuming at step 4 of 10."
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), rtol=0, atol=0)


def assert_restores(nlp, texts, files=None):
    files = files or get_frame_component(nlp).files
    settings, exported = export_network(restore_network(files))
    again = assemble_pipeline(ModelFiles.pack(files.meta | settings, exported))
    for old, new in zip(nlp.pipe(texts), again.pipe(texts)):
        assert summarize_doc(new) == summarize_doc(old)
        scores = [[token._.frame_score or 0 for token in doc] for doc in (old, new)]
        assert scores[1] == pytest.approx(scores[0], abs=0.01)


@pytest.mark.parametrize("lang", ["en", pytest.param("cs", marks=pytest.mark.slow)])
def test_a_bundled_model_is_restored(lang):
    assert_restores(
        create_pipeline(lang), [sentence.text for sentence in load_seed_sentences(lang)]
    )


def test_a_model_of_format_1_is_restored():
    assert_restores(spacy.load(FORMAT_1 / "fast"), ["Ben plays violin", "Eva plays chess"])


@pytest.mark.slow
def test_accurate_is_restored_and_adapted(train, encoder, tmp_path):
    nlp = spacy.load(directory := train("accurate", *encoder))
    assert_restores(nlp, [TEXT])
    files = get_frame_component(nlp).files
    assert_restores(nlp, [TEXT], ModelFiles.pack(files.meta | {"transformer": None}, files.files))
    gold = write_file(tmp_path / "a.conllu", make_conllu("The baker ran/Frame=new the school ."))
    run_cli(
        "adapt", gold, "-p", directory, "-o", tmp_path / "out", "--set", "training.least_steps=40"
    )
    assert list_frames(spacy.load(tmp_path / "out")(TEXT)) == ["new"]


def test_new_labels_change_nothing_that_a_network_knew():
    files = ModelFiles.locate(FORMAT_1 / "fast")
    network, verb = restore_network(files), GoldVerb(1, "act", "first", [(0, "AAA")])
    gold = make_sentence(["We", "act"], "en", [verb])
    settings, exported = export_network(
        resize_output_layers(network, *extend_labels(network, [gold]))
    )
    old, new = (
        assemble_pipeline(files),
        assemble_pipeline(ModelFiles.pack(files.meta | settings, exported)),
    )
    assert get_frame_component(new).labels[0] == "first"
    assert summarize_doc(new("Ben plays violin")) == summarize_doc(old("Ben plays violin"))


@pytest.mark.slow
def test_a_gold_roleset_leaves_the_frame_to_the_network():
    network = restore_network(load_bundled("en"))
    labels = network.senses, network.inventory
    verb = GoldVerb(1, "", rolesets={"run.01": 0.75, "run.02": 0.25})
    batcher = Batcher(
        encode_examples([make_sentence("She runs a shop".split(), "en", [verb])], *labels), *labels
    )
    batch = batcher.make_batch(np.array([[0, 0, 4]]), 7)
    is_verb = batch.gold["is_verb"] == 1
    verbs = PredicateBatch(is_verb, np.zeros_like(is_verb), batch, batcher)
    words = network.encode_words(network.encoder.compute_rows(batcher.forms)[batch.forms], batch)
    activations = network.run_heads(words, verbs)
    context = LossContext(batch, verbs, {}, network.device)
    targets = compute_sense_targets(activations, context)[0].tolist()
    probabilities = Counter()
    for row, target in zip(verbs.rows, targets):
        probabilities[network.senses.rolesets[row]] += target
    assert +probabilities == pytest.approx({"run.01": 0.75, "run.02": 0.25}, abs=1e-4)
    assert np.argmax(targets) == activations.frames.best.item()


def test_a_lexicon_frame_gets_a_row_only_when_it_is_taught():
    network = restore_network(load_bundled("en"))
    (frame, *_), lexicon = network.senses.lexicon.frames("bake"), network.senses.lexicon
    senses = Senses([sense for sense in network.senses if sense.frame != frame.id], lexicon)
    network = resize_output_layers(network, network.inventory, senses)
    assert extend_labels(network, [])[1] is senses
    gold = make_sentence(["We", frame.lemma], "en", [GoldVerb(1, frame.lemma, frame.id)])
    assert extend_labels(network, [gold])[1].rows.keys() - senses.rows.keys() == {frame.id}
