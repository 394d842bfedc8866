"""The one interface of all approaches.

An approach is a function `fit_score(inputs, problems, **settings)` that yields one `Outcome` for
each `Problem`, in order. `inputs` maps the names in its catalog entry's `needs` to their contents.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nonet.evaluation.problem import Problem

Inputs = Mapping[str, Any]


@dataclass(frozen=True)
class Outcome:
    """`scores` is `(test nodes, tasks)`, finite, higher for likelier labels.

    `details` says what was chosen on validation and what it cost, in plain JSON values.
    """

    scores: np.ndarray
    details: dict[str, Any] = field(default_factory=dict)


def checked(problems: Sequence[Problem], outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Yield the outcomes as they are stored and measured: whole, finite, in single precision."""
    for problem, outcome in zip(problems, outcomes, strict=True):
        scores = np.asarray(outcome.scores, np.float32)
        if scores.shape != (len(problem.test), len(problem.tasks)) or not np.isfinite(scores).all():
            raise ArithmeticError(
                f"{problem.name}, split {problem.split}: missing or infinite scores"
            )
        yield Outcome(scores, outcome.details)
