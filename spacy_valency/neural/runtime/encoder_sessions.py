"""The encoders in onnxruntime: an embedding for each word type, then states in context."""

import io
import os
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from ...util.storage import ModelFiles
from .word_features import MAX_PIECES, HashedWords, Subwords

ENCODER, HEADS, NOUNS = "encoder.onnx", "heads.onnx", "nouns.onnx"
EMBEDDINGS, TOKENIZER = "embeddings.npy", "tokenizer.json"
# The inputs of the heads' graph, as every format names them. `HeadInputs` says what each is.
HEAD_INPUTS = ("states", "markers", "segments", "places", "rows", "priors", "owners")


class EncoderSession(Protocol):
    """The runtime of an encoder, which is constructed from the `ModelFiles` and needs no torch."""

    # The maximum number of words in a batch, and the embedding of padding.
    batch_words: int
    padding: np.ndarray

    def is_known(self, word: str) -> bool:
        """Whether a lower-case word is in the vocabulary."""

    def write_embeddings(self, forms: Sequence[str], embeddings: np.ndarray) -> None:
        """Fill a row of `embeddings` for each form. The caller caches them."""

    def encode(
        self, embeddings: np.ndarray, types: np.ndarray, lengths: np.ndarray
    ) -> list[np.ndarray]:
        """Return each word's state, and its probability of being a verb.

        `types` has shape (segments, words), and holds rows of `embeddings`.
        """


def open_session(graph: bytes) -> Any:
    # onnxruntime reads this as it is imported, and otherwise reports on its use.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # More cores are better spent on more processes.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Shapes change with every batch, so a remembered memory plan would never be used again.
    options.enable_mem_pattern = False
    # The system's allocator is quicker, and hands out again what is still in the cache.
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class RecurrentSession:
    batch_words = 850

    def __init__(self, files: ModelFiles) -> None:
        self._words = HashedWords.read(files)
        self.is_known = self._words.is_known
        self._table = np.load(io.BytesIO(files[EMBEDDINGS]))
        self._step = np.float32(files.meta["embedding_step"])
        self._session = open_session(files[ENCODER])
        # The last two units fix the LSTM's scale: see `recurrent_graph`.
        self.padding = np.array([0] * self._table.shape[1] + [1, -1], "float32")

    def write_embeddings(self, forms: Sequence[str], embeddings: np.ndarray) -> None:
        sums = np.add.reduce(self._table.take(self._words.compute_rows(forms).T, 0), 0, np.int16)
        np.tanh(sums * self._step, out=embeddings[:, :-2])
        embeddings[:, -2:] = self.padding[-2:]

    def encode(
        self, embeddings: np.ndarray, types: np.ndarray, lengths: np.ndarray
    ) -> list[np.ndarray]:
        inputs = {"words": embeddings.take(types.T, 0), "lengths": lengths}
        return self._session.run(["states", "verbs"], inputs)


class PretrainedSession:
    # One segment at a time: padding would cost more than batching gains.
    batch_words = 1

    def __init__(self, files: ModelFiles) -> None:
        self._words = Subwords(files[TOKENIZER].decode())
        self.is_known = self._words.is_known
        self._session = open_session(files[ENCODER])
        self.padding = np.full(MAX_PIECES, -1)

    def write_embeddings(self, forms: Sequence[str], embeddings: np.ndarray) -> None:
        embeddings[:] = self._words.compute_rows(forms)

    def encode(
        self, embeddings: np.ndarray, types: np.ndarray, lengths: np.ndarray
    ) -> list[np.ndarray]:
        inputs = self._words.pack_inputs(embeddings[types], lengths)
        del inputs["mask"]
        return self._session.run(["states", "verbs"], inputs)
