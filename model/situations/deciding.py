"""Making a moment's decision with the engine's own cycles, and no world."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from model.arrays import NONE, Array
from model.chance import Dice, salt_of
from model.decision.cycles import CycleResult, decide
from model.decision.decision_pass import DecisionPass, WhatIf
from model.decision.hosts import call_host
from model.decision.playbook import UPDATE, CompiledBehavior, Playbook
from model.decision.recording import CYCLE_NAMES, RecordedCycle
from model.decision.timing import latest_beat
from model.errors import MindbenchError
from model.formula.frame import Frame
from model.knowledge.policy import KnowledgePolicy
from model.places import places_at
from model.records.decisions import Choice, DecisionRecord
from model.schema.behaviors import Cycle
from model.schema.checks import structural_problems
from model.schema.moments import Moment
from model.schema.paths import changed
from model.schema.project import Project
from model.schema.reuse.resolving import resolved
from model.schema.scenarios import Scenario
from model.situations.answers import AnswerBook, LiveSource
from model.situations.frozen_view import FrozenView
from model.situations.minds import thawed_mind
from model.world.codebook import Codebook
from model.world.events import Journal

_NO_PART = ("scenarios", "situations")


class _Compiled:
    """A project's minds, compiled for each tick length that is asked for. Its scenarios play no part."""

    def __init__(self, project: Project) -> None:
        self._project = changed(resolved(project), scenarios=(), situations=())
        self.has_errors = any(each.severity == "error" for each in structural_problems(self._project))
        self.at = lru_cache(maxsize=8)(self._at)

    def serves(self, project: Project) -> bool:
        own = vars(self._project)
        return all(own[name] is part for name, part in vars(resolved(project)).items() if name not in _NO_PART)

    def _at(self, tick_length: float) -> tuple[Playbook, KnowledgePolicy]:
        codebook = Codebook(self._project, Scenario(id="situation"))
        return Playbook(codebook, tick_length, {}), KnowledgePolicy(codebook, tick_length)


_recent: deque[_Compiled] = deque(maxlen=4)


def _compiled(project: Project) -> _Compiled:
    compiled = next((each for each in tuple(_recent) if each.serves(project)), None)
    if compiled is None:
        compiled = _Compiled(project)
        _recent.appendleft(compiled)
    return compiled


def has_errors(project: Project) -> bool:
    """Outside its scenarios and situations."""
    return _compiled(project).has_errors


@dataclass(frozen=True)
class _FrozenDice(Dice):
    """A roll is told apart by the ids in its purpose. So a behavior that was renamed rolls under its former id."""

    former_ids: dict[str, str] = field(default_factory=dict)
    """It gains each behavior that rolls."""

    def roll(self, purpose: str, *entities: Array) -> Array:
        words = purpose.split(".")
        if words[0] == "behaviors":
            words[1] = self.former_ids.setdefault(words[1], words[1])
        return super().roll(".".join(words), *entities)


@dataclass
class _FrozenPass(DecisionPass):
    book: AnswerBook = field(kw_only=True)
    moment: Moment = field(kw_only=True)

    def supplied_places(self, behavior: CompiledBehavior) -> Array | None:
        for each in self.moment.supplied:
            if each.behavior == behavior.part.id:
                places = places_at(np.array([complex(*point) for point in each.places], complex))
                return np.union1d(places, [NONE])[None]
        return None

    def running(self, agent: int, cycle: int) -> Choice | None:
        solo = int(self.mind.solo[cycle, agent])
        if solo == NONE or (cycle == UPDATE and self.mind.stalled[agent]):
            return None
        return Choice(self.playbook.behaviors[solo].part.id, self.journal.target_id(int(self.mind.target[solo, agent])))

    def call_host(self, frame: Frame, name: str, arguments: list[Array]) -> Array:
        declared = next(item for item in self.playbook.project.host_functions if item.id == name)
        defined = {name: self.book.host_function(name)}
        return call_host(declared, defined, self.playbook.codebook, self.journal, frame, arguments)


@dataclass(frozen=True)
class Decided:
    """The record of each cycle, in the order that they ran, with the questions that had gone unanswered by its end."""

    cycles: list[tuple[DecisionRecord, list[str]]]
    moment: Moment
    """With the answers that a live source gave."""
    running: dict[Cycle, Choice | None]
    """The solo that each cycle is left with. A stall behavior does not count."""
    playbook: Playbook
    target_called: Callable[[str], int]
    """The number that a what-if gives for a target."""


@np.errstate(all="ignore")
def decide_moment(
    project: Project, archetype_id: str, moment: Moment, live: LiveSource | None = None, what_if: WhatIf | None = None
) -> Decided:
    """Raises MindbenchError if the project or the moment is not fit for it."""
    compiled = _compiled(project)
    if compiled.has_errors:
        raise MindbenchError("The project has errors, which Problems lists.")
    if moment.entity(moment.agent) is None:
        raise MindbenchError(f"Its agent, '{moment.agent}', is not among its entities.")
    playbook, policy = compiled.at(moment.tick_length)
    archetype = playbook.codebook.archetypes.index(archetype_id)
    book = AnswerBook(project, moment, live)
    view = FrozenView(policy, moment, archetype, book)
    mind = thawed_mind(playbook, moment, view)
    # It is a moment of decision, whatever the think interval has become.
    if latest_beat(moment.tick, playbook.archetypes[archetype].think_ticks) <= moment.tick - 1:
        mind.awake[view.agent] = True
    salts = np.array([salt_of(name) for name in view.ids], np.uint64)
    dice = _FrozenDice((moment.seed,), moment.tick, salts, view.runs, dict(moment.luck_ids))
    decisions = _FrozenPass(
        playbook=playbook,
        mind=mind,
        beliefs=view,
        truth=view,
        archetypes=np.where(np.arange(len(view.ids)) == view.agent, archetype, NONE),
        dice=dice,
        journal=Journal(moment.tick, view, {}),
        what_if=what_if,
        book=book,
        moment=moment,
    )
    results: list[tuple[CycleResult, list[str]]] = []
    decide(decisions, np.array([view.agent]), lambda result: results.append((result, list(dict.fromkeys(book.gaps)))))
    cycles = [(RecordedCycle(decisions, view.names, result, 0).record(), gaps) for result, gaps in results]
    if live:
        moment = changed(moment, answers=book.frozen(), luck_ids=dice.former_ids)
    running = {name: decisions.running(view.agent, cycle) for cycle, name in enumerate(CYCLE_NAMES)}
    return Decided(cycles, moment, running, playbook, view.target)
