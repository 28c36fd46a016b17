"""What one mind tells another."""

from collections.abc import Collection
from typing import Any

from . import memory
from .frame import Frame
from .names import GONE, MISSING, SENSES
from .plain import PlainReader, plain_row
from .state import Fact, Row, State, Subject

Report = dict[str, dict[str, Any]]
"""Facts copied out of one memory, by subject. It is plain data, so it outlasts a reload and can be saved as JSON."""


def compose(state: State, teller: Subject, about: Collection[str] | None, wanted: Collection[int] | None) -> Report:
    memory.know_self(state, teller)
    rows = teller.memory
    if teller.archetype and teller.archetype.omniscient:
        rows = {at: _certain(state, teller, state.subjects[at]) for at in Frame(state, teller).known()}
    report = {}
    for index, row in rows.items():
        subject = state.subjects[index]
        if about is None or subject.id in about:
            kinds = state.config.types[subject.type].kinds
            told = [fact if wanted is None or kind in wanted else None for fact, kind in zip(row, kinds, strict=True)]
            retold = [[*group, hops + 1] for *group, hops in plain_row(state, told)]
            report[subject.id] = {"added": state.added, "facts": retold}
    return report


def _certain(state: State, teller: Subject, subject: Subject) -> Row:
    return [
        Fact(subject.values[at], state.tick, 1.0, teller.index, SENSES.index("experience"))
        if field.owner == "entity" and at not in (MISSING, GONE)
        else None
        for at, field in enumerate(state.config.names.fields)
    ]


def receive(state: State, listener: Subject, report: Report) -> None:
    offers = []
    try:
        latest = max((group[1] for told in report.values() for group in told["facts"]), default=state.tick)
        is_early = latest > state.tick
        for subject_id, told in report.items():
            reader = PlainReader(state, told["added"])
            subject = reader.subject(subject_id)
            if subject and subject is not listener and subject.expires > state.tick:
                offers.append((subject, reader.row(told["facts"])))
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ValueError("This is not a report that report() or restore_report() gave.") from error
    if is_early:
        raise ValueError(f"The report is from tick {latest}, and it is only tick {state.tick}.")
    for subject, offered in offers:
        memory.drop_expired(state, subject, offered, state.tick)
        memory.merge(state, listener, subject, offered)
