"""Training the entrants of a race in step, an epoch each in turn."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from gcncore.arrays import Floats, frozen
from gcncore.graph import Graph
from gcncore.learning.config import TrainConfig
from gcncore.learning.race import Race
from gcncore.learning.sweep import Sweep
from gcncore.learning.task import Task, make_task
from gcncore.nn.inspection import embedding_and_logits
from gcncore.nn.recording import spaced
from gcncore.nn.sweeps import point_of, seed_range
from gcncore.nn.training import Training
from gcncore.progress import Progress, silent
from gcncore.projection import project

_MOST_FRAMES, _MOST_POINTS = 50, 400_000
"""Points are entrants × frames × nodes."""


def run_race(
    graph: Graph,
    entrants: Mapping[str, TrainConfig],
    seeds: int = 3,
    device: str = "auto",
    task: Task | None = None,
    progress: Progress = silent,
) -> Iterator[Race]:
    """The race so far, after each frame of the first seed and after each seed. `line_up` makes entrants."""
    first = next(iter(entrants.values()))
    task, last = task or make_task(graph, first), first.epochs or 0
    room = _MOST_POINTS // (len(entrants) * graph.node_count)
    drawn = spaced(last, int(np.clip(room, 2, _MOST_FRAMES)))
    frames: list[list[Floats]] = []
    results = {name: Sweep((), config) for name, config in entrants.items()}
    for done, seed in enumerate(seed_range(first, seeds)):
        trainings: list[Training] = []
        for config in entrants.values():
            progress(done / seeds, f"Seed {seed}, model {len(trainings) + 1} of {len(entrants)}")
            trainings.append(Training(graph, replace(config, seed=seed), device, False, task))
        for epoch in range(last + 1):
            drawing, frame = not done and epoch in drawn, []
            for at, training in enumerate(trainings):
                progress((done + epoch / max(last, 1)) / seeds, f"Seed {seed}, epoch {epoch} of {last}")
                if epoch:
                    next(training)
                if drawing:
                    embedding, _ = embedding_and_logits(training)
                    frame.append(project(embedding, frames[-1][at] if frames else None))
            if drawing:
                frames.append(frame)
                pictures = frozen(np.stack(frames, axis=1))
                standings = _with_points(results, trainings)
                race = Race(entrants, frozen(np.array(drawn[: len(frames)])), pictures, standings)
                yield race
        results = _with_points(results, trainings)
        yield replace(race, results=results)


def _with_points(results: Mapping[str, Sweep], trainings: Sequence[Training]) -> dict[str, Sweep]:
    return {
        name: replace(sweep, points=(*sweep.points, point_of(training)))
        for (name, sweep), training in zip(results.items(), trainings, strict=True)
    }
