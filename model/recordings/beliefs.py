"""What an agent believed when it thought, beside what the game had set as true just then."""

import math
from collections.abc import Iterator
from dataclasses import replace

from model.recordings.drawing import Drawing, as_json
from model.recordings.lines import Told
from model.recordings.scene import Scene, Subject
from model.records.beliefs import ComparedBelief
from model.records.snapshot import Contact
from model.schema.base import FAR
from model.schema.moments import Believed, BelievedEntity, Moment
from model.schema.project import Project
from model.schema.properties import BUILT_IN_FIELDS
from model.situations.frozen_view import built_in_values

_ROUNDING = 0.001
"""Of the values that a game sets."""
_USUAL: dict[str, Told] = {
    "type": None,
    "faction": None,
    "reserved_by": None,
    "container": None,
    "amount": 1.0,
    "closed": False,
}
"""These fields are listed only where the belief or the truth is something else."""


def beliefs_in(moment: Moment, scene: Scene, project: Project) -> list[ComparedBelief]:
    """An agent knows itself exactly, so that is left out."""
    believed: dict[str, Believed] = {"world:": moment.world}
    believed |= {f"faction:{each.faction}": each for each in moment.factions}
    believed |= {each.entity: each for each in moment.entities if each.is_known}
    known_gone = {each.entity for each in moment.entities if each.gone}
    found: list[ComparedBelief] = []
    for name in dict.fromkeys([*believed, *scene.entities]):
        if name == moment.agent or name in known_gone:
            continue
        truth = scene.subjects.get(name)
        if name in believed:
            found += _Comparison(name, believed[name], truth).beliefs(project)
        elif truth and (at := truth.position) is not None:
            found.append(ComparedBelief(name, "position", "point", None, [at.real, at.imag], "unknown"))
    return found


class _Comparison:
    def __init__(self, name: str, believed: Believed, truth: Subject | None) -> None:
        self._name = name
        self._believed = believed
        self._truth = truth
        self._held = {**built_in_values(believed), **believed.values}

    def beliefs(self, project: Project) -> Iterator[ComparedBelief]:
        is_entity = isinstance(self._believed, BelievedEntity)
        owner = "entity" if is_entity else self._name.partition(":")[0]
        if is_entity:
            yield self._belief("position", "point")
            for name, usual in _USUAL.items():
                if self._held.get(name, usual) != usual or self._true(name) not in (None, usual):
                    yield self._belief(name, BUILT_IN_FIELDS[name])
        is_thing = is_entity and not (self._truth and self._truth.archetype)
        for item in project.properties:
            if item.owner == owner and not getattr(self._believed, "is_signal", False):
                belief = self._belief(item.id, item.formula_type)
                is_default = self._true(item.id) == getattr(item, "default", None)
                yield replace(belief, is_idle=is_thing and is_default)

    def _true(self, field: str) -> Told:
        if field == "position":
            at = self._truth.position if self._truth else None
            return None if at is None else (at.real, at.imag)
        return self._truth.values.get(field) if self._truth else None

    def _belief(self, field: str, formula_type: str) -> ComparedBelief:
        believed = self._believed
        true = self._true(field)
        held = self._held.get(field)
        if field not in self._held or (field == "position" and not _is_on_a_map(held)):
            return ComparedBelief(self._name, field, formula_type, None, as_json(true), "unknown")
        age = believed.ages.get(field, believed.age)
        if self._truth is None and isinstance(believed, BelievedEntity):
            status = "ghost"
        elif _is_same(held, true):
            status = "accurate"
        else:
            # A stream does not say what was so when an old belief was formed.
            status = "stale" if age else "wrong"
        return ComparedBelief(
            subject=self._name,
            field=field,
            formula_type=formula_type,
            believed=as_json(held),
            true=as_json(true),
            status=status,
            age=age,
            confidence=believed.confidences.get(field, believed.confidence),
            missing=field == "position" and getattr(believed, "missing", False),
        )


def _is_on_a_map(value: Told) -> bool:
    return isinstance(value, tuple) and max(map(abs, value)) <= FAR


def _is_same(believed: Told, true: Told) -> bool:
    if isinstance(believed, tuple) and isinstance(true, tuple):
        return math.dist(believed, true) <= _ROUNDING
    if isinstance(believed, float) and isinstance(true, float):
        return abs(believed - true) <= _ROUNDING
    return believed == true


def contacts_in(moment: Moment, beliefs: list[ComparedBelief], scene: Scene, drawing: Drawing) -> list[Contact]:
    entities = {each.entity: each for each in moment.entities}
    contacts = []
    for belief in beliefs:
        if belief.field == "position" and belief.believed:
            entity = entities[belief.subject]
            subject = scene.subjects.get(entity.entity) or _as_believed(entity)
            if "faction" in (held := built_in_values(entity)):
                subject = replace(subject, values=subject.values | {"faction": held["faction"]})
            marker = drawing.marker(entity.entity, subject, scene)
            contacts.append(Contact(belief, marker, drawing.shares(subject, entity.values)))
    return contacts


def _as_believed(entity: BelievedEntity) -> Subject:
    """For one that exists no more."""
    return Subject(entity.label(), is_entity=True, values=built_in_values(entity))
