"""Which corpus is studied, how its graph is built, and what can be taken away."""

from dataclasses import dataclass
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import cache, controls, downloads, text
from dashboard.state import held, session
from gcncore.errors import InputError
from gcncore.io.options import Upload
from gcncore.limits import MB
from gcncore.text import limits
from gcncore.text.corpus import Corpus
from gcncore.text.examples import EXAMPLES, example_corpus
from gcncore.text.graph import MIN_COUNT, TextGraph, build_graph
from gcncore.text.reading import import_corpus
from gcncore.text.run import TextRun
from gcncore.words import counted

MOST_NODES_TO_SEND = 4_000
_SOURCE, _FILE, _OWN, _FIRST = "text.source", "text.file", "own", next(iter(EXAMPLES))


@dataclass
class _Own:
    """The visitor's last good upload, one that is still to be read, and the last choice that opened."""

    corpus: Corpus | None = None
    pending: tuple[str, Upload] | None = None
    shown: str = _FIRST


def choose(notices: DeltaGenerator) -> Corpus:
    """If a corpus cannot be had, the last one stays."""
    own = held("text upload", _Own)
    options = controls.titles(EXAMPLES)
    try:
        _read_pending(own)
        wanted = controls.get(_SOURCE, _FIRST)
        name = wanted if wanted in options or (wanted == _OWN and own.corpus) else _FIRST
        corpus, own.shown = _load(own, name), name
    except InputError as error:
        with notices:
            text.error(f"{error} The corpus on show stays as it was.")
        cache.allow_again()
        controls.put(_SOURCE, own.shown)
        corpus = _load(own, own.shown)
    controls.select("Corpus", _SOURCE, options | ({_OWN: f"Yours: {own.corpus.title}"} if own.corpus else {}))
    return corpus


def credit() -> list[str]:
    shown = held("text upload", _Own).shown
    return [EXAMPLES[shown].credit] if shown in EXAMPLES else []


def uploader() -> None:
    with st.expander("Upload a corpus"):
        st.file_uploader(
            "Corpus file",
            key=_FILE,
            on_change=_take_upload,
            max_upload_size=limits.BYTES.most // MB,
            label_visibility="collapsed",
        )
        st.caption(
            "A CSV or tab-separated table, gzipped or not, with the columns `text`, `label` and, "
            "if you like, `split` (train, val, test). Rows with no label get predictions."
        )


def graph_of(corpus: Corpus) -> TextGraph:
    with st.expander("Which words count"):
        keep = controls.toggle(
            "Keep English stop words", "text.keep_stop_words", disabled=bool(corpus.cleaned)
        )
        chosen = controls.toggle("Set the minimum count", "text.sets_min_count")
        least = controls.number(MIN_COUNT, "text.min_count") if chosen else None
    return cache.computed(
        ("text graph", corpus.content_digest, least, keep),
        lambda progress: build_graph(corpus, least, keep, progress),
        "Building the graph",
    )


def exports(text_graph: TextGraph, result: TextRun | None) -> None:
    graph = text_graph.graph
    if result is not None:
        st.download_button(
            "Download the predictions",
            result.predictions_csv,
            f"{downloads.file_stem(graph)}-predictions.csv",
            on_click="ignore",
            icon=":material/download:",
            width="stretch",
        )
    small = graph.node_count <= MOST_NODES_TO_SEND
    limit = None if small else f"Only up to {counted(MOST_NODES_TO_SEND, 'document')} and words together."
    if st.button("Use on the other pages", disabled=not small, help=limit, width="stretch"):
        session().adopt(graph, amends=graph)
        st.toast("The other pages now show this graph of documents and words.")


def _load(own: _Own, name: str) -> Corpus:
    if name == _OWN and own.corpus:
        return own.corpus
    return cache.computed(
        ("corpus", name), lambda progress: example_corpus(name, progress), "Loading the corpus"
    )


def _take_upload() -> None:
    if (file := st.session_state.get(_FILE)) is not None:
        held("text upload", _Own).pending = uuid4().hex, Upload(file.name, file.getvalue())


def _read_pending(own: _Own) -> None:
    if own.pending is not None:
        key, file = own.pending
        try:
            own.corpus = cache.computed(key, lambda _: import_corpus(file), "Reading the file")
        except InputError:
            own.pending = None
            raise
        own.pending = None
        controls.put(_SOURCE, _OWN)
