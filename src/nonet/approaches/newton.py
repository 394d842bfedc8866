"""Many logistic regressions on the same rows, which scikit-learn would read once for each."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nonet.approaches.log_odds import chance_of, log_loss
from nonet.graph.tasks import POSITIVE, UNKNOWN
from nonet.simd.products import times, transposed

_NEWTON_STEPS, _INNER_STEPS, _HALVINGS = 50, 30, 20
# More columns at a time no longer fit in the processor's cache.
_COLUMNS = 32


def fit_logistic(
    rows: Any,
    labels: np.ndarray,
    penalty: float,
    start: np.ndarray | None = None,
    tolerance: float = 2e-3,
) -> np.ndarray:
    """Minimise each column's summed log loss + penalty·‖w‖²/2; the last weight is the intercept.

    `rows` is dense or sparse. Truncated Newton on many columns at once reads it once for them all.
    """
    target, known = labels == POSITIVE, labels != UNKNOWN
    ridge = np.full((rows.shape[1], 1), penalty, np.float32)
    ridge[-1] = 1e-4
    weights = np.zeros((rows.shape[1], labels.shape[1]), np.float32)
    weights[-1] = np.log((target.sum(0) + 0.5) / (known.sum(0) - target.sum(0) + 0.5))
    if start is not None:
        weights[:] = start
    turned = transposed(rows)
    matrices, tasks = (rows, turned, turned**2), labels.shape[1]
    for some in np.array_split(np.arange(tasks), -(-tasks // _COLUMNS)):
        columns = (np.array(m[:, some], np.float32, order="C") for m in (target, known, weights))
        weights[:, some] = _newton(*matrices, ridge, tolerance, *columns)
    return weights


def _newton(
    rows: Any,
    turned: Any,
    squares: Any,
    ridge: np.ndarray,
    tolerance: float,
    target: np.ndarray,
    known: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    def objective(candidate: np.ndarray, logits: np.ndarray) -> np.ndarray:
        losses = known * log_loss(logits, target)
        return losses.sum(0, dtype=float) + (ridge * candidate**2).sum(0, dtype=float) / 2

    def hessian(curvature: np.ndarray, vector: np.ndarray) -> np.ndarray:
        return times(turned, curvature * times(rows, vector)) + ridge * vector

    enough = tolerance * np.sqrt(target.sum(0) + 1)
    logits = times(rows, weights)
    reached = objective(weights, logits)
    for _ in range(_NEWTON_STEPS):
        chance = chance_of(logits)
        gradient = times(turned, known * (chance - target)) + ridge * weights
        active = np.linalg.norm(gradient, axis=0) > enough
        if not active.any():
            break
        curvature = known * chance * (1 - chance)
        diagonal = times(squares, curvature) + ridge
        step = _solve(partial(hessian, curvature), diagonal, -gradient * active)
        change, before = times(rows, step), reached
        length = np.ones(len(active), np.float32)
        for _ in range(_HALVINGS):
            moved = weights + length * step, logits + length * change
            reached = objective(*moved)
            if not (worse := reached > before + 1e-3).any():
                break
            length[worse] /= 2
        weights, logits = moved
    return weights


def _solve(
    hessian: Callable[[np.ndarray], np.ndarray], diagonal: np.ndarray, residual: np.ndarray
) -> np.ndarray:
    """Preconditioned conjugate gradients on each column, until its residual falls tenfold."""
    dot = partial(np.einsum, "ij,ij->j")
    solution, direction = np.zeros_like(residual), residual / diagonal
    size = dot(residual, direction)
    goal = size / 100
    for _ in range(_INNER_STEPS):
        image = hessian(direction)
        length = size / np.maximum(dot(direction, image), 1e-30)
        solution += length * direction
        residual -= length * image
        scaled = residual / diagonal
        size, previous = dot(residual, scaled), size
        if (size <= goal).all():
            break
        direction *= size / np.maximum(previous, 1e-30)
        direction += scaled
    return solution
