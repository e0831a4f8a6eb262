"""`gcncore skeleton SEQUENCES`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from gcncore.cli.corrections import choice
from gcncore.cli.outputs import check_output
from gcncore.cli.scores import metric_facts, score_lines
from gcncore.cli.terminal import add_json_argument, report, showing_progress, tell
from gcncore.cli.training import device_facts
from gcncore.common.messages import counted
from gcncore.experiments.sweep import Sweep, SweepPoint
from gcncore.io.atomic import write_atomically
from gcncore.io.writing import node_table
from gcncore.models.config import SEEDS
from gcncore.skeleton.body import PARTITIONS
from gcncore.skeleton.reading import GENERATED, read_sequences
from gcncore.skeleton.run import PARAMETERS, UNITS, SkeletonConfig, SkeletonRun
from gcncore.skeleton.sequences import Sequences, make_split
from gcncore.tasks.task import Split


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sequences", metavar="SEQUENCES", help=f"UTD-MHAD's zip or folder, a .npz file, or `{GENERATED}`")
    add("--partition", **choice(PARTITIONS, "how a joint's neighbours are sorted (default spatial)"))
    add("--edge-importance", action=BooleanOptionalAction, help="learn a weight for each bone (the default)")
    for each in PARAMETERS.values():
        kind, help = type(each.default), f"{each.label.lower()} (default {each.default})"
        add("--" + each.name.replace("_", "-"), type=kind, metavar="N" if kind is int else "X", help=help)
    add("--seeds", type=int, default=1, metavar="N", help="runs, from --seed up (default 1)")
    add("--device", default="auto", metavar="NAME", help="auto (the default), cpu, cuda or cuda:N")
    add("-o", "--output", metavar="OUT", help="save the first run's predictions as .csv or .xlsx")
    add_json_argument(parser)


def run(arguments: Namespace) -> None:
    values = {each.name: getattr(arguments, each.name) for each in fields(SkeletonConfig)}
    config = SkeletonConfig(**{name: value for name, value in values.items() if value is not None})
    PARAMETERS["seed"].checked(config.seed + SEEDS.checked(arguments.seeds) - 1)
    output = arguments.output
    format = "" if output is None else check_output(output, ["csv", "xlsx"], [Path(arguments.sequences)])
    sequences = read_sequences(arguments.sequences)
    split = make_split(sequences)
    tell(*sequences.notes)
    device = device_facts(arguments.device)
    points, details, table = [], [], b""
    for trained in _runs(sequences, config, arguments):
        accuracies = trained.train_accuracy, trained.validation_accuracy, trained.test_accuracy
        points.append(point := SweepPoint(len(UNITS), trained.config.seed, *accuracies, trained.scores))
        details.append(
            asdict(point) | {key: getattr(trained, key) for key in ("best_epoch", "seconds", "metrics")}
        )
        if format and not table:
            table = node_table(sequences.listing, trained.columns(sequences), format)
    (means,) = Sweep(tuple(points)).rows
    result = asdict(means) | device | {"majority_accuracy": split.majority_accuracy, "runs": details}
    result |= metric_facts(split, details)
    result |= {"sequences": len(sequences), "generated": sequences.generated, "config": asdict(config)}
    report(arguments, result | {"notes": sequences.notes + split.notes}, _lines(result, sequences, split))
    if table:
        write_atomically(output, table)
        tell(f"Wrote {output}")


def _runs(sequences: Sequences, config: SkeletonConfig, arguments: Namespace) -> Iterator[SkeletonRun]:
    from gcncore.nn.skeleton.training import SkeletonTraining

    with showing_progress() as progress:
        for done in range(arguments.seeds):
            training = SkeletonTraining(sequences, replace(config, seed=config.seed + done), arguments.device)
            for epoch in training:
                share = (done + epoch / config.epochs) / arguments.seeds
                progress(share, f"Seed {training.config.seed}, epoch {epoch}")
            yield training.run()


def _lines(result: dict[str, Any], sequences: Sequences, split: Split) -> Iterator[str]:
    seeds, partition = result["seeds"], result["config"]["partition"]
    joints, classes = sequences.body.graph.node_count, len(sequences.classes.names)
    yield f"{sequences.title}: {len(sequences):,} sequences of {joints} joints, in {classes:,} classes."
    yield f"ST-GCN with the {partition} partition on {result['device_name']}, {counted(seeds, 'seed')}."
    yield from (*split.notes, "")
    yield from score_lines(result, split)
