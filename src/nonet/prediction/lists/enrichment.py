"""The terms that a list has more often than chance would give."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import gammaln

from nonet.dataset.dataset import Dataset
from nonet.io.arrays import Arrays

LEAST_TERM, MOST_FDR = 3, 0.05
_TAIL = 60


def term_arrays(data: Dataset) -> Arrays:
    """Return the terms of each node, under any evidence and with all that they imply."""
    hierarchy = data.hierarchy
    implied = data.known.listed @ hierarchy.ancestors
    kept = np.flatnonzero((implied.sum(0) >= LEAST_TERM) & ~hierarchy.is_root)
    # Of terms with the same genes, the most specific comes first.
    kept = kept[np.argsort(-np.diff(hierarchy.ancestors.indptr)[kept], kind="stable")]
    names = np.array([hierarchy.terms[kept], hierarchy.titles[kept], hierarchy.aspects[kept]])
    text = "\0".join(names.ravel().tolist()).encode()
    return {"members": implied[:, kept], "names": np.frombuffer(text, np.uint8)}


class Terms:
    def __init__(self, arrays: Arrays) -> None:
        self.members: sparse.csr_array = arrays["members"]
        count = self.members.shape[1]
        names = np.array(arrays["names"].tobytes().decode().split("\0")[: 3 * count], object)
        self.names = names.reshape(3, count)
        self.is_annotated = np.diff(self.members.indptr) > 0
        self.sizes = np.bincount(self.members.indices, minlength=count)

    def enriched(
        self, genes: np.ndarray, negatives: np.ndarray | None, symbols: Any
    ) -> pd.DataFrame:
        """Test each term on the annotated genes, against the negatives or all annotated nodes."""
        genes = genes[self.is_annotated[genes]]
        own, sizes, total = self.members[genes].tocsc(), self.sizes, self.is_annotated.sum()
        shared = np.diff(own.indptr)
        if negatives is not None:
            sizes = shared + self.members[negatives].sum(0)
            total = len(genes) + self.is_annotated[negatives].sum()
        tested = np.flatnonzero((shared > 0) & (shared * total > sizes * len(genes)))
        logs = log_upper_tail(shared[tested], sizes[tested], len(genes), total)
        order = np.argsort(logs, kind="stable")
        terms, p_values = tested[order], np.exp(logs[order])
        # Benjamini and Hochberg's, over all terms, also those that the list lacks.
        fdr = p_values * (sizes > 0).sum() / np.arange(1, len(terms) + 1)
        fdr = np.minimum.accumulate(fdr[::-1])[::-1]
        found = (fdr <= MOST_FDR) & (shared[terms] > 1)
        terms, listed = terms[found], symbols[genes[own.indices]].tolist()
        return pd.DataFrame(
            dict(zip(("term", "term_name", "aspect"), self.names[:, terms], strict=True))
            | {
                "shared": shared[terms],
                "term_size": sizes[terms],
                "fold_enrichment": shared[terms] * total / (sizes[terms] * len(genes)),
                "p_value": p_values[found],
                "fdr": fdr[found],
                "genes": [", ".join(listed[own.indptr[t] : own.indptr[t + 1]]) for t in terms],
            }
        )


def log_upper_tail(shared: np.ndarray, sizes: np.ndarray, drawn: int, total: int) -> np.ndarray:
    """Return the log of the hypergeometric chance of `shared` or more, which are above the mean.

    Importing scipy.stats takes longer than the whole of a ranking.
    """

    def log_ways(n: np.ndarray | int, k: np.ndarray | int) -> np.ndarray:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    first = log_ways(sizes, shared) + log_ways(total - sizes, drawn - shared)
    # Each further term follows from the one before. They fade within a few standard deviations.
    k = shared + np.arange(min(drawn, _TAIL + 3 * int(drawn**0.5)), dtype=float)[:, None]
    ratios = np.maximum(sizes - k, 0) * np.maximum(drawn - k, 0)
    ratios /= (k + 1) * (total - sizes - drawn + k + 1)
    return first - log_ways(total, drawn) + np.log1p(ratios.cumprod(0).sum(0))
