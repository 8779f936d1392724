"""Running the published face networks in ONNX Runtime."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper


class Network:
    """A network from one picture of any size to its outputs. Several threads may call it at once."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Pictures run side by side, which wastes less than splitting one.
        options.log_severity_level = 3
        model = _with_plain_weights(onnx.load(path))
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        self._input = model.graph.input[0].name
        self._outputs = [output.name for output in model.graph.output]

    def __call__(self, planes: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        results = self._session.run(None, {self._input: planes[None]})
        return {name: result[0] for name, result in zip(self._outputs, results, strict=True)}


def _with_plain_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """Expand the block-quantised weights, which ONNX Runtime cannot run as they are, and free the input's size."""
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        if node.op_type == "DequantizeLinear":
            weights[node.output[0]] = _dequantise(*(weights[name] for name in node.input))
        elif node.op_type == "Reshape" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]].reshape(weights[node.input[1]])
        elif node.op_type == "PRelu":
            nodes += _prelu_as_convolutions(node, weights)
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    plain = helper.make_model(
        helper.make_graph(
            nodes,
            graph.name,
            [helper.make_tensor_value_info(graph.input[0].name, onnx.TensorProto.FLOAT, [1, 3, "height", "width"])],
            [helper.make_tensor_value_info(output.name, onnx.TensorProto.FLOAT, None) for output in graph.output],
        ),
        opset_imports=model.opset_import,
        ir_version=model.ir_version,
    )
    plain.graph.initializer.extend(numpy_helper.from_array(weights[name], name) for name in weights if name in used)
    return plain


def _prelu_as_convolutions(node: onnx.NodeProto, weights: dict[str, NDArray[Any]]) -> list[onnx.NodeProto]:
    """prelu(x) = a x + (1 - a) relu(x). ONNX Runtime's own PRelu takes twice as long as all the rest of SFace."""
    x, y = node.input[0], node.output[0]
    slopes = weights[node.input[1]].reshape(-1, 1, 1, 1)
    weights[f"{y}/a"], weights[f"{y}/1-a"] = slopes, 1 - slopes
    return [
        helper.make_node("Relu", [x], [f"{y}/relu"]),
        helper.make_node("Conv", [x, f"{y}/a"], [f"{y}/linear"], group=len(slopes)),
        helper.make_node("Conv", [f"{y}/relu", f"{y}/1-a"], [f"{y}/bent"], group=len(slopes)),
        helper.make_node("Add", [f"{y}/linear", f"{y}/bent"], [y]),
    ]


def _dequantise(values: NDArray[Any], scales: NDArray[Any], zeros: NDArray[Any]) -> NDArray[np.float32]:
    """Each block of values along the last axis has its own scale and zero."""
    blocks = values.reshape(*scales.shape, -1).astype(np.float32)
    blocks -= zeros[..., None]
    blocks *= scales[..., None]
    return blocks.reshape(values.shape)
