"""Excel and OpenDocument workbooks: a sheet of edges or a matrix, and perhaps a sheet of nodes."""

import json
from dataclasses import replace

import numpy as np

from gcncore import limits
from gcncore.io import vocabulary as words
from gcncore.io.archives import open_zip, rank_parts
from gcncore.io.cells import find, is_blank, joined
from gcncore.io.converters import convert
from gcncore.io.grid import Grid, grid_of_rows
from gcncore.io.source import Source
from gcncore.io.table import Contents
from gcncore.io.tabular import contents_of


def read_workbook(source: Source) -> Contents:
    grids = _sheets(source)
    best, nodes = _choose(grids)
    sheet = source.choose(list(grids), best, "sheet", nodes)
    contents = contents_of(grids[sheet])
    if nodes is None or nodes == sheet or contents.edges is None:
        return contents
    source.notes.append(f"Took the sheet {nodes!r} as the node table.")
    grid = grids[nodes]
    return replace(contents, node_grid=replace(grid, source=source.for_nodes(grid.source.name, b"")))


def read_node_sheet(source: Source) -> Grid:
    grids = _sheets(source)
    best, nodes = _choose(grids)
    return grids[source.choose(list(grids), nodes or best, "sheet")]


def _sheets(source: Source) -> dict[str, Grid]:
    if source.data.startswith(b"PK"):
        limits.WORKBOOK_BYTES.check(
            sum(member.file_size for member in open_zip(source).infolist()), source.name
        )
    grids: dict[str, Grid] = {}
    for name, sheet in json.loads(convert("workbook", source.data)).items():
        part = replace(source, name=f"{source.name}, sheet {name!r}", data=b"")
        grid = grid_of_rows(part, sheet["rows"], sheet["first"] + np.arange(len(sheet["rows"])))
        grids |= {name: grid} if len(grid) else {}
    if not grids:
        raise source.error("Every sheet is empty. Give one a column of sources and a column of targets.")
    return grids


def _choose(grids: dict[str, Grid]) -> tuple[str, str | None]:
    def traits(grid: Grid) -> tuple[bool, bool, int]:
        rows = grid.head[:10]
        return (
            any(map(words.ends_among, rows)),
            any(words.called(row, words.ID) for row in rows),
            len(grid) * (grid.width > 1),
        )

    best, nodes = rank_parts({name: traits(grid) for name, grid in grids.items()})
    others = (name for name, grid in grids.items() if name != best and not traits(grid)[0])
    return best, nodes or next((name for name in others if _lists_nodes(grids[name], grids[best])), None)


def _lists_nodes(grid: Grid, edges: Grid) -> bool:
    """Whether a sheet has a column with most of the names in the edges' first two, once each."""
    ends = joined(edges.column(0), edges.column(1)).unique()
    for column in range(min(grid.width, 5)):
        cells = grid.column(column)
        cells = cells.filter(~is_blank(cells))
        if len(cells.unique()) == len(cells) and 2 * (find(ends, cells) >= 0).sum() > len(ends):
            beside = grid.column(column + 1)
            return bool(2 * (find(beside, ends) >= 0).sum() < len(beside))  # or else these are edges too
    return False
