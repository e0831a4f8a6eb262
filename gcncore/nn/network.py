"""What every model shares: input, operators, dropout, remedies, and a pass that yields each layer."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pkgutil import resolve_name
from typing import TypeVar

import torch
from torch import Tensor

from gcncore.common.messages import InputError
from gcncore.graph import Graph
from gcncore.models.catalog import REMEDIES
from gcncore.models.config import TrainConfig
from gcncore.nn.sparse import Matrix, Sparse
from gcncore.nn.weights import Part, Weights
from gcncore.propagation.messages import ACTIVATIONS
from gcncore.propagation.operators import Operator
from gcncore.tasks.task import Task

MOST_NUMBERS = 400_000_000
"""Of weights and activations together, on the CPU. Training holds each several times over."""

Dropped = TypeVar("Dropped", Tensor, Sparse, Matrix)


class Hooks:
    """A remedy: it overrides the steps of a pass that it changes. Layers are counted from 1."""

    reads_every_layer = False
    """Whether the output layer reads all the hidden layers, and not only the last."""

    def __init__(self, network: "Network") -> None:
        """Called once the model has made its weights."""

    def operators(self, network: "Network", operators: list[Sparse]) -> list[Sparse]:
        return operators

    def before_activation(self, layer: int, Z: Tensor) -> Tensor:
        return Z

    def after_activation(self, layer: int, H: Tensor, previous: Matrix) -> Tensor:
        return H


class Network(Weights):
    """A model of one graph. A subclass makes its weights in `build`, for use in `layers`."""

    notes: tuple[str, ...] = ()
    """What a run of it should say, beside its task's notes."""

    def __init__(
        self, graph: Graph, task: Task, config: TrainConfig, device: torch.device, seeds: Sequence[int] = ()
    ) -> None:
        super().__init__(seeds or [config.seed], device)
        self.graph, self.task, self.config = task.rescaled(graph), task, config.resolved(graph)
        self.settings = self.config.hyperparameters
        self.activation: Callable[[Tensor], Tensor] = resolve_name(
            ACTIVATIONS[self.settings.activation].torch
        )
        X = task.features
        mostly_full = X.nnz > X.shape[0] * X.shape[1] / 2
        self.features: Matrix = self.tensor(X.toarray()) if mostly_full else Sparse.of(X, device)
        self.feature_count, self.class_count = X.shape[1], task.output_width
        self.hidden_layers, self.width = self.settings.depth - 1, self.settings.hidden * self.settings.heads
        """How many layers the remedies act on, and how wide those are. `build` may change both."""
        hooks: list[type[Hooks]] = [resolve_name(REMEDIES[name].hooks) for name in config.remedies]
        self.reads_every_layer = any(each.reads_every_layer for each in hooks)
        self.matrices: dict[int, list[str]] = {}
        """By layer: the names of the weights that turn its input into its output."""
        self.build()
        self.remedies = [each(self) for each in hooks]

    def build(self) -> None:
        raise NotImplementedError

    def layers(self) -> Iterator[Tensor]:
        """Each hidden layer's node × width activations in turn, and last the logits."""
        raise NotImplementedError

    def layer_names(self) -> list[str]:
        """A name for each thing that `layers` yields."""
        return [*(f"Layer {l}" for l in range(1, self.settings.depth)), "Output"]

    def propagated_layers(self) -> list[str]:
        """The names of the `depth` layers that follow a propagation."""
        return self.layer_names()[-self.settings.depth :]

    @property
    def operator(self) -> Operator:
        """What its layers are measured against."""
        return self.config.operators[-1]

    def first_weight(self) -> Tensor:
        return next(self.parameters())

    def untrained_state(self) -> dict[str, Tensor]:
        """Copies of all else that its output depends on, such as running statistics."""
        return {}

    def forward(self) -> Tensor:
        return deque(self.layers(), maxlen=1)[0]

    def training_outputs(self, train_nodes: Tensor) -> Tensor:
        """The outputs' rows for the training nodes, which are all that the loss reads."""
        return self.forward().index_select(-2, train_nodes)

    @cached_property
    def _whole_operators(self) -> list[Sparse]:
        return [Sparse.of(each.matrix(self.graph), self.device) for each in self.config.operators]

    def operators(self) -> list[Sparse]:
        """What this pass propagates with."""
        operators = self._whole_operators
        for remedy in self.remedies:
            operators = remedy.operators(self, operators)
        return operators

    def normalized(self, layer: int, Z: Tensor) -> Tensor:
        """What a hidden layer has gathered, ready for its activation."""
        for remedy in self.remedies:
            Z = remedy.before_activation(layer, Z)
        return Z

    def dropout(self, H: Dropped, rate: float | None = None, part: Part | None = None) -> Dropped:
        """While training, zero some entries and scale up the rest. Only stored values are touched."""
        rate = self.settings.dropout if rate is None else rate
        if not self.training or not rate:
            return H
        if isinstance(H, Sparse):
            return H.with_values(
                self.mask(H.values.shape[-1:], rate, part).mul_(1 / (1 - rate)).mul_(H.values)
            )
        return H * self.mask(H.shape[-2:], rate, part).mul_(1 / (1 - rate))


def make_network(
    graph: Graph, task: Task, config: TrainConfig, device: torch.device, seeds: Sequence[int] = ()
) -> Network:
    """The config's model, untrained, or an InputError if it would not fit."""
    config.require_code("Running this model")
    check_fits(graph, task, config, device)
    network: type[Network] = resolve_name(config.architecture.network)
    return network(graph, task, config, device, seeds)


def check_fits(graph: Graph, task: Task, config: TrainConfig, device: torch.device) -> None:
    model, settings, n = config.architecture, config.hyperparameters, graph.node_count
    if model.most_nodes is not None and n > model.most_nodes:
        raise InputError(
            f"The model {config.model!r} grows as n × n, so it takes at most {model.most_nodes:,} "
            f"nodes, and this graph has {n:,}. Use a sparse model such as 'gcn', 'chebnet' or 'gat'."
        )
    width = max(settings.hidden * settings.heads, task.output_width)
    weights = (task.features.shape[1] + settings.depth * width) * width * (settings.order + 1)
    rows = n + 2 * graph.edge_count if model.attends_to == "edges" else n
    if device.type == "cpu" and (size := weights + settings.depth * rows * width) > MOST_NUMBERS:
        raise InputError(
            f"This model would hold about {size // 10**6:,} million numbers on this graph, and the limit is "
            f"{MOST_NUMBERS // 10**6} million. Use a smaller depth or hidden width."
        )


def check_dense(nodes: int, features: int) -> None:
    if nodes * features > MOST_NUMBERS:
        raise InputError(
            f"The features would fill a dense tensor of {nodes:,} × {features:,}, and the limit is "
            f"{MOST_NUMBERS // 10**6} million numbers. Use fewer features."
        )
