"""The edges that a matching conserves, and the usual measures of them."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from nonet.multilayer.network import MultilayerNetwork


def conserved_network(
    source: MultilayerNetwork, target: MultilayerNetwork, match: np.ndarray
) -> MultilayerNetwork:
    """The source's nodes, with the edges whose ends' partners have an edge of the same relation."""
    rows = np.flatnonzero(match >= 0)
    to = sparse.csr_array(
        (np.ones(len(rows), bool), (rows, match[rows])), (len(source), len(target))
    )
    adjacency = {
        key: sparse.csr_array(matrix * (to @ target.adjacency[key] @ to.T)).sorted_indices()
        for key, matrix in source.adjacency.items()
    }
    return MultilayerNetwork(source.names, source.layers, source.layer_of, adjacency)


def conservation(
    source: MultilayerNetwork, target: MultilayerNetwork, match: np.ndarray
) -> dict[str, float]:
    """Edge correctness is the conserved share of all the source's edges, matched or not.

    S3 (Saraph and Milenković 2014) also charges for the target's edges between matched nodes.
    """
    conserved, images = conserved_network(source, target, match), match[match >= 0]
    kept, own, other = (
        int(ends.sum(dtype=float)) // 2
        for ends in (conserved.degrees, source.degrees, target.flat[images][:, images].data)
    )
    components = connected_components(conserved.flat, directed=False)[1]
    ends = np.bincount(components, conserved.degrees)
    return {
        "conserved_edges": kept,
        "edge_correctness": kept / max(1, own),
        "s3": kept / max(1, own + other - kept),
        "component_nodes": int((components == ends.argmax()).sum()) if kept else 0,
        "component_edges": int(ends.max()) // 2,
    }
