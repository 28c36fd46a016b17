"""Health that falls, with nothing happening when it runs out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from model.checking.demands import Cast, Demands, aims_at_others
from model.formula.intervals import interval_of
from model.formula.tree import Node
from model.schema.base import Path
from model.schema.checks import Fix, Problem
from model.schema.edits import append, new_part
from model.schema.effects import AddToProperty, BaseEffect, Destroy, SetProperty, Transfer
from model.schema.entity_types import EntityType, Rule
from model.schema.paths import get, put
from model.schema.project import Project
from model.schema.properties import NumberProperty
from model.schema.references import Reference
from model.schema.reuse.variants import positions_of
from model.schema.scenarios import Placement

_HEALTH = re.compile(r"(health|hp|hit ?points?|life)( points| \d+)?")
_NOT_A_CONSEQUENCE = frozenset({"expectations", "metrics", "breakpoints"})


@dataclass(frozen=True)
class _Victims:
    """Those for whom a rule is lacking: types, and placements that have no type."""

    types: frozenset[str]
    untyped: tuple[Path, ...]


def immortals(cast: Cast, uses: list[Reference]) -> Iterator[Problem]:
    """Ammunition falls too, so it takes a name such as Health, or being the one thing that is taken from enemies."""
    project = cast.project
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


def _floor(item: NumberProperty) -> float:
    return max(item.minimum, 0) if item.bounded else 0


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
    return isinstance(limit, float) and limit <= _floor(item) + 1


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
    if not ruled:
        agents = [(path, part) for path, part in cast.parts if isinstance(part, Placement) and part.archetype]
        types = {name for each in attacks.values() for name in each.types}
        victims = _victims(project, agents, types)
        message = f"It falls, but nothing happens when it reaches {_floor(item):g}."
        path: Path = ("properties", positions_of(project.properties)[item.id], "minimum")
        yield Problem("warning", path, message, (_fix(project, item, victims),))
        return
    covered = {kind.id for kind in ruled}
    exposed = [
        (path, entity)
        for path, entity in _exposed(cast, attacks)
        if covered.isdisjoint(kind.id for kind in project.lineage(entity.type))
    ]
    victims = _victims(project, exposed, set())
    falls = f"Its {item.label()} can fall, but nothing happens at {_floor(item):g}"
    for name in sorted(victims.types):
        fix = _fix(project, item, _Victims(frozenset({name}), ()))
        yield Problem("warning", ("types", positions_of(project.types)[name], "rules"), f"{falls}.", (fix,))
    for path in victims.untyped:
        fix = Fix(f"Make it a “{ruled[0].label()}”", partial(put, path=(*path, "type"), value=ruled[0].id))
        yield Problem("warning", (*path, "type"), f"{falls}: rules come from a type, and it has none.", (fix,))


def _victims(project: Project, agents: list[tuple[Path, Placement]], more: set[str]) -> _Victims:
    """A type inherits its parent's rules, and so needs none of its own."""
    types = ({entity.type or "" for _path, entity in agents} | more) & positions_of(project.types).keys()
    eldest = frozenset(name for name in types if types.isdisjoint(kind.id for kind in project.lineage(name)[1:]))
    return _Victims(eldest, tuple(path for path, entity in agents if entity.type is None))


def _fix(project: Project, item: NumberProperty, victims: _Victims) -> Fix:
    title = f"Add a rule: destroyed at {_floor(item):g} {item.label()}"
    # Otherwise the rule would destroy them on the first tick.
    starts_empty = item.default <= _floor(item) and (
        bool(victims.untyped)
        or any(all(item.id not in kind.values for kind in project.lineage(name)) for name in victims.types)
    )
    if starts_empty:
        title = f"Start {item.label()} at {item.maximum:g}, and destroy at {_floor(item):g}"
    return Fix(title, partial(_made_mortal, item, victims, starts_empty))


def _made_mortal(item: NumberProperty, victims: _Victims, starts_empty: bool, project: Project) -> Project:
    if starts_empty:
        project = put(project, ("properties", positions_of(project.properties)[item.id], "default"), item.maximum)
    places = [positions_of(project.types)[name] for name in victims.types]
    if victims.untyped or not places:
        project = append(project, ("types",), new_part(project, ("types",), EntityType, name="Agent"))
        places.append(len(project.types) - 1)
    for path in victims.untyped:
        project = put(project, (*path, "type"), project.types[-1].id)
    condition = f"self.{item.id} <= {_floor(item):.12g}"
    for place in places:
        pool = ("types", place, "rules")
        rule = new_part(project, pool, Rule, name="Dies", condition=condition, effects=(Destroy(who="self"),))
        project = append(project, pool, rule)
    return project
