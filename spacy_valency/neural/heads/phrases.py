"""Where each word's phrase starts and ends, which word it stands for, and its preposition."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .activations import Activations
from .base import (
    MASKED_SCORE,
    RELU_RANGE,
    STATE_RANGE,
    Dense,
    GraphOutputs,
    Head,
    LossContext,
    relu6,
)
from .pointers import MAX_DISTANCE, expand_distance_table

_POINTERS = ("start", "end", "referent", "function_word")
# Relative to an argument. Every content word has a phrase, so there are far more phrases.
_LOSS_WEIGHT = 0.5


class PhraseHead(Head):
    def __init__(self, input_size: int, has_formemes: bool, sizes: Mapping[str, Any]) -> None:
        super().__init__()
        self.pointer_names = _POINTERS if has_formemes else _POINTERS[:-1]
        count = len(self.pointer_names)
        self.key_size = sizes["key"]
        self.keys = Dense(input_size, self.key_size, STATE_RANGE)
        self.queries = Dense(sizes["pair"], count * self.key_size, RELU_RANGE)
        self.distance = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 1, count))
        distances = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1)
        is_excluded = F.pad(torch.stack([distances > 0, distances < 0], 1), (0, count - 2))
        self.direction_mask = nn.Buffer(is_excluded * MASKED_SCORE, persistent=False)

    def forward(self, activations: Activations) -> Tensor:
        keys = self.keys(activations.inputs.states)
        queries = self.queries(relu6(activations.shortlist.word_vectors))
        scores = queries.reshape(queries.shape[0], -1, self.key_size) @ keys.transpose(1, 2)
        width = activations.inputs.markers.shape[1]
        bias = expand_distance_table(self.distance + self.direction_mask).transpose(1, 2)
        return (
            scores + bias[:width, :, :width].flatten(0, 1) + activations.pointers.padding[:, None]
        )

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor:
        segment_indices, positions = np.indices(context.batch.markers.shape).reshape(2, -1)
        is_word = context.to_tensor(context.batch.markers.reshape(-1, 1) >= 0)
        links = [
            context.batch.get_link_labels(name, segment_indices, positions)
            for name in self.pointer_names
        ]
        gold, gold_mask = (
            torch.stack(list(map(context.to_tensor, arrays)), 1) for arrays in zip(*links)
        )
        gold = gold / gold.sum(2, keepdim=True).clamp(min=1)
        teacher = context.teacher
        teacher_targets = None
        if teacher and teacher.phrases is not None:
            # A teacher with no formemes lacks the last pointer.
            soft_targets = _compute_soft_targets(teacher)
            teacher_targets = F.pad(soft_targets, (0, 0, 0, gold.shape[1] - soft_targets.shape[1]))
        targets, _ = context.interpolate_targets(
            gold, (gold_mask & is_word)[:, :, None], teacher_targets, segment_indices
        )
        loss = -(targets * _compute_log_probabilities(activations).flatten(0, 1)).sum()
        return _LOSS_WEIGHT * context.weights["arguments"] * loss

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        assert activations.phrases is not None
        return {"phrases": activations.phrases.argmax(2)}


def _compute_soft_targets(teacher: Activations) -> Tensor:
    """Return the teacher's pointers, weighted by each word's probability of being shown.

    That is its probability of being an argument, or the referent of one.
    """
    logits = [output.argument_logits for output in (teacher.functors, teacher.implied) if output]
    probabilities = torch.stack(logits).amax(0).sigmoid().flatten()
    words = (teacher.shortlist.positions + teacher.pointers.segment_starts[:, None]).flatten()
    markers = teacher.inputs.markers
    weights = probabilities.new_zeros(markers.numel()).scatter_reduce(
        0, words, probabilities, "amax"
    )
    pointers, weights = _compute_log_probabilities(teacher).exp(), weights.reshape(markers.shape)
    referents = (weights[:, :, None] * pointers[:, :, _POINTERS.index("referent")]).amax(1)
    weights = torch.maximum(weights, referents) * (markers >= 0)
    return (pointers * weights[:, :, None, None]).flatten(0, 1)


def _compute_log_probabilities(activations: Activations) -> Tensor:
    """Return the pointers, of shape (segments, words, pointers, words)."""
    assert activations.phrases is not None
    return activations.phrases.unflatten(1, (activations.phrases.shape[2], -1)).log_softmax(3)
