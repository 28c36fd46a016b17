"""What the menus of a query offer, in one place of one project."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from model.formula import tree as t
from model.formula.check import check
from model.formula.queries import MEASURES, Query
from model.formula.syntax import quoted
from model.formula.tree import Scope
from model.schema.base import Model, Path
from model.schema.language import vocabulary_of
from model.schema.paths import get
from model.schema.project import Project
from model.schema.properties import EnumerationProperty, NumberProperty
from model.schema.specs import specs_of
from model.wording.phrases import Phrase, phrases_for
from model.wording.plain_words import PlainWords

_MEASURES = {
    "count": "The number of",
    "any": "Whether there are any",
    "none": "Whether there are no",
    "nearest": "The nearest of",
    "farthest": "The farthest of",
    "weakest": "The weakest of",
    "strongest": "The strongest of",
    "nearest_distance": "The distance to the nearest of",
    "total": "The total, over",
    "average": "The average, over",
    "lowest": "The lowest, among",
    "highest": "The highest, among",
    "middle": "The middle of",
}
_ORIGINS = {
    "self": "me",
    "target": "the target",
    "self.home": "my home",
    "mover": "the mover",
    "thing": "the thing",
    "destination": "the destination",
    "spot": "where the thing would be put",
    "recipient": "the recipient",
}
_WITH_TARGETS = ("behaviors", "inputs", "requests", "knowledge_types")
USUAL_DISTANCE = "8"
ANY_POINT = "point(0, 0)"


@dataclass(frozen=True)
class QueryMenus:
    """The choices for a query in some scope. `self` may be only the world, and `target` only another name for it."""

    project: Project
    scope: Scope
    has_self: bool = True
    has_target: bool = True

    @classmethod
    def at(cls, project: Project, path: Path, scope: Scope) -> "QueryMenus":
        """For the formula field at a path."""
        holders = [part for depth in range(len(path)) if isinstance(part := get(project, path[:depth]), Model)]
        return cls(
            project=project,
            scope=scope,
            has_self=not scope.is_constraint and not any(map(_is_about_the_world, holders)),
            has_target=path[0] in _WITH_TARGETS or any(vars(part).get("target") for part in holders),
        )

    def giving(self, result: str) -> "QueryMenus":
        return replace(self, scope=replace(self.scope, result=result))

    def fault_in(self, formula: str) -> str:
        errors = check(formula, vocabulary_of(self.project), self.scope).errors
        return errors[0].message if errors else ""

    def first(self) -> Query:
        """The query to start from."""
        names = (f"e{number or ''}" for number in count())
        member = next(name for name in names if self.giving(t.ANYTHING).fault_in(name))
        measure = next(iter(self.measures()), "count")
        return Query(
            measure=measure,
            side="enemies" if self.has_self and self.project.factions else "",
            within=USUAL_DISTANCE if self.has_self and measure == "count" else "",
            origin=next(iter(self.origins())),
            member=member,
        )

    def measures(self) -> dict[str, str]:
        """Those whose result fits the place. It is empty where no query does."""
        return {
            name: label
            for name, label in _MEASURES.items()
            if not self.fault_in(Query(name, value="each_one.radius", member="each_one").text())
        }

    def sides(self) -> dict[tuple[str, str], str]:
        """By a query's side and faction."""
        sides = {("", ""): "anyone or anything"}
        if self.has_self:
            sides |= {("enemies", ""): "enemies", ("allies", ""): "allies", ("ours", ""): "members of my faction"}
        return sides | {("", faction.id): f"members of {faction.label()}" for faction in self.project.factions}

    def types(self) -> dict[str, str]:
        return {"": "any type"} | {kind.id: kind.label() for kind in self.project.all_types()}

    def origins(self) -> dict[str, str]:
        origins = {name: label for name, label in _ORIGINS.items() if self._can_name(name)}
        return origins | {ANY_POINT: "a point on the map"}

    def values(self, member: str) -> list[Phrase]:
        """The numbers of a member, the project's own first."""
        return self._fitting(member, t.NUMBER)

    def about(self, member: str, result: str) -> list[Phrase]:
        """What a further condition can ask of a member, and then what it can compare that with."""
        own = self._fitting(member, result)
        if result == t.ANYTHING:
            return own
        groups = ("", "World", "Parameters", "Constants", *(("Myself", "Faction") if self.has_self else ()))
        others = phrases_for(self.project, self.scope_inside(member, result))
        return [phrase for phrase in others if phrase.group in groups and " for " not in phrase.formula] + own

    def scope_inside(self, member: str, result: str) -> Scope:
        return replace(self.scope, result=result, variables=(*self.scope.variables, member))

    def phrase(self, query: Query) -> Phrase:
        """With the label, unit and range that an input made from it starts with."""
        text = query.text()
        words = PlainWords(self.project).formula(text).removeprefix("the ")
        made = Phrase("Nearby", words[0].upper() + words[1:], text)
        if query.measure == "count":
            return replace(made, high=5)
        if query.measure == "nearest_distance":
            return replace(made, unit="m", high=float(query.within) if query.within.isdecimal() else 10)
        for value in self.values(query.member):
            if value.formula == query.value and MEASURES[query.measure].takes_value:
                members = 3 if query.measure == "total" else 1
                return replace(made, unit=value.unit, low=value.low, high=value.high * members)
        return made

    def _can_name(self, place: str) -> bool:
        is_nobody = (place.startswith("self") and not self.has_self) or (place == "target" and not self.has_target)
        return not is_nobody and not self.giving(t.POINT).fault_in(place)

    def _fitting(self, member: str, result: str) -> list[Phrase]:
        inside = replace(self, scope=self.scope_inside(member, result))
        return [phrase for phrase in self._of_member(member) if not inside.fault_in(phrase.formula)]

    def _of_member(self, member: str) -> Iterator[Phrase]:
        for item in (item for item in self.project.properties if item.owner == "entity"):
            label = f"Its {item.label().lower()}"
            formula = f"{member}.{item.id}"
            low, high = (item.minimum, item.maximum) if isinstance(item, NumberProperty) else (0.0, 1.0)
            yield Phrase("Its properties", label, formula, low=low, high=high)
            if isinstance(item, EnumerationProperty):
                for option in item.options:
                    yield Phrase("Its properties", f"{label} is {option}", f"{formula} == {quoted(option)}")
        if self.has_self:
            yield Phrase("It and me", "Its distance", f"distance({member})", unit="m", high=10)
            yield Phrase("It and me", "Time since it was seen", f"age({member})", unit="s", high=10)
            yield Phrase("It and me", "Confidence in it", f"confidence({member})")
            yield Phrase("It and me", "There is a line of sight to it", f"line_of_sight({member})")
            yield Phrase("It and me", "It is missing", f"{member}.missing")
            yield Phrase("It and me", "I could pick it up", f"could_move({member}, self)")
        if self.has_target:
            yield Phrase("It and me", "It is not the target", f"{member} != target")
        yield Phrase("Its state", "Its amount", f"{member}.amount", high=10)
        yield Phrase("Its state", "Its radius", f"{member}.radius", unit="m")
        yield Phrase("Its state", "Its faction", f"{member}.faction")
        yield Phrase("Its state", "The terrain under it", f"terrain_at({member})")
        yield Phrase("Its state", "It is not reserved", f"{member}.reserved_by == none")
        yield Phrase("Its state", "It lies in the open", f"{member}.container == none")
        yield Phrase("Its state", "It is stationed", f"{member}.stationed")
        for kind in self.project.all_types():
            yield Phrase("Its type", f"It is of type {kind.label()}", f"is_a({member}, {quoted(kind.id)})")


def _is_about_the_world(part: Model) -> bool:
    """Whether it has a choice of who is self, and leaves that to the world."""
    specs = specs_of(type(part)).values()
    return any(spec.hint.unset == "The world" and getattr(part, spec.name) is None for spec in specs)
