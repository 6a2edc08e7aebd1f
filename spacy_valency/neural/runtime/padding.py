"""Segments in the rectangular batches that the graphs take, and their answers end to end."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .decoders import Arrays
from .word_types import PADDING


class Batch(NamedTuple):
    # The number of its first segment.
    first: int
    # A row of word types for each segment.
    types: np.ndarray
    # Each segment's first word, and its length.
    starts: np.ndarray
    lengths: np.ndarray

    def locate_cells(self, is_chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the flat indices, segments and positions of the chosen non-padding cells."""
        if self.types.item(-1) == PADDING:
            is_chosen &= self.types != PADDING
        (cells,) = is_chosen.ravel().nonzero()
        if len(self.types) == 1:
            return cells, np.zeros(len(cells), np.int64), cells
        return cells, *np.divmod(cells, self.types.shape[1])


def make_padded_batches(
    types: np.ndarray, bounds: np.ndarray, min_width: int, size: int
) -> Iterator[Batch]:
    """Yield batches at least `min_width` wide. `bounds` are the segments' ranges, longest first."""
    if len(bounds) == 1 and len(types) >= min_width:
        yield Batch(0, types[None], bounds[0, :1], np.array([len(types)], np.int32))
        return
    starts, ends = bounds.T
    lengths, done = (ends - starts).astype(np.int32), 0
    while done < len(bounds):
        width = max(lengths.item(done), min_width)
        # Long segments are few and differ most in length, so they go in smaller batches.
        segment_range = slice(done, done + max(1, size // (width if width < 45 else 2 * width)))
        words = starts[segment_range, None] + np.arange(width)
        rows = np.where(words < ends[segment_range, None], types.take(words, mode="clip"), PADDING)
        yield Batch(done, rows, starts[segment_range], lengths[segment_range])
        done = segment_range.stop


def concatenate_outputs(parts: list[Arrays]) -> Arrays:
    """Return the batches' arrays concatenated, with their index arrays offset."""
    if len(parts) == 1:
        return parts[0]
    arrays = {name: np.concatenate([part[name] for part in parts], None) for name in parts[0]}
    for name, into in (("owners", "places"), ("best", "rows"), ("cells", "markers")):
        before = np.cumsum([0, *(part[into].size for part in parts[:-1])])
        arrays[name] += before.repeat([len(part[name]) for part in parts])
    return arrays
