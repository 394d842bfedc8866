"""pyMulSim's comparison, after MultiGlobAl: node2vec vectors, compared by their angle."""

import numpy as np

from nonet.graph.node2vec import node2vec
from nonet.multilayer.embeddings.vectors import Embedded, unit_rows
from nonet.multilayer.network import MultilayerNetwork
from nonet.seeds import derive_seed


def by_node2vec(source: MultilayerNetwork, target: MultilayerNetwork, seed: int) -> Embedded:
    """Each network is embedded on its own, so their coordinates agree only by accident."""

    def embed(network: MultilayerNetwork, name: str) -> np.ndarray:
        return unit_rows(node2vec(network.flat, seed=derive_seed(seed, "node2vec", name)))

    return Embedded(source, target, embed(source, "source"), embed(target, "target"), cosine=True)
