"""All that one view shows, as plain values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gcncore.visual.scene import Scene


@dataclass(frozen=True, eq=False)
class Slide:
    """Every text but the formula may be a user's."""

    scenes: Mapping[str, Scene] = field(default_factory=dict)
    """By the key of their stage."""
    charts: tuple[Mapping[str, Any], ...] = ()
    """What assets/page/chart.js draws: a "figure" in Plotly's schema, its "share", "follows" and "frames".
    Or a table: its "rows" of text, "caption", "stressed" cells and "share".
    Or "paragraphs", of which the first is a heading, and their "share"."""
    formula: str = ""
    """In LaTeX."""
    sentence: str = ""
    title: str = ""
    """A lesson's step has its question here, and also a text and an answer."""
    text: str = ""
    answer: str = ""
