"""The one layer stack. A model gives it the equation of a layer, and it does all the rest."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from gcncore.nn.network import Network
from gcncore.nn.receptive_field import ReceptiveField
from gcncore.nn.sparse import Matrix, Sparse


@dataclass(frozen=True)
class NewLayer:
    """Makes one layer's weights, each named by letter and layer: W1, or W1_0 if there are terms."""

    network: Network
    number: int
    rows: int
    columns: int
    decay: float
    suffix: str = ""

    def term(self, k: int) -> "NewLayer":
        return replace(self, suffix=f"_{k}")

    def matrix(self, letter: str, rows: int = 0) -> Tensor:
        """A weight that gives the layer's output, from its input or from a width of `rows`."""
        self.network.matrices.setdefault(self.number, []).append(self._name(letter))
        return self.glorot(letter, rows or self.rows, self.columns)

    def glorot(self, letter: str, rows: int, columns: int) -> Tensor:
        return self.network.glorot(self._name(letter), (rows, columns), self.decay)

    def starting_at(self, letter: str, values: ArrayLike) -> Tensor:
        """A weight without decay."""
        return self.network.weight(self._name(letter), values)

    def _name(self, letter: str) -> str:
        return f"{letter}{self.number}{self.suffix}"


@dataclass(frozen=True, eq=False)
class Layer:
    number: int
    weights: list[list[Tensor]]
    """For each operator, what `convolve` takes."""
    root: Tensor | None
    bias: Tensor | None


class Stack(Network):
    """H ← σ(convolve(A, H, W) + HR + b) for `depth` layers, with no σ on the logits.

    R and b are there if the config asks for them. As in Kipf and Welling's deep models, the first and last
    layers' inputs have dropout, and the first layer has decay; the others have the share `later_decay` of it.
    """

    drops_every_input = False

    def convolve(self, A: Sparse, H: Matrix, *weights: Any, **_: Any) -> Tensor:
        """The model's equation: one layer before its activation, given what `weights` made for it.

        The first layer's H may be sparse, and can then only be multiplied by a weight: write A @ (H @ W).
        """
        raise NotImplementedError

    def weights(self, layer: NewLayer) -> list[Tensor]:
        return [layer.matrix("W")]

    def build(self) -> None:
        settings, terms = self.settings, range(len(self.config.operators))
        self.layers_read = max(self.hidden_layers, 1) if self.reads_every_layer else 1
        widths = [self.feature_count, *[self.width] * self.hidden_layers, self.class_count]
        self.stack: list[Layer] = []
        for l in range(1, settings.depth + 1):
            rows = widths[l - 1] * (self.layers_read if l == settings.depth else 1)
            decay = settings.weight_decay * (settings.later_decay if l > 1 else 1)
            new = NewLayer(self, l, rows, widths[l], decay)
            weights = [self.weights(new.term(k) if len(terms) > 1 else new) for k in terms]
            root = new.matrix("R") if settings.root_weight else None
            bias = new.starting_at("b", np.zeros(widths[l])) if settings.bias else None
            self.stack.append(Layer(l, weights, root, bias))
        self._field = ReceptiveField(self) if ReceptiveField.pays(self) else None

    def layers(self) -> Iterator[Tensor]:
        return (output for _, output in self.inputs_and_outputs())

    def training_outputs(self, train_nodes: Tensor) -> Tensor:
        if self._field is None:
            return super().training_outputs(train_nodes)
        return deque(self.inputs_and_outputs(self._field), maxlen=1)[0][1]

    def inputs_and_outputs(self, field: ReceptiveField | None = None) -> Iterator[tuple[Matrix, Tensor]]:
        """The forward pass. With a `field`, only as much of it as the training nodes' outputs need."""
        whole = self.operators()
        H, within, parts = (
            (field.features, field.operators, field.inputs) if field else (self.features, {}, {})
        )
        *hidden, last = self.stack
        outputs: deque[Tensor] = deque(maxlen=self.layers_read)
        for layer in hidden:
            l = layer.number
            dropped = self.dropout(H, part=parts.get(l)) if self.drops_every_input or l == 1 else H
            output = self.activation(self.normalized(l, self.gathered(layer, within.get(l, whole), dropped)))
            output = self.dropout(output, self.settings.inner_dropout, parts.get(l + 1))
            for remedy in self.remedies:
                output = remedy.after_activation(l, output, H)
            yield H, output
            outputs.append(H := output)
        H = torch.cat([*outputs], dim=-1) if len(outputs) > 1 else H
        dropped = self.dropout(H, part=parts.get(last.number))
        if self._field and isinstance(dropped, Tensor) and (field or self.width <= 16):
            product = torch.matmul if field else _class_by_class
            yield H, _propagated_first(last, within.get(last.number, whole), dropped, product)
        else:
            yield H, self.gathered(last, whole, dropped)

    def gathered(self, layer: Layer, operators: list[Sparse], H: Matrix) -> Tensor:
        H = cast(Matrix, _BySeed(H)) if isinstance(H, Tensor) and H.ndim == 3 else H
        terms = [self.convolve(A, H, *weights) for A, weights in zip(operators, layer.weights, strict=True)]
        Z, R, b = reduce(Tensor.add, terms), layer.root, layer.bias
        if R is not None and isinstance(H, Tensor) and not self.batch:
            Z.addmm_(H, R)  # in place, since a large layer waits for memory
            return Z if b is None else Z.add_(b)
        Z = Z if R is None else Z + H @ R
        return Z if b is None else Z + b


@dataclass(slots=True)
class _BySeed:
    """Batched seeds' H, for the left of `@`, which on tensors spends five more steps on broadcasting."""

    H: Tensor

    def __matmul__(self, W: Tensor) -> Tensor:
        return torch.bmm(self.H, W)


def _propagated_first(
    layer: Layer, operators: list[Sparse], H: Tensor, product: Callable[[Tensor, Tensor], Tensor]
) -> Tensor:
    """ΣP(HW) + b as Σ(PH)W + b, which is quicker if P has few rows or a row of H is one line of the cache."""
    terms = [product(P @ H, W) for P, (W,) in zip(operators, layer.weights, strict=True)]
    return reduce(Tensor.add, terms if layer.bias is None else [*terms, layer.bias])


def _class_by_class(H: Tensor, W: Tensor) -> Tensor:
    """HW, stored as suits the softmax that follows.

    Wᵀ is copied, since MKL can take 20 times as long when both factors are transposed views.
    """
    return (W.mT.contiguous() @ H.mT).mT
