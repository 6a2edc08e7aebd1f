"""The trainers of the papers' models with their settings, as the registry finds them."""

from functools import partial
from typing import Literal

from pydantic import PositiveFloat, PositiveInt

from ..training.config import Fraction, ModelSection, Section
from ..training.job import Job, Trained, Trainer
from .features import GROUPS


class UDPipeSection(Section):
    share: Fraction
    parser_words: PositiveInt
    tagger: str
    parser: str


class RankerSection(ModelSection):
    options: str
    passes: PositiveInt
    bits: PositiveInt


class PerLemmaSection(ModelSection):
    penalty: Literal["l1", "l2"]
    costs: list[PositiveFloat]
    tolerance: PositiveFloat
    best_percent: PositiveFloat
    feature_subsets: list[list[Literal[*GROUPS]]]  # type: ignore[valid-type]


class RankerConfig(Section):
    model: RankerSection
    udpipe: UDPipeSection


class PerLemmaConfig(Section):
    model: PerLemmaSection
    udpipe: UDPipeSection


def _train_model(job: Job, per_lemma: bool = False) -> Trained:
    from .training.fit import train_linear

    return train_linear(job, per_lemma)


RANKER_TRAINER = Trainer(RankerConfig, _train_model)
PER_LEMMA_TRAINER = Trainer(PerLemmaConfig, partial(_train_model, per_lemma=True))
