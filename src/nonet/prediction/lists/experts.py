"""Experts: each says how well nodes fit a list, from one source of evidence."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from nonet.features.similarity import scaled_columns, unit_rows
from nonet.features.views import View
from nonet.io.arrays import Arrays
from nonet.prediction.lists.folds import Seeds

CLOSEST = 128
_CELLS_IN_CACHE = 2**18
# A paper about more genes is a screen, and a term with more proteins says little about any.
_LARGEST_PAPER, _LARGEST_SET = 100, 1500

# Each way in which a source ties two nodes, the plainest first, with `(seeds, nodes)` strengths.
Links = dict[str, sparse.csr_array]


class Votes(Protocol):
    def opinions(self, mix: np.ndarray, nodes: np.ndarray | None = None) -> np.ndarray:
        """Return `(kinds, lists, nodes)`, for the lists made of the folds in each row of `mix`.

        What it says of a list's own seeds is meaningless.
        """


class Expert(ABC):
    """`kinds` names its opinions. `traits` is `(traits, nodes)`, and depends on no list."""

    kinds: tuple[str, ...]
    traits: np.ndarray

    @abstractmethod
    def votes(self, seeds: Seeds) -> Votes: ...

    @abstractmethod
    def links(self, nodes: np.ndarray) -> Links: ...


@dataclass(frozen=True)
class Sums:
    """`(kinds, folds, nodes)` votes that add up, and then count by their logarithm."""

    votes: np.ndarray

    def opinions(self, mix: np.ndarray, nodes: np.ndarray | None = None) -> np.ndarray:
        return np.arcsinh(mix @ (self.votes if nodes is None else self.votes[:, :, nodes]))


def closest(
    similarities: Callable[[np.ndarray], np.ndarray], seeds: np.ndarray, nodes: int
) -> sparse.csr_array:
    """Return a square matrix with each seed's highest `similarities`, without ties at the cut."""
    place, found = max(nodes - CLOSEST - 1, 0), []
    for some in np.array_split(seeds, 1 + len(seeds) * nodes // _CELLS_IN_CACHE):
        rows = similarities(some)
        rows[np.arange(len(some)), some] = 0
        cut = np.partition(rows, place, axis=1)[:, place, None]
        at = np.flatnonzero(rows > np.maximum(cut * (1 + 1e-5), 1e-4))
        found.append((rows.ravel()[at], some[at // nodes], at % nodes))
    values, *ends = map(np.concatenate, zip(*found, strict=True))
    return sparse.csr_array((values, np.array(ends, np.int32)), (nodes, nodes))


def set_arrays(members: sparse.csr_array, are_papers: bool) -> Arrays:
    """Return each node's sets as a unit row, in which a small set weighs more."""
    sizes = members.sum(0)
    kept = (sizes > 1) & (sizes <= (_LARGEST_PAPER if are_papers else _LARGEST_SET))
    rarity = sizes[kept] ** -0.25 if are_papers else np.log(members.shape[0] / sizes[kept])
    profile = unit_rows(scaled_columns(members[:, kept].astype(np.float32), rarity))
    counts = [members.sum(1), members @ (sizes <= 3).astype(float)] if are_papers else [members.sum(1)]
    return {"columns": profile.T.tocsr(), "profile": profile, "traits": np.log1p(counts, dtype="f4")}


class SetsExpert(Expert):
    """From the sets that nodes share: papers, annotations, domains or a user's own."""

    kinds = ("cosine", "closest", "enriched")

    def __init__(self, arrays: Arrays, link: str, listed: np.ndarray) -> None:
        self.profile, self.columns = profile, columns = arrays["profile"], arrays["columns"]
        self.traits, self._link = arrays["traits"], link
        self.alike = closest(lambda s: (profile[s] @ columns).toarray(), listed, profile.shape[0])
        self.alike.data **= 2

    def votes(self, seeds: Seeds) -> "SetVotes":
        rows = self.profile[seeds.nodes]
        sets, place = np.unique(rows.indices, return_inverse=True)
        rows = sparse.csr_array((rows.data, place, rows.indptr), (len(seeds.nodes), len(sets)))
        members = self.columns[sets]
        cosines = members.T @ (rows.T @ seeds.by_fold.T)
        sums = Sums(np.array([cosines.T / 0.1, seeds.summed(self.alike) / 0.01]))
        return SetVotes(sums, members.T.tocsr(), seeds.by_fold @ rows.sign(), seeds, np.diff(members.indptr))

    def links(self, nodes: np.ndarray) -> Links:
        return {self._link: self.alike[nodes]}


@dataclass(frozen=True)
class SetVotes:
    """`profile` has only the sets that some seed is in, and `shared` counts those by fold."""

    sums: Sums
    profile: sparse.csr_array
    shared: np.ndarray
    seeds: Seeds
    sizes: np.ndarray

    def opinions(self, mix: np.ndarray, nodes: np.ndarray | None = None) -> np.ndarray:
        found = mix @ self.shared
        share = (mix @ self.seeds.by_fold).sum(1, keepdims=True) / self.profile.shape[0]
        expected = share * self.sizes.astype(np.float32)
        lift = np.maximum(np.log((found + 0.3) / (expected + 1.3)), 0)
        profile = self.profile if nodes is None else self.profile[nodes]
        return np.vstack([self.sums.opinions(mix, nodes), np.arcsinh(10 * (profile @ lift.T).T)[None]])


class ViewsExpert(Expert):
    """From fusion's views of sequences, structures or vectors: a vote or a ridge regression each."""

    def __init__(self, views: Sequence[View]) -> None:
        self._views = views
        self.kinds = tuple("vote" if view.is_graph else "ridge" for view in views)
        self.traits = np.zeros((0, views[0].values.shape[0]), np.float32)

    def votes(self, seeds: Seeds) -> Sums:
        votes = []
        for view in self._views:
            if view.is_graph:
                votes.append(seeds.summed(view.values) / 0.1)
            else:
                slopes = seeds.by_fold @ view.values[seeds.nodes] / (view.strengths + 1)
                votes.append(300 * (view.values @ slopes.T).T)
        return Sums(np.array(votes))

    def links(self, nodes: np.ndarray) -> Links:
        return {view.link: view.values[nodes] for view in self._views if view.is_graph}
