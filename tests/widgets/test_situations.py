"""Keeping, making up and editing situations in the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from model.schema.curves import PointsCurve
from model.schema.paths import changed, put
from model.situations.capturing import capture
from model.situations.naming import added
from projects import open_project
from tests.building import FOREVER, Play, agent, at, behavior, do, number, project, thing
from tests.model.situations.test_moments import fight, pinned, reading
from widgets.design.curve_plot import CurvePlot


def duel(**fields):
    return project(
        [
            behavior("hit", "is_enemy(target)", "1 - distance(target) / 10", on="others", steps=[FOREVER]),
            behavior("flee", "1 - self.health / 100", steps=[FOREVER]),
        ],
        [agent("me", faction="red"), thing("foe", 4, faction="blue")],
        mind={"omniscient": True, "selection": {"momentum": 1}, "think_interval": 0.5},
        properties=[number("health", default=80)],
        factions=[{"id": "red", "default_stance": "enemy"}, {"id": "blue"}],
        combine="product",
        **fields,
    )


def checked(d, count):
    d.qtbot.waitUntil(lambda: len(d.project.situations) == count and not d.document.verdicts.is_checking)
    return d.window.situation_count.text()


def test_each_correction_in_scores_keeps_a_situation_and_undoes(designer):
    d = designer
    d.document.replace(duel(), None, None)
    assert not d.window.situation_count.isVisible()
    d.run()
    d.seek(7)
    corrections = d.simulate.scores.corrections
    d.click(corrections.right)
    assert checked(d, 1) == "1 situation holds"
    d.choose(corrections.should, "flee")
    assert checked(d, 2) == "1 of 2 situations fails"
    d.choose(corrections.should_not, "Not hit → foe")
    assert checked(d, 3) == "2 of 3 situations fail"
    assert [(each.name, each.moment.tick) for each in d.project.situations] == [
        ("me should hit → foe", 5),
        ("me should flee", 5),
        ("me should not hit → foe", 5),
    ]
    d.click(d.window.situation_count)
    assert d.page.detail.target.box.currentText() == "Any"
    assert d.page.detail.headline.text() == "Fails by 67%"
    assert d.page.detail.reason.text() == "hit → foe scores 0.60, and comes first. flee scores 0.20."
    d.document.undo()
    assert checked(d, 2) == "1 of 2 situations fails"


def test_a_spawned_agent_can_be_told_the_place_that_it_should_have_chosen(designer):
    d = designer
    hide = behavior("hide", "1 - distance(target) / 10", places={"radius": 2, "spacing": 1}, steps=[FOREVER])
    spawn = do("spawn", type="imp", archetype="mind")
    made = project(
        [hide], [thing("nest", 0.5, 0.5)], types=[{"id": "imp"}], scenario={"events": [at(0.1, "nest", spawn)]}
    )
    d.document.replace(made, None, None)
    d.run()
    d.seek(3)
    d.choose(d.simulate.scores.corrections.should, "hide", "(1.5, 0.5)")
    assert checked(d, 1) == "1 of 1 situation fails"
    assert d.project.situations[0].target == "@1.5,0.5"


def test_a_route_that_a_moment_recorded_is_shown_by_name_and_as_no_fault(designer):
    d = designer
    heist = open_project("example:heist")[0]
    made = added(heist, capture(Play(heist).history.now, "guard_1"))
    d.document.replace(made, None, ("situations", len(heist.situations)))
    d.settle()
    roles = {each.text(): each.property("role") for each in d.page.detail.form.findChildren(QLabel)}
    assert "Patrol route" in roles and roles["Great hall"] == "muted"


def test_one_is_made_up_edited_and_duplicated(designer):
    d = designer
    d.document.replace(duel(), None, ())
    d.choose(d.window.design.outline.adder, "Situation")
    detail = d.page.detail
    assert detail.reason.text() == "Choose its behavior."
    d.pick(d.field("behavior").box, "flee")
    d.type(d.field("values", "health").box, "40")
    d.choose(detail.form.adder, "Enemy (blue)")
    d.type(detail.form.distance, "6")
    assert (detail.headline.text(), checked(d, 1)) == ("Holds by 33%", "1 situation holds")
    assert d.project.situations[0].name == "The agent should flee"

    d.window.design.commands.actions["Duplicate"].trigger()
    d.settle()
    picture = d.page.detail.picture
    drawing = picture.drawing()
    enemy = drawing.points["enemy_blue"]
    d.drag(picture, drawing.pixel(enemy), drawing.pixel(enemy - 4))
    assert (d.page.detail.headline.text(), checked(d, 2)) == ("Fails by 25%", "1 of 2 situations fails")
    d.document.undo()
    assert checked(d, 2) == "2 situations hold"


def test_a_property_that_was_added_later_is_named_and_can_be_filled_in(designer):
    d = designer
    d.document.replace(pinned(duel()), None, ("situations", 0))
    d.document.set(("properties",), (*d.project.properties, number("nerve", default=10)))
    d.document.set(("inputs", 2, "formula"), "self.nerve / 100")
    assert checked(d, 1) == "1 of 1 situation cannot be scored"
    assert "“nerve”" in d.page.detail.reason.text()
    d.click(d.page.detail.fill_in)
    assert checked(d, 1) == "1 situation holds"


def test_the_count_and_the_dot_on_a_curve_go_red_in_the_middle_of_a_drag(designer):
    d = designer
    points = PointsCurve(points=((0.0, 0.0), (0.6, 0.6), (1.0, 1.0)))
    path = ("behaviors", 0, "considerations", 1)
    d.document.replace(pinned(put(duel(), (*path, "curve"), points)), None, path)
    assert checked(d, 1) == "1 situation holds"
    d.settle()
    plot = next(each for each in d.page.findChildren(CurvePlot) if each.isVisible())

    def dots():
        return [(round(each.pos().x(), 2), each.symbol()) for each in plot.situation_dots.points()]

    assert dots() == [(0.6, "o")]
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.pixel_of(0.6, 0.6).toPoint())
    QTest.mouseMove(plot.viewport(), plot.pixel_of(0.6, 0.1).toPoint())
    assert plot.is_dragged and not d.document.verdicts.is_checking
    assert (d.window.situation_count.text(), dots()) == ("1 of 1 situation fails", [(0.6, "x")])
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton)
    QTest.mouseMove(plot.viewport(), plot.pixel_of(0.6, 0.11).toPoint())
    assert "Fails: me should hit → foe" in plot.toolTip()


def test_a_wall_is_painted_between_the_agent_and_its_enemy_in_one_step(designer):
    d = designer
    d.document.replace(reading(changed(duel(), terrain_types=fight().terrain_types), "line_of_sight(target)"), None, ())
    d.choose(d.window.design.outline.adder, "Situation")
    detail = d.page.detail
    d.pick(d.field("behavior").box, "hit")
    d.choose(detail.form.adder, "Enemy (blue)")
    assert detail.headline.text().startswith("Holds")
    d.pick(detail.tools, f"Paint {d.project.terrain_types[0].label()}")
    drawing = detail.picture.drawing()
    between = drawing.points["self"] + 2
    d.drag(detail.picture, drawing.pixel(between - 1j), drawing.pixel(between + 1j))
    assert (detail.headline.text(), checked(d, 1)) == ("Fails outright", "1 of 1 situation fails")
    d.pick(detail.tools, "Paint open ground")
    d.click(detail.picture, drawing.pixel(between))
    assert checked(d, 1) == "1 situation holds"
    d.document.undo()
    d.document.undo()
    assert d.project.situations[0].moment.map == "open_plain"

    d.type(detail.form.distance, "-30")
    d.click(detail.picture)
    assert "between 0 and 236 m" in d.window.status.text()


def test_the_corrections_are_in_words_where_there_is_room(designer):
    d = designer
    d.document.replace(duel(), None, None)
    d.run()
    scores = d.simulate.scores
    right = scores.corrections.right
    assert right.width() > right.fontMetrics().horizontalAdvance("That was right")
    d.window.resize(960, 540)
    d.settle()
    assert d.window.width() == 960 and right.width() < 40
    assert scores.why_not.geometry().left() > scores.corrections.geometry().right()
