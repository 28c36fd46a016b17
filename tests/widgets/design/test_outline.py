"""The project's tree: its sections, what it leaves out, and its plus signs."""

from PySide6.QtWidgets import QApplication

from model.schema.project import COLLECTIONS, Project
from widgets.design.outline_rows import KINDS


def shown(rows):
    return [name for name, row in rows.items() if not row.isHidden()]


def test_every_collection_has_a_place():
    assert sorted(KINDS) == sorted(COLLECTIONS)


def test_a_kind_shows_only_while_it_is_used(designer):
    d = designer
    outline = d.design.outline
    d.document.replace(Project(), None, ())
    assert shown(outline.sections) == ["Minds", "World", "Scenarios and tests"]
    assert shown(outline.groups) == ["archetypes", "behaviors", "knowledge_types", "scenarios", "situations"]
    d.new("Detector", "Alarm")
    assert "Emergencies" in shown(outline.sections)
    assert outline.tree.currentItem().text(0) == "Alarm"
    d.type(outline.search, "alarm", enter=False)
    assert (shown(outline.sections), shown(outline.groups)) == (["Emergencies"], ["detectors"])
    outline.search.clear()
    d.document.undo()
    d.document.undo()
    assert shown(outline.groups) == ["archetypes", "behaviors", "knowledge_types", "scenarios", "situations"]


def test_a_rows_plus_adds_to_it(designer):
    d = designer
    outline = d.design.outline
    d.document.replace(Project(), None, ())
    d.click(outline.tree.viewport(), outline.tree.plus_of(outline.groups["archetypes"]).center())
    assert len(d.project.archetypes) == 1
    assert outline.groups["archetypes"].isExpanded()
    d.click(outline.tree.viewport(), outline.tree.plus_of(outline.sections["Minds"]).center())
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if action.text() == "Key").trigger()
    menu.close()
    assert d.document.selection[:2] == ("keys", 0)
