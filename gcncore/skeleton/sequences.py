"""The Sequences value: motions of one body, what is known about each, and which are kept for the test."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from gcncore.common.arrays import Floats, Integers, digest, frozen
from gcncore.common.limits import MB, Limit
from gcncore.common.messages import InputError, counted, some
from gcncore.graph import Graph
from gcncore.graph.columns import Classes
from gcncore.skeleton.body import Body
from gcncore.tasks.splits import PART_WORDS, TEST, TRAIN, UNUSED, VALIDATION
from gcncore.tasks.target import MOST_CLASSES
from gcncore.tasks.task import Split, class_metric, metric_notes

_FEWER = "Use fewer or shorter sequences."
SEQUENCES = Limit(20_000, "20,000 sequences", _FEWER)
JOINTS = Limit(200, "200 joints", "Leave some joints out.")
TRACKS = Limit(500_000, "500,000 for sequences × joints", "Use fewer sequences or joints.")
COORDINATES = Limit(50_000_000, "50 million coordinates", _FEWER)
UNPACKED_BYTES = Limit(420 * MB, "420 MB unpacked", _FEWER)


@dataclass(frozen=True, eq=False, repr=False)
class Sequences:
    body: Body
    motions: tuple[Floats, ...]
    """Each is frame × joint × 2 or 3, with y pointing up."""
    names: tuple[str, ...]
    classes: Classes
    subjects: Classes | None = None
    """Who performed each."""
    parts: Integers | None = None
    """The given split, as TRAIN, VALIDATION, TEST or UNUSED."""
    title: str = "Sequences"
    notes: tuple[str, ...] = ()
    generated: bool = False

    def __post_init__(self) -> None:
        if short := [name for name, x in zip(self.names, self.motions, strict=True) if len(x) < 2]:
            raise InputError(f"A motion needs at least 2 frames, and {some(short)} has fewer. Leave it out.")
        if broken := [n for n, x in enumerate(self.motions) if not np.isfinite(frozen(x)).all()]:
            frame, joint, _ = np.argwhere(~np.isfinite(self.motions[broken[0]]))[0]
            raise InputError(
                f"There is NaN or infinity in {counted(len(broken), 'sequence')}, first in "
                f"{self.names[broken[0]]!r} at frame {frame}, joint {self.body.graph.names[joint]!r} "
                "(counting from 0). Fill the gaps, or leave those sequences out. "
                "If they are padding, give the true `lengths`."
            )

    def __len__(self) -> int:
        return len(self.motions)

    @cached_property
    def digest(self) -> str:
        """A hash of all that a result can depend on."""
        labels = self.classes.codes, self.classes.names, self.subjects and self.subjects.codes, self.parts
        return digest(self.body.graph.structure_digest, self.body.centre, self.names, *labels, *self.motions)

    @cached_property
    def listing(self) -> Graph:
        """The sequences as nodes without edges, for writing a table with a row for each."""
        return Graph(csr_array((len(self), len(self))), names=self.names, title=self.title)

    def label(self, number: int) -> str:
        """A sequence's class, or "" if it has none."""
        code = self.classes.codes[number]
        return self.classes.names[code] if code >= 0 else ""

    def __repr__(self) -> str:
        joints = counted(self.body.graph.node_count, "joint")
        return f"<Sequences {self.title!r}: {counted(len(self), 'motion')} of {joints}>"


def parts_from_words(words: Sequence[str]) -> Integers:
    """Unmarked sequences are the test if no other is.

    >>> parts_from_words(["Train", "val", ""]).tolist()
    [0, 1, 2]
    """
    if unknown := dict.fromkeys(word for word in words if word and word.casefold() not in PART_WORDS):
        raise InputError(f"`split` holds {some(unknown)}. Use the words train, val and test.")
    parts = np.array([PART_WORDS.get(word.casefold(), UNUSED) for word in words])
    return frozen(parts if TEST in parts else np.where(parts == UNUSED, TEST, parts))


def make_split(sequences: Sequences) -> Split:
    """The given split, else every other subject, else two thirds of each class. Unlabelled ones have none."""
    classes, subjects = sequences.classes, sequences.subjects
    if len(classes.names) > MOST_CLASSES:
        raise InputError(
            f"There are {len(classes.names):,} classes. Merge them into {MOST_CLASSES:,} or fewer."
        )
    if sequences.parts is not None:
        parts, source = sequences.parts, "The split is the data's own"
    elif subjects is not None and len(performers := np.unique(subjects.codes[classes.codes >= 0])) > 1:
        parts = np.where(np.isin(subjects.codes, performers[::2]), TRAIN, TEST)
        source = "The split is by subject"
    else:
        parts, source = _stratified(classes.codes), "The split is drawn class by class"
    parts = np.where(classes.codes < 0, UNUSED, parts)
    train, validation, test = (frozen(np.flatnonzero(parts == part)) for part in (TRAIN, VALIDATION, TEST))
    taught = np.unique(classes.codes[train])
    if len(taught) < 2:
        found = f"Every training sequence is of class {classes.names[taught[0]]!r}" if len(taught) else ""
        raise InputError(
            f"{found or 'No labelled sequence is marked for training'}. Train on at least two classes."
        )
    validating = f", {len(validation):,} for validation" if len(validation) else ""
    notes = [f"{source}: {len(train):,} for training{validating} and {len(test):,} for the test."]
    if subjects is not None and len(test):
        notes.append(_who(subjects, train, test))
    metric = class_metric(classes, train, validation)
    notes += [*metric_notes(metric), *_warnings(classes, taught)]
    return Split(classes, train, validation, test, tuple(notes), metric=metric)


def _who(subjects: Classes, train: Integers, test: Integers) -> str:
    trained, tested = (np.setdiff1d(subjects.codes[part], [-1]) for part in (train, test))
    if len(np.intersect1d(trained, tested)):
        return "Some subjects are in both, so accuracy on new people may be lower."
    return f"The test subjects ({some((subjects.names[s] for s in tested), 8)}) are never seen in training."


def _warnings(classes: Classes, taught: Integers) -> list[str]:
    sizes = np.bincount(classes.codes[classes.codes >= 0], minlength=len(classes.names))
    untaught = ~np.isin(range(len(sizes)), taught)
    groups = {
        "The class {} has only one sequence, so it cannot be both learned and tested. Add more.": sizes == 1,
        "The class {} has no training sequence, so it cannot be learned.": untaught,
    }
    names = np.array(classes.names, dtype=object)
    notes = [note.format(some(names[which])) for note, which in groups.items() if which.any()]
    if unlabelled := int(np.count_nonzero(classes.codes < 0)):
        notes.append(f"{counted(unlabelled, 'sequence')} without a label will be predicted.")
    return notes


def _stratified(codes: Integers) -> Integers:
    shuffled = np.random.default_rng(0).permutation(len(codes))
    parts = np.full(len(codes), TRAIN)
    for code in np.unique(codes):
        members = shuffled[codes[shuffled] == code]
        parts[members[: round(len(members) / 3)]] = TEST
    return parts
