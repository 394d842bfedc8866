"""How settings are chosen: by the reported measure, on the validation labels of all tasks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha1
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
_LABEL_SETS_KEPT = 4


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


def remembering(scorer: Scorer, keys: Iterable[str], nodes: int) -> Scorer:
    """Keep a slow scorer's fits by the `keys` that it reads: a forecast's halves train alike."""
    kept: dict[bytes, dict[tuple, np.ndarray]] = {}

    def scores(
        train: Labelled, choices: Sequence[Choice], some: np.ndarray
    ) -> Iterator[np.ndarray]:
        if len(kept) > _LABEL_SETS_KEPT:
            kept.clear()
        fits = kept.setdefault(sha1(train.nodes.tobytes() + train.labels.tobytes()).digest(), {})
        wanted = [tuple(choice[key] for key in keys) for choice in choices]
        new = {key: choice for key, choice in zip(wanted, choices, strict=True) if key not in fits}
        fits.update(zip(new, scorer(train, list(new.values()), np.arange(nodes)), strict=True))
        return (fits[key][some] for key in wanted)

    return scores


def _labels(labelled: Labelled, presume: bool) -> Labelled:
    if not presume:
        return labelled
    return Labelled(labelled.nodes, np.where(labelled.labels == UNKNOWN, POSITIVE, labelled.labels))


def _sampled_tasks(problem: Problem) -> np.ndarray:
    """Of very many tasks, a sample of all sizes tells the choices apart as well."""
    by_size = np.argsort((problem.train.labels == POSITIVE).sum(0), kind="stable")
    count = len(by_size) if problem.exclusive else min(len(by_size), _MOST_TASKS)
    return np.sort(by_size[((np.arange(count) + 0.5) * len(by_size) / count).astype(int)])
