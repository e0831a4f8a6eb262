"""Reading a graph from a file, an upload or pasted text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from os.path import isfile
from pathlib import Path, PurePosixPath

from gcncore import limits
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.io.archives import unpack
from gcncore.io.assembly import assemble
from gcncore.io.cells import share_memory_with_numpy
from gcncore.io.delimited import read_grid
from gcncore.io.formats import FORMATS, GRAPH_SUFFIXES, binary_format, format_of
from gcncore.io.options import Import, ReadError, ReadOptions, Understood, Upload
from gcncore.io.source import Source
from gcncore.io.workbooks import read_node_sheet
from gcncore.io.writers import NODE_TABLE
from gcncore.progress import Progress, silent

__all__ = ["Import", "ReadError", "ReadOptions", "Understood", "Upload", "import_graph", "load", "read_graph"]

_READ_AT_ONCE = limits.MB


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
    progress: Progress = silent,
) -> Graph:
    """The graph in a file, with the node table `nodes` joined by id. Its `notes` list every change.

    None means "work it out", and "" or () "there is no such column". docs/formats.md explains each keyword.
    Without `nodes`, the node table that `write_graph` put beside a CSV file is read too.
    """
    given = {key: value for key, value in locals().items() if key not in ("path", "nodes", "progress")}
    return import_files(path, nodes, ReadOptions(**given), progress).graph


def files_of(path: str | PathLike[str], nodes: str | PathLike[str] | None) -> list[Path]:
    """The graph's file and its node table: `nodes`, or the one that `write_graph` put beside a CSV file."""
    path = Path(path)
    if nodes is not None:
        return [path, Path(nodes)] if nodes else [path]
    beside = path.parent / (path.stem + NODE_TABLE)
    # Unlike Path.is_file, this answers for a name that is too long.
    return [path, beside] if path.suffix.lower() == ".csv" and isfile(beside) else [path]  # noqa: PTH113


def import_files(
    path: str | PathLike[str],
    nodes: str | PathLike[str] | None,
    options: ReadOptions,
    progress: Progress = silent,
) -> Import:
    file, *tables = map(load, files_of(path, nodes))
    result = import_graph(file, tables[0] if tables else None, options, progress)
    if not tables or nodes is not None:
        return result
    notes = (f"Took {tables[0].name} as the node table.", *result.graph.notes)
    return replace(result, graph=replace(result.graph, notes=notes))


def load(path: str | PathLike[str]) -> Upload:
    """A file on disk as an upload."""
    path = Path(path)
    try:
        limits.FILE_BYTES.check(path.stat().st_size, path.name)
        with path.open("rb") as file:  # a pipe has no size
            return Upload(path.name, file.read(path.stat().st_size or limits.FILE_BYTES.most + 1))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name.") from error


def import_graph(
    file: Upload, nodes: Upload | None = None, options: ReadOptions | None = None, progress: Progress = silent
) -> Import:
    """A graph and how it was understood. Every failure is a `ReadError`."""
    source = Source(file.name, file.data, options or ReadOptions())
    stages = _read(source, source.for_nodes(nodes.name, nodes.data) if nodes else None)
    while True:
        try:
            with _blaming(source):
                stage = next(stages)
        except ReadError as error:
            error.understood = Understood(**source.found) if source.found else None
            raise
        if isinstance(stage, Graph):
            return Import(stage, Understood(**source.found))
        if len(file.data) > _READ_AT_ONCE:
            progress(*stage)


def _read(packed: Source, nodes: Source | None) -> Iterator[tuple[float, str] | Graph]:
    """Yields its progress and then the graph, so that a stop is not taken for a fault in the file."""
    yield 0, "Finding the format"
    source, packed_nodes = unpack(packed, GRAPH_SUFFIXES)
    if not source.data or source.data.isspace():
        raise source.error("The file is empty. Give it an edge a line, such as 'a,b'.")
    name = source.found["format"] = format_of(source)
    FORMATS[name].limit.check(len(source.data), source.name)
    if len(source.data) > 50 * limits.MB:
        share_memory_with_numpy()
    yield 0.1, "Reading the file"
    contents = FORMATS[name].read(source)
    if nodes and (packed_nodes or contents.node_grid):
        source.notes.append(f"Took {nodes.name} as the node table instead.")
    if nodes := nodes or packed_nodes:
        with _blaming(nodes):
            nodes = unpack(nodes, ())[0]
            grid = (
                read_node_sheet(nodes)
                if binary_format(nodes) == "xlsx"
                else read_grid(nodes, one_column=True)
            )
        contents = replace(contents, node_grid=grid)
    title = PurePosixPath(re.sub(r"(?i)(\.tar)?\.(gz|bz2|xz)$", "", packed.name)).stem
    yield 0.5, "Building the graph"
    yield assemble(source, contents, title or "Graph")


@contextmanager
def _blaming(source: Source) -> Iterator[None]:
    """On a damaged file, the libraries that unpack and parse it raise errors of every kind."""
    try:
        yield
    except ReadError:
        raise
    except InputError as error:
        raise ReadError(str(error)) from error
    except MemoryError as error:
        problem = "The content is too large: it passes the limit of memory or cells. Use a smaller part."
        raise source.error(problem) from error
    except ImportError:
        raise
    except Exception as error:
        cause = str(error)[:200] or type(error).__name__
        raise source.error(
            f"The file is damaged, or not in the format expected ({cause}). Save it again."
        ) from error
