"""Models of one shape that take their Adam steps together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim.adam import adam

from nonet.approaches.neural.model import Dropout, Model, Point
from nonet.graph.tasks import POSITIVE, UNKNOWN
from nonet.seeds import generator

# Grid points that differ only in these have weights of the same shapes.
SHAPELESS = ("learning_rate", "dropout")


@dataclass(frozen=True)
class Targets:
    """`share` is each label's part in the mean loss: none if it is unknown."""

    positive: Tensor
    share: Tensor
    exclusive: bool

    @classmethod
    def of(cls, labels: np.ndarray, exclusive: bool, device: torch.device) -> "Targets":
        known = labels == POSITIVE if exclusive else labels != UNKNOWN
        arrays = labels == POSITIVE, known / max(known.sum(), 1)
        positive, share = (torch.as_tensor(a, dtype=torch.float32, device=device) for a in arrays)
        return cls(positive, share, exclusive)

    def loss(self, logits: Tensor) -> Tensor:
        """Return each model's cross-entropy."""
        if self.exclusive:
            each = -logits.log_softmax(2)
        else:
            positive = self.positive.expand_as(logits)
            each = binary_cross_entropy_with_logits(logits, positive, reduction="none")
        return (each * self.share).sum((1, 2))


class Stack:
    """One model for each of `points`, whose outputs start at the `(tasks,)` logits `prior`."""

    def __init__(self, model: Model, points: Sequence[Point], prior: np.ndarray, seed: int) -> None:
        self.model = model
        self.points = list(points)
        self.weights = model.initial(points[0], len(prior), len(points), seed)
        self.weights["output.bias"] += torch.as_tensor(prior, device=model.device)
        self._means = [torch.zeros_like(weight) for weight in self.weights.values()]
        self._squares = [torch.zeros_like(weight) for weight in self.weights.values()]
        self._steps = 0
        self._random = generator(seed, "dropout")
        self._states = _by_model(self.weights.values(), self._means, self._squares)

    def step(self, batch: Sequence[Any], targets: Targets) -> Tensor:
        """Learn from one batch, and return each model's loss on it."""
        weights = {name: weight.detach().requires_grad_() for name, weight in self.weights.items()}
        logits, penalty = self.model.logits(weights, batch, self._dropout())
        losses = targets.loss(logits) + penalty
        self._update(torch.autograd.grad(losses.sum(), [*weights.values()], materialize_grads=True))
        return losses.detach()

    def copy_of(self, index: int) -> dict[str, Tensor]:
        """Return one model's weights, as a stack of one."""
        return {name: weight[index : index + 1].clone() for name, weight in self.weights.items()}

    def keep(self, indices: list[int]) -> None:
        """Go on with these models only."""
        self.points = [self.points[index] for index in indices]
        self.weights = {name: weight[indices] for name, weight in self.weights.items()}
        self._means = [mean[indices] for mean in self._means]
        self._squares = [square[indices] for square in self._squares]
        self._states = _by_model(self.weights.values(), self._means, self._squares)

    def _dropout(self) -> Dropout | None:
        rates = [point.get("dropout", 0.0) for point in self.points]
        if not any(rates):
            return None
        return Dropout(torch.tensor(rates, device=self.model.device), self._random)

    def _update(self, gradients: Sequence[Tensor]) -> None:
        # The functional form takes slices, and spares the second that torch.optim.Adam spends on
        # importing the compiler.
        each = zip(
            self.points, self._states, _by_model(g.contiguous() for g in gradients), strict=True
        )
        for point, (weights, means, squares), (slopes,) in each:
            steps = torch.full((len(weights),), float(self._steps), device=self.model.device)
            adam(
                weights,
                slopes,
                means,
                squares,
                [],
                list(steps),
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=point["learning_rate"],
                weight_decay=0.0,
                eps=1e-8,
                maximize=False,
            )
        self._steps += 1


def _by_model(*columns: Iterable[Tensor]) -> list[list[list[Tensor]]]:
    """Return, for each model and each column, views of the model's part of its tensors."""
    sliced = [zip(*(tensor.unbind() for tensor in column), strict=True) for column in columns]
    return [list(map(list, own)) for own in zip(*sliced, strict=True)]
