"""Baseline: L2 logistic regression on the rows of the adjacency matrix, as in GenePlexus."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, product

import numpy as np
from scipy import sparse

from nonet.approaches.newton import fit_logistic
from nonet.approaches.problem import Inputs, Outcome
from nonet.approaches.tuning import Choice, Scorer, remembering, tuned
from nonet.evaluation.problem import Labelled, Problem
from nonet.simd.products import times

# Rows are divided by degree ** damping, then scaled to a mean squared length of 1.
GRID = [
    {"damping": damping, "penalty": penalty}
    for damping, penalty in product((0.0, 0.25, 0.5), (10.0, 2.0, 0.4, 0.08))
]
# Ten times tighter takes twice as long, and moves no AUPR by 0.001.
_TOLERANCE = 2e-2


def fit_score(inputs: Inputs, problems: Sequence[Problem]) -> Iterator[Outcome]:
    regression = scorer(inputs)
    for problem in problems:
        yield tuned(regression, GRID, problem)


def scorer(inputs: Inputs) -> Scorer:
    adjacency = inputs["network"].top.weighted
    return remembering(partial(regression_scores, adjacency), GRID[0], adjacency.shape[0])


def regression_scores(
    adjacency: sparse.csr_array, train: Labelled, choices: Sequence[Choice], nodes: np.ndarray
) -> Iterator[np.ndarray]:
    degree, known = np.maximum(adjacency.sum(1), 1), adjacency[train.nodes]
    used = np.flatnonzero(known.sum(0))  # Any other partner's weight would stay at zero.
    known, scored = known[:, used], adjacency[nodes][:, used]
    constant = sparse.csr_array(np.ones((len(train.nodes), 1), np.float32))
    for damping, same in groupby(choices, lambda choice: choice["damping"]):
        scale = degree**-damping / np.sqrt(np.mean(degree ** (1 - 2 * damping)))
        rows = sparse.hstack([sparse.diags_array(scale[train.nodes]) @ known, constant], "csr")
        weights = None
        for choice in same:
            weights = fit_logistic(rows, train.labels, choice["penalty"], weights, _TOLERANCE)
            yield scale[nodes, None] * times(scored, weights[:-1]) + weights[-1]
