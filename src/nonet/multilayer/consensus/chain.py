"""A Markov chain over partial one-to-one matchings, under a noise model fitted to the pair.

A matching's log likelihood is a reward for each conserved edge, less a cost for each edge between
matched nodes of either network, plus the prior's log odds of its pairs.
"""

import numpy as np
from scipy import sparse

from nonet.multilayer.consensus import moves
from nonet.multilayer.network import UNMATCHED, MultilayerNetwork

_SAMPLES = 200


class Chain:
    """`match` holds each source node's target, or `UNMATCHED`. The nodes `fixed` never move.

    `kinds` are each network's classes of nodes that cannot be told apart. Work is counted in
    visits to edges, so that results do not depend on the machine's speed.
    """

    def __init__(
        self,
        source: MultilayerNetwork,
        target: MultilayerNetwork,
        kinds: tuple[np.ndarray, np.ndarray],
        prior: sparse.csr_array,
        match: np.ndarray,
        fixed: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        self._relations = list(source.adjacency)
        self._source, self._target = _side(source, kinds[0]), _side(target, kinds[1])
        self._degrees = [
            np.column_stack([np.diff(matrix.indptr) for matrix in network.adjacency.values()])
            for network in (source, target)
        ]
        self.match = self._source.partner
        self.match[:] = match
        matched = np.flatnonzero(match >= 0)
        self._target.partner[match[matched]] = matched
        self._source.held[fixed] = self._target.held[match[fixed]] = True
        self._model = moves.Model(
            reward=np.zeros(len(self._relations)),
            prior_starts=prior.indptr.astype(np.int64),
            prior_targets=prior.indices.astype(np.int32),
            prior_odds=prior.data.astype(np.float64),
            eagerness=np.zeros(1),
            matched=np.bincount(source.layer_of[matched], minlength=len(source.layers)),
            marks=np.zeros((len(source), len(self._relations)), np.int64),
            clock=np.zeros(1, np.int64),
            random=rng.integers(2**64, size=1, dtype=np.uint64),
            journal=np.zeros((moves.LARGEST_GROUP, 2), np.int64),
            guide=np.zeros(len(source), np.int64),
        )
        self._state = self._source, self._target, self._model
        # Hubs are dear to try and quick to settle.
        self._urgency = 1 / (source.degrees + 5)

    def search(self, work: int) -> None:
        """Improve the matching by simulated annealing."""
        fitted, pool = self._fit(), self._pool(self._urgency)
        stages = np.geomspace(0.55, 1, 10)
        for coolness in stages:
            self._set(fitted * coolness)
            moves.run(*self._state, pool, work // len(stages), True, 0.3)

    def adopt(self, guide: np.ndarray, conserved: np.ndarray, work: int) -> None:
        """Take the better groups of matches from `guide`, which has `conserved` edges by node."""
        self._set(self._fit())
        self._model.guide[:] = guide
        advantage = conserved - self.conserved()
        nodes = np.argsort(-advantage, kind="stable")[: np.count_nonzero(advantage > 0)]
        moves.adopt(*self._state, nodes, work)

    def sample(self, work: int, unsure: np.ndarray) -> np.ndarray:
        """Return matchings drawn from the posterior, as rows. `unsure` nodes are moved most."""
        self._set(self._fit())
        pool = self._pool(self._urgency * (1 + 4 * unsure))
        samples = np.empty((_SAMPLES, len(self.match)), np.int32)
        for sample in samples:
            moves.run(*self._state, pool, work // len(samples), False, 0.05)
            sample[:] = self.match
        return samples

    def conserved(self) -> np.ndarray:
        """Count each source node's conserved edges."""
        return self._edge_counts()[1]

    def _edge_counts(self) -> tuple[np.ndarray, np.ndarray]:
        counts, by_node = np.zeros((3, len(self._relations))), np.zeros(len(self.match))
        moves.count_edges(*self._state, counts, by_node)
        return counts / 2, by_node

    def _pool(self, weights: np.ndarray) -> np.ndarray:
        repeats = np.ceil(weights * (10 / weights.mean())).astype(int)
        return np.repeat(np.arange(len(weights)), repeats)

    def _fit(self) -> np.ndarray:
        """Return the reward and the two costs of each relation, given the current matching."""
        counts, by_node = self._edge_counts()
        conserved, totals = counts[0], counts[1:]
        self._fit_strays(2 * conserved)
        matched = self._model.matched
        pairs = [
            matched[first] * (matched[second] if first != second else (matched[first] - 1) / 2)
            for _, first, second in self._relations
        ]
        # A few imagined losses on each side keep any edge from being certain to be conserved.
        both, lost = conserved + 1, totals - conserved + 1 + 0.02 * conserved
        neither = np.array(pairs) - totals.sum(axis=0) + conserved + 1
        reward = np.log((both * neither / lost.prod(axis=0)).clip(1))
        # The pairs without an edge on either side are evidence too: hubs have more to show.
        kept = both / (both + lost)
        costs = np.minimum(-np.log1p(-kept) - kept / 2, reward / 2)
        self._fit_eagerness(costs, by_node)
        return np.vstack([reward, costs])

    def _fit_eagerness(self, costs: np.ndarray, conserved: np.ndarray) -> None:
        """Forgive the stray edges that small nodes usually have: noise need not spare them."""
        matched = self.match >= 0
        own, other = self._degrees[0][matched], self._degrees[1][self.match[matched]]
        sizes = own.sum(axis=1), other.sum(axis=1)
        lost = (own * costs[0] + other * costs[1]).sum(axis=1)
        lost *= 1 - 2 * conserved[matched] / np.add(*sizes).clip(1)
        smallest = np.argsort(np.minimum(*sizes), kind="stable")[: 1 + len(lost) // 4]
        self._model.eagerness[0] = 2 + (np.quantile(lost[smallest], 0.75) if len(lost) else 0)

    def _fit_strays(self, conserved_ends: np.ndarray) -> None:
        """Where nodes that take no part in a relation rarely do in the other network, charge it."""
        for side, own, other in zip(
            self._state[:2], self._degrees, self._degrees[::-1], strict=True
        ):
            matched = side.partner >= 0
            theirs, present = other[side.partner[matched]], own[matched] > 0
            able = np.array([np.isin(side.layer_of, r[1:]) for r in self._relations]).T[matched]
            usual = ((theirs * present).sum(0) - conserved_ends + 1) / (present.sum(0) + 1)
            stray = ((theirs * ~present).sum(0) + 1) / ((able & ~present).sum(0) + 1)
            # Small nodes lose fewer edges anyway, so only a wide gap counts.
            side.stray[:] = (own == 0) * (np.log(usual / stray) - 1).clip(0)

    def _set(self, parameters: np.ndarray) -> None:
        self._model.reward[:], self._source.cost[:], self._target.cost[:] = parameters


def _side(network: MultilayerNetwork, kinds: np.ndarray) -> moves.Side:
    nodes = len(network)
    stacked = sparse.hstack(list(network.adjacency.values()), format="csr")
    relations, neighbours = np.divmod(stacked.indices, nodes)
    by_degree = np.lexsort((network.degrees, network.layer_of))
    return moves.Side(
        starts=stacked.indptr.astype(np.int64),
        neighbours=neighbours.astype(np.uint32),
        relations=relations.astype(np.uint16),
        layer_of=network.layer_of.astype(np.int64),
        layer_starts=np.concatenate([[0], np.cumsum(network.sizes)]),
        by_degree=by_degree,
        rank=np.argsort(by_degree),
        kind=kinds.astype(np.int64),
        partner=np.full(nodes, UNMATCHED, np.int64),
        cost=np.zeros(len(network.adjacency)),
        stray=np.zeros((nodes, len(network.adjacency)), np.float32),
        held=np.zeros(nodes, bool),
        pull=np.zeros(nodes, np.int64),
        frontier=np.zeros(nodes, np.int64),
    )
