"""Applying a recipe to a project. What comes out is ordinary parts, which know nothing of the recipe."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from model.errors import MindbenchError
from model.recipes import bodies, sides
from model.recipes.bodies import place_of, placements
from model.recipes.fitting import Choices, fitted, numbers
from model.recipes.recipe import AGENT, ALLIES, ENEMIES, New, Recipe, WhomQuestion
from model.recipes.staging import Cast, briefed, staged
from model.schema import edits
from model.schema.archetypes import Archetype, Hearing, Sight
from model.schema.base import Path
from model.schema.behaviors import Behavior, BehaviorSet, Consideration
from model.schema.effects import Spawn
from model.schema.paths import changed, exists, get, put
from model.schema.project import Project, find
from model.schema.properties import NumberProperty
from model.schema.reuse.settling import settle
from model.schema.reuse.variants import descendants
from model.schema.scenarios import Placement
from model.schema.specs import parts, specs_of
from model.schema.steps import Build
from model.schema.transplant import transplant

FIRST_ARCHETYPE = New("Agent")


@dataclass(frozen=True)
class Offer:
    """Something else that the behavior needs in order to work. It is done unless it is declined."""

    id: str
    text: str


@dataclass(frozen=True)
class Applied:
    project: Project
    path: Path
    """The behavior or consideration."""
    archetype: str | None
    offers: tuple[Offer, ...] = ()


class _Offers:
    """Makes the changes that were not declined, and lists all that would change something."""

    def __init__(self, project: Project, declined: frozenset[str]) -> None:
        self.project = project
        self.listed: list[Offer] = []
        self._declined = declined

    def make(self, offer_id: str, text: str, proposed: Project) -> None:
        if proposed != self.project:
            self.listed.append(Offer(offer_id, text))
            if offer_id not in self._declined:
                self.project = proposed


def apply(
    project: Project, recipe: Recipe, choices: Choices | None = None, library: Mapping[str, Recipe] | None = None
) -> Applied:
    """Adds a recipe's behaviors to an archetype, with whatever they need and the project lacks.

    The recipes that it comes with are looked up in the library.
    """
    choices = choices or Choices()
    before = project
    project, archetype = _with_archetype(project, choices.archetype)
    choices = replace(choices, archetype=archetype)
    project, whom = _with_whom(project, recipe, choices)
    project, recipe = _with_own_kind(project, recipe, archetype)
    fragment = fitted(project, recipe, choices, whom)
    offers = _Offers(_joined(_with_items(project, fragment), fragment, archetype), choices.declined)
    cast = _cast(offers.project, fragment, archetype, whom)

    _offer_full_start(offers, recipe, fragment)
    _offer_senses(offers, recipe, archetype, _distance_seen(project, recipe, choices))
    _offer_sides(offers, cast)
    on_the_map = staged(offers.project, fragment, cast)
    offers.make("map", _staging_text(offers.project, on_the_map), on_the_map)
    offers.make("briefing", "Let all know at the start where to look", briefed(offers.project, fragment, archetype))
    _offer_death(offers, recipe, fragment, cast)
    if recipe.death_at_zero and cast.has_enemies:
        _offer_outcome(offers, archetype)
    if "inventory" in recipe.needs:
        offers.make("inventory", "Let them carry things", bodies.with_inventory(offers.project, archetype))
    for name in recipe.comes_with:
        if library and name in library:
            _offer_companion(offers, name, library[name], choices)
    path = place_of(offers.project, "behaviors", fragment.behaviors[0].id)
    return Applied(settle(before, offers.project), path, archetype, tuple(offers.listed))


def add_blank(project: Project, wanted: str | New | None) -> Applied:
    """A behavior with nothing in it, which the archetype considers from the start."""
    made = edits.new_part(project, ("behaviors",), Behavior)
    project = edits.append(project, ("behaviors",), made)
    archetype = None
    if wanted:
        project, archetype = _with_archetype(project, wanted)
        project = _joined(project, Project(behaviors=(made,)), archetype)
    return Applied(project, ("behaviors", len(project.behaviors) - 1), archetype)


def archetype_at(project: Project, path: Path, preferred: str | None = None) -> str | None:
    """The archetype that a part is, or belongs to. Of several, the preferred one or else the first."""
    part = get(project, path[:4]) if path[2:3] == ("entities",) and exists(project, path[:4]) else None
    if isinstance(part, Placement):
        return part.archetype
    if len(path) < 2 or not exists(project, path[:2]):
        return None
    name = get(project, path[:2]).id
    owners = [
        mind.id
        for mind in project.archetypes
        if (path[0] == "archetypes" and name == mind.id)
        or (path[0] == "behavior_sets" and name in mind.sets)
        or (path[0] == "behaviors" and name in _behaviors_of(project, mind.id))
    ]
    return preferred if preferred in owners else next(iter(owners), None)


def add_consideration(project: Project, recipe: Recipe, behavior: Path, choices: Choices | None = None) -> Applied:
    """Adds a recipe's considerations to a behavior, but for those that it has already."""
    choices = choices or Choices()
    archetype = archetype_at(project, behavior)
    choices = replace(choices, archetype=archetype)
    project, whom = _with_whom(project, recipe, choices)
    fragment = fitted(project, recipe, choices, whom)
    pool = (*behavior, "considerations")
    for place, wanted in enumerate(fragment.behaviors[0].considerations):
        if _place_among(get(project, pool), wanted) is None:
            project = transplant(project, fragment, [("behaviors", 0, "considerations", place)], behavior)
    offers = _Offers(project, choices.declined)
    _offer_full_start(offers, recipe, fragment)
    if archetype:
        _offer_sides(offers, _cast(project, fragment, archetype, whom))
    last = _place_among(get(project, pool), fragment.behaviors[0].considerations[-1])
    path = (*pool, len(get(project, pool)) - 1 if last is None else last)
    return Applied(offers.project, path, archetype, tuple(offers.listed))


def _place_among(own: tuple[Consideration, ...], wanted: Consideration) -> int | None:
    same = (place for place, each in enumerate(own) if changed(each, id=wanted.id, name=wanted.name) == wanted)
    return next(same, None)


def _with_archetype(project: Project, wanted: str | New | None) -> tuple[Project, str]:
    if wanted is None:
        wanted = project.archetypes[0].id if project.archetypes else FIRST_ARCHETYPE
    if isinstance(wanted, str):
        if find(project.archetypes, wanted) is None:
            raise MindbenchError(f"There is no archetype '{wanted}'.")
        return project, wanted
    name = wanted.name.strip() or FIRST_ARCHETYPE.name
    if own := next((each for each in project.archetypes if each.label().casefold() == name.casefold()), None):
        return project, own.id
    made = edits.new_part(project, ("archetypes",), Archetype, name=name)
    archetype: str = vars(made)["id"]
    return bodies.with_body(edits.append(project, ("archetypes",), made), archetype), archetype


def _with_whom(project: Project, recipe: Recipe, choices: Choices) -> tuple[Project, tuple[str, str] | None]:
    """Those that the recipe is written for, and the stance or type that was chosen. An archetype goes by its type."""
    question = next((each for each in recipe.questions if isinstance(each, WhomQuestion)), None)
    if question is None:
        return project, None
    answer = choices.answers.get(question.id, question.default)
    if answer in (ENEMIES, ALLIES):
        return project, (question.default, str(answer))
    collection, _, name = str(answer).partition(".")
    if collection == "types" and find(project.types, name):
        return project, (question.default, str(answer))
    project, archetype = _with_archetype(project, answer if isinstance(answer, New) else name)
    project, body = bodies.with_own_body(project, archetype)
    return project, (question.default, f"types.{body}")


def _with_own_kind(project: Project, recipe: Recipe, archetype: str) -> tuple[Project, Recipe]:
    """What the fragment spawns or builds as an `agent` is one more of the archetype in hand."""
    fragment = recipe.project
    if find(fragment.archetypes, AGENT):
        return project, recipe
    for path, part in parts(fragment):
        if isinstance(part, Spawn | Build) and part.archetype == AGENT:
            project = bodies.with_body(project, archetype)
            fragment = put(fragment, path, changed(part, archetype=archetype, type=bodies.body_of(project, archetype)))
    return project, recipe.model_copy(update={"project": fragment})


def _with_items(project: Project, fragment: Project) -> Project:
    """Adds the behaviors, and the things that only the recipe's scenario may name."""
    wanted: list[Path] = [
        (collection, place)
        for collection in ("behaviors", "types")
        for place, item in enumerate(getattr(fragment, collection))
        if find(project.items(collection), item.id) is None
    ]
    return transplant(project, fragment, wanted)


def _joined(project: Project, fragment: Project, archetype: str) -> Project:
    """The behaviors go into a set that is the archetype's alone, so that no other kind of agent changes."""
    mind = find(project.archetypes, archetype)
    assert mind is not None
    present = _behaviors_of(project, archetype)
    children = {name for behavior in fragment.behaviors[:1] for name in behavior.children()}
    lacking = [each.id for each in fragment.behaviors if each.id not in present | children]
    if not lacking:
        return project
    # Its variants follow it, so their having a set does not make that shared.
    index = project.archetypes.index(mind)
    family = {index, *descendants(project, index)}
    others = (other for place, other in enumerate(project.archetypes) if place not in family)
    shared = {name for other in others for name in other.sets}
    own = next((name for name in mind.sets if name not in shared and find(project.behavior_sets, name)), None)
    if own is None:
        made = edits.new_part(project, ("behavior_sets",), BehaviorSet, name=f"{mind.label()} behaviors")
        own = vars(made)["id"]
        project = edits.append(project, ("behavior_sets",), made)
        project = edits.append(project, (*place_of(project, "archetypes", archetype), "sets"), own)
    pool = (*place_of(project, "behavior_sets", own), "behaviors")
    return put(project, pool, (*get(project, pool), *lacking))


def _cast(project: Project, fragment: Project, archetype: str, whom: tuple[str, str] | None) -> Cast:
    formulas = " ".join(
        getattr(part, name)
        for path, part in parts(fragment)
        for name, spec in specs_of(type(part)).items()
        if spec.hint.formula and path[0] not in ("types", "scenarios")
    )
    kind = whom[1].partition(".")[2] if whom else ""
    minds = (each.id for each in project.archetypes if kind and bodies.body_of(project, each.id) == kind)
    radios = any(getattr(part, "kind", "") == "radio" for _path, part in parts(fragment))
    return Cast(
        archetype=archetype,
        has_enemies=bool(re.search(r"\bis_enemy\(", formulas)),
        has_allies=radios or bool(re.search(r"\bis_ally\(", formulas)),
        whom=kind or None,
        mind_of_whom=next(minds, None),
    )


def _offer_full_start(offers: _Offers, recipe: Recipe, fragment: Project) -> None:
    """A new property's default is 0, and with no health everyone would be dying from the start."""
    for foreign, own in zip(recipe.project.properties, fragment.properties, strict=False):
        if not (isinstance(foreign, NumberProperty) and isinstance(own, NumberProperty)):
            continue
        project = offers.project
        agents = [entity for _path, entity in placements(project) if entity.archetype]
        is_set_for_all = agents and all(bodies.start_of(project, entity, own) > own.minimum for entity in agents)
        is_empty = own.default <= own.minimum and not is_set_for_all
        if foreign.default == foreign.maximum and is_empty and find(project.properties, own.id):
            full = put(project, (*place_of(project, "properties", own.id), "default"), own.maximum)
            offers.make(f"start.{foreign.id}", f"Start {own.label()} at {own.maximum:g}, not {own.default:g}", full)


def _distance_seen(project: Project, recipe: Recipe, choices: Choices) -> float:
    return max((number for question, number in numbers(project, recipe, choices) if question.is_seen_at), default=0)


def _offer_senses(offers: _Offers, recipe: Recipe, archetype: str, distance: float) -> None:
    path = place_of(offers.project, "archetypes", archetype)
    mind: Archetype = get(offers.project, path)
    if mind.omniscient:
        return
    if "hearing" in recipe.needs and mind.hearing is None:
        offers.make("hearing", f"Let {mind.label()} hear", put(offers.project, (*path, "hearing"), Hearing()))
    if "sight" in recipe.needs:
        sight = mind.sight or Sight()
        sight = changed(sight, range=max(sight.range, distance))
        offers.make("sight", f"Let {mind.label()} see {sight.range:g} m", put(offers.project, (*path, "sight"), sight))


def _offer_sides(offers: _Offers, cast: Cast) -> None:
    if not (cast.has_enemies or cast.has_allies):
        return
    project = (sides.with_enemies if cast.has_enemies else sides.with_a_side)(offers.project, cast.archetype)
    home = sides.home_side(project, cast.archetype)
    assert home is not None
    text = f"Put them on the side {home.label()}"
    if cast.has_enemies:
        text = f"Make two sides that are enemies: {home.label()} and {sides.enemies_of(project, home)[0].label()}"
        if project.factions == offers.project.factions:
            text = "Give a side to the agents that have none"
    offers.make("sides", text, project)


def _staging_text(before: Project, after: Project) -> str:
    there = {(path[1], entity.id) for path, entity in placements(before)}
    added = [entity for path, entity in placements(after) if (path[1], entity.id) not in there]
    names = [f"{entity.count} × {entity.label()}" if entity.count > 1 else entity.label() for entity in added]
    if sum(len(each.routes) for each in after.scenarios) > sum(len(each.routes) for each in before.scenarios):
        names.append("a route to patrol")
    return f"Put on {'the map' if before.scenarios else 'a new map'}: {', '.join(names)}"


def _offer_death(offers: _Offers, recipe: Recipe, fragment: Project, cast: Cast) -> None:
    if recipe.death_at_zero is None:
        return
    place = place_of(recipe.project, "properties", recipe.death_at_zero)
    health = get(fragment, place)
    project = offers.project
    victims = [cast.whom]
    if cast.whom is None:
        for mind in project.archetypes:
            project = bodies.with_body(project, mind.id)
        # A building with a side is an enemy too, and would be attacked for ever.
        sided = (entity for _path, entity in placements(project) if entity.archetype or entity.faction)
        victims = [
            each.type for each in sided if each.archetype or bodies.start_of(project, each, health) > health.minimum
        ]
        victims += [bodies.body_of(project, mind.id) for mind in project.archetypes]
    mortal = bodies.with_death(project, dict.fromkeys(filter(None, victims)), health)
    offers.make("death", f"Let them die at {health.minimum:g} {health.label()}", mortal)


def _offer_outcome(offers: _Offers, archetype: str) -> None:
    """Expectations that were written for a run of full length might not be reached in a shorter one."""
    project = offers.project
    for index, scenario in enumerate(project.scenarios):
        is_there = any(entity.archetype == archetype for entity in scenario.entities)
        if is_there and len(scenario.sides()) > 1 and not (scenario.outcomes or scenario.expectations):
            project = edits.add_last_side_standing(project, ("scenarios", index))
    offers.make("outcome", "End the run when one side is left", project)


def _offer_companion(offers: _Offers, name: str, companion: Recipe, choices: Choices) -> None:
    """It is about the same properties, types and foes. One that the archetype has, however changed, will do."""
    own = _behaviors_of(offers.project, str(choices.archetype))
    if any(each.startswith(companion.project.behaviors[0].id) for each in own):
        return
    shared = {key: answer for key, answer in choices.answers.items() if "." in key or key == "whom"}
    with_it = apply(offers.project, companion, replace(choices, answers=shared, name=""))
    offers.make(name, f"Add {companion.name} too", with_it.project)


def _behaviors_of(project: Project, archetype: str) -> set[str]:
    sets = get(project, place_of(project, "archetypes", archetype)).sets
    return {name for each in project.behavior_sets if each.id in sets for name in each.behaviors}
