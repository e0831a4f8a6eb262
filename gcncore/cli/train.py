"""`gcncore train GRAPH`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from gcncore.cli.arguments import add_graph_arguments, input_files, open_workspace
from gcncore.cli.outputs import add_force_argument, add_to_workspace, check_output, saved_workspace
from gcncore.cli.scores import metric_facts, score_lines
from gcncore.cli.terminal import add_json_argument, remark, report, showing_progress, tell
from gcncore.cli.training import (
    add_training_arguments,
    device_facts,
    naming_label_flags,
    training_config,
)
from gcncore.common.messages import Progress, counted
from gcncore.experiments.grid import Job, perform, plan
from gcncore.experiments.sweep import Sweep, SweepPoint
from gcncore.graph import Graph
from gcncore.io.atomic import write_atomically
from gcncore.io.writing import node_table
from gcncore.models.catalog import MODELS
from gcncore.models.config import TrainConfig
from gcncore.models.run import Run, prediction_columns
from gcncore.tasks.config import COMMUNITIES
from gcncore.tasks.task import Task, make_task


def add_arguments(parser: ArgumentParser) -> None:
    add_training_arguments(parser, seeds=1)
    add_graph_arguments(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT.gcn", help="add the runs to this workspace, or make it"
    )
    parser.add_argument(
        "--predictions", metavar="FILE", help="write the first seed's predictions to a .csv or .xlsx file"
    )
    add_force_argument(parser)
    add_json_argument(parser)


def run(arguments: Namespace) -> None:
    config, saving = training_config(arguments), arguments.output is not None
    if saving:
        check_output(arguments.output, ["gcn"], input_files(arguments))
    if arguments.predictions is not None:
        format = check_output(arguments.predictions, ["csv", "xlsx"], input_files(arguments))
    workspace = open_workspace(arguments)
    graph, config = workspace.graph, config.resolved(workspace.graph)
    if saving:
        saved_workspace(graph, arguments)
    with naming_label_flags():
        task = make_task(graph, config)
    device = device_facts(arguments.device)
    if not arguments.json:
        report(arguments, {}, task.notes)
    points, details, kept = list[SweepPoint](), [], []
    for trained in _runs(graph, task, config, arguments):
        if arguments.predictions is not None and not points:
            columns = prediction_columns(trained, trained.predictions, trained.probabilities, graph)
            write_atomically(arguments.predictions, node_table(graph, columns, format))
            tell(f"Wrote {arguments.predictions}")
        points.append(point := SweepPoint.of(trained))
        about = ("epochs", "best_epoch", "seconds", "metrics")
        details.append(asdict(point) | {key: getattr(trained, key) for key in about})
        kept += [trained] if saving else []
    (means,) = Sweep(tuple(points)).rows
    result = asdict(means) | device | {"majority_accuracy": task.majority_accuracy, "runs": details}
    result |= metric_facts(task, details)
    if saving:
        add_to_workspace(replace(workspace, runs=(*workspace.runs, *kept)), arguments)
        tell(f"Wrote {arguments.output}")
    report(arguments, result | {"config": asdict(config), "notes": task.notes}, _lines(result, config, task))


def _runs(graph: Graph, task: Task, config: TrainConfig, arguments: Namespace) -> Iterator[Run]:
    """A run for each seed. Frames are large, so only the first has them, and only if it will be saved."""

    def train(job: Job, progress: Progress) -> Run:
        return job.start(record=arguments.output is not None and config.seed in job.seeds).finish(progress)

    jobs = plan(
        graph, task, {MODELS[config.model].title: config}, arguments.seeds, arguments.device, batched=False
    )
    with showing_progress() as progress:
        yield from (trained for _, trained in perform(jobs, train, progress))


def _lines(result: dict[str, Any], config: TrainConfig, task: Task) -> Iterator[str]:
    title, seeds = MODELS[config.model].title, result["seeds"]
    yield from remark(
        f"{title} of depth {config.depth} on {result['device_name']}, {counted(seeds, 'seed')}."
    )
    yield from score_lines(result, task)
    if config.preparation == "table" and config.labels != COMMUNITIES:
        yield from remark(
            "To compare it with other models, and with the columns alone, run `gcncore predict`."
        )
