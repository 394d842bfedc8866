"""Score all nodes for lists of nodes, from the sources of a model or a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nonet.dataset.dataset import Dataset
from nonet.graph.evidence import HINDSIGHT
from nonet.prediction.groups import Choice
from nonet.prediction.lists.experts import Votes
from nonet.prediction.lists.folds import Seeds
from nonet.prediction.lists.placing import GeneList
from nonet.prediction.lists.sources import list_arrays, sources_of
from nonet.prediction.lists.stacking import Prior, Stack
from nonet.seeds import generator

if TYPE_CHECKING:
    from nonet.prediction.folder import Model

# For each kind of input: its usual weight beside literature, beside annotations and beside neither,
# and its spread among lists. These are chosen constants, which no script makes. Regressions over
# the phenotypes and pathways kept for design guided them, but the network weighs more here, since
# those lists owe more to papers than a screen's hits do.
_WEIGHTS = {
    "network": (0.15, 0.5, 0.8, 0.2),
    "papers": (1.2, 0, 0, 0.25),
    "papers' ridge": (0.3, 0, 0, 0.1),
    "annotations": (0.7, 1.2, 0, 0.2),
    "domains": (0.02, 0.05, 0.15, 0.1),
    "sets": (0.3, 0.4, 0.5, 0.4),
    "vote": (0.03, 0.06, 0.1, 0.12),
    "ridge": (0.02, 0.05, 0.1, 0.15),
    "all papers": (-0.5, 0, 0, 0.25),
    "focused papers": (0.6, 0, 0, 0.25),
    "trait": (0, 0, 0, 0.12),
}
# Likeness to the negatives counts against a node this much as likeness to the genes counts for it.
_AGAINST = 0.15


@dataclass(frozen=True)
class Scores:
    """Each node's `log_odds`, listed ones as if they were not, and what each source added to it.

    `without_hindsight` is from no literature and no annotations, if there are others as well.
    """

    log_odds: np.ndarray
    shares: np.ndarray
    without_hindsight: np.ndarray | None


@dataclass(frozen=True)
class _Against:
    votes: Votes

    def opinions(self, mix: np.ndarray, nodes: np.ndarray | None = None) -> np.ndarray:
        return -self.votes.opinions(mix, nodes)


class _Input(NamedTuple):
    source: int
    kind: str
    scale: float


class Ranker:
    """Ranks lists whose genes and negatives are all among the nodes `listed`."""

    def __init__(self, known: "Model | Dataset", listed: np.ndarray, evidence: Choice) -> None:
        if isinstance(known, Dataset):
            self.data, self._seed = known, 0
            self.arrays, views = list_arrays(known), {}
        else:
            self.data, self._seed = known.data, known.seed
            self.arrays, views = known.list_arrays, known.views
        self.sources = sources_of(self.data, self.arrays, views, np.unique(listed), evidence)
        self._experts = [(at, e) for at, source in enumerate(self.sources) for e in source.experts]
        self._traits = np.vstack([expert.traits for _, expert in self._experts])

    def scores(self, lists: Sequence[GeneList]) -> list[Scores]:
        """Score several lists at once. All have negatives, or none has."""

        def dealt(nodes: np.ndarray) -> Seeds:
            rng = generator(self._seed, "folds", *nodes)
            return Seeds.dealt(nodes, self.data.proteins[nodes], rng)

        genes = [dealt(one.genes) for one in lists]
        negatives = [dealt(one.negatives) for one in lists if one.negatives is not None]
        by_expert = [expert.votes([*genes, *negatives]) for _, expert in self._experts]
        scores = []
        for at, seeds in enumerate(genes):
            votes = [own[at] for own in by_expert]
            votes += [_Against(own[len(genes) + at]) for own in by_expert if negatives]
            scores.append(self._stacked(votes, seeds, negatives[at] if negatives else None))
        return scores

    def _stacked(self, votes: list[Votes], genes: Seeds, against: Seeds | None) -> Scores:
        inputs = [_Input(at, kind, 1) for at, expert in self._experts for kind in expert.kinds]
        if against:
            inputs += [one._replace(scale=_AGAINST) for one in inputs]
        opinions = len(inputs)
        inputs += [
            _Input(at, k, int(not against)) for at, e in self._experts for k in e.trait_kinds
        ]

        is_fresh = np.array([source.group not in HINDSIGHT for source in self.sources])
        priors = [self._prior(inputs, opinions, np.ones_like(is_fresh))]
        if is_fresh.any() and not is_fresh.all():
            priors.append(self._prior(inputs, opinions, is_fresh))
        stack = Stack(votes, self._traits, priors, genes, against, generator(self._seed, "pool"))
        log_odds, shares = stack.fit(priors[0])
        without = stack.fit(priors[1])[0] if priors[1:] else None
        owners = np.arange(len(is_fresh))[:, None] == [one.source for one in inputs[:opinions]]
        return Scores(log_odds, owners.astype(np.float32) @ shares[:opinions], without)

    def _prior(self, inputs: list[_Input], opinions: int, used: np.ndarray) -> Prior:
        """Return the usual weights when only the sources that `used` marks speak."""
        source, kind, scale = map(np.array, zip(*inputs, strict=True))
        is_trait = np.arange(len(inputs)) >= opinions
        if opinions == 1 and kind[0] == "network":  # Its expert has weighed all there is.
            return Prior(1.0 * ~is_trait, np.zeros(len(inputs)), is_trait)
        present = set(kind[used[source]])
        company = 0 if "papers" in present else 1 if "annotations" in present else 2
        table = np.array([_WEIGHTS[name] for name in kind]) * used[source, None]
        # Networks that cover the same nodes say partly the same.
        networks = [e for at, e in self._experts if used[at] and e.kinds == ["network"]]
        overlap = max(sum(np.mean(expert.traits[0] > 0) for expert in networks), 1)
        means = table[:, company] * scale * np.where(kind == "network", overlap**-0.5, 1)
        return Prior(means, table[:, 3], is_trait)
