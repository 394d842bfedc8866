"""How alike the surroundings of two networks' nodes are, which says more than who matches whom.

Links between matched nodes join the two networks into one. Two nodes are related if random walks
from them meet the same links more often than chance would have it, as in NetMF (Qiu et al. 2018).
Where links are lacking, nodes are compared by the shape of their neighbourhoods.
"""

import numpy as np
from scipy import sparse

from nonet.graphlets.triangles import edge_triangles
from nonet.multilayer.embeddings.vectors import layer_features, node_vectors, unit_rows
from nonet.multilayer.network import WEIGHT_CLASSES, MultilayerNetwork, ranks
from nonet.seeds import generator

_STEPS = 8
_CROSSING = 0.4  # The probability that a walk takes a sure link.
_LANDMARKS, _MOST_CELLS = 1024, 50_000_000
_DIMENSIONS = 256


class Relatedness:
    """`links` holds the probabilities of `(source, target)` pairs."""

    def __init__(
        self,
        source: MultilayerNetwork,
        target: MultilayerNetwork,
        links: sparse.csr_array,
        seed: int,
    ) -> None:
        networks = source, target
        # Links for a tenth of the nodes reach most others.
        reach = min(0.98, 10 * (links.data**2).sum() / min(map(len, networks)))
        contexts, weights = _contexts(*networks, links, seed)
        self._vectors = [
            np.hstack([reach**0.5 * context, (1 - reach) ** 0.5 * _roles(network)], dtype="float32")
            for network, context in zip(networks, np.split(contexts, [len(source)]), strict=True)
        ]
        # More is known of well connected nodes, and they take part in more.
        degrees = np.concatenate([ranks(network.degrees) for network in networks])
        self._weights = np.split(degrees**0.25 * weights**reach, [len(source)])

    def between(self, sources: slice, targets: slice) -> np.ndarray:
        """A table of values from about 0, for unrelated nodes, to 1."""
        cosines = self._vectors[0][sources] @ self._vectors[1][targets].T
        weighted = (cosines + 0.1) * self._weights[0][sources, None] * self._weights[1][targets]
        return np.logaddexp(0, 10 * weighted) / 11.001


def _contexts(
    source: MultilayerNetwork, target: MultilayerNetwork, links: sparse.csr_array, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Describe both networks' nodes by how often their walks end on a sample of the links.

    Also return a weight for each node: low if its description is faint, or fits many nodes.
    """
    within = sparse.block_diag([_steps(source), _steps(target)], format="csr")
    across = sparse.block_array([[None, links], [links.T, None]], format="csr")
    linked = across.sum(axis=1)[:, None]
    across = sparse.csr_array(across / linked.clip(1))
    walk = within * (1 - _CROSSING * linked.clip(max=1)) + across * _CROSSING
    walk = sparse.csr_array(walk, dtype=np.float32)

    pairs, waits = links.tocoo(), generator(seed, "landmarks").exponential(size=links.nnz)
    count = min(_LANDMARKS, _MOST_CELLS // len(linked))
    chosen = np.argsort(waits / pairs.data.clip(1e-9) ** 2)[:count]
    near = np.zeros((len(linked), len(chosen)), np.float32)
    for nodes in (pairs.row[chosen], len(source) + pairs.col[chosen]):
        near[nodes, np.arange(len(chosen))] = 1
    visits = np.zeros_like(near)
    for _ in range(_STEPS):
        near = walk @ near
        visits += near
    for part in np.split(visits, [len(source)]):
        part[:] = np.log1p(part / (4 * part.mean(axis=0) + 1e-12))
        part -= part.mean(axis=0)
    visits *= np.sqrt(pairs.data[chosen], dtype=np.float32)
    raw = visits @ np.linalg.eigh(visits.T @ visits)[1][:, -_DIMENSIONS:]
    vectors = unit_rows(raw)
    vectors = unit_rows(vectors + within @ vectors / 2)
    vectors = unit_rows(vectors + across @ vectors).astype(np.float32)
    others = vectors[:: 1 + len(vectors) // 500]
    crowding = ranks(np.logaddexp(0, 10 * (vectors @ others.T - 0.1)).mean(axis=1).round(4))
    return vectors, (ranks(np.linalg.norm(raw, axis=1).round(4)) / (1 + 5 * crowding)) ** 0.15


def _steps(network: MultilayerNetwork) -> sparse.csr_array:
    """A walk's probabilities. It favours heavy edges and those in triangles, and shuns hubs."""
    steps = sparse.csr_array(network.flat.shape)
    for relation, matrix in network.adjacency.items():
        matrix = matrix.astype(float)
        matrix.data *= (1 + edge_triangles(matrix)) ** 0.75
        matrix.data *= 0.5 + network.weight_classes(relation) / (WEIGHT_CLASSES - 1)
        degrees = np.diff(matrix.indptr).clip(1)
        matrix = matrix * degrees**-0.5
        # A relation counts for a node by the root of its degree, so that sparse ones have a say.
        steps += matrix * (np.sqrt(degrees) / matrix.sum(axis=1).clip(1e-9))[:, None]
    return sparse.csr_array(steps / steps.sum(axis=1).clip(1e-9)[:, None])


def _roles(network: MultilayerNetwork) -> np.ndarray:
    """Neighbourhood profiles as ranks, which compare between a dense network and a sparse one."""
    profiles = node_vectors(network, layer_features([network])[0])
    return unit_rows(np.apply_along_axis(ranks, 0, profiles.round(4)) - 0.5)
