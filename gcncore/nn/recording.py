"""Two-dimensional pictures of every layer at some epochs, within a fixed budget of memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from torch import Tensor

from gcncore.common.arrays import Floats, Integers, frozen
from gcncore.models.run import spaced
from gcncore.nn.models.spectral import Filtering
from gcncore.nn.network import Network
from gcncore.spectral.projection import project

MOST_FRAMES = 60
MOST_POINTS = 4_000_000
"""Frames × layers × nodes, at 8 bytes each. Layers are thinned first, down to 8, then frames, down to 2."""
_BATCH_BYTES = 4_000_000
"""Small layers are projected many in a row, which is a third quicker than one between two epochs."""


@dataclass(frozen=True, eq=False)
class Frame:
    epoch: int
    pictures: Floats
    predictions: Integers | Floats
    responses: Floats | None


def _input_picture(X: csr_array) -> Floats:
    """Every plane is principal for one-hot ids. On a large graph a search is slow, so one is drawn."""
    n, d = X.shape
    if n == d == X.nnz > 10_000 and (X.diagonal() == 1).all():
        V = np.random.default_rng(0).standard_normal((n, 2))
        return project(np.linalg.qr(V - V.mean(axis=0)).Q)
    return project(X)


class Recorder:
    """Given a network that learns a frequency response, it records that too."""

    def __init__(
        self, features: csr_array, layer_names: Sequence[str], epochs: int, network: Network | None = None
    ) -> None:
        self.filtering = network if isinstance(network, Filtering) else None
        self.quantity = network.task if network and network.task.values is not None else None
        n, last = features.shape[0], len(layer_names) - 1
        room = max(8, MOST_POINTS // (MOST_FRAMES * n))
        self.layers = {*spaced(max(last - 1, 0), room - 2), last}
        self.names = ("Input", *(layer_names[l] for l in sorted(self.layers)))
        self.epochs = set(spaced(epochs, max(2, min(MOST_FRAMES, MOST_POINTS // (len(self.names) * n)))))
        self.input = _input_picture(features)
        self._frames: list[Frame] = []
        self._waiting: list[tuple[Floats, Floats, Floats]] = []
        """A layer, the picture to align it with, and the place for its own."""

    def keep(self, epoch: int, layers: Iterable[Tensor]) -> None:
        self._frames.append(self.draw(epoch, layers))

    def draw(self, epoch: int, layers: Iterable[Tensor]) -> Frame:
        """A frame aligned with the last one kept. In the first, each layer is aligned with the one before.

        Its pictures are filled in by the time that `fields` returns.
        """
        pictures = np.empty((len(self.names), *self.input.shape), np.float32)
        pictures[0] = self.input
        for place, layer in enumerate((each for l, each in enumerate(layers) if l in self.layers), start=1):
            H = layer.cpu().numpy()
            previous = self._frames[-1].pictures[place] if self._frames else pictures[place - 1]
            self._waiting.append((H, previous, pictures[place]))
            if sum(waiting[0].nbytes for waiting in self._waiting) >= _BATCH_BYTES:
                self._project()
        predictions = (
            H.argmax(axis=1).astype(np.int16) if self.quantity is None else self.quantity.predicted(H)
        )
        responses = None
        if self.filtering is not None:
            weights = (self.filtering.stack[l].weights[0] for l in sorted(self.layers))
            responses = np.array([self.filtering.response(each) for each in weights], np.float32)
        return Frame(epoch, pictures, predictions, responses)

    def _project(self) -> None:
        while self._waiting:
            H, previous, picture = self._waiting.pop(0)
            picture[:] = project(H, previous)

    def fields(self, *extra: Frame) -> dict[str, Any]:
        """The frames kept so far and any others, as fields of a Run."""
        self._project()
        frames = [*self._frames, *extra]
        fields = {
            "frame_epochs": frozen(np.array([frame.epoch for frame in frames])),
            "layer_names": self.names,
            "frames": frozen(np.stack([frame.pictures for frame in frames])),
            "frame_predictions": frozen(np.stack([frame.predictions for frame in frames])),
        }
        if self.filtering is not None:
            fields["frequencies"] = frozen(self.filtering.frequencies)
            fields["frame_responses"] = frozen(np.array([frame.responses for frame in frames]))
        return fields
