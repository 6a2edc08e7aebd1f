"""The settings of a network's training. The files in `configs/` say what they mean."""

from collections.abc import Mapping
from inspect import signature
from pathlib import Path
from typing import Any

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, create_model

from ...doc.model import EncoderSpec
from ...pipeline.architectures import find_architecture, find_factory
from ...training.config import Fraction, ModelSection, Section, check_config


class HeadsSection(Section):
    key: PositiveInt
    pair: PositiveInt
    verb: PositiveInt
    frame: PositiveInt
    shortlist: PositiveInt
    dropout: Fraction
    frame_dropout: Fraction


class TrainingSection(Section):
    seed: NonNegativeInt
    epochs: NonNegativeInt
    least_steps: NonNegativeInt
    batch_words: PositiveInt
    rate: NonNegativeFloat
    pretrained_rate: NonNegativeFloat | None = None
    encoder_rate: NonNegativeFloat | None = None
    row_rate: NonNegativeFloat | None = None
    epsilon: NonNegativeFloat | None = None
    weight_decay: NonNegativeFloat
    clip: NonNegativeFloat


class VariationSection(Section):
    join: Fraction
    no_stop: Fraction
    lower: Fraction
    upper: Fraction
    title: Fraction
    swap: Fraction
    plain_text: NonNegativeFloat


class LossSection(Section):
    arguments: NonNegativeFloat
    tag: NonNegativeFloat
    functor: NonNegativeFloat
    states: NonNegativeFloat
    teacher: Fraction
    pipelines: Fraction | None = None
    temperature: PositiveFloat


class NetworkConfig(Section):
    model: ModelSection
    # `resolve_encoder` checks it against the encoder's registered function.
    encoder: dict[str, Any]
    heads: HeadsSection
    training: TrainingSection
    variation: VariationSection
    loss: LossSection


def resolve_encoder(config: Mapping[str, Any], path: Path | str = "The config") -> EncoderSpec:
    """Return the encoder that [encoder] names under `@architectures`, or else the model's own."""
    settings, default = dict(config["encoder"]), find_architecture(config["model"]["name"]).encoder
    factory = find_factory(settings.pop("@architectures", default.name if default else ""))
    fields: dict[str, Any] = {
        name: (parameter.annotation, parameter.default)
        for name, parameter in signature(factory, eval_str=True).parameters.items()
    }
    section = create_model("EncoderSection", __base__=Section, **fields)
    check_config(
        {"encoder": settings}, create_model("Config", __base__=Section, encoder=section), path
    )
    return factory(**settings)
