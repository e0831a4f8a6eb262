"""The one way in which a page starts, stops and resumes training, and tells that its result is stale."""

import math
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, Generic, TypeVar

import streamlit as st

from dashboard.runtime.internals import LostContainerError, unsent_messages, visit_id
from dashboard.runtime.jobs import POOL, Job
from dashboard.runtime.shelf import Question, Result, added, size_of
from dashboard.runtime.shown import shown
from dashboard.runtime.state import Store, held, held_in, offstage_progress, session
from dashboard.widgets import text
from gcncore.common.limits import MB
from gcncore.common.messages import InputError
from gcncore.graph import Graph

T = TypeVar("T")

_POLL_SECONDS = 0.2
_MOST_UNSENT = 4
"""A rerun's own first messages may still be on their way."""
_keeping = threading.Lock()


@dataclass(frozen=True, eq=False)
class Attempt:
    """The last job of an experiment."""

    question: Question
    device: str
    asked: bool
    job: Job[Any]


@dataclass(eq=False)
class Experiment(Generic[T]):
    """A question, the work that answers it, and the visitor's nearest answer. A page makes it at each rerun.

    Making it shows why its last attempt failed, and stops a job that is outside the question's scope.
    """

    name: str
    """Each name has one job at a time."""
    question: Question
    work: Callable[[Job[T]], T] | None
    """None while there is nothing to train on."""
    device: str = "auto"
    """No part of the question, but a failure on one says nothing of another."""
    usable: Callable[[T], bool] = lambda _: True
    """Whether the page can show a kept value."""

    def __post_init__(self) -> None:
        self.job: Job[T] | None = None
        """While it is working or paused."""
        session().topics.add(self.question.digest)
        self._attempt = last = _attempts().get(self.name)
        if last is None:
            return
        if last.question.scope != self.question.scope:
            last.job.suspend()
        elif last.job.active:
            self.job = last.job
        elif isinstance(last.job.error, InputError):
            if self._tried:
                text.error(str(last.job.error))
        elif last.job.error:
            del _attempts()[self.name]
            raise last.job.error

    def result(self) -> Result[T] | None:
        """What the job has so far, or else the kept answer to this question, or else the least stale."""
        if self.job and self._attempt:
            value = self.job.latest()
            return None if value is None else Result(self._attempt.question, value)
        return self.kept

    @property
    def value(self) -> T | None:
        return result.value if (result := self.result()) else None

    @property
    def kept(self) -> Result[T] | None:
        """Another experiment's result serves only if it answers this very question."""
        fitting = [
            each
            for each in reversed(session().shelf)
            if each.question.scope == self.question.scope
            and (each.experiment in ("", self.name) or each.question == self.question)
            and self.usable(each.value)
        ]
        return min(
            fitting,
            key=lambda each: (len(each.question.differences(self.question)), not each.finished),
            default=None,
        )

    @property
    def done(self) -> bool:
        """Whether this very question has a finished answer."""
        return (kept := self.kept) is not None and kept.finished and kept.question == self.question

    @property
    def stale(self) -> str:
        """What sets the job or the kept result apart, such as "hidden 16". Empty if it is current."""
        source = self._attempt if self.job else self.kept
        if source is None or not (names := source.question.differences(self.question)):
            return ""
        value, name = source.question.settings[names[0]], names[0].replace("_", " ")
        if isinstance(value, bool):
            return f"{name} {'on' if value else 'off'}"
        return f"{name} {value}" if isinstance(value, int | float) else f"another choice of {name}"

    @property
    def resumable(self) -> Job[T] | None:
        """The job, if it is paused, or was stopped at this very question."""
        if self.job:
            return self.job if self.job.paused and not self.job.suspended else None
        return self._attempt.job if self._attempt and self._tried and self._attempt.job.resumable else None

    @property
    def _tried(self) -> bool:
        last = self._attempt
        return last is not None and (last.question, last.device) == (self.question, self.device)

    def start(self, steps: float = math.inf, *, asked: bool = True) -> None:
        """Go on from a pause or a stop, or else queue the work. It outlasts a reload."""
        visitor, attempts, work = session(), _attempts(), self.work
        if job := self.resumable or self.job:
            job.resume(steps)
            return
        if work is None:
            return

        subject = graph.title if (graph := shown().graph) else ""

        def wanted() -> bool:
            return visitor.latest.is_open()

        def perform(job: Job[T]) -> T:
            job.message = "Loading PyTorch"
            import_module("gcncore.nn")
            job.message = "Building the model"
            return work(job)

        def keep(value: T, finished: bool) -> None:
            with _keeping:
                if asked or attempts[self.name] is self._attempt:
                    result = Result(self.question, value, finished, self.name, asked, subject)
                    visitor.latest.shelf = added(visitor.latest.shelf, result)

        if last := attempts.get(self.name):
            last.job.stop()
        with _keeping:
            self.job = Job(
                perform,
                keep,
                wanted,
                steps,
                visit_id() or id(attempts),
                memory=_memory(graph, self.question),
                lasting=asked,
            )
            self._attempt = attempts[self.name] = Attempt(self.question, self.device, asked, self.job)

    def start_unasked(self) -> None:
        """Once for a question, and only if the visitor has no job or result of their own to show."""
        source, last = self._attempt if self.job else self.kept, self._attempt
        cut_short = last is not None and self._tried and not last.job.finished
        if self.work and not (cut_short or (source and source.asked) or self.done):
            self.job = None
            self.start(asked=False)

    def status(self, extent: str = "", waiting: str = "Not run yet") -> str:
        """`extent` says how far the result has come, as in "after 12 epochs"."""
        stale = self.stale and f"Made with {self.stale}. "
        if self.job:
            return f"{stale}{self.job.status}…"
        if (kept := self.kept) is None:
            return waiting
        return stale.strip() or f"{'Finished' if kept.finished else 'Stopped'} {extent}".strip()

    def report(self, words: str = "", place: Any = st) -> None:
        """The progress bar. By its badge, the style sheet greys a stale result's charts and words."""
        share = self.job.share if self.job else float(self.kept is not None)
        badge = ":orange-badge[Stale] " if self.stale else ""
        place.progress(share, badge + text.literal(words or self.status()))


def _memory(graph: Graph | None, question: Question) -> int:
    """A rough bound for a training: copies of the graph, and ten float32 arrays of activations a layer."""
    if graph is None:
        return 100 * MB
    hidden, depth = (question.settings.get(name) for name in ("hidden", "depth"))
    width = (hidden if isinstance(hidden, int) else 64) * (depth if isinstance(depth, int) else 16)
    return 10 * MB + 3 * size_of(graph) + 40 * graph.node_count * width


def last_of(job: Job[T], values: Iterable[T]) -> T:
    """Work through ever fuller values. A stop or a failure keeps the one that was reached."""
    for value in values:
        job.hold(value)
    return value


def buttons(
    label: str, *experiments: Experiment[Any], stepwise: bool = False, then: Callable[[], None] = lambda: None
) -> None:
    """Start, Pause or Resume, and Stop. Starting leaves out those that are done, unless all are."""
    running = [each.job for each in experiments if each.job]
    lacking = [each for each in experiments if each.job or not each.done] or experiments
    idle = not running and not all(each.work for each in experiments)

    def start(steps: float = math.inf) -> None:
        for each in [each for each in experiments if each.job] or lacking:
            each.start(steps)
        then()

    def tell(order: Callable[[Job[Any]], None]) -> None:
        for job in running:
            order(job)

    if not (running or idle or all(each.done for each in experiments)):
        shown().start = start
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        if any(not job.paused for job in running):
            st.button("Pause", on_click=partial(tell, Job.pause), type="primary", width="stretch")
        else:
            label = "Resume" if any(each.resumable for each in lacking) else label
            st.button(label, on_click=start, type="primary", disabled=idle, width="stretch")
        if stepwise:
            st.button("Step", on_click=partial(start, 1), disabled=idle, help="Train for one epoch")
        st.button("Stop", on_click=partial(tell, Job.suspend), disabled=not running)


def watch(*experiments: Experiment[Any], draw: Callable[[], None] = lambda: None) -> None:
    """Draw, and again five times a second while a job runs. When it ends the whole page is drawn anew."""
    job = next((each.job for each in experiments if each.job), None)
    if job is None or offstage_progress():
        with st.container():
            draw()
        return
    queueing = bool(job.place)

    @st.fragment(run_every=1 if queueing or POOL.crowded else _POLL_SECONDS)
    def live() -> None:
        _let_the_browser_catch_up()
        if not job.active or queueing != bool(job.place):
            st.rerun()
        try:
            with POOL.drawing():
                draw()
        except LostContainerError:  # its places went with a rerun that a click cut short
            st.rerun()

    live()


def _let_the_browser_catch_up() -> None:
    """A slow browser or network gets fewer pictures, and never old ones."""
    while unsent_messages() > _MOST_UNSENT:
        time.sleep(0.05)
        session()  # a click ends the rerun here


def jobs_of(store: Store) -> list[Job[Any]]:
    return [attempt.job for attempt in held_in(store, "attempts", dict[str, Attempt]).values()]


def _attempts() -> dict[str, Attempt]:
    return held("attempts", dict)
