"""The networks and their encoders, in spaCy's registry. This module imports no torch.

An encoder's registered function owns its settings, and names its runtime and its torch module.
"""

from typing import Annotated

from pydantic import Field, PositiveInt
from spacy.util import registry

from ..doc.model import Architecture, EncoderSpec, Model
from ..util.storage import ModelFiles

_Probability = Annotated[float, Field(ge=0, le=1)]
_TRAINER, _UPDATER = "spacy_valency.network_trainer.v1", "spacy_valency.network_updater.v1"
BILSTM, TRANSFORMER = "spacy_valency.BiLSTMEncoder.v1", "spacy_valency.TransformerEncoder.v1"
_DEFAULT_TRANSFORMER = "FacebookAI/xlm-roberta-base"


@registry.architectures(BILSTM)
def make_bilstm_encoder(
    words: PositiveInt = 60_000,
    buckets: PositiveInt = 16_000,
    embedding: PositiveInt = 126,
    widths: Annotated[list[PositiveInt], Field(min_length=1)] = [94, 94],  # noqa: B006
    dropout: _Probability = 0.0,
    word_dropout: _Probability = 0.05,
    restores_diacritics: bool = False,
) -> EncoderSpec:
    return EncoderSpec(
        BILSTM,
        locals(),
        f"{__package__}.runtime.encoder_sessions:RecurrentSession",
        f"{__package__}.encoders.recurrent:RecurrentEncoder",
    )


@registry.architectures(TRANSFORMER)
def make_transformer_encoder(
    pretrained: str = _DEFAULT_TRANSFORMER, width: PositiveInt = 512, bfloat16: bool = False
) -> EncoderSpec:
    return EncoderSpec(
        TRANSFORMER,
        locals(),
        f"{__package__}.runtime.encoder_sessions:PretrainedSession",
        f"{__package__}.encoders.pretrained:PretrainedEncoder",
    )


@registry.architectures("spacy_valency.Network.v1")
def make_network(encoder: EncoderSpec | None = None) -> Architecture:
    """Return the heads over any encoder, by default the BiLSTM."""
    encoder = encoder or make_bilstm_encoder()
    return Architecture("spacy_valency.Network.v1", _load_network, _TRAINER, _UPDATER, encoder)


@registry.architectures("spacy_valency.Recurrent.v1")
def make_recurrent(
    embedding: int = 126, width: int = 94, depth: int = 2, buckets: int = 16_000
) -> Architecture:
    encoder = make_bilstm_encoder(buckets=buckets, embedding=embedding, widths=[width] * depth)
    return Architecture("spacy_valency.Recurrent.v1", _load_network, _TRAINER, _UPDATER, encoder)


@registry.architectures("spacy_valency.Pretrained.v1")
def make_pretrained(pretrained: str = _DEFAULT_TRANSFORMER, width: int = 512) -> Architecture:
    encoder = make_transformer_encoder(pretrained, width)
    return Architecture("spacy_valency.Pretrained.v1", _load_network, _TRAINER, _UPDATER, encoder)


def _load_network(files: ModelFiles) -> Model:
    from .runtime.model import NeuralModel

    return NeuralModel(files)
