"""Baseline: random walk with restart from the positive nodes."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, product

import numpy as np
from scipy import sparse

from nonet.approaches.problem import Inputs, Outcome
from nonet.approaches.tuning import Choice, tuned
from nonet.evaluation.problem import Labelled, Problem
from nonet.graph.tasks import POSITIVE

# A step is D^-damping A D^(damping - 1): the walk itself at 0, and kinder to small nodes above.
GRID = [
    {"damping": damping, "restart": restart}
    for damping, restart in product((0.0, 0.25, 0.5, 0.75, 1.0), (0.2, 0.4, 0.6, 0.8, 0.95))
]
_TOLERANCE = 1e-3


def fit_score(inputs: Inputs, problems: Sequence[Problem]) -> Iterator[Outcome]:
    scorer = partial(walk_scores, inputs["network"].top.weighted)
    for problem in problems:
        yield tuned(scorer, GRID, problem)


def walk_scores(
    adjacency: sparse.csr_array, train: Labelled, choices: Sequence[Choice], nodes: np.ndarray
) -> Iterator[np.ndarray]:
    """Sum each walk's series from its first step on. All restarts share the steps."""
    degree = np.maximum(adjacency.sum(1), 1e-6)[:, None]
    for damping, same in groupby(choices, lambda choice: choice["damping"]):
        onward = 1 - np.array([choice["restart"] for choice in same])[:, None, None]
        state = np.zeros((len(degree), train.labels.shape[1]), np.float32)
        state[train.nodes] = train.labels == POSITIVE
        scores = np.zeros((len(onward), len(nodes), state.shape[1]))
        for step in range(1, 2 + int(np.log(_TOLERANCE) / np.log(onward.max()))):
            state = degree**-damping * (adjacency @ (degree ** (damping - 1) * state))
            scores += (1 - onward) * onward**step * state[nodes]
        yield from scores
