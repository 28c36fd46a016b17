"""Trying a move without making it: every check, passed, failed or skipped, with the values that decided it."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

import numpy as np

from model.arrays import NONE
from model.decision.moves import CHECKS, MoveTest
from model.formula import tree as t
from model.formula.check import check
from model.formula.frame import Frame
from model.formula.rows import Group, Row, to_rows
from model.inspection.run_info import names_in
from model.records.questions import CheckLine, CheckResult, CheckStatus, MoveTrial, MoveTrialResult
from model.schema.language import MOVE_VARIABLES, vocabulary_of
from model.simulation.acting.moving import one_move, stack_tests
from model.simulation.acting.zones import barred_from_landing
from model.simulation.engine import Simulation
from model.wording.names import Names, number_text
from model.wording.plain_words import PlainWords
from model.world.codebook import UNKNOWN
from model.world.events import Journal

_OUTSIDE = "the open world"
_WAYS = {
    "simulation": "The simulation's moves skip this.",
    "into": "Only the destination has a say.",
    "forced": "The move is forced.",
}


@np.errstate(all="ignore")
def try_move(simulation: Simulation, trial: MoveTrial) -> MoveTrialResult | None:
    """None if a party is not in the world on this tick."""
    world = simulation.state.world
    move_checker = simulation.setup.playbook.move_checker
    slots = {world.ids[slot]: slot for slot in np.flatnonzero(world.is_entity).tolist()}
    needs_mover = trial.way == "actor"
    parties = [trial.thing, trial.destination, trial.mover] if needs_mover else [trial.thing, trial.destination]
    if any(party not in slots for party in parties if not isinstance(party, complex)):
        return None
    destination = trial.destination if isinstance(trial.destination, complex) else slots[trial.destination]
    move = one_move(
        trial.way,
        slots.get(trial.mover or "", NONE),
        slots[trial.thing],
        destination,
        np.nan if trial.amount is None else trial.amount,
        UNKNOWN if trial.spot is None else trial.spot,
    )
    # With a journal of its own, so that looking leaves no trace in the run.
    tick = copy(simulation.tick)
    tick.decisions = decisions = replace(tick.decisions, journal=Journal(simulation.state.tick, world, {}))
    on_beliefs = trial.on_beliefs and needs_mover
    view = next(decisions.views_of(move.mover))[0] if on_beliefs else decisions.truth
    frame = move_checker.frame_for(decisions.frame(view, np.maximum(move.mover, 0)), move)
    names = names_in(simulation)
    tests = list(move_checker.tests(frame, move))
    results = []
    # can_move() knows of neither zones nor the spawn limit.
    if not on_beliefs:
        tests += stack_tests(tick, move, frame)
        for _zone, test, zone_frame in barred_from_landing(tick, move).values():
            tests.insert(0, replace(test, check="zone"))
            results.append(CheckResult("zone", "failed", list(_lines(simulation, names, zone_frame, test))))
    for name, ways in CHECKS.items():
        lines = [found for test in tests if test.check == name for found in _lines(simulation, names, frame, test)]
        status = _status_of(lines)
        if trial.way not in ways:
            status = "skipped"
            lines = [CheckLine(_WAYS[trial.way], "skipped")]
        elif name == "destination" and move.destination[0] == frame.variables["container"].index[0]:
            status = "skipped"
            lines = [CheckLine("The thing is already there, so its container alone judges.", "skipped")]
        results.append(CheckResult(name, status, lines or [CheckLine("There is no constraint.", "passed")]))
    if_none = {"mover": "no mover", "container": _OUTSIDE, "destination": _OUTSIDE, "thing": _OUTSIDE}
    chain = []
    for party, absent in if_none.items():
        slot = int(frame.variables[party].index[0])
        chain.append(absent if slot == NONE else world.names[slot])
    refusal = next(((test.check, test.message) for test in tests if test.refuses.any()), None)
    return MoveTrialResult(" → ".join(chain), results, refusal, list(decisions.journal.warned.values()))


def _status_of(lines: list[CheckLine]) -> CheckStatus:
    statuses = {line.status for line in lines}
    if "failed" in statuses:
        return "failed"
    return "skipped" if statuses == {"skipped"} else "passed"


def _lines(simulation: Simulation, names: Names, frame: Frame, test: MoveTest) -> Iterator[CheckLine]:
    if not (test.applies.any() or test.condition):
        return
    slot = int(test.owner.ravel()[0])
    owner = "The open world" if slot == NONE else simulation.state.world.names[slot]
    if not test.applies.any():
        yield CheckLine(f"{owner}: “{test.message}”", "skipped", "It names the mover, and there is none.")
        return
    values = [
        f"{label} = {number_text(None if np.isnan(value).any() else float(value.ravel()[0]))}"
        for label, value in test.measures
    ]
    if test.condition:
        values += _values(simulation, names, frame, to_rows(test.condition.part.condition))
    yield CheckLine(
        f"{owner}: “{test.message}”", "failed" if test.refuses.any() else "passed", "; ".join(dict.fromkeys(values))
    )


def _values(simulation: Simulation, names: Names, frame: Frame, member: Row | Group) -> Iterator[str]:
    """What each side of each row of a condition came to."""
    if isinstance(member, Group):
        for inner in member.members:
            yield from _values(simulation, names, frame, inner)
        return
    setup = simulation.setup
    sides = []
    for text in filter(None, (member.field, member.value)):
        checked = check(text, vocabulary_of(setup.project), t.Scope(variables=MOVE_VARIABLES))
        if checked.errors or checked.node.op == "constant" or any(node.op == "random" for node in checked.node.walk()):
            sides.append(text)
            continue
        cell = complex(setup.playbook.compiler.formula(checked.node).over(frame).ravel()[0])
        value = setup.codebook.decode_as(checked.node.type, cell, simulation.state.world.ids)
        sides.append(
            f"{PlainWords(setup.project).formula(text)} "
            f"[{'unknown' if np.isnan(cell) else names.value(value, checked.node.type)}]"
        )
    yield f" {member.operator} ".join(sides) if member.value else f"{sides[0]} {member.operator}"
