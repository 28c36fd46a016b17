"""Each bundled recipe does what its name says, in a blank project and in each kit."""

import os
from itertools import combinations

import numpy as np
import pytest

from model.checking.problems import find_problems
from model.recipes.applying import add_consideration, apply
from model.recipes.fitting import Choices
from model.recipes.recipe import New
from model.schema.edits import append
from model.schema.paths import changed, get, put
from model.schema.project import Project
from model.schema.scenarios import Placement, Scenario
from projects.library import KITS, bundled_recipes, project_from_kit
from tests.building import Play, at, do

RECIPES = bundled_recipes()
BEHAVIORS = [name for name, recipe in RECIPES.items() if recipe.adds == "behavior"]


class Trial(Play):
    """A recipe for a new archetype, on a map of its own. `me` is the first entity there, and `other` the last."""

    def __init__(self, project, name):
        emptied = changed(project, scenarios=())
        self.project = apply(emptied, RECIPES[name], Choices(New("Tester")), RECIPES).project
        self.restart()

    def restart(self):
        super().__init__(self.project)
        self.me = self.world.ids[self.world.codebook.first_entity]
        self.other = self.world.ids[-1]

    def gap(self):
        return abs(self.place(self.me) - self.place(self.other))

    def move_other(self, *point):
        last = len(self.project.scenarios[0].entities) - 1
        self.project = put(self.project, ("scenarios", 0, "entities", last, "position"), point)
        self.restart()

    def raised(self, name, limit=60):
        change = self.until("changed", property=name, limit=limit)
        return change["new"] - change["old"]


def gets_nearer(trial):
    before = trial.gap()
    return trial.to(10).gap() < before - 1


def gets_farther(trial):
    before = trial.gap()
    return trial.to(8).gap() > before + 1


def wounds_an_enemy(trial):
    hit = trial.until("changed", property="health", limit=40)
    return hit["new"] < hit["old"] and trial.value(hit["entity"], "faction") != trial.value(hit["subject"], "faction")


def shoots_from_afar(trial):
    return wounds_an_enemy(trial) and trial.gap() > 3 and trial.events("changed", property="ammo")


def flees_only_when_hurt(trial):
    start = trial.place(trial.other)
    return gets_farther(trial) and trial.place(trial.other) == start


def heals_the_other(trial):
    healing = trial.until("changed", property="health", limit=40)
    return healing["subject"] == trial.other != healing["entity"] and healing["new"] > healing["old"]


def tells_a_friend_who_comes(trial):
    friend = trial.until("received", limit=5)["entity"]
    before = trial.place(friend)
    return abs(trial.to(10).place(friend) - trial.place(trial.other)) < abs(before - trial.place(trial.other)) - 1


def goes_to_the_noise(trial):
    return abs(trial.to(35).place(trial.me) - (16 + 7j)) < 2


def goes_where_the_enemy_was(trial):
    entities = trial.project.scenarios[0].entities
    rumour = do("entity", holder="agent", agent=entities[0].id, subject=entities[1].id, position=(11, 6))
    trial.project = put(trial.project, ("scenarios", 0, "knowledge"), [rumour])
    trial.move_other(40, 40)
    return abs(trial.to(15).place(trial.me) - (11 + 6j)) < 1.5


def confronts_and_goes_back(trial):
    foe = trial.other
    trial.project = put(trial.project, ("scenarios", 0, "events"), [at(1, foe, do("destroy", who="self"))])
    trial.restart()
    home = trial.place(trial.me)
    return trial.to(9).place(trial.me).real > home.real + 1 and abs(trial.to(25).place(trial.me) - home) < 0.8


def turns_the_first_corner(trial):
    corner = complex(*trial.project.scenarios[0].routes[0].points[1])
    place = trial.to(35).place(trial.me)
    return abs(place.real - corner.real) < 0.8 and place.imag < corner.imag - 1


def moves(trial):
    return abs(trial.place(trial.me) - trial.to(8).place(trial.me)) > 0.3


def has_young(trial):
    """They think, but have none of their own yet."""
    young = trial.until("spawned", limit=20)["subject"]
    is_alike = trial.value(young, "type") == trial.value(trial.me, "type") and trial.context("breed", name=young)
    return is_alike and len(trial.to(25).events("spawned")) == 1


def picks_something_up(trial):
    trial.until("moved", limit=30)
    return trial.me in [trial.value(name, "container") for name in trial.world.ids[trial.world.codebook.first_entity :]]


def sees_the_other(trial):
    ends = (np.array([trial.place(name)]) for name in (trial.me, trial.other))
    return bool(trial.history.setup.landscape.truth.clearness(*ends)[0])


def gets_out_of_sight(trial):
    return sees_the_other(trial) and not sees_the_other(trial.to(32))


def takes_cover_only_when_hurt(trial):
    start = trial.place(trial.other)
    return gets_out_of_sight(trial) and trial.place(trial.other) == start


def gets_round_the_enemy(trial):
    """The enemy faces west, toward the friend."""
    offset = trial.to(50).place(trial.me) - trial.place(trial.other)
    return abs(offset.imag) > 3 and offset.real > -1 and len(trial.events("chose", trial.me)) == 1


def gets_a_shot(trial):
    """The enemy does not think, or it would come round the wall itself."""
    trial.project = put(trial.project, ("scenarios", 0, "entities", 1, "archetype"), None)
    trial.restart()
    return not sees_the_other(trial) and sees_the_other(trial.to(40)) and 4 < trial.gap() < 8


def ends_up_apart(trial):
    def least_gap():
        return min(abs(one - other) for one, other in combinations(trial.world.position[trial.world.agents], 2))

    return least_gap() < 1.5 and trial.to(50) and least_gap() >= 2


def finds_the_enemy_behind_a_wall(trial):
    """It is seen for a moment, and then whisked into one of two hiding places."""
    foe = trial.other
    away = at(0.2, foe, do("move", who="self", destination="point(16.5, 5.5)", way="forced"))
    trial.project = put(trial.project, ("scenarios", 0, "entities", 1, "archetype"), None)
    trial.project = put(trial.project, ("scenarios", 0, "events"), [away])
    trial.restart()
    return not sees_the_other(trial.to(5)) and any(sees_the_other(trial.to(tick)) for tick in range(10, 200, 10))


STORIES = {
    "advance": gets_nearer,
    "breed": has_young,
    "call-for-help": tells_a_friend_who_comes,
    "chase": gets_nearer,
    "eat": lambda trial: trial.raised("hunger", 90) < 0 and trial.to(trial.history.tick + 1).events("destroyed"),
    "find-a-firing-position": gets_a_shot,
    "flank": gets_round_the_enemy,
    "flee": gets_farther,
    "flee-when-hurt": flees_only_when_hurt,
    "follow": gets_nearer,
    "gather-and-return": lambda trial: trial.raised("stock", 90) == 10,
    "guard-a-place": confronts_and_goes_back,
    "heal-an-ally": heals_the_other,
    "hide": gets_out_of_sight,
    "investigate-a-noise": goes_to_the_noise,
    "keep-distance": gets_farther,
    "melee": wounds_an_enemy,
    "patrol": turns_the_first_corner,
    "pick-up": picks_something_up,
    "reload": lambda trial: trial.raised("ammo") == 6,
    "rest": lambda trial: trial.raised("energy") > 50,
    "satisfy-a-need": lambda trial: trial.raised("hunger", 90) < 0 and trial.gap() < 2,
    "search-the-area": finds_the_enemy_behind_a_wall,
    "search-where-last-seen": goes_where_the_enemy_was,
    "shoot": shoots_from_afar,
    "spread-out": ends_up_apart,
    "take-cover": takes_cover_only_when_hurt,
    "use-a-medkit": lambda trial: trial.raised("health") == 50 and trial.to(40).events("destroyed"),
    "wander": moves,
}
"""What must happen in each recipe's own scenario."""


def _kits_for(name):
    """Usually the blank one, and each of the others in turn."""
    if os.environ.get("MINDBENCH_TEST_EVERYTHING"):
        return KITS
    return KITS[0], KITS[1 + BEHAVIORS.index(name) % (len(KITS) - 1)]


@pytest.mark.parametrize(("name", "kit"), [(name, kit) for name in BEHAVIORS for kit in _kits_for(name)])
def test_a_recipe_does_what_its_name_says(name, kit):
    assert STORIES[name](Trial(project_from_kit(kit), name))


@pytest.mark.parametrize("name", BEHAVIORS)
def test_a_recipe_leaves_a_blank_project_with_no_problem_and_changes_nothing_the_second_time(name):
    once = apply(Project(), RECIPES[name], None, RECIPES).project
    assert find_problems(once) == []
    assert apply(once, RECIPES[name], None, RECIPES).project == once


@pytest.mark.parametrize("kit", KITS)
def test_all_recipes_together_run_and_make_nothing_twice(kit):
    project = project_from_kit(kit)
    for name in BEHAVIORS:
        project = apply(project, RECIPES[name], None, RECIPES).project
    assert [each for each in find_problems(project) if each.severity == "error"] == []
    for names in (
        [each.formula for each in project.inputs],
        [each.label() for each in project.properties],
        [each.label() for each in project.types],
        [each.label() for each in project.behaviors],
    ):
        assert len(set(names)) == len(names)
    assert all(sum(len(each.rules) for each in project.lineage(kind.id)) <= 1 for kind in project.types)
    assert Play(project).to(2).events("chose")


def _response(name, entities, tick=0, **scenario):
    """Of a consideration recipe that is added to a chaser, for Red on its first foe."""
    applied = apply(Project(), RECIPES["chase"])
    applied = add_consideration(applied.project, RECIPES[name], applied.path)
    project = put(applied.project, ("scenarios",), ())
    project = append(project, ("scenarios",), Scenario(id="s", entities=entities, **scenario))
    context = Play(project).to(tick).context("chase", "foe", "me")
    wanted = get(project, applied.path).id
    return next(each["response"] for each in context["considerations"] if each["id"] == wanted)


def _me(**fields):
    return Placement(id="me", archetype="agent", faction="red", **fields)


def _foe(x, name="foe"):
    return Placement(id=name, faction="blue", position=(x, 0))


def test_is_close_prefers_the_nearer():
    assert [_response("is-close", [_me(), _foe(x)]) for x in (2, 8)] == pytest.approx([0.8, 0.2])


def test_is_hurt_grows_as_health_falls():
    high, middle, low = (_response("is-hurt", [_me(values={"health": each}), _foe(5)]) for each in (60, 40, 10))
    assert 0 == high < middle < low


def test_is_outnumbered_counts_the_agent_itself_and_only_those_nearby():
    assert _response("is-outnumbered", [_me(), _foe(5), _foe(9, "far")]) == 0
    assert _response("is-outnumbered", [_me(), _foe(5), _foe(6, "second")]) > 0.5


def test_was_seen_lately_fades():
    def after(age):
        return _response("was-seen-lately", [_me(), _foe(50)], knowledge=[do("entity", subject="foe", age=age)])

    assert [after(2), after(9)] == pytest.approx([0.8, 0.1], abs=0.02)


def test_not_done_lately_lets_a_behavior_finish_and_then_holds_it_back():
    assert _response("not-done-lately", [_me(), _foe(3)], tick=3) == 1
    assert _response("not-done-lately", [_me(), _foe(3)], tick=12) < 0.01
