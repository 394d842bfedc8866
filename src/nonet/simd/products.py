"""Products of float32 matrices, several times as fast as scipy's where one is sparse.

Small products are left to numpy and scipy, so that a query does not wait half a second for numba.
"""

from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from scipy import sparse

# With fewer rows or columns than this on the side of the nodes, a product is taken to be small.
MANY = 256
_LEAST_COLUMNS, _LEAST_ENTRIES = 4, 2000
_READS_WORTH_A_COPY = 16
_PANEL, _LINE = 32, 16


def times(left: Any, right: np.ndarray) -> np.ndarray:
    """Return `left @ right`, for a dense or a CSR matrix and a dense one, which may be int8."""
    if not (_is_large(left, right) and sparse.issparse(left)):
        return left @ right
    from nonet.simd import sparse as kernels

    width = right.shape[1]
    if width < kernels.LANES or left.size > _READS_WORTH_A_COPY * len(right):
        padded = _in_cache_lines(len(right), width + -width % kernels.LANES)
        padded[:, :width], right = right, padded
    out = np.empty((left.shape[0], right.shape[1]), np.float32)
    kernels.times_dense(_arrays(left), np.ascontiguousarray(right), out)
    return out[:, :width]


def transposed(matrix: Any) -> Any:
    """Return the transpose of a dense or a CSR matrix, in the same form."""
    return matrix.T.tocsr() if sparse.issparse(matrix) else matrix.T


def add_product(left: sparse.csr_array, right: sparse.csr_array, out: np.ndarray) -> None:
    """Add `left @ right` to the dense `out`."""
    if not _is_large(left, right) or right.shape[1] < MANY:
        out += (left @ right).toarray()
        return
    from nonet.simd import sparse as kernels

    kernels.add_product(_arrays(left), _arrays(right), out)


class Factor:
    """A dense `matrix` whose transpose multiplies many others. BLAS would rearrange it for each."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix

    def multiply(self, left: np.ndarray, out: np.ndarray) -> None:
        """Put `left @ matrix.T` into `out`."""
        if len(self.matrix) < MANY or len(left) < _LEAST_COLUMNS:
            np.matmul(left, self.matrix.T, out=out)
            return
        from nonet.simd.dense import multiply_panels

        multiply_panels(left, self._panels, out)

    @cached_property
    def _panels(self) -> np.ndarray:
        rows, width = self.matrix.shape
        count = -(-rows // _PANEL)
        panels = _in_cache_lines(count, width, _PANEL)
        panels[:-1] = self.matrix[: (count - 1) * _PANEL].reshape(-1, _PANEL, width).mT
        panels[-1] = self.matrix[-_PANEL:].T
        return panels


def _is_large(left: Any, right: Any) -> bool:
    single = left.dtype == np.float32 and right.dtype in (np.float32, np.int8)
    return single and left.size >= _LEAST_ENTRIES and right.shape[1] >= _LEAST_COLUMNS


def _in_cache_lines(*shape: int) -> np.ndarray:
    """Return zeros that start at a cache line, so that no lanes lie across two."""
    room = np.zeros(prod(shape) + _LINE, np.float32)
    start = -room.ctypes.data // room.itemsize % _LINE
    return room[start : start + prod(shape)].reshape(shape)


def _arrays(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One type of index, so that each kernel is compiled once."""
    matrix = matrix.tocsr()
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data
