"""Finding the numbers that are tied to constants."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from model.schema.base import Model, Path
from model.schema.behaviors import Behavior
from model.schema.project import Project
from model.schema.specs import specs_of


@dataclass(frozen=True)
class Tie:
    """One entry of the `ties` of the part at `holder`."""

    holder: Path
    key: str
    constant: str
    value: float | None
    """The number as it stands, or None if the key names no number."""

    @property
    def path(self) -> Path:
        return (*self.holder, *self.key.split("."))


def number_in(part: Model, key: str) -> float | None:
    """The number that a key such as cooldown.duration names, if it names one."""
    found: Any = part
    for name in key.split("."):
        if not isinstance(found, Model) or name not in specs_of(type(found)):
            return None
        found = getattr(found, name)
    return found if type(found) in (int, float) else None


Among: TypeAlias = Sequence[int] | None
"""The positions of the only behaviors to look in, or None for all."""


def behaviors_among(project: Project, among: Among) -> Iterable[tuple[int, Behavior]]:
    return enumerate(project.behaviors) if among is None else ((index, project.behaviors[index]) for index in among)


def parts_with_ties(project: Project, among: Among = None) -> Iterator[tuple[Path, Any]]:
    """This runs on every edit, so it goes only where ties can be. A shared consideration's are in its definition."""
    for index, shared in enumerate(project.shared_considerations):
        if shared.ties:
            yield ("shared_considerations", index), shared
    for index, behavior in behaviors_among(project, among):
        if behavior.ties:
            yield ("behaviors", index), behavior
        for place, item in enumerate(behavior.considerations):
            if item.ties and item.shared is None:
                yield ("behaviors", index, "considerations", place), item
    for index, archetype in enumerate(project.archetypes):
        if archetype.ties:
            yield ("archetypes", index), archetype
        for place, override in enumerate(archetype.overrides):
            path = ("archetypes", index, "overrides", place)
            if override.ties:
                yield path, override
            for inner, each in enumerate(override.considerations):
                if each.ties:
                    yield (*path, "considerations", inner), each


def all_ties(project: Project, among: Among = None, constants: Container[str] | None = None) -> Iterator[Tie]:
    for path, part in parts_with_ties(project, among):
        for key, constant in part.ties.items():
            if constants is None or constant in constants:
                yield Tie(path, key, constant, number_in(part, key))
