"""A classifier for each categorical feature of a verb that has no head of its own."""

from collections.abc import Mapping, Sequence
from typing import Any

from torch import Tensor, nn
from torch.nn import functional as F

from ..runtime.inventory import FEATURE_PREFIX
from .activations import Activations
from .base import RELU_RANGE, STATE_RANGE, Dense, GraphOutputs, Head, LossContext, relu6


class FeatureHead(Head):
    def __init__(
        self, input_size: int, features: Mapping[str, Sequence[object]], sizes: Mapping[str, Any]
    ) -> None:
        """Create the classifiers. `features` has each feature's values, by its name."""
        super().__init__()
        self.names = list(features)
        self.hidden = Dense(input_size, sizes["verb"], STATE_RANGE)
        self.classifiers = nn.ModuleList(
            Dense(sizes["verb"], len(values), RELU_RANGE) for values in features.values()
        )

    def forward(self, activations: Activations) -> dict[str, Tensor]:
        hidden = relu6(self.hidden(activations.pointers.verb_states))
        return {name: classifier(hidden) for name, classifier in zip(self.names, self.classifiers)}

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor | float:
        losses = []
        for name, logits in activations.features.items():
            # A verb links to itself, with its value's index plus one.
            labels, gold_mask = context.get_gold_links(FEATURE_PREFIX + name)
            gold = F.one_hot(labels.sum(1), 1 + logits.shape[1])[:, 1:].float()
            teacher_logits = context.teacher.features.get(name) if context.teacher else None
            teacher_targets = None if teacher_logits is None else teacher_logits.softmax(1)
            targets, _ = context.interpolate_targets(gold, gold_mask[:, None], teacher_targets)
            losses.append(-(context.verb_mask * targets * logits.log_softmax(1)).sum())
        return context.weights["arguments"] * sum(losses)

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        return {
            FEATURE_PREFIX + name: logits.argmax(1) for name, logits in activations.features.items()
        }
