"""What is to be learned: the classes or the quantity in one column, and which nodes have no label."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gcncore.common import vocabulary
from gcncore.common.arrays import Column, Floats, frozen
from gcncore.common.messages import InputError, counted, look_up, some
from gcncore.graph import Graph
from gcncore.graph.columns import (
    INTERVAL,
    MANY_VALUES,
    Classes,
    classes_of,
    is_free_text,
    is_numeric,
    is_quantity,
    numbers_of,
    tidy_classes,
    unknown_marks,
)
from gcncore.graph.communities import communities, modularity
from gcncore.tasks.config import COMMUNITIES, TaskConfig
from gcncore.tasks.splits import split_columns

MOST_CLASSES = 1000

_MOST_NAMED = 12


class NoTarget(InputError):
    """There are no labels that can be learned."""

    def __init__(self, cause: str, choose: str = "Choose another attribute") -> None:
        self.cause = f"{cause} {choose}, label some nodes, or use detected communities."
        super().__init__(f"{self.cause[:-1]} ({COMMUNITIES!r}).")


@dataclass(frozen=True, eq=False)
class Target:
    column: str | None
    """None for detected communities."""
    classes: Classes
    """A quantity has no names, and the code 0 wherever it is known."""
    values: Floats | None
    """A quantity by node, with NaN where it is unknown."""
    sentence: str


def candidates(attributes: Mapping[str, Column]) -> list[str]:
    """The columns that could be the target, the likeliest first.

    A name such as `target` decides. Other columns must hold classes, and one with blanks comes first.
    A quantity needs such a name, or to be the last column and have blanks.

    >>> region, fraud = np.array([*"nnssnnss"], object), np.array([0, 1, 0, 1, 0, 0, np.nan, np.nan])
    >>> candidates({"region": region, "is_fraud": fraud})
    ['is_fraud', 'region']
    """
    ranks, splits = dict[str, tuple[bool, float, bool, int]](), split_columns(attributes)
    for name, column in attributes.items():
        word, numbers = vocabulary.plain(name), numbers_of(column)
        if name in splits or (word != "class" and is_free_text(column)):
            continue
        if numbers is not None and is_quantity(name, column):
            if word in vocabulary.TARGET and not (word == "y" and "x" in map(vocabulary.plain, attributes)):
                ranks[name] = True, False, False, False
            elif name == [*attributes][-1] and np.isnan(numbers).mean() >= 0.1:
                ranks[name] = False, False, False, 2
            continue
        classes = tidy_classes(column)
        kinds, known = len(classes.names), np.count_nonzero(classes.codes >= 0)
        blanks, named = 1 - int(known) / len(column), word in vocabulary.TARGET + vocabulary.GROUPING
        few = 1 < kinds <= (max(known / 2, 10) if named else min(known / 2, MANY_VALUES))
        plausible = named or numbers is None or kinds == 2 or (blanks >= 0.1 and kinds <= 10)
        if (few and plausible) or (word == "class" and kinds):
            ranks[name] = word in vocabulary.TARGET, blanks * (blanks >= 0.1), named, numbers is None
    flags = [name for name, rank in ranks.items() if not any(rank)]  # a crowd of them are features
    ranked = sorted(ranks, key=ranks.__getitem__)[::-1]
    return ranked if len(flags) <= 3 else ranked[: -len(flags)]


def target_column(graph: Graph, labels: str | None) -> str | None:
    """The attribute that holds the target, or None if that is detected communities."""
    if labels == COMMUNITIES:
        return None
    column = graph.label_column if labels is None else labels
    if column is None or not graph.attributes:
        choose = f"Choose an attribute ({some(graph.attributes)})" if graph.attributes else "Add a node table"
        raise NoTarget("The graph has no labels.", choose)
    look_up(graph.attributes, column, "attribute")
    return column


def make_target(graph: Graph, config: TaskConfig) -> Target:
    name = target_column(graph, config.labels)
    if name is None:
        return _detected(graph)
    column, as_given = graph.attributes[name], config.preparation == "paper"
    marks = config.unlabelled if config.unlabelled is not None else () if as_given else unknown_marks(column)
    classes = classes_of(column) if as_given and not marks else tidy_classes(column, marks)
    numbers, labelled = numbers_of(column, marks), int(np.count_nonzero(classes.codes >= 0))
    many = numbers is not None and len(classes.names) > MANY_VALUES
    quantity = many if as_given else is_quantity(name, column, marks)
    rest = _unlabelled(graph.node_count - labelled, marks) + _rivals(graph, name, as_given)
    if len(classes.names) < 2:
        holds = f"only one class, {classes.names[0]!r}" if classes.names else "no labels"
        raise NoTarget(f"The attribute {name!r} holds {holds}, and training needs two.")
    if config.target_kind == "quantity" or (quantity and config.target_kind is None):
        if numbers is None:
            raise InputError(f"The attribute {name!r} holds text, so it is no quantity. Learn it as classes.")
        span = f"from {np.nanmin(numbers):,.6g} to {np.nanmax(numbers):,.6g}"
        known = Classes(frozen(np.where(np.isnan(numbers), -1, 0)), ())
        return Target(name, known, frozen(numbers), f"Target: {name!r}, a quantity {span}.{rest}")
    if config.target_kind is None and not as_given:
        _check_one_a_cell(name, classes)
    count = len(classes.names)
    all_distinct = count == labelled > max(graph.node_count / 2, len(config.train_nodes or ()))
    if all_distinct or count > max(MANY_VALUES, labelled / 2) or count > MOST_CLASSES:
        raise NoTarget(
            f"The attribute {name!r} has {count:,} distinct values for {counted(labelled, 'node')}, "
            "too many to be classes."
        )
    sizes = np.bincount(classes.codes[classes.codes >= 0])
    listed = [f"{each!r} ({size:,})" for each, size in zip(classes.names[:_MOST_NAMED], sizes, strict=False)]
    words = ", ".join([*listed, "…"] if count > _MOST_NAMED else listed)
    return Target(
        name,
        classes,
        None,
        f"Target: {name!r}, with {count} classes: {words}.{_merged(column, classes)}{rest}",
    )


def _detected(graph: Graph) -> Target:
    found = communities(graph)
    what = f"{len(found.names)} communities detected from the edges, not true classes"
    if modularity(graph, found) <= 1e-9:
        what = f"{len(found.names)} arbitrary parts, since the graph has no communities"
    return Target(None, found, None, f"Target: {what}, so accuracy only measures agreement with that method.")


def _unlabelled(count: int, marks: tuple[str, ...]) -> str:
    how = f"blank, or marked {some(marks)}" if marks else "blank"
    return f" {counted(count, 'node is', 'nodes are')} unlabelled ({how})." if count else ""


def _merged(column: Column, classes: Classes) -> str:
    """Letter case may have a meaning, as in the genotypes AA and Aa."""
    if is_numeric(column):
        return ""
    names = {name.casefold(): name for name in classes.names}
    cells = {cell.strip() for cell in set(column.tolist())} - {*classes.names}
    other = sorted(cell for cell in cells if cell.casefold() in names)
    return (
        f" Letter case is ignored, so {other[0]!r} counts as {names[other[0].casefold()]!r}." if other else ""
    )


def _rivals(graph: Graph, name: str, as_given: bool) -> str:
    """Only a guess needs its alternatives named."""
    if as_given or name != graph.label_column or vocabulary.plain(name) in vocabulary.TARGET:
        return ""
    others = [each for each in candidates(graph.attributes) if each != name]
    return f" It could also be {some(others[:3])}." if others else ""


def _check_one_a_cell(name: str, classes: Classes) -> None:
    """A cell lists classes if each of its parts turns up in another kind of cell, and one in another place.

    In "Paris, TX", "Paris, TN" and "Austin, TX" every part keeps its place, so they are three names.
    Nor does a list repeat a part, as the genotype "A/A" does.
    """
    split = (re.split(r"[;,|/+]|(?<=\d) (?=\d)", cell.strip("[](){}").casefold()) for cell in classes.names)
    parts = [[word for part in each if (word := part.strip(" '\""))] for each in split]
    if any(len({*each}) < len(each) for each in parts) or any(map(re.compile(INTERVAL).match, classes.names)):
        return
    places = defaultdict[str, list[tuple[int, int]]](list)
    for each in parts:
        for place, part in enumerate(each):
            places[part].append((place, len(each)))
    for cell, each in zip(classes.names, parts, strict=True):
        seen = [places[part] for part in each]
        if len(each) > 1 and min(map(len, seen)) > 1 and any(len({*where}) > 1 for where in seen):
            raise InputError(
                f"The attribute {name!r} gives some nodes several classes, such as {cell!r}, and a model "
                "learns one a node. Give each class a yes/no column and learn one of those, or set the kind "
                "of target to 'classes' to learn each combination as a class."
            )
