"""Each slip is reported, its fix mends it, and the run then does what was meant."""

import pytest

from model.checking.problems import find_problems
from model.checking.slips import slips
from model.formats.project_file import load
from model.schema.paths import put
from model.schema.references import references
from tests.building import DATA, Play, agent, behavior, do, number, project, thing

SIDES = [{"id": "red", "name": "Red"}, {"id": "blue", "name": "Blue"}]
AT_WAR = [{**side, "default_stance": "enemy"} for side in SIDES]
DUEL = [agent("me", faction="red"), agent("foe", 3, faction="blue")]
HEALTH = {**number("health", default=100), "name": "Health"}
DIES = {"id": "dies", "condition": "self.health <= 0", "effects": [do("destroy")]}


def chase(*responses, **fields):
    return behavior("chase", *responses, **{"on": "others", "steps": [do("move_to")], **fields})


def hit(*responses, taking="health"):
    return behavior("hit", *responses, on="others", effects=[do("add", property=taking, amount="-50")])


def scene(behaviors, entities=DUEL, **fields):
    return project(behaviors, entities, **{"factions": AT_WAR, "terrain_types": [], **fields})


def fixable(made):
    return [problem for problem in find_problems(made) if problem.fixes]


def mended(made, words, title):
    (problem,) = fixable(made)
    assert words in problem.message and problem.fixes[0].title == title
    fixed = problem.fixes[0].apply(made)
    assert [each for each in find_problems(fixed) if each.fixes or each.severity == "error"] == []
    return fixed


def chooses(made, name="chase"):
    return bool(Play(made).to(15).events("chose", "me", behavior=name))


MEDKIT = {"types": [{"id": "medkit", "name": "Medkit"}]}
NOISY = {"events": [{"id": "bang", "effects": [do("noise", place="point(2, 0)")]}]}
NEVER_CHOSEN = {
    "so no agent considers it": (
        scene(
            [chase()],
            mind={"does": []},
            scenario={"expectations": [{"id": "x", "kind": "happens", "behavior": "chase"}]},
        ),
        "Add it to the set “mind”",
    ),
    "No archetype or phase": (put(scene([chase()]), ("archetypes", 0, "sets"), ()), "Give it to “mind”"),
    "is in no behavior set": (
        put(put(scene([chase()]), ("archetypes", 0, "sets"), ()), ("behavior_sets",), ()),
        "Put it in a new set for “mind”",
    ),
    "toward “Blue” is neutral": (scene([chase("is_enemy(target)")], factions=SIDES), "Make “Red” and “Blue” enemies"),
    "on no side": (scene([chase(lock="is_enemy(target)")], [DUEL[0], agent("foe", 3)]), "Put it on the side “Blue”"),
    "aimed only at the agent": (scene([chase("is_enemy(target)", on="self")]), "Aim it at others"),
    "cannot see": (scene([chase()], mind={"sight": None}), "Let “mind” see"),
    "cannot hear": (scene([chase('is_a(target, "noise")')], mind={"hearing": None}, scenario=NOISY), "Let “mind” hear"),
    "nothing ever makes one": (scene([chase('is_a(target, "noise")')]), "Make a noise after 1 s in “test”"),
    "no scenario has one": (scene([chase('is_a(target, "medkit")')], **MEDKIT), "Place one in “test”"),
    "is 18 m away": (
        scene(
            [chase("is_enemy(target)")], [*DUEL[:1], agent("pal", -1, faction="red"), thing("foe", 18, faction="blue")]
        ),
        "Let “mind” see 19 m",
    ),
}


@pytest.mark.parametrize("words", NEVER_CHOSEN)
def test_a_behavior_that_is_never_chosen_is_chosen_after_one_fix(words):
    made, title = NEVER_CHOSEN[words]
    assert not chooses(made)
    assert chooses(mended(made, words, title))


def test_agents_on_no_side_in_a_project_with_no_factions_become_enemies():
    made = scene([chase("is_enemy(target)")], [agent("me"), agent("foe", 3)], factions=[])
    for _agent in range(2):
        made = fixable(made)[0].fixes[0].apply(made)
    assert find_problems(made) == [] and chooses(made)


SOLDIER = {"id": "soldier", "name": "Soldier", "rules": [DIES]}


@pytest.mark.parametrize(
    ("made", "title"),
    [
        (scene([hit()], properties=[HEALTH]), "Add a rule: destroyed at 0 Health"),
        (scene([hit()], properties=[{**HEALTH, "default": 0}]), "Start Health at 100, and destroy at 0"),
        (
            scene([hit("is_enemy(target)", taking="leben")], properties=[number("leben", default=100)]),
            "Add a rule: destroyed at 0 leben",
        ),
        (
            scene([hit()], [{**DUEL[0], "type": "soldier"}, DUEL[1]], properties=[HEALTH], types=[SOLDIER]),
            "Make it a “Soldier”",
        ),
        (
            scene(
                [hit()],
                [{**DUEL[0], "type": "soldier"}, {**DUEL[1], "type": "turret"}],
                properties=[HEALTH],
                types=[SOLDIER, {"id": "turret"}],
            ),
            "Add a rule: destroyed at 0 Health",
        ),
    ],
)
def test_health_that_runs_out_destroys_after_one_fix_and_not_before_it_has_run_out(made, title):
    assert Play(made).to(9).exists("foe")
    play = Play(mended(made, "nothing happens", title))
    assert play.to(1).exists("foe") and not play.to(9).exists("foe")


@pytest.mark.parametrize(
    ("formula", "low", "high", "title"),
    [
        ("self.health", 20, 150, "Make the range 20 to 100"),
        ("self.health", 150, 20, "Make the range 100 to 20"),
        ("distance(target)", 15, 30, "Make the range 0 to 10"),
    ],
)
def test_a_range_is_brought_within_reach(formula, low, high, title):
    made = scene([chase(formula, "in_view(target)")], properties=[HEALTH])
    for name, value in (("low", low), ("high", high)):
        made = put(made, ("behaviors", 0, "considerations", 0, name), value)
    mended(made, "never", title)


FAR_APART = [DUEL[0], agent("foe", 30, faction="blue")]
MEANT = {
    "a stance that is written down": scene(
        [chase("is_enemy(target)")],
        factions=[{"id": "red", "stances": {"blue": "neutral"}}, {"id": "blue", "stances": {"red": "ally"}}],
    ),
    "a peace that can end": scene([chase("is_enemy(target)"), behavior("war", effects=[do("stance")])], factions=SIDES),
    "sides that never ask": scene([chase()], factions=SIDES),
    "ammunition": scene([hit(taking="ammo")], properties=[number("ammo")]),
    "morale beside health": scene([hit("is_enemy(target)", taking="morale")], properties=[HEALTH, number("morale")]),
    "being knocked out": scene([hit(), behavior("lie", lock="self.health <= 0")], properties=[HEALTH]),
    "a hunter that nobody hits": scene(
        [hit('is_a(target, "soldier")')],
        [DUEL[0], {**DUEL[1], "type": "soldier"}],
        properties=[HEALTH],
        types=[SOLDIER],
    ),
    "a type that is spawned": scene(
        [chase('is_a(target, "medkit")'), behavior("drop", effects=[do("spawn", type="medkit")])], **MEDKIT
    ),
    "a type that is only preferred": put(
        scene([chase('is_a(target, "medkit")')], **MEDKIT),
        ("behaviors", 0, "considerations", 0, "curve"),
        {"kind": "linear", "slope": 0.5, "y_shift": 0.5},
    ),
    "far apart, but wandering": scene([chase(), behavior("roam", steps=[do("wander")])], FAR_APART),
    "far apart, but scattered": scene([chase()], [DUEL[0], {**FAR_APART[1], "scatter": 20}]),
    "blind, but told": scene(
        [chase()], mind={"sight": None}, scenario={"knowledge": [{"kind": "entity", "subject": "foe"}]}
    ),
}


@pytest.mark.parametrize("case", MEANT)
def test_what_may_be_meant_is_left_alone(case):
    assert fixable(MEANT[case]) == []


def test_no_project_of_the_first_release_has_a_slip():
    projects = [load(file) for file in (DATA / "format_1").glob("*.mindbench.json")]
    assert projects and [each.message for made in projects for each in slips(made, list(references(made)))] == []
