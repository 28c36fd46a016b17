"""Who descends from whom, what a variant inherits, and behaviors as each archetype has them."""

from collections.abc import Iterator
from typing import Any

from model.schema.archetypes import Archetype
from model.schema.base import LINK, Model, Path
from model.schema.behaviors import Behavior, Consideration
from model.schema.identity import cached_by_identity
from model.schema.overrides import BehaviorOverride, ConsiderationOverride
from model.schema.project import Project
from model.schema.specs import specs_of

INHERITED_FIELDS = tuple(
    name
    for name, spec in specs_of(Archetype).items()
    if name not in ("id", "name", "notes", "parent") and spec.hint.editor != LINK
)
MAX_ANCESTORS = 32
BEHAVIOR_SETTINGS: dict[Path, str] = {("weight",): "weight", ("rank",): "rank", ("cooldown", "duration"): "cooldown"}
"""What an archetype can override in a behavior, and the field of the override that holds it."""
CONSIDERATION_SETTINGS = ("low", "high", "curve")


@cached_by_identity
def positions_of(items: tuple[Any, ...]) -> dict[str, int]:
    """By id. Of two with one id, which is an error, the first counts."""
    return {item.id: place for place, item in reversed(list(enumerate(items)))}


@cached_by_identity
def _lineages(archetypes: tuple[Archetype, ...]) -> list[tuple[int, ...]]:
    positions = positions_of(archetypes)
    lineages = []
    for start in range(len(archetypes)):
        passed: dict[int, None] = {}
        place: int | None = start
        while place is not None and place not in passed and len(passed) <= MAX_ANCESTORS:
            passed[place] = None
            place = positions.get(archetypes[place].parent or "")
        lineages.append(tuple(passed) if place is None else (start,))
    return lineages


def lineage(project: Project, index: int) -> tuple[int, ...]:
    """The positions of an archetype and then of its ancestors. With a circle of them, or too many, it has none."""
    return _lineages(project.archetypes)[index]


def parent_of(project: Project, index: int) -> Archetype | None:
    line = lineage(project, index)
    return project.archetypes[line[1]] if len(line) > 1 else None


def descendants(project: Project, index: int) -> list[int]:
    return [place for place, line in enumerate(_lineages(project.archetypes)) if index in line[1:]]


def parents_first(project: Project) -> list[int]:
    """The positions of the variants, each after that of its parent."""
    lineages = _lineages(project.archetypes)
    return sorted((place for place, line in enumerate(lineages) if len(line) > 1), key=lambda at: len(lineages[at]))


def settings_of(one: Archetype, other: Archetype) -> Iterator[tuple[str, Any, Any]]:
    """Each thing that can be overridden alone, with the values of two archetypes: speed, sight.range and so on."""
    for name in INHERITED_FIELDS:
        first = getattr(one, name)
        second = getattr(other, name)
        if isinstance(first, Model) and isinstance(second, Model):
            yield from ((f"{name}.{inner}", value, getattr(second, inner)) for inner, value in vars(first).items())
        else:
            yield name, first, second


def is_own(variant: Archetype, setting: str) -> bool:
    """Whether a variant sets this itself. A number that it ties to a constant is its own."""
    return setting in variant.overridden or setting.partition(".")[0] in variant.overridden or setting in variant.ties


def inherited_sets(variant: Archetype, parent: Archetype) -> tuple[str, ...]:
    kept = (name for name in parent.sets if name not in variant.removed_sets)
    return tuple(dict.fromkeys((*kept, *variant.added_sets)))


def inheriting(variant: Archetype, parent: Archetype) -> Archetype:
    """The variant with all that it does not set itself as the parent has it."""
    updates: dict[str, Any] = {}
    for setting, own, inherited in settings_of(variant, parent):
        wanted = inherited_sets(variant, parent) if setting == "sets" else inherited
        if own == wanted or is_own(variant, setting):
            continue
        (name, _, inner) = setting.partition(".")
        holder = updates.get(name, getattr(variant, name))
        updates[name] = holder.model_copy(update={inner: wanted}) if inner else wanted
    return variant.model_copy(update=updates) if updates else variant


def _overridden_consideration(consideration: Consideration, override: ConsiderationOverride | None) -> Consideration:
    if override is None:
        return consideration
    own = {name: getattr(override, name) for name in CONSIDERATION_SETTINGS}
    return consideration.model_copy(update={name: value for name, value in own.items() if value is not None})


def _overridden_behavior(behavior: Behavior, override: BehaviorOverride) -> Behavior:
    own: dict[str, Any] = {"weight": override.weight, "rank": override.rank}
    if override.cooldown is not None:
        own["cooldown"] = behavior.cooldown.model_copy(update={"duration": override.cooldown})
    if override.considerations:
        by_id = {each.consideration: each for each in reversed(override.considerations)}
        own["considerations"] = tuple(
            _overridden_consideration(each, by_id.get(each.id)) for each in behavior.considerations
        )
    return behavior.model_copy(update={name: value for name, value in own.items() if value is not None})


@cached_by_identity
def _behaviors_so_far(_project: Project) -> dict[int, tuple[Behavior, ...]]:
    return {}


def behaviors_for(project: Project, archetype_id: str | None) -> tuple[Behavior, ...]:
    """All the project's behaviors, in order, with an archetype's overrides. The others are the project's very own."""
    index = positions_of(project.archetypes).get(archetype_id or "")
    if index is None:
        return project.behaviors
    known = _behaviors_so_far(project)
    behaviors = project.behaviors
    for place in reversed(lineage(project, index)):
        if place not in known:
            known[place] = _with_overrides(behaviors, positions_of(project.behaviors), project.archetypes[place])
        behaviors = known[place]
    return behaviors


def _with_overrides(
    behaviors: tuple[Behavior, ...], positions: dict[str, int], archetype: Archetype
) -> tuple[Behavior, ...]:
    if not archetype.overrides:
        return behaviors
    own = list(behaviors)
    for override in reversed(archetype.overrides):
        if (place := positions.get(override.behavior)) is not None:
            own[place] = _overridden_behavior(behaviors[place], override)
    return tuple(own)


def as_seen_by(project: Project, archetype_id: str | None) -> Project:
    """The project with its behaviors as one archetype has them. It is for reading, and not for saving."""
    behaviors = behaviors_for(project, archetype_id)
    return project if behaviors is project.behaviors else project.model_copy(update={"behaviors": behaviors})
