"""Rewriting an ONNX graph's matrix products to use eight-bit weights."""

from collections.abc import Callable, Mapping

import numpy as np
import onnx
from onnx import helper, numpy_helper

OPSET = 18
_BLOCK = 32

# Some nodes, as those that replace one, and the constants that they need.
Rewrite = tuple[list[onnx.NodeProto], dict[str, np.ndarray]]


def to_seven_bits(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the integers and each column's scale. An eighth bit would overflow without VNNI."""
    scales = np.maximum(np.abs(weights).max(-2), 1e-8) / 63
    return (weights / scales[..., None, :]).round().astype("int8"), scales.astype("float32")


def quantize_product(
    name: str, weights: np.ndarray, bounds: tuple[float, float]
) -> dict[str, np.ndarray]:
    """Return the constants of a product in eight bits, in the order that its node takes them."""
    low, high = bounds
    step = (high - low) / 254
    integers, scales = to_seven_bits(weights)
    values = integers, np.array(step, "float32"), scales, np.array(round(-low / step), "uint8")
    return {
        f"{name}.{part}": array for part, array in zip(("int", "step", "scale", "zero"), values)
    }


def quantize_bounded(
    model: onnx.ModelProto, bounds: Mapping[str, tuple[float, float]]
) -> onnx.ModelProto:
    """Quantise the products with these weights, whose other factor lies within the bounds."""

    def rewrite_node(node: onnx.NodeProto, name: str, weights: np.ndarray) -> Rewrite | None:
        if node.op_type != "MatMul" or name not in bounds:
            return None
        constants = quantize_product(name, weights, bounds[name])
        names = [f"{node.input[0]}.int", *constants]
        nodes = [
            helper.make_node("QuantizeLinear", [node.input[0], names[2], names[4]], names[:1]),
            helper.make_node("MatMulIntegerToFloat", names, node.output, domain="com.microsoft"),
        ]
        is_quantized = node.input[0] in quantized
        quantized.add(node.input[0])
        return nodes[is_quantized:], constants

    quantized: set[str] = set()
    return _rewrite_graph(model, rewrite_node)


def quantize_blockwise(model: onnx.ModelProto) -> onnx.ModelProto:
    """Quantise a transformer in small blocks, which keeps its few very large values exact."""

    def rewrite_node(node: onnx.NodeProto, name: str, weights: np.ndarray) -> Rewrite | None:
        output = node.output[0]
        if node.op_type == "Gather":
            scales = np.maximum(np.abs(weights).max(1, keepdims=True), 1e-8) / 127
            constants = {
                f"{name}.int": (weights / scales).round().astype("int8"),
                f"{name}.scale": scales,
            }
            return [
                helper.make_node("Gather", [f"{name}.int", node.input[1]], [f"{output}.int"]),
                helper.make_node("Gather", [f"{name}.scale", node.input[1]], [f"{output}.scale"]),
                helper.make_node(
                    "Cast", [f"{output}.int"], [f"{output}.float"], to=onnx.TensorProto.FLOAT
                ),
                helper.make_node("Mul", [f"{output}.float", f"{output}.scale"], [output]),
            ], constants
        inputs, outputs = weights.shape
        if inputs % _BLOCK or outputs == 1:
            return None
        blocks = weights.T.reshape(outputs, -1, _BLOCK)
        scales = np.maximum(np.abs(blocks).max(2, keepdims=True), 1e-8) / 127
        constants = {
            f"{name}.int": ((blocks / scales).round() + 128).astype("uint8"),
            f"{name}.scale": scales[:, :, 0],
        }
        shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        names = [node.input[0], *constants]
        return [
            helper.make_node("MatMulNBits", names, [output], domain="com.microsoft", **shape)
        ], constants

    return _rewrite_graph(model, rewrite_node)


def _rewrite_graph(
    model: onnx.ModelProto, rewrite: Callable[[onnx.NodeProto, str, np.ndarray], Rewrite | None]
) -> onnx.ModelProto:
    """Return `model` with `rewrite` applied to each MatMul and Gather of a constant matrix."""
    graph = model.graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        input_index = {"MatMul": 1, "Gather": 0}.get(node.op_type)
        name = "" if input_index is None else node.input[input_index]
        weights = constants.get(name, np.empty(0))
        is_matrix = weights.ndim == 2 and weights.dtype == np.float32
        new_nodes, new_constants = (is_matrix and rewrite(node, name, weights)) or ([node], {})
        nodes += new_nodes
        constants |= new_constants
    used = {name for node in nodes for name in node.input}
    kept = [
        numpy_helper.from_array(array, name) for name, array in constants.items() if name in used
    ]
    opsets = [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]
    rewritten = helper.make_graph(nodes, graph.name, graph.input, graph.output, kept)
    return helper.make_model(rewritten, ir_version=model.ir_version, opset_imports=opsets)
