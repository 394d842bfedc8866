"""Many logistic regressions on the same rows, which scikit-learn would read once for each."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

from nonet.graph.tasks import POSITIVE, UNKNOWN

_TOLERANCE = 2e-3
_NEWTON_STEPS, _INNER_STEPS, _HALVINGS = 50, 30, 20


def fit_logistic(
    rows: Any, labels: np.ndarray, penalty: float, start: np.ndarray | None = None
) -> np.ndarray:
    """Minimise each column's summed log loss + penalty·‖w‖²/2; the last weight is the intercept.

    Truncated Newton on all columns at once reads the matrix once for all of them.
    """
    target, known = (labels == POSITIVE).astype(np.float32), labels != UNKNOWN
    ridge = np.full((rows.shape[1], 1), penalty, np.float32)
    ridge[-1] = 1e-4
    if start is None:
        start = np.zeros((rows.shape[1], labels.shape[1]), np.float32)
        start[-1] = np.log((target.sum(0) + 0.5) / (known.sum(0) - target.sum(0) + 0.5))
    weights, squares = start, (rows * rows).T
    enough = _TOLERANCE * np.sqrt(target.sum(0) + 1)

    def objective(candidate: np.ndarray, logits: np.ndarray) -> np.ndarray:
        losses = known * (np.logaddexp(0, logits) - target * logits)
        return losses.sum(0, dtype=float) + (ridge * candidate**2).sum(0, dtype=float) / 2

    def hessian(curvature: np.ndarray, vector: np.ndarray) -> np.ndarray:
        return rows.T @ (curvature * (rows @ vector)) + ridge * vector

    for _ in range(_NEWTON_STEPS):
        logits = rows @ weights
        chance = expit(logits)
        gradient = rows.T @ (known * (chance - target)) + ridge * weights
        active = np.linalg.norm(gradient, axis=0) > enough
        if not active.any():
            break
        curvature = known * chance * (1 - chance)
        step = _solve(partial(hessian, curvature), squares @ curvature + ridge, -gradient * active)
        change, before = rows @ step, objective(weights, logits)
        length = np.ones(len(active), np.float32)
        for _ in range(_HALVINGS):
            worse = objective(weights + length * step, logits + length * change) > before + 1e-4
            if not worse.any():
                break
            length[worse] /= 2
        weights = weights + length * step
    return weights


def _solve(
    times: Callable[[np.ndarray], np.ndarray], diagonal: np.ndarray, residual: np.ndarray
) -> np.ndarray:
    """Preconditioned conjugate gradients on each column, until its residual falls tenfold."""
    dot = partial(np.einsum, "ij,ij->j")
    solution, direction = np.zeros_like(residual), residual / diagonal
    size = dot(residual, direction)
    goal = size / 100
    for _ in range(_INNER_STEPS):
        image = times(direction)
        length = size / np.maximum(dot(direction, image), 1e-30)
        solution += length * direction
        residual = residual - length * image
        scaled = residual / diagonal
        size, previous = dot(residual, scaled), size
        if (size <= goal).all():
            break
        direction = scaled + size / np.maximum(previous, 1e-30) * direction
    return solution
