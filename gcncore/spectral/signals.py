"""Signals, a number for each node: the usual ones to start from, and the check that any must pass."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from gcncore.arrays import Floats
from gcncore.columns import Classes, is_numeric
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.words import counted, look_up


def impulse(graph: Graph, node: int) -> Floats:
    """1 at a node, given by number, and 0 elsewhere."""
    if not isinstance(node, Integral) or not 0 <= node < graph.node_count:
        raise InputError(f"There is no node number {node!r}. Choose from 0 to {graph.node_count - 1:,}.")
    return (np.arange(graph.node_count) == node).astype(np.float64)


def noise(graph: Graph, seed: int = 0) -> Floats:
    """White noise: an independent standard normal value at each node."""
    return np.random.default_rng(seed).standard_normal(graph.node_count)


def class_signal(classes: Classes, code: int) -> Floats:
    """+1 in one class, −1 in the others, and 0 where a node has no class."""
    if not 0 <= code < len(classes.names):
        raise InputError(
            f"There is no class number {code!r} among {counted(len(classes.names), 'class', 'classes')}. "
            "They count from 0."
        )
    return np.select([classes.codes == code, classes.codes >= 0], [1.0, -1.0])


def attribute_signal(graph: Graph, column: str) -> tuple[Floats, int]:
    """A numeric attribute with its gaps (and infinities) set to the mean of the rest, and their count."""
    values = look_up(graph.attributes, column, "attribute")
    if not is_numeric(values) or not (known := np.isfinite(values)).any():
        raise InputError(f"The attribute {column!r} holds no numbers. Choose a numeric one.")
    return np.where(known, values, values[known].mean()), int((~known).sum())


def checked_signal(signal: ArrayLike, count: int, noun: str = "node") -> Floats:
    """The signal in float64, if it has a finite number, or a row of them, for each of `count` nodes."""
    try:
        x = np.asarray(signal).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"The signal must be a list or a dense array of real numbers, one for each {noun}."
        ) from error
    if x.ndim not in (1, 2) or len(x) != count:
        raise InputError(
            f"The signal has shape {x.shape}, for {counted(count, noun)}. "
            f"Give one value, or one row, for each {noun}."
        )
    if not np.isfinite(x).all():
        raise InputError("The signal holds NaN or infinity. Fill those entries with numbers.")
    return x
