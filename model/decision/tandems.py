"""Tandem behaviors, fired in waves until nothing more can fire."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Array
from model.decision.decision_pass import Firing
from model.decision.formulas import EffectApplication, evaluate
from model.decision.mind import COMPLETED
from model.decision.playbook import CYCLES, CompiledBehavior
from model.decision.scoring import BehaviorScores, Block, Veto, best_contexts, score
from model.schema.effects import GiveKey, TakeKey


@dataclass(frozen=True)
class TandemAttempt:
    """One tandem as it was scored in one wave. Each array has the shape (agents,)."""

    scores: BehaviorScores
    targets: Array
    fired: Array
    waves: Array


def run_tandems(block: Block, cycle: int, seconds: Array) -> list[TandemAttempt]:
    considered = block.archetype.cycles[cycle]
    waiting = np.ones((len(considered.tandems), len(block.agents)), bool)
    waves = np.zeros(len(block.agents), np.int64)
    attempts = []
    for stage in sorted(set(considered.tandem_stages)):
        while True:
            wave = []
            for place, tandem in enumerate(considered.tandems):
                if considered.tandem_stages[place] <= stage and waiting[place].any():
                    attempt = _attempt(block, tandem, waiting[place], waves)
                    wave.append(attempt)
                    waiting[place] &= ~attempt.fired
            attempts += wave
            # By id, so that even effects which overwrite each other do not depend on the order of a list.
            fired = sorted((each for each in wave if each.fired.any()), key=lambda each: each.scores.behavior.part.id)
            if not fired:
                break
            waves = waves + np.logical_or.reduce([attempt.fired for attempt in fired])
            _fire(block, cycle, fired, seconds)
    return attempts


def _attempt(block: Block, tandem: CompiledBehavior, waiting: Array, waves: Array) -> TandemAttempt:
    """Scores a tandem. It fires for the agents who wait for it, unless they have had all their waves."""
    limit = block.decisions.playbook.project.recheck_limit
    scores = score(block, tandem)
    scores.vetoes.append(Veto("threshold", scores.score <= 0))
    able, targets = best_contexts(scores, scores.eligible())
    stopped = able & waiting & (waves >= limit)
    if stopped.any():
        scores.vetoes.append(Veto("limit", stopped[:, None]))
        message = (
            f"Tandems were still firing after the recheck limit of {limit} waves, so '{tandem.part.label()}' did not."
        )
        block.decisions.journal.warn_once("recheck limit", block.agents[stopped], message)
    return TandemAttempt(scores, targets, fired=able & waiting & ~stopped, waves=waves + 1)


def _fire(block: Block, cycle: int, wave: list[TandemAttempt], seconds: Array) -> None:
    decisions = block.decisions
    journal = block.decisions.journal
    own: list[EffectApplication] = []
    for attempt in wave:
        tandem = attempt.scores.behavior
        agents = block.agents[attempt.fired]
        targets = attempt.targets[attempt.fired]
        own += _own_key_effects(block, tandem, agents, targets)
        decisions.firings.append(Firing(tandem, agents, targets, seconds[attempt.fired]))
        for agent, target, number in zip(
            agents.tolist(), targets.tolist(), attempt.waves[attempt.fired].tolist(), strict=True
        ):
            journal.add(
                "fired", agent, behavior=tandem.part.id, target=journal.id_of(target), wave=number, cycle=CYCLES[cycle]
            )
    mind = decisions.mind
    for attempt, firing in zip(wave, decisions.firings[-len(wave) :], strict=True):
        index = firing.behavior.index
        lags = mind.starting_lags(index, firing.agents, firing.targets, decisions.tick, block.beats[attempt.fired])
        mind.lag[index, firing.agents] = lags
        decisions.rest(firing.behavior, firing.agents, firing.targets, COMPLETED, decisions.tick - lags)
    key_ids = [key.id for key in decisions.playbook.project.keys]
    # Taking first, so that the result is the same in any list order.
    for application in sorted(own, key=lambda application: isinstance(application.effect, GiveKey)):
        if isinstance(application.effect, GiveKey):
            mind.give_key(
                decisions.playbook,
                key_ids.index(application.effect.key),
                application.actors,
                tick=decisions.tick,
                first_tick=decisions.tick,
                one_cycle=mind.key_until_run[cycle],
            )
        elif isinstance(application.effect, TakeKey):
            mind.take_key(key_ids.index(application.effect.key), application.actors)
    block.forget_results()


def _own_key_effects(block: Block, tandem: CompiledBehavior, agents: Array, targets: Array) -> list[EffectApplication]:
    frame = block.decisions.frame(block.view, agents, targets)
    own = []
    for effect in tandem.effects:
        if is_settled_in_wave(effect.part):
            application = evaluate(effect, frame, tandem.index)
            own.append(application.only(application.recipients == application.actors))
            block.decisions.key_effects.append(application.only(application.recipients != application.actors))
    return own


def is_settled_in_wave(effect: object) -> bool:
    """Effects on everyone need the true world, which decisions do not have, and never reach the agent itself."""
    return isinstance(effect, GiveKey | TakeKey) and effect.recipients != "everyone" and effect.when != "interruption"
