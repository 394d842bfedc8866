"""From scores of pairs to a one-to-one matching."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from nonet.multilayer.network import UNMATCHED, MultilayerNetwork


def best_matching(scores: sparse.csr_array) -> np.ndarray:
    """Return each row's column or `UNMATCHED`, for the largest sum of the positive `scores`."""
    # Whole numbers, as the solver can cycle on rounding errors. A column a row means no match.
    gains = scores.astype(float)
    gains.data = np.rint(gains.data * (1e4 / gains.data.max(initial=1e-9))) + 1
    padded = sparse.hstack([gains, sparse.eye_array(scores.shape[0])], format="csr")
    match = min_weight_full_bipartite_matching(padded, maximize=True)[1].astype(np.int64)
    return np.where(match < scores.shape[1], match, UNMATCHED)


def filled(match: np.ndarray, source: MultilayerNetwork, target: MultilayerNetwork) -> np.ndarray:
    """Pair the nodes left over by degree, until one network's layer has none left."""
    match, free = match.copy(), np.ones(len(target), bool)
    free[match[match >= 0]] = False
    for own, other in zip(source.spans, target.spans, strict=True):
        rows = _by_degree(source, own.start + np.flatnonzero(match[own] < 0))
        columns = _by_degree(target, other.start + np.flatnonzero(free[other]))
        match[rows[: len(columns)]] = columns[: len(rows)]
    return match


def _by_degree(network: MultilayerNetwork, nodes: np.ndarray) -> np.ndarray:
    return nodes[np.argsort(network.degrees[nodes], kind="stable")]
