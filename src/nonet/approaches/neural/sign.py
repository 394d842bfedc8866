"""SIGN (Frasca et al. 2020) without node features: a node's inputs are its operator rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from nonet.approaches.neural.model import Dropout, Model, Point, Uniform, Weights
from nonet.approaches.neural.operators import Operator
from nonet.approaches.neural.search import grid, search
from nonet.approaches.problem import Inputs, Outcome
from nonet.evaluation.problem import Problem
from nonet.features import Settings
from nonet.simd.products import add_product

# A row sums to about one, so unscaled its code would move far slower than any other layer's.
GAIN = 4.0
# The weights start at zero, where a ReLU needs a positive bias to learn.
_BIAS = 0.1
# How many times faster an entry of a dense product is than one of a sparse product.
_DENSE_ADVANTAGE = 8

Term = tuple[str, int]


@dataclass(frozen=True)
class Diffusion:
    """The operators by name, the `powers` of each that SIGN uses, and each power's code `width`."""

    matrices: Mapping[str, sparse.csr_array]
    powers: Mapping[str, Sequence[int]]
    width: int
    device: torch.device

    @cached_property
    def terms(self) -> list[Term]:
        return [
            (name, power) for name in sorted(self.powers) for power in sorted({*self.powers[name]})
        ]

    @cached_property
    def operators(self) -> dict[str, Operator]:
        return {name: Operator.of(matrix, self.device) for name, matrix in self.matrices.items()}

    @property
    def nodes(self) -> int:
        return self.matrices["adjacency"].shape[0]

    def rows(self, term: Term, nodes: np.ndarray) -> np.ndarray:
        matrix, power = self.matrices[term[0]], term[1]
        earlier = matrix[nodes]
        if power == 1:
            return earlier.toarray()
        for _ in range(power - 2):
            earlier = earlier @ matrix
        rows = np.zeros(earlier.shape, np.float32)
        add_product(earlier, matrix, rows)
        return rows

    def encoder(self, problem: Problem) -> "SignOfRows | SignOfWeights":
        """Return the faster of two forms of the same function."""
        nodes = len(problem.train.nodes) + len(problem.validation.nodes) + len(problem.test)
        entries = sum(self.matrices[name].nnz * (power - 1) for name, power in self.terms)
        if nodes * self.nodes * len(self.terms) <= 2 * _DENSE_ADVANTAGE * entries:
            return SignOfRows(self, problem.known.nodes)
        return SignOfWeights(self)


class _Sign:
    def __init__(self, diffusion: Diffusion, inputs: Sequence[int]) -> None:
        self.diffusion = diffusion
        self.names = [f"sign.{name}{power}" for name, power in diffusion.terms]
        self.inputs = inputs

    def width(self, point: Point) -> int:
        return self.diffusion.width * len(self.names)

    def weights(self, point: Point) -> dict[str, Uniform]:
        starts = (Uniform((inputs, self.diffusion.width)) for inputs in self.inputs)
        bias = Uniform((1, self.width(point)), centre=_BIAS)
        return dict(zip(self.names, starts, strict=True)) | {"sign.bias": bias}

    def activations(self, point: Point, batch: object) -> int:
        return sum(self.inputs) * self.diffusion.width

    def _code(self, weights: Weights, products: list[Tensor]) -> tuple[Tensor, float]:
        return (GAIN * torch.cat(products, dim=2) + weights["sign.bias"]).relu(), 0.0


class SignOfRows(_Sign):
    """For few nodes: their dense rows, in the columns that some training node has.

    The other columns' weights would get no gradient, and so stay at zero.
    """

    def __init__(self, diffusion: Diffusion, train: np.ndarray) -> None:
        self.columns = [np.flatnonzero(diffusion.rows(t, train).any(0)) for t in diffusion.terms]
        super().__init__(diffusion, [len(columns) for columns in self.columns])

    def prepare(self, nodes: np.ndarray) -> list[Operator]:
        diffusion = self.diffusion
        return [
            Operator.dense(diffusion.rows(term, nodes).take(columns, 1), diffusion.device)
            for term, columns in zip(diffusion.terms, self.columns, strict=True)
        ]

    def encode(
        self, weights: Weights, batch: list[Operator], dropout: Dropout | None
    ) -> tuple[Tensor, float]:
        pairs = zip(batch, self.names, strict=True)
        return self._code(weights, [rows @ weights[name] for rows, name in pairs])


class SignOfWeights(_Sign):
    """For many nodes: the sparse operators, applied to the weights in turn."""

    def __init__(self, diffusion: Diffusion) -> None:
        super().__init__(diffusion, [diffusion.nodes] * len(diffusion.terms))

    def prepare(self, nodes: np.ndarray) -> dict[str, Operator]:
        matrices, device = self.diffusion.matrices, self.diffusion.device
        return {name: Operator.of(matrix[nodes], device) for name, matrix in matrices.items()}

    def encode(
        self, weights: Weights, batch: dict[str, Operator], dropout: Dropout | None
    ) -> tuple[Tensor, float]:
        products = []
        for (operator, power), name in zip(self.diffusion.terms, self.names, strict=True):
            values = weights[name]
            for _ in range(power - 1):
                values = self.diffusion.operators[operator] @ values
            products.append(batch[operator] @ values)
        return self._code(weights, products)


def fit_score(
    inputs: Inputs, problems: Sequence[Problem], *, sign: Settings, early_stopping: Settings
) -> Iterator[Outcome]:
    """L2 SIGN. It stays on the CPU, as its jobs ask for no GPU."""
    device = torch.device("cpu")
    diffusion = Diffusion(inputs["sign_operators"], sign["powers"], sign["width"], device)
    for problem in problems:
        model = Model([diffusion.encoder(problem)], device)
        yield search(model, problem, grid(sign, "learning_rate"), early_stopping)
