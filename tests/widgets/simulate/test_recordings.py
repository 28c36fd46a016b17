import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QToolButton

from model.formats.project_file import save
from model.schema.paths import put
from tests.model.recordings.games import HEIST, MESH, hunt, play, record_hunt, recording_game, rewrite
from tests.widgets.designer import cells

# The newer way to make a drag event is not in the oldest Qt that is supported.
pytestmark = pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")


def at_rest(d):
    d.settle()
    simulate = d.simulate
    for _ in range(2):
        d.qtbot.waitUntil(lambda: not (simulate.recording_bar.is_reading or simulate.review.is_busy), timeout=60_000)
        d.shown()
    return d.shown()


def open_from_menu(d, path):
    with d.answering(path):
        d.window.commands["open_recording"].trigger()
    return at_rest(d)


def drop(d, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    rest = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    at = QPointF(300, 300)
    QApplication.sendEvent(d.window, QDragEnterEvent(at.toPoint(), *rest))
    QApplication.sendEvent(d.window, QDropEvent(at, *rest))
    return at_rest(d)


def test_a_recording_is_looked_into_with_no_project(designer):
    d = designer
    simulate = d.simulate
    assert open_from_menu(d, HEIST).tick == 0 and simulate.isVisible()
    assert simulate.transport.scenario.currentText() == "Recording: heist"
    d.seek(35)
    d.press(",")
    assert d.shown().tick == 34 and "Check last sighting" in cells(simulate.scores.tree.source)[0][0]
    d.click(simulate.scores.why_not)
    d.pick(simulate.why_not.behavior, "Patrol")
    d.shown()
    assert "It wins if its weight rises from 0.2 to 1.25." in simulate.why_not.answer.text()
    assert cells(simulate.knowledge.table.source)[0][:5] == ["thief", "position", "(6.2, 13)", "(4.2, 10.2)", "stale"]
    d.panel("Events")
    d.qtbot.waitUntil(lambda: "chose Chase → thief" in str(cells(simulate.events.table.source)))
    assert simulate.review.summary.text().startswith("The game agrees with the workbench on")

    for control in (simulate.maps.intervene, simulate.why_not.tune, simulate.timeline.keep):
        assert not control.isEnabled() and "needs a simulation" in control.toolTip()
    should = simulate.scores.corrections.should
    assert not should.isEnabled() and "Open the project" in should.toolTip()
    d.panel("Diagnostics")
    reason = simulate.docks["Diagnostics"].reason
    assert reason.isVisible() and "needs a simulation" in reason.text()

    d.seek(107)
    d.press("Space")
    d.qtbot.waitUntil(lambda: not simulate.player.is_playing)
    d.press(".")
    assert d.shown().tick == simulate.player.tick == 109


def test_a_game_s_decision_is_corrected_and_the_edit_s_reach_is_listed(designer, tmp_path):
    d = designer
    simulate = d.simulate
    made = hunt(selection={"momentum": 1})
    save(made, tmp_path / "hunt.json")
    drop(d, record_hunt(tmp_path / "bug.jsonl", made=made))
    d.seek(7)
    with d.answering(tmp_path / "hunt.json"):
        d.click(d.button(simulate.recording_bar, "Open the project…"))
    assert at_rest(d).tick == 7 and simulate.isVisible() and not simulate.recording_bar.isVisible()
    d.choose(simulate.scores.corrections.should, "rest")
    d.qtbot.waitUntil(lambda: bool(d.project.situations))
    assert (d.project.situations[0].label(), d.project.situations[0].moment.tick) == ("me should rest", 7)

    d.panel("Review")
    d.pick(simulate.review.view, "What the project would change")
    at_rest(d)
    assert simulate.review.summary.text() == "The project would change none of 10 decisions."
    d.document.edit("Weigh", (), lambda project: put(project, ("behaviors", 1, "weight"), 1.7))
    at_rest(d)
    table = simulate.review.table
    assert cells(table.source) == [["0.6 s", "me", "3", "Would choose rest, in place of chase → prey."]]
    table.doubleClicked.emit(table.source.index(0, 0))
    assert d.shown().tick == 6

    d.pick(simulate.transport.scenario, "test")
    assert not d.shown().run.is_from_game and simulate.maps.intervene.isEnabled()
    assert simulate.docks["Review"].isHidden() and "simulation" not in simulate.maps.intervene.toolTip()
    d.pick(simulate.transport.scenario, "Recording: bug")
    assert at_rest(d).run.is_from_game


def test_what_is_wrong_with_a_file_is_said_and_names_stay_plain(designer, tmp_path):
    d = designer
    simulate = d.simulate
    name = "<b>A&B</b>"
    file = tmp_path / "crash.log"
    with recording_game(file) as runtime:
        play(runtime, 6)

    def spoil(lines):
        lines[1]["names"] = {"me": name}
        lines[2]["whole"]["moment"]["entities"][1]["name"] = name
        lines[2]["whole"]["cycles"][0]["scores"][0]["raw"] = [[9]]

    rewrite(file, spoil)
    whole = file.read_bytes()
    file.write_bytes(b"".join(whole.splitlines(keepends=True)[:8])[:-5])
    assert drop(d, file).reached == 2
    bar = simulate.recording_bar
    assert "cut short" in bar.text.text() and "0.2 s" in bar.text.text()
    d.qtbot.waitUntil(lambda: simulate.review.is_on_show)
    assert f"chase → {name}: the input" in cells(simulate.review.table.source)[0][3]
    assert f"chase → {name}: the input" in simulate.maps.warning.text()
    naming = [each for each in d.window.findChildren(QLabel) if name in each.text()]
    assert naming and {each.textFormat() for each in naming} == {Qt.TextFormat.PlainText}
    file.write_bytes(whole)
    d.click(d.button(bar, "Look for more"))
    assert at_rest(d).reached == 5 and "cut short" not in bar.text.text()

    (tmp_path / "trace.jsonl").write_text('{"tick": 0, "kind": "chose"}\n', encoding="utf-8")
    assert drop(d, tmp_path / "trace.jsonl").reached == 5
    assert "trace.jsonl, line 1: This is not a recording" in d.message()

    assert drop(d, MESH).tick == simulate.transport.playhead.minimum() == 3
    assert simulate.transport.scenario.count() == len(d.project.scenarios) + 1


def test_a_long_recording_is_shown_while_it_is_read_and_the_reading_can_be_stopped(designer, tmp_path, monkeypatch):
    d = designer
    bar = d.simulate.recording_bar
    monkeypatch.setattr("widgets.simulate.recording_bar._SLICE_SECONDS", 0)
    while_reading = []

    def stop():
        while_reading.append((bar.text.text(), bar.progress.isVisibleTo(bar), bar.progress.value() < 100))
        next(each for each in bar.findChildren(QToolButton) if each.text() == "Stop").click()

    bar.opened.connect(stop)
    drop(d, record_hunt(tmp_path / "long.jsonl", 40))
    ((said, has_bar, is_partial),) = while_reading
    assert said.startswith("Reading the recording") and has_bar and is_partial
    assert "read only up to" in bar.text.text()
    d.click(d.button(bar, "Read on"))
    assert at_rest(d).reached == 39 and not bar.progress.isVisible()
    assert d.simulate.review.summary.text() == "The game agrees with the workbench on 40 decisions."
