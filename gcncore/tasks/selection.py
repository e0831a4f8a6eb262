"""Which columns become features and how, by a few plain rules. No rule sees a test node's label."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, hstack

from gcncore.common import vocabulary
from gcncore.common.arrays import Booleans, Column, Floats, Integers
from gcncore.common.messages import InputError, counted, look_up, some
from gcncore.graph import Graph
from gcncore.graph.columns import is_free_text, measurements_of, numbers_of, tidy_classes
from gcncore.propagation.operators import renormalized
from gcncore.tasks.config import COMMUNITIES, TaskConfig
from gcncore.tasks.features import (
    LEFT_OUT,
    MOST_ONE_BY_ONE,
    Treatment,
    column_of,
    feature_names,
    features_from,
    is_bag_of_words,
    matrix_of,
    papers_matrix,
    readings_as_dates,
    scales_rows_in_papers,
)
from gcncore.tasks.splits import split_columns
from gcncore.tasks.target import Target

_MOST_FITTED = 5000
_NO_COLUMNS = (
    "The graph has no features apart from its labels. Use one-hot ids or degree, or add a node table."
)


def choose_treatments(
    graph: Graph, target: Target, train: Integers, validation: Integers, config: TaskConfig
) -> tuple[Treatment, ...]:
    if config.features in ("one-hot", "degree"):
        return (Treatment("ids" if config.features == "one-hot" else "degree"),)
    if config.preparation == "table":
        chosen = list(_by_rules(graph, target, np.concatenate([train, validation]), config))
    else:
        chosen = list((_papers if config.preparation == "paper" else _as_given)(graph, target))
    if all(each.how == LEFT_OUT for each in chosen):
        if config.features == "attributes":
            raise InputError(_NO_COLUMNS)
        return (*chosen, Treatment("ids", (), "whatever the network learns comes through the edges"))
    if config.features == "auto" and config.preparation == "table":
        return _beside_the_edges(graph, target, train, validation, chosen, config)
    return tuple(chosen)


def sentences(treatments: tuple[Treatment, ...], graph: Graph) -> str:
    """The treatments in words, with like ones together."""
    groups = defaultdict[tuple[bool, str], list[str]](list)
    for each in treatments:
        words, columns = each.reason if each.how == LEFT_OUT else each.words, names(each, graph)
        if columns and not each.columns:
            words, columns = f"{columns[0]}, {words}", []
        groups[each.how == LEFT_OUT, words] += columns
    used = [f"{_listed(of)}{words}" for (out, words), of in groups.items() if not out]
    unused = [f"{_listed(of)}{words}" for (out, words), of in groups.items() if out]
    return f"Features: {'; '.join(used)}." + (f" Left out: {'; '.join(unused)}." if unused else "")


def names(treatment: Treatment, graph: Graph) -> list[str]:
    """What to call the columns that a treatment takes. Ids and degrees come from none."""
    if treatment.how in ("ids", "degree", "paper"):
        return []
    return list(treatment.columns) or [counted(matrix_of(graph, ()).shape[1], "unnamed feature")]


def _listed(columns: list[str]) -> str:
    return f"{some(columns, 6)}{f' ({len(columns):,} in all)' * (len(columns) > 6)}, " if columns else ""


def _papers(graph: Graph, target: Target) -> Iterator[Treatment]:
    column = (target.column or COMMUNITIES,)
    if (X := papers_matrix(graph, column)) is not None:
        how = "each row scaled to sum to 1" if scales_rows_in_papers(X) else "standardised"
        yield Treatment("paper", column, f"{counted(X.shape[1], 'column')}, {how}")


def _as_given(graph: Graph, target: Target) -> Iterator[Treatment]:
    others = tuple(name for name in graph.feature_names if name != target.column)
    if graph.features is not None and (others or not graph.feature_names):
        yield Treatment("given", others)


def _by_rules(graph: Graph, target: Target, known: Integers, config: TaskConfig) -> Iterator[Treatment]:
    apart = tuple(name for name in feature_names(graph) if name not in graph.attributes)
    every = dict.fromkeys([*graph.attributes, *apart])
    for name in (*config.keep, *config.leave_out, *config.categories):
        look_up(every, name, "column")
    reasons = {**dict.fromkeys(split_columns(graph.attributes), "part of a split"), **graph.set_aside}
    reasons = {name: why for name, why in reasons.items() if name not in (*config.keep, *config.categories)}
    reasons |= dict.fromkeys(config.leave_out, "by choice")
    block = tuple(name for name in apart if name not in reasons) if len(apart) > MOST_ONE_BY_ONE else ()
    if graph.features is not None and graph.features.nnz and (block or not feature_names(graph)):
        yield Treatment("words" if is_bag_of_words(matrix_of(graph, block)) else "vectors", block)
    single = []
    for name in every.keys() - {target.column, *block}:
        column = column_of(graph, name)
        how, why = (LEFT_OUT, reasons[name]) if name in reasons else _rule(name, column, config)
        if how != LEFT_OUT and name not in config.keep and (leak := _leak(column, target, known)):
            how, why = LEFT_OUT, leak
        single.append(Treatment(how, (name,), why))
    place = {name: at for at, name in enumerate(every)}
    yield from _with_bag_of_words(graph, sorted(single, key=lambda each: place[each.columns[0]]))


def _rule(name: str, column: Column, config: TaskConfig) -> tuple[str, str]:
    """A treatment's name, and its reason."""
    numbers, kept = measurements_of(column), name in (*config.keep, *config.categories)
    if numbers is None and name not in config.categories and (readings := readings_as_dates(column)):
        if len(readings) > 1:
            return LEFT_OUT, "dates in which day and month could be either, so write them as 2024-12-31"
        return "standardise", "dates, as days"
    if numbers is None and not kept and is_free_text(column):
        return LEFT_OUT, "nearly every value is different"
    values = tidy_classes(column).codes if numbers is None else numbers
    known = values[values >= 0] if numbers is None else values[~np.isnan(values)]
    kinds = len(np.unique(known))
    if kinds < 2 and not (kinds and len(known) < 0.95 * len(column)):
        return LEFT_OUT, "the same for every node"
    whole = numbers is not None and not (known % 1).any()
    is_code = whole and vocabulary.names_an_id(name)
    if numbers is None or is_code or name in config.categories:
        distinct = kinds > max(len(known) / 2, 10) or kinds == len(known) > 2
        return (LEFT_OUT, "nearly every value is different") if distinct and not kept else ("one-hot", "")
    if (
        whole
        and not kept
        and "rank" not in name.casefold()
        and kinds == len(known) > 10
        and np.ptp(known) < 1.1 * kinds
    ):
        return LEFT_OUT, "row numbers"
    centred = (known - np.median(known)) / (np.ptp(known) or 1)
    centred -= centred.mean()
    skewed = kinds > 10 and abs(np.mean(centred * np.square(centred))) > 2 * centred.std() ** 3
    gaps = "gaps take the median" * (len(known) < len(column))
    return "rank" if skewed else "standardise", gaps


def _leak(column: Column, target: Target, known: Integers) -> str:
    """How a column gives the target away, if at all: as a function of it, as finer classes or by its gaps."""
    numbers, copy = numbers_of(column[known]), "a copy of the target"
    if target.values is not None:
        return copy * (numbers is not None and _is_monotonic(numbers, target.values[known]))
    labels = target.classes.codes[known]
    if numbers is not None and len(np.unique(numbers)) > 2 * len(target.classes.names) + 1:
        filled = ~np.isnan(numbers)
    else:
        filled = (codes := tidy_classes(column[known]).codes) >= 0
        if _decides(labels[filled], codes[filled]):
            return copy
        if numbers is None and _refines(codes[filled], labels[filled]) and not _predicts(column, target):
            return "it decides the class, and is known only where the class is"
    by_gaps = _decides(labels, filled.astype(int)) or _marks_one_class(labels, filled)
    return "the target decides where it is filled in" * by_gaps


def _refines(codes: Integers, labels: Integers) -> bool:
    """Whether the codes tell the labels. They must repeat: values that occur once would tell anything."""
    return 5 * len(np.unique(codes)) <= len(codes) and _decides(codes, labels)


def _predicts(column: Column, target: Target) -> bool:
    """Whether most unlabelled nodes have a value, so that what it tells of the class is no leak."""
    filled = tidy_classes(column).codes[target.classes.codes < 0] >= 0
    return bool(2 * filled.sum() > len(filled))


def _marks_one_class(labels: Integers, marked: Booleans) -> bool:
    """Whether most nodes of one class are marked, and none of ten or more others."""
    if marked.sum() < 10 or np.ptp(labels[marked]):
        return False
    size = np.count_nonzero(labels == labels[marked][0])
    return bool(size <= 2 * marked.sum() and len(labels) - size >= 10)


def _is_monotonic(x: Floats, y: Floats) -> bool:
    """Whether x only ever rises, or falls, with y."""
    if (both := ~np.isnan(x)).sum() < 10:
        return False
    x, y = x[both], y[both]
    rises = (np.diff((sign * x)[np.lexsort((sign * x, y))]) for sign in (1, -1))
    return bool(np.ptp(x)) and any((each >= 0).all() for each in rises)


def _decides(labels: Integers, codes: Integers) -> bool:
    """Whether the labels tell the codes, with under 2% of the errors of a constant guess."""
    if len(codes) < 10 or not np.ptp(codes):
        return False
    errors = len(codes) - csr_array((np.ones(len(codes)), (labels, codes))).max(axis=1).sum()
    return bool(errors < 0.02 * (len(codes) - np.bincount(codes).max()))


def _with_bag_of_words(graph: Graph, single: list[Treatment]) -> list[Treatment]:
    """If enough columns are sparse counts or flags, they are one block."""
    numeric = [each for each in single if each.how in ("standardise", "rank")]
    if len(numeric) < 50:
        return single
    columns = {each.columns[0]: matrix_of(graph, each.columns).data for each in numeric}
    counts = tuple(
        name
        for name, x in columns.items()
        if 2 * len(x) < graph.node_count and ((x > 0) & (x <= 1000) & (x % 1 == 0)).all()
    )
    if not counts or not is_bag_of_words(matrix_of(graph, counts)):
        return single
    return [Treatment("words", counts), *(each for each in single if each.columns[0] not in counts)]


def _beside_the_edges(
    graph: Graph,
    target: Target,
    train: Integers,
    validation: Integers,
    chosen: list[Treatment],
    config: TaskConfig,
) -> tuple[Treatment, ...]:
    """Without ids a network cannot learn from where a node lies, so idle columns would hide the edges.

    Label propagation is tried against ridge regression on the columns, smoothed by up to two steps. If it
    wins on the validation nodes, ids are added and columns that are unrelated to the target are left out,
    unless trees do clearly better with them, as they do with a pair that only tells together.
    """
    if len(validation) < 10:
        return tuple(chosen)
    A, codes = renormalized(graph), target.classes.codes
    commonest = np.argsort(-np.bincount(codes[train]))[:20]
    Y = (codes[:, None] == commonest).astype(float) if target.values is None else target.values[:, None]
    Z = np.zeros_like(Y)
    Z[train] = Y[train] - Y[train].mean(axis=0)
    by_edges = _agreement(A, Z, Y, validation, 4)
    sizes = np.sort(np.unique(codes[validation], return_counts=True)[1])
    if by_edges < 3 / np.sqrt(len(sizes) * sizes[(len(sizes) - 1) // 2]):  # a rare class says little
        return tuple(chosen)
    from sklearn.linear_model import Ridge

    fitted = np.random.default_rng(0).permutation(train)[:_MOST_FITTED]
    blocks = {each: features_from(graph, [each]) for each in chosen if each.how != LEFT_OUT}
    X = csr_array(hstack([*blocks.values()]))
    predicted = Ridge(solver="lsqr").fit(X[fitted], Z[fitted]).predict(X).reshape(Y.shape)
    if _agreement(A, predicted, Y, validation, 2) >= by_edges:
        return tuple(chosen)
    idle = {
        each
        for each, X in blocks.items()
        if not {*each.columns} & {*config.keep} and not _related(X[fitted], Z[fitted])
    }
    if idle:
        related = [X for each, X in blocks.items() if each not in idle]
        with_all, without = (_by_trees(each, Y, fitted, validation) for each in ([X], related))
        idle = idle if with_all < without + 2.5 / np.sqrt(min(len(validation), _MOST_FITTED)) else set()
    marked = (
        replace(each, how=LEFT_OUT, reason="unrelated to the target") if each in idle else each
        for each in chosen
    )
    return (*marked, Treatment("ids", (), "the edges tell more than the columns"))


def _agreement(A: csr_array, Z: Floats, Y: Floats, nodes: Integers, steps: int) -> float:
    """The best mean correlation with Y on some nodes among Z, ÂZ, Â²Z, …"""
    found = []
    for _ in range(steps + 1):
        found.append(np.mean([_correlation(z, y) for z, y in zip(Z[nodes].T, Y[nodes].T, strict=True)]))
        Z = A @ Z
    return float(max(found))


def _by_trees(blocks: list[csr_array], Y: Floats, train: Integers, validation: Integers) -> float:
    """The mean correlation with Y of a small forest's predictions."""
    from sklearn.ensemble import ExtraTreesRegressor

    if not blocks:
        return 0.0
    X, scored = csr_array(hstack(blocks)), validation[:_MOST_FITTED]
    forest = ExtraTreesRegressor(
        20, min_samples_leaf=3, max_depth=12, max_features=min(X.shape[1], 20), random_state=0
    )
    predicted = forest.fit(X[train], Y[train].squeeze()).predict(X[scored]).reshape(len(scored), -1)
    return float(np.mean([_correlation(z, y) for z, y in zip(predicted.T, Y[scored].T, strict=True)]))


def _related(X: csr_array, Y: Floats) -> bool:
    """Whether a feature correlates with a column of Y, by an F-test at 5% over all the pairs."""
    from sklearn.feature_selection import f_regression

    return any(f_regression(X, y)[1].min() < 0.05 / (X.shape[1] * Y.shape[1]) for y in Y.T)


def _correlation(x: Floats, y: Floats) -> float:
    x, y = x - x.mean(), y - y.mean()
    return float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y) or 1))
