"""Methods that embed both networks' nodes, compare the vectors, and match layer by layer."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from nonet.multilayer.network import UNMATCHED, MultilayerNetwork
from nonet.multilayer.profiles import neighbourhood_profiles

# A NumPy array or a torch tensor.
Vectors: TypeAlias = Any


class Embedded(NamedTuple):
    """Two networks with a vector for each node: non-negative, or of length 1 if `cosine`."""

    source: MultilayerNetwork
    target: MultilayerNetwork
    source_vectors: np.ndarray
    target_vectors: np.ndarray
    cosine: bool = False
    kinship: None = None

    def similarity(self, sources: slice, targets: slice) -> np.ndarray:
        first, second = self.source_vectors[sources], self.target_vectors[targets]
        if self.cosine:
            return (1 + np.einsum("ik,jk->ij", first, second).clip(-1, 1)) / 2
        return jaccard(first, second)

    def match(self, complete: bool = True) -> np.ndarray:
        """Similarities cannot tell that a node has no partner, so this is always complete."""
        match = np.full(len(self.source), UNMATCHED)
        for own, other in zip(self.source.spans, self.target.spans, strict=True):
            rows, columns = linear_sum_assignment(self.similarity(own, other), maximize=True)
            match[own.start + rows] = other.start + columns
        return match

    def score(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        pairs = zip(sources, targets, strict=True)
        return np.array(
            [self.similarity(slice(i, i + 1), slice(j, j + 1)).item() for i, j in pairs]
        )


def jaccard(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For all pairs of non-negative rows, the sum of minima over the sum of maxima."""
    # The minima and the maxima add up to both rows' sums, and differ by the L1 distance.
    distance = cdist(first, second, "cityblock")
    maxima = (first.sum(axis=1, dtype=float)[:, None] + second.sum(axis=1, dtype=float)) + distance
    distance *= 2
    distance /= maxima.clip(1e-12, out=maxima)
    return np.subtract(1, distance, out=distance).clip(0, 1, out=distance)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def layer_graphs(network: MultilayerNetwork) -> list[sparse.csr_array]:
    """Return each layer's edges together with its interlayer edges, over all nodes."""
    if len(network.layers) == 1:
        return [matrix.astype(np.float32) for matrix in network.adjacency.values()]
    empty = sparse.csr_array(network.flat.shape, dtype=np.float32)
    return [
        sum((matrix for key, matrix in network.adjacency.items() if layer in key[1:]), empty)
        for layer in range(len(network.layers))
    ]


def layer_features(networks: Sequence[MultilayerNetwork]) -> list[np.ndarray]:
    """Return each network's `(layers, nodes, 64)` initial features."""
    if len(networks[0].layers) > 1:  # A node's neighbourhood reaches into the other layers.
        profiles = neighbourhood_profiles([network.flat for network in networks])
        return [np.stack([profile] * len(networks[0].layers)) for profile in profiles]
    by_layer = map(neighbourhood_profiles, zip(*map(layer_graphs, networks), strict=True))
    return [np.stack(profiles) for profiles in zip(*by_layer, strict=True)]


def node_vectors(network: MultilayerNetwork, by_layer: Vectors) -> Vectors:
    """From `(layers, nodes, width)`, keep a node's own layer, or join all of a multiplex's."""
    if len(network.layers) == 1:
        return by_layer.swapaxes(0, 1).reshape(len(network), -1)
    return by_layer[network.layer_of, np.arange(len(network))]


def by_features(source: MultilayerNetwork, target: MultilayerNetwork, seed: int) -> Embedded:
    """The input of the GIN, with no network and no training."""
    own, other = layer_features([source, target])
    return Embedded(source, target, node_vectors(source, own), node_vectors(target, other))
