"""What is asked of a format's writer."""

from collections.abc import Iterator
from dataclasses import dataclass

from gcncore.export.slide import Slide
from gcncore.progress import Progress


@dataclass(frozen=True)
class Order:
    slides: tuple[Slide, ...]
    title: str
    dark: bool
    width: int
    progress: Progress

    def place(self, at: int) -> str:
        """Of a slide in a handout, such as "3 / 12"."""
        return f"{at + 1} / {len(self.slides)}" if len(self.slides) > 1 else ""

    def each(self) -> Iterator[tuple[Slide, str]]:
        """The slides with their places, reporting on the way."""
        for at, slide in enumerate(self.slides):
            self.progress(at / len(self.slides), f"Picture {at + 1} of {len(self.slides)}")
            yield slide, self.place(at)
