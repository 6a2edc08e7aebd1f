"""Whether a verb is negated, and which word is its modal."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...doc.features import NEGATED
from .activations import Activations, ModalOutput
from .base import (
    RELU_RANGE,
    STATE_RANGE,
    Dense,
    GraphOutputs,
    Head,
    LossContext,
    compute_binary_loss,
    relu6,
)
from .pointers import MAX_DISTANCE


class ModalHead(Head):
    """A verb that has no modal points to itself."""

    def __init__(self, input_size: int, sizes: Mapping[str, Any]) -> None:
        super().__init__()
        self.key_size = sizes["key"]
        self.as_verb = Dense(input_size, 2 * self.key_size, STATE_RANGE)
        # The logits of being negated, and of having no modal.
        self.decide = Dense(self.key_size, 2, RELU_RANGE)
        self.distance = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 1, 1))

    def forward(self, activations: Activations) -> ModalOutput:
        pointers = activations.pointers
        queries, hidden = self.as_verb(pointers.verb_states).split(self.key_size, 1)
        negation_logits, no_modal_logits = self.decide(relu6(hidden)).split(1, 1)
        scores = pointers.keys @ queries[:, :, None] + F.embedding(
            pointers.distances, self.distance
        )
        scores = torch.where(pointers.distances == MAX_DISTANCE, no_modal_logits, scores.flatten(1))
        return ModalOutput(negation_logits, scores + pointers.word_padding)

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor:
        assert activations.modals
        negation_logits, modal_logits = activations.modals
        teacher = context.teacher and context.teacher.modals
        gold, gold_mask = context.get_gold_links("modal")
        modal_targets, _ = context.interpolate_targets(
            gold.float(), gold_mask[:, None], teacher.modal_logits.softmax(1) if teacher else None
        )
        gold, gold_mask = context.get_gold_links(NEGATED.name)
        negation_targets, loss_mask = context.interpolate_targets(
            gold.sum(1, keepdim=True).float(),
            gold_mask[:, None],
            teacher.negation_logits.sigmoid() if teacher else None,
        )
        loss = compute_binary_loss(negation_logits, negation_targets, loss_mask * context.verb_mask)
        loss = loss - (context.verb_mask * modal_targets * modal_logits.log_softmax(1)).sum()
        return context.weights["arguments"] * loss

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        assert activations.modals
        negation_logits, modal_logits = activations.modals
        return {"negated": negation_logits, "modal": modal_logits.argmax(1)}
