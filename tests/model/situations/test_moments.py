"""A situation gives the run's own decision, and stays the same moment whatever is edited."""

import pytest

from model.formats import project_file
from model.formats.config import build_config
from model.inspection.rethinking import rethink
from model.merging.merge import merge
from model.schema import edits
from model.schema.behaviors import Consideration, Input
from model.schema.checks import structural_problems
from model.schema.paths import changed, put
from model.schema.project import Project
from model.schema.properties import NumberProperty
from model.schema.transplant import excerpt, transplant
from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from model.situations import tiles
from model.situations.capturing import capture
from model.situations.naming import added
from model.situations.scoring import Unscorable, record
from model.situations.verdicts import verdict, verdicts, verdicts_at_once
from projects import EXAMPLES, open_project
from tests.building import FOREVER, agent, behavior, do, number, project, tandem, terrain, thing

TICKS = {"squad": 16, "last-stand": 120}


def kept_along(made, ticks, every, hosts=None):
    """Situations from a run, each with the run's own record."""
    simulation = Simulation(Setup(made, made.scenario(), None, hosts))
    for tick in range(ticks):
        simulation.think()
        agents = simulation.state.world.agents.tolist()
        if tick % every == 0:
            some = (agents * 2)[tick // every % len(agents) :][:2]
            for (_agent, cycle), own in rethink(simulation, sorted(set(some))).items():
                ran = own.record()
                if ran.behaviors:
                    yield capture(simulation, ran.agent, cycle, behavior=ran.behaviors[0].behavior), ran
        simulation.act()


def assert_same_decisions(made, ticks, every, hosts=None):
    pairs = list(kept_along(made, ticks, every, hosts))
    saved = project_file.loads(project_file.dumps(changed(made, situations=[each for each, _ran in pairs])))
    assert len(pairs) > 3
    assert [record(saved, each) for each in saved.situations] == [ran for _each, ran in pairs]
    return [each.moment for each in saved.situations]


def pinned(made, tick=0, hosts=None, **demand):
    simulation = Simulation(Setup(made, made.scenario(), None, hosts))
    for _ in range(tick):
        simulation.step()
    simulation.think()
    return added(made, capture(simulation, "me", **demand))


def reading(made, formula):
    """With one more consideration on its first behavior."""
    made = edits.append(made, ("inputs",), Input(id="later", formula=formula))
    return edits.append(made, ("behaviors", 0, "considerations"), Consideration(id="later", input="later"))


def fight(**fields):
    return project(
        [
            behavior("hit", 'is_enemy(target) and is_a(target, "brute")', "self.health / 100", on="others"),
            behavior("rest", "0.3 + random() / 100", steps=[FOREVER]),
        ],
        [agent("me", 1.5, 0.5, faction="red"), thing("foe", 4.5, 0.5, faction="blue", type="brute")],
        mind={"omniscient": True},
        properties=[number("health", default=80)],
        types=[{"id": "brute"}],
        factions=[{"id": "red", "default_stance": "enemy"}, {"id": "blue"}],
        scenario={"terrain": terrain("...#.. ......")},
        **fields,
    )


@pytest.mark.parametrize("name", EXAMPLES)
def test_saved_and_opened_again_it_is_the_runs_own_decision(name):
    moments = assert_same_decisions(
        open_project(f"example:{name}")[0], TICKS.get(name, 61), 5 if name == "squad" else 20
    )
    assert any(doing.running for each in moments for doing in each.doings)
    if name == "squad":
        assert any(each.reservations for each in moments)
    if name == "last-stand":
        assert any(each.faction_emergency.phase for each in moments)


def test_with_keys_goals_delays_a_draw_and_the_fixed_cycle():
    wait = [do("wait", duration="0.3")]
    made = project(
        [
            tandem("alert", gives="alarm", cycle="fixed", cooldown={"duration": 0.7}),
            behavior(
                "plan", 0.9, mode="goal", lock='has_key("alarm")', layers=[{"children": ["a"]}, {"children": ["b"]}]
            ),
            behavior("a", steps=wait),
            behavior("b", "since_ran()", steps=wait, interruptible=False),
            behavior(
                "poke", "0.5 + random() / 2", on="others", steps=wait, cooldown={"duration": 1, "per_target": True}
            ),
        ],
        [agent("me"), thing("rock", 2, count=3)],
        mind={"omniscient": True, "think_interval": 0.25, "selection": {"pick": "draw", "fraction": 0.5}},
        keys=[{"id": "alarm", "lifetime": "timed", "duration": 0.35}],
    )
    moments = assert_same_decisions(made, 40, 1)
    assert any(each.keys for each in moments)
    assert any(each.delays for each in moments)
    assert any(doing.goal and doing.running for each in moments for doing in each.doings)


@pytest.mark.parametrize("most_characters", [4000, 0])
def test_the_map_and_host_functions_answer_as_they_did(monkeypatch, most_characters):
    monkeypatch.setattr(tiles, "MOST_CHARACTERS", most_characters)
    asked = [
        "path_length(target) / 20",
        "line_of_sight(target)",
        "explored()",
        "time_unseen(target) / 9",
        "fear(target)",
    ]
    asked += ['terrain_at(point(3.5, 0.5)) == "wall"', "distance(nearest_unexplored()) / 9"]
    made = project(
        [behavior("go", *asked, on="both", steps=[FOREVER])],
        [agent("me", 0.5, 0.5), thing("rock", 2.5, 1.5)],
        scenario={"terrain": terrain("...#.... ...#....", known=False)},
        host_functions=[{"id": "fear", "gives": "number", "parameters": [{"holds": "entity"}]}],
    )
    moments = assert_same_decisions(made, 6, 1, {"fear": lambda entity: len(entity) / 8})
    assert (moments[0].map == "answers_only") == (most_characters == 0)


def test_a_consideration_added_later_is_scored_on_the_frozen_map_and_stances():
    made = pinned(fight())
    made = put(made, ("scenarios",), ())
    made = put(made, ("factions", 0, "default_stance"), "ally")
    made = put(made, ("terrain_types", 0, "opacity"), 0.0)
    assert verdicts(made)[0].holds
    walled = verdict(reading(made, "line_of_sight(target)"), made.situations[0])
    assert (walled.holds, walled.margin) == (False, -1)
    assert "hit → foe scores 0.00, and is zeroed by “later”" in walled.reason


@pytest.mark.parametrize(
    ("formula", "named"),
    [("self.mana", "the value of “mana”"), ("fear()", "fear()"), ("time_unseen(target)", "time_unseen()")],
)
def test_what_it_was_never_told_is_said(formula, named):
    made = pinned(fight(host_functions=[{"id": "fear"}]))
    made = edits.append(made, ("properties",), NumberProperty(id="mana"))
    assert verdicts(made)[0].holds
    (found,) = verdicts(reading(made, formula))
    assert found.holds is None
    assert named in found.reason


def test_every_rename_reaches_into_it_even_its_luck():
    made = pinned(fight(), tick=2)
    before = [each.score for each in record(made, made.situations[0]).behaviors]
    for collection in ("archetypes", "behaviors", "properties", "types", "factions", "terrain_types"):
        for place, item in enumerate(getattr(made, collection)):
            made = edits.rename(made, (collection, place), f"new_{item.id}")
    (situation,) = made.situations
    assert [each.score for each in record(made, situation).behaviors] == before
    assert situation.behavior == "new_hit"
    assert situation.moment.map.legend[0].terrain_type == "new_wall"


def test_a_deleted_behavior_is_a_warning_and_stops_no_run():
    made = edits.remove(pinned(fight(), tick=2), ("behaviors", 0))
    assert verdicts(made)[0].reason == "Its behavior 'hit' has been deleted. Choose another."
    assert [each.severity for each in structural_problems(made)] == ["warning"]
    assert not isinstance(record(made, made.situations[0]), Unscorable)


def test_it_follows_a_rename_on_the_other_side_of_a_merge_and_can_be_pasted_elsewhere():
    base = fight()
    theirs = edits.rename(edits.rename(base, ("properties", 0), "life"), ("types", 0), "ogre")
    merged = merge(base, pinned(base), theirs).project
    assert merged.situations[0].moment.entity("foe").type == "ogre"
    assert verdicts(merged)[0].holds
    pasted = transplant(Project(), *excerpt(merged, [("situations", 0)]))
    assert verdicts(pasted) == verdicts(merged)


def test_the_config_leaves_it_out():
    assert build_config(pinned(fight())) == build_config(fight())


def test_after_a_change_of_numbers_verdicts_come_at_once_and_agree_with_the_scorer():
    made = pinned(fight(constants=[{"id": "rage", "value": 1}]))
    made = pinned(reading(made, "rage"), expects="should_not", behavior="rest")
    assert [each.holds for each in verdicts(made)] == [True, True]
    weak = put(made, ("behaviors", 0, "weight"), 0.2)
    quick = verdicts_at_once(weak)
    assert [each.holds for each in quick] == [False, False]
    assert [each.margin for each in quick] == [verdict(weak, each).margin for each in weak.situations]
    calm = put(made, ("constants", 0, "value"), 0.0)
    assert verdicts_at_once(calm) is None
    assert [each.holds for each in verdicts(calm)] == [False, False]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("behaviors", 0, "weight"), 3.0),
        (("behaviors", 1, "weight"), 0.1),
        (("behaviors", 3, "rank"), 1),
        (("behaviors", 3, "steps"), ()),
        (("archetypes", 0, "selection", "momentum"), 0.5),
        (("archetypes", 0, "selection", "threshold"), 2.0),
        (("archetypes", 0, "selection", "pick"), "draw"),
    ],
    ids=str,
)
def test_the_quick_verdicts_on_a_tandem_a_goal_and_its_child_are_the_scorers(path, value):
    made = project(
        [
            tandem("alert", gives="alarm"),
            behavior("plan", 0.6, mode="goal", lock='has_key("alarm")', layers=[{"children": ["child"]}]),
            behavior("child", steps=[FOREVER], cooldown={"duration": 5, "after_interruption": True}),
            behavior("rest", 0.55, steps=[FOREVER]),
        ],
        keys=[{"id": "alarm"}],
    )
    for each in made.behaviors:
        made = pinned(made, tick=2, behavior=each.id)
    assert [each.holds for each in verdicts(made)] == [True, True, True, False]
    edited = put(made, path, value)
    exact = [verdict(edited, each) for each in edited.situations]
    assert [(each.holds, each.margin) for each in verdicts_at_once(edited)] == [
        (each.holds, each.margin) for each in exact
    ]
    assert verdicts_at_once(put(made, ("behaviors", 0, "weight"), 0.0)) is None


@pytest.mark.parametrize(
    ("damage", "said"),
    [({"tiles": "5."}, "5 tiles"), ({"tiles": "12z"}, "'z' stands for nothing"), ({"heights": "6b"}, "6 heights")],
)
def test_a_damaged_map_is_named(damage, said):
    made = pinned(fight())
    path = ("situations", 0, "moment", "map")
    made = put(made, path, changed(made.situations[0].moment.map, **damage))
    assert said in verdicts(made)[0].reason
