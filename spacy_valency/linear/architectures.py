"""The papers' models, in spaCy's registry. Each loads on first use."""

from spacy.util import registry

from ..doc.model import Architecture, Model
from ..pipeline.architectures import PER_LEMMA, RANKER
from ..util.storage import ModelFiles


@registry.architectures(RANKER)
def make_ranker() -> Architecture:
    return Architecture(RANKER, _load_linear_model, "spacy_valency.ranker_trainer.v1")


@registry.architectures(PER_LEMMA)
def make_per_lemma() -> Architecture:
    return Architecture(PER_LEMMA, _load_linear_model, "spacy_valency.per_lemma_trainer.v1")


def _load_linear_model(files: ModelFiles) -> Model:
    from .runtime import LinearModel

    return LinearModel(files)
