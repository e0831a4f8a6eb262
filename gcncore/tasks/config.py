"""The settings that turn a graph's columns into a problem, whatever model is to learn it."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from gcncore.common.limits import Parameter
from gcncore.common.messages import InputError, look_up
from gcncore.graph import Graph
from gcncore.graph.columns import as_text
from gcncore.graph.value import PREPARATIONS

COMMUNITIES = "(communities)"
"""In place of an attribute's name: learn the graph's detected communities."""
RANDOM = "(random)"
"""In place of a split's name: draw one, even if the graph has its own."""

TARGETS = {"classes": "Classes", "quantity": "A quantity"}
FEATURES = {
    "auto": "Automatic",
    "attributes": "Columns",
    "one-hot": "One-hot ids",
    "degree": "Degree",
}
TASK_PARAMETERS = {
    parameter.name: parameter
    for parameter in (
        Parameter("train_share", "Share of the labels that trains", 0.6, 0.01, 0.99, 0.01),
        Parameter("labels_per_class", "Training labels a class", 20, 1, 1_000_000),
        Parameter("split_seed", "Seed of the split", 0, 0, 2**32 - 1),
    )
}


@dataclass(frozen=True, kw_only=True)
class TaskConfig:
    """Whatever is left as None is worked out from the graph."""

    preparation: str | None = None
    """One of PREPARATIONS; by default the graph's own."""
    labels: str | None = None
    """An attribute's name, `COMMUNITIES`, or None for the graph's own label column."""
    target_kind: str | None = None
    """One of TARGETS."""
    unlabelled: tuple[str, ...] | None = None
    """The values that mark a node as unlabelled, besides a blank, in place of the usual marks."""
    balanced: bool | None = None
    """Whether every class counts alike in the loss and in the score, however rare it is."""
    features: str = "auto"
    keep: tuple[str, ...] = ()
    """Columns to use even if a rule leaves them out."""
    leave_out: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    """Columns of numbers that are codes for categories."""
    split: str | None = None
    """The name of one of the graph's splits, or `RANDOM`."""
    train_nodes: tuple[str, ...] | None = None
    """The ids of the nodes to train on."""
    train_share: float | None = None
    """Draw a split in which this share of each class trains, even if the graph has a split."""
    labels_per_class: int | None = None
    """Draw a split with this many training nodes a class, even if the graph has a split."""
    split_seed: int = 0

    def __post_init__(self) -> None:
        look_up(FEATURES, self.features, "kind of features")
        if self.preparation is not None:
            look_up(PREPARATIONS, self.preparation, "preparation")
        if self.target_kind is not None:
            look_up(TARGETS, self.target_kind, "kind of target")
        for name, parameter in TASK_PARAMETERS.items():
            if getattr(self, name) is not None or name == "split_seed":
                object.__setattr__(self, name, parameter.checked(getattr(self, name)))
        for name in ("unlabelled", "keep", "leave_out", "categories", "train_nodes"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, texts(getattr(self, name)))
        if self.balanced not in (None, True, False):
            raise InputError(f"balanced must be True, False or None, not {self.balanced!r}.")

    @property
    def task_settings(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(TaskConfig)}

    def on(self, graph: Graph) -> Self:
        """With the graph's own preparation, unless one was chosen."""
        return self if self.preparation else replace(self, preparation=graph.preparation)


def texts(values: Iterable[object] | object) -> tuple[str, ...]:
    """One value or several, as text and without repeats."""
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return tuple(dict.fromkeys(as_text(value) for value in several))
