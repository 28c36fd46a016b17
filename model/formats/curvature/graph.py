"""Curvature's XML as a graph of objects. An object is defined where it first occurs, and referred to afterwards."""

import io
import math
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, InputSource, Locator

import defusedxml.sax
from defusedxml import DefusedXmlException

from model.errors import suggestion
from model.formats.files import FileError, as_text, read_bytes, refuse_conflict, too_large

MAX_DEPTH = 200
MAX_ELEMENTS = 2_000_000


@dataclass(eq=False, slots=True)
class Element:
    """One XML element, with typed ways to read its members."""

    source: Path
    tag: str
    line: int
    attributes: dict[str, str]
    text: str = ""
    children: list["Element"] = field(default_factory=list)
    defined_by: "Element | None" = None

    def fault(self, message: str) -> FileError:
        return FileError(self.source, message, self.line)

    @property
    def value(self) -> "Element | None":
        # A reference is marked nil too, so it is tested first.
        return self.defined_by or (None if self.attributes.get("nil") in ("true", "1") else self)

    def member(self, tag: str) -> "Element | None":
        return next((child.value for child in self.children if child.tag == tag), None)

    def has(self, tag: str) -> bool:
        return any(child.tag == tag for child in self.children)

    def members(self, tag: str) -> list["Element"]:
        holder = self.member(tag)
        return [value for child in holder.children if (value := child.value)] if holder else []

    def string(self, tag: str) -> str:
        found = self.member(tag)
        return found.text if found else ""

    def flag(self, tag: str, default: bool = False) -> bool:
        return self.choice(tag, ("true", "1", "false", "0"), str(default).lower()) in ("true", "1")

    def choice(self, tag: str, choices: tuple[str, ...], default: str | None = None) -> str:
        """A member that is left out has its type's first value, as in .NET."""
        found = self.member(tag)
        if found is None:
            return default or choices[0]
        if found.text.strip() not in choices:
            raise found.fault(f"<{tag}> is '{found.text.strip()[:40]}', but must be one of {', '.join(choices)}.")
        return found.text.strip()

    def number(self, tag: str, default: float = 0.0) -> float:
        found = self.member(tag)
        if found is None:
            return default
        number = as_number(found.text)
        if number is None:
            raise found.fault(f"<{tag}> is '{found.text.strip()[:40]}', which is not a finite number.")
        return number

    def single(self, tag: str, default: float = 0.0) -> float:
        try:
            return to_single(self.number(tag, default))
        except OverflowError:
            raise self.fault(f"<{tag}> is too large.") from None


def as_number(text: str) -> float | None:
    is_number = re.fullmatch(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?", text.strip())
    return float(text) if is_number and math.isfinite(float(text)) else None


def to_single(number: float) -> float:
    """The number as a 32-bit float holds it."""
    return float(struct.unpack("<f", struct.pack("<f", number))[0])


class _Builder(ContentHandler):
    def __init__(self, source: Path) -> None:
        super().__init__()
        self.source = source
        self.place = Locator()
        self.open = [Element(source, "", 1, {})]
        self.elements: list[Element] = []
        self.texts: list[list[str]] = [[]]

    def setDocumentLocator(self, locator: Locator) -> None:
        self.place = locator

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        attributes = {key.rpartition(":")[2]: value for key, value in attrs.items() if not key.startswith("xmlns")}
        element = Element(self.source, name.rpartition(":")[2], self.place.getLineNumber() or 1, attributes)
        if len(self.open) > MAX_DEPTH:
            raise element.fault(f"The XML nests more than {MAX_DEPTH} deep, which no Curvature project does.")
        self.open[-1].children.append(element)
        self.open.append(element)
        self.elements.append(element)
        self.texts.append([])

    def characters(self, content: str) -> None:
        self.texts[-1].append(content)

    def endElement(self, name: str) -> None:
        self.open.pop().text = "".join(self.texts.pop())


def _refusal(path: Path, text: str, error: SAXParseException) -> FileError:
    if not text.lstrip().startswith("<"):
        hint = " If it is a Mindbench project, open it instead." if text.lstrip().startswith("{") else ""
        return FileError(path, f"This is not a Curvature project: it is not XML.{hint}", 1)
    refuse_conflict(text, path)
    message = f"This is not valid XML: {error.getMessage()}."
    if error.getMessage() in ("no element found", "unclosed token", "partial character"):
        message = "The file ends too early; it seems to have been cut off."
    return FileError(path, message, error.getLineNumber(), (error.getColumnNumber() or 0) + 1)


def read_graph(path: Path) -> Element:
    data = read_bytes(path)
    # Opening tags, in UTF-8 or UTF-16. Building so many elements only to refuse them would take ten seconds.
    if data.count(b"<") - data.count(b"</") - data.count(b"<\0/") > MAX_ELEMENTS:
        raise too_large(path, f"It holds more than {MAX_ELEMENTS:,} elements")
    source = InputSource()
    source.setByteStream(io.BytesIO(data))
    # Editors convert a file and leave its declaration. Told this, the parser ignores that, and still knows UTF-16.
    source.setEncoding("utf-8")
    builder = _Builder(path)
    try:
        defusedxml.sax.parse(source, builder, forbid_dtd=True)
    except DefusedXmlException:
        message = "It has a DOCTYPE or XML entities, which Curvature never writes."
        raise FileError(path, message, builder.place.getLineNumber()) from None
    except SAXParseException as error:
        raise _refusal(path, as_text(data, path), error) from None
    root = builder.elements[0]
    if root.tag != "Project" or not (root.has("KB") or root.has("Behaviors")):
        raise root.fault("This is XML, but not a Curvature project.")
    _link(builder.elements)
    _refuse_previews(builder.elements)
    _refuse_cycles(root)
    return root


def _link(elements: list[Element]) -> None:
    defined: dict[str, Element] = {}
    for element in elements:
        if (
            "Id" in element.attributes
            and "Ref" not in element.attributes
            and defined.setdefault(element.attributes["Id"], element) is not element
        ):
            raise element.fault(f"Object {element.attributes['Id']} is defined twice.")
    for element in elements:
        if "Ref" in element.attributes:
            element.defined_by = defined.get(element.attributes["Ref"])
            if element.defined_by is None:
                raise element.fault(
                    f"<{element.tag}> refers to object {element.attributes['Ref']}, which the file does not define."
                )


def _preview_sign(element: Element) -> str:
    """What shows that one of Curvature's two preview releases wrote this element, if anything does."""
    if element.tag.startswith("KeyValueOfstringdouble"):
        return "properties go by name"
    if element.has("Curve") and element.has("Parameters") and not element.has("ParameterValues"):
        return "considerations hold their own ranges"
    # Its computed records mean distance, where later ones with no prefab read 0. A misspelling is named later.
    if element.flag("Computed") and not suggestion("Prefab", [child.tag for child in element.children]):
        return "computed records have no prefab"
    return ""


def _refuse_previews(elements: list[Element]) -> None:
    for element in elements:
        if element.children and (sign := _preview_sign(element)):
            raise element.fault(
                f"This file was saved by a preview release of Curvature, in which {sign}. "
                "Only files from later versions can be imported, so it must be made again there, or in Mindbench."
            )


def _refuse_cycles(root: Element) -> None:
    entered = {root}
    finished = set[Element]()
    trail = [(root, iter(root.children))]
    while trail:
        holder, rest = trail[-1]
        if (child := next(rest, None)) is None:
            finished.add(holder)
            trail.pop()
        elif (target := child.defined_by or child) not in entered:
            entered.add(target)
            trail.append((target, iter(target.children)))
        elif target not in finished:
            raise child.fault(f"<{child.tag}> is part of a cycle of references, which Curvature never writes.")
