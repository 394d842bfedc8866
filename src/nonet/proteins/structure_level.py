"""Level 1 of a network of networks, from its batches."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from nonet.graph.non import Level


def join_levels(levels: Sequence[Level]) -> Level:
    """Merge levels that hold the networks of different parents, in any order, into one."""
    parent = np.concatenate([level.parent for level in levels])
    order = np.argsort(parent, kind="stable")
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    places = np.split(place, np.cumsum([level.nodes for level in levels])[:-1])
    rows = [
        sparse.csr_array((part.data, moved[part.indices], part.indptr), (len(moved), len(place)))
        for part, moved in zip((level.adjacency for level in levels), places, strict=True)
    ]
    attributes = {
        name: np.concatenate([level.attributes[name] for level in levels])[order]
        for name in levels[0].attributes
    }
    return Level(sparse.vstack(rows, format="csr")[order], parent[order], attributes)
