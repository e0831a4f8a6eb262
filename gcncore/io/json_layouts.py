"""What is nearly JSON as JSON, and the objects that hold a table as its rows."""

import json
import re
from typing import Any

from gcncore.io import vocabulary as words
from gcncore.limits import RECORDS, slow_format

_PYTHON_BYTES = slow_format(10, "what Python prints")
_PYTHON = {"(": "[", ")": "]", "True": "true", "False": "false", "None": "null"}
_PYTHON_TOKEN = re.compile(
    r""""(?:[^"\\\n]|\\.)*+"?|'((?:[^'\\\n]|\\.)*+)'?|[()]|True|False|None|(?<!\d)\d++(?=:)"""
)


def as_json(text: str, file: str) -> str:
    """An object a line as one list, and what Python prints with JSON's brackets and quotes.

    >>> as_json("{0: [('a', None)]}", "Pasted text")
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


def unwrapped(root: dict[str, Any], file: str) -> Any:
    """The rows of a table or a matrix, or a graph that stands under some key, or else the object itself."""
    if isinstance(root.get("edge_index"), list) and len(root["edge_index"]) == 2:
        return {"edges": _transposed(root["edge_index"], file)}
    for key in words.called(root, ("matrix", "adjacency", "adjacencymatrix"))[:1]:
        labels = [root[name] for name in words.called(root, ("nodes", "labels", "names", "ids"))[:1]]
        if isinstance(root[key], list) and any(root[key]) and all(map(is_plain_list, [*labels, *root[key]])):
            return [*labels, *root[key]]
    graphs = [
        value for value in root.values() if isinstance(value, dict) and isinstance(value.get("nodes"), list)
    ]
    return graphs[0] if len(graphs) == 1 and "nodes" not in root else _from_pandas(root, file)


def is_plain_list(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, dict) for cell in value)


def _from_pandas(root: dict[str, Any], file: str) -> Any:
    """The layouts of `to_json` and `to_dict`. They are no dictionary of neighbours: no key is a node too."""
    values = list(root.values())
    if isinstance(root.get("data"), list) and ("schema" in root or isinstance(root.get("columns"), list)):
        return root["data"] if "schema" in root else [root["columns"], *root["data"]]
    if not values or not all(isinstance(value, dict | list) for value in values):
        return root
    if all(isinstance(value, dict) and words.ends_among(list(value)[:5]) for value in values[:50]):
        return values if root.keys().isdisjoint(values[0]) else root
    if (
        words.ends_among(list(root)[:5])
        and len({tuple(value) if isinstance(value, dict) else len(value) for value in values}) == 1
        and not any(isinstance(cell, str) and cell in root for cell in values[0])
    ):
        return [
            list(root),
            *_transposed([each.values() if isinstance(each, dict) else each for each in values], file),
        ]
    return root


def _transposed(columns: list[Any], file: str) -> list[list[Any]]:
    RECORDS.check(len(columns[0]), file)
    return list(map(list, zip(*columns, strict=True)))
