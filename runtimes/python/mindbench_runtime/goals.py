"""Goals: behaviors that run other behaviors, layer by layer."""

import math

from .frame import Frame
from .lifecycle import end, fail, start
from .names import NEVER
from .parts import Behavior, Lineup
from .scoring import Scorer, is_context, targets_of
from .state import State, Subject


def advance(state: State, agent: Subject, lineup: Lineup) -> None:
    """Moves each running goal on by at most one layer, or ends it. Inner goals go first."""
    for goal in reversed(lineup.goals):
        doing = agent.doing(goal.index)
        if not doing.running or doing.layer_started == NEVER:
            continue
        layer = goal.layers[doing.layer] if goal.layers else None
        if layer and layer.children and layer.finish != "none":
            outcomes = [agent.doing(child).outcome for child in layer.children]
            enough, too_many = (all, any) if layer.finish == "all" else (any, all)
            if too_many(outcome in ("failed", "interrupted") for outcome in outcomes):
                fail(state, agent, goal, doing.target, "child_failed")
            if not enough(outcome == "completed" for outcome in outcomes):
                continue
        if doing.layer + 1 >= len(goal.layers):
            end(state, agent, goal, "completed")
            continue
        if layer and layer.finish == "any":
            for child in layer.children:
                if agent.doing(child).parent == goal.index:
                    end(state, agent, state.config.behaviors[child], "interrupted")
        doing.layer += 1
        doing.layer_started = NEVER


def _eligible(frame: Frame, child: Behavior, cycle: int) -> dict[int, float]:
    scorer = Scorer(frame, child, cycle)
    doing = frame.me.doing(child.index)
    found = {}
    for target in targets_of(frame, child):
        if context := scorer.score(target, -math.inf if doing.running and doing.target == target else 0.0):
            if context.score <= 0 and not context.is_running:
                context.blocked_by.append("threshold")
            if not context.blocked_by:
                found[target] = context.score
    return found


def run_children(frame: Frame, lineup: Lineup, cycle: int) -> None:
    """Stops children whose execution lock has closed, and starts those of each goal's present layer that can."""
    state = frame.state
    agent = frame.me
    if not state.debug and not any(agent.doing(each.index).running for each in lineup.goals + lineup.managed):
        return
    eligible = {child.index: _eligible(frame, child, cycle) for child in lineup.managed}
    for child in lineup.managed:
        own = agent.doing(child.index)
        if own.running and own.target not in eligible[child.index] and is_context(frame, child, own.target):
            end(state, agent, child, "interrupted")
    for goal in lineup.goals:
        doing = agent.doing(goal.index)
        if not doing.running or doing.cycle != cycle:
            continue
        is_opening = doing.layer_started == NEVER
        if is_opening:
            doing.layer_started = state.tick
        if goal.layers:
            _start_layer(frame, goal, eligible, is_opening)


def _start_layer(frame: Frame, goal: Behavior, eligible: dict[int, dict[int, float]], is_opening: bool) -> None:
    """`eligible` has each child's score for each target that it could start on."""
    state = frame.state
    agent = frame.me
    doing = agent.doing(goal.index)
    layer = goal.layers[doing.layer]
    for index in layer.children:
        child = state.config.behaviors[index]
        own = agent.doing(index)
        scores = eligible[index]
        if is_opening:
            own.outcome = "pending"
        if own.running or own.outcome != "pending":
            continue
        # A child takes its goal's target if it can have that target at all, and otherwise its own best.
        inherits = is_context(frame, child, doing.target)
        if choices := [target for target in scores if target == doing.target or not inherits]:
            start(state, agent, child, max(choices, key=scores.__getitem__), doing.cycle, goal.index)
        elif layer.patience is not None and state.tick - doing.layer_started >= state.ticks(layer.patience):
            own.outcome = "failed"
            fail(state, agent, child, doing.target, "cannot_start")
