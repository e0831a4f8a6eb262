"""Networks whose layers are filters with a learned frequency response."""

import numpy as np
import torch
from torch import Tensor

from gcncore.arrays import Floats
from gcncore.nn.network import Stack

POINTS = 101
"""At how many frequencies a smooth response is taken."""


class Filtering(Stack):
    frequencies: Floats
    """Where `response` is taken: values of λ for the symmetric Laplacian, ascending."""

    def response(self, l: int) -> Floats:
        """The gain of layer l, counted from 0, at each of the frequencies."""
        raise NotImplementedError


def typical_gain(basis: Floats, weights: list[Tensor]) -> Floats:
    """The root mean square of the entries of G(λ) = Σₖ pₖ(λ) Wₖ, given pₖ(λ) as frequency × k.

    Each entry is the filter from one input channel to one output channel. Only tr(WⱼᵀWₖ) is needed.
    """
    W = torch.stack(weights).detach().flatten(1).double()
    M = (W @ W.T).cpu().numpy() / W.shape[1]
    return np.asarray(np.sqrt(np.maximum(((basis @ M) * basis).sum(axis=1), 0)))
