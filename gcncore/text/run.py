"""A trained TextGCN or BertGCN, as NumPy values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gcncore.common.arrays import Floats, Integers, frozen
from gcncore.io.formats.spreadsheets import csv_table
from gcncore.models.run import Run
from gcncore.spectral.projection import project
from gcncore.text.baselines import accuracy, merit
from gcncore.text.graph import TextGraph
from gcncore.text.settings import MIX, TextConfig

MIXES = frozen(np.arange(21) / 20)
_FEWEST_TO_CHOOSE = 50
"""Validation documents. On fewer, the best λ would be mostly luck."""


@dataclass(frozen=True, eq=False, repr=False)
class TextRun:
    text_graph: TextGraph
    config: TextConfig
    run: Run
    """The curves of the last stage. Its frames, if any, are of the documents alone."""
    by_graph: Floats
    """Node × class: the GCN's probabilities at the best epoch."""
    by_encoder: Floats | None = None
    """Document × class: those of the encoder's own head."""

    def mixed(self, mix: float) -> Floats:
        """Document × class: λ GCN + (1 − λ) head. Where it has no edge, the GCN gives the classes' shares."""
        corpus = self.text_graph.corpus
        shares = np.bincount(corpus.classes.codes[corpus.train], minlength=self.by_graph.shape[1])
        G = np.where(self.text_graph.wordless[:, None], shares / shares.sum(), self.by_graph[: len(corpus)])
        return G if self.by_encoder is None else mix * G + (1 - mix) * self.by_encoder

    @property
    def chooses_mix(self) -> bool:
        free = self.by_encoder is not None and self.config.mix is None and not self.config.joint
        return free and len(self.run.validation) >= _FEWEST_TO_CHOOSE

    @cached_property
    def mix(self) -> float:
        """λ: as given, or the best on validation, or else the paper's."""
        if self.chooses_mix:
            return float(max(MIXES, key=lambda mix: merit(self.mixed(mix), self.run)))
        return 1.0 if self.by_encoder is None else MIX.default if self.config.mix is None else self.config.mix

    @cached_property
    def probabilities(self) -> Floats:
        return frozen(self.mixed(self.mix))

    def accuracy(self, part: str, mix: float | None = None) -> float | None:
        """In "train", "validation" or "test"; None if that part is empty."""
        probabilities = self.probabilities if mix is None else self.mixed(mix)
        return accuracy(probabilities, self.run, getattr(self.run, part))

    def score(self, part: str, mix: float | None = None) -> float | None:
        """The same for the corpus's `metric`."""
        probabilities = self.probabilities if mix is None else self.mixed(mix)
        return self.text_graph.corpus.score_of(probabilities, getattr(self.run, part))

    @property
    def metrics(self) -> dict[str, dict[str, Any]]:
        """As for a Run."""
        return self.run.metrics_of(self.probabilities)

    def mix_curve(self, part: str) -> list[float | None]:
        """The score at each of `MIXES`, with both heads as they were trained."""
        return [self.score(part, mix) for mix in MIXES]

    @cached_property
    def mix_frames(self) -> tuple[Floats, Integers]:
        """At each of `MIXES`, the principal plane of the documents' probabilities, and their predictions."""
        planes: list[Floats] = []
        predictions = []
        for P in map(self.mixed, MIXES):
            planes.append(project(P, planes[-1] if planes else None))
            predictions.append(P.argmax(axis=1))
        return frozen(np.stack(planes)), frozen(np.stack(predictions))

    def strongest_words(self, count: int = 10) -> dict[str, list[tuple[str, float]]]:
        """{class: the words whose own output favours it most, with their logit less the classes' mean}."""
        logs = np.log(self.by_graph[len(self.text_graph.corpus) :].clip(1e-300))
        scores, likeliest = logs - logs.mean(axis=1, keepdims=True), logs.argmax(axis=1)
        found = {}
        for code, name in enumerate(self.run.classes.names):
            own: Integers = np.flatnonzero(likeliest == code)
            best = own[np.argsort(-scores[own, code], kind="stable")[:count]]
            found[name] = [(self.text_graph.words[word], float(scores[word, code])) for word in best]
        return found

    def predictions_csv(self) -> bytes:
        """Every row of the corpus in order, with its prediction. An empty text has none."""
        corpus, names = self.text_graph.corpus, self.run.classes.names
        ids = {} if corpus.ids is None else {"id": corpus.ids}
        columns = ids | {"text": corpus.texts, "label": corpus.labels, "split": corpus.split_names}
        header = [*columns, "prediction", *(f"probability of {name}" for name in names)]
        answers = (
            [""] * (len(names) + 1) if empty else [names[row.argmax()], *row.round(6).tolist()]
            for empty, row in zip(corpus.empty, self.probabilities, strict=True)
        )
        rows = zip(*columns.values(), answers, strict=True)
        return csv_table(header, ([*given, *answer] for *given, answer in rows))
