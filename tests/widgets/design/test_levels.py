import json
import threading
import time

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QLabel

from model.formats.levels import reading
from model.schema.paths import put
from projects import copy_examples
from tests.levels import objects, point, tile_layer, tmx
from widgets.jobs import Job
from widgets.levels.bar import LevelBar
from widgets.levels.dialog import LevelDialog


def rest(d):
    """Until no work is left, including any that a repaint starts."""
    while True:
        time.sleep(0.01)
        d.settle()
        if not any(job.is_running for job in d.window.findChildren(Job)):
            return


def choose_level(d, file):
    with d.answering(file):
        d.window.commands["import_level"].trigger()
    rest(d)
    return d.dialog()


def pick(d, dialog, name, text):
    d.pick(
        next(each for each in dialog.findChildren(QComboBox) if each.accessibleName() == name and each.isVisible()),
        text,
    )
    rest(d)


def test_import_map_edit_import_again_undo_and_save(designer, tmp_path):
    d = designer
    rats = [point(1, "Rat", 1, 1), point(2, "Lamp", 2, 1)]
    file = tmx(tmp_path / "room.tmx", tile_layer("#### .... ...."), tile_layer(".... .... ~~..", "Bog"), objects(*rats))
    assert not d.window.commands["import_again"].isEnabled()
    dialog = choose_level(d, file)
    assert dialog.status.text() == "4 × 3 tiles (4 wall), 2 entities, 0 routes"
    pick(d, dialog, "layer:Bog", "Bog (new)")
    d.tab(dialog.tabs.tabBar(), "Objects")
    pick(d, dialog, "types:Lamp", "Leave out")
    dialog.tile_size.setValue(2)
    rest(d)
    assert (dialog.status.text(), d.project.scenarios) == ("4 × 3 tiles (2 bog, 4 wall), 1 entity, 0 routes", ())
    d.click(dialog.go)
    assert [(each.type, each.position) for each in d.project.scenarios[0].entities] == [("rat", (2, 2))]
    assert [item.id for item in (*d.project.types, *d.project.terrain_types)] == ["rat", "bog", "wall"]

    d.document.set(("scenarios", 0, "entities", 0, "heading"), 90)
    before = d.project
    moved = objects(point(1, "Rat", 3, 1), point(3, "Rat", 0, 1))
    tmx(file, tile_layer("###. .... ...."), tile_layer(".... .... ~~..", "Bog"), moved)
    d.click(d.page.findChild(LevelBar).again)
    rest(d)
    dialog = d.dialog()
    texts = [change.text for change in dialog.changes.changes]
    assert (len(texts), "Room › Rat: position (2, 2) → (6, 2)" in texts, dialog.changes.isVisible()) == (3, True, True)
    dialog.changes.revert_wanted.emit(next(each for each in dialog.changes.changes if each.kind == "added"))
    d.click(dialog.go)
    assert [(each.position, each.heading) for each in d.project.scenarios[0].entities] == [((6, 2), 90)]

    (tmp_path / "game").mkdir()
    with d.answering(tmp_path / "game/a.mindbench.json"):
        d.window.commands["save"].trigger()
    d.window.commands["undo"].trigger()
    assert d.project == before
    d.window.commands["save"].trigger()
    assert json.loads(d.document.file.read_bytes())["scenarios"][0]["level"]["file"] == "../room.tmx"


def test_a_fault_is_shown_as_plain_text_and_another_file_can_be_chosen(designer, tmp_path):
    d = designer
    dialog = choose_level(d, tmx(tmp_path / "a.tmx", '<tileset firstgid="1" source="&lt;b>.tsx"/>'))
    assert ("'<b>.tsx' is missing" in dialog.status.text(), dialog.go.isEnabled()) == (True, False)
    with d.answering(tmx(tmp_path / "b.tmx", tile_layer("#### .... ...."))):
        d.click(dialog.browse)
    rest(d)
    assert dialog.go.isEnabled()
    d.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Cancel))
    assert (d.document.is_modified, d.window.findChildren(LevelDialog)) == (False, [])


def test_cancel_does_not_wait_for_a_slow_file(designer, tmp_path, monkeypatch, qtbot):
    d = designer
    may_go_on = threading.Event()
    monkeypatch.setattr(
        "widgets.levels.dialog.read_level", lambda *given: may_go_on.wait(30) and reading.read_level(*given)
    )
    with d.answering(tmx(tmp_path / "a.tmx")):
        d.window.commands["import_level"].trigger()
    dialog = d.dialog()
    assert dialog.progress.isVisible()
    d.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Cancel))
    assert not dialog.isVisible()
    may_go_on.set()
    qtbot.waitUntil(lambda: d.settle() or not d.window.findChildren(LevelDialog))
    assert not d.document.is_modified


def is_grassy(d, canvas):
    canvas.grab()
    rest(d)
    color = QColor(canvas.grab().toImage().pixel(canvas.to_screen(24.5 + 9.5j).toPoint()))
    return color.green() > color.blue() + 30


def test_the_art_lies_under_the_maps_until_it_is_turned_off_or_lost(designer, tmp_path):
    d = designer
    copy_examples(tmp_path / "mine")
    assert d.window.files.open_source(str(tmp_path / "mine/farmyard.mindbench.json"))
    d.document.reveal(("scenarios", 0))
    d.settle()
    assert is_grassy(d, d.page.map)
    d.run()
    assert is_grassy(d, d.simulate.maps.left)
    d.window.commands["design"].trigger()
    d.tick(d.page.findChild(LevelBar).shows_art)
    assert not is_grassy(d, d.page.map)
    d.run()
    assert not is_grassy(d, d.simulate.maps.left)

    d.window.commands["undo"].trigger()
    (tmp_path / "mine/levels/farmyard.png").unlink()
    assert d.window.files.open_source(str(d.document.file))
    d.document.reveal(("scenarios", 0))
    assert (is_grassy(d, d.page.map), d.document.problems) == (False, [])
    assert "'farmyard.png' is missing" in d.page.findChild(LevelBar).trouble.text()

    if not tmp_path.drive:
        # With two slashes in front, the test's own folder is spelt as a server and a share would be.
        shared = put(d.project, ("scenarios", 0, "level", "file"), f"/{d.project.scenarios[0].level.file}")
        d.document.replace(shared, None, ("scenarios", 0))
        rest(d)
        assert any("network share" in each.text() for each in d.page.findChildren(QLabel))
