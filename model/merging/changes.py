"""What differs between any two projects, in a designer's words, and how to take each difference back."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Literal, TypeAlias

from model.merging import grids
from model.merging.grids import GRID_FIELDS, HEIGHTS, LAYER_FIELDS, Grid, TileCodes
from model.merging.matching import pair_up
from model.merging.mirrors import mirrored_in_both
from model.merging.places import ABSENT, Place, fields_of, name_of
from model.merging.pools import is_pool, listed_again
from model.merging.renames import follow_renames
from model.merging.uses import Uses
from model.merging.words import CURVES, Words, contrasted, listed, mid_sentence
from model.schema import edits
from model.schema.base import Model, Path
from model.schema.curves import Curve
from model.schema.levels import LastImport
from model.schema.paths import changed, get, put
from model.schema.project import Project
from model.schema.scenarios import Terrain
from model.schema.specs import Spec

ChangeKind: TypeAlias = Literal["changed", "added", "removed", "renamed", "reordered", "painted", "resized"]


@dataclass(frozen=True, kw_only=True)
class Change:
    """One difference between an old project and a new one. ABSENT stands for what one of them does not have."""

    kind: ChangeKind
    place: Place
    path: Path
    """Where to see it in the new project."""
    subject: tuple[str, ...]
    """The words for what it is a change to, from the project's list down."""
    detail: str
    old: Any
    new: Any
    reverted: Callable[[], Project] = field(compare=False, repr=False)
    """Gives the new project without this one change. Like any edit, it may raise for a value that cannot be."""

    @property
    def section(self) -> str:
        return self.subject[0] if self.subject else "Project"

    @property
    def text(self) -> str:
        """Such as 'Chase: weight 1 → 1.4'."""
        return f"{' › '.join(self.subject[1:]) or self.section}: {self.detail}"

    @property
    def curves(self) -> tuple[Curve, Curve] | None:
        """The old and the new, if it is a change to a curve."""
        return (self.old, self.new) if isinstance(self.old, CURVES) and isinstance(self.new, CURVES) else None


def changes_between(old: Project, new: Project) -> list[Change]:
    """In the order of the file. A changed id is one change, however many formulas followed it.

    So is a constant, or anything else that is shared or inherited.
    """
    old, former_ids = follow_renames(old, new)
    changes = Comparison(old, new, former_ids).of_fields(old, new, _Spot(Place(), (), ()))
    mirrors = mirrored_in_both(old, new)
    return [each for each in changes if mirrors.isdisjoint(accumulate((step,) for step in each.place.address))]


def edits_text(old: Project, new: Project, before: Model, after: Model, place: Place) -> str:
    """What was done to one part, in a line."""
    texts = []
    for change in Comparison(old, new, {}).of_fields(before, after, _Spot(place, (), ())):
        inside = " › ".join(change.subject[len(place.words) :])
        texts.append(f"{inside}: {change.detail}" if inside else change.detail)
    return listed(texts, "; ")


@dataclass(frozen=True)
class _Spot:
    """A place, with its path in each project."""

    place: Place
    old: Path
    new: Path

    def within(self, step: str, title: str) -> "_Spot":
        return _Spot(self.place.within(step, title), (*self.old, step), (*self.new, step))


class Comparison:
    """Walks two projects side by side. The old one has been given the new one's ids."""

    def __init__(self, old: Project, new: Project, former_ids: Mapping[Path, str]) -> None:
        self._old = old
        self._new = new
        self._former_ids = former_ids
        self._above_renames = {path[:depth] for path in former_ids for depth in range(len(path))}
        self._old_words = Words(old)
        self._new_words = Words(new)
        self._old_uses = Uses(old)

    def of_fields(self, old: Model, new: Model, spot: _Spot) -> Iterator[Change]:
        specs = fields_of(new)
        if isinstance(old, Terrain) and isinstance(new, Terrain):
            specs = [spec for spec in specs if spec.name not in GRID_FIELDS]
            yield from self._of_tiles(old, new, spot)
        for spec in specs:
            inner = spot.within(spec.name, spec.title)
            yield from self._of_value(spec, getattr(old, spec.name), getattr(new, spec.name), inner)

    def _of_value(self, spec: Spec, old: Any, new: Any, spot: _Spot) -> Iterator[Change]:
        if old == new and spot.old not in self._above_renames:
            return
        if isinstance(new, LastImport):
            return
        if isinstance(old, Model) and type(old) is type(new) and not isinstance(old, CURVES):
            yield from self.of_fields(old, new, spot)
        elif spec.shape == "list" and isinstance(old, tuple) and isinstance(new, tuple):
            yield from self._of_list(spec, old, new, spot)
        elif spec.element and isinstance(old, Mapping) and isinstance(new, Mapping):
            for key in sorted({*old, *new}):
                words = self._new_words if key in new else self._old_words
                entry = spot.within(key, words.key(spec, key, spot.place))
                yield from self._of_value(spec.element, old.get(key, ABSENT), new.get(key, ABSENT), entry)
        elif old != new:
            yield self._changed(spec, old, new, spot)

    def _changed(self, spec: Spec, old: Any, new: Any, spot: _Spot) -> Change:
        def reverted() -> Project:
            if old is not ABSENT:
                return put(self._new, spot.new, old)
            entries = get(self._new, spot.new[:-1])
            return put(self._new, spot.new[:-1], {key: entries[key] for key in entries if key != spot.new[-1]})

        before, after = contrasted(spec, spot.place, (self._old_words, old), (self._new_words, new))
        return Change(
            kind="changed",
            place=spot.place,
            path=spot.new[:-1] if new is ABSENT else spot.new,
            subject=spot.place.words[:-1],
            detail=f"{mid_sentence(spot.place.words[-1])} {before} → {after}",
            old=old,
            new=new,
            reverted=reverted,
        )

    def _of_list(self, spec: Spec, old: tuple[Any, ...], new: tuple[Any, ...], spot: _Spot) -> Iterator[Change]:
        assert spec.element
        pairs = pair_up(spec, old, new)
        for position, member in enumerate(new):
            if position not in pairs:
                yield self._added(spec.element, member, position, spot)
                continue
            was = pairs[position]
            inner = _Spot(spot.place.member(member, position), (*spot.old, was), (*spot.new, position))
            if inner.old in self._former_ids:
                yield self._renamed(member, inner)
            yield from self._of_value(spec.element, old[was], member, inner)
        now_at = {was: position for position, was in pairs.items()}
        index = 0
        for was, member in enumerate(old):
            if was in now_at:
                index = now_at[was] + 1
            else:
                yield self._removed(spec, member, was, index, spot)
        if list(pairs.values()) != sorted(pairs.values()):
            yield self._reordered(spec.element, new, pairs, spot)

    def _added(self, element: Spec, member: object, position: int, spot: _Spot) -> Change:
        return Change(
            kind="added",
            place=spot.place.member(member, position),
            path=(*spot.new, position),
            subject=spot.place.words,
            detail=f"added {self._new_words.value(element, member, spot.place)}",
            old=ABSENT,
            new=member,
            reverted=lambda: edits.remove(self._new, (*spot.new, position)),
        )

    def _removed(self, spec: Spec, member: object, was: int, index: int, spot: _Spot) -> Change:
        def reverted() -> Project:
            members = get(self._new, spot.new)
            project = put(self._new, spot.new, (*members[:index], member, *members[index:]))
            if is_pool(spec):
                return listed_again(project, self._old, self._old_uses.of(spot.old, str(name_of(member))))
            return project

        assert spec.element
        return Change(
            kind="removed",
            place=spot.place.member(member, was),
            path=spot.new,
            subject=spot.place.words,
            detail=f"removed {self._old_words.value(spec.element, member, spot.place)}",
            old=member,
            new=ABSENT,
            reverted=reverted,
        )

    def _renamed(self, member: object, spot: _Spot) -> Change:
        former = self._former_ids[spot.old]
        is_option = isinstance(member, str)
        return Change(
            kind="renamed",
            place=spot.place,
            path=spot.new if is_option else (*spot.new, "id"),
            subject=spot.place.words[:-1] if is_option else spot.place.words,
            detail=f"“{former}” → “{member}”" if is_option else f"id {former} → {name_of(member)}",
            old=former,
            new=name_of(member),
            reverted=lambda: edits.rename(self._new, spot.new, former),
        )

    def _reordered(self, element: Spec, new: tuple[Any, ...], pairs: dict[int, int], spot: _Spot) -> Change:
        as_before = dict(zip(pairs, sorted(pairs, key=pairs.__getitem__), strict=True))
        old = tuple(new[as_before.get(position, position)] for position in range(len(new)))
        moved = [position for position, source in as_before.items() if position != source]
        before, after = (
            listed([self._new_words.value(element, members[position], spot.place) for position in moved])
            for members in (old, new)
        )
        return Change(
            kind="reordered",
            place=spot.place,
            path=spot.new,
            subject=spot.place.words,
            detail=f"order {before} → {after}",
            old=old,
            new=new,
            reverted=lambda: put(self._new, spot.new, old),
        )

    def _of_tiles(self, old: Terrain, new: Terrain, spot: _Spot) -> Iterator[Change]:
        def reverting(grid: Grid) -> Callable[[], Project]:
            return lambda: put(self._new, spot.new, changed(new, **codes.fields(grid)))

        codes = TileCodes(old, new)
        old_grid = codes.grid(old)
        new_grid = codes.grid(new)
        old_shape = grids.shape_of(old_grid)
        new_shape = grids.shape_of(new_grid)
        if old_shape != new_shape:
            yield Change(
                kind="resized",
                place=spot.place,
                path=spot.new,
                subject=spot.place.words,
                detail=f"size {grids.size_text(old_shape)} → {grids.size_text(new_shape)}",
                old=old_shape[::-1],
                new=new_shape[::-1],
                reverted=reverting(grids.laid_over(new_grid, old_grid)),
            )
        old_grid = grids.fitted(old_grid, new_shape)
        for layer, name in enumerate(LAYER_FIELDS):
            tiles = old_grid[layer] != new_grid[layer]
            if not tiles.any():
                continue
            unpainted = new_grid.copy()
            unpainted[layer] = old_grid[layer]
            before = codes.text(old_grid, layer, tiles, self._old_words)
            after = codes.text(new_grid, layer, tiles, self._new_words)
            area = f"the height of {grids.area_text(tiles)}" if layer == HEIGHTS else grids.area_text(tiles)
            yield Change(
                kind="painted",
                place=spot.place.within(name, name.capitalize()),
                path=spot.new,
                subject=spot.place.words,
                detail=f"{area}, {before} → {after}",
                old=getattr(old, name),
                new=getattr(new, name),
                reverted=reverting(unpainted),
            )
