"""The rows of an embedding table that stand for a word, for each of the two encoders."""

import gzip
import json
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from ...text.normalization import get_word_key, remove_diacritics
from ...util.storage import WORDS, ModelFiles

_PREFIXES, _SUFFIXES = (2, 3, 4, 5, 6), (1, 2, 3, 4)
_SHAPES = 4
# Five pieces for each word of the longest segment fit a pretrained encoder's 512 positions.
MAX_PIECES = 5


def _build_hash_matrix() -> np.ndarray:
    """Return a column for each affix, with an odd multiplier for each letter of it."""
    head, tail = max(_PREFIXES), max(_SUFFIXES)
    columns = [range(size) for size in _PREFIXES]
    columns += [range(head + tail - size, head + tail) for size in _SUFFIXES]
    matrix = np.zeros((head + tail, len(columns)), "uint64")
    for column, letters in enumerate(columns):
        for letter in letters:
            matrix[letter, column] = pow(0x9E3779B97F4A7C15, 1 + letter + 16 * column, 1 << 64)
    return matrix


# Its first two columns make room for the word itself and for its shape.
_HASHES, _HASH_SHIFT = np.pad(_build_hash_matrix(), [(0, 0), (2, 0)]), np.uint64(32)


class HashedWords:
    """A word is itself, its capitalisation, and its hashed prefixes and suffixes."""

    def __init__(
        self, words: Sequence[str], buckets: int, restores_diacritics: bool = False
    ) -> None:
        self.words, self.buckets, self.restores_diacritics = words, buckets, restores_diacritics
        # The most frequent word that each spelling without accents stands for.
        rare_first = words[::-1] if restores_diacritics else []
        self._accented = dict(zip(remove_diacritics("\0".join(rare_first)).split("\0"), rare_first))
        # Row 0 is the unknown word.
        self._rows = dict(zip(words, range(1, len(words) + 1)))
        self._first_shape = len(words) + 1
        self.size = self._first_shape + _SHAPES + buckets
        self._first_bucket, self._buckets = np.uint64(self.size - buckets), np.uint64(buckets)

    def compute_rows(self, forms: Sequence[str]) -> np.ndarray:
        keys = list(map(get_word_key, forms))
        if self.restores_diacritics:
            keys = [key if key in self._rows else self._restore_diacritics(key) for key in keys]
        ends = "".join([key[:6].ljust(6) + key[-4:].rjust(4) for key in keys])
        letters = np.frombuffer(ends.encode("utf-32-le", "surrogatepass"), "uint32")
        rows = letters.reshape(len(keys), len(_HASHES)) @ _HASHES
        rows >>= _HASH_SHIFT
        rows %= self._buckets
        rows += self._first_bucket
        rows[:, 0] = list(map(self._rows.get, keys, repeat(0)))
        shape = self._first_shape
        rows[:, 1] = [
            shape + (0 if f.islower() else 1 if f.istitle() else 2 if f.isupper() else 3)
            for f in forms
        ]
        return rows.view(np.int64)

    def is_known(self, word: str) -> bool:
        return get_word_key(word) in self._rows

    def _restore_diacritics(self, key: str) -> str:
        """Return the known word that equals `key` but for missing diacritics, or else `key`."""
        word = self._accented.get(remove_diacritics(key), key)
        return (
            word
            if word is key or key.isascii() or all(a == b or a.isascii() for a, b in zip(key, word))
            else key
        )

    @classmethod
    def read(cls, files: ModelFiles) -> HashedWords:
        words = json.loads(gzip.decompress(files[WORDS]))
        return cls(words, files.meta["buckets"], files.meta.get("mends_accents", False))


class Subwords:
    """A word is its pieces in a pretrained encoder's vocabulary, padded with -1."""

    def __init__(self, tokenizer_json: str) -> None:
        from tokenizers import Tokenizer

        self.tokenizer_json = tokenizer_json
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self.opening, *_, self.closing = self._tokenizer.encode("a").ids

    def compute_rows(self, forms: Sequence[str]) -> np.ndarray:
        rows = np.full((len(forms), MAX_PIECES), -1, "int64")
        words = [" " + form for form in forms]
        for row, encoding in zip(
            rows, self._tokenizer.encode_batch_fast(words, add_special_tokens=False)
        ):
            ids = encoding.ids or [self.closing]
            # The last piece holds the inflection.
            kept = ids[:-1][: MAX_PIECES - 1] + ids[-1:]
            row[: len(kept)] = kept
        return rows

    def is_known(self, word: str) -> bool:
        return len(self._tokenizer.encode(" " + word, add_special_tokens=False).ids) == 1

    def pack_inputs(self, rows: np.ndarray, lengths: np.ndarray) -> dict[str, np.ndarray]:
        """Return the encoder's inputs, from rows of shape (segments, words, pieces)."""
        is_word = (rows >= 0) & (np.arange(rows.shape[1]) < lengths[:, None])[:, :, None]
        counts = is_word.sum(2)
        last = counts.cumsum(1)
        positions = np.arange(last.max() + 2)
        sizes = last[:, -1:]
        pieces = np.full((len(rows), len(positions)), self.closing)
        pieces[:, 0] = self.opening
        pieces[(positions > 0) & (positions <= sizes)] = rows[is_word]
        return {
            "pieces": pieces,
            "mask": (positions <= sizes + 1).astype("int64"),
            "first": last - counts + 1,
            "last": last,
        }
