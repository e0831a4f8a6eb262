"""All that one visitor has: a graph, the value of every control, and results."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast
from uuid import uuid4

import streamlit as st

from gcncore.graph import Graph
from gcncore.learning.run import Run
from gcncore.learning.sweep import Sweep
from gcncore.workspace import Workspace

T = TypeVar("T")

SOURCE = "graph"
"""The setting that holds an example's name, or OWN."""
OWN = "(own)"
MOST_KEPT = 6
"""Of replaced graphs. Runs and sweeps have a multiple of it."""

opening: Workspace | None = None
"""What the command line asked every visitor to start from."""


@dataclass
class Session:
    settings: dict[str, Any] = field(default_factory=dict)
    """JSON values by control. They may come from a file, so whoever reads one checks it."""
    own: Graph | None = None
    """The visitor's drawn or uploaded graph. It is kept while they look at examples."""
    runs: tuple[Run, ...] = ()
    sweeps: tuple[Sweep, ...] = ()
    replaced: tuple[Workspace, ...] = ()
    token: str = field(default_factory=lambda: uuid4().hex)

    def workspace(self, graph: Graph) -> Workspace:
        """A graph with the settings, and the results that were computed on it."""
        return Workspace(
            graph,
            dict(self.settings),
            tuple(run for run in self.runs if run.graph_digest == graph.content_digest),
            tuple(sweep for sweep in self.sweeps if sweep.graph_digest == graph.content_digest),
        )

    def adopt(self, graph: Graph, *, amends: Graph | None = None) -> None:
        """Show a graph as the visitor's own. Their last one can be brought back, unless this amends it."""
        if self.own is not None and self.own is not amends:
            self.replaced = (*self.replaced, self.workspace(self.own))[-MOST_KEPT:]
        self.own = graph
        self.settings[SOURCE] = OWN

    def open(self, workspace: Workspace, *, amends: Graph | None = None) -> None:
        self.adopt(workspace.graph, amends=amends)
        self.settings = {**workspace.settings, SOURCE: OWN}
        self.runs = (*(run for run in self.runs if run not in workspace.runs), *workspace.runs)
        self.sweeps = (*(sweep for sweep in self.sweeps if sweep not in workspace.sweeps), *workspace.sweeps)

    def bring_back(self, index: int) -> None:
        """Swap the visitor's graph for one that was replaced."""
        workspace = self.replaced[index]
        self.replaced = tuple(each for each in self.replaced if each is not workspace)
        self.open(workspace)

    def keep_run(self, run: Run) -> None:
        self.runs = (*self.runs, run)[-2 * MOST_KEPT :]

    def keep_sweep(self, sweep: Sweep) -> None:
        self.sweeps = (*self.sweeps, sweep)[-4 * MOST_KEPT :]


def session() -> Session:
    return held("session", _first_session)


def held(key: str, make: Callable[[], T]) -> T:
    """An object that lasts as long as the visit and is not saved, such as a running job."""
    if f"held:{key}" not in st.session_state:
        st.session_state[f"held:{key}"] = make()
    return cast(T, st.session_state[f"held:{key}"])


def key_for(graph: Graph, name: str) -> str:
    """The key of a setting that makes sense on one graph only, such as a clicked node."""
    return f"{name}@{graph.title}"


def _first_session() -> Session:
    first = Session()
    if opening is not None:
        first.open(opening)
    return first
