"""What a network is told about each node: the treatments that turn columns into features."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, hstack
from scipy.special import ndtri

from gcncore.common.arrays import Column, Floats, frozen_csr
from gcncore.graph import Graph
from gcncore.graph.columns import measurements_of, tidy_classes

MOST_CATEGORIES = 50
LEFT_OUT = "left out"
MOST_ONE_BY_ONE = 32
"""More features than this, beside the attributes, are treated as one block."""

_DATE = re.compile(r"^\s*" + r"(\d{1,4}|[a-z]{3})[a-z]*[-/., ]+" * 2 + r"(\d{1,4})([T ,].*)?$", re.IGNORECASE)
"""Three parts, of which a month's name is cut to three letters, and then perhaps a time."""
_DATE_ORDERS = (
    *("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%m-%y", "%m-%d-%y"),
    *("%Y-%b-%d", "%d-%b-%Y", "%b-%d-%Y", "%d-%b-%y", "%b-%d-%y"),
)
_MOST_CENTRED = 50_000_000
"""Centring fills a sparse matrix, so one with more cells than this is only scaled."""


@dataclass(frozen=True)
class Treatment:
    """What is done to some columns. A run stores its treatments, so an entry of TREATMENTS never changes."""

    how: str
    """One of TREATMENTS, or LEFT_OUT."""
    columns: tuple[str, ...] = ()
    """Attributes or named features. None at all stands for the features that have no names."""
    reason: str = ""

    @property
    def words(self) -> str:
        how = LEFT_OUT if self.how == LEFT_OUT else TREATMENTS[self.how].words
        return f"{how}: {self.reason}" if self.reason else how


@dataclass(frozen=True)
class Transform:
    words: str
    apply: Callable[[Graph, tuple[str, ...]], csr_array]


def features_from(graph: Graph, treatments: Iterable[Treatment]) -> csr_array:
    """Node × feature: the treatments' results side by side."""
    blocks = [TREATMENTS[each.how].apply(graph, each.columns) for each in treatments if each.how != LEFT_OUT]
    return frozen_csr(hstack(blocks, format="csr"))


def feature_names(graph: Graph) -> tuple[str, ...]:
    """A few features without names are numbered, so that each can be treated by itself."""
    width = 0 if graph.features is None else graph.features.shape[1]
    numbered = range(1, width + 1) if width <= MOST_ONE_BY_ONE else ()
    return graph.feature_names or tuple(f"feature {number}" for number in numbered)


def column_of(graph: Graph, name: str) -> Column:
    if name in graph.attributes or graph.features is None:
        return graph.attributes[name]
    return np.asarray(graph.features[:, [feature_names(graph).index(name)]].toarray().ravel())


def readings_as_dates(column: Column) -> list[Floats]:
    """A column of text as days since 1970, by each usual format that fits it all. 01/02/2024 fits two."""
    if not _DATE.match(max(column[:100], key=len)):
        return []
    import pandas as pd

    classes, readings = tidy_classes(column), list[Floats]()
    dates = pd.Series([_DATE.sub(r"\1-\2-\3", name) for name in classes.names])
    for order in _DATE_ORDERS:
        if (parsed := pd.to_datetime(dates, format=order, errors="coerce")).notna().all():
            readings.append(np.append(parsed.to_numpy("datetime64[D]").astype(float), np.nan)[classes.codes])
    return readings


def is_bag_of_words(X: csr_array) -> bool:
    """Whether a matrix holds sparse counts or flags, in 50 columns or more."""
    n, d = X.shape
    return bool(d >= 50 and 0 < X.nnz < 0.2 * n * d and X.data.min() > 0 and not (X.data % 1).any())


def matrix_of(graph: Graph, columns: tuple[str, ...]) -> csr_array:
    """Columns of numbers as a sparse matrix in which a gap is 0."""
    if graph.features is not None and not columns:
        return graph.features
    place = {name: at for at, name in enumerate(feature_names(graph)) if name not in graph.attributes}
    if graph.features is not None and all(name in place for name in columns):
        return graph.features[:, [place[name] for name in columns]]
    return csr_array(hstack([csr_array(np.nan_to_num(_numbers(graph, name))[:, None]) for name in columns]))


def _numbers(graph: Graph, name: str) -> Floats:
    """A date counts as its day."""
    if (numbers := measurements_of(column := column_of(graph, name))) is not None:
        return numbers
    return next(iter(readings_as_dates(column)), np.full(graph.node_count, np.nan))


def _by_column(transform: Callable[[Floats], Floats]) -> Callable[[Graph, tuple[str, ...]], csr_array]:
    """A gap takes the column's median. Where a twentieth or more are gaps, a flag says which."""

    def apply(graph: Graph, columns: tuple[str, ...]) -> csr_array:
        found = []
        for x in (_numbers(graph, name) for name in columns):
            gaps = np.isnan(x)
            found.append(transform(np.where(gaps, np.median(x[~gaps]) if not gaps.all() else 0, x)))
            found += [gaps] if gaps.mean() >= 0.05 else []
        X = np.column_stack(found)
        return _centred(X / np.maximum(np.abs(X).max(axis=0), 1e-300))

    return apply


def _normal_scores(x: Floats) -> Floats:
    """The standard normal quantile of each value's rank."""
    _, value, counts = np.unique(x, return_inverse=True, return_counts=True)
    return np.asarray(ndtri((np.cumsum(counts) - counts / 2) / len(x))[value])


def _standardised(X: csr_array) -> csr_array:
    largest = abs(X).max(axis=0).toarray().ravel()
    X = X @ diags_array(1 / np.where(largest > 0, largest, 1))
    return X if X.shape[0] * X.shape[1] > max(_MOST_CENTRED, 2 * X.nnz) else _centred(X.toarray())


def _centred(dense: Floats) -> csr_array:
    """Columns within ±1, with their mean at 0 and a deviation of 1."""
    spread = dense.std(axis=0)
    varies = spread > 1e-12
    dense -= dense.mean(axis=0) * varies
    dense /= np.where(varies, spread, 1)
    return csr_array(dense)


def _rows_to_one(X: csr_array) -> csr_array:
    sums = X.sum(axis=1)
    return diags_array(1 / np.where(sums > 0, sums, 1)) @ X


def _unit_rows(X: csr_array) -> csr_array:
    norms = np.sqrt(X.power(2).sum(axis=1))
    return diags_array(1 / np.where(norms > 0, norms, 1)) @ X


def _one_hot(graph: Graph, columns: tuple[str, ...]) -> csr_array:
    """A feature for each of a column's commonest values, and one for all the others. A gap has none."""
    blocks = []
    for classes in (tidy_classes(column_of(graph, name)) for name in columns):
        rows = np.flatnonzero(classes.codes >= 0)
        by_size = np.argsort(-np.bincount(classes.codes[rows]), kind="stable")
        places = np.minimum(np.argsort(by_size), MOST_CATEGORIES)[classes.codes[rows]]
        shape = graph.node_count, min(max(len(classes.names), 1), MOST_CATEGORIES + 1)
        blocks.append(csr_array((np.ones(len(rows)), (rows, places)), shape=shape))
    return csr_array(hstack(blocks))


def _degree(graph: Graph, _: tuple[str, ...]) -> csr_array:
    """Exact up to 16 neighbours, and in four bins to each doubling above that."""
    n, neighbours = graph.node_count, np.diff(graph.adjacency.indptr)
    bins = np.where(neighbours <= 16, neighbours, np.ceil(4 * np.log2(np.maximum(neighbours, 16))))
    return csr_array((np.ones(n), np.unique(bins, return_inverse=True)[1], np.arange(n + 1)))


def papers_matrix(graph: Graph, target: tuple[str, ...]) -> csr_array | None:
    """The graph's features without the target's column, by default the graph's, or its `column=class`."""
    X, (column,) = graph.features, target or (graph.label_column,)
    if X is not None and graph.feature_names and column is not None:
        X = X[:, np.flatnonzero([not f"{name}=".startswith(f"{column}=") for name in graph.feature_names])]
    return X if X is not None and X.nnz else None


def scales_rows_in_papers(X: csr_array) -> bool:
    n, d = X.shape
    return bool((X.data == 1).all() or (X.data.min() > 0 and d >= 50 and X.nnz < 0.2 * n * d))


def _as_in_papers(graph: Graph, target: tuple[str, ...]) -> csr_array:
    if (X := papers_matrix(graph, target)) is None:
        return eye_array(graph.node_count, format="csr")
    return _rows_to_one(X) if scales_rows_in_papers(X) else _standardised(X)


TREATMENTS = {
    "standardise": Transform("standardised", _by_column(np.positive)),
    "rank": Transform("standardised by rank", _by_column(_normal_scores)),
    "one-hot": Transform("one-hot", _one_hot),
    "vectors": Transform("standardised", lambda graph, columns: _standardised(matrix_of(graph, columns))),
    "words": Transform(
        "a bag of words, each row scaled to length 1",
        lambda graph, columns: _unit_rows(matrix_of(graph, columns)),
    ),
    "given": Transform("as given", matrix_of),
    "ids": Transform("one-hot ids (X = I)", lambda graph, _: eye_array(graph.node_count, format="csr")),
    "degree": Transform("each node's number of neighbours, one-hot", _degree),
    "paper": Transform("the graph's features", _as_in_papers),
}
"""Only "paper" takes for `columns` what it must leave out."""
