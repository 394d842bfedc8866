"""What a network says of its nodes, and of pairs of them, before there is any list.

The fitted weights depend on all of it: after any change, run benchmarks/list_weights.py again.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from nonet.features.similarity import leading_components, scaled_columns, unit_rows
from nonet.io.arrays import Arrays

_AXES, _COARSE_AXES, _CLOSEST, _SEEDS_A_BATCH = 256, 40, 128, 32
# Sharing a hub says little: a shared partner counts by its degree to the power of minus this.
_DAMPING = 0.66
# The first rows of a pair's inputs.
LOG_WEIGHT, COSINE, NEARNESS, SEED_DEGREE = range(4)


def network_arrays(weights: sparse.csr_array) -> Arrays:
    """Return the part of a `Geometry` that takes time to compute.

    Nodes without an edge are alike, so one last, empty row stands for them all.
    """
    linked = np.flatnonzero(np.diff(weights.indptr))
    row = np.full(weights.shape[0], len(linked), np.int32)
    row[linked] = np.arange(len(linked))
    edges = _linked_part(weights, row)
    degree = edges.sum(1)
    closed = edges + sparse.diags_array(degree > 0, dtype=np.float32)
    damped = scaled_columns(closed, (degree + 1) ** (-_DAMPING / 2))
    profile = unit_rows(damped)
    components = leading_components(profile, _AXES)
    position, inverse = unit_rows(components, 1e-3), 1 / np.maximum(degree, 1)
    logs, among = np.log1p(degree), edges @ position * inverse[:, None]
    around = edges @ logs * inverse
    facts = [
        logs,
        around,
        np.sqrt(np.maximum(edges @ logs**2 * inverse - around**2, 0) + 0.01),
        np.log(edges @ inverse * inverse + 1e-3),
        np.log1p(profile @ profile.sum(0)),
        np.log(np.linalg.norm(components, axis=1) + 0.01),
        np.linalg.norm(among, axis=1),
        np.einsum("ij,ij->i", among, position),
    ]
    centre = position[:-1].mean(0)
    gram = (position[:-1] - centre).T @ (position[:-1] - centre)
    return {
        "row": row,
        "facts": np.array(facts, np.float32).T.copy(),
        "lengths": np.sqrt(np.maximum(damped.power(2).sum(1), 1e-6)),
        "position": np.rint(position * 32767).astype(np.int16),
        "centre": centre,
        "ridge": np.linalg.inv(gram + 8 * np.eye(len(gram))).astype(np.float32),
    }


class Geometry:
    """`row` gives each node's row in all else. `facts` is `(rows, facts)`, the log degree first.

    `position` holds the leading components of the nodes' neighbourhoods, as unit rows.
    """

    def __init__(self, weights: sparse.csr_array, arrays: Arrays) -> None:
        self.row, self.facts, self.lengths = arrays["row"], arrays["facts"], arrays["lengths"]
        self._centre, self._ridge = arrays["centre"], arrays["ridge"]
        self.edges = _linked_part(weights, self.row)
        self.position = arrays["position"] * np.float32(1 / 32767)
        self.coarse = unit_rows(self.position[:, :_COARSE_AXES])
        strengths = self.edges.sum(1)
        self.degree, self.damping = np.maximum(strengths, 1), (strengths + 1) ** -_DAMPING

    def regression(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Estimate `(lists, all rows)` labels from positions, where only `rows` have any."""
        slopes = labels @ (self.position[rows] - self._centre) @ self._ridge
        return slopes @ self.position.T - (slopes @ self._centre)[:, None]

    def pairs(self, seeds: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each row in `seeds`, yield its partners and the rows most like it, and the
        `(inputs, pairs)` that describe its ties to them."""
        edges, degree, size = self.edges, self.degree, len(self.degree)
        by_partner = np.c_[self.damping, 1 / degree, np.ones(size, np.float32)]
        chance = np.square(degree).sum() / degree.sum() ** 2
        for some in np.split(seeds, range(_SEEDS_A_BATCH, len(seeds), _SEEDS_A_BATCH)):
            for seed, nearness in zip(some, self.position[some] @ self.position.T, strict=True):
                own, weight = slice(*edges.indptr[seed : seed + 2]), np.zeros(size, np.float32)
                partners = edges.indices[own]
                weight[partners] = edges.data[own]
                sums = edges[partners].T @ (by_partner[partners] * edges.data[own, None])
                cosine = sums[:, 0] + weight * (self.damping + self.damping[seed])
                cosine /= self.lengths * self.lengths[seed]
                cosine[seed] = nearness[seed] = 0
                rows = np.flatnonzero((weight > 0) | _is_close(cosine) | _is_close(nearness))
                cosine, nearness, (_, rare, shared) = cosine[rows], nearness[rows], sums[rows].T
                expected = degree[seed] * degree[rows] * chance
                surprise = shared * np.log(np.maximum(shared / expected, 1)) - shared + expected
                best = np.sort(np.r_[cosine, np.zeros(100, np.float32)])[::-1]
                of_seed = np.r_[
                    self.facts[seed], best[0], np.log([best[:k].mean() + 0.01 for k in (10, 100)])
                ]
                inputs = [
                    np.log1p(weight[rows]),
                    cosine,
                    nearness,
                    *np.broadcast_to(of_seed[:, None], (len(of_seed), len(rows))),
                    *self.facts[rows].T,
                    weight[rows] > 0,
                    np.log(cosine + 0.01),
                    np.log(1.02 - nearness),
                    self.coarse[rows] @ self.coarse[seed],
                    _log_ranks(cosine),
                    _log_ranks(nearness),
                    np.log1p(shared),
                    np.log(rare + 0.003),
                    np.log1p(np.abs(surprise) * (shared > expected)),
                ]
                yield rows, np.array(inputs, np.float32)


def _is_close(similarities: np.ndarray) -> np.ndarray:
    """Mark the highest. A tie at the cut is dropped whole, so the nodes' order cannot matter."""
    place = max(len(similarities) - _CLOSEST - 1, 0)
    cut = np.partition(similarities, place)[place]
    return similarities > max(cut * 1.0001, 1e-3)


def _log_ranks(values: np.ndarray) -> np.ndarray:
    return np.log1p(np.searchsorted(np.sort(-values), -values - 1e-4))


def _linked_part(weights: sparse.csr_array, row: np.ndarray) -> sparse.csr_array:
    """Renumber the nodes by `row`, and scale the weights to a mean of 1."""
    counts = np.diff(weights.indptr)
    starts = np.r_[0, np.cumsum(counts[counts > 0]), weights.nnz].astype(np.int32)
    values = weights.data.astype(np.float32)
    shape = (len(starts) - 1,) * 2
    return sparse.csr_array((values / values.mean(), row[weights.indices], starts), shape)
