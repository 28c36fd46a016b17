"""One thought of a watched agent, in full: its moment, what the game answered, and the scores."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from .frame import TRUTH, Frame
from .game import Context, Game
from .names import CYCLES, FIXED, NONE, UPDATE
from .state import State, Subject
from .stream_moments import Beliefs, mind_of
from .stream_values import Json, rounded, without_empty

_QUERIES = {
    **{"line_of_sight": "boolean", "path_length": "number", "can_stand": "boolean", "terrain_at": "terrain"},
    **{"height_at": "number", "nearest_unexplored": "point", "explored": "number", "time_unseen": "number"},
}
"""What each gives."""
_MILLIONTHS = 10**6


class Thought:
    """Listens while an agent decides, within `with`. Meanwhile every consideration is scored."""

    def __init__(self, state: State, agent: Subject) -> None:
        self._state = state
        self._agent = agent
        self._mind = mind_of(state, agent)
        self._answers: dict[tuple[str, str], dict[tuple[Any, ...], Any]] = {}
        self._supplied = set[str]()
        self._former = (state.game, state.hosts, state.debug, state.breakdown)
        self._contexts = list[Context]()
        self.has_updated = False
        """Whether its update cycle ran, which whoever ran it must note."""

    def __enter__(self) -> "Thought":
        state = self._state
        state.game = cast(Game, _Overheard(state.game, self._ask))
        state.hosts = {name: partial(self._call, name, state.hosts[name]) for name in state.config.names.of["host"]}
        state.debug = True
        state.breakdown = self._contexts
        return self

    def __exit__(self, *_error: object) -> None:
        state = self._state
        state.game, state.hosts, state.debug, state.breakdown = self._former
        if state.debug:
            state.breakdown += self._contexts

    def _ask(self, name: str, query: Callable[..., Any], agent: str, truly: bool, *arguments: Any) -> Any:
        state = self._state
        answer = query(agent, truly, *arguments)
        if name == "candidate_places":
            if answer is not None:
                self._supplied.add(arguments[0])
        elif truly == (Frame(state, self._agent).view == TRUTH):
            cell = state.encode(_QUERIES[name], answer)
            told = "" if name == "terrain_at" and cell == NONE else state.decode(_QUERIES[name], cell)
            self._answers.setdefault(("question", name), {})[arguments] = told
        return answer

    def _call(self, name: str, function: Callable[..., Any], *arguments: Any) -> Any:
        answer = function(*arguments)
        is_known = answer is not None and math.isfinite(answer)
        self._answers.setdefault(("host_function", name), {})[arguments] = float(answer) if is_known else None
        return answer

    def whole(self) -> Json | None:
        """None if the agent did not think after all."""
        cycles = [self._cycle(FIXED)] if any(each.cycle == "fixed" for each in self._contexts) else []
        if self.has_updated:
            cycles.append(self._cycle(UPDATE))
        if not cycles:
            return None
        answers = [
            {asked: name, "rows": [(*arguments, answer) for arguments, answer in rows.items()]}
            for (asked, name), rows in sorted(self._answers.items())
        ]
        moment = Beliefs(self._state, self._agent).members() | self._mind | without_empty({"answers": answers})
        assert self._agent.archetype is not None
        whole = {"archetype": self._agent.archetype.id, "moment": moment, "cycles": cycles}
        return whole | without_empty({"supplied": sorted(self._supplied)})

    def _cycle(self, cycle: int) -> Json:
        state = self._state
        solo = self._agent.solos[cycle]
        winner = None
        if solo != NONE and not (cycle == UPDATE and self._agent.stalled):
            winner = (state.config.behaviors[solo].id, state.aim_of(self._agent.doing(solo)))
        scored: dict[str, dict[str, Context]] = {}
        for context in self._contexts:
            if context.cycle != CYCLES[cycle]:
                continue
            by_target = scored.setdefault(context.behavior, {})
            # A tandem is scored in each wave, and a stall behavior once more after it has lost.
            if context.target not in by_target or state.config.behavior(context.behavior).mode == "tandem":
                by_target[context.target] = context
        scores = [_scores(name, scored[name]) for name in state.config.names.of["behavior"] if name in scored]
        return {"cycle": CYCLES[cycle], "winner": winner, "scores": scores}


def _scores(behavior: str, by_target: dict[str, Context]) -> Json:
    # By id, so that what is running, which is scored first, does not move the rest about.
    contexts = [by_target[target] for target in sorted(by_target)]
    inputs = zip(*(each.considerations for each in contexts), strict=True)
    return {
        "behavior": behavior,
        "targets": [each.target for each in contexts],
        "score": [rounded(each.score, _MILLIONTHS) for each in contexts],
        "raw": [[rounded(reading.raw, _MILLIONTHS) for reading in readings] for readings in inputs],
        "blocked": [" ".join(sorted({*each.blocked_by})) for each in contexts],
    }


class _Overheard:
    """Stands in for the game. It has just the queries that the game has."""

    def __init__(self, game: Game, ask: Callable[..., Any]) -> None:
        self._game = game
        self._ask = ask

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._game, name)
        return partial(self._ask, name, found) if name in _QUERIES or name == "candidate_places" else found
