"""The default method: it finds how two networks are related, and samples alignments accordingly."""

import logging
from functools import cached_property

import numpy as np
from scipy import sparse

from nonet.multilayer.consensus.calibration import reliability, signs_of
from nonet.multilayer.consensus.chain import Chain, Model
from nonet.multilayer.consensus.likelihood import (
    copy_likelihood,
    edge_likelihood,
    overlap_likelihood,
)
from nonet.multilayer.consensus.matching import best_matching, filled
from nonet.multilayer.consensus.prior import Prior
from nonet.multilayer.consensus.searches import RUNS, Searches
from nonet.multilayer.network import UNMATCHED, MultilayerNetwork
from nonet.multilayer.relatedness import Relatedness

_LOG = logging.getLogger(__name__)
# Smaller networks can pass for noisy copies by chance.
_FEW = 50
# Completing an alignment keeps the matches that are at least this likely.
_SETTLED = 0.9
# Genes of two species seldom correspond without being alike: the log odds against such a match.
_UNLISTED = 3
# A sure hit of the prior is worth this share of an average node's edges.
_HIT_WORTH = 0.5


class Consensus:
    """How probable each match is. `kinship` is `copies`, `overlapping`, `unrelated` or `diverged`.

    Diverged networks, such as two species', share few edges even where their nodes correspond.
    """

    def __init__(
        self,
        source: MultilayerNetwork,
        target: MultilayerNetwork,
        prior: Prior,
        *,
        effort: float = 1,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self._source, self._target, self._prior = source, target, prior
        self._effort, self._seed = effort, seed
        self._searches = searches = Searches(source, target, prior, effort, seed, threads)
        self._kinds = [graph.kinds for graph in searches.graphs]
        searches.start()
        if self._have_diverged():
            self.kinship = "diverged"
            self._estimate(self._sample_around_anchors())
            return
        searches.broaden()
        ends = max(source.degrees.sum(), target.degrees.sum())
        # Chance makes no two networks as alike as this, so the samples can be trusted as they are.
        if 2 * searches.chains[0].tally().conserved.sum() > 0.97 * ends:
            self.kinship = "copies"
            self._estimate(self._sample(copy_likelihood))
            return
        searches.improve(overlap_likelihood, exchange=False)
        independent = [chain.match.copy() for chain in searches.chains]
        searches.improve(overlap_likelihood, exchange=True)
        is_copy = self._hubs_matched(searches.chains[0].match) >= 0.96
        self.kinship = "copies" if is_copy else "overlapping"
        work = searches.work
        if is_copy and len(source) > 1500 and searches.agreement() < 0.9:
            searches.work *= 2  # Large copies with many near-ties gain from it.
            searches.improve(copy_likelihood, exchange=True)
        samples = self._sample(copy_likelihood if is_copy else overlap_likelihood)
        searches.work = work
        self._calibrate(self._estimate(samples), independent)

    def match(self, complete: bool = False) -> np.ndarray:
        """Return the matching in which the most pairs are expected to be right.

        Diverged networks, and others if `complete`, get further matches that conserve edges.
        """
        match = self._likeliest
        if self.kinship == "diverged" or (complete and self.kinship != "copies"):
            match = self._completed
        return filled(match, self._source, self._target) if complete else match

    def score(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The probability of each pair."""
        if not len(sources):
            return np.zeros(0)
        frequency = self._by_kind[self._kinds[0][sources], self._kinds[1][targets]]
        return (frequency * self._reliability[sources]).clip(0, 1)

    def similarity(self, sources: slice, targets: slice) -> np.ndarray:
        """The probability of each pair, and up to half of the rest for related surroundings."""
        chance = self._by_kind[self._kinds[0][sources]].toarray()[:, self._kinds[1][targets]]
        chance = (chance * self._reliability[sources, None]).clip(0, 1)
        return chance + (1 - chance) * self._relatedness.between(sources, targets) / 2

    @cached_property
    def _relatedness(self) -> Relatedness:
        _LOG.info("Comparing the nodes' surroundings.")
        links = self._seen.tocoo(copy=True)
        links.data = links.data * self._reliability[links.row]
        links.data[links.data < (0.5 if self.kinship == "diverged" else 0.02)] = 0
        links = links.tocsr().maximum(self._prior.shares)
        return Relatedness(self._source, self._target, links, self._seed)

    def _have_diverged(self) -> bool:
        """The anchors conserve few edges, and edges alone single out no other alignment."""
        searches, anchors = self._searches, self._prior.anchors
        if searches.chain(anchors).tally().jaccard >= 0.35:
            return False
        return searches.agreement(anchors < 0) < 0.25 or searches.chains[0].tally().jaccard < 0.3

    def _sample_around_anchors(self) -> np.ndarray:
        searches = self._searches
        searches.chains = [searches.chain(self._prior.anchors, run) for run in range(RUNS)]
        # Fitted once: matches that are chosen for their edges would overstate what evolution keeps.
        likelihood = overlap_likelihood(searches.chains[0].tally(), self._prior.log_odds())
        likelihood = likelihood._replace(prior=likelihood.prior + _UNLISTED)

        def prepare(chain: Chain) -> None:
            chain.use(likelihood, eagerness=-_UNLISTED)
            chain.move(3 * searches.work, exact=True)

        return searches.sample(prepare)

    def _sample(self, model: Model) -> np.ndarray:
        searches = self._searches
        enough = 0.85 * searches.chains[0].conserved().sum()  # One far behind has failed.
        searches.chains = [chain for chain in searches.chains if chain.conserved().sum() >= enough]
        searches.improve(model, exchange=True)
        return searches.sample(lambda c: c.warm(model, 1 if model is copy_likelihood else 0.8))

    def _hubs_matched(self, match: np.ndarray) -> float:
        """The larger of the networks' shares of matches among their most telling nodes.

        A small node may lose its partner to noise, but a hub only if it has none.
        """
        shares = []
        for graph, matched in zip(
            self._searches.graphs, (np.flatnonzero(match >= 0), match), strict=True
        ):
            hubs = np.argsort(-graph.sums(graph.surprises))[: 1 + len(graph.network) // 3]
            shares.append(np.isin(hubs, matched).mean())
        return max(shares)

    def _estimate(self, samples: np.ndarray) -> np.ndarray:
        """Take frequencies from the samples, and return that of each match with its lookalikes."""
        self._seen = _frequencies(samples, len(self._target))
        self._reliability = np.ones(len(self._source))
        # Lookalikes share their frequencies, whether or not a chain has tried them all.
        own, other = (_members(kinds) for kinds in self._kinds)
        sizes = own.sum(axis=0), other.sum(axis=0)
        by_kind = (own.T @ self._seen @ other).tocoo()
        by_kind.data /= sizes[0][by_kind.row] * sizes[1][by_kind.col]
        self._by_kind = by_kind.tocsr()

        scores = self._seen.tocoo(copy=True)
        scores.data = self.score(*scores.coords)
        # Ties go to one coherent matching, so that symmetric groups stay together.
        coherent = 0.03 * _frequencies(self._searches.chains[0].match[None], len(self._target))
        match = best_matching(scores.tocsr() + coherent)
        rows = np.flatnonzero(match >= 0)
        frequency = np.zeros(len(match))
        choices = np.maximum(sizes[0][self._kinds[0][rows]], sizes[1][self._kinds[1][match[rows]]])
        frequency[rows] = self.score(rows, match[rows]) * choices
        has_partner = (self._seen.sum(axis=1) > 0.5) | (frequency > 0.5)
        self._likeliest = np.where(has_partner, match, UNMATCHED)
        return frequency.clip(max=1) * has_partner

    def _calibrate(self, frequency: np.ndarray, independent: list[np.ndarray]) -> None:
        searches, known = self._searches, self._prior.known[:, 0]
        own, other = self._kinds[0], np.append(self._kinds[1], UNMATCHED)
        keys = own * len(other) + other[self._likeliest]

        def share(matches: list[np.ndarray]) -> np.ndarray:
            held = [np.isin(keys, own * len(other) + other[match]) for match in matches]
            return np.mean(held, axis=0) * (self._likeliest >= 0)

        shares = {
            "frequency": frequency,
            "votes": share(independent),
            "taxed": share(searches.melt(tax=1.5)),
            "heated": share(searches.melt(heat=0.75)),
        }
        self.signs = signs_of(searches.chain(self._likeliest), shares)
        self._reliability = reliability(self.signs)
        self._reliability[known] = 1
        trusted, nodes = frequency * self._reliability, min(len(self._source), len(self._target))
        # Copies that are reliable as a whole leave no room for a wrong cluster.
        if self.kinship == "copies" and trusted.sum() > 0.7 * frequency.sum() and nodes >= _FEW:
            self._reliability[:] = 1
        elif (trusted > _SETTLED).sum() < 0.02 * nodes and trusted.sum() < 0.3 * nodes:
            self.kinship = "unrelated"
            if trusted.sum() < 0.05 * nodes:  # Chance does as well.
                self._likeliest[trusted < 0.25] = UNMATCHED

    @cached_property
    def _completed(self) -> np.ndarray:
        """Keep the surest matches, and anneal the others for conserved edges and the prior."""
        searches, match = self._searches, self._likeliest
        rows = np.flatnonzero(match >= 0)
        chain = searches.chain(
            match, "complete", fixed=rows[self.score(rows, match[rows]) > _SETTLED]
        )
        smaller = min(self._source, self._target, key=len)
        worth = self._prior.weight * _HIT_WORTH * max(4, smaller.degrees.mean())
        likelihood = edge_likelihood(searches.graphs, worth * np.sqrt(self._prior.shares.data))
        work = min(25 * searches.work, 1.5e8 * self._effort)
        for step, coldness in enumerate(np.geomspace(1.3, 8, 20)):
            if step % 5 == 0:
                _LOG.info("Conserving edges: %d%%.", 5 * step)
            chain.use(likelihood, coldness)
            chain.move(work)
        has_reason = chain.conserved() + chain.prior_odds(likelihood.prior) > 0
        has_reason[self._prior.known[:, 0]] = True
        return np.where(has_reason, chain.match, UNMATCHED)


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
