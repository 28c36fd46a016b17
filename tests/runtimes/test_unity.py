"""The Unity package, compiled and played against stand-ins for Unity."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from model.formats.export import export
from projects import open_project
from tests.app.test_cli import mindbench
from tests.building import ROOT
from tests.runtimes.conftest import run

HERE = Path(__file__).with_name("unity")
PACKAGE = "com.mindbench.runtime"
NOT_AHEAD_OF_TIME = {
    *("System.Reflection.Emit", "System.Linq.Expressions", "Microsoft.CSharp", "System.Runtime.Serialization"),
    *("Activator", "MakeGenericType", "MakeGenericMethod", "CreateDelegate", "DynamicInvoke", "InvokeMember"),
    *("GetMethod", "GetMethods", "GetField", "GetFields", "GetProperty", "GetProperties", "GetConstructor"),
    *("Assembly", "CreateDomain", "GetAssemblies", "Marshal", "Process"),
}
"""What IL2CPP cannot run, and the ways of finding code by name, which its stripper cannot follow."""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unity")
    options = ("--archetype", "guard", "--runtime", "unity", "--json")
    said = json.loads(mindbench("export", "example:heist", "-o", folder / "heist.json", *options).stdout)
    assert said["runtime"] == str(folder / PACKAGE)
    return folder


@pytest.fixture(scope="module")
def scene(folder, compile_csharp):
    """As in Unity, the engine, the package and the game's scripts are three assemblies."""
    engine = compile_csharp(folder / "UnityEngine.dll", "-target:library", HERE / "StandIns.cs")
    sources = (folder / PACKAGE / "Runtime").rglob("*.cs")
    package = compile_csharp(folder / "Mindbench.Runtime.dll", "-target:library", f"-r:{engine}", *sources)
    samples = (folder / PACKAGE / "Samples~").rglob("*.cs")
    game = compile_csharp(folder / "game.exe", f"-r:{engine}", f"-r:{package}", HERE / "Scenes.cs", *samples)

    def play(name):
        done = run("mono", game, name, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.splitlines()

    return play


def test_it_has_the_layout_of_a_package(folder):
    package = folder / PACKAGE
    manifest = json.loads((package / "package.json").read_bytes())
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    assert (manifest["name"], manifest["version"]) == (PACKAGE, version)
    assert {package / sample["path"] for sample in manifest["samples"]} == set(package.glob("Samples~/*"))
    (definition,) = package.glob("Runtime/*.asmdef")
    assert json.loads(definition.read_bytes())["name"] == definition.stem

    metas = set(package.rglob("*.meta"))
    imported = {path for path in package.rglob("*") if "Samples~" not in path.parts} - metas
    assert {meta.with_suffix("") for meta in metas} == imported
    guids = {re.search(r"^guid: ([0-9a-f]{32})$", meta.read_text(encoding="utf-8"), re.M)[1] for meta in metas}
    assert len(guids) == len(metas)


def test_guids_stay_the_same_and_a_meta_file_that_unity_has_added_to_is_kept(folder, tmp_path):
    heist = open_project("example:heist")[0]
    meta = export(heist, tmp_path / "c.json", runtime="unity").runtime_folder / "Runtime/MindAgent.cs.meta"
    assert meta.read_bytes() == (folder / meta.relative_to(tmp_path)).read_bytes()
    edited = meta.read_bytes() + b"MonoImporter:\n"
    meta.write_bytes(edited)
    assert (export(heist, tmp_path / "c.json", runtime="unity").backups, meta.read_bytes()) == ((), edited)


def test_it_names_nothing_that_il2cpp_forbids_or_strips(folder, scene):
    def found(assembly):
        # An assembly lists every name that it refers to, with a null after each.
        return NOT_AHEAD_OF_TIME.intersection((folder / assembly).read_bytes().decode("latin-1").split("\0"))

    assert found("UnityEngine.dll") == {"Activator", "GetMethod"}
    assert found("Mindbench.Runtime.dll") == set()


def test_the_samples_guard_walks_its_round_and_catches_the_thief(scene):
    lines = scene("Sample")
    assert (lines[0], "guard starts chase" in lines, lines[-1]) == ("guard starts patrol", True, "caught 1")


def test_a_guard_glides_alike_at_any_frame_rate_and_faces_its_way(scene):
    fast, slow = ([*map(float, line.split())] for line in scene("FrameRates"))
    assert fast == pytest.approx(slow, abs=0.002)
    ticks, x, height, z, yaw, map_y = fast
    assert (ticks, x, height, yaw) == (11, -2, 1, 0)
    # It is halfway through its eleventh stride, which the runtime has at its end.
    assert z == pytest.approx(-map_y * 10.5 / 11, abs=0.002) and z > 1


def test_a_guard_sees_ahead_in_range_and_not_through_walls_and_hears_what_carries(scene):
    sight, *hearing = scene("Senses")
    assert sight == "True False False False 99.5"
    assert hearing[:4] == ["Started patrol", "nearer", "Stopped patrol", "Started investigate_noise"]
    assert hearing[-1] == "over True"


def test_a_guard_who_finds_nobody_at_the_last_sighting_searches(scene):
    assert scene("Escape") == ["chase", "check_last_sighting", "search"]


def test_a_pooled_object_comes_back_as_a_stranger(scene):
    assert scene("Pooling") == ["True", "False True thief 50"]


def test_objects_find_their_minds_in_a_save(scene):
    assert scene("Saving") == ["refused", "True 6"]


def test_a_body_with_only_an_id_has_its_minds_senses_and_a_saved_noise_is_cleared_away(scene):
    assert scene("TakingOver") == ["sees True", "over True"]


def test_each_mistake_in_the_inspector_is_logged_once_and_the_rest_play_on(scene):
    *errors, last = scene("Mistakes")
    causes = ["a config", "'gaurd'", "'twin'", "'lots'", "'helth'"]
    assert [cause in error for cause, error in zip(causes, errors, strict=True)] == [True] * 5
    assert last == "walked True"


def test_the_navmesh_sample_walks_a_round(scene):
    assert float(*scene("NavMesh")) == pytest.approx(-6, abs=0.6)


def test_one_setting_connects_a_development_build_which_can_be_paused_and_records_too(folder, scene):
    said = [line[2:] for line in scene("Link") if line.startswith(">")]
    assert said == ["linking False False", "linking True True", "paused 0 0", "stepped 1", "alone 0.5"]
    (recording,) = folder.glob("mindbench-*.jsonl")
    kinds = [json.loads(line)["kind"] for line in recording.read_text(encoding="utf-8").splitlines()]
    assert (kinds[0], "thought" in kinds, kinds[-1]) == ("hello", True, "end")
