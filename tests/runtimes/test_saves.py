import copy
import json
import os
import random
import re

import pytest
from mindbench_runtime import Config, ConfigError, Game, Runtime, SaveError
from mindbench_runtime.conformance import Replay
from mindbench_runtime.saving import RECORD_DEFAULTS, SUBJECT_DEFAULTS

from tests.app.test_cli import mindbench
from tests.building import FOREVER, behavior, do, set_to
from tests.runtimes import stories
from tests.runtimes.conftest import run
from tests.runtimes.random_games import random_vectors
from tests.runtimes.samples import sample_vectors
from tests.runtimes.stories import IDLE, STORIES, changed, config_of, gone


def played(story):
    return Replay(story.text().splitlines(), debug=False).play().runtime


@pytest.fixture
def raid():
    return played(stories.mid_raid())


def with_a_restore_each_tick(vectors):
    """Between thinking and acting, when most is under way."""
    lines = vectors.splitlines(keepends=True)
    return "".join(line + '{"do":"restore"}\n' * line.startswith('{"do":"decided"') for line in lines)


@pytest.mark.parametrize("sample", ["detectors", "diplomacy", "mind", "places", "paces", "retries", "wakes", "rooms"])
def test_a_restored_runtime_goes_on_as_the_workbench_does(play, sample):
    status, output = play(with_a_restore_each_tick(sample_vectors(sample)))
    assert (status, output.count("checks passed")) == (0, 2), output


@pytest.mark.parametrize("seed", range(12) if os.environ.get("MINDBENCH_TEST_EVERYTHING") else [4, 6])
def test_a_restore_changes_nothing_in_a_game_that_makes_any_call_in_any_order(play, seed):
    vectors, restores = re.subn(r'(?m)^(?=\{"do":"(think|next_tick)")', '{"do":"restore"}\n', random_vectors(seed))
    status, output = play(vectors)
    assert (restores, status, output.count("checks passed")) == (40, 0, 2), output


@pytest.mark.parametrize("sample", ["pooling", "turns", "patched_reload", "detectors", "places", "retries", 4, 6])
def test_either_language_goes_on_from_the_others_saves(checker, tmp_path, capsys, sample):
    """On every tick each takes up the other's save, made by a runtime that never stopped."""
    if isinstance(sample, int):
        vectors = random_vectors(sample)
    else:
        vectors = STORIES[sample]() if sample in STORIES else sample_vectors(sample)
    pieces = re.split(r'(?<=\{"do":"next_tick"\}\n)', vectors)

    def python(text):
        Replay(text.splitlines(), debug=False).play()
        return capsys.readouterr().out

    def csharp(text):
        (tmp_path / "vectors.jsonl").write_text(text, encoding="utf-8")
        done = run("mono", checker, tmp_path / "vectors.jsonl")
        assert done.returncode == 0, done.stderr
        return done.stdout

    for writer, reader in ((python, csharp), (csharp, python)):
        saves = re.findall(r"^saved \{(.*)$", writer('{"do":"print_save"}\n'.join(pieces)), re.MULTILINE)
        assert len(saves) >= len(pieces) - 1 > 5
        reader("".join(f'{piece}{{"do":"restore",{saved}\n' for piece, saved in zip(pieces[:-1], saves, strict=False)))


def test_vectors_can_have_the_runtime_saved_on_every_tick(play, tmp_path):
    mindbench("vectors", "example:heist", "--ticks", 6, "--saves", "-o", tmp_path / "saves.jsonl")
    vectors = (tmp_path / "saves.jsonl").read_text(encoding="utf-8")
    assert (vectors.count('"do":"restore"'), vectors.count('"do":"reload"')) == (4, 2)
    status, output = play(vectors)
    assert (status, output.count("checks passed")) == (0, 2), output


def test_a_restored_runtime_saves_the_same_text():
    runtime = Replay(random_vectors(4).splitlines(), debug=False).play().runtime
    saved = runtime.save()
    assert Runtime.restore(runtime.config, saved, runtime.state.game, runtime.state.hosts).save() == saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_save_opens_as_an_editor_leaves_it(raid, encoding):
    raid.set_name("thief", "Zoë 🦊")
    saved = raid.save()
    edited = json.dumps(json.loads(saved), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert saved.isascii()
    for form in (edited.encode(encoding), "\ufeff" + edited):
        assert Runtime.restore(raid.config, form).save() == saved


@pytest.mark.parametrize(
    ("was", "becomes", "named"),
    [
        ('"format":1', '"format":2', "has format 2, and this runtime reads formats up to 1"),
        ("mindbench-save", "mindbench-config", "not a save"),
        ('"entities":[', '"entities":', "not JSON"),
        ('"tick":3', '"tick":"3"', "tick is not a number"),
        ('"tick":3', '"tick":1', r"entities\[0\].memory.thief\[0\]\[1\] is not a whole number"),
        ('"tick_length":0.1', '"tick_length":NaN', "tick_length is not a number"),
        ('"id":"gem"', '"id":"mate"', r"entities\[2\].id is 'mate', which is taken"),
        ('"target":"gem"', '"target":"jam"', "behaviors.raid.target names 'jam'"),
        ('"health":5.0', '"health":"five"', "has a 'health' of the wrong type"),
        ('"health":5.0', '"wealth":5.0', "has the field 'wealth'"),
        ('"sight"', '"smell"', "names 'smell'"),
        ('"tick_length":0.1', '"tick_length":1e300', "tick_length is too long"),
        ('"archetype":"mind",', "", r"entities\[0\] is running a behavior, and has no archetype"),
        ('"id":"faction:blue"', '"id":"faction:red"', r"factions\[1\].id is not a faction's own"),
        ('"id":"gem"', '"id":"gem","fittings":{"lid":null}', "fittings.lid is not a fitting"),
        ('"target":"gem",', "", "behaviors.raid is running with no target"),
        ('"solos":["raid"', '"solos":["rest"', r"entities\[0\] has solos that do not match"),
    ],
)
def test_a_damaged_or_newer_save_is_refused_by_name(raid, was, becomes, named):
    with pytest.raises(SaveError, match=named):
        Runtime.restore(raid.config, raid.save().replace(was, becomes))


def places_in(data):
    members = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for name, member in members:
        yield data, name
        yield from places_in(member)


def test_any_damage_is_refused_or_leaves_a_runtime_that_works(raid):
    luck = random.Random(0)
    saved = raid.save()
    refused = 0
    for _ in range(400):
        data = json.loads(saved)
        holder, name = luck.choice([*places_in(data)])
        holder[name] = luck.choice([None, True, False, -1, 7, 0.5, 1e300, "", "gem", "idle", "@1,2", [], [[]], {}])
        try:
            runtime = Runtime.restore(raid.config, json.dumps(data))
        except SaveError:
            refused += 1
            continue
        runtime.next_tick()
        runtime.think()
        runtime.save()
    assert 200 < refused < 400


def test_a_member_of_the_wrong_kind_is_refused_in_both_languages(play, raid):
    data = json.loads(raid.save())
    told = stories.Story(raid.config.data)
    for holder, name in [*places_in(data)]:
        former = holder[name]
        # Null is a value that is unknown, or an id that is none. It never stands for a default.
        has_default = name in (*SUBJECT_DEFAULTS, *RECORD_DEFAULTS) and name not in ("parent", "target")
        holder[name] = None if has_default else [[[]]]
        told.restore(saved=copy.deepcopy(data), refused=True)
        holder[name] = former
    status, output = play(told.text())
    assert (status, output.count("checks passed")) == (0, 2), output


def test_a_report_is_json_and_a_damaged_one_is_refused(raid):
    report = raid.report("thief", about=["gem"])
    saved = raid.save_report(report)
    assert raid.restore_report(saved) == json.loads(json.dumps(report)) == report
    with pytest.raises(SaveError, match=r"The report is damaged: subjects.gem.facts\[0\]\[4\]"):
        raid.restore_report(saved.replace("sight", "smell"))
    with pytest.raises(SaveError, match="not a report"):
        raid.restore_report(raid.save())
    with pytest.raises(ValueError, match="not a report"):
        raid.receive("mate", saved)


def test_a_report_from_after_the_save_is_refused_whole(raid):
    earlier = Runtime.restore(raid.config, raid.save())
    raid.next_tick()
    with pytest.raises(ValueError, match="from tick 4, and it is only tick 3"):
        earlier.receive("mate", raid.report("thief"))
    assert earlier.believed("mate", "gem", "position") is None


def test_a_bad_config_leaves_the_old_one_running(raid):
    saved = raid.save()
    needy = Config(config_of([behavior("ask", "mood()")], host_functions=[{"id": "mood"}]))
    for config, named in ((needy, "host function 'mood'"), ("raid.json", "needs a Config")):
        with pytest.raises(ConfigError, match=named):
            raid.reload(config)
    assert raid.save() == saved


def test_saving_in_the_middle_of_a_think_is_refused():
    class Autosaving(Game):
        def apply(self, effects):
            runtime.save()

    fields = stories.emergency(do("condition", id="drill", condition="true", duration=0))
    fields["handlers"][0]["phases"][0]["effects"] = [set_to("fear", 1, who="world")]
    fields["properties"] = [{"id": "fear", "kind": "number", "owner": "world"}]
    runtime = Runtime(Config(config_of([IDLE], **fields)), Autosaving())
    runtime.take_part("red")
    with pytest.raises(RuntimeError, match="while it thinks"):
        runtime.think()


@pytest.mark.parametrize(
    "patch",
    [{"cycle": "fixed"}, {"mode": "tandem", "steps": []}, {"places": {"radius": 1}}],
    ids=["cycle", "mode", "places"],
)
def test_a_running_behavior_that_has_become_another_kind_stops_first(patch):
    class Open(Game):
        def can_stand(self, agent, truly, point):
            return True

    runtime = Runtime(Config(config_of([behavior("work", on="others", steps=[FOREVER])])), Open())
    runtime.add("me", archetype="mind", position=(0, 0))
    runtime.add("box")
    runtime.observe("me", "box")
    runtime.think()
    patched = config_of([behavior("work", on="others", **{"steps": [FOREVER], **patch})])
    assert runtime.reload(Config(patched)) == [changed("behavior", "work")]
    runtime.next_tick()
    first, second, *_ = runtime.think()
    assert (first, second.kind in ("started", "fired")) == (("stopped", "me", "work", "box", "interrupted"), True)


def test_an_agent_whose_archetype_is_gone_stops_and_stays(raid):
    data = copy.deepcopy(raid.config.data)
    data["archetypes"][0]["id"] = "brain"
    assert raid.reload(Config(data)) == [gone("archetype", "mind")]
    assert [(event.kind, event.name) for event in raid.think()] == [
        ("stopped", each) for each in ("grab", "raid", "idle")
    ]
    assert raid.believed("thief", "thief", "mood") == "bold"


def test_a_detector_of_another_kind_starts_afresh():
    def config(detector):
        return Config(config_of([IDLE], **stories.emergency({"id": "watch", **detector})))

    runtime = Runtime(config(do("count_lost", measure="5", lost="last")))
    runtime.take_part("red")
    runtime.think()
    assert runtime.reload(config(do("condition", condition="true", duration=1))) == [changed("detector", "watch")]
    runtime.next_tick()
    assert runtime.think() == []


def test_stances_and_fittings_follow_a_patch_unless_the_game_changed_them():
    def config(stance, domain):
        factions = [{"id": "red", "default_stance": stance}, {"id": "blue"}, {"id": "green"}]
        fight = behavior("fight", on="others", lock="is_enemy(target)", mode="tandem")
        return Config(config_of([IDLE, fight], factions=factions, types=[{"id": "box", "domain": domain}]))

    runtime = Runtime(config("neutral", "open_container"))
    runtime.add("me", archetype="mind", faction="red")
    runtime.add("crate", "box", faction="blue", fittings={"domain": "inventory"})
    runtime.add("chest", "box", faction="green")
    runtime.set_stance("red", "blue", "ally")
    assert runtime.reload(config("enemy", "nothing")) == []
    for name in ("crate", "chest"):
        runtime.observe("me", name)
    assert [event.target for event in runtime.think() if event.kind == "fired"] == ["chest"]
    assert [runtime.refusal("me", box, way="forced") is None for box in ("crate", "chest")] == [True, False]
