"""Building a network for ONNX Runtime from weights that are published in another form."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from castlink.video.network import graph_of, onnx

Attribute = int | str | Sequence[int]

OPSET, IR_VERSION = 17, 8


class Graph:
    """Operators over named values. ONNX has helpers for this, but they take over a second to import."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: dict[str, NDArray[Any]] = {}

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Attribute) -> str:
        """The name of its output. An input is an earlier output, or an array."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        settings = [{"name": name, **_attribute(value)} for name, value in attributes.items()]
        output = f"step {len(self._nodes)}"
        self._nodes.append(onnx.NodeProto(op_type=operator, input=names, output=[output], attribute=settings))
        return output

    def model(self, source: str, shape: Sequence[int | str], outputs: Sequence[str]) -> bytes:
        """From one input to some outputs, without what they do not need. A side that may vary is given a name."""
        needed, nodes = set(outputs), []
        for node in reversed(self._nodes):
            if node.output[0] in needed:
                needed.update(node.input)
                nodes.append(node)
        graph = graph_of(nodes[::-1], self._constants, source, shape, outputs)
        model = onnx.ModelProto(ir_version=IR_VERSION, opset_import=[{"version": OPSET}], graph=graph)
        return model.SerializeToString()

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants[name := f"constant {len(self._constants)}"] = values
        return name


def _attribute(value: Attribute) -> Mapping[str, object]:
    if isinstance(value, int):
        return {"type": onnx.AttributeProto.INT, "i": value}
    if isinstance(value, str):
        return {"type": onnx.AttributeProto.STRING, "s": value.encode()}
    return {"type": onnx.AttributeProto.INTS, "ints": value}
