"""JSON from d3, NetworkX, Cytoscape, graphology, vis.js and pandas, and plain dictionaries of neighbours."""

import json
import re
from collections.abc import Iterator
from itertools import count
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from gcncore.common import limits
from gcncore.common import vocabulary as words
from gcncore.graph.columns import as_text
from gcncore.io.cells import texts
from gcncore.io.contents import FEATURE, Contents, Grid, Records, beside, grid_of_rows, recorded_roles
from gcncore.io.source import Source

_NO_GRAPH = "This JSON holds no graph. Give it lists called 'nodes' and 'edges'."
_LISTS = ("edges", "links", "arcs", "relationships", "adjacency", "nodes", "vertices")
_WRAPPERS = ("data", "attributes", "metadata", "properties")
_FEATURES = ("x", "feat", "feature", "features", "nodefeatures")
_STATE = ("group", "removed", "selected", "selectable", "locked", "grabbable", "grabbed", "pannable")
_Items = Iterator[tuple[bool, Any, dict[str, Any]]]
"""(Whether it is an edge, the item, the fields that its place gives it) for each node and edge."""
_PYTHON_BYTES = limits.slow_format(10, "what Python prints")
_PYTHON = {"(": "[", ")": "]", "True": "true", "False": "false", "None": "null"}
_PYTHON_TOKEN = re.compile(
    r""""(?:[^"\\\n]|\\.)*+"?|'((?:[^'\\\n]|\\.)*+)'?|[()]|True|False|None|(?<!\d)\d++(?=:)"""
)


class _Object(dict[str, Any]):
    __slots__ = ("line",)
    line: int


def parse_json(source: Source) -> Contents | Grid:
    """Nodes and edges, or a grid if the document is rows of plain values."""
    root = _parse(source)
    if isinstance(root, dict):
        root = _unwrapped(root, source.name)
    for key in ("graphs", "graph", "elements"):
        if isinstance(root, dict) and "nodes" not in root and isinstance(inner := root.get(key), dict | list):
            root = inner[0] if key == "graphs" and inner and isinstance(inner, list) else inner
            source.notes.extend(["Read the first graph only."] if key == "graphs" and len(inner) > 1 else [])
    if isinstance(root, list) and root and all(map(_is_plain_list, root)):
        return grid_of_rows(source, root, np.zeros(len(root), dtype=int))
    nodes, edges = Records(source, "id"), Records(source)
    for is_edge, item, given in _items(source, root):
        fields = _fields(item, ("source", "target", "weight") if is_edge else ("id",))
        (edges if is_edge else nodes).add(getattr(item, "line", 0), beside(given, fields))
    about = root if isinstance(root, dict) else {}
    record = about["graph"].get("gcncore") if isinstance(about.get("graph"), dict) else None
    edge_table = edges.table() if edges.lines else Records(source, "source", "target").table()
    directed = about["directed"] if isinstance(about.get("directed"), bool) else None
    roles = {"partial": "nodes" not in about, **recorded_roles(record)}
    return Contents(edge_table, nodes.table(), directed, roles)


def parse_node_json(source: Source) -> Grid:
    """A node table from {id: a list, a value or a record}, a list of records, or pandas' columns."""
    root, stem = _parse(source), PurePosixPath(source.name).stem
    if isinstance(root, dict) and (listed := words.called(root, ("nodes", "data"))):
        root = root[listed[0]] if isinstance(root[listed[0]], list) and "columns" not in root else root
    if isinstance(root, dict) and (isinstance(root.get("columns"), list) and "data" in root):
        rows = [root["columns"], *root["data"]]
    elif isinstance(root, dict) and words.called(root, words.ID) and all(map(_is_plain_list, root.values())):
        rows = [list(root), *_transposed(list(root.values()), source.name)]
    elif isinstance(root, dict | list) and root:
        records, of_classes = Records(source), re.search("(?i)class|label|target", stem)
        for key, item in root.items() if isinstance(root, dict) else enumerate(root):
            name = "class" if of_classes else "features" if isinstance(item, list) else stem
            fields = item if isinstance(item, dict) else {name: item}
            keyed = isinstance(root, dict) or not isinstance(item, dict)
            records.add(0, beside({"id": key}, fields) if keyed else fields)
        columns = records.table().columns
        rows = [list(columns), *_transposed([texts(cells) for cells in columns.values()], source.name)]
    else:
        raise source.error('This JSON holds no node table. Give it the form {"id": [0.5, 1], …}.')
    return grid_of_rows(source, rows, np.zeros(len(rows), dtype=int))


def _parse(source: Source) -> Any:
    """The document, with the line on which each object opens. Its nesting and size are checked first."""
    text = _as_json(source.text(), source.name)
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
        breaks = np.cumsum(marks == ord("\n"), dtype=np.int32)
        lines[np.argsort(depth[last], kind="stable")] = breaks[opening] + 1
    number = count()

    def located(pairs: list[tuple[str, Any]]) -> _Object:
        found = _Object(pairs)
        found.line = int(lines[next(number)])
        return found

    try:
        return json.loads(text, object_pairs_hook=located, parse_constant=str)
    except json.JSONDecodeError as error:
        problem = f"The JSON is damaged at column {error.colno}: {error.msg}."
        raise source.error(problem, error.lineno) from error


def _items(source: Source, root: Any) -> _Items:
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
        raise source.error(_NO_GRAPH)
    elif lists := words.called(root, _LISTS):
        yield from _node_link(source, root, lists)
    elif isinstance(root.get("children"), list):
        yield from _tree(root, count())
    elif all(isinstance(neighbours, dict) or _is_plain_list(neighbours) for neighbours in root.values()):
        for node, neighbours in root.items():
            yield False, node, {}
            for other in neighbours:
                value = neighbours[other] if isinstance(neighbours, dict) else {}
                pair = [other, value] if not isinstance(other, list) else other
                yield True, [node, *pair], {}
    else:
        raise source.error(_NO_GRAPH)


def _node_with_neighbours(item: Any) -> tuple[Any, list[Any]] | None:
    """The id of an item such as {"name": "a", "imports": ["b", "c"]}, and the list, which is taken out."""
    if not isinstance(item, dict) or list not in map(type, item.values()):
        return None
    lists = [key for key, value in item.items() if isinstance(value, list)]
    keys = words.called(item, words.ID + words.NAME)
    if len(lists) > 1 or not keys or words.endpoints_among(item) or not _is_plain_list(item[lists[0]]):
        return None
    return item[keys[0]], item.pop(lists[0])


def _node_link(source: Source, root: Any, lists: list[str]) -> _Items:
    if wrong := [key for key in lists if not isinstance(root[key], dict | list)]:
        raise source.error(f"{wrong[0]!r} must be a list of items, not a single value.")
    yield from _listed_nodes(source, root)
    if lists[0] == "adjacency":
        ids = [as_text(node["id"]) for node in root["nodes"]]
        for node, neighbours in zip(ids, root["adjacency"], strict=True):
            for item in neighbours:
                if (other := as_text(item.pop("id"))) >= node or root.get("directed"):  # else listed twice
                    yield True, item, {"source": node, "target": other}
    elif words.plain(lists[0]) not in ("nodes", "vertices"):
        edges = root[lists[0]]
        yield from ((True, edge, {}) for edge in (edges.values() if isinstance(edges, dict) else edges))
    elif unread := [key for key in root if key not in lists and isinstance(root[key], list) and root[key]]:
        raise source.error(
            f"There are nodes but no 'edges' or 'links'. If {unread[0]!r} holds them, rename it."
        )


def _listed_nodes(source: Source, root: Any) -> _Items:
    """Labels and features may stand under keys of their own, by id or in the order of the list of nodes."""
    apart = {key: root[key] for key in words.called(root, words.TARGET + _FEATURES)}
    by_id = {key: values for key, values in apart.items() if isinstance(values, dict)}
    listed = [root[key] for key in words.called(root, ("nodes", "vertices"))]
    nodes = listed[0] if listed else {node: {} for values in by_id.values() for node in values}
    in_order = {key: values for key, values in apart.items() if isinstance(values, list) and values}
    for key in [key for key, values in in_order.items() if not listed or len(values) != len(nodes)]:
        source.note(f"Did not use {key!r}: it needs a list of 'nodes' of its length, or ids as its keys.")
        del in_order[key]
    for row, node in enumerate(nodes):
        item, given = (nodes[node], {"id": node}) if isinstance(nodes, dict) else (node, {})
        values = {key: each[row] for key, each in in_order.items()}
        if by_id:
            own = given or _fields(item, ("id",))
            name = next((as_text(own[key]) for key in words.called(own, words.ID + words.NAME)), str(row))
            values |= {key: each[name] for key, each in by_id.items() if name in each}
        yield False, item, given | _fields(values, ()) if values else given


def _tree(node: Any, numbers: Iterator[int], parent: Any = None) -> _Items:
    children, key = node.pop("children", None) or [], node.pop("id", next(numbers))
    yield False, node, {"id": key}
    if parent is not None:
        yield True, [parent, key], {}
    for child in children:
        yield from _tree(child, numbers, key)


def _fields(item: Any, in_order: tuple[str, ...]) -> dict[str, Any]:
    """An item as flat fields. A list gives its values `in_order`, and may end in more fields."""
    if not isinstance(item, dict):
        values = (
            item if isinstance(item, list) and (len(in_order) > 1 or not _is_plain_list(item)) else [item]
        )
        listed = dict(zip(in_order, (value for value in values if not isinstance(value, dict)), strict=False))
        return listed if _is_plain_list(values[-1:]) else beside(listed, _fields(values[-1], ()))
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
        elif isinstance(value, list) and words.plain(key) in _FEATURES:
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


def _as_json(text: str, file: str) -> str:
    """An object a line as one list, and what Python prints with JSON's brackets and quotes.

    >>> _as_json("{0: [('a', None)]}", "Pasted text")
    '{"0": [["a", null]]}'
    """
    if re.match(r"\s*+\{.*\}[ \t]*\n\s*\{", text[:10_000]):
        return "[" + re.sub(r"\}(?=[ \t]*+\n\s*+\{)", "},", text) + "]"
    if not re.match(r"""[^"]*?[(']|\s*\{\s*\d""", text[:1000]):
        return text
    _PYTHON_BYTES.check(len(text), file)

    def translated(token: re.Match[str]) -> str:
        if token[0] in _PYTHON or token[0][0] == '"':
            return _PYTHON.get(token[0], token[0])
        return json.dumps(token[0] if token[1] is None else token[1].replace("\\'", "'"), ensure_ascii=False)

    return _PYTHON_TOKEN.sub(translated, text)


def _unwrapped(root: dict[str, Any], file: str) -> Any:
    """The rows of a table or a matrix, or a graph that stands under some key, or else the object itself."""
    if isinstance(root.get("edge_index"), list) and len(root["edge_index"]) == 2:
        sizes = [len(root[key]) for key in ("x", "y") if isinstance(root.get(key), list)]
        numbered = {"nodes": list(range(sizes[0]))} if sizes else {}
        return numbered | root | {"edges": _transposed(root["edge_index"], file)}
    for key in words.called(root, ("matrix", "adjacency", "adjacencymatrix"))[:1]:
        labels = [root[name] for name in words.called(root, ("nodes", "labels", "names", "ids"))[:1]]
        if isinstance(root[key], list) and any(root[key]) and all(map(_is_plain_list, [*labels, *root[key]])):
            return [*labels, *root[key]]
    objects = (value for value in root.values() if isinstance(value, dict))
    graphs = [value for value in objects if isinstance(value.get("nodes"), list)]
    return graphs[0] if len(graphs) == 1 and "nodes" not in root else _from_pandas(root, file)


def _is_plain_list(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, dict) for cell in value)


def _from_pandas(root: dict[str, Any], file: str) -> Any:
    """The layouts of `to_json` and `to_dict`. They are no dictionary of neighbours: no key is a node too."""
    values = list(root.values())
    if isinstance(root.get("data"), list) and ("schema" in root or isinstance(root.get("columns"), list)):
        return root["data"] if "schema" in root else [root["columns"], *root["data"]]
    if not values or not all(isinstance(value, dict | list) for value in values):
        return root
    if all(isinstance(value, dict) and words.endpoints_among(list(value)[:5]) for value in values[:50]):
        return values if root.keys().isdisjoint(values[0]) else root
    if (
        words.endpoints_among(list(root)[:5])
        and len({tuple(value) if isinstance(value, dict) else len(value) for value in values}) == 1
        and not any(isinstance(cell, str) and cell in root for cell in values[0])
    ):
        columns = [each.values() if isinstance(each, dict) else each for each in values]
        return [list(root), *_transposed(columns, file)]
    return root


def _transposed(columns: list[Any], file: str) -> list[list[Any]]:
    limits.RECORDS.check(len(columns[0]), file)
    return list(map(list, zip(*columns, strict=True)))
