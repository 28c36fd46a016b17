"""Setting thousands of values in one go."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from model.schema.base import Path
from model.schema.behaviors import Behavior
from model.schema.overrides import BehaviorOverride, ConsiderationOverride
from model.schema.paths import changed, put_parts
from model.schema.project import Project
from model.schema.reuse.resolving import resolved
from model.schema.reuse.sources import can_override, is_through_archetype, source_of
from model.schema.reuse.values import set_values
from model.schema.reuse.variants import BEHAVIOR_SETTINGS


def with_settings(project: Project, values: Mapping[Path, Any]) -> Project:
    """As `set_values` with ties undone, which copies the project for each value. Here the common kinds share a copy."""
    at_home = {}
    overriding: dict[int, dict[Path, Any]] = defaultdict(dict)
    others = {}
    for path, value in values.items():
        source = source_of(project, path)
        if not (source.is_inherited or source.constant or path[0] == "constants"):
            at_home[source.home] = value
        elif source.is_inherited and is_through_archetype(path) and can_override(path[2:]) and "curve" not in path:
            overriding[int(path[1])][path[2:]] = value
        else:
            others[path] = value
    project = put_parts(project, at_home)
    project = put_parts(
        project,
        {("archetypes", place, "overrides"): _overrides(project, place, some) for place, some in overriding.items()},
    )
    return set_values(project, others, tied="untie") if others else resolved(project)


def _overrides(project: Project, archetype: int, values: Mapping[Path, Any]) -> tuple[BehaviorOverride, ...]:
    """An archetype's overrides with new ones, for paths into `behaviors`."""
    overrides = list(project.archetypes[archetype].overrides)
    places = {each.behavior: place for place, each in reversed(list(enumerate(overrides)))}
    for path, value in values.items():
        behavior = project.behaviors[int(path[1])]
        if behavior.id not in places:
            places[behavior.id] = len(overrides)
            overrides.append(BehaviorOverride(behavior=behavior.id))
        place = places[behavior.id]
        overrides[place] = _with_setting(overrides[place], behavior, path[2:], value)
    return tuple(overrides)


def _with_setting(override: BehaviorOverride, behavior: Behavior, setting: Path, value: object) -> BehaviorOverride:
    if setting in BEHAVIOR_SETTINGS:
        return changed(override, **{BEHAVIOR_SETTINGS[setting]: value})
    wanted = behavior.considerations[int(setting[1])].id
    by_id = {each.consideration: each for each in override.considerations}
    by_id[wanted] = changed(by_id.get(wanted, ConsiderationOverride(consideration=wanted)), **{str(setting[2]): value})
    return changed(override, considerations=tuple(by_id.values()))
