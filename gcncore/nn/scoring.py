"""Runs that are wanted only for their test accuracy: a baseline, or the propagation table."""

from collections.abc import Iterator, Mapping

from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.learning.config import TrainConfig
from gcncore.learning.propagation_table import Row, Scored
from gcncore.learning.task import Task, make_task
from gcncore.nn.training import Training
from gcncore.progress import Progress, silent


def score(graph: Graph, task: Task, config: TrainConfig, device: str, progress: Progress) -> float:
    if not len(task.test):
        raise InputError("No labelled node is left for a test. Label more nodes, or train on fewer.")
    training = Training(graph, config, device, record=False, task=task)
    for epoch in training:
        progress(epoch / training.most_epochs, "Training")
    return training.run().test_accuracy or 0.0


def propagation_tables(
    graph: Graph,
    problem: TrainConfig,
    rows: Mapping[str, Row],
    seeds: int,
    device: str = "auto",
    progress: Progress = silent,
) -> Iterator[dict[str, Scored]]:
    """The table after each run: every row with `problem.seed`, then with the next seed."""
    task, table = make_task(graph, problem), dict[str, Scored]()
    runs = [(name, problem.seed + offset) for offset in range(seeds) for name in rows]
    for done, (name, seed) in enumerate(runs):

        def report(share: float, _: str, done: int = done, words: str = f"{name}, seed {seed}") -> None:
            progress((done + share) / len(runs), words)

        accuracy = score(graph, task, rows[name].config(problem, seed), device, report)
        table = table | {name: Scored((*table.get(name, Scored(())).accuracies, accuracy))}
        yield table
