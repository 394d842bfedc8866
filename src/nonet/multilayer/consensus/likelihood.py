"""Noise models: a reward for each conserved edge, and a cost for each edge between matched nodes.

Each is fitted to a matching, so that searching and fitting in turn is stochastic EM.
"""

from typing import NamedTuple

import numpy as np

from nonet.multilayer.consensus.grading import GradedNetwork

Graphs = tuple[GradedNetwork, GradedNetwork]
# Imagined losses keep any edge from being certain to be conserved.
_LEAST_LOSS = 0.02
# Each grade of edge has this many imagined edges that behave like all of its relation.
_PSEUDOCOUNT = 30


class Likelihood(NamedTuple):
    """The log likelihood's terms. A list has one entry for each network."""

    reward: np.ndarray  # By relation, the source's grade and the target's.
    costs: list[np.ndarray]  # By relation and grade.
    strays: list[np.ndarray]  # By node and relation: see `Side.stray`.
    sizes: list[np.ndarray]  # By node: see `Side.size`.
    eagerness: float  # What any match gains over leaving its nodes unmatched.
    prior: np.ndarray  # For each entry of `Prior.shares`.


class Tally:
    """The edges among matched nodes. `images` has the target's entry for each conserved one."""

    def __init__(
        self, graphs: Graphs, partners: tuple[np.ndarray, np.ndarray], images: np.ndarray
    ) -> None:
        self.graphs, self.partners = graphs, partners
        found = np.flatnonzero(images >= 0)
        self.entries = found, images[found]
        self.kept = [graph.count(at) for graph, at in zip(graphs, self.entries, strict=True)]
        self.edges = [g.count(g.among(p >= 0)) for g, p in zip(graphs, partners, strict=True)]
        # By relation, and for `totals` and `shares` by network first.
        self.conserved = self.kept[0].sum(axis=(1, 2))
        self.totals = np.array([edges.sum(axis=(1, 2)) for edges in self.edges])
        self.shares = (self.conserved + 1) / (self.totals + 2 + _LEAST_LOSS * self.conserved)

    @property
    def jaccard(self) -> float:
        """The share of all these edges that both networks have, or a half if there are none."""
        return (self.conserved.sum() + 1) / (self.totals.sum() - self.conserved.sum() + 2)


def copy_likelihood(tally: Tally, prior: np.ndarray) -> Likelihood:
    """For a network and a noisy copy, in which nearly every node has a partner somewhere."""
    source = tally.graphs[0].network
    matched = np.bincount(source.layer_of, tally.partners[0] >= 0)
    pairs = [
        matched[first] * (matched[second] if first != second else (matched[first] - 1) / 2)
        for _, first, second in source.adjacency
    ]
    neither = np.array(pairs) - tally.totals.sum(axis=0) + tally.conserved + 1
    odds = (tally.shares / (1 - tally.shares)).prod(axis=0) * neither / (tally.conserved + 1)
    worth = np.log(odds.clip(1)) / 2
    # The pairs without an edge on either side are evidence too: hubs have more to show.
    costs = np.minimum(-np.log1p(-tally.shares) - tally.shares / 2, worth)
    return _likelihood(
        tally,
        [worth[:, None, None] + 0 * edges for edges in tally.edges],
        [own[:, None, None] + 0 * edges for own, edges in zip(costs, tally.edges, strict=True)],
        [np.zeros(len(partner)) for partner in tally.partners],
        _forgiveness(tally, costs),
        prior,
    )


def overlap_likelihood(tally: Tally, prior: np.ndarray) -> Likelihood:
    """For networks that share some nodes: a conserved edge gains only as much as it surprises."""
    costs, worths = [], []
    for graph, share, kept, edges in zip(
        tally.graphs, tally.shares, tally.kept, tally.edges, strict=True
    ):
        rate = kept + _PSEUDOCOUNT * share[:, None, None]
        rate /= edges + _LEAST_LOSS * kept + _PSEUDOCOUNT
        cost = -np.log1p(-rate)
        # A node that loses the usual share of its edges must still gain by its match.
        least = cost * (1 - rate) / rate + 0.1
        costs.append(cost)
        worths.append(cost + np.maximum((graph.level_means[:, None] + np.log(rate)) / 2, least))
    return _likelihood(tally, worths, costs, *_sizes(tally), prior)


def edge_likelihood(graphs: Graphs, prior: np.ndarray) -> Likelihood:
    """Not fitted: it counts conserved edges, less a charge for the larger network's lost ones.

    At an S3 score of s, a lost edge takes s / (1 + s) of what a conserved one adds.
    """
    is_larger = np.arange(2) == (len(graphs[1].network) >= len(graphs[0].network))
    return Likelihood(
        np.ones((*graphs[0].shape, graphs[1].shape[1])),
        [np.full(g.shape, 0.22 if big else 1e-3) for g, big in zip(graphs, is_larger, strict=True)],
        [np.zeros(graph.degrees.shape) for graph in graphs],
        [np.zeros(len(graph.network)) for graph in graphs],
        4,
        prior,
    )


def _likelihood(
    tally: Tally,
    worths: list[np.ndarray],
    costs: list[np.ndarray],
    sizes: list[np.ndarray],
    eagerness: float,
    prior: np.ndarray,
) -> Likelihood:
    """A conserved edge is rewarded with its two `worths`, and more if its weights agree."""
    reward = worths[0][:, :, :, None, None] + worths[1][:, None, None]
    reward += _weight_agreement(tally)[:, None, :, None]
    return Likelihood(
        reward.reshape(*tally.graphs[0].shape, -1).clip(0.01),
        [cost.reshape(len(cost), -1).clip(1e-3) for cost in costs],
        [_strays(tally, side) for side in (0, 1)],
        sizes,
        eagerness,
        prior,
    )


def _weight_agreement(tally: Tally) -> np.ndarray:
    """By relation, how much more often than by chance two classes of weight meet, as a log."""
    source, target = tally.graphs
    gaps = np.subtract.outer(np.arange(source.classes), np.arange(target.classes))
    # Until edges show otherwise, like weights are expected to meet.
    counts = np.tile(0.2 + 4 * 0.4 ** abs(gaps), (source.shape[0], 1, 1))
    classes = (g.grades[at] % g.classes for g, at in zip(tally.graphs, tally.entries, strict=True))
    np.add.at(counts, (source.relations[tally.entries[0]], *classes), 0.5)
    chance = counts.sum(axis=1, keepdims=True) * counts.sum(axis=2, keepdims=True)
    chance /= counts.sum(axis=(1, 2), keepdims=True)
    return np.log((counts / chance + _LEAST_LOSS) / (1 + _LEAST_LOSS))


def _sizes(tally: Tally) -> tuple[list[np.ndarray], float]:
    """Partners have like degrees, even where the other network lacks their neighbours.

    Return the scaled roots of the degrees, and the log odds of a pair whose roots are equal.
    """
    rows = np.flatnonzero(tally.partners[0] >= 0)
    roots = [np.sqrt(graph.network.degrees + 0.4) for graph in tally.graphs]
    if len(rows) < 5:
        return [0 * root for root in roots], 0
    ratio = np.sqrt(roots[0][rows].sum() / roots[1][tally.partners[0][rows]].sum())
    roots = [roots[0] / ratio, roots[1] * ratio]
    spread = np.mean((roots[0][rows] - roots[1][tally.partners[0][rows]]) ** 2) + 0.1
    chance = max(spread, roots[0].var() + roots[1].var() + 0.1)
    # Where all neighbours are matched, their edges have said it already.
    weight = min(1, 4 * (1 - len(rows) / min(map(len, roots)))) / 2
    scale = np.sqrt(weight * (1 / spread - 1 / chance))
    return [scale * root for root in roots], weight * np.log(chance / spread)


def _forgiveness(tally: Tally, costs: np.ndarray) -> float:
    """Make up for the stray edges that small nodes usually have: noise need not spare them."""
    source, target = tally.graphs
    match = tally.partners[0]
    own, other = source.degrees[match >= 0], target.degrees[match[match >= 0]]
    conserved = np.bincount(source.owners[tally.entries[0]], minlength=len(match))[match >= 0]
    sizes = own.sum(axis=1), other.sum(axis=1)
    lost = (own * costs[0] + other * costs[1]).sum(axis=1)
    lost *= 1 - 2 * conserved / np.add(*sizes).clip(1)
    smallest = np.argsort(np.minimum(*sizes), kind="stable")[: 1 + len(lost) // 4]
    return 2 + (np.quantile(lost[smallest], 0.75) if len(lost) else 0)


def _strays(tally: Tally, side: int) -> np.ndarray:
    """Where nodes that take no part in a relation rarely do in the other network, charge it."""
    own, other, partner = tally.graphs[side], tally.graphs[1 - side], tally.partners[side]
    matched = partner >= 0
    theirs, present = other.degrees[partner[matched]], own.degrees[matched] > 0
    layer_of = own.network.layer_of[matched]
    able = np.array([np.isin(layer_of, relation[1:]) for relation in own.network.adjacency]).T
    usual = ((theirs * present).sum(0) - 2 * tally.conserved + 1) / (present.sum(0) + 1)
    stray = ((theirs * ~present).sum(0) + 1) / ((able & ~present).sum(0) + 1)
    # Small nodes lose fewer edges anyway, so only a wide gap counts.
    return (own.degrees == 0) * (np.log(usual / stray) - 1).clip(0)
