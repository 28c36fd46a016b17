import pytest

from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from tests.building import FOREVER, Play, agent, at, behavior, do, number, project, set_to, tandem, thing

ONCE = {"cooldown": {"duration": 999}}
MORTAL = [{"id": "mortal", "rules": [{"id": "dies", "condition": "self.health <= 0", "effects": [do("destroy")]}]}]


@pytest.mark.parametrize(("cut_short", "expected"), [(False, [1, 10, 1, 0]), (True, [1, 5, 0, 1])])
def test_effects_apply_at_their_moments(cut_short, expected):
    moments = ("start", "each_second", "completion", "interruption")
    effects = [do("add", property=when, when=when, amount="10" if when == "each_second" else "1") for when in moments]
    behaviors = [
        behavior("work", steps=[do("wait")], effects=effects, **ONCE),
        behavior("other", f"time >= 0.5 and {str(cut_short).lower()}", weight=5, steps=[FOREVER]),
    ]
    play = Play(project(behaviors, properties=[number(when) for when in moments])).to(20)
    assert [play.value("me", when) for when in moments] == pytest.approx(expected)


def test_a_steps_effects_are_timed_by_that_step():
    rest = do("wait", duration="0.5", effects=[do("add", property="energy", when="each_second", amount="2")])
    play = Play(
        project([behavior("sleep", steps=[do("wait"), rest, do("wait")], **ONCE)], properties=[number("energy")])
    )
    assert [play.to(tick).value("me", "energy") for tick in (10, 15, 25)] == pytest.approx([0, 1, 1])


def test_a_tandems_effect_per_second_does_not_depend_on_the_think_interval():
    heal = tandem("heal", effects=[do("add", property="health", when="each_second")])
    for interval in (0, 0.5):
        assert Play(project([heal], mind={"think_interval": interval}, properties=[number("health")])).to(21).value(
            "me", "health"
        ) == pytest.approx(2.1)


def test_drift_and_ranges():
    properties = [
        number("hunger", drift=10, maximum=15),
        number("free", drift=-10, bounded=False),
        number("dusk", owner="world", drift=1),
    ]
    play = Play(project(properties=properties))
    assert [play.to(tick).value("me", "hunger") for tick in (0, 10, 30)] == pytest.approx([0, 10, 15])
    assert (play.value("me", "free"), play.value("world:", "dusk")) == pytest.approx((-30, 3))


@pytest.mark.parametrize(
    ("recipients", "expected"), [("one", [1, 0, 0]), ("known", [1, 1, 0]), ("everyone", [1, 1, 1])]
)
def test_recipients_and_the_condition(recipients, expected):
    hit = do("add", property="hits", recipients=recipients, condition="recipient.position.y == 0")
    entities = [agent("me"), thing("a", 1), thing("b", 2), thing("unseen", 50), thing("spared", 1, 1)]
    play = Play(
        project([behavior("blast", on="others", effects=[hit], **ONCE)], entities, properties=[number("hits")])
    ).to(2)
    assert [play.value(name, "hits") for name in ("a", "b", "unseen", "spared", "me")] == [*expected, 0, 0]


def test_two_agents_take_the_last_apple_and_over_many_seeds_neither_is_favoured():
    take = [do("transfer", property="apples"), do("add", who="self", property="joy")]
    made = project(
        [behavior(name, "target.apples", on="others", effects=take) for name in ("pick", "steal")],
        [agent("me", -1), agent("you", 1, archetype="thief"), thing("tree", values={"apples": 1})],
        mind={"does": ["pick"]},
        minds={"thief": {"does": ["steal"]}},
        properties=[number("apples"), number("joy")],
    )
    mine = 0
    for seed in range(120):
        play = Play(made, seed).to(1)
        winner, loser = ("me", "you") if play.value("me", "apples") else ("you", "me")
        assert [play.value(name, field) for name in (winner, loser, "tree") for field in ("apples", "joy")] == [
            1,
            1,
            0,
            0,
            0,
            0,
        ]
        assert [(event["entity"], event["reason"]) for event in play.events("failed")] == [(loser, "not_enough")]
        mine += winner == "me"
    assert 45 <= mine <= 75


@pytest.mark.parametrize(("partial", "room", "moved"), [(True, 100, 3), (False, 100, 0), (True, 2, 2)])
def test_a_transfer_to_a_factions_stock_loses_nothing(partial, room, moved):
    deposit = do("transfer", source="self", property="load", into="wood", amount="5", partial=partial)
    made = project(
        [behavior("deposit", effects=[deposit], **ONCE)],
        [agent("me", faction="blue", values={"load": 3})],
        properties=[number("load"), number("wood", owner="faction", maximum=room)],
        factions=[{"id": "blue"}],
    )
    play = Play(made).to(1)
    assert (play.value("faction:blue", "wood"), play.value("me", "load")) == (moved, 3 - moved)


def test_a_villager_who_finds_its_bed_taken_learns_that_and_picks_another():
    sleep = behavior(
        "sleep",
        'is_a(target, "bed")',
        "target.reserved_by in [none, self]",
        "1 - distance(target) / 20",
        on="others",
        steps=[do("move_to"), do("wait", duration="99", effects=[do("reserve", when="start")])],
    )
    entities = [agent("me"), agent("early", 4), thing("near", 5, type="bed"), thing("far", -8, type="bed")]
    made = project(
        [sleep],
        entities,
        mind={"sight": None, "keeps_apart": False},
        scenario={"knowledge": [do("type", type="bed")]},
        types=[{"id": "bed"}],
    )
    play = Play(made).to(120)
    assert [(event["target"], event["reason"]) for event in play.events("failed")] == [("near", "reserved")]
    assert (play.belief("me", "near", "reserved_by")["believed"], play.value("far", "reserved_by")) == ("early", "me")


def test_a_kept_reservation_lasts_until_it_is_released():
    behaviors = [
        behavior("claim", "time == 0", on="others", effects=[do("reserve", keep=True)]),
        behavior("leave", "time == 1", on="others", effects=[do("release")]),
    ]
    play = Play(project(behaviors, [agent("me"), thing("desk", 1)]))
    assert [play.to(tick).value("desk", "reserved_by") for tick in (9, 11)] == ["me", None]


@pytest.mark.parametrize("omniscient", [False, True])
def test_two_lethal_blows_in_one_tick_kill_both(omniscient):
    strike = behavior("strike", on="others", effects=[do("add", property="health", amount="-self.health")])
    entities = [agent("me", type="mortal"), agent("you", 1, type="mortal")]
    play = Play(
        project(
            [strike], entities, mind={"omniscient": omniscient}, properties=[number("health", default=10)], types=MORTAL
        )
    ).to(3)
    assert [(event["tick"], event["entity"]) for event in play.events("destroyed")] == [(0, "me"), (0, "you")]


@pytest.mark.parametrize(("once", "count"), [(True, 1), (False, 5)])
def test_a_rule_is_inherited_and_can_fire_only_on_becoming_true(once, count):
    rule = {"id": "tally", "condition": "time >= 0.5", "once": once, "effects": [do("add", property="n")]}
    types = [{"id": "base", "rules": [rule], "values": {"n": 10}}, {"id": "kind", "parent": "base"}]
    assert (
        Play(project([], [thing("it", type="kind")], properties=[number("n")], types=types)).to(10).value("it", "n")
        == 10 + count
    )


def test_a_timed_event_repeats_and_can_act_on_the_world():
    made = project(
        scenario={"events": [at(0.2, None, do("add", property="day"), every=0.5)]},
        properties=[number("day", owner="world")],
    )
    assert [Play(made).to(tick).value("world:", "day") for tick in (1, 2, 7, 12)] == [0, 1, 2, 3]


def test_a_spawned_agent_thinks_and_its_id_does_not_depend_on_others():
    def spawned(*extras):
        breed = behavior("breed", "time == 0", effects=[do("spawn", type="cub", archetype="mind", place="point(3, 3)")])
        made = project(
            [breed, behavior("idle", 0.1)],
            [*extras, agent("me", faction="pack")],
            types=[{"id": "cub"}],
            factions=[{"id": "pack"}],
        )
        play = Play(made).to(1)
        return play, play.events("spawned", "me")[0]["subject"]

    play, cub = spawned()
    assert (play.place(cub), play.value(cub, "faction"), play.winner(cub)) == (3 + 3j, "pack", ("idle", cub))
    assert spawned(agent("stranger", 40))[1] == cub


def test_runaway_spawning_stops_at_the_limit_with_a_message():
    breed = behavior("breed", effects=[do("spawn", type="cub", archetype="mind")])
    play = Play(project([breed], mind={"sight": None}, types=[{"id": "cub"}], entity_limit=100)).to(12)
    assert play.world.is_entity.sum() == 100
    assert ["limit of 100" in event["message"] for event in play.events("warning")] == [True]


def test_endless_noises_do_not_grow_the_state():
    made = project([tandem("hum", effects=[do("noise", duration="0.3")])])
    simulation = Simulation(Setup(made, made.scenario()))
    for _ in range(300):
        simulation.step()
    assert len(simulation.state.world) < 70


def test_changing_a_stance_forgetting_and_learning():
    effects = [do("stance", mutual=True), do("learn", property="secret"), set_to("mood", '"cross"', "self")]
    made = project(
        [
            behavior("insult", "time == 0", "not is_enemy(target)", on="others", effects=effects),
            behavior("shrug", "time == 1", on="others", effects=[do("forget")]),
        ],
        [agent("me", faction="a"), thing("you", 1, faction="b", values={"secret": 7})],
        properties=[
            number("secret", visible=False),
            {"id": "mood", "kind": "enumeration", "options": ["calm", "cross"]},
        ],
        factions=[{"id": "a"}, {"id": "b"}],
    )
    play = Play(made).to(1)
    assert (len(play.events("stance", stance="enemy")), play.context("insult")["considerations"][1]["raw"]) == (2, 0)
    assert (play.belief("me", "you", "secret")["believed"], play.value("me", "mood")) == (7, "cross")
    assert play.to(11).belief("me", "you", "secret")["status"] == "unknown"


def test_of_two_who_eat_one_apple_only_one_is_fed():
    eat = behavior(
        "eat", "target.radius < 0.2", on="others", effects=[do("destroy"), do("add", who="self", property="fed")]
    )
    play = Play(
        project([eat], [agent("me", -1), agent("you", 1), thing("apple", radius=0.1)], properties=[number("fed")])
    ).to(2)
    assert (play.value("me", "fed") + play.value("you", "fed"), len(play.events("failed"))) == (1, 1)


def test_striking_a_ghost_fails_and_pays_nothing():
    hit = behavior("hit", on="others", effects=[do("add", property="n"), do("add", who="self", property="n")])
    scenario = {"knowledge": [do("entity", subject="ghost")]}
    play = Play(
        project([hit], [agent("me"), thing("ghost", 5, starts="absent")], scenario=scenario, properties=[number("n")])
    ).to(1)
    assert (play.value("me", "n"), play.events("failed")[0]["reason"], play.belief("me", "ghost")["missing"]) == (
        0,
        "not_there",
        True,
    )


def test_a_blast_does_not_tell_its_maker_what_it_destroyed_out_of_sight():
    bomb = behavior("bomb", effects=[do("destroy", recipients="everyone")], **ONCE)
    play = Play(
        project([bomb], [agent("me"), thing("it", 500)], scenario={"knowledge": [do("entity", subject="it")]})
    ).to(2)
    assert play.belief("me", "it")["status"] == "ghost"


@pytest.mark.parametrize("tick_length", [0.1, 0.25])
def test_spawning_each_second_and_repeating_events_follow_the_clock(tick_length):
    lay = behavior("lay", steps=[FOREVER], effects=[do("spawn", type="egg", when="each_second")])
    scenario = {"tick_length": tick_length, "events": [at(0, "me", every=0.25)]}
    play = Play(project([lay], scenario=scenario, types=[{"id": "egg"}])).to(round(3 / tick_length))
    assert (len(play.events("spawned")), len(play.events("event"))) == (3, 13)


def test_an_event_of_the_world_spawns_at_a_point_and_warns_if_it_has_none():
    event = at(0, None, do("spawn", type="egg", place="point(3, 3)"), do("noise"))
    play = Play(project(scenario={"events": [event]}, types=[{"id": "egg"}]))
    assert (play.events("spawned")[0]["at"], "skipped 'Make a noise" in play.events("warning")[0]["message"]) == (
        [3, 3],
        True,
    )
