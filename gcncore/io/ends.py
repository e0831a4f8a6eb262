"""The ends of a table's edges, where a program has joined, renumbered or respelled them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gcncore.io import vocabulary as words
from gcncore.io.cells import cells_of, find, matches, substitute
from gcncore.io.roles import likely_ends
from gcncore.io.source import quoted
from gcncore.io.table import Table

_CYTOSCAPE_EDGE = r"^(.+) \(.+\) (.+)$"


def with_true_ends(table: Table) -> Table:
    if "interaction" in table.columns and not words.ends_among(table.columns):
        for name in words.called(table.columns, ("name", "sharedname"))[:1]:
            if _all_like(table, name, _CYTOSCAPE_EDGE):
                u, v = (substitute(table.columns[name], _CYTOSCAPE_EDGE, group) for group in (r"\1", r"\2"))
                return replace(table, columns={"source": u, "target": v, **table.columns})
    ends = likely_ends(table)
    if len(ends) < 2 or not len(table):
        return table
    if not table.named and re.fullmatch(r"\w*[(\[{]+[^)\]}]+", first := table.cell(ends[0], 0)):
        raise table.error(
            0,
            f"{quoted(first)} opens a bracket, as a program's output does. Give it an edge a line, such "
            "as 'a,b', or a plain list. If this is a name, add the header 'source,target'.",
        )
    kinds = [words.plain(end).removesuffix("id") for end in ends]
    rated = kinds[0] in words.RATERS and kinds[1] in words.RATED
    u, v = (table.columns[end] for end in ends)
    if rated and all(_all_like(table, end, r"^\d+$") for end in ends) and (find(u, v) >= 0).any():
        return two_sides(table, ends, kinds)
    return table if len(table) < 3 else _whole_numbers(table, ends)


def two_sides(edges: Table, ends: Sequence[str], kinds: Sequence[str]) -> Table:
    edges.source.notes.append(
        f"The file numbers its two kinds of node apart, so the ids are '{kinds[0]} 1', '{kinds[1]} 1', …."
    )
    sides = zip(ends, kinds, strict=False)
    renamed = {end: substitute(edges.columns[end], "^(.)", rf"{kind} \1") for end, kind in sides}
    return replace(edges, columns={**edges.columns, **renamed})


def _whole_numbers(table: Table, ends: Sequence[str]) -> Table:
    """NumPy's savetxt writes 7 as 7.000000000000000000e+00, and pandas may write one end 7.0 and one 7."""
    floats = [end for end in ends if not table.named and _all_like(table, end, r"^\d\.\d{18}e\+0\d$")] or [
        end
        for end, other in (ends, ends[::-1])
        if _all_like(table, end, r"^\d{1,15}\.0$") and _all_like(table, other, r"^\d+$")
    ]
    numbers = {end: table.numbers(end, quietly=True) for end in floats}
    if not floats or any((values % 1).any() for values in numbers.values()):
        return table
    table.source.notes.append(f"Took ids such as {quoted(table.cell(floats[0], 0))} as whole numbers.")
    whole = {end: cells_of(values.astype(int)) for end, values in numbers.items()}
    return replace(table, columns={**table.columns, **whole})


def _all_like(table: Table, column: str, pattern: str) -> bool:
    return all(matches(cells, pattern).all() for cells in (table.columns[column][:9], table.columns[column]))
