"""Naming a place so that it can be found in any version of a project.

A path counts positions, which differ between versions. An address has ids in their place, where there are ids.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from model.schema.base import Hint, Model, Path
from model.schema.overrides import BehaviorOverride, ConsiderationOverride
from model.schema.paths import get
from model.schema.project import Project
from model.schema.specs import Spec, specs_of


class Absent(Enum):
    """Stands for what a version does not have. None will not do, because it is a value that a field can hold."""

    ABSENT = "absent"


ABSENT = Absent.ABSENT


@dataclass(frozen=True)
class Place:
    """An address, and the words for it."""

    address: Path = ()
    words: tuple[str, ...] = ()

    @property
    def path_text(self) -> str:
        """As scripts write it: behaviors.chase.weight."""
        return ".".join(map(str, self.address))

    @property
    def text(self) -> str:
        return " › ".join(self.words) or "Project"

    def within(self, step: str, title: str) -> "Place":
        return Place((*self.address, step), (*self.words, title))

    def member(self, member: object, position: int) -> "Place":
        """Of the list at this place."""
        name = name_of(member)
        if name is None:
            noun = str(self.address[-1]).removesuffix("s").replace("_", " ").capitalize()
            return Place((*self.address, position), (*self.words[:-1], f"{noun} {position + 1}"))
        if not isinstance(member, Model):
            return self.within(name, name)
        # An archetype, a type and a set are often all called Guard, so the project's own lists keep their titles.
        above = self.words if len(self.address) == 1 else self.words[:-1]
        return Place((*self.address, name), (*above, member.label()))


def name_of(member: object) -> str | None:
    """The id of a list's member. A text, such as an option, is its own. An override has its subject's."""
    if isinstance(member, BehaviorOverride | ConsiderationOverride):
        return member.label()
    return member if isinstance(member, str) else getattr(member, "id", None)


def fields_of(model: Model) -> list[Spec]:
    """Every field that is saved, those that no form shows too."""
    specs = specs_of(type(model))
    return [
        specs.get(name) or Spec(name=name, title=name.capitalize(), description="", hint=Hint(), default=info.default)
        for name, info in type(model).model_fields.items()
    ]


def address_of(project: Project, path: Path) -> Path:
    address: list[str | int] = []
    found: Any = project
    for step in path:
        found = get(found, (step,))
        name = name_of(found) if isinstance(step, int) else None
        address.append(step if name is None else name)
    return tuple(address)


def loose_address_of(project: Project, path: Path) -> Path:
    """With no positions at all, so that it still holds when a step has been put in above."""
    return tuple(step for step in address_of(project, path) if isinstance(step, str))


def locate(project: Project, address: Path) -> Path | None:
    path: list[str | int] = []
    found: Any = project
    for step in address:
        if isinstance(found, tuple) and isinstance(step, str):
            names = [name_of(member) for member in found]
            step = names.index(step) if step in names else len(names)
        try:
            found = get(found, (step,))
        except LookupError:
            return None
        path.append(step)
    return tuple(path)


def values_at(root: object, loose_address: Path) -> list[object]:
    """All that a loose address leads to. In a list with no ids, it goes on through every member."""
    if not loose_address:
        return [root]
    step = str(loose_address[0])
    rest = loose_address[1:]
    if isinstance(root, tuple):
        if root and name_of(root[0]) is None:
            return [value for member in root for value in values_at(member, loose_address)]
        return [value for member in root if name_of(member) == step for value in values_at(member, rest)]
    fields = vars(root) if isinstance(root, Model) else root
    return values_at(fields[step], rest) if isinstance(fields, Mapping) and step in fields else []
