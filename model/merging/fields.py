"""Merging field by field, once all three versions use the same ids for the same things."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from model.merging import order
from model.merging.changes import edits_text
from model.merging.conflicts import Choice, Conflict, Ledger, Versions
from model.merging.grids import GRID_FIELDS
from model.merging.matching import is_keyed, key_of, numbered, pair_up
from model.merging.order import Token
from model.merging.places import ABSENT, Place, fields_of, name_of
from model.merging.terrain import merged_tiles
from model.merging.words import CURVES, Words, contrasted, listed
from model.schema.base import Hint, Model
from model.schema.levels import LastImport
from model.schema.overrides import BehaviorOverride, ConsiderationOverride
from model.schema.paths import changed
from model.schema.project import Project
from model.schema.scenarios import Terrain
from model.schema.specs import Spec

_PROJECT = Spec(name="", title="Project", description="", hint=Hint(), default=None, shape="model")


class FieldMerge:
    """Walks three versions side by side, led by the schema. What only one side changed is taken from that side."""

    def __init__(self, versions: Versions, ledger: Ledger) -> None:
        self._versions = versions
        self._ledger = ledger
        self._words = tuple(map(Words, versions))

    def project(self, has_base: bool) -> Project:
        base, ours, theirs = self._versions
        merged: Project = self._value(_PROJECT, base if has_base else ABSENT, ours, theirs, Place())
        # No designer sees this line of the file, so it is never a conflict.
        if ours.schema_address == base.schema_address:
            merged = changed(merged, schema_address=theirs.schema_address)
        return merged

    def _value(self, spec: Spec, base: Any, ours: Any, theirs: Any, place: Place) -> Any:
        if theirs in (base, ours):
            return ours
        if ours == base:
            return theirs
        if isinstance(ours, Model) and type(ours) is type(theirs):
            return self._model(spec, base, ours, theirs, place)
        if spec.shape == "list" and isinstance(ours, tuple) and isinstance(theirs, tuple):
            return self._list(spec, base if isinstance(base, tuple) else (), ours, theirs, place)
        if spec.shape == "map" and isinstance(ours, Mapping) and isinstance(theirs, Mapping):
            return self._map(spec, base if isinstance(base, Mapping) else {}, ours, theirs, place)
        if isinstance(base, Model) and not (isinstance(ours, Model) and isinstance(theirs, Model)):
            return self._deleted_or_edited(spec, base, ours, theirs, place)
        return self._either(spec, base, ours, theirs, place, "Both changed it.")

    def _model(self, spec: Spec, base: Any, ours: Any, theirs: Any, place: Place) -> Any:
        conflicts = self._ledger.conflicts
        earlier = len(conflicts)
        # What an override leaves empty is no edit, so two that were both added differ only in what both set.
        if base is ABSENT and isinstance(ours, BehaviorOverride | ConsiderationOverride):
            base = type(ours)()
        old = vars(base) if isinstance(base, Model) else {}
        fields = {}
        if isinstance(ours, Terrain):
            old_terrain = base if isinstance(base, Terrain) else None
            fields = merged_tiles(old_terrain, ours, theirs, place, self._ledger, self._words)
        for field in fields_of(ours):
            if not (isinstance(ours, Terrain) and field.name in GRID_FIELDS):
                values = (old.get(field.name, ABSENT), getattr(ours, field.name), getattr(theirs, field.name))
                fields[field.name] = self._value(field, *values, place.within(field.name, field.title))
        if isinstance(ours, LastImport):
            # No designer sees this record. Where two imports disagree, the scenario itself has the conflict.
            del conflicts[earlier:]
        if isinstance(ours, CURVES):
            conflicts[earlier:] = [replace(conflict, curves=(ours, theirs)) for conflict in conflicts[earlier:]]
        try:
            return changed(ours, **fields)
        except ValidationError:
            del conflicts[earlier:]
            return self._either(spec, base, ours, theirs, place, "Both changed it, in ways that do not fit together.")

    def _map(
        self, spec: Spec, base: Mapping[str, Any], ours: Mapping[str, Any], theirs: Mapping[str, Any], place: Place
    ) -> dict[str, Any]:
        assert spec.element
        merged = {}
        for key in sorted({*ours, *theirs}):
            words = self._words[1] if key in ours else self._words[2]
            values = (base.get(key, ABSENT), ours.get(key, ABSENT), theirs.get(key, ABSENT))
            merged[key] = self._value(spec.element, *values, place.within(key, words.key(spec, key, place)))
        return {key: value for key, value in merged.items() if value is not ABSENT}

    def _either(self, spec: Spec, base: Any, ours: Any, theirs: Any, place: Place, cause: str) -> Any:
        texts = contrasted(spec, place, *zip(self._words, (base, ours, theirs), strict=True))
        values: dict[Choice, Any] = {"ours": ours, "theirs": theirs}
        options: dict[Choice, str] = {"ours": texts[1], "theirs": texts[2]}
        if isinstance(ours, Model) and isinstance(theirs, Model):
            options = {"ours": self._words[1].in_full(ours, place), "theirs": self._words[2].in_full(theirs, place)}
        if spec.hint.editor == "notes" and ours and theirs:
            values["both"] = f"{ours}\n\n{theirs}"
            options["both"] = "mine, and then theirs"
        conflict = Conflict(
            kind="value",
            place=place,
            cause=cause,
            base=base,
            ours=ours,
            theirs=theirs,
            base_text="" if base is ABSENT else texts[0],
            options=options,
            kept="theirs" if ours is ABSENT else "ours",
            curves=(ours, theirs) if isinstance(ours, CURVES) and isinstance(theirs, CURVES) else None,
        )
        return values[self._ledger.settle(conflict)]

    def _deleted_or_edited(self, spec: Spec, base: Model, ours: Any, theirs: Any, place: Place) -> Any:
        """For a part with no id. One with an id is seen to beforehand, along with what names it."""
        is_ours_edited = isinstance(ours, Model)
        edited = ours if is_ours_edited else theirs
        version = self._versions.ours if is_ours_edited else self._versions.theirs
        if type(edited) is type(base):
            kept = f"keep it, with {edits_text(self._versions.base, version, base, edited, place)}"
        else:
            kept = f"keep it, as {Words(version).part(edited, place)}"
        conflict = Conflict(
            kind="deleted",
            place=place,
            cause="One side deleted it, and the other changed it.",
            base=base,
            ours=ours,
            theirs=theirs,
            base_text=self._words[0].value(spec, base, place),
            options={"ours": kept, "theirs": "delete it"} if is_ours_edited else {"ours": "delete it", "theirs": kept},
            kept="ours" if is_ours_edited else "theirs",
        )
        return ours if self._ledger.settle(conflict) == "ours" else theirs

    def _list(
        self, spec: Spec, base: tuple[Any, ...], ours: tuple[Any, ...], theirs: tuple[Any, ...], place: Place
    ) -> tuple[Any, ...]:
        assert spec.element
        old = {("", position): member for position, member in enumerate(base)}
        our_members, their_members = _by_token(spec, base, ours, theirs)
        merged = {}
        for position, (token, member) in enumerate({**old, **their_members, **our_members}.items()):
            values = (old.get(token, ABSENT), our_members.get(token, ABSENT), their_members.get(token, ABSENT))
            value = self._value(spec.element, *values, place.member(member, position))
            if value is not ABSENT:
                merged[token] = value
        sides = (order.only(list(each), merged) for each in (old, our_members, their_members))
        return tuple(merged[token] for token in self._order(spec, merged, place, *sides))

    def _order(
        self,
        spec: Spec,
        members: Mapping[Token, Any],
        place: Place,
        base: list[Token],
        ours: list[Token],
        theirs: list[Token],
    ) -> list[Token]:
        def values(tokens: Sequence[Token]) -> list[Any]:
            return [members[token] for token in tokens]

        def text(side: int, tokens: Sequence[Token]) -> str:
            assert spec.element
            return listed([self._words[side].value(spec.element, member, place) for member in values(tokens)])

        def names(tokens: Sequence[Token]) -> list[Any]:
            return [name_of(member) or member for member in values(tokens)]

        def join(our_run: list[Token], their_run: list[Token]) -> list[Token]:
            runs: dict[Choice, list[Token]] = {"ours": our_run, "theirs": their_run, "both": our_run + their_run}
            conflict = Conflict(
                kind="inserted",
                place=place,
                spot=str(our_run[0]),
                cause="Both added something at the same point, and the order matters here.",
                base=ABSENT,
                ours=values(our_run),
                theirs=values(their_run),
                options={"ours": text(1, our_run), "theirs": text(2, their_run), "both": "mine, and then theirs"},
                kept="both",
            )
            return runs[self._ledger.settle(conflict)]

        is_sequence = _is_sequence(spec)
        shared = order.shared_order(base, ours, theirs)
        if shared is not None and is_sequence and any(order.parts_neighbors(shared, side) for side in (ours, theirs)):
            shared = None
        if shared is None:
            # The words begin where the two differ, since a list may be hundreds long.
            start = next((at for at, (our, their) in enumerate(zip(ours, theirs, strict=False)) if our != their), 0)
            start = 0 if is_sequence else start
            conflict = Conflict(
                kind="order",
                place=place,
                cause="The two sides disagree on the order.",
                base=names(base),
                ours=names(ours),
                theirs=names(theirs),
                base_text=text(0, base[start:]) if base else "",
                options={"ours": text(1, ours[start:]), "theirs": text(2, theirs[start:])},
            )
            chosen = ours if self._ledger.settle(conflict) == "ours" else theirs
            shared = order.only(chosen, set(ours) & set(theirs))
        return order.woven(shared, ours, theirs, join if is_sequence else order.both_runs)


def _is_sequence(spec: Spec) -> bool:
    """Whether it is a list such as steps, whose members have no ids and whose order has a meaning."""
    assert spec.element
    return not is_keyed(spec) and all(each.order_matters for each in spec.element.classes)


def _by_token(spec: Spec, base: Sequence[Any], *sides: Sequence[Any]) -> list[dict[Token, Any]]:
    """Each side's members. One from the base is known by its position there, and a new one by what it is."""
    pairings = [pair_up(spec, base, side) for side in sides]
    survivors = set.intersection(*(set(pairs.values()) for pairs in pairings))
    keyed = is_keyed(spec)
    is_sequence = _is_sequence(spec)
    found = []
    for side, pairs in zip(sides, pairings, strict=True):
        keys = []
        after = -1
        for position, member in enumerate(side):
            if position in pairs:
                keys.append("")
                after = pairs[position] if pairs[position] in survivors else after
            elif keyed:
                keys.append(f"+{key_of(member)}")
            else:
                # Two equal steps that were added at different points are two steps.
                keys.append(f"{after if is_sequence else ''}+{member!r}")
        tokens = [("", pairs[at]) if at in pairs else token for at, token in enumerate(numbered(keys))]
        found.append(dict(zip(tokens, side, strict=True)))
    return found
