"""Training a model of one graph, with frames from which it can be replayed."""

from collections import deque

from torch import Tensor

from gcncore.graph import Graph
from gcncore.learning.config import MODELS, TrainConfig
from gcncore.learning.run import Run
from gcncore.learning.task import Task, make_task
from gcncore.nn.loop import Loop, as_array
from gcncore.nn.models import make_network
from gcncore.nn.network import Network
from gcncore.nn.recording import Recorder
from gcncore.progress import Progress, silent

__all__ = ["Training", "as_array", "divergence", "patience_of", "train"]


def train(
    graph: Graph,
    config: TrainConfig | None = None,
    device: str = "auto",
    *,
    record: bool = True,
    progress: Progress = silent,
) -> Run:
    """Train a model to the end. With `record`, the run holds frames from which it can be replayed."""
    return Training(graph, config, device, record).finish(progress)


def patience_of(config: TrainConfig) -> int | None:
    return MODELS[config.model].patience if config.early_stopping else None


def divergence(config: TrainConfig) -> str:
    return (
        f"at depth {config.depth} the numbers grew too large to hold. "
        "Use a lower learning rate, fewer layers, or a propagation that is normalised."
    )


class Training(Loop[Run]):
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
        self.graph, self.config = graph, (config or TrainConfig()).resolved()
        super().__init__(self.config.epochs or 0, device)
        with self._working():
            self.task = task = task or make_task(graph, self.config)
            self.network = network = network or make_network(graph, task, self.config, self.device)
            self._recorder = (
                Recorder(task.features, network.layer_names(), self.most_epochs, network) if record else None
            )
            self._begin(task, network, network.config.learning_rate, patience_of(self.config))

    @property
    def at_frame(self) -> bool:
        """Whether the finished run will have a frame of this epoch."""
        return self._recorder is not None and (self.finished or self.epoch in self._recorder.epochs)

    def _learn(self) -> None:
        """One epoch's change of the weights."""
        self._adam.step(self.scores.training_loss(self.network.train().training_logits()))

    def _evaluate(self) -> tuple[Tensor, list[Tensor]]:
        """Keeps the embedding and the logits."""
        last_two = deque(self.network.eval().layers(), maxlen=2)
        return last_two[-1], [last_two[0], last_two[-1]]

    def _record(self) -> None:
        if self._recorder and self.at_frame:
            self._recorder.frames.append(self._recorder.draw(self.epoch, self.network.layers()))

    def _divergence(self) -> str:
        return divergence(self.config)

    def _make_run(self) -> Run:
        recorder, frames = self._recorder, {}
        if recorder is not None:
            latest = [] if self.at_frame else [recorder.draw(self.epoch, self.network.layers())]
            frames = recorder.fields(*latest)
        _, embedding, logits = self._best
        return Run(
            config=self.config,
            graph_digest=self.graph.content_digest,
            embedding=as_array(embedding),
            **self._fields(logits),
            **frames,
        )
