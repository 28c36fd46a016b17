"""What a situation is called, what it asks for in words, and adding one to a project."""

from model.places import place_name
from model.schema import edits
from model.schema.paths import changed
from model.schema.project import Project, find
from model.schema.situations import Expects, Situation

NEW_NAME = "New situation"


def target_name(situation: Situation, target: str) -> str:
    entity = situation.moment.entity(target)
    return entity.label() if entity else place_name(target)


def choice_words(project: Project, situation: Situation, behavior_id: str | None, target: str | None) -> str:
    """Such as "Shoot → Blue 2"."""
    behavior = find(project.behaviors, behavior_id)
    words = behavior.label() if behavior else behavior_id or "…"
    if target in (None, situation.moment.agent):
        return words
    return f"{words} → {target_name(situation, target or '')}"


def demand_words(project: Project, situation: Situation) -> str:
    """Such as "Red 1 should not Shoot → Blue 2"."""
    agent = target_name(situation, situation.moment.agent)
    choice = choice_words(project, situation, situation.behavior, situation.target)
    return f"{agent} {situation.expects.replace('_', ' ')} {choice}"


def expecting(
    project: Project, situation: Situation, expects: Expects, behavior: str | None, target: str | None
) -> Situation:
    """The same moment with another demand, and named after that."""
    situation = changed(situation, expects=expects, behavior=behavior, target=target)
    name = demand_words(project, situation)
    return changed(situation, name=name, id=edits.slug(name, "situation"))


def with_demand(project: Project, situation: Situation, name: str, value: object) -> Situation:
    """With its `expects`, `behavior` or `target` changed. A name that nobody has chosen follows."""
    edited = changed(situation, **{name: value})
    if edited.behavior != situation.behavior and find(project.behaviors, situation.behavior):
        edited = changed(edited, target=None)
    if situation.name.removesuffix(" copy") in (NEW_NAME, demand_words(project, situation)):
        return changed(edited, name=demand_words(project, edited))
    return edited


def added(project: Project, situation: Situation) -> Project:
    """At the end, with a free id."""
    free = edits.unique_id(situation.id, (each.id for each in project.situations))
    return edits.append(project, ("situations",), changed(situation, id=free))
