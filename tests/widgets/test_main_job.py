import json

import jsonschema
import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit

from model.formats.schemas import config_schema
from model.inspection.move_trial import try_move
from model.records.questions import MoveTrial
from model.schema.project import Project
from tests.building import Play
from tests.widgets.designer import cells
from widgets.forms.form import ModelForm


def test_author_step_read_the_scores_save_reopen_and_export(designer, tmp_path):
    d = designer
    d.press("Ctrl+N")
    d.new("Behavior", "Approach")
    d.consider("Distance to target")
    d.choose(d.page.considerations.settings.shape.box, "The closer the better")
    d.type(d.field("high").box, "8")
    d.consider("Target is in view")
    d.click(d.page.considerations.settings.more.toggle)
    d.type(d.field("slope").box, "0.5")
    d.choose(d.field("steps").adder, "Move to")
    d.new("Behavior set", "Social")
    d.choose(d.field("behaviors").adder, "Approach")
    d.new("Archetype", "Walker")
    d.choose(d.field("sets").adder, "Social")
    d.new("Scenario", "Yard")
    d.click_item(d.page.palette_list, "Walker")
    d.click_map(d.page.map, 8, 9)
    d.click_map(d.page.map, 12, 9)
    assert [entity.position for entity in d.project.scenarios[0].entities] == [(8, 9), (12, 9)]

    d.run()
    d.watch("Walker 1")
    scores = d.simulate.scores.tree.model()
    assert cells(scores) == [["Approach → Walker 2", "", None, None, None, "0.391"]]
    assert cells(scores, scores.index(0, 0))[:2] == [
        ["Distance to target", "4", "0.50", None, "0.50", "0.62"],
        ["Target is in view", "1", "1.00", None, "0.50", "0.62"],
    ]
    d.click(d.simulate.transport.widgetForAction(d.simulate.transport.step))
    assert d.shown().tick == 1
    assert [row[:2] + row[-1:] for row in cells(scores, scores.index(0, 0))][::3] == [
        ["Distance to target", "3.6", "0.67"],
        ["Momentum", None, "×1.25"],
    ]

    authored = d.project
    with d.answering(tmp_path / "yard"):
        d.press("Ctrl+S")
    assert not d.window.isWindowModified()
    d.press("Ctrl+N")
    assert d.project == Project()
    with d.answering(tmp_path / "yard.mindbench.json"):
        d.press("Ctrl+O")
    assert d.project == authored
    d.press("Ctrl+E")
    with d.answering(tmp_path / "game.json"):
        d.click(d.dialog().browse)
    d.click(d.dialog().confirm)
    config = json.loads((tmp_path / "game.json").read_text(encoding="utf-8"))
    jsonschema.validate(config, config_schema())
    assert (config["archetypes"][0]["behaviors"], config["behaviors"][0]["considerations"][0]["high"]) == (
        ["approach"],
        8,
    )


def test_a_guard_with_a_sense_a_lock_a_constraint_and_a_detector_with_no_formula_typed(designer):
    d = designer
    d.new("Key", "Alarm")
    d.new("Behavior", "Notice")
    d.click(d.page.more.toggle)
    d.pick(d.field("mode").box, "Tandem")
    d.consider("Target is in view")
    d.choose(d.field("effects").adder, "Give a key")
    d.say(d.card("effects", 0), "key", "Alarm")
    d.choose(d.page.set_chooser, "New behavior set")
    d.new("Behavior", "Patrol")
    d.pick(d.page.aim.box, "itself")
    d.choose(d.field("steps").adder, "Patrol a route")
    assert d.card("steps", 0).summary.text() == "Patrol my patrol route, round and round"
    d.click(d.page.more.toggle)
    d.click(d.field("locks").adder)
    d.pick(d.field("needed_to").box, "Start and go on")
    lock = d.field("locks", 0, "condition")
    d.choose(d.button(lock, "Condition"), "Keys", "Holds the key Alarm")
    d.pick(lock.findChildren(QComboBox)[1], "is false")
    d.choose(d.button(lock, "Condition"), "Timers", "Time since the start")
    d.type(next(line for line in lock.findChildren(QLineEdit) if line.isVisible()), "50")
    assert lock.value == 'not has_key("alarm") and time < 50'
    d.choose(d.page.set_chooser, "New behavior set")
    d.new("Constraint", "Keep out")
    d.choose(d.field("conditions").adder, "Cannot be moved")
    d.new("Detector", "Intruder")
    d.pick(d.page.findChild(ModelForm).kind, "Condition")
    d.choose(d.button(d.field("condition"), "Condition"), "Keys", "Holds the key Alarm")
    d.new("Handler", "Stand fast")
    d.new("Emergency plan", "Drill")
    d.choose(d.field("detectors").adder, "Intruder")
    d.choose(d.field("handlers").adder, "Stand fast")
    d.new("Archetype", "Guard")
    d.pick(d.field("emergency_plan").box, "Drill")
    d.choose(d.field("sets").adder, "New behavior set")
    d.type(d.field("sight", "range").box, "3")

    d.new("Scenario", "Hall")
    canvas = d.page.map
    d.choose(d.page.tools["paint"], "Wall")
    d.drag(canvas, canvas.to_screen(8.5 + 0.5j), canvas.to_screen(8.5 + 7.5j))
    d.click(d.page.tools["route"])
    d.click_map(canvas, 3, 3)
    d.click_map(canvas, 14, 3)
    d.click_item(d.page.palette_list, "Thing")
    d.click_map(canvas, 15, 3)
    d.open_section("Holding and moving")
    d.pick(d.field("move_constraint").box, "Keep out")
    d.click_item(d.page.palette_list, "Guard")
    d.click_map(canvas, 3, 4)
    d.document.check()
    assert "no route to patrol" in d.document.problems[0].message
    d.choose(d.field("entities", 1, "values").adder, "Patrol route")
    d.document.check()
    assert d.document.problems == []

    d.run()
    assert d.seek(30).agent_view.own.position.imag > 6
    assert d.simulate.activity.keys.text() == "Keys: none"
    assert d.seek(100).agent_view.own.position == pytest.approx(13 + 5j, abs=2)
    assert (d.simulate.activity.keys.text(), d.simulate.activity.waves.text()) == (
        "Keys: Alarm (one cycle)",
        "Wave 1: Notice.",
    )
    assert d.simulate.maps.alarm.text().startswith("Guard 1 is in an emergency. Intruder")
    assert (
        try_move(Play(d.project).history.now, MoveTrial(None, "thing_1", 1 + 1j, way="simulation")).refusal[0] == "move"
    )
    assert ["Patrol", "locked by “New lock”"] in [row[:2] for row in cells(d.simulate.scores.tree.model())]
