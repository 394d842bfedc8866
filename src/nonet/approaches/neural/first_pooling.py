"""DiffPool's first pooling on a CPU, one network at a time, so that its nodes stay in the cache.

The backward pass computes the nodes' states again, which is quicker than fetching them. With S for
the nodes' shares in the clusters, A for the adjacency matrix and D for the degrees, a node's row of
`states` holds four lanes: AD⁻¹S, S, AS and log S.
"""

# mypy: disable-error-code="call-arg,var-annotated"

from typing import Any, NamedTuple

import numpy as np
import torch
from numba import njit
from torch import Tensor

from nonet.simd.dense import multiply
from nonet.simd.lanes import (
    LANES,
    exp,
    largest,
    load,
    maximum,
    store,
    total,
    where_positive,
    zeros,
)

_SPREAD, _SHARES, _LINKED, _LOGS = range(0, 4 * LANES, LANES)


class Networks(NamedTuple):
    """Network `i` has the rows `offsets[i]:offsets[i + 1]` of `features` and of a CSR adjacency
    matrix, whose `indices` count from the network's first node."""

    features: np.ndarray
    offsets: np.ndarray
    indptr: np.ndarray
    indices: np.ndarray


def pooled(networks: Networks, first: Tensor, second: Tensor, bias: Tensor) -> tuple[Tensor, ...]:
    """Return each model's and network's [AD⁻¹S, S]ᵀH, [S, AS]ᵀS and entropy, for LANES clusters.

    `first` has the columns of the assigning block, then those of the embedding block, whose states
    are H. `second` has the assigning block's columns for the neighbours, then those for the node.
    """
    return _Pooling.apply(networks, first, second, bias)


class _Pooling(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, networks: Networks, *weights: Tensor) -> tuple[Tensor, ...]:
        context.networks, context.weights = networks, weights
        shape = len(weights[0]), len(networks.offsets) - 1
        sums = [torch.empty(*shape, 2 * LANES, width) for width in (weights[1].shape[1], LANES)]
        sums.append(torch.empty(shape))
        _for_each_model(_forward, networks, *weights, *sums)
        return tuple(sums)

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        of_features, of_squares, of_entropy = slopes
        # SᵀS and SᵀAS depend on S through both factors.
        of_squares = of_squares.unflatten(2, (2, LANES))
        of_squares = (of_squares + of_squares.mT).flatten(2, 3)
        given = of_features, of_features.mT, of_squares, of_entropy, context.weights[1].mT
        gradients = [torch.zeros(weight.shape) for weight in context.weights]
        _for_each_model(_backward, context.networks, *context.weights, *given, *gradients)
        return None, *gradients


def _for_each_model(kernel: Any, networks: Networks, *stacked: Tensor) -> None:
    nodes, hidden = int(np.diff(networks.offsets).max()), stacked[0].shape[2]
    widths = hidden, 2 * LANES, 4 * LANES, hidden, 2 * LANES
    scratch = tuple(torch.empty(nodes, width).numpy() for width in widths)
    for arrays in zip(*(tensor.detach().contiguous().numpy() for tensor in stacked), strict=True):
        kernel(networks, scratch, *arrays)


@njit(inline="always")
def _neighbours(indptr: np.ndarray, node: int) -> range:
    return range(np.uintp(indptr[node]), np.uintp(indptr[node + 1]))


@njit(inline="always")
def _neighbour_sum(
    values: np.ndarray, column: int, indptr: np.ndarray, indices: np.ndarray, node: int
) -> Any:
    around = zeros(LANES)
    for edge in _neighbours(indptr, node):
        around += load(values, indices[edge], column)
    return around


@njit(inline="always")
def _network(networks: Networks, number: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return one network's features, `indptr` and `indices`."""
    start, end = networks.offsets[number], networks.offsets[number + 1]
    return networks.features[start:end], networks.indptr[start:], networks.indices


@njit(inline="always")
def _inverse_degree(indptr: np.ndarray, node: int) -> np.float32:
    return np.float32(1) / np.float32(max(indptr[node + 1] - indptr[node], 1))


@njit(cache=True, error_model="numpy")
def _node_states(
    inputs: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    scratch: tuple[np.ndarray, ...],
    first: np.ndarray,
    second: np.ndarray,
    bias: np.ndarray,
) -> float:
    """Fill the scratch's `hidden` and `states` for one network, and return its entropy."""
    nodes = len(inputs)
    hidden, messages, states = scratch[0][:nodes], scratch[1][:nodes], scratch[2][:nodes]
    multiply(inputs, first, hidden, False)
    for node in range(nodes):
        for at in range(0, hidden.shape[1], LANES):
            store(hidden, node, at, maximum(load(hidden, node, at), 0))
    multiply(hidden[:, : len(second)], second, messages, False)
    for node in range(nodes):
        around = _neighbour_sum(messages, 0, indptr, indices, node)
        logits = around * _inverse_degree(indptr, node) + load(messages, node, LANES)
        logits += load(bias, 0, 0)
        store(states, node, _LOGS, logits - largest(logits))
    entropy = zeros(LANES)
    for node in range(nodes):
        logits = load(states, node, _LOGS)
        odds = exp(logits)
        whole = total(odds)
        shares, logs = odds * (np.float32(1) / whole), logits - np.log(whole)
        store(states, node, _SHARES, shares)
        store(states, node, _LOGS, logs)
        store(messages, node, 0, shares * _inverse_degree(indptr, node))
        entropy += shares * logs
    for node in range(nodes):
        spread = linked = zeros(LANES)
        for edge in _neighbours(indptr, node):
            spread += load(messages, indices[edge], 0)
            linked += load(states, indices[edge], _SHARES)
        store(states, node, _SPREAD, spread)
        store(states, node, _LINKED, linked)
    return -total(entropy)


@njit(cache=True, error_model="numpy")
def _forward(
    networks: Networks,
    scratch: tuple[np.ndarray, ...],
    first: np.ndarray,
    second: np.ndarray,
    bias: np.ndarray,
    pooled_features: np.ndarray,
    squares: np.ndarray,
    entropy: np.ndarray,
) -> None:
    for network in range(len(networks.offsets) - 1):
        inputs, indptr, indices = _network(networks, network)
        entropy[network] = _node_states(inputs, indptr, indices, scratch, first, second, bias)
        embedded, states = scratch[0][: len(inputs), len(second) :], scratch[2][: len(inputs)]
        multiply(states[:, :_LINKED].T, embedded, pooled_features[network], False)
        multiply(states[:, _SHARES:_LOGS].T, states[:, _SHARES:_LINKED], squares[network], False)


@njit(cache=True, error_model="numpy")
def _backward(
    networks: Networks,
    scratch: tuple[np.ndarray, ...],
    first: np.ndarray,
    second: np.ndarray,
    bias: np.ndarray,
    of_features: np.ndarray,
    of_features_turned: np.ndarray,
    of_squares: np.ndarray,
    of_entropy: np.ndarray,
    second_turned: np.ndarray,
    of_first: np.ndarray,
    of_second: np.ndarray,
    of_bias: np.ndarray,
) -> None:
    """Add to the last three arrays. `of_x` is the loss's slope in `x`."""
    width = len(second)
    for network in range(len(networks.offsets) - 1):
        inputs, indptr, indices = _network(networks, network)
        nodes = len(inputs)
        _node_states(inputs, indptr, indices, scratch, first, second, bias)
        hidden, of_messages, states = scratch[0][:nodes], scratch[1][:nodes], scratch[2][:nodes]
        of_hidden, of_states = scratch[3][:nodes], scratch[4][:nodes]

        multiply(states[:, :_LINKED], of_features[network], of_hidden[:, width:], False)
        multiply(hidden[:, width:], of_features_turned[network], of_states, False)
        multiply(states[:, _SHARES:_LOGS], of_squares[network], of_states[:, _SHARES:], True)
        summed = load(of_bias, 0, 0)
        for node in range(nodes):
            around = _neighbour_sum(of_states, _SPREAD, indptr, indices, node)
            inverse = _inverse_degree(indptr, node)
            of_shares = around * inverse + load(of_states, node, _SHARES)
            of_shares = of_shares - load(states, node, _LOGS) * of_entropy[network]
            shares = load(states, node, _SHARES)
            of_logits = shares * (of_shares - total(shares * of_shares))
            summed += of_logits
            store(of_messages, node, LANES, of_logits)
            store(of_states, node, _SHARES, of_logits * inverse)
        store(of_bias, 0, 0, summed)
        for node in range(nodes):
            store(of_messages, node, 0, _neighbour_sum(of_states, _SHARES, indptr, indices, node))

        multiply(hidden[:, :width].T, of_messages, of_second, True)
        multiply(of_messages, second_turned, of_hidden[:, :width], False)
        for node in range(nodes):
            for at in range(0, 2 * width, LANES):
                active = where_positive(load(hidden, node, at), load(of_hidden, node, at))
                store(of_hidden, node, at, active)
        multiply(inputs.T, of_hidden, of_first, True)
