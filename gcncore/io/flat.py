"""A graph's nodes as plain columns, with the record that tells a reader which column is which."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from gcncore.arrays import Column
from gcncore.columns import is_numeric
from gcncore.graph import Graph
from gcncore.io.cells import cells_of
from gcncore.io.options import ReadOptions
from gcncore.io.roles import FEATURE, RECORD, Roles, node_roles, numeric_columns
from gcncore.io.source import Source
from gcncore.io.table import Table
from gcncore.io.vocabulary import distinct


@dataclass(frozen=True, eq=False)
class FlatNodes:
    columns: dict[str, Column]
    """The names, attributes and positions."""
    feature_columns: tuple[str, ...]
    features: csr_array
    """The features that are not attributes too."""
    roles: Roles
    obvious: bool
    """Whether a reader would find the roles without the record."""

    @property
    def record(self) -> str:
        left_out = ["features"] if self.feature_columns else []
        left_out += [key for key in ("text", "renamed") if not getattr(self.roles, key)]
        said = {key: value for key, value in vars(self.roles).items() if key not in left_out}
        return RECORD + json.dumps(said)

    @property
    def numeric(self) -> dict[str, bool]:
        """{column: whether it holds numbers}, features included."""
        return {key: is_numeric(cells) for key, cells in self.columns.items()} | dict.fromkeys(
            self.feature_columns, True
        )

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each node's values without gaps and zero features, except that the first has every column."""
        columns, X = {key: cells.tolist() for key, cells in self.columns.items()}, self.features
        for node in range(X.shape[0]):
            values = {key: cells[node] for key, cells in columns.items()}
            if node == 0:
                values |= dict.fromkeys(self.feature_columns, 0.0)
            else:
                values = {key: value for key, value in values.items() if value == value and value != ""}
            span = slice(*X.indptr[node : node + 2])
            yield values | {
                self.feature_columns[j]: x
                for j, x in zip(X.indices[span], X.data[span].tolist(), strict=True)
            }


def flatten(graph: Graph, name_column: str = "name", reserved: tuple[str, ...] = ()) -> FlatNodes:
    """`reserved` are names that the format has its own use for. A reserved name column is always written."""
    names = (
        {name_column: np.array(graph.names, dtype=object)}
        if graph.names != graph.ids or name_column in reserved
        else {}
    )
    axes = {} if graph.positions is None else dict(zip("xyz", graph.positions.T, strict=False))
    taken = list(dict.fromkeys(["id", *reserved, *names, *axes]))
    safe = (
        f"attribute {key}" if not key or key.startswith((FEATURE, RECORD)) else key
        for key in graph.attributes
    )
    column_of = dict(zip(graph.attributes, distinct([*taken, *safe])[len(taken) :], strict=True))
    columns = names | {column_of[key]: cells for key, cells in graph.attributes.items()} | axes

    X, marked = csr_array((graph.node_count, 0)), tuple[str, ...]()
    if graph.features is not None and not _are_attributes(graph):
        X = graph.features
        marked = tuple(distinct(f"{FEATURE}{name}" for name in graph.feature_names or range(X.shape[1])))
    as_read = {key: cells_of(cells.tolist()) for key, cells in columns.items()}
    table = Table(Source("", b"", ReadOptions()), as_read, np.zeros(graph.node_count, dtype=int), decimal=".")
    numbers = numeric_columns(table)
    roles = Roles(
        name=next(iter(names), ""),
        label="" if graph.label_column is None else column_of[graph.label_column],
        features=()
        if marked or graph.features is None
        else tuple(map(column_of.__getitem__, graph.feature_names)),
        position=tuple(axes),
        text=tuple(key for key in numbers if not is_numeric(columns[key])),
        renamed={column: key for key, column in column_of.items() if column != key},
    )
    guess = node_roles(table, numbers, {})
    return FlatNodes(columns, marked, X, roles, roles == (replace(guess, features=()) if marked else guess))


def _are_attributes(graph: Graph) -> bool:
    names = graph.feature_names
    if (
        graph.features is None
        or not names
        or not all(is_numeric(graph.attributes.get(name, np.array([""]))) for name in names)
    ):
        return False
    return np.array_equal(
        np.column_stack([graph.attributes[name] for name in names]), graph.features.toarray()
    )
