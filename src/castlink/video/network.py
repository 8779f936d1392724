"""Running the published face networks in ONNX Runtime."""

from collections.abc import Mapping, Sequence
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from castlink.hardware import onnx_session


def _load_schema() -> Any:
    """ONNX's generated protobuf classes alone. Importing its whole package takes most of a second."""
    package = find_spec("onnx")
    spec = package and PathFinder.find_spec("onnx_ml_pb2", package.submodule_search_locations)
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


onnx = _load_schema()
# Each type of tensor: its NumPy type, and the field that holds it when it is not stored as raw bytes.
TYPES = {
    onnx.TensorProto.FLOAT: ("<f4", "float_data"),
    onnx.TensorProto.INT8: ("i1", "int32_data"),
    onnx.TensorProto.INT64: ("<i8", "int64_data"),
}


class Network:
    """A network from one picture of any size to its outputs. Several threads may call it at once."""

    def __init__(self, path: Path) -> None:
        model = onnx.ModelProto.FromString(path.read_bytes())
        self._session = onnx_session(_with_plain_weights(model))
        self._input = model.graph.input[0].name
        self._outputs = [output.name for output in model.graph.output]

    def __call__(self, planes: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        results = self._session.run(None, {self._input: planes[None]})
        return {name: result[0] for name, result in zip(self._outputs, results, strict=True)}


def graph_of(
    nodes: Sequence[Any],
    constants: Mapping[str, NDArray[Any]],
    source: str,
    shape: Sequence[int | str],
    outputs: Sequence[str],
) -> dict[str, Any]:
    """The fields of an ONNX graph, with only the constants that it uses. A side that may vary is given a name."""
    floats = {"elem_type": onnx.TensorProto.FLOAT}
    sides = [{"dim_param" if isinstance(side, str) else "dim_value": side} for side in shape]
    codes = {np.dtype(dtype): code for code, (dtype, _) in TYPES.items()}
    used = {name for node in nodes for name in node.input}
    return {
        "node": nodes,
        "input": [{"name": source, "type": {"tensor_type": floats | {"shape": {"dim": sides}}}}],
        "output": [{"name": name, "type": {"tensor_type": floats}} for name in outputs],
        "initializer": [
            {"name": name, "dims": array.shape, "data_type": codes[array.dtype], "raw_data": array.tobytes()}
            for name, array in constants.items()
            if name in used
        ],
    }


def _with_plain_weights(model: Any) -> bytes:
    """Expand the block-quantised weights, which ONNX Runtime cannot run as they are, and free the input's size."""
    weights = {tensor.name: _array(tensor) for tensor in model.graph.initializer}
    nodes = []
    for node in model.graph.node:
        if node.op_type == "DequantizeLinear":
            weights[node.output[0]] = _dequantise(*(weights[name] for name in node.input))
        elif node.op_type == "Reshape" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]].reshape(weights[node.input[1]])
        else:
            nodes.extend(_prelu_as_convolutions(node, weights) if node.op_type == "PRelu" else [node])
    outputs = [output.name for output in model.graph.output]
    graph = graph_of(nodes, weights, model.graph.input[0].name, (1, 3, "height", "width"), outputs)
    return onnx.ModelProto(
        ir_version=model.ir_version, opset_import=model.opset_import, graph=graph
    ).SerializeToString()


def _array(tensor: Any) -> NDArray[Any]:
    dtype, field = TYPES[tensor.data_type]
    raw = tensor.raw_data
    return (np.frombuffer(raw, dtype) if raw else np.array(getattr(tensor, field), dtype)).reshape(tensor.dims)


def _prelu_as_convolutions(node: Any, weights: dict[str, NDArray[Any]]) -> list[Any]:
    """prelu(x) = a x + (1 - a) relu(x). ONNX Runtime's own PRelu takes twice as long as all the rest of SFace."""
    x, y = node.input[0], node.output[0]
    slopes = weights[node.input[1]].reshape(-1, 1, 1, 1)
    weights[f"{y}/a"], weights[f"{y}/1-a"] = slopes, 1 - slopes
    by_channel = [{"name": "group", "type": onnx.AttributeProto.INT, "i": len(slopes)}]
    return [
        onnx.NodeProto(op_type="Relu", input=[x], output=[f"{y}/relu"]),
        onnx.NodeProto(op_type="Conv", input=[x, f"{y}/a"], output=[f"{y}/linear"], attribute=by_channel),
        onnx.NodeProto(op_type="Conv", input=[f"{y}/relu", f"{y}/1-a"], output=[f"{y}/bent"], attribute=by_channel),
        onnx.NodeProto(op_type="Add", input=[f"{y}/linear", f"{y}/bent"], output=[y]),
    ]


def _dequantise(values: NDArray[Any], scales: NDArray[Any], zeros: NDArray[Any]) -> NDArray[np.float32]:
    """Each block of values along the last axis has its own scale and zero."""
    blocks = values.reshape(*scales.shape, -1).astype(np.float32)
    blocks -= zeros[..., None]
    blocks *= scales[..., None]
    return blocks.reshape(values.shape)
