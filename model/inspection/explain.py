"""One tick's decisions as the JSON that `mindbench explain` prints."""

from dataclasses import asdict
from typing import Any

from model.arrays import NONE
from model.inspection.activity import keys_of, progress_of
from model.inspection.beliefs import beliefs_of
from model.inspection.decision_finder import DecisionFinder
from model.inspection.emergencies import plan_statuses
from model.inspection.run_info import names_in
from model.inspection.why_not import why_not
from model.places import id_at, typed_point
from model.records.agents import HeldKey, Progress
from model.records.beliefs import ComparedBelief
from model.records.contexts import Context, Decision
from model.records.decisions import Choice, DecisionRecord
from model.records.hindsight_text import hindsight_text
from model.records.questions import Question
from model.schema.project import pick
from model.simulation.engine import Simulation
from model.simulation.history import History
from model.wording.names import Names


def explain(
    history: History, agent: str | None = None, behavior: str | None = None, target: str | None = None
) -> dict[str, Any]:
    """For every agent on the history's present tick, or for one agent or headquarters.

    With a behavior, it also says why that was not chosen. All are given by id or name.
    """
    simulation = history.now
    setup = history.setup
    world = simulation.state.world
    names = names_in(simulation, as_traced=True)
    agents = world.agents.tolist()
    bases = setup.codebook.factions.tolist()
    if agent is not None:
        knowers = agents + bases
        chosen = knowers[pick([(world.ids[slot], names.knower(world.ids[slot])) for slot in knowers], agent, "agent")]
        agents = [slot for slot in agents if slot == chosen]
        bases = [slot for slot in bases if slot == chosen]
    records = DecisionFinder(history).latest(agents)
    plan_owners = sorted({*bases, *agents, *world.faction[agents].tolist()} - {NONE})
    return {
        "scenario": setup.scenario.id,
        "seed": setup.seed,
        "tick": history.tick,
        "time": setup.time_of(history.tick),
        "warnings": list(simulation.state.warned.values()),
        "agents": [_agent(simulation, names, slot, records[slot]) for slot in agents],
        "headquarters": [_knower(simulation, names, slot) for slot in bases],
        **(_why_not(history, records, behavior, target) if behavior is not None else {}),
        "plans": [{**asdict(plan), "text": plan.headline(names)} for plan in plan_statuses(simulation, plan_owners)],
    }


def _why_not(
    history: History, records: dict[int, list[DecisionRecord]], behavior: str, target: str | None
) -> dict[str, Any]:
    """Of several agents, those who do not consider the behavior are left out, unless none does."""
    world = history.now.state.world
    behaviors = history.setup.project.behaviors
    behavior = behaviors[pick([(item.id, item.name) for item in behaviors], behavior, "behavior")].id
    if target is not None:
        target = target_meant(target, list(zip(world.ids, world.names, strict=True)))

    def considers(agent: int) -> bool:
        return any(each.behavior == behavior for record in records[agent] for each in record.behaviors)

    sentences = []
    flips = []
    for agent in list(filter(considers, records)) or list(records):
        answer = why_not(history, agent, records[agent], Question(behavior, target))
        prefix = f"{world.names[agent]}: " if len(records) > 1 else ""
        sentences += [prefix + sentence for sentence in answer.sentences]
        about = {"agent": world.ids[agent], "behavior": behavior, "target": answer.target}
        flips += [about | asdict(flip) for flip in answer.flips]
    return {"why_not": sentences or ["There is no agent to ask about."], "flips": flips}


def target_meant(typed: str, entities: list[tuple[str, str]]) -> str:
    """The id of a place, or of one of the entities, which are given as ids and names."""
    if typed not in (name for _id, name in entities) and (point := typed_point(typed)) is not None:
        return id_at(point) or f"@{typed}"
    return entities[pick(entities, typed, "entity")][0]


def _knower(simulation: Simulation, names: Names, slot: int) -> dict[str, Any]:
    knower_id = simulation.state.world.ids[slot]
    beliefs = [_belief(belief, names, simulation.setup.tick_length) for belief in beliefs_of(simulation, slot)]
    return {"id": knower_id, "name": names.knower(knower_id), "beliefs": beliefs}


def _agent(simulation: Simulation, names: Names, slot: int, records: list[DecisionRecord]) -> dict[str, Any]:
    return agent_as_json(
        simulation.state.world.ids[slot],
        names,
        simulation.setup.tick_length,
        decisions=[Decision(record, simulation.setup.project) for record in records],
        beliefs=beliefs_of(simulation, slot),
        keys=keys_of(simulation, slot),
        progress=progress_of(simulation, slot),
    )


def agent_as_json(
    agent: str,
    names: Names,
    tick_length: float,
    *,
    decisions: list[Decision],
    beliefs: list[ComparedBelief],
    keys: list[HeldKey],
    progress: list[Progress],
) -> dict[str, Any]:
    winners = {each.record.cycle: _named(each.record.winner, each, names) for each in decisions}
    hindsights = (_had_it_known(each, names, tick_length) for each in decisions)
    return {
        "id": agent,
        "name": names.knower(agent),
        "beliefs": [_belief(belief, names, tick_length) for belief in beliefs],
        "decided_tick": next((each.record.tick for each in decisions if each.record.cycle == "update"), None),
        "winner": winners.get("update"),
        "fixed_winner": winners.get("fixed"),
        "had_it_known": next(filter(None, hindsights), None),
        "keys": [asdict(key) for key in keys],
        "progress": [asdict(each) for each in progress],
        "no_known_target": [behavior.id for each in decisions for behavior in each.untargeted],
        "contexts": [_context(context, names) for each in decisions for context in each.contexts],
    }


def _had_it_known(decision: Decision, names: Names, tick_length: float) -> dict[str, Any] | None:
    hindsight = decision.record.hindsight
    if hindsight is None:
        return None
    return {
        "winner": _named(hindsight.winner, decision, names),
        "place": hindsight.place,
        "beliefs": [_belief(belief, names, tick_length) for belief in hindsight.beliefs],
        "text": hindsight_text(decision, names),
    }


def _named(choice: Choice | None, decision: Decision, names: Names) -> dict[str, Any] | None:
    if choice is None:
        return None
    return {
        "behavior": choice.behavior,
        "behavior_name": names.item("behaviors", choice.behavior),
        "target": choice.target,
        "target_name": decision.name_of(choice.target),
    }


def _context(context: Context, names: Names) -> dict[str, Any]:
    return {
        **(_named(Choice(context.behavior.id, context.target), context.decision, names) or {}),
        "cycle": context.cycle,
        "role": context.role,
        "score": context.score,
        "weight": context.weight,
        "attraction": context.attraction,
        "momentum": context.momentum,
        "rank": context.rank,
        "won": context.won,
        "wave": context.wave,
        "blocked_by": context.blocked_by,
        "considerations": [
            {
                "id": factor.consideration.id,
                "name": factor.consideration.label(),
                "raw": factor.raw,
                "normalized": factor.normalized,
                "response": factor.response,
                "compensated": factor.compensated,
                "used_fallback": factor.used_fallback,
            }
            for factor in context.factors
        ],
    }


def _belief(belief: ComparedBelief, names: Names, tick_length: float) -> dict[str, Any]:
    return {
        "subject": belief.subject,
        "field": belief.field,
        "believed": belief.believed,
        "true": belief.true,
        "status": belief.status,
        "observed_tick": belief.observed_tick,
        "age": belief.age,
        "confidence": belief.confidence,
        "source": belief.source,
        "missing": belief.missing,
        "subject_name": names.subject(belief.subject),
        "origin": belief.origin(names, tick_length),
    }
