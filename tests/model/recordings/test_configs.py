import json

import pytest

from model.errors import MindbenchError
from model.formats.config import build_config
from model.recordings.configs import project_of
from projects import EXAMPLES, open_project
from tests.building import DATA, behavior, project
from tests.runtimes.generated import generate, generate_with_places
from tests.runtimes.samples import SAMPLES, sample_project


def plain(value):
    """A negative constant is written with a minus sign, and speech with blanks has them in other words."""
    if isinstance(value, list):
        return [plain(member) for member in value]
    if not isinstance(value, dict):
        return value
    if value.get("op") == "negate" and value["args"][0]["op"] == "constant":
        return value["args"][0] | {"value": -value["args"][0]["value"]}
    return {name: plain(member) for name, member in value.items() if name != "text" or "text_parts" not in value}


def without_inputs(config):
    config = plain(json.loads(json.dumps(config)))
    for each in config["behaviors"]:
        for consideration in each["considerations"]:
            del consideration["input"]
    return config


def assert_comes_back(config):
    again = build_config(project_of(json.loads(json.dumps(config))))
    assert without_inputs(again) == without_inputs(config)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_exports_the_same_config_again(name):
    assert_comes_back(build_config(open_project(f"example:{name}")[0]))


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_operation_effect_and_variant_comes_back(sample):
    assert_comes_back(build_config(sample_project(sample)))


@pytest.mark.parametrize("make", [generate, generate_with_places])
def test_projects_made_by_chance_come_back(make):
    assert_comes_back(build_config(make(3)))


def test_a_config_for_one_archetype_comes_back():
    heist = open_project("example:heist")[0]
    assert_comes_back(build_config(heist, [heist.archetypes[0].id]))


@pytest.mark.parametrize(
    "formula",
    [
        "1 - (2 - time) * -(3 + time) / (4 / time)",
        "(-time) ^ (2 ^ -time) + (time ^ 2) ^ 3",
        "not (time > 1 and (time < 2 or time > 3)) or (time > 4 or time > 5)",
        "(if time > 1 then 2 else 3) + min(min(1, time), 3) + max(1, 2, time, 4, 5)",
        "floor(random() * 9) in [1, 2, 3] and random() < 0.5",
        "time in [" + ",".join(map(str, range(700))) + "]",
        "age(target.container) + age(target.container.seen) + (self.position - target.position).x + 1e-07",
    ],
    ids=lambda formula: formula[:20],
)
def test_brackets_lists_and_rolls_come_back(formula):
    assert_comes_back(build_config(project([behavior("act", formula)])))


def test_a_parameter_that_is_compared_with_a_quoted_name_comes_back():
    read = {"id": "read", "formula": 'kind == "noise"', "parameters": [{"id": "kind", "holds": "type"}]}
    made = project([behavior("act")]).model_dump()
    made["inputs"] = [read]
    made["behaviors"][0]["considerations"] = [{"id": "asks", "input": "read", "arguments": {"kind": "flare"}}]
    assert_comes_back(build_config(type(project()).model_validate(made)))


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda config: config.update(format=9), "has format 9"),
        (lambda config: config.pop("kind"), "not one that Mindbench exported"),
        (lambda config: config["behaviors"][0].update(weight="much"), "behaviors.0.weight"),
        (lambda config: config["behaviors"][0]["considerations"][0].pop("formula"), "a field is missing"),
        (lambda config: config["behaviors"][0]["considerations"][0]["formula"].update(op="exec"), "no function 'exec'"),
    ],
)
def test_a_damaged_config_is_named(spoil, told):
    config = build_config(project([behavior("act", "abs(time)")]))
    spoil(config)
    with pytest.raises(MindbenchError, match=told):
        project_of(config)


def test_the_first_release_s_config_comes_back():
    with (DATA / "format_1" / "vectors.jsonl").open(encoding="utf-8") as file:
        config = json.loads(file.readline())["config"]
    assert [each.id for each in project_of(config).behaviors] == [each["id"] for each in config["behaviors"]]
