"""A pretrained encoder in a tenth of its size, as one file for a machine with no network."""

import io
import json
import zlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ...util.outputs import replace_atomically
from ..runtime.word_features import Subwords

# Each matrix row is rounded to steps of this fraction of its standard deviation.
_STEP = 1 / 8
_EMBEDDINGS = "embeddings.word_embeddings.weight"


def write_compact_encoder(
    name: str, revision: str, layers: int, pieces: int, word_counts: Mapping[str, int], path: Path
) -> None:
    """Write the first `layers` of the model `name`, with the `pieces` most used by the words."""
    model = AutoModel.from_pretrained(
        name, revision=revision, num_hidden_layers=layers, add_pooling_layer=False
    )
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision).backend_tokenizer
    pruned, kept = _prune_tokenizer(tokenizer, word_counts, pieces)
    tensors = {key: tensor.numpy() for key, tensor in model.state_dict().items()}
    tensors[_EMBEDDINGS] = tensors[_EMBEDDINGS][kept]
    config = model.config.to_diff_dict() | {"vocab_size": len(kept)}
    arrays = {"header": np.frombuffer(json.dumps([config, pruned]).encode(), "uint8")}
    for key, weights in tensors.items():
        if weights.ndim == 2 and len(weights) > 2:
            steps = np.maximum(weights.std(1) * _STEP, np.abs(weights).max(1) / 127).clip(1e-9)
            arrays[f"{key}:step"], weights = (
                steps,
                (weights / steps[:, None]).round().astype("int8"),
            )
        arrays[key] = weights
    np.savez(buffer := io.BytesIO(), allow_pickle=False, **arrays)
    compressor = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    with replace_atomically(path) as temp_path:
        temp_path.write_bytes(compressor.compress(buffer.getvalue()) + compressor.flush())


def read_compact_encoder(path: Path) -> tuple[Any, Subwords]:
    """Return the transformer and its vocabulary."""
    arrays = dict(np.load(io.BytesIO(zlib.decompress(path.read_bytes()))))
    config, tokenizer = json.loads(arrays.pop("header").tobytes())
    for key in [key for key in arrays if key.endswith(":step")]:
        arrays[key[:-5]] = arrays[key[:-5]] * arrays.pop(key)[:, None]
    config = AutoConfig.for_model(**config)
    model = type(
        AutoModel.from_config(
            AutoConfig.for_model(config.model_type, num_hidden_layers=0, vocab_size=8)
        )
    )
    tensors = {key: torch.from_numpy(array) for key, array in arrays.items()}
    transformer = model.from_pretrained(
        None, config=config, state_dict=tensors, add_pooling_layer=False
    )
    return transformer, Subwords(json.dumps(tokenizer))


def _prune_tokenizer(
    tokenizer: Tokenizer, word_counts: Mapping[str, int], max_pieces: int
) -> tuple[dict[str, Any], list[int]]:
    """Return the tokenizer's JSON, and the old ID of each piece. Only a unigram model is pruned."""
    described = json.loads(tokenizer.to_str())
    if described["model"]["type"] != "Unigram":
        return described, list(range(tokenizer.get_vocab_size()))
    counts: Counter[int] = Counter()
    words = [f" {word}" for word in word_counts]
    for encoding, count in zip(
        tokenizer.encode_batch_fast(words, add_special_tokens=False), word_counts.values()
    ):
        for piece in encoding.ids:
            counts[piece] += count
    vocabulary = described["model"]["vocab"]
    # The special pieces at the start keep their IDs, and single letters spell any rare word.
    special = [token for n, token in enumerate(described["added_tokens"]) if token["id"] == n]
    letters = (piece for piece in counts if len(vocabulary[piece][0]) == 1)
    kept = sorted({*range(len(special)), *letters, *dict(counts.most_common(max_pieces))})
    described["model"]["vocab"] = [vocabulary[piece] for piece in kept]
    return described | {"added_tokens": special}, kept
