"""The NoN-GCN's first inner layer on a CPU, in one pass that keeps no inner node's state.

A unit's sum over a network is its weights times the sum of the inputs at which it is active. Those
sums, the moments, are also all that the backward pass needs.
"""

from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor

# The loops are unrolled for inputs of this width, which is that of graphlet degree vectors.
WIDTH = 15
_UNITS, _NODES = 128, 4


class FirstLayer:
    """The networks that have the rows `start:end` of `features`, for each pair in `spans`.

    Network i takes the matrix `which[i]`, and no two take the same unless there is only one.
    """

    def __init__(self, features: np.ndarray, spans: np.ndarray, which: np.ndarray) -> None:
        self.features, self.spans, self.which = features, spans, which
        self._gradient = torch.empty(0)

    def means(self, weights: Tensor) -> Tensor:
        """Map `(models, matrices, WIDTH, hidden)` to each network's mean of ReLUs."""
        sizes = torch.as_tensor(np.diff(self.spans), dtype=torch.float32)
        return _Sums.apply(weights, self) / sizes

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
        sums = torch.empty(models, networks, hidden)
        context.moments = torch.empty(models, networks * context.needs_input_grad[0], width, hidden)
        for own, *results in zip(weights.detach().numpy(), sums, context.moments, strict=True):
            _sums(own, layer.features, layer.spans, layer.which, *(r.numpy() for r in results))
        return sums

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, None]:
        return context.layer.gradient(context.moments.mul_(slope[:, :, None]), context.shape), None


@njit(cache=True, fastmath=True, error_model="numpy")
def _sums(
    weights: np.ndarray,
    features: np.ndarray,
    spans: np.ndarray,
    which: np.ndarray,
    sums: np.ndarray,
    moments: np.ndarray,
) -> None:
    # Blocks of a fixed size, which the compiler knows not to overlap, let it use vector registers.
    block, moment = np.zeros(WIDTH * _UNITS, np.float32), np.empty(WIDTH * _UNITS, np.float32)
    total, x = np.empty(_UNITS, np.float32), np.empty(WIDTH * _NODES, np.float32)
    flat = features.ravel()
    for network in range(len(spans)):
        start, end = spans[network, 0] * WIDTH, spans[network, 1] * WIDTH
        for first in range(0, sums.shape[1], _UNITS):
            units = min(_UNITS, sums.shape[1] - first)
            for k in range(WIDTH):
                source = weights[which[network], k, first:]
                for j in range(units):
                    block[k * _UNITS + j] = source[j]
            moment[:], total[:] = 0, 0
            for at in range(start, end, len(x)):
                rows = flat[at:end]
                for i in range(WIDTH * _NODES):
                    x[i] = rows[i] if i < len(rows) else 0
                if len(moments):
                    _add_nodes(x, block, total, moment, units, True)
                else:
                    _add_nodes(x, block, total, moment, units, False)
            for j in range(units):
                sums[network, first + j] = total[j]
            for k in range(WIDTH if len(moments) else 0):
                target = moments[network, k, first:]
                for j in range(units):
                    target[j] = moment[k * _UNITS + j]


@njit(inline="always", fastmath=True)
def _add_nodes(
    x: np.ndarray, block: np.ndarray, total: np.ndarray, moment: np.ndarray, units: int, both: bool
) -> None:
    zero, one = np.float32(0), np.float32(1)
    for j in range(units):
        a = b = c = d = zero
        for k in range(WIDTH):
            w = block[k * _UNITS + j]
            a += w * x[k]
            b += w * x[WIDTH + k]
            c += w * x[2 * WIDTH + k]
            d += w * x[3 * WIDTH + k]
        total[j] += max(a, zero) + max(b, zero) + max(c, zero) + max(d, zero)
        if both:
            a, b = one if a > 0 else zero, one if b > 0 else zero
            c, d = one if c > 0 else zero, one if d > 0 else zero
            for k in range(WIDTH):
                first = a * x[k] + b * x[WIDTH + k]
                moment[k * _UNITS + j] += first + c * x[2 * WIDTH + k] + d * x[3 * WIDTH + k]
