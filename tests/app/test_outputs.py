"""No command costs anyone a file. These call the command line in this process, to be quick."""

import json
import os
import shutil
import stat
import subprocess
import sys

import pytest

from app.cli import cli
from model.errors import MindbenchError
from model.formats import files
from model.formats.project_file import load
from model.formats.vectors.recorder import Recorder
from tests.app.test_cli import mindbench
from tests.building import DATA, ROOT

TEAHOUSE = DATA / "curvature/projects/teahouse.xml"
RECORDINGS = [
    ("run", "example:heist", "--ticks", 40, "--trace"),
    ("vectors", "example:first-steps", "--ticks", 3, "-o"),
]
RESULTS = [
    *RECORDINGS,
    ("export", "example:first-steps", "-o"),
    ("test", "example:first-steps", "--workers", 1, "--junit"),
    ("sweep", "example:first-steps", "--seeds", 1, "--ticks", 1, "--workers", 1, "-o"),
]


def call(*arguments):
    return cli([*map(str, arguments)], standalone_mode=False)


def name_of(command):
    return command[0]


@pytest.mark.parametrize("command", [*RESULTS[:3], ("import", TEAHOUSE, "-o")], ids=name_of)
def test_the_folder_of_an_output_is_made(command, tmp_path):
    call(*command, tmp_path / "new/deep/out.json")
    assert (tmp_path / "new/deep/out.json").stat().st_size


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("command", RESULTS, ids=name_of)
def test_no_result_replaces_a_curvature_project(command, encoding, tmp_path):
    data = TEAHOUSE.read_text(encoding="utf-8-sig").encode(encoding)
    (tmp_path / "tea.json").write_bytes(data)
    with pytest.raises(MindbenchError, match="is a Curvature project"):
        call(*command, tmp_path / "tea.json")
    assert (tmp_path / "tea.json").read_bytes() == data


def test_an_import_keeps_a_backup_of_each_different_file_that_it_replaces(tmp_path, capsys):
    output = tmp_path / "p.mindbench.json"
    for text, backup in (("first", "p.mindbench.json.bak"), ("second", "p.mindbench.json.2.bak")):
        output.write_text(text, encoding="utf-8")
        call("import", TEAHOUSE, "-o", output, "--json")
        printed = capsys.readouterr()
        assert json.loads(printed.out)["backup"] == str(tmp_path / backup)
        assert backup in printed.err
    call("import", TEAHOUSE, "-o", output)
    assert sorted(file.read_text(encoding="utf-8") for file in tmp_path.glob("*.bak")) == ["first", "second"]
    assert load(output).behaviors


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on the size of a process's files.")
@pytest.mark.parametrize("command", RECORDINGS, ids=name_of)
def test_a_recording_that_runs_out_of_room_leaves_the_old_file_whole(command, tmp_path):
    (tmp_path / "out").write_text("old", encoding="utf-8")
    cramped = "import resource, app.cli; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)); app.cli.main()"
    done = subprocess.run(
        [sys.executable, "-B", "-c", cramped, *map(str, command), tmp_path / "out"],
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, "cannot be written: File too large" in done.stderr) == (2, True)
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["old"]


def test_a_stopped_recording_is_kept_but_replaces_no_older_file(tmp_path, monkeypatch, capsys):
    def stopped(_recorder, _ticks, _saves):
        yield "new\n"
        raise KeyboardInterrupt

    monkeypatch.setattr(Recorder, "lines", stopped)
    (tmp_path / "taken").write_text("old", encoding="utf-8")
    assert [call(*RECORDINGS[1], tmp_path / name) for name in ("free", "taken")] == [130, 130]
    found = {file.name: file.read_text(encoding="utf-8") for file in tmp_path.iterdir()}
    assert found == {"free": "new\n", "taken": "old", "taken.partial": "new\n"}
    assert "taken.partial" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="Windows has no /dev/stderr.")
def test_a_trace_can_go_down_a_pipe():
    lines = mindbench(*RECORDINGS[0], "/dev/stderr").stderr.splitlines()
    assert "chose" in {json.loads(line)["kind"] for line in lines}


def held_for(tries, monkeypatch):
    """As on Windows, where a file that another program has open cannot be replaced."""
    refusals = iter(range(tries))
    replace = os.replace

    def held(*arguments):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        replace(*arguments)

    monkeypatch.setattr(os, "replace", held)


def test_a_file_that_is_held_for_a_moment_is_written(tmp_path, monkeypatch):
    held_for(3, monkeypatch)
    files.write_text(tmp_path / "f", "new")
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["new"]


def test_a_file_that_stays_held_is_left_whole_and_the_cause_is_named(tmp_path, monkeypatch):
    files.write_text(tmp_path / "f", "old")
    held_for(10_000, monkeypatch)
    with pytest.raises(MindbenchError, match=r"another program.*has it open"):
        files.write_text(tmp_path / "f", "new")
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["old"]


@pytest.fixture
def exported(tmp_path, monkeypatch):
    """An export as Perforce leaves it on Windows: read-only, with its line ends changed. Gives the command."""
    command = ("export", "example:first-steps", "-o", tmp_path / "c.json", "--runtime", "csharp", "--json")
    call(*command)
    for file in tmp_path.rglob("*.*"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
        file.chmod(0o444)
    # Read-only means nothing to an administrator, who may be running the tests.
    monkeypatch.setattr(os, "access", lambda path, _mode: bool(path.stat().st_mode & stat.S_IWUSR))
    return command


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.*")}


def test_an_export_leaves_unchanged_read_only_files_alone(exported, tmp_path):
    before = contents(tmp_path)
    call(*exported)
    assert contents(tmp_path) == before


def test_an_export_keeps_a_backup_of_an_edited_runtime_file_and_says_so(exported, tmp_path, capsys):
    edited, other = sorted(tmp_path.rglob("*.cs"))[:2]
    edited.chmod(0o644)
    shutil.copyfile(other, edited)
    edited.chmod(0o444)
    before = contents(tmp_path)
    with pytest.raises(MindbenchError, match=rf"{edited.name}.*read-only"):
        call(*exported)
    assert contents(tmp_path) == before
    edited.chmod(0o644)
    capsys.readouterr()
    call(*exported)
    printed = capsys.readouterr()
    (backup,) = tmp_path.rglob("*.bak")
    assert json.loads(printed.out)["backups"] == [str(backup)]
    assert backup.name in printed.err
    assert backup.read_bytes() == other.read_bytes() != edited.read_bytes()
