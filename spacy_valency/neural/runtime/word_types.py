"""All the work that depends only on a word's spelling, done once for each spelling."""

from collections.abc import Container, Mapping
from itertools import repeat

import numpy as np

from ...text.normalization import normalize_form
from ...text.segments import IRREGULAR, NEGATION, NOUN_FORM, compute_token_flags
from ...text.token_arrays import FormVocabulary, TokenTable
from ...text.word_table import split_words
from ...text.words import WordSplitter
from ...util.arrays import resize_array
from .encoder_sessions import EncoderSession
from .senses import get_noun_key

# About 30 MB. When the table is full it starts afresh.
_CAPACITY = 40_000
PADDING = 0


class WordTypes:
    def __init__(
        self,
        session: EncoderSession,
        marker_words: Mapping[str, int],
        abbreviations: Container[str],
        splitter: WordSplitter,
        negation_words: Container[str],
        noun_forms: Container[str],
    ) -> None:
        self._splitter, self._negation_words, self._noun_forms = (
            splitter,
            negation_words,
            noun_forms,
        )
        self._session, self._marker_words, self._abbreviations = (
            session,
            marker_words,
            abbreviations,
        )
        self.embeddings = session.padding[None]
        self.flags, self.markers = np.zeros(1, "uint16"), np.full(1, -1)
        self._vocabulary, self.texts = FormVocabulary(), [""]

    def look_up_types(self, table: TokenTable) -> tuple[TokenTable, np.ndarray]:
        """Return the table of the words in these tokens, and the type of each word."""
        if len(self.texts) > _CAPACITY:
            self._vocabulary, self.texts = FormVocabulary(), [""]
        types = self._vocabulary.look_up_ids(table, self._add_types)
        if irregular := (self.flags.take(types) & IRREGULAR).nonzero()[0].tolist():
            words = split_words(
                table, irregular, lambda row: self.texts[types.item(row)], self._splitter
            )
            if words is not table:
                return words, self._vocabulary.look_up_ids(words, self._add_types)
        return table, types

    def _compute_flags(self, text: str, form: str) -> int:
        return (
            compute_token_flags(form, self._abbreviations)
            | IRREGULAR * self._splitter.is_irregular(text)
            | NEGATION * (form.lower() in self._negation_words)
            | NOUN_FORM * bool(self._noun_forms and get_noun_key(form) in self._noun_forms)
        )

    def _add_types(self, texts: list[str]) -> None:
        start, end = len(self.texts), len(self.texts) + len(texts)
        if end > len(self.embeddings):
            arrays, size = (self.embeddings, self.flags, self.markers), end + 2 * _CAPACITY
            self.embeddings, self.flags, self.markers = (
                resize_array(array, size) for array in arrays
            )
        forms = list(map(normalize_form, texts))
        self._session.write_embeddings(forms, self.embeddings[start:end])
        self.flags[start:end] = list(map(self._compute_flags, texts, forms))
        self.markers[start:end] = list(
            map(self._marker_words.get, map(str.lower, forms), repeat(0))
        )
        self.texts += texts
