"""Label-free views of the top nodes: who resembles whom, or coordinates for each."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from nonet.graph.evidence import HINDSIGHT
from nonet.io.arrays import Arrays, group, prefixed


@dataclass(frozen=True)
class View:
    """`values` is a graph or a block. A node without the view's data has an empty or a zero row.

    A graph has sparse weights and no diagonal, scaled so that a weight of 1 counts as much as the
    base rate. A block has dense rows along its principal axes, scaled for a ridge penalty of 1.
    `sources` gives the group of each source behind the view, and `link` says in words how it ties
    two nodes. `traits` are standardised numbers about each node, such as its log degree.
    """

    values: Any
    sources: dict[str, str]
    link: str
    traits: np.ndarray | None = None

    @property
    def is_graph(self) -> bool:
        return sparse.issparse(self.values)

    @property
    def groups(self) -> set[str]:
        return set(self.sources.values())

    @cached_property
    def present(self) -> np.ndarray:
        """Mark the nodes that a block describes."""
        return self.values.any(1)

    @cached_property
    def strengths(self) -> np.ndarray:
        """The diagonal of a block's Gram matrix, which is all there is to it."""
        return np.einsum("ij,ij->j", self.values, self.values)


Views = dict[str, View]


def lacking(views: Views, left_out: Collection[str]) -> Views:
    """Keep the views that rest on none of these sources or groups."""
    return {n: v for n, v in views.items() if {*v.sources, *v.groups}.isdisjoint(left_out)}


def without_hindsight(views: Views) -> Views:
    """Keep the views that cross-validation may use."""
    return lacking(views, HINDSIGHT)


def pack(views: Views) -> Arrays:
    """Round blocks to 8 bits and weights to 16, which costs no accuracy that can be measured."""
    about = {name: {"sources": view.sources, "link": view.link} for name, view in views.items()}
    arrays: Arrays = {"about": json.dumps(about)}
    for number, view in enumerate(views.values()):
        values = view.values.astype(np.float32)
        if view.is_graph:
            parts = {
                "starts": values.indptr.astype(np.int32),
                "ends": values.indices.astype(np.min_scalar_type(values.shape[0])),
                "weights": ((values.data.view(np.uint32) + 2**15) >> 16).astype(np.uint16),
            }
        else:
            steps = np.maximum(np.abs(values).max(0, initial=0), 1e-6) / 127
            parts = {"rows": np.rint(values / steps).astype(np.int8), "steps": steps}
        if view.traits is not None:
            parts["traits"] = view.traits.astype(np.float32)
        arrays |= prefixed(parts, str(number))
    return arrays


def unpack(arrays: Arrays) -> Views:
    views = {}
    for number, (name, about) in enumerate(json.loads(str(arrays["about"])).items()):
        parts = group(arrays, str(number))
        if "rows" in parts:
            values = parts["rows"] * parts["steps"]
        else:
            weights = np.left_shift(parts["weights"], 16, dtype=np.uint32).view(np.float32)
            shape = (len(parts["starts"]) - 1,) * 2
            values = sparse.csr_array((weights, parts["ends"].astype("i4"), parts["starts"]), shape)
        views[name] = View(values, traits=parts.get("traits"), **about)
    return views
