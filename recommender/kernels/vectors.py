"""A whole row of factors as one value in a kernel, so that it stays in the processor's registers.

The operations are plain LLVM vector instructions, which LLVM splits to fit whatever registers the
machine has. numba's cache does not watch this file: after a change, touch `gradients.py`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from tunegraph.graph.arrays import Floats

_LINE = 16  # float32 values in a cache line
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_ANY_ORDER = ("reassoc", "contract", "nsz")

_operation: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


def aligned_zeros(rows: int, rank: int) -> Floats:
    """A matrix of at least `rank` columns, whose rows fill whole cache lines."""
    width = -(-rank // _LINE) * _LINE
    spare = np.zeros(rows * width + _LINE, np.float32)
    first = -spare.ctypes.data // spare.itemsize % _LINE
    return spare[first : first + rows * width].reshape(rows, width)


def lines_of(matrix: Floats) -> tuple[int, ...]:
    """The width of a row, as a tuple's length, which numba knows when it compiles."""
    return (0,) * int(matrix.shape[1] // _LINE)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Vector({width})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(_FLOAT, vector.width))


@_operation
def load(_: Any, matrix: Any, row: Any, lines: Any) -> Any:
    """`matrix[row]`, where `lines` is `lines_of(matrix)`."""
    vector = _Vector(len(lines) * _LINE)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, values, vector), align=4)

    return vector(matrix, types.intp, lines), emit


@_operation
def store(_: Any, matrix: Any, row: Any, vector: Any) -> Any:
    """`matrix[row] = vector`"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row_pointer(context, builder, signature, values, vector), align=4)

    return types.void(matrix, types.intp, vector), emit


@_operation
def prefetch(_: Any, matrix: Any, row: Any, lines: Any) -> Any:
    """Start to bring `matrix[row]` into the cache."""
    vector = _Vector(len(lines) * _LINE)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = _row_pointer(context, builder, signature, values, vector)
        first = builder.bitcast(pointer, _FLOAT.as_pointer())
        for column in range(0, vector.width, _LINE):
            line = builder.bitcast(builder.gep(first, [_INT(column)]), cgutils.voidptr_t)
            for_reading, into_every_level, as_data = _INT(0), _INT(3), _INT(1)
            arguments = [line, for_reading, into_every_level, as_data]
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), arguments)

    return types.void(matrix, types.intp, lines), emit


@_operation
def dot(_: Any, left: Any, right: Any) -> Any:
    """`left @ right`"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        products = builder.fmul(*values, flags=_ANY_ORDER)
        name = f"llvm.vector.reduce.fadd.v{left.width}f32"
        return _call(builder, name, _FLOAT, [_FLOAT(0), products], fastmath=_ANY_ORDER)

    return types.float32(left, right), emit


@_operation
def scaled(_: Any, factor: Any, vector: Any) -> Any:
    """`factor * vector`"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _times(builder, *values)

    return vector(types.float32, vector), emit


@_operation
def add_scaled(_: Any, base: Any, factor: Any, vector: Any) -> Any:
    """`base + factor * vector`"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fadd(values[0], _times(builder, *values[1:]), flags=_ANY_ORDER)

    return vector(base, types.float32, vector), emit


def _row_pointer(context: Any, builder: Any, signature: Any, values: Any, vector: _Vector) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, values[0])
    start = builder.gep(matrix.data, [builder.mul(values[1], values[1].type(vector.width))])
    return builder.bitcast(start, context.get_value_type(vector).as_pointer())


def _times(builder: Any, factor: Any, vector: Any) -> Any:
    first = builder.insert_element(vector.type(None), factor, _INT(0))
    repeated = builder.shuffle_vector(first, first, ir.VectorType(_INT, vector.type.count)(None))
    return builder.fmul(repeated, vector, flags=_ANY_ORDER)


def _call(builder: Any, name: str, result: Any, arguments: list[Any], **options: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(function, arguments, **options)
