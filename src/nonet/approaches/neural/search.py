"""Grid search with early stopping, both on the validation set alone."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import inf, isfinite
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nonet.approaches.neural import devices
from nonet.approaches.neural.model import Model, Point, Weights
from nonet.approaches.neural.stack import SHAPELESS, Stack, Targets
from nonet.approaches.problem import Outcome
from nonet.device import explained_out_of_memory
from nonet.errors import InputError
from nonet.evaluation.measures import merit
from nonet.evaluation.problem import Labelled, Problem
from nonet.features import Settings
from nonet.graph.tasks import NEGATIVE, POSITIVE
from nonet.seeds import generator

log = logging.getLogger(__name__)

# A validation loss must fall by this share of the first epoch's to count as progress.
_LEAST_PROGRESS = 0.005


def grid(settings: Settings, *keys: str) -> list[Point]:
    """Return every combination of the values that `settings` lists under `keys`."""
    combinations = product(*(dict.fromkeys(settings[key]) for key in keys))
    return [dict(zip(keys, values, strict=True)) for values in combinations]


@dataclass
class _Trial:
    """One grid point's progress. Its `merit` is the validation measure, then the negated loss."""

    point: Point
    epochs: int = 0
    failed: bool = False
    merit: tuple[float, float] = (-inf, -inf)
    best_epoch: int = 0
    weights: Weights = field(default_factory=dict)
    first_loss: float = inf
    loss_to_beat: float = inf
    last_progress: int = 0

    def record(self, measure: float, loss: float) -> bool:
        """Note the latest epoch's results, and say whether it is the best so far."""
        if self.epochs == 1:
            self.first_loss = loss
        if loss < self.loss_to_beat:
            self.loss_to_beat = loss - _LEAST_PROGRESS * self.first_loss
            self.last_progress = self.epochs
        if measure > self.merit[0]:
            self.last_progress = self.epochs
        if (measure, -loss) <= self.merit:
            return False
        self.merit, self.best_epoch = (measure, -loss), self.epochs
        return True


def search(
    model: Model,
    problem: Problem,
    points: Sequence[Point],
    early_stopping: Settings,
    batch_size: int | None = None,
) -> Outcome:
    """Train `model` at each grid point, and score the test nodes with the best weights.

    Scores are log-odds, or log-probabilities if the classes are exclusive. Without a `batch_size`,
    an epoch is one step on the whole training set.
    """
    with devices.steady_cpu(), explained_out_of_memory():
        trials = _Search(model, problem, batch_size).run(points, **early_stopping)
        best = _best(trials)
        if best is None:
            raise InputError(
                f"{problem.name}, split {problem.split}: no grid point had a finite loss. "
                "Add a smaller learning_rate to the approach's settings."
            )
        weights = _refitted(model, problem, best, batch_size) if problem.refit else best.weights
        batches = (model.prepare(problem.test[p]) for p in _parts(len(problem.test), batch_size))
        logits = [_predict(model, weights, batch)[0].cpu() for batch in batches]
    scores = torch.cat([torch.empty(0, len(problem.tasks)), *logits]).double()
    if not scores.isfinite().all():
        raise InputError(
            f"{problem.name}, split {problem.split}: the scores at {best.point} are not finite. "
            "Use a smaller learning_rate."
        )
    details = {
        "chosen": dict(best.point),
        "validation": best.merit[0],
        "best_epoch": best.best_epoch,
        "epochs": sum(trial.epochs for trial in trials),
        "grid_points": len(trials),
        "failed": [dict(trial.point) for trial in trials if trial.failed],
        "device": model.device.type,
    }
    return Outcome((scores.log_softmax(1) if problem.exclusive else scores).numpy(), details)


class _Search:
    """One problem's batches, which all grid points share."""

    def __init__(self, model: Model, problem: Problem, batch_size: int | None) -> None:
        self.model, self.problem = model, problem
        train, validation = problem.train, problem.validation
        if not len(train.nodes) or not len(validation.nodes):
            raise InputError(
                f"{problem.name}: too few labelled nodes for a training and a validation set."
            )
        self.batches = _batches(model, problem, train, batch_size)
        parts = _parts(len(validation.nodes), batch_size)
        self.validation_batches = [model.prepare(validation.nodes[part]) for part in parts]
        self.validation_targets = Targets.of(validation.labels, problem.exclusive, model.device)

    def run(self, points: Sequence[Point], *, epochs: int, patience: int) -> list[_Trial]:
        trials: list[_Trial] = []
        for stacked in list(self._stacks(points)):
            trials += self._train(stacked, epochs, patience)
            best = _best(trials)
            for trial in trials:
                if trial is not best:
                    trial.weights = {}
        return trials

    def _stacks(self, points: Sequence[Point]) -> Iterator[list[Point]]:
        """Group the points of equal shapes, as far as memory allows."""
        shapes: dict[tuple[Any, ...], list[Point]] = {}
        for point in points:
            shape = tuple(value for key, value in point.items() if key not in SHAPELESS)
            shapes.setdefault(shape, []).append(point)
        device, tasks = self.model.device, len(self.problem.tasks)
        for alike in shapes.values():
            needed = max(self.model.training_bytes(alike[0], tasks, b) for b, _ in self.batches)
            if needed > (memory := devices.memory_bytes(device)):
                raise InputError(
                    f"Training at {alike[0]} needs about {needed / 1e9:.1f} GB, and the "
                    f"{device.type} has {memory / 1e9:.1f} GB. Use narrower layers, a smaller "
                    "diffpool.batch_size, or gcn.inner_weights: shared."
                )
            together = max(devices.stack_bytes(device) // needed, 1)
            yield from (alike[part] for part in _parts(len(alike), together))

    def _train(self, points: Sequence[Point], epochs: int, patience: int) -> list[_Trial]:
        problem = self.problem
        stack = Stack(self.model, points, _prior(problem.train, problem.exclusive), problem.seed)
        running = trials = [_Trial(point) for point in points]
        random = generator(problem.seed, "order")
        for epoch in range(1, epochs + 1):
            order = random.permutation(len(self.batches))
            training = torch.stack([stack.step(*self.batches[index]) for index in order]).sum(0)
            logits = torch.cat(
                [_predict(self.model, stack.weights, b) for b in self.validation_batches], dim=1
            )
            losses = torch.stack([training, self.validation_targets.loss(logits)], dim=1).tolist()
            measures = [
                merit(problem.validation.labels, scores, problem.exclusive)
                for scores in logits.nan_to_num().cpu().numpy()
            ]
            for index, trial in enumerate(running):
                trial.epochs = epoch
                if not all(map(isfinite, losses[index])):
                    trial.failed = True
                    log.warning(
                        "%s, split %d: the loss at %s is not finite in epoch %d; left out.",
                        *(problem.name, problem.split, trial.point, epoch),
                    )
                elif trial.record(measures[index], losses[index][1]):
                    trial.weights = stack.copy_of(index)
            going = [
                index
                for index, trial in enumerate(running)
                if not trial.failed and epoch - trial.last_progress < patience
            ]
            if not going:
                break
            if len(going) < len(running):
                running = [running[index] for index in going]
                stack.keep(going)
        return trials


def _batches(
    model: Model, problem: Problem, labelled: Labelled, size: int | None
) -> list[tuple[list[Any], Targets]]:
    order = generator(problem.seed, "batches").permutation(len(labelled.nodes))
    return [
        (
            model.prepare(labelled.nodes[order[part]]),
            Targets.of(labelled.labels[order[part]], problem.exclusive, model.device),
        )
        for part in _parts(len(order), size)
    ]


def _refitted(model: Model, problem: Problem, best: _Trial, batch_size: int | None) -> Weights:
    """Train anew on all known labels, at the chosen point and for its best number of epochs."""
    batches = _batches(model, problem, problem.known, batch_size)
    stack = Stack(model, [best.point], _prior(problem.known, problem.exclusive), problem.seed)
    random = generator(problem.seed, "order")
    for _ in range(best.best_epoch):
        for index in random.permutation(len(batches)):
            stack.step(*batches[index])
    return stack.weights


def _best(trials: Sequence[_Trial]) -> _Trial | None:
    return max((t for t in trials if not t.failed), key=lambda trial: trial.merit, default=None)


def _parts(count: int, size: int | None) -> list[slice]:
    """Cut `count` items into the fewest even parts of at most `size`."""
    parts = -(-count // size) if size else min(count, 1)
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def _predict(model: Model, weights: Weights, batch: Sequence[Any]) -> Tensor:
    with torch.no_grad():
        return model.logits(weights, batch)[0]


def _prior(train: Labelled, exclusive: bool) -> np.ndarray:
    """The logits of the labels' frequencies, so that no epochs go on learning them."""
    positives, negatives = ((train.labels == label).sum(0) + 1 for label in (POSITIVE, NEGATIVE))
    return np.log(positives / (positives.mean() if exclusive else negatives), dtype=np.float32)
