"""JSON from d3, NetworkX, Cytoscape, graphology, vis.js and pandas, and plain dictionaries of neighbours."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from gcncore import limits
from gcncore.columns import as_text
from gcncore.io import vocabulary as words
from gcncore.io.cells import cells_of, find, joined, pick
from gcncore.io.grid import grid_of_rows
from gcncore.io.json_layouts import as_json, is_plain_list, unwrapped
from gcncore.io.roles import FEATURE, recorded_roles
from gcncore.io.source import Source
from gcncore.io.table import Contents, Records, Table, beside
from gcncore.io.tabular import contents_of

_WRAPPERS = ("data", "attributes", "metadata", "properties")
_STATE = ("group", "removed", "selected", "selectable", "locked", "grabbable", "grabbed", "pannable")


class _Object(dict[str, Any]):
    __slots__ = ("line",)
    line: int


def read_json(source: Source) -> Contents:
    root = _parse(source)
    if isinstance(root, dict):
        root = unwrapped(root, source.name)
    for key in ("graphs", "graph", "elements"):
        if isinstance(root, dict) and "nodes" not in root and isinstance(inner := root.get(key), dict | list):
            root = inner[0] if key == "graphs" and inner and isinstance(inner, list) else inner
            source.notes.extend(["Read the first graph only."] if key == "graphs" and len(inner) > 1 else [])
    if isinstance(root, list) and root and all(map(is_plain_list, root)):
        contents = contents_of(grid_of_rows(source, root, np.zeros(len(root), dtype=int)))
        source.found["format"] = "json"
        return contents
    nodes, edges = Records(source, "id"), Records(source)
    for is_edge, item, given in _items(source, root):
        fields = _fields(item, ("source", "target", "weight") if is_edge else ("id",))
        (edges if is_edge else nodes).add(getattr(item, "line", 0), beside(given, fields))
    about = root if isinstance(root, dict) else {}
    record = about["graph"].get("gcncore") if isinstance(about.get("graph"), dict) else None
    edge_table = edges.table() if edges.lines else Records(source, "source", "target").table()
    edge_table, node_table, key = _resolve(source, edge_table, nodes.table())
    directed = about["directed"] if isinstance(about.get("directed"), bool) else None
    roles = {"id": key, "partial": "nodes" not in about, **recorded_roles(record)}
    return Contents(edge_table, node_table, directed, roles)


def _parse(source: Source) -> Any:
    """The document, with the line on which each object opens. Its nesting and size are checked first."""
    text = as_json(source.text(), source.name)
    bare = re.sub(r'"(?:[^"\\\n]|\\.)*+"?', "", text).encode("ascii", "ignore")
    limits.RECORDS.check(bare.count(b"{") + bare.count(b"["), source.name)
    limits.VALUES.check(bare.count(b","), source.name)
    marks = np.frombuffer(bare.translate(None, bytes(set(range(256)) - set(b"{}[]\n"))), dtype=np.uint8)
    opens, closes = np.isin(marks, list(b"{[")), np.isin(marks, list(b"}]"))
    depth = np.cumsum(opens.astype(np.int8) - closes, dtype=np.int32)
    limits.NESTING.check(depth.max(initial=0), source.name)
    # At one depth, the k-th closing brace belongs to the k-th opening one. The hook is called as they close.
    first, last = np.flatnonzero(marks == ord("{")), np.flatnonzero(marks == ord("}"))
    lines = np.zeros(len(last), dtype=int)
    if len(first) == len(last):
        opening = first[np.argsort(depth[first], kind="stable")]
        lines[np.argsort(depth[last], kind="stable")] = (
            np.cumsum(marks == ord("\n"), dtype=np.int32)[opening] + 1
        )
    number = count()

    def located(pairs: list[tuple[str, Any]]) -> _Object:
        found = _Object(pairs)
        found.line = int(lines[next(number)])
        return found

    try:
        return json.loads(text, object_pairs_hook=located, parse_constant=str)
    except json.JSONDecodeError as error:
        raise source.error(
            f"The JSON is damaged at column {error.colno}: {error.msg}.", error.lineno
        ) from error


def _items(source: Source, root: Any) -> Iterator[tuple[bool, Any, dict[str, Any]]]:
    """(Whether it is an edge, the item, the fields that its place gives it) for each node and edge."""
    if isinstance(root, list):
        for item in root:
            if listed := _node_with_neighbours(item):
                node, neighbours = listed
                yield False, item, {}
                yield from ((True, [node, other], {}) for other in neighbours)
                continue
            wrapped = isinstance(item, dict) and isinstance(item.get("data"), dict)
            yield not wrapped or ("source" in item["data"] and "target" in item["data"]), item, {}
    elif not isinstance(root, dict):
        raise source.error("This JSON holds no graph. Give it lists called 'nodes' and 'edges'.")
    elif lists := words.called(
        root, ("edges", "links", "arcs", "relationships", "adjacency", "nodes", "vertices")
    ):
        yield from _node_link(source, root, lists)
    elif isinstance(root.get("children"), list):
        yield from _tree(root, count())
    elif all(isinstance(neighbours, dict) or is_plain_list(neighbours) for neighbours in root.values()):
        for node, neighbours in root.items():
            yield False, node, {}
            for other in neighbours:
                value = neighbours[other] if isinstance(neighbours, dict) else {}
                pair = [other, value] if not isinstance(other, list) else other
                yield True, [node, *pair], {}
    else:
        raise source.error("This JSON holds no graph. Give it lists called 'nodes' and 'edges'.")


def _node_with_neighbours(item: Any) -> tuple[Any, list[Any]] | None:
    """The id of an item such as {"name": "a", "imports": ["b", "c"]}, and the list, which is taken out."""
    if not isinstance(item, dict) or list not in map(type, item.values()):
        return None
    lists = [key for key, value in item.items() if isinstance(value, list)]
    keys = words.called(item, words.ID + words.NAME)
    if len(lists) > 1 or not keys or words.ends_among(item) or _has_object(item[lists[0]]):
        return None
    return item[keys[0]], item.pop(lists[0])


def _node_link(source: Source, root: Any, lists: list[str]) -> Iterator[tuple[bool, Any, dict[str, Any]]]:
    if wrong := [key for key in lists if not isinstance(root[key], dict | list)]:
        raise source.error(f"{wrong[0]!r} must be a list of items, not a single value.")
    for key in words.called(lists, ("nodes", "vertices"))[:1]:
        for node in root[key]:
            keyed = isinstance(root[key], dict)
            yield (False, root[key][node], {"id": node}) if keyed else (False, node, {})
    if lists[0] == "adjacency":
        ids = [as_text(node["id"]) for node in root["nodes"]]
        for node, neighbours in zip(ids, root["adjacency"], strict=True):
            for item in neighbours:
                if (other := as_text(item.pop("id"))) >= node or root.get("directed"):  # else listed twice
                    yield True, item, {"source": node, "target": other}
    elif words.plain(lists[0]) not in ("nodes", "vertices"):
        edges = root[lists[0]]
        yield from ((True, edge, {}) for edge in (edges.values() if isinstance(edges, dict) else edges))
    elif unread := [
        key for key, value in root.items() if key not in lists and isinstance(value, list) and value
    ]:
        raise source.error(
            f"There are nodes but no 'edges' or 'links'. If {unread[0]!r} holds them, rename it."
        )


def _tree(
    node: Any, numbers: Iterator[int], parent: Any = None
) -> Iterator[tuple[bool, Any, dict[str, Any]]]:
    children, key = node.pop("children", None) or [], node.pop("id", next(numbers))
    yield False, node, {"id": key}
    if parent is not None:
        yield True, [parent, key], {}
    for child in children:
        yield from _tree(child, numbers, key)


def _has_object(row: list[Any]) -> bool:
    return any(isinstance(cell, dict) for cell in row)


def _fields(item: Any, in_order: tuple[str, ...]) -> dict[str, Any]:
    """An item as flat fields. A list gives its values `in_order`, and may end in more fields."""
    if not isinstance(item, dict):
        values = item if isinstance(item, list) and (len(in_order) > 1 or _has_object(item)) else [item]
        listed = dict(zip(in_order, (value for value in values if not isinstance(value, dict)), strict=False))
        return beside(listed, _fields(values[-1], ())) if _has_object(values[-1:]) else listed
    if not any(isinstance(value, dict | list) for value in item.values()):
        return item
    if isinstance(item.get("data"), dict) and "id" not in item and "source" not in item:
        item = _from_cytoscape(item)
    fields: dict[str, Any] = {}
    inner: dict[str, Any] = {}
    for key, value in item.items():
        if isinstance(value, dict) and key in _WRAPPERS:
            inner |= _fields(value, ())
        elif key in ("pos", "position") and isinstance(value, dict | list):
            fields |= value if isinstance(value, dict) else dict(zip("xyz", value, strict=False))
        elif isinstance(value, list) and key in ("x", "feat", "feature", "features"):
            fields |= {f"{FEATURE}{number}": entry for number, entry in enumerate(value)}
        elif isinstance(value, dict) and key in ("source", "target"):  # d3 after it has run
            fields[key] = value.get("id", value.get("index"))
        else:
            fields[key] = value
    return beside(fields, inner)


def _from_cytoscape(element: dict[str, Any]) -> dict[str, Any]:
    """An element less the state of the display, with y pointing up."""
    kept = {key: value for key, value in element.items() if key not in _STATE and value != ""}
    if isinstance(place := kept.get("position"), dict) and isinstance(place.get("y"), int | float):
        place["y"] = -place["y"]
    if as_text(kept["data"].get("value")) == kept["data"].get("id"):
        kept["data"].pop("value", None)  # NetworkX repeats the id
    return kept


def _resolve(source: Source, edges: Table, nodes: Table) -> tuple[Table, Table, str]:
    """Find the nodes' key, and turn d3's links by position into links by key."""
    pair = words.ends_among(edges.columns)
    keys = [
        key for key in words.called(nodes.columns, words.ID + words.NAME) if not nodes.columns[key].null_count
    ]
    if not pair or not len(nodes):
        return edges, nodes, next(iter(keys), "id")
    ends = joined(*(edges.columns[end] for end in pair)).drop_null().unique()
    found = {key: int((find(ends, nodes.columns[key]) >= 0).sum()) for key in keys}
    key = max(keys, key=found.__getitem__, default="")
    positions = cells_of(np.arange(len(nodes)))
    by_position = found.get(key, -1) < len(ends) and (find(ends, positions) >= 0).all()
    if by_position and (not key or len(nodes.columns[key].unique()) < len(nodes)):
        given = {name: cells for name, cells in nodes.columns.items() if cells.null_count < len(nodes)}
        nodes, key = replace(nodes, columns=beside({"id": positions}, given)), "id"
    elif by_position:
        source.notes.append("The links give positions in the list of nodes, counted from 0.")
        named = {end: pick(nodes.columns[key], find(edges.columns[end], positions)) for end in pair}
        edges = replace(edges, columns={**edges.columns, **named})
    filled = {
        name: cells for name, cells in nodes.columns.items() if name != "id" or cells.null_count < len(nodes)
    }
    return edges, replace(nodes, columns=filled or nodes.columns), key
