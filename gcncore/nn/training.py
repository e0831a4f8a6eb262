"""The one training loop."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from gcncore.arrays import Floats, frozen
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.learning.config import MODELS, TrainConfig
from gcncore.learning.run import Run
from gcncore.learning.task import Task, make_task
from gcncore.nn.adam import Adam
from gcncore.nn.devices import choose_device, describe, memory_explained
from gcncore.nn.models import make_network
from gcncore.nn.network import Network
from gcncore.nn.recording import Recorder
from gcncore.nn.scores import CORRECT, LOSS, Best, Patience, Scores
from gcncore.progress import Progress, silent

_CHECK_EVERY = 25
"""Looking for divergence makes the host wait for the device, so it is not done in every epoch."""


def train(
    graph: Graph,
    config: TrainConfig | None = None,
    device: str = "auto",
    *,
    record: bool = True,
    progress: Progress = silent,
) -> Run:
    """Train a model to the end. With `record`, the run holds frames from which it can be replayed."""
    training = Training(graph, config, device, record)
    for epoch in training:
        progress(epoch / training.most_epochs, f"Epoch {epoch} of {training.most_epochs}")
    return training.run()


class Training(Iterator[int]):
    """Each `next` trains for one epoch and returns its number. `run` may be called from any thread.

    A `task` that is already made for this graph and config saves making it again. A `network` that was made
    for that task trains in place of the config's model.
    """

    def __init__(
        self,
        graph: Graph,
        config: TrainConfig | None = None,
        device: str = "auto",
        record: bool = True,
        task: Task | None = None,
        network: Network | None = None,
    ) -> None:
        self.graph, self.config, self.device = (
            graph,
            (config or TrainConfig()).resolved(),
            choose_device(device),
        )
        self.epoch, self.most_epochs, self.seconds = 0, self.config.epochs or 0, 0.0
        self.finished = not self.most_epochs
        self._lock = threading.RLock()
        self._snapshot: Run | None = None
        with self._working():
            self.task = task = task or make_task(graph, self.config)
            self.network = network = network or make_network(graph, task, self.config, self.device)
            self.scores = Scores(task, self.most_epochs, self.device)
            self._adam = Adam(
                list(network.parameters()), [*network.decay.values()], network.config.learning_rate
            )
            may_stop = self.config.early_stopping and len(task.validation)
            self._patience = Patience(task, MODELS[self.config.model].patience) if may_stop else None
            self._recorder = (
                Recorder(task.features, network.layer_names(), self.most_epochs, network) if record else None
            )
            self._best = Best(self._evaluate()[1])
            self._check()
            self._record()

    def __next__(self) -> int:
        with self._working():
            if self.finished:
                raise StopIteration
            self.epoch += 1
            with torch.enable_grad():
                self._learn()
            self._best.offer(self.epoch, *self._evaluate())
            stops = self._patience is not None and self._patience.has_run_out(self.scores.totals[self.epoch])
            self.finished = stops or self.epoch == self.most_epochs
            if self.finished or self.at_frame or self.epoch % _CHECK_EVERY == 0:
                self._check()
                self._record()
            return self.epoch

    @property
    def at_frame(self) -> bool:
        """Whether the finished run will have a frame of this epoch."""
        return self._recorder is not None and (self.finished or self.epoch in self._recorder.epochs)

    def run(self) -> Run:
        """The run so far, whose last frame is of the latest epoch. Taking it changes nothing that follows."""
        with self._working():
            if self._snapshot is None or self._snapshot.epochs != self.epoch:
                self._check()
                self._snapshot = self._make_run()
            return self._snapshot

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._lock, memory_explained(), torch.no_grad():
            start = time.perf_counter()
            yield
            self.seconds += time.perf_counter() - start

    def _learn(self) -> None:
        """One epoch's change of the weights."""
        self._adam.step(self.scores.training_loss(self.network.train()()))

    def _evaluate(self) -> tuple[Tensor, list[Tensor]]:
        """Score the current weights. Returns their rank, and the weights, embedding and logits."""
        last_two = deque(self.network.eval().layers(), maxlen=2)
        return self.scores.add(self.epoch, last_two[-1]), [self._adam.vector, last_two[0], last_two[-1]]

    def _record(self) -> None:
        if self._recorder and self.at_frame:
            self._recorder.frames.append(self._recorder.draw(self.epoch, self.network.layers()))

    def _check(self) -> None:
        finite = self.scores.totals[: self.epoch + 1].isfinite().flatten(1).all(dim=1)
        if not finite.all():
            self.finished = True
            epoch = int(finite.int().argmin())
            when = f"at epoch {epoch}" if epoch else "before the first epoch"
            raise InputError(
                f"The loss diverged {when}: at depth {self.config.depth} the numbers grew too large to hold. "
                "Use a lower learning rate, fewer layers, or a propagation that is normalised."
            )

    def _make_run(self) -> Run:
        task, recorder, frames = self.task, self._recorder, {}
        if recorder is not None:
            latest = [] if self.at_frame else [recorder.draw(self.epoch, self.network.layers())]
            frames = recorder.fields(*latest)
        vector, embedding, logits = self._best.tensors
        named = dict(self.network.named_parameters())
        pieces = vector.split_with_sizes([weight.numel() for weight in named.values()])
        return Run(
            task.classes,
            task.train,
            task.validation,
            task.test,
            task.notes,
            config=self.config,
            graph_digest=self.graph.content_digest,
            device=describe(self.device),
            loss=self.scores.curves(self.epoch, LOSS),
            accuracy=self.scores.curves(self.epoch, CORRECT),
            best_epoch=int(self._best.epoch),
            probabilities=as_array(logits.double().softmax(dim=1)),
            embedding=as_array(embedding),
            weights={
                name: as_array(piece.view_as(named[name])) for name, piece in zip(named, pieces, strict=True)
            },
            seconds=self.seconds,
            finished=self.finished,
            **frames,
        )


def as_array(tensor: Tensor) -> Floats:
    """A read-only copy on the host."""
    return frozen(tensor.detach().to("cpu", copy=True).numpy())
