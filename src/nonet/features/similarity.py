"""Leading components and nearest neighbours of rows, for dense and sparse matrices alike."""

from typing import Any

import numpy as np
from scipy import sparse

from nonet.parallel import map_threads
from nonet.simd.products import add_product, times, transposed

_POWER_STEPS = 3
_CELLS_A_BATCH, _GROUP = 2**22, 16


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
        turned = transposed(matrix)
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
    kept, nodes = rows[present], len(present)
    if not nodes:
        return sparse.csr_array((rows.shape[0],) * 2, dtype=np.float32)
    columns = transposed(kept)

    def best(some: np.ndarray) -> sparse.csr_array:
        return _highest(_promising(kept[some], columns, count + 1), some, count)

    batches = np.array_split(np.arange(nodes), 1 + nodes * nodes // _CELLS_A_BATCH)
    near = sparse.vstack(map_threads(best, batches, threads), format="coo")
    ends = present[near.row], present[near.col]
    return sparse.csr_array((near.data, ends), (rows.shape[0],) * 2)


def _promising(rows: Any, columns: Any, count: int) -> sparse.csr_array:
    """Return `rows @ columns`, or a part that has more than each row's `count` highest entries."""
    shape = rows.shape[0], columns.shape[1]
    if not sparse.issparse(rows):
        values = rows @ columns
    elif _GROUP * np.diff(columns.indptr)[rows.indices].sum() < shape[0] * shape[1]:
        return rows @ columns
    else:
        add_product(rows, columns, values := np.zeros(shape, np.float32))
    floor, groups = np.zeros((len(values), 1), np.float32), shape[1] // _GROUP
    if groups > count:
        # Each group has an entry of its own that reaches its top.
        tops = values[:, : groups * _GROUP].reshape(-1, _GROUP, groups).max(1)
        floor = np.partition(tops, -count - 1, axis=1)[:, -count - 1, None]
    row, column = np.divmod(np.flatnonzero(values >= np.maximum(floor, 1e-30)), shape[1])
    return sparse.csr_array((values[row, column], (row, column)), shape)


def _highest(similarities: sparse.csr_array, own: np.ndarray, count: int) -> sparse.csr_array:
    """Keep each row's `count` highest positive entries, outside its `own` column."""
    lengths = np.diff(similarities.indptr)[:, None]
    stored = np.arange(max(lengths.max(), count + 1)) < lengths
    values, columns = np.zeros(stored.shape, np.float32), np.zeros(stored.shape, np.int32)
    values[stored], columns[stored] = similarities.data, similarities.indices
    values[columns == own[:, None]] = 0
    cut = np.maximum(np.partition(values, -count - 1, axis=1)[:, -count - 1, None], 0)
    row, at = np.nonzero(values > cut)
    ends = row.astype(np.int32), columns[row, at]
    return sparse.csr_array((values[row, at], ends), similarities.shape)
