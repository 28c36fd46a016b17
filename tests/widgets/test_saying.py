"""Captures, recruits, speech and rooms, each authored from nothing with the mouse and seen in the simulation."""

from PySide6.QtTest import QTest

from model.formats.config import build_config
from model.formats.project_file import dumps, loads
from tests.widgets.designer import cells
from tests.widgets.simulate.test_moves import open_tester


def place(d, what, x, y):
    d.click_item(d.page.palette_list, what)
    d.click_map(d.page.map, x, y)
    d.click(d.page.tools["select"])


def marker(snapshot, name):
    return next(each for each in snapshot.markers if each.name == name)


def test_a_raider_captures_a_tower_says_so_and_stations_a_recruit(designer):
    d = designer
    d.new("Faction", "Blue")
    d.new("Faction", "Red")
    d.new("Entity type", "Tower")
    d.new("Archetype", "Recruit")
    d.new("Behavior", "Take")
    d.consider("I am already acting on the target")
    d.choose(d.page.considerations.settings.shape.box, "Better if so")
    d.choose(d.field("steps").adder, "Say")
    d.unfold("steps", 0)
    text = d.field("text")
    d.type(text.box, "Mine: ")
    d.choose(text.picker, "Who", "The target")
    assert text.value == "Mine: {target}"
    QTest.keyClicks(text.box, " of {target.fac")
    assert text.box.fault.text().startswith("This { is never closed")
    d.press("Tab")
    QTest.keyClicks(text.box, "}\r")
    assert text.value == "Mine: {target} of {target.faction}"
    d.choose(d.field("behaviors", 0, "effects").adder, "Change faction")
    d.choose(d.field("behaviors", 0, "effects").adder, "Spawn an entity")
    d.say(d.card("effects", 1), "type", "Tower")
    d.unfold("effects", 1)
    d.pick(d.field("archetype").box, "Recruit")
    d.pick(d.field("starts").box, "Stationed")
    assert d.card("effects", 1).summary.text().endswith(", stationed")
    d.choose(d.page.set_chooser, "New behavior set")
    d.new("Archetype", "Raider")
    d.choose(d.field("sets").adder, "New behavior set")
    d.new("Scenario", "Field")
    place(d, "Raider", 8, 9)
    d.pick(d.field("entities", 0, "faction").box, "Blue")
    place(d, "Tower", 11, 9)
    d.pick(d.field("entities", 1, "faction").box, "Red")
    assert (loads(dumps(d.project)), build_config(d.project)["format"]) == (d.project, 2)

    blue, red = (faction.color for faction in d.project.factions)
    d.run()
    before = d.seek(3)
    assert (marker(before, "Raider 1").speech, marker(before, "Tower 1").look.color) == ("Mine: Tower 1 of Red", red)
    after = d.seek(11)
    assert (marker(after, "Tower 1").look.color, marker(after, "Tower #1").stationed) == (blue, True)
    told = [after.names.event(event) for event in after.events]
    assert {"went from Red to Blue", "spawned Tower #1, stationed"} <= set(told)


def test_a_cup_is_dragged_about_a_table_whose_constraint_judges_the_spot(designer):
    d = designer
    d.new("Entity type", "Cup")
    d.new("Entity type", "Table")
    d.type(d.field("radius").box, "3")
    d.open_section("Holding and moving")
    d.pick(d.field("domain").box, "Open container")
    d.pick(d.field("space").box, "Room")
    d.pick(d.field("contain_constraint").box, "New constraint…")
    d.choose(d.field("conditions").adder, "Only a short way at a time")
    d.new("Scenario", "Hall")
    place(d, "Table", 10, 10)
    place(d, "Cup", 11, 10)
    d.open_section("Holding and moving")
    d.pick(d.field("inside").box, "Table 1")
    canvas = d.page.map

    def drag(start, end):
        d.drag(canvas, canvas.to_screen(start), canvas.to_screen(end))
        return d.project.scenarios[0].entities[1].offset

    assert d.project.scenarios[0].entities[1].offset == (1, 0)
    assert drag(11 + 10j, 10 + 16j) == (0, 3)
    d.press("Ctrl+Z")
    assert drag(11 + 10j, 9 + 9j) == (-1, -1)
    assert drag(11 + 11j, 13 + 11j) == (-1, -1)
    d.click_map(canvas, 11, 9)
    x_box, _y_box = d.field("entities", 1, "position").boxes
    assert x_box.text() == "11"
    d.type(x_box, "13")
    assert d.project.scenarios[0].entities[1].offset == (1, -1)
    d.press("Ctrl+Z")

    assert marker(d.run(), "Cup 1").position == 11 + 9j
    tester = open_tester(d)
    d.pick(tester.way, "By the simulation")
    d.type(tester.y_box, "9.5")
    d.shown()
    assert tester.verdict.text().endswith("Refused by contain: It cannot be moved so far.")
    assert any("[1.12] <= 1" in row[2] for row in cells(tester.tree.model()))
    d.type(tester.x_box, "11")
    d.shown()
    assert tester.verdict.text().endswith("Allowed.")
    truth = d.simulate.maps.left
    d.drag(truth, truth.to_screen(11 + 9j), truth.to_screen(12 + 14j))
    assert abs(marker(d.shown(), "Cup 1").position - (12 + 13j)) < 0.1


def test_the_open_world_is_given_a_constraint_that_judges_a_move_across_it(designer):
    d = designer
    d.new("Entity type", "Cup")
    d.new("Scenario", "Hall")
    place(d, "Cup", 11, 10)
    d.document.select(())
    d.settle()
    d.open_section("Holding and moving")
    d.pick(d.field("contain_constraint").box, "New constraint…")
    d.choose(d.field("conditions").adder, "Only a short way at a time")
    assert d.project.contain_constraint == d.project.constraints[0].id

    d.run()
    tester = open_tester(d)
    d.pick(tester.way, "By the simulation")
    d.pick(tester.destination, "The ground at…")
    d.type(tester.x_box, "11")
    d.type(tester.y_box, "15")
    d.shown()
    assert tester.verdict.text().endswith("Refused by contain: It cannot be moved so far.")
    d.type(tester.y_box, "10.5")
    d.shown()
    assert tester.verdict.text().endswith("Allowed.")
