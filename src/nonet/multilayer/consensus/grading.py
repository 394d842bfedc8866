"""A network's edges in one list, each graded by its weight and by how surprising it is."""

import numpy as np
from scipy import sparse, special

from nonet.graphlets.triangles import edge_triangles
from nonet.multilayer.consensus.symmetry import lookalikes
from nonet.multilayer.network import WEIGHT_CLASSES, MultilayerNetwork

_BOUNDS = np.array([0.7, 1.2, 2, 3.2, 5])  # Between levels of surprise.
_LEVELS = len(_BOUNDS) + 1


class GradedNetwork:
    """Each edge is listed from both ends, by `owners`. `kinds` are shared by nodes that look alike.

    The nodes that are `unique` have a kind of their own.
    """

    def __init__(self, network: MultilayerNetwork, unique: np.ndarray) -> None:
        self.network, self.kinds = network, lookalikes(network, unique)
        matrices = list(network.adjacency.values())
        self.degrees = np.column_stack([np.diff(matrix.indptr) for matrix in matrices])
        owners, neighbours = np.hstack([matrix.tocoo().coords for matrix in matrices])
        order = np.argsort(owners, kind="stable")
        self.owners, self.neighbours = owners[order], neighbours[order]
        self.relations = np.repeat(np.arange(len(matrices)), self.degrees.sum(axis=0))[order]
        ends = self.degrees.cumsum().reshape(self.degrees.shape)
        self.starts = np.column_stack([ends[:, 0] - self.degrees[:, 0], ends])

        self.surprises = surprises(network.flat)[self.owners, self.neighbours]
        levels = np.searchsorted(_BOUNDS, self.surprises)
        sizes = np.bincount(levels, minlength=_LEVELS)
        self.level_means = np.bincount(levels, self.surprises, _LEVELS) / sizes.clip(1)
        self.classes = WEIGHT_CLASSES if network.weights else 1
        classes = np.concatenate([network.weight_classes(key) for key in network.adjacency])
        self.grades = levels * self.classes + classes[order]
        self.shape = len(matrices), _LEVELS * self.classes
        self.cells = self.relations * self.shape[1] + self.grades

    def count(self, entries: np.ndarray) -> np.ndarray:
        """Count entries as edges, by relation, level of surprise and class of weight."""
        counts = np.bincount(self.cells[entries], minlength=np.prod(self.shape))
        return counts.reshape(-1, _LEVELS, self.classes) / 2

    def among(self, chosen: np.ndarray) -> np.ndarray:
        """Which entries join two `chosen` nodes."""
        return chosen[self.owners] & chosen[self.neighbours]

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Add up the entries' `values` for each node."""
        return np.bincount(self.owners, values, len(self.network))


def surprises(graph: sparse.csr_array) -> sparse.csr_array:
    """How much each edge tells, in nats, to one who knows the others.

    An edge between two small nodes tells much. One in a clique tells little: any other clique of
    that size would conserve it too.
    """
    graph = graph.sorted_indices()
    degrees, triangles = np.diff(graph.indptr), edge_triangles(graph)
    products = np.repeat(degrees, degrees) * degrees[graph.indices].astype(float)
    alone = 1 + np.log1p(graph.nnz / products)
    closure = (triangles + 0.5) / np.sqrt(products)
    expected = (special.entr(closure) + special.entr(1 - closure)) / closure
    share = 2 / (2 + triangles)  # A node's first edges into a cluster say which cluster it is in.
    values = share * alone + (1 - share) * np.minimum(expected, alone)
    return sparse.csr_array((values, graph.indices, graph.indptr), graph.shape)
