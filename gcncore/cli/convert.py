"""`gcncore convert GRAPH OUT`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from gcncore.cli.arguments import add_graph_arguments, input_files, open_workspace
from gcncore.cli.outputs import check_output
from gcncore.cli.terminal import add_json_argument, report
from gcncore.io.writers import NODE_TABLE
from gcncore.io.writing import WRITERS, write_graph
from gcncore.workspace import save_workspace

_FORMATS = (*WRITERS, "gcn")


def add_arguments(parser: ArgumentParser) -> None:
    add_graph_arguments(parser)
    parser.add_argument("output", metavar="OUT", help=f"the file to write: .{', .'.join(_FORMATS)}")
    add_json_argument(parser)


def run(arguments: Namespace) -> None:
    path, inputs = Path(arguments.output), input_files(arguments)
    format = check_output(arguments.output, _FORMATS, inputs)
    if format == "csv":
        check_output(path.with_name(path.stem + NODE_TABLE), _FORMATS, inputs)
    workspace = open_workspace(arguments)
    if format == "gcn":
        save_workspace(workspace, path)
    files = [str(file) for file in ([path] if format == "gcn" else write_graph(workspace.graph, path))]
    graph = workspace.graph
    result = {"files": files, "nodes": graph.node_count, "edges": graph.edge_count, "notes": graph.notes}
    report(arguments, result, (f"Wrote {file}" for file in files))
