"""Rewriting a recipe's fragment in a project's own names and ranges, with the answers filled in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pydantic import ValidationError

from model.errors import MindbenchError
from model.formula.syntax import quoted
from model.recipes.bodies import place_of, placements, usual_start
from model.recipes.matching import Scale, candidates, scale_between, stand_in
from model.recipes.recipe import ALLIES, BLANK, ENEMIES, Answer, New, NumberQuestion, Recipe, path_by_ids
from model.schema import edits
from model.schema.base import Item, Path
from model.schema.behaviors import Behavior, Input
from model.schema.paths import changed, get, put
from model.schema.project import BUILT_IN, Project, find
from model.schema.properties import NumberProperty
from model.schema.specs import parts, specs_of

MATCHED = ("types", "properties")
"""The collections in which a project's own items stand for a recipe's under other names."""
_TESTS = {ENEMIES: "is_enemy", ALLIES: "is_ally"}
_WORDS = {ENEMIES: ("an enemy", "enemies", "enemy"), ALLIES: ("an ally", "allies", "ally")}


@dataclass(frozen=True)
class Choices:
    """What the designer has said. Whatever is left out takes its default."""

    archetype: str | New | None = None
    """Who gets the behavior. With none it is the project's first archetype, or a new one."""
    answers: Mapping[str, Answer] = field(default_factory=dict)
    """By a question's id, or by one like `properties.health` for any property or type of the fragment."""
    declined: frozenset[str] = frozenset()
    """The ids of offers."""
    name: str = ""
    """For the behavior, in place of the recipe's."""


def matched_items(recipe: Recipe) -> Iterator[tuple[str, str, Item]]:
    """The id of its answer, its collection, and the item."""
    for collection in MATCHED:
        for item in getattr(recipe.project, collection):
            if find(BUILT_IN.get(collection, ()), item.id) is None:
                yield f"{collection}.{item.id}", collection, item


def stand_ins(project: Project, recipe: Recipe, choices: Choices) -> dict[str, Item | New]:
    """For each property and type of the fragment, the project's own or one to be made. None serves twice."""
    found: dict[str, Item | New] = {}
    for key, collection, item in matched_items(recipe):
        answer = choices.answers.get(key)
        offered = candidates(project, collection, item)
        own: Item | None = None
        if isinstance(answer, New):
            own = next((each for each in offered if each.label().casefold() == answer.name.strip().casefold()), None)
        elif answer is None:
            own = stand_in(project, recipe.project, collection, item)
            own = None if own in found.values() else own
        elif (own := find(offered, str(answer))) is None or own in found.values():
            raise MindbenchError(f"'{answer}' cannot stand for {item.label()} here. Choose another.")
        name = answer.name.strip() if isinstance(answer, New) else ""
        found[key] = own or New(name or item.label())
    return found


def scales(project: Project, recipe: Recipe, choices: Choices) -> dict[str, Scale]:
    """By the id of each number property of the fragment for which the project has its own."""
    archetype = choices.archetype if isinstance(choices.archetype, str) else None
    own_items = stand_ins(project, recipe, choices)
    found = {}
    for item in recipe.project.properties:
        own = own_items[f"properties.{item.id}"]
        if isinstance(item, NumberProperty) and isinstance(own, NumberProperty):
            found[item.id] = scale_between(item, own, usual_start(project, archetype, own))
    return found


def default_number(question: NumberQuestion, scaled: Mapping[str, Scale]) -> float:
    if question.level_of:
        return scaled.get(question.level_of, Scale()).level(question.default)
    return scaled.get(question.amount_of or "", Scale()).amount(question.default)


def _is_allowed(question: NumberQuestion, answer: float) -> bool:
    """The project's own property may have any range."""
    if question.level_of:
        return True
    return question.low <= answer and (answer <= question.high or question.amount_of is not None)


def numbers(project: Project, recipe: Recipe, choices: Choices) -> list[tuple[NumberQuestion, float]]:
    scaled = scales(project, recipe, choices)
    found = []
    for question in recipe.questions:
        if isinstance(question, NumberQuestion):
            answer = choices.answers.get(question.id)
            if isinstance(answer, int | float) and not _is_allowed(question, answer):
                bound = f"at least {question.low:g}" if answer < question.low else f"at most {question.high:g}"
                raise MindbenchError(f"“{question.title}” must be {bound}.")
            found.append((question, answer if isinstance(answer, int | float) else default_number(question, scaled)))
    return found


def fitted(project: Project, recipe: Recipe, choices: Choices, whom: tuple[str, str] | None) -> Project:
    """The fragment, in which whatever the project has already is the project's very own, and all other ids are free.

    `whom` is those that it was written for, and who takes their place: a stance, or `types.ID`.
    """
    fragment = _rescaled(recipe.project, scales(project, recipe, choices))
    for question, number in numbers(project, recipe, choices):
        fragment = _filled(fragment, question, number)
    own_items = stand_ins(project, recipe, choices)
    asked = {question.id for question in recipe.asked}
    chosen = [key for key in own_items if key in asked or key.startswith("types.")]
    for key in chosen:
        fragment = _with_stand_in(project, fragment, path_by_ids(recipe.project, key), own_items[key])
    if whom and whom[0] != whom[1]:
        fragment = _aimed(project, fragment, *whom)
    for place, (read, original) in enumerate(zip(fragment.inputs, recipe.project.inputs, strict=True)):
        if read.name != original.name:
            fragment = _with_id(fragment, ("inputs", place), edits.slug(read.name, "input"))
    # These leave the inputs' ids as they are: `my_health` reads HP, and so tells the next recipe that HP is health.
    for key in (key for key in own_items if key not in chosen):
        fragment = _with_stand_in(project, fragment, path_by_ids(recipe.project, key), own_items[key])
    fragment = _with_own_inputs(project, fragment)
    if choices.name:
        fragment = put(fragment, ("behaviors", 0, "name"), choices.name)
    return _with_own_behaviors(project, fragment) if recipe.adds == "behavior" else fragment


def _rescaled(fragment: Project, scaled: Mapping[str, Scale]) -> Project:
    """Moves the ranges of what reads a property as it is, and the values that the scenario starts with."""
    for place, read in enumerate(fragment.inputs):
        plain = re.fullmatch(r"(?:self|target|faction|world)\.(\w+)", read.formula.strip())
        if not plain or plain[1] not in scaled:
            continue
        scale = scaled[plain[1]]
        low, high = sorted((scale.level(read.low), scale.level(read.high)))
        fallback = None if read.fallback is None else scale.level(read.fallback)
        fragment = put(fragment, ("inputs", place), changed(read, low=low, high=high, fallback=fallback))
        for path, part in parts(fragment):
            if getattr(part, "input", None) == read.id:
                ends = {end: scale.level(getattr(part, end)) for end in ("low", "high")}
                fragment = put(fragment, path, changed(part, **ends))
    for path, entity in placements(fragment):
        for name, value in entity.values.items():
            if name in scaled and isinstance(value, float):
                fragment = put(fragment, (*path, "values", name), scaled[name].level(value))
    return fragment


def _filled(fragment: Project, question: NumberQuestion, answer: float) -> Project:
    number = f"{answer * question.factor:.10g}"
    for place, text in question.fills.items():
        path = path_by_ids(fragment, place)
        value = text.replace(BLANK, number) if isinstance(get(fragment, path), str) else float(number)
        try:
            fragment = put(fragment, path, value)
        except ValidationError:
            raise MindbenchError(f"{question.title or question.id} cannot be {answer:g}.") from None
    return fragment


def _with_id(fragment: Project, path: Path, wanted: str, taken: frozenset[str] = frozenset()) -> Project:
    siblings = edits.taken_ids(fragment, path[:-1]) - {get(fragment, path).id}
    return edits.rename(fragment, path, edits.unique_id(wanted, siblings | taken))


def _replaced(fragment: Project, path: Path, own: Item) -> Project:
    """Puts the project's own item in the place of the fragment's, and makes all references follow."""
    for place, other in enumerate(get(fragment, path[:-1])):
        if other.id == own.id and place != path[-1]:
            fragment = _with_id(fragment, (*path[:-1], place), own.id, frozenset([own.id]))
    return put(edits.rename(fragment, path, own.id), path, own)


def _free_id(project: Project, fragment: Project, path: Path, wanted: str) -> Project:
    return _with_id(fragment, path, wanted, frozenset(edits.taken_ids(project, path[:-1])))


def _reworded(fragment: Project, old: str, new: str) -> Project:
    """In the names of inputs, behaviors and considerations: "My health" becomes "My HP"."""
    # A capital that only began the name goes, in mid-sentence. Those of "HP" stay.
    inner = new.lower() if new.istitle() or new == new.capitalize() else new
    for path, part in parts(fragment):
        if isinstance(part, Item) and path[0] in ("inputs", "behaviors"):
            pieces = re.split(rf"(?i)\b{re.escape(old)}\b", part.name)
            if len(pieces) > 1:
                name = inner.join(pieces)
                fragment = put(fragment, (*path, "name"), name[:1].upper() + name[1:])
    return fragment


def _with_stand_in(project: Project, fragment: Project, path: Path, own: Item | New) -> Project:
    item = get(fragment, path)
    name = own.name if isinstance(own, New) else own.label()
    is_renamed = name != item.label()
    if isinstance(own, New):
        fragment = put(fragment, (*path, "name"), name)
        fragment = _free_id(project, fragment, path, edits.slug(name, item.id) if is_renamed else item.id)
    else:
        fragment = _replaced(fragment, path, own)
    if not is_renamed:
        return fragment
    if path[0] == "types":
        fragment = _with_things_named(fragment, get(fragment, path).id, name)
        if isinstance(own, New):
            fragment = put(fragment, (*path, "icon"), None)
    return _reworded(fragment, item.label(), name)


def _with_things_named(fragment: Project, type_id: str, name: str) -> Project:
    for path, entity in placements(fragment):
        if entity.type == type_id:
            fragment = _with_id(put(fragment, (*path, "name"), name), path, type_id)
    return fragment


def _aimed(project: Project, fragment: Project, written_for: str, whom: str) -> Project:
    """Turns `is_enemy(x)` into another stance's test, or into `is_a(x, "sheep")`."""
    kind = None if whom in _TESTS else get(project, place_of(project, "types", whom.partition(".")[2]))
    if kind and find(fragment.types, kind.id) is None:
        fragment = edits.append(fragment, ("types",), kind)

    def test(match: re.Match[str]) -> str:
        return f"is_a({match[1]}, {quoted(kind.id)})" if kind else f"{_TESTS[whom]}({match[1]})"

    for path, part in parts(fragment):
        for name, spec in specs_of(type(part)).items():
            if spec.hint.formula and path[0] != "types":
                text = re.sub(rf"\b{_TESTS[written_for]}\((\w+)\)", test, getattr(part, name))
                if text != getattr(part, name):
                    fragment = put(fragment, (*path, name), text)
    words = (f"of type {kind.label()}", kind.label(), kind.label()) if kind else _WORDS[whom]
    before = fragment.behaviors[0].name
    for old, new in zip(_WORDS[written_for], words, strict=True):
        fragment = _reworded(fragment, old, new)
    if fragment.behaviors[0].name == before:
        fragment = put(fragment, ("behaviors", 0, "name"), f"{before} ({words[1]})")
    return fragment


def _meaning(read: Input) -> object:
    return "".join(read.formula.split()), read.parameters


def _with_own_inputs(project: Project, fragment: Project) -> Project:
    for place, read in enumerate(fragment.inputs):
        own = next((each for each in project.inputs if _meaning(each) == _meaning(read)), None)
        if own and own not in fragment.inputs[:place]:
            fragment = _replaced(fragment, ("inputs", place), own)
        else:
            fragment = _free_id(project, fragment, ("inputs", place), read.id)
    return fragment


def _does_the_same(own: Behavior, foreign: Behavior) -> bool:
    return changed(own, id=foreign.id, name=foreign.name, color=foreign.color, notes=foreign.notes) == foreign


def _with_own_behaviors(project: Project, fragment: Project) -> Project:
    """One that the project has already is shared. A new one gets a free id, a free name and a colour of its own."""
    # A goal comes before its children, and names them, so they are settled first.
    for place in reversed(range(len(fragment.behaviors))):
        path = ("behaviors", place)
        behavior = fragment.behaviors[place]
        own = next((each for each in project.behaviors if _does_the_same(each, behavior)), None)
        if own and own not in fragment.behaviors[place + 1 :]:
            fragment = _replaced(fragment, path, own)
            continue
        names = {each.label() for each in project.behaviors}
        numbered = (f"{behavior.label()} {number}" for number in range(2, len(names) + 3))
        name = next(each for each in (behavior.label(), *numbered) if each not in names)
        colors = {each.color for each in (*project.behaviors, *fragment.behaviors[place + 1 :])}
        color = next((each for each in (behavior.color, *edits.PALETTE) if each not in colors), behavior.color)
        fragment = put(fragment, path, changed(behavior, name=name, color=color))
        fragment = _free_id(project, fragment, path, edits.slug(name, "behavior"))
    return fragment
