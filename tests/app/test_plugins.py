import os
import pickle
import shutil
import signal
import subprocess
import sys

import pytest
from mindbench_runtime import conformance

from model.experiments.playing import carry_out
from model.experiments.tasks import Task
from model.formats.files import FileError
from model.formats.plugin import Plugin
from model.formats.project_file import save
from model.schema.expectations import Chooses
from model.schema.paths import put
from tests.app.test_cli import as_json, mindbench
from tests.building import ROOT, agent, at, behavior, do, project, thing

HOSTS = [
    {"id": "luck", "gives": "number", "parameters": [{"holds": "entity"}, {"holds": "point"}]},
    {"id": "may_go", "parameters": [{"holds": "entity"}]},
]
PROJECT = project(
    [behavior("act", {"formula": "luck(target, target)", "fallback": 0.1}, on="others")],
    [agent("me", domain="inventory"), thing("rock", 2, 1, move_constraint="ask")],
    scenario={"events": [at(0, "rock", do("move", who="self", destination="point(3, 1)"))]},
    constraints=[{"id": "ask", "conditions": [{"condition": "may_go(thing)"}]}],
    host_functions=HOSTS,
)


def files(tmp_path, source):
    save(PROJECT, tmp_path / "p.json")
    (tmp_path / "plugin.py").write_text(source, encoding="utf-8")
    return tmp_path / "p.json", "--plugin", tmp_path / "plugin.py"


def test_a_named_plugin_answers_inputs_and_constraints_and_its_prints_stay_out_of_the_json(tmp_path):
    source = (
        "print('hello')\ndef luck(entity, point):\n    print(entity)\n    return point[0] / 4\ndef "
        "may_go(entity):\n    return entity == 'rock'\n"
    )
    explained = as_json("explain", *files(tmp_path, source))
    assert (explained["agents"][0]["contexts"][0]["score"], explained["warnings"]) == (0.75, [])


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1", "is not defined"),
        ("def luck(e, p): return 1 / 0", "raised ZeroDivisionError"),
        ("def luck(e, p): raise SystemExit", "raised SystemExit"),
        ("def luck(e, p): return 'a'", "returned a str"),
    ],
)
def test_a_function_that_is_missing_or_raises_is_named_once_and_the_run_goes_on(source, words, tmp_path):
    result = as_json("run", *files(tmp_path, source), "--ticks", 5)
    assert [words in warning for warning in result["warnings"] if "'luck'" in warning] == [True]
    assert (result["event_counts"]["refused"], result["event_counts"]["chose"]) == (1, 1)


@pytest.mark.parametrize(
    ("source", "words"), [("\ndef (", "line 2"), ("\n\nimport nothing_of_the_sort", "line 3: The plugin stopped")]
)
def test_a_plugin_that_does_not_load_is_refused_with_its_line(source, words, tmp_path):
    done = mindbench("run", *files(tmp_path, source))
    assert (done.returncode, words in done.stderr) == (2, True)


def test_a_plugin_beside_the_project_is_not_run_unless_it_is_named(tmp_path):
    file = files(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w').close()")[0]
    assert as_json("run", file, "--ticks", 1)["warnings"] and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("command", [("test",), ("sweep", "--seeds", 2, "--ticks", 2)], ids=["test", "sweep"])
def test_many_runs_warn_once_of_a_function_that_raises(command, tmp_path):
    file, *plugin = files(tmp_path, "def luck(e, p): return 1 / 0")
    expectation = Chooses(id="acts", agent="me", behavior="act", time=0, seeds=2)
    save(put(PROJECT, ("scenarios", 0, "expectations"), (expectation,)), file)
    done = mindbench(command[0], file, *plugin, *command[1:], "--workers", 1)
    assert (done.returncode, done.stderr.count("'luck' raised ZeroDivisionError")) == (0, 1)


@pytest.mark.parametrize("source", ["x = 1", "import fractions\ndef luck(e, p): return fractions.Fraction(1, 2)"])
def test_vectors_pass_and_warn_when_a_function_is_missing(source, tmp_path):
    done = mindbench("vectors", *files(tmp_path, source), "--ticks", 3, "-o", tmp_path / "v")
    assert (done.returncode, "'may_go'" in done.stderr, conformance.main([str(tmp_path / "v")])) == (0, True, 0)


def plugin_in(folder, **sources):
    for name, source in sources.items():
        file = folder / f"{name.replace('__in__', '/')}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source, encoding="utf-8")
    return Plugin.read(folder / "plugin.py")


def test_a_plugin_imports_files_beside_it_afresh_each_time_and_takes_them_to_other_machines(tmp_path):
    sources = {
        "plugin": "import odds\ndef luck():\n    from tables.late import BONUS\n    return odds.BASE + BONUS",
        "tables__in__late": "BONUS = 10",
    }
    assert plugin_in(tmp_path / "a", odds="BASE = 1", **sources)()["luck"]() == 11
    assert plugin_in(tmp_path / "a", odds="BASE = 20", **sources)()["luck"]() == 30
    sent = pickle.dumps(plugin_in(tmp_path / "b", odds="BASE = 300", **sources))
    shutil.rmtree(tmp_path / "b")
    assert pickle.loads(sent)()["luck"]() == 310


@pytest.mark.parametrize("name", ["model", "app__in__rules"])
def test_a_file_beside_a_plugin_that_one_of_our_packages_hides_is_explained(name, tmp_path):
    package = name.partition("__")[0]
    with pytest.raises(FileError, match=rf"odds.py, line 2: Mindbench has a package called '{package}'.*Rename"):
        plugin_in(tmp_path, plugin="import odds", odds=f"\nimport {package}", **{name: "x = 1"})


@pytest.mark.parametrize("error", ["CancelledError", "GeneratorExit", "BaseException"])
def test_whatever_a_plugin_raises_is_a_warning_in_a_run_and_a_refusal_as_it_loads(error, tmp_path):
    head = "from asyncio import CancelledError\n"
    plugin = plugin_in(tmp_path, plugin=f"{head}def luck(e, p): raise {error}")
    result = carry_out(Task(PROJECT, "test", 1, plugin, ticks=2))
    assert result.error is None
    assert any(f"'luck' raised {error}." in warning for warning in result.warnings)
    with pytest.raises(FileError, match=f"line 2: The plugin stopped with {error}"):
        plugin_in(tmp_path, plugin=f"{head}raise {error}")()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to another process.")
@pytest.mark.parametrize("command", [("run",), ("sweep", "--seeds", "1")], ids=["here", "in a worker"])
def test_a_function_that_never_returns_is_named_and_ctrl_c_stops_the_run(command, tmp_path):
    source = (
        "from model.decision import host_calls\nhost_calls.PATIENCE_SECONDS = 0.2\n"
        "def luck(e, p):\n    while True: pass"
    )
    arguments = [sys.executable, "-m", "app", *command, *files(tmp_path, source)]
    with subprocess.Popen(arguments, cwd=ROOT, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert "'luck' has not returned" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, "'luck'" in errors, "Traceback" in errors) == (130, True, False)
