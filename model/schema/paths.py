"""Reading and replacing the part of a project that a path leads to, and naming that place for people."""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from model.schema.archetypes import Archetype
from model.schema.base import Item, Model, Path
from model.schema.overrides import BehaviorOverride, ConsiderationOverride
from model.schema.project import Project
from model.schema.reuse.variants import behaviors_for
from model.schema.specs import specs_of

RootT = TypeVar("RootT")


def get(root: object, path: Path) -> Any:
    """Raises LookupError if the path leads nowhere.

    After an archetype, 'behaviors' leads to the project's behaviors as that one has them. `put` does not go there.
    """
    found: Any = root
    for step in path:
        if type(found) is tuple and type(step) is int:
            found = found[step]
        # The fields are all that a model holds, and this is far faster than asking its class for them.
        elif Model in type(found).__mro__ and step in vars(found):
            found = getattr(found, str(step))
        elif isinstance(found, Mapping if isinstance(step, str) else tuple):
            found = cast(Any, found)[step]
        elif step == "behaviors" and isinstance(found, Archetype) and isinstance(root, Project):
            found = behaviors_for(root, found.id)
        else:
            raise LookupError(path)
    return found


def exists(root: object, path: Path) -> bool:
    try:
        get(root, path)
    except LookupError:
        return False
    return True


def changed(model: RootT, **fields: object) -> RootT:
    """A validated copy of a model with some fields replaced."""
    copy = type(model)(**{**vars(model), **fields})
    if isinstance(copy, Project):
        # Validation builds every list anew, and what is cached by a list's identity would be lost.
        vars(copy).update((name, kept) for name, kept in vars(model).items() if name not in fields)
    return copy


def put(root: RootT, path: Path, value: Any) -> RootT:
    """A copy with one part replaced, sharing all the rest. Raises pydantic's ValidationError for a bad value."""
    result: Any = value
    if path:
        step = path[0]
        rest = path[1:]
        inner = put(get(root, (step,)), rest, value) if rest else value
        if isinstance(root, Model):
            result = changed(root, **{str(step): inner})
        elif isinstance(root, Mapping):
            result = {**root, step: inner}
        elif isinstance(root, tuple) and isinstance(step, int):
            result = (*root[:step], inner, *root[step + 1 :])
        else:
            raise LookupError(path)
    copy: RootT = result
    return copy


def put_parts(root: RootT, values: Mapping[Path, Any]) -> RootT:
    """Like `put` for many places, but it copies each holder once. A path goes before those that lead into it."""
    if not values:
        return root
    result: Any = values.get((), root)
    by_step: dict[str | int, dict[Path, Any]] = {}
    for path, value in values.items():
        if path:
            by_step.setdefault(path[0], {})[path[1:]] = value
    inner = {step: put_parts(get(result, (step,)), rest) for step, rest in by_step.items()}
    if inner and isinstance(result, Model):
        result = changed(result, **{str(step): value for step, value in inner.items()})
    elif inner and isinstance(result, Mapping):
        result = {**result, **inner}
    elif inner:
        result = tuple(inner.get(place, member) for place, member in enumerate(result))
    copy: RootT = result
    return copy


def path_text(root: Model, path: Path) -> str:
    """The path as scripts see it, with ids in place of positions: behaviors.chase.steps.0.place."""
    words = []
    for depth, step in enumerate(path, 1):
        part = get(root, path[:depth]) if isinstance(step, int) else None
        words.append(getattr(part, "id", None) or str(step))
    return ".".join(words)


def place_text(root: Model, path: Path) -> str:
    """The path as a designer sees it: Chase › Step 1 › Where."""
    words: list[str] = []
    for depth, step in enumerate(path):
        holder = get(root, path[:depth])
        if isinstance(step, int):
            part = holder[step]
            listed_as = words.pop()
            is_named = isinstance(part, Item | BehaviorOverride | ConsiderationOverride)
            words.append(part.label() if is_named else f"{listed_as} {step + 1}")
        elif step == "behaviors" and isinstance(holder, Archetype):
            words.append("Behaviors")
        elif isinstance(holder, Model) and (spec := specs_of(type(holder)).get(step)):
            # A group and its main field may have one title, as a cooldown and its length do.
            is_echo = depth == len(path) - 1 and words[-1:] == [spec.title] and isinstance(path[depth - 1], str)
            words += [] if is_echo else [spec.title]
        else:
            words.append(step.capitalize() if isinstance(holder, Model) else step)
    return " › ".join(words)
