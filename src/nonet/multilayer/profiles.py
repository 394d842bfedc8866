"""What each node's neighbourhood looks like, in numbers that compare between networks."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from nonet.graphlets.triangles import edge_triangles

_CLASSES = 8
WIDTH = 8 * _CLASSES


def neighbourhood_profiles(graphs: Sequence[sparse.csr_array]) -> list[np.ndarray]:
    """Return `WIDTH` features for each node of each graph, on one scale.

    Sixteen count a node's edges by the degree at their far end and by the triangles that they
    close. The others are the means of those one, two and three steps away.
    """
    graphs = [graph.sorted_indices() for graph in graphs]
    degrees = [np.diff(graph.indptr) for graph in graphs]
    far_degrees = [degree[graph.indices] for degree, graph in zip(degrees, graphs, strict=True)]
    triangles = [edge_triangles(graph) for graph in graphs]
    levels = _levels(far_degrees), _levels(triangles)
    profiles = []
    for graph, degree, *values in zip(graphs, degrees, far_degrees, triangles, strict=True):
        owners = np.repeat(np.arange(len(degree)), degree)
        classes = [
            np.bincount(owners, np.clip((value - low) / (high - low), 0, 1), len(degree))
            for value, edges in zip(values, levels, strict=True)
            for low, high in pairwise(edges)
        ]
        rings = [np.sqrt(np.column_stack(classes))]
        for _ in range(3):
            rings.append((graph != 0) @ rings[-1] / degree.clip(1)[:, None])
        profiles.append(np.hstack(rings, dtype=np.float32))
    return profiles


def _levels(values: list[np.ndarray]) -> np.ndarray:
    """Rising thresholds that split the values evenly. All values pass the first."""
    pooled = np.concatenate(values)
    quantiles = np.quantile(pooled if len(pooled) else [0], np.linspace(0, 0.98, _CLASSES))
    steps = np.arange(_CLASSES) / 2
    return np.concatenate([[-1], np.maximum.accumulate(quantiles - steps) + steps])
