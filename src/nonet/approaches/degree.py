"""The baseline that knows only how many partners a node has."""

from collections.abc import Iterator, Sequence

import numpy as np

from nonet.approaches.problem import Inputs, Outcome
from nonet.evaluation.problem import Problem
from nonet.graph.tasks import POSITIVE


def fit_score(inputs: Inputs, problems: Sequence[Problem]) -> Iterator[Outcome]:
    """Rank by degree, highest first. Among classes, prefer the one of the nearest mean degree."""
    log_degree = np.log1p(np.diff(inputs["network"].top.adjacency.indptr))
    for problem in problems:
        tested = log_degree[problem.test, None]
        if problem.exclusive:
            members = problem.known.labels == POSITIVE
            class_means = log_degree[problem.known.nodes] @ members / members.sum(0)
            yield Outcome(-np.abs(tested - class_means))
        else:
            yield Outcome(np.repeat(tested, len(problem.tasks), axis=1))
