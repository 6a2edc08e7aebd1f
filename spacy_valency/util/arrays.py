"""Array helpers that numpy lacks."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count, islice
from typing import Any

import numpy as np


def concatenate_ranges(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the concatenated ranges, and each item's range index."""
    group_ids = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(group_ids)) + (starts - sizes.cumsum() + sizes).repeat(sizes), group_ids


def resize_array(array: np.ndarray, size: int) -> np.ndarray:
    """Return a copy of `array` with `size` rows.

    The new rows take no memory until they are written.
    """
    larger = np.empty((size, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


class Numbering:
    """Numbers keys as they first come, in one pass."""

    def __init__(self, reserved: Iterable[Any] = ()) -> None:
        self._numbers: defaultdict[Any, int] = defaultdict(None, zip(reserved, count()))

    def __len__(self) -> int:
        return len(self._numbers)

    def assign_ids(self, keys: list[Any], learn: Callable[[list[Any]], None]) -> np.ndarray:
        """Return each key's ID. `learn` is called with the new keys, which stay new if it fails."""
        numbers, known = self._numbers, len(self._numbers)
        numbers.default_factory = count(known).__next__
        try:
            ids = np.fromiter(map(numbers.__getitem__, keys), np.int64, len(keys))
            if len(numbers) > known:
                learn(list(islice(reversed(numbers), len(numbers) - known))[::-1])
        except BaseException:
            while len(numbers) > known:
                numbers.popitem()
            raise
        return ids


def look_up_sorted(keys: np.ndarray, values: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Return the value of each of the keys `expected`, or zero. `keys` are sorted."""
    positions = np.minimum(keys.searchsorted(expected), len(keys) - 1)
    return values[positions] * (keys[positions] == expected)


class SparseValues:
    """Values under sorted keys, where most keys that are asked for have none."""

    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        self._keys, self._values = keys, values
        # Testing a key's remainder is far quicker than searching for the key.
        self._is_used = np.zeros(30 * len(keys) + 1, bool)
        self._is_used[keys % len(self._is_used)] = True

    def look_up(self, expected: np.ndarray) -> np.ndarray:
        values, is_probable = np.zeros(expected.shape), self._is_used[expected % len(self._is_used)]
        values[is_probable] = look_up_sorted(self._keys, self._values, expected[is_probable])
        return values


def to_npz(**arrays: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def from_npz(data: bytes) -> dict[str, np.ndarray]:
    return dict(np.load(io.BytesIO(data)))
