"""The controls that say what to train, which the Train and Depth pages share."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from dashboard.runtime import cache, results
from dashboard.runtime.shelf import Question, training_settings
from dashboard.runtime.state import key_for
from dashboard.sharing import excerpt
from dashboard.views import task_settings
from dashboard.widgets import controls, stage, text
from gcncore.common.messages import InputError
from gcncore.graph import Graph
from gcncore.graph.columns import classes_of
from gcncore.graph.value import PREPARATIONS
from gcncore.models.catalog import MODELS, REMEDIES
from gcncore.models.config import CHOICES, PARAMETERS, SWITCHES, TrainConfig, remedies_for
from gcncore.tasks.task import Split, Task, make_task
from gcncore.visual.replay import CLICKED, label_title, target_colouring, training_marks
from gcncore.visual.scene import Colouring, Mark, Panel, Scene

DEVICES = {"auto": "GPU if there is one", "cpu": "CPU", "cuda": "GPU (CUDA)"}
_TYPED = ("learning_rate", "weight_decay", "hidden", "epochs")

Recipe = Callable[[str, bool], TrainConfig]
"""Draws the choice of a model under a preparation's defaults, with or without its depth."""


@dataclass(frozen=True, eq=False)
class Setup:
    graph: Graph
    """With the clicked labels as one more attribute, if there are any."""
    digest: str
    """The content digest of the graph without them, under which results are kept."""
    config: TrainConfig
    device: str
    clicks: bool
    """Whether clicking a node changes the labels or the training nodes."""

    def question(self, kind: str, split: Split | None, **further: object) -> Question:
        settings = training_settings(self.graph, self.config, split) | further
        return Question(kind, self.digest, self.config.model, settings)

    def task(self) -> Task | None:
        """None after saying why, unless the visitor is still clicking it together."""
        try:
            task = self._cached("task", make_task)
        except InputError as error:
            if not self.clicks or not self.graph.edge_count:
                text.error(str(error))
            return None
        excerpt.carry(self.graph, self.without_ids(task).treatments, self._split_columns())
        return task

    def without_ids(self, task: Task) -> Task:
        """The task for a model that ignores the edges: every usable column, and ids only if there is none."""

        def on_columns(graph: Graph, config: TrainConfig) -> Task:
            with suppress(InputError):
                return make_task(graph, replace(config, features="attributes"))
            return task

        added = self.config.features == "auto" and any(each.how == "ids" for each in task.treatments[1:])
        return self._cached("task without ids", on_columns) if added else task

    def _cached(self, name: str, make: Callable[[Graph, TrainConfig], Task]) -> Task:
        graph, config = self.graph, replace(self.config.for_model("gcn"), seed=0)
        key = name, graph.content_digest, config
        return cache.computed(key, lambda _: make(graph, config), "Preparing labels and features")

    def _split_columns(self) -> tuple[str, ...]:
        config, splits = self.config, task_settings.splits_of(self.graph)
        usual = (
            name for name in splits if config.preparation == "table" or name.strip().casefold() == "split"
        )
        drawn = config.train_share or config.labels_per_class
        return splits.get(config.split or ("" if drawn else next(usual, "")), ())

    def with_recipe(self, recipe: TrainConfig) -> "Setup":
        """Another model on the same labels, features, split and seed."""
        return replace(self, config=recipe.on_task_of(self.config))

    def click(self, node: int) -> None:
        """Label a node or make it a training node; a second click takes that back."""
        chosen = self.graph.ids[node]
        if self.config.labels == CLICKED:
            key, name = key_for(self.graph, "clicked labels"), controls.get("train.class", "A")
            labels: dict[str, str] = controls.get(key, {})
            others = {each: label for each, label in labels.items() if each != chosen}
            controls.put(key, others if labels.get(chosen) == name else others | {chosen: name})
        else:
            key = key_for(self.graph, "training nodes")
            controls.put(key, sorted({str(each) for each in controls.get(key, list[str]())} ^ {chosen}))


def folded_model_choice(preparation: str, with_depth: bool) -> TrainConfig:
    with controls.folded("Model and recipe"):
        return model_choice("train", preparation, with_depth=with_depth)


def one_of(models: Sequence[str], key: str, default: str) -> Recipe:
    """A tab's own choice among a few models, whose settings it shares with the usual choice."""

    def choice(preparation: str, with_depth: bool) -> TrainConfig:
        model = controls.select("Model", key, {name: MODELS[name].title for name in models}, default)
        with controls.folded("Recipe"):
            return _recipe("train", model, preparation, with_depth)

    return choice


def no_model(preparation: str, _: bool) -> TrainConfig:
    """For a tab that has models of its own."""
    return TrainConfig(preparation=preparation)


def choose(graph: Graph, *, with_depth: bool = True, model: Recipe = folded_model_choice) -> Setup:
    above = st.container(key="task")  # or its boxes would close when an element comes above it
    with controls.folded("Defaults, seed and device"):
        preparation = controls.select(
            "Prepare and train", key_for(graph, "preparation"), PREPARATIONS, graph.preparation
        )
        seed = controls.number(PARAMETERS["seed"], "train.seed")
        device = controls.select("Device", "train.device", DEVICES)
    with above:
        labelled, problem = task_settings.choose(graph, preparation)
        config = replace(model(preparation, with_depth), seed=seed, **problem.task_settings)
    return Setup(labelled, graph.content_digest, config, device, problem.train_nodes is not None)


def model_choice(
    prefix: str, preparation: str, *, with_depth: bool = True, default: str = "gcn"
) -> TrainConfig:
    """A model and its settings, each starting at its default under the preparation."""
    model = controls.select("Model", f"{prefix}.model", controls.titles(MODELS), default)
    return _recipe(prefix, model, preparation, with_depth)


def _recipe(prefix: str, model: str, preparation: str, with_depth: bool) -> TrainConfig:
    offered = {name: REMEDIES[name].title for name in remedies_for(model)}
    remedies = controls.several("Remedies", f"{prefix}.{model}.remedies", offered)
    config = TrainConfig(model=model, remedies=tuple(remedies), preparation=preparation)
    values: dict[str, Any] = {}
    for name, usual in config.recipe.items():
        key = f"{prefix}.{model}.{name}"
        if name in PARAMETERS and (with_depth or name != "depth"):
            parameter = replace(PARAMETERS[name], default=type(PARAMETERS[name].default)(usual))
            values[name] = controls.number(parameter, key, typed=name in _TYPED)
        elif name in CHOICES:
            values[name] = controls.select(
                name.capitalize(), key, controls.titles(CHOICES[name][0]), str(usual)
            )
        elif name in SWITCHES:
            values[name] = controls.toggle(SWITCHES[name], key, bool(usual))
    return replace(config, **values)


def put_recipe(config: TrainConfig) -> None:
    """Set the Train page's controls to a model, its settings and its features."""
    config = config.resolved()
    controls.put("train.model", config.model)
    controls.put("train.features", config.features)
    controls.put(f"train.{config.model}.remedies", list(config.remedies))
    for name in config.recipe:
        controls.put(f"train.{config.model}.{name}", getattr(config, name))


def show_labels(setup: Setup, task: Split | None, key: str, *, share: float = 1) -> None:
    """The labels on the graph, with the training nodes ringed. Without a task, whatever is clicked so far."""
    graph, config = setup.graph, setup.config
    title, colouring = label_title(config), None
    if task:
        colouring = target_colouring(title, task)
    elif config.labels and config.labels in graph.attributes:
        colouring = Colouring.of_classes(title, classes_of(graph.attributes[config.labels]))
    if task:
        marks = training_marks(graph, task)
    else:
        marks = (
            Mark("training node", "ring", np.isin(np.array(graph.ids, object), config.train_nodes or ())),
        )
    panel = Panel(colouring, marks=marks)
    scene = Scene(graph, results.layout(graph), (panel,), description="The labels and the training nodes")
    stage.show(scene, key, share=share, on={"node": setup.click} if setup.clicks else None)
