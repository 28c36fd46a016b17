"""Effects with their recipients found and their operands computed, for the game to carry out."""

from .frame import TRUTH, Frame
from .game import Effect as Effect
from .names import FACTION, NONE, index_of
from .parts import EffectPlan
from .speech import filled_in
from .state import State, Subject


def evaluate(state: State, plan: EffectPlan, actor: Subject, target: int, view: int | None = None) -> list[Effect]:
    """One for each recipient. An application that loses its roll, or has an unknown operand, is left out."""
    frame = Frame(state, actor, target, TRUTH if plan.recipients == "everyone" else view)
    if plan.who:
        recipients = [index_of(plan.who.run(frame))]
    elif plan.recipients == "factions":
        own = frame.read(FACTION, actor.index)
        recipients = [faction for faction in state.factions if state.in_play(faction) and faction != own]
    else:
        recipients = [each for each in frame.known() if each != actor.index or plan.kind == "group"]
    found = []
    for recipient in recipients:
        frame.variables[2:] = [recipient]
        if recipient == NONE or (plan.condition and plan.condition.run(frame) != 1):
            continue
        if plan.chance and plan.luck and not plan.luck.run(frame) < plan.chance.run(frame):
            continue
        cells = [(name, formula.type, formula.run(frame)) for name, formula in plan.operands.items()]
        # A point property may be set to nowhere.
        if all(cell == cell or (name, kind) == ("value", "point") for name, kind, cell in cells):
            operands = {name: state.decode(kind, cell) for name, kind, cell in cells}
            if plan.text:
                operands["text"] = filled_in(plan.text, frame)
            found.append(Effect(plan.kind, actor.id, state.subjects[recipient].id, operands, plan.settings))
    return found
