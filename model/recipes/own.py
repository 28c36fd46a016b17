"""Making a recipe of a behavior that a designer has authored."""

from collections.abc import Sequence

from model.recipes.matching import vital_properties
from model.recipes.recipe import BLANK, NumberQuestion, Question, Recipe, WhomQuestion
from model.schema import edits
from model.schema.base import FAR, Model, Path
from model.schema.effects import AddToProperty, SetProperty
from model.schema.numbers import number_paths
from model.schema.paths import get, path_text, place_text, put
from model.schema.project import Project, find
from model.schema.properties import NumberProperty
from model.schema.specs import parts, specs_of
from model.schema.steps import MoveThing
from model.schema.transplant import excerpt

OWN_GROUP = "My recipes"
_BEHAVIOR: Path = ("behaviors", 0)


def fragment_of(project: Project, behavior: Path) -> Project:
    """The behavior, as the first, with all that it needs."""
    fragment, (path,) = excerpt(project, [behavior])
    return edits.move(fragment, ("behaviors",), int(path[1]), 0)


def askable_numbers(fragment: Project) -> list[Path]:
    """Those of the behavior that say how much, how far or how long. A curve's shape is no matter for a question."""
    found = []
    for path in number_paths(fragment):
        if path[:2] != _BEHAVIOR or "curve" in path or not isinstance(get(fragment, path), float | str):
            continue
        holder = get(fragment, path[:-1])
        spec = specs_of(type(holder)).get(str(path[-1])) if isinstance(holder, Model) else None
        if getattr(holder, "shared", None) or path[-1] in getattr(holder, "ties", ()):
            # It would follow its definition or its constant, whatever the answer.
            continue
        is_chosen = spec is not None and get(fragment, path) != spec.default
        if is_chosen or path[2:] == ("weight",):
            found.append(path)
    return found


def question_title(fragment: Project, path: Path) -> str:
    """Like "Wait: For" and "Is close: To"."""
    holder = get(fragment, path[:-1])
    title = place_text(fragment, path).rpartition(" › ")[2]
    changed = find(fragment.properties, getattr(holder, "property", None))
    if changed:
        return f"{changed.label()}: {title}"
    owner = getattr(holder, "name", "") or holder.noun
    return f"{owner}: {title}" if owner and len(path) > 3 else title


def is_aimed_at_enemies(fragment: Project) -> bool:
    return any("is_enemy(target)" in read.formula for read in fragment.inputs)


def recipe_of(project: Project, behavior: Path, name: str, about: str, asked: Sequence[Path] = ()) -> Recipe:
    """`asked` has paths into its fragment. One that is aimed at enemies also asks whom."""
    fragment = put(fragment_of(project, behavior), (*_BEHAVIOR, "name"), name)
    questions: list[Question] = [WhomQuestion(title="Aimed at")] if is_aimed_at_enemies(fragment) else []
    questions += [_question(fragment, path, f"number_{place}") for place, path in enumerate(asked, 1)]
    inner = [part for _path, part in parts(fragment.behaviors[0])]
    lowered = [part.property for part in inner if isinstance(part, AddToProperty) and part.whom() != "self"]
    vital = (each for each in vital_properties(project) if each in lowered)
    carries = any(isinstance(part, MoveThing) and part.destination == "self" for part in inner)
    return Recipe(
        name=name,
        about=about,
        group=OWN_GROUP,
        icon="star-outline",
        questions=tuple(questions),
        death_at_zero=next((each for each in vital if _is_a_number(fragment, each)), None),
        needs=("inventory",) if carries else (),
        project=fragment,
    )


def _is_a_number(fragment: Project, name: str | None) -> bool:
    return isinstance(find(fragment.properties, name), NumberProperty)


def _question(fragment: Project, path: Path, question_id: str) -> NumberQuestion:
    holder = get(fragment, path[:-1])
    spec = specs_of(type(holder))[str(path[-1])]
    value = get(fragment, path)
    is_taken_away = isinstance(value, str) and float(value) < 0
    changed = getattr(holder, "property", None) if path[-1] in ("amount", "value") else None
    changed = changed if _is_a_number(fragment, changed) else None
    return NumberQuestion(
        id=question_id,
        title=question_title(fragment, path),
        about="How much it takes away." if is_taken_away else spec.description,
        unit=spec.hint.unit,
        default=-float(value) if is_taken_away else float(value),
        low=0 if is_taken_away else -FAR,
        high=FAR,
        amount_of=None if isinstance(holder, SetProperty) else changed,
        level_of=changed if isinstance(holder, SetProperty) else None,
        fills={path_text(fragment, path): f"-{BLANK}" if is_taken_away else BLANK},
    )
