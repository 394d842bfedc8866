"""The expert on one network: two small neural networks, the same for every network and list.

The first turns each tie between a listed gene and another node into votes. The second scores a node
from the sums of its votes and from walks out of the list. benchmarks/list_weights.py fits them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import as_file, files

import numpy as np
from scipy import sparse

from nonet.io.arrays import Arrays, load_arrays
from nonet.prediction.lists.experts import LEAST_ESTIMATE, Expert, Links
from nonet.prediction.lists.folds import Seeds
from nonet.prediction.lists.geometry import COSINE, LOG_WEIGHT, NEARNESS, SEED_DEGREE, Geometry

WEIGHTS_FILE = "network_weights.npz"
LEARNT_VOTES, LEARNT_FLOOR, MOST_LOG_VOTE = 8, 0.3, 15
# A sum of votes counts by its logarithm, and hardly at all below its floor.
_TIE_FLOORS = (0.03, 1e-3, 1e-5, 1e-3, 0.02, 1e-3, 3e-3, 0.3)
_WALK_FLOORS = (0.01, 3e-3, 3e-4, 1e-3, 1e-5, 1e-6, 0.01, 0.1)
_FLOORS = np.array([*[LEARNT_FLOOR] * LEARNT_VOTES, *_TIE_FLOORS, *_WALK_FLOORS], np.float32)
_FIXED = slice(LEARNT_VOTES, LEARNT_VOTES + len(_TIE_FLOORS))
_ROWS_IN_CACHE = 2048


class NetworkExpert(Expert):
    """Scores nodes for lists whose genes are all among the nodes `listed`.

    `rows[starts[i] : starts[i + 1]]` are tied to row i, and `ties` holds the votes of each tie.
    """

    def __init__(self, weights: sparse.csr_array, arrays: Arrays, listed: np.ndarray) -> None:
        self.geometry = geometry = Geometry(weights, arrays)
        self.kinds, self.trait_kinds = ["network"], ["trait"]
        self.traits = geometry.facts[geometry.row, :1].T
        seeds, counts = np.unique(geometry.row[listed]), np.zeros(len(geometry.degree) + 1, int)
        found = [(rows, self._tie_votes(inputs)) for rows, inputs in geometry.pairs(seeds)]
        counts[seeds + 1] = [len(rows) for rows, _ in found]
        self.starts = counts.cumsum()
        self.rows, self.ties = map(np.concatenate, zip(*found, strict=True))

    def learnt_votes(self, inputs: np.ndarray) -> np.ndarray:
        fitted = fitted_weights()
        hidden = np.maximum(inputs.T @ fitted["tie"] + fitted["tie_bias"], 0)
        return np.exp(np.minimum(hidden @ fitted["vote"] + fitted["vote_bias"], MOST_LOG_VOTE))

    def _tie_votes(self, inputs: np.ndarray) -> np.ndarray:
        """Return `(ties, votes)`: the learnt votes, and then the fixed ones."""
        weight, cosine = np.expm1(inputs[LOG_WEIGHT]), inputs[COSINE]
        degree, nearness = (
            np.maximum(np.expm1(inputs[SEED_DEGREE]), 1),
            np.maximum(inputs[NEARNESS], 0.01),
        )
        fixed = [weight / np.sqrt(degree), cosine**2, cosine**4, cosine**2 * (weight == 0)]
        fixed += [weight * cosine, nearness**12, weight / degree, weight]
        return np.hstack([self.learnt_votes(inputs), np.transpose(fixed)])

    def ties_of(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the ties of `nodes`, and the place in `nodes` that each starts from."""
        rows = self.geometry.row[nodes]
        counts = self.starts[rows + 1] - self.starts[rows]
        origin = np.repeat(np.arange(len(rows)), counts)
        return np.arange(len(origin)) + (self.starts[rows + 1] - counts.cumsum())[origin], origin

    def links(self, genes: np.ndarray, nodes: np.ndarray) -> Links:
        (ties, origin), shape = self.ties_of(genes), (len(genes), len(self.starts) - 1)
        found = sparse.csr_array((ties + 1, (origin, self.rows[ties])), shape)
        found = found[:, self.geometry.row[nodes]].tocoo()
        _, squared, _, _, both, nearness, _, weight = self.ties[found.data - 1, _FIXED].T
        strengths = {
            "interacts": both + weight / 10,
            "shared partners": squared,
            "placed alike": nearness,
        }
        return {
            words: sparse.coo_array((values, found.coords), found.shape).toarray()
            for words, values in strengths.items()
        }

    def votes(self, lists: Sequence[Seeds]) -> list["NetworkVotes"]:
        seeds = Seeds.joined(lists)
        geometry, (ties, origin) = self.geometry, self.ties_of(seeds.nodes)
        rows, size = geometry.row[seeds.nodes], len(geometry.degree)
        votes = np.zeros((len(_FLOORS) + 2, seeds.count, size), np.float32)
        cells, cell = np.unique(seeds.folds[origin] * size + self.rows[ties], return_inverse=True)
        parts = np.ones(len(ties), np.float32), cell, np.arange(len(ties) + 1)
        direct = sparse.csc_array(parts, (len(cells), len(ties))) @ self.ties[ties]
        votes.reshape(len(votes), -1)[: _FIXED.stop, cells] = direct.T
        damped, squared, *_, counted = votes[_FIXED]

        def step(*starts: np.ndarray) -> np.ndarray:
            """Walk one edge from each of several starts at once, which is quicker."""
            ends = geometry.edges @ np.vstack(starts).T
            return np.ascontiguousarray(ends.T).reshape(len(starts), seeds.count, size)

        # A cosine between closed neighbourhoods is two steps, each of which may also stay.
        degree, damping, lengths = geometry.degree, geometry.damping, geometry.lengths
        labels = seeds.by_fold * (rows < size - 1)
        half = labels / lengths[rows] @ geometry.edges[rows]
        np.add.at(half.T, rows, (labels / lengths[rows]).T)
        half, root = half * damping, np.sqrt(degree)
        *second, cosine = step(
            damped / root, counted / degree, damped / degree, squared / root, half
        )
        cosine = (cosine + half) / lengths
        third, half = step(second[2] / degree, cosine / lengths)
        half = (half + cosine / lengths) * damping
        fourth, further = step(third / degree, half)
        walks = [*second, third, fourth, cosine, (further + half) / lengths]
        walks.append(geometry.regression(rows, labels) / LEAST_ESTIMATE)
        walks.append(labels @ geometry.coarse[rows] @ geometry.coarse.T)
        np.stack(walks, out=votes[_FIXED.stop :])
        own = zip(lists, np.hsplit(votes, len(lists)), strict=True)
        return [NetworkVotes(geometry, replace(s, nodes=geometry.row[s.nodes]), v) for s, v in own]


@dataclass(frozen=True)
class NetworkVotes:
    """`votes` is `(kinds, folds, rows)`. Each row of a `mix` marks the folds of a list."""

    geometry: Geometry
    seeds: Seeds
    votes: np.ndarray

    def inputs(self, mix: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        """Return `(kinds, lists, rows)`."""
        values = mix @ self.votes[:, :, rows]
        plain, signed = values[: len(_FLOORS)], values[len(_FLOORS) :]
        plain += _FLOORS[:, None, None]
        np.log(plain, out=plain)
        np.arcsinh(signed, out=signed)
        return values

    def context(self, mix: np.ndarray) -> np.ndarray:
        """Return `(lists, facts)`: each list's size, degrees and cohesion, and the network's."""
        taken, degrees = mix @ self.seeds.by_fold, self.geometry.facts[:, 0]
        sizes = np.maximum(taken.sum(1), 1)
        shares, own = taken / sizes[:, None], degrees[self.seeds.nodes]
        mean = shares @ own
        spread = np.sqrt(np.maximum(shares @ own**2 - mean**2, 0) + 0.01)
        # No seed is tied to itself, so its votes say how well the list holds together.
        cohesion = (self.inputs(mix, self.seeds.nodes)[_FIXED] * shares).sum(2)
        network = np.outer([degrees.mean(), np.log(len(degrees))], np.ones(len(mix)))
        return np.vstack([np.log(sizes), mean, spread, cohesion, network], dtype=np.float32).T

    def opinions(self, mix: np.ndarray, nodes: np.ndarray | None = None) -> np.ndarray:
        """Return `(1, lists, nodes)` log-odds, up to a constant for each list."""
        fitted, geometry = fitted_weights(), self.geometry
        # Beyond the lists and networks that it was fitted to, it does as at their edge.
        context = np.clip(self.context(mix), fitted["lowest"], fitted["highest"])
        of_lists = (context @ fitted["context"] + fitted["context_bias"])[:, :, None]

        def scored(rows: np.ndarray | slice) -> np.ndarray:
            inputs = self.inputs(mix, rows)
            hidden = fitted["node"][: len(inputs)].T @ inputs.swapaxes(0, 1)
            hidden += fitted["node"][len(inputs) :].T @ geometry.facts[rows].T
            hidden += of_lists
            hidden = fitted["middle"].T @ np.maximum(hidden, 0, out=hidden)
            hidden += fitted["middle_bias"][:, None]
            return fitted["last"][:, 0] @ np.maximum(hidden, 0, out=hidden)

        if nodes is not None:
            return scored(geometry.row[nodes])[None]
        step = _ROWS_IN_CACHE // len(mix)
        parts = [scored(slice(at, at + step)) for at in range(0, self.votes.shape[2], step)]
        return np.hstack(parts)[None, :, geometry.row]


@cache
def fitted_weights() -> Arrays:
    with as_file(files(__package__) / WEIGHTS_FILE) as path:
        return load_arrays(path)
