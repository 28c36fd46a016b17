"""What format 1 promised. The files are frozen: when one of these fails, mend the code or write a migration."""

import json
from functools import cache

import pytest

from model.formats.project_file import dumps, load
from tests.building import DATA
from tests.frozen import config_digest, is_within, outcome

FOLDER = DATA / "format_1"
EXPECTED = {
    name: scenarios
    for file in sorted(FOLDER.glob("expected*.json"))
    for name, scenarios in json.loads(file.read_text(encoding="utf-8")).items()
}
TICKS = 150


@cache
def frozen(name):
    return load(FOLDER / f"{name}.mindbench.json")


@pytest.mark.parametrize("name", EXPECTED)
def test_a_project_opens_whole(name):
    path = FOLDER / f"{name}.mindbench.json"
    saved = json.loads(path.read_text(encoding="utf-8"))
    del saved["format"]
    assert is_within(saved, json.loads(dumps(load(path))))


@pytest.mark.parametrize(("name", "scenario"), [(name, scenario) for name in EXPECTED for scenario in EXPECTED[name]])
def test_its_agents_decide_as_they_did(name, scenario):
    expected = EXPECTED[name][scenario]
    found = outcome(frozen(name), scenario, expected.get("ticks", TICKS))
    assert found["decisions"] == expected["decisions"]
    assert found["scores"] == pytest.approx(expected["scores"], abs=2e-6)


@pytest.mark.parametrize("name", EXPECTED)
def test_it_exports_the_config_that_it_did(name):
    """So the runtimes of the first release load it."""
    digests = json.loads((FOLDER / "configs.json").read_text(encoding="utf-8"))
    assert config_digest(frozen(name)) == (1, digests[name])
