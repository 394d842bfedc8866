"""Cutting nodes into parts: by strata, or into folds that depend on names alone."""

import heapq
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from nonet.io.arrays import Arrays
from nonet.seeds import derive_seed


def stratified_parts(
    strata: np.ndarray, shares: Sequence[float], rng: np.random.Generator
) -> np.ndarray:
    """Return a part for each item, so that each part holds its share of every stratum.

    A stratum with at least as many items as there are parts is present in every part.
    """
    fractions = np.asarray(shares, float) / np.sum(shares)
    parts = np.empty(len(strata), np.int32)
    for stratum in np.unique(strata):
        members = rng.permutation(np.flatnonzero(strata == stratum))
        exact = fractions * len(members)
        sizes = np.floor(exact + 1e-9).astype(int)
        by_remainder = np.lexsort((rng.random(len(sizes)), (sizes - exact).round(9)))
        sizes[by_remainder[: len(members) - sizes.sum()]] += 1
        while sizes.min() == 0 and sizes.max() > 1:
            sizes[sizes.argmax()] -= 1
            sizes[sizes.argmin()] += 1
        parts[members] = np.repeat(np.arange(len(sizes)), sizes)
    return parts


def homology_clusters(hits: Arrays, similarity: float) -> np.ndarray:
    """Number the components of the hits that reach `similarity` times both ends' own bit score.

    A bar on identity alone would chain a third of all proteins together through shared domains.
    """
    from scipy.sparse.csgraph import connected_components  # Slow, and queries do not need it.

    bits, own = hits["bits"].tocoo(), hits["self_bits"]
    close = bits.data >= similarity * np.maximum(own[bits.row], own[bits.col])
    links = sparse.csr_array((close[close], (bits.row[close], bits.col[close])), bits.shape)
    return connected_components(links, directed=False)[1]


def group_hashes(names: np.ndarray, groups: np.ndarray, seed: int, stream: str) -> np.ndarray:
    """Give each group the least hash of its members' names."""
    hashes = np.array([derive_seed(seed, stream, name) for name in names], np.int64)
    least = np.full(groups.max(initial=-1) + 1, np.iinfo(np.int64).max)
    np.minimum.at(least, groups, hashes)
    return least


def deal(groups: np.ndarray, hashes: np.ndarray, folds: int) -> np.ndarray:
    """Return a fold for each group number, balancing the members listed in `groups`.

    The largest group goes first, and each to the emptiest fold. Groups with no member get -1.
    """
    sizes = np.bincount(groups, minlength=len(hashes))
    fold_of = np.full(len(hashes), -1)
    loads = [(0, fold) for fold in range(folds)]
    for group in np.lexsort((hashes, -sizes))[: np.count_nonzero(sizes)]:
        load, fold_of[group] = loads[0]
        heapq.heapreplace(loads, (load + sizes[group], fold_of[group]))
    return fold_of
