"""What every model shares: its input, seeded weights and dropout, and a pass that yields each layer."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional

from gcncore.graph import Graph
from gcncore.learning.config import TrainConfig
from gcncore.learning.task import Task
from gcncore.nn.sparse import Matrix, Sparse
from gcncore.nn.weights import Weights

Dropped = TypeVar("Dropped", Tensor, Sparse, Matrix)

ACTIVATION_FUNCTIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu,
    "tanh": torch.tanh,
    "elu": functional.elu,
    "linear": lambda H: H,
}


class Network(Weights):
    """A model of one graph. A subclass makes its weights and operators in `build`, for use in `layers`."""

    def __init__(self, graph: Graph, task: Task, config: TrainConfig, device: torch.device) -> None:
        super().__init__(config.seed, device)
        self.config: Any = config.resolved()
        """A TrainConfig in which every setting that this model reads has a value."""
        self.activation = ACTIVATION_FUNCTIONS[self.config.activation or "linear"]
        X = task.features
        self.feature_count, self.class_count = X.shape[1], len(task.classes.names)
        self.task, self.train_nodes = task, torch.tensor(task.train, device=device)
        self.features = self.as_input(X)
        self.build(graph)

    def as_input(self, X: csr_array) -> Matrix:
        mostly_full = X.nnz > X.shape[0] * X.shape[1] / 2
        return self.tensor(X.toarray()) if mostly_full else Sparse.of(X, self.device)

    def build(self, graph: Graph) -> None:
        raise NotImplementedError

    def layers(self) -> Iterator[Tensor]:
        """Each hidden layer's node × width activations in turn, and last the logits."""
        raise NotImplementedError

    def layer_names(self) -> list[str]:
        """A name for each thing that `layers` yields."""
        return [*(f"Layer {l}" for l in range(1, self.config.depth)), "Output"]

    def forward(self) -> Tensor:
        return deque(self.layers(), maxlen=1)[0]

    def training_logits(self) -> Tensor:
        """The rows that the loss needs."""
        logits = self.forward()
        rows = logits.flatten(0, -2).index_select(0, self.train_nodes)
        return rows.view(*logits.shape[:-2], -1, self.class_count)

    def dropout(self, H: Dropped) -> Dropped:
        """While training, zero some entries and scale up the rest. Only stored values are touched."""
        rate = self.config.dropout
        if not self.training or not rate:
            return H
        values = H.values if isinstance(H, Sparse) else H
        kept = values * scaled_mask(self.draws(values.numel()), rate).view_as(values)
        return H.with_values(kept) if isinstance(H, Sparse) else kept

    def draws(self, size: int) -> Tensor:
        return random_draws(size, self.generator)


def random_draws(size: int, *generators: torch.Generator) -> Tensor:
    """Uniform 16-bit integers, `size` from each generator. Drawing is slow, so one draw makes four."""
    draws = torch.empty((len(generators), -(-size // 4)), dtype=torch.int64, device=generators[0].device)
    for row, generator in zip(draws.unbind(), generators, strict=True):
        row.random_(-(2**63), None, generator=generator)
    return draws.view(torch.int16).narrow(1, 0, size).flatten()


def mask(draws: Tensor, rate: float) -> Tensor:
    """Ones, each zeroed with chance `rate`."""
    return draws.float().ge_(round((rate - 0.5) * 2**16))


def scaled_mask(draws: Tensor, rate: float) -> Tensor:
    return mask(draws, rate).mul_(1 / (1 - rate))


class Stack(Network):
    """Kipf and Welling's frame around any convolution: H ← σ(convolve(H)), with no σ on the logits.

    As in their deep models, the first and last layers' inputs have dropout, and the first layer has decay.
    The others have the share `later_decay` of it.
    """

    def convolve(self, l: int, H: Matrix) -> Tensor:
        """Layer l, counted from 0, before its activation."""
        raise NotImplementedError

    def layers(self) -> Iterator[Tensor]:
        H, last = self.features, self.config.depth - 1
        for l in range(last):
            H = self.activation(self.convolve(l, H if l else self.dropout(H)))
            yield H
        yield self.convolve(last, self.dropout(H))

    def shapes(self) -> list[tuple[int, int]]:
        """The width of each layer's input and output."""
        hidden = [self.config.hidden] * (self.config.depth - 1)
        return list(pairwise([self.feature_count, *hidden, self.class_count]))

    def layer_weights(self, letter: str, shapes: list[tuple[int, int]], terms: int = 1) -> list[list[Tensor]]:
        """Weights by layer and term, named W1, W2, …, or W1_0, W1_1, … if a layer has several terms."""
        suffixes = [f"_{k}" for k in range(terms)] if terms > 1 else [""]
        first = self.config.weight_decay
        decays = [first] + [first * self.config.later_decay] * (len(shapes) - 1)
        return [
            [self.glorot(f"{letter}{l + 1}{suffix}", shape, decays[l]) for suffix in suffixes]
            for l, shape in enumerate(shapes)
        ]
