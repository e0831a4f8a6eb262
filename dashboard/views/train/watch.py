"""One run: its embedding and its curves, live and then replayed."""

import numpy as np
import streamlit as st

from dashboard import chart, controls, downloads, jobs, stage, text
from dashboard.charts import learning
from dashboard.jobs import Job
from dashboard.state import session
from dashboard.views import task as tasks
from dashboard.views.train import replay, runner
from gcncore.arrays import Column
from gcncore.errors import InputError
from gcncore.graph import Graph
from gcncore.learning.config import COMMUNITIES, MODELS
from gcncore.learning.run import Run
from gcncore.learning.task import Task


def show(graph: Graph) -> None:
    with st.sidebar:
        top = st.container()
        setup = tasks.choose(graph)
    notices = st.container()
    with notices:
        job = jobs.running(runner.JOB, setup.digest)
        task = _task(setup)
    kept = runner.latest_run(setup, task) if task else None
    with top:
        runner.buttons(setup, task, job)
        speed = controls.switch("Speed", "train.speed", runner.SPEEDS, 40, label_visibility="collapsed")
    if job:
        job.pace = 1 / speed if speed else 0
    with st.sidebar:
        with st.expander("Picture", expanded=kept is not None):
            look = replay.look_choice(kept)
        if kept and not job:
            downloads.table(graph, "embedding", lambda: {"dimension": kept.embedding})
            downloads.table(graph, "predictions", lambda: _predictions(kept))
        for note in task.notes if task else ():
            text.aside(note)
    jobs.watch(job, lambda: _draw(setup, task, job, kept, look))


def _task(setup: tasks.Setup) -> Task | None:
    """While the visitor is still clicking, an incomplete task is no mistake."""
    try:
        return setup.task()
    except InputError as error:
        if not setup.clicks or not setup.graph.edge_count:
            text.error(str(error))
        return None


def _draw(
    setup: tasks.Setup, task: Task | None, job: Job[Run] | None, kept: Run | None, look: replay.Look
) -> None:
    run = job.latest() if job else kept
    _status(setup, job, run)
    left, right = stage.beside()
    if run is None:
        with left:
            tasks.show_labels(setup, task, "train")
        if task:
            with right:
                chart.show(learning.split(task), "split")
        text.explain(MODELS[setup.config.model].formula, _invitation(setup, task))
        return
    with left:
        on = {"node": setup.click} if setup.clicks and not job else None
        stage.show(replay.scene(setup.graph, run, look, live=job is not None), "train", on=on)
    by_epoch = not job and not look.by_layer
    follows = ("train", run.frame_epochs) if by_epoch and run.frame_epochs is not None else None
    with right:
        chart.show(learning.loss(run), "loss", share=0.47, follows=follows)
        chart.show(learning.accuracy(run), "accuracy", share=0.53, follows=follows)
    text.explain(MODELS[run.config.model].formula, _result(run))


def _status(setup: tasks.Setup, job: Job[Run] | None, run: Run | None) -> None:
    if job and run:
        words = (
            f"{'Paused' if job.paused else 'Training'} on {run.device}: epoch {run.epochs} of "
            f"{run.config.epochs}"
        )
    elif job:
        words = f"{job.message or 'Starting'}…"
    elif run is None:
        stale = bool(session().runs)
        words = "Not trained yet" + (
            ": the last run was on another graph, other labels or another split" if stale else ""
        )
    elif run.config != setup.config.resolved():
        words = "Stale: the settings have changed since this run. Press Start to train with them."
    else:
        ending = (
            "Stopped"
            if not run.finished
            else "Stopped early"
            if run.epochs < (run.config.epochs or 0)
            else "Finished"
        )
        words = f"{ending} after {run.epochs} epochs, {run.seconds:.2g} s of work on {run.device}"
    st.progress(job.share if job else 1.0 if run else 0.0, text.literal(words))


def _invitation(setup: tasks.Setup, task: Task | None) -> str:
    if task is None:
        return (
            "Click nodes of at least two classes, then press Start."
            if setup.clicks
            else "There is nothing to train on yet."
        )
    return (
        f"Only the {len(task.train):,} ringed nodes show the model their labels; the edges must carry them "
        "to the "
        f"other {setup.graph.node_count - len(task.train):,}. Press Start."
    )


def _result(run: Run) -> str:
    if run.test_accuracy is None:
        return (
            f"Training accuracy is {run.train_accuracy:.0%}. No labelled node is left for a test, so judge "
            "the colours by eye."
        )
    chosen = "chosen on validation" if len(run.validation) else "the last"
    detected = (
        " The labels are detected communities, not true classes." if run.config.labels == COMMUNITIES else ""
    )
    return (
        f"Test accuracy is {run.test_accuracy:.1%} at epoch {run.best_epoch} ({chosen}), from "
        f"{len(run.train):,} labels; "
        f"always naming the commonest class gets {run.majority_accuracy:.1%}.{detected}"
    )


def _predictions(run: Run) -> dict[str, Column]:
    names = np.array([*run.classes.names, ""], dtype=object)
    part = np.full(len(run.predictions), "", dtype=object)
    part[run.train], part[run.validation], part[run.test] = "train", "val", "test"
    chances = {
        f"probability of {name}": column
        for name, column in zip(run.classes.names, run.probabilities.T, strict=True)
    }
    return {"prediction": names[run.predictions], "label": names[run.classes.codes], "split": part, **chances}
