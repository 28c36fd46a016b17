"""How a project looks from inside a formula: its vocabulary, and the scope of each formula field."""

from dataclasses import replace
from functools import lru_cache

from model.formula import tree as t
from model.formula.check import Checked, check
from model.formula.text import check_text
from model.formula.tree import FieldKind, Scope, Vocabulary
from model.schema.base import Model, Path
from model.schema.behaviors import Behavior, Input
from model.schema.identity import cached_by_identity
from model.schema.project import Project
from model.schema.properties import BUILT_IN_FIELDS, EnumerationProperty
from model.schema.specs import Spec, specs_of
from model.schema.speech import is_plain

NAMED_TYPES = {
    t.FACTION: "factions",
    t.TYPE: "types",
    t.BEHAVIOR: "behaviors",
    t.KEY: "keys",
    t.TERRAIN: "terrain_types",
    t.REQUEST: "requests",
}
"""Formula types whose values are the ids of a collection."""
MOVE_VARIABLES = ("mover", "thing", "container", "destination", "amount")
_Lists = tuple[tuple[str, tuple[str, ...]], ...]


@cached_by_identity
def vocabulary_of(project: Project) -> Vocabulary:
    fields = [(item.id, FieldKind(item.owner, item.formula_type)) for item in project.properties]
    fields += [(name, FieldKind(t.ENTITY, type_)) for name, type_ in BUILT_IN_FIELDS.items()]
    names = [(type_, tuple(item.id for item in project.items(collection))) for type_, collection in NAMED_TYPES.items()]
    names += [(item.formula_type, item.options) for item in project.properties if isinstance(item, EnumerationProperty)]
    hosts = tuple((item.id, (*(each.holds for each in item.parameters), item.gives)) for item in project.host_functions)
    names += [(t.STANCE, t.STANCES), (t.FAILURE, t.FAILURES), (t.ANSWER, t.ANSWERS)]
    parameters = tuple(tuple(each.id for each in handler.parameters) for handler in project.handlers)
    constants = tuple((item.id, item.value) for item in project.constants)
    on_places = frozenset(index for index, behavior in enumerate(project.behaviors) if behavior.places)
    return _interned(tuple(fields), tuple(names), hosts, parameters, on_places, constants)


@lru_cache(maxsize=16)
def _interned(
    fields: tuple[tuple[str, FieldKind], ...],
    names: _Lists,
    hosts: _Lists,
    parameters: tuple[tuple[str, ...], ...],
    on_places: frozenset[int],
    constants: tuple[tuple[str, float], ...],
) -> Vocabulary:
    """One object for equal vocabularies, so that an edit elsewhere does not make every formula be checked again."""
    return Vocabulary(dict(fields), dict(names), dict(hosts), parameters, on_places, dict(constants))


def is_on_places(vocabulary: Vocabulary, path: Path) -> bool:
    """Whether the target is a place in the part at a path. The middle of the places comes before any is chosen."""
    return path[0] == "behaviors" and len(path) > 1 and path[1] in vocabulary.on_places and path[2:3] != ("places",)


def check_input_on_places(vocabulary: Vocabulary, read: Input) -> Checked:
    """An input is written for any target, and is checked again for each behavior whose target is a place."""
    scope = scope_of(vocabulary, ("inputs",), read, specs_of(Input)["formula"])
    return check(read.formula, vocabulary, replace(scope, on_places=True))


def inputs_for(project: Project, behavior: Behavior) -> list[Input]:
    """Those that can be asked of its targets."""
    if behavior.places is None:
        return list(project.inputs)
    return [read for read in project.inputs if not check_input_on_places(vocabulary_of(project), read).errors]


def scope_in(behavior: Behavior, result: str) -> Scope:
    """For a formula that is about to become an input of one of its considerations."""
    return Scope(result, in_behavior=True, on_places=behavior.places is not None)


def scope_of(vocabulary: Vocabulary, path: Path, holder: Model, spec: Spec) -> Scope:
    result = spec.hint.formula or t.ANYTHING
    if path[0] == "constraints":
        return Scope(result, MOVE_VARIABLES)
    if result == "property":
        kind = vocabulary.fields.get(getattr(holder, "property", ""))
        result = kind.type if kind else "broken"
    parameters = [(item.id, item.formula_type) for item in holder.parameters] if isinstance(holder, Input) else []
    if path[0] == "handlers":
        parameters = [(name, t.NUMBER) for name in vocabulary.handler_parameters[int(path[1])]]
    to_factions = spec.hint.sees_recipient and getattr(holder, "recipients", "") == "factions"
    return Scope(
        result,
        ("self", "target", "recipient") if spec.hint.sees_recipient else ("self", "target"),
        tuple(parameters),
        in_behavior=path[0] in ("behaviors", "inputs"),
        factions=("target",) * (path[0] == "requests") + ("recipient",) * to_factions,
        on_places=is_on_places(vocabulary, path),
    )


def check_field(vocabulary: Vocabulary, path: Path, holder: Model, spec: Spec) -> Checked | None:
    """The checked formula in one field of the model at a path, or None if it is rightly empty, or plain text."""
    text: str = getattr(holder, spec.name)
    if spec.hint.has_blanks:
        return None if is_plain(holder) else check_text(text, vocabulary, scope_of(vocabulary, path, holder, spec))
    if spec.hint.may_be_empty and not text.strip():
        return None
    return check(text, vocabulary, scope_of(vocabulary, path, holder, spec))
