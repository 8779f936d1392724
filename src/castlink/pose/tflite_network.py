"""Running MediaPipe's TensorFlow Lite files in ONNX Runtime, which castlink has already.

Only what those files use is translated. They keep channels last, and the translation keeps them first.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
import tflite
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from castlink.hardware import onnx_providers
from castlink.pose.body import Floats

Array = NDArray[Any]
DTYPES = {tflite.TensorType.FLOAT32: "<f4", tflite.TensorType.FLOAT16: "<f2", tflite.TensorType.INT32: "<i4"}
INDEX_VECTORS = {
    tflite.SparseIndexVector.Int32Vector: tflite.Int32Vector,
    tflite.SparseIndexVector.Uint16Vector: tflite.Uint16Vector,
    tflite.SparseIndexVector.Uint8Vector: tflite.Uint8Vector,
}
CHANNELS_FIRST, CHANNELS_LAST = [0, 3, 1, 2], [0, 2, 3, 1]
OPSET, IR_VERSION = 17, 8


class TfliteNetwork:
    """A network from one picture (height, width, 3) to the outputs named. Pictures come out with channels first."""

    def __init__(self, content: bytes, outputs: Sequence[str]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        model = _Translation(content).to_onnx(outputs)
        self._session = onnxruntime.InferenceSession(model, options, onnx_providers())
        self._input = self._session.get_inputs()[0].name

    def __call__(self, picture: Floats) -> list[Floats]:
        planes = np.ascontiguousarray(picture.transpose(2, 0, 1)[None], np.float32)
        return [output[0] for output in self._session.run(None, {self._input: planes})]


class _Translation:
    def __init__(self, content: bytes) -> None:
        self._model = tflite.Model.GetRootAsModel(content)
        self._graph = self._model.Subgraphs(0)
        self._aliases: dict[int, int] = {}  # the stored tensor behind each that merely unpacks one
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        for number in range(self._graph.OperatorsLength()):
            self._translate(self._graph.Operators(number))

    def to_onnx(self, outputs: Sequence[str]) -> bytes:
        named = {self._graph.Tensors(n).Name().decode(): str(n) for n in self._graph.OutputsAsNumpy()}
        needed, nodes = {named[output] for output in outputs}, []
        for node in reversed(self._nodes):
            if node.output[0] in needed:
                needed.update(node.input)
                nodes.append(node)
        source = self._graph.Inputs(0)
        graph = helper.make_graph(
            nodes[::-1],
            "translation",
            [helper.make_tensor_value_info(str(source), TensorProto.FLOAT, self._shape(source, CHANNELS_FIRST))],
            [helper.make_tensor_value_info(named[output], TensorProto.FLOAT, None) for output in outputs],
            [constant for constant in self._constants if constant.name in needed],
        )
        opsets = [helper.make_opsetid("", OPSET)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION).SerializeToString()

    def _translate(self, operator: Any) -> None:
        kind = tflite.opcode2name(self._model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
        inputs, output = operator.InputsAsNumpy().tolist(), operator.Outputs(0)
        source, table = str(inputs[0]), operator.BuiltinOptions()
        match kind:
            case "DEQUANTIZE" | "DENSIFY":
                self._aliases[output] = self._aliases.get(inputs[0], inputs[0])
                return
            case "CONV_2D":
                options = _read(tflite.Conv2DOptions, table)
                self._convolve(inputs, output, options, self._values(inputs[1]).transpose(CHANNELS_FIRST))
            case "DEPTHWISE_CONV_2D":
                options = _read(tflite.DepthwiseConv2DOptions, table)
                self._convolve(inputs, output, options, self._values(inputs[1]).transpose(3, 0, 1, 2))
            case "MAX_POOL_2D":
                options = _read(tflite.Pool2DOptions, table)
                size = [options.FilterHeight(), options.FilterWidth()]
                self._add("MaxPool", [source], kernel_shape=size, **self._sliding(inputs[0], output, options, size))
            case "ADD":
                self._activate(self._add("Add", list(map(str, inputs))), _read(tflite.AddOptions, table))
            case "PAD":
                self._add("Pad", [source, self._values(inputs[1])[CHANNELS_FIRST].T.ravel().astype(np.int64)])
            case "RESIZE_BILINEAR":
                self._add("Resize", [source, "", "", np.array(self._shape(output, CHANNELS_FIRST))], mode="linear")
            case "DEPTH_TO_SPACE":
                self._add("DepthToSpace", [source], blocksize=_read(tflite.DepthToSpaceOptions, table).BlockSize())
            case "RESHAPE":
                shape = self._graph.Tensors(output).ShapeAsNumpy().astype(np.int64)
                self._add("Reshape", [self._add("Transpose", [source], perm=CHANNELS_LAST), shape])
            case "CONCATENATION":
                self._add("Concat", list(map(str, inputs)), axis=_read(tflite.ConcatenationOptions, table).Axis())
            case "LOGISTIC":
                self._add("Sigmoid", [source])
            case _:
                raise NotImplementedError(kind)
        self._nodes[-1].output[0] = str(output)

    def _convolve(self, inputs: list[int], output: int, options: Any, kernel: Array) -> None:
        sliding = self._sliding(inputs[0], output, options, kernel.shape[2:])
        groups = self._shape(inputs[0], CHANNELS_FIRST)[1] // kernel.shape[1]
        result = self._add("Conv", [str(inputs[0]), kernel, self._values(inputs[2])], group=groups, **sliding)
        self._activate(result, options)

    def _sliding(self, source: int, output: int, options: Any, size: Sequence[int]) -> dict[str, list[int]]:
        """The strides, and the padding that gives the output its stated size, with any odd pixel at the end."""
        strides = np.array([options.StrideH(), options.StrideW()])
        before, after = (np.array(self._shape(tensor, [1, 2])) for tensor in (source, output))
        padding = ((after - 1) * strides + size - before).clip(min=0)
        return {"strides": strides.tolist(), "pads": [*(padding // 2).tolist(), *(padding - padding // 2).tolist()]}

    def _activate(self, source: str, options: Any) -> None:
        if options.FusedActivationFunction() == tflite.ActivationFunctionType.RELU:
            self._add("Relu", [source])
        elif options.FusedActivationFunction() == tflite.ActivationFunctionType.RELU6:
            self._add("Clip", [source, np.array(0, np.float32), np.array(6, np.float32)])

    def _add(self, kind: str, inputs: Sequence[str | Array], **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        self._nodes.append(helper.make_node(kind, names, [f"step {len(self._nodes)}"], **attributes))
        return self._nodes[-1].output[0]

    def _constant(self, values: Array) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant {len(self._constants)}"))
        return self._constants[-1].name

    def _shape(self, tensor: int, axes: list[int]) -> list[int]:
        return self._graph.Tensors(tensor).ShapeAsNumpy()[axes].tolist()

    def _values(self, number: int) -> Array:
        tensor = self._graph.Tensors(self._aliases.get(number, number))
        values, shape = (
            self._model.Buffers(tensor.Buffer()).DataAsNumpy().view(DTYPES[tensor.Type()]),
            tensor.ShapeAsNumpy(),
        )
        if sparsity := tensor.Sparsity():  # Compressed rows, along the last axis.
            last = sparsity.DimMetadata(len(shape) - 1)
            starts = _read(INDEX_VECTORS[last.ArraySegmentsType()], last.ArraySegments()).ValuesAsNumpy()
            columns = _read(INDEX_VECTORS[last.ArrayIndicesType()], last.ArrayIndices()).ValuesAsNumpy()
            dense = np.zeros((len(starts) - 1, shape[-1]), values.dtype)
            dense[np.repeat(np.arange(len(dense)), np.diff(starts)), columns] = values
            values = dense
        return values.reshape(shape).astype(np.float32 if values.dtype.kind == "f" else values.dtype)


def _read(kind: Any, table: Any) -> Any:
    record = kind()
    record.Init(table.Bytes, table.Pos)
    return record
