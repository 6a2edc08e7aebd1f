"""The weights in a saved graph, as floats under the names of their torch parameters."""

import re

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn

NamedTensors = dict[str, np.ndarray]

# The parameters that earlier graphs and checkpoints have under another name.
_RENAMED_PARAMETERS = {
    r"heads\.(keys|as_verb|arc_distance)": r"heads.pointers.\1",
    r"heads\.(as_argument|pair_distance)": r"heads.shortlist.\1",
    r"heads\.(from_arguments|from_verb|frame_vectors)": r"heads.frames.\1",
    r"heads\.(from_frame|refine|label)": r"heads.functors.\1",
    r"(tag|functor|imitate)\.": r"auxiliary.\1.",
    r"(.*frame_vectors)\.own\.": r"\1.individual.",
    r"encoder\.from_hints": "encoder.side_projection",
    r"verb_(weight|bias)": r"is_verb.\1",
}


def get_current_name(saved_name: str) -> str:
    for pattern, replacement in _RENAMED_PARAMETERS.items():
        saved_name = re.sub(f"^{pattern}", replacement, saved_name)
    return saved_name


def read_tensors(graph_bytes: bytes) -> NamedTensors:
    """Return every constant of a graph. A pair `X.int` and `X.scale` also gives the floats `X`."""
    graph = onnx.load_from_string(graph_bytes).graph
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    consumers = {name: node for node in reversed(graph.node) for name in node.input}
    for name in [name for name in tensors if name.endswith(".int")]:
        integers, scales = tensors[name], tensors[name.removesuffix("int") + "scale"]
        if integers.dtype == np.uint8:
            blocks = (integers - np.float32(128)) * scales[:, :, None]
            tensors[name.removesuffix(".int")] = blocks.reshape(len(blocks), -1).T
        else:
            tensors[name.removesuffix(".int")] = integers * scales
    for node in graph.node:
        if node.op_type == "Constant":
            tensors[node.output[0]] = numpy_helper.to_array(node.attribute[0].t)
        elif node.op_type == "Identity" and node.input[0] in tensors:
            # Export stores equal weights once.
            tensors[node.output[0]] = tensors[node.input[0]]
        elif node.op_type.startswith("MatMul") and node.input[1].startswith("onnx::"):
            biases = [name for name in consumers[node.output[0]].input if name.endswith(".bias")]
            for bias in biases:
                tensors[bias.removesuffix("bias") + "weight"] = tensors[
                    node.input[1].removesuffix(".int")
                ].T
    if (name := "heads.frame_vectors.vectors") in tensors:
        # In format 1, the factor of the frame vectors has no name.
        while (node := consumers[name]).op_type != "Mul":
            name = node.output[0]
        tensors["heads.frame_vectors.step"] = tensors[node.input[1]]
    return {get_current_name(name): tensor for name, tensor in tensors.items()}


@torch.no_grad()
def assign_parameters(
    module: nn.Module, tensors: NamedTensors, prefix: str = "", skip: str | tuple[str, ...] = ()
) -> None:
    """Set each parameter to the tensor `prefix` + its name, unless its name starts with `skip`."""
    for name, parameter in module.named_parameters():
        if not name.startswith(skip):
            parameter.copy_(torch.tensor(np.ascontiguousarray(tensors[prefix + name])))
