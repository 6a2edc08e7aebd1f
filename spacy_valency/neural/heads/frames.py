"""Which of its candidate senses a verb has, given its probable arguments and its marker."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..runtime.senses import Senses
from .activations import Activations, SenseOutput
from .base import (
    MASKED_SCORE,
    RELU_RANGE,
    Dense,
    GraphOutputs,
    Head,
    LossContext,
    relu6,
    scatter_reduce,
)
from .sense_embeddings import SenseEmbeddings


class FrameHead(Head):
    def __init__(self, senses: Senses, sizes: Mapping[str, Any]) -> None:
        super().__init__()
        self.split_sizes = [sizes["frame"], sizes["pair"]]
        self.from_arguments = Dense(sizes["pair"], sizes["verb"], RELU_RANGE)
        self.from_verb = Dense(sizes["verb"], sum(self.split_sizes), RELU_RANGE)
        self.frame_vectors: Any = SenseEmbeddings(senses, sizes["frame"], sizes["frame_dropout"])
        self.dropout = nn.Dropout(sizes["dropout"])

    def forward(self, activations: Activations) -> SenseOutput:
        rows, priors, verb_indices = activations.inputs[4:]
        shortlist, zeros = activations.shortlist, activations.pointers.zeros
        pooled = relu6((shortlist.scores.sigmoid()[:, None] @ shortlist.pair_vectors).flatten(1))
        hidden = relu6(activations.pointers.sense_vectors + self.from_arguments(pooled))
        queries, context_vectors = self.from_verb(self.dropout(hidden)).split(self.split_sizes, 1)
        vectors, bias = self.frame_vectors(rows)
        # Quantised vectors are scaled only after the sum, where there are few values left.
        scale = self.frame_vectors.step
        scores = (vectors * queries.index_select(0, verb_indices)).sum(1) * scale
        scores = scores + bias + priors + activations.markers.candidate_scores
        initial = scores.new_full([1], MASKED_SCORE)[zeros]
        maxima = scatter_reduce(initial, verb_indices, scores.detach(), "max")
        scores = scores - maxima.index_select(0, verb_indices)
        candidate_indices = torch.arange(rows.shape[0], device=rows.device)
        best = scatter_reduce(
            zeros, verb_indices, torch.where(scores < 0, 0, candidate_indices), "max"
        )
        return SenseOutput(scores, best, vectors.index_select(0, best) * scale, context_vectors)

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor:
        scores, verb_indices = activations.frames.scores, activations.inputs.verb_indices
        targets, _ = compute_sense_targets(activations, context)
        return -(targets * _compute_log_softmax(scores, verb_indices)).sum()

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        return {"scores": activations.frames.scores, "best": activations.frames.best}


def compute_sense_targets(
    activations: Activations, context: LossContext
) -> tuple[Tensor, np.ndarray]:
    """Return each candidate's target, and which verbs have a gold frame or roleset.

    A gold frame leaves open which of its rolesets is meant, and a gold roleset which frame.
    """
    if context.sense_targets:
        return context.sense_targets
    verbs, to_tensor = context.verbs, context.to_tensor
    scores, verb_indices = activations.frames.scores.detach(), activations.inputs.verb_indices
    roleset_probabilities, roleset_ids = verbs.rolesets
    has_roleset, matches_both = (
        verbs.reduce_any(roleset_probabilities),
        verbs.is_correct & (roleset_probabilities > 0),
    )
    is_correct = np.where(
        verbs.reduce_any(matches_both)[verbs.verb_indices], matches_both, verbs.is_correct
    )
    teacher_targets, guiding_scores = None, scores
    if context.teacher:
        guiding_scores = context.teacher.frames.scores / context.weights["temperature"]
        frame_groups = _assign_groups(verbs.frames, context)
        probabilities = _compute_log_softmax(guiding_scores, verb_indices).exp()
        within_frame = _compute_log_softmax(scores, frame_groups).exp()
        teacher_targets = _sum_by_group(probabilities, frame_groups) * within_frame
    gold = _compute_log_softmax(scores, _assign_groups(is_correct, context)).exp() * to_tensor(
        is_correct
    )
    has_gold = verbs.has_gold_frame
    if has_roleset.any():
        within_roleset = _compute_log_softmax(guiding_scores, _assign_groups(roleset_ids, context))
        by_roleset = to_tensor(roleset_probabilities) * within_roleset.exp()
        by_roleset = by_roleset / _sum_by_group(by_roleset, verb_indices).clamp(min=1e-9)
        gold = torch.where(to_tensor(has_gold[verbs.verb_indices]), gold, by_roleset)
        has_gold = has_gold | has_roleset
    gold_mask = to_tensor(has_gold[verbs.verb_indices])
    targets, _ = context.interpolate_targets(
        gold, gold_mask, teacher_targets, predicate_indices=verbs.verb_indices
    )
    context.sense_targets = targets, has_gold
    return context.sense_targets


def _assign_groups(values: np.ndarray, context: LossContext) -> Tensor:
    """Return each candidate's group ID, by its verb and its item of `values`."""
    return context.to_tensor(
        np.unique(context.verbs.verb_indices << 32 | values, return_inverse=True)[1]
    )


def _sum_by_group(values: Tensor, group_ids: Tensor) -> Tensor:
    return torch.zeros_like(values).index_add(0, group_ids, values).index_select(0, group_ids)


def _compute_log_softmax(scores: Tensor, group_ids: Tensor) -> Tensor:
    initial = torch.full_like(scores, MASKED_SCORE)
    scores = scores - initial.scatter_reduce(0, group_ids, scores.detach(), "amax")[group_ids]
    return scores - _sum_by_group(scores.exp(), group_ids).log()
