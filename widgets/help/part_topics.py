"""Where the manual explains each kind of part."""

from dataclasses import replace

from model.schema import archetypes, balance, behaviors, constraints, curves, emergencies, scenarios, sweeps
from model.schema.base import Model, Path
from model.schema.breakpoints import Breakpoint
from model.schema.detectors import BaseDetector, Measure
from model.schema.effects import BaseEffect
from model.schema.entity_types import EntityType, Rule
from model.schema.expectations import BaseExpectation
from model.schema.factions import Faction
from model.schema.hosts import HostFunction, HostParameter
from model.schema.knowledge_types import KnowledgeType
from model.schema.levels import LevelLink
from model.schema.metrics import Metric
from model.schema.outcomes import Outcome
from model.schema.overrides import BehaviorOverride, ConsiderationOverride
from model.schema.paths import exists, get
from model.schema.project import Project
from model.schema.properties import BaseProperty
from model.schema.specs import Spec, specs_of
from model.schema.steps import BaseStep
from model.schema.terrain_types import MovementClass, TerrainType
from widgets.help.manual import Topic, section_about

DESIGN = Topic("window", "Design")
KINDS: dict[Topic, tuple[type[Model], ...]] = {
    Topic("files", "The project"): (Project,),
    Topic("scoring"): (archetypes.Archetype, behaviors.BehaviorSet),
    Topic("reuse", "Variants"): (BehaviorOverride, ConsiderationOverride),
    Topic("reuse", "Shared considerations"): (behaviors.SharedConsideration,),
    Topic("window", "A behavior"): (behaviors.Behavior,),
    Topic("scoring", "Considerations"): (
        behaviors.Consideration,
        behaviors.Input,
        behaviors.Parameter,
        curves.ShapedCurve,
        curves.StepCurve,
        curves.PointsCurve,
    ),
    Topic("scoring", "Picking a winner"): (archetypes.Selection,),
    Topic("acting", "Steps"): (BaseStep,),
    Topic("acting", "Effects"): (BaseEffect, scenarios.TimedEvent),
    Topic("acting", "Keys and locks"): (behaviors.Key, behaviors.Lock),
    Topic("acting", "Tandems, solos and cycles"): (behaviors.Cooldown,),
    Topic("acting", "Goals"): (behaviors.Layer,),
    Topic("world", "Properties"): (BaseProperty,),
    Topic("world", "Entity types"): (EntityType,),
    Topic("world", "Rules"): (Rule,),
    Topic("world", "Factions"): (Faction,),
    Topic("world", "Terrain types"): (TerrainType,),
    Topic("world", "Movement classes"): (MovementClass,),
    Topic("knowledge", "Senses"): (archetypes.Sight, archetypes.Hearing),
    Topic("knowledge", "Terrain"): (scenarios.Terrain,),
    Topic("knowledge", "Knowledge types"): (KnowledgeType,),
    Topic("knowledge", "Headquarters"): (scenarios.FactionSetup, scenarios.BaseBelief),
    Topic("moves", "Constraints"): (constraints.Constraint, constraints.Condition),
    Topic("emergencies"): (emergencies.EmergencyPlan,),
    Topic("emergencies", "Detectors"): (BaseDetector, Measure),
    Topic("emergencies", "Handlers"): (
        emergencies.Handler,
        emergencies.HandlerParameter,
        emergencies.Phase,
        emergencies.Record,
        emergencies.Routine,
        emergencies.Transition,
    ),
    Topic("emergencies", "Between factions"): (emergencies.Request,),
    Topic("formulas", "Host functions"): (HostFunction, HostParameter),
    Topic("window", "Scenarios"): (scenarios.Scenario, scenarios.Placement, scenarios.Route),
    Topic("levels", "Import again"): (LevelLink,),
    Topic("testing", "Outcomes"): (Outcome,),
    Topic("testing", "Expectations"): (BaseExpectation,),
    Topic("testing", "Sweeps"): (sweeps.Sweep, sweeps.Variation),
    Topic("balancing", "Goals"): (balance.Balance, balance.MetricGoal),
    Topic("balancing", "Numbers to change"): (balance.NumberRange,),
    Topic("testing", "Metrics"): (Metric,),
    Topic("debugging", "Breakpoints"): (Breakpoint,),
}
"""A subclass has its base's topic. A kind that is not here has the heading that is named after it."""
FIELDS: dict[Topic, tuple[str, ...]] = {
    Topic("scoring", "The score"): ("weight", "combine"),
    Topic("scoring", "Picking a winner"): ("rank", "stall_behavior"),
    Topic("acting", "Steps"): ("retry_delay", "retry_growth", "retry_limit"),
    Topic("acting", "Walking"): ("speed", "reach", "shuns", "keeps_apart"),
    Topic("acting", "Chance"): ("chance",),
    Topic("acting", "Speech"): ("text", "verbatim"),
    Topic("acting", "Tandems, solos and cycles"): ("cycle", "think_interval", "interruptible", "recheck_limit"),
    Topic("knowledge", "Senses"): ("omniscient", "visibility", "visible", "confidence_needed", "opacity", "muffling"),
    Topic("knowledge", "Headquarters"): ("starts",),
    Topic("moves", "Domains"): ("domain", "inside"),
    Topic("moves", "Room"): ("space", "offset"),
    Topic("moves", "Stacks"): ("form",),
    Topic("window", "Bars and icons"): ("bar", "bar_full_at", "icon", "picture"),
}
"""Fields that are explained elsewhere than their part, by name."""
_BY_KIND = {kind: topic for topic, kinds in KINDS.items() for kind in kinds}
_BY_FIELD = {name: topic for topic, names in FIELDS.items() for name in names}
_EXPLAINED_WHERE_DEFINED = ("constraints", "emergency_plans", "knowledge_types", "movement_classes")


def topic_of_kind(kind: type[Model]) -> Topic | None:
    listed = next((_BY_KIND[base] for base in kind.__mro__ if base in _BY_KIND), None)
    return replace(listed, row=kind.noun) if listed else section_about(kind.noun)


def _topic_of_field(spec: Spec) -> Topic | None:
    if spec.name == "parent" and spec.hint.refers_to == "archetypes":
        return _BY_KIND[BehaviorOverride]
    if spec.hint.refers_to in _EXPLAINED_WHERE_DEFINED:
        return _topic_of_field(specs_of(Project)[spec.hint.refers_to])
    kinds = (spec.element or spec).classes
    topic = topic_of_kind(kinds[0]) if kinds else _BY_FIELD.get(spec.name)
    return topic and replace(topic, row="")


def topic_of_path(project: Project, path: Path) -> Topic:
    """That of the innermost part or field on the way there that has one."""
    for depth in range(len(path), -1, -1):
        if not exists(project, path[:depth]):
            continue
        found = get(project, path[:depth])
        holder = get(project, path[: depth - 1]) if depth else None
        topic = None
        if isinstance(found, Model):
            topic = topic_of_kind(type(found))
        elif isinstance(holder, Model) and (spec := specs_of(type(holder)).get(str(path[depth - 1]))):
            topic = _topic_of_field(spec)
        if topic:
            return topic
    return DESIGN
