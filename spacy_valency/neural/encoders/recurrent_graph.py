"""The graph of the recurrent encoder, which is built by hand since torch cannot export it."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from ..export.quantization import OPSET, Rewrite, quantize_product, to_seven_bits
from ..export.tensors import NamedTensors
from ..heads.base import STATE_RANGE

# ONNX orders the gates as input, output, forget, cell, and torch as input, forget, cell, output.
_GATES_TO_ONNX, _GATES_TO_TORCH = [0, 3, 1, 2], [0, 2, 3, 1]
_DIRECTIONS = ("", "_reverse")


def build_recurrent_graph(size: int, layers: nn.ModuleList, is_verb: nn.Linear) -> onnx.ModelProto:
    """Return the graph of the BiLSTM `layers` over embeddings of `size` values.

    onnxruntime's eight-bit LSTM scales its input and state by their extremes in the batch.
    So the input and each state get two more units, held at 1 and -1, which fix that scale.
    """
    constants = {"merged": np.array([0, 0, -1]), "two": np.array([2]), "one": np.array([1])}
    node = helper.make_node
    nodes = [
        node("Shape", ["lengths"], ["segments"]),
        node("Concat", ["two", "segments", "one"], ["state_shape"], axis=0),
    ]
    source, live, inputs = "words", np.arange(size), size + 2
    for n, layer in enumerate(layers):
        assert isinstance(layer, nn.LSTM)
        width = layer.hidden_size + 2
        constants |= {
            f"{name}{n}": v for name, v in _build_lstm_constants(layer, live, inputs).items()
        }
        names = [f"{name}{n}" for name in ("W", "R", "B", "c", "sW", "z", "sR", "z")]
        nodes += [
            node("Expand", [f"cells{n}", "state_shape"], [f"c{n}"]),
            node(
                "DynamicQuantizeLSTM",
                [source, *names[:3], "lengths", "", names[3], "", *names[4:]],
                [f"y{n}"],
                domain="com.microsoft",
                hidden_size=width,
                direction="bidirectional",
            ),
        ]
        if n < len(layers) - 1:
            nodes.append(node("Transpose", [f"y{n}"], [f"t{n}"], perm=[0, 2, 1, 3]))
            nodes.append(node("Reshape", [f"t{n}", "merged"], [f"h{n}"]))
        source, inputs = f"h{n}", 2 * width
        live = np.concatenate([np.arange(width - 2), width + np.arange(width - 2)])
    last_nodes, last_constants = _build_outputs(f"y{len(layers) - 1}", is_verb)
    nodes, constants = nodes + last_nodes, constants | last_constants
    value = helper.make_tensor_value_info
    graph = helper.make_graph(
        nodes,
        "encoder",
        [
            value("words", TensorProto.FLOAT, ["places", "segments", size + 2]),
            value("lengths", TensorProto.INT32, ["segments"]),
        ],
        [value("states", TensorProto.UINT8, None), value("verbs", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, ir_version=8, opset_imports=opsets)


def _build_outputs(last_layer: str, is_verb: nn.Linear) -> Rewrite:
    # Seven bits are too few for these weights, so a second column holds what the first rounds off.
    exact, bias = is_verb.weight.detach().numpy().T, is_verb.bias.detach().numpy()
    coarse = np.multiply(*to_seven_bits(exact))
    verb = quantize_product("is_verb.weight", np.hstack([coarse, exact - coarse]), STATE_RANGE)
    _, step, _, zero = verb
    constants = verb | {"is_verb.bias": np.pad(bias, (0, 1))}
    constants |= {"zero": np.array([0]), "end": np.array([-2]), "inner": np.array([-1])}
    # The states are put in order only once they are in eight bits, as a quarter of the bytes.
    node = helper.make_node
    return [
        node("QuantizeLinear", [last_layer, step, zero], ["last"]),
        node("Transpose", ["last"], ["last_by_segment"], perm=[2, 0, 1, 3]),
        node("Slice", ["last_by_segment", "zero", "end", "inner"], ["live"]),
        node("Reshape", ["live", "merged"], ["in_context"]),
        node("QuantizeLinear", ["words", step, zero], ["first"]),
        node("Transpose", ["first"], ["first_by_segment"], perm=[1, 0, 2]),
        node("Slice", ["first_by_segment", "zero", "end", "inner"], ["embedded"]),
        node("Concat", ["in_context", "embedded"], ["states"], axis=2),
        node(
            "MatMulIntegerToFloat",
            ["states", *verb, "", "is_verb.bias"],
            ["columns"],
            domain="com.microsoft",
        ),
        node("ReduceSum", ["columns", "inner"], ["logits"], keepdims=0),
        node("Sigmoid", ["logits"], ["verbs"]),
    ], constants


def _build_lstm_constants(layer: nn.LSTM, live: np.ndarray, inputs: int) -> dict[str, np.ndarray]:
    """Return a layer's graph constants. `live` are the input units that it was trained on."""
    size = layer.hidden_size
    width = size + 2

    def stack_gates(name: str) -> np.ndarray:
        """Return both directions, with the gates in ONNX's order: input, output, forget, cell."""
        both = [getattr(layer, f"{name}_l0{suffix}").detach().numpy() for suffix in _DIRECTIONS]
        by_gate = np.stack(both).reshape(2, 4, size, -1)[:, _GATES_TO_ONNX]
        return np.pad(by_gate, [(0, 0), (0, 0), (0, 2), (0, 0)]).transpose(0, 3, 1, 2)

    forward, recurrent = (np.zeros((2, n, 4, width), "float32") for n in (inputs, width))
    forward[:, live], recurrent[:, :size] = stack_gates("weight_ih"), stack_gates("weight_hh")
    bias = np.zeros((2, 2, 4, width), "float32")
    bias[:, 0] = (stack_gates("bias_ih") + stack_gates("bias_hh"))[:, 0]
    # The two held units take nothing in, forget nothing, and show all that they hold.
    bias[:, 0, :3, size:] = np.array([-30, 30, 30])[:, None]
    constants: dict[str, np.ndarray] = {"B": bias.reshape(2, -1)}
    constants["z"] = np.zeros((2, 4 * width), "int8")
    constants["cells"] = np.array([0] * size + [30, -30], "float32")
    for name, weights in (("W", forward), ("R", recurrent)):
        constants[name], constants[f"s{name}"] = to_seven_bits(weights.reshape(2, -1, 4 * width))
    return constants


def read_lstm_weights(tensors: NamedTensors, embedding_size: int) -> list[NamedTensors]:
    """Return each layer's weights under torch's names. It inverts `_build_lstm_constants`."""
    layers, input_units = [], np.arange(embedding_size)
    for index in range(sum(name.startswith("cells") for name in tensors)):
        size = len(tensors[f"cells{index}"]) - 2
        forward, recurrent = (
            tensors[f"{n}{index}"] * tensors[f"s{n}{index}"][:, None] for n in "WR"
        )
        bias = tensors[f"B{index}"].reshape(2, 2, -1)
        parts = {"weight_ih": forward[:, input_units], "weight_hh": recurrent[:, :size]}
        parts |= {"bias_ih": bias[:, 0], "bias_hh": bias[:, 1]}
        layers.append(
            {
                f"{name}_l0{suffix}": _remove_constant_units(array)
                for name, arrays in parts.items()
                for suffix, array in zip(_DIRECTIONS, arrays)
            }
        )
        input_units = np.concatenate([np.arange(size), size + 2 + np.arange(size)])
    return layers


def _remove_constant_units(array: np.ndarray) -> np.ndarray:
    """Return one direction's weights or biases, with the gates first and in torch's order."""
    shape = array.shape[:-1]
    return array.reshape(*shape, 4, -1)[..., _GATES_TO_TORCH, :-2].reshape(*shape, -1).T
