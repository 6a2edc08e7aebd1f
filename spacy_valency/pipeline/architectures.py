"""Finding a model's architecture and encoder in spaCy's registry."""

from collections.abc import Callable
from typing import Any

from catalogue import RegistryError
from spacy.util import registry

from ..doc.model import Architecture, EncoderSpec
from ..util.errors import ValencyError
from ..util.storage import ModelFiles

RECURRENT, PRETRAINED = "spacy_valency.Recurrent.v1", "spacy_valency.Pretrained.v1"
RANKER, PER_LEMMA = "spacy_valency.Ranker.v1", "spacy_valency.PerLemma.v1"
SHORT_NAMES = {"fast": RECURRENT, "accurate": PRETRAINED, "paper": RANKER, "per-lemma": PER_LEMMA}


def find_factory(name: str) -> Callable[..., Any]:
    """Return the registered function of an architecture or an encoder."""
    try:
        return registry.architectures.get(SHORT_NAMES.get(name, name))
    except RegistryError as error:
        raise ValencyError(
            f"No model is called {name!r}. Use one of {', '.join(SHORT_NAMES)}, install the "
            "package that registers it, or name its file with --code."
        ) from error


def find_architecture(name: str) -> Architecture:
    return find_factory(name)()


def get_saved_architecture(files: ModelFiles) -> Architecture:
    """Return the architecture of a saved model. Format 1 has only the short name."""
    return find_architecture(files.meta.get("architecture") or files.meta["model"])


def get_saved_encoder(files: ModelFiles) -> EncoderSpec:
    """Return the encoder of a saved network. Before format 3, the architecture implies it."""
    if name := files.meta.get("encoder"):
        return find_factory(name)()
    if encoder := get_saved_architecture(files).encoder:
        return encoder
    raise ValencyError(
        f"A {files.meta['model']} model is no network, so it cannot be adapted. Start from the "
        "bundled model, or from a fast or accurate one."
    )
