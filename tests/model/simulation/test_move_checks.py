"""Which check refuses a move, as the tester and the move itself both say."""

import numpy as np
import pytest

from model.checking.problems import find_problems
from model.inspection.move_trial import try_move
from model.records.questions import MoveTrial
from model.schema.constraints import CONSTRAINT_FIELDS
from model.schema.paths import put
from model.schema.templates import CONDITION_TEMPLATES, add_template
from model.simulation.acting.moving import attempt, one_move
from model.simulation.digest import state_digest
from tests.building import Play, terrain, thing
from tests.model.simulation.stores import ME, rule, store


def refusal(made, what, where, way="actor", amount=None):
    """What the tester says, after checking that the move itself agrees and that a refusal changes nothing."""
    simulation = Play(made).history.now
    said = try_move(simulation, MoveTrial("me", what, where, amount, way)).refusal
    world = simulation.state.world
    before = world.values.copy()
    slot = world.ids.index
    move = one_move(
        way,
        slot("me"),
        slot(what),
        where if isinstance(where, complex) else slot(where),
        np.nan if amount is None else amount,
    )
    with np.errstate(all="ignore"):
        refused = attempt(simulation.tick, move, slot("me"))
    assert (refused and (refused.test.check, refused.test.message)) == said
    assert not said or np.array_equal(world.values, before, equal_nan=True)
    return said


def check_that_refuses(*arguments, **options):
    return (refusal(*arguments, **options) or [None])[0]


def test_dropping_needs_reach():
    made = store(thing("key", inside="me"))
    assert [check_that_refuses(made, "key", point) for point in (1 + 1j, 100 + 100j)] == [None, "reach_destination"]


def test_reach_is_edge_to_edge_and_not_through_walls():
    assert [check_that_refuses(store(thing("log", 5, radius=size)), "log", "me") for size in (3, 2.9)] == [
        None,
        "reach_thing",
    ]
    assert (
        check_that_refuses(store(thing("vat", 5, type="box", radius=3), thing("pin", inside="vat")), "pin", "me")
        is None
    )
    walled = store(thing("log", 2.1, 0.5), me={**ME, "position": (0.5, 0.5)}, scenario={"terrain": terrain(".#.")})
    assert refusal(walled, "log", "me") == ("reach_thing", "The thing is behind a wall.")


def test_a_mass_limit_refuses_with_the_authors_message():
    made = store(
        thing("anvil", 1, values={"mass": 30}),
        rules=[rule("limit", "thing.mass <= 20", "Oof!")],
        me={**ME, "mover_constraint": "limit"},
    )
    assert refusal(made, "anvil", "me") == ("mover", "Oof!")


@pytest.mark.parametrize(
    ("field", "holder", "refused_ways"),
    [
        ("mover_constraint", "me", ["actor"]),
        ("move_constraint", "it", ["actor", "simulation"]),
        ("contain_constraint", "source", ["actor", "simulation"]),
        ("destination_constraint", "goal", ["actor", "simulation", "into"]),
    ],
)
def test_each_constraint_refuses_the_ways_that_it_applies_to(field, holder, refused_ways):
    entities = [ME, thing("source", 1, type="box"), thing("goal", -1, type="box"), thing("it", inside="source")]
    me, *others = ({**each, field: "never"} if each["id"] == holder else each for each in entities)
    made = store(*others, me=me, rules=[rule("never", "false")])
    checks = {way: check_that_refuses(made, "it", "goal", way) for way in ("actor", "simulation", "into", "forced")}
    assert checks == {way: field.removesuffix("_constraint") if way in refused_ways else None for way in checks}


def test_a_boulder_into_a_small_sack():
    made = store(
        thing("boulder", 1, values={"size": 9}),
        thing("sack", 1, type="box", destination_constraint="small"),
        rules=[rule("small", "thing.size < 2")],
    )
    assert [check_that_refuses(made, "boulder", "sack", way) for way in ("actor", "simulation", "forced")] == [
        "destination",
        "destination",
        None,
    ]


def test_the_nearest_constraint_overrides_and_conditions_on_the_mover_need_one():
    types = [
        {"id": "heavy", "move_constraint": "strong"},
        {"id": "rock", "parent": "heavy"},
        {"id": "foam", "parent": "heavy", "move_constraint": "free"},
    ]
    things = [
        thing("rock", 1, type="rock"),
        thing("foam", 1, type="foam"),
        thing("prop", 1, type="rock", move_constraint="free"),
    ]
    made = store(*things, types=types, rules=[rule("strong", "mover.mass > 5"), {"id": "free"}])
    assert [check_that_refuses(made, name, "me") for name in ("rock", "foam", "prop")] == ["move", None, None]
    assert check_that_refuses(made, "rock", "me", "simulation") is None


def test_every_domain_between_must_let_the_mover_through():
    made = store(
        thing("chest", 1, type="chest"),
        thing("pouch", type="box", inside="chest"),
        thing("gem", inside="pouch"),
        thing("friend", 1, domain="inventory"),
        thing("hat", inside="friend"),
        thing("gift", inside="me"),
    )
    moves = [("gem", "me"), ("gift", "chest"), ("hat", "me"), ("gift", "friend")]
    assert [check_that_refuses(made, *move) for move in moves] == [
        "reach_thing",
        "reach_destination",
        "reach_thing",
        None,
    ]
    shut_in = store(
        thing("chest", type="chest"), thing("inner", inside="chest"), thing("outer", 1), me={**ME, "inside": "chest"}
    )
    assert [check_that_refuses(shut_in, name, "me") for name in ("inner", "outer")] == [None, "reach_thing"]


@pytest.mark.parametrize(
    ("what", "where", "amount"),
    [
        ("bag", "pouch", None),
        ("bag", "bag", None),
        ("bag", "coins", None),
        ("coins", "bag", 11),
        ("coins", "bag", 0),
        ("coins", "bag", 1.5),
    ],
)
def test_even_a_forced_move_must_keep_the_structure(what, where, amount):
    made = store(
        thing("bag", type="box"), thing("pouch", type="box", inside="bag"), thing("coins", type="coin", amount=10)
    )
    assert check_that_refuses(made, what, where, "forced", amount) == "structure"


def test_shifting_a_thing_inside_a_full_container_is_allowed():
    made = store(
        thing("crate", 1, type="box", destination_constraint="one"),
        thing("in", inside="crate"),
        thing("out", 1),
        rules=[rule("one", "count(e for e in contents(destination)) < 1")],
    )
    assert [check_that_refuses(made, name, "crate") for name in ("in", "out")] == [None, "destination"]


def test_the_tester_shows_every_check_with_its_values_and_leaves_no_trace():
    made = store(
        thing("anvil", 9, values={"mass": 30}, move_constraint="limit"), rules=[rule("limit", "thing.mass <= 20")]
    )
    simulation = Play(made).history.now
    before = state_digest(simulation.state)
    result = try_move(simulation, MoveTrial("me", "anvil", "me"))
    assert result.chain == "me → the open world → me → anvil"
    assert [each.status for each in result.checks] == [
        "passed",
        "failed",
        "failed",
        "passed",
        "passed",
        "passed",
        "passed",
    ]
    assert (result.checks[1].lines[0].values, result.checks[2].lines[0].values) == (
        "gap = 8.6; reach = 2",
        "the thing's mass [30] <= 20",
    )
    assert [each.status for each in try_move(simulation, MoveTrial(None, "anvil", "me", way="forced")).checks] == [
        "skipped"
    ] * 6 + ["passed"]
    assert state_digest(simulation.state) == before


@pytest.mark.parametrize("template", CONDITION_TEMPLATES, ids=lambda template: template.title)
def test_each_template_refuses_what_it_should_and_no_more(template):
    def verdict(good):
        extras = (
            [thing("tool", type="coin", inside="me")]
            if good
            else [thing("junk", count=3, inside="box", values={"mass": 1})]
        )
        made = store(
            thing("box", 1, type="box", destination_constraint="c"),
            thing("it", 1 if good else -1, type="coin" if good else None),
            *extras,
            rules=[{"id": "c"}],
        )
        made = add_template(made, ("constraints", 0, "conditions"), template)
        values = {"mass": 60, "size": 9, **({"rooted": True} if "rooted" in template.condition else {})}
        return refusal(made if good else put(made, ("scenarios", 0, "entities", 2, "values"), values), "it", "box")

    refused = ("destination", template.message)
    assert (verdict(False), verdict(True)) == (refused, refused if template.condition == "false" else None)


@pytest.mark.parametrize(
    ("entities", "words"),
    [
        ([thing("rock"), thing("it", inside="rock")], "cannot hold anything"),
        ([thing("a", type="box", inside="b"), thing("b", type="box", inside="a")], "inside itself"),
        ([thing("rock", amount=3)], "Only a stack"),
        ([thing("rock", **{CONSTRAINT_FIELDS[0]: "nope"})], "no constraint 'nope'"),
    ],
)
def test_an_impossible_start_is_an_error(entities, words):
    assert words in find_problems(store(*entities))[0].message
