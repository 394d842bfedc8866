"""Leading components and nearest neighbours of rows, for dense and sparse matrices alike."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from nonet.parallel import map_threads
from nonet.simd.products import times

_POWER_STEPS = 3
_CELLS_A_BATCH = 2**22


def unit_rows(matrix: Any, shortest: float = 1e-6) -> Any:
    """Divide each row by its length, or by `shortest` if that is more."""
    lengths = np.sqrt((matrix * matrix).sum(1))
    return sparse.diags_array((1 / np.maximum(lengths, shortest)).astype(np.float32)) @ matrix


def scaled_columns(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    return matrix @ sparse.diags_array(factors.astype(np.float32))


def leading_components(matrix: Any, count: int) -> np.ndarray:
    """Return the rows in about the `count` leading singular directions, the strongest first."""
    if matrix.shape[1] <= count:
        rows = matrix.toarray() if sparse.issparse(matrix) else matrix
    else:
        basis = np.random.default_rng(0).standard_normal((matrix.shape[1], count), np.float32)
        turned = matrix.T.tocsr() if sparse.issparse(matrix) else matrix.T
        for _ in range(_POWER_STEPS):
            basis = times(turned, times(matrix, basis))
            # Orthonormal through the small Gram matrix: several times quicker than QR.
            strengths, axes = np.linalg.eigh((precise := basis.astype(float)).T @ precise)
            floor = max(strengths[-1] * 1e-10, 1e-30)
            basis = basis @ (axes / np.sqrt(np.maximum(strengths, floor))).astype(np.float32)
        rows = times(matrix, basis)
    return principal_axes(rows)


def principal_axes(rows: np.ndarray) -> np.ndarray:
    """Turn the rows so that their columns are orthogonal, the strongest first."""
    return rows @ np.linalg.eigh(rows.T @ rows)[1][:, ::-1]


def nearest(rows: Any, count: int, threads: int | None) -> sparse.csr_array:
    """Link each row to the `count` others with which it has the highest positive product.

    A tie at the cut is dropped whole, so that the order of the rows cannot matter.
    """
    present = np.flatnonzero(abs(rows).sum(1))
    kept = rows[present]
    columns = kept.T.tocsr() if sparse.issparse(kept) else kept.T
    near = _highest(lambda some: kept[some] @ columns, len(present), count, threads).tocoo()
    ends = present[near.row], present[near.col]
    return sparse.csr_array((near.data, ends), (rows.shape[0],) * 2)


def _highest(
    similarities: Callable[[np.ndarray], Any], nodes: int, count: int, threads: int | None
) -> sparse.csr_array:
    def best(rows: np.ndarray) -> sparse.csr_array:
        values, columns = _candidates(similarities(rows))
        values[columns == rows[:, None]] = 0
        width = values.shape[1]
        place = max(width - count - 1, 0)
        cut = np.maximum(np.partition(values, place, axis=1)[:, place, None], 0)
        row, at = np.divmod(np.flatnonzero(values > cut).astype(np.int32), width)
        return sparse.csr_array((values[row, at], (row, columns[row, at])), (len(rows), nodes))

    if not nodes:
        return sparse.csr_array((0, 0), dtype=np.float32)
    batches = np.array_split(np.arange(nodes), 1 + nodes * nodes // _CELLS_A_BATCH)
    return sparse.vstack(map_threads(best, batches, threads), format="csr")


def _candidates(similarities: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's values and their columns. Sparse rows stay short, and end in zeros."""
    if not sparse.issparse(similarities):
        every = np.arange(similarities.shape[1], dtype=np.int32)
        return similarities, np.broadcast_to(every, similarities.shape)
    lengths = np.diff(similarities.indptr)[:, None]
    stored = np.arange(min(lengths.max() + 1, similarities.shape[1])) < lengths
    values, columns = np.zeros(stored.shape, np.float32), np.zeros(stored.shape, np.int32)
    values[stored], columns[stored] = similarities.data, similarities.indices
    return values, columns
