"""An actor goes on through saves and reloads as if it had never stopped."""

import copy
import gzip
import json
from pathlib import Path

import pytest
from mindbench_runtime.conformance import difference

from tests.runtimes.acting.conftest import perform_in_python
from tests.runtimes.acting.plays import assert_alike, happened, with_calls
from tests.runtimes.acting.scenes import IS_LONG, SMALL_SCENES, scene

FROZEN = Path(__file__).parents[2] / "data/save_1/actor.json.gz"


def saving(play, ticks):
    return play | {
        "ticks": [script | {"saves": True} if at in ticks else script for at, script in enumerate(play["ticks"])]
    }


def resumed(play, saved, tick, count=None):
    return play | {"saved": saved, "ticks": play["ticks"][tick:][:count]}


def saved_on(name, tick):
    play = scene(name)[0]
    return json.loads(perform_in_python(saving(with_calls(play, {}, tick + 1), [tick]))[0][tick]["save"])


def patched(play, change):
    config = copy.deepcopy(play["config"])
    change({each["id"]: each for each in config["behaviors"]})
    return {"do": "reload", "config": config}


@pytest.mark.parametrize("name", SMALL_SCENES)
def test_restores_and_reloads_make_no_difference(perform, name):
    play, expected = scene(name)
    ticks = list(play["ticks"])
    for tick in range(0, len(ticks), 1 if IS_LONG else 5):
        ticks[tick] = ticks[tick] | {"calls": [{"do": "restore" if tick % 3 else "reload"}, *ticks[tick]["calls"]]}
    assert_alike(expected, perform(play | {"ticks": ticks})[0])


@pytest.mark.parametrize("name", SMALL_SCENES)
def test_either_language_goes_on_from_the_other(perform_in_csharp, name):
    play, expected = scene(name)
    ticks = (4, 13, 21) if IS_LONG else (7,)
    until_then = saving(play | {"ticks": play["ticks"][: ticks[-1] + 1]}, ticks)
    [python] = perform_in_python(until_then)
    csharp, *from_python = perform_in_csharp(until_then, *(resumed(play, python[at]["save"], at, 9) for at in ticks))
    from_csharp = perform_in_python(*(resumed(play, csharp[at]["save"], at, 9) for at in ticks))
    for tick, *both in zip(ticks, from_python, from_csharp, strict=True):
        assert not difference(*(json.loads(reports[tick]["save"])["actor"] for reports in (python, csharp)))
        for reports in both:
            assert_alike(expected[tick:][:9], reports)


def test_the_frozen_saves_go_on_as_they_did(perform):
    plays, expected = zip(*json.loads(gzip.decompress(FROZEN.read_bytes())), strict=True)
    for wanted, reports in zip(expected, perform(*plays), strict=True):
        assert_alike(wanted, reports)


def _places(data, path=()):
    members = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for name, member in members:
        yield (*path, name)
        # A report's facts have their own tests.
        if name != "facts":
            yield from _places(member, (*path, name))


@pytest.mark.parametrize(("name", "tick"), [("work", 3), ("scouts", 4), ("walks", 9)][: 3 if IS_LONG else 1])
def test_damage_anywhere_in_its_part_of_a_save_is_named(perform, name, tick):
    save = saved_on(name, tick)
    fullest = max(save["actor"]["entities"].items(), key=lambda pair: len(str(pair)))
    save["actor"]["entities"] = dict([fullest])
    plays = []
    for *path, last in _places(save["actor"]):
        spoilt = copy.deepcopy(save)
        holder = spoilt["actor"]
        for step in path:
            holder = holder[step]
        holder[last] = 7.5 if isinstance(holder[last], str | list | dict | None) else "x"
        plays.append(resumed(scene(name)[0], json.dumps(spoilt), tick, 1))
    errors = [reports[0].get("error", "none") for reports in perform(*plays)]
    assert len(errors) > 20
    assert [error for error in errors if not error.startswith("The save is damaged: actor.")] == []


def test_a_step_that_has_changed_starts_again_and_one_that_has_not_keeps_its_time(perform):
    def change(behaviors):
        behaviors["hurry"]["steps"][2] = behaviors["talk"]["steps"][0]
        behaviors["talk"]["steps"][0]["text_parts"] = ["Changed."]

    play = scene("timers")[0]
    where = {"do": "step", "agent": "hurry_doer", "behavior": "hurry"}
    [reports] = perform(with_calls(play, {3: [where, patched(play, change), where]}, 5))
    assert happened(reports, "Dropped", "step", "said talk", "completed talk") == [
        (0, "said talk_doer I have 0.33.  "),
        (3, "Dropped the step under way in 'hurry', which has changed."),
        (3, "completed talk_doer talk"),
        (3, "step 0"),
        (3, "step 2"),
        (4, "said talk_doer Changed.  "),
    ]


def test_a_reload_that_needs_another_hook_is_refused_and_the_old_config_goes_on(perform):
    play, expected = scene("timers")
    step = scene("walks")[0]["config"]["behaviors"][0]["steps"][0]
    reload = patched(play, lambda behaviors: behaviors["swing"]["steps"].append(step))
    refused = {"calls": [reload], "answers": [], "beliefs": []}
    [reports] = perform(
        play | {"ticks": [*play["ticks"][:3], refused, *play["ticks"][3:]], "lacking": ["walk"], "goes_on": True}
    )
    assert reports.pop(3) == {"error": "The game does not supply the hook 'walk' (for the step 'move_to' of 'swing')."}
    assert_alike(expected, reports)


def test_what_was_reserved_for_a_behavior_that_is_gone_is_free(perform):
    play = scene("work")[0]
    renamed = json.loads(json.dumps(play["config"]).replace('"job"', '"task"'))
    for behavior in renamed["behaviors"]:
        behavior["enabled"] = False
    [reports] = perform(with_calls(play, {3: [{"do": "reload", "config": renamed}]}, 4))
    assert reports[2]["values"]["mine"]["reserved_by"].startswith("worker")
    assert reports[3]["values"]["mine"]["reserved_by"] is None
