"""The records of agents' latest decisions."""

import numpy as np

from model.arrays import NEVER, groups
from model.decision.playbook import UPDATE
from model.inspection.hindsight import with_hindsight, with_true_place
from model.inspection.rethinking import rethink
from model.records.decisions import DecisionRecord
from model.schema.behaviors import Cycle
from model.simulation.engine import Simulation
from model.simulation.history import History

_NEAR_TICKS = 5


@np.errstate(all="ignore")
def records_at(simulation: Simulation, agents: list[int]) -> dict[tuple[int, Cycle], DecisionRecord]:
    """The decisions that these agents made on the simulation's tick, by agent and cycle."""
    believed = rethink(simulation, agents)
    records = {key: cycle.record() for key, cycle in believed.items()}
    archetypes = simulation.state.world.archetype
    fallible = [agent for agent in agents if not simulation.setup.omniscient[archetypes[agent]]]
    if not fallible:
        return records
    for key, informed in rethink(simulation, fallible, on_truth=True).items():
        if key not in believed:
            continue
        if informed.winner == believed[key].winner:
            records[key] = with_true_place(believed[key], records[key])
        else:
            records[key] = with_hindsight(simulation, informed.agent, records[key], informed.record())
    return records


class DecisionFinder:
    """It goes back in the history for agents who did not think on the present tick, and keeps what it found."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._kept: dict[tuple[int, int], DecisionRecord] = {}
        """Of the update cycle, by agent and tick."""

    def forget(self) -> None:
        """For when the history has been rewritten."""
        self._kept = {}

    def keep(self, agent: int) -> None:
        """Keeps the decision of an agent that has just made one and will not think on the next tick."""
        now = self._history.now
        thinks_rarely = now.setup.playbook.archetypes[now.state.world.archetype[agent]].think_ticks > 1
        has_just_thought = now.state.mind.decided[UPDATE, agent] == now.state.tick
        if thinks_rarely and has_just_thought and (agent, now.state.tick) not in self._kept:
            self.latest([agent])

    def _replayed(self, tick: int, earlier: Simulation | None) -> Simulation:
        """Agents think in turns, on ticks close together, and one replay serves them all."""
        if earlier is None or tick - earlier.state.tick > _NEAR_TICKS:
            return self._history.replay(tick)
        while earlier.state.tick < tick:
            earlier.act()
            earlier.think()
        return earlier

    def latest(self, agents: list[int]) -> dict[int, list[DecisionRecord]]:
        """For each, the update cycle on the tick when it last thought, then the fixed cycle on the present tick."""
        now = self._history.now
        present = records_at(now, agents)
        decided = now.state.mind.decided[UPDATE, np.array(agents, np.int64)]
        updates = {(agent, now.state.tick): record for (agent, cycle), record in present.items() if cycle == "update"}
        earlier: Simulation | None = None
        for tick, members in sorted(groups(decided), key=lambda group: group[0]):
            wanted = [agents[member] for member in members]
            updates |= {(agent, tick): self._kept[agent, tick] for agent in wanted if (agent, tick) in self._kept}
            lacking = [agent for agent in wanted if (agent, tick) not in updates]
            if lacking and tick != NEVER:
                earlier = self._replayed(tick, earlier)
                past = records_at(earlier, lacking)
                updates |= {(agent, tick): past[agent, "update"] for agent in lacking}
        self._kept = updates
        return {
            agent: list(filter(None, (updates.get((agent, tick)), present.get((agent, "fixed")))))
            for agent, tick in zip(agents, decided.tolist(), strict=True)
        }
