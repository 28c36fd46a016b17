"""Every place where one part of a project names another, in fields, in maps and inside formulas."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from model.formula import tree as t
from model.formula.check import Mention
from model.formula.tree import Vocabulary
from model.schema.base import Model, Path
from model.schema.behaviors import Consideration
from model.schema.language import NAMED_TYPES, check_field, vocabulary_of
from model.schema.paths import get
from model.schema.project import Project, find
from model.schema.properties import BUILT_IN_FIELDS, EnumerationProperty
from model.schema.reuse.variants import positions_of
from model.schema.specs import Spec, parts, specs_of

_IN_SCENARIO = {t.ENTITY: "entities", t.ROUTE: "routes"}


@dataclass(frozen=True)
class Reference:
    """One use of a name. Inside a formula, the span is where in its text the name stands."""

    path: Path
    """The field, list element or map entry that holds the name."""
    pool: Path
    """The list in which the name should be found."""
    name: str
    held_as: Literal["value", "key", "formula"] = "value"
    span: tuple[int, int] = (0, 0)


def pool_of_type(project: Project, formula_type: str, where: Path) -> Path | None:
    """The list that values of a formula type are named from, as seen from a place in the project."""
    if formula_type in NAMED_TYPES:
        return (NAMED_TYPES[formula_type],)
    if formula_type in _IN_SCENARIO:
        return (*where[:2], _IN_SCENARIO[formula_type]) if where[0] == "scenarios" else None
    for place, item in enumerate(project.properties):
        if isinstance(item, EnumerationProperty) and item.formula_type == formula_type:
            return ("properties", place, "options")
    return None


def pool_of_field(collection: str, holder_path: Path) -> Path:
    if collection == "options":
        return (*holder_path, "options")
    is_inner = collection in (*_IN_SCENARIO.values(), "phases", "outcomes")
    return (*holder_path[:2], collection) if is_inner else (collection,)


def members_of(project: Project, pool: Path) -> Sequence[Any]:
    """What is in a pool, built-in items included."""
    members: Sequence[Any] = project.items(str(pool[0])) if len(pool) == 1 else get(project, pool)
    return members


def choices_in(project: Project, pool: Path) -> dict[str, str]:
    """The names in a pool, each with its label."""
    members = members_of(project, pool)
    return dict((member, member) if isinstance(member, str) else (member.id, member.label()) for member in members)


def value_types(project: Project, holder: Model, spec: Spec) -> dict[str, str]:
    """For a map of property values or of arguments, the formula type that each possible key takes."""
    if isinstance(holder, Consideration):
        read = find(project.inputs, holder.input)
        return {parameter.id: parameter.formula_type for parameter in read.parameters} if read else {}
    return {item.id: item.formula_type for item in project.properties if item.owner == spec.hint.owner}


def references(project: Project) -> Iterator[Reference]:
    return _references_in(project, parts(project))


def remembered_references(project: Project) -> Iterator[Reference]:
    """In situations' moments, and what scenarios remember of their last import.

    These follow a rename, but are no use of what they name.
    """
    for place in range(len(project.situations)):
        yield from moment_references(project, place)
    for place, scenario in enumerate(project.scenarios):
        if scenario.level:
            path = ("scenarios", place, "level", "last_import")
            yield from _references_in(project, parts(scenario.level.last_import, path))


def moment_references(project: Project, situation: int) -> Iterator[Reference]:
    moment = project.situations[situation].moment
    path = ("situations", situation, "moment")
    yield from _references_in(project, parts(moment, path))
    if isinstance(moment.map, Model):
        yield from _references_in(project, parts(moment.map, (*path, "map")))
    handlers = [item.id for item in project.handlers]
    for name in ("own_emergency", "faction_emergency"):
        emergency = getattr(moment, name)
        if emergency.phase and emergency.handler in handlers:
            pool = ("handlers", handlers.index(emergency.handler), "phases")
            yield Reference((*path, name, "phase"), pool, emergency.phase)
    for place, answers in enumerate(moment.answers):
        function = find(project.host_functions, answers.host_function)
        pools = [NAMED_TYPES.get(each.holds) for each in function.parameters] if function else [None, "terrain_types"]
        for number, row in enumerate(answers.rows):
            for column, (value, collection) in enumerate(zip(row, pools, strict=False)):
                if collection and isinstance(value, str):
                    yield Reference((*path, "answers", place, "rows", number, column), (collection,), value)


def _references_in(project: Project, holders: Iterable[tuple[Path, Model]]) -> Iterator[Reference]:
    vocabulary = vocabulary_of(project)
    for path, holder in holders:
        for spec in specs_of(type(holder)).values():
            if spec.hint.formula or spec.hint.has_blanks:
                yield from _in_formula(project, vocabulary, path, holder, spec)
            elif spec.shape == "map":
                yield from _in_map(project, path, holder, spec)
            elif spec.hint.refers_to == "considerations":
                yield from _overridden_consideration(project, path)
            elif spec.hint.refers_to:
                value = getattr(holder, spec.name)
                pool = pool_of_field(spec.hint.refers_to, path)
                if spec.shape == "list":
                    yield from (Reference((*path, spec.name, place), pool, name) for place, name in enumerate(value))
                elif value is not None:
                    yield Reference((*path, spec.name), pool, value)


def _overridden_consideration(project: Project, path: Path) -> Iterator[Reference]:
    """It is one of the behavior that the override around it names."""
    place = positions_of(project.behaviors).get(get(project, path[:-2]).behavior)
    if place is not None:
        name = get(project, path).consideration
        yield Reference((*path, "consideration"), ("behaviors", place, "considerations"), name)


def _in_formula(project: Project, vocabulary: Vocabulary, path: Path, holder: Model, spec: Spec) -> Iterator[Reference]:
    checked = check_field(vocabulary, path, holder, spec)
    if not checked:
        return
    for mention in checked.mentions:
        if pool := _pool_of_mention(project, mention, path):
            span = (mention.start, mention.end)
            yield Reference((*path, spec.name), pool, mention.name, held_as="formula", span=span)


def _pool_of_mention(project: Project, mention: Mention, where: Path) -> Path | None:
    if mention.kind == "field":
        return None if mention.name in BUILT_IN_FIELDS else ("properties",)
    if mention.kind == "host":
        return ("host_functions",)
    if mention.kind == "constant":
        return ("constants",)
    if mention.kind == "parameter":
        return (*where[:2], "parameters")
    return pool_of_type(project, mention.kind, where)


def _pool_of_keys(project: Project, holder: Model, spec: Spec) -> Path | None:
    """The list that a map's keys are named from."""
    if spec.hint.editor == "arguments" and isinstance(holder, Consideration):
        places = [place for place, item in enumerate(project.inputs) if item.id == holder.input]
        return ("inputs", places[0], "parameters") if places else None
    if spec.hint.owner:
        return ("properties",)
    return (spec.hint.keyed_by,) if spec.hint.keyed_by else None


def _in_map(project: Project, path: Path, holder: Model, spec: Spec) -> Iterator[Reference]:
    entries: Mapping[str, object] = getattr(holder, spec.name)
    if not entries:
        return
    hint = spec.hint
    key_pool = _pool_of_keys(project, holder, spec)
    types = value_types(project, holder, spec)
    for key, value in entries.items():
        entry = (*path, spec.name, key)
        if isinstance(value, str):
            pool = (hint.refers_to,) if hint.refers_to else pool_of_type(project, types.get(key, ""), path)
            if pool:
                yield Reference(entry, pool, value)
        if key_pool:
            yield Reference(entry, key_pool, key, held_as="key")
