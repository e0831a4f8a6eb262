"""A formula's outline, set by Matplotlib's mathtext, so that no file needs LaTeX or its fonts."""

import re
from dataclasses import dataclass
from typing import Any

from gcncore.export.lettering import TYPESETTING

_EM = 100
_SPELLINGS = {
    r"\\[td]?frac\s*(\d)\s*(\d)": r"\\frac{\1}{\2}",
    r"\\tfrac": r"\\frac",
    r"\\[Bb]igg?[lr]?(?![a-z])|\\(?:text|display)style|\\(?:no)?limits": "",
    r"\\([lg]e|ne)(?![a-z])": r"\\\1q",
    r"\\[lr]Vert": r"\\Vert",
    r"\\[lr]vert": "|",
    r"\\(math[a-z]+|sqrt)\s+(\\[a-zA-Z]+|\w)": r"\\\1{\2}",
    r"\\(sum|prod)(?![a-z])": r"{\\\1}",  # limits stand beside the sign, which keeps the line low
}
"""LaTeX that mathtext spells in another way."""
_SVG_COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C", 79: "Z"}


@dataclass(frozen=True)
class Outline:
    path: Any
    """From the top left corner, in units of the type's size, with y pointing down."""
    width: float
    height: float

    def svg(self) -> str:
        return "".join(
            _SVG_COMMANDS[code] + ("" if code == 79 else " ".join(f"{value:.3f}" for value in points))
            for points, code in self.path.iter_segments(simplify=False)
        )


def outline(latex: str) -> Outline | None:
    """None if there is nothing that mathtext can set."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    for spelling, known in _SPELLINGS.items():
        latex = re.sub(spelling, known, latex)
    if not latex.strip():
        return None
    try:
        with TYPESETTING:
            path = TextPath((0, 0), f"${latex}$", _EM, FontProperties("STIXGeneral", math_fontfamily="stix"))
    except ValueError:
        return None
    inked = path.vertices[path.codes != 79]  # type: ignore[index]
    (left, bottom), (right, top) = inked.min(axis=0), inked.max(axis=0)
    moved = path.transformed(Affine2D().translate(-left, -top).scale(1 / _EM, -1 / _EM))
    return Outline(moved, (right - left) / _EM, (top - bottom) / _EM)
