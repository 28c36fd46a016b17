import json

import jsonschema
import pytest

from model.checking.problems import find_problems
from model.formats.config import build_config
from model.formats.project_file import dumps, loads
from model.formats.schemas import config_schema
from model.inspection.activity import speech_of
from model.schema import edits
from tests.building import Play, at, behavior, do, project, set_to
from tests.model.simulation.speakers import SAYINGS, chatterbox, speaker


def said(made, ticks=9):
    return [event["text"] for event in Play(made).to(ticks).events("said")]


def test_steps_and_chat_fill_in_names_and_values_as_the_speaker_believes_them():
    texts = said(chatterbox())
    count = len(SAYINGS)
    assert texts[:count] == [f"{text} Ann" for text in SAYINGS.values()]
    assert texts[count + 1 : -1] == list(SAYINGS.values())
    assert len(set(texts[-1].split())) == 2


def test_a_bubble_names_what_was_spawned_as_the_window_does_and_the_trace_as_it_was_released():
    build = behavior("build", steps=[do("wait", effects=[do("spawn", type="crate")])], cooldown={"duration": 99})
    point = behavior("point", on="others", weight=2, steps=[do("say", text="See {target}")])
    play = Play(project([build, point], types=[{"id": "crate"}], mind={"omniscient": True}))
    assert play.until("said")["text"] == "See crate +1"
    assert list(speech_of(play.history.now).values()) == ["See crate #1"]


def test_the_bubble_keeps_the_words_that_the_step_began_with():
    made = speaker(do("say", text="I have {self.health}."), events=[at(0.2, "me", set_to("health", 5))])
    play = Play(made)
    assert [list(speech_of(play.to(tick).history.now).values()) for tick in (0, 5, 1)] == [["I have 80."]] * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hi {targt}!", "Did you mean 'target'? (at character 5)"),
        ("Hi {target", "never closed. To say a brace, double it. (at character 4)"),
        ("{self} {{ {}", "between these braces. To say a brace, double it. (at character 11)"),
        ("{recipient}", "'recipient' means nothing here"),
    ],
)
def test_problems_names_a_fault_in_a_blank_and_its_place(text, message):
    (problem,) = [each for each in find_problems(speaker(do("say", text=text))) if each.severity == "error"]
    assert (problem.path[-3:], message in problem.message) == (("steps", 0, "text"), True), problem.message


def test_a_blank_follows_a_rename_and_counts_as_a_use():
    made = speaker(do("say", text='health: {self.health} {{self.health}} {is_a(target, "thief")} {target.health}'))
    assert [use.path[-1] for use in edits.usages(made, ("properties", 0))] == ["text", "text"]
    made = edits.rename(edits.rename(made, ("properties", 0), "hp"), ("types", 0), "rogue")
    assert made.behaviors[0].steps[0].text == 'health: {self.hp} {{self.health}} {is_a(target, "rogue")} {target.hp}'


def test_text_saved_in_format_1_says_and_exports_what_it_did():
    texts = ["{target} {{x}} }", "{recipient}", "{{recipient}} {", "plain"]
    made = speaker(
        *(do("say", text=text, duration="0") for text in texts), effects=[do("chat", text=text) for text in texts]
    )
    saved = json.loads(dumps(made)) | {"format": 1}
    for part in (*saved["behaviors"][0]["steps"], *saved["behaviors"][0]["effects"]):
        del part["verbatim"]
    opened = loads(dumps(loads(json.dumps(saved))))
    assert said(opened) == [*texts, "{target} {{x}} }", "Ann", "{Ann} {", "plain"]
    config = build_config(opened)
    assert (config["format"], [step["text"] for step in config["behaviors"][0]["steps"]]) == (1, texts)
    assert "verbatim" not in json.dumps(config) and "text_parts" not in json.dumps(config)


def test_a_config_has_the_pieces_and_lists_what_they_read():
    config = build_config(speaker(do("say", text="{{{self.health}!")))
    jsonschema.validate(config, config_schema())
    before, blank, after = config["behaviors"][0]["steps"][0]["text_parts"]
    assert (config["format"], before, blank["value"], after) == (2, "{", "health", "!")
    assert config["game_supplies"]["properties"] == ["health"]
