"""The whole loop, with the mouse, on the stealth game in a process of its own."""

import sys
from pathlib import Path

from app.stealth_command import copy_game_files
from tests.link.linked_window import LinkedWindow
from tests.runtimes.linking import RunningGame


def doing(d):
    return d.snapshot.update_decision.winner.behavior.id if d.snapshot.records else None


def test_a_guard_who_falls_for_a_coin_is_taught_better_while_the_game_runs(designer, relay, tmp_path, request):
    d = LinkedWindow(designer, relay)
    copy_game_files(tmp_path)
    d.window.files.open_source(str(tmp_path / "museum.mindbench.json"))
    d.listen()
    request.addfinalizer(lambda: relay.lead_to(None))
    game = RunningGame([sys.executable, Path(__file__).with_name("museum_player.py"), tmp_path, relay.port])
    request.addfinalizer(game.stop)
    game.do("frames", 1)
    d.show_game()
    d.watch("ada")
    assert "That is this project" in d.bar.status.toolTip()

    game.do("frames", 6, "right").do("frames", 10, "space")
    d.until(game, lambda: game.running == "investigate" and doing(d) == "investigate")
    paused_at = d.pause(game)
    for _ in range(2):
        d.transport("back")
    assert d.shown().tick == paused_at - 2
    assert not d.snapshot.warnings

    d.click(d.button(d.simulate.scores, "Why not…"))
    d.pick(d.simulate.why_not.behavior, "Patrol")
    d.wait_for(lambda: "Investigate" in d.simulate.why_not.answer.text())
    d.choose(d.simulate.scores.corrections.should, "Patrol")
    count = d.window.situation_count
    d.wait_for(lambda: count.holds is False)
    d.tick(d.bar.tuning)
    d.click(count)
    d.click(d.button(d.page, "Teach"))
    dialog = d.dialog()
    d.wait_for(lambda: dialog.cards and not dialog.work.is_busy)
    d.settle()
    assert (game.do("frames", 5).tick, game.running) == (paused_at + 1, "investigate")
    d.click(dialog.cards[0].apply)
    d.until(game, lambda: "edit 1" in d.status and "That is this project" in d.bar.status.toolTip())
    assert count.holds

    d.run()
    d.transport("play")
    d.until(game, lambda: game.running == "patrol")
    # It thinks every fourth tick. Left to itself, it would be at the coin for seconds yet.
    assert game.tick <= paused_at + 6
    d.until(game, lambda: doing(d) == "patrol")
    assert not d.snapshot.warnings
    assert [run for run in d.runs if "(" in run] == ["Museum (live)"]
