"""Measuring and fitting text. It is always taken literally: a pair of dollar signs is no formula."""

import re
import threading
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

_TURN = threading.RLock()
_STYLE = {
    "text.hinting": "no_hinting",  # or else small type comes out wider than it was measured
    "svg.fonttype": "none",
    "svg.hashsalt": "gcncore",
}
_FALLBACKS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Hiragino Sans", "Apple SD Gothic Neo"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "WenQuanYi Zen Hei", "Arial Unicode MS"),
    *("Noto Sans", "Noto Sans Devanagari", "Noto Sans Thai", "Nirmala UI", "Segoe UI Symbol"),
)
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_THINNEST = 0.25
"""The width of a narrow letter, as a share of the type's size."""


@contextmanager
def typesetting() -> Iterator[None]:
    """Matplotlib shares its settings, fonts and formula parser between threads, so one draws at a time."""
    from matplotlib import style

    with _TURN, style.context(["default", _STYLE]):
        yield


@cache
def _families() -> list[str]:
    from matplotlib.font_manager import fontManager

    installed = {each.name for each in fontManager.ttflist}
    return ["DejaVu Sans", "sans-serif", *(name for name in _FALLBACKS if name in installed)]


def font(size: float, bold: bool = False) -> Any:
    from matplotlib.font_manager import FontProperties

    return FontProperties(family=_families(), size=size, weight="bold" if bold else "normal")


def one_line(words: str) -> str:
    return _UNPRINTABLE.sub(" ", words)


def measure(words: str, size: float, bold: bool = False) -> float:
    return size * _length(one_line(words), bold)


@lru_cache(8192)
def _length(words: str, bold: bool) -> float:
    from matplotlib.textpath import text_to_path

    with _TURN:
        return float(text_to_path.get_text_width_height_descent(words, font(1, bold), ismath=False)[0])


def shortened(words: str, room: float, size: float, bold: bool = False) -> str:
    count = _fitting(words, room, size, bold)
    return words if count == len(words) else words[: _fitting(words, room - size, size, bold)].rstrip() + "…"


def wrapped(words: str, room: float, size: float, most: int, bold: bool = False) -> list[str]:
    """Up to `most` lines, broken at spaces where there are any. The last ends in … if some is left out."""
    lines: list[str] = []
    rest = " ".join(one_line(words).split())
    while rest and len(lines) < most - 1:
        count = max(_fitting(rest, room, size, bold), 1)
        if count < len(rest) and (space := rest.rfind(" ", 0, count + 1)) > count / 2:
            count = space
        lines.append(rest[:count])
        rest = rest[count:].lstrip()
    return [*lines, shortened(rest, room, size, bold)] if rest else lines


def _fitting(words: str, room: float, size: float, bold: bool) -> int:
    """How many of the first characters fit."""
    most = min(len(words), max(int(room / size / _THINNEST), 0) + 1)
    if measure(words[:most], size, bold) <= room + 1e-6:
        return most
    return bisect_right(range(1, most), room, key=lambda count: measure(words[:count], size, bold))


def number(value: float, digits: int = 3) -> str:
    """As the stage writes it.

    >>> number(-0.12345), number(2708.4), number(1.5e-7)
    ('−0.123', '2708', '1.5e−7')
    """
    if value and not 1e-3 <= abs(value) < 1e6:
        mantissa, power = f"{value:.{digits - 1}e}".split("e")
        return f"{float(mantissa):g}e{int(power)}".replace("-", "−")
    rounded = round(value) if abs(value) >= 10**digits else float(f"{value:.{digits}g}") + 0
    return f"{rounded:g}".replace("-", "−")


def power_of_ten(value: float) -> str:
    """
    >>> power_of_ten(1e-12), power_of_ten(-2.5e8)
    ('10⁻¹²', '−2.5×10⁸')
    """
    mantissa, power = f"{value:.5e}".split("e")
    factor = "" if float(mantissa) == 1 else f"{float(mantissa):g}×".replace("-", "−")
    return f"{factor}10{str(int(power)).translate(_RAISED)}"
