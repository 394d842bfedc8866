"""The default method: several independent searches, and how often their samples hold each pair."""

import logging

import numpy as np
from scipy import sparse

from nonet.multilayer.consensus.annealing import Schedule, anneal
from nonet.multilayer.consensus.chain import Chain
from nonet.multilayer.consensus.matching import best_matching
from nonet.multilayer.consensus.resemblance import Resemblance
from nonet.multilayer.consensus.spreading import spread
from nonet.multilayer.consensus.symmetry import lookalikes
from nonet.multilayer.network import UNMATCHED, MultilayerNetwork
from nonet.parallel import map_threads
from nonet.seeds import generator

# One for each search: no single schedule suits both tight clusters and tree-like networks.
_SCHEDULES = (
    Schedule(odds=300, first_weight=0.15, trust=0.0),
    Schedule(odds=100, first_weight=0.6, trust=0.4),
    Schedule(odds=1000, first_weight=0.3, trust=0.4),
    Schedule(odds=200, first_weight=0.4, trust=1.0),
)
DENSE_PAIRS = 6_000_000
_RESCUE_PAIRS = 40_000_000
_KNOWN_ODDS = 1000.0
# Each search's shares of the work.
_SEARCH, _ADOPT, _SAMPLE = 0.1, 0.02, 0.6


class Consensus:
    """How probable each match is, given `known` (source, target) rows and `prior` log odds."""

    def __init__(
        self,
        source: MultilayerNetwork,
        target: MultilayerNetwork,
        *,
        known: np.ndarray,
        prior: sparse.csr_array,
        effort: float = 1,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self._source, self._target, self._known = source, target, known
        self._seed, self._threads = seed, threads
        certain = sparse.csr_array((np.full(len(known), _KNOWN_ODDS), tuple(known.T)), prior.shape)
        self._prior = (prior + certain).sorted_indices()
        self._kinds = (
            lookalikes(source, self._prior.count_nonzero(axis=1) > 0),
            lookalikes(target, self._prior.count_nonzero(axis=0) > 0),
        )
        nodes = min(len(source), len(target))
        self._work = effort * min(130 * nodes * np.clip(nodes, 250, 2000), 1.5e9)
        self._resemblance = Resemblance(source, target, generator(seed, "resemblance"))

        chains = sorted(self._search(), key=_conserved_edges, reverse=True)
        self._trust = trust = self._credibility(chains)
        if trust < 1:
            logging.warning(
                "Independent searches disagree, so confidences are lowered. The networks may be "
                "unrelated or too noisy; known matches or a prior would help."
            )
        enough = 0.9 * _conserved_edges(chains[0])  # A search far behind the best has failed.
        chains = [chain for chain in chains if _conserved_edges(chain) >= enough]
        self._exchange(chains)
        self._exchange(chains)
        self._coherent = max(chains, key=_conserved_edges).match.copy()
        self._seen = _frequencies(self._sample(chains), len(target))
        # Lookalikes share their frequencies, whether or not a chain has tried them all.
        own, other = (_members(kinds) for kinds in self._kinds)
        by_kind = (own.T @ self._seen @ other).tocoo()
        by_kind.data /= own.sum(axis=0)[by_kind.row] * other.sum(axis=0)[by_kind.col]
        by_kind.data[~np.isin(by_kind.row, self._kinds[0][known[:, 0]])] *= trust
        self._by_kind = by_kind.tocsr()

    def match(self) -> np.ndarray:
        """Return the matching in which the most pairs are expected to be right."""
        scores = self._seen.tocoo(copy=True)
        scores.data = self.confidence(*scores.coords)
        # Ties go to one coherent matching, so that symmetric groups stay together.
        coherent = 0.03 * self._trust * _frequencies(self._coherent[None], len(self._target))
        return best_matching(scores.tocsr() + coherent, self._source, self._target)

    def confidence(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        if not len(sources):
            return np.zeros(0)
        return self._by_kind[self._kinds[0][sources], self._kinds[1][targets]].clip(0, 1)

    def similarity(self, sources: slice, targets: slice) -> np.ndarray:
        """The probability of each pair. Resemblance ranks those that were never sampled."""
        probability = self._by_kind[self._kinds[0][sources]].toarray()[:, self._kinds[1][targets]]
        resemblance = 1 / (1 - self._resemblance.log_odds(sources, targets) / 10)
        return (0.995 * probability + 0.005 * resemblance).clip(0, 1)

    def _search(self) -> list[Chain]:
        pairs = self._source.sizes @ self._target.sizes
        runs = range(len(_SCHEDULES))
        if pairs <= DENSE_PAIRS:
            chains = self._dense_chains(runs, self._threads)
        else:
            chains = map_threads(self._sparse_chain, runs, self._threads)
            edges = min(self._source.degrees.sum(), self._target.degrees.sum()) / 2
            if pairs <= _RESCUE_PAIRS and max(map(_conserved_edges, chains)) < edges / 2:
                chains += self._dense_chains(runs[1:3], threads=1)  # One at a time, for memory.
        return chains

    def _credibility(self, chains: list[Chain]) -> float:
        """Return 1 if the first and best search is far ahead, or another has half of its matches.

        Even for unrelated networks, searches agree on up to a third, and chains stick there.
        """
        if _conserved_edges(chains[0]) > 1.25 * _conserved_edges(chains[1]):
            return 1
        kinds = self._matched_kinds(chains)
        best = kinds[0] >= 0
        agreement = (kinds[1:] == kinds[0])[:, best].sum(axis=1).max() / max(1, best.sum())
        return float(np.interp(agreement, [0.25, 0.5], [0.2, 1]))

    def _matched_kinds(self, chains: list[Chain]) -> np.ndarray:
        """For each chain and source node, a number shared by matches that symmetry makes equal."""
        own, other = self._kinds
        matches = np.append(other, UNMATCHED)[np.array([chain.match for chain in chains])]
        # Lookalikes take their matches in sorted order.
        places = np.argsort(np.argsort(own, kind="stable"))
        return np.array([row[np.lexsort((row, own))][places] for row in matches])

    def _dense_chains(self, runs: range, threads: int | None) -> list[Chain]:
        spans = zip(self._source.spans, self._target.spans, strict=True)
        hints = [self._resemblance.log_odds(own, other) for own, other in spans]

        def chain(run: int) -> Chain:
            rng = generator(self._seed, "dense", run)
            match, _ = anneal(self._source, self._target, hints, self._prior, _SCHEDULES[run], rng)
            return self._searched(match, rng)

        return map_threads(chain, runs, threads)

    def _sparse_chain(self, run: int) -> Chain:
        rng = generator(self._seed, "sparse", run)
        networks = self._source, self._target
        match = spread(*networks, self._resemblance, self._prior, _SCHEDULES[run], rng)
        return self._searched(match, rng)

    def _searched(self, match: np.ndarray, rng: np.random.Generator) -> Chain:
        fixed, partners = self._known.T
        match[np.isin(match, partners)] = UNMATCHED
        match[fixed] = partners
        chain = Chain(self._source, self._target, self._kinds, self._prior, match, fixed, rng)
        chain.search(int(_SEARCH * self._work))
        return chain

    def _exchange(self, chains: list[Chain]) -> None:
        """Searches go wrong in different places, so each takes what the others did better."""
        found = [(chain.match.copy(), chain.conserved()) for chain in chains]

        def improve(run: int) -> None:
            for other in found[run + 1 :] + found[:run]:
                chains[run].adopt(*other, int(_ADOPT * self._work))
            chains[run].search(int(_SEARCH * self._work))

        map_threads(improve, range(len(chains)), self._threads)

    def _sample(self, chains: list[Chain]) -> np.ndarray:
        kinds = self._matched_kinds(chains)
        unsure, work = (kinds != kinds[0]).any(axis=0), int(_SAMPLE * self._work)
        return np.vstack(map_threads(lambda c: c.sample(work, unsure), chains, self._threads))


def _conserved_edges(chain: Chain) -> float:
    return chain.conserved().sum() / 2


def _members(kinds: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(kinds)), (np.arange(len(kinds)), kinds)))


def _frequencies(samples: np.ndarray, targets: int) -> sparse.csr_array:
    """The share of `samples`, one matching a row, that hold each pair."""
    by_node = np.sort(samples.T, axis=1)
    matched = by_node >= 0
    starts = np.concatenate([[0], np.cumsum(matched.sum(axis=1))])
    counts = sparse.csr_array(
        (np.ones(starts[-1], np.float32), by_node[matched], starts), (len(by_node), targets)
    )
    counts.sum_duplicates()
    return counts / len(samples)
