"""The first aggregation of DiffPool and of the NoN-GCN, which no weight affects."""

import numpy as np
from scipy import sparse

from nonet.features import Settings
from nonet.graph.non import NetworkOfNetworks
from nonet.io.arrays import Arrays
from nonet.seeds import generator


def gcn_matrix(adjacency: sparse.csr_array) -> sparse.csr_array:
    """Return D^-1/2 (A + I) D^-1/2, where D holds the degrees of A + I."""
    looped = adjacency + sparse.eye_array(adjacency.shape[0], dtype=bool, format="csr")
    degrees = np.diff(looped.indptr)
    scale = degrees.astype(np.float32) ** -0.5
    values = scale[looped.indices]
    values *= np.repeat(scale, degrees)
    return sparse.csr_array((values, looped.indices, looped.indptr), shape=looped.shape)


def node_features(counts: np.ndarray, level: int, settings: Settings, seed: int) -> np.ndarray:
    """Return a level's initial features, with mean 0 and variance 1 over its nodes."""
    if settings["kind"] == "random":
        shape = len(counts), settings["random_width"]
        return generator(seed, "initial features", level).standard_normal(shape, np.float32)
    values = np.log1p(counts, dtype=np.float32)
    if len(values):
        values -= values.mean(0, dtype=np.float64).astype(np.float32)
        spread = np.sqrt(np.square(values).mean(0, dtype=np.float64)).astype(np.float32)
        values /= np.where(spread > 1e-5, spread, np.inf)
    return values


def diffpool_inputs(
    non: NetworkOfNetworks,
    l1_gdv: Arrays,
    *,
    initial_features: Settings,
    seed: int,
    threads: int = 1,
) -> Arrays:
    """Return for each inner node its neighbours' mean features, its own, and a one."""
    own = node_features(l1_gdv["counts"], 1, initial_features, seed)
    adjacency = non.inner.adjacency
    around = adjacency @ own
    around /= np.maximum(np.diff(adjacency.indptr), 1)[:, None]
    return {"features": np.hstack([around, own, np.ones((len(own), 1), np.float32)])}


def gcn_inputs(
    network: NetworkOfNetworks,
    non: NetworkOfNetworks,
    l1_gdv: Arrays,
    l2_gdv: Arrays,
    *,
    initial_features: Settings,
    seed: int,
    threads: int = 1,
) -> Arrays:
    """Return what the first layer's weights multiply in equations 3 (`top`) and 4 (`inner`)."""
    inner = node_features(l1_gdv["counts"], 1, initial_features, seed)
    top = node_features(l2_gdv["counts"], 2, initial_features, seed)
    offsets, parent = non.inner_offsets, non.inner.parent
    shares = (1 / np.diff(offsets)[parent]).astype(np.float32)
    mean = sparse.csr_array((shares, np.arange(len(inner)), offsets), shape=(len(top), len(inner)))
    summaries = mean @ inner
    inner += top[parent]
    return {
        "top": gcn_matrix(network.top.adjacency) @ (top + summaries),
        "inner": gcn_matrix(non.inner.adjacency) @ inner,
        "offsets": offsets,
    }
