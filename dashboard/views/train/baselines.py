"""What a model must beat: the majority class, and an MLP that trains by itself on the same split."""

import streamlit as st
from cachetools import LRUCache

from dashboard import jobs, text
from dashboard.jobs import Job
from dashboard.state import held
from dashboard.views.task import Setup
from gcncore.errors import InputError
from gcncore.learning.tallies import homophily
from gcncore.learning.task import Task

_JOB = "baseline"


def mlp_accuracy(setup: Setup) -> float | None:
    """The MLP's test accuracy, once there is one."""
    found = _scores().get(_subject(setup))
    return found if isinstance(found, float) else None


def show(setup: Setup, task: Task) -> None:
    """One line, which fills in when the MLP is done."""
    subject, scores = _subject(setup), _scores()
    job = jobs.running(_JOB, subject)
    if job is None and len(task.test) and subject not in scores:
        _start(setup, task)
        job = jobs.running(_JOB, subject)
        if job is None:
            st.rerun()
    words = ["No test nodes for a baseline"]
    found = scores.get(subject)
    if task.majority_accuracy is not None:
        mlp = f"{found:.1%}" if isinstance(found, float) else "failed" if found else "training…"
        words = [f"Baselines: MLP {mlp}", f"majority {task.majority_accuracy:.1%}"]
    if mixed := homophily(setup.graph, task.classes):
        words.append(f"homophily {mixed.share:.0%}")
    failure = text.literal(found) if isinstance(found, str) else None
    jobs.watch(job, lambda: _line(" · ".join(words), failure))


def _line(words: str, failure: str | None) -> None:
    st.text(words, help=failure)


def _start(setup: Setup, task: Task) -> None:
    subject, scores = _subject(setup), _scores()

    def work(job: Job[float | str]) -> float | str:
        from gcncore.nn.scoring import score

        try:
            return score(setup.graph, task, setup.config.for_model("mlp"), setup.device, job)
        except InputError as error:
            return str(error)

    jobs.start(_JOB, subject, work, lambda result: scores.update({subject: result}))


def _subject(setup: Setup) -> object:
    return setup.graph.content_digest, setup.config.for_model("mlp"), setup.device


def _scores() -> LRUCache[object, float | str]:
    """An accuracy, or why there is none."""
    return held("baselines", lambda: LRUCache(100))
