"""A trained network as a model's files, and those files as a network that can be trained.

onnxruntime's usual quantisation scales by the largest value in a batch, which would make a
sentence's frames depend on its neighbours. Every scale here is fixed, or local to one word.
"""

import copy
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from ...doc.predicate import ROLES
from ...lexicon.lexicon import load_lexicon
from ...pipeline.architectures import get_saved_encoder
from ...util.storage import LEXICON, ModelFiles
from ..heads.activations import HeadInputs
from ..heads.base import Dense, GraphOutputs
from ..heads.roles import FrozenRoleVectors
from ..heads.sense_embeddings import FrozenSenseEmbeddings
from ..network import Network
from ..runtime.encoder_sessions import ENCODER, HEAD_INPUTS, HEADS, NOUNS
from ..runtime.inventory import INVENTORY, Inventory
from ..runtime.senses import Senses
from .fusing import accept_quantized_input, fuse_nodes
from .quantization import quantize_bounded
from .tensors import assign_parameters, read_tensors
from .tracing import trace_module


def export_network(network: Network) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Return the settings for `model.json`, and the files that the runtime needs."""
    encoder, graphs = (
        network.eval().encoder.export(network.is_verb),
        {HEADS: _export_heads(network)},
    )
    if network.is_noun:
        inputs = {"states": torch.zeros(2, network.encoder.width)}
        graphs[NOUNS] = _export_module(network.is_noun, inputs, ["logits"], 1)
    files = {INVENTORY: network.inventory.to_bytes(), LEXICON: network.senses.lexicon.data}
    for name, graph in graphs.items():
        if encoder.has_quantized_states:
            graph = accept_quantized_input(graph, "states")
        files[name] = graph.SerializeToString()
    meta = {"encoder": network.encoder.name, "shortlist": network.sizes["shortlist"]}
    return meta | encoder.meta, files | encoder.files


class _HeadsGraph(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.heads = copy.deepcopy(network.heads)
        self.heads.frames.frame_vectors = FrozenSenseEmbeddings(self.heads.frames.frame_vectors)
        if ROLES in network.inventory.extras:
            self.heads.roles.role_vectors = FrozenRoleVectors(self.heads.roles.role_vectors)

    def forward(self, *inputs: Tensor) -> GraphOutputs:
        return self.heads.export_outputs(self.heads(HeadInputs(*inputs)))


def _export_heads(network: Network) -> onnx.ModelProto:
    width = network.sizes["shortlist"] + 1
    inputs = HeadInputs(
        states=torch.zeros(2, width, network.encoder.width),
        markers=torch.zeros(2, width, dtype=torch.int64),
        segment_indices=torch.tensor([0, 1, 1]),
        positions=torch.tensor([0, 1, 2]),
        sense_rows=torch.zeros(4, dtype=torch.int64),
        priors=torch.zeros(4),
        verb_indices=torch.tensor([0, 1, 2, 2]),
    )
    module = _HeadsGraph(network)
    return _export_module(module, dict(zip(HEAD_INPUTS, inputs)), list(module(*inputs)))


def _export_module(
    module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], dynamic_axes: int = 2
) -> onnx.ModelProto:
    """Return the graph of `module`, with its bounded `Dense` layers in eight bits."""
    # Folding would lose the names by which weights are restored, and onnxruntime folds too.
    graph = trace_module(module, inputs, outputs, False, dynamic_axes)
    layers = {name: layer for name, layer in module.named_modules() if isinstance(layer, Dense)}
    bounds = {f"{name}.weight": layer.bounds for name, layer in layers.items() if layer.bounds}
    return fuse_nodes(quantize_bounded(graph, bounds))


def restore_network(files: ModelFiles) -> Network:
    """Return the saved network in torch, with no dropout."""
    encoder_class = get_saved_encoder(files).load_module_class()
    encoder_tensors, tensors = read_tensors(files[ENCODER]), read_tensors(files[HEADS])
    vectors, step, prior = (
        tensors[f"heads.frames.frame_vectors.{name}"] for name in ("vectors", "step", "prior")
    )
    pair_size, verb_size = tensors["heads.frames.from_arguments.weight"].shape
    sizes = {"key": len(tensors["heads.pointers.keys.bias"]), "pair": pair_size, "verb": verb_size}
    sizes |= {"frame": vectors.shape[1], "shortlist": files.meta["shortlist"]}
    inventory = Inventory.read(files)
    network = Network(
        encoder_class.restore(files, encoder_tensors),
        inventory,
        Senses(inventory.senses, load_lexicon(files)),
        sizes | {"dropout": 0, "frame_dropout": 0},
    )
    assign_parameters(network.is_verb, network.encoder.read_verb_head(encoder_tensors))
    if network.is_noun:
        assign_parameters(network.is_noun, read_tensors(files[NOUNS]))
    for name, head in network.heads.named_children():
        # A graph has no functor layers if its corpus had no arguments.
        if name != "functors" or len(inventory.functors) > 1:
            assign_parameters(head, tensors, f"heads.{name}.", ("frame_vectors", "role_vectors"))
    network.heads.frames.frame_vectors.load_vectors(
        torch.tensor(vectors * step), torch.tensor(prior)
    )
    if ROLES in inventory.extras:
        table, step = (tensors[f"heads.roles.role_vectors.{name}"] for name in ("table", "step"))
        network.heads.roles.role_vectors.load_vectors(torch.tensor(table * step))
    return network.eval()
