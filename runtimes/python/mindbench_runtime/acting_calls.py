"""The calls that a game makes as it carries behaviors out, and those that look into a mind."""

from collections.abc import Sequence
from typing import Any

from . import lifecycle, moves
from .calls import Calls
from .effects import Effect, evaluate
from .frame import TRUTH, Frame
from .names import CYCLES, DISCARDED, FOREVER, NONE, UPDATE, choice
from .parts import Step
from .speech import filled_in
from .state import OWN, RESIGNED, Subject


class NoSuchStep(ValueError, IndexError):
    """A step's number is beyond its behavior's."""


class ActingCalls(Calls):
    """Each raises ValueError for an id, a name or a step that does not exist."""

    def _step(self, behavior: str, step: int) -> Step:
        steps = self.config.behavior(behavior).steps
        if not -len(steps) <= step < len(steps):
            raise NoSuchStep(f"The behavior '{behavior}' has no step {step}: it has {len(steps)}, counted from 0.")
        return steps[step]

    def _aim(self, doer: Subject, behavior: str, target: str, is_ending: bool = False) -> int:
        """A behavior's own target may be named after it was discarded, to act on its end. It is then nobody."""
        state = self.state
        doing = doer.doing(self.config.behavior(behavior).index)
        if doing.lost_target == target:
            # Its id may be a newcomer's by now, and the behavior may have started again on that.
            is_still_lost = doing.running and doing.target == DISCARDED
            has_just_ended = is_ending and doing.last_ran == state.tick
            if is_still_lost or has_just_ended or target not in state.by_id:
                return NONE
        return state.target(target)

    def end(
        self,
        agent: str,
        behavior: str,
        failure: str | None = None,
        target: str | None = None,
        spare: float | None = None,
    ) -> None:
        """Reports that a behavior completed, or why it failed. A tandem that failed needs its target named.

        `spare` is how many seconds before the end of this tick it was over. Its cooldown counts from then.
        """
        if spare is not None and not 0 <= spare < FOREVER:
            raise ValueError(f"The spare time must be zero or more seconds, not {spare}.")
        state = self.state
        doer = self.state.subject(agent)
        if behavior in state.retired:
            return
        ended = self.config.behavior(behavior)
        moment = lifecycle.reported_moment(state, doer, ended, failure, spare)
        if failure is None:
            lifecycle.end(state, doer, ended, "completed", moment)
        else:
            self.config.code("failure", failure)
            if target is None:
                aim = doer.doing(ended.index).target
            elif (aim := self._aim(doer, behavior, target)) == NONE:
                aim = DISCARDED
            lifecycle.fail(state, doer, ended, aim, failure, moment)
            # Even a prop's retry delay must be found when its target is discarded.
            state.enlist(doer)

    def replace_target(self, agent: str, former: str, target: str) -> None:
        """What the agent is doing to one entity goes on with another, as when it has merged one stack into another."""
        old = self.state.subject(former).index
        new = self.state.subject(target).index
        for doing in self.state.subject(agent).doings.values():
            if doing.running and doing.target == old:
                doing.target = new

    def head_start(self, agent: str, behavior: str) -> float:
        """In seconds, how long before its first tick a behavior was due to start. Its timed steps count from then."""
        return self.state.subject(agent).doing(self.config.behavior(behavior).index).lag * self.state.tick_length

    def give_key(self, agent: str, key: str, cycle: str | None = None) -> None:
        """For a key from the agent's own behavior, name that one's cycle. Unless it is "update", the agent wakes."""
        state = self.state
        holder = self.state.subject(agent)
        index = self.config.code("key", key)
        first_tick = state.tick + state.has_decided
        holder.awake |= cycle is None and not holder.holds(index, first_tick)
        run = UPDATE if cycle is None else choice(cycle, CYCLES)
        holder.awake |= run != UPDATE and not holder.holds(index, state.tick) and not state.first_rules
        state.give_key(holder, index, first_tick, holder.keys_through_run[run])

    def take_key(self, agent: str, key: str) -> None:
        self.state.subject(agent).take_key(self.config.code("key", key))

    def effects(self, agent: str, behavior: str, target: str, when: str, step: int | None = None) -> list[Effect]:
        """What a behavior, or one step, does at a moment. Amounts each second are for one second.

        For a tandem that has just fired the moment is "fired". The keys that it gave its own agent are left out.
        """
        state = self.state
        doer = self.state.subject(agent)
        if behavior in state.retired:
            return []
        declared = self.config.behavior(behavior)
        choice(when, ("start", "each_second", "completion", "interruption", "fired"))
        plans = declared.effects if step is None else self._step(behavior, step).effects
        found = list[Effect]()
        if when == "fired":
            found += state.keys_for_others.get((doer.index, declared.index), ())
        for plan in plans:
            is_left_to_game = plan.when != "interruption" and not plan.is_settled_in_wave
            if plan.when == when or (when == "fired" and is_left_to_game):
                found += evaluate(state, plan, doer, self._aim(doer, behavior, target, when == "interruption"))
        return found

    def operands(self, agent: str, behavior: str, target: str, step: int) -> dict[str, Any]:
        """The values of a step's formulas, on the agent's beliefs; `requires` reads the truth.

        A text that has blanks is among them as `text`, filled in.
        """
        state = self.state
        doer = self.state.subject(agent)
        aim = self._aim(doer, behavior, target)
        declared = self._step(behavior, step)
        values = {
            name: state.decode(
                formula.type, formula.run(Frame(state, doer, aim, TRUTH if name == "requires" else None))
            )
            for name, formula in declared.operands.items()
        }
        if declared.text:
            values["text"] = filled_in(declared.text, Frame(state, doer, aim))
        return values

    def refusal(
        self,
        thing: str | None,
        destination: str | Sequence[float] | None,
        mover: str | None = None,
        amount: float | None = None,
        way: str = "actor",
        spot: Sequence[float] | None = None,
    ) -> moves.Refusal | None:
        """Judges a move on the truth. The way "walk" asks whether the mover, as the thing, may enter a zone.

        The spot is a point within a destination that has room.
        """
        state = self.state
        choice(way, [*moves.WAYS])
        if mover is None and way in ("actor", "walk"):
            raise ValueError(f"A move of the way '{way}' needs a mover.")
        goal = state.encode("entity" if isinstance(destination, str | None) else "point", destination)
        by = int(state.encode("entity", mover))
        moved = int(state.encode("entity", thing))
        frame = Frame(state, state.subjects[max(by, 0)], view=TRUTH)
        return moves.refusal(
            frame, way, by, moved, goal, state.encode("number", amount), spot=state.encode("point", spot)
        )

    def running(self, agent: str) -> dict[str, str | None]:
        """Each running behavior, with its target."""
        doings = sorted(self.state.subject(agent).doings.items())
        return {self.config.behaviors[at].id: self.state.aim_of(doing) for at, doing in doings if doing.running}

    def keys(self, agent: str) -> list[str]:
        holder = self.state.subject(agent)
        return [name for key, name in enumerate(self.config.names.of["key"]) if holder.holds(key, self.state.tick)]

    def phase(self, owner: str) -> str | None:
        """As "HANDLER.PHASE", or "resigned", or None."""
        phase = self.state.subject(owner).phases[OWN]
        if phase == RESIGNED:
            return "resigned"
        return None if phase == NONE else self.config.phase_ids[phase]
