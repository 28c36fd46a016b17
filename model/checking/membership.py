"""Behaviors that are in no set and sets that no archetype has, with the ways to put each to use."""

from collections.abc import Iterator
from functools import partial

from model.schema.archetypes import Archetype
from model.schema.behaviors import Behavior, BehaviorSet
from model.schema.checks import MOST_FIXES, Fix, Problem
from model.schema.edits import append, new_part
from model.schema.project import Project
from model.schema.references import Reference

_NO_USES = frozenset({"arguments", "overrides", "removed_sets"})


def strays(project: Project, uses: list[Reference]) -> Iterator[Problem]:
    # An expectation or a formula may name a behavior without anyone ever doing it.
    listed = {
        (use.pool, use.name)
        for use in uses
        if use.held_as == "value" and use.path[0] not in ("scenarios", "situations") and _NO_USES.isdisjoint(use.path)
    }
    had = {name for archetype in project.archetypes for name in archetype.sets}
    sets = sorted(enumerate(project.behavior_sets), key=lambda pair: pair[1].id not in had)[:MOST_FIXES]
    archetypes = sorted(enumerate(project.archetypes), key=lambda pair: bool(pair[1].sets))[:MOST_FIXES]

    for index, behavior in enumerate(project.behaviors):
        if (("behaviors",), behavior.id) not in listed:
            message = "Unused. It is in no behavior set, so no agent considers it."
            yield Problem("warning", ("behaviors", index, "name"), message, _homes_for(behavior, sets, archetypes))
    for index, group in enumerate(project.behavior_sets):
        if (("behavior_sets",), group.id) not in listed:
            message = "Unused. No archetype or phase has this set."
            yield Problem("warning", ("behavior_sets", index, "name"), message, _owners_for(group, archetypes))


def _homes_for(
    behavior: Behavior, sets: list[tuple[int, BehaviorSet]], archetypes: list[tuple[int, Archetype]]
) -> tuple[Fix, ...]:
    if sets:
        return tuple(
            Fix(
                f"Add it to the set “{group.label()}”",
                partial(append, pool=("behavior_sets", place, "behaviors"), part=behavior.id),
            )
            for place, group in sets
        )
    if archetypes:
        return tuple(
            Fix(f"Put it in a new set for “{archetype.label()}”", partial(_in_new_set, behavior.id, place))
            for place, archetype in archetypes
        )
    return (Fix("Make a set and an archetype for it", partial(_in_new_set, behavior.id, None)),)


def _owners_for(group: BehaviorSet, archetypes: list[tuple[int, Archetype]]) -> tuple[Fix, ...]:
    fixes = [
        Fix(f"Give it to “{archetype.label()}”", partial(_given_to, group.id, place)) for place, archetype in archetypes
    ]
    return (*fixes, Fix("Make an archetype that has it", partial(_given_to, group.id, None)))


def _in_new_set(behavior: str, archetype: int | None, project: Project) -> Project:
    owner = "Agent" if archetype is None else project.archetypes[archetype].label()
    pool = ("behavior_sets",)
    project = append(project, pool, new_part(project, pool, BehaviorSet, name=f"{owner} basics", behaviors=(behavior,)))
    return _given_to(project.behavior_sets[-1].id, archetype, project)


def _given_to(group: str, archetype: int | None, project: Project) -> Project:
    """To a new archetype, if none is named."""
    if archetype is None:
        pool = ("archetypes",)
        return append(project, pool, new_part(project, pool, Archetype, name="Agent", sets=(group,)))
    return append(project, ("archetypes", archetype, "sets"), group)
