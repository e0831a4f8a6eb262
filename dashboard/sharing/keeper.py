"""The shelf is copied to the visitor's browser, and comes back from there as pages ask for it.

The browser says hello with a list of what it has. From then on each parcel tells it what to store, remove,
send back or save as a file, and each reply says what became of that. Nothing in a reply is trusted.
"""

import base64
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from dashboard.lessons.course import course
from dashboard.lessons.files import lesson_text, read_lesson
from dashboard.runtime.experiment import Attempt
from dashboard.runtime.shelf import GRAPHS, KINDS, LESSON, RESULT, Item, Result, joined, size_of
from dashboard.runtime.state import OWN, Session, of_visit, own_session, uninterrupted
from dashboard.runtime.stored import record_of, value_of
from dashboard.sharing.address import arrival, is_linked
from dashboard.widgets import downloads
from dashboard.widgets.assets import as_json, component
from gcncore.common.limits import MB
from gcncore.common.messages import InputError
from gcncore.graph import Graph
from gcncore.io.options import Upload
from gcncore.workspace import read_workspace
from gcncore.workspace.migration import SETTINGS_VERSION, UNVERSIONED, migrated
from gcncore.workspace.records import read_record, record_bytes

MOST_BYTES = 100 * MB
"""Of an item, and of a parcel. As text it must fit into one of Streamlit's messages."""
_MOST_RESULT_BYTES = 300 * MB
"""Once a visit holds this much, it fetches no older results."""
_LARGE_BYTES = 20 * MB
_MOST_LISTED = 5000
_LISTED = {"id": str, "kind": str, "title": str, "detail": str, "topic": str, "version": str, "size": int}
_MALFORMED = KeyError, TypeError, ValueError, AttributeError, RecursionError


@dataclass(eq=False)
class Tab:
    visitor: Session
    attempts: dict[str, Attempt]
    heard: int = 0
    """The serial number of the last reply."""
    packed: dict[str, bytes] = field(default_factory=dict)
    """By version, what is on its way to the browser."""
    told: object = None
    """The business of the last parcel."""
    nudges: int = 0
    page_waits: bool = False
    inherited: list[str] = field(default_factory=list)
    """The keys of the storage of version 1 whose content is on the shelf."""

    def business(self) -> tuple[list[Item], dict[str, Any]]:
        """The items to store, and the rest of a parcel."""
        visitor = self.visitor
        for result in visitor.shelf:
            if result.asked:
                visitor.list_result(result)
        items = list(visitor.items.values()) if visitor.greeted else []
        unsent = [item for item in items if item.unsent]
        safe = all(item.stored or item.kind == RESULT for item in items)
        return unsent, {
            "wanted": self._wanted(items),
            "removed": sorted(visitor.removed),
            "inherited": self.inherited if safe else [],
            "busy": any(attempt.job.active and not attempt.job.paused for attempt in self.attempts.values()),
            "versions": [item.version for item in unsent] + list(downloads.outbox()),
        }

    def _wanted(self, items: list[Item]) -> list[str]:
        visitor, wanted, room = self.visitor, [], MOST_BYTES
        at_hand = {result.id for result in visitor.shelf}
        for item in reversed(items):
            asked = not visitor.topics.isdisjoint((item.topic, item.kind)) or item.id in visitor.awaited
            away = item.value is None and item.id not in at_hand and not item.problem
            if asked and away and item.size <= room and (item.kind != RESULT or self._has_room()):
                wanted.append(item.id)
                room -= item.size
        return wanted

    def _has_room(self) -> bool:
        return size_of(self.visitor.shelf) < _MOST_RESULT_BYTES


_tabs: WeakValueDictionary[str, Tab] = WeakValueDictionary()
"""By the token of each session that Streamlit still has, which only its own browser knows."""


def tab() -> Tab:
    found = of_visit("tab", lambda: Tab(own_session(), of_visit("attempts", dict)))
    _tabs[found.visitor.token] = found
    return found


def exchange() -> None:
    """Before the page, so that what a click made is safe however long the page takes.

    Only a large result is left until after it, since packing that would delay the answer to Stop.
    """
    _hear()
    tab().page_waits = True
    _exchange()
    own_session().topics.clear()


@st.fragment
def _exchange() -> None:
    if _hear():
        st.rerun()
    here = tab()
    page_waits, here.page_waits = here.page_waits, False
    problems = sum(bool(item.problem) for item in here.visitor.items.values())
    unsent = here.business()[0]
    here.packed = {item.version: here.packed[item.version] for item in unsent if item.version in here.packed}
    files = downloads.outbox()
    parts = [({"file": name, "version": version}, data) for version, (name, data) in files.items()]
    later = [item for item in unsent if page_waits and item.version not in here.packed and _is_large(item)]
    for item in (item for item in unsent if item not in later):
        if sum(len(data) for _, data in parts) < MOST_BYTES // 2 and (data := _packed(here, item)):
            parts.append(({name: getattr(item, name) for name in (*_LISTED, "stored", "time")}, data))
    if problems != sum(bool(item.problem) for item in here.visitor.items.values()):
        st.rerun()
    told = here.business()[1]
    here.told = None if later else told
    header = told | {
        "owner": here.visitor.token,
        "greet": not (here.visitor.greeted or st.context.is_embedded),  # a page's frames would share a tab
        "heard": here.heard,
        "parts": [part | {"size": len(data)} for part, data in parts],
    }
    parcel_bytes = b"".join([as_json(header), b"\n", *(data for _, data in parts)])
    component("page/keeper.js")(key="keeper", data=parcel_bytes, on_reply_change=lambda: None)


def note_tab() -> None:
    """After the page: what this tab shows, and a nudge if the page has left the keeper something to do."""
    here, now = tab(), course()
    here.nudges += here.business()[1] != here.told
    own, kept = here.visitor.own_item, {}
    if here.visitor.greeted and not here.visitor.awaited:
        kept["settings"] = here.visitor.settings | {"version": SETTINGS_VERSION}
        kept["tab"] = {"graph": own and own.id, "lesson": now.item and now.item.id}
    data = {"owner": here.visitor.token, "kept": kept, "toured": not now.tour_offered, "nudges": here.nudges}
    component("page/tab.js")(key="tab", data=as_json(data), on_connected_change=lambda: None)


def _is_large(item: Item) -> bool:
    return item.kind == RESULT and size_of(item.value) > _LARGE_BYTES


def _packed(here: Tab, item: Item) -> bytes | None:
    """An upload's file is left out if only the graph fits."""
    if item.version not in here.packed:
        try:
            data = _bytes(item, item.source)
            data = _bytes(item, None) if len(data) > MOST_BYTES and item.source else data
            if len(data) > MOST_BYTES:
                raise InputError(f"It takes over {MOST_BYTES // MB} MB.")
        except InputError as error:
            item.fail(str(error))
            return None
        here.packed[item.version], item.size = data, len(data)
    return here.packed[item.version]


def _bytes(item: Item, source: object) -> bytes:
    if item.kind == LESSON:
        return lesson_text(item.value).encode()
    record = item.value.record() if item.kind == RESULT else record_of((item.value, source))
    value_of(record)  # what could not come back is not called kept
    return record_bytes(record)


@uninterrupted()
def _hear() -> bool:
    """Take in the browser's reply. Says whether the page should be drawn anew."""
    here, reply = tab(), st.session_state.get("keeper", {}).get("reply")
    with suppress(*_MALFORMED):
        if reply["owner"] != here.visitor.token or reply["serial"] <= here.heard:
            return False
        here.heard, changed = int(reply["serial"]), False
        if hello := None if here.visitor.greeted else reply.get("hello"):
            here.visitor.greeted, arrival().waiting = True, False
            _list(here, hello)
        for id, content in reply.get("sent", {}).items():
            changed |= _receive(here.visitor, id, content)
        if hello:
            return _resume(here, hello)
        here.visitor.removed -= set(reply.get("removed", ()))
        for version, outcome in reply.get("done", {}).items():
            downloads.outbox().pop(version, None)
            changed |= here.visitor.settle(version, str(outcome))
        return changed
    return False


def _list(here: Tab, hello: dict[str, Any]) -> None:
    visitor, listed = here.visitor, {}
    for entry in hello["index"][-_MOST_LISTED:]:
        with suppress(*_MALFORMED):
            values = {name: entry[name] for name, kind in _LISTED.items() if type(entry[name]) is kind}
            if len(values) == len(_LISTED) and entry["kind"] in KINDS:
                listed[entry["id"]] = Item(**values, stored=entry["version"], time=float(entry["time"]))
    visitor.items = listed | visitor.items


def _receive(visitor: Session, id: str, content: Any) -> bool:
    item = visitor.items.get(id)
    if item is None or item.value is not None:
        return False
    try:
        if content is None:
            raise InputError("This browser no longer has it.")
        data = base64.b64decode(content["data"])
        item.version = item.stored = str(content["version"])
        if item.kind == LESSON:
            item.value = read_lesson(Upload(item.title, data))
        elif item.kind == RESULT:
            result = Result.of(read_record(data))
            if result.id != id:
                raise InputError("It answers another question.")
            visitor.known.add(result)
            visitor.shelf = joined((result,), visitor.shelf)
        else:
            value, source = value_of(read_record(data))
            if isinstance(value, Graph) != (item.kind in GRAPHS):
                raise InputError("It is of another kind.")
            item.value, item.source = value, source
    except _MALFORMED as error:
        item.fail(str(error))
    if id in visitor.awaited:
        visitor.awaited.remove(id)
        if item.value is not None:
            (course().choose if item.kind == LESSON else visitor.choose)(item)
    return True


def _resume(here: Tab, hello: dict[str, Any]) -> bool:
    """Put the tab back as it was. Says whether the browser had anything."""
    now, visitor = course(), here.visitor
    now.tour_offered &= not hello.get("toured")
    with suppress(*_MALFORMED):
        _take_over(here, _tabs[hello["previous"]])
    for key, text in hello.get("inherited", {}).items():
        with suppress(*_MALFORMED):
            if key.endswith("graph"):
                item = visitor.add_graph(read_workspace("The kept graph", base64.b64decode(text)).graph)
            else:
                item = now.shelve(read_lesson(Upload("The kept lesson", text.encode())))
            if key != "local.graph":  # another tab's graph is only listed
                hello[key.rpartition(".")[2]] = item.id
            here.inherited.append(key)
    link, own = arrival().link, visitor.items.get(str(hello.get("graph")))
    graph = own.value if own and own.kind in GRAPHS else None
    if graph and (link.graph is None or hello.get("resumed") or is_linked(graph, link)):
        visitor.own = graph
    with suppress(*_MALFORMED):
        settings = migrated(hello["settings"], hello["settings"].get("version", UNVERSIONED))
        visitor.settings |= {key: settings[key] for key in settings.keys() - arrival().pinned - {"version"}}
    lesson = visitor.items.get(str(hello.get("lesson")))
    if lesson and lesson.kind == LESSON and lesson.value and not now.own.steps:
        now.item, now.own = lesson, lesson.value
        if now.name == OWN:
            now.go(*arrival().place)
    return bool(visitor.items or link.absent or hello.get("settings") or hello.get("toured"))


def _take_over(here: Tab, before: Tab) -> None:
    """After a reload, the tab finds its trainings, and whatever had not reached the browser."""
    old, new = before.visitor, here.visitor
    if old is new or old.heir or old.is_open():  # a duplicated tab has the same token
        return
    old.heir, new.shelf = new, joined(new.shelf, [each for each in old.shelf if each not in old.known])
    new.items |= {id: item for id, item in old.items.items() if item.value is not None and item.unsent}
    for name, attempt in before.attempts.items():
        if unasked := here.attempts.get(name):
            unasked.job.stop()
        here.attempts[name] = attempt
    old.shelf, old.items, old.own, before.attempts, before.packed = (), {}, None, {}, {}
