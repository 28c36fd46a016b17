"""Entities that a game takes away, between ticks or from inside a hook, and those that then take their ids."""

import json

import pytest

from tests.runtimes.acting.conftest import perform_in_python
from tests.runtimes.acting.plays import assert_alike, happened, with_calls
from tests.runtimes.acting.scenes import IS_LONG, scene


def pooled(play, entity):
    """The calls that discard an entity, and add it again as it was at the start."""
    start = play["ticks"][0]["calls"]
    again = [
        call for call in start if call["do"] in ("add", "set") and entity in (call.get("entity"), call.get("subject"))
    ]
    return [{"do": "discard", "entity": entity}, *again]


def unaware_of_spawns(play):
    """Once a play goes its own way, the scene's senses would name entities that are never made."""
    return play | {
        "ticks": [each | {"calls": [call for call in each["calls"] if "#" not in str(call)]} for each in play["ticks"]]
    }


def test_a_newcomer_inherits_no_step_and_no_place_on_a_route(perform):
    play = scene("walks")[0]
    play = with_calls(play, {14: [*pooled(play, "sentry"), *pooled(play, "fetch_doer")]}, 16)
    [reports] = perform(play | {"ticks": [script | {"saves": True} for script in play["ticks"]]})
    kept = [json.loads(reports[tick]["save"])["actor"]["entities"] for tick in (1, 14, 15)]
    assert [each["fetch_doer"]["runs"]["fetch"]["step"] for each in kept] == [0, 1, 0]
    assert kept[0]["sentry"]["routes"] == kept[2]["sentry"]["routes"] != kept[1]["sentry"]["routes"]


def test_what_a_discarded_agent_had_reserved_goes_to_another(perform):
    play, expected = scene("work")
    holder = expected[1]["values"]["mine"]["reserved_by"]
    calls = {2: [{"do": "discard", "entity": holder}, {"do": "add", "entity": holder}]}
    [reports] = perform(unaware_of_spawns(with_calls(play, calls, 25)))
    holders = [report["values"]["mine"]["reserved_by"] for report in reports]
    assert holders[1] == holder
    assert holder not in holders[2:]
    assert any(holders[2:])


def test_a_message_on_its_way_does_not_reach_a_newcomer(perform):
    play, expected = scene("scouts")
    arrival, pair = next(
        (at, pair)
        for at, each in enumerate(expected)
        for pair in each["beliefs"]
        if pair.startswith("ear") and pair.endswith("camp")
    )
    asking = {"beliefs": [pair.split()]}
    plays = [with_calls(play, calls, arrival + 1) for calls in ({}, {arrival: pooled(play, pair.split()[0])})]
    for each in plays:
        each["ticks"][-1] |= asking
    assert [reports[-1]["beliefs"][pair]["position"] for reports in perform(*plays)] == [[8, 0], None]


@pytest.mark.parametrize("name", ["fight", "work", "things", "scouts"] if IS_LONG else ["things"])
def test_any_hook_may_pool_any_entity(perform_in_csharp, name):
    play, expected = scene(name)
    play = unaware_of_spawns(with_calls(play, {}, 16 if IS_LONG else 8, notes_all=True))
    noted = happened(
        perform_in_python(play)[0], "changed", "failed", "walked", "moved", "spawned", "stopped", "said", "deployed"
    )
    first_of_each_hook = {words.split()[0]: words for _tick, words in reversed(noted)}
    entities = [each for each in expected[0]["values"] if ":" not in each and "#" not in each][:4]
    plays = [
        play | {"reactions": {words: pooled(play, entity)}}
        for words in first_of_each_hook.values()
        for entity in entities
    ]
    assert len(plays) >= 12
    for python, csharp in zip(perform_in_python(*plays), perform_in_csharp(*plays), strict=True):
        assert happened(python, "")
        assert_alike(python, csharp)
