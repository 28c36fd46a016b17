"""Giving agents allies and enemies."""

from model.recipes.bodies import place_of, placements, with_placements
from model.schema import edits
from model.schema.factions import Faction
from model.schema.paths import changed, put
from model.schema.project import Project, find
from model.schema.scenarios import Placement

_SIDES = (("Red", "#cc3311"), ("Blue", "#4477aa"), ("Green", "#228833"))


def stance(holder: Faction, toward: Faction) -> str:
    return holder.stances.get(toward.id, "ally" if holder.id == toward.id else holder.default_stance)


def side_of(project: Project, archetype: str) -> Faction | None:
    """The faction of its first agent that has one."""
    own = (entity for _path, entity in placements(project) if entity.archetype == archetype)
    return next(filter(None, (find(project.factions, entity.faction) for entity in own)), None)


def enemies_of(project: Project, side: Faction) -> list[Faction]:
    return [other for other in project.factions if other.id != side.id and stance(side, other) == "enemy"]


def home_side(project: Project, archetype: str) -> Faction | None:
    """Its side, or the one that it would join: first of all, one that has no agents yet."""
    manned = {side for scenario in project.scenarios for side in scenario.sides()}
    vacant = [side for side in project.factions if side.id not in manned]
    return side_of(project, archetype) or next(iter([*vacant, *project.factions]), None)


def _with_new_side(project: Project) -> tuple[Project, Faction]:
    taken = {word for side in project.factions for word in (side.id, side.label().lower())}
    name, color = next((pair for pair in _SIDES if pair[0].lower() not in taken), ("Enemy", "#aa3377"))
    side = Faction(id=edits.unique_id(name.lower(), taken), name=name, color=color)
    return edits.append(project, ("factions",), side), side


def with_a_side(project: Project, archetype: str) -> Project:
    """Those of its agents that have no faction join one, and so are allies."""
    home = home_side(project, archetype)
    if home is None:
        project, home = _with_new_side(project)
    side = home.id

    def enlist(entity: Placement) -> Placement:
        return changed(entity, faction=side) if entity.archetype == archetype and entity.faction is None else entity

    return with_placements(project, enlist)


def with_enemies(project: Project, archetype: str) -> Project:
    """Its side has an enemy. Where that has no agents, those without a faction join it."""
    before = project
    project = with_a_side(project, archetype)
    home = home_side(project, archetype)
    assert home is not None
    rival = next(iter(enemies_of(project, home)), None)
    if rival is None:
        project, rival = _with_rival(project, home)
    for index, scenario in enumerate(before.scenarios):
        if any(side.id in scenario.sides() for side in (rival, *enemies_of(project, home))):
            continue
        agents = [(place, entity) for place, entity in enumerate(scenario.entities) if entity.archetype]
        unsided = [(place, entity) for place, entity in agents if entity.faction is None]
        recruits = [place for place, entity in unsided if entity.archetype != archetype]
        if not recruits:
            # All are of one kind, so the right half of the map fights the left.
            from_the_left = sorted(unsided, key=lambda pair: pair[1].position)
            recruits = [place for place, _entity in from_the_left[(len(unsided) + 1) // 2 :]]
        entities = list(project.scenarios[index].entities)
        for place in recruits:
            entities[place] = changed(entities[place], faction=rival.id)
        project = put(project, ("scenarios", index, "entities"), tuple(entities))
    return project


def _with_rival(project: Project, home: Faction) -> tuple[Project, Faction]:
    rival = next((side for side in project.factions if stance(home, side) == "neutral"), None)
    if rival is None:
        project, rival = _with_new_side(project)
    for holder, toward in ((home, rival), (rival, home)):
        project = put(project, (*place_of(project, "factions", holder.id), "stances", toward.id), "enemy")
    return project, rival
