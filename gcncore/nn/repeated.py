"""One operator on several copies of a graph, for activations of copy × node × width."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from gcncore.nn.sparse import Matrix, Sparse


@dataclass(frozen=True, eq=False)
class Repeated(Sparse):
    """A block-diagonal matrix whose blocks are all `block`.

    With the copies' rows side by side in memory, one wide product serves them all, three times as fast.
    """

    block: Sparse

    @classmethod
    def like(cls, whole: Sparse, block: Sparse) -> "Repeated":
        return cls(whole.values, whole.pattern, whole.transposed_pattern, whole.transposed_order, block)

    def chained(self, H: Matrix, W: Tensor) -> Tensor:
        if isinstance(H, Sparse):
            return super().chained(H, W)
        if not torch.is_grad_enabled():
            return _chained(self.block, H, W)
        result: Tensor = _Chained.apply(self.block, H, W)  # type: ignore[no-untyped-call]
        return result


class _Chained(torch.autograd.Function):
    """Y = PHW, so that with B = Pᵀ ∂Y, ∂H = BWᵀ and ∂W = HᵀB."""

    @staticmethod
    def forward(context: Any, P: Sparse, H: Tensor, W: Tensor) -> Tensor:
        context.matrix = P
        context.save_for_backward(H, W)
        return _chained(P, H, W)

    @staticmethod
    def backward(context: Any, G: Tensor) -> tuple[None, Tensor, Tensor]:
        P, (H, W) = context.matrix, context.saved_tensors
        copies, n, _ = G.shape
        B = by_copy(
            P.transposed_pattern.product(P.transposed_values, G.transpose(0, 1).reshape(n, -1)), copies
        )
        return None, torch.bmm(B, W.mT, out=torch.empty_like(H)), H.mT.bmm(B)


def _chained(P: Sparse, H: Tensor, W: Tensor) -> Tensor:
    copies, n, _ = H.shape
    wide = H.new_empty((n, copies * W.shape[2]))
    torch.bmm(H, W, out=by_copy(wide, copies))
    return by_copy(P.pattern.product(P.values, wide), copies)


def by_copy(wide: Tensor, copies: int) -> Tensor:
    """A view of node × (copy · width) as copy × node × width."""
    n, both = wide.shape
    return wide.as_strided((copies, n, both // copies), (both // copies, both, 1))
