"""A level's XML or JSON as plain data, and that data checked against the shape that its editor writes."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from model.formats.files import FileError, read_text, refuse_conflict
from model.formats.levels.level import MAX_TILES, tidy

MAX_ELEMENTS = 2_000_000
_CUT_OFF = "The file ends too early; it seems to have been cut off."
_ADVICE = "Resolve the conflict, then import it again."

Name: TypeAlias = Annotated[str, AfterValidator(tidy)]
Pixels: TypeAlias = Annotated[float, Field(ge=-1e9, le=1e9)]
Count: TypeAlias = Annotated[int, Field(ge=0, lt=2**32)]
Side: TypeAlias = Annotated[int, Field(gt=0, lt=2**32)]


class Shape(BaseModel):
    """Part of an editor's file. What is not named in it is passed over, and XML's numbers may come as text."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True, coerce_numbers_to_str=True)


ShapeT = TypeVar("ShapeT", bound=Shape)


def read_document(file: Path) -> Element | dict[str, Any]:
    text = read_text(file)
    if text.lstrip().startswith("<"):
        return _xml(text, file)
    if text.lstrip().startswith("{"):
        return _json(text, file)
    refuse_conflict(text, file, _ADVICE)
    raise FileError(file, "This is not a file of Tiled's or LDtk's: it is neither XML nor a JSON object.", 1)


def _too_many(file: Path, limit: int, things: str) -> FileError:
    return FileError(file, f"It holds more than {limit:,} {things}, which is the limit. Split the level.")


def _xml(text: str, file: Path) -> Element:
    if text.count("<") > MAX_ELEMENTS:
        raise _too_many(file, MAX_ELEMENTS, "tags")
    try:
        # Early versions of Tiled wrote a DOCTYPE. What it names is never fetched.
        root: Element = fromstring(text.lstrip())
    except DefusedXmlException:
        raise FileError(file, "It declares XML entities, which Tiled never writes.") from None
    except ParseError as error:
        refuse_conflict(text, file, _ADVICE)
        cause = ErrorString(error.code)
        is_cut = cause in ("no element found", "unclosed token", "partial character")
        line = error.position[0] + text[: text.index("<")].count("\n")
        raise FileError(file, _CUT_OFF if is_cut else f"This is not valid XML: {cause}.", line) from None
    return root


def _json(text: str, file: Path) -> dict[str, Any]:
    if text.count("{") + text.count("[") > MAX_ELEMENTS:
        raise _too_many(file, MAX_ELEMENTS, "objects and lists")
    if text.count(",") > MAX_TILES:
        raise _too_many(file, MAX_TILES, "values")
    try:
        data: dict[str, Any] = json.loads(text)
    except json.JSONDecodeError as error:
        refuse_conflict(text, file, _ADVICE)
        is_cut = error.msg.startswith("Unterminated") or not re.search(r"[,}\]]", text[error.pos :])
        message = f"This is not valid JSON: {error.msg.removesuffix(' at').lower()}."
        if is_cut and error.msg != "Extra data":
            message = _CUT_OFF
        raise FileError(file, message, error.lineno, error.colno) from None
    except (RecursionError, ValueError):
        raise FileError(file, "It nests too deeply, or holds a number that is too long.") from None
    return data


def checked(shape: type[ShapeT], data: Any, file: Path) -> ShapeT:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        cause = "It is missing." if fault["type"] == "missing" else f"{fault['msg']}, but is {fault['input']!r:.40}."
        raise FileError(file, f"{_place(data, fault['loc'])}: {cause.replace('Input should', 'It should')}") from None


def _place(data: Any, steps: tuple[str | int, ...]) -> str:
    """Such as: layers › 'Guards' › objects › 2 › x."""
    words = []
    for step in steps[:12]:
        try:
            data = data[step]
        except (LookupError, TypeError):
            data = None
        word = str(step)
        if isinstance(step, int):
            names = [data.get(key) for key in ("name", "identifier", "__identifier") if isinstance(data, dict)]
            word = next((f"{name!r:.60}" for name in names if name), str(step + 1))
        words.append(word)
    return " › ".join(words) or "The file"
