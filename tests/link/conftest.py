import json
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.link.callers import Caller, heist_config, only_with_everything
from tests.link.relay import Relay
from tests.runtimes import linking
from tests.runtimes.conftest import compile_csharp, csharp_library, csharp_program  # noqa: F401
from tests.widgets.conftest import designer  # noqa: F401

GAMES = Path(linking.__file__).parent


@pytest.fixture
def relay():
    made = Relay()
    yield made
    made.stop()


@pytest.fixture(params=["python", pytest.param("csharp", marks=only_with_everything)])
def language(request):
    return request.param


@pytest.fixture
def start_game(request, language, tmp_path, relay):
    """Starts a real game, which is stopped before the relay gives up its port."""
    (tmp_path / "config.json").write_text(json.dumps(heist_config()), encoding="utf-8")
    command = [sys.executable, "-S", GAMES / "linked_game.py"]
    if language == "csharp":
        command = ["mono", request.getfixturevalue("csharp_program")(GAMES / "LinkedGame.cs")]
    with ExitStack() as games:

        def start():
            game = linking.RunningGame([*command, tmp_path / "config.json"])
            games.callback(game.stop)
            return game

        yield start


@pytest.fixture
def call():
    """Connects by hand to a port that the test's own listener has."""
    with ExitStack() as callers:
        yield lambda port, *lines: callers.enter_context(Caller(port, lines))
