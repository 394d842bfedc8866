"""From a user's scores of pairs to log odds."""

import numpy as np
from scipy import sparse

from nonet.multilayer.network import MultilayerNetwork


def prior_odds(
    scores: sparse.csr_array, source: MultilayerNetwork, target: MultilayerNetwork
) -> sparse.csr_array:
    """Return log odds, as if half of all matches were drawn in proportion to the scores."""
    odds = scores.tocoo(copy=True)
    totals = scores.sum(axis=1)[odds.row] * scores.sum(axis=0)[odds.col]
    choices = np.maximum(source.sizes, target.sizes)[source.layer_of[odds.row]]
    odds.data = np.log1p(choices * odds.data / np.sqrt(totals))
    return odds.tocsr()
