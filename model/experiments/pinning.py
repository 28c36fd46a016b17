"""Turning a decision that was seen into an expectation."""

from model.errors import MindbenchError
from model.records.contexts import Context
from model.records.snapshot import Snapshot
from model.schema import edits
from model.schema.expectations import Chooses
from model.schema.project import Project, find
from model.schema.scenarios import Scenario


def _in_scenario(scenario: Scenario, run_id: str) -> tuple[str | None, int | None]:
    """A placement and a number within its group; neither for what was spawned."""
    stem, _, number = run_id.partition("#")
    placement = find(scenario.entities, stem)
    if placement is None or (number and not (number.isdecimal() and int(number) <= placement.count)):
        return None, None
    return stem, int(number) if number else None


def pinned(project: Project, snapshot: Snapshot, context: Context) -> Project:
    """With an expectation that the agent makes this choice on the snapshot's tick."""
    run = snapshot.run
    scenario = project.scenario(run.scenario.id)
    agent_id = context.decision.record.agent
    agent, member = _in_scenario(scenario, agent_id)
    if agent is None:
        raise MindbenchError("This agent was spawned, so the scenario cannot name it. Expect an event instead.")
    target, target_member = _in_scenario(scenario, context.target)
    pool = ("scenarios", project.scenarios.index(scenario), "expectations")
    time = run.time_of(snapshot.tick)
    made = edits.new_part(
        project,
        pool,
        Chooses,
        name=f"{context.decision.name_of(agent_id)} chooses {context.behavior.label()} at {time:g} s",
        time=time,
        agent=agent,
        member=member,
        behavior=context.behavior.id,
        target=target,
        target_member=target_member,
        place=None if context.point is None else (context.point.real, context.point.imag),
        first_seed=None if run.seed == scenario.seed else run.seed,
    )
    return edits.append(project, pool, made)
