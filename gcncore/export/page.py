"""One HTML file that holds the real stage, its scenes and its charts, and may ask the network for nothing."""

import gzip
import hashlib
import html
import json
import posixpath
import re
from base64 import b64encode
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from typing import Any

from gcncore.bundle import ASSETS
from gcncore.errors import InputError
from gcncore.export.arrangement import places
from gcncore.export.figures import plain
from gcncore.export.formula import outline
from gcncore.export.lettering import one_line
from gcncore.export.order import Order
from gcncore.export.sheet import Box
from gcncore.export.slide import Slide
from gcncore.visual.encoding import encode

MOST_BYTES = 100 * 2**20
_PLAYER = "export/player.js"
_IMPORT = re.compile(r'(\bfrom\s+|\bimport\s+)"(\.[^"]+)"')


def write(order: Order) -> bytes:
    """Users' words travel packed, and enter the page only as text nodes."""
    steps, size = [], 0
    for slide, _ in order.each():
        steps.append(_packed(json.dumps(_step(slide), allow_nan=False).encode()))
        if (size := size + len(steps[-1])) > MOST_BYTES:
            raise InputError(
                "The page would be larger than 100 MB. Export fewer steps, or choose PDF or GIF."
            )
    library = _plotly() if any("figure" in each for slide in order.slides for each in slide.charts) else ""
    scripts = {"modules": json.dumps({"imports": _modules()}), "start": f'import "{_PLAYER}";'}
    hashes = " ".join(
        f"'sha256-{_base64(hashlib.sha256(each.encode()).digest())}'" for each in scripts.values()
    )
    page = Template(_read("export/page.html")).substitute(
        scripts,
        hashes=hashes,
        title=html.escape(one_line(order.title) or "gcncore"),
        theme="dark" if order.dark else "light",
        style=_read("export/page.css"),
        stage_style=_read("stage/stage.css"),
        content=json.dumps({"steps": steps, "library": library}),
    )
    return page.encode()


def _step(slide: Slide) -> dict[str, Any]:
    stages, charts = places(slide, Box(0, 0, 100, 100), 1.2)
    formula = outline(slide.formula)
    return {
        "stages": [
            {"box": box, "scene": _base64(encode(scene, key=key, share=1, clicks=[], editing=None))}
            for (key, scene), box in zip(slide.scenes.items(), stages, strict=True)
        ],
        "charts": [
            {"box": box, "chart": plain(chart) | {"clicks": False, "library": None}}
            for chart, box in zip(slide.charts, charts, strict=True)
        ],
        "formula": formula and {"path": formula.svg(), "width": formula.width, "height": formula.height},
        **{name: getattr(slide, name) for name in ("title", "text", "sentence", "answer")},
    }


def _modules() -> dict[str, str]:
    """The player and all that it imports, by path. A data: address has no folder, so imports name paths."""
    found: dict[str, str] = {}

    def add(path: str) -> str:
        def resolved(match: re.Match[str]) -> str:
            return f'{match[1]}"{add(posixpath.normpath(posixpath.join(path, "..", match[2])))}"'

        if path not in found:
            found[path] = ""
            found[path] = (
                f"data:text/javascript;base64,{_base64(_IMPORT.sub(resolved, _read(path)).encode())}"
            )
        return path

    add(_PLAYER)
    return found


@cache
def _plotly() -> str:
    """The script that comes with the installed package, which is not imported for it."""
    return _packed(
        Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
    )


def _read(path: str) -> str:
    return (ASSETS / path).read_text(encoding="utf-8")


def _packed(data: bytes) -> str:
    return _base64(gzip.compress(data, 6, mtime=0))


def _base64(data: bytes) -> str:
    return b64encode(data).decode()
