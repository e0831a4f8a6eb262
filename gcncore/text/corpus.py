"""The Corpus value (texts, their classes, and which of them train, validate and test), and its examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

import numpy as np

from gcncore.common.arrays import Booleans, Integers, digest, frozen
from gcncore.common.messages import InputError, Progress, counted, look_up, silent, some
from gcncore.datasets.downloads import fetch
from gcncore.graph.columns import Classes, classes_of
from gcncore.tasks.splits import TEST, TRAIN, UNUSED, VALIDATION
from gcncore.tasks.task import Split, class_metric, metric_notes
from gcncore.text import limits

SPLIT_NAMES = {TRAIN: "train", VALIDATION: "val", TEST: "test", UNUSED: ""}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Corpus(Split):
    """Documents in the order of their file. Get one from `make_corpus`, `read_corpus` or `example_corpus`."""

    title: str
    texts: tuple[str, ...]
    labels: tuple[str, ...]
    """As they were given. `classes` holds those that are used."""
    cleaned: tuple[str, ...] | None = None
    """Each document's tokens with spaces between, if the corpus comes with its own."""
    ids: tuple[str, ...] | None = None
    """What the user's table calls each document."""

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def empty(self) -> Booleans:
        return frozen(np.array([not text.strip() for text in self.texts]))

    @cached_property
    def unlabelled(self) -> Integers:
        return frozen(np.flatnonzero((self.classes.codes < 0) & ~self.empty))

    @cached_property
    def split_names(self) -> tuple[str, ...]:
        parts = np.full(len(self), UNUSED)
        parts[self.train], parts[self.validation], parts[self.test] = TRAIN, VALIDATION, TEST
        return tuple(SPLIT_NAMES[part] for part in parts.tolist())

    @cached_property
    def content_digest(self) -> str:
        return digest(self.title, self.texts, self.labels, self.cleaned, self.split_names, *self.ids or ())

    def __repr__(self) -> str:
        return f"<Corpus {self.title!r}: {counted(len(self), 'document')}>"


def make_corpus(
    texts: Sequence[str],
    labels: Sequence[str],
    parts: Integers | None = None,
    *,
    title: str = "Corpus",
    cleaned: Sequence[str] | None = None,
    ids: Sequence[str] | None = None,
    notes: Sequence[str] = (),
    balanced: bool | None = None,
) -> Corpus:
    """A corpus of texts with a label each, or "" for none. `parts` holds TRAIN, VALIDATION or TEST.

    >>> corpus = make_corpus(["goal"] * 10 + ["soup"] * 11, ["sport"] * 10 + ["food"] * 10 + [""])
    >>> len(corpus.train), len(corpus.validation), len(corpus.test), corpus.unlabelled.tolist()
    (14, 2, 4, [20])
    """
    limits.DOCUMENTS.check(len(texts), title)
    limits.CHARACTERS.check(max(map(len, texts), default=0), title)
    used = [label if text.strip() else "" for text, label in zip(texts, labels, strict=True)]
    classes = classes_of(np.array(used, dtype=object))
    _check_classes(classes, title)
    parts, split_note = _split(classes.codes, parts)
    train, validation, test = (frozen(np.flatnonzero(parts == part)) for part in (TRAIN, VALIDATION, TEST))
    remarks = _class_notes(classes, train, title)
    metric = class_metric(classes, train, validation, balanced)
    return Corpus(
        classes,
        train,
        validation,
        test,
        (*notes, split_note, *metric_notes(metric), *remarks),
        metric=metric,
        title=title,
        texts=tuple(texts),
        labels=tuple(labels),
        cleaned=None if cleaned is None else tuple(cleaned),
        ids=None if ids is None else tuple(ids),
    )


def _check_classes(classes: Classes, title: str) -> None:
    count, labelled = len(classes.names), int(np.count_nonzero(classes.codes >= 0))
    if count < 2:
        holds = f"only one class, {classes.names[0]!r}" if count else "no text with a label"
        raise InputError(f"{title} has {holds}. Label some texts of at least two classes.")
    limits.CLASSES.check(count, title)
    if count > max(20, labelled / 2):
        raise InputError(
            f"{title} has {count:,} different labels on {counted(labelled, 'text')}, too many to be classes. "
            "Check that the label column holds classes, not ids or titles."
        )


def _split(codes: Integers, given: Integers | None) -> tuple[Integers, str]:
    """Without a split, a fifth is kept for the test. Without validation, a tenth of training is."""
    parts = np.where(codes < 0, UNUSED, TRAIN if given is None else given)
    source = "The split is the corpus's own"
    if given is None:
        parts[_drawn(codes, parts == TRAIN, 0.2, fewest=2)] = TEST
        source = "The split is drawn class by class"
    if not (parts == VALIDATION).any():
        parts[_drawn(codes, parts == TRAIN, 0.1, fewest=5)] = VALIDATION
        drawn = given is not None and (parts == VALIDATION).any()
        source += ", with a tenth of each training class drawn for validation" if drawn else ""
    train, validation, test = (np.count_nonzero(parts == part) for part in (TRAIN, VALIDATION, TEST))
    note = f"{source}: {train:,} for training, {validation:,} for validation and {test:,} for the test."
    return parts, note + ("" if validation else " With no validation, the last epoch is used.")


def _drawn(codes: Integers, among: Booleans, share: float, fewest: int) -> Integers:
    """A share of each class, the same every time: at least one from a class of `fewest`, else none."""
    pool = np.random.default_rng(0).permutation(np.flatnonzero(among))
    groups = (pool[codes[pool] == code] for code in np.unique(codes[pool]))
    drawn = (group[: max(1, round(share * len(group)))] for group in groups if len(group) >= fewest)
    return np.concatenate([pool[:0], *drawn])


def _class_notes(classes: Classes, train: Integers, title: str) -> list[str]:
    names = np.array(classes.names, dtype=object)
    sizes = np.bincount(classes.codes[classes.codes >= 0])
    taught = np.bincount(classes.codes[train], minlength=len(names)) > 0
    if taught.sum() < 2:
        found = f"Every training text is of class {names[taught][0]!r}" if taught.any() else "No text trains"
        raise InputError(f"{found} in {title}. Mark labelled texts of at least two classes 'train'.")
    remarks = {
        "A class of only one document is learned but not tested: {}. Add more to it.": taught & (sizes == 1),
        "A class with no training document is never predicted: {}. Mark some of it 'train'.": ~taught,
    }
    return [remark.format(some(names[which])) for remark, which in remarks.items() if which.any()]


_PARTS = {name: part for part, name in SPLIT_NAMES.items()}


@dataclass(frozen=True)
class Example:
    title: str
    credit: str
    load: Callable[[Progress], Corpus]


def _topics(progress: Progress) -> Corpus:
    """Only two sentences of each topic train, so that the graph has work to do."""
    _, *rows = (files("gcncore.text") / "topics.tsv").read_text(encoding="utf-8").splitlines()
    texts, labels, splits = zip(*((*row.split("\t"), "", "")[:3] for row in rows), strict=True)
    return make_corpus(texts, labels, np.array([_PARTS[split] for split in splits]), title="Four topics")


def _r8(progress: Progress) -> Corpus:
    """The graph gets the paper's tokens, and an encoder the text as it was before that cleaning."""
    lines = {file: content.decode().splitlines() for file, content in fetch("r8", progress).items()}
    _, splits, labels = zip(*(line.split("\t") for line in lines["R8.txt"]), strict=True)
    texts = [line.partition("\t")[2].strip() for line in lines["train.txt"] + lines["test.txt"]]
    parts = np.array([_PARTS[split] for split in splits])
    return make_corpus(texts, labels, parts, title="R8", cleaned=lines["R8.clean.txt"], balanced=False)


EXAMPLES = {
    "topics": Example(
        "Four topics", "Sentences written and labelled by a language model for gcncore.", _topics
    ),
    "r8": Example("R8 (Reuters news)", "Reuters-21578, as prepared by Yao, Mao and Luo 2019.", _r8),
}


def example_corpus(name: str, progress: Progress = silent) -> Corpus:
    return look_up(EXAMPLES, name.casefold(), "example corpus").load(progress)
