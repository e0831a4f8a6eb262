"""Results shared between reruns and visitors, bounded in bytes. Slow ones can be watched and stopped."""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar, cast

import numpy as np
import streamlit as st
from cachetools import LRUCache

from dashboard.jobs import Job
from dashboard.state import held
from gcncore.errors import InputError
from gcncore.progress import Progress

T = TypeVar("T")

MOST_BYTES = 400 * 2**20
_QUIET_SECONDS = 0.5


class StoppedError(InputError):
    """The visitor stopped some work, so the page that needs it cannot be drawn."""


def size_of(value: object) -> int:
    """Roughly the bytes that a value holds."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, tuple | list) and len(value) > 100:
        return len(value) * size_of(value[0])
    if isinstance(value, tuple | list | Mapping):
        return sum(map(size_of, value.values() if isinstance(value, Mapping) else value))
    return size_of(vars(value)) if hasattr(value, "__dict__") else sys.getsizeof(value)


_results: LRUCache[Hashable, Any] = LRUCache(MOST_BYTES, lambda value: min(size_of(value) + 1024, MOST_BYTES))
_working: dict[Hashable, Job[Any]] = {}
_asked_at: dict[Hashable, float] = {}
_lock = threading.RLock()


def computed(key: Hashable, work: Callable[[Progress], T], doing: str) -> T:
    """What `work` returns. The key must cover all that it depends on; use a graph's digest, not the graph.

    The work runs on its own thread, so it survives a click elsewhere and ends when nobody waits for it.
    """
    while True:
        with _lock:
            if key in _results:
                return cast(T, _results[key])
            if key in _declined():
                raise StoppedError(f"{doing} was stopped.")
            job = _job_for(key, work)
        if not job.wait(_QUIET_SECONDS):
            _show_progress(key, job, doing)
        if job.error:
            raise job.error
        if job.result is not None:
            return cast(T, job.result)


def allow_again() -> None:
    _declined().clear()


def reserve_status() -> None:
    """Progress has a place of its own, because an element that came and went would remount those below."""
    held("status", dict[str, Any])["slot"] = st.container(key="status").empty()


def _job_for(key: Hashable, work: Callable[[Progress], T]) -> Job[Any]:
    for ended in [each for each, job in _working.items() if not job.active]:
        del _working[ended], _asked_at[ended]
    _asked_at[key] = time.monotonic()

    def keep(result: T) -> None:
        with _lock:
            _results[key] = result

    if key not in _working or _working[key].stopped:
        _working[key] = Job(work, keep, lambda: time.monotonic() - _asked_at.get(key, 0) < 1)
    return _working[key]


def _show_progress(key: Hashable, job: Job[Any], doing: str) -> None:
    def decline() -> None:
        _declined().add(key)
        job.stop()

    slot = held("status", dict[str, Any])["slot"]
    row = slot.container(horizontal=True, vertical_alignment="center")
    bar = row.progress(job.share, f"{doing}…")
    row.button("Stop", key=f"stop:{id(job)}", on_click=decline)
    while not job.wait(0.1):
        _asked_at[key] = time.monotonic()
        bar.progress(job.share, f"{doing}…")
    slot.empty()


def _declined() -> set[Hashable]:
    return held("declined", set)
