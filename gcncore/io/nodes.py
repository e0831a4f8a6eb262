"""Node tables: joined to the edges by id, and turned into attributes, features and positions."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from gcncore import limits
from gcncore.arrays import Floats
from gcncore.io import vocabulary as words
from gcncore.io.cells import Cells, find, is_blank, joined, lookalikes, pick, texts
from gcncore.io.roles import FEATURE, id_column, node_roles, numeric_columns
from gcncore.io.source import quoted
from gcncore.io.table import Table, beside
from gcncore.words import counted, some


def keyed(table: Table, known: Cells, column: str | None) -> Table:
    """A node table with its ids first, each on one row. `column` holds them, or else the known ids tell."""
    column = table.column_called(column) if column else id_column(table, known)
    rest = {name: cells for name, cells in table.columns.items() if name != column}
    for name in list(rest)[:1]:
        unnamed = table.named and (name == "column 1" or words.plain(name) == "unnamed0")
        if unnamed and table.share_of_numbers(name) == 1:
            table.source.notes.append(f"Left out the row numbers in the first column of {table.source.name}.")
            del rest[name]
    table = replace(table, columns={column: table.columns[column].cast("string"), **rest})
    if (blank := is_blank(table.columns[column])).any():
        table.skip(blank, f"The node's {column!r} is blank.", "Fill it in, or skip such rows.")
        table = table.rows(~blank)
    ids = table.columns[column]
    first = find(ids, ids)
    repeated = first != np.arange(len(table))
    if repeated.any():
        codes = (find(cells, cells) for cells in table.columns.values())
        if (differs := np.any([code != code[first] for code in codes], axis=0)).any():
            row = int(differs.argmax())
            node, line = quoted(table.cell(column, row)), table.lines[first[row]]
            problem = f"The id {node} is also on line {line}, with other values."
            table.skip(differs, problem, "Give each node one row, or skip the later ones.")
        if count := int((repeated & ~differs).sum()):
            table.source.notes.append(f"Merged {counted(count, 'repeated row')} of nodes.")
        table = table.rows(~repeated)
    return table


def ids_of(table: Table) -> Cells:
    return next(iter(table.columns.values()))


def join(tables: list[Table], ends: Cells, *, complete: bool) -> Table:
    """A row for each node of some keyed tables, then of the edges. If `complete`, gaps are noted."""
    last = tables[-1]
    ids = joined(*map(ids_of, tables), ends).unique()
    limits.NODES.check(len(ids), last.source.name)
    limits.CELLS.check(len(ids) * sum(len(table.columns) for table in tables), last.source.name)
    columns: dict[str, Cells] = {}
    for table in tables:
        rows = find(ids, ids_of(table))
        own = {name: pick(cells, rows) for name, cells in list(table.columns.items())[1:]}
        columns = beside(own, columns)
    if complete and len(missing := ids.filter(rows < 0)):
        last.source.notes.append(
            f"{counted(len(missing), 'id is', 'ids are')} missing from the node table of {last.source.name}, "
            f"and kept without its values: {some(texts(missing[:6]))}."
        )
    if alike := lookalikes(ids):
        last.source.notes.append(f"Some ids look alike, such as {some(alike)}, and are different nodes.")
    columns = beside({next(iter(last.columns)): ids}, columns)
    return replace(last, columns=columns, lines=np.append(last.lines, 0)[rows])


def node_fields(table: Table, stated: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a Graph that come from its joined node table."""
    key, ids = next(iter(table.columns)), texts(ids_of(table))
    options = table.source.options
    asked = [options.name, options.label, *(options.features or ()), *(options.position or ())]
    if key not in (table.column_called(name) for name in asked if name):
        table = replace(table, columns={name: cells for name, cells in table.columns.items() if name != key})
    numbers = numeric_columns(table, set(stated.get("text", ())))
    roles = node_roles(table, numbers, stated)
    table.source.found.update(
        name=roles.name, label=roles.label, features=roles.features, position=roles.position
    )
    apart = {roles.name, *roles.position, *(name for name in roles.features if name.startswith(FEATURE))}
    kept = [name for name in table.columns if name not in apart or name == roles.label]
    fields: dict[str, Any] = {
        "ids": tuple(ids),
        "attributes": {
            roles.renamed.get(name, name): numbers[name]
            if name in numbers
            else np.array(texts(table.columns[name]), dtype=object)
            for name in kept
        },
        "label_column": roles.renamed.get(roles.label, roles.label) if roles.label else None,
    }
    if roles.name:
        fields["names"] = tuple(
            name or node for name, node in zip(texts(table.columns[roles.name]), ids, strict=True)
        )
    if roles.position:
        fields["positions"] = np.column_stack([_filled(table, numbers, name, ids) for name in roles.position])
    if roles.features:
        fields["features"] = _sparse([_filled(table, numbers, name, ids) for name in roles.features])
        names = tuple(roles.renamed.get(name, name.removeprefix(FEATURE)) for name in roles.features)
        unnamed = roles.features == tuple(f"{FEATURE}{number}" for number in range(len(names)))
        fields["feature_names"] = () if unnamed else names
    return fields


def _filled(table: Table, numbers: Mapping[str, Floats], column: str, ids: list[str]) -> Floats:
    values = numbers[column] if column in numbers else table.numbers(column)
    if column.startswith(FEATURE):
        values[is_blank(table.columns[column])] = 0
    if (bad := ~np.isfinite(values)).any():
        row = int(bad.argmax())
        value = quoted(table.cell(column, row))
        problem = f"The {column!r} of the node {quoted(ids[row])} is {value}, not a number."
        raise table.error(row, f"{problem} Fill it in, or choose other columns.")
    return values


def _sparse(columns: list[Floats]) -> csc_array:
    rows = [np.flatnonzero(column) for column in columns]
    values = np.concatenate([column[filled] for column, filled in zip(columns, rows, strict=True)])
    starts = np.cumsum([0, *map(len, rows)])
    return csc_array((values, np.concatenate(rows), starts), shape=(len(columns[0]), len(columns)))
