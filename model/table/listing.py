"""Every number that is worth balancing, in one list, with its names."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from model.schema.base import Item, Model, Path
from model.schema.behaviors import Consideration
from model.schema.numbers import behaviors_run_by, number_paths
from model.schema.paths import get
from model.schema.project import Project
from model.schema.properties import NumberProperty
from model.schema.reuse.values import overrides_made
from model.schema.specs import specs_of

_LAYOUT = frozenset({"position", "offset", "heading", "routes", "headquarters"})
"""In a scenario, what is moved on the map and not typed."""


class Names(NamedTuple):
    """What a number is called."""

    ids: tuple[str, ...]
    """The words of its PATH."""
    titles: tuple[str, ...]
    """Its list, its item, and the way to it within that."""

    @property
    def path_text(self) -> str:
        return ".".join(self.ids)


class Namer:
    """Names many numbers of one project. Each part on the way to them is named once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._known: dict[Path, tuple[Names, Any]] = {(): (Names((), ()), project)}
        self._labels = {item.id: item.label() for item in project.properties}

    def names(self, path: Path) -> Names:
        above, holder = self._part(path[:-1])
        step = path[-1]
        if isinstance(step, str):
            title = self._title(holder, step)
            is_repeated = len(path) > 3 and above.titles[-1] == title
            return Names((*above.ids, step), above.titles if is_repeated else (*above.titles, title))
        member = get(self._project, path)
        ids = (*above.ids, getattr(member, "id", None) or str(step))
        if isinstance(member, Model):
            kept = above.titles if len(path) == 2 else above.titles[:-1]
            return Names(ids, (*kept, self._member_title(member)))
        return Names(ids, (*above.titles, str(step + 1) if isinstance(member, tuple) else "xy"[step]))

    def _part(self, path: Path) -> tuple[Names, Any]:
        if path not in self._known:
            self._known[path] = self.names(path), get(self._project, path)
        return self._known[path]

    def _title(self, holder: object, step: str) -> str:
        if not isinstance(holder, Model):
            return self._labels.get(step, step)
        spec = specs_of(type(holder)).get(step)
        return spec.title if spec else step.capitalize()

    def _member_title(self, member: Model) -> str:
        """That of a step or an effect has no number in it, so that it stays true as numbers and positions change."""
        if isinstance(member, Item):
            return member.label()
        subject = getattr(member, "property", None) or getattr(member, "faction", None)
        return f"{member.noun} ({self._labels.get(subject, subject)})" if subject else member.noun


def numbers_of_curve(project: Project, path: Path) -> Iterator[Path]:
    curve = get(project, path)
    for name, spec in specs_of(type(curve)).items():
        if spec.shape == "number":
            yield (*path, name)
        elif spec.shape == "list":
            yield from ((*path, name, place, axis) for place in range(len(getattr(curve, name))) for axis in (0, 1))


def _is_listed(project: Project, path: Path) -> bool:
    if path[0] == "scenarios":
        return _LAYOUT.isdisjoint(path)
    if path[0] == "behaviors" and path[2] == "considerations":
        consideration: Consideration = get(project, path[:4])
        return consideration.shared is None
    return True


def _of_variants(project: Project, inherited_weights: bool) -> Iterator[Path]:
    """What archetypes override in their behaviors."""
    for place, archetype in enumerate(project.archetypes):
        if archetype.parent and inherited_weights:
            yield from (("archetypes", place, "behaviors", each, "weight") for each in behaviors_run_by(project, place))
        for path in overrides_made(project, place):
            if path[2] == "behaviors":
                yield from numbers_of_curve(project, path) if path[-1] == "curve" else (path,)


def _inherited_by_types(project: Project) -> Iterator[Path]:
    for place, kind in enumerate(project.types):
        for ancestor in project.lineage(kind.id)[1:]:
            for name in ("values", "cost"):
                entries = getattr(ancestor, name).items()
                yield from (("types", place, name, key) for key, value in entries if isinstance(value, float))


def listed_numbers(project: Project, inherited_weights: bool = False) -> list[Path]:
    """Item by item. A shared consideration is listed once, and not in each behavior.

    With `inherited_weights`, a variant has a weight for each of its behaviors, ready to be overridden.
    """
    paths = [path for path in number_paths(project) if _is_listed(project, path)]
    paths += [*_of_variants(project, inherited_weights), *_inherited_by_types(project)]
    order = {name: place for place, name in enumerate(specs_of(Project))} | {"constants": -1}
    return sorted(dict.fromkeys(paths), key=lambda path: (order[str(path[0])], path[1:2]))


def number_properties(project: Project, owner: str) -> list[NumberProperty]:
    return [item for item in project.properties if isinstance(item, NumberProperty) and item.owner == owner]
