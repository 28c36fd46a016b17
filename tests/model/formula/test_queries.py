from itertools import product

import pytest

from model.formula import tree as t
from model.formula.check import check
from model.formula.queries import MEASURES, Query, as_query, queries_in
from model.schema.language import scope_of, vocabulary_of
from model.schema.specs import parts, specs_of
from model.wording.plain_words import PlainWords
from model.wording.query_menus import QueryMenus
from projects import open_project
from tests.building import Play, agent, behavior, number, project, thing

NEAR = {"side": "enemies", "within": "8"}


def field(*behaviors, **scenario):
    """I face right and see 90°. One enemy is behind me, and I have been told of it."""
    return project(
        behaviors,
        entities=[
            agent("me", faction="red", values={"health": 100}),
            thing("friend", 2, faction="red", values={"health": 60}),
            thing("near", 3, faction="blue", values={"health": 50}),
            thing("weak", 7, faction="blue", type="wolf", values={"health": 10}),
            thing("behind", -5, faction="blue", values={"health": 30}),
            thing("far", 9, faction="blue", values={"health": 90}),
        ],
        mind={"sight": {"field_of_view": 90}},
        factions=[{"id": "red", "default_stance": "enemy"}, {"id": "blue", "name": "Blue team"}],
        types=[{"id": "wolf", "name": "Wolf"}],
        properties=[number("health")],
        scenario={"knowledge": [{"kind": "entity", "subject": "behind"}], **scenario},
    )


CASES = [
    (Query(side="enemies", within="8", in_view=True), "the number of enemies in view within 8 m", 2),
    (Query(side="enemies", within="6"), "the number of enemies within 6 m", 2),
    (Query(side="allies", with_self=True), "the number of allies (counting me)", 2),
    (Query(faction="blue", type="wolf"), "the number of members of Blue team of type Wolf", 1),
    (Query(within="2", origin="point(8, 0)"), "the number of known things within 2 m of (8, 0)", 2),
    (
        Query(side="enemies", condition="e.health < 20 or e.health > 80"),
        "the number of enemies (where its health is below 20 or its health is above 80)",
        2,
    ),
    (Query(side="allies", condition="not e.missing"), "the number of allies (where it is not missing)", 1),
    (Query("any", type="wolf"), "there are things of type Wolf", 1),
    (Query("none", side="ours", within="1"), "there are no members of my faction within 1 m", 1),
    (Query("nearest_distance", **NEAR), "the distance to the nearest enemy within 8 m", 3),
    (Query("total", "e.health", **NEAR), "the total health of enemies within 8 m", 90),
    (Query("average", "e.health", **NEAR), "the average health of enemies within 8 m", 30),
    (Query("lowest", "e.health", **NEAR), "the lowest health of enemies within 8 m", 10),
    (Query("highest", "distance(e)", **NEAR), "the highest distance of enemies within 8 m", 7),
    (Query("nearest", **NEAR), "the nearest enemy within 8 m", 3),
    (Query("nearest", type="wolf", origin="self.home"), "the nearest Wolf to my home", 7),
    (Query("farthest", side="enemies"), "the farthest enemy", 9),
    (Query("weakest", "e.health", **NEAR), "the enemy with the least health within 8 m", 7),
    (Query("strongest", "e.health", **NEAR), "the enemy with the most health within 8 m", 3),
    (Query("middle", side="enemies", in_view=True), "the middle of enemies in view", 19 / 3),
]


@pytest.mark.parametrize(("query", "words", "value"), CASES)
def test_a_query_reads_in_words_and_gives_what_they_say(query, words, value):
    is_place = MEASURES[query.measure].gives in (t.ENTITY, t.POINT)
    made = field(behavior("look", f"distance({query.text()})" if is_place else query.text()))
    assert PlainWords(made).formula(query.text()) == words
    assert Play(made).context("look")["considerations"][0]["raw"] == pytest.approx(value)


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("Rallied", "it is rallied", "it is not rallied"),
        ("Is awake", "it is awake", "it is not awake"),
        ("Has a key", "it has a key", "it does not have a key"),
        ("Can swim", "it can swim", "it cannot swim"),
    ],
)
def test_a_yes_or_no_property_of_a_member_reads_as_a_statement(name, yes, no):
    words = PlainWords(project([], properties=[{"kind": "boolean", "id": "flag", "name": name}]))
    assert words.formula(Query(side="allies", condition="e.flag").text()) == f"the number of allies (where {yes})"
    assert words.formula(Query(side="allies", condition="not e.flag").text()) == f"the number of allies (where {no})"


def test_every_choice_of_the_menus_is_a_sound_formula_that_opens_as_it_was_left():
    menus = QueryMenus(field(), t.Scope())
    assert list(menus.measures()) == list(MEASURES)
    for measure, (side, faction), origin in product(MEASURES, menus.sides(), menus.origins()):
        query = Query(
            measure=measure,
            value="e.health" if MEASURES[measure].takes_value else "",
            side=side,
            faction=faction,
            type="wolf" if side else "",
            within="2.5",
            origin=origin,
            in_view=not side,
            condition="not e.missing and (e.health < 3 or e.closed)",
            with_self=bool(faction),
        )
        assert (menus.fault_in(query.text()), as_query(query.text())) == ("", query)


@pytest.mark.parametrize(
    "typed",
    [
        "count(x for x in known where in_view(x) && (distance(x, target)<=4 and is_ally(x)))",
        "count(e for e in known where is_enemy(e) and is_ally(e) and distance(e) <= 9 and distance(e) <= 4)",
        "count(e for e in known where is_enemy(e) or e.health < 70)",
        "count(e for e in known where distance(e) < 3)",
        "count(e for e in known where distance(e) <= e.health / 10)",
        "count(e for e in known where is_enemy(e, self))",
        "count(e for e in known where is_ally(e) and (if e.health > 50 then true else false))",
        "any(e.health < 20 or e.closed for e in known where is_ally(e))",
        "distance(best(-distance(e) for e in known where distance(point(9, 0), e) <= 3))",
        "distance(best(-(e.health + distance(e) * 9) for e in known))",
        "distance(best(-e.health + distance(e) * 20 for e in known))",
    ],
)
def test_a_typed_query_means_the_same_after_passing_through_the_menus(typed):
    (found,) = queries_in(typed)
    made = field(behavior("look", typed, found.replaced_in(typed, found.query.text())))
    before, after = (each["raw"] for each in Play(made).context("look")["considerations"])
    assert before == after


def test_what_no_menu_can_say_is_no_query():
    typed = ["count(e.closed for e in known)", "best(1 for e in known)", "count(f for f in factions)", "count(", ""]
    assert [queries_in(text) for text in typed] == [[]] * len(typed)


def test_a_query_within_a_formula_is_replaced_alone():
    text = "any(is_enemy(e) for e in known) == self.closed"
    changed = queries_in(text)[0].replaced_in(text, Query("none").text())
    assert changed == "(count(e for e in known) == 0) == self.closed"
    assert check(changed, vocabulary_of(field()), t.Scope()).errors == ()


def test_the_menus_offer_only_what_the_place_can_use():
    made = field(outcomes=[{"id": "open"}, {"id": "mine", "agent": "me"}])
    of_the_world, mine = (
        QueryMenus.at(made, ("scenarios", 0, "outcomes", place, "condition"), t.Scope(t.BOOLEAN)) for place in (0, 1)
    )
    assert list(mine.measures()) == ["any", "none"]
    assert list(mine.origins().values()) == ["me", "my home", "a point on the map"]
    assert list(of_the_world.origins().values()) == ["a point on the map"]
    assert list(of_the_world.sides().values()) == ["anyone or anything", "members of red", "members of Blue team"]
    assert QueryMenus(made, t.Scope(t.NUMBER, parameters=(("e", t.NUMBER),))).first().member == "e1"
    assert QueryMenus(made, t.Scope(t.ROUTE)).measures() == {}


def test_every_kind_of_formula_field_starts_with_a_sound_query_if_any_fits():
    offered = set()
    for name in ("last-stand", "warehouse", "heist"):
        made = open_project(f"example:{name}")[0]
        fields = {
            (path[:1], type(part), spec.name): (path, part, spec)
            for path, part in parts(made)
            for spec in specs_of(type(part)).values()
            if spec.hint.formula
        }
        for path, part, spec in fields.values():
            menus = QueryMenus.at(made, (*path, spec.name), scope_of(vocabulary_of(made), path, part, spec))
            if menus.measures():
                assert menus.fault_in(menus.first().text()) == ""
                offered.add(path[0])
    assert offered >= {"inputs", "behaviors", "detectors", "handlers", "constraints", "types", "scenarios"}
