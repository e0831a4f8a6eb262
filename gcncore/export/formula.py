"""A formula's outline, set by Matplotlib's mathtext, so that no file needs LaTeX or its fonts."""

import re
from dataclasses import dataclass
from typing import Any

from gcncore.export.lettering import typesetting

_EM, _LINE_GAP = 100, 0.3
_SPELLINGS = {
    r"\\begin\{smallmatrix\}(.*?)\\\\(.*?)\\end\{smallmatrix\}": r"\\genfrac{}{}{0}{1}{\1}{\2}",
    r"\\(?:begin|end)\{(?:aligned|gathered)\}|&": "",
    r"\\[td]?frac\s*(\d)\s*(\d)": r"\\frac{\1}{\2}",
    r"\\tfrac": r"\\frac",
    r"\\[Bb]igg?[lr]?(?![a-z])|\\(?:text|display)style|\\(?:no)?limits": "",
    r"\\([lg]e|ne)(?![a-z])": r"\\\1q",
    r"\\(math[a-z]+|sqrt)\s+(\\[a-zA-Z]+|\w)": r"\\\1{\2}",
    r"(?<=\w)\s*\\operatorname": r"\\,\\operatorname",
    r"\\#": r"{\\#}",
    r"\^\\top": r"^{\\!\\top\\!}",
    r"\\sum(?![a-z])": r"\\Sigma",  # its own sign is huge, with limits above and below
    "'": r"^{\\prime}",
}
"""LaTeX that mathtext spells in another way."""
_CLOSE = 79
_SVG_COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C", _CLOSE: "Z"}


@dataclass(frozen=True)
class Outline:
    path: Any
    """From the top left corner, in units of the type's size, with y pointing down."""
    width: float
    height: float

    def svg(self) -> str:
        return "".join(
            _SVG_COMMANDS[code] + ("" if code == _CLOSE else " ".join(f"{value:.3f}" for value in points))
            for points, code in self.path.iter_segments(simplify=False)
        )


def outline(latex: str) -> Outline | None:
    """Its lines stand flush left. None if there is no formula."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    for spelling, known in _SPELLINGS.items():
        latex = re.sub(spelling, known, latex)
    paths, width, height = [], 0.0, -_LINE_GAP
    for line in filter(str.strip, latex.split(r"\\")):
        with typesetting():
            path: Any = TextPath(
                (0, 0), f"${line}$", _EM, FontProperties(family="STIXGeneral", math_fontfamily="cm")
            )
        inked = path.vertices[path.codes != _CLOSE] / _EM
        (left, bottom), (right, top) = inked.min(axis=0), inked.max(axis=0)
        height += _LINE_GAP
        paths.append(path.transformed(Affine2D().scale(1 / _EM, -1 / _EM).translate(-left, height + top)))
        width, height = max(width, right - left), height + top - bottom
    return Outline(Path.make_compound_path(*paths), width, height) if paths else None
