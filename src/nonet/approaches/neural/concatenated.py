"""The approaches built on DiffPool: alone, beside SIGN, and beside graphlet features too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from nonet.approaches.neural.diffpool import DiffPool
from nonet.approaches.neural.model import Dropout, Encoder, Model, Point, Uniform, Weights
from nonet.approaches.neural.search import grid, search
from nonet.approaches.neural.sign import Diffusion
from nonet.approaches.neural.tiles import InnerNetworks
from nonet.approaches.problem import Inputs, Outcome
from nonet.device import choose_device
from nonet.evaluation.problem import Problem
from nonet.features import Settings
from nonet.features.blocks import design_matrices
from nonet.io.arrays import Arrays


@dataclass(frozen=True)
class FixedCodes:
    """Row `i` of `values` is the code of the top node `nodes[i]`; `nodes` ascend."""

    nodes: np.ndarray
    values: np.ndarray
    device: torch.device

    @classmethod
    def of(cls, blocks: Sequence[Arrays], problem: Problem, device: torch.device) -> "FixedCodes":
        """Standardise feature `blocks` as for logistic regression."""
        train = problem.train.nodes
        nodes = np.unique(np.concatenate([train, problem.validation.nodes, problem.test]))
        _, values = design_matrices(blocks, train, nodes)
        return cls(nodes, values, device)

    def width(self, point: Point) -> int:
        return self.values.shape[1]

    def weights(self, point: Point) -> dict[str, Uniform]:
        return {}

    def prepare(self, nodes: np.ndarray) -> Tensor:
        rows = self.values[np.searchsorted(self.nodes, nodes)]
        return torch.as_tensor(rows[None], dtype=torch.float32, device=self.device)

    def activations(self, point: Point, batch: Tensor) -> int:
        return 2 * batch.numel()

    def encode(
        self, weights: Weights, batch: Tensor, dropout: Dropout | None
    ) -> tuple[Tensor, float]:
        return batch, 0.0


def linear_model(blocks: Sequence[Arrays], problem: Problem) -> Model:
    """Logistic regression on feature `blocks`. It stays on the CPU, as its jobs ask for no GPU."""
    device = torch.device("cpu")
    return Model([FixedCodes.of(blocks, problem, device)], device)


def diffpool_encoder(inputs: Inputs, diffpool: Settings, device: torch.device) -> DiffPool:
    non, features = inputs["non"], inputs["diffpool_inputs"]["features"]
    inner = InnerNetworks(features, non.inner_offsets, non.inner.adjacency, device)
    return DiffPool(
        inner, diffpool["clusters"], diffpool["link_weight"], diffpool["entropy_weight"]
    )


def fit_score(
    inputs: Inputs,
    problems: Sequence[Problem],
    *,
    diffpool: Settings,
    early_stopping: Settings,
    sign: Settings | None = None,
    blocks: Sequence[str] = (),
    device: str | None = None,
) -> Iterator[Outcome]:
    """Classify DiffPool's code, with SIGN's if `sign` is given, and with the feature `blocks`."""
    chosen = choose_device(device)
    pooling = diffpool_encoder(inputs, diffpool, chosen)
    diffusion = None
    if sign:
        diffusion = Diffusion(inputs["sign_operators"], sign["powers"], sign["width"], chosen)
    points = grid(diffpool, "hidden", "output", "learning_rate")
    for problem in problems:
        encoders: list[Encoder] = [pooling]
        if diffusion:
            encoders.append(diffusion.encoder(problem))
        if blocks:
            encoders.append(FixedCodes.of([inputs[name] for name in blocks], problem, chosen))
        if not diffusion and not blocks:
            problem = problem.among(np.diff(inputs["non"].inner_offsets) > 0)
        model = Model(encoders, chosen, hidden_layer=True)
        yield search(model, problem, points, early_stopping, diffpool["batch_size"])
