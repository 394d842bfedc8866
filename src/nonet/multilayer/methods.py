"""The methods that compare two networks, behind one interface."""

import pkgutil
from dataclasses import replace
from typing import Protocol

import numpy as np
from scipy import sparse

from nonet.errors import InputError
from nonet.multilayer.network import MultilayerNetwork
from nonet.seeds import generator

# Methods are imported when asked for: torch and numba cost seconds and hundreds of megabytes.
_EMBEDDINGS = {
    "gin": "nonet.multilayer.embeddings.gin:by_gin",
    "node2vec": "nonet.multilayer.embeddings.walks:by_node2vec",
    "features": "nonet.multilayer.embeddings.vectors:by_features",
}
METHODS = ("consensus", *_EMBEDDINGS)


class Comparison(Protocol):
    @property
    def kinship(self) -> str | None:
        """How `consensus` finds the networks to be related."""

    def match(self, complete: bool = False) -> np.ndarray:
        """Each source node's target, or `UNMATCHED`. If `complete`, as many as can be have one."""

    def score(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """For each pair, its probability by `consensus`, and its similarity by other methods."""

    def similarity(self, sources: slice, targets: slice) -> np.ndarray:
        """A table of values between 0 and 1, for nodes of one layer."""


def compare(
    source: MultilayerNetwork,
    target: MultilayerNetwork,
    method: str,
    *,
    known: np.ndarray | None = None,
    prior: sparse.csr_array | None = None,
    prior_weight: float = 1,
    effort: float = 1,
    seed: int = 0,
    threads: int | None = None,
) -> Comparison:
    """Run `method` on networks that come from `comparable`."""
    if method not in METHODS:
        raise InputError(f"There is no method `{method}`. Choose one of {', '.join(METHODS)}.")
    if method == "consensus":
        from nonet.multilayer.consensus.method import Consensus
        from nonet.multilayer.consensus.prior import Prior

        known = np.zeros((0, 2), int) if known is None else known
        scores = sparse.csr_array((len(source), len(target))) if prior is None else prior
        evidence = Prior(source, target, scores, known, prior_weight)
        return Consensus(source, target, evidence, effort=effort, seed=seed, threads=threads)
    if known is not None or prior is not None:
        raise InputError(f"`{method}` uses neither known matches nor a prior; `consensus` does.")
    return pkgutil.resolve_name(_EMBEDDINGS[method])(source, target, seed)


def comparable(
    source: MultilayerNetwork, target: MultilayerNetwork, seed: int
) -> tuple[MultilayerNetwork, MultilayerNetwork]:
    """Give both networks the same relations, and orders that say nothing of the nodes' names."""
    if source.layout != target.layout:
        raise InputError(
            f"The layers differ: the source has {source.layout}, the target {target.layout}. "
            "Both need the same layers, named alike. --layout single merges all layers, and "
            "--layout and --columns correct a wrong reading."
        )
    if len(source.layers) == len(source.adjacency) == 1:
        adjacency, weights = (
            dict(zip(source.adjacency, matrices.values(), strict=False))
            for matrices in (target.adjacency, target.weights)
        )
        target = replace(target, layers=source.layers, adjacency=adjacency, weights=weights)
    relations = sorted({*source.adjacency, *target.adjacency})

    def prepared(network: MultilayerNetwork, name: str) -> MultilayerNetwork:
        empty = sparse.csr_array((len(network), len(network)), dtype=bool)
        whole = replace(network, adjacency={r: network.adjacency.get(r, empty) for r in relations})
        return whole.select(network.random_order(generator(seed, "order", name)))

    return prepared(source, "source"), prepared(target, "target")
