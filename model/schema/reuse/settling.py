"""Taking an edit that was made to a mirror to where it belongs, so that no editor need know about reuse."""

from model.schema.archetypes import Archetype
from model.schema.base import Path
from model.schema.paths import changed, exists, get, put
from model.schema.project import Project, find
from model.schema.reuse.resolving import differences, edited_behaviors, resolved, shared_uses, uses_reuse
from model.schema.reuse.sources import overrides_made, source_of
from model.schema.reuse.ties import all_ties
from model.schema.reuse.values import require_constants_fit, set_values, tie
from model.schema.reuse.variants import (
    INHERITED_FIELDS,
    inherited_sets,
    is_own,
    lineage,
    parent_of,
    parents_first,
    positions_of,
    settings_of,
)


def settle(before: Project, after: Project) -> Project:
    """The resolved project that an edit was meant to give.

    An edit to a use of a shared consideration goes to its definition, and one to a tied number goes to its constant.
    An edit to what a variant inherits becomes an override. Raises MindbenchError if a constant no longer fits.
    """
    if not (uses_reuse(before) or uses_reuse(after)):
        return after
    after = _into_definitions(before, after)
    after = _into_constants(before, after)
    after = resolved(_into_overrides(before, after), before)
    require_constants_fit(before, after)
    return after


def _into_definitions(before: Project, after: Project) -> Project:
    earlier = positions_of(before.behaviors)
    for path, use, place in list(shared_uses(after, edited_behaviors(before, after))):
        behavior = after.behaviors[int(path[1])]
        if behavior.id not in earlier or before.behaviors[earlier[behavior.id]] is behavior:
            continue
        old = find(before.behaviors[earlier[behavior.id]].considerations, use.id)
        if old is None or old.shared != use.shared:
            continue
        definition = after.shared_considerations[place]
        names = (name for name in differences(use, definition) if getattr(use, name) != getattr(old, name))
        if edited := {name: getattr(use, name) for name in names}:
            after = put(after, ("shared_considerations", place), changed(definition, **edited))
    return after


def _into_constants(before: Project, after: Project) -> Project:
    positions = positions_of(after.constants)
    for each in list(all_ties(after, edited_behaviors(before, after))):
        if each.value is None:
            # Its number has gone, as when a curve is turned into another kind.
            ties = get(after, each.holder).ties
            after = put(after, (*each.holder, "ties"), {key: ties[key] for key in ties if key != each.key})
        elif each.constant in positions and each.value != after.constants[positions[each.constant]].value:
            was_tied = exists(before, each.path) and get(before, each.holder).ties.get(each.key) == each.constant
            if was_tied and get(before, each.path) != each.value:
                after = put(after, ("constants", positions[each.constant], "value"), float(each.value))
    return after


def _into_overrides(before: Project, after: Project) -> Project:
    if before.archetypes == after.archetypes:
        return after
    for index, archetype in enumerate(after.archetypes):
        old = find(before.archetypes, archetype.id)
        if old and old.parent and archetype.parent is None and archetype.overrides == old.overrides:
            after = flatten(put(after, ("archetypes", index, "parent"), old.parent), index)
    for index in parents_first(after):
        variant = after.archetypes[index]
        old = find(before.archetypes, variant.id)
        parent = parent_of(after, index)
        if old is None or old is variant or parent is None:
            continue
        if old.parent is not None:
            edited = {setting for setting, now, then in settings_of(variant, old) if now != then}
            edited |= {setting.partition(".")[0] for setting in edited}
            # A sense that has just been switched on is new in all its settings.
            switched = {name for name in edited if getattr(old, name, True) is None}
            edited |= {setting for setting, _, _ in settings_of(variant, parent) if setting.split(".")[0] in switched}
            after = put(after, ("archetypes", index), keeping(variant, parent, edited))
        elif not _is_blank(variant):
            after = put(after, ("archetypes", index), keeping(variant, parent))
    return after


def _is_blank(archetype: Archetype) -> bool:
    return all(getattr(archetype, name) == Archetype.model_fields[name].default for name in INHERITED_FIELDS)


def keeping(variant: Archetype, parent: Archetype, among: set[str] | None = None) -> Archetype:
    """Marks as overridden the settings in which a variant differs from what it would inherit."""
    overridden = list(variant.overridden)
    for setting, own, inherited in settings_of(variant, parent):
        if (among is not None and setting not in among) or is_own(variant, setting):
            continue
        if setting == "sets":
            if own != inherited_sets(variant, parent):
                added = tuple(name for name in own if name not in inherited)
                removed = tuple(name for name in inherited if name not in own)
                variant = changed(variant, added_sets=added, removed_sets=removed)
            # Earlier sets win ties, and a new order is more than adding and removing can say.
            if own != inherited_sets(variant, parent):
                variant = changed(variant, added_sets=(), removed_sets=())
                overridden.append(setting)
        elif own != inherited:
            overridden.append(setting)
    return changed(variant, overridden=tuple(overridden))


def flatten(project: Project, index: int) -> Project:
    """Cuts a variant loose from its parent. It acts as before, and its numbers stay tied to their constants."""
    project = resolved(project)
    start: Path = ("archetypes", index)
    ancestors = lineage(project, index)[1:]
    inherited = [(*start, *path[2:]) for place in ancestors for path in overrides_made(project, place)]
    inherited += ((*start, *key.split(".")) for place in ancestors for key in project.archetypes[place].ties)
    for path in dict.fromkeys(inherited):
        if not exists(project, path) or not source_of(project, path).is_inherited:
            continue
        home = source_of(project, path).home
        ties = [each for each in all_ties(project) if each.path[: len(home)] == home]
        project = set_values(project, {path: get(project, path)})
        for each in ties:
            if each.constant in positions_of(project.constants):
                project = tie(project, (*path, *each.path[len(home) :]), each.constant)
    loose = changed(project.archetypes[index], parent=None, overridden=(), added_sets=(), removed_sets=())
    return put(project, start, loose)
