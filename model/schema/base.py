"""What every part of a project is made from. Forms, checks, renaming and the JSON Schema all follow from `field`."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NoReturn, Self, TypeAlias, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, Strict, StrictBool
from pydantic_core import core_schema

Path: TypeAlias = tuple[str | int, ...]
"""The way from a project to a part of it, by field names, list positions and map keys."""

HINT_KEY = "x-mindbench"
LINK = "link"
"""The editor of a field that records reuse. No form shows it: marks beside the values that it affects do."""
FAR = 1e9
"""The bound on coordinates, sizes and times, which keeps all arithmetic on them finite."""

_ID = re.compile(r"[^\W\d]\w*")
_V = TypeVar("_V")


class FrozenMap(dict[str, _V]):
    """A mapping that can be hashed and cannot be changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, _V]]]:
        return type(self), (dict(self),)

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: object, _handler: object) -> core_schema.CoreSchema:
        return core_schema.dict_schema()

    def _refuse(self, *_args: object, **_kwargs: object) -> NoReturn:
        raise TypeError("A project cannot be changed in place; use model.schema.edits.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def _frozen(mapping: Mapping[str, _V]) -> FrozenMap[_V]:
    return FrozenMap(sorted(mapping.items(), key=lambda pair: pair[0]))


def _checked_id(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    # Hindi, Thai and many other scripts write vowels as marks, which \w leaves out.
    letters = text[:1] + "".join(each for each in text[1:] if not unicodedata.category(each).startswith("M"))
    if not _ID.fullmatch(letters):
        raise ValueError("an id is made of letters, digits and underscores, and does not start with a digit")
    return text


def _checked_slug(text: str) -> str:
    _checked_id(text[:1] + text[1:].replace("-", "_"))
    return unicodedata.normalize("NFC", text)


def _checked_color(text: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise ValueError("a colour is written like #4477aa")
    return text.lower()


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


Number: TypeAlias = Annotated[float, Strict()]
Whole: TypeAlias = Annotated[int, Strict(), BeforeValidator(_whole)]
Flag: TypeAlias = StrictBool
Id: TypeAlias = Annotated[str, AfterValidator(_checked_id)]
Slug: TypeAlias = Annotated[str, AfterValidator(_checked_slug)]
"""An id that no formula names, and that may therefore have hyphens."""
Color: TypeAlias = Annotated[str, AfterValidator(_checked_color)]
Coordinate: TypeAlias = Annotated[float, Strict(), Field(ge=-FAR, le=FAR)]
Point: TypeAlias = tuple[Coordinate, Coordinate]
Value: TypeAlias = Flag | Number | str | Point | None
Map: TypeAlias = Annotated[Mapping[str, _V], AfterValidator(_frozen)]
EMPTY: Any = FrozenMap()


@dataclass(frozen=True)
class Hint:
    """What a field means beyond its type."""

    unit: str = ""
    refers_to: str = ""
    """The collection whose ids the field holds."""
    keyed_by: str = ""
    """The collection whose ids are the keys of a map."""
    formula: str = ""
    """The type that the formula in this field must give; 'property' for the type of the sibling property."""
    has_blanks: bool = False
    """Whether it is text with formulas between braces."""
    may_be_empty: bool = False
    sees_recipient: bool = False
    owner: str = ""
    """For a map of property values, whose properties they are."""
    editor: str = ""
    unset: str = ""
    """What leaving the field empty means, in a word or two."""
    starts_unset: bool = False
    """For a map, whether a new entry begins empty."""
    section: str = ""
    shown_when: tuple[str, tuple[object, ...]] | None = None
    needs: str = ""
    """A sibling field. While that is not set, this one means nothing and is not shown."""
    since: int = 1
    """The format that brought the field. A config leaves a later field out while it has its default."""


def field(default: Any, title: str, description: str, **options: Any) -> Any:
    """An authorable field. Options are pydantic's bounds, or the attributes of Hint."""
    bounds = {key: options.pop(key) for key in ("ge", "gt", "le", "min_length", "max_length") if key in options}
    Hint(**options)
    extra: dict[str, Any] | None = {HINT_KEY: options} if options else None
    return Field(default, title=title, description=description, json_schema_extra=extra, **bounds)


def seconds(default: float | None, title: str, description: str, **options: Any) -> Any:
    return field(default, title, description, unit="s", ge=0, le=FAR, **options)


def length(default: float | None, title: str, description: str, **options: Any) -> Any:
    return field(default, title, description, unit="m", ge=0, le=FAR, **options)


def share(default: float, title: str, description: str, **options: Any) -> Any:
    return field(default, title, description, ge=0, le=1, **options)


class Model(BaseModel):
    """Any part of a project. It is immutable, so an edit makes a new one.

    A subclass's docstring would show in `mindbench schema`, which is public. Its fields' descriptions say what it is.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    noun: ClassVar[str] = ""
    """What a designer calls one of these."""
    since: ClassVar[int] = 1
    """The format that brought this kind of part. A config that holds one has at least that format."""
    identified_by: ClassVar[str] = "id"
    """The field by which a merge knows one of these in a list, if it has that field."""
    order_matters: ClassVar[bool] = True
    """Whether, with no such field, two that were added at the same point of a list are a conflict in a merge."""

    def label(self) -> str:
        """One line that stands for this part in a list."""
        return self.noun

    def warnings(self) -> list[tuple[str, str]]:
        """Doubts that need nothing but this part to find: the field and the message."""
        return []

    def errors(self) -> list[tuple[str, str]]:
        """Like warnings, for what stops a project from running."""
        return []


class Item(Model):
    """A part with an id, by which other parts refer to it."""

    id: Id = field(..., "Id", "What formulas, scripts and the game call this. Changing it updates every reference.")
    name: str = field("", "Name", "What people call this. Any text will do.")
    notes: str = field(
        "", "Notes", "Anything worth remembering. Notes are exported only as comments on typed names.", editor="notes"
    )

    def label(self) -> str:
        return self.name or self.id
