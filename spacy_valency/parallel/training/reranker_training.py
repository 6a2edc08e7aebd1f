"""Learning how much each cue counts, from what the models say of pairs that they never saw."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from ...corpus.sentence import Sentence
from ...util.storage import ModelFiles
from ..alignment_model import PairTable
from ..mapping import FEATURES, is_ambiguous
from ..tagger import Pair, ParallelTagger

# How hard the weights are held to where they start, in verbs' worth of evidence.
_PENALTY = 30.0
_STEPS = 12


class Choice(NamedTuple):
    # A row for each of a verb's probable frames, and the gold frame's index.
    features: np.ndarray
    gold_index: int


def train_reranker(
    files: ModelFiles, nlps: Sequence[Language], pairs: Sequence[tuple[Sentence, Sentence]]
) -> ModelFiles:
    """Return `files` with trained weights.

    `nlps` and `pairs` are in the table's order of languages.
    """
    return fit_reranker(files, collect_choices(files, nlps, pairs))


def fit_reranker(files: ModelFiles, choices: Sequence[Sequence[Choice]]) -> ModelFiles:
    """Return `files` with the weights that fit each language's `choices`."""
    starts = (mapping.weights for mapping in PairTable(files).mappings)
    return replace_weights(files, [w | _fit_weights(c, w) for c, w in zip(choices, starts)])


def collect_choices(
    files: ModelFiles, nlps: Sequence[Language], pairs: Sequence[tuple[Sentence, Sentence]]
) -> list[list[Choice]]:
    """Return each language's ambiguous verbs, for `pairs` that `files` and `nlps` never saw."""
    tagger = ParallelTagger(*nlps, table=PairTable(files))
    kept, batches = tagger.link_pairs([Pair(a.id, a.text, b.text, None) for a, b in pairs])
    by_language = []
    for language_index, (monolingual, other, mapping) in enumerate(
        zip(batches, batches[::-1], tagger.mappings)
    ):
        sentences, choices = [pairs[n][language_index] for n in kept], []
        gold = [{s.words[verb.token].start: verb.frame for verb in s.verbs} for s in sentences]
        for doc, offset, verb, token in monolingual.iter_linked_verbs():
            frame = monolingual.lexicon.get_canonical_id(gold[doc].get(offset, ""))
            if not is_ambiguous(verb) or frame not in verb.frames:
                continue
            competitors, features = mapping.extract_features(
                verb, other.get_counterpart(doc, token), monolingual.lexicon
            )
            if (gold_index := verb.frames.index(frame)) in competitors:
                columns = [features.get(name, [0.0] * len(competitors)) for name in FEATURES]
                choices.append(Choice(np.array(columns).T, competitors.index(gold_index)))
        by_language.append(choices)
    return by_language


def replace_weights(files: ModelFiles, weights: Sequence[Mapping[str, float]]) -> ModelFiles:
    return ModelFiles.pack(files.meta | {"weights": weights}, files.files)


def _fit_weights(choices: Sequence[Choice], start: Mapping[str, float]) -> dict[str, float]:
    """Return the weights that maximize the likelihood of the gold frames, by Newton's method."""
    weights = prior = np.array([start.get(name, 0.0) for name in FEATURES])
    for _ in range(_STEPS):
        gradient, curvature = _PENALTY * (prior - weights), _PENALTY * np.eye(len(weights))
        for features, gold_index in choices:
            scores = features @ weights
            probabilities = np.exp(scores - np.logaddexp.reduce(scores))
            centred = features - probabilities @ features
            gradient += centred[gold_index]
            curvature += centred.T * probabilities @ centred
        weights = weights + 0.7 * np.linalg.solve(curvature, gradient)
    return dict(zip(FEATURES, weights.round(4).tolist()))
