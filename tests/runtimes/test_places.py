"""Places in projects made by chance, and from a game that supplies them itself, as from a navigation mesh."""

import json
import os
from functools import cache

import pytest
from mindbench_runtime import Config, ConfigError, Game, Runtime, point_of

from model.formats.config import build_config
from model.formats.export import runtime_files
from model.formats.vectors.recorder import Recorder
from tests.building import behavior, do, project
from tests.runtimes.conftest import run
from tests.runtimes.generated import HOSTS, generate_with_places


@cache
def vectors_with_places(seed):
    made = generate_with_places(seed)
    return "".join(Recorder(made, made.scenario(), seed, HOSTS).lines(12))


@pytest.mark.parametrize("seed", range(4, 8) if os.environ.get("MINDBENCH_TEST_EVERYTHING") else [6])
def test_a_runtime_chooses_places_as_the_engine_does(play, seed):
    assert '"@' in vectors_with_places(seed)
    status, output = play(vectors_with_places(seed))
    assert (status, output.count("checks passed")) == (0, 2), output


CONFIG = build_config(project([behavior("go", "target.position.x / 10", places={}, steps=[do("move_to")])]))


class Mesh(Game):
    def candidate_places(self, agent, truly, behavior, centre, settings):
        return [(centre[0] + settings["radius"] + 0.123, 2), (1, 1), (float("nan"), 0)]


def test_python_scores_the_games_own_places():
    runtime = Runtime(Config(CONFIG), Mesh())
    runtime.add("me", archetype="mind", position=(1, 0))
    (started,) = runtime.think()
    assert point_of(started.target) == runtime.operands("me", "go", started.target, 0)["place"] == (7.12, 2)
    with pytest.raises(ConfigError, match="candidate_places"):
        Runtime(Config(CONFIG))


PROGRAM = """
using System; using System.Collections.Generic; using System.IO; using Mindbench;
class Mesh : Game {
    public override bool CandidatePlaces(Subject agent, bool truly, Behavior behavior, Value centre, List<Value> all) {
        all.Add(new Value(centre.X + behavior.Places.Radius + 0.123, 2));
        // Enough new places for the runtime to have to let go of old ones.
        for (int at = 0; at < 30000; at++) all.Add(new Value(-at, Program.Tick));
        all.Add(Value.Unknown);
        return true;
    }
}
class Program { public static int Tick; static void Main() {
    var runtime = new Runtime(Config.Load(File.ReadAllText("config.json")), new Mesh());
    Subject me = runtime.Add("me", null, "mind");
    runtime.Set(me, "position", new Value(1, 0));
    Subject place = runtime.Think()[0].Target;
    int later = 0;
    for (Tick = 1; Tick < 5; Tick++) { runtime.NextTick(); later += runtime.Think().Count; }
    Console.WriteLine($"{place.Id} {place.IsPlace} {runtime.Operand(me, "go", place, 0, "place").Y} {later}");
} }
"""


def test_csharp_scores_the_games_own_places(compile_csharp, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(CONFIG), encoding="utf-8")
    (tmp_path / "Program.cs").write_text(PROGRAM, encoding="utf-8")
    program = compile_csharp(tmp_path / "p.exe", tmp_path / "Program.cs", *runtime_files("csharp"))
    done = run("mono", program, cwd=tmp_path)
    assert done.stdout.split() == ["@7.12,2", "True", "2", "0"], done.stderr
