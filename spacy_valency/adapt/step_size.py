"""Choosing how much of the learnt update to apply, on a held-out part of the gold."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from spacy.language import Language

from ..training.config import Settings
from .corrections import AnnotatedPredicate, pair_with_predictions

# Trains on some verbs, and returns a function from a step size to the pipeline.
type TrainingFunction = Callable[[Sequence[AnnotatedPredicate]], Callable[[float], Language]]


@dataclass
class StepSizeTrial:
    held_out_count: int
    # How many held-out verbs are correct: with the starting model, and with each step size.
    start_count: int
    correct_counts: dict[float, int]

    @property
    def step_size(self) -> float:
        """The best one. The largest wins a tie, since it learns the most corrections."""
        return max(self.correct_counts, key=lambda size: (self.correct_counts[size], size))

    def describe(self) -> str:
        best_count = self.correct_counts[self.step_size]
        line = (
            f"Of {self.held_out_count} held-out verbs, {self.start_count} were correct before, "
            f"and {best_count} with the best step size, {self.step_size:g}."
        )
        if best_count < self.start_count:
            line += " The adapted model is worse on them, so keep the old one for other text."
        return line


def split_gold(
    annotated: Sequence[AnnotatedPredicate], fraction: float, seed: int
) -> tuple[list[AnnotatedPredicate], list[AnnotatedPredicate]]:
    """Return the verbs to train on, and the held-out ones. No text is in both."""
    texts = list(dict.fromkeys(item.sentence.text for item in annotated))
    held_out = set(random.Random(seed).sample(texts, int(fraction * len(texts))))
    return (
        [item for item in annotated if item.sentence.text not in held_out],
        [item for item in annotated if item.sentence.text in held_out],
    )


def try_step_sizes(
    annotated: Sequence[AnnotatedPredicate], config: Settings, train: TrainingFunction
) -> StepSizeTrial | None:
    """Return the result of training on a part of `annotated`, or None if it is too small."""
    settings = config["step_size"]
    training, held_out = split_gold(annotated, settings["held_out"], config["training"]["seed"])
    if len(annotated) < settings["min_verbs"] or not (training and held_out):
        return None
    build_pipeline = train(training)
    counts = {
        size: sum(
            not item.find_mismatched_fields(prediction)
            for item, prediction in pair_with_predictions(build_pipeline(size), held_out)
        )
        for size in settings["candidates"]
    }
    return StepSizeTrial(len(held_out), sum(not item.is_correction for item in held_out), counts)
