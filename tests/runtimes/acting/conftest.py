import json
from pathlib import Path

import pytest

from tests.runtimes.acting import plain_game
from tests.runtimes.conftest import run


@pytest.fixture(scope="session")
def perform_in_csharp(compile_csharp, csharp_library, tmp_path_factory):
    # Only a program with the name `check` sees inside the library, and the checker has that in the library's folder.
    folder = tmp_path_factory.mktemp("acting")
    (folder / csharp_library.name).write_bytes(csharp_library.read_bytes())
    program = compile_csharp(folder / "check.exe", f"-r:{csharp_library}", Path(__file__).with_name("PlainGame.cs"))

    def perform(*plays):
        (folder / "plays.json").write_text(json.dumps(plays), encoding="utf-8")
        done = run("mono", program, folder / "plays.json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return perform


def perform_in_python(*plays):
    return [plain_game.perform(play) for play in plays]


@pytest.fixture(params=["python", "csharp"])
def perform(request):
    """Gives the reports of each play, in one language."""
    return perform_in_python if request.param == "python" else request.getfixturevalue("perform_in_csharp")
