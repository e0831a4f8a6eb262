"""A sparse matrix for the left of `@`, with gradients for what is on the right.

A row of a product is a weighted sum of rows, which is what `embedding_bag` computes. On the CPU that matches
torch's sparse product on narrow matrices and beats it on wide ones, and it builds no sparse tensor when
dropout changes the values.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor


@dataclass(frozen=True, eq=False)
class Pattern:
    """Where the entries are, row by row."""

    starts: Tensor
    columns: Tensor

    @classmethod
    def of(cls, matrix: csr_array, device: torch.device) -> "Pattern":
        parts = matrix.indptr, matrix.indices
        return cls(*(torch.tensor(part, dtype=torch.int32, device=device) for part in parts))

    @cached_property
    def rows(self) -> Tensor:
        return torch.repeat_interleave(self.starts.diff(), output_size=len(self.columns))

    def product(self, values: Tensor, dense: Tensor) -> Tensor:
        """A stack of dense matrices meets the blocks of a block-diagonal matrix, one each."""
        if dense.ndim == 3:
            return self.product(values, dense.flatten(0, 1)).view(len(dense), -1, dense.shape[2])
        return torch.embedding_bag(
            (dense.detach() if dense.requires_grad else dense).contiguous(),
            self.columns,
            self.starts,
            per_sample_weights=values,
            include_last_offset=True,
        )[0]


@dataclass(frozen=True, eq=False)
class Sparse:
    """Values on a pattern. The pattern of the transpose, which gradients need, is made once.

    >>> cpu = torch.device("cpu")
    >>> (Sparse.of(csr_array([[0, 2], [3, 0]]), cpu) @ torch.tensor([[1.0], [10.0]])).tolist()
    [[20.0], [3.0]]
    """

    values: Tensor
    pattern: Pattern
    transposed_pattern: Pattern
    transposed_order: Tensor
    """Where each entry of the transpose is in `values`."""

    @classmethod
    def of(cls, matrix: csr_array, device: torch.device) -> "Sparse":
        M = csr_array(matrix)
        numbered = csr_array((np.arange(M.nnz), M.indices, M.indptr), shape=M.shape).T.tocsr()
        return cls(
            torch.tensor(M.data, dtype=torch.float32, device=device),
            Pattern.of(M, device),
            Pattern.of(numbered, device),
            torch.tensor(numbered.data, dtype=torch.int32, device=device),
        )

    def with_values(self, values: Tensor) -> "Sparse":
        return Sparse(values, self.pattern, self.transposed_pattern, self.transposed_order)

    @cached_property
    def is_slight(self) -> bool:
        """Whether it has fewer entries than columns, as a few rows of an operator have."""
        return len(self.values) < len(self.transposed_pattern.starts) - 1

    @cached_property
    def transposed_values(self) -> Tensor:
        return self.values.index_select(0, self.transposed_order)

    def __matmul__(self, dense: Tensor) -> Tensor:
        if not torch.is_grad_enabled():
            return self.pattern.product(self.values, dense)
        product: Tensor = _Product.apply(self, dense)  # type: ignore[no-untyped-call]
        return product

    def chained(self, H: "Matrix", W: Tensor) -> Tensor:
        """P H W, with this matrix as P, in the quickest order."""
        if isinstance(H, Tensor) and self.is_slight:
            return (self @ H) @ W
        if isinstance(H, Tensor) and W.shape[-1] < 16 and H.shape[-2] > 1000 and H.is_cpu:
            return self @ (W.mT @ H.mT).mT  # MKL is four times as slow on a tall, narrow result
        return self @ (H @ W)


Matrix = Sparse | Tensor


class _Product(torch.autograd.Function):
    """Y = MH, so that ∂H = Mᵀ ∂Y."""

    @staticmethod
    def forward(context: Any, M: Sparse, H: Tensor) -> Tensor:
        context.matrix = M
        return M.pattern.product(M.values, H)

    @staticmethod
    def backward(context: Any, G: Tensor) -> tuple[None, Tensor]:
        M = context.matrix
        return None, M.transposed_pattern.product(M.transposed_values, G)
