"""Sixteen floats at a time, inside Numba kernels.

A sentence is too short for the compiler's own vectoriser, which would leave most of it to the scalar remainder loop.
These operations state the vectors outright, and LLVM fits them to the processor: SSE, AVX or NEON. Wherever they
take a vector they take a number too. Nothing checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, _VECTOR)


_lanes = _Lanes()
intrinsic: Callable[[Callable], Any] = extending.intrinsic  # Its own stub keeps the first parameter, which calls omit.


def _vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _lanes:
        return value
    first = builder.insert_element(_VECTOR(None), context.cast(builder, value, kind, types.float32), _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """The lanes of a contiguous float32 array from flat place `start` on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _lanes(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, start: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = _vector(context, builder, value, arguments[2])
        builder.store(vector, _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, value), generate


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """`number` in every lane."""
    return _lanes(number), lambda context, builder, _, arguments: _vector(context, builder, number, arguments[0])


def _arithmetic(instruction: str) -> Any:
    def operation(_: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            vectors = [_vector(context, builder, *operand) for operand in zip((a, b), arguments, strict=True)]
            return getattr(builder, instruction)(*vectors, flags=("contract",))

        return _lanes(a, b), generate

    return intrinsic(operation)


add = _arithmetic("fadd")
mul = _arithmetic("fmul")


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        reduce = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(reduce, [ir.FloatType()(-0.0), arguments[0]], fastmath=("reassoc",))

    return types.float32(vector), generate


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    """The number of ones in a 64-bit integer."""
    return types.int64(word), lambda _, builder, __, arguments: builder.ctpop(arguments[0])
