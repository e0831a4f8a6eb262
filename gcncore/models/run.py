"""A training run, finished or not, as NumPy values, and the epochs on which its frames fall."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gcncore.common.arrays import Column, Floats, Integers, Numbers, frozen
from gcncore.common.messages import InputError, counted
from gcncore.graph.pyg import as_graph
from gcncore.graph.value import Graph
from gcncore.models.config import TrainConfig
from gcncore.tasks.metrics import METRICS
from gcncore.tasks.splits import PARTS
from gcncore.tasks.task import Split

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run(Split):
    """The curves of every epoch so far, and the model as it was at the best one."""

    config: TrainConfig
    """With the paper's values filled in."""
    graph_digest: str
    """The `content_digest` of the graph that it was trained on."""
    device: str
    loss: Mapping[str, Floats]
    """{"train", "validation", "test": by epoch}, without dropout: cross-entropy, or a quantity's squared
    error over its variance. Index 0 is the untrained model, and a part with no nodes has NaN."""
    accuracy: Mapping[str, Floats]
    """NaN for a quantity."""
    metric_curves: Mapping[str, Floats] | None = None
    """The same for the `metric`, unless that is accuracy."""
    best_epoch: int
    """The trained epoch of highest validation `metric`, then lowest validation loss, then the latest."""
    probabilities: Floats
    """Node × class, at the best epoch."""
    estimates: Floats | None = None
    """For a quantity, in place of probabilities."""
    embedding: Floats
    """The last hidden layer at the best epoch (the output, if there is none)."""
    weights: Mapping[str, Floats]
    seconds: float
    finished: bool
    frame_epochs: Integers | None = None
    """The epochs that have a frame. This and the fields below are left empty if nothing was recorded."""
    layer_names: tuple[str, ...] = ()
    """The layers that have frames, from input to output. Deep models on large graphs skip some."""
    frames: Floats | None = None
    """Frame × layer × node × 2: principal components at true scale, aligned from frame to frame."""
    frame_predictions: Numbers | None = None
    """Frame × node."""
    frequencies: Floats | None = None
    """For a model that learns a frequency response: the values of λ at which it was taken."""
    frame_responses: Floats | None = None
    """Frame × layer × frequency: the gain of each layer in `layer_names` after the input."""

    @property
    def title(self) -> str:
        """The name of the model, or of the user's module."""
        return self.config.architecture.title

    @property
    def formula(self) -> str:
        return self.config.architecture.formula

    @property
    def epochs(self) -> int:
        """How many epochs are done."""
        return len(self.loss["train"]) - 1

    @property
    def predictions(self) -> Column:
        """Each node's quantity, or its likeliest class as an index into `classes.names`."""
        return (
            frozen(np.asarray(self.probabilities.argmax(axis=1)))
            if self.estimates is None
            else self.estimates
        )

    @property
    def curves(self) -> Mapping[str, Floats]:
        """The `metric` by part and epoch."""
        return self.metric_curves or self.accuracy

    @property
    def scores(self) -> dict[str, float | None]:
        """The `metric` by part at the best epoch, and None for a part with no nodes."""
        return {p: float(self.curves[p][self.best_epoch]) if len(getattr(self, p)) else None for p in PARTS}

    @cached_property
    def metrics(self) -> dict[str, dict[str, Any]]:
        """Every metric that suits the target, for each part that has nodes."""
        return self.metrics_of(self.probabilities if self.estimates is None else self.estimates)

    def to_frame(self, graph: Graph) -> "pd.DataFrame":
        """A row for each node: `id`, `prediction`, `label`, `split`, and each `probability of CLASS`."""
        import pandas as pd

        graph = as_graph(graph)
        return pd.DataFrame(
            {"id": graph.ids, **prediction_columns(self, self.predictions, self.probabilities, graph)}
        )

    @property
    def train_accuracy(self) -> float:
        return float(self.accuracy["train"][self.best_epoch])

    @property
    def validation_accuracy(self) -> float | None:
        return float(self.accuracy["validation"][self.best_epoch]) if len(self.validation) else None

    @property
    def test_accuracy(self) -> float | None:
        """The share of test nodes that are right at the best epoch, or None if there are none."""
        return float(self.accuracy["test"][self.best_epoch]) if len(self.test) else None

    def __repr__(self) -> str:
        score = self.scores["test"]
        result = "no test nodes" if score is None else f"test {METRICS[self.metric].title} {score:.3f}"
        return (
            f"<Run of {self.config.module or self.config.model!r}: {counted(self.epochs, 'epoch')}, {result}>"
        )


def prediction_columns(
    split: Split, predictions: Integers | Floats, probabilities: Floats, graph: Graph
) -> dict[str, Column]:
    """The columns of a predictions file, after the ids."""
    if len(predictions) != graph.node_count:
        raise InputError(f"These predictions are for another graph, of {counted(len(predictions), 'node')}.")
    parts, names = (
        np.full(graph.node_count, "", dtype=object),
        np.array([*split.classes.names, ""], dtype=object),
    )
    for part in PARTS:
        parts[getattr(split, part)] = part
    if split.values is not None:
        return {"prediction": predictions, "label": split.values, "split": parts}
    columns = {
        "prediction": names[predictions.astype(int)],
        "label": names[split.classes.codes],
        "split": parts,
    }
    return columns | {f"probability of {name}": probabilities[:, c] for c, name in enumerate(names[:-1])}


def spaced(last: int, count: int) -> list[int]:
    """Up to `count` whole numbers from 0 to `last`, with gaps that start at 1 and grow.

    >>> spaced(100, 6), spaced(3, 60)
    ([0, 2, 10, 27, 56, 100], [0, 1, 2, 3])
    """
    steps = min(count - 1, last)
    return [step + round((last - steps) * (step / max(steps, 1)) ** 2.7) for step in range(steps + 1)]


def shared_epochs(frame_epochs: Sequence[Integers]) -> Integers:
    """The frames of the longest run, and the last frame of each other one.

    >>> shared_epochs([np.array([0, 1, 3]), np.array([0, 2, 8])]).tolist()
    [0, 2, 3, 8]
    """
    longest = max(frame_epochs, key=lambda epochs: int(epochs[-1]))
    return np.union1d(longest, [epochs[-1] for epochs in frame_epochs])


def latest_frames(frame_epochs: Integers, epochs: Integers) -> Integers:
    """For each epoch, the number of the last frame that is not after it."""
    return np.maximum(np.searchsorted(frame_epochs, epochs, side="right") - 1, 0)


def resampled(frames: Floats, frame_epochs: Integers, epochs: Integers) -> Floats:
    """Frame × node × 2 at other epochs: in a straight line between frames, and at rest after the last."""
    moments = np.interp(epochs, frame_epochs, np.arange(len(frames)))
    before, after = np.floor(moments).astype(int), np.ceil(moments).astype(int)
    return np.asarray(frames[before] + (moments - before)[:, None, None] * (frames[after] - frames[before]))
