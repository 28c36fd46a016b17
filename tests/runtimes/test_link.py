"""The game's side of recordings and the live link, with real processes in both languages."""

import copy
import json
import math
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from mindbench_runtime import Config, Runtime, stream_ticks

from model.formats.config import build_config
from projects import open_project
from tests.runtimes.linking import PATIENCE, RunningGame, Workbench, wait_for
from tests.runtimes.streams import lines_in, of_kind, scenes_in, thoughts_in

HERE = Path(__file__).parent
MEBIBYTE = 2**20


@pytest.fixture(scope="module")
def config():
    return json.loads(json.dumps(build_config(open_project("example:heist")[0], ["guard"])))


@pytest.fixture
def workbench():
    made = Workbench()
    yield made
    made.stop()


@pytest.fixture(params=["python", "csharp"])
def start(request, config, tmp_path, workbench):
    """Starts a game. Every game is stopped before the workbench gives up its port."""
    (tmp_path / "config.json").write_text(json.dumps(config), encoding="utf-8")
    command = [sys.executable, "-S", HERE / "linked_game.py"]
    if request.param == "csharp":
        command = ["mono", request.getfixturevalue("csharp_program")(HERE / "LinkedGame.cs")]
    games = []

    def started():
        games.append(RunningGame([*command, tmp_path / "config.json"]))
        return games[-1]

    yield started
    for game in games:
        game.stop()


@pytest.fixture
def linked(start, workbench):
    game = start().connect(workbench.listen())
    return game, workbench.greet(game)


def without_chase(config):
    edited = copy.deepcopy(config)
    next(each for each in edited["behaviors"] if each["id"] == "chase")["enabled"] = False
    return edited


def pause(game, caller):
    caller.say("pause", paused=True)
    game.until(lambda: caller.heard("paused", paused=True))
    return game.tick


def assert_every_tick_is_told_or_marked(lines, count):
    ticks = []
    for place, line in enumerate(lines):
        if line["kind"] == "gap":
            ticks += range(line["first"], line["last"] + 1)
            assert lines[place + 1]["kind"] == "end" or lines[place + 1]["full"]
        elif line["kind"] == "tick":
            ticks.append(line["tick"])
    assert ticks == list(range(count))


# Recordings.


def test_a_recording_can_be_read_from_any_full_tick(start, config, tmp_path):
    file = tmp_path / "r.jsonl"
    game = start().do("record", file).do("frames", 120).do("fail").do("frames", 1).do("close")
    lines = lines_in(file)
    assert lines[0] == {
        **{"kind": "hello", "stream": 1, "game": 'Café "1"\n', "can_pause": False, "tick_length": 0.1, "seed": "0"},
        **{"map": {"rows": ["..#", "..."], "tile_size": 2, "legend": {"#": "wall"}}},
        **{"config": config, "config_version": ""},
    }
    assert (lines[-1], game.recording_status) == ({"kind": "end"}, f"Recorded to {file}.")
    assert all(line.startswith(b'{"kind":"') for line in file.read_bytes().splitlines())
    ticks = of_kind("tick", lines)
    assert [tick["tick"] for tick in ticks if tick.get("full")] == [0, 100]
    assert ticks[1]["set"] == {"thief": {"position": [3.143, -0.333]}}
    assert ticks[120]["reported"] == [["stopped", "guard", "chase", "thief", "failed", "no_route"]]
    assert sum(tick["thoughts"] for tick in ticks) == len(of_kind("thought", lines))
    assert {line["agent"] for line in of_kind("thought", lines)} == {"guard", "other"}
    late = lines[lines.index(ticks[100]) :]
    assert list(scenes_in(late))[-1] == list(scenes_in(lines))[-1]
    moment = [each["moment"] for each in thoughts_in(late) if each["moment"]["agent"] == "guard"][-1]
    assert moment["entities"][-1]["position"] == [3 + 20 / 7, -1 / 3]


def test_a_reload_by_the_game_is_in_the_recording(start, config, tmp_path):
    file = tmp_path / "r.jsonl"
    (tmp_path / "new.json").write_text(json.dumps(without_chase(config)), encoding="utf-8")
    game = start().do("record", file).do("frames", 3).do("fail")
    game.do("reload", tmp_path / "new.json").do("frames", 1).do("close")
    lines = lines_in(file)
    (told,) = of_kind("config", lines)
    following = lines[lines.index(told) + 1]
    assert (told["config"], told["config_version"]) == (without_chase(config), "")
    assert (following["tick"], following["full"]) == (3, True)
    assert following["reported"] == [["stopped", "guard", "chase", "thief", "failed", "no_route"]]


def test_a_newcomer_in_the_place_of_a_discarded_entity_is_told_by_its_own_id(start, tmp_path):
    game = start().do("record", tmp_path / "r.jsonl").do("frames", 1)
    names = ["second", "third", "third"]
    for name in names:
        game.do("replace", name).do("frames", 1)
    game.do("close")
    for name, scene in zip(names, list(scenes_in(lines_in(tmp_path / "r.jsonl")))[1:], strict=True):
        assert {name for name in scene if ":" not in name} == {"guard", "other", name}
        assert scene["other"]["values"]["reserved_by"] == name
        assert scene["guard"]["mind"]["running"] == {"chase": name}


def test_a_number_in_the_config_that_is_not_finite_is_null(config, tmp_path):
    runtime = Runtime(Config(config | {"note": math.inf}))
    runtime.record(tmp_path / "r.jsonl")
    runtime.close()
    assert lines_in(tmp_path / "r.jsonl")[0]["config"] == config | {"note": None}


def test_a_game_that_dies_of_an_exception_leaves_its_last_tick_and_no_end(start, tmp_path):
    game = start().do("record", tmp_path / "r.jsonl")
    game.tell("frames\t30\nthrow")
    assert game.process.wait(PATIENCE) != 0
    lines = lines_in(tmp_path / "r.jsonl")
    assert (of_kind("tick", lines)[-1]["tick"], of_kind("end", lines)) == (29, [])


@pytest.mark.parametrize("fault", ["full disk", "no folder"])
def test_a_file_that_cannot_be_written_ends_the_recording_and_not_the_game(start, tmp_path, fault):
    if fault == "full disk" and not Path("/dev/full").exists():
        pytest.skip("This system has no device that is always full.")
    file = "/dev/full" if fault == "full disk" else tmp_path / "nowhere" / "r.jsonl"
    game = start().do("record", file)
    game.until(lambda: "has ended" in game.recording_status)
    causes = ("No space left", "Disk full") if fault == "full disk" else ("No such file", "Could not find")
    assert any(cause in game.recording_status for cause in causes), game.recording_status
    assert game.tick + 20 == game.do("frames", 20).do("close").tick


def test_a_tick_that_is_too_long_is_a_gap(start, tmp_path):
    game = start().do("record", tmp_path / "r.jsonl", "guard").do("frames", 2)
    game.do("chatter", 16 * MEBIBYTE).do("frames", 1).do("chatter", 1).do("frames", 1).do("close")
    lines = lines_in(tmp_path / "r.jsonl")
    assert of_kind("gap", lines) == [{"kind": "gap", "first": 2, "last": 2, "cause": "too_long"}]
    assert_every_tick_is_told_or_marked(lines, 4)


def test_a_fault_in_describing_a_tick_is_a_gap(config, tmp_path, monkeypatch):
    runtime = Runtime(Config(config))
    runtime.add("guard", "guard", "guard", position=(0, 0))
    runtime.record(tmp_path / "r.jsonl")
    with monkeypatch.context() as spoilt:
        spoilt.setattr(stream_ticks, "rounded", None)
        assert runtime.think()
    runtime.next_tick()
    runtime.think()
    runtime.close()
    assert_every_tick_is_told_or_marked(lines_in(tmp_path / "r.jsonl"), 2)
    (gap,) = of_kind("gap", lines_in(tmp_path / "r.jsonl"))
    assert (gap["cause"], "TypeError" in gap["detail"]) == ("fault", True)


# The link.


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="This system does not list a process's sockets.")
def test_a_game_opens_no_socket_until_it_connects(start, workbench, tmp_path):
    def sockets():
        files = Path(f"/proc/{game.process.pid}/fd").iterdir()
        return [file for file in files if file.name != "2" and file.is_socket()]

    game = start().do("record", tmp_path / "r.jsonl").do("frames", 5)
    assert (sockets(), game.link_status) == ([], "")
    workbench.greet(game.connect(workbench.listen()))
    assert sockets()


def test_the_link_sends_the_watched_while_a_recording_keeps_its_own(start, workbench, tmp_path):
    game = start().do("record", tmp_path / "r.jsonl", "other").connect(workbench.listen(), token="secret")
    caller = workbench.greet(game)
    assert caller.heard("hello", token="secret", can_pause=True, game="Test") == caller.lines[:1]
    assert not caller.heard("thought")
    caller.say("watch", agents=["guard", "nobody"])
    game.until(lambda: len(caller.heard("thought")) > 1)
    assert {each["cycles"][-1]["winner"][0] for each in thoughts_in(caller.lines)} == {"chase"}
    caller.say("watch", agents="all")
    game.until(lambda: caller.heard("thought", agent="other"))
    game.do("close").until(lambda: caller.has_hung_up, ["nothing"])
    assert (caller.lines[-1], game.link_status) == ({"kind": "end"}, "")
    recorded = lines_in(tmp_path / "r.jsonl")
    assert list(scenes_in(caller.lines)) == list(scenes_in(recorded))
    assert {line["agent"] for line in of_kind("thought", recorded)} == {"other"}
    assert "token" not in recorded[0]


def test_a_map_that_the_game_changes_later_is_sent_as_it_was(config, workbench):
    runtime = Runtime(Config(config))
    rows = ["..#"]
    runtime.connect("127.0.0.1", workbench.listen().port, map={"rows": rows})
    try:
        wait_for(workbench.next_caller).hang_up()
        rows.append(object())
        caller = wait_for(workbench.next_caller)
        wait_for(lambda: runtime.poll() and caller.heard("hello", map={"rows": ["..#"]}))
    finally:
        runtime.close()


def test_a_game_is_paused_stepped_and_tuned(linked, config):
    game, caller = linked
    paused_at = pause(game, caller)
    assert (game.do("frames", 10).tick, game.running) == (paused_at, "chase")
    caller.say("config", config=without_chase(config), config_version="edit 1")
    game.until(lambda: caller.heard("config", config_version="edit 1", config=without_chase(config), dropped=[]))
    caller.say("step")
    caller.say("step")
    game.until(lambda: caller.heard("tick", tick=paused_at + 1))
    assert caller.heard("tick", tick=paused_at, full=True)
    assert game.do("frames", 10).tick == paused_at + 2
    assert game.running != "chase"
    caller.say("pause", paused=False)
    game.until(lambda: caller.heard("paused", paused=False) and game.tick > paused_at + 2)


def test_a_game_that_never_polls_is_tuned_and_not_paused(start, workbench, config):
    game = start().connect(workbench.listen(), can_pause=False)
    caller = workbench.greet(game)
    caller.say("pause", paused=True)
    caller.say("config", config=without_chase(config), config_version="edit 1")
    game.until(lambda: caller.heard("config") and game.running != "chase", ["tick"])
    assert game.tick + 5 == game.do("frames", 5).tick
    assert not caller.heard("paused")


def test_a_game_with_an_actor_reports_its_ends_and_is_tuned_within_a_tick(start, workbench, config):
    game = start().do("act").connect(workbench.listen(), can_pause=False)
    caller = workbench.greet(game)
    game.until(lambda: caller.heard("tick", tick=1), ["tick"])
    assert ["stopped", "guard", "chase", "thief", "failed", "stuck"] in caller.heard("tick", tick=1)[0]["reported"]
    caller.say("config", config=without_chase(config), config_version="edit 1")
    game.until(lambda: caller.heard("config"), ["tick"])
    game.do("frames", 5).do("close").until(lambda: caller.has_hung_up, ["nothing"])
    assert not caller.heard("gap")
    assert_every_tick_is_told_or_marked(caller.lines, game.tick)


def test_a_config_that_would_harm_the_game_is_refused_with_the_reason(linked, config):
    game, caller = linked
    needs_query = config | {"game_supplies": config["game_supplies"] | {"queries": ["height_at"]}}
    renamed = json.loads(json.dumps(config).replace('"bottles"', '"flasks"'))
    offers = {
        "not a config": None,
        "format 99": config | {"format": 99},
        "behaviors is not a list": config | {"behaviors": 3},
        "does not supply": needs_query,
        "lacks the property 'bottles'": renamed,
    }
    for reason, offered in offers.items():
        caller.say("config", config=offered, config_version=reason)
        (refusal,) = game.until(lambda reason=reason: caller.heard("config_refused", config_version=reason))
        assert reason in refusal["reason"]
    assert (game.running, caller.heard("config"), caller.has_hung_up) == ("chase", [], False)


def test_a_game_plays_with_no_listener_and_connects_once_there_is_one(start, workbench):
    game = start().connect(workbench)
    game.until(lambda: f"no workbench at 127.0.0.1:{workbench.port}" in game.link_status)
    alone = game.do("frames", 50).tick
    caller = workbench.listen().greet(game)
    assert [line["kind"] for line in caller.lines[:2]] == ["hello", "tick"]
    assert caller.lines[1]["full"] and caller.lines[1]["tick"] >= alone >= 50


def test_a_pause_lapses_when_the_workbench_hangs_up_and_the_game_calls_again(linked, workbench, config):
    game, caller = linked
    caller.say("config", config=without_chase(config), config_version="edit 1")
    paused_at = pause(game, caller)
    caller.hang_up()
    game.until(lambda: game.tick > paused_at)
    assert workbench.greet(game).heard("hello", config_version="edit 1", config=without_chase(config))


def test_a_pause_lapses_when_the_workbench_freezes(linked):
    game, caller = linked
    paused_at = pause(game, caller)
    caller.beats = False
    game.until(lambda: game.tick > paused_at and "does not answer" in game.link_status)


LISTENER = """
import socket, sys
server = socket.socket(fileno=int(sys.argv[1]))
peer, _address = server.accept()
peer.sendall(b'{"kind":"pause","paused":true}\\n')
sys.stdin.read()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="The listener inherits the test's socket.")
def test_a_pause_lapses_when_the_workbench_is_killed(start, workbench):
    handle = workbench.listen().handle
    command = [sys.executable, "-S", "-c", LISTENER, str(handle)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[handle]) as listener:
        game = start().connect(workbench)
        game.until(lambda: game.tick == game.do("frames", 1).tick)
        listener.kill()
    paused_at = game.tick
    game.until(lambda: game.tick > paused_at)
    assert workbench.greet(game).heard("hello")


def test_a_listener_that_stops_reading_gets_a_gap_and_never_holds_the_game_up(linked):
    game, caller = linked
    caller.reads.clear()
    stalled_at = game.tick
    game.do("chatter", MEBIBYTE // 4).do("frames", 200).do("chatter", 1)
    caller.reads.set()
    game.until(lambda: caller.heard("gap", cause="slow_reader"))
    game.do("close").until(lambda: caller.has_hung_up, ["nothing"])
    assert_every_tick_is_told_or_marked(caller.lines, game.tick)
    # 4 MiB in the game, and what the system's buffers took.
    assert caller.heard("gap")[0]["first"] - stalled_at < 80


def test_closing_does_not_wait_for_a_listener_that_has_stopped_reading(linked):
    game, caller = linked
    caller.reads.clear()
    assert game.do("chatter", MEBIBYTE).do("frames", 20).do("close").link_status == ""
    game.process.stdin.close()
    assert game.process.wait(PATIENCE) == 0


def test_two_games_and_one_that_restarts_each_have_their_own_stream(linked, start, workbench):
    first, caller = linked
    second = start().connect(workbench)
    other_caller = workbench.greet(second)
    paused_at = pause(first, caller)
    assert (first.do("frames", 5).tick, second.tick + 5) == (paused_at, second.do("frames", 5).tick)
    second.stop()
    first.until(lambda: other_caller.has_hung_up)
    assert not other_caller.heard("end")
    assert workbench.greet(start().connect(workbench)).heard("tick", tick=0, full=True)


def test_a_refusal_reaches_the_game_in_the_workbenchs_words(linked):
    game, caller = linked
    caller.say("refused", cause="token", message="Its token is wrong.")
    game.until(lambda: game.link_status.endswith("refused the game: Its token is wrong.") and caller.has_hung_up)


JUNK = {
    "another protocol": (b"HTTP/1.1 400 Bad Request\r\n\r\n", "a line that is not JSON"),
    "not text": (b"\xff\xfe\x00\x80\n", "a line that is not JSON"),
    "too deep": (b"[" * 100_000 + b"\n", "a line that is not JSON"),
    "no object": (b"[1]\n", "a line with no proper 'kind'"),
    "wrong member": (b'{"kind":"watch","agents":7}\n', "a line with no proper 'agents'"),
    "too long": (b" " * 17 * MEBIBYTE, "a line of more than 16 MiB"),
}


def test_junk_ends_the_connection_and_is_named(start, workbench):
    game = start()
    workbench.listen()
    for junk, cause in JUNK.values():
        caller = workbench.greet(game.connect(workbench))
        pause(game, caller)
        caller.send(junk)
        game.until(lambda cause=cause: cause in game.link_status)
        assert game.tick + 1 == game.do("frames", 1).do("close").tick
        while late := workbench.next_caller():
            late.hang_up()


def test_a_flood_of_orders_and_unknown_kinds_is_survived(linked):
    game, caller = linked
    flood = b'{"kind":"step"}\n{"kind":"new","x":1}\n{"kind":"watch","agents":["guard"]}\n' * 10_000
    caller.send(flood + b'{"kind":"config","config_version":"last"}\n')
    game.until(lambda: caller.heard("config_refused"), ["frames", 1])
    caller.say("pause", paused=True)
    game.until(lambda: game.tick == game.do("frames", 1).tick)
    assert not caller.has_hung_up


def test_bad_arguments_are_refused_before_anything_starts(config, tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "create_connection", None)
    runtime = Runtime(Config(config))
    threads = threading.active_count()
    with pytest.raises(ValueError, match="from 1 to 65535, not 70000"):
        runtime.connect("127.0.0.1", 70000)
    with pytest.raises(ValueError, match="A host is a name or an address, not ''"):
        runtime.connect("", 70000)
    with pytest.raises(ValueError, match="must be plain data"):
        runtime.record(tmp_path / "r.jsonl", map={"rows": {1, 2}})
    assert (threading.active_count() <= threads, runtime.poll(), list(tmp_path.iterdir())) == (True, True, [])
