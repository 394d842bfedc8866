"""Noisy copies of a network."""

from dataclasses import replace

import numpy as np

from nonet.multilayer.network import MultilayerNetwork


def rewired(
    network: MultilayerNetwork, share: float, rng: np.random.Generator, *, anywhere: bool = False
) -> MultilayerNetwork:
    """Delete `share` of each layer's and of the interlayer edges, and add as many at random.

    New edges join nodes that had an edge of their kind, or any of the layer's nodes if `anywhere`.
    """
    edges = {}
    for relation, old in network.edges().items():
        nodes = np.arange(len(network)) if anywhere else np.unique(old)
        first, second = (nodes[network.layer_of[nodes] == layer] for layer in relation[1:])
        count, cells = round(share * len(old)), len(first) * len(second)
        # Half of the cells are mirror images, and some are edges already.
        drawn = rng.choice(cells, min(cells, 3 * (len(old) + count) + len(first) + 999), False)
        pairs = np.column_stack(
            [first[drawn // max(1, len(second))], second[drawn % max(1, len(second))]]
        )
        key = np.array([len(network), 1])
        new = pairs[(pairs[:, 0] < pairs[:, 1]) & ~np.isin(pairs @ key, old @ key)][:count]
        edges[relation] = np.concatenate([rng.permutation(old)[len(new) :], new])
    return network.with_edges(edges)


def overlapping(
    first: MultilayerNetwork, second: MultilayerNetwork, share: float, rng: np.random.Generator
) -> list[MultilayerNetwork]:
    """Sample two networks on the same nodes, so that each sample has this `share` in common.

    Nodes that are left without an edge are dropped, as from a list of edges.
    """
    order, size = rng.permutation(len(first)), int(len(first) / (2 - share))
    samples = first.select(np.sort(order[:size])), second.select(np.sort(order[-size:]))
    return [sample.select(np.flatnonzero(sample.degrees)) for sample in samples]


def disguised(
    network: MultilayerNetwork, rng: np.random.Generator
) -> tuple[MultilayerNetwork, np.ndarray]:
    """Return the network with new names in a new order, and where each node has gone."""
    order = network.random_order(rng)
    names = np.array([f"n{number}" for number in range(len(network))], object)
    return replace(network.select(order), names=names), np.argsort(order)
