"""Score all nodes for lists of nodes, from the sources of a model or a dataset."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from nonet.dataset.dataset import Dataset
from nonet.graph.evidence import HINDSIGHT
from nonet.prediction.groups import Choice
from nonet.prediction.lists.experts import Votes
from nonet.prediction.lists.folds import Seeds
from nonet.prediction.lists.sources import list_arrays, sources_of
from nonet.prediction.lists.stacking import Prior, Stack
from nonet.seeds import generator

if TYPE_CHECKING:
    from nonet.prediction.folder import Model

USUAL = {"network": 0.6, "cosine": 0.2, "closest": 0.1, "enriched": 0.2, "vote": 0.1, "ridge": 0.1, "trait": 0.0}
SPREAD = {"network": 0.2, "cosine": 0.2, "closest": 0.2, "enriched": 0.2, "vote": 0.1, "ridge": 0.1, "trait": 0.2}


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


class Ranker:
    """Ranks lists whose genes and negatives are all among the nodes `listed`."""

    def __init__(self, known: "Model | Dataset", listed: np.ndarray, evidence: Choice) -> None:
        if isinstance(known, Dataset):
            self.data, self.arrays, views, self._seed = known, list_arrays(known), {}, 0
        else:
            self.data, self.arrays, views, self._seed = known.data, known.list_arrays, known.views, known.seed
        self.sources = sources_of(self.data, self.arrays, views, np.unique(listed), evidence)
        self._experts = [(at, e) for at, source in enumerate(self.sources) for e in source.experts]
        self._traits = np.vstack([expert.traits for _, expert in self._experts])
        self._kinds = [(at, kind) for at, expert in self._experts for kind in expert.kinds]
        self._of_traits = [(at, "trait") for at, expert in self._experts for _ in expert.traits]
        nodes = self.data.nodes
        self._proteins = nodes["accession"].mask(nodes["accession"] == "", nodes["name"]).to_numpy(object)

    def stack(self, genes, negatives):
        rng = generator(self._seed, "list", *self._proteins[genes])
        seeds = Seeds.dealt(genes, self._proteins[genes], rng)
        votes = [expert.votes(seeds) for _, expert in self._experts]
        inputs, against = self._kinds + self._of_traits, None
        if negatives is not None:
            against = Seeds.dealt(negatives, self._proteins[negatives], rng)
            votes += [_Against(expert.votes(against)) for _, expert in self._experts]
            inputs = self._kinds + inputs
        kinds = np.array([kind for _, kind in inputs])
        prior = Prior(np.array([USUAL[k] for k in kinds]), np.array([SPREAD[k] for k in kinds]), kinds == "trait")
        return Stack(votes, self._traits, prior, seeds, against, rng), inputs

    def scores(self, genes: np.ndarray, negatives: np.ndarray | None = None) -> Scores:
        stack, inputs = self.stack(genes, negatives)
        source = np.array([at for at, _ in inputs])
        is_opinion = np.array([kind != "trait" for _, kind in inputs])
        log_odds, shares = stack.fit(np.ones(len(inputs), bool))
        of_source = (source == np.arange(len(self.sources))[:, None]) & is_opinion
        is_fresh = np.array([s.group not in HINDSIGHT for s in self.sources])[source]
        without = stack.fit(is_fresh)[0] if 0 < is_fresh.mean() < 1 else None
        return Scores(log_odds, of_source.astype(np.float32) @ shares, without)
