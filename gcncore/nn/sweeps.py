"""The same model at several depths and seeds, on one split."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from dataclasses import replace

from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.learning.config import PARAMETERS, TrainConfig
from gcncore.learning.sweep import Sweep, SweepPoint, task_digest
from gcncore.learning.task import Task, make_task
from gcncore.nn.devices import choose_device, describe
from gcncore.nn.training import Training
from gcncore.parameters import Parameter
from gcncore.progress import Progress, silent

_SEEDS = Parameter("seeds", "Seeds", 5, 1, 1000)


def depth_sweep(
    graph: Graph,
    config: TrainConfig | None = None,
    depths: Iterable[int] = (2, 4, 8),
    seeds: int = 5,
    executor: Executor | None = None,
    device: str = "auto",
    *,
    progress: Progress = silent,
) -> Sweep:
    """Train at each depth with `seeds` seeds, counted up from `config.seed`.

    Any `concurrent.futures` executor can share out the runs, with the same results.
    """
    config = config or TrainConfig()
    depths = tuple(depths)
    points = tuple(sweep_points(graph, config, depths, seeds, executor, device, progress=progress))
    about = config.resolved(), graph.content_digest, describe(choose_device(device))
    return Sweep(points, *about, task_digest(make_task(graph, config)))


def sweep_points(
    graph: Graph,
    config: TrainConfig | None = None,
    depths: Iterable[int] = (2, 4, 8),
    seeds: int = 5,
    executor: Executor | None = None,
    device: str = "auto",
    progress: Progress = silent,
) -> Iterator[SweepPoint]:
    """Each point as it finishes: every depth with the first seed, then with the next.

    `progress` is called after every epoch, or five times a second if an executor does the work.
    """
    config = config or TrainConfig()
    chosen = sorted({int(PARAMETERS["depth"].checked(depth)) for depth in depths})
    if not chosen:
        raise InputError("There are no depths to try. Give at least one, such as 2, 4, 8.")
    every_seed = seed_range(config, seeds)
    jobs = [replace(config, depth=depth, seed=seed) for seed in every_seed for depth in chosen]
    task = make_task(graph, config)
    if executor is not None:
        yield from _shared_out(executor, graph, task, jobs, device, progress)
        return
    done, work = 0, sum(chosen) * len(every_seed)
    for job in jobs:
        training, depth = Training(graph, job, device, record=False, task=task), job.depth or 0
        for epoch in training:
            progress((done + depth * epoch / training.most_epochs) / work, f"Depth {depth}, seed {job.seed}")
        done += depth
        yield point_of(training)


def seed_range(config: TrainConfig, seeds: int) -> range:
    return range(config.seed, config.seed + int(_SEEDS.checked(seeds)))


def _shared_out(
    executor: Executor, graph: Graph, task: Task, jobs: list[TrainConfig], device: str, progress: Progress
) -> Iterator[SweepPoint]:
    waiting = {executor.submit(_train_point, graph, task, job, device) for job in jobs}
    try:
        while waiting:
            finished, waiting = wait(waiting, timeout=0.2, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in finished)
            done = len(jobs) - len(waiting)
            progress(done / len(jobs), f"{done} of {len(jobs)} runs")
    finally:
        for future in waiting:
            future.cancel()


def _train_point(graph: Graph, task: Task, config: TrainConfig, device: str) -> SweepPoint:
    training = Training(graph, config, device, record=False, task=task)
    for _ in training:
        pass
    return point_of(training)


def point_of(training: Training) -> SweepPoint:
    run = training.run()
    accuracies = run.train_accuracy, run.validation_accuracy, run.test_accuracy
    return SweepPoint(run.config.depth or 0, run.config.seed, *accuracies)
