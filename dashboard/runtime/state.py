"""All that one visitor has: a graph, the value of every control, and results."""

from collections.abc import Callable, Iterator, MutableMapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import count
from threading import RLock
from typing import Any, TypeVar, cast
from uuid import uuid4
from weakref import WeakSet

import streamlit as st

from dashboard.runtime.internals import around_callbacks, count_clicks_once, without_yielding
from dashboard.runtime.jobs import while_open
from dashboard.runtime.shelf import (
    GRAPH,
    GRAPHS,
    RESULT,
    RUN,
    SWEEP,
    Item,
    Result,
    Shelf,
    new_id,
    with_workspace,
)
from gcncore.common.arrays import digest
from gcncore.common.messages import InputError, Progress, counted
from gcncore.experiments.sweep import Sweep
from gcncore.graph import Graph
from gcncore.models.run import Run
from gcncore.workspace import Workspace

T = TypeVar("T")
Store = MutableMapping[Any, Any]
"""Where `held` keeps things. A visitor has one, and so has each view of a lesson that they open."""

SOURCE = "graph"
"""The setting that holds an example's name, or OWN."""
OWN = "(own)"
FIRST = "karate"
"""The example that is shown until another is chosen."""
_TELLING = ("depth", "hidden", "epochs", "seed", "seeds")
"""The settings by which the shelf tells results apart."""

opening: Workspace | None = None
"""What the command line asked every visitor to start from."""
other_address = ""
"""What to tell every visitor if the usual port was taken."""
_offstage: ContextVar[tuple[Store, Progress] | None] = ContextVar("offstage", default=None)


@dataclass
class Session:
    settings: dict[str, Any] = field(default_factory=dict)
    """JSON values by control. They may come from a file, so whoever reads one checks it."""
    own: Graph | None = None
    """The visitor's drawn or uploaded graph. It is kept while they look at examples."""
    shelf: Shelf = ()
    """The results at hand."""
    items: dict[str, Item] = field(default_factory=dict)
    """By id, all that is kept in the browser or on its way there."""
    greeted: bool = False
    """Whether the browser has said what it keeps. It says so to the visitor's own session alone."""
    removed: set[str] = field(default_factory=set)
    """The ids that the browser has yet to remove."""
    topics: set[str] = field(default_factory=set)
    """The kinds and topics of the items that the page would like to have at hand."""
    awaited: set[str] = field(default_factory=set)
    """The ids of the items to open when the browser has sent them."""
    known: WeakSet[Result[Any]] = field(default_factory=WeakSet)
    """The results that need not be sent to the browser."""
    is_open: Callable[[], bool] = field(default_factory=while_open)
    heir: "Session | None" = None
    """The session that this tab has had since a reload."""
    token: str = field(default_factory=lambda: uuid4().hex)

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple(each.value for each in self.shelf if each.question.kind == RUN)

    @property
    def sweeps(self) -> tuple[Sweep, ...]:
        return tuple(each.value for each in self.shelf if each.question.kind == SWEEP)

    @property
    def latest(self) -> "Session":
        return self.heir.latest if self.heir else self

    @property
    def own_item(self) -> Item | None:
        """None for a link's graph too, until it is edited."""
        return self.item_of(self.own)

    def item_of(self, value: object) -> Item | None:
        return next((item for item in self.items.values() if item.value is value is not None), None)

    def listed(self, *kinds: str) -> list[Item]:
        """The latest first."""
        return [item for item in reversed(self.items.values()) if item.kind in kinds]

    def results_on(self, graph: Graph) -> list[Result[Any]]:
        self.topics.add(graph.content_digest)
        return [each for each in self.shelf if each.question.digest == graph.content_digest]

    def workspace(self, graph: Graph) -> Workspace:
        """A graph with the settings, and the results that were computed on it."""
        results, records = self.results_on(graph), []
        for each in results:
            with suppress(InputError):  # the keeper has said why
                records += [each.record()] if each.asked and each.question.kind not in (RUN, SWEEP) else []
        runs, sweeps = (
            [each.value for each in results if each.question.kind == kind] for kind in (RUN, SWEEP)
        )
        return Workspace(graph, dict(self.settings), tuple(runs), tuple(sweeps), tuple(records))

    def add(self, new: Item) -> Item:
        """Put an item on the shelf under a title of its own, unless it is there already."""
        alike = self.listed(*GRAPHS if new.kind in GRAPHS else (new.kind,))
        for item in alike:
            if item.topic == new.topic != "" and item.title.startswith(new.title) and new.kind == item.kind:
                if item.value is None:
                    item.change(new.value)
                return item
        titles = {item.title for item in alike}
        names = (f"{new.title} ({number})" if number > 1 else new.title for number in count(1))
        new.title = next(name for name in names if name not in titles)
        self.items[new.id] = new
        self.removed.discard(new.id)
        return new

    def add_graph(self, graph: Graph, item: Item | None = None) -> Item:
        """`item` is one to amend, or a new one to fill. Titles differ, since settings are keyed by them."""
        detail = f"{counted(graph.node_count, 'node')}, {counted(graph.edge_count, 'edge')}"
        topic = digest(graph.content_digest, graph.names, graph.positions, graph.notes)
        if item is None:
            item = self.add(Item(GRAPH, graph.title, graph, detail, topic))
        else:
            if item.id not in self.items:
                item.topic = ""
                self.add(item)
            item.change(graph)
            item.detail, item.topic = detail, topic
        if item.value.title != item.title:
            item.value = replace(item.value, title=item.title)
        return item

    def adopt(self, graph: Graph, item: Item | None = None) -> Item:
        """Put a graph on the shelf, and show it."""
        self.choose(item := self.add_graph(graph, item))
        return item

    def choose(self, item: Item) -> None:
        """Show a graph of the shelf, at once or when the browser has sent it."""
        self.awaited = {item.id} if item.value is None and not item.problem else set()
        if item.value is not None:
            self.own, self.settings[SOURCE] = item.value, OWN

    def open(self, workspace: Workspace) -> None:
        suffix, title = f"@{workspace.graph.title}", self.adopt(workspace.graph).title
        others = {key: value for key, value in self.settings.items() if key != plain_name(key)}
        self.settings = {key: value for key, value in others.items() if not key.endswith(f"@{title}")}
        for key, value in workspace.settings.items():
            self.settings[f"{plain_name(key)}@{title}" if key.endswith(suffix) else key] = value
        self.settings[SOURCE] = OWN
        self.shelf = with_workspace(self.shelf, workspace)

    def list_result(self, result: Result[Any]) -> None:
        """Once for each. A finished result takes the place of the stopped one."""
        if result in self.known:
            return
        self.known.add(result)
        other, question = self.items.get(replace(result, finished=not result.finished).id), result.question
        if other and not result.finished:
            return
        if other:
            self.remove(other)
        title = f"{question.kind.capitalize()}{result.subject and f' on {result.subject}'}"
        words = [question.model] if isinstance(question.model, str) else []
        words += [f"{name} {question.settings[name]}" for name in _TELLING if question.settings.get(name)]
        detail = ", ".join(words if result.finished else [*words, "stopped"])
        self.removed.discard(result.id)
        self.items[result.id] = Item(RESULT, title, result, detail, question.digest, id=result.id)

    def settle(self, version: str, outcome: str) -> bool:
        """Take the browser's word on a version that it was sent. Says whether there is anything to tell."""
        item = next((item for item in self.items.values() if item.version == version and item.unsent), None)
        if item and outcome == "conflict":  # another tab has changed it, and both are kept
            theirs = replace(item, value=None, source=None, topic="", detail="", stored=item.version)
            self.items[item.id], item.id, item.stored = theirs, new_id(), ""
            item.title += " (other tab)"
            item.change(item.value)
            self.add(item)
        elif item and outcome:
            item.fail(outcome[:200])
        elif item:
            item.stored, item.value = version, None if item.kind == RESULT else item.value
        return bool(item and outcome)

    def remove(self, item: Item) -> None:
        self.items.pop(item.id, None)
        self.removed.add(item.id)
        self.awaited.discard(item.id)
        self.shelf = tuple(each for each in self.shelf if item.kind != RESULT or each.id != item.id)
        if item.kind in GRAPHS:
            self.own = None if self.own is item.value else self.own
            self.settings = {
                key: each for key, each in self.settings.items() if not key.endswith(f"@{item.title}")
            }


def session() -> Session:
    return held("session", _first_session)


def held(key: str, make: Callable[[], T]) -> T:
    """An object that belongs with the session and is not saved, such as a running job."""
    offstage = _offstage.get()
    return held_in(offstage[0] if offstage else st.session_state.get("store", st.session_state), key, make)


def of_visit(key: str, make: Callable[[], T]) -> T:
    """An object that stays the same while a lesson stands in for the visitor's session."""
    offstage = _offstage.get()
    return held_in(offstage[0] if offstage else st.session_state, key, make)


def held_in(store: Store, key: str, make: Callable[[], T]) -> T:
    if (found := store.get(f"held:{key}")) is None:
        found = store[f"held:{key}"] = make()
    return cast(T, found)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For what the browser says only once, as to every callback. A newer rerun waits for this to end."""
    with without_yielding(), of_visit("hearing", RLock):
        yield


around_callbacks(uninterrupted)
count_clicks_once()


def own_session() -> Session:
    """The visitor's, even during a lesson."""
    return of_visit("session", _first_session)


def use_store(store: Store | None) -> None:
    """Pages and their callbacks work on this store from now on, or with None on the visitor's own."""
    if store is None:
        st.session_state.pop("store", None)
    else:
        st.session_state["store"] = store


@contextmanager
def offstage(store: Store, progress: Progress) -> Iterator[None]:
    """On this thread, pages work on a store and draw for no browser. Whatever waits calls `progress`."""
    token = _offstage.set((store, progress))
    try:
        yield
    finally:
        _offstage.reset(token)


def offstage_progress() -> Progress | None:
    """None while a browser is being served."""
    return (found := _offstage.get()) and found[1]


def key_for(graph: Graph, name: str) -> str:
    """The key of a setting that makes sense on one graph only, such as a clicked node."""
    return f"{name}@{graph.title}"


def plain_name(key: str) -> str:
    return key.partition("@")[0]


def _first_session() -> Session:
    first = Session()
    if opening is not None:
        first.open(opening)
        first.known = WeakSet(first.shelf)  # it has a file, so no browser is sent a copy
        for item in first.items.values():
            item.stored = item.version
    return first
