"""The torch network and its eight-bit graphs give the same outputs."""

import numpy as np
import pytest
import torch

from spacy_valency.adapt.rehearsal import load_seed_sentences
from spacy_valency.neural.export.model_files import export_network, restore_network
from spacy_valency.neural.runtime.encoder_sessions import (
    HEAD_INPUTS,
    HEADS,
    RecurrentSession,
    open_session,
)
from spacy_valency.neural.training.batches import Batcher
from spacy_valency.neural.training.examples import encode_examples
from spacy_valency.neural.training.predicate_batch import PredicateBatch
from spacy_valency.util.storage import ModelFiles, load_bundled

OUTPUTS = """scores best marker_shares marker shortlist functors implied_functors phrases
negated modal roles formemes""".split()
FEATURES = [f"feature.{name}" for name in "tense mood voice aspect verb_form".split()]


@pytest.fixture(scope="module")
def outputs():
    """Return the outputs of torch and of onnxruntime by name, for sentences of one length."""
    network = restore_network(load_bundled("en"))
    meta, files = export_network(network)
    labels = network.senses, network.inventory
    sentences = [sentence for sentence in load_seed_sentences("en") if len(sentence.words) == 10]
    batcher = Batcher(encode_examples(sentences, *labels), *labels)
    (rows,) = batcher.plan_epoch(100_000)
    batch = batcher.make_batch(rows, 1)
    with torch.no_grad():
        words = network.encode_words(
            network.encoder.compute_rows(batcher.forms)[batch.forms], batch
        )
        is_verb = words.verb_logits.numpy() > 0
        predicates = PredicateBatch(is_verb, np.zeros_like(is_verb), batch, batcher)
        activations = network.run_heads(words, predicates)
        tensors = network.heads.export_outputs(activations) | {"verbs": words.verb_logits.sigmoid()}

    encoder, heads = RecurrentSession(ModelFiles.pack(meta, files)), open_session(files[HEADS])
    embeddings = np.tile(encoder.padding, (len(batcher.forms), 1))
    encoder.write_embeddings(batcher.forms, embeddings)
    states, verbs = encoder.encode(embeddings, batch.forms, batch.lengths.astype("int32"))
    inputs = dict(zip(HEAD_INPUTS, map(torch.Tensor.numpy, activations.inputs)), states=states)
    names = [output.name for output in heads.get_outputs()]
    arrays = dict(zip(names, heads.run(names, inputs)), verbs=verbs)
    return {name: tensor.numpy() for name, tensor in tensors.items()}, arrays


def test_every_output_is_compared(outputs):
    assert set(outputs[0]) == set(outputs[1]) == {"verbs", *OUTPUTS, *FEATURES}
    assert len(outputs[0]["best"]) > 10


@pytest.mark.parametrize(
    ("name", "tolerance"),
    [("verbs", 0.1), ("marker_shares", 0.1), ("scores", 0.5), ("negated", 0.5)],
)
def test_scores_agree(outputs, name, tolerance):
    np.testing.assert_allclose(outputs[1][name], outputs[0][name], atol=tolerance)


@pytest.mark.parametrize("name", ["best", "marker", "phrases", "modal", "formemes", *FEATURES])
def test_decisions_agree(outputs, name):
    assert np.mean(outputs[0][name] == outputs[1][name]) > 0.95


@pytest.mark.parametrize("name", ["functors", "implied_functors", "roles"])
def test_argument_labels_agree(outputs, name):
    """The order of a shortlist is undefined, so labels are compared by verb and word."""
    expected, actual = (
        {
            (verb, arrays["shortlist"][verb, index], arrays[name][verb, index])
            for verb, index in zip(
                *((arrays["functors"] | arrays["implied_functors"]) * arrays[name]).nonzero()
            )
        }
        for arrays in outputs
    )
    assert len(expected & actual) >= 0.9 * len(expected | actual) > 0
