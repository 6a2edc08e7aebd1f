"""How strongly each verb points to each word, as its argument and as its marker."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...text.segments import MAX_SEGMENT
from .activations import Activations, PointerOutput
from .base import MASKED_SCORE, STATE_RANGE, Dense, Head

MAX_DISTANCE = 24


def expand_distance_table(by_distance: Tensor) -> Tensor:
    """Return the rows of `by_distance` for each pair of positions. onnxruntime folds this."""
    positions = torch.arange(MAX_SEGMENT, device=by_distance.device)
    distances = (positions - positions[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE)
    return F.embedding(distances + MAX_DISTANCE, by_distance)


class PointerHead(Head):
    """It also computes the later heads' vectors of the verb, so that all share one product."""

    def __init__(self, input_size: int, sizes: Mapping[str, Any]) -> None:
        super().__init__()
        self.key_size = sizes["key"]
        self.split_sizes = [2 * sizes["key"], sizes["pair"], sizes["verb"]]
        self.keys = Dense(input_size, self.key_size, STATE_RANGE)
        self.as_verb = Dense(input_size, sum(self.split_sizes), STATE_RANGE)
        self.arc_distance = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 1, 2))

    def forward(self, activations: Activations) -> PointerOutput:
        states, markers, segment_indices, positions = activations.inputs[:4]
        width = markers.shape[1]
        flat_states, segment_starts = states.flatten(0, 1), segment_indices * width
        verb_states = flat_states.index_select(0, segment_starts + positions)
        queries, pair_vectors, sense_vectors = self.as_verb(verb_states).split(self.split_sizes, 1)
        keys = self.keys(states).index_select(0, segment_indices)
        scores = keys @ queries.reshape(-1, self.key_size, 2)
        distance_ids = torch.arange(2 * MAX_DISTANCE + 1, device=states.device)[:, None]
        distances = expand_distance_table(distance_ids)[:, :, 0].index_select(0, positions)[
            :, :width
        ]
        scores = scores + F.embedding(distances, self.arc_distance)
        padding = torch.where(markers < 0, MASKED_SCORE, 0.0)
        word_padding = padding.index_select(0, segment_indices)
        return PointerOutput(
            segment_starts,
            positions * 0,
            verb_states,
            pair_vectors,
            sense_vectors,
            padding,
            keys,
            distances,
            markers.index_select(0, segment_indices),
            word_padding,
            arc_scores=scores[:, :, 0] + word_padding,
            marker_scores=scores[:, :, 1],
        )
