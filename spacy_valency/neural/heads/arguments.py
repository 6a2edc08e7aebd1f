"""A verb's arguments.

Each verb shortlists the words that are most probably its arguments. They inform the choice of
frame, and the chosen frame then informs their functors.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...doc.predicate import ARGUMENTS, IMPLIED
from ..runtime.inventory import Inventory
from ..training.relation_targets import PARTIAL_ARGUMENTS
from .activations import Activations, ArgumentOutput, ShortlistOutput
from .base import (
    RELU_RANGE,
    STATE_RANGE,
    Dense,
    GraphOutputs,
    Head,
    LossContext,
    compute_binary_loss,
    gather_shortlisted,
    relu6,
    scatter_to_words,
)
from .pointers import MAX_DISTANCE

# A prediction raises the expected F1 if its probability is over half the F1.
_THRESHOLDS = {ARGUMENTS: 0.39, IMPLIED: 0.36}


class ShortlistHead(Head):
    def __init__(self, input_size: int, inventory: Inventory, sizes: Mapping[str, Any]) -> None:
        super().__init__()
        self.size = sizes["shortlist"]
        self.functor_count, self.implied_count = len(inventory.functors), len(inventory.implied)
        self.as_argument = Dense(input_size, sizes["pair"], STATE_RANGE)
        self.pair_distance = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 1, sizes["pair"]))
        self.dropout = nn.Dropout(sizes["dropout"])

    def forward(self, activations: Activations) -> ShortlistOutput:
        pointers = activations.pointers
        scores, positions = pointers.arc_scores.topk(self.size, sorted=False)
        word_vectors = self.as_argument(activations.inputs.states)
        pairs = F.embedding(
            positions + pointers.segment_starts[:, None], word_vectors.flatten(0, 1)
        )
        pairs = pairs + F.embedding(pointers.distances.gather(1, positions), self.pair_distance)
        pairs = self.dropout(relu6(pairs + pointers.pair_vectors[:, None]))
        return ShortlistOutput(scores, positions, pairs, word_vectors)

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor | float:
        if self.functor_count == 1 or not context.weights["arguments"]:
            return 0.0
        targets, loss_mask = _compute_targets(context, ARGUMENTS, self.functor_count)
        targets = targets.sum(2, keepdim=True)
        if activations.implied:
            implied, implied_mask = _compute_targets(context, IMPLIED, self.implied_count)
            # Gold that has only the stated arguments must not penalise the implied ones.
            probabilities = activations.implied.argument_logits.detach().sigmoid()
            predicted = scatter_to_words(probabilities, activations)
            targets = targets + implied.sum(2, keepdim=True) + (1 - implied_mask) * predicted
        scores = activations.pointers.arc_scores
        weights = loss_mask[:, :, 0] * (scores > -1e3)
        loss = compute_binary_loss(scores, targets[:, :, 0].clamp(max=1), weights)
        return context.weights["arguments"] * loss

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        return {"shortlist": activations.shortlist.positions}


class _ArgumentHead(Head):
    """Whether each shortlisted word is an argument of one type, and with which functor."""

    # The type of its gold links, and the name of its graph output.
    relation: str
    output_name: str

    def __init__(self, functor_count: int, sizes: Mapping[str, Any]) -> None:
        super().__init__()
        self.functor_count = functor_count
        self.label = Dense(sizes["pair"], functor_count, RELU_RANGE)

    def classify_pairs(self, pair_vectors: Tensor, activations: Activations) -> ArgumentOutput:
        logits, functor_logits = self.label(pair_vectors).split([1, self.functor_count - 1], 2)
        argument_logits = activations.shortlist.scores[:, :, None] + logits
        return ArgumentOutput(argument_logits, functor_logits, pair_vectors)

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor | float:
        output = _get_output(activations, self.relation)
        if output is None or self.functor_count == 1 or not context.weights["arguments"]:
            return 0.0
        targets, loss_mask = _compute_targets(context, self.relation, self.functor_count)
        targets, logits = gather_shortlisted(targets, activations), output.argument_logits
        loss = compute_binary_loss(
            logits, targets.sum(2, keepdim=True), loss_mask * (logits > -1e3)
        )
        loss = loss - (targets * output.functor_logits.log_softmax(2)).sum()
        return context.weights["arguments"] * loss

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        """Return each shortlisted word's functor, or 0 where it is below the threshold."""
        output = _get_output(activations, self.relation)
        if output is None or self.functor_count == 1:
            return {self.output_name: activations.shortlist.positions * 0}
        threshold = torch.tensor(_THRESHOLDS[self.relation])
        min_probability = torch.div(threshold, output.argument_logits.sigmoid())
        probabilities = torch.cat([min_probability, output.functor_logits.softmax(2)], 2)
        return {self.output_name: probabilities.argmax(2)}


class FunctorHead(_ArgumentHead):
    """The stated arguments. It also computes the later heads' vector of each pair."""

    relation, output_name = ARGUMENTS, "functors"

    def __init__(self, functor_count: int, sizes: Mapping[str, Any]) -> None:
        super().__init__(functor_count, sizes)
        self.from_frame = Dense(sizes["frame"], sizes["pair"], None)
        self.refine = Dense(sizes["pair"], sizes["pair"], RELU_RANGE)
        self.dropout = nn.Dropout(sizes["dropout"])

    def forward(self, activations: Activations) -> ArgumentOutput:
        frames = activations.frames
        verb_vectors = frames.context_vectors + self.from_frame(frames.best_vectors)
        pair_vectors = relu6(
            self.refine(activations.shortlist.pair_vectors) + verb_vectors[:, None]
        )
        return self.classify_pairs(self.dropout(pair_vectors), activations)

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor | float:
        """Add the functors of partial gold, which does not tell which words are no arguments."""
        loss, output = super().compute_loss(activations, context), activations.functors
        if not len(context.batch.examples.links[PARTIAL_ARGUMENTS].rows):
            return loss
        labels = context.get_gold_links(PARTIAL_ARGUMENTS)[0].gather(
            1, activations.shortlist.positions
        )[:, :, None]
        weights = (labels > 0) * output.argument_logits.detach().sigmoid()
        likelihoods = output.functor_logits.log_softmax(2).gather(2, (labels - 1).clamp(min=0))
        return loss - context.weights["arguments"] * (weights * likelihoods).sum()


class ImpliedHead(_ArgumentHead):
    """The arguments that a verb has through control, raising or a participle."""

    relation, output_name = IMPLIED, "implied_functors"

    def forward(self, activations: Activations) -> ArgumentOutput:
        return self.classify_pairs(activations.functors.pair_vectors, activations)


def _get_output(activations: Activations, relation: str) -> ArgumentOutput | None:
    return activations.implied if relation == IMPLIED else activations.functors


def _compute_targets(
    context: LossContext, relation: str, functor_count: int
) -> tuple[Tensor, Tensor]:
    """Return the targets by verb, word and functor, and which verbs have any."""
    if relation not in context.argument_targets:
        labels, gold_mask = context.get_gold_links(relation)
        gold = (labels[:, :, None] == torch.arange(1, functor_count, device=labels.device)).float()
        teacher_targets = None
        if context.teacher and (output := _get_output(context.teacher, relation)):
            probabilities = output.functor_logits.softmax(2) * output.argument_logits.sigmoid()
            teacher_targets = scatter_to_words(probabilities, context.teacher)
        context.argument_targets[relation] = context.interpolate_targets(
            gold, gold_mask[:, None, None], teacher_targets
        )
    return context.argument_targets[relation]
