"""An entity's domain, space and constraints: its type's, unless the game says otherwise."""

from collections.abc import Mapping

from .names import CONSTRAINTS, DOMAINS, SPACES, choice
from .state import State, Subject


def fit(state: State, entity: Subject, type_index: int, fittings: Mapping[str, str | None]) -> None:
    kind = state.config.types[type_index]
    entity.domain = choice(fittings.get("domain") or DOMAINS[kind.domain], DOMAINS)
    entity.has_room = choice(fittings.get("space") or SPACES[kind.has_room], SPACES) == 1 and entity.domain != 0
    entity.constraints = [
        int(state.encode("constraint", fittings[name])) if name in fittings else inherited
        for name, inherited in zip(CONSTRAINTS, kind.constraints, strict=True)
    ]


def own_fittings(state: State, entity: Subject) -> dict[str, str | None]:
    """Those that differ from its type's."""
    kind = state.config.types[entity.type]
    own: dict[str, str | None] = {}
    if entity.domain != kind.domain:
        own["domain"] = DOMAINS[entity.domain]
    if entity.has_room != (kind.has_room and entity.domain != 0):
        own["space"] = SPACES[entity.has_room]
    for name, constraint, inherited in zip(CONSTRAINTS, entity.constraints, kind.constraints, strict=True):
        if constraint != inherited:
            own[name] = state.decode("constraint", constraint)
    return own
