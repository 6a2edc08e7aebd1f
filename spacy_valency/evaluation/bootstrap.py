"""Paired bootstrap over sentences."""

from collections.abc import Sequence

import numpy as np

from .sentence_scores import SentenceScores, list_metrics

RESAMPLES = 1000


def compute_p_value(
    system: Sequence[SentenceScores], baseline: Sequence[SentenceScores], metric: str
) -> float:
    """Return the fraction of resamples in which `system` does not beat `baseline` on `metric`."""
    hits, *bases = list_metrics()[metric]
    counts = np.array(
        [
            [(j.counts[hits], sum(j.counts[b] for b in bases)) for j in scores]
            for scores in (system, baseline)
        ],
        float,
    )
    rng, losses = np.random.default_rng(0), 0
    for _ in range(RESAMPLES):
        drawn = np.bincount(rng.integers(len(system), size=len(system)), minlength=len(system))
        (correct, total), (baseline_correct, baseline_total) = drawn @ counts
        losses += int(correct * baseline_total <= baseline_correct * total)
    return losses / RESAMPLES
