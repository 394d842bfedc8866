"""Sixteen float32 numbers as one value of a numba kernel, which LLVM fits to any processor.

numba vectorises only long loops, and keeps no array in registers. Lanes take `+`, `-` and `*`,
with each other or with a number.
"""

# Type checking does not cover numba's intrinsics.
# mypy: allow-untyped-defs, disable-error-code="call-arg"

import operator

from llvmlite import ir
from numba import njit, types
from numba.core.cgutils import get_item_pointer
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
# Products and sums may fuse. Nothing is reordered, and a NaN stays one.
_FUSE = ("contract",)


class _Lanes(types.Type):
    def __init__(self, count):
        self.count = count
        super().__init__(f"lanes({count})")


def _floats(count):
    return ir.VectorType(ir.FloatType(), count)


def _integers(count):
    return ir.VectorType(ir.IntType(32), count)


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager, kind):
        super().__init__(manager, kind, _floats(kind.count))


def _address(context, code, signature, values, count):
    kind = signature.args[0]
    array = context.make_array(kind)(context, code, values[0])
    place = get_item_pointer(context, code, kind, array, values[1:3])
    return code.bitcast(place, ir.VectorType(context.get_data_type(kind.dtype), count).as_pointer())


@intrinsic(prefer_literal=True)
def zeros(_typing, count):
    """Return lanes of any constant `count`."""
    kind = _Lanes(count.literal_value)
    return kind(count), lambda *_: _floats(kind.count)(0)


@intrinsic
def load_like(_typing, matrix, row, column, like):
    """Return the lanes from `matrix[row, column]` on, which must lie side by side in memory."""

    def build(context, code, signature, values):
        lanes = code.load(_address(context, code, signature, values, like.count), align=1)
        return code.sitofp(lanes, _floats(like.count)) if matrix.dtype == types.int8 else lanes

    is_readable = matrix.dtype in (types.float32, types.int8)
    return (like(matrix, types.intp, types.intp, like), build) if is_readable else None


@njit(inline="always")
def load(matrix, row, column):
    return load_like(matrix, row, column, zeros(LANES))


@intrinsic
def store(_typing, matrix, row, column, lanes):
    def build(context, code, signature, values):
        code.store(values[3], _address(context, code, signature, values, lanes.count), align=4)

    return types.void(matrix, types.intp, types.intp, lanes), build


def _unary(emit, result=None):
    def typed(_typing, lanes):
        return (result or lanes)(lanes), lambda _, code, __, values: emit(code, *values)

    return intrinsic(typed)


def _binary(emit):
    """The second operand may be a number, which stands for itself in every lane."""

    def build(_context, code, _signature, values):
        lanes, other = values
        if other.type != lanes.type:
            first = code.insert_element(lanes.type(0), other, ir.IntType(32)(0))
            other = code.shuffle_vector(first, first, _integers(lanes.type.count)(0))
        return emit(code, lanes, other)

    def typed(_typing, lanes, other):
        return lanes(lanes, lanes if other == lanes else types.float32), build

    return intrinsic(typed)


def _arithmetic(symbol, instruction):
    apply = _binary(lambda code, a, b: getattr(code, instruction)(a, b, flags=_FUSE))
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if isinstance(a, _Lanes) else None)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.iadd, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")


def _larger(code, a, b):
    return code.select(code.fcmp_ordered("<", a, b), b, a)


def _folded(code, lanes, join):
    count = lanes.type.count
    for step in range(count.bit_length() - 1):
        partners = _integers(count)([lane ^ 2**step for lane in range(count)])
        lanes = join(code, lanes, code.shuffle_vector(lanes, lanes, partners))
    return code.extract_element(lanes, ir.IntType(32)(0))


def _as_exponent(code, lanes):
    integers = _integers(lanes.type.count)
    return code.bitcast(code.shl(code.bitcast(lanes, integers), integers(23)), lanes.type)


maximum = _binary(_larger)
where_positive = _binary(
    lambda code, sign, a: code.select(code.fcmp_ordered(">", sign, a.type(0)), a, a.type(0))
)
total = _unary(lambda code, a: _folded(code, a, ir.IRBuilder.fadd), types.float32)
largest = _unary(lambda code, a: _folded(code, a, _larger), types.float32)
_low_bits_as_exponent = _unary(_as_exponent)
# Adding this rounds a float32 to a whole number, and leaves that plus 127 in its lowest bits.
_ROUNDING = 1.5 * 2**23 + 127


@njit(inline="always")
def exp(x):
    """For `x` of at most 0, to six digits: a power of two, times a Taylor series for the rest."""
    x = maximum(x, -80.0) * 1.4426950408889634
    rounded = x + _ROUNDING
    rest = (x - (rounded - _ROUNDING)) * 0.6931471805599453
    series = ((rest * (1 / 720) + 1 / 120) * rest + 1 / 24) * rest + 1 / 6
    return (((series * rest + 0.5) * rest + 1) * rest + 1) * _low_bits_as_exponent(rounded)
