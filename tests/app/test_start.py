"""start.py with a fake pip, and what differs on Windows with a fake platform."""

import ctypes
import signal
import subprocess
import sys
import tomllib
import venv
from types import SimpleNamespace

import pytest

import app.cli  # noqa: F401 - imported before the platform is faked.
import start
from app import launch
from model.errors import MindbenchError
from tests.building import ROOT


@pytest.fixture
def pip(tmp_path, monkeypatch):
    """It ends each call with the next of its `statuses`, and keeps its `commands`."""
    fake = SimpleNamespace(statuses=[], commands=[])

    def call(command, **_options):
        fake.commands.append(command)
        return fake.statuses.pop(0)

    def create(folder, **_options):
        folder.mkdir(exist_ok=True)
        start.PYTHON.touch()

    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path / "env")
    monkeypatch.setattr(start, "PYTHON", tmp_path / "env/python")
    monkeypatch.setattr(venv, "create", create)
    monkeypatch.setattr(subprocess, "call", call)
    return fake


@pytest.mark.parametrize(("statuses", "pinned"), [([0], [True]), ([1, 0], [True, False])])
def test_other_versions_are_installed_only_where_the_tested_ones_have_no_builds_and_only_once(statuses, pinned, pip):
    pip.statuses = list(statuses)
    start.install("")
    start.install("")
    assert ["constraints.txt" in command for command in pip.commands] == pinned


@pytest.mark.parametrize(("command", "package"), [("stealth", ".[game]"), ("run", ".")])
def test_only_the_game_installs_its_extra(command, package, pip, monkeypatch):
    pip.statuses = [0]
    monkeypatch.setattr(start, "hand_over", lambda _arguments: 0)
    start.main([command])
    assert package in pip.commands[0]


def test_where_nothing_fits_it_says_which_python_to_use_and_leaves_nothing_in_the_way(pip):
    pip.statuses = [1, 1]
    with pytest.raises(SystemExit, match=r"Use a 64-bit Python 3\.11 to"):
        start.install("")
    assert not start.ENVIRONMENT.exists()


def test_an_old_python_is_told_which_to_use(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 9, 0))
    with pytest.raises(SystemExit, match=r"needs a newer Python.*3\.11 to"):
        start.main([])


def test_on_windows_it_outlasts_ctrl_c_and_passes_on_the_status(monkeypatch):
    def interrupted(_command):
        signal.raise_signal(signal.SIGINT)
        return 130

    former = signal.getsignal(signal.SIGINT)
    monkeypatch.setattr(subprocess, "call", interrupted)
    monkeypatch.setattr(sys, "platform", "win32")
    try:
        assert start.hand_over([]) == 130
    finally:
        signal.signal(signal.SIGINT, former)


def test_with_no_console_printing_is_harmless_and_a_refusal_gets_a_message_box(monkeypatch):
    def refuse(source, _plugin):
        sys.stdout.write("noise")
        sys.stderr.write("noise")
        raise MindbenchError(f"No window for {source}.")

    shown = []
    user32 = SimpleNamespace(MessageBoxW=lambda _owner, text, _title, _style: shown.append(text))
    entries = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["gui-scripts"]
    assert entries == {"mindbench-window": "app.launch:main"}
    monkeypatch.setattr(launch, "launch", refuse)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(user32=user32), raising=False)
    for name, value in {"stdout": None, "stderr": None, "platform": "win32", "argv": ["window", "p.json"]}.items():
        monkeypatch.setattr(sys, name, value)
    with pytest.raises(SystemExit, match="2"):
        launch.main()
    sys.stdout.close()
    assert shown == ["No window for p.json."]
