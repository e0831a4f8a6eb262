"""The settings of a training run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gcncore.columns import as_text
from gcncore.errors import InputError
from gcncore.learning.features import FEATURES
from gcncore.learning.labels import COMMUNITIES
from gcncore.learning.models import ACTIVATIONS, MODELS, REMEDIES
from gcncore.parameters import Parameter
from gcncore.spectral.propagation import PROPAGATIONS
from gcncore.words import look_up

__all__ = ["ACTIVATIONS", "COMMUNITIES", "FEATURES", "MODELS", "PARAMETERS", "REMEDIES", "TrainConfig"]

PARAMETERS = {
    parameter.name: parameter
    for parameter in (
        Parameter("depth", "Depth", 2, 1, 128),
        Parameter("epochs", "Epochs", 200, 0, 10_000, 10),
        Parameter("hidden", "Hidden width", 16, 1, 1024),
        Parameter("learning_rate", "Learning rate", 0.01, 1e-6, 1e6, 0.005),
        Parameter("dropout", "Dropout", 0.5, 0.0, 0.95, 0.05),
        Parameter("weight_decay", "Weight decay", 5e-4, 0.0, 1.0, 1e-4),
        Parameter("later_decay", "Decay on later layers (1: as on the first)", 0.0, 0.0, 1.0, 0.25),
        Parameter("order", "Polynomial order", 2, 1, 20),
        Parameter("heads", "Attention heads", 8, 1, 16),
        Parameter("teleport", "Teleport α", 0.1, 0.0, 1.0, 0.05),
        Parameter("edge_dropout", "Share of edges dropped", 0.3, 0.0, 0.95, 0.05),
        Parameter("labels_per_class", "Training labels a class", 20, 1, 1_000_000),
        Parameter("seed", "Seed", 0, 0, 2**32 - 1),
        Parameter("split_seed", "Seed of the split", 0, 0, 2**32 - 1),
    )
}
"""The numeric settings and their ranges. A model's own defaults are in `TrainConfig.recipe`."""

_CHOICES: dict[str, tuple[Mapping[str, Any], str]] = {
    "model": (MODELS, "model"),
    "activation": (ACTIVATIONS, "activation"),
    "propagation": (PROPAGATIONS, "propagation"),
    "features": (FEATURES, "kind of features"),
}
STACKS = ("gcn", "mlp", "spectral", "polynomial", "chebnet", "attention")
"""The models in Kipf and Welling's frame, whose recipe decays the first layer only."""
_UNSET: dict[str, Any] = {
    name: None for table in (MODELS, REMEDIES) for entry in table.values() for name in entry.recipe
} | {"later_decay": None}
_OPTIONAL = {*_UNSET, "labels_per_class"}


@dataclass(frozen=True, kw_only=True)
class TrainConfig:
    """What to train, and on what. Whatever is left as None follows the model's paper.

    >>> config = TrainConfig(model="gat", epochs=50).resolved()
    >>> config.epochs, config.heads, config.propagation
    (50, 8, None)
    """

    model: str = "gcn"
    depth: int | None = None
    """The number of propagation steps, which for most models is the number of layers."""
    epochs: int | None = None
    early_stopping: bool | None = None
    seed: int = 0
    """Decides the first weights and the dropout, but not the split."""
    hidden: int | None = None
    learning_rate: float | None = None
    dropout: float | None = None
    weight_decay: float | None = None
    later_decay: float | None = None
    """The share of `weight_decay` that falls on the layers after the first: 1 decays every layer alike."""
    activation: str | None = None
    propagation: str | None = None
    remedies: tuple[str, ...] = ()
    order: int | None = None
    heads: int | None = None
    teleport: float | None = None
    edge_dropout: float | None = None
    labels: str | None = None
    """An attribute's name, `COMMUNITIES`, or None for the graph's own label column."""
    features: str = "auto"
    train_nodes: tuple[str, ...] | None = None
    """The ids of the nodes to train on."""
    labels_per_class: int | None = None
    """Draw a split with this many training nodes a class, even if the graph has a split."""
    split_seed: int = 0

    def __post_init__(self) -> None:
        for name in (*PARAMETERS, *_CHOICES):
            value = getattr(self, name)
            if value is None and name in _OPTIONAL:
                continue
            if name in PARAMETERS:
                object.__setattr__(self, name, PARAMETERS[name].checked(value))
            else:
                look_up(_CHOICES[name][0], str(value), _CHOICES[name][1])
        if self.early_stopping not in (None, True, False):
            raise InputError(f"early_stopping must be True, False or None, not {self.early_stopping!r}.")
        if self.train_nodes is not None:
            object.__setattr__(self, "train_nodes", _texts(self.train_nodes))
        remedies = _texts(self.remedies)
        for remedy in remedies:
            look_up(REMEDIES, remedy, "remedy")
        object.__setattr__(self, "remedies", tuple(remedy for remedy in REMEDIES if remedy in remedies))
        if self.model != "gcn" and (remedies or self.propagation not in (None, "renormalized")):
            what = "Remedies combine" if remedies else f"The propagation {self.propagation!r} works"
            raise InputError(f"{what} with the model 'gcn' only, not with {self.model!r}. Change either.")

    @property
    def recipe(self) -> dict[str, Any]:
        """The default of each setting that this model and these remedies use."""
        recipe = dict(MODELS[self.model].recipe)
        if self.model in STACKS:
            recipe["later_decay"] = 0.0
        for remedy in self.remedies:
            recipe |= REMEDIES[remedy].recipe
        return recipe

    def resolved(self) -> "TrainConfig":
        """The settings with the paper's values filled in, and None for those that the model does not use."""
        recipe = self.recipe
        chosen = {name: getattr(self, name) for name in recipe if getattr(self, name) is not None}
        return replace(self, **(_UNSET | recipe | chosen))

    def for_model(self, model: str) -> "TrainConfig":
        """Another model, with its own recipe, on the same labels, features, split and seed."""
        return replace(self, model=model, remedies=(), **_UNSET)


def _texts(values: Iterable[object] | object) -> tuple[str, ...]:
    """One value or several, as text and without repeats."""
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return tuple(dict.fromkeys(as_text(value) for value in several))
