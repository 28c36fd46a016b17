"""What an actor asks of a game and tells it, and what it makes of the answers."""

import copy

import pytest

from tests.runtimes.acting.plays import happened, with_calls
from tests.runtimes.acting.scenes import scene


def test_each_hook_that_is_lacking_is_named_with_its_use(perform):
    lacking, needless = perform(
        with_calls(scene("walks")[0], {}, 1, lacking=["walk", "route", "say"]),
        with_calls(
            scene("walks")[0],
            {},
            30,
            lacking=["say", "spawn", "destroy", "move", "station", "stop", "changed", "failed"],
        ),
    )
    assert lacking[0]["error"] == (
        "The game does not supply the hook 'walk' (for the step 'move_to' of 'fetch'), "
        "the hook 'route' (for the step 'patrol' of 'stray')."
    )
    assert happened(needless, "completed fetch")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"kind": "dance"}, "cannot run the step 'dance' of 'fetch'"),
        ({"pace": "fast"}, "pace is not a number"),
        ({"pace": None}, "pace is missing"),
    ],
)
def test_a_damaged_step_is_refused_at_once(perform, change, named):
    play = copy.deepcopy(with_calls(scene("walks")[0], {}, 1))
    play["config"]["behaviors"][0]["steps"][1] |= change
    assert named in perform(play)[0][0]["error"]


def test_the_game_is_told_what_changes_and_who_goes(perform):
    fight, scouts = perform(*(with_calls(scene(name)[0], {}, notes_all=True) for name in ("fight", "scouts")))
    for tick in range(1, len(fight)):
        before, after = (fight[at]["values"] for at in (tick - 1, tick))
        told = fight[tick]["happenings"]
        assert {f"destroyed {name}" for name in before.keys() - after.keys()} == {
            each for each in told if each.startswith("destroyed")
        }
        for name in before.keys() & after.keys():
            for field in {"health", "hurt_by"} & after[name].keys():
                assert before[name][field] == after[name][field] or f"changed {name} {field}" in told
    assert len(happened(fight, "destroyed")) > 5
    assert [words for _tick, words in happened(scouts, "deployed", "stationed")] == [
        "deployed scout",
        "stationed scout",
    ]


def test_a_walker_is_stopped_once(perform):
    [reports] = perform(with_calls(scene("walks")[0], {}, 12, notes_all=True))
    *walks, last = happened(reports, "walked close_in", "stopped close_in")
    assert walks == [(tick, "walked close_in_doer") for tick in range(len(walks))]
    assert last == (len(walks), "stopped close_in_doer")


@pytest.mark.parametrize(
    ("agent", "answer", "first"),
    [
        ("fetch_doer", "stuck", (0, "failed fetch_doer fetch stuck")),
        ("fetch_doer", "arrived", (1, "failed fetch_doer fetch no_route")),
        ("run_doer", "cornered", (0, "failed run_doer run cornered")),
        ("sentry", "arrived", (6, "completed sentry round")),
        ("roam_doer", "no_route", None),
    ],
)
def test_the_answers_of_walk(perform, agent, answer, first):
    [reports] = perform(with_calls(scene("walks")[0], {}, 7, walk_answers={agent: answer}))
    assert next(iter(happened(reports, f"failed {agent}", f"completed {agent}")), None) == first


def test_nobody_arrives_through_a_wall(perform):
    open_air, walled = perform(*(with_calls(scene("walks")[0], {}, 20, **more) for more in ({}, {"walled": True})))
    assert [
        reports[-1]["values"]["fetch_doer"]["position"] == pytest.approx([4, 2.2]) for reports in (open_air, walled)
    ] == [False, True]
    assert happened(open_air, "completed fetch")
    assert not happened(walled, "completed fetch")


def test_mistakes_are_named_and_the_next_tick_goes_on(perform):
    play = with_calls(scene("walks")[0], {}, 3, goes_on=True, notes_all=True)
    nowhere = {"do": "set", "subject": "sentry", "values": {"position": None}}
    mistakes = {
        "answered 'done'": play | {"walk_answers": {"sentry": "done"}},
        "'sentry' cannot walk, because it has no position": with_calls(play, {1: [nowhere]}),
        "has an actor already": with_calls(play, {1: [{"do": "second_actor"}]}),
        "no behavior 'prance'": with_calls(play, {1: [{"do": "step", "agent": "sentry", "behavior": "prance"}]}),
        "A hook cannot call": play | {"reactions": {"walked sentry": [{"do": "tick"}]}},
        "A hook cannot save": play | {"reactions": {"walked sentry": [{"do": "save"}]}},
        "or reload": play | {"reactions": {"walked sentry": [{"do": "reload"}]}},
    }
    once = with_calls(
        scene("timers")[0], {}, 3, goes_on=True, reactions={"said talk_doer I have 0.33.  ": [{"do": "tick"}]}
    )
    *failed, recovered = perform(*mistakes.values(), once)
    for named, reports in zip(mistakes, failed, strict=True):
        assert named in reports[1]["error"]
    assert "error" in recovered[0]
    assert (1, "completed swing_doer swing") in happened(recovered[1:], "completed")


def test_a_behavior_that_the_game_ends_has_the_effects_of_that_ending(perform):
    ends = [{"do": "end", "agent": "peek_doer", "behavior": "peek", "failure": failure} for failure in (None, "stuck")]
    completed, failed = perform(*(with_calls(scene("timers")[0], {2: [end]}, 3) for end in ends))
    # Its step is interrupted either way, for 1000. The behavior has 100 on completion, and else another 1000.
    assert [reports[2]["values"]["peek_doer"]["count"] // 100 for reports in (completed, failed)] == [11, 20]


def test_those_who_wait_for_a_turn_to_think_go_on_acting(perform):
    play = with_calls(scene("walks")[0], {}, 4)
    sliced = play | {"ticks": [play["ticks"][0], *(script | {"max_agents": 0} for script in play["ticks"][1:])]}
    usual, waiting = perform(play, sliced)
    assert waiting[3]["values"]["sentry"] == usual[3]["values"]["sentry"] != usual[0]["values"]["sentry"]
    assert happened(waiting[1:], "started") == []
