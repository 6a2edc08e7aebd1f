"""The 2015 paper's trainer: one Vowpal Wabbit model that ranks any lemma's frames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from vowpalwabbit import Workspace

from ..features import Features
from ..scorer import (
    FRAME,
    LINKED,
    LINKED_FEATURE,
    SHARED,
    Weights,
    escape_feature,
    format_frame_feature,
)


@dataclass
class Choice:
    """A training verb whose lemma has several frames."""

    lemma: str
    features: Features
    frames: list[str]
    gold_index: int
    # For each frame, whether the lexicon mapping links it to the aligned lemma.
    linked: Sequence[bool] = ()


def format_vw_lines(choice: Choice) -> list[str]:
    shared = (
        f"|{SHARED}{group} {' '.join(map(escape_feature, names))}"
        for group, names in choice.features.items()
    )
    lines = [f"shared {' '.join(shared)}"]
    for i, frame in enumerate(choice.frames):
        feature = escape_feature(format_frame_feature(frame))
        line = f"{i + 1}:{int(i != choice.gold_index)} |{FRAME} {feature}"
        lines.append(line + f" |{LINKED} {LINKED_FEATURE}" * any(choice.linked[i : i + 1]))
    return lines


def train_workspace(choices: Sequence[Choice], settings: Mapping[str, Any]) -> Workspace:
    workspace = Workspace(f"{settings['options']} -b {settings['bits']} -q {SHARED}{FRAME} --quiet")
    examples = [format_vw_lines(choice) for choice in choices]
    # With `--passes`, Vowpal Wabbit holds out some data and silently keeps its first pass.
    for _ in range(settings["passes"]):
        for lines in examples:
            workspace.learn(lines)
    return workspace


def export_weights(workspace: Workspace) -> Weights:
    """Return the weights as scores, which are the negated costs that Vowpal Wabbit predicts."""
    costs = map(workspace.get_weight, range(workspace.num_weights()))
    return Weights(-np.fromiter(costs, "float32"))
