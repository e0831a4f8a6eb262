"""From the tables that a reader found to a Graph, with a note of each change."""

from dataclasses import replace
from typing import Any

import numpy as np

from gcncore.common import limits
from gcncore.common import vocabulary as words
from gcncore.common.arrays import Integers
from gcncore.common.messages import counted, some
from gcncore.graph import Graph
from gcncore.graph.edges import merge_edges
from gcncore.graph.neighbourhoods import k_nearest_neighbours
from gcncore.graph.vectors import Block
from gcncore.io.cells import Cells, all_different, cells_of, find, is_blank, joined, texts
from gcncore.io.contents import Contents, Grid, Table, beside, recorded_roles, unlined
from gcncore.io.source import Source, quoted
from gcncore.io.tables.attributes import node_fields
from gcncore.io.tables.edges import edge_roles, edge_weights
from gcncore.io.tables.headers import has_node_header, table_of, without_title, without_totals
from gcncore.io.tables.ids import ids_of, join, keyed, keyed_by_label, of_one_kind


def assemble(source: Source, contents: Contents, title: str) -> Graph:
    if contents.roles.get("label_as_id"):
        contents = keyed_by_label(contents)
    edges = contents.edges
    fields = _from_points(source, contents) if edges is None else _from_edges(source, contents, edges)
    ids = fields["ids"]
    alone = np.flatnonzero(np.diff(fields["adjacency"].indptr) == 0)
    if len(alone) and not source.options.largest_component:
        source.note(f"Kept {counted(len(alone), 'isolated node')}: {some(ids[node] for node in alone)}.")
    graph = Graph(**fields, title=title, notes=tuple(dict.fromkeys(source.notes)))
    if not source.options.largest_component or graph.component_count == 1:
        return graph
    part = graph.subgraph(np.flatnonzero(graph.components == 0))
    n, m = graph.node_count - part.node_count, graph.edge_count - part.edge_count
    note = f"Kept the largest component, leaving out {counted(n, 'node')} and {counted(m, 'edge')}."
    return replace(part, notes=(*graph.notes, note))


def _from_edges(source: Source, contents: Contents, edges: Table) -> dict[str, Any]:
    limits.EDGES.check(len(edges), source.name)
    source.found.update(edge_columns=tuple(edges.columns), edge_preview=edges.preview())
    start, end, weight = edge_roles(edges)
    source.found.update(source=start, target=end, weight=weight)
    if unused := edges.without(start, end, weight).columns:
        source.note(f"Did not use these columns of the edges: {some(unused)}.")
    if weight and words.plain(weight) not in words.WEIGHT and source.options.weight is None:
        source.note(f"Took {weight!r} as the weight.")
    edges = edges.only(name for name in (start, end, weight) if name)
    for column, other in ((start, end), (end, start)):
        if (blank := is_blank(edges.columns[column])).any():
            problem = f"The edge at {quoted(edges.cell(other, int(blank.argmax())))} has a blank {column!r}."
            edges.skip(blank, problem, "Fill in that endpoint, or skip such rows.")
            edges = edges.rows(~blank)
    edges, weights = edge_weights(edges, start, end, weight)
    endpoints, u, v = _numbered(source, *(edges.columns[name].cast("string") for name in (start, end)))
    del edges
    fields = _nodes(source, contents, endpoints)
    number = find(endpoints, cells_of(fields["ids"]))
    u, v = number[u], number[v]
    if contents.directed is False:
        u, v = np.minimum(u, v), np.maximum(u, v)
    rules = {"directions": source.options.directions, "repeats": source.options.repeats}
    merged = merge_edges(len(fields["ids"]), u, v, weights, directed=bool(contents.directed), **rules)
    source.notes.extend(merged.notes)
    return fields | {"adjacency": merged.adjacency, "self_loops": merged.self_loops}


def _numbered(source: Source, sources: Cells, targets: Cells) -> tuple[Cells, Integers, Integers]:
    """The ids in order of first appearance, and each edge's endpoints as numbers among them."""
    count, most = len(sources), limits.NODES.most
    if count > 2 * most:  # refuse early, before a table of all the ids is built
        limits.NODES.check(len(joined(sources[: most + 1], targets[: most + 1]).unique()), source.name)
    encoded = joined(sources, targets).dictionary_encode()
    limits.NODES.check(len(encoded.dictionary), source.name)
    codes = np.asarray(encoded.indices).reshape(2, count)
    first = np.full(len(encoded.dictionary), 2 * count)
    for side in (0, 1):
        np.minimum.at(first, codes[side], np.arange(side, 2 * count, 2))
    order = np.argsort(first)
    rank = np.argsort(order).astype(np.int32)
    return encoded.dictionary.take(order), rank[codes[0]], rank[codes[1]]


def _nodes(source: Source, contents: Contents, endpoints: Cells) -> dict[str, Any]:
    stated, asked, tables = dict(contents.roles), source.options.id, []
    added = [_node_table(each, contents, endpoints) for each in contents.node_tables]
    if contents.nodes is not None:
        limits.NODES.check(len(contents.nodes), source.name)
        _show(source, contents.nodes)
        tables.append(keyed(contents.nodes, endpoints, (None if added else asked) or stated.get("id")))
    known = joined(*map(ids_of, tables), endpoints)
    for role in ("label", "features", "position", "recorded") if added else ():  # they may bring better ones
        stated.pop(role, None)
    with_id = [table for table in added if words.called(table.columns, [words.plain(asked or "")])] or added
    for table in added:
        key = asked if table in with_id else None
        if record := recorded_roles(last := list(table.columns)[-1]):
            table, key = table.without(last), key or "id"
            stated |= record if len(added) == 1 else {}
        _show(source, table)
        if source.found.get("bipartite"):
            table, key = of_one_kind(table, endpoints, key)
        tables.append(keyed(table, known, key))
        if len(known) and len(table) and (find(ids_of(tables[-1]), known) < 0).all():
            raise table.source.error(
                f"None of its ids ({some(texts(ids_of(tables[-1])[:4]), 3)}) is a node of {source.name} "
                f"({some(texts(known[:4]), 3)}). Choose the id column, or spell the ids alike."
            )
    complete = len(added) or int(bool(tables) and len(tables[0]) > 0 and not stated.get("partial"))
    nodes = join(tables or [unlined(source, {"id": cells_of([])})], endpoints, complete=complete)
    if not len(nodes):
        raise source.error("The file holds no nodes and no edges. Give it an edge a line, such as 'a,b'.")
    if tables:
        _show(source, nodes)
        source.found["id"] = next(iter(nodes.columns))
    blocks = []
    if (X := contents.features) is not None:
        X.resize(len(nodes), X.shape[1])
        blocks.append(Block("features", X, range(X.shape[1])))
    return node_fields(replace(nodes, source=replace(nodes.source, found=source.found)), stated, blocks)


def _node_table(given: Grid | Table, contents: Contents, endpoints: Cells) -> Table:
    if isinstance(given, Table):
        return given
    grid = without_totals(without_title(given))
    limits.NODES.check(len(grid) - 1, grid.source.name)
    own = [] if contents.nodes is None else [ids_of(contents.nodes).cast("string")]
    table = table_of(grid, has_node_header(grid, joined(*own, endpoints)))
    return replace(table, decimal_seen=True) if contents.edges and contents.edges.decimal_seen else table


def _show(source: Source, nodes: Table) -> None:
    source.found.update(node_columns=tuple(nodes.columns), node_preview=nodes.preview())


def _from_points(source: Source, contents: Contents) -> dict[str, Any]:
    """Points are near by position if they have one and no features are asked for, else by features."""
    table, options = contents.nodes, source.options
    assert table is not None
    names = list(table.columns)
    candidates = words.called(names, words.ID)
    if names and (table.share_of_numbers(names[0]) < 0.5 or (table.named and names[0] == "column 1")):
        candidates.append(names[0])
    key = next((name for name in candidates if all_different(table.columns[name])), "")
    if not (key := key if options.id is None else options.id):
        table = replace(table, columns=beside({"id": cells_of(np.arange(len(table)))}, table.columns))
    contents = replace(contents, nodes=table, roles={"id": key or "id"})
    fields = _nodes(replace(source, options=replace(options, id=None)), contents, cells_of([]))
    by = "position" if "positions" in fields and not options.features else "features"
    if by == "features" and "features" not in fields:
        raise source.error(
            "Points need columns with a number in every row. Fill the gaps, or choose the features."
        )
    points = fields["positions"] if by == "position" else fields["features"].toarray()
    usual = min(10, max(2, len(points) // 4))
    k = source.found["neighbors"] = min(options.neighbors or usual, len(points) - 1)
    limits.EDGES.check(len(points) * k, source.name)
    if k < 1:
        raise source.error("A graph of neighbours needs at least two points.")
    columns = (by == "features" and fields["feature_names"]) or source.found[by]
    source.note(f"Joined each point to its {counted(k, 'nearest neighbour')} by {some(columns)}.")
    if "positions" not in fields and points.shape[1] in (2, 3) and options.position is None:
        fields["positions"] = points
    return fields | {"adjacency": k_nearest_neighbours(points, k)}
