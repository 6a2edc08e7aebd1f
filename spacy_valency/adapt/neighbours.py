"""Words that a network takes to be alike, from its own embeddings."""

import random
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import cache

import numpy as np

from ..neural.network import Network
from ..text.normalization import get_word_key

_COMMON_WORDS = 30_000
# The most frequent words are mostly function words, which hold a sentence together.
_FUNCTION_WORDS = 120
_NEAREST = 60


class Neighbours:
    def __init__(self, network: Network, extra_words: Iterable[str], rng: random.Random) -> None:
        self._encoder, self._rng = network.encoder, rng
        listed = network.encoder.vocabulary[:_COMMON_WORDS]
        frequent = [word for word, _ in Counter(map(get_word_key, extra_words)).most_common()]
        self._fixed = {*(listed or frequent)[:_FUNCTION_WORDS], *network.inventory.marker_words}
        self._words = [w for w in dict.fromkeys([*listed, *frequent]) if self.is_content(w)] or [
            "x"
        ]
        self._mean = self._encoder.embed_words(self._words).mean(0)
        self._vectors = self.embed_words(self._words)
        self._nearest = cache(self._find_nearest)

    def is_content(self, word: str) -> bool:
        return word.isalpha() and word.lower() not in self._fixed

    def embed_words(self, words: Sequence[str]) -> np.ndarray:
        vectors = self._encoder.embed_words([word.lower() for word in words]) - self._mean
        return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)

    def _find_nearest(self, word: str) -> list[str]:
        return self._find_nearest_to_vector(self.embed_words([word])[0])

    def _find_nearest_to_vector(self, vector: np.ndarray) -> list[str]:
        distances = self._vectors @ -vector
        nearest = distances.argpartition(min(_NEAREST, len(distances) - 1))[:_NEAREST]
        return [self._words[i] for i in nearest[distances[nearest].argsort()].tolist()]

    def sample_neighbour(self, word: str, among: int = _NEAREST) -> str:
        """Return one of the `among` nearest words in the case of `word`, or a function word
        unchanged.
        """
        if not self.is_content(word):
            return word
        other = self._rng.choice(self._nearest(word.lower())[:among])
        return other.capitalize() if word.istitle() else other

    def sample_inflection(self, word: str) -> str:
        """Return `word`, or a near neighbour with the same prefix, probably an inflection."""
        start = word.lower()[: max(len(word) - 2, 4)]
        return self._rng.choice(
            [word, *(w for w in self._nearest(word.lower()) if w.startswith(start))]
        )

    def find_centroid(self, words: Sequence[str]) -> tuple[np.ndarray, list[str]]:
        """Return the mean embedding of `words`, and the words nearest to it."""
        centre = self.embed_words(words).mean(0)
        return centre, self._find_nearest_to_vector(centre)

    def substitute_words(
        self, forms: Sequence[str], probability: float, kept: Container[int] = ()
    ) -> list[str]:
        return [
            self.sample_neighbour(form)
            if i not in kept and self._rng.random() < probability
            else form
            for i, form in enumerate(forms)
        ]
