import re
from importlib import import_module
from pkgutil import walk_packages

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor, QTextTable
from PySide6.QtWidgets import QApplication, QDialog, QDockWidget

import widgets
from model.schema.base import Item
from model.schema.project import Project
from model.schema.specs import specs_of
from model.schema.steps import Walk
from widgets.design.pages import ItemPage
from widgets.design.workspace import _PAGES
from widgets.forms.phrase_menu import BUILD_A_QUERY
from widgets.help import manual
from widgets.help.manual import Topic
from widgets.help.part_topics import FIELDS, KINDS, topic_of_kind
from widgets.help.viewer import ManualWindow
from widgets.help.widget_topics import PANELS, WIDGETS, own_topic


def kinds_in(kind):
    inner = {each for spec in specs_of(kind).values() for each in (spec.element or spec).classes}
    return {kind}.union(*map(kinds_in, inner - {kind}))


def test_every_kind_of_part_has_a_page():
    assert sorted(kind.__name__ for kind in kinds_in(Project) if topic_of_kind(kind) is None) == []


def test_a_new_kind_has_the_page_of_its_family_or_the_heading_that_is_named_after_it():
    def kind(noun, base):
        return type("New", (base,), {"noun": noun, "__module__": __name__})

    assert topic_of_kind(kind("Spin", Walk)) == Topic("acting", "Steps", "Spin")
    assert topic_of_kind(kind("Ferry", Item)) == Topic("emergencies", "Ferries")
    assert topic_of_kind(kind("Quest", Item)) is None


def test_every_panel_page_and_dialog_has_a_page(designer):
    docks = designer.window.findChildren(QDockWidget)
    assert len(docks) > 20 and [dock.objectName() for dock in docks if own_topic(dock) is None] == []
    modules = [import_module(each.name) for each in walk_packages(widgets.__path__, "widgets.")]
    classes = {
        name: each
        for module in modules
        for name, each in vars(module).items()
        if isinstance(each, type) and each.__module__ == module.__name__
    }
    # The page of an item has the topic of that item.
    of_items = {ItemPage, *(page for name, page in _PAGES.items() if name in Project.model_fields)}
    needy = {name for name, each in classes.items() if issubclass(each, QDialog) or re.fullmatch(r".+Page", name)}
    assert needy - {page.__name__ for page in of_items} - WIDGETS.keys() == set()
    assert WIDGETS.keys() - classes.keys() == set()


def test_every_heading_field_and_row_that_help_names_is_there():
    texts = {section.topic: section.text for section in manual.sections()}
    texts |= dict.fromkeys(map(Topic, manual.pages()), "")
    named = [*KINDS, *FIELDS, *WIDGETS.values(), *PANELS.values()]
    assert [each for each in named if Topic(each.page, each.heading) not in texts] == []
    assert [each for each in named if each.row and f"· {each.row}" not in texts[Topic(each.page, each.heading)]] == []
    fields = {name for kind in kinds_in(Project) for name in specs_of(kind)}
    assert [name for names in FIELDS.values() for name in names if name not in fields] == []


def test_every_link_in_the_manual_leads_to_a_heading():
    anchors = {(f"{each.page}.md", manual.anchor_of(each.heading)) for each in manual.sections()}
    links = {
        (file or f"{page}.md", anchor)
        for page in manual.pages()
        for file, anchor in re.findall(r'href="([^"#]*)#([^"]+)"', manual.html_of(f"{page}.md"))
    }
    assert links and links - anchors == set()


def shown_manual():
    (window,) = [each for each in QApplication.topLevelWidgets() if isinstance(each, ManualWindow) and each.isVisible()]
    return window


def f1(d):
    """The page and heading, and the text that is marked, all of which must be on screen."""
    d.press("F1")
    window = shown_manual()
    view = window.view
    marks = [QTextCursor(each.cursor) for each in view.extraSelections()]
    assert all(view.viewport().rect().intersects(view.cursorRect(cursor)) for cursor in marks)
    found = (view.topic.page, view.topic.heading, *(cursor.selectedText() for cursor in marks))
    window.close()
    return found


def test_f1_opens_at_what_is_in_hand_in_each_workspace(designer):
    d = designer
    assert f1(d) == ("tutorial", "")
    d.open("first-steps", "properties", 0)
    d.design.outline.tree.setFocus()
    assert f1(d) == ("world", "Properties", "Number")
    d.field("visible").box.setFocus()
    assert f1(d) == ("knowledge", "Senses")
    d.design.outline.tree.setFocus()
    d.document.select(("behaviors", 0, "steps", 0))
    assert f1(d) == ("acting", "Steps", "Move to")
    d.design.problems.setFocus()
    assert f1(d) == ("problems", "Problems")
    d.document.select(("scenarios", 0))
    d.settle()
    d.tab(d.page.tabs.tabBar(), "Knowledge")
    d.page.tabs.setFocus()
    assert f1(d) == ("knowledge", "Headquarters")

    d.run()
    assert f1(d) == ("window", "Simulate")
    d.panel("Events")
    d.click(d.simulate.events.table.viewport())
    assert f1(d) == ("window", "Panels", "Events")

    d.tab(d.window.tabs, "Analyze")
    assert f1(d) == ("testing", "Expectations")
    d.tab(d.window.analyze.tabs.tabBar(), "Sweep")
    assert f1(d) == ("testing", "Sweeps")


def test_f1_works_in_a_dialog_and_the_manual_is_not_blocked_by_it(designer):
    d = designer
    d.open("first-steps", "inputs", 0)
    d.choose(d.field("formula").picker, BUILD_A_QUERY)
    dialog = d.dialog()
    dialog.activateWindow()
    d.settle()
    d.qtbot.keySequence(dialog, "F1")
    assert (shown_manual().view.topic, shown_manual().parent()) == (Topic("formulas", "Queries"), dialog)


def test_links_back_search_tables_and_pictures_work_and_follow_the_theme(designer):
    d = designer
    d.window.commands["light"].trigger()
    d.window.commands["manual"].trigger()
    window = shown_manual()
    view = window.view
    picture = view.document().resource(2, QUrl("images/design.png"))
    assert 300 < picture.width() <= view.viewport().width() and view.horizontalScrollBar().maximum() == 0
    assert any(isinstance(frame, QTextTable) for frame in view.document().rootFrame().childFrames())
    assert not window.back.isEnabled()

    def link():
        return view.document().find("query builder")

    view.setTextCursor(link())
    left_at = view.verticalScrollBar().value()
    middle = link()
    middle.movePosition(QTextCursor.MoveOperation.Left, n=1)
    middle.movePosition(QTextCursor.MoveOperation.Right, n=2)
    d.click(view.viewport(), view.cursorRect(middle).center())
    assert view.topic == Topic("formulas", "Queries") and window.contents.currentItem().text(0) == "Queries"
    assert view.verticalScrollBar().value() > 0
    d.click(window.back)
    assert (view.topic, view.verticalScrollBar().value()) == (Topic("window"), left_at)

    light = link().charFormat().foreground().color()
    d.window.commands["dark"].trigger()
    d.qtbot.waitUntil(lambda: link().charFormat().foreground().color().lightness() > light.lightness())
    d.window.commands["light"].trigger()

    d.qtbot.keyClicks(window.search, "Opacity GLASS\r")
    assert view.topic == Topic("knowledge", "Senses") and view.extraSelections()
    d.qtbot.keyClicks(window.search, " (zzz")
    assert window.nothing.isVisible()

    view.anchorClicked.emit(QUrl("../runtimes/python/guard.py"))
    assert "import " in view.toPlainText()
