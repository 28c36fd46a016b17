"""What an agent would have chosen had it known the truth, and which of its beliefs misled it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from model.arrays import as_index
from model.decision.formulas import Formula
from model.formula.frame import Frame
from model.formula.tree import POINT, Node
from model.inspection.beliefs import beliefs_of
from model.inspection.rethinking import AgentCycle
from model.knowledge.views import HindsightView
from model.records.beliefs import SLIGHT_METRES, ComparedBelief
from model.records.contexts import Context, Decision
from model.records.decisions import Choice, DecisionRecord, Hindsight
from model.schema.steps import Flee, Walk
from model.simulation.engine import Simulation


def with_hindsight(
    simulation: Simulation, agent: int, believed: DecisionRecord, informed: DecisionRecord
) -> DecisionRecord:
    """The first record, with what the second, made on the truth, chose in its place."""
    project = simulation.setup.project
    winner = informed.winner
    beliefs = _misleading(simulation, agent, Decision(believed, project), Decision(informed, project))
    names = {winner.target: Decision(informed, project).name_of(winner.target)} if winner else {}
    return replace(believed, hindsight=Hindsight(winner, beliefs), names=believed.names | names)


def with_true_place(cycle: AgentCycle, record: DecisionRecord) -> DecisionRecord:
    """For a choice that the truth would have left alone: the record, with where it would have gone if that differs."""
    simulation = cycle.simulation
    decisions = simulation.tick.decisions
    agents = np.array([cycle.agent])
    for place, target in _destinations(cycle):
        targets = np.array([target])
        believed = _point(place, decisions.frame(decisions.beliefs, agents, targets))
        true = _point(place, decisions.frame(HindsightView(simulation.tick.knowledge), agents, targets))
        if np.isnan(true) or abs(true - believed) < SLIGHT_METRES:
            continue
        subject = simulation.tick.journal.target_id(target)
        read = set(_fields_read([place.node]))
        if place.node.type != POINT:
            read.add(("target" if place.node.op == "variable" else None, "position"))
        beliefs = [
            belief
            for belief in beliefs_of(simulation, cycle.agent)
            if belief.status != "accurate"
            and any(field == belief.field and (whose != "target" or belief.subject == subject) for whose, field in read)
        ]
        beliefs.sort(key=lambda belief: -(belief.metres_off or 0))
        return replace(record, hindsight=Hindsight(record.winner, beliefs, [true.real, true.imag]))
    return record


def _destinations(cycle: AgentCycle) -> Iterator[tuple[Formula, int]]:
    """For each behavior that runs in the cycle, the place of its next walk toward something, and its target."""
    mind = cycle.mind
    agent = cycle.agent
    for index in np.flatnonzero(mind.running[:, agent] & (mind.cycle[:, agent] == cycle.result.cycle)).tolist():
        for step in cycle.simulation.setup.playbook.behaviors[index].steps[mind.step[index, agent] :]:
            part = step.prepared.part
            if isinstance(part, Walk) and not isinstance(part, Flee) and "place" in step.prepared.formulas:
                yield step.prepared.formulas["place"], int(mind.target[index, agent])
                break


def _point(place: Formula, frame: Frame) -> complex:
    values = place.over(frame)
    if place.node.type != POINT:
        values = frame.view.read("position", frame.view.locate(frame.agents, as_index(values)))
    return complex(values[0])


def _by_choice(decision: Decision) -> dict[Choice, Context]:
    return {Choice(each.behavior.id, each.target): each for each in decision.contexts}


def _misleading(simulation: Simulation, agent: int, believed: Decision, informed: Decision) -> list[ComparedBelief]:
    """The mistaken beliefs read by whatever differs for the two winners, or for the tandems before them."""
    mine = _by_choice(believed)
    true = _by_choice(informed)
    fired_on_beliefs = {choice for choice, context in mine.items() if context.wave}
    fired_on_truth = {choice for choice, context in true.items() if context.wave}
    of_target: set[tuple[str, str]] = set()
    of_anyone: set[str] = set()
    for choice in filter(None, {believed.record.winner, informed.record.winner, *(fired_on_beliefs ^ fired_on_truth)}):
        if choice not in mine or choice not in true:
            of_target.add((choice.target, "position"))
            continue
        for whose, field in _fields_read(_differing_formulas(simulation, mine[choice], true[choice])):
            if whose == "target":
                of_target.add((choice.target, field))
            elif whose != "self":
                of_anyone.add(field)

    def misled(belief: ComparedBelief) -> bool:
        if (belief.subject, belief.field) in of_target:
            return belief.status != "accurate" or bool(belief.age)
        # Whoever is unknown, or is gone, was wrongly left out of a count or taken into it.
        is_miscounted = bool(of_anyone) and belief.field == "position" and belief.status != "stale"
        return belief.status != "accurate" and (belief.field in of_anyone or is_miscounted)

    wanted = informed.winner.target if informed.winner else None

    def weight(belief: ComparedBelief) -> tuple[object, ...]:
        return belief.is_slight, belief.status == "accurate", belief.subject != wanted, -(belief.metres_off or np.inf)

    return sorted(filter(misled, beliefs_of(simulation, agent)), key=weight)


def _differing_formulas(simulation: Simulation, believed: Context, true: Context) -> Iterator[Node]:
    """Those of the considerations and locks that came out differently."""
    behavior = next(each for each in simulation.setup.playbook.behaviors if each.part.id == believed.behavior.id)
    for consideration, one, other in zip(behavior.considerations, believed.factors, true.factors, strict=True):
        if one.response != other.response:
            yield consideration.formula.node
    for lock, as_believed, truly in zip(behavior.locks, believed.locks, true.locks, strict=True):
        if as_believed != truly and lock.condition:
            yield lock.condition.node


def _fields_read(formulas: Iterable[Node]) -> Iterator[tuple[object, str]]:
    """Whose field each is, as a variable's name or None. Whether and when a thing was seen counts as its position."""
    for node in (part for root in formulas for part in root.walk()):
        if node.op in ("can_move", "could_move", "contents", "deep_contents", "is_inside"):
            yield from ((None, field) for field in ("container", "amount", "closed"))
        if node.op == "flank_angle":
            yield from ((None, field) for field in ("position", "heading"))
        if node.op in ("field", "age", "confidence", "in_view", "knows_of"):
            whose = node.args[0].value if node.args[0].op == "variable" else None
            field = str(node.value) if node.value not in (None, "seen", "missing", "gone") else "position"
            yield whose, field
