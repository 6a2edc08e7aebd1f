"""The values that the encoder and the heads pass on."""

from dataclasses import dataclass, field
from typing import NamedTuple

from torch import Tensor


class EncodedWords(NamedTuple):
    # Of shape (segments, words, ...). A marker is an index into `Inventory.markers`, or -1 on
    # padding.
    states: Tensor
    markers: Tensor
    verb_logits: Tensor


class HeadInputs(NamedTuple):
    """The inputs of the heads' graph, in the order of `runtime.encoder_sessions.HEAD_INPUTS`."""

    states: Tensor
    markers: Tensor
    # For each verb.
    segment_indices: Tensor
    positions: Tensor
    # For each candidate sense: its row in `Senses`, its log prior, and its verb.
    sense_rows: Tensor
    priors: Tensor
    verb_indices: Tensor


class PointerOutput(NamedTuple):
    # For each verb: the flat index of its segment's first word, a zero, and its own vectors.
    segment_starts: Tensor
    zeros: Tensor
    verb_states: Tensor
    pair_vectors: Tensor
    sense_vectors: Tensor
    # Of shape (segments, words): `MASKED_SCORE` on padding, and 0 elsewhere.
    padding: Tensor
    # Of shape (verbs, words, ...).
    keys: Tensor
    distances: Tensor
    word_markers: Tensor
    word_padding: Tensor
    arc_scores: Tensor
    marker_scores: Tensor


class MarkerOutput(NamedTuple):
    # By verb and marker, by candidate, and by verb and word.
    probabilities: Tensor
    candidate_scores: Tensor
    word_odds: Tensor


class ShortlistOutput(NamedTuple):
    # Of shape (verbs, shortlist, ...).
    scores: Tensor
    positions: Tensor
    pair_vectors: Tensor
    # Of shape (segments, words, pair).
    word_vectors: Tensor


class SenseOutput(NamedTuple):
    # Each candidate's score, less that of its verb's best.
    scores: Tensor
    # For each verb: its best candidate, that sense's vector, and a vector of its context.
    best: Tensor
    best_vectors: Tensor
    context_vectors: Tensor


class ArgumentOutput(NamedTuple):
    # For each shortlisted word: the logit of being an argument, and of each functor.
    argument_logits: Tensor
    functor_logits: Tensor
    pair_vectors: Tensor


class ModalOutput(NamedTuple):
    negation_logits: Tensor
    modal_logits: Tensor


@dataclass
class Activations:
    """A field for each attribute of `Heads`. That of a head which the network lacks stays None."""

    inputs: HeadInputs
    pointers: PointerOutput = field(init=False)
    markers: MarkerOutput = field(init=False)
    shortlist: ShortlistOutput = field(init=False)
    frames: SenseOutput = field(init=False)
    functors: ArgumentOutput = field(init=False)
    implied: ArgumentOutput | None = None
    # Of shape (segments, words * pointers, words): the scores of each word's pointers.
    phrases: Tensor | None = None
    # Of shape (segments, words, categories).
    formemes: Tensor | None = None
    modals: ModalOutput | None = None
    # Of shape (verbs, shortlist, roles), where role 0 is none.
    roles: Tensor | None = None
    # The logits of each feature's values, by its name.
    features: dict[str, Tensor] = field(default_factory=dict)
