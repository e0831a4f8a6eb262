"""Adam (Kingma and Ba 2015) on all of a network's weights at once."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils import parameters_to_vector, vector_to_parameters

_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-8
_FLUSH_EVERY, _FLUSH_BELOW = 64, 1e-30
"""Idle weights and their means decay towards denormal numbers, which many processors are very slow with."""


class Adam:
    """The steps of `torch.optim.Adam`, which takes seconds to load its compiler on first use.

    The weights become views of one vector, so a step is the same few operations at any depth.
    """

    def __init__(self, weights: Sequence[Tensor], decays: Sequence[float], learning_rate: float) -> None:
        self.weights, self.learning_rate, self.steps = weights, learning_rate, 0
        self.vector = parameters_to_vector(weights).detach()
        vector_to_parameters(self.vector, weights)
        self.decay = parameters_to_vector(map(torch.full_like, weights, decays))
        self.mean, self.square = torch.zeros_like(self.vector), torch.zeros_like(self.vector)

    def step(self, loss: Tensor) -> None:
        """w ← w − rate · m̂ / (√v̂ + ε), with m and v the running means of g and g², g = ∂loss + decay · w."""
        self.steps += 1
        g = torch.cat([part.flatten() for part in torch.autograd.grad(loss, self.weights)])
        g.addcmul_(self.decay, self.vector)
        m = self.mean.lerp_(g, 1 - _BETA_1)
        v = self.square.lerp_(g.square_(), 1 - _BETA_2)
        bias_1, bias_2 = 1 - _BETA_1**self.steps, math.sqrt(1 - _BETA_2**self.steps)
        root = torch.sqrt(v, out=g).add_(_EPSILON * bias_2)
        self.vector.addcdiv_(m, root, value=-self.learning_rate * bias_2 / bias_1)
        if self.steps % _FLUSH_EVERY == 0:
            for state in (self.vector, m, v):
                state.masked_fill_(state.abs() < _FLUSH_BELOW, 0)
