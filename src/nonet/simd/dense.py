"""Products of small float32 matrices, or of slices of them, that numba kernels can call."""

# mypy: disable-error-code="call-arg,var-annotated"

from typing import Any

import numpy as np
from numba import njit, types
from numba.core.codegen import get_host_cpu_features

from nonet.simd.lanes import LANES, load_like, store, zeros

_READ = types.Array(types.float32, 2, "A", readonly=True)
_BLOCK = 192
# Six rows of this many columns are what the processor's registers hold.
_WIDEST = 2 * LANES if "+avx512f" in get_host_cpu_features() else LANES


@njit(inline="always")
def _columns(
    left: np.ndarray, right: np.ndarray, out: np.ndarray, add: bool, starts: range, zero: Any
) -> None:
    last = len(left) - 1
    for first in range(0, len(left), 6):
        # Past the end, the last row is computed again.
        a, b, c = np.uintp(first), np.uintp(min(first + 1, last)), np.uintp(min(first + 2, last))
        d, e = np.uintp(min(first + 3, last)), np.uintp(min(first + 4, last))
        f = np.uintp(min(first + 5, last))
        for at in starts:
            of_a = of_b = of_c = of_d = of_e = of_f = zero
            if add:
                of_a, of_b = load_like(out, a, at, zero), load_like(out, b, at, zero)
                of_c, of_d = load_like(out, c, at, zero), load_like(out, d, at, zero)
                of_e, of_f = load_like(out, e, at, zero), load_like(out, f, at, zero)
            for k in range(np.uintp(len(right))):
                row = load_like(right, k, at, zero)
                of_a += row * left[a, k]
                of_b += row * left[b, k]
                of_c += row * left[c, k]
                of_d += row * left[d, k]
                of_e += row * left[e, k]
                of_f += row * left[f, k]
            store(out, a, at, of_a)
            store(out, b, at, of_b)
            store(out, c, at, of_c)
            store(out, d, at, of_d)
            store(out, e, at, of_e)
            store(out, f, at, of_f)


@njit(types.void(_READ, _READ, types.float32[:, :], types.boolean), cache=True, nogil=True)
def multiply(left: np.ndarray, right: np.ndarray, out: np.ndarray, add: bool) -> None:
    """Put `left @ right` into `out`, or `add` it. The rows of `right` and `out` are whole lanes."""
    width = right.shape[1]
    if width % _WIDEST:
        _columns(left, right, out, add, range(0, width, LANES), zeros(LANES))
    else:
        _columns(left, right, out, add, range(0, width, _WIDEST), zeros(_WIDEST))


@njit(cache=True, nogil=True)
def multiply_each(left: np.ndarray, rights: np.ndarray, outs: np.ndarray) -> None:
    """The same for several `rights`, of one row or more, with a `left` too large for the cache."""
    for top in range(0, len(left), _BLOCK):
        for first in range(0, left.shape[1], _BLOCK):
            rows, inner = slice(top, top + _BLOCK), slice(first, first + _BLOCK)
            for number in range(len(rights)):
                multiply(left[rows, inner], rights[number, inner], outs[number, rows], first > 0)


@njit(cache=True, nogil=True)
def multiply_panels(left: np.ndarray, panels: np.ndarray, out: np.ndarray) -> None:
    """The same for a wide matrix that is cut into `panels`. The last overlaps the one before."""
    width = panels.shape[2]
    for number in range(len(panels)):
        start = min(number * width, out.shape[1] - width)
        multiply(left, panels[number], out[:, start : start + width], False)
