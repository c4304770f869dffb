"""A layer of a network as one value, which the compiler holds in vector registers.

Numba has no such type. A loop over an array instead goes through memory for every row that is
added, and adding rows is nearly all that a network does.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 32

_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, WIDTH)
_ZEROS = ir.Constant(_VECTOR, None)
_FUSED = ("contract",)  # a product and a sum may be one instruction

_MATRIX = types.Array(types.float32, 2, "C")


class _Lanes(types.Type):  # type: ignore[misc]
    pass


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = _Lanes("lanes")


def _instructions(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `write(builder, *arguments)` callable from a kernel. A matrix comes as its first row."""

    def define(write: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            arguments = cgutils.unpack_tuple(builder, packed[0])
            for place, (given, wanted) in enumerate(
                zip(signature.args[0], parameters, strict=True)
            ):
                if wanted is _MATRIX:
                    data = context.make_array(given)(context, builder, arguments[place]).data
                    arguments[place] = builder.bitcast(data, _VECTOR.as_pointer())
                else:
                    arguments[place] = context.cast(builder, arguments[place], given, wanted)
            return write(builder, *arguments)

        return intrinsic(lambda _, *given: (result(types.StarArgTuple(given)), generate))

    return define


@_instructions(_LANES)
def zeros(builder: Any) -> Any:
    return _ZEROS


@_instructions(_LANES, _MATRIX, types.intp)
def load(builder: Any, matrix: Any, row: Any) -> Any:
    return builder.load(builder.gep(matrix, [row]), align=4)


@_instructions(_LANES, _MATRIX, types.intp, _LANES)
def store(builder: Any, matrix: Any, row: Any, lanes: Any) -> Any:
    builder.store(lanes, builder.gep(matrix, [row]), align=4)
    return lanes


@_instructions(_LANES, _LANES, _LANES, types.float32)
def add_scaled(builder: Any, total: Any, lanes: Any, scale: Any) -> Any:
    first = builder.insert_element(_ZEROS, scale, _INDEX(0))
    scales = builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_INDEX, WIDTH), None))
    return builder.fadd(total, builder.fmul(lanes, scales, flags=_FUSED), flags=_FUSED)


@_instructions(_LANES, _LANES, _LANES)
def where_positive(builder: Any, gate: Any, lanes: Any) -> Any:
    """`lanes` where `gate` is above zero, and zero elsewhere."""
    return builder.select(builder.fcmp_ordered(">", gate, _ZEROS), lanes, _ZEROS)


@_instructions(types.float32, _LANES, _LANES)
def dot(builder: Any, left: Any, right: Any) -> Any:
    sums, size = builder.fmul(left, right), WIDTH
    while size := size // 2:
        half = ir.VectorType(_INDEX, size)
        halves = (half(list(range(start, start + size))) for start in (0, size))
        sums = builder.fadd(*(builder.shuffle_vector(sums, sums, each) for each in halves))
    return builder.extract_element(sums, _INDEX(0))
