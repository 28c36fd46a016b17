"""Places, from authoring them by mouse to asking about one in a run."""

import pytest

from model.schema.places import Places
from tests.building import agent, behavior, project, terrain, thing
from tests.model.decision.test_places import HIDDEN, SIDES, go, yard


def scored(designer):
    panel = designer.page.places.inner
    designer.qtbot.waitUntil(lambda: not panel.job.is_running, timeout=60_000)
    return panel.map


def hidden_points(canvas):
    scores = canvas.preview.scores
    return set(scores.points[~scores.is_ruled_out].tolist())


def show(designer, made):
    designer.document.replace(made, None, None)
    designer.document.select(("behaviors", 0))
    designer.settle()


def test_places_are_authored_by_mouse_and_their_colours_follow_a_drag(designer):
    d = designer
    entities = [agent("me", 4.5, 1.5, faction="red"), thing("foe", 8.5, 2.5, faction="blue")]
    ground = terrain(".......... .......... ....#..... .......... ..........")
    show(d, project([behavior("go", on="others")], entities, scenario={"terrain": ground}, factions=SIDES))
    d.pick(d.page.aim.box, "places")
    assert (d.project.behaviors[0].places, d.project.behaviors[0].steps[0].kind) == (Places(), "move_to")

    d.choose(d.page.considerations.chips.adder, "Hidden from known enemies")
    d.consider("Its distance from the nearest enemy")
    canvas = scored(d)
    assert 3.5 + 2.5j in hidden_points(canvas)
    assert "Hidden from known enemies: no" in canvas.describe(canvas.to_screen(6.5 + 0.5j))

    d.drag(canvas, canvas.to_screen(8.5 + 2.5j), canvas.to_screen(0.5 + 2.5j))
    assert 5.5 + 2.5j in hidden_points(scored(d))
    assert 3.5 + 2.5j not in hidden_points(canvas)

    d.drag(canvas, canvas.to_screen(10.5 + 1.5j), canvas.to_screen(7.5 + 1.5j))
    assert d.project.behaviors[0].places.radius == pytest.approx(3, abs=0.11)
    assert abs(scored(d).preview.scores.points - (4.5 + 1.5j)).max() <= 3.1
    d.document.undo()
    assert d.project.behaviors[0].places.radius == 6

    d.pick(d.page.aim.box, "itself")
    assert d.project.behaviors[0].places is None
    assert not d.page.places.isVisible()


def test_with_no_agent_or_with_errors_the_pattern_is_still_drawn(designer):
    for made in (project([go()], []), project([go("target.heading")])):
        show(designer, made)
        canvas = scored(designer)
        assert canvas.preview is None
        assert not canvas.grab().isNull()


def test_what_says_when_and_not_where_does_not_blank_the_map(designer):
    show(designer, yard([go(HIDDEN, "time", lock="false")]))
    canvas = scored(designer)
    assert canvas.preview.left_out == ("c1",)
    assert 1.5 + 1.5j in hidden_points(canvas)


def test_the_belief_map_colours_places_and_a_click_asks_why_not(designer):
    d = designer
    show(d, yard([go(HIDDEN, "1 - distance(target) / 9")]))
    d.run()
    canvas = d.simulate.maps.right
    assert canvas.places.scores.best.target == "@1.5,1.5"
    assert "Ruled out: zeroed by “c0”" in canvas.describe(canvas.to_screen(4.5 + 0.5j))
    by_score = canvas.grab().toImage()

    d.choose(d.simulate.maps.places.button, "c1")
    assert canvas.grab().toImage() != by_score
    d.click_map(canvas, 2.5, 2.5)
    d.shown()
    assert "on (2.5, 2.5) scored" in d.simulate.why_not.answer.text()
    assert "It was beaten" in d.simulate.why_not.answer.text()

    (row,) = d.simulate.scores.tree.source.rows
    assert row.title == "go → (1.5, 1.5)"
    assert row.children[-1].title.endswith("are not hidden")
    d.choose(d.simulate.maps.places.button, "None")
    assert canvas.places is None
