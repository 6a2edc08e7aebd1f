"""What the heads share: their layers, the context of a loss, and the `Head` base class."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..training.batches import Batch
from ..training.devices import to_device
from ..training.predicate_batch import PredicateBatch
from .activations import Activations, EncodedWords

RELU_MAX, MASKED_SCORE = 6.0, -1e4
# The value ranges of an encoder's states, and of `relu6`.
STATE_RANGE, RELU_RANGE = (-1.0, 1.0), (0.0, RELU_MAX)

# A head's outputs in the ONNX graph, by name.
GraphOutputs = dict[str, Tensor]


class Dense(nn.Module):
    """A linear layer. It is exported in eight bits if the `bounds` of its input are known."""

    def __init__(
        self, input_size: int, output_size: int, bounds: tuple[float, float] | None
    ) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(input_size, output_size) * (0.5 / input_size) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(output_size))
        self.bounds = bounds

    def forward(self, values: Tensor) -> Tensor:
        return values @ self.weight + self.bias


def relu6(values: Tensor) -> Tensor:
    return values.clamp(0.0, RELU_MAX)


class _Scatter(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, initial: Tensor, indices: Tensor, values: Tensor, reduction: str) -> Tensor:
        return initial.scatter_reduce(-1, indices, values, {"add": "sum", "max": "amax"}[reduction])

    @staticmethod
    def symbolic(graph: Any, initial: Any, indices: Any, values: Any, reduction: str) -> Any:
        return graph.op(
            "ScatterElements", initial, indices, values, axis_i=-1, reduction_s=reduction
        )


def scatter_reduce(initial: Tensor, indices: Tensor, values: Tensor, reduction: str) -> Tensor:
    """Reduce by "add" or "max" along the last axis. torch's own export of this is far slower."""
    if torch.jit.is_tracing():
        return _Scatter.apply(initial, indices, values, reduction)
    return _Scatter.forward(None, initial, indices, values, reduction)


def scatter_to_words(values: Tensor, activations: Activations) -> Tensor:
    """Return rows for the shortlisted words as rows for all words, with zeros elsewhere."""
    indices = activations.shortlist.positions[:, :, None].expand_as(values)
    shape = *activations.pointers.arc_scores.shape, values.shape[2]
    return values.new_zeros(shape).scatter(1, indices, values)


def gather_shortlisted(values: Tensor, activations: Activations) -> Tensor:
    indices = activations.shortlist.positions[:, :, None].expand(-1, -1, values.shape[2])
    return values.gather(1, indices)


def compute_binary_loss(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum")


@dataclass
class LossContext:
    """A batch's gold, and a teacher's outputs for whatever its corpus does not annotate."""

    batch: Batch
    verbs: PredicateBatch
    # The config's [loss].
    weights: Mapping[str, Any]
    device: torch.device
    teacher_words: EncodedWords | None = None
    teacher: Activations | None = None
    teaches_nouns: bool = False
    # The targets that several heads need, which the first of them computes.
    sense_targets: tuple[Tensor, np.ndarray] | None = None
    argument_targets: dict[str, tuple[Tensor, Tensor]] = field(default_factory=dict)

    def to_tensor(self, array: np.ndarray) -> Tensor:
        return to_device(array, self.device)

    def get_gold_links(self, relation: str) -> tuple[Tensor, Tensor]:
        """Return each verb's label for each word, and whether the gold annotates the verb."""
        labels, gold_mask = self.verbs.get_link_labels(relation)
        return self.to_tensor(labels).long(), self.to_tensor(gold_mask)

    @property
    def all_segments(self) -> np.ndarray:
        return np.arange(len(self.batch.lengths))

    @cached_property
    def verb_mask(self) -> Tensor:
        """A column with 1 for each verb and 0 for each noun."""
        return self.to_tensor(~self.verbs.is_noun[:, None]).float()

    @cached_property
    def _gold_weights(self) -> np.ndarray:
        """For each segment, the weight of its labels against a teacher's."""
        weights = np.where(self.batch.is_gold_only, 1.0, 1 - self.weights["teacher"])
        weights[self.batch.is_model_labelled] = self.weights.get("pipelines", 0.5)
        return weights.astype("float32")

    def interpolate_targets(
        self,
        gold_targets: Tensor,
        gold_mask: Tensor,
        teacher_targets: Tensor | None,
        segment_indices: np.ndarray | None = None,
        predicate_indices: np.ndarray | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Return `(targets, loss_mask)`, mixing gold and teacher targets by `loss.teacher`.

        Rows where `gold_mask` is 0 use only `teacher_targets`, or are masked if that is None.
        `segment_indices` has each row's segment, or else `predicate_indices` its predicate. By
        default the rows are the predicates.
        """
        gold_mask = gold_mask.float()
        if teacher_targets is None:
            return gold_targets * gold_mask, gold_mask
        if segment_indices is None:
            rows = slice(None) if predicate_indices is None else predicate_indices
            segment_indices = self.verbs.segments[rows]
            is_taught = ~self.verbs.is_noun[rows] | self.teaches_nouns
        else:
            is_taught = np.ones(len(segment_indices), bool)
        shape = -1, *[1] * (gold_targets.dim() - 1)
        weights = np.where(is_taught, self._gold_weights[segment_indices], 1).reshape(shape)
        gold_weight, teacher_mask = (
            gold_mask * self.to_tensor(weights),
            self.to_tensor(is_taught.reshape(shape)),
        )
        targets = gold_weight * gold_targets + (1 - gold_weight) * teacher_mask * teacher_targets
        return targets, torch.maximum(gold_mask, teacher_mask)


class Head(nn.Module):
    """`forward` takes the `Activations` of the earlier heads, and returns its field of them."""

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor | float:
        """Return the loss, summed over the batch."""
        return 0.0

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        """Return the tensors that the head's decoder in `neural/runtime/decoders` reads."""
        return {}
