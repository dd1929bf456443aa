"""Export an ONNX network as a TensorFlow.js graph model, with each layer's steps fused into one."""

import base64
import json
from typing import Any

import numpy as np
import onnx

from steamrollers.scanner.core.canvas import Array

# ONNX has the channels first, and TensorFlow last.
CHANNELS_LAST, CHANNELS_FIRST, AS_A_FILTER = (0, 2, 3, 1), (0, 3, 1, 2), (2, 3, 1, 0)
GRAPH_VERSION = {"producer": 1}


class _Graph:
    def __init__(self) -> None:
        self.nodes: dict[str, dict[str, Any]] = {}
        self.weights: dict[str, Array] = {}

    def add(self, name: str, op: str, *inputs: str | Array, **attributes: Any) -> str:
        """Arrays among the inputs become constants."""
        names = [part if isinstance(part, str) else f"{name}/{n}" for n, part in enumerate(inputs)]
        for own, part in zip(names, inputs, strict=True):
            if not isinstance(part, str):
                self.weights[self.add(own, "Const")] = part
        self.nodes[name] = {"name": name, "op": op, "input": names, "attr": attributes}
        return name

    def add_layer(
        self, name: str, op: str, source: str, weights: Array, bias: Array, **attributes: Any
    ) -> None:
        self.add(name, op, source, weights, bias, num_args={"i": 1}, fused_ops=_texts("BiasAdd"), **attributes)

    def normalise(
        self, layer: str, epsilon: float, scale: Array, shift: Array, mean: Array, variance: Array
    ) -> None:
        _, weights, bias = self.nodes[layer]["input"]
        gain = scale / np.sqrt(variance + np.float32(epsilon))
        self.weights |= {
            weights: self.weights[weights] * gain,
            bias: (self.weights[bias] - mean) * gain + shift,
        }


def graph_model(content: bytes) -> bytes:
    """The length of its JSON as four bytes, the JSON, and then the weights."""
    model, graph = onnx.shape_inference.infer_shapes(content, data_prop=True).graph, _Graph()
    axes = {part.name: part.type.tensor_type.shape.dim for part in model.value_info}
    values = {part.name: onnx.numpy_helper.to_array(part) for part in model.initializer}
    planes = graph.add("patches", "Placeholder")
    names = {model.input[0].name: graph.add("pixels", "Transpose", planes, np.array(CHANNELS_LAST, np.int32))}
    for n, node in enumerate(model.node):
        settings = {setting.name: onnx.helper.get_attribute_value(setting) for setting in node.attribute}
        if node.op_type == "Flatten":
            settings["features"] = np.prod([axis.dim_value for axis in axes[node.input[0]][1:]])
        inputs = [names.get(name) or values[name] for name in node.input]
        names[node.output[0]] = _convert(graph, f"step{n}", node.op_type, inputs, settings)
    if model.node[-1].op_type == "Conv":  # its answer is a picture
        graph.add("planes", "Transpose", names[model.output[0].name], np.array(CHANNELS_FIRST, np.int32))
    specs, parts = zip(*(_stored(name, part) for name, part in graph.weights.items()), strict=True)
    topology = {"node": list(graph.nodes.values()), "versions": GRAPH_VERSION}
    header = json.dumps({"modelTopology": topology, "weightSpecs": specs}).encode()
    return len(header).to_bytes(4) + header + b"".join(parts)


def _stored(name: str, values: Array) -> tuple[dict[str, Any], bytes]:
    """Filters and matrices are kept in half precision, which halves the download."""
    spec = {"name": name, "shape": values.shape, "dtype": values.dtype.name}
    if values.ndim < 2:
        return spec, values.tobytes()
    return spec | {"quantization": {"dtype": "float16"}}, values.astype(np.float16).tobytes()


def _convert(graph: _Graph, name: str, op: str, inputs: list[Any], settings: dict[str, Any]) -> str:
    """Gives the node that holds the result."""
    source, *others = inputs
    if op == "BatchNormalization":
        graph.normalise(source, settings["epsilon"], *others)
        return str(source)
    if op == "Relu":
        graph.nodes[source]["attr"]["fused_ops"] = _texts("BiasAdd", "Relu")
        return str(source)
    if op == "Conv":
        (weights, *bias), stride, (down, across, *_) = others, settings["strides"][0], settings["pads"]
        shape = {
            "strides": {"list": {"i": [1, stride, stride, 1]}},
            "padding": {"s": _encoded("EXPLICIT")},
            "explicit_paddings": {"list": {"i": [0, 0, down, down, across, across, 0, 0]}},
        }
        shift = bias[0] if bias else np.zeros(len(weights), np.float32)
        graph.add_layer(name, "_FusedConv2D", source, weights.transpose(AS_A_FILTER), shift, **shape)
    elif op == "Gemm":
        graph.add_layer(name, "_FusedMatMul", source, others[0].T, others[1])
    elif op == "Add":
        graph.add(name, "AddV2", *inputs)
    elif op == "Flatten":
        planes = graph.add(f"{name}/planes", "Transpose", source, np.array(CHANNELS_FIRST, np.int32))
        graph.add(name, "Reshape", planes, np.array([-1, settings["features"]], np.int32))
    else:
        raise SystemExit(
            f"A network has a step, {op}, that phone/build/networks.py cannot export. Add it there."
        )
    return name


def _texts(*words: str) -> dict[str, Any]:
    return {"list": {"s": [_encoded(word) for word in words]}}


def _encoded(word: str) -> str:
    return base64.b64encode(word.encode()).decode()
