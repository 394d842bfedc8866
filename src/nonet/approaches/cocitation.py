"""Baseline: a vote among the genes that are cited in the same papers."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, product

import numpy as np
from scipy import sparse

from nonet.approaches.problem import Inputs, Outcome
from nonet.approaches.tuning import Choice, tuned
from nonet.evaluation.problem import Labelled, Problem
from nonet.graph.tasks import POSITIVE

# A paper of 2 to `largest` genes weighs size ** -power. Voters' rows have unit length. A node's
# votes are divided by (all that it could get + 1) ** damping: their sum at 0, their share at 1.
GRID = [
    {"largest": largest, "power": power, "damping": damping}
    for largest, power, damping in product(
        (10, 100, 1000), (0.0, 0.25, 0.5), (0.0, 0.25, 0.5, 0.75, 1.0)
    )
]


def fit_score(inputs: Inputs, problems: Sequence[Problem]) -> Iterator[Outcome]:
    scorer = partial(vote_scores, inputs["evidence/publications"].values)
    for problem in problems:
        yield tuned(scorer, GRID, problem)


def vote_scores(
    papers: sparse.csr_array, train: Labelled, choices: Sequence[Choice], nodes: np.ndarray
) -> Iterator[np.ndarray]:
    sizes = papers.sum(0)
    ballots = np.c_[train.labels == POSITIVE, np.ones(len(train.nodes))].astype(np.float32)
    for (largest, power), same in groupby(choices, lambda c: (c["largest"], c["power"])):
        kept = np.flatnonzero((sizes >= 2) & (sizes <= largest))
        rows = papers[:, kept] @ sparse.diags_array(sizes[kept] ** -power, dtype=np.float32)
        lengths = np.maximum(np.sqrt((rows * rows).sum(1)), 1e-6)[:, None]
        votes = rows[nodes] @ (rows[train.nodes].T @ (ballots / lengths[train.nodes]))
        for choice in same:
            yield votes[:, :-1] / (votes[:, -1:] + 1) ** choice["damping"]
