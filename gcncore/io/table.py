"""The form that every format is read into: a table of edges and a table of nodes."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from gcncore import limits
from gcncore.arrays import Booleans, Floats, Integers
from gcncore.io.cells import Cells, cells_of, find, is_blank, local_numbers, pick, plain_numbers, texts
from gcncore.io.options import DECIMALS, SKIP_ROWS, ReadError, Remedies
from gcncore.io.source import Source
from gcncore.io.vocabulary import distinct, plain
from gcncore.words import counted, some

if TYPE_CHECKING:
    from gcncore.io.grid import Grid


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    columns: Mapping[str, Cells]
    lines: Integers
    """Where each row stands in the file, or 0 if the file has no lines."""
    named: bool = True
    """Whether the file names the columns."""
    decimal: str | None = None
    """The usual decimal mark, if numbers may be written as in a spreadsheet."""
    decimal_seen: bool = False
    """Whether the first rows show that mark to be in use."""

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self, keep: Booleans | slice) -> "Table":
        columns = self.columns.items()
        kept = {key: cells[keep] if isinstance(keep, slice) else cells.filter(keep) for key, cells in columns}
        return replace(self, columns=kept, lines=self.lines[keep])

    def cell(self, column: str, row: int) -> str:
        return texts(self.columns[column][row : row + 1])[0]

    def preview(self) -> tuple[tuple[str, ...], ...]:
        return tuple(zip(*(texts(cells[:8]) for cells in self.columns.values()), strict=True))

    def column_called(self, name: str) -> str:
        """The column that a user means, whatever the letter case."""
        if name == "" or name in self.columns:
            return name
        for column in self.columns:
            if plain(column) == plain(str(name)):
                return column
        raise self.source.error(f"There is no column called {name!r}. Choose from {some(self.columns, 30)}.")

    def numbers(self, column: str, *, quietly: bool = False) -> Floats:
        """A column as numbers, with NaN for what is blank or unreadable."""
        if self.decimal is None:
            return plain_numbers(self.columns[column])
        values, mark = local_numbers(
            self.columns[column], self.source.options.decimal, self.decimal, self.decimal_seen
        )
        if mark and not quietly:
            self.source.notes.append(f"Took the {DECIMALS[mark]} as the decimal mark in {self.source.name}.")
        return values

    def share_of_numbers(self, column: str) -> float:
        """How many of the first filled cells are numbers, from 0 to 1."""
        filled = self.columns[column].filter(~is_blank(self.columns[column]))[:1000]
        values = replace(self, columns={column: filled}).numbers(column, quietly=True)
        return float(np.isfinite(values).mean()) if len(filled) else 0.0

    def error(self, row: int, problem: str, remedies: Remedies | None = None) -> ReadError:
        return self.source.error(problem, int(self.lines[row]) or None, remedies)

    def skip(self, bad: Booleans, problem: str, advice: str, remedies: Remedies | None = None) -> None:
        """Refuse bad rows, or note that they are skipped. `problem` describes the first."""
        count, row = int(bad.sum()), int(bad.argmax())
        if not self.source.options.skip_bad_rows:
            more = f" The file has {count:,} such rows." if count > 1 else ""
            raise self.error(row, f"{problem}{more} {advice}", {**(remedies or {}), **SKIP_ROWS})
        self.source.notes.append(
            f"Skipped {counted(count, 'row')}, beginning with {self.error(row, problem)}"
        )


@dataclass(frozen=True, eq=False)
class Contents:
    """What a reader found. Without edges, the nodes are points to be joined to their neighbours."""

    edges: Table | None
    nodes: Table | None = None
    directed: bool | None = None
    """None if the file does not say."""
    roles: Mapping[str, Any] = field(default_factory=dict)
    """What the file itself says of its columns, as in `Roles`. "partial" nodes need not list every node."""
    node_grid: "Grid | None" = None
    """A node table that came in the same file."""
    features: csr_array | None = None
    """A row for each of `nodes`, from a format that holds them as a matrix."""


class Records:
    """Collects a table from records that need not all have the same fields."""

    def __init__(self, source: Source, *columns: str) -> None:
        self.source = source
        self.lines, self.values = array("q"), 0
        self.fields: dict[str, tuple[array[int], list[Any]]] = {key: (array("i"), []) for key in columns}

    def add(self, line: int, fields: Mapping[str, Any]) -> None:
        row = len(self.lines)
        limits.RECORDS.check(row + 1, self.source.name)
        self.values += len(fields)
        limits.VALUES.check(self.values, self.source.name)
        self.lines.append(line)
        for key, value in fields.items():
            if key not in self.fields:
                limits.COLUMNS.check(len(self.fields) + 1, self.source.name)
                self.fields[key] = (array("i"), [])
            rows, values = self.fields[key]
            rows.append(row)
            values.append(value)

    def table(self, defaults: Mapping[str, str] | None = None) -> Table:
        limits.CELLS.check(len(self.lines) * len({**self.fields, **(defaults or {})}), self.source.name)
        columns = {}
        for key, (rows, values) in self.fields.items():
            where = np.full(len(self.lines), -1)
            where[rows] = np.arange(len(rows))
            columns[key] = pick(cells_of(values), where)
        for key, default in (defaults or {}).items():
            limits.UNPACKED_BYTES.check(
                len(default) * len(self.lines) * len(defaults or {}), self.source.name
            )
            cells = columns[key] if key in columns else cells_of([None] * len(self.lines))
            columns[key] = cells.fill_null(default)
        return Table(self.source, columns, np.array(self.lines))


def beside(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """Two records as one. A field of the second that shares a name with one of the first gets another."""
    if first.keys().isdisjoint(second):
        return {**first, **second}
    return dict(zip(distinct([*first, *second]), [*first.values(), *second.values()], strict=True))


def id_table(source: Source, ids: Iterable[Any], **columns: Cells) -> Table:
    cells = cells_of(ids)
    return Table(source, {"id": cells, **columns}, np.zeros(len(cells), dtype=int))


def keyed_by_label(contents: Contents) -> Contents:
    """Where ids only count the nodes and each has a label of its own, the labels are the user's ids."""
    nodes, edges = contents.nodes, contents.edges
    if nodes is None or edges is None or not len(nodes) or "label" not in nodes.columns:
        return contents
    ids, labels, numbers = nodes.columns["id"], nodes.columns["label"], nodes.numbers("id")
    rows = {end: find(edges.columns[end], ids) for end in ("source", "target")}
    counting = numbers[0] in (0, 1) and np.array_equal(numbers, numbers[0] + np.arange(len(nodes)))
    own = len(labels.unique()) == len(nodes) and not is_blank(labels).any()
    if not (counting and own and all((row >= 0).all() for row in rows.values())):
        named = (
            "name" not in nodes.columns
            and not is_blank(labels).all()
            and len(labels.unique()) > len(nodes) / 2
        )
        return replace(contents, roles={**contents.roles, **({"name": "label"} if named else {})})
    columns = {key: cells for key, cells in nodes.columns.items() if key != "label"} | {"id": labels}
    ends = {end: pick(labels, row) for end, row in rows.items()}
    return replace(
        contents,
        nodes=replace(nodes, columns=columns),
        edges=replace(edges, columns={**edges.columns, **ends}),
    )
