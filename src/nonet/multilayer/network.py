"""Multilayer networks: multiplex, or with one kind of node a layer."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from nonet.graph.edges import adjacency_from_edges, edges_of

# The name of the one node set that all layers of a multiplex network share.
SHARED = "all"
# In an array of each source node's target.
UNMATCHED = -1
WEIGHT_CLASSES = 8


class Relation(NamedTuple):
    """A type of edge: one layer's edges, or those between two layers."""

    name: str
    first: int
    second: int


@dataclass(frozen=True)
class MultilayerNetwork:
    """Undirected edges of several types over nodes that are sorted by layer.

    `layers` names the node sets, and a node is only ever compared within its own. A multiplex
    network has one set, `SHARED`, with one relation for each of its layers. A relation whose edges
    differ in weight has a second matrix in `weights`, with the same entries.
    """

    names: np.ndarray
    layers: tuple[str, ...]
    layer_of: np.ndarray
    adjacency: Mapping[Relation, sparse.csr_array]
    weights: Mapping[Relation, sparse.csr_array] = field(default_factory=dict)

    @classmethod
    def from_edges(
        cls,
        names: np.ndarray,
        layers: tuple[str, ...],
        layer_of: np.ndarray,
        edges: Mapping[Relation, np.ndarray],
        weights: Mapping[Relation, np.ndarray] | None = None,
    ) -> Self:
        """`weights` has a number for each of the `edges`. Of repeats, the largest counts."""
        adjacency = {key: adjacency_from_edges(edges[key], len(names)) for key in sorted(edges)}
        weighted = {
            key: _weighted(adjacency[key], edges[key], values)
            for key, values in (weights or {}).items()
            if np.diff(values).any()
        }
        varied = {key: matrix for key, matrix in weighted.items() if np.diff(matrix.data).any()}
        return cls(names, layers, layer_of, adjacency, varied)

    def __len__(self) -> int:
        return len(self.names)

    def __str__(self) -> str:
        edges = f"{int(self.degrees.sum()) // 2:,} {'weighted ' * bool(self.weights)}edges"
        return f"{len(self):,} nodes and {edges} in {self.layout}"

    @property
    def layout(self) -> str:
        """The layers in words. Two networks can be compared if these agree."""
        if len(self.layers) > 1:
            return f"the separate layers {', '.join(self.layers)}"
        names = ", ".join(relation.name for relation in self.adjacency)
        return "one layer" if len(self.adjacency) == 1 else f"a multiplex of the layers {names}"

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.layer_of, minlength=len(self.layers))

    @cached_property
    def spans(self) -> list[slice]:
        """Each layer's nodes."""
        ends = np.cumsum(self.sizes).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def flat(self) -> sparse.csr_array:
        """All edges in one matrix, counting the relations that join each pair."""
        empty = sparse.csr_array((len(self), len(self)), dtype=np.float32)
        return sum(self.adjacency.values(), empty)

    @cached_property
    def degrees(self) -> np.ndarray:
        return self.flat.sum(axis=1)

    def edges(self) -> dict[Relation, np.ndarray]:
        return {key: edges_of(matrix) for key, matrix in self.adjacency.items()}

    def with_edges(self, edges: Mapping[Relation, np.ndarray]) -> Self:
        return self.from_edges(self.names, self.layers, self.layer_of, edges)

    def select(self, nodes: np.ndarray) -> Self:
        """Return the subnetwork on `nodes`, which must be sorted by layer, in their order."""
        adjacency, weights = (
            {key: matrix[nodes][:, nodes].sorted_indices() for key, matrix in matrices.items()}
            for matrices in (self.adjacency, self.weights)
        )
        names, layer_of = self.names[nodes], self.layer_of[nodes]
        return replace(self, names=names, layer_of=layer_of, adjacency=adjacency, weights=weights)

    def weight_classes(self, relation: Relation) -> np.ndarray:
        """Class each entry of a relation's matrix by its weight's rank, so that scales drop out."""
        if relation not in self.weights:
            return np.zeros(self.adjacency[relation].nnz, int)
        return (ranks(self.weights[relation].data) * WEIGHT_CLASSES).astype(int)

    def random_order(self, rng: np.random.Generator) -> np.ndarray:
        """Return the nodes shuffled within each layer."""
        return np.lexsort((rng.random(len(self)), self.layer_of))


def ranks(values: np.ndarray) -> np.ndarray:
    """The share of `values` below each, counting half of its ties. scipy.stats is slow to load."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((counts.cumsum() - counts / 2) / len(values))[places]


def _weighted(
    adjacency: sparse.csr_array, edges: np.ndarray, weights: np.ndarray
) -> sparse.csr_array:
    proper, key = edges[:, 0] != edges[:, 1], np.array([adjacency.shape[0], 1])
    entries, data = key @ adjacency.tocoo().coords, np.full(adjacency.nnz, -np.inf)
    for ends in (edges[proper], edges[proper, ::-1]):
        np.maximum.at(data, np.searchsorted(entries, ends @ key), weights[proper])
    return sparse.csr_array((data, adjacency.indices, adjacency.indptr), adjacency.shape)
