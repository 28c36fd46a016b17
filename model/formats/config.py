"""The config that a game runs: every default written out, formulas as trees, and nothing of scenarios or the editor."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from model.arrays import NONE
from model.decision.formulas import bound_node, luck_node
from model.decision.ordering import behaviors_of
from model.decision.playbook import CYCLES, Playbook
from model.formats.config_needs import Json, game_supplies, limited_to, objects_in
from model.formula import format_1
from model.formula import tree as t
from model.formula.text import TEXT
from model.schema.archetypes import Archetype
from model.schema.base import LINK, Hint, Model, Path
from model.schema.behaviors import Behavior, Consideration, Lock
from model.schema.checks import require_no_errors
from model.schema.constraints import CONSTRAINT_FIELDS, Condition
from model.schema.curves import PointsCurve
from model.schema.effects import BaseEffect
from model.schema.entity_types import EntityType
from model.schema.factions import Faction
from model.schema.knowledge_types import CONTACTS
from model.schema.project import BUILT_IN, Project, find, pick
from model.schema.properties import EnumerationProperty
from model.schema.reuse.resolving import resolved
from model.schema.reuse.variants import behaviors_for
from model.schema.scenarios import Scenario
from model.schema.specs import specs_of
from model.world.codebook import DEFAULT_RADIUS, Codebook
from model.world.looks import starting_values

CONFIG_KIND = "mindbench-config"
CONFIG_FORMATS = (1, 2)
"""A config has the earliest that can hold it, so that a game need not update its runtime for what it does not use."""
LEFT_OUT = (
    "notes",
    "scenarios",
    "situations",
    "inputs",
    "arguments",
    "entity_limit",
    "drawn_at",
    "color",
    "shape",
    "icon",
    "picture",
    "bar",
    "bar_full_at",
    "verbatim",
    "schema_address",
    "constants",
    "shared_considerations",
)

_EFFORT = {"path_length": 500, "nearest_unexplored": 500, "can_move": 200, "could_move": 100, "line_of_sight": 50}
_EFFORT |= {"time_unseen": 10}
_EFFORT |= {"explored": 50, "host": 50, "random": 20, "terrain_at": 10, "height_at": 10, "constant": 0, "variable": 0}
_MEMBERS_ASSUMED = 20
_ROLES = ("solos", "tandems", "managed")


def build_config(project: Project, archetypes: Collection[str] | None = None) -> Json:
    """For some archetypes, by id or name, or for all. Raises ProjectHasErrors for a project that cannot run."""
    project = resolved(project)
    require_no_errors(project)
    project = project.model_copy(update={collection: project.items(collection) for collection in BUILT_IN})
    exporter = _Exporter(project)
    config = {"kind": CONFIG_KIND, **exporter.exported((), project)}
    config["format"] = exporter.format
    config["default_values"] = {
        name: value for owner in ("world", "faction", "entity") for name, value in _values(project, owner).items()
    }
    if archetypes is not None:
        choices = [(item.id, item.name) for item in project.archetypes]
        config = limited_to(config, [choices[pick(choices, wanted, "archetype")][0] for wanted in archetypes])
    return {**config, "game_supplies": game_supplies(config)}


def _values(project: Project, owner: str, type_id: str | None = None) -> Json:
    values: Json = starting_values(project, owner, type_id)
    return {name: _written_out(project, name, value) for name, value in values.items()}


def _written_out(project: Project, name: str, value: Any) -> Any:
    declared: Any = find(project.properties, name)
    if isinstance(declared, EnumerationProperty) and value is None:
        return declared.options[0]
    if declared.kind == "number" and declared.bounded:
        return min(max(float(value or 0), declared.minimum), declared.maximum)
    if declared.kind == "number":
        return float(value or 0)
    if declared.kind == "boolean":
        return bool(value)
    return list(value) if isinstance(value, tuple) else value


def _tree(node: t.Node | None) -> Json | None:
    if node is None:
        return None
    # The parser's words are of a subclass of str.
    tree: Json = {"op": str(node.op), "type": str(node.type)}
    if node.op == "constant" and node.type == "boolean":
        tree["value"] = bool(node.value)
    elif isinstance(node.value, str):
        tree["value"] = str(node.value)
    elif node.op == "constant" or node.value is not None:
        tree["value"] = node.value
    if node.args:
        tree["args"] = [_tree(arg) for arg in node.args]
    return tree


def _effort(node: t.Node) -> int:
    """A rough cost, good for ordering only."""
    inner = sum(map(_effort, node.args))
    return _MEMBERS_ASSUMED * inner if node.op.endswith("_over") else _EFFORT.get(node.op, 1) + inner


class _Exporter:
    """Turns the parts of one project into the config's JSON."""

    def __init__(self, project: Project) -> None:
        self.format = CONFIG_FORMATS[0]
        """The earliest that holds all that has been exported so far."""
        self._project = project
        self._playbook = Playbook(Codebook(project, Scenario(id="export")), 1.0, {})
        self._phases = [(handler.id, phase) for handler in project.handlers for phase in handler.phases]

    def exported(self, path: Path, value: Any) -> Any:
        if isinstance(value, tuple):
            return [self.exported((*path, place), member) for place, member in enumerate(value)]
        if isinstance(value, Mapping):
            return {key: self.exported((*path, key), member) for key, member in value.items()}
        if not isinstance(value, Model):
            return value
        specs = specs_of(type(value))
        fields = Json()
        self.format = max(self.format, value.since)
        for name, declared in type(value).model_fields.items():
            hint = specs[name].hint if name in specs else Hint()
            is_unused = hint.since > 1 and (
                getattr(value, name) == declared.default or not specs[name].applies_to(value)
            )
            # What reuse comes to is in the other fields already.
            is_link = hint.editor == LINK or (isinstance(value, Archetype) and name == "parent")
            if is_unused or is_link or name in LEFT_OUT:
                continue
            self.format = max(self.format, hint.since)
            if hint.formula:
                fields[name] = self._formula(bound_node(self._project, path, name, path, {}))
            else:
                fields[name] = self.exported((*path, name), getattr(value, name))
            if hint.has_blanks and (text := bound_node(self._project, path, name, path, {})):
                self.format = max(self.format, 2)
                fields["text_parts"] = [str(piece.value) if piece.type == TEXT else _tree(piece) for piece in text.args]
        return fields | self._derived(path, value, fields)

    def _formula(self, node: t.Node | None) -> Json | None:
        if node and not format_1.can_hold(node):
            self.format = max(self.format, 2)
        return _tree(node)

    def _derived(self, path: Path, part: Model, fields: Json) -> Json:
        """What every runtime would otherwise have to work out for itself."""
        project = self._project
        behavior = self._playbook.behaviors[int(path[1])] if path[:1] == ("behaviors",) else None
        if behavior and isinstance(part, Consideration):
            compiled = behavior.considerations[int(path[-1])]
            nodes = compiled.formula.node.walk()
            # Luck is drawn for each target.
            varies = any(node.op == "random" or (node.op, node.value) == ("variable", "target") for node in nodes)
            return {
                "formula": self._formula(compiled.formula.node),
                "fallback": compiled.input.fallback,
                "reads_target": varies,
            }
        if behavior and isinstance(part, Lock):
            return {"keys": [project.keys[key].id for key in behavior.locks[int(path[-1])].keys]}
        if behavior and isinstance(part, Behavior):
            ordered = sorted(behavior.considerations, key=lambda each: _effort(each.formula.node))
            unused = {"steps": part.mode != "solo", "layers": part.mode != "goal"}
            return {
                "cheapest_first": [each.part.id for each in ordered],
                **{name: [] for name in unused if unused[name]},
            }
        if isinstance(part, BaseEffect) and fields.get("chance"):
            return {"luck": _tree(luck_node(project, path))}
        if isinstance(part, Archetype):
            lineups = self._lineups(int(path[1]), part)
            return {"behaviors": behaviors_of(project, part), "lineups": lineups, **self._overrides(part, lineups)}
        if isinstance(part, PointsCurve):
            return {"slopes": _slopes(part)}
        if isinstance(part, Condition):
            return {"needs_mover": any(map(_names_mover, objects_in(fields["condition"])))}
        if isinstance(part, Faction):
            usual = {other.id: "ally" if other is part else part.default_stance for other in project.factions}
            own = {name: _written_out(project, name, value) for name, value in part.values.items()}
            return {"stances": usual | dict(part.stances), "values": _values(project, "faction") | own}
        return self._inherited(part) if isinstance(part, EntityType) else {}

    def _overrides(self, archetype: Archetype, lineups: list[Json]) -> Json:
        """All the numbers of each behavior that it may run, and has otherwise than the rest. Format 1 has none."""
        lists = (lineup[cycle][role] for lineup in lineups for cycle in CYCLES for role in _ROLES)
        may_run = {archetype.stall_behavior, *(name for listed in lists for name in listed)}
        pairs = zip(behaviors_for(self._project, archetype.id), self._project.behaviors, strict=True)
        overrides = [
            {
                "id": own.id,
                "weight": own.weight,
                "rank": own.rank,
                "cooldown": own.cooldown.duration,
                "considerations": [
                    {"id": each.id, "low": each.low, "high": each.high, "curve": self.exported((), each.curve)}
                    for each in own.considerations
                ],
            }
            for own, usual in pairs
            if own is not usual and own != usual and own.id in may_run
        ]
        if not overrides:
            return {}
        self.format = max(self.format, 2)
        return {"overrides": overrides}

    def _inherited(self, kind: EntityType) -> Json:
        project = self._project
        usual: Json = {"radius": DEFAULT_RADIUS, "knowledge": CONTACTS, "domain": "nothing", "form": "single"}
        usual |= {"build_time": 0.0, **dict.fromkeys(CONSTRAINT_FIELDS)}
        if project.inherited(kind.id, "space"):
            usual["space"] = "no_room"
        return {
            **{name: usual[name] if (found := project.inherited(kind.id, name)) is None else found for name in usual},
            "values": _values(project, "entity", kind.id),
            "cost": project.cost_of(kind.id),
            "lineage": [item.id for item in project.lineage(kind.id)],
        }

    def _phases_with_sets(self, plan_ids: Sequence[str | None]) -> dict[int, str | None]:
        handlers = {name for plan in self._project.emergency_plans if plan.id in plan_ids for name in plan.handlers}
        return {NONE: None} | {
            index: f"{handler}.{phase.id}"
            for index, (handler, phase) in enumerate(self._phases)
            if handler in handlers and (phase.sets or phase.sets_are != "added")
        }

    def _lineups(self, index: int, archetype: Archetype) -> list[Json]:
        shared = self._phases_with_sets([faction.emergency_plan for faction in self._project.factions])
        return [
            {"own_phase": own_id, "faction_phase": other_id}
            | {
                cycle: {
                    "solos": [each.part.id for each in lineup.solos],
                    "tandems": [each.part.id for each in lineup.tandems],
                    "tandem_stages": list(lineup.tandem_stages),
                    "managed": [each.part.id for each in lineup.managed],
                    "goals": [each.part.id for each in lineup.goals],
                }
                for cycle, lineup in zip(CYCLES, self._playbook.during(index, own, other).cycles, strict=True)
            }
            for own, own_id in self._phases_with_sets([archetype.emergency_plan]).items()
            for other, other_id in shared.items()
        ]


def _names_mover(node: Json) -> bool:
    return node["op"] in ("has_key", "angle") or (node["op"] == "variable" and node["value"] in ("mover", "self"))


def _slopes(curve: PointsCurve) -> list[float]:
    if not curve.smooth:
        return []
    from scipy.interpolate import PchipInterpolator  # Slow to import, and most projects never need it.

    xs, ys = zip(*curve.points, strict=True)
    return [float(slope) for slope in PchipInterpolator(xs, ys)(xs, 1)]
