"""The command that sums up a game's recording, or shows one tick of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.options import JsonOption
from app.terminal import progress, say, say_json, say_table
from model.errors import MindbenchError

if TYPE_CHECKING:
    from model.recordings.recording import Recording
    from model.recordings.review import Review

_SLICE_SECONDS = 0.2
_ROWS_SHOWN = 20


def read_with_progress(path: Path, up_to_tick: int | None = None) -> "Recording":
    from model.recordings.recording import Recording

    recording = Recording(path)
    with progress("Reading, in MiB", recording.file.size // 2**20) as advance:
        while not recording.read_on(_SLICE_SECONDS):
            advance(0, recording.bytes_read / 2**20)
            if up_to_tick is not None and recording.first_tick <= up_to_tick <= recording.last_tick:
                break
    recording.require_a_tick()
    return recording


def replay(
    file: Annotated[Path, typer.Argument(metavar="RECORDING", help="What a game recorded.", readable=False)],
    project: Annotated[
        str | None, typer.Option("--project", metavar="PROJECT", help="Score under this, and not the game's config.")
    ] = None,
    tick: Annotated[int | None, typer.Option(min=0, help="Show this tick, as explain does.")] = None,
    agent: Annotated[str | None, typer.Option(help="With --tick, an id or a name. The default is all.")] = None,
    why_not: Annotated[str | None, typer.Option(metavar="BEHAVIOR", help="With --tick, why it was not chosen.")] = None,
    target: Annotated[str | None, typer.Option(help="With --why-not. The default is whichever came closest.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Sum up a game's recording and score its decisions again, or show one tick of it."""
    from app.reports import say_explanation
    from model.recordings.explain import RecordedTick

    if tick is None and (agent, why_not) != (None, None):
        raise MindbenchError("--agent and --why-not go with --tick.")
    if target is not None and why_not is None:
        raise MindbenchError("--target goes with --why-not.")
    if tick is None:
        review = _reviewed(file, project)
        if as_json:
            say_json(_summary(review))
        else:
            _say_summary(review)
        return
    if project is not None:
        raise MindbenchError("--tick shows what the game did, so it does not go with --project.")
    explained = RecordedTick(read_with_progress(file, tick), tick).explain(agent, why_not, target)
    if as_json:
        say_json(explained)
    else:
        say_explanation(explained, agent is not None)


def _reviewed(file: Path, project: str | None) -> "Review":
    from model.recordings.review import Review
    from model.schema.checks import require_no_errors
    from projects import open_project

    opened = None if project is None else open_project(project)[0]
    if opened:
        require_no_errors(opened)
    review = Review(read_with_progress(file), opened)
    with progress("Scoring", review.recording.thought_count) as advance:
        told = 0
        while not review.go_on(_SLICE_SECONDS):
            advance(review.looked_at - told)
            told = review.looked_at
    return review


def _summary(review: "Review") -> dict[str, Any]:
    recording = review.recording
    return {
        "ticks": recording.tick_count,
        "agents": recording.overview.agent_count,
        "decisions": recording.thought_count,
        "disagreements": review.found,
        "findings": [vars(finding) for finding in review.findings],
        "unscored": recording.thought_count - review.looked_at + review.unscored,
        "game": recording.game,
        "first_tick": recording.first_tick,
        "last_tick": recording.last_tick,
        "tick_length": recording.tick_length,
        "gaps": [gap.model_dump() for gap in recording.gaps],
        "cut_short": recording.is_cut_short,
        "faults": [str(fault) for fault in (review.fault, recording.fault) if fault],
    }


def _say_summary(review: "Review") -> None:
    from app.reports import count_text

    recording = review.recording
    say(
        f"{recording.game or 'A game'}: {count_text(recording.tick_count, 'tick')}, "
        f"from {recording.first_tick} to {recording.last_tick}, "
        f"with {count_text(recording.overview.agent_count, 'agent')}."
    )
    if recording.gaps:
        say(f"The game left out {count_text(sum(gap.last - gap.first + 1 for gap in recording.gaps), 'tick')}.")
    if recording.is_cut_short:
        say("The file was cut short, or the game is still writing it. It was read up to its last whole tick.")
    if recording.fault:
        say(f"It was read only up to a fault. {recording.fault}")
    say(review.summary)
    rows = [(each.tick, each.agent_name, each.count, each.text) for each in review.findings[:_ROWS_SHOWN]]
    if rows:
        say()
        say_table([("tick", "agent", "in a row", "difference"), *rows], "  ")
    if len(review.findings) > len(rows):
        say(f"  and {len(review.findings) - len(rows)} more, which --json lists")
