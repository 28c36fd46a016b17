"""Behaviors that act on a target which the agent can never know of."""

import math
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from model.checking.demands import TARGET, Cast, Demands, aims_at_others, aims_at_self
from model.checking.lint import range_fix
from model.formula.tree import Node
from model.schema import effects as e
from model.schema import steps as s
from model.schema.archetypes import Archetype, Hearing, Sight
from model.schema.base import FAR, Path
from model.schema.behaviors import Behavior
from model.schema.checks import Fix, Problem
from model.schema.edits import append, new_part
from model.schema.emergencies import Handler
from model.schema.entity_types import FLARE, NOISE
from model.schema.paths import changed, put
from model.schema.project import Project
from model.schema.reuse.variants import positions_of
from model.schema.scenarios import OPEN_GROUND, EntityBelief, Placement, Scenario, TimedEvent, TypeBelief

_SIGNALS: dict[str, type[e.MakeNoise | e.LightFlare]] = {NOISE: e.MakeNoise, FLARE: e.LightFlare}
_TELLS = (e.Radio, e.Learn, EntityBelief, TypeBelief)
"""Ways to know of something without sensing it."""
_STIRS = (*_TELLS, TimedEvent, Handler, e.Spawn, e.Signal, e.MoveEffect, e.ChangeStance, e.ChangeFaction, s.Build)
"""Ways for a scene to come to life although nobody sees anything at first."""
_MOST_TO_MEASURE = 300


def unknowable_targets(cast: Cast) -> Iterator[Problem]:
    """At most one problem for a behavior, the most basic."""
    project = cast.project
    owners: dict[int, list[Archetype]] = {}
    for name, behaviors in cast.repertoires.items():
        for index in behaviors:
            owners.setdefault(index, []).append(cast.archetypes[name or ""])
    # A goal hands its own target to its children.
    children = {name for behavior in project.behaviors for name in behavior.children()}
    stage = _Stage(cast)
    for index, archetypes in sorted(owners.items()):
        behavior = project.behaviors[index]
        if behavior.id in children:
            continue
        found = None
        if aims_at_self(behavior) and not aims_at_others(behavior):
            found = _aimed_inward(cast, index)
        if aims_at_others(behavior) and not aims_at_self(behavior):
            found = stage.senseless(index, archetypes) or stage.absent(index, archetypes) or stage.too_far(index)
            yield from _ranges_out_of_sight(cast, index, archetypes)
        if found:
            message, fix = found
            yield Problem("warning", ("behaviors", index), message, (fix,))


def _aimed_inward(cast: Cast, index: int) -> tuple[str, Fix] | None:
    behavior = cast.project.behaviors[index]
    aimed = (step for step in behavior.steps if isinstance(step, s.MoveTo | s.Flee | s.KeepRange | s.Face))
    if cast.demands(index).enemy:
        message = "Its target must be an enemy, but it is aimed only at the agent itself."
    elif step := next((step for step in aimed if step.place.strip() == "target"), None):
        message = f"Its step “{step.noun}” is about the target, but it is aimed only at the agent itself."
    else:
        return None
    outward = changed(behavior, targets_self=False, targets_others=True)
    return message, Fix("Aim it at others", partial(put, path=("behaviors", index), value=outward))


def _sight_range(archetype: Archetype) -> float:
    if archetype.omniscient:
        return math.inf
    return archetype.sight.range if archetype.sight else 0


def _is_distance_to_target(node: Node | None) -> bool:
    ends = [arg.args for arg in node.args] if node and node.op == "distance" else []
    return (TARGET,) in ends and any(end and end[0].op == "variable" and end[0].value == "self" for end in ends)


def _ranges_out_of_sight(cast: Cast, index: int, archetypes: list[Archetype]) -> Iterator[Problem]:
    sight = max(map(_sight_range, archetypes))
    for place, item in enumerate(cast.project.behaviors[index].considerations):
        nearest = min(item.low, item.high)
        if 0 < sight <= nearest and cast.demands(index).in_view and _is_distance_to_target(cast.reading(item)):
            path = ("behaviors", index, "considerations", place)
            message = f"The target must be in view, and sight ends at {sight:g} m, so it never gets past {nearest:g}."
            yield Problem("warning", (*path, "low"), message, (range_fix(path, item, (0, sight)),))


class _Stage:
    """What there is to know of in a project's scenarios. Each question gives a message and a fix, or None."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        project = cast.project
        placements = [(path, part) for path, part in cast.parts if isinstance(part, Placement)]
        made = {part.type for _path, part in cast.parts if isinstance(part, e.Spawn | s.Build)}
        named = made | {entity.type for _path, entity in placements}
        self._types = {kind.id for name in named for kind in project.lineage(name)}
        self._types |= {name for name, signal in _SIGNALS.items() if cast.has(signal)}
        self._first_agents = {entity.archetype: (path, entity) for path, entity in reversed(placements)}
        self._is_plain = all(entity.starts == "on_map" and not entity.inside for _path, entity in placements)
        self._gaps = self._measure_gaps() if self._is_plain and not cast.has(*_STIRS) else {}

    def _at(self, archetype: Archetype, name: str) -> Path:
        return ("archetypes", positions_of(self._cast.project.archetypes)[archetype.id], name)

    def senseless(self, index: int, archetypes: list[Archetype]) -> tuple[str, Fix] | None:
        cast = self._cast
        demands = cast.demands(index)
        is_told = cast.has(*_TELLS, e.MoveEffect, s.Deploy) or not self._is_plain
        if (is_told and not demands.in_view) or any(each.omniscient for each in archetypes):
            return None
        first = archetypes[0]
        name = first.label()
        if NOISE in demands.types:
            if any(each.hearing for each in archetypes):
                return None
            fix = Fix(f"Let “{name}” hear", partial(put, path=self._at(first, "hearing"), value=Hearing()))
            return f"Its target is a noise, but “{name}” cannot hear.", fix
        hears_targets = NOISE in self._types and not (demands.types or demands.enemy or demands.in_view)
        if any(each.sight or (each.hearing and hears_targets) for each in archetypes):
            return None
        fix = Fix(f"Let “{name}” see", partial(put, path=self._at(first, "sight"), value=Sight()))
        return f"“{name}” cannot see, so it never knows of a target.", fix

    def absent(self, index: int, archetypes: list[Archetype]) -> tuple[str, Fix] | None:
        project = self._cast.project
        demands = self._cast.demands(index)
        lacking = [kind for name in sorted(demands.types - self._types) for kind in project.lineage(name)[:1]]
        agents = [self._first_agents[each.id] for each in archetypes if each.id in self._first_agents]
        if not lacking or not agents:
            return None
        kind = lacking[0]
        path, agent = agents[0]
        scenario = project.scenarios[int(path[1])]
        position = _beside(scenario, agent)
        if kind.id in _SIGNALS:
            signal = _SIGNALS[kind.id](place=f"point({position[0]:g}, {position[1]:g})")
            pool = (*path[:2], "events")
            adding = partial(_with_new, pool, TimedEvent, {"name": kind.label(), "effects": (signal,)})
            fix = Fix(f"Make a {kind.id} after 1 s in “{scenario.label()}”", adding)
            return f"Its target is a {kind.id}, but nothing ever makes one.", fix
        foes = (each.id for each in project.factions if self._cast.is_enemy(agent.faction, each.id))
        faction = next(foes, None) if demands.enemy else None
        fields = {"name": kind.label(), "type": kind.id, "position": position, "faction": faction}
        fix = Fix(f"Place one in “{scenario.label()}”", partial(_with_new, (*path[:2], "entities"), Placement, fields))
        return f"Its target must be of type “{kind.label()}”, but no scenario has one, and nothing makes one.", fix

    def too_far(self, index: int) -> tuple[str, Fix] | None:
        if not (found := self._gaps.get(index)):
            return None
        gap, archetype = found
        name = archetype.label()
        wanted = min(math.ceil(gap + 1), FAR)
        path = (*self._at(archetype, "sight"), "range")
        message = (
            f"“{name}” sees {_sight_range(archetype):g} m, its nearest target is {gap:.3g} m away, "
            "and nobody has a reason to move."
        )
        return message, Fix(f"Let “{name}” see {wanted:g} m", partial(put, path=path, value=float(wanted)))

    def _measure_gaps(self) -> dict[int, tuple[float, Archetype]]:
        """For behaviors whose targets are out of sight for good in every scenario, the least distance to one."""
        gaps: dict[int, tuple[float, Archetype]] = {}
        hopeful: set[str | None] = set()
        seen: set[int] = set()
        for scenario in self._cast.project.scenarios:
            still = self._gaps_if_still(scenario)
            if still is None:
                hopeful |= {entity.archetype for entity in scenario.entities}
                continue
            for index, (least, usual), archetype in still:
                if least <= _sight_range(archetype):
                    seen.add(index)
                elif archetype.sight and usual < gaps.get(index, (math.inf,))[0]:
                    gaps[index] = (usual, archetype)
        seen |= {index for name in hopeful for index in self._cast.repertoires.get(name, ())}
        return {index: found for index, found in gaps.items() if index not in seen}

    def _gaps_if_still(self, scenario: Scenario) -> list[tuple[int, tuple[float, float], Archetype]] | None:
        """None if anybody might move."""
        cast = self._cast
        if len(scenario.entities) > _MOST_TO_MEASURE:
            return None
        found = []
        for name, faction in dict.fromkeys((each.archetype, each.faction) for each in scenario.entities):
            if (archetype := cast.archetypes.get(name or "")) is None:
                continue
            if archetype.stall_behavior:
                return None
            known: dict[Demands, tuple[float, float]] = {}
            for index in cast.repertoires[name]:
                behavior = cast.project.behaviors[index]
                demands = cast.demands(index)
                if demands not in known:
                    known[demands] = _gap(cast, scenario, archetype, faction, demands)
                needs_others = aims_at_others(behavior) and not aims_at_self(behavior)
                if _walks(behavior) and (not needs_others or known[demands][0] <= _sight_range(archetype)):
                    return None
                found.append((index, known[demands], archetype))
        return found


def _walks(behavior: Behavior) -> bool:
    return behavior.mode == "goal" or any(isinstance(step, s.Walk | s.MoveThing) for step in behavior.steps)


def _gap(
    cast: Cast, scenario: Scenario, archetype: Archetype, faction: str | None, demands: Demands
) -> tuple[float, float]:
    """From some agents to the nearest that could be their target: the least that scatter allows, and without it."""
    entities = scenario.entities
    agents = [place for place, each in enumerate(entities) if (each.archetype, each.faction) == (archetype.id, faction)]
    targets = [place for place, each in enumerate(entities) if cast.could_suit(demands, faction, each)]
    points = np.array([complex(*each.position) for each in entities])
    strays = np.array([each.scatter * math.sqrt(2) for each in entities])
    is_single = np.array([each.count == 1 for each in entities])
    is_itself = (np.array(agents)[:, None] == targets) & is_single[targets]
    distances = np.where(is_itself, np.inf, np.abs(points[agents, None] - points[targets]))
    least = distances - strays[agents, None] - strays[targets]
    return float(least.min(initial=np.inf)), float(distances.min(initial=np.inf))


def _beside(scenario: Scenario, agent: Placement) -> tuple[float, float]:
    """Open ground that is close to an agent, or else where it stands."""
    x, y = agent.position
    terrain = scenario.terrain
    for point in ((x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)):
        if terrain is None:
            return point
        column, row = (math.floor(each / terrain.tile_size) for each in point)
        if min(row, column) >= 0 and "".join(terrain.rows[row : row + 1])[column : column + 1] == OPEN_GROUND:
            return point
    return agent.position


def _with_new(
    pool: Path, kind: type[Placement | TimedEvent], fields: Mapping[str, object], project: Project
) -> Project:
    return append(project, pool, new_part(project, pool, kind, **fields))
