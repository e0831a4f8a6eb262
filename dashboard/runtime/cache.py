"""Results shared between reruns and visitors, bounded in bytes. Slow ones can be watched and stopped."""

import threading
import time
from collections.abc import Callable, Hashable, Mapping
from numbers import Number
from typing import Any, TypeVar, cast
from uuid import UUID, uuid4
from weakref import WeakKeyDictionary

import numpy as np
import streamlit as st
from cachetools import LRUCache

from dashboard.runtime.internals import visit_id
from dashboard.runtime.jobs import POOL, Job, while_open
from dashboard.runtime.shelf import size_of
from dashboard.runtime.state import of_visit, offstage_progress
from gcncore.common.messages import InputError, Progress

T = TypeVar("T")

MOST_BYTES = 400 * 2**20
_INSTANT_SECONDS, _QUIET_SECONDS = 0.02, 0.5
_PAINTING_SECONDS = 0.2
"""How long work that is done ahead leaves the cores to the page that started it, and to its browser."""


class StoppedError(InputError):
    """The visitor stopped some work, so the page that needs it cannot be drawn."""


_results: LRUCache[Hashable, Any] = LRUCache(MOST_BYTES, lambda value: min(size_of(value) + 1024, MOST_BYTES))
_working: dict[Hashable, Job[Any]] = {}
_asked_at: dict[Hashable, float] = {}
_started_by: WeakKeyDictionary[Job[Any], UUID] = WeakKeyDictionary()
_lock = threading.RLock()


def computed(
    key: Hashable,
    work: Callable[[Progress], T],
    doing: str,
    *,
    public: bool = False,
    memory: int = 0,
    queued: bool = True,
) -> T:
    """What `work` returns. The key must cover all that it depends on; use a graph's digest, not the graph.

    A digest leaves out titles, names and notes, so other visitors get a result only if it has no text beyond
    its key's, and never get an error. `public` vouches that the key decides all the text, as for an example.

    The work runs on its own thread, so it survives a click elsewhere and ends when nobody waits for it.
    It takes turns with all other work, and first waits for its `memory`, in bytes. Work that itself waits for
    other work is not `queued`.
    """
    while True:
        with _lock:
            for place in (key, (_visit(), key)):
                if place in _results:
                    return cast(T, _results[place])
            if key in _declined():
                raise StoppedError(f"{doing} was stopped.")
            job = _job_for(key, work, public=public, memory=memory, queued=queued)
        if not job.wait(_INSTANT_SECONDS):
            POOL.step_aside()
        if not job.wait(_QUIET_SECONDS):
            _wait(key, job, doing)
        if _started_by[job] != _visit():
            continue
        if job.error:
            raise job.error
        if job.finished:
            return cast(T, job.result)


def ahead(key: Hashable, work: Callable[[Progress], object]) -> None:
    """Start work that nobody waits for yet. It goes on while this visitor's tab is open."""

    def soon(progress: Progress) -> object:
        time.sleep(_PAINTING_SECONDS)
        return work(progress)

    with _lock:
        if key not in _results and key not in _declined():
            _job_for(key, soon, while_open())


def peek(key: Hashable) -> Any:
    """A shared result if it is there already, or else None."""
    with _lock:
        return _results.get(key)


def allow_again() -> None:
    _declined().clear()


def reserve_status() -> None:
    """Progress has a place of its own, because an element that came and went would remount those below."""
    of_visit("status", dict[str, Any])["slot"] = st.container(key="status").empty()


def _job_for(
    key: Hashable,
    work: Callable[[Progress], T],
    wanted: Callable[[], bool] = bool,
    *,
    public: bool = False,
    memory: int = 0,
    queued: bool = False,
) -> Job[Any]:
    visit = _visit()
    for ended in [each for each, job in _working.items() if not job.active]:
        del _working[ended], _asked_at[ended]
    _asked_at[key] = time.monotonic()

    def keep(result: T, finished: bool) -> None:
        shared = public or _adds_no_text(result, key if isinstance(key, tuple) else (key,))
        with _lock:
            _results[key if shared else (visit, key)] = result

    def awaited() -> bool:
        return time.monotonic() - _asked_at.get(key, 0) < 1 or wanted()

    if key not in _working or _working[key].stopped:
        _working[key] = Job(
            work, keep, awaited, visitor=(visit_id() or visit) if queued else None, memory=memory
        )
        _started_by[_working[key]] = visit
    return _working[key]


def _adds_no_text(value: object, key: tuple[Hashable, ...]) -> bool:
    """Whether all that a value holds is numbers, and words that stand in its key."""
    if isinstance(value, str):
        return value in key
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biufc"
    if isinstance(value, tuple | list | Mapping):
        return all(
            _adds_no_text(part, key) for part in (value.items() if isinstance(value, Mapping) else value)
        )
    if hasattr(value, "__dict__") and not callable(value):
        return _adds_no_text(list(vars(value).values()), key)
    return value is None or isinstance(value, Number)


def _wait(key: Hashable, job: Job[Any], doing: str) -> None:
    if (progress := offstage_progress()) is None:
        _show_progress(key, job, doing)
    while progress and not job.wait(0.1):
        _asked_at[key] = time.monotonic()
        progress(job.share, doing)


def _show_progress(key: Hashable, job: Job[Any], doing: str) -> None:
    def decline() -> None:
        """The work goes on if another visitor is waiting for it too."""
        _declined().add(key)
        _asked_at[key] = 0
        if not job.wait(0.3) and not _asked_at.get(key):
            job.stop()

    slot = of_visit("status", dict[str, Any])["slot"]
    row = slot.container(horizontal=True, vertical_alignment="center")
    bar = row.progress(job.share, f"{doing}…")
    row.button("Stop", key=f"stop:{id(job)}", on_click=decline)
    while not job.wait(0.1):
        bar.progress(job.share, f"{job.message if job.place else doing}…")  # a click ends the rerun here
        _asked_at[key] = time.monotonic()
    slot.empty()


def _visit() -> UUID:
    return of_visit("visit", uuid4)


def _declined() -> set[Hashable]:
    return of_visit("declined", set)
