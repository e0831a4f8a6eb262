"""Which column is which: as the user says, else as the file says, else as names and cells suggest."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gcncore.arrays import Floats
from gcncore.io import vocabulary as words
from gcncore.io.cells import GAP, Cells, find, is_blank, matches, plain_numbers, texts
from gcncore.io.source import quoted
from gcncore.io.table import Table
from gcncore.words import some

FEATURE = "feature:"
"""Starts the name of a column that is a feature and not an attribute. A gap in it is a zero."""
RECORD = "gcncore:"
"""Starts the JSON in which a written file says its `Roles`."""


@dataclass(frozen=True)
class Roles:
    """The node columns with a part to play."""

    name: str = ""
    label: str = ""
    features: tuple[str, ...] = ()
    position: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    """Columns that stay text although they look like numbers."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """{column: attribute}, where a format has another use for the attribute's name."""


def recorded_roles(text: object) -> dict[str, Any]:
    """The roles in a record, or none if it is anything else."""
    if not isinstance(text, str) or not text.startswith(RECORD):
        return {}
    try:
        roles = Roles(**(said := json.loads(text.removeprefix(RECORD))))
        "".join(
            [roles.name, roles.label, *roles.features, *roles.position, *roles.text, *roles.renamed.values()]
        )
    except (ValueError, TypeError, AttributeError, RecursionError):
        return {}
    return {key: tuple(value) if isinstance(value, list) else value for key, value in said.items()}


def without_index(table: Table) -> Table:
    """A table less the unnamed row numbers that pandas and R put first."""
    names = list(table.columns)
    while table.named and len(names) > 2 and (names[0] == "column 1" or words.plain(names[0]) in words.INDEX):
        cells = table.columns[names[0]][:1000]
        if not matches(cells, r"^\d+$").all() or len(cells.unique()) < len(cells):
            break
        del names[0]
    return replace(table, columns={name: table.columns[name] for name in names})


def edge_roles(table: Table) -> tuple[str, str, str]:
    """The source, target and weight columns. The weight may be ""."""
    options, names = table.source.options, list(without_index(table).columns)
    given = [table.column_called(name or "") for name in (options.source, options.target, options.weight)]
    weighty = set(words.called(names, words.WEIGHT))
    ends, likely = [name for name in names if name not in weighty], likely_ends(table)
    source, target = given[:2]
    source = source or next((name for name in [*likely, *ends] if name not in given), "")
    target = target or next((name for name in [*likely[::-1], *ends] if name not in (source, *given)), "")
    if not source or not target or source == target:
        problem = (
            "An edge needs two columns, a source and a target. Check the separator, or choose the columns."
        )
        raise table.source.error(problem)
    doubtful = names[2:] and (table.named or [source, target] != names[:2])
    if doubtful and not words.ends_among(names) and not all(given[:2]):
        table.source.notes.append(f"Took {source!r} and {target!r} as the ends of the edges.")
    if options.weight is not None:
        return source, target, given[2]
    rest = [
        name for name in names if name not in (source, target) and not is_blank(table.columns[name]).all()
    ]
    amounts = words.called(rest, words.AMOUNT) + [name for name in rest if "weight" in words.plain(name)]
    following = [name for name in rest if names.index(name) > names.index(target)] if target in names else []
    unnamed = [
        name
        for name in following[:1]
        if (not table.named or words.plain(name) in ("2", "v3", "x3", "column3"))
        and not _is_time(table, name)
    ]
    numeric = [name for name in amounts + unnamed if table.share_of_numbers(name) >= 0.5]
    return source, target, next(iter(words.called(rest, words.WEIGHT) + numeric), "")


def likely_ends(table: Table) -> Sequence[str]:
    """The two columns that their names, or else their cells, suggest as the ends of the edges."""
    names = list(without_index(table).columns)
    weighty = set(words.called(names, words.WEIGHT))
    return (
        words.ends_among(names)
        or (table.named and words.twins_among(names))
        or _unnamed_ends(table.rows(slice(1000)), [name for name in names if name not in weighty])
    )


def share_values(table: Table, first: str, second: str) -> bool:
    """Whether two columns draw on the same values, as the two ends of edges do."""
    a, b = (set(texts(table.columns[name][:1000])) - {""} for name in (first, second))
    return 4 * len(a & b) > min(len(a), len(b))


def id_column(table: Table, known: Cells) -> str:
    """The column of a node table that holds the most of the known ids; at a tie, the best named."""
    names = list(table.columns)
    named = words.called(names, words.ID)
    others = [*list(without_index(table).columns)[:20], names[-1], names[0]]  # row numbers come last
    order = dict.fromkeys([*named, *words.called(names, words.NAME), *others])
    share = {name: (find(known[:100_000], table.columns[name].cast("string")) >= 0).sum() for name in order}
    best = max(order, key=share.__getitem__)
    if named and 2 * share[named[0]] > share[best]:
        return named[0]
    if rivals := [name for name in order if name != best and share[name] == share[best] > 0]:
        table.source.notes.append(f"Took {best!r} as the nodes' id, although {rivals[0]!r} fits as well.")
    return best


def node_roles(table: Table, numbers: Mapping[str, Floats], stated: Mapping[str, Any]) -> Roles:
    """The roles of a table's columns, of which `numbers` are the numeric ones. It has no id column."""
    options = table.source.options
    given: dict[str, Any] = {}
    for role in ("name", "label", "features", "position"):
        if (asked := getattr(options, role)) is not None:
            given[role] = (
                table.column_called(asked)
                if role in ("name", "label")
                else tuple(map(table.column_called, asked))
            )
    taken = {column for value in given.values() for column in _listed(value)}
    for role in stated.keys() & {"name", "label", "features", "position"} - given.keys():
        if set(_listed(stated[role])) <= table.columns.keys() - taken | {""}:
            given[role] = stated[role]
    for role, guess in _GUESSES.items():
        taken = {column for value in given.values() for column in _listed(value)}
        free = [name for name in table.columns if name not in taken and words.plain(name) != "split"]
        given[role] = given[role] if role in given else guess(table, numbers, free)
    return Roles(**given, text=stated.get("text", ()), renamed=stated.get("renamed", {}))


def numeric_columns(table: Table, text: Collection[str] = ()) -> dict[str, Floats]:
    """The columns of numbers and gaps. Codes like 007, and whole numbers too long for a float, are text."""
    found = {}
    for name, cells in table.columns.items():
        if name in text or matches(cells[:20], r"^[^-+\d.,]{9}|^[a-hj-mo-zA-HJ-MO-Z]\D*$").sum() > 10:
            continue
        values = plain_numbers(cells)
        local = (
            table.decimal == ","
            or table.source.options.decimal
            or not matches(cells.filter(np.isnan(values)), GAP).all()
        )
        values = table.numbers(name, quietly=True) if local else values
        gaps = np.isnan(values)
        if (
            worded := gaps & ~matches(cells, GAP if not gaps.all() else "^(NaN)?$") if gaps.any() else gaps
        ).any():
            if worded.sum() < (~gaps).sum() / 2:
                value = quoted(table.cell(name, int(worded.argmax())))
                table.source.notes.append(f"Kept the column {name!r} as text, because it holds {value}.")
        elif not matches(cells, r"^0\d+$|^\d{17,}$").any():
            found[name] = table.numbers(name) if local else values
    return found


def _listed(value: str | tuple[str, ...]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value


def _unnamed_ends(table: Table, names: list[str]) -> list[str]:
    """The first two columns, unless the rows read like `a likes b` or start with something else."""
    if len(names) > 2 and len(table):
        first, second, third = (set(table.columns[name].to_pylist()) for name in names[:3])
        worded = all(table.share_of_numbers(name) < 0.5 for name in names[1:3])
        relation = worded and first & third and not second & (first | third)
        if relation or second <= {"-", "--", "->", "→", "<->"}:
            return [names[0], names[2]]
        if table.named and words.called(names[:1], ("id", "edge", "edgeid", "no")) and second & third:
            return names[1:3]
        for start in range(1, 0 if share_values(table, *names[:2]) else min(len(names) - 1, 5)):
            before, pair = names[:start], names[start : start + 2]
            times = all(_is_time(table, name) for name in before)
            worded = all(table.share_of_numbers(name) < 0.5 for name in pair)
            worded &= not _is_time(table, pair[0])
            if (times and worded) or (share_values(table, *pair) and (times or (worded and start == 1))):
                return pair
        if not table.named and texts(table.columns[names[0]]) == list(map(str, range(max(len(table), 10)))):
            table.source.notes.append(
                "The first column counts the rows. If it holds no nodes, choose the ends."
            )
    return names[:2]


def _is_time(table: Table, name: str) -> bool:
    """By its name, or as dates, or as seconds or milliseconds since 1970 that fall between 2001 and 2033."""
    stamp = r"^(\d{4}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d{4}.*|1\d{9}(\d{3})?)$"
    return words.plain(name) in words.TIME or bool(matches(table.columns[name][:1000], stamp).all())


def _variety(cells: Cells) -> tuple[int, int]:
    """How many different values a column has, and how many filled cells."""
    filled = cells.filter(~is_blank(cells))
    return len(filled.unique()), len(filled)


def _position(table: Table, numbers: Mapping[str, Floats], free: list[str]) -> tuple[str, ...]:
    axes = words.position_among(name for name in free if name in numbers and not name.startswith(FEATURE))
    if axes and not all(np.isfinite(numbers[axis]).all() for axis in axes[:2]):
        table.source.notes.append(
            f"Some nodes have no {axes[0]!r} or {axes[1]!r}, so the positions are not used."
        )
        return ()
    if not any(np.ptp(numbers[axis]) for axis in axes):  # NetworkX puts every Pajek node at the origin
        return ()
    return axes if axes[2:] and np.ptp(numbers[axes[2]]) > 0 else axes[:2]


def _name(table: Table, numbers: Mapping[str, Floats], free: list[str]) -> str:
    """`label` is a name to Gephi and a class in machine learning: names are nearly all different."""
    for name in words.called(free, words.NAME):
        kinds, filled = _variety(table.columns[name])
        if filled and (words.plain(name) != "label" or kinds > 0.8 * filled):
            return name
    return ""


def _label(table: Table, numbers: Mapping[str, Floats], free: list[str]) -> str:
    whole = {
        name
        for name in free
        if name not in numbers
        or not np.nansum(np.modf(numbers[name])[0] != 0, where=~np.isnan(numbers[name]))
    }
    for name in words.called(free, words.LABEL):
        kinds, filled = _variety(table.columns[name])
        if name in whole and kinds and (words.plain(name) == "class" or 1 < kinds <= max(filled / 2, 10)):
            return name
    drawn = words.called(free, words.DRAWING)
    worded = sorted(
        (name for name in free if name not in numbers), key=lambda name: is_blank(table.columns[name]).sum()
    )
    for name in words.called(free, ("y", "value")) + worded:
        kinds, filled = _variety(table.columns[name])
        if name in whole and name not in drawn and 1 < kinds <= min(filled / 2, 50):
            return name
    return ""


def _features(table: Table, numbers: Mapping[str, Floats], free: list[str]) -> tuple[str, ...]:
    if marked := [name for name in free if name.startswith(FEATURE) and name in numbers]:
        return tuple(marked)
    drawn = set(words.called(free, words.DRAWING))
    if not {"r", "g", "b"} <= set(map(words.plain, drawn)):  # single letters are then measurements
        drawn = {name for name in drawn if len(name) > 1 or name == "z"}
    if table.source.found.get("format") == "points":
        drawn = set(words.called(free, words.INDEX))
    axes = words.position_among(name for name in free if name in numbers)
    drawn |= set() if any(numbers[axis].any() for axis in axes) else set(axes)  # all at the origin
    usable = [
        name for name in free if name in numbers and name not in drawn and not np.isnan(numbers[name]).all()
    ]
    if gappy := [name for name in usable if not np.isfinite(numbers[name]).all()]:
        table.source.notes.append(
            f"Did not take {some(gappy)} as features, because some nodes have no number there."
        )
    return tuple(name for name in usable if np.isfinite(numbers[name]).all())


_GUESSES = {"position": _position, "name": _name, "label": _label, "features": _features}
