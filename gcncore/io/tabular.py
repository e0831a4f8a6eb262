"""Edge lists, adjacency matrices, adjacency lists and tables of points, and telling them apart."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gcncore.io import vocabulary as words
from gcncore.io.cells import Cells, cells_of, is_blank, matches, pick, substitute
from gcncore.io.delimited import lines_of, read_grid, split_rows
from gcncore.io.grid import Grid, has_edge_header, table_of, without_title, without_totals
from gcncore.io.matrices import matrix_layout, read_matrix_grid
from gcncore.io.roles import likely_ends, share_values, without_index
from gcncore.io.source import Source, quoted
from gcncore.io.table import Contents, Table

_CYTOSCAPE_EDGE = r"^(.+) \(.+\) (.+)$"
_GROUPS = {"source": r"\1", "target": r"\2"}


def read_table(source: Source) -> Contents:
    grid = read_grid(source)
    if re.match(rb"#.*\n# GMT .*\n#", source.data[:2000]):  # as NetworkX's write_adjlist begins
        source.found["format"] = "adjacency-list"
    contents = contents_of(grid)
    if contents.edges and re.match(rb"%\s*bip\b", source.data):
        return replace(contents, edges=_two_sides(contents.edges))
    return contents


def contents_of(grid: Grid) -> Contents:
    """A grid as whichever of the `SHAPES` is asked for, or else as the one that it looks like."""
    source, options = grid.source, grid.source.options
    shape = options.format if options.format in SHAPES else "points" if options.neighbors else None
    listed = source.suffix == ".adjlist" or source.found.get("format") == "adjacency-list"
    if shape == "adjacency-list" or (shape is None and listed):
        source.found["format"] = "adjacency-list"
        return _neighbour_lists(grid, 1)
    grid = without_totals(without_title(grid))
    if shape is None and (options.source or options.target):
        shape = "edge-list"
    source.found["format"] = shape or ("matrix" if matrix_layout(grid) else "edge-list")
    return SHAPES[source.found["format"]](grid) if shape or matrix_layout(grid) else _edges_or_points(grid)


def read_sif(source: Source) -> Contents:
    """Each line is a node, a kind of relation, and any number of targets. Tabs, if any, separate."""
    lines = lines_of(source)
    separator = "\t" if matches(lines, "\t").any() else " "
    return _neighbour_lists(split_rows(source, lines, ~matches(lines, r"\S"), separator)[0], 2)


def _table(grid: Grid) -> Table:
    header = grid.source.options.header
    header = grid.source.found["header"] = has_edge_header(grid) if header is None else bool(header)
    return table_of(grid, header)


def _edges(table: Table) -> Contents:
    """A table as edges, with the ends put back as they were before a program rewrote them."""
    source, ends = table.source, likely_ends(table)
    if "interaction" in table.columns and not words.ends_among(table.columns):
        for name in words.called(table.columns, ("name", "sharedname"))[:1]:
            if matches(cells := table.columns[name], _CYTOSCAPE_EDGE).all():
                split = {end: substitute(cells, _CYTOSCAPE_EDGE, group) for end, group in _GROUPS.items()}
                return Contents(replace(table, columns={**split, **table.columns}))
    if len(ends) < 2 or len(table) < 3:
        return Contents(table)

    def all_like(name: str, pattern: str) -> bool:
        return all(matches(cells, pattern).all() for cells in (table.columns[name][:9], table.columns[name]))

    # NumPy's savetxt writes 7 as 7.000000000000000000e+00, and pandas may hold one end as 7.0 and one as 7.
    floats = [end for end in ends if not table.named and all_like(end, r"^\d\.\d{18}e\+0\d$")] or [
        end
        for end, other in (ends, ends[::-1])
        if all_like(end, r"^\d{1,15}\.0$") and all_like(other, r"^\d+$")
    ]
    numbers = {end: table.numbers(end, quietly=True) for end in floats}
    if not floats or any((values % 1).any() for values in numbers.values()):
        return Contents(table)
    source.notes.append(f"Took ids such as {quoted(table.cell(floats[0], 0))} as whole numbers.")
    whole = {end: cells_of(values.astype(int)) for end, values in numbers.items()}
    return Contents(replace(table, columns={**table.columns, **whole}))


def _edges_or_points(grid: Grid) -> Contents:
    table = _table(grid)
    names = list(without_index(table).columns)
    if words.ends_among(names) or words.called(names[:1], ("source", "from")) or len(names) < 2:
        return _edges(table)
    sample = table.rows(slice(1000))
    axes = words.position_among(names)
    numeric = {
        name: sample.numbers(name, quietly=True)
        for name in [*names[:6], *axes]
        if sample.share_of_numbers(name) > 0.7
    }
    measured = [name for name, values in numeric.items() if (values[np.isfinite(values)] % 1).any()]
    pair = ends if len(ends := likely_ends(sample)) == 2 else names[:2]
    if not set(pair) & set(numeric) and share_values(sample, *pair):
        return _edges(table)
    first, second = (set(sample.columns[name].to_pylist()) for name in pair)
    placed = (
        axes
        and set(axes) <= set(numeric)
        and not words.twins_among(names)
        and not words.called(names[2:3], words.WEIGHT)
    )
    if placed or (set(measured) & set(pair) and (len(measured) > 3 or len(first & second) < len(first) / 2)):
        table.source.found["format"] = "points"
        return Contents(None, table)
    ways = {"Read it as points": {"format": "points"}, "Read it as edges": {"format": "edge-list"}}
    if words.called(names[:2], words.ID + words.NAME) and words.called(names[1:2], words.NAME + words.LABEL):
        problem = "This looks like a node table. Give it beside a table of edges, or read it as points."
        raise table.source.error(problem, remedies=ways)
    if (
        len(numeric) > 3
        and (len(names) > 8 or (len(table) > 2 and first | second <= {"0", "1"}))
        and not words.twins_among(names)
    ):
        problem = (
            f"{len(table):,} × {len(names):,} numbers are not a square matrix. Mend it, or give the format."
        )
        raise table.source.error(problem, remedies=ways)
    return _edges(table)


def _neighbour_lists(grid: Grid, first_target: int) -> Contents:
    if (short := (grid.widths > 1) & (grid.widths <= first_target)).any():
        short[short] = ~is_blank(grid[short].column(1))
    if short.any():
        problem = f"The relation {grid[short].row(0)[1]!r} has no target."
        Table(grid.source, {}, grid.lines).skip(short, problem, "Give it one, or skip such rows.")
    counts = np.maximum(grid.widths - first_target, 0)
    rows = np.repeat(np.arange(len(grid)), counts)
    places = (grid.starts + first_target - np.cumsum(counts) + counts)[rows] + np.arange(len(rows))
    heads: Cells = grid.column(0)
    edges = Table(
        grid.source, {"source": pick(heads, rows), "target": pick(grid.cells, places)}, grid.lines[rows]
    )
    edges = edges.rows(~is_blank(edges.columns["target"]))
    ids = cells_of([]) if not len(grid) else heads.filter(~is_blank(heads)).unique()
    return Contents(
        edges, Table(grid.source, {"id": ids}, np.zeros(len(ids), dtype=int)), roles={"partial": True}
    )


def _two_sides(edges: Table) -> Table:
    """KONECT numbers each side of a bipartite graph from 1."""
    edges.source.notes.append(
        "The file numbers its two kinds of node apart, so the ids are 'left 1', 'right 1', …."
    )
    sides = zip(edges.columns.items(), ("left", "right"), strict=False)
    renamed = {key: substitute(cells, "^(.)", rf"{side} \1") for (key, cells), side in sides}
    return replace(edges, columns={**edges.columns, **renamed})


SHAPES: dict[str, Callable[[Grid], Contents]] = {
    "edge-list": lambda grid: _edges(_table(grid)),
    "matrix": read_matrix_grid,
    "adjacency-list": lambda grid: _neighbour_lists(grid, 1),
    "points": lambda grid: Contents(None, _table(grid)),
}
