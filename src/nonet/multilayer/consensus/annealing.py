"""Soft matching of all node pairs, sharpened step by step.

If neighbour j of source node i is matched, with probability q, to a neighbour of target node b,
then pair (i, b) gains log(1 + odds q). The usual linear gain, q, drowns the first faint evidence.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from nonet.multilayer.consensus.grading import surprises
from nonet.multilayer.network import UNMATCHED, MultilayerNetwork

_STEPS = 26
_SINKHORN_STEPS = 30
_HINTS_END = 0.7  # As a share of the steps.
_FLOOR = np.float32(-30)  # Keeps products of probabilities clear of slow subnormal numbers.

# The edges from one layer to another, and an isolated node on each side that stands for no match.
_Block = tuple[int, int, sparse.csr_array]


class Schedule(NamedTuple):
    """`odds` is what a conserved edge multiplies a match's odds by. Loops make neighbours repeat
    one another, so their evidence is weighted: by `first_weight` at first, rising to 1. `trust` is
    the first weight of the hints. Edges count by their surprise, to the power `focus`."""

    odds: float
    first_weight: float
    trust: float
    focus: float


def anneal(
    source: MultilayerNetwork,
    target: MultilayerNetwork,
    hints: list[np.ndarray],
    prior: sparse.csr_array,
    schedule: Schedule,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each source node's match, and that pair's probability.

    `prior` holds log odds that stay. `hints`, each layer's (source, target) log odds from the same
    edges that matched neighbours will speak for, fade out.
    """
    match, probability = np.full(len(source), UNMATCHED), np.zeros(len(source))
    beliefs = _beliefs(source, target, hints, prior, schedule, rng)
    for belief, rows, columns in zip(beliefs, source.spans, target.spans, strict=True):
        belief = belief[:-1, :-1]
        surest_first = np.argsort(-belief.max(axis=1, initial=0), kind="stable")
        free = np.ones(belief.shape[1], np.float32)
        for row in surest_first[: len(free)]:
            column = ((belief[row] + 1e-20) * free).argmax()
            free[column] = 0
            match[rows.start + row] = columns.start + column
            probability[rows.start + row] = belief[row, column]
    return match, probability


def _beliefs(
    source: MultilayerNetwork,
    target: MultilayerNetwork,
    hints: list[np.ndarray],
    prior: sparse.csr_array,
    schedule: Schedule,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    shapes = list(zip(source.sizes + 1, target.sizes + 1, strict=True))
    beliefs = [np.full(shape, 1 / max(shape), np.float32) for shape in shapes]
    blocks = _blocks(source, schedule.focus, rng), _blocks(target, schedule.focus, rng)
    prices = [[np.zeros(shape[side], np.float32) for shape in shapes] for side in (0, 1)]
    priors = [
        prior[own, other].tocoo() for own, other in zip(source.spans, target.spans, strict=True)
    ]
    smaller = int(len(target) < len(source))
    # Networks of a size take turns to sum over their neighbours. A larger one never does: many of
    # its neighbours have no match, and hubs would win.
    take_turns = max(len(source), len(target)) < 1.1 * min(len(source), len(target))
    rows = 0  # Which network the rows of `beliefs` belong to.
    weights = np.geomspace(schedule.first_weight, 1, _STEPS, dtype=np.float32)
    for step, weight in enumerate(weights):
        inner = step % 2 if take_turns else 1 - smaller
        if rows != inner:
            beliefs = [_transposed(belief) for belief in beliefs]
        rows = 1 - inner
        scores = _scores(beliefs, blocks[inner], blocks[rows], schedule.odds, weight)
        for layer, score in enumerate(scores):
            pairs = score[:-1, :-1].T if rows else score[:-1, :-1]
            if (trust := schedule.trust * (1 - step / (_HINTS_END * _STEPS))) > 0:
                pairs += trust * hints[layer]
            pairs[priors[layer].coords] += priors[layer].data
            _balance(score, prices[inner][layer], weight)
            if step:
                _transpose(beliefs[layer], score, np.float32(0.5))
        beliefs = scores
    return [_transposed(belief) for belief in beliefs] if rows else beliefs


def _blocks(network: MultilayerNetwork, focus: float, rng: np.random.Generator) -> list[_Block]:
    """Cut the adjacency by layer, with jitter: where evidence is lacking, runs must disagree."""
    blocks, emphasis = [], surprises(network.flat)
    emphasis.data **= focus
    emphasis /= emphasis.data.mean() if emphasis.nnz else 1
    for (_, first, second), matrix in network.adjacency.items():
        for own, other in sorted({(first, second), (second, first)}):
            block = (matrix * emphasis)[network.spans[own], network.spans[other]].astype(np.float32)
            block.data *= rng.normal(1, 0.02, block.nnz).astype(np.float32)
            block.resize(network.sizes[own] + 1, network.sizes[other] + 1)
            blocks.append((own, other, block))
    return blocks


def _scores(
    beliefs: list[np.ndarray], inner: list[_Block], outer: list[_Block], odds: float, weight: float
) -> list[np.ndarray]:
    """From (inner, outer) probabilities to (outer, inner) log odds."""
    scores = [np.zeros(belief.shape[::-1], np.float32) for belief in beliefs]
    for (own, other, here), (_, _, there) in zip(inner, outer, strict=True):
        support = np.ones((here.shape[0], there.shape[1]), np.float32)
        _add_rows(here.indptr, here.indices, here.data * np.float32(odds), beliefs[other], support)
        support = _transposed(np.log(support, out=support))
        _add_rows(there.indptr, there.indices, there.data * weight, support, scores[own])
        # Staying unmatched saves the cost of edges to matched neighbours.
        scores[own][-1] += weight * (here @ (1 - beliefs[other][:, -1]))
        scores[own][:, -1] += weight * (there @ (1 - beliefs[other][-1]))
    return scores


def _balance(scores: np.ndarray, prices: np.ndarray, weight: np.float32) -> None:
    """Turn log odds into a soft one-to-one matching in place, from the last step's prices."""
    rows, columns = (np.ones(size, np.float32) for size in scores.shape)
    rows[-1] = 0.1 + max(0, len(columns) - len(rows))
    columns[-1] = 0.1 + max(0, len(rows) - len(columns))
    scores += prices * weight
    scores -= scores.max(axis=1, keepdims=True)
    peaks = scores.max(axis=0)
    scores -= peaks
    np.exp(np.maximum(scores, _FLOOR, out=scores), out=scores)
    scales = np.ones_like(columns)
    _sinkhorn(scores, rows, columns, scales, np.empty_like(scales))
    prices += (np.log(scales) - peaks) / weight


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _sinkhorn(
    matrix: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    scales: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Scale `matrix` towards the sums `rows` and `columns`. `scales` gets the columns' factors."""
    for step in range(_SINKHORN_STEPS + 1):
        for k in range(len(sums)):
            sums[k] = 0
        for row in range(len(rows)):
            total = np.float32(0)
            for k in range(len(sums)):
                total += matrix[row, k] * scales[k]
            factor = rows[row] / total
            if step == _SINKHORN_STEPS:
                for k in range(len(sums)):
                    matrix[row, k] = max(matrix[row, k] * scales[k] * factor, np.float32(1e-20))
            else:
                for k in range(len(sums)):
                    sums[k] += factor * matrix[row, k]
        if step < _SINKHORN_STEPS:
            for k in range(len(sums)):
                scales[k] = columns[k] / sums[k]


@njit(cache=True, nogil=True, fastmath=True)
def _add_rows(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, dense: np.ndarray, out: np.ndarray
) -> None:
    """Add the product of a CSR matrix and `dense` to `out`. SciPy's is not vectorised as widely."""
    for row in range(len(out)):
        for entry in range(starts[row], starts[row + 1]):
            other, value = columns[entry], values[entry]
            for k in range(out.shape[1]):
                out[row, k] += value * dense[other, k]


def _transposed(matrix: np.ndarray) -> np.ndarray:
    out = np.zeros(matrix.shape[::-1], np.float32)
    _transpose(matrix, out, np.float32(1))
    return out


@njit(cache=True, nogil=True, fastmath=True)
def _transpose(matrix: np.ndarray, out: np.ndarray, share: np.float32) -> None:
    """Move `out` by `share` of the way to the transposed `matrix`, in strips that fit the cache."""
    for strip in range(0, len(matrix), 32):
        part = matrix[strip : strip + 32]
        for row in range(len(out)):
            cells = out[row, strip : strip + 32]
            for k in range(len(cells)):
                cells[k] += share * (part[k, row] - cells[k])
