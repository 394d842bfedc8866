"""Sixteen float32 numbers as one value of a numba kernel, which LLVM fits to any processor.

numba vectorises only long loops, and keeps no array in registers. Lanes take `+`, `-` and `*`,
with each other or with a number.
"""

# Type checking does not cover numba's intrinsics.
# mypy: allow-untyped-defs, disable-error-code="call-arg,operator"

import operator

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_FLOATS, _INTEGERS = (ir.VectorType(kind, LANES) for kind in (ir.FloatType(), ir.IntType(32)))
# Products and sums may fuse. Nothing is reordered, and a NaN stays one.
_FUSE = ("contract",)


class _Lanes(types.Type):
    pass


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager, kind):
        super().__init__(manager, kind, _FLOATS)


_lanes = _Lanes("lanes")


def _address(context, code, signature, values):
    kind = signature.args[0]
    array = context.make_array(kind)(context, code, values[0])
    place = cgutils.get_item_pointer(context, code, kind, array, values[1:3])
    return code.bitcast(place, _FLOATS.as_pointer())


@intrinsic
def load(_typing, matrix, row, column):
    """Return `matrix[row, column : column + LANES]`, which must lie side by side in memory."""
    if matrix.dtype == types.float32:
        signature = _lanes(matrix, types.intp, types.intp)
        return signature, lambda *build: build[1].load(_address(*build), align=4)
    return None


@intrinsic
def store(_typing, matrix, row, column, lanes):
    def build(context, code, signature, values):
        code.store(values[3], _address(context, code, signature, values), align=4)

    return types.void(matrix, types.intp, types.intp, _lanes), build


def _operation(emit, result=_lanes):
    """Make a function of one or two operands, where a number stands for itself in every lane."""

    def build(context, code, signature, values):
        def spread(number):
            first = code.insert_element(_FLOATS(0), number, ir.IntType(32)(0))
            return code.shuffle_vector(first, first, _INTEGERS(0))

        return emit(code, *(v if v.type == _FLOATS else spread(v) for v in values))

    def typed(*operands):
        return result(*(kind if kind == _lanes else types.float32 for kind in operands)), build

    if emit.__code__.co_argcount == 2:
        return intrinsic(lambda _typing, only: typed(only))
    return intrinsic(lambda _typing, first, second: typed(first, second))


def _arithmetic(symbol, instruction):
    apply = _operation(lambda code, a, b: getattr(code, instruction)(a, b, flags=_FUSE))

    @overload(symbol)
    def _(a, b):
        return (lambda a, b: apply(a, b)) if _lanes in (a, b) else None


for _name in ("add", "sub", "mul"):
    _arithmetic(getattr(operator, _name), f"f{_name}")
_arithmetic(operator.iadd, "fadd")


def _larger(code, a, b):
    return code.select(code.fcmp_ordered("<", a, b), b, a)


def _folded(code, lanes, join):
    for step in range(LANES.bit_length() - 1):
        partners = _INTEGERS([lane ^ 2**step for lane in range(LANES)])
        lanes = join(lanes, code.shuffle_vector(lanes, lanes, partners))
    return code.extract_element(lanes, ir.IntType(32)(0))


filled = _operation(lambda code, number: number)
maximum = _operation(lambda code, a, b: _larger(code, a, b))
where_positive = _operation(
    lambda code, sign, a: code.select(code.fcmp_ordered(">", sign, _FLOATS(0)), a, _FLOATS(0))
)
total = _operation(lambda code, a: _folded(code, a, code.fadd), types.float32)
largest = _operation(
    lambda code, a: _folded(code, a, lambda x, y: _larger(code, x, y)), types.float32
)
_low_bits_as_exponent = _operation(
    lambda code, a: code.bitcast(code.shl(code.bitcast(a, _INTEGERS), _INTEGERS(23)), _FLOATS)
)
# Adding this rounds a float32 to a whole number, and leaves that plus 127 in its lowest bits.
_ROUNDING = 1.5 * 2**23 + 127


@njit(inline="always")
def exp(x):
    """For `x` of at most 0, to seven digits: a power of two, times a Taylor series for the rest."""
    x = maximum(x, -80.0) * 1.4426950408889634
    rounded = x + _ROUNDING
    rest = (x - (rounded - _ROUNDING)) * 0.6931471805599453
    series = ((rest * (1 / 720) + 1 / 120) * rest + 1 / 24) * rest + 1 / 6
    return (((series * rest + 0.5) * rest + 1) * rest + 1) * _low_bits_as_exponent(rounded)
