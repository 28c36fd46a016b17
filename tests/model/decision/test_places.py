"""Behaviors that are aimed at places."""

import pytest

from model.checking.problems import find_problems
from model.experiments.expectations import ExpectationPlan
from model.experiments.playing import carry_out
from model.formats.config import build_config
from model.inspection.explain import explain
from model.places import point_named
from model.schema.places import MANY_PLACES, Places
from model.wording.phrases import ABOUT_A_PLACE
from tests.building import FOREVER, Play, agent, at, behavior, do, number, project, terrain, thing

SIDES = [{"id": "red", "default_stance": "enemy"}, {"id": "blue", "default_stance": "enemy"}]
YARD = terrain("......... ......... ....#.... ......... .........")
GO = [do("move_to"), FOREVER]
HIDDEN = ABOUT_A_PLACE["hidden"].formula


def go(*responses, steps=GO, places=None, **fields):
    return behavior("go", *responses, steps=steps, places={"radius": 3, **(places or {})}, **fields)


def yard(behaviors, *others, me=(2.5, 0.5), scenario=None, **fields):
    """The foe stands east of a pillar."""
    entities = [agent("me", *me, faction="red"), thing("foe", 7.5, 2.5, faction="blue", heading=180), *others]
    return project(behaviors, entities, scenario={"terrain": YARD, **(scenario or {})}, factions=SIDES, **fields)


def points(play, name="me"):
    return [point_named(each["target"]) for each in play.of(name)["contexts"]]


def why_not(play, target, name="me"):
    return " ".join(explain(play.history, name, "go", target)["why_not"])


def messages(made):
    return [problem.message for problem in find_problems(made) if not problem.message.startswith("Unused")]


def test_a_grid_is_fixed_in_the_world_and_has_only_places_to_stand_on():
    found = points(Play(yard([go(places={"radius": 1.6})], me=(3.3, 1.2))))
    tiles = [complex(x + 0.5, y + 0.5) for x in range(9) for y in range(5) if (x, y) != (4, 2)]
    assert set(found) == {tile for tile in tiles if abs(tile - (3.3 + 1.2j)) <= 1.6}
    assert found == sorted(found, key=lambda point: abs(point - (3.3 + 1.2j)))


def test_places_are_those_that_the_agent_believes_in():
    made = yard([go()], me=(3.5, 2.5), scenario={"terrain": {**YARD, "known": False}}, mind={"sight": None})
    assert 4.5 + 2.5j in points(Play(made))


def test_rings_lie_around_any_point_and_leave_the_middle_free():
    rings = {"pattern": "rings", "around": "point(20.5, 20.5)", "inner": 2, "radius": 6, "rings": 2, "spacing": 2}
    distances = [abs(point - (20.5 + 20.5j)) for point in points(Play(project([go(places=rings)])))]
    assert sum(abs(each - 4) < 0.71 for each in distances) == 13
    assert sum(abs(each - 6) < 0.71 for each in distances) == len(distances) - 13 == 19


def test_with_an_unknown_middle_there_are_no_places():
    play = Play(project([go(places={"around": "best(1 for e in known)"})]))
    assert play.of()["no_known_target"] == ["go"]
    assert "does not know their middle" in why_not(play, None)


def test_an_agent_walks_all_the_way_into_cover_and_the_trace_names_the_place():
    play = Play(yard([go(HIDDEN)])).to(40)
    assert [event["target"] for event in play.events("chose")] == ["@1.5,1.5"]
    assert play.place() == pytest.approx(1.5 + 1.5j)
    assert play.of()["winner"]["target_name"] == "(1.5, 1.5)"


def test_it_does_not_dither_on_its_way_though_the_area_moves_and_scores_waver():
    # Each step brings better places into the area, and luck would favour another on nearly every tick.
    wavering = go("0.5 + target.position.x / 200", "0.9 + random() / 10", steps=[do("move_to")], places={"inner": 2})
    play = Play(project([wavering]))
    first = point_named(play.winner()[1])
    while abs(play.place() - first) > 1e-3:
        assert point_named(play.winner()[1]) == first
        play.history.advance()
    assert play.history.tick > 5


def test_a_cooldown_for_each_target_knows_a_place_again():
    play = Play(project([go(steps=[], cooldown={"duration": 5, "per_target": True})], [agent("me"), agent("you")]))
    chosen = [event["target"] for event in play.to(6).events("chose", "me") if event["tick"] < 6]
    assert len(chosen) == len(set(chosen)) > 2
    assert "cooling down" in play.context("go", chosen[0])["blocked_by"]


def test_teammates_who_want_one_place_end_up_apart():
    mates = [agent(name, 2.5, 4.5, faction="red") for name in ("second", "third")]
    play = Play(yard([go("1 - distance(target, point(1.5, 2.5)) / 9", places={"reserve": 1.5})], *mates)).to(5)
    first, second, third = (point_named(play.winner(name)[1]) for name in ("me", "second", "third"))
    assert first == 1.5 + 2.5j
    assert min(abs(first - second), abs(first - third), abs(second - third)) >= 1.5
    assert play.events("failed", "second")[0]["reason"] == "reserved"
    assert "A teammate has reserved" in why_not(play, "1.5,2.5", "third")


@pytest.mark.parametrize(("faction", "reserve"), [("blue", 1.0), ("red", None)])
def test_a_place_is_shared_with_an_enemy_or_where_nothing_is_reserved(faction, reserve):
    wanting = go("1 - distance(target, point(1.5, 2.5)) / 9", places={"reserve": reserve})
    play = Play(yard([wanting], agent("other", 2.5, 4.5, faction=faction))).to(5)
    assert play.winner("me") == play.winner("other") == ("go", "@1.5,2.5")


def test_why_not_takes_any_point():
    play = Play(yard([go(HIDDEN, "1 - distance(target) / 9")]))
    assert "on (2.5, 0.5) scored 0.000. It is zeroed by" in why_not(play, "(2.4, 0.7)")
    assert "It was beaten by" in why_not(play, "1.5,2.5")
    assert "It wins if" in why_not(play, "1.5,2.5")
    assert "(4.5, 2.5) is not among the places" in why_not(play, "4.5,2.5")
    assert "not at entities" in why_not(play, "foe")


@pytest.mark.parametrize(("place", "holds"), [((1.6, 1.5), True), ((2.5, 0.5), False)])
def test_an_expectation_can_name_a_place(place, holds):
    expected = {"id": "hides", "kind": "chooses", "agent": "me", "behavior": "go", "place": place}
    plan = ExpectationPlan(yard([go(HIDDEN)], scenario={"expectations": [expected]}))
    (result,) = plan.results(dict(enumerate(map(carry_out, plan.tasks))))
    assert result.passed == holds


@pytest.mark.parametrize(
    ("name", "target", "value"),
    [
        ("hidden", "@3.5,2.5", 1),
        ("hidden", "@3.5,0.5", 0),
        ("exposure", "@3.5,0.5", 1),
        ("shot", "@3.5,2.5", 0),
        ("any_shot", "@3.5,0.5", 1),
        ("enemy_distance", "@3.5,2.5", 4),
        ("ally_distance", "@3.5,0.5", 3),
        ("flank", "@5.5,0.5", 45),
        ("height", "@0.5,0.5", 0),
        ("crowding", "@1.5,0.5", 1),
        ("crowding", "@4.5,0.5", 0),
        ("route", "@4.5,0.5", 2),
        ("unseen", "@3.5,0.5", 0),
    ],
)
def test_a_ready_input(name, target, value):
    play = Play(yard([go(ABOUT_A_PLACE[name].formula)], thing("mate", 0.5, 0.5, faction="red")))
    assert play.context("go", target)["considerations"][0]["raw"] == pytest.approx(value)


@pytest.mark.parametrize("scenario", [{}, {"terrain": YARD}], ids=["plain", "map"])
def test_time_unseen_counts_from_when_the_agent_turned_away(scenario):
    turning = [do("wait", duration="0.5"), do("face", place="point(4.5, 9)"), FOREVER]
    behaviors = [behavior("turn", steps=turning), go("time_unseen(target)", enabled=False, places={"radius": 4})]
    play = Play(project(behaviors, [agent("me", 4.5, 0.5)], {"sight": {"field_of_view": 60}}, scenario=scenario)).to(20)
    ahead, behind, beside = (play.context("go", each) for each in ("@7.5,0.5", "@1.5,0.5", "@5.5,3.5"))
    assert [each["considerations"][0]["raw"] for each in (ahead, behind, beside)] == [1.5, 1e6, 0]


def test_what_takes_a_place_for_an_entity_is_an_error_that_says_so():
    effects = [do("add", property="health"), do("reserve")]
    found = messages(project([go("target.health", effects=effects)], properties=[number("health")]))
    assert "“go_0” cannot be asked of a place. The target is a place here, which has no 'health'." in found
    assert any("The target is a place here, but an entity" in each for each in found)
    assert any("the setting “Reserves”" in each for each in found)


@pytest.mark.parametrize(("radius", "severity"), [(20, "warning"), (50, "error")])
def test_problems_says_what_to_reduce_and_the_advice_works(radius, severity):
    (problem,) = (each for each in find_problems(project([go(places={"radius": radius})])) if "places" in each.path)
    assert problem.severity == severity
    smaller, wider = (float(word) for word in problem.message.split("Reduce")[1].split() if word[0].isdigit())
    assert 0.8 * MANY_PLACES < Places(radius=smaller).count() <= MANY_PLACES
    assert 0.8 * MANY_PLACES < Places(radius=radius, spacing=wider).count() <= MANY_PLACES


def test_a_behavior_can_be_aimed_at_places_and_away_again_while_it_runs():
    play = Play(yard([behavior("go", steps=GO)])).to(2)
    for made, target in ((yard([go(HIDDEN)]), "@1.5,1.5"), (yard([behavior("go", steps=GO)]), "me")):
        play.history.revise(made)
        assert play.to(play.history.tick + 2).winner() == ("go", target)


def test_places_outlast_the_reclaiming_of_slots():
    noise = at(0, "me", do("noise", duration="0.2"))
    assert Play(yard([go(HIDDEN)], scenario={"events": [noise]})).to(55).winner() == ("go", "@1.5,1.5")


def test_a_config_with_places_is_of_format_2_and_asks_for_them():
    config = build_config(project([go()]))
    assert (config["format"], config["game_supplies"]["queries"]) == (2, ["candidate_places"])
