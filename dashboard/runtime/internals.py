"""Every name of Streamlit that we use and its reference does not promise. Check them before a new version."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import wraps
from inspect import unwrap
from typing import Any

import click
from streamlit import config, net_util
from streamlit.delta_generator import DeltaGenerator as Container
from streamlit.errors import StreamlitInvalidLayoutContextError as LostContainerError
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState
from streamlit.runtime.state import SessionState
from streamlit.web import cli
from streamlit.web.server.starlette.starlette_websocket import StarletteSessionClient

from gcncore.common.messages import InputError

__all__ = ["Container", "LostContainerError"]


def visit_id() -> str:
    """Streamlit's name for this thread's browser tab, or nothing without one."""
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


def is_connected(visit: str) -> bool:
    """Without a server there is no connection to lose."""
    return not Runtime.exists() or Runtime.instance().is_active_session(visit)


def unsent_messages() -> int:
    """How many wait for this thread's browser. At 500 Streamlit drops the visit, and the page is not told."""
    client = Runtime.instance().get_client(visit_id()) if Runtime.exists() else None
    return client._send_queue.qsize() if isinstance(client, StarletteSessionClient) else 0


def is_bystander() -> bool:
    """In a callback: whether this rerun is a fragment's, and the widget is in no fragment."""
    context = get_script_run_ctx(suppress_warning=True)
    return bool(context and context.fragment_ids_this_run) and ThreadState.get().fragment_id is None


@contextmanager
def without_yielding() -> Iterator[None]:
    """Elsewhere, a rerun that a newer one has overtaken ends at its next use of `st.session_state`."""
    if (context := get_script_run_ctx(suppress_warning=True)) is None:
        yield
        return
    fields = vars(context.session_state)
    usual, fields["_yield_callback"] = fields["_yield_callback"], lambda: None
    try:
        yield
    finally:
        fields["_yield_callback"] = usual


def around_callbacks(context: Callable[[], AbstractContextManager[None]]) -> None:
    """From now on, each rerun takes in the widgets' values and calls their callbacks within this context."""
    usual = unwrap(SessionState.on_script_will_rerun)

    @wraps(usual)
    def within(*arguments: Any, **options: Any) -> None:
        with context():
            usual(*arguments, **options)

    SessionState.on_script_will_rerun = within  # type: ignore[method-assign]


def count_clicks_once() -> None:
    """From now on, a fragment's timer presses no button.

    The browser sends a click a moment after it. A timer that fires in between carries the same click.
    """
    usual = unwrap(AppSession.request_rerun)

    @wraps(usual)
    def without_clicks(visit: AppSession, state: ClientState | None) -> None:
        if state and state.is_auto_rerun:
            widgets = state.widget_states.widgets
            for pressed in [each for each in widgets if each.trigger_value or each.json_trigger_value]:
                widgets.remove(pressed)
        usual(visit, state)

    AppSession.request_rerun = without_clicks  # type: ignore[assignment, method-assign]


def is_chosen(option: str) -> bool:
    """Whether a flag, a variable or a file gave the option's value."""
    return config.is_manually_set(option)


def network_address() -> str:
    """This computer's on the local network. It is read from the routes, and nothing is sent."""
    return net_util.get_internal_ip() or "localhost"


def run(arguments: list[str]) -> None:
    """`streamlit run` in this process. Ctrl+C is its ordinary end."""
    try:
        with suppress(click.Abort):
            cli.main(["run", *arguments], "gcncore app", standalone_mode=False)
    except click.ClickException as error:
        raise InputError(error.format_message()) from error


def allow_no_browser(meant: Callable[[], bool]) -> None:
    """Streamlit warns of each element that is drawn for no browser. Drop the warnings while that is meant."""
    for name in ("scriptrunner_utils.script_run_context", "state.session_state_proxy"):
        logging.getLogger(f"streamlit.runtime.{name}").addFilter(lambda _: not meant())


def allow_no_server() -> None:
    config.set_option("global.showWarningOnDirectExecution", False)
