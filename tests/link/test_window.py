"""The live link in the window, with the mouse, and with games that are real processes."""

import gc
import socket
import threading
from contextlib import suppress

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QLabel

from model.recordings.recording import Recording, read_recording
from model.schema.edits import rename
from tests.link.callers import hello, line, only_with_everything, ticks
from tests.link.linked_window import LinkedWindow
from widgets.link.spool_folder import SpoolFolder


@pytest.fixture
def d(designer, relay):
    linked = LinkedWindow(designer, relay)
    linked.open("heist")
    yield linked
    relay.lead_to(None)


def behavior_path(d, name, *field):
    return ("behaviors", [each.id for each in d.project.behaviors].index(name), *field)


def test_the_link_is_off_until_it_is_turned_on_and_a_port_in_use_offers_another(d, tmp_path):
    assert d.window.link.address is None
    assert not d.bar.listen.hasFocus()
    assert not any("link" in thread.name for thread in threading.enumerate())
    assert not (d.bar.status.isVisible() or d.bar.tuning.isVisible() or (tmp_path / "link").exists())
    with socket.create_server(("127.0.0.1", 0)) as holder:
        QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat).setValue(
            "link/port", holder.getsockname()[1]
        )
        d.click(d.bar.listen)
        assert "the port is in use" in d.notice
        assert not d.bar.listen.isChecked()
        d.click(d.button(d.bar.notice, "Where to listen…"))
        dialog = d.dialog()
        d.type(dialog.host, "my computer", enter=False)
        d.click(dialog.listen)
        assert "not an IP address" in dialog.trouble.text()
        d.type(dialog.host, "127.0.0.1", enter=False)
        dialog.port.setValue(0)
        d.click(dialog.listen)
    assert d.bar.listen.isChecked() and not d.notice
    assert str(d.window.link.address) in d.window.status.text()
    d.window.close()
    assert list((tmp_path / "link").iterdir()) == []


def test_a_game_is_paused_stepped_gone_back_in_tuned_and_saved(d, start_game, relay, tmp_path):
    d.listen()
    game = start_game().connect(relay)
    d.run()
    d.until(game, lambda: "Test (live)" in d.runs)
    d.pick(d.simulate.transport.scenario, "Test (live)")
    d.until(game, lambda: d.snapshot and d.snapshot.records and d.snapshot.tick > 12)
    assert d.snapshot.watched == "guard"

    paused_at = d.pause(game)
    for steps in (1, 2):
        d.transport("step")
        d.until(game, lambda steps=steps: d.snapshot.tick == paused_at + steps)
    assert game.do("frames", 5).tick == paused_at + 3
    assert d.seek(paused_at - 3).tick == paused_at - 3
    assert game.do("frames", 5).tick == paused_at + 3
    d.transport("play")
    d.until(game, lambda: d.snapshot.tick > paused_at + 5)

    d.tab(d.window.tabs, "Design")
    assert d.status == "Test runs its own config"
    assert "That is this project" in d.bar.status.toolTip()
    d.document.set(behavior_path(d, "chase", "enabled"), False)
    d.until(game, lambda: "This project differs" in d.bar.status.toolTip())
    assert "chase" in game.running
    d.tick(d.bar.tuning)
    d.until(game, lambda: "chase" not in game.running and d.status.startswith("Test runs edit 1 ("))
    d.document.undo()
    d.until(game, lambda: "chase" in game.running and d.status.startswith("Test runs edit 2 ("))
    assert "That is this project" in d.bar.status.toolTip()
    assert [run for run in d.runs if "Test" in run] == ["Test (live)"]

    with d.answering(tmp_path / "kept.jsonl"):
        d.choose(d.bar.more, "Save Test (live) as a recording…")
    d.wait_for(lambda: "Saved" in d.window.status.text())
    recording = read_recording(tmp_path / "kept.jsonl")
    assert recording.has_ended and recording.thought_count and recording.last_tick > paused_at


def test_a_games_decisions_are_scored_again_only_while_simulate_is_on_show(d, start_game, relay):
    d.listen()
    game = start_game().connect(relay)
    d.run()
    d.until(game, lambda: "Test (live)" in d.runs)
    d.pick(d.simulate.transport.scenario, "Test (live)")
    review = d.simulate.review
    d.until(game, lambda: d.snapshot and d.snapshot.records and d.snapshot.tick > 3)

    d.tab(d.window.tabs, "Design")
    left_at = d.simulate.player.live_edge
    d.until(game, lambda: d.simulate.player.live_edge > left_at + 2 and not review.is_busy)
    summary = review.summary.text()
    d.until(game, lambda: d.simulate.player.live_edge > left_at + 20)
    assert not review.is_busy and review.progress.value() < 100
    d.tab(d.window.tabs, "Simulate")
    d.wait_for(lambda: review.progress.value() == 100)
    assert review.summary.text() != summary


def test_a_project_with_errors_is_not_sent_and_a_refusal_is_explained(d, start_game, relay):
    d.listen()
    game = start_game().connect(relay)
    d.until(game, d.bar.tuning.isVisible)
    d.tick(d.bar.tuning)
    d.document.set(("inputs", 0, "formula"), "self.nonsense +")
    d.until(game, lambda: d.status == "Errors, so not sent. Test runs its own config")
    d.document.undo()
    d.until(game, lambda: d.status == "Test runs its own config")

    thieves = ("factions", [each.id for each in d.project.factions].index("thieves"))
    d.document.edit("Rename", (), lambda project: rename(project, thieves, "burglars"))
    d.until(game, lambda: d.status == "Edit refused. Test runs its own config")
    d.until(game, lambda: d.notice)
    assert "the faction 'thieves'" in d.notice
    d.document.undo()
    d.until(game, lambda: "That is this project" in d.bar.status.toolTip() and not d.notice)
    d.open("shooter")
    assert not d.bar.tuning.isChecked()


@pytest.mark.parametrize("language", ["python"])
def test_a_game_that_reloads_its_own_file_is_tuned_again(d, start_game, relay, tmp_path):
    d.listen()
    game = start_game().connect(relay)
    d.until(game, d.bar.tuning.isVisible)
    d.document.set(behavior_path(d, "chase", "enabled"), False)
    d.tick(d.bar.tuning)
    d.until(game, lambda: "edit 1" in d.status)
    game.do("reload", tmp_path / "config.json")
    d.until(game, lambda: "edit 2" in d.status and "chase" not in game.running)


def test_a_small_window_has_room_for_the_link_and_the_count_of_situations(d, call):
    d.open("squad")
    d.window.resize(960, 540)
    call(d.listen(), hello(game="A game with a very long name " * 9, config_version="v" * 99), ticks(0, 3))
    d.show_game()
    assert d.window.situation_count.isVisible()
    assert d.window.width() == 960
    assert d.window.tabs.width() >= d.window.tabs.sizeHint().width()


def test_two_games_a_restart_and_a_workbench_that_goes_and_comes_back(d, start_game, relay):
    d.listen()
    first = start_game().connect(relay)
    d.show_game(first)
    d.document.set(behavior_path(d, "chase", "enabled"), False)
    d.tick(d.bar.tuning)
    first.stop()
    d.wait_for(lambda: "gone without closing the link" in d.window.status.text())
    assert "Test (until" in d.simulate.transport.scenario.currentText()

    again = start_game().connect(relay)
    d.until(again, lambda: d.simulate.transport.scenario.currentText() == "Test (live)" and "edit" in d.status)
    assert "chase" not in again.do("frames", 10).running
    other = start_game().connect(relay, can_pause=False)
    d.until(other, lambda: "Test 2 (live)" in d.runs)
    paused_at = d.pause(again)
    d.pick(d.simulate.transport.scenario, "Test 2 (live)")
    d.until(again, lambda: again.tick > paused_at + 5)

    d.transport("play")
    frozen_at = d.shown().tick
    d.until(other, lambda: d.simulate.transport.playhead.maximum() > frozen_at + 5)
    assert d.shown().tick == frozen_at
    d.transport("now")
    d.until(other, lambda: d.snapshot.tick > frozen_at + 5)

    d.pick(d.simulate.transport.scenario, "Test (live)")
    paused_at = d.pause(again)
    relay.lead_to(None)
    d.click(d.bar.listen)
    d.until(again, lambda: again.tick > paused_at + 5)
    assert not any("(live)" in run for run in d.runs)
    d.listen()
    d.until(again, lambda: any("(live)" in run for run in d.runs))


def test_in_a_large_game_those_that_are_selected_are_watched(d, call):
    caller = call(d.listen(), hello(), ticks(0, 3, [f"g{number}" for number in range(9)]))
    d.show_game()
    d.watch("g4")
    d.wait_for(lambda: d.snapshot.watched == "g4")
    assert any(caller.hear("watch")["agents"] == ["g0", "g4"] for _ in range(3))
    assert "not watched" in d.snapshot.why_no_records


def test_faults_are_named_and_a_games_words_stay_plain(d, call):
    port = d.listen(token="sesame")
    for first, words in ((hello(token="barley"), "token is wrong"), (hello(token="sesame", stream=2), "version 2")):
        call(port, first)
        d.wait_for(lambda words=words: words in d.notice)
    name = "<b>R&D</b> <img src=x>"
    caller = call(port, hello(token="sesame", game=name + "\n"), ticks(0, 3))
    d.show_game()
    assert d.simulate.transport.scenario.currentText() == f"{name} (live)"
    assert "<img" not in d.bar.status.toolTip()
    assert d.bar.status.text().startswith("<b>R&&D")
    caller.send(b"{oops\n")
    d.wait_for(lambda: f"{name}, line 5: This line is damaged" in d.notice)
    holders = [each for each in d.window.findChildren(QLabel) if "<img" in each.text()]
    assert holders and all(each.textFormat() == Qt.TextFormat.PlainText for each in holders)
    assert d.seek(1).tick == 1
    call(port, hello(token="sesame"), b"x" * 2**24)
    d.wait_for(lambda: "longer than 16 MiB" in d.notice)
    d.click(d.button(d.bar.notice, "Dismiss"))
    assert not d.notice


@only_with_everything
def test_a_flood_is_named_and_is_followed_from_file_to_file(d, call, monkeypatch, tmp_path):
    monkeypatch.setattr("widgets.link.live_link.KEPT_BYTES", 2**19)
    caller = call(d.listen(), hello(), ticks(0, 10))
    d.show_game()
    burst = ticks(10, 60_000)

    def flood():
        with suppress(OSError):
            caller.send(burst)

    flooder = threading.Thread(target=flood)
    flooder.start()
    d.wait_for(lambda: "floods the link" in d.notice and d.snapshot and d.snapshot.run.first_tick > 5000)
    assert d.simulate.player.is_playing
    assert len(list((tmp_path / "link").glob("*/*.jsonl"))) <= 4
    d.click(d.bar.listen)
    flooder.join()
    assert not d.notice
    d.shown()
    gc.collect()
    kept = [each for each in gc.get_objects() if type(each) is Recording and tmp_path in each.file.path.parents]
    assert 0 < len(kept) <= 4


def test_only_the_last_few_ended_games_are_kept(d, call, tmp_path):
    port = d.listen()
    for number in range(5):
        call(port, hello(game=f"Run {number}"), ticks(0, 2), line("end")).hang_up()
        d.wait_for(lambda number=number: f"Run {number} has disconnected" in d.window.status.text())
    d.run()
    assert [run[:5] for run in d.runs if "until" in run] == ["Run 2", "Run 3", "Run 4"]
    assert len(list((tmp_path / "link").glob("*/*.jsonl"))) == 3


def test_what_a_crashed_window_left_is_cleared_but_not_what_an_open_one_has(tmp_path):
    held = SpoolFolder(tmp_path)
    open_one = held.new_path()
    open_one.touch()
    (tmp_path / "crashed").mkdir()
    (tmp_path / "crashed" / "game1.jsonl").touch()
    SpoolFolder(tmp_path).remove()
    assert list(tmp_path.glob("*/*.jsonl")) == [open_one]
