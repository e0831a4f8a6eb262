"""A record of what the page has drawn and worked out, for exports and for the numbers in lessons."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from dashboard.state import held
from gcncore.export.slide import Slide
from gcncore.visual.scene import Scene


@dataclass
class Shown:
    scenes: dict[str, Scene] = field(default_factory=dict)
    charts: dict[str, dict[str, Any]] = field(default_factory=dict)
    frames: dict[str, int] = field(default_factory=dict)
    """Where the visitor has left each stage's timeline."""
    formula: str = ""
    sentence: str = ""
    facts: dict[str, Any] = field(default_factory=dict)
    start: Callable[[], None] | None = None
    """What the page's main button does."""

    def clear(self) -> None:
        vars(self).update(vars(Shown(frames=self.frames)))

    def slide(self) -> Slide:
        scenes = {key: self._as_left(key, scene) for key, scene in self.scenes.items()}
        return Slide(scenes, tuple(self.charts.values()), self.formula, self.sentence)

    def _as_left(self, key: str, scene: Scene) -> Scene:
        if scene.timeline is None or not 0 <= self.frames.get(key, -1) < len(scene.timeline.labels):
            return scene
        return replace(scene, timeline=replace(scene.timeline, start=self.frames[key]))


def shown() -> Shown:
    return held("shown", Shown)


def facts(**values: object) -> None:
    """Offer numbers to a lesson's text. One that costs time may be given as a function."""
    shown().facts.update(values)
