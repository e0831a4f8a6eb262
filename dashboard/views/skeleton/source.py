"""Which sequences are studied, and which one is on show."""

from dataclasses import dataclass
from uuid import uuid4

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import cache, controls, text
from dashboard.state import held, key_for
from gcncore.datasets.downloads import cache_folder
from gcncore.errors import InputError
from gcncore.io.options import Upload
from gcncore.learning.splits import PARTS
from gcncore.learning.task import Split
from gcncore.skeleton.generated import generated
from gcncore.skeleton.npz import as_npz
from gcncore.skeleton.reading import import_sequences, read_sequences
from gcncore.skeleton.sequences import Sequences
from gcncore.skeleton.splits import make_split
from gcncore.skeleton.utd import ADDRESS

_SOURCE, _FILE = "skeleton.source", "skeleton.file"


@dataclass
class _Own:
    """The visitor's last good upload, and one that is still to be read."""

    loaded: tuple[Sequences, Split] | None = None
    pending: tuple[str, Upload] | None = None


def choose(notices: DeltaGenerator) -> tuple[Sequences, Split]:
    own, folder = held("skeleton upload", _Own), cache_folder() / "utd-mhad"
    try:
        _read_pending(own)
    except InputError as error:
        with notices:
            text.error(f"{error} The sequences on show stay as they were.")
    options = {"generated": "Generated motions"}
    options |= {"utd-mhad": "UTD-MHAD"} if folder.is_dir() else {}
    options |= {"own": f"Uploaded: {own.loaded[0].title}"} if own.loaded else {}
    source = controls.select("Sequences", _SOURCE, options)
    if source == "own" and own.loaded:
        return own.loaded
    if source == "utd-mhad":
        key = "utd-mhad", str(folder), folder.stat().st_mtime
        return cache.computed(key, lambda _: _with_split(read_sequences(folder)), "Reading UTD-MHAD")
    return _with_split(generated())


def choose_sequence(sequences: Sequences, split: Split) -> int:
    """Test sequences come first, since the model has not seen them."""
    codes, listing = sequences.classes.codes, sequences.listing
    actions = dict(enumerate(sequences.classes.names)) | ({-1: "(unlabelled)"} if codes.min() < 0 else {})
    code = controls.select("Action", key_for(listing, "skeleton.action"), actions)
    takes = {
        int(n): f"{sequences.names[n]} ({part})"
        for part in reversed(PARTS)
        for n in np.intersect1d(getattr(split, part), np.flatnonzero(codes == code))
    }
    takes |= {int(n): sequences.names[n] for n in np.flatnonzero(codes == code) if n not in takes}
    return controls.select("Take", key_for(listing, "skeleton.take"), takes)


def uploader() -> None:
    with st.expander("Upload sequences"):
        st.file_uploader("Sequences file", key=_FILE, on_change=_take_upload, label_visibility="collapsed")
        st.caption(
            f"The zip of [UTD-MHAD]({ADDRESS})'s skeleton data, or a .npz with `sequences` (sequence × "
            "frame × joint × 2 or 3), `bones` (pairs of joints) and `labels`."
        )
        st.download_button(
            "An example .npz",
            lambda: as_npz(generated()),
            "generated.npz",
            on_click="ignore",
            width="stretch",
        )


def _take_upload() -> None:
    if (file := st.session_state.get(_FILE)) is not None:
        held("skeleton upload", _Own).pending = uuid4().hex, Upload(file.name, file.getvalue())


def _read_pending(own: _Own) -> None:
    if own.pending is None:
        return
    key, file = own.pending
    try:
        own.loaded = cache.computed(key, lambda _: _with_split(import_sequences(file)), "Reading the file")
    except InputError:
        own.pending = None
        raise
    own.pending = None
    controls.put(_SOURCE, "own")


def _with_split(sequences: Sequences) -> tuple[Sequences, Split]:
    return sequences, make_split(sequences)
