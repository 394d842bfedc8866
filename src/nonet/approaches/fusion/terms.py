"""The labels that experts are asked about: a term's own, and those of the terms around it."""

import numpy as np
from scipy import sparse

from nonet.approaches.fusion.linear import unit_rows
from nonet.graph.annotations import annotated
from nonet.graph.hierarchy import Hierarchy


class Terms:
    """The `trusted` annotations, read three ways for any columns of the hierarchy."""

    def __init__(self, trusted: sparse.csr_array, hierarchy: Hierarchy) -> None:
        self.hierarchy = hierarchy
        self.trusted = trusted
        self.labelled = annotated(trusted)
        self.implied = (trusted @ hierarchy.ancestors).tocsc()
        rarity = np.log((len(self.labelled) + 1) / np.maximum(self.implied.sum(0), 1))
        self._meaning = unit_rows(hierarchy.ancestors @ sparse.diags_array(rarity.astype("f")))
        self._used = np.unique(trusted.indices)
        self._direct = trusted[self.labelled].astype(np.float32)

    def likeness(self, some: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The cosine between terms' sets of ancestors, in which rare ones weigh more."""
        return (self._meaning[some] @ self._meaning[others].T).toarray()

    def channels(self, columns: np.ndarray) -> dict[str, np.ndarray]:
        """Return whether each labelled node has the term, it or a descendant, or one like it."""
        direct = self._direct[:, columns].toarray()
        if not self.hierarchy.parents.nnz:
            return {"term": direct}
        related = self._direct[:, self._used] @ self.likeness(self._used, columns) ** 4
        return {
            "term": direct,
            "implied": self.implied[:, columns].toarray()[self.labelled].astype(np.float32),
            "related": np.minimum(related, 1),
        }
