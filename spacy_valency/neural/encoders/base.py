"""The interface between an encoder and the rest of a network."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from torch import Tensor, nn

from ...util.storage import ModelFiles
from ..export.tensors import NamedTensors
from ..training.batches import Batch, Batcher
from ..training.examples import Examples


class ExportedEncoder(NamedTuple):
    # What to add to `model.json`, and the files that the encoder's session reads.
    meta: dict[str, Any]
    files: dict[str, bytes]
    # Whether the graph outputs its states in eight bits, over `STATE_RANGE`.
    has_quantized_states: bool = False


class Encoder(nn.Module, ABC):
    """Gives each word a state of `width` values between -1 and 1."""

    # The registry name of the function that returns its `EncoderSpec`.
    name: ClassVar[str]
    # For each learning rate in [training], the name prefixes of the parameters that it is for.
    parameter_groups: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    width: int
    use_bfloat16 = False

    @classmethod
    @abstractmethod
    def create(
        cls,
        settings: Mapping[str, Any],
        examples: Examples,
        teacher_width: int = 0,
        vocabulary: list[str] | None = None,
    ) -> Self:
        """Return an untrained encoder for `examples`, or for the `vocabulary` of a checkpoint."""

    @classmethod
    @abstractmethod
    def restore(cls, files: ModelFiles, tensors: NamedTensors) -> Self:
        """Return the encoder of a saved model, given the `tensors` of its graph."""

    @abstractmethod
    def compute_rows(self, forms: Sequence[str]) -> np.ndarray:
        """Return a row of integers for each word, which is all that `forward` gets of it."""

    @abstractmethod
    def forward(self, rows: np.ndarray, lengths: np.ndarray) -> Tensor:
        """Return the states for `rows` of shape (segments, words, ...), which have padding."""

    @abstractmethod
    def embed_words(self, forms: Sequence[str]) -> np.ndarray:
        """Return a vector of each word out of context. `adapt` finds similar words by it."""

    @abstractmethod
    def export(self, verb_head: nn.Linear) -> ExportedEncoder:
        """Return the files of a graph with the outputs `states` and `verbs`, a probability."""

    def index_examples(self, examples: Examples) -> Callable[[Batch], np.ndarray]:
        """Return a function from a batch of `examples` to its rows, in the corpus's spelling."""
        rows = self.compute_rows(examples.forms)
        return lambda batch: rows[batch.forms]

    @property
    def vocabulary(self) -> list[str]:
        """The words that have a vector of their own, most frequent first."""
        return []

    def read_verb_head(self, tensors: NamedTensors) -> NamedTensors:
        """Return the `weight` and `bias` of the verb head that `export` put into the graph."""
        return {name: tensors[f"is_verb.{name}"] for name in ("weight", "bias")}

    def initialize_from_teacher(self, teacher: Encoder, batcher: Batcher) -> None:
        """Take what is useful from a teacher before distillation starts."""

    def prepare_adaptation(self, forms: Sequence[str]) -> None:
        """Freeze what a few corrections must not move. `forms` are the corrected words."""

    def finish_training(self) -> None:
        """Merge the parameters that exist only for training into those that are exported."""
