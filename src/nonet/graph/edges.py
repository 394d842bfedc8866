"""Between edge lists and adjacency matrices of simple undirected graphs."""

import numpy as np
from scipy import sparse


def adjacency_from_edges(edges: np.ndarray, nodes: int) -> sparse.csr_array:
    """Return the symmetric boolean matrix of `(m, 2)` node pairs, without loops or repeats."""
    source, target = edges[edges[:, 0] != edges[:, 1]].astype(np.int32).T
    rows, columns = np.concatenate([source, target]), np.concatenate([target, source])
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(nodes, nodes))


def edges_of(adjacency: sparse.csr_array) -> np.ndarray:
    """Return each edge once, as `(m, 2)` pairs with the smaller node first."""
    rows = np.repeat(np.arange(adjacency.shape[0], dtype=np.int32), np.diff(adjacency.indptr))
    upper = rows < adjacency.indices
    return np.column_stack([rows[upper], adjacency.indices[upper]])


def weights_from_edges(edges: np.ndarray, weights: np.ndarray, nodes: int) -> sparse.csr_array:
    """Return the symmetric matrix of each pair's largest weight, without loops and zeros."""
    kept = np.flatnonzero((edges[:, 0] != edges[:, 1]) & (weights > 0))
    low, high = np.minimum(*edges.T).astype(np.int32), np.maximum(*edges.T).astype(np.int32)
    pairs = low.astype(np.int64) * nodes + high
    order = kept[np.argsort(pairs[kept])]
    starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    largest, firsts = np.maximum.reduceat(weights[order], starts), order[starts]
    upper = sparse.csr_array((largest, (low[firsts], high[firsts])), shape=(nodes, nodes))
    return sparse.csr_array(upper + upper.T)


def without_loops(weights: sparse.csr_array) -> sparse.csr_array:
    """Return the symmetric matrix that has the upper triangle of `weights`."""
    upper = sparse.triu(weights, 1, format="csr")
    return sparse.csr_array(upper + upper.T)
