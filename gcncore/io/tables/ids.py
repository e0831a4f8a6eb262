"""Which column holds the ids of a node table, and the join of node tables with the edges."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from gcncore.common import limits
from gcncore.common import vocabulary as words
from gcncore.common.messages import counted, some
from gcncore.io.cells import (
    Cells,
    all_different,
    cells_of,
    find,
    flags,
    is_blank,
    joined,
    lookalikes,
    pc,
    pick,
    substitute,
    texts,
)
from gcncore.io.contents import Contents, Table, beside
from gcncore.io.source import quoted
from gcncore.io.tables.edges import without_index


def keyed(table: Table, known: Cells, column: str | None) -> Table:
    """A node table with its ids first, each on one row. `column` holds them, or else the known ids tell."""
    guessed, column = not column, table.column_called(column) if column else id_column(table, known)
    rest = dict(table.without(column).columns)
    for name in list(rest)[:1]:
        unnamed = table.named and (name == "column 1" or words.plain(name) == "unnamed0")
        if unnamed and table.share_of_numbers(name) == 1:
            if table.lines.any():  # and not a DataFrame's index
                table.source.note(f"Left out the row numbers in the first column of {table.source.name}.")
            del rest[name]
    table = replace(table, columns={column: table.columns[column].cast("string"), **rest})
    if guessed and len(known) and not all_different(ids_of(table)) and (find(ids_of(table), known) < 0).all():
        raise table.source.error(
            f"No column holds the nodes' ids, such as {some(texts(known[:3]))}. Add one that is called 'id'."
        )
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
            problem = (
                f"The id {node} is also on {f'line {line}' if line else 'another row'}, with other values."
            )
            table.skip(differs, problem, "Give each node one row, or skip the later ones.")
        if count := int((repeated & ~differs).sum()):
            table.source.note(f"Merged {counted(count, 'repeated row')} of nodes.")
        table = table.rows(~repeated)
    return table


def of_one_kind(table: Table, known: Cells, key: str | None) -> tuple[Table, str | None]:
    """Where ids are "user 1" and "movie 1", a table of users may call them 1. Returns it, and its id column.

    The column's name tells the kind, or else the file's.
    """
    kinds = texts(substitute(known, " .*", "").unique())
    columns = [table.column_called(key)] if key else list(table.columns)
    named = [(words.kind_of(name), name) for name in columns if words.kind_of(name) in kinds]
    in_name = [kind for kind in kinds if words.plain(table.source.name).startswith(kind)]
    named += [(kind, (words.called(columns, words.ID) or columns)[0]) for kind in in_name]
    for kind, column in sorted(named, key=lambda each: each[0] not in in_name):
        ids = substitute(table.columns[column].cast("string"), "^(.)", rf"{kind} \1")
        if (find(ids, known) >= 0).any():
            return table.updated({column: ids}), column
    return table, key


def ids_of(table: Table) -> Cells:
    return next(iter(table.columns.values()))


def join(tables: list[Table], endpoints: Cells, *, complete: int) -> Table:
    """A row for each node of some keyed tables, then of the edges.

    The last `complete` tables should together list every node. Columns of one name are one if they agree.
    """
    added = tables[-complete:] if complete else tables[-1:]
    main = added[0]
    ids = joined(*map(ids_of, tables), endpoints).unique()
    limits.NODES.check(len(ids), main.source.name)
    limits.CELLS.check(len(ids) * sum(len(table.columns) for table in tables), main.source.name)
    columns, origins = {next(iter(main.columns)): ids}, dict[str, Table]()
    ordered = [*added, *tables[: -len(added)]]
    places = [find(ids, ids_of(table)) for table in ordered]
    for table, rows in zip(ordered, places, strict=True):
        own = {}
        for name, cells in list(table.columns.items())[1:]:
            cells = pick(cells, rows)
            if table in added and table.named and name in origins and _agree(columns[name], cells):
                columns[name] = pc.if_else(is_blank(cells), columns[name], cells)
            else:
                own[name] = cells
        columns = beside(columns, own)
        origins |= dict.fromkeys(list(columns)[len(columns) - len(own) :], table.only([]))
    source = replace(main.source, name=" and ".join(dict.fromkeys(table.source.name for table in added)))
    if complete and len(missing := ids.filter(np.max(places[: len(added)], axis=0) < 0)):
        source.note(
            f"{counted(len(missing), 'id is', 'ids are')} missing from the node table ({source.name}), "
            f"and kept without its values: {some(texts(missing[:6]))}."
        )
    if alike := lookalikes(ids):
        main.source.note(f"Some ids look alike, such as {some(alike)}, and are different nodes.")
    lines = np.append(main.lines * (len(added) == 1), 0)[places[0]]
    return replace(main, source=source, columns=columns, lines=lines, origins=origins)


def _agree(first: Cells, second: Cells) -> bool:
    return bool((is_blank(first) | is_blank(second) | flags(pc.equal(first, second))).all())


def id_column(table: Table, known: Cells) -> str:
    """The column of a node table that holds the most of the known ids; at a tie, the best named.

    Row numbers give way only to a column that is named like nodes: a ranking would fit as well.
    """
    names = list(table.columns)
    named = words.called(names, words.ID)
    others = [*list(without_index(table).columns)[:20], names[-1], names[0]]  # row numbers come last
    order, known = dict.fromkeys([*named, *words.called(names, words.NAME), *others]), known[:100_000]

    @cache
    def held(name: str) -> int:
        return int((find(known, table.columns[name].cast("string")) >= 0).sum())

    if named and (2 * held(named[0]) > len(known) or 2 * held(named[0]) > max(map(held, order))):
        return named[0]
    best = max(order, key=held)
    same = partial(_agree, table.columns[best].cast("string"))
    tied = (name for name in order if name != best and held(name) == held(best) > 0)
    if rivals := [name for name in tied if not same(table.columns[name].cast("string"))]:
        if names[0] in rivals and not words.names_a_node(best):
            problem = f"Both {names[0]!r} and {best!r} could hold the nodes' ids. Choose the id column."
            remedies = {f"The ids are in {name!r}": {"id": name} for name in (names[0], best)}
            raise table.source.error(problem, None, remedies)
        table.source.note(f"Took {best!r} as the nodes' id, although {rivals[0]!r} fits as well.")
    return best


def keyed_by_label(contents: Contents) -> Contents:
    """Where ids only count the nodes and each has a label of its own, the labels are the user's ids."""
    nodes, edges = contents.nodes, contents.edges
    if nodes is None or edges is None or not len(nodes) or "label" not in nodes.columns:
        return contents
    ids, labels, numbers = nodes.columns["id"], nodes.columns["label"], nodes.numbers("id")
    rows = {end: find(edges.columns[end], ids) for end in ("source", "target")}
    counting = numbers[0] in (0, 1) and np.array_equal(numbers, numbers[0] + np.arange(len(nodes)))
    own = all_different(labels) and not is_blank(labels).any()
    if not (counting and own and all((row >= 0).all() for row in rows.values())):
        if "name" in nodes.columns or is_blank(labels).all() or len(labels.unique()) <= len(nodes) / 2:
            return contents
        return replace(contents, roles={**contents.roles, "name": "label"})
    edges = edges.updated({end: pick(labels, row) for end, row in rows.items()})
    return replace(contents, edges=edges, nodes=nodes.without("label").updated({"id": labels}))


def keyed_by_links(contents: Contents) -> Contents:
    """Find the nodes' key, and turn d3's links by position into links by key."""
    edges, nodes = contents.edges, contents.nodes
    if edges is None or nodes is None:
        return contents
    blank = [name for name, cells in nodes.columns.items() if cells.null_count == len(nodes)]
    pair = words.endpoints_among(edges.columns)
    complete = (name for name, cells in nodes.columns.items() if not cells.null_count)
    keys = words.called(complete, words.ID + words.NAME)
    if not pair or not len(nodes):
        return replace(contents, roles={**contents.roles, "id": next(iter(keys), "id")})
    endpoints = joined(*(edges.columns[end] for end in pair)).drop_null().unique()
    found = {key: int((find(endpoints, nodes.columns[key]) >= 0).sum()) for key in keys}
    key = max(keys, key=found.__getitem__, default="")
    positions = cells_of(np.arange(len(nodes)))
    by_position = found.get(key, -1) < len(endpoints) and (find(endpoints, positions) >= 0).all()
    if by_position and (not key or not all_different(nodes.columns[key])):
        nodes, key = replace(nodes, columns=beside({"id": positions}, nodes.without(*blank).columns)), "id"
    elif by_position:
        edges.source.note("The links give positions in the list of nodes, counted from 0.")
        named = {end: pick(nodes.columns[key], find(edges.columns[end], positions)) for end in pair}
        edges = edges.updated(named)
    if nodes.columns["id"].null_count == len(nodes) and len(nodes.columns) > 1:
        nodes = nodes.without("id")
    return replace(contents, edges=edges, nodes=nodes, roles={**contents.roles, "id": key})
