"""The preview, the overview, formulas, and what can be done to any item."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QTextCharFormat
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from model.decision.curves import respond
from model.formats.project_file import dumps
from model.schema.effects import Destroy
from tests.building import DATA, Play
from tests.widgets.designer import cells
from widgets.design.new_consideration import SHAPES
from widgets.document import OVERVIEW


def test_the_gallery_covers_curvatures_presets():
    presets = [
        each
        for each in json.loads((DATA / "curvature" / "curves.json").read_text(encoding="utf-8-sig"))
        if each.get("preset")
    ]
    assert len(presets) == 17
    for preset in presets:
        x, y = np.array(preset["points"][1:-1], float).T
        assert any(np.allclose(respond(curve, x), y) for curve in SHAPES.values()), preset["preset"]


def test_the_guide_leads_to_a_rabbit_that_eats_every_carrot_and_no_rock(designer):
    d = designer
    guide = designer.window.guide
    d.click(d.button(d.design.welcome, "Start"))
    d.new("Behavior", "Eat")
    assert guide.text.text().startswith("Step 2 of 5. You never pick a target")
    d.choose(d.page.considerations.chips.adder, "Of type Carrot")
    d.consider("Distance to target", "The closer the better")
    for _ in range(2):
        d.click(d.button(guide, "Do it for me"))
    assert guide.text.text().startswith("Done")
    assert sorted(event["entity"] for event in Play(d.project).to(250).events("destroyed")) == [
        f"carrot#{n}" for n in range(1, 7)
    ]


def test_the_guide_takes_an_effect_of_the_step_as_well(designer):
    d = designer
    guide = designer.window.guide
    d.click(d.button(d.design.welcome, "Start"))
    for _ in range(4):
        d.click(d.button(guide, "Do it for me"))
    d.document.set(("behaviors", 0, "steps", 0, "effects"), (Destroy(),))
    d.settle()
    assert guide.text.text().startswith("Done")
    assert len(Play(d.project).to(250).events("destroyed")) == 6


def test_every_step_of_the_guide_can_be_done_for_you(designer):
    designer.window.commands["guide"].trigger()
    designer.settle()
    for _ in range(5):
        designer.click(designer.button(designer.window.guide, "Do it for me"))
    designer.document.check()
    assert designer.window.guide.text.text().startswith("Done") and designer.document.problems == []


def test_cancelling_the_gallery_changes_nothing(designer):
    designer.open("first-steps")
    designer.click(designer.page.considerations.adder)
    QTest.keyClicks(designer.dialog().picker.search, "Distance to target")
    designer.click_item(designer.dialog().gallery, "Best in the middle")
    QTest.keyClick(designer.dialog(), Qt.Key.Key_Escape)
    assert not designer.document.is_modified


def test_a_curve_shows_the_values_of_the_last_run(designer):
    d = designer
    d.open("heist", "behaviors", 0, "considerations", 2)
    plot = d.page.considerations.plot
    assert not plot.bars.opts["height"].any()
    d.run()
    d.seek(40)
    d.tab(d.window.tabs, "Design")
    d.qtbot.waitUntil(lambda: not d.document.observed.job.is_running, timeout=30_000)
    assert (plot.bars.opts["height"] > 0).sum() > 5


def test_the_preview_follows_sliders_and_edits_and_maps_the_winner(designer):
    d = designer
    preview = designer.design.preview
    d.open("heist", "behaviors", 0)

    def winner():
        return next(behavior.id for behavior, _score, wins, _out in preview.bars.lines if wins)

    dials = {each.read.label: each for each in preview.rows}
    assert winner() == "chase"
    d.tick(dials["Target is in view"].box)
    assert winner() == "search"
    d.tick(dials["Target is in view"].box)
    dials["Distance to target"].slider.setValue(0)
    assert preview.bars.lines[0][1] == 1.5
    d.type(d.field("weight").box, "0.8")
    assert preview.bars.lines[0][1] == 0.8
    ids = [line[0].id for line in preview.bars.lines]
    assert [axis.currentText() for axis in preview.axes] == ["Distance to target", "Target is an enemy"]
    assert [ids[preview.map.winners[corner]] for corner in ((0, 0), (-1, 0), (-1, -1))] == [
        "investigate_noise",
        "chase",
        "search",
    ]
    d.click(preview.map, preview.map.area.topRight() + QPointF(-2, 2))
    assert winner() == "search" and d.document.undo_stack.count() == 1


def test_the_overview_connects_disconnects_opens_and_shows_scores(designer):
    d = designer
    d.open("heist", *OVERVIEW)
    diagram = d.page.diagram
    thief = ("archetypes", 1)
    duty = ("behavior_sets", 0)
    before = dumps(d.project)
    d.drag(diagram, diagram.boxes[thief].port, diagram.boxes[duty].rect.center())
    assert d.project.archetypes[1].sets == ("burglary", "guard_duty")
    link = next(each for each in diagram.links if (each.source, each.target) == (thief, duty))
    d.drag(diagram, diagram.path_of(link).pointAtPercent(0.5), QPointF(3, 3))
    assert dumps(d.project) == before
    d.click(d.page.play)
    d.qtbot.waitUntil(lambda: any(box.is_lit for box in diagram.boxes.values()), timeout=30_000)
    assert next(box for box in diagram.boxes.values() if box.is_lit).note.startswith("★")
    d.click(diagram, diagram.boxes["behaviors", 0, "considerations", 1].rect.center())
    assert d.field("considerations", 1, "name").box.text() == "In view" and not d.simulate.player.is_playing


def test_a_formula_is_completed_coloured_and_underlined_as_it_is_typed(designer):
    d = designer
    d.open("heist", "inputs", 0)
    box = d.field("formula").box
    d.type(box, "target.lo", enter=False)
    QTest.keyClick(box.completer.popup(), Qt.Key.Key_Tab)
    assert box.text() == "target.loot"
    QTest.keyClicks(box, " + abs(target.lot)")
    styles = box.document().firstBlock().layout().formats()
    waves = [each for each in styles if each.format.underlineStyle() == QTextCharFormat.UnderlineStyle.WaveUnderline]
    assert [box.text()[each.start :][: each.length] for each in waves] == ["lot"] and len(styles) > len(waves)
    assert "Did you mean 'loot'" in box.fault.text() and box.fault.isVisible() and not d.document.is_modified
    QTest.keyClick(box, Qt.Key.Key_Escape)
    assert box.text() == "distance(target)"


def test_a_behavior_is_pasted_into_another_project_with_what_it_needs(designer):
    d = designer
    d.open("heist", "behaviors", 0)
    d.design.outline.tree.setFocus()
    d.press("Ctrl+C")
    d.open("first-steps")
    before = dumps(d.project)
    d.design.outline.tree.setFocus()
    d.press("Ctrl+V")
    d.document.check()
    assert (
        d.page.value.label() == "Chase copy"
        and [each for each in d.document.problems if each.severity == "error"] == []
    )
    assert "caught" in [item.id for item in d.project.properties]
    d.press("Ctrl+Z")
    assert dumps(d.project) == before


def cut(d, *selection):
    d.document.select(selection)
    d.design.outline.tree.setFocus()
    with d.answering(QMessageBox.StandardButton.Yes):
        d.press("Ctrl+X")


def test_a_behavior_that_is_cut_and_pasted_keeps_its_place_in_its_sets_and_a_second_paste_is_a_copy(designer):
    d = designer
    d.open("heist")
    sets = d.project.behavior_sets
    cut(d, "behaviors", 0)
    assert not any("chase" in each.behaviors for each in d.project.behavior_sets)
    d.press("Ctrl+V")
    assert (d.page.value.id, d.project.behavior_sets) == ("chase", sets)
    d.press("Ctrl+V")
    assert (d.page.value.id, d.project.behavior_sets) == ("chase_2", sets)


def test_a_cut_behavior_finds_its_set_after_the_sets_have_been_reordered(designer):
    d = designer
    d.open("heist")
    before = {each.id: each.behaviors for each in d.project.behavior_sets}
    cut(d, "behaviors", 0)
    d.document.select(("behavior_sets", 0))
    d.press("Alt+Down")
    d.press("Ctrl+V")
    assert [each.id for each in d.project.behavior_sets] != list(before)
    assert {each.id: each.behaviors for each in d.project.behavior_sets} == before


def test_a_property_that_is_cut_and_pasted_keeps_its_values(designer):
    d = designer
    d.open("warehouse")
    types = d.project.types
    cut(d, "properties", [each.id for each in d.project.properties].index("mass"))
    assert d.project.types != types
    d.press("Ctrl+V")
    assert d.project.types == types


@pytest.mark.parametrize(
    "text", ["hello", "mindbench-clipboard [[", 'mindbench-clipboard [["behaviors", 9]]\n{"format": 1}']
)
def test_pasting_something_else_says_so(designer, text):
    designer.open("first-steps")
    QApplication.clipboard().setText(text)
    designer.design.commands.actions["Paste"].trigger()
    assert designer.message().startswith("Nothing was pasted") and not designer.document.is_modified


def test_going_to_anything_finding_usages_and_reordering(designer):
    d = designer
    d.open("heist")
    d.press("Ctrl+P")
    QTest.keyClicks(d.dialog().picker.search, "far from guards")
    QTest.keyClick(d.dialog().picker.search, Qt.Key.Key_Return)
    d.settle()
    assert d.page.value.id == "run_for_cover" and d.document.selection[2] == "considerations"
    d.document.select(("properties", 2))
    d.design.commands.actions["Find usages"].trigger()
    assert ["Throw a bottle › Has a bottle › Open when"] in cells(d.design.usages.model())
    tree = d.design.outline.tree
    group = d.design.outline.groups["archetypes"]
    tree.scrollToTop()
    d.drag(tree.viewport(), *(QPointF(tree.visualItemRect(group.child(place)).center()) for place in (0, 1)))
    assert [item.id for item in d.project.archetypes] == ["thief", "guard"]


def test_many_entities_are_boxed_moved_edited_duplicated_and_deleted_together(designer):
    d = designer
    d.open("heist", "scenarios", 0)
    canvas = d.page.map
    before = d.project.scenarios[0].entities
    d.drag(canvas, canvas.to_screen(25 + 13.8j), canvas.to_screen(20 + 19j))
    assert len(d.document.also_selected) == 1
    d.drag(canvas, canvas.to_screen(24.2 + 15.7j), canvas.to_screen(23.2 + 12.7j))
    d.type(d.field("radius").box, "0.9")
    guard, crates = (d.project.scenarios[0].entities[place] for place in (2, 10))
    assert (guard.position, guard.radius, crates.radius) == (pytest.approx((21, 14), abs=0.11), 0.9, 0.9)
    assert d.document.undo_stack.count() == 2 and d.project.scenarios[0].entities[0] == before[0]
    d.type(d.field("scatter").box, "0")
    assert d.project.scenarios[0].entities[2].scatter == 0
    canvas.setFocus()
    d.press("Ctrl+D")
    assert len(d.project.scenarios[0].entities) == len(before) + 2
    d.press("Del")
    assert [each.id for each in d.project.scenarios[0].entities] == [each.id for each in before]
    with d.answering(QMessageBox.StandardButton.Cancel):
        d.press("Del")
    assert len(d.project.scenarios) == 2


def test_an_entity_pasted_into_another_scenario_brings_its_route(designer):
    d = designer
    d.open("heist", "scenarios", 0, "entities", 0)
    d.design.commands.actions["Copy"].trigger()
    with d.answering(*([QMessageBox.StandardButton.Discard] * d.document.is_modified)):
        d.open("first-steps", "scenarios", 0)
    d.design.commands.actions["Paste"].trigger()
    d.document.check()
    assert [route.id for route in d.project.scenarios[0].routes] == ["great_hall"]
    assert [each for each in d.document.problems if each.severity == "error"] == []


def test_the_palette_snapping_scattering_and_zones(designer):
    d = designer
    d.open("first-steps", "scenarios", 0)
    canvas = d.page.map
    palette = d.page.palette_list
    d.pick(d.page.snap, "Snap to tile")
    start = QPointF(palette.visualItemRect(palette.item(0)).center())
    d.drag(
        palette.viewport(),
        start,
        QPointF(palette.viewport().mapFromGlobal(canvas.mapToGlobal(canvas.to_screen(2.2 + 2.9j)))),
    )
    d.click(d.page.tools["scatter"])
    d.page.count.setValue(25)
    d.drag(canvas, canvas.to_screen(15.4 + 10.4j), canvas.to_screen(17.4 + 11j))
    d.click(d.page.tools["zone"])
    d.drag(canvas, canvas.to_screen(10.5 + 3.5j), canvas.to_screen(10.5 + 5.5j))
    single, crowd, zone = d.project.scenarios[0].entities[-3:]
    assert (single.position, crowd.position, crowd.count) == ((2.5, 2.5), (15.5, 10.5), 25)
    assert (crowd.scatter, zone.radius) == pytest.approx((2, 2), abs=0.11)
    assert d.project.setting(zone, "form") == "zone" and d.document.undo_stack.count() == 3


def test_a_curves_axis_names_the_arguments_of_its_input(designer):
    designer.open("heist")
    place = [each.id for each in designer.project.behaviors].index("investigate_noise")
    designer.document.select(("behaviors", place, "considerations", 0))
    assert designer.page.considerations.plot.getAxis("bottom").labelText == "Target is a noise"


def test_cards_widen_for_a_long_name_and_stay_within_the_page(designer):
    d = designer
    d.open("heist", "behaviors", 0, "considerations", 2)
    editor = d.page.considerations
    name = "Target is of type Carrot cake"
    d.type(d.field("considerations", 2, "name").box, name)
    assert editor.cards[2].width() >= editor.fontMetrics().horizontalAdvance(name) + 18
    d.type(d.field("considerations", 2, "name").box, name * 5)
    assert all(card.mapTo(editor, card.rect().topRight()).x() < editor.width() for card in editor.cards.values())
    assert editor.width() < d.page.width()
