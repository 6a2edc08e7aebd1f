"""Scoring candidate frames in numpy, with Vowpal Wabbit's hashing, for both linear models."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from murmurhash import mrmr

from ..util.arrays import from_npz, look_up_sorted, to_npz
from .features import Features

# Features are crossed with the frame by the first letters of their namespaces: `-q sf`.
SHARED, FRAME, LINKED = "s", "f", "m"
LINKED_FEATURE = "linked"
_PRIME = 16777619
_UNSAFE = re.compile(r"[\x00-\x20|:%\ud800-\udfff]")


def escape_feature(name: str) -> str:
    """Return `name` with white space, `|` and `:` escaped, for Vowpal Wabbit."""
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02x}", name)


def format_frame_feature(frame_id: str) -> str:
    return f"id={frame_id}"


@lru_cache(1 << 18)
def hash_feature(namespace: str, name: str) -> int:
    """Return Vowpal Wabbit's hash.

    `name` must not be all digits, which it would parse as a number.
    """
    seed = mrmr.hash(namespace.encode()) & 0xFFFFFFFF
    return mrmr.hash(escape_feature(name).encode(), seed) & 0xFFFFFFFF


def hash_shared_features(features: Features) -> list[int]:
    return [
        hash_feature(SHARED + group, name) for group, names in features.items() for name in names
    ]


def cross_features(shared: Sequence[int], frames: Sequence[str]) -> np.ndarray:
    """Return a row of weight keys for each frame. The first column is the frame by itself."""
    frame_hashes = np.array(
        [hash_feature(FRAME, format_frame_feature(frame)) for frame in frames], "uint64"
    )
    return np.array([0, *shared], "uint64") * _PRIME ^ frame_hashes[:, None]


class Weights:
    """A hashed table whose size is a power of two, or exact weights under sorted keys."""

    def __init__(self, values: np.ndarray, keys: np.ndarray | None = None) -> None:
        self.values, self.keys = values, keys

    def score_frames(
        self, features: Features, frames: Sequence[str], linked: Sequence[bool] = ()
    ) -> np.ndarray:
        """Return each frame's score, without the terms that all candidates have in common."""
        scores = self._look_up_weights(cross_features(hash_shared_features(features), frames)).sum(
            1
        )
        if any(linked):
            key = np.array([hash_feature(LINKED, LINKED_FEATURE)], "uint64")
            scores = scores + self._look_up_weights(key) * np.array(linked)
        return scores

    def _look_up_weights(self, keys: np.ndarray) -> np.ndarray:
        if self.keys is None:
            return self.values[keys & (len(self.values) - 1)]
        return look_up_sorted(self.keys, self.values, keys)

    def to_bytes(self) -> bytes:
        return to_npz(values=self.values, **({} if self.keys is None else {"keys": self.keys}))

    @classmethod
    def from_bytes(cls, data: bytes) -> Weights:
        return cls(**from_npz(data))
