"""`gcncore depth GRAPH`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict, replace

from gcncore.cli.arguments import add_graph_arguments, input_files, open_workspace
from gcncore.cli.outputs import check_output
from gcncore.cli.terminal import add_json_argument, aligned, percent, report, showing_progress, tell
from gcncore.cli.training import add_training_arguments, device_facts, naming_label_flags, training_config
from gcncore.learning.config import MODELS
from gcncore.learning.splits import PARTS
from gcncore.learning.sweep import SweepRow
from gcncore.learning.task import make_task
from gcncore.words import counted
from gcncore.workspace import save_workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--depths", type=_depths, default="2,4,8", metavar="N,N,N", help="(default 2,4,8)")
    add_training_arguments(parser, seeds=5, without=["depth"])
    add_graph_arguments(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT.gcn", help="save the graph and the sweep as a workspace"
    )
    add_json_argument(parser)


def run(arguments: Namespace) -> None:
    config = training_config(arguments)
    if arguments.output is not None:
        check_output(arguments.output, ["gcn"], input_files(arguments))
    workspace = open_workspace(arguments)
    with naming_label_flags():
        task = make_task(workspace.graph, config)
    device = device_facts(arguments.device)
    from gcncore.nn import depth_sweep

    with showing_progress() as progress:
        sweep = depth_sweep(
            workspace.graph,
            config,
            arguments.depths,
            arguments.seeds,
            None,
            arguments.device,
            progress=progress,
        )
    settings = asdict(config.resolved()) | {"depth": None}
    result = {"rows": [asdict(row) for row in sweep.rows], "points": [asdict(each) for each in sweep.points]}
    about = {"majority_accuracy": task.majority_accuracy, "config": settings, "notes": task.notes}
    title = f"{MODELS[config.model].title} on {sweep.device}, {counted(arguments.seeds, 'seed')} a depth."
    table = aligned([("Depth", *map(str.capitalize, PARTS)), *map(_cells, sweep.rows)])
    if arguments.output is not None:
        save_workspace(replace(workspace, sweeps=(*workspace.sweeps, sweep)), arguments.output)
        tell(f"Wrote {arguments.output}")
    report(arguments, result | device | about, [title, *task.notes, "", *table])


def _depths(text: str) -> list[int]:
    try:
        return [int(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise ArgumentTypeError(f"give whole numbers such as 2,4,8, not {text!r}") from None


def _cells(row: SweepRow) -> list[object]:
    spreads = {part: getattr(row, f"{part}_spread") if row.seeds > 1 else None for part in PARTS}
    return [row.depth, *(percent(getattr(row, f"{part}_accuracy"), spreads[part]) for part in PARTS)]
