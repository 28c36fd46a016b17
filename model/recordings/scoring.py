"""Scoring a game's decision again, and finding where the game and the workbench part."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import cast

import numpy as np

from model.arrays import Array
from model.decision.decision_pass import WhatIf
from model.errors import MindbenchError
from model.formula.frame import TerrainQueries
from model.recordings.lines import GameCycle, GameScores
from model.recordings.stretch import Thought
from model.records.contexts import Decision
from model.records.decisions import BehaviorRecord, Choice, DecisionRecord
from model.schema.behaviors import Cycle
from model.schema.moments import Moment
from model.schema.project import Project, find
from model.situations.answers import LiveSource
from model.situations.deciding import Decided, decide_moment
from model.situations.scoring import ONE_AT_A_TIME
from model.wording.names import Names

_TOLERANCE = 1e-6
"""The stream rounds scores and inputs to this."""


class _Unasked:
    """A runtime skips what cannot matter, such as the second half of a false 'and'. The workbench asks it all."""

    def __getattr__(self, _question: str) -> object:
        def unknown(agents: Array, *_points: Array) -> Array:
            return np.full(len(agents), np.nan)

        return unknown


def _decided(
    project: Project, thought: Thought, moment: Moment, live: LiveSource | None, what_if: WhatIf | None = None
) -> Decided:
    if find(project.archetypes, thought.archetype) is None:
        raise MindbenchError(f"There is no archetype '{thought.archetype}'.")
    with ONE_AT_A_TIME:
        return decide_moment(project, thought.archetype, moment, live, what_if)


def scored_again(config: Project, thought: Thought, what_if: WhatIf | None = None) -> Decided:
    """Under the config that the game ran. Its moment has what the game never asked as unknown."""
    hosts = defaultdict[str, object](lambda: lambda *_arguments: math.nan)
    unasked = LiveSource(cast(TerrainQueries, _Unasked()), 0, hosts)  # type: ignore[arg-type]
    return _decided(config, thought, thought.moment, unasked, what_if)


def records_of(thought: Thought, decided: Decided) -> dict[Cycle, DecisionRecord]:
    """Of the cycles that the game ran."""
    return {record.cycle: record for record, _gaps in decided.cycles if record.cycle in thought.cycles}


def _names(project: Project, thought: Thought) -> Names:
    return Names(project, {each.entity: each.label() for each in thought.moment.entities})


def _choice_text(names: Names, agent: str, choice: Choice | None) -> str:
    return names.choice(agent, choice.behavior, choice.target) if choice else "nothing"


def _winner(cycle: GameCycle) -> Choice | None:
    return Choice(*cycle.winner) if cycle.winner else None


def disagreement(config: Project, thought: Thought, decided: Decided) -> str:
    """The first thing that differs, as a sentence: an input before the score that it leads to. Empty if none does."""
    names = _names(config, thought)
    records = records_of(thought, decided)
    for name, cycle in thought.cycles.items():
        if name not in records:
            return f"The game ran the {name} cycle, in which the workbench has nothing to score."
        if found := next(_differences(names, Decision(records[name], config), cycle), ""):
            return found
    for name, cycle in thought.cycles.items():
        if _winner(cycle) != decided.running[name]:
            game, own = (_choice_text(names, thought.agent, each) for each in (_winner(cycle), decided.running[name]))
            return f"The scores agree, but the game chose {game}, and the workbench {own}."
    return ""


def _differences(names: Names, decision: Decision, cycle: GameCycle) -> Iterator[str]:
    told = {each.behavior: each for each in cycle.scores}
    stall = decision.archetype.stall_behavior
    for scored in decision.record.behaviors:
        game = told.pop(scored.behavior, None)
        # A runtime scores a goal's child only when its turn has come.
        is_partial = scored.role == "child" or scored.behavior == stall
        yield from _target_differences(names, decision, scored, game, is_partial)
        if game:
            yield from _number_differences(names, decision, scored, game, is_partial)
    for name in told.keys() - {stall}:
        yield f"The game scored {names.item('behaviors', name)}, which the workbench does not consider here."


def _target_differences(
    names: Names, decision: Decision, scored: BehaviorRecord, game: GameScores | None, is_partial: bool
) -> Iterator[str]:
    agent = decision.record.agent
    told = set(game.targets if game else ())
    for target in sorted(told - {*scored.targets} - ({agent} if is_partial else set())):
        yield f"The game scored {names.choice(agent, scored.behavior, target)}, and the workbench has no such target."
    for target in scored.targets:
        if target not in told and not is_partial:
            yield f"The game did not score {names.choice(agent, scored.behavior, target)}."


def _number_differences(
    names: Names, decision: Decision, scored: BehaviorRecord, game: GameScores, is_partial: bool
) -> Iterator[str]:
    parts = decision.behaviors[scored.behavior].considerations
    if len(game.raw) != len(parts):
        label = names.item("behaviors", scored.behavior)
        yield f"{label} has {len(game.raw)} considerations in the game, and {len(parts)} in its config."
        return
    places = {target: place for place, target in enumerate(game.targets)}
    for own, target in enumerate(scored.targets):
        if (place := places.get(target)) is None:
            continue
        inputs = zip(parts, game.raw, scored.considerations, strict=True)
        numbers = [(f"the input of “{part.label()}”", raw[place], mine.raw[own]) for part, raw, mine in inputs]
        numbers.append(("the score", game.score[place], scored.score[own]))
        differing = [(what, _text(told), _text(mine)) for what, told, mine in numbers if not _agree(told, mine)]
        own_vetoes = _listed(each.kind for each in scored.vetoes if each.applies[own])
        if (told_vetoes := _listed(game.blocked[place].split())) != own_vetoes and not is_partial:
            differing.append(("the veto", told_vetoes, own_vetoes))
        for what, told_text, own_text in differing:
            title = names.choice(decision.record.agent, scored.behavior, target)
            yield f"{title}: {what} is {told_text} in the game, and {own_text} in the workbench."


def _listed(vetoes: Iterable[str]) -> str:
    """A runtime notes the recheck limit even on a tandem that is ruled out anyway, and the workbench does not."""
    kinds = set(vetoes)
    return " with ".join(sorted(kinds - {"limit"} or kinds)) or "none"


def _agree(told: float | None, own: float | None) -> bool:
    if own is None or not math.isfinite(own):
        return told is None
    return told is not None and math.isclose(told, own, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


def _text(number: float | None) -> str:
    return "unknown" if number is None else f"{round(number, 6):.12g}"


def change(config: Project, project: Project, thought: Thought) -> str:
    """What a project would do in place of what the game did, or nothing. Raises MindbenchError if it cannot tell."""
    decided = _decided(project, thought, thought.moment, None)
    if _gaps(thought, decided):
        decided = _decided(project, thought, scored_again(config, thought).moment, None)
    if gaps := _gaps(thought, decided):
        raise MindbenchError(f"A formula now asks for {gaps[0]}, which the game did not tell.")
    names = _names(project, thought)
    for name, cycle in thought.cycles.items():
        if _winner(cycle) != decided.running[name]:
            now, then = (_choice_text(names, thought.agent, each) for each in (decided.running[name], _winner(cycle)))
            return f"Would choose {now}, in place of {then}."
    return next(_tandem_changes(names, thought, decided), "")


def _gaps(thought: Thought, decided: Decided) -> list[str]:
    return [gap for record, gaps in decided.cycles if record.cycle in thought.cycles for gap in gaps]


def _tandem_changes(names: Names, thought: Thought, decided: Decided) -> Iterator[str]:
    for name, record in records_of(thought, decided).items():
        fired = {each.behavior for each in thought.cycles[name].scores if "" in each.blocked}
        for scored in record.behaviors:
            if scored.role == "tandem" and (scored.won_on is not None) != (scored.behavior in fired):
                yield f"Would {'now' if scored.won_on else 'not'} fire {names.item('behaviors', scored.behavior)}."
