"""The stage as a Streamlit component."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from dashboard.runtime.internals import is_bystander
from dashboard.runtime.shown import FRAME, shown
from dashboard.runtime.state import held, of_visit, offstage_progress, session
from dashboard.widgets.assets import component
from gcncore.visual.encoding import encode
from gcncore.visual.scene import Camera, Scene


def show(
    scene: Scene,
    key: str,
    *,
    share: float = 1,
    on: Mapping[str, Callable[[Any], None]] | None = None,
    editing: Mapping[str, Any] | None = None,
    take: int = 0,
) -> None:
    """Draw a scene in a `share` of the page's height.

    Before the next rerun, `on` hears by number of each "node" or "panel" that was clicked, each node that a
    click or drag touched ("brush") and each "frame" that was chosen. The editor sends each "drawing", and
    each request to "tidy". A timeline plays again from its start when `take` changes.
    """
    record = shown()
    record.scenes[key] = scene
    takes: dict[str, int] = held("takes", dict)
    if takes.get(key, take) != take:
        record.frames.pop(key, None)
    takes[key] = take
    start = scene.timeline.start if scene.timeline else 0
    if scene.timeline and isinstance(opening := session().settings.pop(FRAME + key, None), int):
        record.frames[key] = start, opening
    if offstage_progress():
        return
    handlers = {"frame": lambda frame: record.frames.update({key: (start, frame)}), **(on or {})}
    if not editing:  # the editor frames a drawing in its own way
        handlers["camera"] = partial(_aim, key, scene.graph.structure_digest)

    def dispatch() -> None:
        handled: dict[str, int] = of_visit("stage events", dict)
        before = handled.get(key, 0)
        for event in st.session_state[f"stage:{key}"].get("events") or ():
            if event["serial"] > handled.get(key, 0):
                handled[key] = event["serial"]
                if event["type"] in handlers:
                    handlers[event["type"]](event["value"])
        if handled.get(key, 0) > before and is_bystander():  # the browser sent it with a fragment's message
            st.rerun()

    scene, owner = record.as_left(key), session().token
    data = encode(scene, key=key, share=share, clicks=list(handlers), editing=editing, owner=owner, take=take)
    component("stage/component.js", css="stage/stage.css")(
        key=f"stage:{key}", data=data, on_events_change=dispatch
    )


def _aim(key: str, structure: str, told: Any) -> None:
    with suppress(TypeError, AttributeError):
        if all(abs(value) < 1e4 for value in told.values()) and (camera := Camera(**told)).zoom > 0:
            shown().cameras[key] = structure, camera


def beside(ratio: float = 1.45) -> Any:
    """Two columns: the stage's and its charts'."""
    return st.columns([ratio, 1], gap="small")
