"""The listener with callers that get the stream wrong, or send too much of it."""

import errno
import itertools
import socket
from pathlib import Path

import pytest

from model.errors import MindbenchError
from model.link.address import Address
from model.link.listener import MAX_GAMES, Listener
from model.link.spool import Spool
from model.recordings.recording import read_recording
from tests.link.callers import heist_config, hello, line, ticks, until

KEPT = 2**17


@pytest.fixture
def listen(tmp_path):
    listeners = []
    numbers = itertools.count()

    def start(token=""):
        def spool_for(name):
            return Spool(tmp_path / f"game{next(numbers)}.jsonl", name, kept_bytes=KEPT)

        listeners.append(Listener(Address(port=0, token=token), spool_for))
        return listeners[-1]

    yield start
    for listener in listeners:
        listener.close()


def arrival(listener):
    until(lambda: listener.arrivals)
    return listener.arrivals.popleft()


def saved(game, path):
    list(game.spool.save(path))
    return read_recording(path)


def test_only_loopback_goes_without_a_token():
    assert (Address().host, Address().token) == ("127.0.0.1", "")
    assert str(Address("::1", 5)) == "[::1]:5"
    for host in ("0.0.0.0", "::", "192.0.2.1"):
        with pytest.raises(MindbenchError, match="needs a token"):
            Address(host, token=" ")
        assert "secret" not in repr(Address(host, token="secret"))
    with pytest.raises(MindbenchError, match="not an IP address"):
        Address("")
    with pytest.raises(MindbenchError, match="not 65536"):
        Address(port=65536)


@pytest.mark.parametrize(
    ("first", "cause", "words"),
    [
        (hello(token="café", stream=2), "version", "version 2 of the stream, and this Mindbench speaks version 1"),
        (hello(token="cafe"), "token", "token is wrong"),
        (hello(token=["café"]), "token", "token is wrong"),
        (hello(), "token", "gave no token"),
        (hello(token="café", tick_length=0), "damaged", "damaged at tick_length"),
        (hello(token="café", config={"kind": "other"}), "damaged", "config is not one that Mindbench exported"),
        (b"\xff\xfe\n", "token", "not a game's hello"),
    ],
    ids=["version", "token", "odd token", "no token", "tick length", "config", "junk"],
)
def test_a_caller_that_is_turned_away_is_told_why_and_leaves_no_file(listen, call, tmp_path, first, cause, words):
    listener = listen("café")
    refusal = call(listener.address.port, first, ticks(0, 3)).hear("refused")
    assert refusal["cause"] == cause
    assert words in refusal["message"]
    assert listener.turned_away.pop().message.endswith(refusal["message"])
    assert not listener.arrivals
    assert list(tmp_path.iterdir()) == []


def test_the_token_is_not_kept(listen, call, tmp_path):
    listener = listen("open sesame")
    call(listener.address.port, hello(token="open sesame"), ticks(0, 3))
    game = arrival(listener)
    until(lambda: game.recording.tick_count == 3)
    assert saved(game, tmp_path / "saved.jsonl").has_ended
    assert not any(b"sesame" in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (b'{"kind":"tick","tick":3,"set":{"gu\n', "Port, line 5: This line is damaged: it is not JSON."),
        (line("tick", tick=3, thoughts=1) + b'{"kind":"thought","ag\n', "Port, line 6: This line is damaged"),
        (line("paused", paused=[]), "Port, line 5: This line is damaged at paused"),
        (line("config", config=3), "Port, line 5: This line is damaged at config"),
        (line("tick", tick=1), "ticks must rise"),
        (None, "longer than 16 MiB"),
    ],
    ids=["tick", "thought", "paused", "config", "order", "oversized"],
)
def test_a_bad_line_ends_the_link_and_keeps_the_ticks_before_it(listen, call, tmp_path, bad, words):
    listener = listen()
    caller = call(listener.address.port, hello(), ticks(0, 3), bad or b"x" * 17 * 2**20)
    assert words in caller.hear("refused")["message"]
    game = arrival(listener)
    assert not game.is_connected
    assert words in game.fault
    recording = saved(game, tmp_path / "saved.jsonl")
    assert (recording.tick_count, recording.fault, recording.is_cut_short) == (3, None, True)


def test_lines_may_come_in_pieces_and_with_carriage_returns(listen, call):
    listener = listen()
    caller = call(listener.address.port)
    stream = (hello() + line("novelty") + ticks(0, 12) + line("end")).replace(b"\n", b"\r\n")
    for at in range(0, len(stream), 7):
        caller.send(stream[at : at + 7])
    caller.hang_up()
    game = arrival(listener)
    until(lambda: not game.is_connected)
    assert (game.fault, game.recording.tick_count, game.recording.has_ended) == ("", 12, True)


def test_a_long_game_keeps_its_latest_ticks_in_bounded_room_with_the_config_of_the_time(listen, call, tmp_path):
    listener = listen()
    agents = [f"guard{number}" for number in range(30)]
    caller = call(listener.address.port, hello(), ticks(0, 20, agents))
    game = arrival(listener)
    caller.send(line("config", config=heist_config() | {"name": "Later"}, config_version="second"))
    for first in range(20, 3020, 20):
        caller.send(ticks(first, first + 20, agents))
        until(lambda first=first: game.recording.last_tick == first + 19)
        assert sum(size_of(file) for file in tmp_path.iterdir()) < 7 * (KEPT + len(hello()))
    assert len(ticks(0, 3000, agents)) > 20 * KEPT
    recording = saved(game, tmp_path / "saved.jsonl")
    assert (recording.last_tick, recording.fault) == (3019, None)
    assert recording.tick_count == 3020 - recording.first_tick
    assert recording.bytes_read - len(hello()) > 0.9 * KEPT
    assert (recording.hello.config_version, recording.hello.config["name"]) == ("second", "Later")


def size_of(file):
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0


def test_a_paused_game_may_take_any_number_of_edits(listen, call, tmp_path):
    listener = listen()
    caller = call(listener.address.port, hello(), ticks(0, 3))
    game = arrival(listener)
    edits = 3 * KEPT // len(hello()) + 2
    for number in range(1, edits + 1):
        caller.send(line("config", config=heist_config(), config_version=str(number)), line("paused", paused=True))
        until(lambda number=number: game.running.version == str(number) or game.fault)
    caller.send(ticks(3, 6))
    until(lambda: game.recording.last_tick == 5 or game.fault)
    assert game.fault == ""
    recording = saved(game, tmp_path / "saved.jsonl")
    assert [recording.config(point.config).version for point in recording.seek_points] == ["", str(edits)]


def test_a_flood_with_no_ticks_is_cut_off(listen, call):
    listener = listen()
    caller = call(listener.address.port, hello(), ticks(0, 3), line("noise") * 20_000)
    assert "floods the link" in caller.hear("refused")["message"]


def test_games_and_silent_callers_are_limited_in_number(listen, call):
    listener = listen()
    silent = call(listener.address.port)
    names = []
    for _ in range(MAX_GAMES):
        call(listener.address.port, hello())
        names.append(arrival(listener).name)
    assert names[:3] == ["Port", "Port 2", "Port 3"]
    assert "8 games are connected already" in call(listener.address.port, hello()).hear("refused")["message"]
    for _ in range(8):
        call(listener.address.port)
    assert silent.hear("refused") is None
    until(lambda: "flood of callers" in listener.turned_away[-1].message)


def test_orders_to_a_game_that_does_not_read_never_wait_or_pile_up(listen, call):
    listener = listen()
    caller = call(listener.address.port, hello())
    game = arrival(listener)
    for number in range(200):
        game.offer(line("config", config_version=str(number), config="x" * 2**19))
    heard = [caller.hear("config")["config_version"]]
    while heard[-1] != "199":
        heard.append(caller.hear("config")["config_version"])
    assert len(heard) < 100
    assert caller.hear("alive")


def test_a_full_disk_ends_the_link_with_that_reason(listen, call, monkeypatch):
    listener = listen()
    caller = call(listener.address.port, hello(), ticks(0, 3))
    game = arrival(listener)
    until(lambda: game.recording.tick_count == 3)
    really_open = Path.open

    def open_on_a_full_disk(path, mode="r", *more, **named):
        if mode == "ab":
            raise OSError(errno.ENOSPC, "No space left on device")
        return really_open(path, mode, *more, **named)

    monkeypatch.setattr(Path, "open", open_on_a_full_disk)
    caller.send(ticks(3, 6))
    assert "No space left on device" in caller.hear("refused")["message"]
    assert game.recording.tick_count == 3


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        with pytest.raises(MindbenchError, match=f"127.0.0.1:{port}: the port is in use"):
            Listener(Address(port=port), Spool)
