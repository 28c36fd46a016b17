"""Why an agent did not choose a behavior. Its records give the reasons, and a run that can be replayed adds more."""

from dataclasses import replace
from functools import cached_property

from model.decision.decision_pass import WhatIf
from model.decision.ordering import behaviors_of
from model.decision.playbook import Playbook
from model.inspection.flips import Rethinker, flips_for
from model.inspection.reasons import closest_context, is_taken, reasons_for
from model.inspection.rethinking import rethink
from model.inspection.run_info import names_in, run_info
from model.places import place_name, point_named
from model.records.contexts import Context, Decision
from model.records.decisions import Choice, DecisionRecord
from model.records.questions import Answer, Question
from model.records.run import RunInfo
from model.schema.behaviors import Behavior
from model.schema.places import Places
from model.schema.project import find
from model.simulation.engine import Simulation
from model.simulation.history import History
from model.wording.plain_words import PlainWords
from model.wording.sources import origin_sentences


def answer_from_records(run: RunInfo, tick: int, records: list[DecisionRecord], question: Question) -> Answer:
    """The records are one agent's latest, as of the tick."""
    behavior = find(run.project.behaviors, question.behavior)
    if behavior is None:
        return Answer(question.behavior, [f"There was no behavior '{question.behavior}' on this tick."])
    if not records:
        return Answer(behavior.id, ["It has made no decision yet."])
    decision = _decision_on(run, records, behavior.id)
    if decision is None:
        return Answer(behavior.id, [_not_considered(Decision(records[0], run.project), behavior)])
    context = closest_context(decision, behavior.id, _meant(decision, behavior, question.target))
    if context is None:
        return Answer(behavior.id, [_no_context(decision, behavior, question.target)])
    reasons = list(reasons_for(run, context))
    if decision.record.tick != tick and not is_taken(context):
        reasons.append(f"{_who(decision)} last thought at {run.time_text(decision.record.tick)}.")
    return Answer(behavior.id, reasons, context.target)


def why_not(
    history: History, agent: int, records: list[DecisionRecord], question: Question, with_flips: bool = True
) -> Answer:
    """It also tells why a target is unknown, which unknown target would have suited, and what would make it win."""
    answer = _answer(history, agent, records, question, with_flips)
    project = history.setup.project
    considering = (each for each in records if any(one.behavior == answer.behavior for one in each.behaviors))
    if record := next(considering, None):
        return replace(answer, origins=origin_sentences(project, record.archetype, answer.behavior))
    return answer


def _answer(
    history: History, agent: int, records: list[DecisionRecord], question: Question, with_flips: bool
) -> Answer:
    run = run_info(history)
    answer = answer_from_records(run, history.tick, records, question)
    decision = _decision_on(run, records, question.behavior)
    if decision is None:
        return answer
    replay = _Replay(history, run, agent, decision)
    behavior = decision.behaviors[question.behavior]
    context = decision.context(behavior.id, answer.target or "")
    if context is None and behavior.places:
        return answer
    if context is None:
        if question.target is None:
            return Answer(behavior.id, [*answer.reasons, *replay.better_unknown(behavior)])
        if _could_target(decision, behavior, question.target):
            return Answer(behavior.id, [replay.ignorance(question.target)])
        return answer
    if is_taken(context) or not with_flips:
        return answer
    if question.target is None and not context.score and (better := replay.better_unknown(behavior)):
        return Answer(behavior.id, better)
    return with_flips_for(answer, replay, context)


def with_flips_for(answer: Answer, rethinker: Rethinker, context: Context) -> Answer:
    if is_taken(context) or context.role == "child" or not context.could_win:
        return answer
    flips = flips_for(rethinker, context)
    hopeless = [] if flips else ["No change to one input, or to the weight, would make it win."]
    return Answer(answer.behavior, answer.reasons + hopeless, answer.target, flips)


def _decision_on(run: RunInfo, records: list[DecisionRecord], behavior: str) -> Decision | None:
    decisions = (Decision(record, run.project) for record in records)
    return next((each for each in decisions if behavior in each.behaviors), None)


def _meant(decision: Decision, behavior: Behavior, target: str | None) -> str | None:
    """A point stands for the candidate that is nearest to it, unless that is more than half a step of the grid away."""
    point = point_named(target)
    if point is None or behavior.places is None:
        return target
    contexts = (each for each in decision.contexts if each.behavior.id == behavior.id)
    offsets = {each.target: each.point - point for each in contexts if each.point is not None}
    step = behavior.places.spacing / 2 + 1e-6
    near = [name for name, offset in offsets.items() if max(abs(offset.real), abs(offset.imag)) <= step]
    return min(near, key=lambda name: abs(offsets[name]), default=target)


def _who(decision: Decision) -> str:
    return decision.name_of(decision.record.agent)


def _not_considered(decision: Decision, behavior: Behavior) -> str:
    title = f"“{behavior.label()}”"
    who = _who(decision)
    if not behavior.has_targets:
        return f"{title} targets neither self nor others, so it is ignored."
    if behavior.id in behaviors_of(decision.project, decision.archetype):
        return f"An emergency has taken {title} away from {who}: a phase swapped its sets, or it has resigned."
    return f"{title} is not in the archetype {decision.archetype.label()}, so {who} does not consider it."


def _could_target(decision: Decision, behavior: Behavior, target: str) -> bool:
    """Whether another entity would be a target, if the agent knew of it."""
    return behavior.targets_others and target != decision.record.agent and point_named(target) is None


def _no_context(decision: Decision, behavior: Behavior, target: str | None) -> str:
    title = f"“{behavior.label()}”"
    if behavior.places:
        return _no_place(decision, behavior, behavior.places, target)
    if point_named(target) is not None:
        return f"{title} is not aimed at places."
    if target is None:
        return f"{_who(decision)} knows of nothing that {title} could target."
    if not _could_target(decision, behavior, target):
        return f"{title} does not target {'the agent itself' if target == decision.record.agent else 'others'}."
    return f"{_who(decision)} did not know of that target."


def _no_place(decision: Decision, behavior: Behavior, places: Places, target: str | None) -> str:
    title = f"“{behavior.label()}”"
    who = _who(decision)
    middle = PlainWords(decision.project).formula(places.around)
    if target is not None and point_named(target) is None:
        return f"{title} is aimed at places, and not at entities."
    if target is None or behavior in decision.untargeted:
        return f"{title} has no places: {who} does not know their middle ({middle}), or believes it can stand on none."
    span = f"{places.inner:g} to {places.radius:g}" if places.inner else f"up to {places.radius:g}"
    return (
        f"{place_name(target)} is not among the places of {title}. "
        f"They lie on {'a grid' if places.pattern == 'grid' else 'rings'}, {span} m from their middle ({middle}), "
        f"where {who} believes it can stand."
    )


class _Replay:
    """What only the run itself can add to a decision's record."""

    def __init__(self, history: History, run: RunInfo, agent: int, decision: Decision) -> None:
        self._history = history
        self._run = run
        self._agent = agent
        self._decision = decision

    @cached_property
    def then(self) -> Simulation:
        return self._history.replay(self._decision.record.tick)

    @property
    def playbook(self) -> Playbook:
        return self.then.setup.playbook

    def target_called(self, target: str) -> int:
        return self.then.state.world.target_called(target)

    def would_choose(self, context: Context, what_if: WhatIf) -> bool:
        cycle = rethink(self.then, [self._agent], what_if=what_if)[self._agent, context.cycle]
        return cycle.chose(Choice(context.behavior.id, context.target))

    def _is_known(self, target: str) -> bool:
        return any(each.target == target for each in self._decision.contexts)

    def ignorance(self, target: str) -> str:
        """Why an entity was no target."""
        world = self._history.now.state.world
        name = names_in(self._history.now).subject(target)
        who = _who(self._decision)
        if target not in world.ids or not world.exists[world.ids.index(target)]:
            return f"{name} is gone, so it is no target."
        decided = self._decision.record.tick
        forgot = self._forgot_at(target)
        if (forgot is not None and forgot > decided) or self._is_known(target):
            return f"{who} did not know of {name} when it last thought, at {self._run.time_text(decided)}."
        if forgot is None:
            return f"{who} has never seen or heard of {name}, so it is no target."
        return f"{who} forgot {name} at {self._run.time_text(forgot)}, so it is no target."

    def _forgot_at(self, target: str) -> int | None:
        now = self._history.now
        ids = now.state.world.ids
        knowers = (ids[self._agent], ids[now.tick.knowledge.memory_owners()[self._agent]])
        lapses = (each for each in reversed(self._history.events()) if each.kind == "forgot" and each.entity in knowers)
        return next((each.tick for each in lapses if each.details["subject"] == target), None)

    def better_unknown(self, behavior: Behavior) -> list[str]:
        """Names the target that would have suited best, if the agent does not know of it."""
        if behavior.places:
            return []
        informed = rethink(self.then, [self._agent], on_truth=True).get((self._agent, behavior.cycle))
        if informed is None:
            return []
        contexts = Decision(informed.record(), self._run.project).contexts
        best = max((each for each in contexts if each.behavior is behavior), key=lambda each: each.score, default=None)
        if best is None or self._is_known(best.target) or best.score <= 0:
            return []
        return [f"{best.target_name} would score {best.score:.2f}, but {self.ignorance(best.target)}"]
