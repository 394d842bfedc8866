"""What a protocol hands out: problems for the approaches, and answers that only scoring sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nonet.graph.annotations import Annotations
from nonet.io.arrays import Arrays, group, prefixed

# The name of a task with one class a node.
CLASSES = "classes"


@dataclass(frozen=True)
class Labelled:
    """Top `nodes` and their `(nodes, tasks)` int8 `labels`: POSITIVE, NEGATIVE or UNKNOWN."""

    nodes: np.ndarray
    labels: np.ndarray

    def among(self, keep: np.ndarray) -> "Labelled":
        """Keep the nodes that a mask over all top nodes marks."""
        return Labelled(self.nodes[keep[self.nodes]], self.labels[keep[self.nodes]])


@dataclass(frozen=True)
class Problem:
    """All that an approach may know, and the `test` nodes that it must score.

    `tasks` names the label columns: one term, many terms, or, if `exclusive`, the classes of one
    task. Settings are chosen by predicting `validation` from `train`, and the test nodes are then
    scored from the `known` labels. In training labels, UNKNOWN marks a pair that is likely, but
    is not stated outright. All of an approach's randomness comes from `seed`.

    `annotations` holds what may be seen of other terms too. If `propagated`, a descendant makes a
    node positive for a task. In a `forecast`, all inputs and `train` are of an earlier date, and
    `validation` is what was found later, for other nodes than the tested ones.
    """

    name: str
    split: int
    tasks: np.ndarray
    exclusive: bool
    train: Labelled
    validation: Labelled
    test: np.ndarray
    refit: bool = False
    annotations: Annotations | None = None
    propagated: bool = False
    forecast: bool = False
    seed: int = 0

    @cached_property
    def known(self) -> Labelled:
        """The labels of the final fit: the validation labels too, if there is a refit."""
        if not self.refit:
            return self.train
        both = self.train, self.validation
        return Labelled(np.hstack([s.nodes for s in both]), np.vstack([s.labels for s in both]))

    def among(self, usable: np.ndarray) -> "Problem":
        """Leave out the labels of nodes of which an approach sees nothing, unless none remain."""
        train, validation = self.train.among(usable), self.validation.among(usable)
        if not (len(train.nodes) and len(validation.nodes)):
            return self
        return replace(self, train=train, validation=validation)


@dataclass(frozen=True)
class Answers:
    """The test labels of each problem, in order, and the `metrics` to take of them.

    Nodes of one of the `groups` are resampled together.
    """

    tests: list[Labelled]
    tasks: list[np.ndarray]
    splits: np.ndarray
    groups: np.ndarray
    metrics: tuple[str, ...]

    @classmethod
    def of(
        cls,
        problems: Sequence[Problem],
        labels: Sequence[np.ndarray],
        groups: np.ndarray,
        metrics: tuple[str, ...],
    ) -> "Answers":
        tests = [Labelled(p.test, known) for p, known in zip(problems, labels, strict=True)]
        splits = np.array([problem.split for problem in problems])
        return cls(tests, [problem.tasks for problem in problems], splits, groups, metrics)

    def to_arrays(self) -> Arrays:
        tests = (
            vars(t) | {"tasks": tasks} for t, tasks in zip(self.tests, self.tasks, strict=True)
        )
        shared = {"splits": self.splits, "groups": self.groups, "metrics": np.array(self.metrics)}
        return _numbered(list(tests)) | shared

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Answers":
        stored = _listed(arrays)
        tests = [Labelled(test["nodes"], test["labels"]) for test in stored]
        tasks, metrics = [test["tasks"] for test in stored], tuple(arrays["metrics"].tolist())
        return cls(tests, tasks, arrays["splits"], arrays["groups"], metrics)


_SCALARS = ("name", "split", "exclusive", "refit", "propagated", "forecast", "seed")


def problems_to_arrays(problems: Sequence[Problem]) -> Arrays:
    return _numbered(
        [
            {name: getattr(problem, name) for name in (*_SCALARS, "tasks", "test")}
            | prefixed(vars(problem.train), "train")
            | prefixed(vars(problem.validation), "validation")
            | prefixed(problem.annotations._asdict() if problem.annotations else {}, "annotations")
            for problem in problems
        ]
    )


def problems_from_arrays(arrays: Arrays) -> list[Problem]:
    return [
        Problem(
            tasks=stored["tasks"],
            test=stored["test"],
            train=Labelled(**group(stored, "train")),
            validation=Labelled(**group(stored, "validation")),
            annotations=Annotations(**seen) if (seen := group(stored, "annotations")) else None,
            **{name: stored[name].item() for name in _SCALARS},
        )
        for stored in _listed(arrays)
    ]


def _numbered(items: Sequence[Arrays]) -> Arrays:
    return {f"{n}/{name}": value for n, item in enumerate(items) for name, value in item.items()}


def _listed(arrays: Arrays) -> list[Arrays]:
    items: dict[int, Arrays] = {}
    for key, value in arrays.items():
        number, slash, name = key.partition("/")
        if slash:
            items.setdefault(int(number), {})[name] = value
    return [items[number] for number in sorted(items)]
