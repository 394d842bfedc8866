"""Nodes that topology cannot tell apart."""

import numpy as np

from nonet.multilayer.network import MultilayerNetwork

_MOST_ROUNDS = 200  # Only long chains of nodes need more.


def lookalikes(network: MultilayerNetwork, unique: np.ndarray | None = None) -> np.ndarray:
    """Return a class for each node, by colour refinement from its layer; `unique` ones apart.

    Nodes that a symmetry exchanges share a class. The converse fails only in near-regular graphs.
    """
    rng = np.random.default_rng(0)
    colours = network.layer_of.astype(np.uint64)
    if unique is not None:
        colours[unique] = len(network.layers) + np.flatnonzero(unique)
    matrices = [matrix.astype(np.uint64) for matrix in network.adjacency.values()]
    for matrix, relation in zip(matrices, network.adjacency, strict=True):
        matrix.data += 2**20 * network.weight_classes(relation).astype(np.uint64) ** 3
    count = 0
    for _ in range(_MOST_ROUNDS):
        distinct, classes = np.unique(colours, return_inverse=True)
        if len(distinct) in (count, len(network)):
            break
        count = len(distinct)
        # Sums of random 64-bit codes, left to wrap around, stand for multisets of colours.
        codes = rng.integers(2**64, size=(len(matrices) + 1, count), dtype=np.uint64)[:, classes]
        colours = codes[-1] + sum(m @ code for m, code in zip(matrices, codes, strict=False))
    return classes
