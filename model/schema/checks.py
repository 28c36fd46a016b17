"""What is wrong with a project that is well formed but unfinished."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from model.errors import MindbenchError, suggestion
from model.formula import tree as t
from model.formula.decimal_commas import decimal_comma_doubts
from model.schema.base import Model, Path
from model.schema.behaviors import Consideration
from model.schema.effects import AddToProperty, GroupByPlace, Release, Reserve, Transfer
from model.schema.language import check_field, check_input_on_places, vocabulary_of
from model.schema.paths import get, path_text, place_text
from model.schema.project import Project, find
from model.schema.properties import NumberProperty, PointProperty
from model.schema.references import Reference, choices_in, pool_of_type, references, value_types
from model.schema.reuse.checks import reuse_faults
from model.schema.scenarios import Placement
from model.schema.specs import Spec, parts, specs_of

MAX_GOAL_DEPTH = 32
MAX_CONTAINER_DEPTH = 100
MOST_FIXES = 8
"""How many alternatives a problem lists, so that checking does not grow with the square of a project."""
_NOUNS = {"properties": "property", "entities": "entity", "movement_classes": "movement class", "types": "entity type"}


@dataclass(frozen=True)
class Fix:
    """An edit that mends a problem. Its title says what it will do, in a few words that fit a button."""

    title: str
    apply: Callable[[Project], Project] = field(compare=False)
    """Called only when the fix is chosen, and with the very project that the problem was found in."""


@dataclass(frozen=True)
class Problem:
    """Something wrong at a place in a project. An error stops it from running, and a warning does not.

    An offer is nothing wrong, but something that could be simpler. Only the window lists those.
    """

    severity: Literal["error", "warning", "offer"]
    path: Path
    message: str
    fixes: tuple[Fix, ...] = ()
    """The likeliest first."""

    def as_json(self, project: Project) -> dict[str, str]:
        place = place_text(project, self.path)
        return {
            "severity": self.severity,
            "path": path_text(project, self.path),
            "place": place,
            "message": self.message,
        }


class ProjectHasErrors(MindbenchError):
    exit_status = 1

    def __init__(self, project: Project, errors: list[Problem]) -> None:
        lines = [f"  {place_text(project, error.path)}: {error.message}" for error in errors[:10]]
        more = [f"  and {len(errors) - 10} more"] if len(errors) > 10 else []
        super().__init__("\n".join(["The project has errors that must be fixed first:", *lines, *more]))


def require_no_errors(project: Project) -> None:
    errors = [problem for problem in structural_problems(project) if problem.severity == "error"]
    if errors:
        raise ProjectHasErrors(project, errors)


def structural_problems(project: Project, uses: Iterable[Reference] | None = None) -> Iterator[Problem]:
    """Every error, and the warnings that need no arithmetic to find."""
    vocabulary = vocabulary_of(project)
    for path, part in parts(project):
        yield from (Problem("error", (*path, name), message) for name, message in part.errors())
        yield from (Problem("warning", (*path, name), message) for name, message in part.warnings())
        yield from _unfit_properties(project, path, part)
        for spec in specs_of(type(part)).values():
            if (spec.hint.formula or spec.hint.has_blanks) and spec.applies_to(part):
                if checked := check_field(vocabulary, path, part, spec):
                    yield from (Problem("error", (*path, spec.name), str(error)) for error in checked.errors)
                    doubts = decimal_comma_doubts(getattr(part, spec.name))
                    yield from (Problem("warning", (*path, spec.name), doubt) for doubt in doubts)
            elif spec.element and spec.element.shape == "value":
                yield from _misfit_values(project, path, part, spec)
            elif spec.element and spec.element.classes and "id" in spec.element.classes[0].model_fields:
                yield from _repeated_ids((*path, spec.name), getattr(part, spec.name))
    yield from _dangling(project, references(project) if uses is None else uses)
    yield from _misfits_with_places(project)
    yield from _circles(project)
    yield from (Problem(*fault) for fault in reuse_faults(project))
    yield from _nesting_problems(project)


def _misfits_with_places(project: Project) -> Iterator[Problem]:
    """What takes the target for an entity in a behavior that is aimed at places."""
    vocabulary = vocabulary_of(project)
    for index in sorted(vocabulary.on_places):
        for path, part in parts(project.behaviors[index], ("behaviors", index)):
            if isinstance(part, Consideration) and (read := find(project.inputs, part.input)):
                for error in check_input_on_places(vocabulary, read).errors[:1]:
                    message = f"“{read.label()}” cannot be asked of a place. {error.message}"
                    yield Problem("error", (*path, "input"), message)
            if isinstance(part, Reserve | Release) and part.whom().strip() == "target":
                message = "A place is reserved by the setting “Reserves” of the behavior's places. Remove this effect."
                yield Problem("error", (*path, "who"), message)


def _nesting_problems(project: Project) -> Iterator[Problem]:
    for index, scenario in enumerate(project.scenarios):
        by_id: dict[str | None, Placement] = {entity.id: entity for entity in reversed(scenario.entities)}
        for place, entity in enumerate(scenario.entities):
            if fault := _nesting_fault(project, by_id, entity):
                name, message = fault
                yield Problem("error", ("scenarios", index, "entities", place, name), message)


def _nesting_fault(project: Project, by_id: dict[str | None, Placement], entity: Placement) -> tuple[str, str] | None:
    if entity.amount > 1 and not project.stacks(entity):
        return "amount", "Only a stack has an amount: its type must come as one, and it cannot think or hold things."
    holder = by_id.get(entity.inside)
    if holder and (project.setting(holder, "domain") in (None, "nothing") or holder.starts == "absent"):
        return "inside", f"'{holder.label()}' cannot hold anything. Give it a container or an inventory."
    passed: set[str] = set()
    while holder and holder.id not in passed:
        if len(passed) == MAX_CONTAINER_DEPTH:
            return "inside", f"Containers nest more than {MAX_CONTAINER_DEPTH} deep here. Reduce the nesting."
        passed.add(holder.id)
        holder = by_id.get(holder.inside)
    return ("inside", "It is inside itself.") if entity.id in passed else None


def _repeated_ids(pool: Path, members: tuple[Model, ...]) -> Iterator[Problem]:
    seen: Counter[str] = Counter()
    for place, member in enumerate(members):
        member_id = vars(member)["id"]
        seen[member_id] += 1
        if seen[member_id] > 1:
            yield Problem("error", (*pool, place, "id"), f"The id '{member_id}' is used twice. Give this one another.")


def _dangling(project: Project, uses: Iterable[Reference]) -> Iterator[Problem]:
    pools: dict[Path, dict[str, str]] = {}
    for use in uses:
        if use.pool not in pools:
            pools[use.pool] = choices_in(project, use.pool)
        if use.held_as == "formula" or use.name in pools[use.pool]:
            continue
        holder = get(project, use.path[:-1])
        if isinstance(holder, Model) and not specs_of(type(holder))[str(use.path[-1])].applies_to(holder):
            continue
        collection = str(use.pool[-1])
        noun = _NOUNS.get(collection, collection.removesuffix("s").replace("_", " "))
        missing = f"There is no {noun} '{use.name}'.{suggestion(use.name, pools[use.pool])}"
        message = missing if use.name else f"No {noun} is chosen."
        # A situation that is out of date must not stop the project from running.
        yield Problem("warning" if use.path[0] == "situations" else "error", use.path, message)


def _misfit_values(project: Project, path: Path, holder: Model, spec: Spec) -> Iterator[Problem]:
    entries = getattr(holder, spec.name)
    types = value_types(project, holder, spec)
    if isinstance(holder, Consideration):
        for key in sorted(types.keys() - entries.keys()):
            yield Problem("error", (*path, spec.name), f"The input needs a value for '{key}'.")
    for key, value in entries.items():
        entry = (*path, spec.name, key)
        declared = find(project.properties, key) if spec.hint.owner else None
        if key not in types:
            if declared:
                yield Problem(
                    "error", entry, f"'{key}' belongs to {t.describe_type(declared.owner)}, so it has no value here."
                )
        elif not _fits(value, types[key]):
            yield Problem("error", entry, f"'{key}' needs {t.describe_type(types[key])}.")
        elif isinstance(value, str) and pool_of_type(project, types[key], path) is None:
            message = f"'{key}' names {t.describe_type(types[key])}, which cannot be done from here."
            yield Problem("error", entry, message)
        elif (
            isinstance(declared, NumberProperty)
            and declared.bounded
            and not declared.minimum <= value <= declared.maximum
        ):
            span = f"“{declared.label()}”, {declared.minimum:g} to {declared.maximum:g}"
            yield Problem("warning", entry, f"{value:g} is outside the range of {span}, and will be held to it.")


def _fits(value: object, formula_type: str) -> bool:
    if formula_type in (t.NUMBER, t.BOOLEAN):
        return isinstance(value, float if formula_type == t.NUMBER else bool)
    return value is None or isinstance(value, tuple if formula_type == t.POINT else str)


def _unfit_properties(project: Project, path: Path, part: Model) -> Iterator[Problem]:
    if isinstance(part, AddToProperty | Transfer):
        for name in ("property", "into"):
            declared = find(project.properties, getattr(part, name, None))
            if declared and not isinstance(declared, NumberProperty):
                yield Problem("error", (*path, name), f"'{declared.id}' is not a number, so it has no amount.")
    if isinstance(part, GroupByPlace):
        for name, kind in (("property", NumberProperty), ("center", PointProperty)):
            declared = find(project.properties, getattr(part, name))
            if declared and not (isinstance(declared, kind) and declared.owner == "entity"):
                yield Problem("error", (*path, name), f"This needs a {kind.noun.lower()} that belongs to each entity.")


def _circles(project: Project) -> Iterator[Problem]:
    for place, item in enumerate(project.types):
        if any(ancestor.parent == item.id for ancestor in project.lineage(item.id)):
            yield Problem("error", ("types", place, "parent"), "This type is a kind of itself.")
    children = {behavior.id: set(behavior.children()) for behavior in project.behaviors}
    for place, goal in enumerate(project.behaviors):
        generation = {goal.id}
        for _depth in range(MAX_GOAL_DEPTH):
            generation = {child for parent in generation for child in children.get(parent, ())}
            if goal.id in generation:
                yield Problem("error", ("behaviors", place, "layers"), "This goal contains itself.")
            if goal.id in generation or not generation:
                break
        else:
            yield Problem("error", ("behaviors", place, "layers"), f"Goals nest more than {MAX_GOAL_DEPTH} deep here.")
