"""The example guards, as a programmer would first run them."""

import json
import shutil
import sys

import pytest

from model.formats.export import RUNTIME_SOURCES, export
from projects import open_project
from tests.runtimes.acting.scenes import scene
from tests.runtimes.conftest import run

PYTHON = RUNTIME_SOURCES / "python/acting_guard.py"
CSHARP = RUNTIME_SOURCES / "csharp/ActingGuard.cs"


def test_a_guard_takes_under_forty_lines():
    assert [len(file.read_text(encoding="utf-8").splitlines()) < 40 for file in (PYTHON, CSHARP)] == [True, True]


def test_the_guards_of_both_languages_do_the_same_from_an_export(csharp_program, tmp_path):
    heist = open_project("example:heist")[0]
    export(heist, tmp_path / "heist.json", ["guard"], "python")
    shutil.copy(PYTHON, tmp_path)
    python = run(sys.executable, "-E", "-S", PYTHON.name, cwd=tmp_path)
    csharp = run("mono", csharp_program(CSHARP), cwd=tmp_path)
    started = [line.split()[-1] for line in python.stdout.splitlines() if " starts " in line]
    assert started == ["patrol", "chase", "check_last_sighting", "search", "patrol"], python.stderr
    assert "guard says" in python.stdout
    assert csharp.stdout == python.stdout, csharp.stderr


STEADY = """
using System; using System.IO; using Mindbench;
class Program { static void Main(string[] arguments) {
    var runtime = new Runtime(Config.Load(File.ReadAllText(arguments[0])));
    Value[] route = { new Value(0, 0), new Value(1, 0), new Value(1, 2) };
    foreach (string archetype in arguments[1].Split(',')) {
        Subject agent = runtime.Add(archetype, archetype: archetype, position: new Value(0, 0));
        if (archetype == "sentry") runtime.Set(agent, "beat", "yard");
    }
    int told = 0;
    var actor = new MindActor(runtime, new MindHooks {
        Walk = walk => { runtime.Set(walk.Agent, "position", walk.Straight); return null; },
        Face = (agent, degrees) => runtime.Set(agent, "heading", degrees),
        Route = name => route, Say = line => told++, Changed = (subject, field) => told++, Stop = agent => told++,
    });
    for (int tick = 0; tick < 200; tick++) actor.Tick();
    told = 0;
    long before = GC.GetAllocatedBytesForCurrentThread();
    for (int tick = 0; tick < 200; tick++) actor.Tick();
    long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
    Console.WriteLine($"{allocated} {told > 0}");
} }
"""


@pytest.mark.parametrize(
    ("name", "archetypes"), [("timers", "swing,hurry,tire,peek,blink,hum,gamble"), ("walks", "roam,grope,sentry")]
)
def test_steady_acting_allocates_nothing_in_csharp(csharp_program, tmp_path, name, archetypes):
    (tmp_path / "config.json").write_text(json.dumps(scene(name)[0]["config"]), encoding="utf-8")
    done = run("mono", csharp_program(STEADY), tmp_path / "config.json", archetypes)
    assert done.stdout.split() == ["0", "True"], done.stderr
