"""The NoN-GCN's first inner layer on a CPU, in one pass that keeps no inner node's state.

A unit's sum over a network is its weights times the sum of the inputs at which it is active. Those
sums, the moments, are also all that the backward pass needs.
"""

# mypy: disable-error-code="call-arg"

from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor
from torch.nn.functional import pad

from nonet.simd.dense import multiply
from nonet.simd.lanes import LANES, load, maximum, store, where_positive

# The states of so many units and nodes fit in the processor's first cache.
_UNITS, _NODES = 4 * LANES, 96


class FirstLayer:
    """The networks that have the rows `start:end` of `features`, for each pair in `spans`.

    Network i takes the matrix `which[i]`, and no two take the same unless there is only one.
    """

    def __init__(self, features: np.ndarray, spans: np.ndarray, which: np.ndarray) -> None:
        self.features, self.spans, self.which = features, spans, which
        self._gradient = torch.empty(0)

    def means(self, weights: Tensor) -> Tensor:
        """Map `(models, matrices, inputs, hidden)` to each network's mean of ReLUs."""
        sizes = torch.as_tensor(np.diff(self.spans), dtype=torch.float32)
        hidden = weights.shape[3]
        whole_lanes = pad(weights, (0, -hidden % LANES)) if hidden % LANES else weights
        return _Sums.apply(whole_lanes, self)[:, :, :hidden] / sizes

    def gradient(self, each: Tensor, shape: torch.Size) -> Tensor:
        if shape[1] == 1:
            return each.sum(1, keepdim=True)
        # Fresh pages of zeros at every step would cost as much as the whole kernel.
        if self._gradient.shape != shape:
            self._gradient = torch.zeros(shape)
        return self._gradient.index_copy_(1, torch.as_tensor(self.which), each)


class _Sums(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, weights: Tensor, layer: FirstLayer) -> Tensor:
        context.layer, context.shape = layer, weights.shape
        (models, _, width, hidden), networks = weights.shape, len(layer.spans)
        sums, scratch = torch.zeros(models, networks, hidden), torch.empty(_NODES, _UNITS).numpy()
        context.moments = torch.empty(models, networks * context.needs_input_grad[0], width, hidden)
        for own, *results in zip(weights.detach().numpy(), sums, context.moments, strict=True):
            arrays = (result.numpy() for result in results)
            _sums(own, layer.features, layer.spans, layer.which, scratch, *arrays)
        return sums

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, None]:
        return context.layer.gradient(context.moments.mul_(slope[:, :, None]), context.shape), None


@njit(cache=True)
def _sums(
    weights: np.ndarray,
    features: np.ndarray,
    spans: np.ndarray,
    which: np.ndarray,
    scratch: np.ndarray,
    sums: np.ndarray,
    moments: np.ndarray,
) -> None:
    """Add to `sums`, and fill `moments` unless it is empty."""
    for network in range(len(spans)):
        for first in range(0, sums.shape[1], _UNITS):
            units = slice(first, first + _UNITS)
            own = weights[which[network], :, units]
            for start in range(spans[network, 0], spans[network, 1], _NODES):
                inputs = features[start : min(start + _NODES, spans[network, 1])]
                states = scratch[: len(inputs), : own.shape[1]]
                multiply(inputs, own, states, False)
                for at in range(0, own.shape[1], LANES):
                    total = load(sums, network, first + at)
                    for node in range(len(inputs)):
                        state = load(states, node, at)
                        total += maximum(state, 0)
                        store(states, node, at, where_positive(state, 1))
                    store(sums, network, first + at, total)
                if len(moments):
                    is_later = start > spans[network, 0]
                    multiply(inputs.T, states, moments[network, :, units], is_later)
