"""A recording's file: whole, growing, cut short, damaged, and as people save it."""

import codecs
import json
import os
from random import Random

import pytest

from model.errors import MindbenchError
from model.formats.files import FileError
from model.recordings.recording import Recording, read_recording
from model.recordings.review import Review
from model.recordings.source import RecordingSource
from model.records.questions import Question
from model.records.source import ViewRequest
from model.records.values import GraphRequest
from tests.building import behavior, project
from tests.damage import NUMBERS, ODD_VALUES, damaged_bytes, slots_in
from tests.model.recordings.games import HEIST, MESH, play, record_hunt, recording_game, reviewed, rewrite, shown


@pytest.fixture
def file(tmp_path):
    """A hello, then a tick and a thought for each of ten ticks, and an end."""
    return record_hunt(tmp_path / "game.jsonl")


def test_the_frozen_recordings_open_whole_and_decide_as_they_did():
    heist = reviewed(HEIST)
    recording = heist.recording
    assert (recording.game, recording.tick_count, recording.has_ended, recording.fault) == ("Heist", 110, True, None)
    assert (heist.looked_at, heist.found, heist.unscored, heist.fault) == (recording.thought_count, 0, 0, None)
    winner = shown(HEIST, 34, "guard_1").update_decision.record.winner
    assert (winner.behavior, winner.target) == ("check_last_sighting", "thief")

    mesh = reviewed(MESH)
    assert (mesh.looked_at, mesh.found, mesh.unscored, mesh.recording.first_tick) == (6, 0, 0, 3)
    assert shown(MESH, 3).update_decision.record.winner.target == "@7.25,2"
    assert shown(MESH, 8).update_decision.record.winner.behavior == "rest"
    assert {"revised", "removed"} <= {event.kind for event in shown(MESH, 8).events}


@pytest.mark.parametrize("route", [7, [(0, 0), (3, 4)], object()])
def test_a_route_that_is_not_text_is_recorded_under_a_name(tmp_path, route):
    made = project([behavior("walk", lock="self.beat != none")], properties=[{"id": "beat", "kind": "route"}])
    with recording_game(tmp_path / "game.jsonl", made) as runtime:
        runtime.set("me", beat=route)
        play(runtime, 3)
    review = reviewed(tmp_path / "game.jsonl")
    assert (review.looked_at, review.found, review.unscored, review.fault, review.recording.gaps) == (3, 0, 0, None, [])


def test_a_file_that_is_cut_anywhere_opens_up_to_its_last_whole_tick(file):
    lines = file.read_bytes().splitlines(keepends=True)
    start = b"".join(lines[:7])
    for rest in (b"", lines[7][:9], lines[7], lines[7] + lines[8][:-2], lines[7][:9] + b"\0" * 5000):
        file.write_bytes(start + rest)
        recording = read_recording(file)
        assert (recording.last_tick, recording.is_cut_short, recording.fault) == (2, True, None)
        assert shown(file, 9).update_decision.record.tick == 2


def test_a_file_is_followed_as_it_grows(file):
    whole = record_hunt(file, 120).read_bytes()
    file.write_bytes(b"")
    recording = Recording(file, is_growing=True)
    source = RecordingSource(recording)
    review = Review(recording)
    for start in range(0, len(whole), 2999):
        with file.open("ab") as growing:
            growing.write(whole[start : start + 2999])
        assert recording.read_on() and not recording.is_cut_short
        if recording.tick_count:
            reply = source.serve(ViewRequest(tick=10**6))
            assert reply.is_nearest and reply.snapshot.update_decision.record.tick == recording.last_tick
            review.go_on()
    assert (recording.last_tick, recording.has_ended, review.looked_at, review.is_behind) == (119, True, 120, False)


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
        lambda data: b"\n" + data.replace(b"\n", b"\n\n"),
        lambda data: "\n".join(json.dumps(json.loads(line), sort_keys=True) for line in data.splitlines()).encode(),
        lambda data: data.replace(b'\n{"kind":"tick"', b'\n{"kind":"later"}\n{"kind":"tick","more":1'),
    ],
)
def test_it_reads_the_same_however_it_was_saved(file, saved):
    clean = shown(file, 7)
    file.write_bytes(saved(file.read_bytes()))
    assert shown(file, 7).records == clean.records and shown(file, 7).events == clean.events
    assert read_recording(file).has_ended


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda data: b"", "The file is empty"),
        (lambda data: data[:50], "before its first whole tick"),
        (lambda data: b'{"format": 2}', "line 1: This is not a recording"),
        (lambda data: data.decode().encode("utf-16"), "in UTF-8"),
        (lambda data: data.replace(b'"stream":1', b'"stream":7'), "has version 7, and this Mindbench reads version 1"),
        (lambda data: data.replace(b"\n", b"\r"), "carriage returns alone"),
        (lambda data: b"x" * (17 * 2**20), "longer than 16 MiB"),
    ],
)
def test_what_cannot_be_opened_is_named(file, spoil, told):
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(FileError, match=told):
        read_recording(file)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda lines: lines[7].update(tick=1), "line 8: Tick 1 comes after tick 2"),
        (lambda lines: lines[7].update(set={"nobody": {}}), "line 8: This line is damaged: it tells of 'nobody'"),
        (lambda lines: lines[7].update(events=3), "line 8: This line is damaged at events"),
        (lambda lines: lines.pop(8), "line 9: Tick 3 lacks 1 of its thoughts"),
        (lambda lines: lines.insert(7, lines[0]), "line 8: Another stream begins here"),
    ],
)
def test_the_ticks_before_a_damaged_one_are_kept(file, change, told):
    rewrite(file, change)
    recording = read_recording(file)
    assert recording.last_tick == 2 and told in str(recording.fault)


def test_a_damaged_thought_costs_only_its_agent_s_scores_until_the_next_full_tick(file):
    rewrite(record_hunt(file, 105), lambda lines: lines[192].update(change={"cycles": {"9": 1}}))
    damaged = shown(file, 96)
    assert "line 193" in damaged.why_no_records and damaged.markers[1].position == 6
    assert shown(file, 94).records and shown(file, 102).records
    assert "line 193" in reviewed(file).summary


def test_a_file_that_was_replaced_is_not_misread(file):
    source = RecordingSource(read_recording(file))
    record_hunt(file, name="Another game")
    with pytest.raises(FileError, match="has changed since it was opened"):
        source.serve(ViewRequest(tick=5))


def test_a_gap_shows_the_tick_before_it_and_says_so(file):
    def leave_out(lines):
        lines[9:201] = [{"kind": "gap", "first": 4, "last": 99, "cause": "slow_reader"}]

    rewrite(record_hunt(file, 103), leave_out)
    within = shown(file, 50)
    assert within.markers[1].position == 3 and "left out ticks 4 to 99" in within.warnings[0]
    assert shown(file, 101).warnings == []


def test_past_its_memory_budget_every_tick_can_still_be_gone_to(file):
    recording = Recording(record_hunt(file, 600), budget=40_000)
    recording.read_on()
    overview = recording.overview
    assert overview.events_until(600).count <= 20 and len(overview.spans) <= 45
    early = RecordingSource(recording).serve(ViewRequest(tick=17)).snapshot
    assert early.update_decision.record.winner.behavior == "chase" and "to save memory" in early.warnings[0]


def look_at_everything(path):
    recording = read_recording(path)
    source = RecordingSource(recording)
    for tick in (recording.first_tick, recording.last_tick):
        request = ViewRequest(tick=tick, second="me", question=Question("rest"), graph=GraphRequest("health"))
        snapshot = source.serve(request).snapshot
        assert all(snapshot.names.event(event) for event in snapshot.events)
    Review(recording).go_on()


def with_odd_values(random, data):
    lines = [json.loads(line) for line in data.splitlines()]
    slots = list(slots_in(lines[1:]))
    for holder, key in random.sample(slots, 2):
        holder[key] = random.choice([*NUMBERS, *ODD_VALUES, "me", "prey", "rest", "world:", "@1,1", [1e308, 1e308]])
    return b"\n".join(json.dumps(line, separators=(",", ":")).encode() for line in lines)


@pytest.mark.parametrize("damage", [damaged_bytes, with_odd_values])
def test_no_damage_gets_past_a_message(file, damage):
    whole = MESH.read_bytes()
    refused = 0
    tries = 200 if os.environ.get("MINDBENCH_TEST_EVERYTHING") else 20
    for seed in range(tries):
        file.write_bytes(damage(Random(seed), whole))
        try:
            look_at_everything(file)
        except MindbenchError:
            refused += 1
    assert 0 < refused < tries
