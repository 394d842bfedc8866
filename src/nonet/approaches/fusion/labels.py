"""The labels that experts are asked about: a term's own, and those of the terms around it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.features.similarity import scaled_columns, unit_rows
from nonet.features.views import Views
from nonet.graph.annotations import Annotations
from nonet.graph.hierarchy import Hierarchy

_LEAST_LIKENESS, _COMMON_WORD = 0.4, 0.03
_TERMS_A_BATCH = 512


@dataclass(frozen=True)
class Labels:
    """Each of `channels` is sparse and `(terms, nodes)`; the first marks the terms' positives.

    Only the nodes that `labelled` marks can be negatives. `counts` holds the log of how many
    annotations each node has. A node's column depends on no other node's annotations.
    """

    channels: tuple[sparse.csr_array, ...]
    labelled: np.ndarray
    counts: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        positives: sparse.csr_array,
        annotations: sparse.csr_array,
        likeness: sparse.csr_array,
    ) -> "Labels":
        """Take `(nodes, terms)` positives, the annotations behind them, and `term_likeness`."""
        channels = [_by_term(positives)]
        if likeness.nnz:
            alike = likeness @ _by_term(annotations)
            np.minimum(alike.data, 1, out=alike.data)
            channels.append(alike)
        counts = np.diff(annotations.indptr)
        logs = np.log(np.maximum(counts, 1), dtype=np.float32)
        return cls(tuple(channels), counts > 0, logs)

    def with_channel(self, held: sparse.csr_array) -> "Labels":
        """Add `(nodes, terms)` labels to ask the experts about."""
        return replace(self, channels=(*self.channels, _by_term(held)))

    @property
    def positives(self) -> sparse.csr_array:
        return self.channels[0]

    @property
    def base(self) -> np.ndarray:
        """The log-odds of each term among the labelled nodes.

        With a pseudocount, lifts would be lowest in the folds that hide the most positives.
        """
        sizes = self.positives @ self.labelled.astype(np.float32)
        odds = np.maximum(sizes, 0.5) / np.maximum(self.labelled.sum() - sizes, 0.5)
        return np.log(odds).astype(np.float32)


def _by_term(held: sparse.csr_array) -> sparse.csr_array:
    """Transpose to float32, without the sorting that `astype` does."""
    rows = held.T.tocsr()
    return sparse.csr_array((rows.data.astype(np.float32), rows.indices, rows.indptr), rows.shape)


def forecast_labels(
    views: Views,
    known: Annotations,
    implies: sparse.csr_array,
    likeness: sparse.csr_array,
    mapped: np.ndarray,
) -> Labels:
    """Return all that is listed, under any evidence, of the terms in the columns of `implies`.

    Under cross-validation an inferred annotation may be a copy of a hidden one. It cannot be a copy
    of one that is still to be made. If the `views` lack `annotations`, only trusted ones count.
    """
    inferred = any("annotations" in view.sources for view in views.values())
    listed = known.listed if inferred else known.trusted
    labels = Labels.of(listed @ implies, listed, likeness).with_channel(known.trusted @ implies)
    return Labels(labels.channels, mapped)


def term_likeness(hierarchy: Hierarchy, columns: np.ndarray) -> sparse.csr_array:
    """Return `(columns, all terms)` weights that fall fast as two terms have less in common.

    They come from the cosine of the sets of ancestors, or of the words in the names if that is
    higher. A rare ancestor or word weighs more. Terms without a hierarchy are like nothing.
    """
    shape = (len(columns), len(hierarchy.terms))
    if not (hierarchy.parents.nnz and len(columns)):
        return sparse.csr_array(shape, dtype=np.float32)
    words = pd.Series(hierarchy.titles).str.lower().str.findall(r"\w\w+").explode().dropna()
    where = words.index, pd.factorize(words)[0]
    named = sparse.csr_array((np.ones(len(words), bool), where), (shape[1], len(words)))
    by_ancestors = _cosines(hierarchy.ancestors, ~hierarchy.is_root, columns)
    return by_ancestors.maximum(_cosines(named, named.sum(0) <= _COMMON_WORD * shape[1], columns))


def _cosines(has: sparse.csr_array, counted: np.ndarray, columns: np.ndarray) -> sparse.csr_array:
    rarity = np.log(has.shape[0] / np.maximum(has.sum(0), 1)) * counted
    meaning = unit_rows(scaled_columns(has.astype(np.float32), rarity))
    others, parts = meaning.T.tocsr(), []
    for start in range(0, len(columns), _TERMS_A_BATCH):
        cosines = meaning[columns[start : start + _TERMS_A_BATCH]] @ others
        cosines.data[cosines.data < _LEAST_LIKENESS] = 0
        cosines.eliminate_zeros()
        parts.append(cosines.power(4))
    return sparse.vstack(parts, format="csr")
