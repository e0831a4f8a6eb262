"""Training a model of one graph, with frames from which it can be replayed."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import torch
from torch import Tensor

from gcncore.common.arrays import Floats, frozen
from gcncore.common.messages import Progress, silent
from gcncore.graph import Graph
from gcncore.graph.pyg import as_graph
from gcncore.models.config import Builder, TrainConfig
from gcncore.models.run import Run
from gcncore.nn.loop import Loop, as_array
from gcncore.nn.network import Network, make_network
from gcncore.nn.own import OwnNetwork, named
from gcncore.nn.recording import Recorder
from gcncore.tasks.task import Task, make_task


def train(
    graph: Graph,
    config: TrainConfig | None = None,
    device: str = "auto",
    *,
    record: bool = True,
    progress: Progress = silent,
    module: Builder | None = None,
) -> Run:
    """Train a model to the end. With `record`, the run holds frames from which it can be replayed.

    `module(features, hidden, classes, depth)` builds a torch module that trains in place of ours.

    >>> import gcncore as gc
    >>> run = train(gc.example("karate"), TrainConfig(model="sage", epochs=5), "cpu")
    >>> run.epochs, run.probabilities.shape, list(run.weights)
    (5, (34, 2), ['W1', 'R1', 'b1', 'W2', 'R2', 'b2'])
    """
    return Training(as_graph(graph), config, device, record, module=module).finish(progress)


@dataclass(frozen=True, eq=False)
class Insides:
    """By layer name and by weight name. Gradients are of the training loss, without dropout or decay."""

    activations: dict[str, Floats]
    activation_gradients: dict[str, Floats]
    weights: dict[str, Floats]
    weight_gradients: dict[str, Floats]


class Training(Loop[Run]):
    """Each `next` trains for one epoch and returns its number. `run` may be called from any thread.

    A `task` that is already made for this graph and config saves making it again. A `network` that was made
    for that task trains in place of the config's model. Several `seeds` train as a batch, without frames.
    """

    def __init__(
        self,
        graph: Graph,
        config: TrainConfig | None = None,
        device: str = "auto",
        record: bool = True,
        task: Task | None = None,
        network: Network | None = None,
        seeds: Sequence[int] = (),
        module: Builder | None = None,
    ) -> None:
        config = config or TrainConfig()
        if module is not None:
            task = task or make_task(graph, config)
            config = named(config, module, task)
        self.graph, self.config = graph, config.resolved(graph)
        settings = self.config.hyperparameters
        super().__init__(settings.epochs, device)
        with self._working():
            self.task = task = task or make_task(graph, self.config)
            if module is not None:
                network = OwnNetwork(module, graph, task, self.config, self.device, seeds)
            self.network = network = network or make_network(graph, task, self.config, self.device, seeds)
            self._recorder = (
                Recorder(task.features, network.layer_names(), self.most_epochs, network) if record else None
            )
            patience = self.config.architecture.patience if settings.early_stopping else None
            self._begin(task, network, settings.learning_rate, patience)
            if network.untrained_state():  # a stop that is noticed late takes back only the weights
                self._read_every = 1

    @property
    def at_frame(self) -> bool:
        """Whether the finished run will have a frame of this epoch."""
        return self._recorder is not None and (self.finished or self.epoch in self._recorder.epochs)

    def insides(self) -> Insides:
        """Everything inside the network as it is now. Looking changes nothing that follows."""
        network = self.network.eval()
        names, weights = network.layer_names(), dict(network.named_parameters())
        with self._looking(), torch.enable_grad():
            layers = list(network.layers())
            loss = self.scores.training_loss(layers[-1])
            gradients = torch.autograd.grad(loss, [*layers, *weights.values()])
            return Insides(
                dict(zip(names, map(_uncopied, layers), strict=True)),
                dict(zip(names, map(_uncopied, gradients[: len(layers)]), strict=True)),
                {name: as_array(weight) for name, weight in weights.items()},
                dict(zip(weights, map(_uncopied, gradients[len(layers) :]), strict=True)),
            )

    def first_gradient(self) -> Floats:
        """That of the first weights, as in `insides`, without the memory for every layer's."""
        with self._looking(), torch.enable_grad():
            loss = self.scores.training_loss(self.network.eval()())
            return _uncopied(torch.autograd.grad(loss, self.network.first_weight())[0])

    def embedding_and_logits(self) -> list[Floats]:
        """The last hidden layer, if there is one, and the output, as they are now."""
        with self._looking():
            return [_uncopied(each) for each in self._latest[:2]]

    def _learn(self) -> None:
        """One epoch's change of the weights."""
        outputs = self.network.train().training_outputs(self.scores.train_nodes)
        self._adam.step(self.scores.loss(outputs))

    def _evaluate(self) -> tuple[Tensor, list[Tensor]]:
        """Keeps the embedding, the logits and the network's untrained state."""
        last_two = deque(self.network.eval().layers(), maxlen=2)
        return last_two[-1], [last_two[0], last_two[-1], *self.network.untrained_state().values()]

    def _record(self) -> None:
        if self._recorder and self.at_frame:
            self._recorder.keep(self.epoch, self._layers())

    def _layers(self) -> Iterator[Tensor]:
        """Those of the latest epoch. The last two were kept when it was scored."""
        count = len(self.network.layer_names())
        return chain(islice(self.network.layers(), max(count - 2, 0)), self._latest[:2][-count:])

    def _divergence(self) -> str:
        return (
            f"at depth {self.config.depth} the numbers grew too large to hold. "
            "Use a lower learning rate, fewer layers, or a propagation that is normalised."
        )

    def _make_run(self, seed_index: int) -> Run:
        recorder, frames = self._recorder, {}
        if recorder is not None:
            latest = [] if self.at_frame else [recorder.draw(self.epoch, self._layers())]
            frames = recorder.fields(*latest)
        embedding, logits, *state = self._kept(seed_index)
        fields = self._fields(seed_index, logits)
        fields["notes"] += self.network.notes
        fields["weights"] |= zip(self.network.untrained_state(), map(as_array, state), strict=True)
        return Run(
            config=replace(self.config, seed=self.network.seeds[seed_index]),
            graph_digest=self.graph.content_digest,
            embedding=as_array(embedding),
            **fields,
            **frames,
        )


def _uncopied(result: Tensor) -> Floats:
    """For what a pass has made, which nothing changes afterwards."""
    return frozen(result.detach().cpu().numpy())
