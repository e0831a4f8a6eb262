"""Which labelled nodes train the weights, which choose the epoch, and which are kept for the test."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gcncore.common.arrays import Booleans, Column, Integers
from gcncore.common.messages import InputError, look_up, some
from gcncore.graph import Graph
from gcncore.graph.columns import NO, YES, Classes, classes_of, is_numeric, tidy_classes
from gcncore.tasks.config import RANDOM, TASK_PARAMETERS, TaskConfig

UNUSED, TRAIN, VALIDATION, TEST = -1, 0, 1, 2
PARTS = ("train", "validation", "test")
PART_WORDS = {
    **dict.fromkeys(("train", "training", "trn", "tr"), TRAIN),
    **dict.fromkeys(("val", "valid", "validation", "validate", "dev", "eval", "va"), VALIDATION),
    **dict.fromkeys(("test", "testing", "tst", "te", "holdout", "heldout"), TEST),
}

_MASK = re.compile(
    r"(is|in|mask|idx|split|fold|for|used?(?:for|in))?(\d*)"
    rf"({'|'.join(word for word in PART_WORDS if len(word) > 2)})"
    r"(masks?|set|split|sample|data|nodes?|flag|idx)?(\d*)"
)
_TOO_FEW = 3
"""A class with fewer test nodes than this is remarked on."""


@dataclass(frozen=True, eq=False)
class GivenSplit:
    columns: tuple[str, ...]
    parts: Integers
    remark: str = ""


def given_splits(attributes: Mapping[str, Column]) -> dict[str, GivenSplit]:
    """The splits in a node table, by name: columns of the words train, val and test, and sets of masks.

    >>> given_splits({"is_train": np.array([1.0, 0, 0]), "test_mask": np.array([0.0, 0, 1])})["masks"].parts
    array([ 0, -1,  2])
    """
    splits, masks = {}, dict[str, dict[str, tuple[int, Booleans]]]()
    matches = {name: _mask_name(name) for name in attributes}
    for name, column in attributes.items():
        if (match := matches[name]) and (marked := _as_mask(column)) is not None:
            part = PART_WORDS[match[3]]
            # Alone, a flag called `training` or `is_valid` is more likely a feature.
            plain = match[3] in ("train", "test", "holdout", "heldout")
            explicit = match[4] or plain or (match[1] and part != VALIDATION)
            if explicit or sum(map(bool, matches.values())) > 1:
                masks.setdefault(f"masks {match[2]}{match[5]}".strip(), {})[name] = part, marked
        elif not is_numeric(column) and (split := _from_words(name, column)):
            splits[name] = split
    for name, columns in masks.items():
        parts = np.full(len(next(iter(attributes.values()))), UNUSED)
        for part, marked in sorted(columns.values(), key=lambda each: each[0]):
            parts[marked] = part
        overlap = int(np.count_nonzero(sum(marked.astype(int) for _, marked in columns.values()) > 1))
        remark = f" Nodes in two masks ({overlap:,}) count in the later part." if overlap else ""
        splits[name] = GivenSplit(tuple(columns), parts, remark)
    return dict(sorted(splits.items(), key=lambda item: not _is_split(item[0])))


def split_columns(attributes: Mapping[str, Column]) -> set[str]:
    given = {column for split in given_splits(attributes).values() for column in split.columns}
    return given | {name for name in attributes if _is_split(name) or _is_mask(name)}


def make_split(graph: Graph, classes: Classes, config: TaskConfig) -> tuple[Integers, str]:
    """Each node's part, and a sentence that says where they came from. Unlabelled nodes have none."""
    paper, splits = config.preparation == "paper", given_splits(graph.attributes)
    usable = (name for name, each in splits.items() if not paper or (_is_split(name) and TRAIN in each.parts))
    name = config.split or next(usable, RANDOM)
    given = None if name == RANDOM else look_up(splits, name, "split")
    drawn = config.labels_per_class is not None or config.train_share is not None
    if not (paper or config.split or drawn or config.train_nodes is not None):
        _check_masks(graph.attributes)
    if config.train_nodes is not None:
        parts = np.full(graph.node_count, TEST) if given is None else _completed(given.parts)
        parts[parts == TRAIN] = UNUSED
        parts[_chosen(graph, classes, config.train_nodes)] = TRAIN
        source = "the chosen nodes train"
    elif given is not None and (config.split or not drawn):
        parts, source = _completed(given.parts), f"as given in {some(given.columns)}"
        source += f", the first of {len(splits)}" if len(splits) > 1 and not config.split else ""
        if not paper and not (parts == VALIDATION).any():
            held = _drawn(np.where(parts == TRAIN, classes.codes, -1), 0.8, config.split_seed) > TRAIN
            parts, source = (
                np.where(held, VALIDATION, parts),
                f"{source}, with validation drawn from training",
            )
    else:
        if config.labels_per_class is not None or (paper and config.train_share is None):
            parts = _drawn_few(classes.codes, config.labels_per_class, config.split_seed)
        else:
            share = config.train_share or TASK_PARAMETERS["train_share"].default
            parts = _drawn(classes.codes, share, config.split_seed)
        source = f"drawn {'class by class ' * bool(classes.names)}with seed {config.split_seed}"
        source, given = source + (f", in place of that in {some(given.columns)}" if given else ""), None
    marked_for_test = given is not None and TEST in given.parts
    parts = np.where(classes.codes < 0, UNUSED, parts)
    _check_taught(classes, parts)
    train, validation, test = (np.count_nonzero(parts == part) for part in (TRAIN, VALIDATION, TEST))
    note = (
        f"Split: {source}. {train:,} for training, {validation:,} for validation and {test:,} for the test."
    )
    note += " The nodes that are marked for the test have no labels." * bool(marked_for_test and not test)
    note += "" if validation else " With no validation, the last epoch is used."
    for unused in (name for name in graph.attributes if _is_split(name) and name not in splits):
        note += f" The attribute {unused!r} is not used, because it marks no node 'train'."
    return parts, note + (given.remark if given else "") + _scarce(classes, parts)


def _is_split(name: str) -> bool:
    return name.strip().casefold() == "split"


def _mask_name(name: str) -> re.Match[str] | None:
    return _MASK.fullmatch(re.sub(r"[\W_]", "", name.casefold()))


def _is_mask(name: str) -> bool:
    return "mask" in name.casefold() and bool(_mask_name(name))


def _check_masks(attributes: Mapping[str, Column]) -> None:
    """To pass over a mask that cannot be read would be to train on its test nodes."""
    for name in filter(_is_mask, attributes):
        if _as_mask(column := attributes[name]) is None and (
            is_numeric(column) or not _from_words(name, column)
        ):
            raise InputError(
                f"The mask {name!r} holds {some(classes_of(column).names, 3)}, which is not yes and no. "
                "Write it as 1 and 0, or choose a share of the labels to train on."
            )


def _as_mask(column: Column) -> Booleans | None:
    cells = tidy_classes(column)
    words, yes = [name.casefold() for name in cells.names], YES | {"x"}
    return np.array([*(word in yes for word in words), False])[cells.codes] if {*words} <= yes | NO else None


def _from_words(name: str, column: Column) -> GivenSplit | None:
    """Other words may stand only beside both train and test, or in a column that is called split."""
    if len(set(column[:1000])) > 20 or all(_part(word) == UNUSED for word in set(column.tolist())):
        return None
    cells = classes_of(column)
    meanings = [_part(word) for word in cells.names]
    other = [word for word, meaning in zip(cells.names, meanings, strict=True) if meaning == UNUSED]
    named = TRAIN in meanings and _is_split(name)
    marked = {TRAIN, TEST} & {*meanings}
    if not named and (2 * len(other) >= len(meanings) or len(marked) < (2 if other else 1)):
        return None
    remark = f" Nodes marked {some(other)} are left out: use train, val and test." if other else ""
    parts = np.array([*meanings, UNUSED])[cells.codes]
    return GivenSplit((name,), np.where((parts == UNUSED) & (cells.codes >= 0), UNUSED - 1, parts), remark)


def _part(word: str) -> int:
    return PART_WORDS.get(re.sub(r"^\d+|[\W_]|(set|sample|data)$", "", word.casefold()), UNUSED)


def _completed(parts: Integers) -> Integers:
    """If no node is marked for training, or else for the test, the unmarked ones are."""
    lacking = next((part for part in (TRAIN, TEST) if not (parts == part).any()), UNUSED)
    return np.where(parts == UNUSED, lacking, np.maximum(parts, UNUSED))


def _chosen(graph: Graph, classes: Classes, ids: tuple[str, ...]) -> list[int]:
    if unknown := [node for node in ids if node not in graph.node_numbers]:
        raise InputError(f"The graph has no node {some(unknown)}. Choose the training nodes again.")
    if unlabelled := [node for node in ids if classes.codes[graph.node_numbers[node]] < 0]:
        raise InputError(f"There is no label on {some(unlabelled)}. Add one, or train on other nodes.")
    return [graph.node_numbers[node] for node in ids]


def _drawn(codes: Integers, share: float, seed: int) -> Integers:
    """A share of each class trains, and the rest is halved. A class of two or more keeps a test node."""
    parts = np.full(len(codes), UNUSED)
    for members in _shuffled_classes(codes, seed):
        train = max(1, min(round(share * len(members)), len(members) - 1))
        parts[members] = TEST
        parts[members[:train]] = TRAIN
        parts[members[train : (train + len(members)) // 2]] = VALIDATION
    return parts


def _drawn_few(codes: Integers, labels_per_class: int | None, seed: int) -> Integers:
    """A tenth of each class trains (from 1 to 20 nodes, or 1% if more), and a third of the rest validates."""
    parts = np.full(len(codes), TEST)
    for members in _shuffled_classes(codes, seed):
        size = len(members)
        wanted = labels_per_class or min(round(size / 10), max(20, size // 100))
        train = max(1, min(wanted, size - 1))
        parts[members[:train]] = TRAIN
        parts[members[train : train + (size - train) // 3]] = VALIDATION
    return parts


def _shuffled_classes(codes: Integers, seed: int) -> list[Integers]:
    shuffled = np.random.default_rng(seed).permutation(len(codes))
    return [shuffled[codes[shuffled] == code] for code in range(codes.max() + 1)]


def _check_taught(classes: Classes, parts: Integers) -> None:
    taught = np.unique(classes.codes[parts == TRAIN])
    if not len(taught):
        raise InputError("No labelled node is marked for training. Train on nodes of at least two classes.")
    if classes.names and len(taught) < 2:
        only = classes.names[taught[0]]
        raise InputError(f"Every training node is of class {only!r}. Train on nodes of at least two classes.")


def _scarce(classes: Classes, parts: Integers) -> str:
    """A class that training or the test hardly holds makes the score say little about it."""
    train, test = (
        np.bincount(classes.codes[parts == part], minlength=len(classes.names)) for part in (TRAIN, TEST)
    )
    untaught = [name for name, count in zip(classes.names, train, strict=False) if not count]
    untested = [name for name, count in zip(classes.names, test, strict=False) if not count]
    scarce = [name for name, count in zip(classes.names, test, strict=False) if 0 < count < _TOO_FEW]
    words = f" No node of {some(untaught)} trains, so no model can name it." if untaught else ""
    if untested and test.any():
        words += f" The test has no node of {some(untested)}, so its score says nothing of those."
    if scarce:
        words += (
            f" The test has fewer than {_TOO_FEW} nodes of {some(scarce)}, so its score says little of those."
        )
    return words
