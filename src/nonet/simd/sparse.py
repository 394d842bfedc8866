"""Kernels of `nonet.simd.products`. A sparse matrix is the three arrays of its CSR form."""

# mypy: disable-error-code="call-arg,var-annotated"

import numpy as np
from numba import njit

from nonet.simd.lanes import LANES, load, store, zeros

Csr = tuple[np.ndarray, np.ndarray, np.ndarray]


@njit(cache=True, nogil=True)
def times_dense(left: Csr, right: np.ndarray, out: np.ndarray) -> None:
    """`right` has at least LANES columns. Lanes that would pass the last one are moved back."""
    starts, columns, values = left
    last = right.shape[1] - LANES
    for row in range(len(out)):
        for a in range(0, right.shape[1], 2 * LANES):
            a, b = min(a, last), min(a + LANES, last)
            of_a = of_b = zeros(LANES)
            for entry in range(np.uintp(starts[row]), np.uintp(starts[row + 1])):
                of_a += load(right, columns[entry], a) * values[entry]
                of_b += load(right, columns[entry], b) * values[entry]
            store(out, row, a, of_a)
            store(out, row, b, of_b)


@njit(cache=True, nogil=True)
def add_product(left: Csr, right: Csr, out: np.ndarray) -> None:
    (starts, middles, factors), (right_starts, columns, values) = left, right
    for row in range(len(out)):
        sums = out[row]
        for entry in range(np.uintp(starts[row]), np.uintp(starts[row + 1])):
            middle, factor = np.uintp(middles[entry]), factors[entry]
            for at in range(np.uintp(right_starts[middle]), np.uintp(right_starts[middle + 1])):
                sums[np.uintp(columns[at])] += factor * values[at]
