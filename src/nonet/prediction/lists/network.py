"""The expert on one network: kernels between the list and each node, weighed by a small neural
network that is the same for every network and list. benchmarks/list_weights.py fits it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import as_file, files

import numpy as np
from scipy import sparse

from nonet.features.similarity import leading_components, scaled_columns, unit_rows
from nonet.io.arrays import Arrays, load_arrays
from nonet.prediction.lists.experts import LEAST_ESTIMATE, Expert, Links
from nonet.prediction.lists.folds import Seeds

WEIGHTS_FILE = "network_weights.npz"
_AXES, _COARSE_AXES, _CLOSEST = 256, 40, 128
_CELLS_IN_CACHE, _NODES_IN_CACHE = 2**18, 2048
# The first kernels give a seed no vote for itself, so they also say how well a list holds together.
_COHESIONS = 7
_SIGNED = 2


def network_arrays(weights: sparse.csr_array) -> Arrays:
    """Return all that a `NetworkExpert` needs, which does not depend on any list.

    Nodes without an edge are alike, so one last, empty row stands for them all.
    """
    linked = np.flatnonzero(np.diff(weights.indptr))
    row = np.full(weights.shape[0], len(linked), np.int32)
    row[linked] = np.arange(len(linked))
    edges = _linked_part(weights, row)
    degree = edges.sum(1)
    profile = _profile(edges)
    components = leading_components(profile, _AXES)
    position, inverse = unit_rows(components, 1e-3), 1 / np.maximum(degree, 1)
    logs = np.log1p(degree)
    around = edges @ logs * inverse
    traits = [
        logs,
        around,
        np.sqrt(np.maximum(edges @ logs**2 * inverse - around**2, 0) + 0.01),
        np.log(edges @ inverse * inverse + 1e-3),
        np.log1p(profile @ profile.sum(0)),
        np.log(np.linalg.norm(components, axis=1) + 0.01),
        np.linalg.norm(edges @ position, axis=1) * inverse,
        np.einsum("ij,ij->i", edges @ position, position) * inverse,
    ]
    # Turned so, the centred positions have a diagonal Gram matrix, and ridge needs no solver.
    centre = position[:-1].mean(0)
    strengths, axes = np.linalg.eigh((position[:-1] - centre).T @ (position[:-1] - centre))
    return {
        "row": row,
        "traits": np.array(traits, np.float32),
        "position": np.rint(position * 32767).astype(np.int16),
        "centre": centre,
        "ridge": axes / (np.maximum(strengths, 0) + 8) @ axes.T,
    }


class NetworkExpert(Expert):
    """Scores nodes for lists whose genes are all among the nodes `listed`."""

    def __init__(self, weights: sparse.csr_array, arrays: Arrays, listed: np.ndarray) -> None:
        self.row, self.facts = arrays["row"], arrays["traits"]
        self._centre, self._ridge = arrays["centre"], arrays["ridge"]
        self._edges = edges = _linked_part(weights, self.row)
        self._position = position = arrays["position"] * np.float32(1 / 32767)
        self._coarse = unit_rows(position[:, :_COARSE_AXES])
        self._profile = profile = _profile(edges)
        self._columns = columns = profile.T.tocsr()
        self._degree = degree = np.maximum(edges.sum(1), 1)
        seeds, size = np.unique(self.row[listed]), len(degree)

        def by_seed(factors: np.ndarray, rows: sparse.csr_array) -> sparse.csr_array:
            return sparse.diags_array(factors.astype(np.float32)) @ rows

        partners = by_seed(np.isin(np.arange(size), seeds), edges)
        alike = _closest(lambda s: (profile[s] @ columns).toarray(), seeds, size)
        nearby = _closest(lambda s: position[s] @ position.T, seeds, size)
        both, squared = alike.multiply(partners.sign()), alike.power(2)
        self._links = {"interacts": partners / 10 + both, "shared partners": alike}
        self._links["placed alike"] = nearby.power(4)
        self.kinds, self.trait_kinds, self.traits = ["network"], ["trait"], self.facts[:1, self.row]
        # Each kernel has a floor, below which its votes make no difference.
        self._kernels = [
            (by_seed(degree**-0.5, partners), 0.03),
            (squared, 1e-3),
            (alike.power(4), 1e-5),
            (squared - both.power(2), 1e-3),
            (both.multiply(partners), 0.02),
            (nearby.power(12), 1e-3),
            (by_seed(1 / degree, partners), 3e-3),
            (partners, 0.3),
            (both.power(3), 1e-4),
            (nearby.power(2), 0.1),
            (by_seed(1 / (alike.sum(1) / _CLOSEST + 0.01), alike).power(4), 1),
            (by_seed(degree**0.5, squared), 3e-3),
            (by_seed(degree**-0.5, squared), 1e-4),
        ]

    def links(self, genes: np.ndarray, nodes: np.ndarray) -> Links:
        rows, columns = self.row[genes], self.row[nodes]
        return {words: ties[rows][:, columns].toarray() for words, ties in self._links.items()}

    def votes(self, seeds: Seeds) -> "NetworkVotes":
        seeds = Seeds(self.row[seeds.nodes], seeds.folds, seeds.count)
        edges, degree = self._edges, self._degree[:, None]
        direct = [seeds.summed(kernel).T for kernel, _ in self._kernels]
        damped, squared, counted = direct[0], direct[1], direct[7]

        def step(*votes: np.ndarray) -> list[np.ndarray]:
            return np.hsplit(edges @ np.hstack(votes), len(votes))

        second = step(
            damped / degree**0.5, counted / degree, damped / degree, squared / degree**0.5
        )
        third = step(second[2] / degree)
        cosine = self._profile @ seeds.summed(self._profile).T
        walks = [*second, *third, *step(third[0] / degree), cosine]
        walks.append(self._profile @ (self._columns @ cosine))
        floors = [floor for _, floor in self._kernels] + [
            0.01,
            3e-3,
            3e-4,
            1e-3,
            1e-5,
            1e-6,
            0.01,
            0.1,
        ]

        own = (self._position[seeds.nodes] - self._centre) * (seeds.nodes < len(degree) - 1)[
            :, None
        ]
        slopes = self._ridge @ (seeds.by_fold @ own).T
        ridge = (self._position @ slopes - self._centre @ slopes) / LEAST_ESTIMATE
        coarse = self._coarse @ (seeds.by_fold @ self._coarse[seeds.nodes]).T
        votes = np.array([plane.T for plane in (*direct, *walks, ridge, coarse)], np.float32)
        return NetworkVotes(self, seeds, votes, np.array(floors, np.float32))


@dataclass(frozen=True)
class NetworkVotes:
    """`votes` is `(kernels, folds, rows)`. Each row of a `mix` marks the folds of a list."""

    expert: NetworkExpert
    seeds: Seeds
    votes: np.ndarray
    floors: np.ndarray

    def inputs(self, mix: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        """Return `(kernels, lists, rows)`."""
        values = mix @ self.votes[:, :, rows]
        plain, signed = values[:-_SIGNED], values[-_SIGNED:]
        plain += self.floors[:, None, None]
        np.log(plain, out=plain)
        np.arcsinh(signed, out=signed)
        return values

    def context(self, mix: np.ndarray) -> np.ndarray:
        """Return `(facts, lists)`: each list's size, degrees and cohesion, and the network's."""
        taken, degrees = mix @ self.seeds.by_fold, self.expert.facts[0]
        sizes = np.maximum(taken.sum(1), 1)
        shares, own = taken / sizes[:, None], degrees[self.seeds.nodes]
        mean = shares @ own
        spread = np.sqrt(np.maximum(shares @ own**2 - mean**2, 0) + 0.01)
        cohesion = (self.inputs(mix, self.seeds.nodes)[:_COHESIONS] * shares).sum(2)
        network = np.outer([degrees.mean(), np.log(len(degrees))], np.ones(len(mix)))
        return np.vstack([np.log(sizes), mean, spread, cohesion, network], dtype=np.float32)

    def opinions(self, mix: np.ndarray, nodes: np.ndarray | None = None) -> np.ndarray:
        """Return `(1, lists, nodes)` log-odds, up to a constant for each list."""
        weights, expert = fitted_weights(), self.expert
        # Beyond the lists and networks that it was fitted to, it does as at their edge.
        context = np.clip(self.context(mix), weights["lowest"], weights["highest"])
        of_lists = (weights["context"] @ context + weights["first_bias"]).T[:, :, None]

        def scored(rows: np.ndarray | slice) -> np.ndarray:
            hidden = weights["kernels"] @ self.inputs(mix, rows).swapaxes(0, 1)
            hidden += weights["traits"] @ expert.facts[:, rows]
            hidden += of_lists
            hidden = weights["second"] @ np.maximum(hidden, 0, out=hidden)
            hidden += weights["second_bias"]
            return weights["last"] @ np.maximum(hidden, 0, out=hidden)

        if nodes is not None:
            return scored(expert.row[nodes])[None]
        step = _NODES_IN_CACHE // len(mix)
        parts = [scored(slice(at, at + step)) for at in range(0, self.votes.shape[2], step)]
        return np.hstack(parts)[None, :, expert.row]


@cache
def fitted_weights() -> Arrays:
    with as_file(files(__package__) / WEIGHTS_FILE) as path:
        return load_arrays(path)


def _closest(
    similarities: Callable[[np.ndarray], np.ndarray], seeds: np.ndarray, nodes: int
) -> sparse.csr_array:
    """Return a square matrix with each seed's highest `similarities`, without ties at the cut."""
    place, found = max(nodes - _CLOSEST - 1, 0), []
    for some in np.array_split(seeds, 1 + len(seeds) * nodes // _CELLS_IN_CACHE):
        rows = similarities(some)
        rows[np.arange(len(some)), some] = 0
        cut = np.partition(rows, place, axis=1)[:, place, None]
        at = np.flatnonzero(rows > np.maximum(cut * (1 + 1e-5), 1e-4))
        found.append((rows.ravel()[at], some[at // nodes], at % nodes))
    values, *ends = map(np.concatenate, zip(*found, strict=True))
    return sparse.csr_array((values, np.array(ends, np.int32)), (nodes, nodes))


def _linked_part(weights: sparse.csr_array, row: np.ndarray) -> sparse.csr_array:
    """Renumber the nodes by `row`, and scale the weights to a mean of 1."""
    counts = np.diff(weights.indptr)
    starts = np.r_[0, np.cumsum(counts[counts > 0]), weights.nnz].astype(np.int32)
    values = weights.data.astype(np.float32)
    shape = (len(starts) - 1,) * 2
    return sparse.csr_array((values / values.mean(), row[weights.indices], starts), shape)


def _profile(edges: sparse.csr_array) -> sparse.csr_array:
    """Return each node's closed neighbourhood as a unit row, in which a hub weighs less."""
    degree = edges.sum(1)
    closed = edges + sparse.diags_array(degree > 0, dtype=np.float32)
    return unit_rows(scaled_columns(closed, (degree + 1) ** -0.33))
