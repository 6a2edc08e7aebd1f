"""Finding the noun predicates, which a model does only on request."""

from functools import lru_cache

import numpy as np

from ...text.normalization import normalize_form
from ...util.storage import ModelFiles
from .encoder_sessions import NOUNS, open_session
from .inventory import Inventory
from .senses import Candidates, Senses, find_noun_candidates


class NounDetector:
    def __init__(self, files: ModelFiles, inventory: Inventory, senses: Senses) -> None:
        self._session, self._forms, self._senses = (
            open_session(files[NOUNS]),
            inventory.noun_forms,
            senses,
        )
        self.get_candidates = lru_cache(8_000)(self._find_candidates)

    def compute_probabilities(self, states: np.ndarray, cells: np.ndarray) -> np.ndarray:
        """Return the probability of being a predicate, for the words at flat indices `cells`."""
        inputs = {"states": states.reshape(-1, states.shape[2]).take(cells, 0)}
        return 0.5 + 0.5 * np.tanh(0.5 * self._session.run(None, inputs)[0])

    def _find_candidates(self, text: str) -> Candidates:
        return find_noun_candidates(normalize_form(text), self._forms, self._senses)
