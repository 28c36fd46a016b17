"""The command that starts the stealth game."""

import importlib.util
import os
import sys
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from app.terminal import say
from model.errors import MindbenchError
from model.formats.files import check_writable, is_there, make_folder_for, read_bytes, writing

_PROJECT = "museum.mindbench.json"
_WITHOUT_A_SCREEN = ("dummy", "offscreen")


def copy_game_files(folder: Path) -> None:
    """The project, its config and the level, so that they can be edited. Those that are there already are kept."""
    from model.formats.export import RUNTIME_SOURCES

    for source in sorted((RUNTIME_SOURCES / "python" / "stealth_game").glob("museum.*")):
        destination = folder / source.name
        if source.suffix != ".py" and not is_there(destination):
            make_folder_for(destination)
            with writing(destination) as file:
                file.write(read_bytes(source))


def stealth(
    folder: Annotated[
        Path | None,
        typer.Argument(help="Where its project, config, level and save are kept. Missing ones are copied there."),
    ] = None,
    connect: Annotated[bool, typer.Option("--connect", help="Connect to the workbench on this machine.")] = False,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The port that the workbench listens on.")] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="RECORDING", help="Record to this file.", readable=False)
    ] = None,
) -> None:
    """Play a small stealth game, whose guards run an exported config."""
    from model.formats.export import RUNTIME_SOURCES

    if importlib.util.find_spec("pygame") is None:
        raise MindbenchError("The game needs pygame-ce. Install it with: python -m pip install pygame-ce")
    # The game imports the runtime as any game would.
    sys.path.append(str(RUNTIME_SOURCES / "python"))
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame
    from stealth_game.main import StealthGame
    from stealth_game.session import BAD_FILE, CONFIG, Settings

    folder = folder or Path(platformdirs.user_data_dir("Mindbench", False), "stealth")
    if record:
        make_folder_for(record)
        check_writable(record)
    try:
        pygame.display.init()
        # With no screen, SDL would play on where nobody can see it.
        if pygame.display.get_driver() in _WITHOUT_A_SCREEN and "SDL_VIDEODRIVER" not in os.environ:
            raise MindbenchError("There is no display to open the game on.")
        copy_game_files(folder)
        game = StealthGame(Settings(folder, connect or port is not None, port or Settings.port, record))
    except pygame.error as error:
        raise MindbenchError(f"The game cannot start: {error}") from None
    except BAD_FILE as error:
        cause = f"{error} is missing." if isinstance(error, KeyError) else str(error)
        advice = "Delete its level or its config to get the original back."
        raise MindbenchError(f"The game in {folder} cannot start. {cause}\n{advice}") from None
    say(f"To change the guards, open {folder / _PROJECT} and export it as {CONFIG}.")
    game.run()
