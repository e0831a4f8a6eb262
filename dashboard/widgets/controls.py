"""Widgets whose values live in the session's settings, so that they outlast a page and can be saved.

A setting that does not fit its widget, say after a change of graph, gives way to the default.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, Protocol, TypeVar

import streamlit as st

from dashboard.runtime.internals import is_bystander
from dashboard.runtime.shown import shown
from dashboard.runtime.state import (
    of_visit,
    offstage_progress,
    own_session,
    plain_name,
    session,
)
from gcncore.common.limits import Parameter
from gcncore.common.messages import InputError

T = TypeVar("T")

_MOST_SLIDER_STEPS = 1000
_hidden = ContextVar("in a closed box", default=False)


class Titled(Protocol):
    @property
    def title(self) -> str: ...


def titles(table: Mapping[str, Titled]) -> dict[str, str]:
    return {name: entry.title for name, entry in table.items()}


def get(key: str, default: T) -> T:
    """A setting, if it is of the default's type."""
    value = _read(key, default)
    if isinstance(default, str) and type(value) is int:  # a node's id, typed without quotes
        value = str(value)
    return value if isinstance(value, type(default)) else _refuse(key, default)


def among(key: str, allowed: Container[T], default: T) -> T:
    """A setting, if it is one of those allowed."""
    value = get(key, default)
    return value if value in allowed else _refuse(key, default)


def is_set(key: str) -> bool:
    return _read(key, None) is not None


def _read(key: str, default: object) -> Any:
    """Links and lessons give a graph's own settings by their plain names, for the first graph that asks."""
    shown().keys.add(key)
    settings = session().settings
    if key != plain_name(key) and plain_name(key) in settings:
        settings[key] = settings.pop(plain_name(key))
    return settings.get(key, default)


def _refuse(key: str, instead: T) -> T:
    if key in session().settings:
        shown().refused.add(key)
    return instead


def put(key: str, value: object) -> None:
    session().settings[key] = value


@contextmanager
def folded(label: str, *, expanded: bool = False) -> Iterator[None]:
    """A box whose controls are drawn only once it has been opened. A browser takes 10 ms to build each.

    The browser alone knows whether it is open. An echo from the server would undo a click made meanwhile.
    """
    if offstage_progress():
        yield
        return
    key, opened = f"box:{label}:{expanded}", of_visit("opened boxes", set[str])
    if st.session_state.get(key, expanded) != expanded:
        opened.add(key)
        st.session_state[key] = expanded
    box = st.expander(label, expanded, key=key, on_change="rerun")
    before = _hidden.set(not expanded and key not in opened)
    try:
        with box:
            yield
    finally:
        _hidden.reset(before)


def bound(
    widget: Callable[..., Any], label: str, key: str, value: T, changed: Callable[[Any], None], **options: Any
) -> T:
    """A widget that shows `value`, and tells `changed` what the user makes of it."""
    if offstage_progress() or _hidden.get():
        return value
    if session() is not own_session():  # or a quick Next would bring the last view's value into this one
        key = f"{key}:{session().token}"
    # A browser knows a choice by its text, so it must be told again when the options are worded anew.
    wording = [options.get("format_func", str)(option) for option in options.get("options", ())]
    worded: dict[str, list[str]] = of_visit("wording of options", dict)
    if key not in st.session_state or st.session_state[key] != value or worded.get(key) != wording:
        st.session_state[key], worded[key] = value, wording
    last = value

    def hear() -> None:
        """A browser that is behind may report a widget that has gone, or an option by its earlier text.

        With a fragment's message it may also report a value that the server has since replaced.
        """
        nonlocal last
        if is_bystander():
            st.session_state[key] = last
        heard = st.session_state[key]
        picked = heard if isinstance(heard, list) else [heard]
        if heard != last and all(each in options.get("options", picked) for each in picked):
            changed(last := heard)

    widget(label, key=key, on_change=hear, **_as_default(widget, value, options), **options)
    return value


def _as_default(widget: Callable[..., Any], value: object, options: Mapping[str, Any]) -> dict[str, Any]:
    """A widget that the browser builds late, as in a folded box, starts from its default and reports it."""
    if widget in (st.selectbox, st.radio):
        return {"index": options["options"].index(value)}
    return {"default" if widget in (st.segmented_control, st.multiselect) else "value": value}


def _setting(widget: Callable[..., Any], label: str, key: str, value: T, **options: Any) -> T:
    return bound(widget, label, key, value, partial(put, key), **options)


def offered(key: str, options: Mapping[T, str], default: T | None) -> T:
    """The first of the setting, the default and the first option that is on offer."""
    wanted = _read(key, default)
    for option in options:
        if option == wanted or (isinstance(option, str) and option == str(wanted)):
            break
    else:
        option = _refuse(key, next((each for each in options if each == default), next(iter(options))))
    shown().chosen[key] = option
    return option


def choice(
    widget: Callable[..., Any],
    label: str,
    key: str,
    options: Mapping[T, str],
    value: T,
    changed: Callable[[T], None],
    **extra: Any,
) -> T:
    """A bound widget for one of {value: text}."""
    return bound(widget, label, key, value, changed, options=list(options), format_func=options.get, **extra)


def select(label: str, key: str, options: Mapping[T, str], default: T | None = None, **extra: Any) -> T:
    """One of {value: text}, from a list. The text may be a user's."""
    return choice(
        st.selectbox, label, key, options, offered(key, options, default), partial(put, key), **extra
    )


def switch(label: str, key: str, options: Mapping[T, str], default: T | None = None, **extra: Any) -> T:
    """One of a few {value: Markdown}, all in sight."""
    value, extra = offered(key, options, default), {"width": "stretch", "required": True, **extra}
    return choice(st.segmented_control, label, key, options, value, partial(put, key), **extra)


def radio(label: str, key: str, options: Mapping[T, str], default: T | None = None, **extra: Any) -> T:
    """One of some {value: Markdown}, all in sight, one under another."""
    return choice(st.radio, label, key, options, offered(key, options, default), partial(put, key), **extra)


def several(
    label: str, key: str, options: Mapping[T, str], default: Sequence[T] = (), **extra: Any
) -> list[T]:
    value = [option for each in get(key, list(default)) for option in options if option == each]
    return _setting(
        st.multiselect, label, key, value, options=list(options), format_func=options.get, **extra
    )


def toggle(label: str, key: str, default: bool = False, **extra: Any) -> bool:
    return _setting(st.toggle, label, key, get(key, default), **extra)


def number(parameter: Parameter, key: str, *, typed: bool = False, **extra: Any) -> Any:
    """A slider, or a field if that is asked for or the range is too wide to slide."""
    kind = type(parameter.default)
    try:
        value = parameter.checked(_read(key, None))
    except InputError:
        value = _refuse(key, parameter.default)
    low, high, step = kind(parameter.low), kind(parameter.high), kind(parameter.step)
    typed = typed or not 0 < (high - low) / step <= _MOST_SLIDER_STEPS
    extra = {
        "min_value": low,
        "max_value": high,
        "step": step,
        "format": "%g" if kind is float else "%d",
        **extra,
    }
    return _setting(st.number_input if typed else st.slider, parameter.label, key, value, **extra)


def tabs(key: str, views: Mapping[str, tuple[str, Callable[[T], None]]], argument: T) -> None:
    """A row of {id: (caption, view)}, of which only the open one computes. What is stored is the id."""
    captions = {name: caption for name, (caption, _) in views.items()}
    with st.container(key="tabs"):
        name = switch("View", key, captions, label_visibility="collapsed", width="content")
    _, view = views[name]
    view(argument)
