"""Reading a graph from a file, an upload or pasted text."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePosixPath

from gcncore import limits
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.io.assembly import assemble
from gcncore.io.delimited import read_grid
from gcncore.io.formats import FORMATS, format_of
from gcncore.io.options import Import, ReadError, ReadOptions, Understood, Upload
from gcncore.io.source import Source

__all__ = ["Import", "ReadError", "ReadOptions", "Understood", "Upload", "import_graph", "load", "read_graph"]


def read_graph(
    path: str | PathLike[str],
    nodes: str | PathLike[str] | None = None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    source: str | None = None,
    target: str | None = None,
    weight: str | None = None,
    id: str | None = None,
    name: str | None = None,
    label: str | None = None,
    features: Sequence[str] | None = None,
    position: Sequence[str] | None = None,
    directions: str = "max",
    repeats: str = "max",
    weights: str = "as-given",
    skip_bad_rows: bool = False,
    largest_component: bool = False,
    neighbors: int | None = None,
) -> Graph:
    """The graph in a file, with the node table `nodes` joined by id. Its `notes` list every change.

    None means "work it out", and "" or () "there is no such column". docs/formats.md explains each keyword.
    Without `nodes`, the node table that `write_graph` put beside a CSV file is read too.
    """
    options = ReadOptions(**{key: value for key, value in locals().items() if key not in ("path", "nodes")})
    if nodes is None and (beside := Path(path).parent / f"{Path(path).stem}.nodes.csv").is_file():
        nodes = beside if Path(path).suffix.lower() == ".csv" else None
    return import_graph(load(path), load(nodes) if nodes else None, options).graph


def load(path: str | PathLike[str]) -> Upload:
    """A file on disk as an upload."""
    path = Path(path)
    try:
        limits.FILE_BYTES.check(path.stat().st_size, path.name)
        with path.open("rb") as file:  # a pipe has no size
            return Upload(path.name, file.read(path.stat().st_size or limits.FILE_BYTES.most + 1))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name.") from error


def import_graph(file: Upload, nodes: Upload | None = None, options: ReadOptions | None = None) -> Import:
    """A graph and how it was understood. Every failure is a `ReadError`."""
    source = Source(file.name, file.data, options or ReadOptions())
    try:
        graph = _read(source, nodes)
    except InputError as error:
        failure = error if isinstance(error, ReadError) else ReadError(str(error))
        failure.understood = Understood(**source.found) if source.found else None
        raise failure from error.__cause__
    graph = replace(
        graph, title=PurePosixPath(file.name).stem or "Graph", notes=tuple(dict.fromkeys(source.notes))
    )
    return Import(graph, Understood(**source.found))


def _read(source: Source, nodes: Upload | None) -> Graph:
    name = source.found["format"] = format_of(source)
    contents = FORMATS[name].read(source)
    return assemble(source, contents, nodes and read_grid(source.for_nodes(nodes.name, nodes.data)))
