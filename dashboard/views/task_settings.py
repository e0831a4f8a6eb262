"""A control for each field of `TaskConfig`: the corrections to a task's target, features and split."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote

import streamlit as st

from dashboard.runtime import cache
from dashboard.runtime.state import key_for, session
from dashboard.widgets import controls, text
from gcncore.common.arrays import Column
from gcncore.common.messages import some
from gcncore.graph import Graph
from gcncore.graph.columns import as_column, as_text, unknown_marks
from gcncore.tasks.config import COMMUNITIES, FEATURES, RANDOM, TARGETS, TASK_PARAMETERS, TaskConfig
from gcncore.tasks.splits import given_splits
from gcncore.visual.replay import CLICKED

_CLASSES = {name: name for name in "ABCDE"}
_AUTOMATIC = {"auto": "Automatic"}
_BALANCE = {"balanced": "Each class counts alike", "plain": "Each node counts alike"}
_SPLITS = {
    "auto": "Given, or drawn",
    "share": "A share of each class",
    "per-class": "A number from each class",
    "clicked": "Nodes that I click",
}
_SIZES = {"share": "train_share", "per-class": "labels_per_class"}
_COLUMN_LISTS = {
    "leave_out": "Leave out",
    "keep": "Use despite the rules",
    "categories": "Numbers that are categories",
}
_FEATURES_KEY, _SPLIT_KEY = "train.features", "train.split"
_MOST_MARKS, _MOST_COLUMNS = 60, 2000


def choose(graph: Graph, preparation: str) -> tuple[Graph, TaskConfig]:
    """The graph, with the clicked labels as one more attribute if there are any, and the task's settings."""
    labelled, settings = _labels(graph)
    labels = settings["labels"]
    if labels != CLICKED:
        with controls.folded("Target"):
            settings |= _target(graph, labels, preparation)
    with controls.folded("Features"):
        settings |= _features(graph, labels, preparation)
    if labels != CLICKED:
        with controls.folded("Split"):
            settings |= _split(graph)
    return labelled, TaskConfig(preparation=preparation, **settings)


def forget_corrections() -> None:
    """A new table starts from its own columns and split. The other corrections are keyed by their graph."""
    for key in (_FEATURES_KEY, _SPLIT_KEY):
        session().settings.pop(key, None)


def splits_of(graph: Graph) -> dict[str, tuple[str, ...]]:
    """{the name of each split in the graph's table: its columns}, the usual one first."""
    return cache.computed(
        ("splits", graph.content_digest),
        lambda _: {name: each.columns for name, each in given_splits(graph.attributes).items()},
        "Looking for a split",
    )


def _unchosen_target(graph: Graph) -> str:
    """A sentence if communities stand in for a target that one of the graph's columns might be."""
    if graph.label_column or controls.is_set(key_for(graph, "labels")) or not (columns := _targets(graph)):
        return ""
    return (
        "No column looks like a label, so detected communities stand in. "
        f"To learn a column instead ({some(columns, 3)}), choose it above."
    )


def _targets(graph: Graph) -> list[str]:
    return [name for name in graph.attributes if name.casefold() != "split" and name != CLICKED]


def _labels(graph: Graph) -> tuple[Graph, dict[str, Any]]:
    options = {name: f"Attribute: {name}" for name in _targets(graph)}
    options |= {COMMUNITIES: "Detected communities", CLICKED: "Nodes that I click"}
    labels = controls.select("Labels", key_for(graph, "labels"), options, graph.label_column or COMMUNITIES)
    if unchosen := _unchosen_target(graph):
        text.aside(unchosen)
    if labels != CLICKED:
        return graph, {"labels": labels}
    key = key_for(graph, "clicked labels")
    controls.switch("Class to give", "train.class", _CLASSES)
    text.aside("Click nodes to label them, in two classes or more. Click again to take a label off.")
    st.button("Clear the labels", on_click=partial(controls.put, key, {}))
    clicked: dict[str, str] = controls.get(key, {})
    column = as_column(str(clicked.get(node, "")) for node in graph.ids)
    labelled = replace(graph, attributes={**graph.attributes, CLICKED: column})
    return labelled, {"labels": CLICKED, "train_nodes": tuple(node for node in graph.ids if node in clicked)}


def _target(graph: Graph, labels: str, preparation: str) -> dict[str, Any]:
    """What is said of one column's values is not said of the next column's."""
    balance = controls.select("Rare classes", key_for(graph, "balance"), _AUTOMATIC | _BALANCE)
    settings: dict[str, Any] = {"balanced": balance == "balanced" if balance in _BALANCE else None}
    if labels == COMMUNITIES:
        return settings
    column = quote(labels, safe="")
    kind = controls.select("Kind of target", key_for(graph, f"kind of {column}"), _AUTOMATIC | TARGETS)
    found, values = cache.computed(
        ("marks", graph.content_digest, labels), lambda _: _marks(graph.attributes[labels]), "Reading labels"
    )
    usual = found if preparation == "table" else ()
    offered = {value: value for value in (*found, *values)}
    marks = controls.several(
        "Unlabelled, besides a blank", key_for(graph, f"marks of {column}"), offered, usual
    )
    return settings | {
        "target_kind": kind if kind in TARGETS else None,
        "unlabelled": None if {*marks} == {*usual} else tuple(marks),
    }


def _marks(column: Column) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The values that stand for "unknown", and the commonest."""
    counts = Counter(as_text(cell).strip() for cell in column.tolist())
    return unknown_marks(column), tuple(value for value, _ in counts.most_common(_MOST_MARKS) if value)


def _features(graph: Graph, labels: str, preparation: str) -> dict[str, Any]:
    features = controls.select("The network gets", _FEATURES_KEY, FEATURES)
    names = [*graph.attributes, *graph.feature_names][:_MOST_COLUMNS]
    columns = {name: name for name in names if name != labels}
    if preparation != "table" or features not in ("auto", "attributes") or not columns:
        return {"features": features}
    return {"features": features} | {
        field: tuple(controls.several(label, key_for(graph, field), columns))
        for field, label in _COLUMN_LISTS.items()
    }


def _split(graph: Graph) -> dict[str, Any]:
    kind, settings = controls.select("Training nodes", _SPLIT_KEY, _SPLITS), dict[str, Any]()
    if kind not in _SIZES and (splits := splits_of(graph)):
        options = {"": "Automatic"} | {name: f"Given: {name}" for name in splits} | {RANDOM: "None of them"}
        settings["split"] = controls.select("The graph's split", key_for(graph, "split"), options) or None
    if kind == "clicked":
        text.aside("Click nodes of two classes or more. The rest are for the test.")
        clicked = {str(each) for each in controls.get(key_for(graph, "training nodes"), list[str]())}
        return settings | {"train_nodes": tuple(node for node in graph.ids if node in clicked)}
    names = (_SIZES[kind], "split_seed") if kind in _SIZES else ("split_seed",)
    return settings | {name: controls.number(TASK_PARAMETERS[name], f"train.{name}") for name in names}
