"""The formats, and the one way from slides to a file's bytes."""

import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from gcncore.errors import InputError
from gcncore.export import gif, mp4, page, stills
from gcncore.export.order import Order
from gcncore.export.slide import Slide
from gcncore.progress import Progress, silent

MOST_SLIDES = 100
WIDTHS = range(320, 3841)
_PROMPT = re.compile(r"[.:] (?:[Cc]lick|Drag|Play|Press|Next, open) [^.:]*\.(?= |$)")
"""A part of a page's sentence that asks for what a file cannot do."""


@dataclass(frozen=True)
class Format:
    use: str
    write: Callable[[Order], bytes]
    holds_several: bool = True
    """Whether one file can hold several slides."""
    width: int = 1920
    """In pixels, unless another is asked for."""


FORMATS = {
    "png": Format("A picture for slides", partial(stills.picture, "png"), holds_several=False),
    "svg": Format("A picture that is sharp at any size", partial(stills.picture, "svg"), holds_several=False),
    "pdf": Format("For printing and for LaTeX", stills.document),
    "gif": Format("A film that loops anywhere", gif.write, width=1024),
    "mp4": Format("A film for slides", mp4.write, width=1280),
    "html": Format("One file to scrub, hover and zoom, with no network", page.write),
}


def export(
    slides: Sequence[Slide],
    format: str,
    *,
    title: str = "",
    dark: bool = False,
    width: int | None = None,
    progress: Progress = silent,
) -> bytes:
    """One slide is a view, and several are a handout."""
    if reason := obstacle(format, width) or _unfit(slides):
        raise InputError(reason)
    chosen = FORMATS[format]
    if len(slides) > 1 and not chosen.holds_several:
        raise InputError(f"A {format.upper()} file holds one picture, not {len(slides)}. Choose PDF or HTML.")
    return chosen.write(
        Order(tuple(map(_without_prompt, slides)), title, dark, width or chosen.width, progress)
    )


def numbered(
    slides: Sequence[Slide], format: str, *, progress: Progress = silent, **options: Any
) -> Iterator[tuple[str, bytes]]:
    """A file for each slide, by its name: 01.png, 02.png and so on."""
    if reason := _unfit(slides):
        raise InputError(reason)
    for at, slide in enumerate(slides):
        progress(at / len(slides), f"Picture {at + 1} of {len(slides)}")
        yield f"{at + 1:0{max(len(str(len(slides))), 2)}}.{format}", export([slide], format, **options)


def zipped(slides: Sequence[Slide], format: str, **options: Any) -> bytes:
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in numbered(slides, format, **options):
            archive.writestr(name, content)
    return packed.getvalue()


def obstacle(format: str, width: int | None = None) -> str:
    """Why this computer cannot make a format, whatever the slides. Empty if it can."""
    if format == "mp4" and not shutil.which("ffmpeg"):
        return "MP4 needs the program ffmpeg, which is not on the PATH. Install it, or choose GIF."
    if width is not None and width not in WIDTHS:
        return f"A picture cannot be {width} pixels wide. Choose from {WIDTHS[0]} to {WIDTHS[-1]}."
    return ""


def _without_prompt(slide: Slide) -> Slide:
    """
    >>> _without_prompt(Slide(sentence="It has 1.5 loops. Click a node.")).sentence
    'It has 1.5 loops.'
    """
    return replace(slide, sentence=_PROMPT.sub(".", slide.sentence))


def _unfit(slides: Sequence[Slide]) -> str:
    if len(slides) > MOST_SLIDES:
        return f"A handout holds up to {MOST_SLIDES} steps, not {len(slides):,}. Split the lesson."
    return "" if slides else "There is nothing to export. Add a step to the lesson."
