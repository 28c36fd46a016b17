"""Merging values that are tied, shared or inherited. They are merged where they are set, and nowhere else."""

from collections.abc import Iterator
from typing import Any

from model.merging.conflicts import Conflict, Ledger, Side, Versions
from model.merging.places import Place, address_of, locate
from model.merging.words import Words
from model.schema.base import Path
from model.schema.paths import get, put, put_parts
from model.schema.project import Project
from model.schema.reuse.resolving import SHARED_FIELDS, resolved, shared_uses, uses_reuse
from model.schema.reuse.sharing import detach
from model.schema.reuse.sources import source_of, source_text
from model.schema.reuse.ties import all_ties
from model.schema.reuse.values import set_values
from model.schema.reuse.variants import is_own, parent_of, parents_first, settings_of
from model.schema.specs import specs_of


def _mirror_paths(project: Project) -> Iterator[Path]:
    yield from (each.path for each in all_ties(project) if each.value is not None)
    for path, _use, _place in shared_uses(project):
        yield from ((*path, name) for name in SHARED_FIELDS)
    for index in parents_first(project):
        variant = project.archetypes[index]
        for setting, _own, _inherited in settings_of(variant, parent_of(project, index) or variant):
            if not is_own(variant, setting):
                yield ("archetypes", index, *setting.split("."))


def _mirrors(project: Project) -> dict[Path, Path]:
    """The path of each, by its address."""
    return {address_of(project, path): path for path in _mirror_paths(project)}


def mirrored_in_both(old: Project, new: Project) -> set[Path]:
    """The addresses of values that differ between two projects only if their homes do."""
    return set(_mirrors(old).keys() & _mirrors(new).keys()) if uses_reuse(old) else set()


def with_mirrors_as_in_base(versions: Versions) -> Versions:
    """A mirror that followed its home is no edit, and must not be a second conflict."""
    base = versions.base
    if not uses_reuse(base):
        return versions
    old = {address: get(base, path) for address, path in _mirrors(base).items()}

    def as_in_base(side: Project) -> Project:
        followed = {path: old[address] for address, path in _mirrors(side).items() if address in old}
        return put_parts(side, {path: value for path, value in followed.items() if get(side, path) != value})

    return Versions(base, as_in_base(versions.ours), as_in_base(versions.theirs))


def with_mirrors_settled(merged: Project, versions: Versions, ledger: Ledger) -> Project:
    """Resolves a merged project. Where one side linked a value that the other changed, that is a conflict."""
    if not uses_reuse(merged):
        return merged
    merged = resolved(merged)
    sides: tuple[tuple[Side, Side], ...] = (("ours", "theirs"), ("theirs", "ours"))
    for editor, linker in sides:
        side: Project = getattr(versions, editor)
        linked_there = _mirrors(side)
        for address, path in _mirrors(merged).items():
            if address in linked_there:
                continue
            there = locate(side, address)
            in_base = locate(versions.base, address)
            if there is None or in_base is None:
                continue
            value = get(side, there)
            old = get(versions.base, in_base)
            if value in (old, get(merged, path)):
                continue
            if ledger.settle(_conflict(merged, path, old, value, editor, linker)) == editor:
                merged = _with_own_value(merged, path, value)
    return merged


def _conflict(merged: Project, path: Path, old: Any, value: Any, editor: Side, linker: Side) -> Conflict:
    place = Place()
    for depth, step in enumerate(path):
        holder = get(merged, path[:depth])
        if isinstance(step, int):
            place = place.member(holder[step], step)
        else:
            place = place.within(step, specs_of(type(holder))[step].title)
    spec = specs_of(type(get(merged, path[:-1])))[str(path[-1])]
    words = Words(merged)
    values = {editor: value, linker: get(merged, path)}
    texts = {
        editor: f"{words.value(spec, value, place)}, set here",
        linker: f"{words.value(spec, values[linker], place)}. {source_text(merged, path)}".removesuffix(". "),
    }
    return Conflict(
        kind="value",
        place=place,
        spot="link",
        cause="One side changed it, and the other made it follow a value that is set elsewhere.",
        base=old,
        ours=values["ours"],
        theirs=values["theirs"],
        base_text=words.value(spec, old, place),
        options={"ours": texts["ours"], "theirs": texts["theirs"]},
        kept="ours",
    )


def _with_own_value(project: Project, path: Path, value: Any) -> Project:
    if source_of(project, path).shared:
        return put(detach(project, path[:4]), path, value)
    return set_values(project, {path: value}, tied="untie")
