"""The Graph value."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array, triu
from scipy.sparse.csgraph import connected_components

from gcncore.common.arrays import Column, Floats, Integers, digest, frozen, frozen_csr
from gcncore.common.messages import InputError, counted, look_up, some
from gcncore.graph.columns import Classes, as_column, as_text, classes_of, is_quantity, tidy_classes
from gcncore.graph.edges import merge_edges
from gcncore.graph.vectors import without_gaps

PREPARATIONS = {
    "table": "As a table of your own",
    "paper": "As in the papers",
    "given": "Features and weights as given",
}
"""The sets of defaults with which a graph is made into a task and trained on."""


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An undirected graph with non-negative weights and no self-loops. Nothing in it can be changed.

    Get one from `read_graph`, `example`, `Graph.from_pandas`, `from_networkx` or `from_scipy`.

    >>> Graph([[0, 2], [2, 0]], ids=("a", "b")).degrees.tolist()
    [2.0, 2.0]
    """

    adjacency: csr_array
    ids: tuple[str, ...] = ()
    """Distinct text for each node; "0", "1", … if not given."""
    names: tuple[str, ...] = ()
    """What pictures call each node; the ids if not given."""
    attributes: Mapping[str, Column] = field(default_factory=dict)
    """{column: values by node}."""
    label_column: str | None = None
    """The attribute that holds the classes."""
    features: csr_array | None = None
    feature_names: tuple[str, ...] = ()
    """A name for each feature, if they have any."""
    positions: Floats | None = None
    """Given coordinates, n × 2 or n × 3, with y pointing up."""
    title: str = "Graph"
    self_loops: int = 0
    """How many were set aside on the way in."""
    notes: tuple[str, ...] = ()
    """What was changed on the way in, a sentence each."""
    set_aside: Mapping[str, str] = field(default_factory=dict)
    """{attribute: why it is no feature}, where the file or the user has said so."""
    preparation: str = "table"
    """One of PREPARATIONS. An example carries its paper's."""

    def __post_init__(self) -> None:
        adjacency = frozen_csr(self.adjacency)
        ids = tuple(self.ids) or tuple(map(str, range(adjacency.shape[0])))
        canonical = {
            "adjacency": adjacency,
            "ids": ids,
            "names": tuple(self.names) or ids,
            "attributes": MappingProxyType({key: as_column(cells) for key, cells in self.attributes.items()}),
            "set_aside": MappingProxyType(
                {k: why for k, why in self.set_aside.items() if k in self.attributes}
            ),
            "features": None if self.features is None else frozen_csr(self.features),
            "positions": None if self.positions is None else frozen(np.array(self.positions, dtype=float)),
        }
        for name, value in canonical.items():
            object.__setattr__(self, name, value)
        look_up(PREPARATIONS, self.preparation, "preparation")
        self._check_nodes()
        self._check_edges()

    @classmethod
    def from_scipy(
        cls, adjacency: Any, features: Any = None, labels: Iterable[Any] | None = None, positions: Any = None
    ) -> "Graph":
        """A graph from a square matrix, sparse or dense, with a row of features and a label for each node.

        None, NaN, "" and −1 stand for a missing label. A feature that is NaN takes its column's median.
        `positions` are n × 2 or n × 3, with y pointing up.

        >>> Graph.from_scipy([[0, 2], [0, 1]]).notes
        ('The edges have directions, which are not kept.', 'Set aside 1 self-loop.')
        """
        A = _numbers(adjacency, "adjacency matrix")
        if A.shape[0] != A.shape[1]:
            raise InputError(f"The adjacency matrix must be square, not {A.shape[0]} × {A.shape[1]}.")
        check_weights(A, range(A.shape[0]))
        directed = (A != A.T).nnz > 0
        edges = A if directed else triu(A)
        merged = merge_edges(A.shape[0], edges.row, edges.col, edges.data, directed=directed)
        cells = None if labels is None else np.asarray(labels, dtype=object).ravel()
        notes = list(merged.notes)
        if features is not None:
            features = without_gaps(_numbers(features, "feature matrix").tocsr(), "the features", notes)
        return cls(
            merged.adjacency,
            attributes={} if cells is None else {"label": np.where(cells == -1, np.array(None), cells)},
            label_column=None if cells is None else "label",
            features=features,
            positions=None if positions is None else _numbers(positions, "matrix of positions").toarray(),
            self_loops=merged.self_loops,
            notes=tuple(notes),
        )

    @classmethod
    def from_networkx(
        cls, graph: Any, labels: str | None = None, features: Sequence[str] | None = None
    ) -> "Graph":
        """A graph from a NetworkX one, with its `weight`s and node attributes. Ids become text.

        `labels` names the attribute to learn, by default one called like `class` or `y`. The others are the
        features, vectors too, unless `features` chooses among them. `pos` gives the positions.

        >>> import networkx as nx
        >>> Graph.from_networkx(nx.karate_club_graph(), labels="club").labels.names
        ('Mr. Hi', 'Officer')
        """
        from gcncore.graph.conversions import from_networkx

        return from_networkx(graph, labels, features)

    @classmethod
    def from_pandas(
        cls, edges: Any, nodes: Any = None, labels: str | None = None, **keywords: Any
    ) -> "Graph":
        """The graph that a DataFrame of edges, and one or several of nodes, would give as CSV files.

        The nodes' ids may be in the index. `labels` is the column to learn; the keywords are `read_graph`'s.

        >>> import pandas as pd
        >>> edges = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"]})
        >>> Graph.from_pandas(edges, pd.DataFrame({"class": [0, 1, None]}, index=[*"abc"])).labels.codes
        array([ 0,  1, -1])
        """
        from gcncore.io.frames import read_frames

        return read_frames(edges, nodes, **{"label": labels} | keywords)

    @classmethod
    def from_pyg(cls, data: Any) -> "Graph":
        """A graph from PyTorch Geometric's `Data`, with its `edge_weight`, `x`, `y`, `pos` and masks.

        Without `edge_weight`, an `edge_attr` of one positive column gives the weights. In `y`, −1 is no label
        and fractions are a quantity. Masks with several columns give a split for each.

        >>> from types import SimpleNamespace as Data
        >>> Graph.from_pyg(Data(edge_index=[[0, 1], [1, 0]], edge_weight=[2, 2], num_nodes=3))
        <Graph 'Graph': 3 nodes, 1 edge>
        """
        from gcncore.graph.pyg import from_pyg

        return from_pyg(data)

    def to_pyg(self) -> Any:
        """PyTorch Geometric's `Data`. Classes that are text become numbers, and no label becomes −1.

        >>> Graph.from_scipy([[0, 2], [2, 0]], labels=["b", "a"]).to_pyg().y.tolist()
        [1, 0]
        """
        from gcncore.nn.pyg import to_pyg

        return to_pyg(self)

    def to_networkx(self) -> Any:
        """A NetworkX graph with `weight`s, the attributes, `pos`, and other features as a vector `features`.

        >>> list(Graph.from_scipy([[0, 2], [2, 0]]).to_networkx().edges(data="weight"))
        [('0', '1', 2.0)]
        """
        from gcncore.graph.conversions import to_networkx

        return to_networkx(self)

    @property
    def node_count(self) -> int:
        return len(self.ids)

    @property
    def edge_count(self) -> int:
        return int(self.adjacency.nnz) // 2

    @cached_property
    def edges(self) -> Integers:
        """m × 2 node numbers, each edge once, the smaller number first, in sorted order."""
        return frozen(np.column_stack(triu(self.adjacency).coords))

    @cached_property
    def weights(self) -> Floats:
        """The weight of each row of `edges`."""
        return frozen(np.asarray(triu(self.adjacency).data))

    @cached_property
    def weighted(self) -> bool:
        return bool((self.adjacency.data != 1).any())

    @cached_property
    def degrees(self) -> Floats:
        """The row sums of the adjacency matrix."""
        return frozen(np.asarray(self.adjacency.sum(axis=1)))

    @cached_property
    def components(self) -> Integers:
        """The component of each node, numbered from the largest down."""
        _, found = connected_components(self.adjacency, directed=False)
        by_size = np.argsort(-np.bincount(found), kind="stable")
        return frozen(np.asarray(np.argsort(by_size)[found]))

    @property
    def component_count(self) -> int:
        return int(self.components.max()) + 1

    @cached_property
    def labels(self) -> Classes | None:
        """The label column as classes. In a table of one's own they are tidied, and a quantity has none."""
        if self.label_column is None:
            return None
        column = self.attributes[self.label_column]
        if self.preparation == "paper":
            return classes_of(column)
        return None if is_quantity(self.label_column, column) else tidy_classes(column)

    @cached_property
    def node_numbers(self) -> Mapping[str, int]:
        """{id: its row in the adjacency matrix}."""
        return MappingProxyType({node: number for number, node in enumerate(self.ids)})

    @cached_property
    def structure_digest(self) -> str:
        """A hash of the adjacency matrix alone, which keys spectra and layouts."""
        return digest(self.adjacency)

    @cached_property
    def content_digest(self) -> str:
        """A hash of all that a result can depend on. Moving or renaming a node leaves it as it is."""
        columns = list(self.attributes), self.label_column, *self.attributes.values()
        return digest(self.structure_digest, self.ids, self.features, *columns, *self.set_aside.items())

    def subgraph(self, nodes: Integers) -> "Graph":
        """The graph among some nodes, given by number, in that order."""
        return replace(
            self,
            adjacency=self.adjacency[nodes][:, nodes],
            ids=tuple(self.ids[node] for node in nodes),
            names=tuple(self.names[node] for node in nodes),
            attributes={key: column[nodes] for key, column in self.attributes.items()},
            features=None if self.features is None else self.features[nodes],
            positions=None if self.positions is None else self.positions[nodes],
        )

    def __repr__(self) -> str:
        return (
            f"<Graph {self.title!r}: {counted(self.node_count, 'node')}, {counted(self.edge_count, 'edge')}>"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Graphs travel to other processes by their fields, and are frozen again on arrival."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return type(self), tuple(
            (values | {name: dict(values[name]) for name in ("attributes", "set_aside")}).values()
        )

    def _check_nodes(self) -> None:
        n = self.adjacency.shape[0]
        if n == 0:
            raise InputError("The graph has no nodes. Give it at least one.")
        rows = {"ids": len(self.ids), "names": len(self.names)}
        rows |= {f"values of {key!r}": len(column) for key, column in self.attributes.items()}
        rows["rows of features"] = n if self.features is None else self.features.shape[0]
        rows["positions"] = n if self.positions is None else len(self.positions)
        for what, count in rows.items():
            if count != n:
                raise InputError(
                    f"There are {count:,} {what} for {counted(n, 'node')}. Give one for each node."
                )
        if len(set(self.ids)) < n:
            repeated = (node for node, count in Counter(self.ids).items() if count > 1)
            raise InputError(f"Several nodes have the id {some(repeated)}. Give each node its own.")
        if self.features is not None and not np.isfinite(self.features.data).all():
            raise InputError("The features hold NaN or infinity. Fill those cells with numbers.")
        if self.positions is not None and self.positions.shape[1:] not in ((2,), (3,)):
            raise InputError(f"The positions have shape {self.positions.shape}. Give 2 or 3 numbers a node.")
        if self.positions is not None and not np.isfinite(self.positions).all():
            raise InputError("The positions hold NaN or infinity. Give every node a position, or none.")
        if self.label_column is not None:
            look_up(self.attributes, self.label_column, "attribute")

    def _check_edges(self) -> None:
        A = self.adjacency
        check_weights(A, self.ids)
        if A.shape[0] != A.shape[1] or A.diagonal().any() or (A != A.T).nnz:
            raise InputError(
                "The matrix must be symmetric with a zero diagonal. Graph.from_scipy makes it so."
            )


def _numbers(matrix: Any, what: str) -> coo_array:
    try:
        result = coo_array(matrix).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError(f"The {what} must be a table of real numbers ({error}).") from error
    if result.ndim != 2:
        raise InputError(f"The {what} must have two dimensions, with a row for each node.")
    result.sum_duplicates()
    return result


def check_weights(matrix: Any, ids: Any) -> None:
    bad = np.flatnonzero(~(np.isfinite(matrix.data) & (matrix.data >= 0)))
    if len(bad):
        u, v = (ids[end[bad[0]]] for end in matrix.tocoo().coords)
        weight = matrix.data[bad[0]]
        raise InputError(
            f"The edge {u}–{v} has {'a negative' if weight < 0 else 'an unusable'} weight, "
            f"{as_text(weight) or 'NaN'}. Use absolute values, or no weights."
        )
