"""The steps of orbit counting, on a graph whose nodes are numbered by ascending degree.

Only triangles, 4-cliques and 4-cycles are enumerated. Every other orbit is linear in those and the
degrees. In degree order no step walks a hub's neighbours once for each of them.

A graph is `(start, higher, neighbour)`: node v's sorted neighbours are at the positions
`start[v]:start[v + 1]`, and those above v begin at `higher[v]`. Indices are unsigned, which spares
numba a test for negative ones in every loop.
"""

import numpy as np
from numba import njit, uint64

from nonet.bits import count_bits

_LOW = (1 << 32) - 1


@njit(cache=True, nogil=True)
def by_degree(
    indptr: np.ndarray, indices: np.ndarray, first: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Renumber the block whose rows `indptr` starts at `first`. Return old numbers and graph."""
    nodes = len(indptr) - 1
    slot = np.zeros(nodes + 1, np.uint32)
    for old in range(nodes):
        slot[indptr[old + 1] - indptr[old] + 1] += 1
    for degree in range(nodes):
        slot[degree + 1] += slot[degree]
    order, new = np.zeros(nodes, np.uint32), np.zeros(nodes, np.uint32)
    for old in range(nodes):
        degree = indptr[old + 1] - indptr[old]
        new[old] = slot[degree]
        order[slot[degree]] = old
        slot[degree] += 1

    start, higher = np.zeros(nodes + 1, np.uint32), np.zeros(nodes, np.uint32)
    for v in range(nodes):
        slot[v] = start[v]
        start[v + 1] = start[v] + indptr[order[v] + 1] - indptr[order[v]]
    neighbour = np.zeros(indptr[nodes] - indptr[0], np.uint32)
    for v in range(nodes):
        higher[v] = slot[v]
        for p in range(uint64(indptr[order[v]]), uint64(indptr[order[v] + 1])):
            w = new[uint64(indices[p] - first)]
            neighbour[slot[w]] = v
            slot[w] += 1
    return order, start, higher, neighbour


@njit(cache=True, nogil=True)
def triangles_and_cliques(
    start: np.ndarray, higher: np.ndarray, neighbour: np.ndarray, part: int, parts: int
) -> tuple[np.ndarray, np.ndarray]:
    """Count triangles at each upward edge and six times the 4-cliques at each node.

    Each is found from its lowest node u, as an edge or a triangle among u's higher neighbours,
    whose links fit a small bit matrix. This call takes every `parts`-th u.
    """
    nodes = len(higher)
    triangles, cliques = np.zeros(len(neighbour), np.uint32), np.zeros(nodes, np.int64)
    widest = np.int64(0)
    for u in range(nodes):
        widest = max(widest, np.int64(start[u + 1] - higher[u]))
    row_of = np.zeros(nodes, np.uint32)  # From 1; 0 is a node that is no higher neighbour of u.
    links = np.zeros((widest + 1, widest // 64 + 1), np.int64)
    found_edge = np.zeros(widest * widest // 2 + 1, np.uint32)
    found_row = np.zeros(len(found_edge), np.uint32)

    for u in range(part, nodes, parts):
        first, last = uint64(higher[u]), uint64(start[u + 1])
        width = np.int64(last - first)
        if width < 2:
            continue
        for p in range(first, last):
            row_of[neighbour[p]] = p - first + uint64(1)
        found = uint64(0)
        for p in range(first, last - uint64(1)):
            v = neighbour[p]
            row = row_of[v]
            for q in range(uint64(higher[v]), uint64(start[v + uint64(1)])):
                # Always written and only sometimes kept: a branch here is unpredictable.
                found_edge[found], found_row[found] = q, row
                found += uint64(row_of[neighbour[q]] != 0)

        before = first - uint64(1)
        words = uint64(width // 64 + 1)
        for k in range(found):
            i, j = found_row[k], row_of[neighbour[found_edge[k]]]
            triangles[found_edge[k]] += 1
            triangles[before + i] += 1
            triangles[before + j] += 1
            links[i, j >> uint64(6)] |= 1 << (j & 63)
            links[j, i >> uint64(6)] |= 1 << (i & 63)
        total = 0
        for k in range(found):
            w = neighbour[found_edge[k]]
            i, j = found_row[k], row_of[w]
            shared = count_bits(links[i, 0] & links[j, 0])
            for word in range(uint64(1), words):
                shared += count_bits(links[i, word] & links[j, word])
            cliques[neighbour[before + i]] += 3 * shared
            cliques[w] += 3 * shared
            total += shared
        cliques[u] += 2 * total

        for p in range(first, last):
            row_of[neighbour[p]] = 0
            links[p - before, 0] = 0
        for word in range(uint64(1), words):
            for row in range(width + 1):
                links[row, word] = 0
    return triangles, cliques


@njit(cache=True, nogil=True)
def mirror_edges(
    start: np.ndarray, higher: np.ndarray, neighbour: np.ndarray, triangles: np.ndarray
) -> np.ndarray:
    """Copy `triangles` to the downward edges, and return the position of each one's reverse."""
    reverse, slot = np.zeros(len(neighbour), np.uint32), np.zeros(len(higher), np.uint32)
    for v in range(len(higher)):
        for p in range(uint64(higher[v]), uint64(start[v + 1])):
            u = neighbour[p]
            down = uint64(start[u] + slot[u])
            reverse[down], triangles[down] = p, triangles[p]
            slot[u] += 1
    return reverse


@njit(cache=True, nogil=True)
def cycles_and_flanks(
    start: np.ndarray,
    higher: np.ndarray,
    neighbour: np.ndarray,
    reverse: np.ndarray,
    triangles: np.ndarray,
    part: int,
    parts: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Count, twice over, each node's 4-cycles and the triangles on the far edge of its triangles.

    Both come from the paths u-v-w whose highest node is u. This call takes every `parts`-th u.
    """
    nodes = len(higher)
    cycles, flanks = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    # The low half counts paths from u to w and the high half holds the triangles on the edge u-w,
    # so that one load and one sum serve both. Neither sum can exceed the number of entries.
    tally = np.zeros(nodes, np.int64)
    ends = np.zeros(len(neighbour), np.uint32)
    for u in range(part, nodes, parts):
        first, last = uint64(start[u]), uint64(higher[u])
        if last - first < 2:
            continue
        walked = uint64(0)  # Listing the ends first lets their cache misses overlap.
        for p in range(first, last):
            for q in range(uint64(start[neighbour[p]]), uint64(reverse[p])):
                ends[walked] = neighbour[q]
                walked += uint64(1)
        for k in range(walked):
            tally[ends[k]] += 1
        for p in range(first, last):
            tally[neighbour[p]] += np.int64(triangles[p]) << 32

        far = 0
        for p in range(first, last):
            v = neighbour[p]
            total = 0
            for q in range(uint64(start[v]), uint64(reverse[p])):
                both = tally[neighbour[q]]
                total += both - 1
                far += np.int64(triangles[q]) * (both > _LOW)
            cycles[v] += 2 * (total & _LOW)
            cycles[u] += total & _LOW
            flanks[v] += 2 * (total >> 32)
        flanks[u] += far

        if np.int64(walked) > u:  # Then a sweep over all lower nodes is quicker.
            for w in range(uint64(u)):
                paths = tally[w] & _LOW
                cycles[w] += paths * (paths - 1)
                tally[w] = 0
        else:
            for k in range(walked):
                paths = tally[ends[k]] & _LOW
                cycles[ends[k]] += paths * (paths - 1)
                tally[ends[k]] = 0
        for p in range(first, last):
            tally[neighbour[p]] = 0
    return cycles, flanks


@njit(cache=True, nogil=True)
def solve_orbits(
    start: np.ndarray,
    neighbour: np.ndarray,
    triangles: np.ndarray,
    cliques: np.ndarray,
    cycles: np.ndarray,
    flanks: np.ndarray,
    order: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Write `counts[order]`: each orbit's subgraphs, less those that lie in denser graphlets."""
    nodes = len(order)
    degree, closed = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    onward = np.zeros(nodes, np.int64)  # Walks of two steps that do not turn back.
    for x in range(nodes):
        degree[x] = start[x + 1] - start[x]
    for x in range(nodes):
        walks = twice = np.int64(0)
        for p in range(uint64(start[x]), uint64(start[x + 1])):
            walks += degree[neighbour[p]] - 1
            twice += np.int64(triangles[p])
        onward[x], closed[x] = walks, twice // 2

    for x in range(nodes):
        d, t = degree[x], closed[x]
        spines = sides = tails = leaves = walks = np.int64(0)
        for p in range(uint64(start[x]), uint64(start[x + 1])):
            y, shared = neighbour[p], np.int64(triangles[p])
            spines += shared * (shared - 1)
            sides += shared * (degree[y] - 2)
            tails += closed[y]
            leaves += (degree[y] - 1) * (degree[y] - 2)
            walks += onward[y]
        o14 = cliques[x] // 6
        o13 = spines // 2 - 3 * o14
        o12 = flanks[x] // 2 - t - 3 * o14
        o11 = t * (d - 2) - 2 * o13 - 3 * o14
        o10 = sides - 2 * o12 - 2 * o13 - 6 * o14
        o9 = tails - 2 * t - 2 * o12 - 3 * o14
        o8 = cycles[x] // 2 - o12 - o13 - 3 * o14
        o7 = d * (d - 1) * (d - 2) // 6 - o11 - o13 - o14
        o6 = leaves // 2 - o9 - o10 - 2 * o12 - o13 - 3 * o14
        o5 = (d - 1) * onward[x] - 2 * t - 2 * o8 - o10 - 2 * o11 - 2 * o12 - 4 * o13 - 6 * o14
        o4 = walks - d * (d - 1) - 2 * t - 2 * o8 - 2 * o9 - o10 - 4 * o12 - 2 * o13 - 6 * o14
        o2, o1 = d * (d - 1) // 2 - t, onward[x] - 2 * t
        row = (d, o1, o2, t, o4, o5, o6, o7, o8, o9, o10, o11, o12, o13, o14)
        for orbit in range(len(row)):
            counts[order[x], orbit] = row[orbit]
