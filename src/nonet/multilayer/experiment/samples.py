"""Small networks to test on: generated, or drawn from a large one."""

import networkx as nx
import numpy as np

from nonet.errors import InputError
from nonet.multilayer.network import MultilayerNetwork, Relation


def generated(
    n: int, m: int, p: float, q: float, z: float, rng: np.random.Generator
) -> MultilayerNetwork:
    """Two extended Barabási–Albert layers, and `z` percent as many random edges between them."""
    edges = {}
    for layer in range(2):
        graph = nx.extended_barabasi_albert_graph(n, m, p, q, seed=int(rng.integers(2**32)))
        edges[Relation(str(layer + 1), layer, layer)] = np.array(graph.edges) + layer * n
    count = min(n * n, round(z / 100 * sum(map(len, edges.values()))))
    first, second = np.divmod(rng.choice(n * n, count, replace=False), n)
    edges[Relation("1–2", 0, 1)] = np.column_stack([first, n + second])
    names = np.array([f"{letter}{number}" for letter in "AB" for number in range(n)], object)
    return MultilayerNetwork.from_edges(names, ("1", "2"), np.repeat([0, 1], n), edges)


def subnetwork(network: MultilayerNetwork, n: int, rng: np.random.Generator) -> MultilayerNetwork:
    """Return `n` nodes of each layer, grown by random neighbours from a random node."""
    if network.sizes.min() < n:
        raise InputError(f"A layer has {network.sizes.min()} nodes, fewer than the {n} to draw.")
    chosen = np.zeros(len(network), bool)
    for _ in range(n * len(network.layers)):
        counts = np.bincount(network.layer_of[chosen], minlength=len(network.layers))
        free = ~chosen & (counts < n)[network.layer_of]
        adjacent = free & (network.flat @ chosen > 0)
        chosen[rng.choice(np.flatnonzero(adjacent if adjacent.any() else free))] = True
    return network.select(np.flatnonzero(chosen))
