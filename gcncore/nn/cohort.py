"""Several seeds of a GCN in one pass. On a small graph most of a pass is overhead, which they then share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from scipy.sparse import block_diag
from torch import Tensor

from gcncore.graph import Graph
from gcncore.learning.config import TrainConfig
from gcncore.learning.task import Task
from gcncore.nn.adam import Adam
from gcncore.nn.devices import epochs_between_reads, memory_explained
from gcncore.nn.hidden import HiddenLayers
from gcncore.nn.history import History
from gcncore.nn.models.gcn import GCN
from gcncore.nn.network import random_draws
from gcncore.nn.repeated import Repeated
from gcncore.nn.scores import Scores
from gcncore.nn.sparse import Matrix, Sparse
from gcncore.nn.training import divergence, patience_of
from gcncore.nn.weights import Weights
from gcncore.progress import Progress
from gcncore.spectral.propagation import PROPAGATIONS

_MOST_NUMBERS = 2**17
"""In a layer of all the seeds together. Beyond the processor's cache, they gain nothing from each other."""


def seeds_a_pass(graph: Graph, task: Task, config: TrainConfig) -> int:
    if config.model != "gcn":
        return 1
    hidden, X = config.resolved().hidden or 0, task.features
    return max(1, _MOST_NUMBERS // ((sum(X.shape) + hidden) * hidden + X.nnz + graph.adjacency.nnz))


class Cohort(GCN):
    """A GCN on disjoint copies of the graph. Weights and activations have a first axis, for the copy, and
    each copy makes the very draws that its seed would make alone."""

    def __init__(
        self, graph: Graph, task: Task, config: TrainConfig, device: torch.device, seeds: Sequence[int]
    ) -> None:
        self.members = [Weights(seed, device) for seed in seeds]
        firsts = graph.node_count * np.arange(len(seeds))
        copies = Graph(block_diag([graph.adjacency] * len(seeds), "csr"))
        super().__init__(
            copies, replace(task, train=np.add.outer(firsts, task.train).ravel()), config, device
        )
        blocks = [Sparse.of(P, device) for P in PROPAGATIONS[self.config.propagation].operators(graph)]
        self.operators = [Repeated.like(*pair) for pair in zip(self.operators, blocks, strict=True)]
        plain = len(blocks) == 1 and not self.config.remedies and self.config.activation == "relu"
        first = 1 if isinstance(self.features, Sparse) else 0
        together = [W for (W, *_) in self.W[first:-1]]
        self.hidden = HiddenLayers(blocks[0], together) if plain and together else None

    def layers(self, last_operators: list[Sparse] | None = None) -> Iterator[Tensor]:
        """Only the logits come, if the hidden layers are taken in one step."""
        if self.hidden is None:
            yield from super().layers(last_operators)
            return
        H = self.dropout(self.features)
        if isinstance(H, Sparse):
            H = self.operators[0].chained(H, self.W[0][0]).relu()
        H, (W,) = self.dropout(self.hidden(H)), self.W[-1]
        yield (last_operators[0] @ H) @ W if last_operators else self.operators[0].chained(H, W)

    def as_input(self, X: Any) -> Matrix:
        one = super().as_input(X)
        if isinstance(one, Tensor):
            return one.repeat(len(self.members), 1, 1)
        return super().as_input(block_diag([X] * len(self.members), "csr"))

    def uniform(self, name: str, shape: tuple[int, ...], bound: float, decay: float = 0) -> Tensor:
        values = [member.random.uniform(-bound, bound, shape) for member in self.members]
        return self.weight(name, np.stack(values), decay)

    def draws(self, size: int) -> Tensor:
        return random_draws(size // len(self.members), *(member.generator for member in self.members))


@memory_explained()
def train_together(
    graph: Graph,
    task: Task,
    config: TrainConfig,
    device: torch.device,
    seeds: Sequence[int],
    progress: Progress,
) -> list[History]:
    """Each seed's history. Its best epoch is the one that `Training` would find, up to rounding."""
    config = config.resolved()
    network, scores = Cohort(graph, task, config, device, seeds), Scores(task, device, len(seeds))
    adam = Adam([*network.parameters()], [*network.decay.values()], network.config.learning_rate)
    histories, unread = [History(task, patience_of(config)) for _ in seeds], []
    last, every = network.config.epochs, epochs_between_reads(device)
    for epoch in range(last + 1):
        if epoch:
            with torch.enable_grad():
                adam.step(scores.training_loss(network.train().training_logits()))
            progress(epoch / last, f"Depth {config.depth}, seeds {seeds[0]} to {seeds[-1]}")
        with torch.no_grad():
            unread.append(scores.totals(network.eval()()))
        if epoch % every == 0 or epoch == last:
            _read(unread, histories, config)
            if all(history.stopped for history in histories):
                break
    return histories


def _read(unread: list[Tensor], histories: list[History], config: TrainConfig) -> None:
    while unread:
        for history, totals in zip(histories, unread.pop(0).tolist(), strict=True):
            history.add(totals)
            history.check(divergence(config))
