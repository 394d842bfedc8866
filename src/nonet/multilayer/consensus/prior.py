"""What scores such as sequence similarity say of a pair, where genes are lost and duplicated."""

import numpy as np
from scipy import sparse

from nonet.multilayer.network import UNMATCHED, MultilayerNetwork

# A hit with nine tenths of the best score counts half as much, and one with half of it hardly.
_SHARPNESS = 8
_NEGLIGIBLE = 0.02
_KNOWN_ODDS = 1000.0
# The share of matches that follow the scores, until it is fitted.
_TRUST = 0.8


def closeness_to_best(hits: sparse.coo_array) -> np.ndarray:
    """Each score over the best ones of its two nodes. It is 1 for a reciprocal best hit."""
    own, other = hits.max(axis=1).toarray()[hits.row], hits.max(axis=0).toarray()[hits.col]
    return np.sqrt((hits.data / own) * (hits.data / other))


class Prior:
    """`shares` says how likely each pair is, if matches follow the scores.

    A node's best hits divide at most one match between them, as a duplicated gene's copies do.
    `anchors` holds each source node's `known` match or reciprocal best hit, or `UNMATCHED`.
    """

    def __init__(
        self,
        source: MultilayerNetwork,
        target: MultilayerNetwork,
        scores: sparse.csr_array,
        known: np.ndarray,
        weight: float,
    ) -> None:
        self.known, self.weight = known, weight
        hits = scores.tocoo()
        free = ~np.isin(hits.row, known[:, 0]) & ~np.isin(hits.col, known[:, 1]) & (weight > 0)
        closeness = closeness_to_best(hits)
        is_best = free & (closeness == 1)
        votes = closeness**_SHARPNESS * (free + 1.0 * is_best)
        rivals = np.maximum(*(np.bincount(end, votes)[end] for end in hits.coords))
        shares = votes / rivals.clip(2)
        kept = (shares > _NEGLIGIBLE) | is_best
        self.shares = sparse.csr_array((shares[kept], (hits.row[kept], hits.col[kept])), hits.shape)
        self.shares.sort_indices()
        self._chance = self.shares.sum() / (source.sizes @ target.sizes)

        self.anchors = np.full(len(source), UNMATCHED)
        # Of tied hits, the first will do: the order of nodes is random.
        rows, first = np.unique(hits.row[is_best], return_index=True)
        columns, first = np.unique(hits.col[is_best][first], return_index=True)
        self.anchors[rows[first]], self.anchors[known[:, 0]] = columns, known[:, 1]

    def log_odds(self, match: np.ndarray | None = None) -> np.ndarray:
        """For each entry of `shares`, with as much trust in the scores as `match` bears out."""
        ratios, trust = self.shares.data / (self._chance or 1), _TRUST
        if match is not None:
            held = ratios[match[self.shares.tocoo().row] == self.shares.indices]
            trust = ((held / (1 + held)).sum() + 1) / (np.count_nonzero(match >= 0) + 2)
        return self.weight * np.log1p(ratios * trust / (1 - trust))

    def for_search(self) -> sparse.csr_array:
        """The log odds of all pairs, known ones included."""
        odds = self.shares.copy()
        odds.data = self.log_odds()
        certain = np.full(len(self.known), _KNOWN_ODDS), tuple(self.known.T)
        return (odds + sparse.csr_array(certain, odds.shape)).sorted_indices()
