"""Restoring where each emergency plan stands: its phase, and what its detectors have seen."""

from collections.abc import Iterable

from .names import DISCARDED, NEVER, NONE
from .save_reader import SaveReader
from .save_text import Saved
from .state import FACTIONS, OWN, RESIGNED, Counted, Subject


def restore_phases(reader: SaveReader, subjects: list[tuple[Subject, Saved]]) -> None:
    state = reader.state
    back_to_normal = set[int]()
    for owner, part in subjects:
        owner.phase_lag = part["phase_lag"].number()
        owner.calm_since = part["calm_since"].whole()
        if not _restore_phase(reader, owner, OWN, part["phase"], [owner.plan]):
            back_to_normal.add(owner.index)
        if owner.archetype:
            owner.awake |= not _restore_phase(
                reader, owner, FACTIONS, part["faction_phase"], state.config.faction_plans
            )
    for subject in state.minds:
        subject.awake |= subject.index in back_to_normal or subject.faction in back_to_normal
        # With no plans nothing would ever bring this copy up to date.
        if not state.config.plans and subject.faction == NONE:
            subject.phases[FACTIONS] = NONE


def _restore_phase(reader: SaveReader, owner: Subject, whose: int, part: Saved, plans: Iterable[int]) -> bool:
    """Returns whether it could be kept."""
    config = reader.state.config
    name, began, alarmed = part.fixed(3)
    if name.data is None or name.text() == "resigned":
        phase = NONE if name.data is None else RESIGNED
    else:
        handlers = [handler for plan in plans if plan != NONE for handler in config.plans[plan][1]]
        possible = {config.phase_ids[at]: at for handler in handlers for at in handler.phases}
        if name.data not in possible:
            notes = reader.changed if name.data in config.phase_ids else reader.lost
            notes.add(("phase", name.data))
            return False
        phase = possible[name.data]
    owner.phases[whose] = phase
    owner.phases_started[whose] = began.whole(NEVER)
    owner.alarmed[whose] = alarmed.flag()
    return True


def restore_detectors(reader: SaveReader, owner: Subject, part: Saved) -> None:
    config = reader.state.config
    own = {each.id: each for each in config.plans[owner.plan][0]} if owner.plan != NONE else {}
    for name, watch in part.members().items():
        marks = [[_mark(each) for each in gauge.items()] for gauge in watch["marks"].items()]
        counted = [_counted(reader, each) for each in watch["counted"].items()]
        detector = own.get(name)
        if detector and detector.kind == watch["kind"].text() and len(detector.measures) == len(marks):
            owner.marks |= {(detector, gauge): kept for gauge, kept in enumerate(marks)}
            owner.counted[detector] = [each for each in counted if each.subject != NONE]
        elif any(marks) or counted:
            notes = reader.changed if any(each.id == name for each in config.detectors) else reader.lost
            notes.add(("detector", name))


def _mark(part: Saved) -> tuple[int, float]:
    tick, number = part.fixed(2)
    return tick.whole(), number.number()


def _counted(reader: SaveReader, part: Saved) -> Counted:
    subject, worth, is_member = part.fixed(3)
    index = DISCARDED if subject.data is None else reader.index(subject.text(), subject)
    return Counted(index, worth.number(), is_member.flag())
