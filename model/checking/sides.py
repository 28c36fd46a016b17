"""Agents that look for enemies, and can never have any."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from model.checking.demands import Cast
from model.schema.base import Path
from model.schema.checks import MOST_FIXES, Fix, Problem
from model.schema.edits import append, new_part
from model.schema.effects import ChangeFaction, ChangeStance
from model.schema.factions import Faction
from model.schema.paths import put
from model.schema.project import Project
from model.schema.reuse.variants import positions_of
from model.schema.scenarios import Scenario


def peaceful_sides(cast: Cast) -> Iterator[Problem]:
    """A stance that is written down is taken as meant, and so is a peace that some effect may end."""
    if cast.has(ChangeStance, ChangeFaction):
        return
    seekers = {}
    for archetype, behaviors in cast.repertoires.items():
        seeking = [index for index in behaviors if index in cast.enemy_seekers]
        if seeking:
            seekers[archetype] = cast.project.behaviors[seeking[0]].label()
    told: set[str] = set()
    for index, scenario in enumerate(cast.project.scenarios):
        yield from _without_enemies(cast, scenario, seekers, told)
        yield from _without_sides(cast, index, seekers)


def _without_enemies(
    cast: Cast, scenario: Scenario, seekers: dict[str | None, str], told: set[str]
) -> Iterator[Problem]:
    project = cast.project
    # Those with agents first, as the likelier foes.
    entities = sorted(scenario.entities, key=lambda entity: entity.archetype is None)
    present = dict.fromkeys(entity.faction for entity in entities if entity.faction in cast.factions)
    looking = {entity.faction: seekers[entity.archetype] for entity in entities if entity.archetype in seekers}
    for name, behavior in looking.items():
        faction = cast.factions.get(name)
        if faction is None or faction.id in told or "enemy" in (faction.default_stance, *faction.stances.values()):
            continue
        unset = (cast.factions[other] for other in present if other != name and other not in faction.stances)
        others = list(islice(unset, MOST_FIXES))
        if not others:
            continue
        # The fix is for both sides at once.
        told |= {faction.id, others[0].id}
        message = (
            f"“{behavior}” looks for enemies, but this side has none: "
            f"its stance toward “{others[0].label()}” is {faction.default_stance}."
        )
        fixes = [
            Fix(f"Make “{faction.label()}” and “{other.label()}” enemies", partial(_at_war, faction.id, other.id))
            for other in others
        ]
        yield Problem(
            "warning", ("factions", positions_of(project.factions)[faction.id], "stances"), message, (*fixes,)
        )


def _at_war(one: str, other: str, project: Project) -> Project:
    places = positions_of(project.factions)
    for holder, toward in ((one, other), (other, one)):
        project = put(project, ("factions", places[holder], "stances", toward), "enemy")
    return project


def _without_sides(cast: Cast, index: int, seekers: dict[str | None, str]) -> Iterator[Problem]:
    """Agents on no side that look for enemies, or that are all there is for another to find.

    One that is alone may be there to show what it does in peace.
    """
    entities = cast.project.scenarios[index].entities
    agents = {place: each for place, each in enumerate(entities) if each.archetype}
    seeking = [seekers[each.archetype] for each in agents.values() if each.archetype in seekers]
    present = {each.faction for each in entities if each.faction}
    sideless = [
        place
        for place, each in agents.items()
        if each.faction is None and (each.archetype in seekers or len(present) == 1)
    ]
    if not sideless or not seeking or len(agents) < 2:
        return
    absent = [each for each in cast.project.factions if each.id not in present][: MOST_FIXES // 2]
    here = [each for each in cast.project.factions if each.id in present][: MOST_FIXES // 2]
    for place in sideless:
        path = ("scenarios", index, "entities", place, "faction")
        behavior = seekers.get(entities[place].archetype, seeking[0])
        message = f"“{behavior}” looks for enemies, but this is on no side, so it has none and is nobody's."
        own = Fix("Give it a side that is against all others", partial(_on_a_new_side, path, entities[place].label()))
        fixes = (*(_joining(path, each) for each in absent), own, *(_joining(path, each) for each in here))
        yield Problem("warning", path, message, fixes)


def _joining(path: Path, faction: Faction) -> Fix:
    return Fix(f"Put it on the side “{faction.label()}”", partial(put, path=path, value=faction.id))


def _on_a_new_side(path: Path, name: str, project: Project) -> Project:
    pool = ("factions",)
    project = append(project, pool, new_part(project, pool, Faction, name=f"{name} side", default_stance="enemy"))
    return put(project, path, project.factions[-1].id)
