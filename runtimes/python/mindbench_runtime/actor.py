"""Runs steps and effects as the workbench does, so that a game writes only what is its own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from . import actor_saves, actor_tick
from .actor_deeds import deed_of
from .actor_effects import Batch
from .actor_script import Script
from .actor_state import Stage
from .frame import TRUTH, Frame
from .game import Effect, Event
from .hooks import Hooks
from .parts import BaseConfig
from .runtime import Runtime


class Actor:
    """Acts out what a runtime decides. Each tick the game calls the runtime's `set` and `observe`, and then `tick`."""

    def __init__(self, runtime: Runtime, hooks: Hooks | None = None) -> None:
        """It goes on from where a restored runtime's actor was.

        Raises ConfigError if the config needs a hook that is lacking, SaveError if the actor's part of the save is
        damaged, and ValueError if the runtime has an actor already.
        """
        if runtime.state.actor is not None:
            raise ValueError("The runtime has an actor already.")
        self.runtime = runtime
        self.hooks = hooks or Hooks()
        self._is_acting = False
        self.dropped = self.resume()
        """Sentences on what could not go on as it was saved, under a changed config."""

    def tick(self, max_agents: int | None = None) -> list[Event]:
        """Delivers radio messages, thinks, acts, applies rules, and moves on to the next tick with its drift.

        Gives the events of `think`, and then a `stopped` for each behavior that ended in acting. An exception from a
        hook passes through, and the rest of that tick is left out. Raises RuntimeError if a hook calls it.
        """
        if self._is_acting or self.runtime.state.is_thinking:
            raise RuntimeError("The actor is in the middle of a tick. A hook cannot call tick().")
        with self._acting():
            actor_tick.prepare(self._stage)
        thought_before = {agent.id: agent.thought_at for agent in self.runtime.state.minds}
        events = self.runtime.think(max_agents)
        # Only now, since the workbench may have sent a new config as the runtime began to think.
        stage = self._stage
        with self._acting():
            try:
                actor_tick.act(stage, events, thought_before)
            finally:
                self.runtime.next_tick()
            actor_tick.apply_drift(stage)
        return [*events, *stage.state.events]

    @contextmanager
    def _acting(self) -> Iterator[None]:
        self._is_acting = True
        try:
            yield
        finally:
            self._is_acting = False

    def value(self, subject: str, field: str) -> Any:
        """The true value, as effects have left it. Raises ValueError for an id or a field that does not exist."""
        state = self.runtime.state
        index = state.config.code("field", field)
        held = state.subject(subject)
        cell = Frame(state, held, view=TRUTH).read(index, held.index)
        return state.decode(state.config.names.fields[index].type, cell)

    def step(self, agent: str, behavior: str) -> int | None:
        """The number of the step that is under way or next, or None. Raises ValueError for an unknown id."""
        declared = self.runtime.config.behavior(behavior)
        doer = self.runtime.state.subject(agent)
        run = self._stage.run_of(doer, declared.index)
        return run.step if run and declared.steps and doer.doing(declared.index).running else None

    # What the runtime calls, as `ActorLink` says.

    def apply(self, effects: Sequence[Effect]) -> None:
        batch = Batch(self._stage)
        batch.deeds += [deed_of(self._stage, effect) for effect in effects]
        batch.apply()

    def check(self, config: BaseConfig) -> None:
        Script(config, self.hooks)

    def saved(self) -> dict[str, Any]:
        if self._is_acting:
            raise RuntimeError("The actor is in the middle of a tick. A hook cannot save or reload.")
        return actor_saves.saved(self._stage)

    def resume(self) -> list[str]:
        saved = self.runtime.actor_save
        self._stage = Stage(self.runtime, self.hooks)
        dropped = [] if saved is None else actor_saves.restore(self._stage, saved)
        self.runtime.state.actor = self
        return dropped
