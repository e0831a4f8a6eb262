"""Files and pasted text: what was understood, open to correction."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from dashboard import cache, stage, text
from dashboard.state import held, session
from dashboard.views.graph import corrections, overview
from gcncore.graph import Graph
from gcncore.io.reading import Import, ReadError, ReadOptions, Understood, Upload, import_graph
from gcncore.workspace import read_workspace


@dataclass
class Attempt:
    """The files in hand and how they were read. A page switch empties the upload widgets, but not this."""

    file: Upload | None = None
    nodes: Upload | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    pending: str | None = None
    """A key for the reading that is still to be done."""
    graph: Graph | None = None
    understood: Understood | None = None
    error: ReadError | None = None

    def take_file(self, file: Upload | None) -> None:
        if file is not None:
            self.file, self.options, self.graph, self.pending = file, ReadOptions(), None, uuid4().hex
            self.nodes = _uploaded("upload.nodes")

    def take_nodes(self, nodes: Upload | None) -> None:
        self.nodes = nodes
        self.correct(dict.fromkeys(("id", "name", "label", "features", "position")))

    def correct(self, changes: Mapping[str, Any]) -> None:
        self.options, self.pending = replace(self.options, **changes), uuid4().hex

    def read(self) -> bool:
        """Read what is pending. Says whether that changed the graph on show."""
        file, nodes, options = self.file, self.nodes, self.options
        if file is None or self.pending is None:
            return False
        if file.name.lower().endswith(".gcn"):
            self.file = self.understood = self.error = None
            session().open(read_workspace(file.name, file.data))
            return True
        try:
            found: Import = cache.computed(
                self.pending, lambda _: import_graph(file, nodes, options), "Reading the file"
            )
        except ReadError as error:
            self.pending, self.error, self.understood = None, error, error.understood
            return False
        session().adopt(found.graph, amends=self.graph)
        self.pending, self.error, self.understood, self.graph = None, None, found.understood, found.graph
        return True


def show(graph: Graph) -> None:
    attempt = held("attempt", Attempt)
    left, right = stage.beside(1.25)
    with right:
        verdict = st.container()
        _inputs(attempt)
    if attempt.read():
        st.rerun()
    current = attempt.error is not None or attempt.graph is graph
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
    with left:
        overview.picture(graph, share=0.7 if understood else 1.1)
        if understood:
            corrections.preview(understood)
    if current and attempt.file:
        with st.sidebar:
            corrections.show(understood or Understood(), attempt.options, attempt.correct)


def _inputs(attempt: Attempt) -> None:
    st.file_uploader(
        "Graph file",
        key="upload.file",
        on_change=lambda: attempt.take_file(_uploaded("upload.file")),
        help="An edge list or a matrix (CSV, TSV, text, Excel), GraphML, GEXF, GML, Pajek, Matrix Market, "
        "DOT, JSON, SIF, .mat, .npz or a table of points, plain or in .gz or .zip.",
    )
    st.file_uploader(
        "Node table (optional)",
        key="upload.nodes",
        on_change=lambda: attempt.take_nodes(_uploaded("upload.nodes")),
        help="A row for each node: its id, and any names, classes, features and positions.",
    )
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
    return None if file is None else Upload(file.name, file.getvalue())
