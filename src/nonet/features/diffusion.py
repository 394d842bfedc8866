"""SIGN's three sparse operators on the top network."""

import numpy as np
from numba import njit
from scipy import sparse

from nonet.features import Settings
from nonet.features.initial import gcn_matrix
from nonet.graph.non import NetworkOfNetworks
from nonet.graphlets.triangles import edge_triangles
from nonet.io.arrays import Arrays
from nonet.parallel import map_threads

_ROWS_A_PART = 512


def sign_operators(network: NetworkOfNetworks, *, pagerank: Settings, threads: int = 1) -> Arrays:
    adjacency = network.top.adjacency
    return {
        "adjacency": gcn_matrix(adjacency),
        "pagerank": pagerank_matrix(adjacency, **pagerank, threads=threads),
        "triangle": triangle_matrix(adjacency),
    }


def triangle_matrix(adjacency: sparse.csr_array) -> sparse.csr_array:
    """Weigh each edge by the triangles that it is in, and scale each row to a sum of one."""
    parts = edge_triangles(adjacency).astype(np.float32), adjacency.indices, adjacency.indptr
    matrix = sparse.csr_array(parts, shape=adjacency.shape, copy=True)
    matrix.eliminate_zeros()
    matrix.data /= np.repeat(matrix.sum(1), np.diff(matrix.indptr))
    return matrix


def pagerank_matrix(
    adjacency: sparse.csr_array, *, restart: float, tolerance: float, keep: int, threads: int = 1
) -> sparse.csr_array:
    """Row `i` is the PageRank personalised to node `i`: its `keep` largest entries, summing to one.

    Before that cut, an entry is short of the exact one by at most `tolerance` times the degree of
    its column's node. Entries that tie with the first one left out are left out too.
    """
    nodes = adjacency.shape[0]

    def rows(first: int) -> sparse.csr_array:
        last = min(first + _ROWS_A_PART, nodes)
        graph = adjacency.indptr, adjacency.indices
        parts = _pagerank_rows(*graph, first, last, restart, tolerance, min(keep, nodes))
        return sparse.csr_array(parts, shape=(last - first, nodes))

    matrix = sparse.vstack(map_threads(rows, range(0, nodes, _ROWS_A_PART), threads), format="csr")
    matrix.sort_indices()
    return matrix


@njit(cache=True, nogil=True)
def _pagerank_rows(
    indptr: np.ndarray,
    indices: np.ndarray,
    first: int,
    last: int,
    restart: float,
    tolerance: float,
    keep: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    nodes = len(indptr) - 1
    values = np.empty((last - first) * keep, np.float32)
    columns = np.empty(len(values), np.int32)
    ends = np.zeros(last - first + 1, np.int32)
    visits, waiting, moving = np.zeros(nodes), np.zeros(nodes), np.zeros(nodes)
    reached, seen = np.empty(nodes + 1, np.uint32), np.zeros(nodes, np.uint8)
    active, heap = np.empty(nodes, np.uint32), np.empty(keep + 1)
    filled = 0
    for source in range(first, last):
        reached[0], seen[source], waiting[source] = source, 1, 1.0
        count = pushes = 1
        # Andersen, Chung and Lang's push, in rounds, so that the nodes' order does not matter.
        while pushes:
            pushes = 0
            for node in reached[:count]:
                degree = indptr[node + 1] - indptr[node]
                if degree and waiting[node] >= min(tolerance * degree, 1.0):
                    active[pushes], moving[pushes] = node, (1 - restart) * waiting[node] / degree
                    visits[node] += waiting[node]
                    waiting[node] = 0.0
                    pushes += 1
            for push in range(pushes):
                node, share = active[push], moving[push]
                for neighbour in indices[indptr[node] : indptr[node + 1]]:
                    other = np.uint32(neighbour)
                    waiting[other] += share
                    reached[count] = other
                    count += seen[other] == 0
                    seen[other] = 1
        for place in range(len(heap)):
            heap[place] = 0.0
        for node in reached[:count]:
            visits[node] += waiting[node]
            if visits[node] > heap[0]:
                _replace_least(heap, visits[node])
        cut, total = heap[0] * (1 + 1e-9), 0.0
        for node in reached[:count]:
            if visits[node] > cut:
                columns[filled], values[filled] = node, visits[node]
                total += visits[node]
                filled += 1
            visits[node], waiting[node], seen[node] = 0.0, 0.0, 0
        for entry in range(ends[source - first], filled):
            values[entry] /= total
        ends[source - first + 1] = filled
    return values[:filled], columns[:filled], ends


@njit(cache=True, nogil=True)
def _replace_least(heap: np.ndarray, value: float) -> None:
    place, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= value:
            break
        heap[place] = heap[child]
        place, child = child, 2 * child + 1
    heap[place] = value
