"""mindbench listen, as a process, with games that are processes too."""

import json
import os
import re
import signal
import socket
import subprocess
import sys

import pytest

from app.cli import main
from model.recordings.recording import read_recording
from tests.link.callers import hello, ticks, until
from tests.runtimes.linking import PATIENCE


class Listening:
    def __init__(self, output, *options):
        command = [sys.executable, "-m", "app", "listen", "--port", "0", "-o", str(output), *options]
        environment = {name: value for name, value in os.environ.items() if name != "MINDBENCH_TOKEN"}
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(command, env=environment, encoding="utf-8", **pipes)
        self.port = int(re.match(r"Listening on 127\.0\.0\.1:(\d+)", self.process.stderr.readline())[1])

    def finish(self):
        self.out, self.err = self.process.communicate(timeout=PATIENCE)
        assert "Traceback" not in self.err
        return self.process.returncode


@pytest.fixture
def listening(relay):
    started = []

    def start(*arguments):
        started.append(Listening(*arguments))
        relay.lead_to(started[-1].port)
        return started[-1]

    yield start
    relay.lead_to(None)
    for each in started:
        each.process.kill()
        each.process.communicate()


def has_thoughts(path):
    return path.exists() and b'"kind":"thought"' in path.read_bytes()


def test_it_records_one_game_through_refusals_and_the_death_of_a_listener(listening, start_game, relay, tmp_path):
    first_file = tmp_path / "first.jsonl"
    first = listening(first_file, "--token", "right")
    game = start_game().connect(relay, token="wrong")
    game.until(lambda: "Its token is wrong" in game.link_status)
    game.connect(relay, token="right").until(lambda: has_thoughts(first_file))
    relay.lead_to(None)
    first.process.kill()
    first.finish()
    assert read_recording(first_file).is_cut_short

    second_file = tmp_path / "new folder" / "second.jsonl"
    second = listening(second_file, "--json")
    game.until(lambda: has_thoughts(second_file))
    other = start_game().connect(relay)
    other.until(lambda: "recording another game" in other.link_status)
    relay.lead_to(None)
    game.do("frames", 30).do("close")
    assert second.finish() == 0
    recording = read_recording(second_file)
    assert json.loads(second.out) == {"output": str(second_file), "ticks": recording.tick_count}
    assert (recording.last_tick, recording.has_ended) == (game.tick - 1, True)
    assert "recording another game" in second.err


def test_a_game_that_dies_in_mid_line_leaves_its_whole_ticks_in_place_of_an_older_file(listening, call, tmp_path):
    output = tmp_path / "game.jsonl"
    output.write_bytes(b"older")
    listener = listening(output)
    call(listener.port, hello(game="\x1b[2JPort"), ticks(0, 6)[:-9]).hang_up()
    assert listener.finish() == 0
    assert "5 ticks" in listener.out
    assert "without closing the link" in listener.err
    assert "\x1b" not in listener.out + listener.err
    assert output.read_bytes().endswith(ticks(0, 5))
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize(
    ("stream", "words", "kept"),
    [(hello(stream=9), "version 9", []), (hello() + ticks(0, 4) + b"{oops\n", "line 6", ["game.jsonl.partial"])],
    ids=["version", "damage"],
)
def test_a_fault_is_named_and_replaces_no_older_file(listening, call, tmp_path, stream, words, kept):
    output = tmp_path / "game.jsonl"
    output.write_bytes(b"older")
    listener = listening(output)
    assert words in call(listener.port, stream).hear("refused")["message"]
    assert listener.finish() == 2
    assert words in listener.err
    assert output.read_bytes() == b"older"
    assert [file.name for file in tmp_path.iterdir() if file != output] == kept


@pytest.mark.skipif(sys.platform == "win32", reason="A child cannot be sent Ctrl+C alone.")
def test_ctrl_c_keeps_what_has_come(listening, call, tmp_path):
    output = tmp_path / "game.jsonl"
    listener = listening(output)
    call(listener.port, hello(), ticks(0, 4))
    until(lambda: output.exists() and output.read_bytes().endswith(ticks(0, 4)))
    listener.process.send_signal(signal.SIGINT)
    assert listener.finish() == 130
    assert f"4 ticks, is in {output}" in listener.err
    assert read_recording(output).has_ended


def test_a_port_in_use_or_a_project_as_the_output_is_refused_before_any_wait(tmp_path, capsys):
    project = tmp_path / "mine.mindbench.json"
    with pytest.raises(SystemExit):
        main(["new", "-o", str(project)])
    with socket.create_server(("127.0.0.1", 0)) as holder:
        for output, words in ((tmp_path / "game.jsonl", "the port is in use"), (project, "project")):
            capsys.readouterr()
            with pytest.raises(SystemExit) as stop:
                main(["listen", "--port", str(holder.getsockname()[1]), "-o", str(output)])
            assert stop.value.code == 2
            assert words in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [project]
