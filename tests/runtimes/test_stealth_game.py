import json
import os
import socket
import subprocess
import sys
import time

import pygame
import pytest
from stealth_game.main import StealthGame
from stealth_game.session import Settings

from app.stealth_command import copy_game_files
from model.checking.problems import find_problems
from model.formats.export import RUNTIME_SOURCES, export
from model.formats.project_file import load
from model.schema.edits import put
from tests.app.test_cli import mindbench
from tests.building import ROOT

SHIPPED = RUNTIME_SOURCES / "python/stealth_game"
PROJECT = load(SHIPPED / "museum.mindbench.json")
INTO_THE_LOBBY = [("d", 0.45), ("w", 1.0), ("d", 1.0)]
TO_THE_GALLERY = [("d", 0.3), ("w", 0.7), ("a", 0.3), ("w", 1.4), ("d", 0.3), ("w", 0.85)]
TO_THE_JEWEL = [("d", 1.7), ("w", 0.9), ("d", 3.15), ("s", 0.9), ("d", 1.4), ("w", 0.3)]
OPPOSITE = {"w": "s", "a": "d", "s": "w", "d": "a"}


class Player:
    """Presses keys as a person does, through pygame's queue of events."""

    def __init__(self, folder, **settings):
        self.folder = folder
        self.game = StealthGame(Settings(folder, **settings))
        self.session = self.game.session

    @property
    def museum(self):
        return self.session.museum

    def wait(self, seconds, frame=0.05):
        for _ in range(round(seconds / frame)):
            self.game.update(frame)

    def hold(self, *script):
        """Each of the script is some keys, with spaces between them, and seconds."""
        for names, seconds in script:
            keys = [pygame.key.key_code(name) for name in names.split()]
            for key in keys:
                pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
            self.game.update(0)
            self.wait(seconds)
            for key in keys:
                pygame.event.post(pygame.event.Event(pygame.KEYUP, key=key))
            self.game.update(0)

    def press(self, name):
        self.hold((name, 0))
        self.game.screen.draw()

    def guards(self):
        museum = self.museum
        return {name: (tuple(museum.position(name)), museum.runtime.running(name)) for name in museum.guards}


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    copy_game_files(tmp_path)
    players = []

    def started(**settings):
        players.append(Player(tmp_path, **settings))
        return players[-1]

    yield started
    for player in players:
        player.game.close()


def test_the_shipped_config_and_names_are_what_the_project_exports(tmp_path):
    assert list(find_problems(PROJECT)) == []
    export(PROJECT, tmp_path / "museum.config.json", names="python")
    for name in ("museum.config.json", "museum_names.py"):
        assert (tmp_path / name).read_text(encoding="utf-8") == (SHIPPED / name).read_text(encoding="utf-8")


def test_a_careful_player_gets_away_with_the_jewel(start):
    player = start()
    player.hold(*TO_THE_GALLERY, ("", 8), *TO_THE_JEWEL, ("", 2))
    assert (player.museum.has_jewel, player.museum.outcome()) == (True, None)
    player.hold(*((OPPOSITE[key], seconds) for key, seconds in reversed(TO_THE_GALLERY + TO_THE_JEWEL)))
    player.game.screen.draw()
    assert player.museum.outcome() == "You got away with it."
    assert player.museum.speech == {}


def test_a_careless_player_is_caught_and_starts_again(start):
    player = start()
    player.hold(*INTO_THE_LOBBY, ("", 25))
    assert player.museum.outcome() == "Caught!"
    assert "Stop, thief!" in [text for text, _ in player.museum.speech.values()]
    player.press("r")
    assert (player.museum.outcome(), player.museum.position("thief")) == (None, player.museum.door)


def test_a_guard_who_finds_nobody_where_the_thief_was_misses_them(start):
    player = start()
    runtime = player.museum.runtime
    runtime.set("thief", position=(14.5, 10.5))
    player.wait(0.3)
    runtime.set("thief", position=(2.5, 15))
    assert runtime.believed("ada", "thief", "missing") is False
    player.wait(3)
    assert runtime.believed("ada", "thief", "missing") is True


def test_walls_stop_the_player_and_a_coin_draws_a_guard(start):
    player = start()
    player.hold(("left down", 1))
    assert player.museum.position("thief").distance_to((1.3, 15.7)) < 0.2
    player.hold(("up", 0.2), ("right", 0.6), ("space", 0.3))
    (coin,) = player.museum.coins
    place = player.museum.position(coin)
    assert player.guards()["ada"][1] == {"investigate": coin}
    distance = player.museum.position("ada").distance_to(place)
    player.hold(("left", 0.6), ("", 2))
    assert player.museum.position("ada").distance_to(place) < distance - 1.5


def test_the_guards_do_the_same_at_any_frame_rate(start):
    seen = []
    for frame in (1 / 144, 0.21):
        player = start()
        player.wait(4.2, frame)
        player.wait(0.02, 0.02)
        seen.append(player.guards())
    assert seen[0] == seen[1] != start().guards()


def test_a_loaded_game_goes_on_as_the_saved_one_did(start):
    player = start()
    player.hold(("right", 0.3), ("space", 1.5), ("f5", 9))
    expected = player.guards(), player.museum.save()
    player = start()
    player.hold(("f9", 9))
    assert (player.guards(), player.museum.save()) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "no save yet"),
        ("", "not JSON"),
        ("[]", "top level is not an object"),
        ("{}", "minds is missing"),
        ('{"minds": 3}', "minds is not text"),
        ('{"minds": "{}"}', "not a save"),
    ],
)
def test_a_bad_save_is_refused_and_the_game_goes_on(start, text, cause):
    player = start()
    museum = player.museum
    if text is not None:
        (player.folder / "museum.save.json").write_text(text, encoding="utf-8")
    player.press("f9")
    assert player.museum is museum
    assert ("no save yet" if text is None else "museum.save.json was not loaded") in player.session.message
    assert cause in player.session.message


def test_an_export_reaches_the_running_game_and_a_bad_one_leaves_it_running(start):
    player = start()
    config = player.folder / "museum.config.json"
    text = config.read_text(encoding="utf-8")
    for bad, cause in ((text[:900], "not JSON"), (text.replace('"caught"', '"nabbed"'), "'caught'"), (None, "read")):
        before = player.guards()
        if bad:
            config.write_text(bad, encoding="utf-8")
        else:
            config.unlink()
        player.wait(0.2)
        player.game.screen.draw()
        assert "old config is still running" in player.session.message and cause in player.session.message
        assert player.guards() != before

    before = player.guards()
    export(put(PROJECT, ("archetypes", 0, "speed"), 0.0), config)
    player.wait(1)
    assert (player.session.message, player.guards()) == ("Reloaded the config.", before)


def lines_of(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def test_it_records_while_it_is_linked_and_the_workbench_can_pause_it(start, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        player = start(connect=True, port=listener.getsockname()[1], record=tmp_path / "run.jsonl")
        with listener.accept()[0] as workbench:
            workbench.sendall(b'{"kind":"pause","paused":true}\n')
            deadline = time.monotonic() + 30
            while not player.session.is_paused and time.monotonic() < deadline:
                player.wait(0.05)
                time.sleep(0.01)
            before = player.guards()
            player.hold(("space", 0.5))
            player.game.screen.draw()
            assert (player.session.is_paused, player.guards(), player.museum.coins) == (True, before, {})
            with workbench.makefile(encoding="utf-8") as stream:
                hello = json.loads(stream.readline())
    assert (hello["can_pause"], hello["map"]["rows"]) == (True, list(player.session.level.rows))
    player.hold(("r", 0.5))
    player.session.close()
    for name in ("run.jsonl", "run-2.jsonl"):
        assert lines_of(tmp_path / name)[0]["map"] == hello["map"]
    assert sum(line["kind"] == "tick" for line in lines_of(tmp_path / "run-2.jsonl")) == 10


def test_one_command_starts_it_and_keeps_what_the_designer_changed(tmp_path):
    (tmp_path / "museum.mindbench.json").write_text("mine", encoding="utf-8")
    recording = tmp_path / "run.jsonl"
    command = [sys.executable, "-m", "app", "stealth", tmp_path, "--record", recording]
    environment = {**os.environ, "SDL_VIDEODRIVER": "dummy"}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL) as game:
        try:
            deadline = time.monotonic() + 60
            while not (recording.exists() and b'"patrol",' in recording.read_bytes().partition(b"\n")[2]):
                assert game.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
        finally:
            game.terminate()
    assert (tmp_path / "museum.mindbench.json").read_text(encoding="utf-8") == "mine"


def edit_level(folder, edit):
    level = json.loads((folder / "museum.tmj").read_bytes())
    edit(level)
    (folder / "museum.tmj").write_text(json.dumps(level), encoding="utf-8")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda level: level.update(width="wide"), "Its width is not a number"),
        (lambda level: level.update(tilewidth=0), "Its tilewidth is not a whole number from 1 up"),
        (lambda level: level.update(height=3), r"Its layers\[0\].data does not have \d+ by 3 tiles"),
        (lambda level: level["layers"][0].update(data="AAAA"), r"Its layers\[0\].data is not a list"),
        (lambda level: level["layers"][-1]["objects"][0].pop("x"), r"objects\[0\].x is missing"),
        (lambda level: level["layers"].pop(), "It has no layer 'things'"),
    ],
)
def test_a_wrong_value_in_the_level_is_named_with_its_place(start, tmp_path, spoil, cause):
    edit_level(tmp_path, spoil)
    with pytest.raises(ValueError, match=f"museum.tmj .*{cause}"):
        start()


def test_a_flipped_tile_is_the_same_tile(start, tmp_path):
    def flip(level):
        for layer in level["layers"][:-1]:
            layer["data"] = [tile and tile + 2**31 for tile in layer["data"]]

    plain = start().session.level.layers
    edit_level(tmp_path, flip)
    assert start().session.level.layers == plain


def test_a_damaged_level_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    (tmp_path / "museum.tmj").write_text('{"layers": []}', encoding="utf-8")
    done = mindbench("stealth", tmp_path)
    assert (done.returncode, "museum.tmj" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
