"""What can be wrong with ties, shared considerations and variants, other than a name that leads nowhere."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from model.errors import suggestion
from model.schema.base import Path
from model.schema.paths import get
from model.schema.project import Project, find
from model.schema.reuse.resolving import differences, resolved, shared_uses
from model.schema.reuse.ties import all_ties
from model.schema.reuse.values import why_unfit
from model.schema.reuse.variants import INHERITED_FIELDS, MAX_ANCESTORS, parents_first, positions_of, settings_of
from model.schema.specs import specs_of

Fault: TypeAlias = tuple[Literal["error", "warning"], Path, str]


def reuse_faults(project: Project) -> Iterator[Fault]:
    yield from _circles(project)
    yield from _ties(project)
    yield from _hidden_constants(project)
    yield from _repeated_overrides(project)
    yield from _empty_ranges(project)
    yield from _unknown_settings(project)
    yield from _ignored_values(project)


def _circles(project: Project) -> Iterator[Fault]:
    by_id = {each.id: each for each in reversed(project.archetypes)}
    for index, archetype in enumerate(project.archetypes):
        passed: dict[str, str] = {}
        ancestor = by_id.get(archetype.parent or "")
        while ancestor and ancestor.id not in passed and len(passed) <= MAX_ANCESTORS:
            passed[ancestor.id] = ancestor.label()
            ancestor = by_id.get(ancestor.parent or "")
        if archetype.id in passed:
            circle = " → ".join([archetype.label(), *passed.values()])
            yield "error", ("archetypes", index, "parent"), f"It is a variant of itself: {circle}."
        elif len(passed) > MAX_ANCESTORS:
            yield "error", ("archetypes", index, "parent"), f"Variants nest more than {MAX_ANCESTORS} deep here."


def _ties(project: Project) -> Iterator[Fault]:
    for each in all_ties(project):
        constant = find(project.constants, each.constant)
        if each.value is None:
            yield "error", (*each.holder, "ties", each.key), f"There is no number '{each.key}' here to tie."
        elif constant and constant.value != each.value:
            if reason := why_unfit(project, each.path, constant.value):
                yield "error", each.path, f"It is tied to '{constant.id}', but {reason}"
            else:
                ignored = f"It is tied to '{constant.id}', so it is {constant.value:g}. The {each.value:g} is ignored."
                yield "warning", each.path, ignored


def _hidden_constants(project: Project) -> Iterator[Fault]:
    names = {each.id for each in project.constants}
    for collection in ("inputs", "handlers"):
        for index, item in enumerate(getattr(project, collection)):
            for place, parameter in enumerate(item.parameters):
                if parameter.id in names:
                    message = f"A constant is called '{parameter.id}' too. Here, formulas read the parameter."
                    yield "warning", (collection, index, "parameters", place, "id"), message


def _repeated_overrides(project: Project) -> Iterator[Fault]:
    for index, archetype in enumerate(project.archetypes):
        start: Path = ("archetypes", index, "overrides")
        for pool in (start, *((*start, place, "considerations") for place in range(len(archetype.overrides)))):
            seen = set[str]()
            for place, override in enumerate(get(project, pool)):
                if override.label() in seen:
                    yield "error", (*pool, place), f"'{override.label()}' is overridden twice. Make the two into one."
                seen.add(override.label())


def _empty_ranges(project: Project) -> Iterator[Fault]:
    """Each end may be fine where it is set, and still meet the other in some archetype."""
    for index, archetype in enumerate(project.archetypes):
        for override in archetype.overrides:
            place = positions_of(project.behaviors).get(override.behavior)
            if place is None:
                continue
            path: Path = ("archetypes", index, "behaviors", place, "considerations")
            for number, (own, usual) in enumerate(zip(get(project, path), get(project, path[2:]), strict=True)):
                if own.low == own.high and usual.low != usual.high:
                    yield "warning", (*path, number, "high"), "The range is empty, so the response is always 0."


def _unknown_settings(project: Project) -> Iterator[Fault]:
    for index, archetype in enumerate(project.archetypes):
        if not archetype.overridden:
            continue
        specs = specs_of(type(archetype))
        known = list(INHERITED_FIELDS)
        for name in INHERITED_FIELDS:
            known += (f"{name}.{inner}" for kind in specs[name].classes for inner in specs_of(kind))
        for place, setting in enumerate(archetype.overridden):
            if setting not in known:
                message = f"An archetype has no setting '{setting}'.{suggestion(setting, known)}"
                yield "error", ("archetypes", index, "overridden", place), message


def _ignored_values(project: Project) -> Iterator[Fault]:
    """Only a file that was edited by hand has these."""
    in_force = resolved(project)
    if in_force is project:
        return
    for path, use, place in shared_uses(project):
        for name in differences(use, project.shared_considerations[place]):
            yield "warning", (*path, name), f"This is ignored, since it is set in the shared '{use.shared}'."
    for index in parents_first(project):
        variant = project.archetypes[index]
        for setting, own, wanted in settings_of(variant, in_force.archetypes[index]):
            if own != wanted and setting not in variant.ties:
                message = f"This is ignored, and inherited from '{variant.parent}'. List '{setting}' in \"overridden\"."
                yield "warning", ("archetypes", index, *setting.split(".")), message
