"""XML as a stream of small elements with their lines. No entity is expanded and nothing is fetched."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.parsers.expat import ExpatError

from gcncore import limits
from gcncore.io.source import Source


@dataclass(slots=True)
class Element:
    tag: str
    """Without its namespace."""
    fields: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def below(self, tag: str) -> Iterator["Element"]:
        for child in self.children:
            if child.tag == tag:
                yield child
            if child.children:
                yield from child.below(tag)


def elements(source: Source, wanted: Collection[str]) -> Iterator[Element]:
    """The wanted elements as each one ends. They are left out of their parents, so memory stays small."""
    from xml.etree.ElementTree import ParseError

    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser

    parser = DefusedXMLParser()
    expat: Any = parser.parser
    open_elements, finished, kept = [Element("", {}, 0)], [], 0

    def start(tag: str, fields: dict[str, str]) -> None:
        limits.NESTING.check(len(open_elements), source.name)
        open_elements.append(Element(tag.rpartition("}")[2], fields, expat.CurrentLineNumber))

    def end(tag: str) -> None:
        nonlocal kept
        element = open_elements.pop()
        if element.tag in wanted:
            finished.append(element)
            kept = 0
        else:
            open_elements[-1].children.append(element)
            limits.RECORDS.check(kept := kept + 1, source.name)

    expat.ordered_attributes, expat.specified_attributes = False, True
    expat.StartElementHandler, expat.EndElementHandler = start, end
    expat.CharacterDataHandler = lambda text: open_elements[-1].pieces.append(text)
    text = source.text()
    body = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(body))  # XML allows nothing before its declaration
    try:
        for offset in range(0, len(body) + 2**20, 2**20):
            parser.feed(body[offset : offset + 2**20]) if offset < len(body) else expat.Parse("", True)
            for element in finished:
                element.line += skipped
                yield element
            finished.clear()
    except DefusedXmlException as error:
        raise source.error(
            "The file declares XML entities, which are not expanded. Write them out."
        ) from error
    except (ParseError, ExpatError) as error:
        problem = f"The XML is damaged ({str(error).partition(':')[0]}). Mend it, or export the graph again."
        raise source.error(problem, expat.ErrorLineNumber + skipped) from error
