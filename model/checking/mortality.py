"""Health that falls, with nothing happening when it runs out."""

import re
from collections.abc import Iterator
from functools import partial

from model.checking.demands import Cast, Demands, aims_at_others
from model.formula.intervals import interval_of
from model.formula.tree import Node
from model.recipes.bodies import body_of, placements, start_of, with_body, with_death
from model.schema.base import Path
from model.schema.checks import Fix, Problem
from model.schema.effects import AddToProperty, BaseEffect, Destroy, SetProperty, Transfer
from model.schema.entity_types import EntityType
from model.schema.paths import get, put
from model.schema.project import Project
from model.schema.properties import NumberProperty
from model.schema.references import Reference
from model.schema.reuse.variants import positions_of
from model.schema.scenarios import Placement

_HEALTH = re.compile(r"(health|hp|hit ?points?|life)( points| \d+)?")
_NOT_A_CONSEQUENCE = frozenset({"expectations", "metrics", "breakpoints"})


def immortals(cast: Cast, uses: list[Reference]) -> Iterator[Problem]:
    """Ammunition falls too, so it takes a name such as Health, or being the one thing that is taken from enemies."""
    project = cast.project
    if not project.archetypes:
        return
    numbers = {
        item.id: item for item in project.properties if isinstance(item, NumberProperty) and item.owner == "entity"
    }
    losses = _losses(cast, numbers)
    named = [item for item in numbers.values() if _is_called_health(item)]
    candidates = [item for item in named if item.id in losses or item.drift < 0]
    if not named and not cast.has(Destroy):
        harmful = (name for name, paths in losses.items() if any(each.enemy for each in _attacks(cast, paths).values()))
        candidates = [numbers[name] for name in harmful][:1]
    mentions: dict[str, list[Path]] = {item.id: [] for item in candidates}
    for use in uses:
        if use.pool == ("properties",) and use.held_as == "formula" and use.name in mentions:
            mentions[use.name].append(use.path)
    for item in candidates:
        if not any(_is_a_consequence(cast, item, path) for path in mentions[item.id]):
            ruled = [project.types[int(path[1])] for path in mentions[item.id] if path[0] == "types"]
            yield from _problems(cast, item, ruled, _attacks(cast, losses.get(item.id, [])))


def _is_called_health(item: NumberProperty) -> bool:
    return any(_HEALTH.fullmatch(name.casefold().replace("_", " ").strip()) for name in (item.id, item.name))


def _losses(cast: Cast, numbers: dict[str, NumberProperty]) -> dict[str, list[Path]]:
    """The effects that take from each number."""
    ranges = {name: (item.minimum, item.maximum) for name, item in numbers.items() if item.bounded}
    found: dict[str, list[Path]] = {}
    for path, part in cast.parts:
        if not isinstance(part, AddToProperty | SetProperty | Transfer) or part.property not in numbers:
            continue
        # Something does happen when a whole amount cannot be had: the behavior fails.
        takes = isinstance(part, Transfer) and part.partial
        if isinstance(part, AddToProperty) and (node := cast.formula(path, part, "amount")):
            low, high = interval_of(node, ranges)
            takes = low < 0 and (high <= 0 or part.amount.lstrip().startswith("-"))
        if isinstance(part, SetProperty) and (node := cast.formula(path, part, "value")):
            takes = any(each.op == "subtract" and each.args[0].value == part.property for each in node.walk())
        if takes:
            found.setdefault(part.property, []).append(path)
    return found


def _attacks(cast: Cast, losses: list[Path]) -> dict[int, Demands]:
    """The behaviors that take it from their target."""
    found = {}
    for path in losses:
        effect = get(cast.project, path)
        loser = effect.source if isinstance(effect, Transfer) else effect.whom()
        is_plain = path[0] == "behaviors" and loser.strip() == "target" and not effect.condition.strip()
        if is_plain and aims_at_others(cast.project.behaviors[int(path[1])]):
            found[int(path[1])] = cast.demands(int(path[1]))
    return found


def _is_a_consequence(cast: Cast, item: NumberProperty, path: Path) -> bool:
    """Whether a formula other than a type's own makes something of it running out."""
    if path[0] == "types" or _NOT_A_CONSEQUENCE.intersection(path):
        return False
    holder = get(cast.project, path[:-1])
    if isinstance(holder, BaseEffect):
        return path[-1] == "condition"
    if path[0] not in ("behaviors", "inputs"):
        return True
    node = cast.formula(path[:-1], holder, str(path[-1]))
    return node is not None and any(_tests_for_empty(each, item) for each in node.walk())


def _tests_for_empty(node: Node, item: NumberProperty) -> bool:
    if node.op not in ("less", "at_most", "equal") or node.args[0].value != item.id:
        return False
    limit = node.args[1].value
    return isinstance(limit, float) and limit <= max(item.minimum, 0) + 1


def _exposed(cast: Cast, attacks: dict[int, Demands]) -> Iterator[tuple[Path, Placement]]:
    """The agents that some attack is sure to accept as its target."""
    plain = {
        archetype: {attacks[index] for index in behaviors if index in attacks and not attacks[index].asks_more}
        for archetype, behaviors in cast.repertoires.items()
    }
    for index, scenario in enumerate(cast.project.scenarios):
        threats = {(each, entity.faction) for entity in scenario.entities for each in plain.get(entity.archetype, ())}
        verdicts: dict[tuple[str | None, str | None], bool] = {}
        for place, entity in enumerate(scenario.entities):
            kind = (entity.type, entity.faction)
            if entity.archetype and kind not in verdicts:
                verdicts[kind] = any(cast.could_suit(demands, faction, entity) for demands, faction in threats)
            if entity.archetype and verdicts[kind]:
                yield ("scenarios", index, "entities", place), entity


def _problems(
    cast: Cast, item: NumberProperty, ruled: list[EntityType], attacks: dict[int, Demands]
) -> Iterator[Problem]:
    project = cast.project
    agents = [entity for _path, entity in placements(project) if entity.archetype in cast.archetypes]
    # The rule would destroy these on the first tick.
    starts_empty = item.default <= item.minimum and (
        not agents or any(start_of(project, entity, item) <= item.minimum for entity in agents)
    )
    title = f"Add a rule: destroyed at {item.minimum:g} {item.label()}"
    if starts_empty:
        title = f"Start {item.label()} at {item.maximum:g}, and destroy at {item.minimum:g}"

    if not ruled:
        types = [name for each in attacks.values() for name in sorted(each.types)]
        fix = Fix(title, partial(_all_made_mortal, item, starts_empty, types))
        message = f"It falls, but nothing happens when it reaches {item.minimum:g}."
        yield Problem("warning", ("properties", positions_of(project.properties)[item.id], "minimum"), message, (fix,))
        return
    covered = {kind.id for kind in ruled}
    type_places = positions_of(project.types)
    falls = f"Its {item.label()} can fall, but nothing happens at {item.minimum:g}"
    for path, entity in _exposed(cast, attacks):
        if entity.type is None:
            fix = Fix(f"Make it a “{ruled[0].label()}”", partial(put, path=(*path, "type"), value=ruled[0].id))
            yield Problem("warning", (*path, "type"), f"{falls}: rules come from a type, and it has none.", (fix,))
        elif entity.type in type_places and covered.isdisjoint(kind.id for kind in project.lineage(entity.type)):
            covered.add(entity.type)
            fix = Fix(title, partial(_made_mortal, item, starts_empty, [entity.type]))
            yield Problem("warning", ("types", type_places[entity.type], "rules"), f"{falls}.", (fix,))


def _all_made_mortal(item: NumberProperty, starts_empty: bool, types: list[str], project: Project) -> Project:
    """Every agent, and some types besides."""
    for archetype in project.archetypes:
        project = with_body(project, archetype.id)
    bodies = [body_of(project, archetype.id) for archetype in project.archetypes]
    bodies += [entity.type for _path, entity in placements(project) if entity.archetype]
    # Parents first, since a type that inherits the rule needs none of its own.
    eldest_first = sorted(dict.fromkeys(filter(None, (*bodies, *types))), key=lambda name: len(project.lineage(name)))
    return _made_mortal(item, starts_empty, eldest_first, project)


def _made_mortal(item: NumberProperty, starts_empty: bool, types: list[str], project: Project) -> Project:
    if starts_empty:
        project = put(project, ("properties", positions_of(project.properties)[item.id], "default"), item.maximum)
    return with_death(project, types, item)
