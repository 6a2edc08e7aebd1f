"""Joining neighbouring nodes of a graph. Each costs a call, and a pass over its values."""

from collections import defaultdict

import onnx
from onnx import TensorProto, helper

_PRODUCT = "MatMulIntegerToFloat"


def fuse_nodes(model: onnx.ModelProto) -> onnx.ModelProto:
    _absorb_bias_and_clipping(model.graph)
    _join_products(model.graph)
    return model


def _index_consumers(graph: onnx.GraphProto) -> dict[str, list[onnx.NodeProto]]:
    users = defaultdict(list)
    for node in graph.node:
        for name in node.input:
            users[name].append(node)
    return users


def _set_nodes(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    used = {name for node in nodes for name in node.input}
    graph.ClearField("node")
    graph.node.extend(
        node for node in nodes if node.op_type != "Constant" or node.output[0] in used
    )
    stored = [tensor for tensor in graph.initializer if tensor.name in used]
    graph.ClearField("initializer")
    graph.initializer.extend(stored)


def _absorb_bias_and_clipping(graph: onnx.GraphProto) -> None:
    """Fuse each bias into its product, and each clipping into the quantization that follows."""
    users = _index_consumers(graph)
    stored = {tensor.name for tensor in graph.initializer}
    absorbed = set()
    for node in graph.node:
        following = users[node.output[0]]
        flags = node.op_type, *(user.op_type for user in following)
        if flags == ("Clip", "QuantizeLinear"):
            following[0].input[0] = node.input[0]
        elif flags == (_PRODUCT, "Add") and following[0].input[1] in stored:
            inputs, outputs = [*node.input, "", following[0].input[1]], list(following[0].output)
            following[0].CopyFrom(
                helper.make_node(node.op_type, inputs, outputs, domain=node.domain)
            )
        else:
            continue
        absorbed.add(node.output[0])
    _set_nodes(graph, [node for node in graph.node if node.output[0] not in absorbed])


def _join_products(graph: onnx.GraphProto) -> None:
    """Merge the products of one input that are each followed by a split into one product and split.

    Their weights keep their names, and onnxruntime joins them as it loads.
    """
    users = _index_consumers(graph)
    replaced: dict[str, list[onnx.NodeProto]] = {}
    for name, consumers in list(users.items()):
        products = [
            node for node in consumers if node.op_type == _PRODUCT and node.input[0] == name
        ]
        splits = [user for node in products for user in users[node.output[0]]]
        if len(products) < 2 or [split.op_type for split in splits] != ["Split"] * len(products):
            continue
        inputs, nodes = list(products[0].input), []
        # The weights, their scales and the bias.
        for slot in (1, 3, 6):
            inputs[slot] = f"{name}.joined{slot}"
            parts = [node.input[slot] for node in products]
            nodes.append(helper.make_node("Concat", parts, [inputs[slot]], axis=-1))
        sizes, result = f"{name}.sizes", f"{name}.product"
        outputs = [output for split in splits for output in split.output]
        nodes += [
            helper.make_node("Concat", [split.input[1] for split in splits], [sizes], axis=0),
            helper.make_node(_PRODUCT, inputs, [result], domain=products[0].domain),
            helper.make_node("Split", [result, sizes], outputs, axis=-1),
        ]
        replaced |= {node.output[0]: [] for node in products + splits}
        replaced[splits[0].output[0]] = nodes
    _set_nodes(
        graph,
        [new_node for node in graph.node for new_node in replaced.get(node.output[0], [node])],
    )


def accept_quantized_input(model: onnx.ModelProto, name: str) -> onnx.ModelProto:
    """Make the input `name` an eight-bit one, and remove the nodes that quantized it."""
    graph, quantized = model.graph, {name}
    (graph_input,) = (value for value in graph.input if value.name == name)
    graph_input.type.tensor_type.elem_type = TensorProto.UINT8
    for node in graph.node:
        if quantized.intersection(node.input[:1]):
            if node.op_type in ("Flatten", "Gather"):
                quantized.add(node.output[0])
            elif node.op_type == "QuantizeLinear":
                node.CopyFrom(helper.make_node("Identity", node.input[:1], node.output))
    return model
