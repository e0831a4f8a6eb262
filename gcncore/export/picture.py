"""A whole slide on a sheet: its words, stages and charts, as a still or as the frames of a film."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gcncore.export.arrangement import places
from gcncore.export.chart import Chart
from gcncore.export.formula import outline
from gcncore.export.lettering import wrapped
from gcncore.export.motion import Moment, as_left, browses, script
from gcncore.export.order import Order
from gcncore.export.sheet import HEIGHT, WIDTH, Box, Pixels, Sheet
from gcncore.export.slide import Slide
from gcncore.export.stage import Stage
from gcncore.export.table import draw_paragraphs, draw_table
from gcncore.export.theme import THEMES, rgba

_MARGIN, _GAP, _LEADING = 18, 8, 1.3
_LAST = 10**9
"""A chart that follows no stage shows its last frame."""
_MOST_LINES = 8
_SIZES = {16: 4, 14: 7, 12: 3 * _MOST_LINES}
"""{a size of type: the most lines, above and below the pictures, for which it is taken}."""


class Picture:
    """What never moves is drawn at once."""

    def __init__(self, slide: Slide, order: Order, place: str = "") -> None:
        self.sheet = sheet = Sheet(THEMES[order.dark], order.width)
        box = self._write(slide, Box(0, 0, WIDTH, HEIGHT).inset(_MARGIN, 12, _MARGIN, 10), place)
        stages, charts = places(slide, box, 20)
        scenes = zip(slide.scenes.items(), stages, strict=True)
        self.stages = {key: Stage(sheet, scene, box) for (key, scene), box in scenes}
        self.charts: list[Chart] = []
        for chart, box in zip(slide.charts, charts, strict=True):
            if "rows" in chart:
                draw_table(sheet, chart, box)
            elif "paragraphs" in chart:
                draw_paragraphs(sheet, chart, box)
            else:
                self.charts.append(Chart(sheet, chart, box))
        for each in self.charts:
            if not each.changes:
                each.draw(_LAST)

    def frames_of_charts(self, moment: Moment) -> dict[Chart, int]:
        return {
            each: int(moment.times.get(each.stage or "", _LAST) + 0.5) for each in self.charts if each.changes
        }

    def draw(self, moment: Moment) -> None:
        for key, stage in self.stages.items():
            stage.draw(moment.times.get(key, 0), moment.along)
        for chart in self.charts:
            if chart.stage and chart.stage in moment.times:
                chart.draw_cursor(moment.times[chart.stage])
        lines, box, size = self._answer
        if moment.answered and lines:
            self.sheet.shapes([box._replace(width=4).corners], rgba("#0fa37a"))
            self._paragraph(lines, box.inset(left=12), size)

    def _write(self, slide: Slide, box: Box, place: str) -> Box:
        """Set the words above and below, and return what is left."""
        self.sheet.text(box.right, box.y + 14, place, 14, self.sheet.theme.faint(0.7), align="right")
        heading = wrapped(slide.title, box.width - 70 * bool(place), 22, 2, bold=True) or [""] * bool(place)
        box = box.inset(top=self._paragraph(heading, box, 22, bold=True) + 4 * bool(heading))
        formula = outline(slide.formula)
        for size, most in _SIZES.items():
            room = box.width * (0.5 if slide.sentence else 1)
            scale = min(1.2 * size, room / formula.width, 0.16 * HEIGHT / formula.height) if formula else 0
            indent = scale * formula.width + 24 if formula else 0
            text, sentence, answer = (
                wrapped(words, box.width - left, size, _MOST_LINES)
                for words, left in ((slide.text, 0), (slide.sentence, indent), (slide.answer, 12))
            )
            if len(text) + len(sentence) + len(answer) <= most:
                break
        box = box.inset(top=self._paragraph(text, box, size) + _GAP * bool(text))
        height = len(answer) * size * _LEADING
        self._answer = answer, box._replace(y=box.bottom - height, height=height), size
        box = box.inset(bottom=height + _GAP * bool(answer))
        lines = len(sentence) * size * _LEADING
        height = max(lines, scale * formula.height if formula else 0)
        middle = box.bottom - height / 2
        if formula:
            self.sheet.formula(box.x, middle - scale * formula.height / 2, formula, scale)
        self._paragraph(sentence, box._replace(x=box.x + indent, y=middle - lines / 2), size)
        return box.inset(bottom=height + _GAP * bool(height))

    def _paragraph(self, lines: list[str], box: Box, size: float, bold: bool = False) -> float:
        for row, line in enumerate(lines):
            self.sheet.text(box.x, box.y + (row + 0.5) * size * _LEADING, line, size, bold=bold)
        return len(lines) * size * _LEADING


def still(slide: Slide, order: Order, place: str = "") -> Any:
    """A Matplotlib figure of the slide as it was left."""
    picture, moment = Picture(slide, order, place), as_left(slide)
    for chart, frame in picture.frames_of_charts(moment).items():
        chart.draw(frame)
    picture.draw(moment)
    return picture.sheet.figure


def film(order: Order) -> Iterator[tuple[Pixels, int]]:
    """Each frame, with the ticks that it lasts. Only what has moved is drawn again."""
    scripts = script(order.slides)
    done, count = 0, sum(map(len, scripts))
    for at, (slide, moments) in enumerate(zip(order.slides, scripts, strict=True)):
        if browses(slide) and not slide.title:
            slide = replace(slide, formula="", sentence="")
        picture = Picture(slide, order, order.place(at))
        sheet, shown = picture.sheet, None
        backdrop = charts = sheet.flatten()
        for moment in moments:
            order.progress(done / count, f"Frame {done + 1} of {count}")
            if (frames := picture.frames_of_charts(moment)) != shown:
                for chart, frame in frames.items():
                    chart.draw(frame)
                shown, charts = frames, sheet.flatten(backdrop)
            picture.draw(moment)
            sheet.flatten(charts)
            done += 1
            yield sheet.pixels(), moment.ticks
