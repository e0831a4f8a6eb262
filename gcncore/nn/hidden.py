"""The hidden layers of a cohort's plain GCN, as one step for autograd.

On a small graph, keeping track of a layer and finding memory for it cost as much as the layer itself.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from gcncore.nn.repeated import by_copy
from gcncore.nn.sparse import Sparse


class HiddenLayers:
    """H ← ReLU(PHW) for each W in turn, where H is copy × node × width and P serves every copy."""

    def __init__(self, P: Sparse, weights: Sequence[Tensor]) -> None:
        self.P, self.weights = P, weights
        copies, _, width = weights[0].shape
        self.memory = weights[0].new_empty((len(weights) + 1, len(P.pattern.starts) - 1, copies * width))
        self.wide, *self.wide_outputs = self.memory
        self.scratch, *self.outputs = (by_copy(wide, copies) for wide in self.memory)

    def __call__(self, H: Tensor) -> Tensor:
        """A pass overwrites the one before, whose gradients must have been taken."""
        if not torch.is_grad_enabled():
            return self.forward(H, [0] * len(self.weights))
        result: Tensor = _Step.apply(self, H, *self.weights)  # type: ignore[no-untyped-call]
        return result

    def forward(self, H: Tensor, places: Sequence[int]) -> Tensor:
        """Each layer's output goes to its place among `outputs`."""
        for W, place in zip(self.weights, places, strict=True):
            torch.bmm(H, W, out=self.scratch)
            torch.clamp_min(self.P.pattern.product(self.P.values, self.wide), 0, out=self.wide_outputs[place])
            H = self.outputs[place]
        return H.clone(memory_format=torch.contiguous_format)

    def backward(self, first: Tensor, G: Tensor) -> list[Tensor]:
        """∂first and each ∂W. With B = Pᵀ(∂Y where Y > 0), a layer has ∂W = HᵀB and ∂H = BWᵀ."""
        P, gradients = self.P, []
        for l in reversed(range(len(self.weights))):
            H = self.outputs[l - 1] if l else first
            torch.ops.aten.threshold_backward.grad_input(G, self.outputs[l], 0, grad_input=self.scratch)
            B = by_copy(P.transposed_pattern.product(P.transposed_values, self.wide), len(G))
            gradients.append(H.mT.bmm(B))
            G = torch.bmm(B, self.weights[l].mT, out=self.scratch if l else None)
        return [G, *reversed(gradients)]


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, layers: HiddenLayers, H: Tensor, *weights: Tensor) -> Tensor:
        result, context.layers = layers.forward(H, range(len(weights))), layers
        context.save_for_backward(H, layers.memory)  # so that autograd refuses a pass that was overwritten
        return result

    @staticmethod
    def backward(context: Any, G: Tensor) -> tuple[Tensor | None, ...]:
        return None, *context.layers.backward(context.saved_tensors[0], G)
