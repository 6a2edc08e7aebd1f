"""The protocols of a model. No other package depends on a model's type."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, NamedTuple, Protocol, runtime_checkable

from spacy.tokens import Doc

from ..text.token_arrays import TokenTable
from ..util.storage import ModelFiles
from .predicate import Predicates


class TokenAnnotations(NamedTuple):
    """What is known of a Doc's tokens beyond their text, by token index."""

    # The lemma of the translation's word that a token is aligned to.
    aligned: Mapping[int, str] = {}
    # Lemmas that the input gives.
    lemmas: Mapping[int, str] = {}


class Model(Protocol):
    # What it predicts beside frames, among the constants in `predicate`. Its predicates carry them.
    capabilities: frozenset[str]
    # Whether `predict` makes use of aligned lemmas.
    reads_translation: bool
    # The words after which a full stop does not end a sentence, for a model that finds its own.
    abbreviations: frozenset[str]

    def predict(
        self, docs: Sequence[Doc], annotations: Sequence[TokenAnnotations] | None = None
    ) -> list[Predicates]: ...


@runtime_checkable
class TableModel(Model, Protocol):
    """A model that reads only the tokens' spellings, and so needs no Docs."""

    def predict_table(self, table: TokenTable) -> list[Predicates]: ...


@runtime_checkable
class NounModel(Model, Protocol):
    def enable_nouns(self) -> bool:
        """Predict noun predicates too from now on, and return whether it was trained to."""


@dataclass(frozen=True)
class EncoderSpec:
    """A network's encoder. A function in `spacy.registry.architectures` returns it."""

    # That function's name in the registry, and its arguments.
    name: str
    settings: Mapping[str, Any]
    # Its `EncoderSession` and its torch `Encoder`. A `module:Class` string is imported on first
    # use.
    session: str | type
    module: str | type

    def load_session_class(self) -> Any:
        return resolve_name(self.session) if isinstance(self.session, str) else self.session

    def load_module_class(self) -> Any:
        return resolve_name(self.module) if isinstance(self.module, str) else self.module


@dataclass(frozen=True)
class Architecture:
    """A type of model. A function in `spacy.registry.architectures` returns it."""

    # That function's name in the registry, which a saved model carries.
    name: str
    load: Callable[[ModelFiles], Model]
    # The names in `spacy.registry.misc` of its `Trainer`, and of what starts its `Updater`.
    trainer: str
    updater: str | None = None
    # The encoder of a network that `nlp.initialize` creates, and the default of `train`.
    encoder: EncoderSpec | None = None


class Updater(Protocol):
    """A model in training. It takes the `Sentence`s of `corpus`."""

    lang: str

    def prepare(self, gold: Sequence[Any]) -> None:
        """Make room for these sentences' labels."""

    def update(self, gold: Sequence[Any], dropout: float) -> float:
        """Take one step, and return its loss."""

    def export_files(self) -> ModelFiles: ...
