"""Making a tick's decisions again from the state that they saw, so that they can be written down as records.

A run keeps no breakdown, since that would take far more memory than the checkpoints do.
"""

from dataclasses import replace

import numpy as np

from model.decision.cycles import CycleResult, decide
from model.decision.decision_pass import DecisionPass, WhatIf
from model.decision.recording import CYCLE_NAMES, RecordedCycle
from model.knowledge.views import HindsightView
from model.schema.behaviors import Cycle
from model.simulation.engine import Simulation
from model.world.events import Journal


class AgentCycle(RecordedCycle):
    """A cycle of an agent in a run."""

    def __init__(self, simulation: Simulation, decisions: DecisionPass, result: CycleResult, row: int) -> None:
        super().__init__(decisions, simulation.state.world.names, result, row)
        self.simulation = simulation


@np.errstate(all="ignore")
def rethink(
    simulation: Simulation, agents: list[int], on_truth: bool = False, what_if: WhatIf | None = None
) -> dict[tuple[int, Cycle], AgentCycle]:
    """The cycles that these agents ran on the simulation's tick, by agent and cycle. The run is left as it was."""
    original = simulation.tick.decisions
    decisions = replace(
        original,
        mind=simulation.mind_before.copy(),
        beliefs=HindsightView(simulation.tick.knowledge) if on_truth else original.beliefs,
        journal=Journal(original.tick, simulation.state.world, {}),
        endings=[],
        firings=[],
        key_effects=[],
        what_if=what_if,
    )
    results: list[CycleResult] = []
    decide(decisions, np.array(agents, np.int64), results.append)
    return {
        (agent, CYCLE_NAMES[result.cycle]): AgentCycle(simulation, decisions, result, row)
        for result in results
        for row, agent in enumerate(result.agents.tolist())
    }
