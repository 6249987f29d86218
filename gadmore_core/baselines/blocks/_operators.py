"""Fixed sparse matrices that multiply tensors."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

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
        return self.weighted(self.values, x)

    def weighted(self, values: Tensor, x: Tensor) -> Tensor:
        """The product with `x` of a matrix that has these `values` in the same places."""
        return _Product.apply(values, x.contiguous(), self)

    def dots(self, first: Tensor, second: Tensor) -> Tensor:
        """For each entry, the dot product of its row of `first` and its column's of `second`."""
        return _Dots.apply(first.contiguous(), second.contiguous(), self)

    def transposed_product(self, values: Tensor, x: Tensor) -> Tensor:
        """As `weighted`, with that matrix transposed."""
        if values is self.values:
            return self.transposed @ x
        return self.transposed.weighted(values.index_select(0, self.transposed_order), x)

    @cached_property
    def places(self) -> Tensor:
        """The matrix as torch stores a sparse one."""
        with warnings.catch_warnings(action="ignore"):  # that sparse tensors are in beta
            return torch.sparse_csr_tensor(
                self.starts, self.indices, self.values, self.matrix.shape, check_invariants=False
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
    def forward(ctx: Any, values: Tensor, x: Tensor, operator: Operator) -> Tensor:
        ctx.operator = operator
        ctx.save_for_backward(values, x if values.requires_grad else None)
        # A weighted sum of rows is this product, and on a CPU twice as fast as torch's sparse one.
        return functional.embedding_bag(
            operator.indices,
            x.detach(),  # or it would prepare for a gradient of its own
            operator.starts,
            mode="sum",
            per_sample_weights=values.detach(),
            include_last_offset=True,
        )

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        operator, (values, x), gradient = ctx.operator, ctx.saved_tensors, gradient.contiguous()
        return (
            operator.dots(gradient, x) if ctx.needs_input_grad[0] else None,
            operator.transposed_product(values, gradient) if ctx.needs_input_grad[1] else None,
            None,
        )


class _Dots(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, first: Tensor, second: Tensor, operator: Operator) -> Tensor:
        ctx.operator = operator
        ctx.save_for_backward(first, second)
        return torch.sparse.sampled_addmm(operator.places, first, second.T, beta=0).values()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        operator, (first, second) = ctx.operator, ctx.saved_tensors
        for_second = operator.transposed_product(gradient, first)
        return operator.weighted(gradient, second), for_second, None
