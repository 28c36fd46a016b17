"""A behavior's places as one agent would score them at the start of a scenario, for showing beside the editor."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import NONE, Array
from model.decision.candidates import laid_out
from model.decision.cycles import CycleResult
from model.decision.hosts import HostFunctions
from model.decision.playbook import UPDATE, CompiledConsideration
from model.decision.scoring import BehaviorScores, Block, Veto, score
from model.decision.selection import Winners
from model.formula.tree import PLACE_TARGET
from model.inspection.rethinking import AgentCycle
from model.knowledge.views import HindsightView
from model.places import points_of
from model.records.contexts import Decision
from model.records.place_scores import PlaceScores
from model.schema.paths import changed, put
from model.schema.places import MOST_PLACES, Places
from model.schema.project import Project
from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from model.world.events import Journal


@dataclass(frozen=True)
class Subject:
    """Whose places are previewed: a placement, or the first of a group."""

    scenario: str
    placement: str


@dataclass(frozen=True)
class PlacePreview:
    scores: PlaceScores
    centre: complex
    """Unknown if the agent does not know it."""
    left_out: tuple[str, ...]
    """The names of the considerations that would give 0 wherever the place, such as "is hurt" at the start."""


def bare_points(places: Places, centre: complex) -> Array:
    """The pattern alone, for when nothing can be scored."""
    if places.count() > MOST_PLACES:
        return np.zeros(0, complex)
    found = np.unique(laid_out(places, np.array([[centre]])))
    return points_of(found[found != NONE])


def _telling_considerations(scores: BehaviorScores) -> Iterator[CompiledConsideration]:
    for consideration, reading in zip(scores.behavior.considerations, scores.readings, strict=True):
        if reading.response.any() or PLACE_TARGET in consideration.formula.node.walk():
            yield consideration


@np.errstate(all="ignore")
def preview_places(
    project: Project, behavior_id: str, subject: Subject, knows_all: bool, hosts: HostFunctions
) -> PlacePreview | None:
    """None if the agent is not there at the start. Raises ProjectHasErrors.

    The behavior need not be among the agent's. What says when and not where, such as a lock, does not rule places out.
    """
    simulation = Simulation(Setup(project, project.scenario(subject.scenario), None, hosts))
    simulation.think()
    world = simulation.state.world
    first = (subject.placement, f"{subject.placement}#1")
    agents = np.array([slot for slot in world.agents.tolist() if world.ids[slot] in first], np.int64)
    if not len(agents):
        return None
    original = simulation.tick.decisions
    decisions = replace(
        original,
        mind=simulation.mind_before.copy(),
        beliefs=HindsightView(simulation.tick.knowledge) if knows_all else original.beliefs,
        journal=Journal(original.tick, world, {}),
    )
    playbook = decisions.playbook
    archetype = playbook.archetypes[world.archetype[agents[0]]]
    # An archetype may have its own numbers for a behavior.
    own = [each for cycle in archetype.cycles for each in (*cycle.solos, *cycle.tandems, *cycle.managed)]
    behavior = next(each for each in (*own, *playbook.behaviors) if each.part.id == behavior_id)
    assert behavior.around
    view, _members = next(decisions.views_of(agents))
    block = Block(decisions, archetype, view, agents, view.known(agents), np.array([np.nan]))
    scores = score(block, behavior)
    kept = tuple(_telling_considerations(scores))
    left_out = tuple(each.part.label() for each in behavior.considerations if each not in kept)
    if left_out:
        part = changed(behavior.part, considerations=tuple(each.part for each in kept))
        scores = score(block, replace(behavior, part=part, considerations=kept))
        project = put(project, ("behaviors", behavior.index), part)
    scores.vetoes[:] = [Veto("threshold", scores.score <= 0)]
    nobody = np.array([NONE])
    result = CycleResult(
        cycle=UPDATE,
        agents=agents,
        tandems=[],
        solos=[scores],
        managed=[],
        choice=Winners(nobody, nobody),
        archetype=archetype,
        salts=decisions.dice.salts[agents],
    )
    record = AgentCycle(simulation, decisions, result, 0).record()
    centre = complex(behavior.around.over(decisions.frame(view, agents))[0])
    return PlacePreview(PlaceScores(Decision(record, project), record.behaviors[0]), centre, left_out)
