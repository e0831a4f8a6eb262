"""The same model trained at several depths and seeds, filling in as it runs."""

from dataclasses import replace

import streamlit as st

from dashboard import chart, controls, jobs, text
from dashboard.charts import depth
from dashboard.jobs import Job
from dashboard.state import session
from dashboard.views import task as tasks
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.learning.config import MODELS
from gcncore.learning.sweep import Sweep, SweepPoint
from gcncore.learning.task import Task
from gcncore.parameters import Parameter

_JOB = "sweep"
_DEPTHS = {each: str(each) for each in (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64)}
_SEEDS = Parameter("seeds", "Seeds", 3, 1, 10)


def show(graph: Graph) -> None:
    with st.sidebar:
        top = st.container()
        depths = sorted(controls.several("Depths", "sweep.depths", _DEPTHS, (2, 4, 8, 16, 32)))
        seeds = controls.number(_SEEDS, "sweep.seeds")
        setup = tasks.choose(graph, with_depth=False)
    task = None
    with st.container():
        job = jobs.running(_JOB, setup.digest)
        try:
            task = setup.task()
        except InputError as error:
            text.error(str(error))
    with top:
        if job:
            st.button("Stop", on_click=job.stop, width="stretch")
        else:
            ready = task is not None and bool(depths)
            st.button(
                "Run the sweep",
                on_click=_start,
                args=(setup, depths, seeds),
                type="primary",
                disabled=not ready,
                width="stretch",
            )
    kept = next((each for each in reversed(session().sweeps) if each.graph_digest == setup.digest), None)
    jobs.watch(job, lambda: _draw(setup, task, depths, job, kept))


def _draw(
    setup: tasks.Setup, task: Task | None, depths: list[int], job: Job[Sweep] | None, kept: Sweep | None
) -> None:
    sweep = (job.latest() if job else kept) or Sweep(())
    stale = sweep.config is not None and sweep.config != setup.config.resolved()
    left, right = st.columns([1, 1.45])
    with left:
        tasks.show_labels(setup, task, "sweep")
    with right:
        shown = sorted({*depths, *(row.depth for row in sweep.rows)})
        majority = task.majority_accuracy if task and not stale else None
        chart.show(depth.accuracy_by_depth(sweep, shown, majority), "sweep", share=0.9)
        if job:
            words = f"{job.message or 'Starting'}{f', on {sweep.device}' if sweep.device else ''}…"
        elif stale:
            words = "Stale: the settings have changed since this sweep."
        else:
            words = f"{len(sweep.points)} runs on {sweep.device}" if sweep.points else "Not run yet"
        st.progress(job.share if job else float(bool(sweep.points)), text.literal(words))
    text.explain(MODELS[(sweep.config or setup.config).model].formula, _sentence(sweep))


def _sentence(sweep: Sweep) -> str:
    rows = sweep.rows
    if not rows:
        return (
            "Does a deeper network do better? Run the sweep: each depth is trained on the same labels, with "
            "several seeds."
        )
    first, last = rows[0], rows[-1]
    if last.test_accuracy is None:
        return (
            f"There are no test nodes. Training accuracy is {last.train_accuracy:.0%} at depth {last.depth}."
        )
    words = f"Test accuracy is {first.test_accuracy:.0%} at depth {first.depth}"
    if last is first:
        return f"{words}."
    return (
        f"{words} and {last.test_accuracy:.0%} at depth {last.depth}, where training accuracy is "
        f"{last.train_accuracy:.0%}. "
        "A fall alone does not prove over-smoothing: a deep network is also harder to train."
    )


def _start(setup: tasks.Setup, depths: list[int], seeds: int) -> None:
    def work(job: Job[Sweep]) -> Sweep:
        job.message = "Loading PyTorch"
        from gcncore.nn.devices import choose_device, describe
        from gcncore.nn.sweeps import sweep_points

        empty = Sweep((), setup.config.resolved(), setup.digest, describe(choose_device(setup.device)))
        points: list[SweepPoint] = []
        job.peek = lambda: replace(empty, points=tuple(points))
        for point in sweep_points(
            setup.graph, setup.config, depths, seeds, device=setup.device, progress=job
        ):
            points.append(point)  # one by one, since the page looks meanwhile
        return job.peek()

    jobs.start(_JOB, setup.digest, work, session().keep_sweep)
