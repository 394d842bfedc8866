"""The terms and the nodes on which approaches are compared."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from nonet.dataset.dataset import Dataset
from nonet.errors import InputError
from nonet.features import Settings
from nonet.graph.annotations import only_columns


@dataclass(frozen=True)
class Benchmark:
    """`trusted` holds the annotations of one aspect. `tested` marks nodes, and `chosen` terms.

    `sizes` counts each term's tested proteins, of which a chosen term has the `least` or more.
    """

    trusted: sparse.csr_array
    tested: np.ndarray
    sizes: np.ndarray
    chosen: np.ndarray
    least: int

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> "Benchmark":
        """Curated data are tested on the nodes that every approach can see, as in the paper.

        A user's data are tested on every labelled node, however few hold a network.
        """
        labels, hierarchy = settings["labels"], data.hierarchy
        trusted = only_columns(data.known.trusted, hierarchy.in_aspect(labels["aspect"]))
        tested = np.diff(trusted.indptr) > 0
        if data.curated and data.with_inner.any():
            tested &= data.with_inner
        # Genes for one protein, such as the histones, are one case.
        nodes = np.flatnonzero(tested)
        cases = trusted[nodes[np.unique(data.proteins[nodes], return_index=True)[1]]]
        implied = (cases @ hierarchy.ancestors).sum(0)
        sizes = implied if labels["propagate"] else cases.sum(0)
        if data.curated:
            least = labels["min_positives"]
            chosen = (sizes >= least) & ~hierarchy.is_root
            if labels["terms"]:
                chosen = _listed(labels["terms"], hierarchy.terms, chosen, sizes)
        else:
            least = 1 if data.exclusive else settings["own"]["min_label_size"]
            chosen = np.minimum(sizes, cases.shape[0] - implied) >= least
        return cls(trusted, tested, sizes, chosen, least)

    def check(self, data: Dataset) -> None:
        if self.chosen.any():
            return
        if data.curated:
            raise InputError(
                f"No GO term is usable: none annotates {self.least} of the "
                f"{data.with_inner.sum():,} proteins that have a structure; the most is "
                f"{self.sizes[~data.hierarchy.is_root].max(initial=0)}. Lower "
                "`labels.min_positives`, widen `labels.evidence` or set `labels.propagate`."
            )
        raise InputError(
            f"No label can be tested. One needs {self.least} nodes that have it, and {self.least} "
            "labelled nodes that lack it (`own.min_label_size`)."
        )


def _listed(
    listed: list[str], terms: np.ndarray, usable: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    for term in listed:
        if term not in terms:
            raise InputError(f"`labels.terms`: `{term}` is no term of the ontology.")
        if term not in terms[usable]:
            raise InputError(
                f"`labels.terms`: {term} annotates {sizes[terms == term][0]} of the tested "
                "proteins. A term must be below the root of `labels.aspect`, and annotate "
                "`labels.min_positives` of them."
            )
    return np.isin(terms, listed)
