"""A teacher's word states in a file. Its heads turn them into soft labels at little cost."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from ...text.segments import MAX_SEGMENT
from ...util.outputs import replace_atomically
from ..network import Network
from .batches import Batch, Batcher
from .devices import to_device
from .examples import Examples

# States lie between -1 and 1, and are stored in eight bits.
_SCALE = 127


@torch.no_grad()
def write_states(teacher: Network, batcher: Batcher, path: Path, batch_words: int) -> None:
    """Write the state of each token of the batcher's examples, as a `.npy` file."""
    examples, encoder = batcher.examples, teacher.eval().encoder
    get_rows, shape = encoder.index_examples(examples), (int(examples.starts[-1]), encoder.width)
    plan = _plan_batches(examples, encoder.compute_rows(examples.forms), batch_words)
    with replace_atomically(path) as temp_path:
        stored = np.lib.format.open_memmap(temp_path, "w+", "int8", shape)
        pending: list[tuple[Batch, Tensor]] = []
        for rows in tqdm([*plan, None], "Labelling", disable=None):
            # The device encodes one batch while the previous one is written.
            finished = [(batch, states.cpu().numpy()) for batch, states in pending]
            if rows is not None:
                batch = batcher.make_batch(rows, 1)
                pending = [
                    (batch, (encoder(get_rows(batch), batch.lengths) * _SCALE).round().char())
                ]
            for batch, states in finished:
                stored[batch.tokens[batch.markers >= 0]] = states[batch.markers >= 0]
        del stored


def _plan_batches(examples: Examples, word_rows: np.ndarray, batch_words: int) -> list[np.ndarray]:
    """Return batches as `Batcher.plan_epoch` does, but sorted by their pieces."""
    starts, counts = examples.starts, (word_rows >= 0).sum(1)
    totals = np.append(0, counts[examples.tokens["form"]].cumsum())
    sizes = np.minimum(np.diff(starts), MAX_SEGMENT)
    pieces = totals[starts[:-1] + sizes] - totals[starts[:-1]]
    order = np.argsort(pieces, kind="stable")
    filled = (pieces[order] + 2).cumsum() // batch_words
    rows = np.column_stack([order, order, sizes[order]])
    return np.split(rows, np.flatnonzero(np.diff(filled)) + 1)


class StoredEncoder(nn.Module):
    """Stands for a teacher's encoder, on the examples that `write_states` was given."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._states = np.load(path, mmap_mode="r")
        self.width = self._states.shape[1]
        self.scale: Tensor = nn.Buffer(torch.tensor(1 / _SCALE), persistent=False)

    def index_examples(self, examples: Examples) -> Callable[[Batch], np.ndarray]:
        return lambda batch: batch.tokens

    def forward(self, tokens: np.ndarray, lengths: np.ndarray) -> Tensor:
        return (
            to_device(np.take(self._states.view(np.ndarray), tokens, 0), self.scale.device)
            * self.scale
        )
