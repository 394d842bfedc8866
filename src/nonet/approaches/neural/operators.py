"""Constant matrices that multiply the features of a stack of models."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag

from nonet.simd.dense import multiply_each
from nonet.simd.lanes import LANES


@dataclass(frozen=True)
class Rows:
    """A CSR matrix. Without `values`, its entries are ones."""

    indptr: Tensor
    indices: Tensor
    values: Tensor | None

    @classmethod
    def of(
        cls,
        indptr: np.ndarray,
        indices: np.ndarray,
        values: np.ndarray | None,
        device: torch.device,
    ) -> "Rows":
        return cls(
            torch.as_tensor(indptr, dtype=torch.int32, device=device),
            torch.as_tensor(indices, dtype=torch.int32, device=device),
            None if values is None else torch.as_tensor(values, dtype=torch.float32, device=device),
        )

    def times(self, features: Tensor) -> Tensor:
        # embedding_bag beats torch's sparse product on a CPU, and sums in a fixed order on a GPU.
        products = [
            embedding_bag(
                self.indices,
                matrix,
                self.indptr,
                mode="sum",
                per_sample_weights=self.values,
                include_last_offset=True,
            )
            for matrix in features.detach().contiguous()
        ]
        return torch.stack(products) if len(products) > 1 else products[0][None]


@dataclass(frozen=True)
class DenseRows:
    matrix: Tensor

    def times(self, features: Tensor) -> Tensor:
        models, columns, width = features.shape
        if features.is_cuda or width % LANES or not columns:
            return torch.bmm(self.matrix.expand(models, -1, -1), features)
        products = torch.empty(models, len(self.matrix), width)
        multiply_each(self.matrix.numpy(), features.detach().contiguous().numpy(), products.numpy())
        return products


@dataclass(frozen=True)
class Operator:
    """`operator @ features` maps `(models, columns, width)` to `(models, rows, width)`."""

    rows: Rows | DenseRows
    transposed: Rows | DenseRows

    @classmethod
    def of(cls, matrix: sparse.csr_array, device: torch.device) -> "Operator":
        return cls(
            *(Rows.of(m.indptr, m.indices, m.data, device) for m in (matrix, matrix.tocsc()))
        )

    @classmethod
    def dense(cls, matrix: np.ndarray, device: torch.device) -> "Operator":
        moved = torch.as_tensor(matrix, dtype=torch.float32, device=device)
        return cls(DenseRows(moved), DenseRows(moved.T))

    def __matmul__(self, features: Tensor) -> Tensor:
        return _Product.apply(features, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, features: Tensor, operator: Operator) -> Tensor:
        context.operator = operator
        return operator.rows.times(features)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.operator.transposed.times(gradient), None
