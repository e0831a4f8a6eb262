"""Which columns are the endpoints and the weight, also where a program has joined or respelled them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gcncore.common import vocabulary as words
from gcncore.common.arrays import Floats
from gcncore.common.messages import counted
from gcncore.graph.edges import MAX_WEIGHT
from gcncore.io.cells import (
    all_different,
    cells_of,
    filled_cells,
    find,
    flags,
    has_fractions,
    is_blank,
    matches,
    pc,
    plain_numbers,
    substitute,
    texts,
)
from gcncore.io.contents import Table
from gcncore.io.options import WEIGHTS
from gcncore.io.source import quoted

_CYTOSCAPE_EDGE = r"^(.+) \(.+\) (.+)$"


def without_index(table: Table) -> Table:
    """A table less the unnamed row numbers that pandas and R put first."""
    names = list(table.columns)
    while table.named and len(names) > 2 and (names[0] == "column 1" or words.plain(names[0]) in words.INDEX):
        cells = table.columns[names[0]][:1000]
        if not matches(cells, r"^\d+$").all() or not all_different(cells):
            break
        del names[0]
    return table.only(names)


def edge_roles(table: Table) -> tuple[str, str, str]:
    """The source, target and weight columns. The weight may be ""."""
    options, names = table.source.options, list(without_index(table).columns)
    given = [table.column_called(name or "") for name in (options.source, options.target, options.weight)]
    others, likely = _not_weights(names), likely_endpoints(table)
    source, target = given[:2]
    source = source or next((name for name in [*likely, *others] if name not in given), "")
    target = target or next((name for name in [*likely[::-1], *others] if name not in (source, *given)), "")
    if not source or not target or source == target:
        raise table.source.error(
            "An edge needs two columns, a source and a target. Check the separator, or choose the columns."
        )
    doubtful = names[2:] and (table.named or [source, target] != names[:2])
    if doubtful and not words.endpoints_among(names) and not all(given[:2]):
        table.source.note(f"Took {source!r} and {target!r} as the endpoints of the edges.")
    if options.weight is not None:
        return source, target, given[2]
    rest = [name for name in names if name not in (source, target) and len(filled_cells(table.columns[name]))]
    amounts = words.called(rest, words.AMOUNT) + [name for name in rest if "weight" in words.plain(name)]
    following = [name for name in rest if names.index(name) > names.index(target)] if target in names else []
    for name in following[:1]:
        unnamed = not table.named or words.plain(name) in ("2", "v3", "x3", "column3")
        amounts += [name] if unnamed and not _is_time(table, name) else []
    numeric = [name for name in amounts if table.share_of_numbers(name) >= 0.5]
    return source, target, next(iter(words.called(rest, words.WEIGHT) + numeric), "")


def likely_endpoints(table: Table) -> Sequence[str]:
    """The two columns that their names, or else their cells, suggest as the endpoints of the edges."""
    names = list(without_index(table).columns)
    named = words.endpoints_among(names) or (table.named and words.twins_among(names))
    return named or _unnamed_endpoints(table.rows(slice(1000)), _not_weights(names))


def _not_weights(names: list[str]) -> list[str]:
    return [name for name in names if words.plain(name) not in words.WEIGHT]


def share_values(table: Table, first: str, second: str) -> bool:
    """Whether two columns draw on the same values, as the two endpoints of edges do."""
    a, b = (set(texts(table.columns[name][:1000])) - {""} for name in (first, second))
    return 4 * len(a & b) > min(len(a), len(b))


def _unnamed_endpoints(table: Table, names: list[str]) -> list[str]:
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
            table.source.note("The first column counts the rows. If it holds no nodes, choose the endpoints.")
    return names[:2]


def _is_time(table: Table, name: str) -> bool:
    """By its name, or as dates, or as seconds or milliseconds since 1970 that fall between 2001 and 2033."""
    stamp = r"^(\d{4}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d{4}.*|1\d{9}(\d{3})?)$"
    return words.plain(name) in words.TIME or bool(matches(table.columns[name][:1000], stamp).all())


def edge_weights(edges: Table, start: str, end: str, column: str) -> tuple[Table, Floats]:
    """The edges that have a usable weight, and those weights."""
    rule, notes = edges.source.options.weights, edges.source.notes
    if not column or rule == "ignore":
        notes.extend([f"Ignored the weights in {column!r}."] if column else [])
        return edges, np.ones(len(edges))
    cells, weights = edges.columns[column], edges.numbers(column)
    absent = is_blank(cells) if rule == "blank-as-one" else flags(cells.is_null())
    if absent.any():
        weights[absent] = 1
        notes.append(f"Gave a weight of 1 to {counted(int(absent.sum()), 'edge')} without one.")
    if rule == "absolute" and (negative := int((weights < 0).sum())):
        weights = np.abs(weights)
        notes.append(f"Took the absolute value of {counted(negative, 'negative weight')}.")
    if not (bad := ~((weights >= 0) & (weights <= MAX_WEIGHT))).any():
        return edges, weights
    row = int(bad.argmax())
    value = edges.cell(column, row)
    if -np.inf < weights[row] < 0:
        fault, mend = "a negative weight", ["absolute"]
    elif MAX_WEIGHT < weights[row] < np.inf:
        fault, mend = f"a weight above {MAX_WEIGHT}", []
    else:
        fault, mend = ("an unreadable weight", []) if value else ("a blank weight", ["blank-as-one"])
    ways = {WEIGHTS[way]: {"weights": way} for way in [*mend, "ignore"]}
    edge = "–".join(edges.cell(name, row)[:60] for name in (start, end))
    advice = f"{', '.join(ways).capitalize()}, or skip such rows."
    edges.skip(bad, f"The edge {edge} has {fault}, {quoted(value)}.", advice, ways)
    return edges.rows(~bad), weights[~bad]


def with_true_endpoints(table: Table) -> Table:
    if "interaction" in table.columns and not words.endpoints_among(table.columns):
        for name in words.called(table.columns, ("name", "sharedname"))[:1]:
            if _all_like(table, name, _CYTOSCAPE_EDGE):
                u, v = (substitute(table.columns[name], _CYTOSCAPE_EDGE, group) for group in (r"\1", r"\2"))
                return replace(table, columns={"source": u, "target": v, **table.columns})
    endpoints = likely_endpoints(table)
    if len(endpoints) < 2 or not len(table):
        return table
    if not table.named and re.fullmatch(r"\w*[(\[{]+[^)\]}]+", first := table.cell(endpoints[0], 0)):
        raise table.error(
            0,
            f"{quoted(first)} opens a bracket, as a program's output does. Give it an edge a line, such "
            "as 'a,b', or a plain list. If this is a name, add the header 'source,target'.",
        )
    options = table.source.options
    asked = [table.column_called(end or "") for end in (options.source, options.target)]
    pair = asked if all(asked) else endpoints
    kinds = [words.kind_of(end) for end in pair]
    if (options.bipartite is None and table.named and _two_kinds(table, pair, kinds)) or options.bipartite:
        return two_sides(table, pair, kinds if table.named and kinds[0] != kinds[1] else ("left", "right"))
    return table if len(table) < 3 else _whole_numbers(table, endpoints)


def _two_kinds(table: Table, pair: Sequence[str], kinds: Sequence[str]) -> bool:
    """Whether the endpoints are numbered apart. If they only may be, a note says so.

    They are if their names say so, or if each counts from the start to an end of its own and some rows
    would otherwise be loops.
    """
    if kinds[0] == kinds[1] or words.endpoints_among(pair) or words.twins_among(pair):
        return False
    u, v = (table.columns[end] for end in pair)
    if not all(_all_like(table, end, r"^\d{1,15}$") for end in pair) or (find(u, v) < 0).all():
        return False
    if kinds[0] in words.RATERS and kinds[1] in words.RATED:
        return True
    few, many = sorted((np.unique(plain_numbers(cells.unique())) for cells in (u, v)), key=len)
    if max(few[0], many[0]) > 1:
        return False
    counting = all(len(each) > 0.9 * each[-1] for each in (few, many))
    if counting and len(many) > 1.5 * len(few) and flags(pc.equal(u, v)).sum() > 1:
        return True
    table.source.found["bipartite"] = False
    table.source.note(
        f"Took the same number in {pair[0]!r} and in {pair[1]!r} for the same node. "
        "If they are two kinds of node, read the file as bipartite."
    )
    return False


def two_sides(edges: Table, endpoints: Sequence[str], kinds: Sequence[str]) -> Table:
    edges.source.found["bipartite"] = True
    edges.source.note(
        f"The file numbers its two kinds of node apart, so the ids are '{kinds[0]} 1', '{kinds[1]} 1', …."
    )
    sides = zip(endpoints, kinds, strict=False)
    renamed = {end: substitute(edges.columns[end], "^(.)", rf"{kind} \1") for end, kind in sides}
    return edges.updated(renamed)


def _whole_numbers(table: Table, endpoints: Sequence[str]) -> Table:
    """NumPy's savetxt writes 7 as 7.000000000000000000e+00, and pandas may write one end 7.0 and one 7."""
    floats = [end for end in endpoints if not table.named and _all_like(table, end, r"^\d\.\d{18}e\+0\d$")]
    for end, other in (endpoints, endpoints[::-1]):
        if _all_like(table, end, r"^\d{1,15}\.0$") and _all_like(table, other, r"^\d+$"):
            floats.append(end)
    numbers = {end: table.numbers(end, quietly=True) for end in floats}
    if not floats or any(map(has_fractions, numbers.values())):
        return table
    table.source.note(f"Took ids such as {quoted(table.cell(floats[0], 0))} as whole numbers.")
    whole = {end: cells_of(values.astype(int)) for end, values in numbers.items()}
    return table.updated(whole)


def _all_like(table: Table, column: str, pattern: str) -> bool:
    return all(matches(cells, pattern).all() for cells in (table.columns[column][:9], table.columns[column]))
