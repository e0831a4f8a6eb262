"""A model's named weights and its own sources of chance."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import Module, Parameter


class Weights(Module):
    """The first weights come from NumPy, so that they are the same on every device."""

    def __init__(self, seed: int, device: torch.device) -> None:
        super().__init__()
        self.device = device
        self.generator = torch.Generator(device).manual_seed(seed)
        self.random = np.random.default_rng(seed)
        self.decay: dict[str, float] = {}
        """Each weight's decay, by name."""

    def tensor(self, array: Any) -> Tensor:
        return torch.tensor(array, dtype=torch.float32, device=self.device)

    def weight(self, name: str, values: Any, decay: float = 0) -> Tensor:
        weight = Parameter(self.tensor(values))
        self.register_parameter(name, weight)
        self.decay[name] = decay
        return weight

    def glorot(self, name: str, shape: tuple[int, ...], decay: float = 0) -> Tensor:
        """A weight drawn evenly from ±√(6 / (rows + columns))."""
        return self.uniform(name, shape, math.sqrt(6 / sum(shape[-2:])), decay)

    def uniform(self, name: str, shape: tuple[int, ...], bound: float, decay: float = 0) -> Tensor:
        return self.weight(name, self.random.uniform(-bound, bound, shape), decay)
