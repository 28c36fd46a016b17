import os
import signal
import subprocess
import sys

import pytest

from model.formats.project_file import load, save
from tests.app.test_cli import as_json
from tests.balancing import walker
from tests.building import ROOT


@pytest.fixture
def command(tmp_path):
    save(walker(), tmp_path / "in.json")
    return ["balance", tmp_path / "in.json", "--vary", "archetypes.mind.speed=0.5..8", "-o", tmp_path / "out.json"]


def test_it_writes_what_it_confirmed_and_the_same_for_any_number_of_workers(command, tmp_path):
    one, two = (as_json(*command, "--goal", "distance=3..4", "--budget", 30, "--workers", count) for count in (1, 2))
    assert one == two and one["reached"] and one["runs"] == 30
    assert one["changes"] == [{"path": "archetypes.mind.speed", "old": 1, "new": load(command[-1]).archetypes[0].speed}]
    assert 3 <= one["confirmed"]["distance"]["low"] <= one["confirmed"]["distance"]["high"] <= 4


def test_a_goal_that_is_not_reached_exits_with_1_and_writes_nothing(command):
    report = as_json(*command, "--goal", "distance=50", "--budget", 20, "--workers", 1, status=1)
    assert report["out_of_reach"] and report["changes"][0]["new"] == 8 and not command[-1].exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows sends Ctrl+C only to a whole console.")
def test_ctrl_c_stops_it_and_writes_nothing(command):
    arguments = [*map(str, command), "--goal", "distance=3", "--budget", "8000", "--workers", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "app", *arguments], cwd=ROOT, encoding="utf-8", **pipes) as process:
        assert process.stderr.readline().startswith("Runs:")
        process.send_signal(signal.SIGINT)
        printed, complaints = process.communicate(timeout=60)
    assert process.returncode == 130 and printed == "" and "nothing is written" in complaints
    assert not command[-1].exists()
