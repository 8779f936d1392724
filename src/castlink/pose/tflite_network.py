"""Running MediaPipe's TensorFlow Lite files in ONNX Runtime, which castlink has already.

Only what those files use is translated. They keep channels last, and the translation keeps them first.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tflite
from numpy.typing import NDArray

from castlink.hardware import onnx_session
from castlink.pose.body import Floats
from castlink.video.graph import Graph

Array = NDArray[Any]
DTYPES = {tflite.TensorType.FLOAT32: "<f4", tflite.TensorType.FLOAT16: "<f2", tflite.TensorType.INT32: "<i4"}
INDEX_VECTORS = {
    tflite.SparseIndexVector.Int32Vector: tflite.Int32Vector,
    tflite.SparseIndexVector.Uint16Vector: tflite.Uint16Vector,
    tflite.SparseIndexVector.Uint8Vector: tflite.Uint8Vector,
}
INPUT = "picture"
CHANNELS_FIRST, CHANNELS_LAST = [0, 3, 1, 2], [0, 2, 3, 1]


class TfliteNetwork:
    """A network from one picture (height, width, 3) to the outputs named. Pictures come out with channels first."""

    def __init__(self, content: bytes, outputs: Sequence[str]) -> None:
        self._session = onnx_session(_Translation(content).to_onnx(outputs))

    def __call__(self, picture: Floats) -> list[Floats]:
        planes = np.ascontiguousarray(picture.transpose(2, 0, 1)[None], np.float32)
        return [output[0] for output in self._session.run(None, {INPUT: planes})]


class _Translation:
    def __init__(self, content: bytes) -> None:
        self._model = tflite.Model.GetRootAsModel(content)
        self._source, self._graph = self._model.Subgraphs(0), Graph()
        self._aliases: dict[int, int] = {}  # the stored tensor behind each that merely unpacks one
        self._names = {self._source.Inputs(0): INPUT}  # in the new graph, of each tensor that is computed
        for operator in map(self._source.Operators, range(self._source.OperatorsLength())):
            kind = tflite.opcode2name(self._model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
            inputs, output = operator.InputsAsNumpy().tolist(), operator.Outputs(0)
            if kind in ("DEQUANTIZE", "DENSIFY"):
                self._aliases[output] = self._aliases.get(inputs[0], inputs[0])
            else:
                self._names[output] = self._translate(kind, inputs, output, operator.BuiltinOptions())

    def to_onnx(self, outputs: Sequence[str]) -> bytes:
        named = {self._source.Tensors(n).Name().decode(): self._names[n] for n in self._source.OutputsAsNumpy()}
        shape = self._shape(self._source.Inputs(0), CHANNELS_FIRST)
        return self._graph.model(INPUT, shape, [named[output] for output in outputs])

    def _translate(self, kind: str, inputs: list[int], output: int, table: Any) -> str:
        source, add = self._names[inputs[0]], self._graph.add
        match kind:
            case "CONV_2D":
                options = _read(tflite.Conv2DOptions, table)
                return self._convolve(inputs, output, options, self._values(inputs[1]).transpose(CHANNELS_FIRST))
            case "DEPTHWISE_CONV_2D":
                options = _read(tflite.DepthwiseConv2DOptions, table)
                return self._convolve(inputs, output, options, self._values(inputs[1]).transpose(3, 0, 1, 2))
            case "MAX_POOL_2D":
                options = _read(tflite.Pool2DOptions, table)
                size = [options.FilterHeight(), options.FilterWidth()]
                return add("MaxPool", source, kernel_shape=size, **self._sliding(inputs[0], output, options, size))
            case "ADD":
                return self._activated(add("Add", source, self._names[inputs[1]]), _read(tflite.AddOptions, table))
            case "PAD":
                return add("Pad", source, self._values(inputs[1])[CHANNELS_FIRST].T.ravel().astype(np.int64))
            case "RESIZE_BILINEAR":
                return add("Resize", source, "", "", np.array(self._shape(output, CHANNELS_FIRST)), mode="linear")
            case "DEPTH_TO_SPACE":
                return add("DepthToSpace", source, blocksize=_read(tflite.DepthToSpaceOptions, table).BlockSize())
            case "RESHAPE":
                shape = self._source.Tensors(output).ShapeAsNumpy().astype(np.int64)
                return add("Reshape", add("Transpose", source, perm=CHANNELS_LAST), shape)
            case "CONCATENATION":
                axis = _read(tflite.ConcatenationOptions, table).Axis()
                return add("Concat", *(self._names[one] for one in inputs), axis=axis)
            case "LOGISTIC":
                return add("Sigmoid", source)
        raise NotImplementedError(kind)

    def _convolve(self, inputs: list[int], output: int, options: Any, kernel: Array) -> str:
        sliding = self._sliding(inputs[0], output, options, kernel.shape[2:])
        groups = self._shape(inputs[0], CHANNELS_FIRST)[1] // kernel.shape[1]
        source, bias = self._names[inputs[0]], self._values(inputs[2])
        return self._activated(self._graph.add("Conv", source, kernel, bias, group=groups, **sliding), options)

    def _sliding(self, source: int, output: int, options: Any, size: Sequence[int]) -> dict[str, list[int]]:
        """The strides, and the padding that gives the output its stated size, with any odd pixel at the end."""
        strides = np.array([options.StrideH(), options.StrideW()])
        before, after = (np.array(self._shape(tensor, [1, 2])) for tensor in (source, output))
        padding = ((after - 1) * strides + size - before).clip(min=0)
        return {"strides": strides.tolist(), "pads": [*(padding // 2).tolist(), *(padding - padding // 2).tolist()]}

    def _activated(self, source: str, options: Any) -> str:
        match options.FusedActivationFunction():
            case tflite.ActivationFunctionType.RELU:
                return self._graph.add("Relu", source)
            case tflite.ActivationFunctionType.RELU6:
                return self._graph.add("Clip", source, np.array(0, np.float32), np.array(6, np.float32))
        return source

    def _shape(self, tensor: int, axes: list[int]) -> list[int]:
        return self._source.Tensors(tensor).ShapeAsNumpy()[axes].tolist()

    def _values(self, number: int) -> Array:
        tensor = self._source.Tensors(self._aliases.get(number, number))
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
