"""A model's named weights and its own sources of chance, for one seed or for several at once."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import Module, Parameter


class Part(NamedTuple):
    """Some of the `whole` number of rows of a dense matrix, or of the stored values of a sparse one."""

    places: Tensor
    whole: int


class Weights(Module):
    """The first weights come from NumPy, so that they are the same on every device.

    On a small graph most of a pass is overhead, which batched seeds share: every weight and activation then
    has a first axis of seeds, and each seed makes the very draws that it would make alone.
    """

    def __init__(self, seeds: Sequence[int], device: torch.device) -> None:
        super().__init__()
        self.seeds, self.device = seeds, device
        self.batch = (len(seeds),) if len(seeds) > 1 else ()
        self.generators = [torch.Generator(device).manual_seed(seed) for seed in seeds]
        self.randoms = [np.random.default_rng(seed) for seed in seeds]
        self.decay: dict[str, float] = {}
        """Each weight's decay, by name."""
        self.shapes: dict[str, tuple[int, ...]] = {}
        """Each weight's shape for one seed."""

    def tensor(self, array: ArrayLike) -> Tensor:
        return torch.tensor(array, dtype=torch.float32, device=self.device)

    def weight(self, name: str, values: ArrayLike, decay: float = 0) -> Tensor:
        """A weight with these first values."""
        return self._register(name, [values] * len(self.seeds), decay)

    def uniform(self, name: str, shape: tuple[int, ...], bound: float, decay: float = 0) -> Tensor:
        return self._register(name, [random.uniform(-bound, bound, shape) for random in self.randoms], decay)

    def glorot(self, name: str, shape: tuple[int, ...], decay: float = 0) -> Tensor:
        """A weight drawn evenly from ±√(6 / (rows + columns))."""
        return self.uniform(name, shape, math.sqrt(6 / sum(shape[-2:])), decay)

    def mask(self, shape: Sequence[int], rate: float, part: Part | None = None) -> Tensor:
        """Ones, each zeroed with chance `rate`. Drawing is slow, so a 64-bit draw decides four of them.

        A `part` of this shape gets the very draws that it would get within its whole.
        """
        shape = (part.whole, *shape[1:]) if part else shape
        size = math.prod(shape)
        draws = torch.empty((*self.batch, -(-size // 4)), dtype=torch.int64, device=self.device)
        for row, generator in zip(draws.unbind() if self.batch else [draws], self.generators, strict=True):
            row.random_(-(2**63), None, generator=generator)
        uniform = draws.view(torch.int16)
        uniform = (uniform.narrow(-1, 0, size) if size % 4 else uniform).view(*self.batch, *shape)
        uniform = uniform.index_select(len(self.batch), part.places) if part else uniform
        return uniform.ge_(round((rate - 0.5) * 2**16)).float()

    def _register(self, name: str, by_seed: Sequence[ArrayLike], decay: float) -> Tensor:
        values = np.stack([np.atleast_2d(each) for each in by_seed]) if self.batch else by_seed[0]
        weight = Parameter(self.tensor(values))
        self.register_parameter(name, weight)
        self.decay[name], self.shapes[name] = decay, np.shape(by_seed[0])
        return weight
