import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.building import ROOT

SOURCES = ("app", "model", "widgets", "projects", "runtimes", "docs")
OPEN_AND_PLAY = """
import app.main_window, sys, widgets.help.manual, widgets.help.viewer
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
assert "site-packages" in app.main_window.__file__
application = QApplication([])
window = app.main_window.MainWindow(QSettings("settings.ini", QSettings.Format.IniFormat))
window.show()
window.commands["manual"].trigger()
manual = window.findChild(widgets.help.viewer.ManualWindow)
assert "site-packages" in str(widgets.help.manual.FOLDER) and "Shortcuts" in manual.view.toPlainText()
assert manual.view.loadResource(2, "images/design.png").width() > 100
manual.close()
window.simulate.player.shown.connect(lambda snapshot: snapshot.tick > 3 and window.close())
window.open_example("heist", True)
sys.exit(application.exec())
"""
PLAY_THE_GAME = """
import app.cli, os, pygame
os.environ["SDL_VIDEODRIVER"] = "dummy"
pygame.display.init()
pygame.event.post(pygame.event.Event(pygame.QUIT))
app.cli.main(["stealth", "museum"])
"""


def call(*command, cwd, check=True):
    return subprocess.run(
        list(map(str, command)), cwd=cwd, check=check, capture_output=True, encoding="utf-8", timeout=600
    )


@pytest.fixture
def source(tmp_path):
    for name in SOURCES:
        shutil.copytree(ROOT / name, tmp_path / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "source")
    return tmp_path / "source"


needs_everything = pytest.mark.skipif(
    not os.environ.get("MINDBENCH_TEST_EVERYTHING"),
    reason="Needs git, a package index and the lint tools; set MINDBENCH_TEST_EVERYTHING=1.",
)


@needs_everything
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_outside_the_checkout_it_opens_and_runs_an_example(way, source, tmp_path):
    if way == "wheel":
        call(sys.executable, "-m", "pip", "wheel", "--no-deps", source, cwd=tmp_path)
        package = next(tmp_path.glob("*.whl"))
    else:
        for command in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test"],
        ):
            call("git", *command, cwd=source)
        package = f"git+{source.as_uri()}"
    venv.create(tmp_path / "env")
    paths = {
        name: Path(sysconfig.get_path(name, "venv", {"base": tmp_path / "env"})) for name in ("scripts", "purelib")
    }
    python = paths["scripts"] / ("python.exe" if os.name == "nt" else "python")
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", package, cwd=tmp_path)
    # The dependencies are borrowed, so that Qt is not downloaded again. This does not bring the checkout along.
    (paths["purelib"] / "dependencies.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    shutil.rmtree(source / "app")
    assert (
        json.loads(
            call(paths["scripts"] / "mindbench", "run", "example:heist", "--ticks", 5, "--json", cwd=tmp_path).stdout
        )["ticks"]
        == 5
    )
    assert call(python, "-c", OPEN_AND_PLAY, cwd=tmp_path).returncode == 0
    assert call(python, "-c", PLAY_THE_GAME, cwd=tmp_path).returncode == 0
    assert (tmp_path / "museum/museum.mindbench.json").exists()


@needs_everything
def test_each_import_contract_catches_a_bad_import(source):
    (source / "model/decision/planted.py").write_text(
        "import PySide6\nimport widgets.theme\nimport model.knowledge.views\nimport model.formats.files\n",
        encoding="utf-8",
    )
    for name, module in (
        ("widgets/planted.py", "model.simulation.engine"),
        ("model/records/planted.py", "model.world.entities"),
        ("runtimes/python/mindbench_runtime/names.py", "runtimes.python.mindbench_runtime.conformance"),
    ):
        (source / name).write_text(f"import {module}\n", encoding="utf-8")
    done = call(Path(sys.executable).with_name("lint-imports"), "--no-cache", cwd=source, check=False)
    assert (done.returncode, "Contracts: 0 kept" in done.stdout) == (1, True)
