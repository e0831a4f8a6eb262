"""Where a slide's stages and charts stand, in stills, films and pages alike."""

from itertools import accumulate

from gcncore.export.sheet import Box
from gcncore.export.slide import Slide

_STAGE_WIDTH, _CHART_HEIGHT = 0.6, 0.4
_MOST_STACKED = 3


def places(slide: Slide, box: Box, gap: float) -> tuple[list[Box], list[Box]]:
    """Charts stand beside the stage, or under one with several panels if they are low. Many make a grid."""
    shares = [chart.get("share", 1) for chart in slide.charts]
    stages = [1.0] * len(slide.scenes)
    if not shares or not stages:
        return _split(box, stages, gap, False), _split(box, shares, gap, sum(shares) > 1.1)
    if len(shares) > _MOST_STACKED:
        across = [1.0] * -(-(len(stages) + len(shares)) // 2)
        cells = [cell for row in _split(box, [1, 1], gap, False) for cell in _split(row, across, gap, True)]
        return cells[: len(stages)], cells[len(stages) :][: len(shares)]
    if max(shares) < 0.5 and any(len(scene.panels) > 1 for scene in slide.scenes.values()):
        height = min(max(shares), _CHART_HEIGHT)
        top, bottom = _split(box, [1 - height, height], gap / 2, False)
        return _split(top, stages, gap, True), _split(bottom, [1.0] * len(shares), gap, True)
    left, right = _split(box, [_STAGE_WIDTH, 1 - _STAGE_WIDTH], gap, True)
    return _split(left, stages, gap / 2, False), _split(right, shares, gap / 2, False)


def _split(box: Box, shares: list[float], gap: float, across: bool) -> list[Box]:
    room = (box.width if across else box.height) - gap * (len(shares) - 1)
    sizes = [room * share / sum(shares) for share in shares]
    starts = accumulate((size + gap for size in sizes), initial=0.0)
    return [
        Box(box.x + start, box.y, size, box.height) if across else Box(box.x, box.y + start, box.width, size)
        for start, size in zip(starts, sizes, strict=False)
    ]
