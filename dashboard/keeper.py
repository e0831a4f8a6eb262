"""The visitor's settings and own graph are copied to their browser, and come back after a reload."""

import base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from dashboard.assets import component
from dashboard.state import held, session
from gcncore.graph import Graph
from gcncore.workspace import Workspace, read_workspace, workspace_bytes

MOST_BYTES = 1_500_000
"""Browsers allow a site about five million characters."""
_MOST_ENTRIES = 300_000


def keep() -> None:
    _keep("graph", packed(session().own), _restore_graph, lasting=True)
    _keep("settings", session().settings, _restore_settings, lasting=False)


def packed(graph: Graph | None) -> str | None:
    """A graph as text, or None if it is too large to keep in a browser."""
    if graph is None or graph.node_count + graph.edge_count > _MOST_ENTRIES:
        return None
    last: dict[str, Any] = held("packed graph", dict)
    if last.get("graph") is not graph:
        data = workspace_bytes(Workspace(graph))
        last.update(graph=graph, text=base64.b64encode(data).decode() if len(data) <= MOST_BYTES else None)
    text: str | None = last["text"]
    return text


def _keep(name: str, value: object, restore: Callable[[Any, bool], None], lasting: bool) -> None:
    restored: set[str] = held("restored", set)

    def receive() -> None:
        kept = st.session_state[f"keeper:{name}"].get("kept")
        if kept and name not in restored:
            restored.add(name)
            with suppress(TypeError, ValueError):  # what a browser kept may be anything
                restore(kept["value"], kept["ofTab"])

    data = {
        "name": name,
        "owner": session().token,
        "value": value,
        "lasting": lasting,
        "restored": name in restored,
    }
    component("page/keeper.js")(key=f"keeper:{name}", data=data, on_kept_change=receive)


def _restore_graph(text: str, of_this_tab: bool) -> None:
    """Another tab's graph is put on offer, but does not displace one that the command line named."""
    if of_this_tab or session().own is None:
        session().own = read_workspace("The kept graph", base64.b64decode(text)).graph


def _restore_settings(settings: dict[str, Any], of_this_tab: bool) -> None:
    session().settings.update(settings)
