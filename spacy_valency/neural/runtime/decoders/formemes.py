"""From each word's category and its pointer to a preposition, to the formeme and the lemma."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ....doc.formemes import join_formeme
from ....text.normalization import normalize_form
from ....text.segments import CLOSER, FULL_STOP, HYPHEN, STOP
from ....text.word_lemmas import WordLemmatizer, get_group
from ..inventory import Inventory
from . import ArgumentArrays, DetectedPredicates

# A capital after one of these may be no sign of a name.
_OPENERS = CLOSER | FULL_STOP | HYPHEN | STOP
_MAX_FUNCTION_WORDS = 3


class FormemeDecoder:
    def __init__(self, inventory: Inventory, find_verb_lemma: Callable[[str], str]) -> None:
        self._categories, self._readings = inventory.formemes, inventory.function_words
        self._has_function_words = np.array(["+" in name for name in self._categories])
        self._compound_starts = {key.split()[0] for key in self._readings if " " in key}
        self._lemmatizer = WordLemmatizer(inventory.word_lemmas)
        self._find_verb_lemma = find_verb_lemma
        # Categories of one group share their lemmas, and so their entries in the cache.
        groups = ["v" if name.startswith("v:") else get_group(name) for name in self._categories]
        self._first_labels = np.array(list(map(groups.index, groups)))
        self.get_lemma = lru_cache(50_000)(self._find_lemma)
        self._get_formeme = lru_cache(5_000)(self._find_formeme)

    def decode(
        self, pointers: np.ndarray, arguments: ArgumentArrays, detected: DetectedPredicates
    ) -> tuple[list[str], list[str]]:
        """Return the columns `formeme` and `lemma`. `pointers` has each cell's function word."""
        cells, words = detected.cells.take(arguments.verbs) + arguments.positions, arguments.words
        labels = detected.arrays["formemes"].take(cells)
        is_initial = (detected.flags.take(detected.types.take(words - 1)) & _OPENERS) != 0
        is_initial |= arguments.positions == 0
        categories = list(map(self._categories.__getitem__, labels.tolist()))
        groups = self._first_labels.take(labels).tolist()
        lemmas = list(map(self.get_lemma, arguments.forms, groups, is_initial.tolist()))
        (linked,) = self._has_function_words.take(labels).nonzero()
        links = (pointers.take(cells) + arguments.segment_starts).take(linked)
        for index, link, form in zip(linked.tolist(), links.tolist(), detected.decode_forms(links)):
            distance = words.item(index) - link
            if distance > 1 and form.lower() in self._compound_starts:
                following = np.arange(link, link + min(distance, _MAX_FUNCTION_WORDS))
                form = " ".join(detected.decode_forms(following))
            categories[index] = self._get_formeme(categories[index], form if distance else "")
        return categories, lemmas

    def _find_formeme(self, category: str, text: str) -> str:
        """Return the formeme with the longest preposition or subordinator that starts `text`."""
        forms = [normalize_form(form).lower() for form in text.split()]
        keys = (" ".join(forms[:size]) for size in range(len(forms), 0, -1))
        reading = next(filter(None, map(self._readings.get, keys)), "".join(forms[:1]))
        return join_formeme(category, reading)

    def _find_lemma(self, text: str, label: int, is_initial: bool) -> str:
        if (category := self._categories[label]).startswith("v:"):
            return self._find_verb_lemma(text)
        return self._lemmatizer.find_lemma(normalize_form(text), category, is_initial)
