"""A hierarchy of labels, such as the Gene Ontology."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from nonet.io.arrays import load_arrays, save_arrays
from nonet.io.atomic import PathLike

ASPECTS = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}


@dataclass(frozen=True)
class Hierarchy:
    """Sorted `terms` with readable `titles`; `parents[i, j]` says that term i implies term j.

    `aspects` gives each term one of GO's letters P, F and C, or "" outside an ontology.
    """

    terms: np.ndarray
    titles: np.ndarray
    parents: sparse.csr_array
    aspects: np.ndarray = field(default_factory=lambda: np.array(""))

    def __post_init__(self) -> None:
        object.__setattr__(self, "aspects", np.broadcast_to(self.aspects, self.terms.shape))

    @classmethod
    def flat(cls, terms: np.ndarray) -> "Hierarchy":
        names = np.unique(np.asarray(terms, str))
        return cls(names, names, sparse.csr_array((len(names), len(names)), dtype=bool))

    def index(self, terms: np.ndarray) -> np.ndarray:
        """Return the positions of `terms`. One that is not in the hierarchy is a KeyError."""
        wanted = np.asarray(terms, str)
        found = np.searchsorted(self.terms, wanted)
        if (absent := np.append(self.terms, "")[found] != wanted).any():
            raise KeyError(str(wanted[absent][0]))
        return found

    def in_aspect(self, aspect: str) -> np.ndarray:
        """Mark the terms of the aspect with this name or letter, and those that have none."""
        return np.isin(self.aspects, [ASPECTS.get(aspect, aspect), ""])

    @cached_property
    def is_root(self) -> np.ndarray:
        """Mark the terms that have children but no parent. They say only "annotated"."""
        return (np.diff(self.parents.indptr) == 0) & (self.parents.sum(axis=0) > 0)

    @cached_property
    def ancestors(self) -> sparse.csr_array:
        """Row i marks term i and all that it implies, so `labels @ ancestors` propagates labels."""
        reach = (self.parents + sparse.eye_array(len(self.terms), dtype=bool)).tocsr()
        while (further := reach @ reach).nnz > reach.nnz:
            reach = further
        return reach

    @cached_property
    def depth(self) -> np.ndarray:
        """The fewest steps from each term up to a root."""
        from scipy.sparse.csgraph import dijkstra  # Slow to import, and only figures need it.

        roots = np.flatnonzero(np.diff(self.parents.indptr) == 0)
        steps = dijkstra(self.parents.T, indices=roots, unweighted=True, min_only=True)
        return np.asarray(steps, np.int32)

    def save(self, path: PathLike) -> None:
        # Fixed-width unicode would spend 1 kB on every title.
        titles = np.char.encode(np.asarray(self.titles, str), "utf-8")
        terms = np.asarray(self.terms, str)
        arrays = {"terms": terms, "titles": titles, "parents": self.parents}
        save_arrays(arrays | {"aspects": np.asarray(self.aspects, "U1")}, path)

    @classmethod
    def load(cls, path: PathLike) -> "Hierarchy":
        arrays = load_arrays(path)
        return cls(**arrays | {"titles": np.char.decode(arrays["titles"], "utf-8")})
