"""Annotations as matrices: sparse, boolean, `(top nodes, hierarchy terms)`, not propagated."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from nonet.graph.hierarchy import Hierarchy
from nonet.graph.tasks import NEGATIVE, POSITIVE, UNKNOWN

if TYPE_CHECKING:
    import pandas as pd


class Annotations(NamedTuple):
    """The matrices of annotations with trusted evidence, with other evidence, and with NOT."""

    trusted: sparse.csr_array
    weak: sparse.csr_array
    negated: sparse.csr_array

    @property
    def listed(self) -> sparse.csr_array:
        """What is stated under any evidence."""
        return self.trusted + self.weak


def annotation_matrix(rows: "pd.DataFrame", nodes: int, hierarchy: Hierarchy) -> sparse.csr_array:
    where = (rows["node"].to_numpy(np.int32), hierarchy.index(rows["term"].to_numpy(str)))
    shape = (nodes, len(hierarchy.terms))
    return sparse.csr_array((np.ones(len(rows), bool), where), shape=shape)


def by_evidence(annotations: "pd.DataFrame", nodes: int, hierarchy: Hierarchy) -> Annotations:
    trusted, negated = annotations["trusted"], annotations["negated"]
    return Annotations(
        annotation_matrix(annotations[trusted & ~negated], nodes, hierarchy),
        annotation_matrix(annotations[~trusted & ~negated], nodes, hierarchy),
        annotation_matrix(annotations[negated], nodes, hierarchy),
    )


def annotated(matrix: sparse.csr_array) -> np.ndarray:
    """Return the nodes that have an annotation."""
    return np.flatnonzero(np.diff(matrix.indptr))


def only_rows(matrix: sparse.csr_array, keep: np.ndarray) -> sparse.csr_array:
    """Return `matrix` with the rows outside the mask `keep` emptied."""
    return sparse.csr_array(sparse.diags_array(keep, dtype=bool) @ matrix)


def only_columns(matrix: sparse.csr_array, keep: np.ndarray) -> sparse.csr_array:
    """Return `matrix` with the columns outside the mask `keep` emptied."""
    return sparse.csr_array(matrix @ sparse.diags_array(keep, dtype=bool))


def term_labels(
    matrix: sparse.csr_array, hierarchy: Hierarchy, terms: np.ndarray, propagate: bool = False
) -> np.ndarray:
    """Label each row POSITIVE if it has the term, and NEGATIVE if it lacks it.

    A row that has only a descendant is POSITIVE if labels `propagate`, and otherwise UNKNOWN.
    """
    columns = hierarchy.index(terms)
    labels = np.full((matrix.shape[0], len(columns)), NEGATIVE, np.int8)
    labels[(matrix @ hierarchy.ancestors[:, columns]).nonzero()] = (
        POSITIVE if propagate else UNKNOWN
    )
    labels[matrix[:, columns].nonzero()] = POSITIVE
    return labels
