"""A file while it is being read."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import Any

from gcncore.common import limits
from gcncore.common.messages import look_up, some
from gcncore.io.options import ReadError, ReadOptions, Remedies


@dataclass(frozen=True, eq=False)
class Source:
    """The bytes and the options, and where readers put what they changed and understood."""

    name: str
    data: bytes
    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    found: dict[str, Any] = field(default_factory=dict)
    """Fields of `Understood`."""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def encoding(self) -> str:
        import chardet

        limits.LINES.check(self.data.count(b"\n") or self.data.count(b"\r"), self.name)
        is_xml = re.match(rb"\s*<\?xml[^>]*encoding", self.data)  # it may declare any encoding
        era = chardet.EncodingEra.ALL if is_xml else chardet.EncodingEra.MODERN_WEB
        detect = partial(chardet.detect, encoding_era=era, exclude_encodings=["utf-7"])
        if not (encoding := self.options.encoding):
            telling = re.sub(rb"\n[\t\r\n -~]*\n", b"\n", self.data)  # plain lines drown a header's accents
            encoding = detect(telling, max_bytes=len(telling) + 1)["encoding"]
        if encoding is None:
            raise self.error(
                "This is neither text nor a known graph format. Save it as CSV, or give its encoding."
            )
        self.found["encoding"] = encoding
        try:
            b"a".decode(encoding, "ignore")
        except (LookupError, ValueError) as error:
            raise ReadError(f"There is no encoding called {encoding!r}. Try 'utf-8' or 'cp1252'.") from error
        if not self.options.encoding and not encoding.lower().startswith(("ascii", "utf")):
            self.note(f"Read {self.name} as {encoding}. If names look wrong, choose another encoding.")
        return encoding

    def text(self) -> str:
        """The content, with every line ending in a line feed."""
        encoding = self.encoding
        try:
            text = self.data.decode(encoding)
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise self.error(f"This is not {encoding} text. Choose another encoding.", line) from error
        return tidied(text)

    def for_nodes(self, name: str, data: bytes) -> "Source":
        """The node table that goes with this file. Its layout is its own."""
        options = replace(self.options, format=None, separator=None, header=None, sheet=None)
        return Source(name, data, options, self.notes)

    def choose(
        self, parts: list[str], best: str, noun: str, beside: str | None = None, *, quietly: bool = False
    ) -> str:
        """One of several sheets, files or matrices: the `sheet` option, or else the best."""
        outermost = self.found.setdefault("sheets", tuple(parts)) == tuple(parts)
        if self.options.sheet is not None:
            spellings = {part.casefold(): part for part in parts}
            best = spellings.get(self.options.sheet.casefold(), self.options.sheet)
            look_up(dict.fromkeys(parts), best, f"{noun} in {self.name}")
        self.found.update({"sheet": best} if outermost else {})
        if not quietly and (others := [part for part in parts if part not in (best, beside)]):
            self.note(f"Read the {noun} {best!r} of {self.name}, and not {some(others)}.")
        return best

    def note(self, sentence: str) -> None:
        """Tell the user of a guess or a change."""
        self.notes.append(sentence)

    def error(self, problem: str, line: int | None = None, remedies: Remedies | None = None) -> ReadError:
        return ReadError(f"{self.name}{'' if line is None else f', line {line}'}: {problem}", remedies)


def quoted(value: object) -> str:
    """A value as it stands in a message, cut short if it is long."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:60] + "…")


def tidied(text: str) -> str:
    """Text with plain line ends, and without the fence of a block that was pasted from Markdown."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(r"(?m)^```\w*$", "", text) if text.startswith("```") else text
