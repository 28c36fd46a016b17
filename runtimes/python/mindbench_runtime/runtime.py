"""What a game calls. Each tick: `set` and `observe`, `think`, act and report each `end`, then `next_tick`.

Subjects are named by id. The world is "world:", and a faction is "faction:ID". A point is (x, y). A target
that is a place has an id such as "@9.5,4", which `point_of` reads.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, Self

from . import memory, save_text
from .acting_calls import ActingCalls
from .calls import count
from .config import Config
from .deciding import decide, settle_places
from .emergencies import Emergencies
from .explaining import explain
from .game import Context, Decision, Event, Game
from .game import Effect as Effect
from .needs import check_needs
from .reading import ConfigError
from .reports import Report as Report
from .restoring import restored_state
from .saving import saved_state
from .state import State, Subject
from .stream_calls import StreamCalls
from .turns import Turns
from .world_calls import WorldCalls


class Runtime(WorldCalls, ActingCalls, StreamCalls):
    """The minds of one game: it is told what is true and who sees it, and says what each agent does.

    Its other calls are in `WorldCalls`, `MemoryCalls`, `ActingCalls` and `StreamCalls`.
    """

    def __init__(
        self,
        config: Config,
        game: Game | None = None,
        hosts: Mapping[str, Callable[..., Any]] | None = None,
        tick_length: float = 0.1,
        seed: int = 0,
        debug: bool = False,
    ) -> None:
        """Raises ConfigError if a host function or a query that the config needs is lacking."""
        game = game or Game()
        hosts = hosts or {}
        check_needs(config, game, hosts)
        if not 0 < tick_length < math.inf:
            raise ValueError("The tick length must be above zero.")
        self.config = config
        self.state = State(config, game, hosts, tick_length, seed)
        self.debug = debug
        """Score every consideration of every context, and keep them in `breakdown`."""
        self.dropped: list[str] = []
        """Sentences on what the latest restore or reload had to drop."""
        self.actor_save: Any = None
        """The actor's part of the save that this was restored from."""

    def think(self, max_agents: int | None = None) -> list[Event]:
        """Forgets, answers requests, runs detectors and phases, and lets every agent that is due decide.

        At most `max_agents` run their update cycle, those longest overdue first. The others stay due.
        Raises RuntimeError on a second call in one tick, and during `think`.
        """
        self._refuse_during_think("think")
        state = self.state
        if state.has_decided:
            raise RuntimeError("The agents have already thought on this tick. Call next_tick() first.")
        limit = None if max_agents is None else count("max_agents", max_agents)
        if self._streams:
            self._take_config()
            state = self.state
            self._streams.before_think(state)
        state.events = []
        state.breakdown = []
        state.keys_for_others = {}
        state.is_thinking = True
        try:
            self._think(limit)
        finally:
            state.is_thinking = False
        events = state.events
        state.events = []
        state.has_decided = True
        if self._streams:
            self._streams.after_think(state, events)
        return events

    def _think(self, limit: int | None) -> None:
        state = self.state
        for subject in state.minds:
            for behavior, target in subject.stops:
                state.events.append(Event("stopped", subject.id, behavior, target, "interrupted"))
            subject.stops.clear()
            memory.know_self(state, subject)
            if subject.memory:
                memory.forget_expired(state, subject)
        emergencies = Emergencies(state)
        emergencies.answer_requests()
        if self.config.plans:
            emergencies.run()
        settle_places(state)
        agents = [each for each in state.minds if each.exists and each.archetype]
        turns = Turns(state, agents, limit)
        for agent in agents:
            self._decide(agent, turns)

    def _decide(self, agent: Subject, turns: Turns) -> None:
        self.state.debug = self.debug or agent.is_watched
        if self._streams and self._streams.watches(agent):
            with self._streams.listen(self.state, agent) as thought:
                thought.has_updated = decide(self.state, agent, turns)
        else:
            decide(self.state, agent, turns)

    def _refuse_during_think(self, call: str) -> None:
        if self.state.is_thinking:
            raise RuntimeError(f"{call}() cannot be called while the runtime thinks.")

    def next_tick(self) -> None:
        """Raises RuntimeError during `think`."""
        self._refuse_during_think("next_tick")
        self.state.tick += 1
        self.state.has_decided = False

    @property
    def tick(self) -> int:
        return self.state.tick

    def save(self) -> str:
        """All state, as JSON text that either language restores. Raises RuntimeError during `think`."""
        if self.state.is_thinking:
            raise RuntimeError("A runtime cannot be saved or reloaded while it thinks.")
        members = saved_state(self.state)
        if self.state.actor:
            members["actor"] = self.state.actor.saved()
        elif self.actor_save is not None:
            members["actor"] = self.actor_save
        return save_text.dump("save", members)

    @classmethod
    def restore(
        cls,
        config: Config,
        saved: str | bytes,
        game: Game | None = None,
        hosts: Mapping[str, Callable[..., Any]] | None = None,
    ) -> Self:
        """Goes on where the save was made, or as near as a changed config allows. `dropped` says what it does not.

        Raises SaveError for a damaged or newer save, and ConfigError as making a runtime does.
        """
        runtime = cls(config, game, hosts)
        runtime._take_up(config, saved)
        return runtime

    def reload(self, config: Config) -> list[str]:
        """Swaps the config and keeps the minds. Returns sentences on what it had to drop.

        Raises ConfigError if the game lacks something that the config needs, and RuntimeError during `think`. The old
        config then goes on running.
        """
        if not isinstance(config, Config):
            raise ConfigError("A reload needs a Config, such as load() gives.")
        former = self.state
        check_needs(config, former.game, former.hosts)
        if former.actor:
            former.actor.check(config)
        self._take_up(config, self.save())
        if former.actor:
            self.dropped = sorted(self.dropped + former.actor.resume())
        self.state.first_rules = former.first_rules
        self.state.events = former.events
        for subject in self.state.by_id.values():
            subject.is_watched = subject.id in former.by_id and former.by_id[subject.id].is_watched
        return self.dropped

    def _take_up(self, config: Config, saved: str | bytes) -> None:
        """Nothing changes unless all of it can be read."""
        root = save_text.parse(saved)
        self.state, self.dropped = restored_state(root, config, self.state.game, self.state.hosts)
        self.config = config
        self.actor_save = root.data.get("actor")

    def watch(self, agent: str, on: bool = True) -> None:
        """Scores one agent as the debug switch would, and keeps its contexts in `breakdown`."""
        self.state.subject(agent).is_watched = on

    def explain(self, agent: str) -> Decision | None:
        """The agent's last decision in full, or None before its first. It changes nothing.

        Unless the agent was watched, it is scored again from the mind and the memory that it had then. The truth,
        public properties, host functions and queries are then read as they are now, and the fixed cycle is left out
        if the agent was woken only by that cycle or after it.
        """
        return explain(self.state, self.state.subject(agent))

    @property
    def breakdown(self) -> list[Context]:
        """Every context that the latest `think` scored: with the debug switch on, or for a watched agent."""
        return self.state.breakdown
