"""Label-free views of the top nodes: who resembles whom, or coordinates for each."""

import json
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from nonet.graph.evidence import HINDSIGHT
from nonet.io.arrays import Arrays, group, prefixed
from nonet.simd.products import times


class View:
    """`values` is a graph, a block or sets. A node without the data has an empty or a zero row.

    A graph has sparse weights and no diagonal, scaled so that a weight of 1 counts as much as the
    base rate. A block has dense rows along its principal axes, scaled for a ridge penalty of 1.
    Sets are a sparse boolean `(nodes, sets)` matrix.

    `sources` gives the group of each source behind the view, and `link` says in words how it ties
    two nodes. `traits` are standardised numbers about each node, such as its log degree.
    """

    def __init__(
        self, values: Any, sources: dict[str, str], link: str, traits: np.ndarray | None = None
    ) -> None:
        self.values, self.sources, self.link, self.traits = values, sources, link, traits
        self.kind = "block"
        if sparse.issparse(values):
            self.kind = "sets" if values.dtype == bool else "graph"

    @property
    def is_graph(self) -> bool:
        return self.kind == "graph"

    @property
    def groups(self) -> set[str]:
        return set(self.sources.values())

    @cached_property
    def present(self) -> np.ndarray:
        """Mark the nodes that a block describes."""
        return np.einsum("ij,ij->i", self.values, self.values) > 0

    @cached_property
    def strengths(self) -> np.ndarray:
        """The diagonal of a block's Gram matrix, which is all there is to it."""
        return np.einsum("ij,ij->j", self.values, self.values)

    def sums(self, weights: sparse.csr_array) -> np.ndarray:
        """Return `weights @ values` for a block."""
        return times(weights, self.values)


class _Packed(View):
    """A view that is unpacked when it is first used, as a query needs only some."""

    def __init__(self, arrays: Mapping[str, Any], prefix: str, about: dict[str, Any]) -> None:
        self._arrays, self._prefix = arrays, prefix
        self.sources, self.link, self.kind = about["sources"], about["link"], about["kind"]
        self.traits = arrays.get(f"{prefix} traits")

    @cached_property
    def values(self) -> Any:
        parts = self._parts
        if self.kind == "block":
            rows = parts["rows"].astype(np.float32)
            return np.multiply(rows, parts["steps"], out=rows)
        weights = np.ones(len(parts["ends"]), bool)
        if self.is_graph:
            weights = np.left_shift(parts["weights"], 16, dtype=np.uint32).view(np.float32)
        entries = weights, parts["ends"].astype(np.int32), parts["starts"]
        return sparse.csr_array(entries, tuple(parts["shape"]))

    def sums(self, weights: sparse.csr_array) -> np.ndarray:
        """The packed rows are a quarter as much to fetch from memory."""
        return times(weights, self._parts["rows"]) * self._parts["steps"]

    @cached_property
    def _parts(self) -> Arrays:
        return group(self._arrays, self._prefix)


Views = dict[str, View]


def lacking(views: Views, left_out: Collection[str]) -> Views:
    """Keep the views that rest on none of these sources or groups."""
    return {n: v for n, v in views.items() if {*v.sources, *v.groups}.isdisjoint(left_out)}


def without_hindsight(views: Views) -> Views:
    """Keep the views that cross-validation may use."""
    return lacking(views, HINDSIGHT)


def pack(views: Views) -> Arrays:
    """Round blocks to 8 bits and weights to 16, which costs no accuracy that can be measured."""
    about = {n: {"sources": v.sources, "link": v.link, "kind": v.kind} for n, v in views.items()}
    arrays: Arrays = {"about": json.dumps(about)}
    for number, view in enumerate(views.values()):
        values = view.values.astype(np.float32)
        if view.kind == "block":
            steps = np.maximum(np.abs(values).max(0, initial=0), 1e-6) / 127
            parts = {"rows": np.rint(values / steps).astype(np.int8), "steps": steps}
        else:
            parts = {
                "shape": np.array(values.shape),
                "starts": values.indptr.astype(np.int32),
                "ends": values.indices.astype(np.min_scalar_type(values.shape[1])),
            }
        if view.is_graph:
            parts["weights"] = ((values.data.view(np.uint32) + 2**15) >> 16).astype(np.uint16)
        if view.traits is not None:
            arrays[f"{number} traits"] = view.traits.astype(np.float32)
        arrays |= prefixed(parts, str(number))
    return arrays


def unpack(arrays: Mapping[str, Any]) -> Views:
    listed = enumerate(json.loads(str(arrays["about"])).items())
    return {name: _Packed(arrays, str(number), about) for number, (name, about) in listed}
