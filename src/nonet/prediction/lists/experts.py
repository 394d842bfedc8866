"""Experts: each says how well nodes fit a list, from one source of evidence."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from nonet.features.evidence_views import LARGEST_PAPER
from nonet.features.similarity import scaled_columns, unit_rows
from nonet.features.views import View
from nonet.io.arrays import Arrays
from nonet.prediction.lists.folds import Seeds

# Votes count by their logarithm above about these sizes, and hardly at all below.
_LEAST_COSINE, _LEAST_VOTE, LEAST_ESTIMATE = 0.04, 0.1, 1 / 300
# A set with more members says little about any, and a paper about so few genes says much.
_LARGEST_SET, _FOCUSED_PAPER = 1500, 3
# How the built-in sets tie two nodes, the kind of their opinion, and those of their traits.
_SETS = {
    "publications": ("cited together", "papers", "all papers", "focused papers"),
    "annotations": ("similar annotations", "annotations", "trait"),
    "domains": ("shared domains", "domains", "trait"),
}

# Each way in which a source ties two nodes, the plainest first, with `(genes, nodes)` strengths.
Links = dict[str, np.ndarray]


class Votes(Protocol):
    def opinions(self, mix: np.ndarray, nodes: np.ndarray | None = None) -> np.ndarray:
        """Return `(kinds, lists, nodes)`, for the lists made of the folds in each row of `mix`.

        What it says of a list's own seeds is meaningless.
        """


class Expert(ABC):
    """`traits` is `(traits, nodes)`, and depends on no list. The kinds set the usual weights."""

    kinds: list[str]
    trait_kinds: list[str]
    traits: np.ndarray

    @abstractmethod
    def votes(self, lists: Sequence[Seeds]) -> Sequence[Votes]: ...

    @abstractmethod
    def links(self, genes: np.ndarray, nodes: np.ndarray) -> Links: ...


@dataclass(frozen=True)
class Sums:
    """`(kinds, folds, nodes)` votes that add up, and then count by their logarithm."""

    votes: np.ndarray

    def opinions(self, mix: np.ndarray, nodes: np.ndarray | None = None) -> np.ndarray:
        return np.arcsinh(mix @ (self.votes if nodes is None else self.votes[:, :, nodes]))


def set_arrays(members: sparse.csr_array, are_papers: bool) -> Arrays:
    """Return each node's sets as a unit row, in which a small set weighs more, and their count."""
    sizes = members.sum(0)
    kept = (sizes > 1) & (sizes <= (LARGEST_PAPER if are_papers else _LARGEST_SET))
    rarity = sizes[kept] ** -0.25 if are_papers else np.log(members.shape[0] / sizes[kept])
    profile = unit_rows(scaled_columns(members[:, kept].astype(np.float32), rarity))
    profile.indices, profile.indptr = sparse.safely_cast_index_arrays(profile)
    counts = [members.sum(1), *[members @ (sizes <= _FOCUSED_PAPER).astype(float)] * are_papers]
    return {"profile": profile, "traits": np.log1p(counts, dtype=np.float32)}


class SetsExpert(Expert):
    """From the sets that nodes share: papers, annotations, domains or a user's own."""

    def __init__(self, arrays: Arrays, source: str) -> None:
        self._profile, self.traits = arrays["profile"], arrays["traits"]
        self._link, kind, *self.trait_kinds = _SETS.get(source, ("shared sets", "sets", "trait"))
        self.kinds = [kind]

    def votes(self, lists: Sequence[Seeds]) -> list[Sums]:
        cosines = self._profile @ Seeds.joined(lists).summed(self._profile).T
        return list(map(Sums, np.hsplit(np.array([cosines.T / _LEAST_COSINE]), len(lists))))

    def links(self, genes: np.ndarray, nodes: np.ndarray) -> Links:
        cosines = (self._profile[nodes] @ self._profile[genes].T).toarray().T
        return {self._link: cosines * (cosines > _LEAST_COSINE / 2) * (genes[:, None] != nodes)}


class ViewsExpert(Expert):
    """From fusion's views of one source: a vote on each graph, a ridge regression on each block."""

    def __init__(self, views: Sequence[View], are_papers: bool) -> None:
        self._views, ridge = views, "papers' ridge" if are_papers else "ridge"
        self.kinds, self.trait_kinds = ["vote" if view.is_graph else ridge for view in views], []
        self.traits = np.zeros((0, views[0].values.shape[0]), np.float32)

    def votes(self, lists: Sequence[Seeds]) -> list[Sums]:
        seeds, votes = Seeds.joined(lists), []
        for view in self._views:
            if view.is_graph:
                votes.append(seeds.summed(view.values) / _LEAST_VOTE)
            else:
                slopes = seeds.by_fold @ view.values[seeds.nodes] / (view.strengths + 1)
                votes.append(slopes / LEAST_ESTIMATE @ view.values.T)
        return list(map(Sums, np.hsplit(np.array(votes), len(lists))))

    def links(self, genes: np.ndarray, nodes: np.ndarray) -> Links:
        graphs = (view for view in self._views if view.is_graph)
        return {view.link: view.values[genes][:, nodes].toarray() for view in graphs}
