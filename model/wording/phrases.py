"""Ready-made formulas with plain names, so that a designer can pick one instead of writing it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from model.formula import tree as t
from model.formula.check import check
from model.formula.queries import Query
from model.formula.syntax import quoted
from model.formula.tree import Scope
from model.schema.behaviors import Input
from model.schema.edits import append, new_part
from model.schema.language import vocabulary_of
from model.schema.project import Project
from model.schema.properties import EnumerationProperty, NumberProperty
from model.schema.templates import total_inside


@dataclass(frozen=True)
class Phrase:
    """A formula under a plain label. Unit, low and high are the range that an input made from it starts with."""

    group: str
    label: str
    formula: str
    unit: str = ""
    low: float = 0.0
    high: float = 1.0
    is_offered: bool = True
    """If not, it only puts a saved formula in words."""


_PARTIES = ("mover", "thing", "container", "destination")
_ABOUT_AN_AGENT = ("Beliefs", "Distance", "Nearby", "Where", "Who")
PLACE_GROUP = "The place"
_NEAREST_ENEMY = "best(-distance(e) for e in known where is_enemy(e))"
_ENEMIES = "for e in known where is_enemy(e)"
_ALLIES = "for e in known where is_ally(e)"
ABOUT_A_PLACE = {
    "hidden": Phrase(PLACE_GROUP, "Hidden from known enemies", f"not any(line_of_sight(e, target) {_ENEMIES})"),
    "exposure": Phrase(PLACE_GROUP, "Enemies who could see it", f"count(line_of_sight(e, target) {_ENEMIES})", high=5),
    "shot": Phrase(PLACE_GROUP, "Has a shot at the nearest enemy", f"line_of_sight(target, {_NEAREST_ENEMY})"),
    "any_shot": Phrase(PLACE_GROUP, "Has a shot at any enemy", f"any(line_of_sight(e, target) {_ENEMIES})"),
    "enemy_distance": Phrase(
        PLACE_GROUP, "Its distance from the nearest enemy", f"min(distance(e, target) {_ENEMIES})", unit="m", high=15
    ),
    "ally_distance": Phrase(
        PLACE_GROUP, "Its distance from the nearest ally", f"min(distance(e, target) {_ALLIES})", unit="m", high=10
    ),
    "flank": Phrase(
        PLACE_GROUP, "Flanking angle on the nearest enemy", f"flank_angle({_NEAREST_ENEMY}, target)", unit="°", high=180
    ),
    "height": Phrase(PLACE_GROUP, "Its height", "height_at(target)", high=9),
    "rise": Phrase(PLACE_GROUP, "Its height above me", "height_at(target) - height_at(self)", low=-3, high=3),
    "crowding": Phrase(
        PLACE_GROUP, "Crowding: allies within 3 m", f"count(e {_ALLIES} and distance(e, target) < 3)", high=3
    ),
    "unseen": Phrase(PLACE_GROUP, "Time since it was last in view", "time_unseen(target)", unit="s", high=30),
    "reachable": Phrase(PLACE_GROUP, "Can be reached", "is_known(path_length(target))"),
    "route": Phrase(PLACE_GROUP, "Route length to it", "path_length(target)", unit="m", high=20),
}
"""Offered where the target is a place."""
_GENERAL = (
    Phrase("Who", "The target", "target"),
    Phrase("Who", "The agent itself", "self"),
    Phrase("Who", "The recipient", "recipient"),
    Phrase("Who", "My faction", "faction"),
    Phrase("Who", "The world", "world"),
    Phrase("Who", "The nearest enemy", _NEAREST_ENEMY),
    Phrase("Who", "The nearest ally", "best(-distance(e) for e in known where is_ally(e))"),
    Phrase("Where", "The target's position", "target.position"),
    Phrase("Where", "My position", "self.position"),
    Phrase("Where", "A fixed point (then change x and y)", "point(5, 5)"),
    Phrase("Where", "Beside the target (then change x and y)", "target.position + point(0.5, 0)"),
    Phrase("Where", "My home", "self.home"),
    Phrase("Where", "The middle of my enemies", "centroid(e for e in known where is_enemy(e))"),
    Phrase("Where", "The middle of my allies", "centroid(e for e in known where is_ally(e))"),
    Phrase("Where", "The nearest unexplored tile", "nearest_unexplored()"),
    Phrase("Distance", "Distance to target", "distance(target)", unit="m", low=0, high=10),
    Phrase("Distance", "Path length to target", "path_length(target)", unit="m", low=0, high=20),
    Phrase("Distance", "Angle to target", "angle(target)", unit="°", low=0, high=180),
    Phrase("Distance", "Line of sight to target", "line_of_sight(target)"),
    Phrase("Distance", "Distance from home", "distance(self.home)", unit="m", low=0, high=20),
    Phrase(
        "Distance",
        "Distance to the nearest enemy",
        "min(distance(e) for e in known where is_enemy(e))",
        unit="m",
        low=0,
        high=10,
    ),
    Phrase("Target", "Target is an enemy", "is_enemy(target)"),
    Phrase("Target", "Target is an ally", "is_ally(target)"),
    Phrase("Target", "Target's faction", "target.faction"),
    Phrase("Target", "Target is not reserved by another", "target.reserved_by == none or target.reserved_by == self"),
    Phrase("Target", "I am already acting on the target", "acting_on(target)"),
    Phrase("Myself", "I am stationed", "self.stationed"),
    Phrase("Myself", "Terrain under me", "terrain_at(self)"),
    Phrase("Myself", "Height under me", "height_at(self)", low=0, high=9),
    Phrase("Beliefs", "Target is in view", "in_view(target)"),
    Phrase("Beliefs", "Time since target was seen", "age(target)", unit="s", low=0, high=10),
    Phrase("Beliefs", "Confidence in target", "confidence(target)"),
    Phrase("Beliefs", "Target is missing", "target.missing"),
    Phrase("Beliefs", "Enemies known", "count(e for e in known where is_enemy(e))", low=0, high=5),
    Phrase("Beliefs", "Allies known", "count(e for e in known where is_ally(e))", low=0, high=5),
    Phrase("Nearby", "Number of enemies within 8 m", Query(side="enemies", within="8").text(), high=5),
    Phrase("Nearby", "Number of allies within 8 m", Query(side="allies", within="8").text(), high=5),
    Phrase("Nearby", "Number of enemies in view", Query(side="enemies", in_view=True).text(), high=5),
    Phrase("Nearby", "There are enemies in view", Query("any", side="enemies", in_view=True).text()),
    Phrase("Beliefs", "Share of the map explored", "explored()"),
    Phrase("Moves", "I could pick up the target", "could_move(target, self)"),
    Phrase("Moves", "I can pick up the target now", "can_move(target, self)"),
    Phrase("Moves", "The target would take what I carry", "could_move(best(1 for e in contents(self)), target)"),
    Phrase("Moves", "Things that I carry", "count(e for e in contents(self))", low=0, high=5),
    Phrase("Moves", "Things in the target", "count(e for e in contents(target))", low=0, high=5),
    Phrase("Moves", "Target lies in the open", "target.container == none"),
    Phrase("Moves", "Target is closed", "target.closed"),
    Phrase("Moves", "Target's amount", "target.amount", low=0, high=10),
    Phrase("Who", "What I carry", "best(1 for e in contents(self))"),
    Phrase("Who", "What holds the target", "target.container"),
    Phrase("Thing", "The amount moved", "amount", low=0, high=10),
    Phrase("Thing", "The thing", "thing"),
    Phrase("Thing", "Where the thing would be put", "spot"),
    Phrase("Thing", "How far the thing would go", "distance(thing, spot)", unit="m", low=0, high=10),
    Phrase("Thing", "The thing stays in its container", "destination == container"),
    Phrase("Destination", "How far from the destination's middle", "distance(destination, spot)", unit="m", high=10),
    Phrase("Destination", "The terrain where the thing would be put", "terrain_at(spot)"),
    Phrase("Mover", "The mover", "mover"),
    Phrase("Mover", "The mover's faction", "mover.faction"),
    Phrase("Container", "The container", "container"),
    Phrase("Destination", "The destination", "destination"),
    Phrase("Destination", "Things in the destination", "count(e for e in contents(destination))", low=0, high=6),
    Phrase(
        "Faction",
        "Members of my faction",
        "count(e for e in known_and_self where e.faction == faction)",
        low=0,
        high=20,
    ),
    Phrase(
        "Faction",
        "Enemy factions in play",
        "count(f for f in factions where in_play(f) and is_enemy(f))",
        low=0,
        high=3,
    ),
    Phrase(
        "Faction",
        "Allied factions in play",
        "count(f for f in factions where in_play(f) and is_ally(f)) - 1",
        low=0,
        high=3,
    ),
    Phrase("Faction", "In an emergency", "in_emergency()"),
    Phrase("Faction", "Tribute from the target's faction", "tribute_from(target)", low=0, high=1000),
    Phrase("Target", "Target is of my faction", "target.faction == faction"),
    Phrase("Where", "The middle of my faction", "centroid(e for e in known_and_self where e.faction == faction)"),
    Phrase("Where", "The recipient's position", "recipient.position"),
    Phrase("Recipient", "Recipient is an enemy", "is_enemy(recipient)"),
    Phrase("Recipient", "Recipient is an ally", "is_ally(recipient)"),
    Phrase("Recipient", "Recipient is of my faction", "recipient.faction == faction"),
    Phrase("Recipient", "Recipient is inside something", "recipient.container != none"),
    Phrase("Recipient", "Distance to recipient", "distance(recipient)", unit="m", low=0, high=10),
    Phrase("Recipient", "Tribute from the recipient", "tribute_from(recipient)", low=0, high=1000),
    Phrase("Timers", "Time in this phase", "phase_time()", unit="s", low=0, high=30),
    Phrase("Timers", "Time since this behavior ran", "since_ran()", unit="s", low=0, high=10),
    Phrase("Timers", "Time this behavior has run", "running_for()", unit="s", low=0, high=10),
    Phrase("Timers", "Why this behavior last failed", "last_failure()"),
    Phrase("Timers", "Time since the start", "time", unit="s", low=0, high=60),
    Phrase("Timers", "A random number", "random()"),
)


def _of_project(project: Project) -> Iterator[Phrase]:
    owners = {
        "entity": (
            ("Myself", "My", "self"),
            ("Target", "Target's", "target"),
            ("Recipient", "Recipient's", "recipient"),
        ),
        "faction": (
            ("Faction", "My faction's", "faction"),
            ("Target", "The asking faction's", "target"),
            ("Recipient", "Recipient's", "recipient"),
        ),
        "world": (("World", "The world's", "world"),),
    }
    for item in project.properties:
        low, high = (item.minimum, item.maximum) if isinstance(item, NumberProperty) else (0.0, 1.0)
        for group, whose, variable in owners[item.owner]:
            label = f"{whose} {item.label().lower()}"
            formula = f"{variable}.{item.id}"
            yield Phrase(group, label, formula, low=low, high=high)
            if isinstance(item, EnumerationProperty):
                for option in item.options:
                    yield Phrase(group, f"{label} is {option}", f"{formula} == {quoted(option)}")
        if item.owner == "entity" and item.formula_type in (t.ENTITY, t.POINT):
            mine = f"my {item.label().lower()}"
            yield Phrase(PLACE_GROUP, f"Has a shot at {mine}", f"line_of_sight(target, self.{item.id})")
            yield Phrase(PLACE_GROUP, f"Its distance from {mine}", f"distance(target, self.{item.id})", "m", high=15)
        if item.owner == "entity":
            whose = f"target's {item.label().lower()}"
            field = f"target.{item.id}"
            yield Phrase("Beliefs", f"The {whose} is known", f"is_known({field})")
            yield Phrase("Beliefs", f"Age of the {whose}", f"age({field})", unit="s", low=0, high=10)
            yield Phrase("Beliefs", f"Confidence in the {whose}", f"confidence({field})")
    for kind in project.all_types():
        of_type = f"for e in known where is_a(e, {quoted(kind.id)})"
        yield Phrase("Target", f"Target is of type {kind.label()}", f"is_a(target, {quoted(kind.id)})")
        yield Phrase("Who", f"The nearest {kind.label()}", f"best(-distance(e) {of_type})")
        yield Phrase("Beliefs", f"Number of {kind.label()} known", f"count(e {of_type})", low=0, high=5)
        yield Phrase("Recipient", f"Recipient is of type {kind.label()}", f"is_a(recipient, {quoted(kind.id)})")
    yield from _of_factions(project)
    yield from _of_requests(project)
    yield from _of_moves(project)
    for host in project.host_functions:
        if not host.parameters:
            yield Phrase("Host functions", host.label(), f"{host.id}()")
        if [each.holds for each in host.parameters] == [t.ENTITY]:
            for party in ("target", "thing", "mover"):
                yield Phrase("Host functions", f"{host.label()}, of the {party}", f"{host.id}({party})")
    for key in project.keys:
        yield Phrase("Keys", f"Holds the key {key.label()}", f"has_key({quoted(key.id)})")


def _of_factions(project: Project) -> Iterator[Phrase]:
    if not project.factions:
        return
    for kind in project.types:
        ours = f"e for e in known_and_self where e.faction == faction and is_a(e, {quoted(kind.id)})"
        yield Phrase("Faction", f"Number of our {kind.label()}", f"count({ours})", low=0, high=10)
        yield Phrase("Where", f"The middle of our {kind.label()}", f"centroid({ours})")
        if project.cost_of(kind.id):
            yield Phrase("Faction", f"We can afford a {kind.label()}", f"can_afford({quoted(kind.id)})")


def _of_requests(project: Project) -> Iterator[Phrase]:
    for request in project.requests:
        for answer in t.ANSWERS[1:]:
            formula = f"any(answer({quoted(request.id)}, f) == {quoted(answer)} for f in factions)"
            yield Phrase("Requests", f"A request for {request.label()} is {answer}", formula)


def _of_moves(project: Project) -> Iterator[Phrase]:
    for item in (item for item in project.properties if item.owner == "entity"):
        name = item.label().lower()
        low, high = (item.minimum, item.maximum) if isinstance(item, NumberProperty) else (0.0, 1.0)
        for party in _PARTIES:
            yield Phrase(party.capitalize(), f"The {party}'s {name}", f"{party}.{item.id}", low=low, high=high)
        if isinstance(item, NumberProperty):
            yield Phrase("Thing", f"The {name} of all that is moved", f"thing.{item.id} * amount", low=low, high=high)
            yield Phrase(
                "Destination", f"The total {name} inside afterwards", total_inside(item.id), low=low, high=high
            )
    for kind in project.types:
        for party in _PARTIES:
            yield Phrase(
                party.capitalize(), f"The {party} is of type {kind.label()}", f"is_a({party}, {quoted(kind.id)})"
            )
        for group, who, party in (("Mover", "The mover carries", "mover"), ("Moves", "I carry", "self")):
            yield Phrase(
                group, f"{who} a {kind.label()}", f"any(is_a(e, {quoted(kind.id)}) for e in contents({party}))"
            )


def all_phrases(project: Project) -> list[Phrase]:
    """Those that every project has, then those made from this one's own items."""
    phrases = [*ABOUT_A_PLACE.values(), *_GENERAL, *_of_project(project)]
    return phrases + [_without_self(phrase) for phrase in phrases if "known_and_self" in phrase.formula]


def _without_self(phrase: Phrase) -> Phrase:
    """As format 1 had it, so that it is still put in words. For a faction, which is no entity, it is the same."""
    formula = phrase.formula.replace("known_and_self", "known")
    return replace(phrase, label=f"{phrase.label} (without me)", formula=formula, is_offered=False)


def phrases_for(project: Project, scope: Scope) -> list[Phrase]:
    """Every phrase that is valid in a scope, the constants of its result type included."""
    vocabulary = vocabulary_of(project)
    constants = [Phrase("", name, quoted(name)) for name in vocabulary.names.get(scope.result, ())]
    if scope.result == t.BOOLEAN:
        constants = [Phrase("", "Yes", "true"), Phrase("", "No", "false")]
    constants += [Phrase("Parameters", name.replace("_", " ").capitalize(), name) for name, _type in scope.parameters]
    found = [*constants, Phrase("", "None", "none"), *all_phrases(project)]
    found = [phrase for phrase in found if not (scope.is_constraint and phrase.group in _ABOUT_AN_AGENT)]
    of_places = [phrase for phrase in found if phrase.group == PLACE_GROUP]
    found = [phrase for phrase in found if phrase.group != PLACE_GROUP]
    if scope.on_places:
        formulas = {phrase.formula for phrase in of_places}
        found = of_places + [phrase for phrase in found if phrase.formula not in formulas]
    return [phrase for phrase in found if not check(phrase.formula, vocabulary, scope).errors]


def with_input_for(project: Project, phrase: Phrase) -> tuple[Project, Input]:
    """The input that reads a phrase, which is added to the project unless it is there already."""
    for item in project.inputs:
        if item.formula == phrase.formula and not item.parameters:
            return project, item
    # What is not known to be near, or recent, counts as far or old.
    fallback = phrase.high if phrase.unit in ("m", "s") else None
    made = new_part(
        project,
        ("inputs",),
        Input,
        name=phrase.label,
        formula=phrase.formula,
        unit=phrase.unit,
        low=phrase.low,
        high=phrase.high,
        fallback=fallback,
    )
    assert isinstance(made, Input)
    return append(project, ("inputs",), made), made
