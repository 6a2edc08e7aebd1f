"""The 2014 paper's trainer: a LIBLINEAR logistic regression for each lemma."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_selection import SelectPercentile
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from ..scorer import Weights, cross_features, hash_shared_features
from .vowpal import Choice

# The score of a frame that the lemma never had in training.
_UNSEEN = -12.0


def train_per_lemma(
    train: Sequence[Choice], dev: Sequence[Choice], settings: Mapping[str, Any]
) -> Weights:
    """Tune the feature groups for all lemmas together, and the cost for each, on dev."""
    training, tuning = _group_by_lemma(train), _group_by_lemma(dev)
    subsets = settings["feature_subsets"]

    def count_dev_correct(groups: Sequence[str]) -> int:
        cost = settings["costs"][0]
        shared = tqdm([lemma for lemma in tuning if lemma in training], "Tuning", disable=None)
        return sum(
            _count_correct(_fit_lemma(training[k], groups, cost, settings), tuning[k])
            for k in shared
        )

    groups = max(subsets, key=count_dev_correct) if len(subsets) > 1 else subsets[0]
    parts = [Weights(np.zeros(1, "float32"), np.zeros(1, "uint64"))]
    for lemma, choices in tqdm(training.items(), "Training", unit="lemma", disable=None):
        costs = settings["costs"] if lemma in tuning else settings["costs"][:1]
        fitted = [_fit_lemma(choices, groups, cost, settings) for cost in costs]
        parts.append(
            max(fitted, key=lambda weights: _count_correct(weights, tuning.get(lemma, [])))
        )
    keys = [part.keys for part in parts if part.keys is not None]
    return _sort_weights(np.concatenate([part.values for part in parts]), np.concatenate(keys))


def _group_by_lemma(choices: Iterable[Choice]) -> dict[str, list[Choice]]:
    grouped = defaultdict(list)
    for choice in choices:
        grouped[choice.lemma].append(choice)
    return dict(grouped)


def _count_correct(weights: Weights, choices: Iterable[Choice]) -> int:
    return sum(
        int(weights.score_frames(c.features, c.frames).argmax()) == c.gold_index for c in choices
    )


def _sort_weights(values: np.ndarray, keys: np.ndarray) -> Weights:
    order = keys.argsort()
    return Weights(values[order].astype("float32"), keys[order])


def _fit_lemma(
    choices: Sequence[Choice], groups: Sequence[str], cost: float, settings: Mapping[str, Any]
) -> Weights:
    frames, answers = choices[0].frames, np.array([choice.gold_index for choice in choices])
    seen = np.unique(answers)
    rows = [hash_shared_features({group: c.features[group] for group in groups}) for c in choices]
    hashes, columns = np.unique(np.concatenate(rows).astype("uint64"), return_inverse=True)
    starts = np.cumsum([0, *map(len, rows)])
    matrix = csr_matrix((np.ones(len(columns)), columns.astype("int32"), starts.astype("int32")))
    table = np.zeros((len(frames), 1 + len(hashes)))
    table[:, 0], table[seen, 0] = _UNSEEN, 0
    with warnings.catch_warnings():
        # Rare lemmas have constant features, whose Anova F is undefined.
        warnings.simplefilter("ignore")
        if len(seen) > 1:
            kept = np.arange(len(hashes))
            if settings["best_percent"] < 100:
                selector = SelectPercentile(percentile=settings["best_percent"])
                kept = selector.fit(matrix, answers).get_support(indices=True)
                kept = kept if len(kept) else np.arange(len(hashes))
            matrix = matrix[:, kept]
            # One frame against the rest, as LIBLINEAR does it.
            for frame in seen:
                model = LogisticRegression(
                    C=cost,
                    l1_ratio={"l1": 1, "l2": 0}[settings["penalty"]],
                    tol=settings["tolerance"],
                    solver="liblinear",
                    random_state=0,
                ).fit(matrix, answers == frame)
                table[frame, 0], table[frame, 1 + kept] = model.intercept_[0], model.coef_[0]
    needed = np.abs(table) > 2e-3
    needed[0, 0] = True
    return _sort_weights(table[needed], cross_features(hashes.tolist(), frames)[needed])
