"""Fixed sparse matrices that multiply tensors."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from gadmore_core.numerics.adjacency import reciprocal_or_zero, without_loops


def plus_identity(matrix: sparse.csr_array) -> sparse.csr_array:
    """An existing self-loop becomes 2."""
    return matrix + sparse.eye_array(matrix.shape[0], dtype=np.float32, format="csr")


def with_one_loop(adjacency: sparse.csr_array) -> sparse.csr_array:
    """The adjacency with exactly one self-loop at every node."""
    return plus_identity(without_loops(adjacency))


def row_normalised(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with each row divided by its sum. An empty row stays empty."""
    return sparse.csr_array(matrix * reciprocal_or_zero(matrix.sum(axis=1))[:, None])


class Operator:
    """`operator @ x`, with the transpose kept for the gradient, which torch would rebuild."""

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self.matrix = sparse.csr_array(matrix, dtype=np.float32).sorted_indices()
        self.starts = torch.as_tensor(self.matrix.indptr, dtype=torch.int32, device=device)
        self.indices = torch.as_tensor(self.matrix.indices, dtype=torch.int32, device=device)
        self.values = torch.as_tensor(self.matrix.data, device=device)

    def __matmul__(self, x: Tensor) -> Tensor:
        return _Product.apply(x, self)

    def with_values(self, values: Tensor) -> Tensor:
        """A torch matrix that has these entries in the same places."""
        with warnings.catch_warnings(action="ignore"):  # that sparse tensors are in beta
            return torch.sparse_csr_tensor(
                self.starts, self.indices, values, self.matrix.shape, check_invariants=False
            )

    @cached_property
    def transposed(self) -> "Operator":
        return Operator(self.matrix.T, self.values.device)

    @cached_property
    def ends(self) -> Tensor:
        """`[2, entries]`: the row and the column of each."""
        coordinates = np.stack(self.matrix.tocoo().coords)
        return torch.as_tensor(coordinates, dtype=torch.int64, device=self.values.device)

    @cached_property
    def transposed_order(self) -> Tensor:
        """Where each of the transpose's entries is among these."""
        return self.ends[1].argsort(stable=True)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, operator: Operator) -> Tensor:
        ctx.operator = operator
        return operator.with_values(operator.values) @ x.contiguous()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.operator.transposed @ gradient, None
