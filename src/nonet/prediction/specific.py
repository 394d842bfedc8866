"""The few terms that say most about a protein, without repeats along the hierarchy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nonet.dataset.dataset import Dataset

# A term with children that more of an aspect's labelled nodes have, such as "binding", is broad.
_BROAD_SHARE = 1 / 12
# A further term under an ancestor that is not broad says little that is new.
_SAME_BRANCH = 0.1
_CONTENDERS = 200


@dataclass(frozen=True)
class Specificity:
    data: Dataset

    @cached_property
    def is_specific(self) -> np.ndarray:
        hierarchy = self.data.hierarchy
        specific = hierarchy.parents.sum(0) == 0
        for aspect in np.unique(hierarchy.aspects):
            own = hierarchy.aspects == aspect
            labelled = np.count_nonzero(self.data.known.trusted @ own)
            specific |= own & (self.data.term_sizes <= _BROAD_SHARE * labelled) & ~hierarchy.is_root
        return specific

    def best(self, worth: np.ndarray, columns: np.ndarray, count: int) -> np.ndarray:
        """Return the places of up to `count` of the hierarchy's `columns`, the best first.

        Each is of the highest positive `worth` among those left, and a new branch is preferred.
        """
        worth = worth * self.is_specific[columns]
        places = np.argsort(-worth, kind="stable")[:_CONTENDERS]
        worth, above = worth[places], self.data.hierarchy.ancestors[columns[places]]
        reached = np.unique(above.indices)
        above = above[:, reached].toarray()
        implies = above[:, np.searchsorted(reached, columns[places])]
        branches = above[:, self.is_specific[reached]]
        chosen: list[int] = []
        while len(chosen) < count and worth.max(initial=0) > 0:
            chosen.append(best := int(worth.argmax()))
            worth[branches[:, branches[best]].any(1)] *= _SAME_BRANCH
            worth[implies[best] | implies[:, best]] = 0
        return places[chosen]

    def leaves(self, terms: np.ndarray) -> np.ndarray:
        """Mark those of `terms` that no other of them implies, and that are no root."""
        hierarchy = self.data.hierarchy
        return (hierarchy.ancestors[terms][:, terms].sum(0) == 1) & ~hierarchy.is_root[terms]
