"""What format 2 promised. The files are frozen: when one of these fails, mend the code or write a migration."""

import json
from functools import cache

import pytest

from model.formats.project_file import load, save
from model.formats.recipe_file import load_recipe, save_recipe
from model.formats.schemas import config_schema, project_schema
from model.situations.verdicts import exact_verdicts
from tests.building import DATA
from tests.frozen import config_digest, fields_of, is_within, outcome

FOLDER = DATA / "format_2"


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


EXPECTED = read(FOLDER / "expected.json")


@cache
def frozen(name):
    return load(FOLDER / f"{name}.mindbench.json")


@pytest.mark.parametrize("name", EXPECTED)
def test_a_project_opens_whole(name, tmp_path):
    original = FOLDER / f"{name}.mindbench.json"
    # A level's path is saved from the project's folder, so the copy is opened where it will be saved.
    copy = tmp_path / original.name
    copy.write_bytes(original.read_bytes())
    save(load(copy), copy)
    saved = read(original)
    del saved["format"]
    assert is_within(saved, read(copy))


@pytest.mark.parametrize("name", EXPECTED)
def test_its_agents_decide_as_they_did(name):
    expected = EXPECTED[name]
    found = outcome(frozen(name), None, expected["ticks"])
    assert found["decisions"] == expected["decisions"]
    assert found["scores"] == pytest.approx(expected["scores"], abs=2e-6)


@pytest.mark.parametrize("name", [name for name in EXPECTED if EXPECTED[name]["margins"]])
def test_its_situations_hold_as_they_did(name):
    margins = {situation.id: verdict.margin for situation, verdict in exact_verdicts(frozen(name))}
    assert margins == pytest.approx(EXPECTED[name]["margins"], abs=2e-6)


@pytest.mark.parametrize("name", EXPECTED)
def test_it_exports_the_config_that_it_did(name):
    assert list(config_digest(frozen(name))) == EXPECTED[name]["config"]


@pytest.mark.parametrize(("kind", "schema"), [("project", project_schema), ("config", config_schema)])
def test_every_field_keeps_its_default_and_its_choices(kind, schema):
    now = fields_of(schema())
    for name, then in read(FOLDER / f"{kind}-fields.json").items():
        assert name in now
        assert set(then.get("enum", ())) <= set(now[name].get("enum", ())), name
        assert name == ".format" or is_within(then.get("default"), now[name].get("default")), name


def test_a_recipe_opens_whole(tmp_path):
    original = FOLDER / "shoot.recipe.json"
    save_recipe(load_recipe(original), tmp_path / original.name)
    assert is_within(read(original), read(tmp_path / original.name))
