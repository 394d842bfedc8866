"""How settings are chosen: by the reported measure, on the validation labels of all tasks."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from nonet.approaches.problem import Outcome
from nonet.evaluation.measures import merit
from nonet.evaluation.problem import Labelled, Problem
from nonet.graph.tasks import POSITIVE, UNKNOWN

Choice = dict[str, Any]
# Given training labels and some choices, yield the given nodes' scores under each choice.
Scorer = Callable[[Labelled, Sequence[Choice], np.ndarray], Iterator[np.ndarray]]

# Whether training pairs that are likely but not stated, such as by a descendant, are positives.
_PRESUME = "presume"
_MOST_TASKS = 64


def tuned(scorer: Scorer, grid: Sequence[Choice], problem: Problem) -> Outcome:
    """Score the test nodes with the best choice, from all labels that the protocol allows."""
    best = best_choice(scorer, grid, problem)
    (scores,) = scorer(_labels(problem.known, best[_PRESUME]), [best], problem.test)
    return Outcome(scores, best)


def best_choice(scorer: Scorer, grid: Sequence[Choice], problem: Problem) -> Choice:
    """Return the first of the best choices, with what it scored under `validation`."""
    tasks = _sampled_tasks(problem)
    train = Labelled(problem.train.nodes, problem.train.labels[:, tasks])
    held, truth = problem.validation.nodes, problem.validation.labels[:, tasks]

    def tried(choices: Sequence[Choice], presume: bool) -> list[Choice]:
        return [
            choice | {_PRESUME: presume, "validation": merit(truth, scores, problem.exclusive)}
            for choice, scores in zip(
                choices, scorer(_labels(train, presume), choices, held), strict=True
            )
        ]

    best = max(tried(grid, problem.forecast), key=lambda choice: choice["validation"])
    other = tried([best], not problem.forecast) if (train.labels == UNKNOWN).any() else []
    return max([best, *other], key=lambda choice: choice["validation"])


def _labels(labelled: Labelled, presume: bool) -> Labelled:
    if not presume:
        return labelled
    return Labelled(labelled.nodes, np.where(labelled.labels == UNKNOWN, POSITIVE, labelled.labels))


def _sampled_tasks(problem: Problem) -> np.ndarray:
    """Of very many tasks, a sample of all sizes tells the choices apart as well."""
    sizes = (problem.validation.labels == POSITIVE).sum(0)
    if problem.exclusive or not sizes.any():
        return np.arange(len(sizes))
    by_size = np.argsort(sizes, kind="stable")[np.count_nonzero(sizes == 0) :]
    count = min(len(by_size), _MOST_TASKS)
    return np.sort(by_size[((np.arange(count) + 0.5) * len(by_size) / count).astype(int)])
