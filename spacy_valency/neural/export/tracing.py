"""A torch module as an ONNX graph."""

import io
import warnings
from collections.abc import Mapping

import onnx
import torch
from torch import Tensor, nn

from .quantization import OPSET


def trace_module(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    outputs: list[str],
    fold_constants: bool = True,
    dynamic_axes: int = 2,
) -> onnx.ModelProto:
    """Return the graph of `module`, in which each input has up to `dynamic_axes` leading ones.

    Folding transposes each `nn.Linear`'s matrix, whose name `read_tensors` then takes from its
    bias.
    """
    axes = {
        name: {axis: f"{name}{axis}" for axis in range(min(tensor.dim(), dynamic_axes))}
        for name, tensor in inputs.items()
    }
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=OPSET,
            do_constant_folding=fold_constants,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for node in model.graph.node:
        # These hold the paths of the source files.
        node.doc_string = node.name = ""
    return model
