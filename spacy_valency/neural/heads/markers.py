"""Which particle or reflexive a verb has, if any."""

import torch
from torch import Tensor, nn

from ...lexicon.frame import get_marker
from ..runtime.senses import Senses
from .activations import Activations, MarkerOutput
from .base import GraphOutputs, Head, LossContext, scatter_reduce
from .frames import compute_sense_targets


class MarkerHead(Head):
    def __init__(self, markers: list[str], senses: Senses) -> None:
        super().__init__()
        marker_ids = [markers.index(get_marker(lemma)) for lemma in senses.lemmas]
        self.sense_markers = nn.Buffer(torch.tensor([*marker_ids, 0]), persistent=False)
        # Having no marker scores 0, against the scores of the words that could be one.
        self.no_marker = nn.Buffer(torch.eye(1, len(markers)), persistent=False)
        self.marker_count = len(markers)

    def forward(self, activations: Activations) -> MarkerOutput:
        inputs, pointers = activations.inputs, activations.pointers
        markers = pointers.word_markers
        word_odds = torch.where(markers > 0, pointers.marker_scores.clamp(max=20.0).exp(), 0.0)
        odds = scatter_reduce(
            self.no_marker[pointers.zeros], markers.clamp(min=0), word_odds, "add"
        )
        probabilities = odds / odds.sum(1, keepdim=True)
        candidate_markers = self.sense_markers.index_select(0, inputs.sense_rows)
        flat_indices = inputs.verb_indices * self.marker_count + candidate_markers
        candidate_scores = (probabilities.reshape(-1).index_select(0, flat_indices) + 1e-5).log()
        return MarkerOutput(probabilities, candidate_scores, word_odds)

    def compute_loss(self, activations: Activations, context: LossContext) -> Tensor:
        inputs, probabilities = activations.inputs, activations.markers.probabilities
        sense_targets, has_gold = compute_sense_targets(activations, context)
        targets = torch.zeros_like(probabilities)
        indices = inputs.verb_indices, self.sense_markers[inputs.sense_rows]
        targets.index_put_(indices, sense_targets, accumulate=True)
        # A teacher also knows the markers that make no lemma of the lexicon.
        if context.teacher:
            gold_mask = context.to_tensor(has_gold[:, None])
            targets = torch.where(gold_mask, targets, context.teacher.markers.probabilities)
        return -(targets * (probabilities + 1e-5).log()).sum()

    def export_outputs(self, activations: Activations) -> GraphOutputs:
        probabilities, _, word_odds = activations.markers
        return {"marker_shares": probabilities, "marker": word_odds.argmax(1)}
