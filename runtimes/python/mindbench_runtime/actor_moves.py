"""Moves of things. The runtime judges them, the game carries them out, and the mover learns from them."""

from . import moves
from .actor_deeds import Deed
from .actor_learning import find_out, has_memory, miss, teach_what_was_read, tell_onlookers
from .actor_state import Stage
from .frame import TRUTH, Frame
from .hooks import Move, Point
from .names import AMOUNT, CLOSED, CONTAINER, NAN, NONE, POSITION, STATIONED, index_of
from .state import Subject

_CONSTRAINED = ("mover", "move", "contain", "destination")
_SCOPE = ("self", "mover", "thing", "container", "destination")


class Attempt:
    """One move, from the step or the effect that asks for it."""

    def __init__(self, stage: Stage, deed: Deed) -> None:
        goal = deed.operands["destination"]
        self._stage = stage
        self._way = deed.settings.get("way", "actor")
        self._actor = deed.actor
        self._is_witting = deed.behavior is not None or self._way == "actor"
        self._thing = deed.recipient
        self._destination = stage.state.subject(goal) if isinstance(goal, str) else None
        self._point: Point | None = deed.operands.get("spot") if self._destination else goal
        self._amount: float = deed.operands.get("amount", self._thing.values[AMOUNT])

    def is_allowed(self) -> bool:
        """If it is not, the mover finds out why."""
        if not self._stage.is_known(self._thing):
            return False
        refusal = self._refusal(TRUTH)
        if refusal and self._is_witting:
            self._teach(refusal)
        return refusal is None

    def carry_out(self) -> None:
        stage = self._stage
        thing = self._thing
        if not thing.exists:
            return
        assert stage.hooks.move
        destination = self._destination.id if self._destination else None
        stack = stage.hooks.move(Move(thing.id, destination, self._point, self._amount))
        landed = thing if stack is None else stage.state.subject(stack)
        has_merged = not thing.exists and stage.is_known(thing)
        if has_merged:
            tell_onlookers(stage, thing)
        if not self._is_witting:
            return
        for subject in dict.fromkeys((thing, landed)):
            find_out(stage, self._actor, subject, POSITION, CONTAINER, AMOUNT)
        if has_merged and self._actor.exists:
            stage.runtime.replace_target(self._actor.id, thing.id, landed.id)

    @property
    def _mover(self) -> int:
        return self._actor.index if self._way == "actor" else NONE

    def _frame(self, view: int | None) -> Frame:
        state = self._stage.state
        return Frame(state, state.subjects[max(self._mover, 0)], view=view)

    def _refusal(self, view: int | None) -> moves.Refusal | None:
        point = NAN if self._point is None else complex(*self._point)
        goal = point if self._destination is None else float(self._destination.index)
        spot = NAN if self._destination is None else point
        return moves.refusal(
            self._frame(view), self._way, self._mover, self._thing.index, goal, self._amount, spot=spot
        )

    def _teach(self, refusal: moves.Refusal) -> None:
        stage = self._stage
        actor = self._actor
        if refusal.check in _CONSTRAINED:
            self._teach_constraint(refusal)
            return
        party = self._thing if refusal.check == "reach_thing" else self._destination
        if refusal.check == "structure":
            party = self._destination if refusal.message.startswith("The destination") else self._thing
        if party is None:
            return
        if not party.exists:
            miss(stage, actor, party)
        elif refusal.check == "structure":
            find_out(stage, actor, party, AMOUNT, STATIONED)
        elif refusal.message.endswith("out of reach."):
            self._teach_absence(party, refusal)
        else:
            for box in (party.index, *self._frame(TRUTH).containers(party.index)):
                find_out(stage, actor, stage.state.subjects[box], CLOSED)
            find_out(stage, actor, party, CONTAINER)

    def _teach_absence(self, party: Subject, refusal: moves.Refusal) -> None:
        """The mover misses what it believed to be within reach, and is not."""
        if has_memory(self._actor) and self._refusal(None) != refusal and not self._frame(None).in_view(party.index):
            miss(self._stage, self._actor, party)

    def _teach_constraint(self, refusal: moves.Refusal) -> None:
        stage = self._stage
        config = stage.config
        truth = self._frame(TRUTH)
        destination = self._destination.index if self._destination else NONE
        parties = [self._mover, self._thing.index, index_of(self._thing.values[CONTAINER]), destination]
        truth.variables[1:] = parties
        slot = _CONSTRAINED.index(refusal.check)
        owner = parties[slot]
        constraint = (config.open_world if owner == NONE else stage.state.subjects[owner].constraints)[slot]
        for condition in config.data["constraints"][constraint]["conditions"]:
            if condition["condition"] and condition["message"] == refusal.message:
                teach_what_was_read(stage, self._actor, condition["condition"], truth, _SCOPE)
                return
