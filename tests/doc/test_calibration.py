"""Calibration."""

import numpy as np

from spacy_valency.doc.calibration import fit_calibration
from spacy_valency.evaluation.sentence_scores import compute_calibration_error


def test_calibration_cools_an_overconfident_model():
    is_correct = [i % 10 < 7 for i in range(1000)]
    calibration = fit_calibration([[0.95, 0.05]] * 1000, is_correct)
    best = calibration.compute_probabilities(
        np.log([1, 0.05 / 0.95]), np.zeros(2, int), np.ones(1)
    )[0]
    assert compute_calibration_error(np.full(1000, best), np.array(is_correct)) < 1
