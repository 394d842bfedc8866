"""The NoN-GCN: graph convolutions at both levels that pass features up and down (equations 3, 4).

Only the receptive field of the nodes asked for is computed, and inner networks a chunk at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from nonet.approaches.neural.first_layer import FirstLayer
from nonet.approaches.neural.model import Dropout, Model, Point, Uniform, Weights, transform
from nonet.approaches.neural.operators import Operator
from nonet.approaches.neural.search import grid, search
from nonet.approaches.neural.tiles import InnerNetworks, Tiles
from nonet.approaches.problem import Inputs, Outcome
from nonet.device import choose_device
from nonet.evaluation.problem import Problem
from nonet.features import Settings
from nonet.features.initial import gcn_matrix

# Past this many numbers a layer, inner nodes' states are computed again rather than kept.
_KEPT_STATES = 1 << 23


@dataclass(frozen=True)
class _Layer:
    """The top nodes that a layer must compute, which are the first of the layer before.

    Those at `holders` have inner networks, laid out in `chunks` unless the layer is `compiled`.
    `networks` numbers these among all inner networks. `upward` takes the layer's nodes to the next
    layer's.
    """

    holders: Tensor
    networks: Tensor
    chunks: list[Tiles]
    upward: Operator
    compiled: FirstLayer | None

    def split(self, values: Tensor) -> Sequence[Tensor]:
        """Cut `(models, networks, ...)` by chunk."""
        return values.split([len(chunk.sizes) for chunk in self.chunks], dim=1)


@dataclass(frozen=True)
class _Field:
    """The first layer's constant input at the top level, and all layers but the last."""

    top: Tensor
    layers: list[_Layer]


class NonGcn:
    """`per_network` gives each inner network its own weights, as equation 4 does."""

    def __init__(self, inputs: Inputs, depth: int, per_network: bool, device: torch.device) -> None:
        constants = inputs["gcn_inputs"]
        self.depth, self.per_network, self.device = depth, per_network, device
        self.top_inputs = constants["top"]
        self.top_matrix = gcn_matrix(inputs["network"].top.adjacency)
        matrix = gcn_matrix(inputs["non"].inner.adjacency) if depth > 2 else None
        self.inner = InnerNetworks(constants["inner"], constants["offsets"], matrix, device)
        self.holders = np.flatnonzero(self.inner.sizes)
        self.compiled = device.type == "cpu"

    def width(self, point: Point) -> int:
        return point["hidden"]

    def weights(self, point: Point) -> dict[str, Uniform]:
        """The last layer has no inner weights: its inner nodes would reach no output."""
        hidden = point["hidden"]
        networks = (len(self.holders),) if self.per_network else ()
        inputs = [self.top_inputs.shape[1]] + [hidden] * (self.depth - 1)
        top = {f"top{k}": Uniform.glorot(width, hidden) for k, width in enumerate(inputs)}
        return top | {
            f"inner{k}": Uniform.glorot(*networks, width, hidden)
            for k, width in enumerate(inputs[:-1])
        }

    def prepare(self, nodes: np.ndarray) -> _Field:
        layers: list[_Layer] = []
        for number in reversed(range(self.depth - 1)):
            rows = self.top_matrix[nodes]
            fresh = np.zeros(rows.shape[1], bool)
            fresh[rows.indices], fresh[nodes] = True, False
            nodes = np.concatenate([nodes, np.flatnonzero(fresh)])
            holders = np.flatnonzero(self.inner.sizes[nodes])
            tops, compiled = nodes[holders], None
            networks = np.searchsorted(self.holders, tops)
            if self.compiled and not number:
                spans = self.inner.offsets[np.c_[tops, tops + 1]].astype(np.int64)
                compiled = FirstLayer(self.inner.features, spans, networks * self.per_network)
            layer = _Layer(
                torch.as_tensor(holders, device=self.device),
                torch.as_tensor(networks, device=self.device),
                [] if compiled else self.inner.chunks(tops, with_matrix=number > 0),
                Operator.of(rows[:, nodes], self.device),
                compiled,
            )
            layers.insert(0, layer)
        return _Field(torch.as_tensor(self.top_inputs[nodes][None], device=self.device), layers)

    def activations(self, point: Point, batch: _Field) -> int:
        hidden, (_, nodes, inputs) = point["hidden"], batch.top.shape
        chunks = [chunk.features.shape for layer in batch.layers for chunk in layer.chunks]
        rows = max((tiles * size for tiles, size, _ in chunks), default=0)
        if self.per_network:
            rows += max((tiles * hidden for tiles, _, _ in chunks), default=0)
        moments = sum(len(layer.holders) for layer in batch.layers[:1]) * inputs
        deeper = max(self.depth - 2, 0) * 6 * (rows * hidden + _KEPT_STATES)
        return hidden * (8 * nodes * self.depth + 2 * moments + 3 * rows) + deeper

    def encode(
        self, weights: Weights, batch: _Field, dropout: Dropout | None
    ) -> tuple[Tensor, float]:
        tops: list[Tensor] = []
        masks: list[Tensor] = []
        top = transform(batch.top, weights["top0"]).relu()
        for number, layer in enumerate(batch.layers):
            _, nodes, hidden = top.shape
            if dropout:
                top = top * dropout.mask(nodes, hidden)
                # One mask for a whole inner network: a mask for each node would average out.
                masks.append(dropout.mask(len(layer.holders), hidden))
            joined = top
            if len(layer.holders):
                summaries = self._summaries(weights, layer, tops, masks)
                joined = top.index_add(1, layer.holders, summaries)
            tops.append(top)
            top = transform(layer.upward @ joined, weights[f"top{number + 1}"]).relu()
        return top * dropout.mask(*top.shape[1:]) if dropout else top, 0.0

    def _summaries(
        self, weights: Weights, layer: _Layer, tops: list[Tensor], masks: list[Tensor]
    ) -> Tensor:
        """Return each inner network's mean state in the layer that follows those of `tops`."""

        if layer.compiled:
            first = weights["inner0"]
            means = layer.compiled.means(first if self.per_network else first[:, None])
            return means * masks[-1] if masks else means

        def by_chunk(name: str) -> Sequence[Tensor]:
            if self.per_network:
                return layer.split(weights[name].index_select(1, layer.networks))
            return [weights[name]] * len(layer.chunks)

        columns = [by_chunk("inner0")]
        for number, top in enumerate(tops):
            above = top.index_select(1, layer.holders)
            mask = masks[number][:, : len(layer.holders)] if masks else torch.ones_like(above)
            columns += [layer.split(mask), layer.split(above), by_chunk(f"inner{number + 1}")]

        rows = sum(chunk.features.shape[0] for chunk in layer.chunks) * self.inner.tile_size
        compute: Callable[..., Tensor] = _sums
        if torch.is_grad_enabled() and not tops:
            compute = _first_sums
        elif torch.is_grad_enabled() and rows * tops[0].shape[2] > _KEPT_STATES:
            compute = partial(checkpoint, _sums, use_reentrant=False)
        sums = torch.cat([compute(*parts) for parts in zip(layer.chunks, *columns, strict=True)], 1)
        means = sums / torch.cat([chunk.sizes for chunk in layer.chunks])[:, None]
        return means * masks[-1] if masks else means


def _weighted(tiles: Tiles, states: Tensor, matrices: Tensor) -> Tensor:
    """Multiply by each model's matrix, or by each model's matrix for each network."""
    if matrices.dim() == 3:
        return transform(states, matrices)
    return states @ matrices.index_select(1, tiles.owner)


def _sums(tiles: Tiles, first: Tensor, *later: Tensor) -> Tensor:
    """Sum each network's last states. `later` has three tensors for each layer after the first."""
    states = _weighted(tiles, tiles.features[None], first).relu_()
    for mask, above, matrices in zip(later[::3], later[1::3], later[2::3], strict=True):
        mask, above = (part.index_select(1, tiles.owner)[:, :, None] for part in (mask, above))
        joined = torch.addcmul(above, states, mask)
        states = _weighted(tiles, tiles.propagate(joined), matrices).relu_()
    return tiles.total(states.sum(2))


def _first_sums(tiles: Tiles, matrices: Tensor) -> Tensor:
    """`_sums` for the first layer, with a backward pass that needs no inner node.

    A unit's sum is its weights times the sum of the inputs at which it is active.
    """
    with torch.no_grad():
        active = _weighted(tiles, tiles.features[None], matrices).gt_(0)
        moments = tiles.total(tiles.features.mT @ active)
    return (moments * (matrices[:, None] if matrices.dim() == 3 else matrices)).sum(2)


def fit_score(
    inputs: Inputs,
    problems: Sequence[Problem],
    *,
    depth: int,
    gcn: Settings,
    early_stopping: Settings,
    device: str | None = None,
) -> Iterator[Outcome]:
    """GCN-`depth`. Each step takes the whole training set: a batch's field would be as large."""
    chosen = choose_device(device)
    model = Model([NonGcn(inputs, depth, gcn["inner_weights"] == "per_network", chosen)], chosen)
    points = grid(gcn, "hidden", "learning_rate", "dropout")
    for problem in problems:
        yield search(model, problem, points, early_stopping)
