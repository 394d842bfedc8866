"""A Markov chain over partial one-to-one matchings, under a noise model fitted to the pair."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from nonet.multilayer.consensus.grading import GradedNetwork
from nonet.multilayer.consensus.groups import LARGEST_GROUP, move_groups
from nonet.multilayer.consensus.likelihood import Graphs, Likelihood, Tally
from nonet.multilayer.consensus.moves import move_nodes
from nonet.multilayer.consensus.prior import Prior
from nonet.multilayer.consensus.state import Shared, Side, conserved_images
from nonet.multilayer.network import UNMATCHED

Model = Callable[[Tally, np.ndarray], Likelihood]


class Chain:
    """`match` holds each source node's target, or `UNMATCHED`. The nodes `fixed` never move.

    Work is counted in visits to edges, so that results do not depend on the machine's speed.
    """

    def __init__(
        self,
        graphs: Graphs,
        prior: Prior,
        match: np.ndarray,
        fixed: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        self._graphs, self._prior, self._rng = graphs, prior, rng
        source, target = (graph.network for graph in graphs)
        entries = prior.shares.copy()
        entries.data = np.arange(entries.nnz)
        self._entries = entries, entries.T.tocsr()
        self._sides = _side(*graphs, entries), _side(*graphs[::-1], self._entries[1])
        self.match = self._sides[0].partner
        self.match[:] = match
        matched = np.flatnonzero(match >= 0)
        self._sides[1].partner[match[matched]] = matched
        self._sides[0].held[fixed] = self._sides[1].held[match[fixed]] = True
        self._shared = Shared(
            support=np.zeros(len(target)),
            eagerness=np.zeros(1),
            matched=np.bincount(source.layer_of[matched], minlength=len(source.layers)),
            unrest=np.full(len(source), 0.3),
            slots=np.full((len(target), len(target.adjacency)), UNMATCHED, np.int32),
            choices=np.zeros((len(source) + len(target) + 1, 2), np.int64),
            gains=np.zeros(len(source) + len(target) + 2),
            journal=np.zeros((LARGEST_GROUP, 3), np.int64),
            guide=np.zeros(len(source), np.int64),
            clock=np.zeros(1, np.int64),
            random=rng.integers(2**64, size=1, dtype=np.uint64),
        )
        self._state = *self._sides, self._shared

    def fit(self, model: Model) -> Likelihood:
        return model(self.tally(), self._prior.log_odds(self.match))

    def tally(self) -> Tally:
        return Tally(self._graphs, (self.match, self._sides[1].partner), self._images())

    def use(self, likelihood: Likelihood, coldness: float = 1, eagerness: float = 0) -> None:
        """Take this likelihood from now on, to the power `coldness`, and with more `eagerness`."""
        rewards = likelihood.reward, likelihood.reward.swapaxes(1, 2)
        for at, side in enumerate(self._sides):
            side.reward[:] = coldness * rewards[at]
            side.cost[:] = (coldness * likelihood.costs[at]).ravel()[self._graphs[at].cells]
            side.stray[:] = coldness * likelihood.strays[at]
            side.size[:] = likelihood.sizes[at]
            side.prior_odds[:] = coldness * likelihood.prior[self._entries[at].data]
        self._shared.eagerness[0] = likelihood.eagerness + eagerness

    def warm(self, model: Model, coldness: float) -> None:
        """Fit `model` and flatten it, but hold weak matches, which would be slow to come back."""
        self.use(self.fit(model), coldness, eagerness=5 * (1 - coldness))

    def move(self, work: float, *, groups: float = 0, exact: bool = False) -> None:
        """Move single nodes, and for the share `groups` of the work whole groups.

        Single moves that are `exact` sample the posterior; others lean to better matchings.
        """
        if groups:
            pairs = self._proposals(int(groups * work / 500) + 1)
            move_groups(*self._state, pairs, int(groups * work), False)
        # Hubs are dear to try, and settled nodes gain little from it.
        urgency = (0.03 + self._shared.unrest) / (self._graphs[0].network.degrees + 5)
        repeats = np.ceil(urgency * (10 / urgency.mean())).astype(int)
        pool = np.repeat(np.arange(len(urgency)), repeats)
        move_nodes(*self._state, pool, int((1 - groups) * work), exact)

    def prior_odds(self, odds: np.ndarray) -> np.ndarray:
        """Of `odds` for the prior's entries, that of each source node's match."""
        rows, columns = self._entries[0].tocoo().coords
        return np.bincount(rows, odds * (self.match[rows] == columns), len(self.match))

    def adopt(self, guide: np.ndarray, conserved: np.ndarray, work: float) -> None:
        """Take the better groups of matches from `guide`, given its own `conserved()`."""
        self._shared.guide[:] = guide
        advantage = conserved - self.conserved()
        nodes = np.argsort(-advantage, kind="stable")[: np.count_nonzero(advantage > 0)]
        move_groups(*self._state, np.column_stack([nodes, guide[nodes]]), int(work), True)

    def conserved(self) -> np.ndarray:
        """How surprising each source node's conserved edges are, less where weights differ."""
        (source, target), images = self._graphs, self._images()
        worth = source.surprises * (images >= 0)
        if source.classes == target.classes > 1:
            gaps = source.grades % source.classes - target.grades[images] % target.classes
            worth *= 0.8 ** abs(gaps)
        return source.sums(worth)

    def _images(self) -> np.ndarray:
        images = np.full(len(self._graphs[0].owners), UNMATCHED)
        conserved_images(*self._state, images)
        return images

    def _proposals(self, count: int) -> np.ndarray:
        """Draw pairs that a group might follow: near a matched neighbour, or of like degree."""
        source, target = self._graphs
        rng, weights = self._rng, 1 / (source.network.degrees + 5)
        nodes = rng.choice(len(weights), count, p=weights / weights.sum())
        match = np.append(self.match, UNMATCHED)
        near = _step(target, match[_step(source, nodes, rng)], rng)
        farther = _step(target, _step(target, match[nodes], rng), rng)
        by_degree = np.lexsort((target.network.degrees, target.network.layer_of))
        keys = [net.layer_of * 1e7 + net.degrees for net in (source.network, target.network)]
        wanted = keys[0][nodes] + source.network.degrees[nodes] * rng.normal(0, 0.2, count)
        low, high = [np.searchsorted(keys[1][by_degree], wanted + gap) for gap in (-1, 1)]
        alike = by_degree[rng.integers(low, high, endpoint=True).clip(max=len(by_degree) - 1)]
        partners = np.choose(rng.integers(3, size=count), [near, farther, alike])
        fit = (partners >= 0) & (
            target.network.layer_of[partners] == source.network.layer_of[nodes]
        )
        fit &= target.kinds[partners] != np.append(target.kinds, UNMATCHED)[match[nodes]]
        return np.column_stack([nodes, partners])[fit]


def _step(graph: GradedNetwork, nodes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return a random neighbour of each node, where there is one."""
    first, end = graph.starts[nodes, 0], graph.starts[nodes, -1]
    edges = first + (rng.random(len(nodes)) * (end - first)).astype(int)
    return np.where(
        (nodes >= 0) & (end > first), graph.neighbours.take(edges, mode="clip"), UNMATCHED
    )


def _side(graph: GradedNetwork, other: GradedNetwork, prior: sparse.csr_array) -> Side:
    nodes = len(graph.network)
    return Side(
        starts=graph.starts.astype(np.int32),
        neighbours=graph.neighbours.astype(np.uint32),
        relations=graph.relations.astype(np.uint16),
        grades=graph.grades.astype(np.uint8),
        layer_of=graph.network.layer_of.astype(np.int64),
        layer_starts=np.concatenate([[0], np.cumsum(graph.network.sizes)]),
        kind=graph.kinds.astype(np.int64),
        prior_starts=prior.indptr.astype(np.int64),
        prior_nodes=prior.indices.astype(np.int64),
        prior_odds=np.zeros(prior.nnz),
        reward=np.zeros((*graph.shape, other.shape[1]), np.float32),
        cost=np.zeros(len(graph.owners), np.float32),
        stray=np.zeros(graph.degrees.shape, np.float32),
        size=np.zeros(nodes),
        partner=np.full(nodes, UNMATCHED, np.int64),
        held=np.zeros(nodes, bool),
        load=np.zeros(nodes),
        score=np.zeros(nodes, np.float32),
        touched=np.zeros(nodes + 1, np.uint32),
    )
