"""Files and pasted text: what was understood, open to correction."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from dashboard.runtime import cache
from dashboard.runtime.shelf import Item
from dashboard.runtime.state import held, session
from dashboard.views.graph import corrections, overview
from dashboard.views.task_settings import forget_corrections
from dashboard.widgets import stage, text
from gcncore.common.messages import InputError
from gcncore.graph import Graph
from gcncore.io.options import Import, ReadError, ReadOptions, Understood, Upload
from gcncore.io.reading import import_graph
from gcncore.workspace import read_workspace

_FORMATS = (
    "An edge list, a matrix or a table of points (CSV, text or Excel), GraphML, GEXF, GML, Pajek, "
    "Matrix Market, DOT, JSON, SIF, .mat or .npz, plain or in .gz or .zip."
)


@dataclass(frozen=True, eq=False)
class Reading:
    """What the shelf keeps beside an uploaded graph, so that it can be corrected after a reload."""

    file: Upload
    nodes: tuple[Upload, ...]
    options: ReadOptions
    understood: Understood


@dataclass
class Attempt:
    """The files in hand and how they were read. A page switch empties the upload widgets, but not this."""

    file: Upload | None = None
    nodes: tuple[Upload, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    pending: str | None = None
    """A key for the reading that is still to be done."""
    item: Item | None = None
    """What the file has become, and a correction amends."""
    understood: Understood | None = None
    error: ReadError | None = None
    joined_to: str | None = None
    """The name of the file that the node tables were read with."""
    nodes_key: str = "upload.nodes"
    """An upload widget is emptied by giving it another key."""

    def take_file(self, file: Upload | None) -> None:
        """The node table stays for a file of the same name, and is not joined to the next graph."""
        if file is not None:
            if self.joined_to not in (None, file.name):
                self.drop_nodes()
            self.file, self.options, self.item, self.pending = file, ReadOptions(), None, uuid4().hex

    def take_up(self, item: Item | None) -> None:
        """Return to the files of a graph on the shelf."""
        if (
            item
            and item is not self.item
            and isinstance(item.source, Reading)
            and not (self.pending or self.error)
        ):
            vars(self).update(vars(item.source), item=item, nodes_key=f"upload.nodes.{uuid4().hex}")
            self.joined_to = item.source.file.name if self.nodes else None

    def drop_nodes(self) -> None:
        self.nodes_key = f"upload.nodes.{uuid4().hex}"
        self.take_nodes(())

    def take_nodes(self, nodes: tuple[Upload, ...]) -> None:
        """A table replaces an earlier one of the same name."""
        self.nodes, self.joined_to = tuple({table.name: table for table in nodes}.values()), None
        self.correct(dict.fromkeys(("id", "name", "label", "features", "position")))

    def correct(self, changes: Mapping[str, Any]) -> None:
        self.options, self.pending = replace(self.options, **changes), uuid4().hex

    def read(self) -> bool:
        """Read what is pending. Says whether that changed the graph on show."""
        file, nodes, options = self.file, self.nodes, self.options
        if file is None or self.pending is None:
            return False
        if file.name.lower().endswith(".gcn"):
            self.file = self.understood = self.error = self.pending = None
            try:
                session().open(read_workspace(file.name, file.data))
            except InputError as error:
                self.error = ReadError(str(error))
            return self.error is None
        try:
            found: Import = cache.computed(
                self.pending, partial(import_graph, file, nodes, options), "Reading the file"
            )
        except ReadError as error:
            self.pending, self.error, self.understood = None, error, error.understood
            return False
        if self.item is None:
            forget_corrections()
        self.item = session().adopt(found.graph, self.item)
        self.item.source = Reading(file, nodes, options, found.understood)
        self.pending, self.error, self.understood = None, None, found.understood
        self.joined_to = file.name if nodes else None
        return True


def show(graph: Graph) -> None:
    attempt = held("attempt", Attempt)
    attempt.take_up(session().item_of(graph))
    left, right = stage.beside(1.25)
    with right:
        verdict = st.container()
        _inputs(attempt)
        below = st.container()
    if attempt.read():
        st.rerun()
    current = attempt.error is not None or (attempt.item is not None and attempt.item.value is graph)
    understood = attempt.understood if current else None
    with verdict:
        if attempt.error:
            text.error(f"{attempt.error} The graph on show stays as it was.")
            with st.container(horizontal=True):
                for label, changes in attempt.error.remedies.items():
                    st.button(text.literal(label), on_click=partial(attempt.correct, changes), type="primary")
        elif current:
            with st.container(border=True):
                overview.facts(graph)
    if current and attempt.file:  # before the picture, whose layout may be stopped
        with st.sidebar:
            corrections.show(understood or Understood(), attempt.options, attempt.correct)
    with left:
        overview.picture(graph, share=0.7 if understood else 1.1)
        if understood:
            corrections.preview_edges(understood)
    if understood:
        with below if understood.edge_preview else left:
            corrections.preview_nodes(understood)
    elif not attempt.error:
        with below:
            text.aside(_FORMATS)


def _inputs(attempt: Attempt) -> None:
    st.file_uploader(
        "Graph file",
        key="upload.file",
        on_change=lambda: attempt.take_file(_uploaded("upload.file")),
        help=_FORMATS,
    )
    key = attempt.nodes_key

    def hear_nodes() -> None:
        """Streamlit also calls this for a widget that has gone, or that was empty and still is."""
        if key == attempt.nodes_key and ((files := st.session_state.get(key) or []) or tables):
            attempt.take_nodes(tuple(map(_upload, files)))

    tables = st.file_uploader(
        "Node tables (optional)",
        accept_multiple_files=True,
        key=key,
        on_change=hear_nodes,
        help="Each has a row for each node: its id, and any names, classes, features and positions.",
    )
    if attempt.nodes and not tables:
        names = " and ".join(table.name for table in attempt.nodes)
        st.button(f"Leave out {text.literal(names)}", on_click=attempt.drop_nodes)
    if attempt.nodes and not attempt.file:
        st.info("Now add the file with the edges.")
    with st.expander("Or paste text"), st.form("paste", border=False):
        st.text_area(
            "Text of a graph file", key="upload.text", placeholder="source,target,weight\nAda,Bo,2\nBo,Cy,1"
        )
        st.form_submit_button("Read it", on_click=lambda: attempt.take_file(_pasted()))


def _pasted() -> Upload:
    return Upload("Pasted text", st.session_state["upload.text"].encode())


def _uploaded(key: str) -> Upload | None:
    file = st.session_state.get(key)
    return None if file is None else _upload(file)


def _upload(file: Any) -> Upload:
    return Upload(file.name, file.getvalue())
