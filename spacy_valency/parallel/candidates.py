"""The links that a verb might have, and what speaks for each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .alignment_input import AlignmentInput, Structure
from .anchors import compute_diagonal_prior, find_anchors, list_cells

_MIN_STRENGTH, _DEFAULT_GAP = 0.0005, 10

# How strongly the first side's tokens go with the second's. -1 is no token.
Strength = Callable[[np.ndarray, np.ndarray], np.ndarray]


class LinkCandidates(NamedTuple):
    """Pairs of a token on each side, of which one or both are verbs."""

    source_indices: np.ndarray
    target_indices: np.ndarray
    features: dict[str, np.ndarray]


def find_link_candidates(
    first: AlignmentInput,
    second: AlignmentInput,
    strength: Strength,
    of_roots: Strength,
    verbality: np.ndarray,
) -> LinkCandidates:
    """Return the candidate links.

    `verbality` is how often a word with each ending translates a verb.
    """
    a, b = first.structure, second.structure
    source_indices, target_indices = list_cells(first, second)
    strengths, has_verb = (
        strength(source_indices, target_indices),
        a.is_verb.take(source_indices) | b.is_verb.take(target_indices),
    )
    # Most cells can be neither an anchor nor a link.
    (useful,) = (has_verb | (strengths > 0)).nonzero()
    source_indices, target_indices, strengths, has_verb = (
        column.take(useful) for column in (source_indices, target_indices, strengths, has_verb)
    )
    prior = compute_diagonal_prior(source_indices, target_indices, first, second)
    anchors = find_anchors(source_indices, target_indices, strengths * prior, first, second)
    source_indices, target_indices, prior, strengths = (
        column[has_verb] for column in (source_indices, target_indices, prior, strengths)
    )
    gaps = np.stack(
        [
            *anchors[0].compute_gaps(first, source_indices, target_indices),
            *anchors[1].compute_gaps(second, target_indices, source_indices),
        ],
        1,
    )
    gaps = np.nan_to_num(gaps, nan=_DEFAULT_GAP)
    are_verbs, roots = (
        a.is_verb[source_indices] & b.is_verb[target_indices],
        of_roots(source_indices, target_indices),
    )
    endings = np.where(
        a.is_verb[source_indices], second.endings[target_indices], first.endings[source_indices]
    )
    verbal = np.where(are_verbs, 1, verbality[endings])
    is_plausible = ((verbal > 0.03) & (gaps.min(1) < 3)) | (are_verbs & (prior > 0.05))
    kept = is_plausible | (np.maximum(strengths, roots) > _MIN_STRENGTH)
    source_indices, target_indices, prior, strengths, are_verbs, roots, verbal, gaps = (
        column[kept]
        for column in (
            source_indices,
            target_indices,
            prior,
            strengths,
            are_verbs,
            roots,
            verbal,
            gaps,
        )
    )
    taken = (
        anchors[0].score_competitors(source_indices, target_indices),
        anchors[1].score_competitors(target_indices, source_indices),
    )
    lengths = first.sizes[first.texts[source_indices]]
    features = {
        "bias": np.ones(len(source_indices)),
        "verbs": are_verbs,
        "strength": np.log(strengths + _MIN_STRENGTH),
        "root of the strength": strengths**0.5,
        "strength of roots": np.log(roots + _MIN_STRENGTH),
        "ending": np.log(verbal + 0.002),
        "place": np.log(prior),
        "length": np.log(lengths),
        "nearest gap": np.log1p(gaps.min(1)),
        "gaps": np.log1p(gaps).sum(1),
        "taken": np.maximum(*taken) ** 0.5,
        "a word is taken": taken[0] * ~a.is_verb[source_indices]
        + taken[1] * ~b.is_verb[target_indices]
        > 0,
    }
    return LinkCandidates(
        source_indices,
        target_indices,
        features | _extract_clause_features(a, b, source_indices, target_indices, strength),
    )


def _extract_clause_features(
    a: Structure,
    b: Structure,
    source_indices: np.ndarray,
    target_indices: np.ndarray,
    strength: Strength,
) -> dict[str, np.ndarray]:
    """Return the features from the predicted arguments. In `mám rád`, `rád` translates `like`."""
    source_heads, target_heads = a.heads[source_indices], b.heads[target_indices]
    instead = np.maximum(
        strength(source_heads, target_indices[:, None]),
        strength(source_indices[:, None], target_heads),
    )
    return {
        "arguments": (strength(source_heads[:, :, None], target_heads[:, None]) ** 0.5)
        .max(2)
        .sum(1),
        "governors": strength(a.governor[source_indices], b.governor[target_indices]) ** 0.5,
        "idiom": np.maximum(
            strength(a.idiom[source_indices], target_indices),
            strength(source_indices, b.idiom[target_indices]),
        )
        ** 0.5,
        "an argument instead": instead.max(1) ** 0.5,
        "negations differ": a.is_verb[source_indices]
        & b.is_verb[target_indices]
        & (a.is_negated[source_indices] != b.is_negated[target_indices]),
        "a modal": a.is_modal[source_indices] | b.is_modal[target_indices],
        "a marker": a.is_marker[source_indices] | b.is_marker[target_indices],
    }


def add_competitor_features(
    candidates: LinkCandidates, scores: np.ndarray
) -> dict[str, np.ndarray]:
    """Return the second round's features, which compare each link with its tokens' other links."""
    odds = np.exp(scores.clip(-20, 20))
    competitors = [
        np.bincount(indices, odds)[indices] - odds
        for indices in (candidates.source_indices, candidates.target_indices)
    ]
    logs = np.log1p(np.maximum(competitors, 0))
    lower, higher = np.sort(logs, 0)
    return candidates.features | {"weaker rivals": lower, "stronger rivals": higher}
