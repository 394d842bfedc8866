"""Several independent searches for a matching, which then learn from one another and sample."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from nonet.multilayer.consensus.annealing import Schedule, anneal
from nonet.multilayer.consensus.chain import Chain, Model
from nonet.multilayer.consensus.grading import GradedNetwork
from nonet.multilayer.consensus.likelihood import copy_likelihood, overlap_likelihood
from nonet.multilayer.consensus.prior import Prior
from nonet.multilayer.consensus.resemblance import Resemblance
from nonet.multilayer.consensus.spreading import spread
from nonet.multilayer.network import UNMATCHED, WEIGHT_CLASSES, MultilayerNetwork
from nonet.parallel import map_threads
from nonet.seeds import generator

_LOG = logging.getLogger(__name__)
# One for each search: no single schedule suits both tight clusters and tree-like networks.
_SCHEDULES = (
    Schedule(odds=1000, first_weight=0.3, trust=0.4, focus=1),
    Schedule(odds=200, first_weight=0.4, trust=1.0, focus=0.5),
    Schedule(odds=300, first_weight=0.15, trust=0.0, focus=0),
    Schedule(odds=100, first_weight=0.6, trust=0.4, focus=1),
)
RUNS = len(_SCHEDULES)
DENSE_PAIRS = 6_000_000
_RESCUE_PAIRS = 40_000_000
_SAMPLES = 40


class Searches:
    """`chains` are the searches so far, the best first. `work` is that of one step of each."""

    def __init__(
        self,
        source: MultilayerNetwork,
        target: MultilayerNetwork,
        prior: Prior,
        effort: float,
        seed: int,
        threads: int | None,
    ) -> None:
        self._networks, self._prior, self._odds = (source, target), prior, prior.for_search()
        self._effort, self._seed, self._threads = effort, seed, threads
        self.graphs = (
            GradedNetwork(source, self._odds.count_nonzero(axis=1) > 0),
            GradedNetwork(target, self._odds.count_nonzero(axis=0) > 0),
        )
        self._pairs = source.sizes @ target.sizes
        self._is_small = self._pairs <= DENSE_PAIRS  # Then a table of all pairs is affordable.
        nodes = min(len(source), len(target))
        # Trying a node takes a walk of two steps in each network.
        walks = np.prod([np.linalg.norm(network.degrees) for network in (source, target)])
        self.work = effort * min(3000 * min(nodes, 32 * nodes**0.5) + 0.15 * walks, 5e7)
        self.chains: list[Chain] = []

    @cached_property
    def resemblance(self) -> Resemblance:
        return Resemblance(*self._networks, generator(self._seed, "resemblance"))

    def chain(self, match: np.ndarray, *name: object, fixed: np.ndarray | None = None) -> Chain:
        """Start a chain at `match`, corrected by the known matches."""
        nodes, partners = self._prior.known.T
        match = np.where(np.isin(match, partners), UNMATCHED, match)
        match[nodes] = partners
        fixed = nodes if fixed is None else np.union1d(nodes, fixed)
        return Chain(self.graphs, self._prior, match, fixed, generator(self._seed, "chain", *name))

    def start(self) -> None:
        """Run the first two searches."""
        self._add(range(2), self._is_small, self._threads)

    def broaden(self) -> None:
        """Run the other searches, unless the first ones agree. Large networks need less of that."""
        if self.agreement() < (0.9 if self._is_small else 0.5):
            self._add(range(2, RUNS), self._is_small, self._threads)
        self.work *= min(1, 0.4 + 2 * (1 - self.agreement()))  # Only doubt takes work.
        has_failed = self.agreement() < 0.1 and self.chains[0].tally().jaccard < 0.4
        if has_failed and not self._is_small and self._pairs <= _RESCUE_PAIRS:
            self._add(range(1), True, 1)
            del self.chains[RUNS:]

    def agreement(self, nodes: np.ndarray | bool = True) -> float:
        """The largest share of the best search's matches of `nodes` that another search has too."""
        own, other = (graph.kinds for graph in self.graphs)
        # Lookalikes take their matches in sorted order, so that symmetric matchings agree.
        places = np.argsort(np.argsort(own, kind="stable"))
        rows = np.append(other, UNMATCHED)[np.array([chain.match for chain in self.chains])]
        kinds = np.array([row[np.lexsort((row, own))][places] for row in rows])
        same = (kinds[1:] == kinds[0])[:, (kinds[0] >= 0) & nodes]
        return same.sum(axis=1).max() / same.shape[1] if same.size else 0.0

    def improve(self, model: Model, *, exchange: bool) -> None:
        """Anneal under `model`. Searches fail in different places, so an `exchange` helps."""
        found = [(chain.match.copy(), chain.conserved()) for chain in self.chains] * exchange

        def improve(run: int) -> None:
            chain = self.chains[run]
            chain.use(chain.fit(model))
            for other in found[run + 1 :] + found[:run]:
                chain.adopt(*other, self.work)
            self._anneal(chain, model)

        map_threads(improve, range(len(self.chains)), self._threads)
        self._rank()

    def sample(self, prepare: Callable[[Chain], None]) -> np.ndarray:
        """Return matchings as rows, drawn by each chain after `prepare` has set its likelihood."""

        def sample(chain: Chain) -> np.ndarray:
            prepare(chain)
            samples = np.empty((_SAMPLES, len(chain.match)), np.int32)
            for row in samples:
                chain.move(0.4 * self.work, groups=0.1, exact=True)
                row[:] = chain.match
            return samples

        _LOG.info("Sampling alignments, for the confidences.")
        return np.vstack(map_threads(sample, self.chains, self._threads))

    def melt(self, *, tax: float = 0, heat: float = 0) -> list[np.ndarray]:
        """Return the matchings that copies of the chains pass through as the evidence is weakened.

        In the end each conserved edge earns `tax` less, and the likelihood loses the share `heat`.
        """

        def melt(run: int) -> list[np.ndarray]:
            chain, matches = self.chain(self.chains[run].match, "melt", run), []
            fitted = chain.fit(overlap_likelihood)
            for share in np.linspace(0.1, 1, 8):
                reward = (fitted.reward - share * tax).clip(0.01)
                chain.use(fitted._replace(reward=reward), 1 - share * heat)
                chain.move(0.4 * self.work / self._effort)  # More would melt more.
                matches.append(chain.match.copy())
            return matches

        runs = map_threads(melt, range(len(self.chains)), self._threads)
        return [match for matches in runs for match in matches]

    def _add(self, runs: range, dense: bool, threads: int | None) -> None:
        resemblance, (source, target) = self.resemblance, self._networks
        spans = zip(source.spans, target.spans, strict=True)
        hints = [resemblance.log_odds(own, other) for own, other in spans if dense]

        def search(run: int) -> Chain:
            _LOG.info("Search %d.", run + 1 if dense == self._is_small else RUNS + 1)
            settings = self._odds, _SCHEDULES[run], generator(self._seed, "search", run)
            # Weights may or may not agree, so every other search heeds them.
            own, other = self._networks if run % 2 else _with_heavy_edges(source, target)
            if dense:
                match = anneal(own, other, hints, *settings)[0]
            else:
                match = spread(own, other, resemblance, *settings)
            return self._anneal(self.chain(match, run, dense), copy_likelihood)

        self.chains += map_threads(search, runs, threads)
        self._rank()

    def _anneal(self, chain: Chain, model: Model) -> Chain:
        for coldness in np.geomspace(0.6, 1, 5):
            chain.warm(model, coldness)
            chain.move(self.work, groups=0.3)
        return chain

    def _rank(self) -> None:
        self.chains.sort(key=lambda chain: -chain.conserved().sum())


def _with_heavy_edges(
    source: MultilayerNetwork, target: MultilayerNetwork
) -> tuple[MultilayerNetwork, MultilayerNetwork]:
    """Repeat the heavier half of the edges as a relation of their own, where both have weights."""

    def extended(network: MultilayerNetwork) -> MultilayerNetwork:
        adjacency = dict(network.adjacency)
        for relation in sorted(source.weights.keys() & target.weights.keys()):
            heavy = adjacency[relation].copy()
            heavy.data = network.weight_classes(relation) >= WEIGHT_CLASSES // 2
            heavy.eliminate_zeros()
            adjacency[relation._replace(name=f"{relation.name}\0heavy")] = heavy
        return replace(network, adjacency=adjacency)

    return extended(source), extended(target)
