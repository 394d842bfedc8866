"""The top network's node2vec vectors, as a feature block."""

import numpy as np

from nonet.features import Settings
from nonet.graph import node2vec as walks
from nonet.graph.non import NetworkOfNetworks
from nonet.io.arrays import Arrays
from nonet.seeds import derive_seed


def top_embedding(
    network: NetworkOfNetworks, *, node2vec: Settings, seed: int, threads: int = 1
) -> Arrays:
    adjacency = network.top.adjacency
    values = walks.node2vec(adjacency, **node2vec, seed=derive_seed(seed, "node2vec"))
    return {"values": values, "present": np.diff(adjacency.indptr) > 0}
