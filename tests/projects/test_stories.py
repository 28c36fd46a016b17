"""Each example tells the story that its notes promise."""

from collections import Counter
from functools import partial

import pytest

from model.checking.problems import find_problems
from model.experiments import expectation_checker
from model.experiments.batches import batches_of
from model.experiments.expectations import ExpectationPlan
from model.experiments.playing import play_together
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver
from projects import EXAMPLES, example_path, open_project
from tests.building import Play

LAST_STANDS = {
    "defensive-recovers": ("roots_lost", "recovered"),
    "defensive-resigns": ("collapse", "resigned"),
    "aggressive": ("roots_lost", "recovered"),
    "attrition": ("attrition", "recovered"),
}
"""The detector and the ending of each. One run of it serves for its story and for its expectations."""
OTHER_SCENARIOS = [
    (name, scenario.id)
    for name in EXAMPLES
    for scenario in open_project(f"example:{name}")[0].scenarios
    if not (name == "last-stand" and scenario.id in LAST_STANDS)
]


class Witness(TickObserver):
    def __init__(self):
        self.events = []

    def tick_ends(self, simulation, events):
        self.events += events


def check_expectations(name, scenario):
    plan = ExpectationPlan(open_project(f"example:{name}")[0], scenario=scenario)
    finished = {}
    for batch in batches_of(plan.tasks, workers=1):
        finished.update(zip(batch.tasks, play_together(list(batch.tasks.values())), strict=True))
    results = plan.results(finished)
    assert results and [(each.expectation.id, each.message) for each in results if not each.passed] == []


@pytest.mark.parametrize(("name", "scenario"), OTHER_SCENARIOS)
def test_a_scenario_states_its_story_and_it_holds(name, scenario):
    check_expectations(name, scenario)


def test_every_bundled_file_is_listed_and_has_no_problems():
    assert {example_path(name) for name in EXAMPLES} == set(example_path("heist").parent.glob("*.json"))
    assert [find_problems(open_project(f"example:{name}")[0]) for name in EXAMPLES] == [[]] * len(EXAMPLES)


def test_first_steps_the_runner_flees_and_the_chaser_tags_it_and_rests():
    play = Play.example("first-steps")
    assert (play.winner("chaser"), play.to(10).winner("runner")) == (("chase", "runner"), ("run_away", "chaser"))
    play.to(600)
    assert play.events("said", "chaser", text="Tag!") and play.events("chose", "chaser", behavior="rest")


def test_heist_a_guard_chases_goes_to_the_wrong_place_searches_and_gives_up():
    play = Play.example("heist")
    play.until("missed", "guard_1", subject="thief")
    belief = play.belief("guard_1", "thief")
    assert (
        abs(complex(*belief["believed"]) - play.place("guard_1"))
        < 1.6
        < 3
        < abs(complex(*belief["believed"]) - play.place("thief"))
    )
    assert play.belief("guard_2", "thief")["source"] == "radio"
    # The thief is out of sight, so the truth would send the guard to another place, and not on a chase.
    hindsight = play.of("guard_2")["had_it_known"]
    assert hindsight["winner"]["behavior"] == "check_last_sighting"
    assert abs(complex(*hindsight["place"]) - play.place("thief")) < 0.5
    play.until("forgot", "guard_1", subject="thief")
    assert [event["behavior"] for event in play.events("chose", "guard_1")] == [
        "patrol",
        "chase",
        "check_last_sighting",
        "search",
        "patrol",
    ]


def test_heist_guards_hear_a_bottle_and_the_thief_gets_away_with_the_gem():
    play = Play.example("heist")
    play.until("noise", "thief")
    heard = play.until("chose", behavior="investigate_noise")
    assert play.belief(heard["entity"], heard["target"])["source"] == "hearing"
    play.until("destroyed", "thief")
    assert play.value("thief", "loot") == 1


def test_village_food_runs_out_and_there_are_more_sleepers_than_beds():
    play = Play.example("village").to(990)
    assert len(play.world.agents) == 12
    assert (play.value("bakery", "food"), play.value("orchard", "food")) == (0, 0)
    assert len({event["entity"] for event in play.events("chose", behavior="sleep")}) > 4
    assert play.events("failed", behavior="sleep", reason="reserved") and play.events("chose", behavior="grumble")
    assert play.to(1000).value("bakery", "food") == 6


def test_zombies_sense_patrol_hunt_hide_search_and_flinch():
    play = Play.example("zombies").to(900)
    spotted = {(event["entity"], event["tick"]) for event in play.events("fired", behavior="spot_a_human")}
    patrolled = {(event["entity"], event["tick"]) for event in play.events("fired", behavior="pick_a_patrol_spot")}
    assert spotted and patrolled and not spotted & patrolled
    assert {"hunt", "hide", "search", "shamble"} <= {
        event["behavior"] for event in play.events("chose", cycle="update")
    }
    assert play.events("chose", behavior="flinch_from_fire", cycle="fixed")
    attack = play.events("began", behavior="attack")[0]
    before = [event["behavior"] for event in play.events("began", attack["entity"]) if event["tick"] <= attack["tick"]]
    assert before[-3:] == ["groan", "close_in", "attack"]
    assert play.events("spawned")


def test_recon_the_scout_is_briefed_radios_returns_and_is_debriefed():
    play = Play.example("recon")
    base = "faction:blue"
    play.until("briefed", "scout")
    known_at_first = play.tiles_known(base)
    play.until("received", "convoy")
    assert play.belief("convoy", "red_company")["origin"].count("radioed by") == 2
    assert play.events("forgot", base, subject="red_patrol") and play.tiles_known(base) == known_at_first
    play.until("debriefed", "scout")
    assert len(play.tiles_known(base)) > 2 * len(known_at_first)


def test_recon_the_convoy_drives_to_a_bridge_that_is_not_there_and_must_go_round():
    play = Play.example("recon")
    track = [play.to(tick).place("convoy") for tick in range(0, 800, 5)]
    assert any(point.real > 17 and point.imag > 12 for point in track if point.real < 22)
    assert {int(point.imag) for point in track if 22 <= point.real < 24} == {4}
    assert Counter(event["text"] for event in play.events("said", "convoy")) == {"Supplies delivered.": 1}


def test_recon_a_blank_map_is_explored_and_brought_home():
    play = Play.example("recon", scenario="blank_map")
    play.until("debriefed")
    assert len(play.tiles_known("faction:blue")) == pytest.approx(34 * 20 * 0.95, rel=0.06)


def test_warehouse_every_kind_of_refusal_and_what_follows_it():
    play = Play.example("warehouse").to(450)
    refusals = {(event["entity"], event["check"], event["destination"]) for event in play.events("refused")}
    assert refusals >= {
        ("weak_porter", "mover", "weak_porter"),
        ("strong_porter", "destination", "small_sack"),
        ("clerk", "reach_thing", "clerk"),
        ("clerk", "destination", "purse"),
        ("clerk", "destination", "office"),
        ("boulder", "destination", "shelf"),
    }
    assert len({check for _entity, check, _destination in refusals}) >= 4
    assert [play.value(name, "container") for name in ("book", "boulder", "gem")] == ["shelf", "small_sack", "clerk"]
    assert (play.value("coins", "amount"), play.events("moved", destination="purse")[0]["amount"]) == (7, 3)


def test_warehouse_a_porter_believes_a_full_crate_has_room_and_then_goes_elsewhere():
    play = Play.example("warehouse")
    chose = play.until("chose", "weak_porter", target="near_crate")
    assert play.of("weak_porter")["had_it_known"]["winner"]["target"] == "far_crate"
    assert play.until("refused", "weak_porter", destination="near_crate")["tick"] > chose["tick"]
    assert play.until("moved", "weak_porter")["destination"] == "far_crate"


@pytest.mark.parametrize("scenario", LAST_STANDS)
def test_last_stand_each_scenario_tells_its_story_and_its_expectations_hold(scenario, monkeypatch):
    detector, ending = LAST_STANDS[scenario]
    world = Play.example("last-stand", scenario=scenario).world
    assert len(world.agents) == 60 and len(set(world.faction[world.agents])) == 3
    witness = Witness()
    monkeypatch.setattr(expectation_checker, "Simulation", partial(Simulation, observer=witness))
    check_expectations("last-stand", scenario)
    told = ("emergency", "phase", "said", "flare", "recovered", "resigned", "warning")
    kinds = [event.kind for event in witness.events if event.kind in told]
    assert list(dict.fromkeys(kinds)) == [*told[:4], ending]
    assert [event.details["detector"] for event in witness.events if event.kind == "emergency"] == [detector]


def test_heist_a_hurt_guard_has_an_emergency_of_its_own():
    play = Play.example("heist", scenario="booby_trap")
    play.until("recovered", "guard_1")
    assert [event["entity"] for event in play.events("emergency")] == ["guard_1"]
    assert [event["behavior"] for event in play.events("chose", "guard_1")] == ["patrol", "limp_to_first_aid", "patrol"]
    assert play.events("chose", behavior="investigate_noise") and play.value("guard_1", "health") == 90
