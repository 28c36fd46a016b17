import json
import os
import signal
import subprocess
import sys
from xml.etree import ElementTree

import psutil
import pytest

from model.formats.project_file import save
from model.schema.paths import put
from projects import open_project
from tests.app.test_cli import as_json, mindbench
from tests.building import ROOT, behavior, project

SWEEP = ("sweep", "example:first-steps", "--seeds", 2, "--ticks", 15, "--vary", "behaviors.chase.weight=0,1")


def test_a_failed_expectation_gives_status_1_and_junit(tmp_path):
    made = put(open_project("example:first-steps")[0], ("behaviors", 0, "weight"), 0.0)
    made = put(made, ("scenarios", 0, "expectations"), made.scenarios[0].expectations[:2])
    save(put(made, ("scenarios", 0, "expectations", 0, "name"), "<a>\x01&"), file := tmp_path / "p.mindbench.json")
    report = as_json("test", file, "--junit", tmp_path / "out.xml", status=1)
    assert [each["passed"] for each in report["results"]].count(False) == report["failed"] > 0
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert (int(root.get("failures")), root.find(".//testcase[failure]").get("name")) == (
        report["failed"],
        "<a>\ufffd&",
    )


def test_a_sweep_reports_runs_and_a_summary_and_its_digests_are_those_of_plain_runs(tmp_path):
    report = as_json(*SWEEP, "-o", tmp_path / "out.json")
    assert [
        (run["values"]["behaviors.chase.weight"], run["seed"] - report["runs"][0]["seed"]) for run in report["runs"]
    ] == [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert [group["metrics"]["time.chase"]["mean"] for group in report["summary"]] == [0, 1.5]
    assert report["runs"][2]["digest"] == as_json("run", "example:first-steps", "--ticks", 15)["digest"]
    assert json.loads((tmp_path / "out.json").read_text(encoding="utf-8")) == report


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--vary", "behaviors.chace.weight=1"), "Did you mean"),
        (("--vary", "x"), "PATH=VALUES"),
        (("-o", "LICENSE/a.csv"), "cannot be written"),
        (("-o", "a.xlsx"), ".csv"),
    ],
)
def test_a_wrong_call_is_refused(arguments, words):
    done = mindbench("sweep", "example:heist", "--seeds", 1, *arguments)
    assert done.returncode == 2 and words in done.stderr


def test_a_worker_that_dies_is_reported_and_the_other_runs_are_kept(tmp_path):
    hosts = [{"id": "risky", "parameters": [{"holds": "number"}]}]
    made = project([behavior("a", "risky(self.radius)")], host_functions=hosts, scenario={"duration": 0.3})
    save(made, file := tmp_path / "p.mindbench.json")
    (tmp_path / "plug.py").write_text(
        "import os\ndef risky(n):\n    print('noise')\n    return os._exit(7) if n == 2 else 1\n", encoding="utf-8"
    )
    vary = "scenarios.test.entities.me.radius=1,2,3"
    report = as_json(
        "sweep", file, "--seeds", 1, "--vary", vary, "--plugin", tmp_path / "plug.py", "--workers", 1, status=1
    )
    assert [run["error"] for run in report["runs"]] == [None, "Its worker died, with exit code 7.", None]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to another process group.")
@pytest.mark.parametrize(
    ("stop", "status"),
    [(lambda pid: os.killpg(pid, signal.SIGINT), 130), (lambda pid: os.kill(pid, signal.SIGTERM), 143)],
    ids=["Ctrl+C", "SIGTERM"],
)
def test_a_sweep_that_is_stopped_writes_the_finished_runs_and_leaves_no_worker(stop, status, tmp_path):
    through_start = (
        "import start, sys; start.PYTHON = sys.executable; start.install = lambda extras: None; "
        "sys.exit(start.main(sys.argv[1:]))"
    )
    sweep = ["sweep", "example:heist", "--seeds", "5000", "--ticks", "20", "--workers", "1", "--semicolons"]
    command = [sys.executable, "-c", through_start, *sweep, "-o", tmp_path / "new/out.csv"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "start_new_session": True}
    with subprocess.Popen(command, cwd=ROOT, **options) as process:
        try:
            # Progress is told while the first batch is still under way, too.
            assert "s left" in next(line for line in process.stderr if ": 0 of " not in line)
            children = psutil.Process(process.pid).children(recursive=True)
            workers = [child for child in children if "spawn_main" in " ".join(child.cmdline())]
            stop(process.pid)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == status and "are kept" in errors and "Traceback" not in errors
    assert [worker.is_running() for worker in workers] == [False]
    head, *runs = (tmp_path / "new/out.csv").read_text(encoding="utf-8-sig").splitlines()
    assert head.startswith('"Scenario";"Seed"')
    assert f"Stopped. {len(runs)} of 5000" in errors
