"""Baseline: a weighted mean of `adjacency` and `homology`, the simplest use of two sources."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from nonet.approaches import adjacency, homology
from nonet.approaches.problem import Inputs, Outcome
from nonet.approaches.tuning import Choice, Scorer, best_choice, tuned
from nonet.evaluation.problem import Labelled, Problem

# The share of `homology` in the mean.
_WEIGHTS = (0.5, 0.35, 0.65, 0.2, 0.8, 0.0, 1.0)


def fit_score(inputs: Inputs, problems: Sequence[Problem]) -> Iterator[Outcome]:
    """Choose the regression's settings alone, then those of the transfer with the weight."""
    regression = adjacency.scorer(inputs)
    scorer = partial(_blended, regression, homology.scorer(inputs))
    for problem in problems:
        chosen = best_choice(regression, adjacency.GRID, problem)
        grid = [chosen | choice | {"weight": w} for choice in homology.GRID for w in _WEIGHTS]
        yield tuned(scorer, grid, problem)


def _blended(
    regression: Scorer,
    transfer: Scorer,
    train: Labelled,
    choices: Sequence[Choice],
    nodes: np.ndarray,
) -> Iterator[np.ndarray]:
    network = _standardised(next(regression(train, choices[:1], nodes)))
    for choice, shares in zip(choices, transfer(train, choices, nodes), strict=True):
        sequence = _standardised(np.log(np.maximum(shares, 1e-9)))
        yield network + choice["weight"] * (sequence - network)


def _standardised(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.mean(0)) / np.maximum(scores.std(0), 1e-6)
