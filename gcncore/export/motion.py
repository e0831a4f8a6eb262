"""When a film shows what."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gcncore.export.slide import Slide
from gcncore.visual.encoding import MOST_EDGES, MOST_NODES
from gcncore.visual.scene import Timeline

RATE = 20
"""Ticks a second."""
FEWEST_FRAMES, MOST_FRAMES = 24, 160
"""Of one slide."""
_FRAMES_IN_ALL = 900
_SHAPES_IN_ALL = 4_000_000
"""Nodes and edges over all the frames of a film. Large graphs get fewer frames, which last longer."""
_SHORTEST, _LONGEST, _MESSAGE = 3 * RATE, 12 * RATE, round(1.6 * RATE)
_LETTERS_A_SECOND = 25


@dataclass(frozen=True)
class Moment:
    times: Mapping[str, float] = field(default_factory=dict)
    """Where each stage's timeline stands."""
    along: float = 0.5
    """How far messages have travelled."""
    answered: bool = True
    ticks: int = 1
    """How long it is shown."""


def as_left(slide: Slide) -> Moment:
    """A timeline that plays by itself comes to rest on its last frame."""
    return Moment(
        {
            key: len(each.labels) - 1 if each.playing and not each.loop else each.start
            for key, each in _timelines(slide).items()
        }
    )


def browses(slide: Slide) -> bool:
    """Whether its frames are separate things, such as modes. Its words are then about one of them."""
    return any(not each.smooth for each in _timelines(slide).values())


def _moves(slide: Slide) -> bool:
    return any(len(timeline.labels) > 1 for timeline in _timelines(slide).values()) or _sends(slide)


def script(slides: Sequence[Slide]) -> list[list[Moment]]:
    """The moments of each slide. A step of a lesson waits to be read, plays, and then shows its answer."""
    played = [_moves(slide) and not (slide.title and browses(slide)) for slide in slides]
    moving, scripts, read = max(sum(played), 1), [], ""
    for slide, plays in zip(slides, played, strict=True):
        shapes = sum(
            len(scene.panels)
            * (min(scene.graph.node_count, MOST_NODES) + min(scene.graph.edge_count, MOST_EDGES))
            for scene in slide.scenes.values()
        )
        most = min(MOST_FRAMES, _FRAMES_IN_ALL // moving, _SHAPES_IN_ALL // moving // max(shapes, 1))
        moments = _played(slide, max(most, FEWEST_FRAMES)) if plays else [as_left(slide)]
        moments = [replace(moment, answered=False) for moment in moments]
        timelines = _timelines(slide).values()
        if len(slides) > 1 or not all(timeline.loop for timeline in timelines):
            moments[0] = _longer(moments[0], 0.5 + _reading(slide.title + slide.text * (slide.text != read)))
            moments[-1] = _longer(moments[-1], 1.5)
        if slide.answer:
            moments.append(_longer(replace(moments[-1], answered=True, ticks=RATE), _reading(slide.answer)))
        scripts.append(moments)
        read = slide.text
    return scripts


def _played(slide: Slide, most: int) -> list[Moment]:
    timelines = _timelines(slide)
    leading = max(timelines.values(), key=lambda timeline: len(timeline.labels), default=Timeline(("",)))
    frames = len(leading.labels)
    ticks = int(np.clip(RATE * frames / leading.rate, _SHORTEST, _LONGEST)) if frames > 1 else _MESSAGE
    count = min(ticks if leading.smooth or _sends(slide) else frames, most)
    each = max(round(ticks / count), 1 if leading.smooth else 2)
    moments = []
    for at in range(count):
        share, times = at / (count - 1), {}
        for key, timeline in timelines.items():
            last = len(timeline.labels) - 1
            times[key] = share * last if timeline.smooth else min(math.floor(share * (last + 1)), last)
        moments.append(Moment(times, (at * each / _MESSAGE + 0.5) % 1, ticks=each))
    return moments


def _timelines(slide: Slide) -> dict[str, Timeline]:
    return {key: scene.timeline for key, scene in slide.scenes.items() if scene.timeline}


def _sends(slide: Slide) -> bool:
    return any(panel.messages for scene in slide.scenes.values() for panel in scene.panels)


def _reading(words: str) -> float:
    return min(len(words) / _LETTERS_A_SECOND, 20)


def _longer(moment: Moment, seconds: float) -> Moment:
    return replace(moment, ticks=moment.ticks + round(RATE * seconds))
