"""A list's genes in folds. Votes are kept by fold, so that any choice of folds is a sum."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

FOLDS = 5


@dataclass(frozen=True)
class Seeds:
    """The `nodes` of a list, each in one of `count` folds."""

    nodes: np.ndarray
    folds: np.ndarray
    count: int = FOLDS

    @classmethod
    def dealt(cls, nodes: np.ndarray, proteins: np.ndarray, rng: np.random.Generator) -> "Seeds":
        """Deal `nodes` out at random. Those of one protein stay together."""
        kind, kinds = pd.factorize(proteins)
        return cls(nodes, (rng.permutation(len(kinds)) % FOLDS)[kind])

    @classmethod
    def joined(cls, lists: Sequence["Seeds"]) -> "Seeds":
        """Put lists with equally many folds side by side, since wide products are quicker."""
        folds = [seeds.folds + at * seeds.count for at, seeds in enumerate(lists)]
        nodes = np.concatenate([seeds.nodes for seeds in lists])
        return cls(nodes, np.concatenate(folds), sum(seeds.count for seeds in lists))

    @cached_property
    def by_fold(self) -> np.ndarray:
        """`(folds, seeds)`, with 1 where the seed is in the fold."""
        return (self.folds == np.arange(self.count)[:, None]).astype(np.float32)

    def summed(self, rows: sparse.csr_array) -> np.ndarray:
        """Return `(folds, columns)`: the sum of each fold's seeds' rows."""
        return (rows[self.nodes].T @ self.by_fold.T).T
