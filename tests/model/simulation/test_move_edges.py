"""Where moves meet other moves, destruction, stationing and the senses."""

import pytest

from model.schema.templates import total_inside
from tests.building import FOREVER, Play, agent, at, behavior, do, number, terrain, thing
from tests.model.simulation.stores import ME, rule, store

BLIND = {"sight": None, "reach": 2}
SIDES = [{"id": "side"}]


def knowing(*subjects, **scenario):
    return {"knowledge": [do("entity", subject=name) for name in subjects], **scenario}


def take(lock, **fields):
    return behavior("take", on="others", lock=lock, **{"steps": [do("move_thing")], "retry_delay": 0, **fields})


def coins(play):
    world = play.world
    return sum(play.value(world.ids[slot], "amount") for slot in (world.stackable & world.exists).nonzero()[0])


def test_when_the_second_of_two_moves_is_refused_the_first_is_taken_back():
    effects = [
        do("transfer", source="self", who="target", property="size", amount="4"),
        do("move", amount="1"),
        do("move", amount="99"),
    ]
    buy = take("time == 0", steps=[], effects=effects)
    play = Play(
        store(thing("goods", 1, type="coin", amount=10), behaviors=[buy], me={**ME, "values": {"size": 10}})
    ).to(2)
    assert (play.value("goods", "amount"), play.value("me", "size"), len(play.world.ids)) == (10, 10, 3)
    assert (len(play.events("moved")), len(play.events("refused"))) == (0, 1)


@pytest.mark.parametrize("seed", range(4))
def test_a_stack_is_eaten_or_picked_up_but_not_both(seed):
    whole = "target.amount == 10 and time == 0"
    eat = behavior(
        "eat",
        on="others",
        lock=whole,
        effects=[do("destroy"), do("add", who="self", property="size", amount="target.amount")],
    )
    entities = [
        thing("pile", 1, type="coin", amount=10),
        thing("own", type="coin", inside="me"),
        agent("eater", 2, archetype="eater"),
    ]
    made = store(
        *entities, behaviors=[eat, take(whole)], mind={"reach": 2, "does": ["take"]}, minds={"eater": {"does": ["eat"]}}
    )
    play = Play(made, seed).to(2)
    assert coins(play) + play.value("eater", "size") == 11


def test_a_refusal_from_afar_teaches_nothing():
    made = store(
        thing("chest", 500, type="chest"),
        thing("gem", inside="chest"),
        behaviors=[take("time == 0")],
        me={**ME, "mover_constraint": "light"},
        rules=[rule("light", "thing.mass + sum(e.mass for e in contents(thing)) < 5")],
        properties=[number("mass", default=9, visible=False)],
        scenario=knowing("chest"),
    )
    play = Play(made).to(2)
    assert play.events("refused") and play.events("missed") == []
    assert [play.belief("me", *fact)["status"] for fact in (("chest", "mass"), ("gem",))] == ["unknown", "unknown"]


@pytest.mark.parametrize(("holder", "mind"), [({"domain": "inventory"}, BLIND), ({"type": "chest"}, {"reach": 2})])
def test_an_agent_learns_that_a_thing_has_been_put_away(holder, mind):
    scenario = knowing("hat", "you", events=[at(0, "you", do("move"), target="hat")])
    entities = thing("hat", 1.8, values={"size": 1}), thing("you", 1.8, **holder)
    made = store(
        *entities, behaviors=[take("can_move(target, self) and target.size == 1")], mind=mind, scenario=scenario
    )
    assert len(Play(made).to(20).events("refused")) == 1


def test_an_agent_misses_a_ghost_whichever_check_fails_first():
    made = store(
        thing("rock", 1, starts="absent"),
        behaviors=[take("can_move(target, self)")],
        mind=BLIND,
        me={**ME, "mover_constraint": "light"},
        rules=[rule("light", "thing.mass <= 20")],
        scenario=knowing("rock"),
    )
    play = Play(made).to(20)
    assert (len(play.events("refused")), len(play.events("missed"))) == (1, 1)


def test_an_agent_learns_of_weight_that_lies_deep_inside():
    load = "best(1 for e in contents(self))"
    stow = take(
        f"can_move({load}, target) and target.size == 1", steps=[do("move_thing", thing=load, destination="target")]
    )
    crate = thing("crate", 1, type="box", destination_constraint="light", values={"size": 1})
    inside = thing("chest", type="chest", inside="crate"), thing("gold", inside="chest", values={"mass": 60})
    made = store(
        thing("load", inside="me"),
        crate,
        *inside,
        behaviors=[stow],
        rules=[rule("light", total_inside("mass") + " <= 50")],
    )
    assert len(Play(made).to(20).events("refused")) == 1


def test_what_is_stationed_neither_moves_things_nor_gathers_stacks():
    me = {**ME, "faction": "side", "starts": "stationed"}
    play = Play(
        store(thing("rock", 1), behaviors=[take("time == 0")], factions=SIDES, me=me, scenario=knowing("rock"))
    ).to(2)
    assert play.events("refused")[0]["message"] == "The mover is not on the map."
    stacks = (
        thing("away", 1, type="coin", faction="side", starts="stationed"),
        thing("own", type="coin", faction="side", inside="me"),
    )
    drop = at(0.1, "own", do("move", destination="point(1, 0)"))
    assert Play(store(*stacks, factions=SIDES, scenario={"events": [drop]})).to(3).exists("own")


def test_an_agent_that_is_shut_in_sees_no_ground_and_no_flare_and_cannot_return_to_base():
    scenario = {"terrain": terrain("...... " * 6, known=False), "events": [at(0.1, "rock", do("flare"))]}
    home = behavior("home", steps=[do("return_to_base")])
    me = {**ME, "inside": "chest", "faction": "side"}
    play = Play(
        store(
            thing("chest", 0.1, type="chest"),
            thing("rock", 4, 2),
            behaviors=[home],
            me=me,
            factions=SIDES,
            scenario=scenario,
        )
    ).to(3)
    assert len(play.tiles_known("me")) == 1 and play.events("debriefed") == []
    assert [each["subject"] for each in play.of()["beliefs"] if each["field"] == "position" and each["believed"]] == [
        "chest"
    ]


def test_opening_a_chest_far_away_tells_an_agent_nothing():
    def missed(*later):
        scenario = knowing("gem", events=[at(0.2, "chest", do("move", destination="point(500, 0)")), *later])
        return (
            Play(store(thing("chest", 0.5, type="chest"), thing("gem", inside="chest"), scenario=scenario))
            .to(30)
            .events("missed")
        )

    assert missed() == missed(at(2, "chest", do("open_or_close"))) != []


@pytest.mark.parametrize(
    ("obstacle", "options"),
    [
        (
            [thing("zone", 5, 0.5, type="zone", radius=4, destination_constraint="no")],
            {"types": [{"id": "zone", "form": "zone"}], "rules": [rule("no", "false")]},
        ),
        ([], {"scenario": {"terrain": terrain(".#..")}}),
    ],
)
def test_an_agent_cannot_put_itself_into_a_wall_or_a_barred_zone(obstacle, options):
    hop = behavior("hop", steps=[do("move_thing", thing="self", destination="point(1.5, 0.5)"), FOREVER])
    play = Play(store(*obstacle, behaviors=[hop], me={**ME, "position": (0.5, 0.5)}, **options)).to(3)
    assert play.events("refused") and play.place() == 0.5 + 0.5j


def test_splitting_stops_at_the_spawn_limit():
    scatter = at(0.1, "pile", do("move", destination="point(time * 20, 5)", amount="1"), every=0.1)
    play = Play(store(thing("pile", type="coin", amount=99), entity_limit=10, scenario={"events": [scatter]})).to(20)
    assert (play.world.is_entity.sum(), coins(play)) == (10, 99)
