"""Kits and the gallery, by mouse, with the clicks counted."""

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from model.schema.project import Project, find
from projects.library import project_from_kit
from tests.building import Play
from widgets.forms.formula_box import FormulaBox


class Mouse(QObject):
    """Counts the presses that reach the window, and notes any key that goes into a formula."""

    def __init__(self, designer):
        super().__init__()
        self.d = designer
        self.clicks = 0
        self.formula_keys = 0
        self._is_down = False

    def eventFilter(self, watched, event):
        # A press that a widget ignores goes on to its parent, and is still one click.
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(watched, QWidget) and not self._is_down:
            self.clicks += 1
            self._is_down = True
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._is_down = False
        elif event.type() == QEvent.Type.KeyPress and isinstance(watched, FormulaBox):
            self.formula_keys += 1
        return False

    def item(self, view, text):
        """It must be in sight without scrolling."""
        (item,) = view.findItems(text, Qt.MatchFlag.MatchExactly)
        assert view.viewport().rect().contains(view.visualItemRect(item).center())
        self.d.click_item(view, text)

    def gallery(self, recipe=None):
        outline = self.d.design.outline
        self.d.click(outline.tree.viewport(), outline.tree.plus_of(outline.groups["behaviors"]).center())
        gallery = self.d.dialog()
        if recipe:
            self.item(gallery.tiles.grid, recipe)
        return gallery

    def add(self, recipe):
        self.d.click(self.gallery(recipe).add)

    def pick(self, combo, text):
        """The helper picks the entry by key, so that counts as a click too."""
        self.d.pick(combo, text)
        self.clicks += 1

    def choose(self, button, title):
        self.d.choose(button, title)
        self.clicks += 1

    def name(self, picker, text):
        if not picker.name.isVisible():
            self.pick(picker.choice, "A new one")
        self.d.type(picker.name, text, enter=False)

    def open_scenario(self):
        outline = self.d.design.outline
        self.d.click(
            outline.tree.viewport(), outline.tree.visualItemRect(outline.groups["scenarios"].child(0)).center()
        )


@pytest.fixture
def mouse(designer):
    counter = Mouse(designer)
    QApplication.instance().installEventFilter(counter)
    yield counter
    QApplication.instance().removeEventFilter(counter)


@pytest.mark.parametrize(
    ("recipe", "behavior"), [("Chase", "chase"), ("Shoot", "shoot"), ("Flee when hurt", "flee_when_hurt")]
)
def test_from_a_blank_project_a_behavior_that_runs_takes_three_clicks_and_one_undo(mouse, recipe, behavior):
    d = mouse.d
    mouse.add(recipe)
    assert mouse.clicks == 3
    d.document.check()
    assert (d.document.problems, d.page.value.id) == ([], behavior)
    assert Play(d.project).to(1).events("chose", behavior=behavior)
    d.document.undo()
    assert d.project == Project()


def test_two_squads_that_fight_to_an_outcome_among_walls(mouse):
    d = mouse.d
    for recipe in ("Shoot", "Advance", "Chase", "Flee when hurt"):
        mouse.add(recipe)
    mouse.open_scenario()
    canvas = d.page.map
    mouse.choose(d.page.tools["paint"], "Wall")
    for start, end in ((14.5 + 7.5j, 14.5 + 9.5j), (14.5 + 12.5j, 14.5 + 14.5j), (8.5 + 6.5j, 11.5 + 6.5j)):
        d.drag(canvas, canvas.to_screen(start), canvas.to_screen(end))
    for side, x in (("Red", 8), ("Blue", 21)):
        mouse.item(d.page.palette_list, f"{side} Agent")
        d.click_map(canvas, x, 12)
    d.tab(d.window.tabs, "Simulate")
    assert (mouse.clicks, mouse.formula_keys) == (23, 0)
    d.document.check()
    assert d.document.problems == []
    assert "".join(d.project.scenarios[0].terrain.rows).count("w") == 10
    play = Play(d.project)
    assert play.until("outcome", limit=600)["winner"] in ("red", "blue")
    assert len(play.events("destroyed")) >= 4


def test_wolves_and_sheep_with_no_kit(mouse):
    d = mouse.d
    gallery = mouse.gallery("Melee")
    mouse.name(gallery.archetype, "Wolf")
    mouse.name(gallery.form.pickers["whom"], "Sheep")
    d.click(gallery.add)
    mouse.add("Wander")
    gallery = mouse.gallery("Flee")
    mouse.pick(gallery.archetype.choice, "Sheep")
    mouse.pick(gallery.form.pickers["whom"].choice, "Any Wolf")
    d.click(gallery.add)
    gallery = mouse.gallery("Eat")
    mouse.name(gallery.form.pickers["types.food"], "Grass")
    d.click(gallery.add)
    for recipe in ("Breed", "Wander"):
        mouse.add(recipe)
    assert mouse.clicks == 27
    d.document.check()
    assert (d.document.problems, d.project.factions) == ([], ())
    assert [each.behaviors for each in d.project.behavior_sets] == [
        ("melee_sheep", "wander"),
        ("flee_wolf", "eat", "breed", "wander"),
    ]
    play = Play(d.project)
    assert play.until("destroyed", limit=200, killed_with="melee_sheep")["entity"].startswith("sheep")


def test_a_new_archetype_can_be_placed_on_either_side_and_is_mortal(designer):
    d = designer
    d.open("shooter")
    d.new("Archetype", "Sniper")
    d.document.select(("scenarios", 0))
    d.click_item(d.page.palette_list, "Blue Sniper")
    d.click_map(d.page.map, 20, 8)
    sniper = d.project.scenarios[0].entities[-1]
    assert (sniper.archetype, sniper.faction) == ("sniper", "blue")
    assert any(kind.rules for kind in d.project.lineage(sniper.type))
    assert d.page.palette_list.currentItem().text() == "Sniper"
    assert d.page.palette_list.findItems("Character", Qt.MatchFlag.MatchExactly) == []


def test_kits_start_from_the_welcome_page_and_from_the_file_menu(designer):
    d = designer
    d.click(d.button(d.design.welcome, "Needs"))
    assert (d.project, d.document.file, d.page.path) == (project_from_kit("needs"), None, ("scenarios", 0))
    d.open("stealth")
    assert d.project == project_from_kit("stealth")
    d.open("new")
    d.click(d.button(d.design.welcome, "Blank"))
    assert (d.project, d.dialog().windowTitle()) == (Project(), "Add a behavior")


def test_the_gallery_searches_refuses_a_bad_number_and_leaves_out_what_is_unticked(mouse):
    d = mouse.d
    gallery = mouse.gallery()
    QTest.keyClicks(gallery.tiles.search, "zzz")
    assert not gallery.add.isEnabled()
    d.type(gallery.tiles.search, "retreat", enter=False)
    assert gallery.tiles.current == "flee-when-hurt"
    d.type(gallery.tiles.search, "gun", enter=False)
    d.type(gallery.form.numbers["range"], "far")
    assert "Range: 'far' is not a number" in gallery.form.fault.text() and not gallery.add.isEnabled()
    d.type(gallery.form.numbers["range"], "14", enter=False)
    assert gallery.form.offers["sight"].accessibleName() == "Let Agent see 14 m"
    d.tick(gallery.form.offers["reload"])
    QTest.keyClick(gallery.tiles.search, Qt.Key.Key_Return)
    assert ([each.id for each in d.project.behaviors], d.project.archetypes[0].sight.range) == (["shoot"], 14)


def test_a_recipe_joins_the_archetype_in_hand(mouse):
    d = mouse.d
    d.open("stealth", "archetypes", 1)
    mouse.add("Rest")
    assert "rest" in find(d.project.behavior_sets, "thief_behaviors").behaviors


def test_a_consideration_from_a_recipe(designer):
    d = designer
    d.open("shooter", "behaviors", 0)
    d.click(d.page.considerations.adder)
    dialog = d.dialog()
    QTest.keyClicks(dialog.picker.search, "outnumbered")
    d.type(dialog.form.numbers["distance"], "5")
    added = d.project.behaviors[0].considerations[-1]
    assert added.name == "Is outnumbered" and find(d.project.inputs, added.input).formula.count("<= 5") == 2
    d.document.undo()
    assert d.project == project_from_kit("shooter")


def test_a_behavior_is_saved_as_a_recipe_used_in_another_project_and_removed(mouse, tmp_path):
    d = mouse.d
    d.open("shooter", "behaviors", 0)
    d.window.recipes.save_action.trigger()
    dialog = d.dialog()
    d.type(dialog.name, "<b>Snipe", enter=False)
    (damage,) = dialog.numbers.findItems("Health: Amount", Qt.MatchFlag.MatchStartsWith)
    damage.setCheckState(Qt.CheckState.Checked)
    d.click(dialog.save)
    (tmp_path / "recipes" / "torn.recipe.json").write_text("{", encoding="utf-8")

    d.open("new")
    gallery = mouse.gallery("<b>Snipe")
    assert "torn.recipe.json" in gallery.unread.text()
    d.type(gallery.form.numbers["number_1"], "100")
    assert d.project.behaviors[0].name == "<b>Snipe"
    assert Play(d.project).until("destroyed", limit=40)

    gallery = mouse.gallery("<b>Snipe")
    with d.answering(QMessageBox.StandardButton.Yes):
        d.click(gallery.remove)
    assert [file.name for file in (tmp_path / "recipes").iterdir()] == ["torn.recipe.json"]
    assert gallery.tiles.grid.findItems("<b>Snipe", Qt.MatchFlag.MatchExactly) == []


def test_the_preview_of_a_shared_behavior_stays_with_the_archetype_that_it_last_showed(designer):
    d = designer
    d.open("shooter")
    soldier = d.project.archetypes[0]
    d.document.set(("archetypes",), (soldier, soldier.model_copy(update={"id": "brute", "name": "Brute"})))
    for selection in (("archetypes", 1), ("behaviors", 0)):
        d.document.select(selection)
        d.settle()
    assert d.design.preview.archetype.currentText() == "Brute"
