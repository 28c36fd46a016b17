"""What a game's agent is in the middle of, and which keys it holds. Its steps are the game's, and are not sent."""

from model.recordings.lines import Mind
from model.recordings.scene import Lineage
from model.records.agents import HeldKey, Progress
from model.schema.moments import Moment
from model.schema.project import Project, find
from model.wording.names import Names


def keys_in(moment: Moment, project: Project, tick: int) -> list[HeldKey]:
    """Those that it had as it last began to think, and that have not lapsed by the tick."""
    held = []
    for each in moment.keys:
        key = find(project.keys, each.key)
        if key is None:
            continue
        if each.until is None:
            held.append(HeldKey(key.id, key.label(), None, "until taken"))
        elif each.until > tick and key.lifetime == "timed":
            left = round((each.until - tick) * moment.tick_length, 9)
            held.append(HeldKey(key.id, key.label(), left, f"{left:.1f} s left"))
        elif each.until > tick or each.until_cycle or each.through_cycle:
            held.append(HeldKey(key.id, key.label(), None, "one cycle"))
    return held


def progress_in(agent: str, mind: Mind, lineage: Lineage, names: Names) -> list[Progress]:
    goals = {behavior: lineage.goal_of(behavior, mind) for behavior in mind.running}

    def under(goal: str | None) -> tuple[Progress, ...]:
        return tuple(
            Progress(names.choice(agent, behavior, target), "running", under(behavior), behavior)
            for behavior, target in mind.running.items()
            if goals[behavior] == goal
        )

    return list(under(None))
