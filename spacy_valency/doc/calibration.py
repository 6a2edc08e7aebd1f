"""Turning scores into probabilities that can be trusted."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np


class Calibration(NamedTuple):
    temperature: float = 1.0
    # What is left once the chance of a frame outside the candidates is set aside.
    ceiling: float = 1.0

    def compute_probabilities(
        self, scores: np.ndarray, group_ids: np.ndarray, certainty: np.ndarray
    ) -> np.ndarray:
        """Return the softmax within each verb, multiplied by its `certainty` of being a verb.

        `owners` names each candidate's verb, and each verb's best score is near zero.
        """
        weights = np.exp(scores.astype(float) / self.temperature)
        scales = certainty.astype(float) * self.ceiling / np.bincount(group_ids, weights)
        return weights * scales.take(group_ids)


def fit_calibration(
    predictions: Sequence[Sequence[float]], is_correct: Sequence[bool]
) -> Calibration:
    """Return the calibration that maximizes the likelihood of `is_correct` for the best candidates.

    `predictions` are each verb's uncalibrated probabilities.
    """
    if not predictions:
        return Calibration()
    sizes = [len(prediction) for prediction in predictions]
    group_ids, starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum([0, *sizes[:-1]])
    flat = np.concatenate(predictions) + 1e-30
    certainty = np.minimum(np.bincount(group_ids, flat), 1.0)
    scores = np.log(flat / np.maximum.reduceat(flat, starts)[group_ids])

    def compute_likelihood(calibration: Calibration) -> float:
        best = np.maximum.reduceat(
            calibration.compute_probabilities(scores, group_ids, certainty), starts
        )
        # The penalty keeps a small dev set from driving the temperature to an extreme.
        penalty = 2 * np.log(calibration.temperature) ** 2
        return float(np.log(np.where(is_correct, best, 1 - best) + 1e-9).sum() - penalty)

    temperatures = np.geomspace(0.05, 5, 49).round(3).tolist()
    ceilings = [1 - miss / 1000 for miss in (1, 5, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150)]
    return max(
        (Calibration(*pair) for pair in product(temperatures, ceilings)), key=compute_likelihood
    )
