"""Starting, pausing, stepping and stopping a training."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from dashboard import jobs
from dashboard.jobs import Job
from dashboard.state import session
from dashboard.views.task import Setup
from gcncore.learning.run import Run
from gcncore.learning.task import Split, Task

JOB = "train"
SPEEDS = {10: "Slow", 40: "Watch", 0: "Full"}
"""Epochs a second."""


def buttons(setup: Setup, task: Task | None, job: Job[Run] | None) -> None:
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        if job is None:
            st.button(
                "Start",
                on_click=_start,
                args=(setup, task, math.inf),
                type="primary",
                disabled=not task,
                width="stretch",
            )
        elif job.paused:
            st.button("Resume", on_click=job.resume, type="primary", width="stretch")
        else:
            st.button("Pause", on_click=job.pause, type="primary", width="stretch")
        step = job.step if job else partial(_start, setup, task, 1)
        st.button("Step", on_click=step, disabled=not task, help="Train for one epoch")
        st.button("Stop", on_click=job.stop if job else None, disabled=job is None)


def latest_run(setup: Setup, task: Split) -> Run | None:
    """The last run on this graph with these labels and this split, whatever its model."""
    fitting = (
        run for run in reversed(session().runs) if run.graph_digest == setup.digest and same_split(run, task)
    )
    return next((run for run in fitting if run.frames is not None), None)


def same_split(one: Split, other: Split) -> bool:
    return one.classes.names == other.classes.names and all(
        np.array_equal(a, b)
        for a, b in (
            (one.classes.codes, other.classes.codes),
            (one.train, other.train),
            (one.test, other.test),
        )
    )


def _start(setup: Setup, task: Task | None, steps: float) -> None:
    def work(job: Job[Run]) -> Run:
        job.message = "Loading PyTorch"
        from gcncore.nn.training import Training

        training = Training(setup.graph, setup.config, setup.device, task=task)
        job.peek = lambda: replace(training.run(), graph_digest=setup.digest)
        while not training.finished:
            job(training.epoch / training.most_epochs, "Training")
            next(training)
        return job.peek()

    jobs.start(JOB, setup.digest, work, session().keep_run, steps)
