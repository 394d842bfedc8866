"""A product of small float32 matrices, or of slices of them, that numba kernels can call."""

# mypy: disable-error-code="call-arg"

import numpy as np
from numba import njit, types

from nonet.simd.lanes import LANES, filled, load, store

_READ = types.Array(types.float32, 2, "A", readonly=True)
_ROWS_IN_CACHE = 192


@njit(types.void(_READ, _READ, types.float32[:, :], types.boolean), cache=True, nogil=True)
def multiply(left: np.ndarray, right: np.ndarray, out: np.ndarray, add: bool) -> None:
    """Put `left @ right` into `out`, or `add` it. The rows of `right` and `out` are whole lanes.

    Six rows at a time are what the registers of all common processors hold.
    """
    last = len(left) - 1
    for first in range(0, len(left), 6):
        # Past the end, the last row is computed again.
        a, b, c = np.uintp(first), np.uintp(min(first + 1, last)), np.uintp(min(first + 2, last))
        d, e = np.uintp(min(first + 3, last)), np.uintp(min(first + 4, last))
        f = np.uintp(min(first + 5, last))
        for at in range(0, right.shape[1], LANES):
            of_a = of_b = of_c = of_d = of_e = of_f = filled(0)
            if add:
                of_a, of_b, of_c = load(out, a, at), load(out, b, at), load(out, c, at)
                of_d, of_e, of_f = load(out, d, at), load(out, e, at), load(out, f, at)
            for k in range(np.uintp(len(right))):
                row = load(right, k, at)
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


@njit(types.void(_READ, _READ, types.float32[:, :]), cache=True, nogil=True)
def multiply_long(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    """The same where `right` has too many rows to stay in the cache, but at least one."""
    for first in range(0, len(right), _ROWS_IN_CACHE):
        some = slice(first, first + _ROWS_IN_CACHE)
        multiply(left[:, some], right[some], out, first > 0)
