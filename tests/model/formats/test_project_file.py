import difflib
import json
import os
import shutil
import unicodedata
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.checking.problems import find_problems
from model.formats.config import build_config
from model.formats.export import export
from model.formats.files import FileError
from model.formats.project_file import dumps, load, loads, save
from model.formats.schemas import config_schema, project_schema
from model.merging.merge import merge
from model.schema.checks import ProjectHasErrors
from model.schema.paths import put
from projects import EXAMPLES, example_path
from tests.building import Play, agent, behavior, number, project

TEXT = example_path("first-steps").read_text(encoding="utf-8")
PROJECT = loads(TEXT)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_saves_to_the_same_bytes_and_fits_both_schemas(name, tmp_path):
    # A level's path is written from the project's folder, so the copy is saved beside its original.
    project = load(Path(shutil.copy(example_path(name), tmp_path)))
    save(project, tmp_path / "проект.json")
    assert (tmp_path / "проект.json").read_bytes() == example_path(name).read_bytes()
    jsonschema.validate(json.loads(dumps(project)), project_schema())
    jsonschema.validate(build_config(project), config_schema())


def test_a_one_value_edit_is_a_one_line_diff():
    edited = dumps(put(PROJECT, ("scenarios", 0, "entities", 0, "position"), (1, 2)))
    assert [line[0] for line in difflib.ndiff(TEXT.splitlines(), edited.splitlines()) if line[0] in "+-"] == ["-", "+"]


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        ("\ufeff" + TEXT).encode("utf-16"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        json.dumps(json.loads(TEXT), sort_keys=True).encode(),
        TEXT.replace(".0,", ",").replace('"seed": 1,', '"seed": 1.0,').encode(),
    ],
    ids=["bom", "two marks", "utf-16", "unmarked", "crlf", "reordered", "whole numbers"],
)
def test_a_file_as_people_save_it_reads_the_same(data, tmp_path):
    (tmp_path / "p.json").write_bytes(data)
    assert dumps(load(tmp_path / "p.json")) == TEXT


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("word", ["énergie", "голод", "空腹", "배고픔", "भूख", "หิว", "பசி", "جُوع"])
def test_ids_names_and_folders_may_be_in_any_script_and_either_unicode_form(word, form, tmp_path):
    made = project(
        [behavior("WORD", "self.WORD", payload="PAYLOAD")],
        [agent("me", values={"WORD": 0.25})],
        properties=[number("WORD")],
    )
    typed = unicodedata.normalize(form, word)
    (path := tmp_path / typed / f"{typed}.json").parent.mkdir()
    path.write_text(dumps(made).replace("WORD", typed).replace("PAYLOAD", typed), encoding="utf-8")
    opened = load(path)
    assert Play(opened).context(word)["score"] == 0.25
    assert opened.behaviors[0].payload == typed


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_fault_is_on_the_same_line_however_the_file_was_saved(ending, encoding, tmp_path):
    (tmp_path / "p.json").write_bytes(TEXT.replace('"weight"', '"wieght"').replace("\n", ending).encode(encoding))
    with pytest.raises(FileError, match=line_of('"weight"')):
        load(tmp_path / "p.json")


def line_of(text):
    return f"line {TEXT[: TEXT.index(text)].count(chr(10)) + 1},"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"weight": 1.0', '"wieght": 1.0', "Did you mean 'weight'?"),
        ('"weight": 1.0', '"weight": "1"', "must be a number"),
        ('"weight": 1.0', '"weight": true', "must be a number"),
        ('"weight": 1.0', '"weight": NaN', "NaN"),
        ('"weight": 1.0', '"weight": 1e999', "finite"),
        ('"weight": 1.0', '"weight": 1, "weight": 2', "appears twice"),
        ('"weight": 1.0', '// heavy\n"weight": 1.0', "no comments"),
        ('"slope": -1.0', '"slop": -1.0', "Did you mean 'slope'?"),
        ('"layers": []', '"layers": [],', "comma"),
        ('"reach": 0.3', '"reach": -0.3', "greater than or equal to 0"),
        ('"format": 2', '"format": 3', "newer Mindbench"),
        ('  "name": "First steps"', "<<<<<<< HEAD", "merge-conflict"),
        ('"name": "First steps"', '"name": "\\ud800"', "half of a Unicode"),
        ('"id": "chase"', '"id": "two words"', "letters, digits"),
        ("{", "// By Ann\n{", "no comments"),
        ("{", "```json\n{", "code fence"),
        ('"format": 2', '"fromat": 2', "Did you mean 'format'?"),
        ('"format": 2', '"format": "2"', "written as a number"),
        ('"kind": "linear"', '"knid": "linear"', "Did you mean 'kind'?"),
        ('"weight": 1.0', '"weight": 0,5', "decimals with a point"),
        ('"weight": 1.0', '"weight": nan', "only finite numbers"),
        ('"weight": 1.0', '"weight": True', "small letters"),
        ('"weight": 1.0', "“weight”: 1.0", "straight double quotes"),
        ('"weight": 1.0', '"weight":\u00a01.0', "invisible"),
        ('"name": "First steps"', '"name": "C:\\Games"', "backslash"),
        ('"name": "First steps"', '"name": "First steps', "quote is not closed"),
        ('"values": {}', '"values": {"\u00e9": 1, "e\u0301": 2}', "appears twice"),
    ],
)
def test_a_malformed_file_is_refused_with_the_cause_and_the_line(old, new, words):
    with pytest.raises(FileError) as caught:
        loads(TEXT.replace(old, new, 1), "p.json")
    assert str(caught.value).startswith(f"p.json, {line_of(old)}")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (TEXT[:5000].encode(), "cut off"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not UTF-8"),
        (b"name,score\n", "not JSON"),
        (b"[1, 2]", "not a Mindbench project"),
        (b'{"name": "package"}', "not a Mindbench project"),
        (b"<Project/>", "import it"),
        (b"[" * 100_000, "nests"),
        (json.dumps(build_config(PROJECT)).encode(), "exported game config"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_missing_empty_cut_or_foreign_file_is_refused_by_name(data, words, tmp_path):
    if data is not None:
        (tmp_path / "p.json").write_bytes(data)
    with pytest.raises(FileError, match=rf"p\.json.*{words}"):
        load(tmp_path / "p.json")


@given(
    st.integers(0, len(TEXT)),
    st.integers(0, 12),
    st.sampled_from(["", '"', "null", "[", "}", "-", "0", ",", '"x"', "{}", "[]"]),
)
def test_any_damage_is_either_refused_or_opens_whole(start, length, junk):
    try:
        opened = loads(TEXT[:start] + junk + TEXT[start + length :])
    except FileError as error:
        assert "line" in str(error)
    else:
        assert find_problems(loads(dumps(opened))) == find_problems(opened)


def test_a_save_that_fails_leaves_the_old_file_whole_and_no_litter(tmp_path, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    save(PROJECT, tmp_path / "p.json")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FileError, match="No space left"):
        save(put(PROJECT, ("name",), "Changed"), tmp_path / "p.json")
    assert [(path.name, load(path)) for path in tmp_path.iterdir()] == [("p.json", PROJECT)]


def test_a_save_clears_the_drafts_that_a_kill_left_long_ago_and_nothing_else(tmp_path):
    abandoned = ".mindbench-0123456789ab.tmp"
    in_use = ".mindbench-ba9876543210.tmp"
    foreign = ".mindbench-mine.tmp"
    for name in (abandoned, in_use, foreign):
        (tmp_path / name).write_text("{", encoding="utf-8")
    for name in (abandoned, foreign):
        os.utime(tmp_path / name, (1e9, 1e9))
    save(PROJECT, tmp_path / "p.json")
    assert {path.name for path in tmp_path.iterdir()} == {in_use, foreign, "p.json"}


def test_a_config_holds_trees_with_arguments_filled_in_and_no_scenarios():
    config = build_config(PROJECT)
    formula = config["behaviors"][0]["considerations"][0]["formula"]
    assert (formula["op"], formula["args"][1]) == ("is_a", {"op": "constant", "type": "type", "value": "runner"})
    assert (config["archetypes"][0]["behaviors"], "scenarios" in config) == (["chase", "rest", "stroll"], False)
    del config["behaviors"][0]["weight"]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(config, config_schema())


def test_a_project_with_errors_is_not_exported_and_the_old_config_stays(tmp_path):
    (tmp_path / "c.json").write_text("old", encoding="utf-8")
    with pytest.raises(ProjectHasErrors):
        export(put(PROJECT, ("inputs", 0, "formula"), "1 +"), tmp_path / "c.json")
    assert (tmp_path / "c.json").read_text(encoding="utf-8") == "old"


def test_a_config_replaces_a_config_but_never_a_project(tmp_path):
    for _ in range(2):
        export(PROJECT, tmp_path / "c.json")
    save(PROJECT, tmp_path / "c.json")
    with pytest.raises(FileError, match="is a project"):
        export(PROJECT, tmp_path / "c.json")


def test_an_editors_schema_is_accepted_kept_through_edits_and_not_exported():
    text = TEXT.replace("{", '{\n  "$schema": "./mindbench.schema.json",', 1)
    opened = loads(text)
    assert dumps(put(opened, ("name",), "Other")) == text.replace('"First steps"', '"Other"', 1)
    assert build_config(opened) == build_config(PROJECT)
    jsonschema.validate(json.loads(text), project_schema())
    with pytest.raises(FileError, match=r"line 2.*\$schema: This must be text"):
        loads(text.replace('"./mindbench.schema.json"', "3"))


def test_an_editors_schema_that_either_side_added_survives_a_merge():
    added = put(PROJECT, ("schema_address",), "schema.json")
    renamed = put(PROJECT, ("name",), "Other")
    for sides in ((added, renamed), (renamed, added)):
        assert merge(PROJECT, *sides).project == put(added, ("name",), "Other")
