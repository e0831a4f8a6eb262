"""The table of formats, and how a file's format is found."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from gcncore import limits
from gcncore.io.archives import zip_kind
from gcncore.io.dot import read_dot
from gcncore.io.gexf import read_gexf
from gcncore.io.gml import read_gml
from gcncore.io.graphml import read_graphml
from gcncore.io.json_graphs import read_json
from gcncore.io.matrix_market import read_matrix_market
from gcncore.io.numeric import read_mat, read_npz
from gcncore.io.pajek import read_pajek
from gcncore.io.source import Source, tidied
from gcncore.io.table import Contents
from gcncore.io.tabular import SHAPES, read_sif, read_table
from gcncore.io.workbooks import read_workbook
from gcncore.limits import slow_format
from gcncore.words import look_up


@dataclass(frozen=True)
class Format:
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[Source], Contents]
    opening: str | bytes = ""
    """A pattern for the start of the text, or the first bytes. It counts for more than the suffix."""
    limit: limits.Limit = limits.UNPACKED_BYTES


_COMMENTS = r"(?:\s|[#%][^\n]*|//[^\n]*|/\*.*?\*/)*+"
_GML = _COMMENTS + r'(?:\w+\s+(?:"[^"]*"|[\d.]+)\s+){0,9}graph\s*\['
_DOT = _COMMENTS + r'(strict\s+)?(di)?graph\b\s*("[^"]*"|[\w.]+)?' + _COMMENTS + r"\{"
_PAJEK = _COMMENTS + r"\*(network|vertices)\b"
_JSON = r"""\{\s*("[^"]*"|'[^']*'|\d+)\s*:|\[\s*[\[{(]"""
_XML_BYTES = slow_format(200, "XML")

FORMATS = {
    "edge-list": Format("Edge list", (".csv", ".tsv", ".txt", ".edges", ".edgelist", ".konect"), read_table),
    "matrix": Format("Adjacency matrix", (), read_table),
    "adjacency-list": Format("Adjacency list", (".adjlist",), read_table),
    "points": Format("Table of points", (), read_table),
    "xlsx": Format("Workbook", (".xlsx", ".xlsm", ".xls", ".ods"), read_workbook, b"\xd0\xcf\x11\xe0"),
    "graphml": Format("GraphML", (".graphml", ".xml"), read_graphml, r"(?=<).*[<:]graphml[\s>]", _XML_BYTES),
    "gexf": Format("GEXF", (".gexf",), read_gexf, r"(?=<).*<gexf[\s>]", _XML_BYTES),
    "gml": Format("GML", (".gml",), read_gml, _GML, slow_format(100, "GML")),
    "pajek": Format("Pajek", (".net", ".paj"), read_pajek, _PAJEK, slow_format(50, "Pajek")),
    "matrix-market": Format("Matrix Market", (".mtx", ".mm"), read_matrix_market, r"%+\s*matrixmarket"),
    "dot": Format("DOT", (".dot", ".gv"), read_dot, _DOT, slow_format(50, "DOT")),
    "json": Format("JSON", (".json", ".cyjs"), read_json, _JSON, slow_format(100, "JSON")),
    "sif": Format("SIF", (".sif",), read_sif),
    "mat": Format("MATLAB", (".mat",), read_mat, b"MATLAB "),
    "npz": Format("NumPy", (".npz", ".npy"), read_npz, b"\x93NUMPY"),
}
GRAPH_SUFFIXES = tuple(
    suffix for name, each in FORMATS.items() if name not in SHAPES for suffix in each.suffixes
)
SUFFIXES = (
    *(suffix for each in FORMATS.values() for suffix in each.suffixes),
    ".gz",
    ".bz2",
    ".xz",
    ".tar",
    ".tgz",
    ".zip",
)


def binary_format(source: Source) -> str | None:
    magic = {name: each.opening for name, each in FORMATS.items() if isinstance(each.opening, bytes)}
    starts = (name for name, opening in magic.items() if source.data.startswith(opening))
    return zip_kind(source) or next((name for name in starts if b"\0" in source.data[:1024]), None)


def format_of(source: Source) -> str:
    """The format that is asked for, or else what the content says, or else the suffix."""
    asked, binary = source.options.format, binary_format(source)
    if asked is not None:
        look_up(FORMATS, asked, "format")
        return "xlsx" if binary == "xlsx" and asked in SHAPES else asked
    if binary or (source.suffix == ".mat" and b"\0" in source.data[:20]):  # version 4 has no mark
        return binary or "mat"
    start = tidied(source.data[:16384].decode(source.encoding, "ignore")).lstrip()
    for name, each in FORMATS.items():
        if isinstance(each.opening, str) and each.opening and re.match(each.opening, start, re.I | re.S):
            return name
    by_suffix = next((name for name, each in FORMATS.items() if source.suffix in each.suffixes), "edge-list")
    if re.match(r"(?i)<(\?xml|!doctype|html)", start) and source.suffix not in (".graphml", ".gexf"):
        raise source.error(
            "This is a web page, or XML other than GraphML and GEXF. Export the graph as one of those."
        )
    if source.suffix == ".tgf":  # its list of nodes would pass for edges
        raise source.error("Trivial Graph Format is not read. Export the graph as GraphML or GML.")
    # Edge lists and matrices are also saved under these names.
    loose = source.suffix in (".net", ".mat", ".xls", ".mtx")
    return (
        "edge-list" if loose and not re.match(r"\d+\s+(\d+)\s+\d+\s*\n\d+\s+\d+\s*\n", start) else by_suffix
    )
