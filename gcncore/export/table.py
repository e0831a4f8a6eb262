"""A small table or a few paragraphs, in the place of a chart."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gcncore.export.lettering import measure, shortened, wrapped
from gcncore.export.sheet import Box, Sheet
from gcncore.export.theme import rgba

_LARGEST, _SMALLEST, _LOWEST_ROW = 16, 10, 17
_ROW, _PADDING, _WIDEST = 1.7, 0.45, 16
"""In sizes of the type."""


def draw_paragraphs(sheet: Sheet, prose: Mapping[str, Any], box: Box) -> None:
    """The first is a heading. The type shrinks until all fit."""
    for size in range(_LARGEST + 2, _SMALLEST - 1, -1):
        lines, y = [], box.y
        for at, words in enumerate(prose["paragraphs"]):
            for line in wrapped(words, box.width, size, 12, bold=not at):
                lines.append((y := y + 1.3 * size, line, not at))
            y += 0.6 * size
        if y <= box.bottom:
            break
    for y, line, bold in lines:
        sheet.text(box.x, y - 0.5 * size, line, size, bold=bold)


def draw_table(sheet: Sheet, table: Mapping[str, Any], box: Box) -> None:
    """One with a caption is a matrix. In any other, the first row holds headings."""
    rows, caption = table["rows"], table["caption"]
    if len(rows) > (most := max(int(box.height / _LOWEST_ROW), 5)):
        rows = [*rows[: most - 1], [f"and {len(rows) - most + 1:,} more", *[""] * (len(rows[0]) - 1)]]
    widths = np.array([[measure(cell[:80], 1, True) for cell in row] for row in rows]).max(axis=0)
    widths = np.minimum(np.full_like(widths, widths.max()) if caption else widths, _WIDEST) + 2 * _PADDING
    height = min(box.height / (len(rows) + bool(caption)), _ROW * _LARGEST)
    size = float(np.clip(min(box.width / widths.sum(), height / 1.3), _SMALLEST, _LARGEST))
    lefts = box.x + box.width * np.r_[0, widths.cumsum()] / widths.sum()
    top = box.centre[1] - height * (len(rows) - bool(caption)) / 2
    sheet.text(box.centre[0], top - height / 2, caption, size, align="center")
    stressed = {tuple(cell) for cell in table["stressed"]}
    for i, row in enumerate(rows):
        for j, words in enumerate(row):
            cell = Box(lefts[j], top + i * height, lefts[j + 1] - lefts[j], height)
            if (i, j) in stressed:
                sheet.shapes([cell.corners], rgba("#e8790f", 0.2))
            inner = cell.inset(left=_PADDING * size, right=_PADDING * size)
            align = "center" if caption else "right" if j else "left"
            x = {"left": inner.x, "center": inner.centre[0], "right": inner.right}[align]
            bold = (i, j) in stressed or not (i or caption)
            sheet.text(
                x, cell.centre[1], shortened(words, inner.width, size, bold), size, align=align, bold=bold
            )
        bottom = top + (i + 1) * height
        sheet.lines([[(box.x, bottom), (box.right, bottom)]], sheet.theme.faint(0.2), 1)
