"""The table of formats, and how a file's format is found."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from gcncore import limits
from gcncore.io import graphml, tabular
from gcncore.io.source import Source
from gcncore.io.table import Contents
from gcncore.words import look_up


@dataclass(frozen=True)
class Format:
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[Source], Contents]
    opening: str = ""
    """A pattern for the start of the text. It counts for more than the suffix."""
    limit: limits.Limit = limits.UNPACKED_BYTES


FORMATS = {
    "edge-list": Format("Edge list", (".csv", ".tsv", ".txt", ".edges", ".edgelist"), tabular.read_table),
    "matrix": Format("Adjacency matrix", (), tabular.read_table),
    "adjacency-list": Format("Adjacency list", (".adjlist",), tabular.read_table),
    "points": Format("Table of points", (), tabular.read_table),
    "graphml": Format("GraphML", (".graphml",), graphml.read_graphml, r"(?=<).*<(\w+:)?graphml\b"),
}


def format_of(source: Source) -> str:
    if source.options.format is not None:
        look_up(FORMATS, source.options.format, "format")
        return source.options.format
    start = source.data[:8192].decode(source.encoding, "ignore").lstrip("\ufeff \t\r\n")
    by_content = (
        name for name, each in FORMATS.items() if each.opening and re.match(each.opening, start, re.I | re.S)
    )
    return next(by_content, "edge-list")
