"""The BiLSTM encoder: summed word and affix embeddings under stacked BiLSTMs."""

import gzip
import io
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from ...text.normalization import get_word_key
from ...util.storage import WORDS, ModelFiles
from ..architectures import BILSTM
from ..export.tensors import NamedTensors, assign_parameters
from ..runtime.encoder_sessions import EMBEDDINGS, ENCODER
from ..runtime.word_features import HashedWords
from ..training.batches import Batcher
from ..training.devices import to_device
from ..training.examples import Examples
from .base import Encoder, ExportedEncoder
from .recurrent_graph import build_recurrent_graph, read_lstm_weights

_MAX_TEACHER_BATCHES = 1000


class RecurrentEncoder(Encoder):
    """A word's state is the last layer's output beside its embedding."""

    name = BILSTM
    parameter_groups = {"row_rate": ("side_projection", "table"), "encoder_rate": ("layers",)}

    def __init__(
        self, words: HashedWords, settings: Mapping[str, Any], side_width: int = 0
    ) -> None:
        super().__init__()
        self.words = words
        size, widths = settings["embedding"], settings["widths"]
        self.table = nn.EmbeddingBag(words.size, size, mode="sum")
        nn.init.normal_(self.table.weight, std=0.05)
        # Fixed vectors of the words, such as a teacher's, whose projection adds to the table.
        side_vectors = torch.zeros(len(words.words) + 1, side_width)
        self.side_vectors: Tensor = nn.Buffer(side_vectors, persistent=False)
        scale = max(side_width, 1) ** 0.5
        self.side_projection = nn.Parameter(torch.randn(side_width, size) * 0.3 / scale)
        input_sizes = [size, *(2 * width for width in widths)]
        self.layers = nn.ModuleList(
            nn.LSTM(input_size, width, batch_first=True, bidirectional=True)
            for input_size, width in zip(input_sizes, widths)
        )
        self.width = input_sizes[-1] + size
        self.dropout, self.word_dropout = nn.Dropout(settings["dropout"]), settings["word_dropout"]
        # The quantisation step of the table that it was restored from.
        self.table_step: float | None = None

    @classmethod
    def create(
        cls,
        settings: Mapping[str, Any],
        examples: Examples,
        teacher_width: int = 0,
        vocabulary: list[str] | None = None,
    ) -> Self:
        vocabulary = vocabulary or _select_vocabulary(examples, settings["words"])
        words = HashedWords(vocabulary, settings["buckets"], settings["restores_diacritics"])
        return cls(words, settings, teacher_width)

    @classmethod
    def restore(cls, files: ModelFiles, tensors: NamedTensors) -> Self:
        table, step = np.load(io.BytesIO(files[EMBEDDINGS])), files.meta["embedding_step"]
        layers = read_lstm_weights(tensors, table.shape[1])
        widths = [weights["weight_hh_l0"].shape[1] for weights in layers]
        settings = {"embedding": table.shape[1], "widths": widths, "dropout": 0, "word_dropout": 0}
        encoder = cls(HashedWords.read(files), settings)
        encoder.table_step = step
        assign_parameters(encoder.table, {"weight": table * np.float32(step)})
        for layer, weights in zip(encoder.layers, layers):
            assign_parameters(layer, weights)
        return encoder

    def read_verb_head(self, tensors: NamedTensors) -> NamedTensors:
        """Return the sum of the two columns in which the graph has the verb head."""
        return {
            "weight": tensors["is_verb.weight"].sum(1)[None],
            "bias": tensors["is_verb.bias"][:1],
        }

    @property
    def vocabulary(self) -> list[str]:
        return list(self.words.words)

    def compute_rows(self, forms: Sequence[str]) -> np.ndarray:
        return self.words.compute_rows(forms)

    def forward(self, rows: np.ndarray, lengths: np.ndarray) -> Tensor:
        device = self.side_vectors.device
        ids = to_device(rows, device).flatten(0, 1)
        if self.training:
            is_kept = torch.rand(len(ids), device=device) >= self.word_dropout
            ids = torch.cat([ids[:, :1] * is_kept[:, None], ids[:, 1:]], 1)
        summed = self.table(ids) + self.side_vectors[ids[:, 0]] @ self.side_projection
        is_word = to_device(np.arange(rows.shape[1]) < lengths[:, None], device)
        # Batches are sorted by length, so the little padding is left in: packing is far slower.
        states = embedded = summed.tanh().unflatten(0, rows.shape[:2]) * is_word[:, :, None]
        for layer in self.layers:
            states, _ = layer(self.dropout(states))
        return torch.cat([states, embedded], 2)

    @torch.no_grad()
    def embed_words(self, forms: Sequence[str]) -> np.ndarray:
        return self.table(torch.from_numpy(self.compute_rows(forms))).tanh().numpy()

    def export(self, verb_head: nn.Linear) -> ExportedEncoder:
        table, buffer = self.table.weight.detach().numpy(), io.BytesIO()
        step = self.table_step or float(np.quantile(np.abs(table), 0.99999)) / 127
        np.save(buffer, (table / step).round().clip(-127, 127).astype("int8"))
        graph = build_recurrent_graph(table.shape[1], self.layers, verb_head)
        meta = {"embedding_step": step, "buckets": self.words.buckets}
        files = {
            EMBEDDINGS: buffer.getvalue(),
            WORDS: gzip.compress(json.dumps(self.words.words).encode(), mtime=0),
            ENCODER: graph.SerializeToString(),
        }
        return ExportedEncoder(
            meta | {"mends_accents": self.words.restores_diacritics}, files, True
        )

    @torch.no_grad()
    def initialize_from_teacher(self, teacher: Encoder, batcher: Batcher) -> None:
        """Set each word's side vector to the teacher's mean state for it, whitened."""
        forms, device = batcher.examples.forms, self.side_vectors.device
        word_ids = self.compute_rows(forms)[:, 0]
        get_teacher_rows = teacher.index_examples(batcher.examples)
        sums, counts = (
            torch.zeros_like(self.side_vectors),
            torch.zeros_like(self.side_vectors[:, :1]),
        )
        plan = batcher.plan_epoch(12000)
        for sentence_rows in plan[:: -(-len(plan) // _MAX_TEACHER_BATCHES)]:
            batch = batcher.make_batch(sentence_rows, 1)
            is_word = batch.markers >= 0
            states = teacher(get_teacher_rows(batch), batch.lengths)[to_device(is_word, device)]
            words = to_device(word_ids[batch.forms[is_word]], device)
            sums.index_add_(0, words, states)
            counts.index_add_(0, words, torch.ones_like(states[:, :1]))
        means = sums / counts.clamp(min=1)
        centred = (means - means[counts[:, 0] > 0].mean(0)) * (counts > 0)
        variances, axes = torch.linalg.eigh(centred.T @ centred / len(centred))
        self.side_vectors = (
            centred @ axes / (variances.clamp(min=0) + 0.3 * variances.mean()).sqrt()
        )
        self.side_vectors[0] = 0

    @torch.no_grad()
    def add_words(self, forms: Iterable[str]) -> None:
        """Extend the vocabulary. A new word starts as the unknown word, so no output changes."""
        old_words, table = dict.fromkeys(self.words.words), self.table.weight
        new_words = [key for key in dict.fromkeys(map(get_word_key, forms)) if key not in old_words]
        end = len(self.words.words) + 1
        rows = torch.cat([table[:end], table[:1].expand(len(new_words), -1), table[end:]])
        vocabulary = [*self.words.words, *new_words]
        self.words = HashedWords(vocabulary, self.words.buckets, self.words.restores_diacritics)
        self.table = nn.EmbeddingBag.from_pretrained(rows, freeze=False, mode="sum")
        self.side_vectors = torch.zeros(end + len(new_words), 0)

    def prepare_adaptation(self, forms: Sequence[str]) -> None:
        """Freeze the table, and give each of `forms` a one-hot side vector to train instead."""
        self.add_words(forms)
        rows = np.setdiff1d(self.compute_rows(forms)[:, 0], [0])
        self.table.requires_grad_(False)
        self.side_vectors = torch.zeros(len(self.side_vectors), len(rows))
        self.side_vectors[torch.from_numpy(rows), torch.arange(len(rows))] = 1
        self.side_projection = nn.Parameter(torch.zeros(len(rows), self.table.weight.shape[1]))

    @torch.no_grad()
    def finish_training(self) -> None:
        self.table.weight[: len(self.side_vectors)] += self.side_vectors @ self.side_projection
        self.side_vectors = self.side_vectors[:, :0]
        self.side_projection = nn.Parameter(self.side_projection[:0])


def _select_vocabulary(examples: Examples, max_size: int) -> list[str]:
    """Return the most frequent words. Those of the annotated text count four times."""
    forms, form_count = examples.tokens["form"], len(examples.forms)
    annotated = forms[: examples.starts[examples.annotated]]
    weights = np.bincount(annotated, minlength=form_count) * 3 + np.bincount(
        forms, minlength=form_count
    )
    counts: Counter[str] = Counter()
    for form, weight in zip(examples.forms, weights.tolist()):
        counts[get_word_key(form)] += weight
    return [word for word, weight in counts.most_common(max_size) if weight > 4]
