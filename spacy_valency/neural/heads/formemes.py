"""The category of each word's formeme, such as `n:+4`. `PhraseHead` points to its preposition."""

from collections.abc import Mapping
from typing import Any

from torch import Tensor
from torch.nn import functional as F

from .activations import Activations
from .base import RELU_RANGE, STATE_RANGE, Dense, GraphOutputs, Head, LossContext, relu6

# Relative to an argument, since every word has a formeme.
_LOSS_WEIGHT = 0.5


class FormemeHead(Head):
    def __init__(self, input_size: int, category_count: int, sizes: Mapping[str, Any]) -> None:
        super().__init__()
        self.hidden = Dense(input_size, sizes["key"], STATE_RANGE)
        self.classifier = Dense(sizes["key"], category_count, RELU_RANGE)

    def forward(self, activations: Activations) -> Tensor:
        return self.classifier(relu6(self.hidden(activations.inputs.states)))

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor:
        logits, teacher = (
            activations.formemes,
            context.teacher.formemes if context.teacher else None,
        )
        assert logits is not None
        labels = context.to_tensor(context.batch.gold["formeme"])
        targets, _ = context.interpolate_targets(
            F.one_hot(labels.clamp(min=0), logits.shape[2]).float(),
            labels[:, :, None] >= 0,
            None if teacher is None else teacher.softmax(2),
            context.all_segments,
        )
        losses = -(targets * logits.log_softmax(2)).sum(2) * (activations.inputs.markers >= 0)
        return _LOSS_WEIGHT * context.weights["arguments"] * losses.sum()

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        assert activations.formemes is not None
        return {"formemes": activations.formemes.argmax(2)}
