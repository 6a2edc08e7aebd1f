"""The transformer encoder: a Hugging Face model, projected to the heads' width."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ...util.errors import ValencyError
from ...util.storage import ModelFiles
from ..architectures import TRANSFORMER
from ..export.quantization import quantize_blockwise
from ..export.tensors import NamedTensors, assign_parameters
from ..export.tracing import trace_module
from ..runtime.encoder_sessions import ENCODER, TOKENIZER, PretrainedSession
from ..runtime.word_features import Subwords
from ..training.devices import supports_bfloat16, to_device
from ..training.examples import Examples
from .base import Encoder, ExportedEncoder

_PROBE_WORDS = "This sentence is here to tell whether two encoders agree .".split()


class PretrainedEncoder(Encoder):
    """A word's state comes from its first and last piece."""

    name = TRANSFORMER
    parameter_groups = {"pretrained_rate": ("transformer",)}

    def __init__(self, transformer: Any, words: Subwords, width: int) -> None:
        super().__init__()
        self.transformer, self.words, self.width = transformer, words, width
        self.transformer.pooler = None
        self.project = nn.Linear(2 * transformer.config.hidden_size, width)

    @classmethod
    def create(
        cls,
        settings: Mapping[str, Any],
        examples: Examples,
        teacher_width: int = 0,
        vocabulary: list[str] | None = None,
    ) -> Self:
        name = settings["pretrained"]
        try:
            words = Subwords(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
            transformer = AutoModel.from_pretrained(name, dtype=torch.float32)
        except OSError as error:
            raise ValencyError(
                f"encoder.pretrained is {name!r}, which could not be loaded. Name a Hugging Face "
                f"model or a local directory. ({error})"
            ) from error
        encoder = cls(transformer, words, settings["width"])
        encoder.use_bfloat16 = settings["bfloat16"] and supports_bfloat16()
        return encoder

    @classmethod
    def restore(cls, files: ModelFiles, tensors: NamedTensors) -> Self:
        """Return the encoder whose states on a probe sentence are closest to the graph's."""
        words, width = Subwords(files[TOKENIZER].decode()), len(tensors["encoder.project.bias"])
        rows, lengths = words.compute_rows(_PROBE_WORDS), np.array([len(_PROBE_WORDS)])
        expected, _ = PretrainedSession(files).encode(rows, np.arange(len(rows))[None], lengths)
        saved_config = files.meta.get("transformer")
        best, min_error = None, 0.05
        for config in [saved_config] if saved_config else _infer_configs(files, tensors):
            encoder = cls(AutoModel.from_config(AutoConfig.for_model(**config)), words, width)
            with suppress(KeyError):
                assign_parameters(encoder.eval(), tensors, "encoder.")
                error = np.abs(encoder(rows[None], lengths).detach().numpy() - expected).mean()
                if error < min_error:
                    best, min_error = encoder, error
        if best is None:
            raise ValencyError(
                "The model's encoder cannot be restored from its graph. Train it again from BERT, "
                "RoBERTa or XLM-RoBERTa, or start from a fast model."
            )
        return best

    def compute_rows(self, forms: Sequence[str]) -> np.ndarray:
        return self.words.compute_rows(forms)

    def forward(self, rows: np.ndarray, lengths: np.ndarray) -> Tensor:
        device, inputs = self.project.weight.device, self.words.pack_inputs(rows, lengths)
        with torch.autocast(device.type, torch.bfloat16, self.use_bfloat16):
            tensors = {name: to_device(array, device) for name, array in inputs.items()}
            return self.encode_pieces(**tensors).float()

    def encode_pieces(
        self, pieces: Tensor, mask: Tensor | None, first: Tensor, last: Tensor
    ) -> Tensor:
        hidden = self.transformer(input_ids=pieces, attention_mask=mask).last_hidden_state
        starts = torch.arange(pieces.shape[0], device=pieces.device)[:, None] * pieces.shape[1]
        ends = [F.embedding(starts + indices, hidden.flatten(0, 1)) for indices in (first, last)]
        return self.project(torch.cat(ends, 2)).tanh()

    @torch.no_grad()
    def embed_words(self, forms: Sequence[str]) -> np.ndarray:
        rows = torch.from_numpy(self.compute_rows(forms))
        pieces = self.transformer.get_input_embeddings()(rows.clamp(min=0))
        return (pieces * (rows >= 0)[:, :, None]).sum(1).numpy()

    def export(self, verb_head: nn.Linear) -> ExportedEncoder:
        arrays = self.words.pack_inputs(self.compute_rows(["a", "b", "c"])[None], np.array([3]))
        inputs = {name: torch.from_numpy(arrays[name]) for name in ("pieces", "first", "last")}
        self.transformer.set_attn_implementation("eager")
        graph = trace_module(_EncoderGraph(self, verb_head), inputs, ["states", "verbs"])
        files = {
            TOKENIZER: self.words.tokenizer_json.encode(),
            ENCODER: quantize_blockwise(graph).SerializeToString(),
        }
        config = self.transformer.config.to_diff_dict()
        public_config = {key: value for key, value in config.items() if not key.startswith("_")}
        return ExportedEncoder({"transformer": public_config}, files)


class _EncoderGraph(nn.Module):
    def __init__(self, encoder: PretrainedEncoder, verb_head: nn.Module) -> None:
        super().__init__()
        self.encoder, self.is_verb = encoder, verb_head

    def forward(self, pieces: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        # The runtime encodes one segment at a time, so there is no padding to mask.
        states = self.encoder.encode_pieces(pieces, None, first, last)
        return states, self.is_verb(states).sigmoid()


def _infer_configs(files: ModelFiles, tensors: NamedTensors) -> Iterator[dict[str, Any]]:
    """Yield the possible configs of a transformer of format 1, which did not record its own."""
    nodes = onnx.load_from_string(files[ENCODER]).graph.node
    with suppress(KeyError):
        words, positions, token_types = (
            tensors[f"encoder.transformer.embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        biases = [
            bias for name, bias in tensors.items() if name.endswith("intermediate.dense.bias")
        ]
        norm = next(node for node in nodes if node.op_type == "LayerNormalization")
        for head_size in (size for size in (64, 32, 16) if words.shape[1] % size == 0):
            yield {
                "model_type": "roberta" if any(n.op_type == "CumSum" for n in nodes) else "bert",
                "vocab_size": len(words),
                "hidden_size": words.shape[1],
                "max_position_embeddings": len(positions),
                "type_vocab_size": len(token_types),
                "num_hidden_layers": len(biases),
                "intermediate_size": len(biases[0]),
                "num_attention_heads": words.shape[1] // head_size,
                "layer_norm_eps": next(a.f for a in norm.attribute if a.name == "epsilon"),
            }
