"""The triangles on each edge."""

import numpy as np
from scipy import sparse

from nonet.graphlets import kernels


def edge_triangles(adjacency: sparse.csr_array) -> np.ndarray:
    """Count the triangles on each stored entry, in the order of `adjacency.data`.

    The matrix must be symmetric, with sorted indices and no loops. Its values are ignored.
    """
    indptr, indices = (part.astype(np.uint32) for part in (adjacency.indptr, adjacency.indices))
    order, start, split, neighbour = kernels.by_degree(indptr, indices, 0)
    triangles, _ = kernels.triangles_and_cliques(start, split, neighbour, 0, 1)
    kernels.mirror_edges(start, split, neighbour, triangles)
    # Back in the old numbers. The matrix is symmetric, so transposing it only sorts its rows.
    counts = sparse.csr_array((triangles, order[neighbour], start), adjacency.shape)
    return counts[np.argsort(order)].T.tocsr().data.astype(np.int64)
