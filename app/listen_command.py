"""The command that records a running game over the live link."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.options import JsonOption
from app.stopping import StopRequest, stop_requests
from app.terminal import complain, say, say_json, warn
from model.errors import MindbenchError
from model.formats.files import FileError, check_writable, is_there, make_folder_for, replace_file
from model.link.address import LOOPBACK, PORT, Address

if TYPE_CHECKING:
    from model.link.game import LinkedGame
    from model.link.listener import Listener

_POLL_SECONDS = 0.05


def listen(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="RECORDING", help="The file to write.", readable=False)
    ],
    port: Annotated[int, typer.Option(help="0 takes any that is free.")] = PORT,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = LOOPBACK,
    token: Annotated[str, typer.Option(envvar="MINDBENCH_TOKEN", help="What a game must give to be let in.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Record a game that connects, until it disconnects."""
    from app.reports import count_text

    address = Address(host, port, token)
    _check_output(output)
    # What is there stays whole until the new recording is.
    growing = output.with_name(f"{output.name}.partial") if is_there(output) else output
    with stop_requests(at_once=False) as stop:
        game = _record(address, growing, stop)
    ticks = game.recording.tick_count if game else 0
    if game and not ticks:
        game.spool.discard()
    so_far = f"What came so far, {count_text(ticks, 'tick')}, is in {growing}." if ticks else "Nothing was recorded."
    if stop.exit_status or game is None:
        complain(f"Stopped. {so_far}")
        raise typer.Exit(stop.exit_status)
    if game.fault or not ticks:
        raise MindbenchError(f"{game.fault or f'{game.name} hung up before its first whole tick.'} {so_far}")
    if growing != output:
        replace_file(output, growing)
    warn(_shortcomings(game))
    if as_json:
        say_json({"output": str(output), "ticks": ticks})
    else:
        say(f"Wrote {output}: {count_text(ticks, 'tick')} of {game.name}.")


def _check_output(output: Path) -> None:
    from model.formats.project_file import refuse_to_replace_a_project

    make_folder_for(output)
    check_writable(output)
    if is_there(output) and not output.is_file():
        raise FileError(output, "A recording can be written only to an ordinary file.")
    refuse_to_replace_a_project(output)


def _record(address: Address, path: Path, stop: StopRequest) -> "LinkedGame | None":
    """None if it was stopped before a game came."""
    from model.link.listener import Listener
    from model.link.refusal import Refusal
    from model.link.spool import Spool

    spools = list[Spool]()

    def spool_for(name: str) -> Spool:
        if any(each.recording.hello for each in spools):
            raise Refusal("full", "This listener is recording another game.")
        spools[:] = [Spool(path, name, kept_bytes=None)]
        return spools[0]

    listener = Listener(address, spool_for, watches_all=True)
    try:
        complain(f"Listening on {listener.address}. Start the game. Ctrl+C stops.")
        _wait(listener, stop)
    finally:
        listener.close()
    return listener.arrivals[0] if listener.arrivals else None


def _wait(listener: "Listener", stop: StopRequest) -> None:
    game = None
    last_said = ""
    while not stop.exit_status and (game is None or game.is_connected):
        time.sleep(_POLL_SECONDS)
        if game is None and listener.arrivals:
            game = listener.arrivals[0]
            complain(f"Recording {game.name}.")
        while listener.turned_away:
            cause, message = listener.turned_away.popleft()
            # A stranger must not end the wait. The user's own game, which would only be refused again, does.
            if game is None and cause != "token":
                raise MindbenchError(message)
            if message != last_said:
                complain(message)
            last_said = message


def _shortcomings(game: "LinkedGame") -> list[str]:
    recording = game.recording
    found = []
    if recording.is_cut_short:
        found.append(f"{game.name} went without closing the link. The recording ends with its last whole tick.")
    if recording.gaps:
        first = recording.gaps[0]
        left_out = sum(gap.last - gap.first + 1 for gap in recording.gaps)
        found.append(f"The game left out {left_out} of its ticks, from tick {first.first} on ({first.cause}).")
    return found
