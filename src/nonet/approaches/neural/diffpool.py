"""DiffPool (Ying et al. 2018): a code for each inner network, by learnt coarsening.

Each block is two GraphSAGE layers with a ReLU between them. One block embeds a network's nodes,
another assigns them to clusters, and the clusters are the nodes of the next, dense, network.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from nonet.approaches.neural import first_pooling
from nonet.approaches.neural.model import (
    Dropout,
    Point,
    Uniform,
    Weights,
    linear,
    linear_weights,
    transform,
)
from nonet.approaches.neural.tiles import InnerNetworks, Tiles
from nonet.simd.lanes import LANES


@dataclass(frozen=True)
class _Batch:
    """Some `networks`, which are laid out once it is known how they will be pooled.

    `nodes` is at least 1 for each, and `edges` counts each edge both ways.
    """

    inner: InnerNetworks
    networks: np.ndarray
    nodes: Tensor
    edges: Tensor

    @cached_property
    def chunks(self) -> list[Tiles]:
        return self.inner.chunks(self.networks)

    @cached_property
    def packed(self) -> first_pooling.Networks:
        assert self.inner.matrix is not None
        offsets, rows = self.inner.rows(self.networks)
        picked = self.inner.matrix[rows]
        firsts = np.repeat(self.inner.offsets[self.networks], np.diff(picked.indptr[offsets]))
        graph = picked.indptr.astype(np.int64), (picked.indices - firsts).astype(np.uint32)
        return first_pooling.Networks(self.inner.features.take(rows, axis=0), offsets, *graph)


@dataclass(frozen=True)
class DiffPool:
    """`inner` holds the features of `diffpool_inputs`, and the adjacency matrix."""

    inner: InnerNetworks
    clusters: Sequence[int]
    link_weight: float
    entropy_weight: float

    def width(self, point: Point) -> int:
        return point["output"]

    def weights(self, point: Point) -> dict[str, Uniform]:
        """A layer's matrix has the rows for the neighbours' mean, then those for the node."""
        hidden, output = point["hidden"], point["output"]
        # The input's last column is one, so these layers' last rows are their biases.
        first = Uniform.glorot(self.inner.features.shape[1], hidden)
        weights = {"embed0.first": first, "assign0.first": first}
        blocks = {f"embed{stage}": output for stage in range(len(self.clusters) + 1)}
        blocks |= {f"assign{stage}": count for stage, count in enumerate(self.clusters)}
        for block, width in blocks.items():
            if f"{block}.first" not in weights:
                weights |= linear_weights(f"{block}.first", 2 * output, hidden)
            weights |= linear_weights(f"{block}.second", 2 * hidden, width)
        return weights

    def prepare(self, nodes: np.ndarray) -> _Batch:
        inner = self.inner
        assert inner.matrix is not None
        counts = np.maximum(inner.sizes, 1), np.diff(inner.matrix.indptr[inner.offsets])
        sizes = (torch.as_tensor(count[nodes], device=inner.device).float() for count in counts)
        return _Batch(inner, nodes, *sizes)

    def activations(self, point: Point, batch: _Batch) -> int:
        hidden, output = point["hidden"], point["output"]
        nodes = self.inner.tiles(batch.networks).sum() * self.inner.tile_size
        of_nodes = 0 if self._is_compiled(hidden) else nodes * (4 * hidden + 16 * self.clusters[0])
        return int(of_nodes) + 12 * len(batch.networks) * sum(self.clusters) * (hidden + output)

    def encode(
        self, weights: Weights, batch: _Batch, dropout: Dropout | None
    ) -> tuple[Tensor, Tensor | float]:
        if self._is_compiled(weights["embed0.first"].shape[2]):
            features, links, overlaps, entropy = _pool_compiled(weights, batch.packed)
        else:
            pooled = zip(*(_pool_tiles(weights, tiles) for tiles in batch.chunks), strict=True)
            features, links, overlaps, entropy = (torch.cat(parts, dim=1) for parts in pooled)
        nodes, edges, masses = batch.nodes, batch.edges, overlaps.sum(3, keepdim=True)
        # The second layer is linear, so it can follow the pooling, on far fewer rows.
        features = transform(features, weights["embed0.second"])
        features = features + masses * weights["embed0.second.bias"][:, None]
        penalty = self._penalty(edges, links, overlaps, entropy, nodes)
        # Scaled to an average cluster, so that large networks do not swamp small ones.
        features = features * (self.clusters[0] / nodes)[:, None, None]
        links = links * (self.clusters[0] / edges.clamp(min=1))[:, None, None]

        for stage, count in enumerate(self.clusters[1:], 1):
            embedded, logits = _dense_blocks(
                weights, features, links, f"embed{stage}", f"assign{stage}"
            )
            logs = logits.log_softmax(3)
            shares, before = logs.exp(), links.shape[2]
            squares, entropy = links.square().sum((2, 3)), -(shares * logs).sum((2, 3))
            links = shares.mT @ (links @ shares)
            penalty = penalty + self._penalty(squares, links, shares.mT @ shares, entropy, before)
            features, links = shares.mT @ embedded * (count / before), links * (count / before)
        [embedded] = _dense_blocks(weights, features, links, f"embed{len(self.clusters)}")
        return embedded.mean(2), penalty

    def _is_compiled(self, hidden: int) -> bool:
        return self.inner.device.type == "cpu" and self.clusters[0] == LANES and not hidden % LANES

    def _penalty(
        self, squares: Tensor, links: Tensor, overlaps: Tensor, entropy: Tensor, nodes: Tensor | int
    ) -> Tensor | float:
        """The link loss ‖A − SSᵀ‖, from ‖A‖², SᵀAS and SᵀS, and the entropy; both per node."""
        if not torch.is_grad_enabled():
            return 0.0
        within = links.diagonal(dim1=2, dim2=3).sum(2)
        error = (squares - 2 * within + overlaps.square().sum((2, 3))).clamp(min=1e-12).sqrt()
        return ((self.link_weight * error + self.entropy_weight * entropy) / nodes).mean(1)


def _pool_tiles(weights: Weights, tiles: Tiles) -> tuple[Tensor, ...]:
    """Return for each network Sᵀ[mean of H over neighbours, H], SᵀAS, SᵀS and S's entropy.

    Only assignments, which are narrow, ever pass along the edges.
    """
    inputs = tiles.features[None]
    real = inputs[..., -1:]
    hidden = transform(inputs, weights["assign0.first"]).relu()
    around, own = (transform(hidden, half) for half in weights["assign0.second"].chunk(2, dim=1))
    own = own + weights["assign0.second.bias"][:, None]
    logs = torch.addcmul(own, tiles.propagate(around), tiles.inverse_degree).log_softmax(3)
    shares = logs.exp() * real
    spread = tiles.propagate(shares * tiles.inverse_degree)

    hidden = transform(inputs, weights["embed0.first"]).relu()
    return (
        torch.cat([tiles.total(spread.mT @ hidden), tiles.total(shares.mT @ hidden)], dim=3),
        tiles.total(shares.mT @ tiles.propagate(shares)),
        tiles.total(shares.mT @ shares),
        -tiles.total((shares * logs).sum((2, 3))[:, :, None])[:, :, 0],
    )


def _pool_compiled(weights: Weights, networks: first_pooling.Networks) -> tuple[Tensor, ...]:
    """The same as `_pool_tiles`."""
    features, squares, entropy = first_pooling.pooled(
        networks,
        torch.cat([weights["assign0.first"], weights["embed0.first"]], dim=2),
        torch.cat(weights["assign0.second"].chunk(2, dim=1), dim=2),
        weights["assign0.second.bias"],
    )
    overlaps, links = squares.chunk(2, dim=2)
    return torch.cat(features.chunk(2, dim=2), dim=3), links, overlaps, entropy


def _dense_blocks(weights: Weights, features: Tensor, links: Tensor, *blocks: str) -> list[Tensor]:
    mean = links / links.sum(3, keepdim=True).clamp(min=1)
    inputs = torch.cat([mean @ features, features], dim=3)
    outputs = []
    for block in blocks:
        hidden = linear(weights, f"{block}.first", inputs).relu()
        outputs.append(
            linear(weights, f"{block}.second", torch.cat([mean @ hidden, hidden], dim=3))
        )
    return outputs
