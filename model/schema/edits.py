"""Edits that touch more than one place. Each takes a project and returns a new one."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, dropwhile
from typing import Any

from model.errors import MindbenchError
from model.formula.syntax import quoted
from model.schema.base import Item, Model, Path
from model.schema.constants import NOT_FOR_CONSTANTS
from model.schema.effects import Signal, Spawn
from model.schema.metrics import key_after_rename
from model.schema.outcomes import Outcome
from model.schema.paths import RootT, changed, get, path_text, put
from model.schema.project import BUILT_IN, Project
from model.schema.properties import BUILT_IN_FIELDS, RouteProperty
from model.schema.references import Reference, choices_in, references, remembered_references
from model.schema.scenarios import Placement
from model.schema.specs import specs_of
from model.schema.steps import Patrol

PALETTE = ("#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#ee7733", "#009988", "#8866dd", "#999999")
"""Mostly Paul Tol's schemes, which stay apart for colour-blind eyes."""


def slug(name: str, fallback: str = "item") -> str:
    """A readable id for a name. Latin letters lose their accents; other scripts are kept."""
    letters = (unicodedata.normalize("NFD", letter) for letter in unicodedata.normalize("NFC", name.lower()))
    plain = unicodedata.normalize("NFC", "".join(letter[0] if letter[0].isascii() else letter for letter in letters))
    spaced = "".join(each if unicodedata.category(each)[0] in "LNM" else " " for each in plain.replace("'", ""))
    words = "".join(dropwhile(lambda each: not each.isalnum(), spaced)).split()
    text = "_".join(words)[:48].strip("_")
    return f"{fallback}_{text}" if text[:1].isdecimal() else text or fallback


def unique_id(wanted: str, taken: Iterable[str]) -> str:
    used = set(taken)
    if wanted not in used:
        return wanted
    stem = re.sub(r"_\d+$", "", wanted)
    return next(candidate for number in range(2, len(used) + 3) if (candidate := f"{stem}_{number}") not in used)


def taken_ids(project: Project, pool: Path) -> set[str]:
    taken = set(choices_in(project, pool))
    if pool == ("properties",):
        taken |= {*BUILT_IN_FIELDS, "x", "y"}
    # A formula reads constants and parameters alike by their bare names, so one would hide the other.
    if pool == ("constants",):
        taken |= NOT_FOR_CONSTANTS
        taken.update(each.id for item in project.inputs for each in item.parameters)
        taken.update(each.id for item in project.handlers for each in item.parameters)
    if pool[0] in ("inputs", "handlers") and pool[-1] == "parameters":
        taken.update(each.id for each in project.constants)
    return taken


def new_part(project: Project, pool: Path, part_class: type[Model], **fields: Any) -> Model:
    """A part that is ready to be added to a list, with a free id and the next colour."""
    if "id" in part_class.model_fields:
        noun = {"properties": "property", "detectors": "detector"}.get(str(pool[-1]), part_class.noun.lower())
        if issubclass(part_class, Item):
            fields.setdefault("name", f"New {noun}")
        fields["id"] = unique_id(
            slug(fields.get("id") or fields.get("name", noun), slug(noun)), taken_ids(project, pool)
        )
    if pool in (("behaviors",), ("factions",)):
        fields.setdefault("color", PALETTE[len(get(project, pool)) % len(PALETTE)])
    return part_class(**fields)


def add_new(project: Project, pool: Path, part_class: type[Model]) -> Project:
    """Adds a part to a list, with whatever it needs in order to work where it is."""
    fields: dict[str, Any] = {}
    if part_class is Patrol:
        if not any(isinstance(item, RouteProperty) and item.owner == "entity" for item in project.properties):
            project = append(
                project,
                ("properties",),
                new_part(project, ("properties",), RouteProperty, name="Patrol route", visible=False),
            )
        route = next(item for item in project.properties if isinstance(item, RouteProperty) and item.owner == "entity")
        fields["route"] = f"self.{route.id}"
    if issubclass(part_class, Signal | Spawn) and pool[0] == "scenarios" and get(project, pool[:-1]).actor is None:
        fields["place"] = "point(5, 5)"
    return append(project, pool, new_part(project, pool, part_class, **fields))


def add_last_side_standing(project: Project, scenario: Path) -> Project:
    pool = (*scenario, "outcomes")
    return append(project, pool, new_part(project, pool, Outcome, name="Last side standing", on="last_side_standing"))


def append(project: Project, pool: Path, part: object) -> Project:
    return put(project, pool, (*get(project, pool), part))


def move(project: Project, pool: Path, source: int, destination: int) -> Project:
    members = list(get(project, pool))
    members.insert(destination, members.pop(source))
    return put(project, pool, tuple(members))


def duplicate(project: Project, path: Path) -> Project:
    """Puts a copy straight after the original."""
    pool = path[:-1]
    place = int(path[-1])
    part = get(project, path)
    if hasattr(part, "id"):
        part = changed(part, id=unique_id(part.id, taken_ids(project, pool)))
    if isinstance(part, Item):
        part = changed(part, name=f"{part.label()} copy")
    if isinstance(part, Placement):
        part = changed(part, position=(part.position[0] + 1, part.position[1]))
    members = get(project, pool)
    return put(project, pool, (*members[: place + 1], part, *members[place + 1 :]))


def converted(part: Model, part_class: type[Model]) -> Model:
    """A part as another kind, keeping the fields that the two kinds share and that the designer had changed."""
    old = specs_of(type(part))
    new = specs_of(part_class)
    shared = [
        name for name in old if name in new and (old[name].shape, old[name].hint) == (new[name].shape, new[name].hint)
    ]
    kept = {name: getattr(part, name) for name in shared if getattr(part, name) != old[name].default}
    return part_class(**{name: value for name, value in kept.items() if value in (new[name].choices or (value,))})


def _name_at(project: Project, path: Path) -> str | None:
    part = get(project, path)
    return part if isinstance(part, str) else getattr(part, "id", None)


def usages(project: Project, *paths: Path) -> list[Reference]:
    """The places outside some items, options or parameters that name them."""
    named = {(path[:-1], _name_at(project, path)) for path in paths}
    found = (use for use in references(project) if (use.pool, use.name) in named)
    return [use for use in found if not any(use.path[: len(path)] == path for path in paths)]


def listings(project: Project, *paths: Path) -> list[Reference]:
    """The uses of some items that are members of lists or entries of maps, and so go when the items do."""
    return [
        use
        for use in usages(project, *paths)
        if use.held_as != "formula"
        and "legend" not in use.path
        and isinstance(get(project, use.path[:-1]), tuple | Mapping)
    ]


def _is_listed_twice(project: Project, path: Path) -> bool:
    names = [_name_at(project, (*path[:-1], place)) for place in range(len(get(project, path[:-1])))]
    return names.count(_name_at(project, path)) > 1


def is_built_in(project: Project, path: Path) -> bool:
    built_in = BUILT_IN.get(str(path[0]), ()) if len(path) == 2 else ()
    return any(item.id == _name_at(project, path) for item in built_in)


def remove(project: Project, path: Path) -> Project:
    """Deletes a member of a list, and takes it out of the lists and maps that name it.

    Formulas and single fields are left naming it, so that Problems shows each choice that must be made again.
    """
    part = get(project, path)
    is_named = hasattr(part, "id") or path[-2] == "options"
    if is_named and not is_built_in(project, path) and not _is_listed_twice(project, path):
        for use in reversed(listings(project, path)):
            project = _without(project, use.path)
        project = _unlinked(project, path)
    return _without(project, path)


def _unlinked(project: Project, path: Path) -> Project:
    """Uses of a shared consideration become copies, and overrides go with what they override."""
    is_overridden = path[0] == "behaviors" and any(each.overrides for each in project.archetypes)
    if not (is_overridden or path[0] == "shared_considerations"):
        return project
    for use in reversed(usages(project, path)):
        if use.path[-1] == "shared":
            project = put(project, use.path, None)
        elif use.path[2] == "overrides":
            project = _without(project, use.path[:-1])
    return project


def _without(project: Project, path: Path) -> Project:
    holder = get(project, path[:-1])
    unwanted = path[-1]
    if isinstance(holder, tuple):
        return put(project, path[:-1], tuple(member for place, member in enumerate(holder) if place != unwanted))
    return put(project, path[:-1], {key: value for key, value in holder.items() if key != unwanted})


def rename(project: Project, path: Path, new: str) -> Project:
    """Changes the id of the item or parameter at a path, or the text of an option, and every reference to it."""
    old = _name_at(project, path)
    part = get(project, path)
    if not isinstance(part, str):
        new = changed(part, id=new).id
    if new == old:
        return project
    if new in taken_ids(project, path[:-1]):
        raise MindbenchError(f"'{new}' is already in use.")
    if is_built_in(project, path):
        raise MindbenchError(f"'{old}' is built in, so its id cannot change.")
    everywhere = chain(references(project), remembered_references(project))
    uses = [use for use in everywhere if use.name == old and use.pool == path[:-1]]
    if _is_listed_twice(project, path):
        uses = []
    # From right to left, so that each change leaves the spans before it true.
    project = _all_rewritten(project, sorted(uses, key=lambda use: use.span, reverse=True), new)
    renamed = put(project, path if isinstance(part, str) else (*path, "id"), new)
    renamed = _with_metric_keys_following(renamed, path, old, new)
    return _with_number_paths_following(renamed, f"{path_text(project, path)}.", f"{path_text(renamed, path)}.")


def _with_metric_keys_following(project: Project, path: Path, old: str | None, new: str) -> Project:
    for index, scenario in enumerate(project.scenarios):
        if path[:-2] in ((), ("scenarios", index)):
            goals = (("balance", "goals", place, "metric") for place in range(len(scenario.balance.goals)))
            for inner in (("sweep", "stop_metric"), *goals):
                key = key_after_rename(get(scenario, inner), str(path[-2]), old, new)
                if key != get(scenario, inner):
                    project = put(project, ("scenarios", index, *inner), key)
    return project


def start_of_number_path(text: str, item: str) -> str:
    """As far as an item such as 'behaviors.shoot.', if the number is in it, even as some archetype has it."""
    match = re.match(rf"(archetypes\.[^.]+\.(?=behaviors\.))?{re.escape(item)}", text)
    return match[0] if match else ""


def _with_number_paths_following(project: Project, old: str, new: str) -> Project:
    for index, scenario in enumerate(project.scenarios):
        for pool in (("sweep", "variations"), ("balance", "ranges")):
            for place, varied in enumerate(get(scenario, pool)):
                if start := start_of_number_path(varied.path, old):
                    path = ("scenarios", index, *pool, place, "path")
                    project = put(project, path, start.removesuffix(old) + new + varied.path.removeprefix(start))
    return project


def _all_rewritten(root: RootT, uses: list[Reference], new: str) -> RootT:
    """Each list is made anew only once, since a level can bring thousands of entities of one type."""
    by_member: dict[Path, dict[int, list[Reference]]] = {}
    for use in uses:
        depth = next((depth for depth, step in enumerate(use.path[:-1]) if isinstance(step, int)), None)
        if depth is None:
            root = _rewritten(root, use, new)
        else:
            members = by_member.setdefault(use.path[:depth], {})
            members.setdefault(int(use.path[depth]), []).append(replace(use, path=use.path[depth + 1 :]))
    for pool, inner in by_member.items():
        listed = enumerate(get(root, pool))
        root = put(root, pool, tuple(_all_rewritten(each, inner.get(place, []), new) for place, each in listed))
    return root


def _rewritten(root: RootT, use: Reference, new: str) -> RootT:
    if use.held_as == "key":
        entries = get(root, use.path[:-1])
        return put(root, use.path[:-1], {new if key == use.name else key: value for key, value in entries.items()})
    if use.held_as == "formula":
        text = get(root, use.path)
        (start, end) = use.span
        new = text[:start] + (quoted(new) if text[start] in "\"'" else new) + text[end:]
    return put(root, use.path, new)


def retitle(project: Project, path: Path, name: str) -> Project:
    """Sets an item's name. An id that nobody has chosen yet follows it."""
    item: Item = get(project, path)
    project = put(project, (*path, "name"), name)
    if item.name.startswith("New ") and re.fullmatch(rf"{slug(item.name)}(_\d+)?", item.id):
        others = taken_ids(project, path[:-1]) - {item.id}
        project = rename(project, path, unique_id(slug(name, item.id), others))
    return project
