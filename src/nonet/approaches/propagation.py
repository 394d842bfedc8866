"""Baseline: random walk with restart from the positive nodes."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np
from scipy import sparse

from nonet.approaches.problem import Inputs, Outcome
from nonet.approaches.tuning import Choice, tuned
from nonet.evaluation.problem import Labelled, Problem
from nonet.graph.tasks import POSITIVE
from nonet.simd.products import times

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
    """Sum each walk's series from its first step on.

    k steps are D^(1 - damping) (D^-1 A)^k D^(damping - 1), so all choices take them together.
    """
    degree = np.maximum(adjacency.sum(1), np.float32(1e-6))[:, None]
    dampings = sorted({choice["damping"] for choice in choices})
    positive = np.zeros((len(degree), train.labels.shape[1]), np.float32)
    positive[train.nodes] = train.labels == POSITIVE
    state = np.hstack([degree ** (damping - 1) * positive for damping in dampings])
    scores = np.zeros((len(choices), len(nodes), positive.shape[1]))
    lasts = [1 + int(np.log(_TOLERANCE) / np.log(1 - choice["restart"])) for choice in choices]
    for step in range(1, 1 + max(lasts)):
        state = times(adjacency, state) / degree
        reached = dict(zip(dampings, np.hsplit(state[nodes], len(dampings)), strict=True))
        for total, choice, last in zip(scores, choices, lasts, strict=True):
            if step <= last:
                restart = choice["restart"]
                total += restart * (1 - restart) ** step * reached[choice["damping"]]
    for total, choice in zip(scores, choices, strict=True):
        yield degree[nodes] ** (1 - choice["damping"]) * total
