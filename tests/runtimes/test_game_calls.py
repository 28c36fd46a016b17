"""Time-slicing, held sightings, pooling, explanations and refusals."""

import json
import math
from collections import Counter

import pytest
from mindbench_runtime import Config, ConfigError, Game, Runtime
from mindbench_runtime.conformance import Replay, summary

from tests.building import FOREVER, behavior, do, number, set_to, tandem
from tests.runtimes.generated import generated_vectors
from tests.runtimes.samples import sample_vectors
from tests.runtimes.stories import CHASE, FOLDER, IDLE, STORIES, Story, config_of, emergency, idles


@pytest.mark.parametrize("story", STORIES)
def test_the_shipped_vectors_tell_each_story(story):
    """Configs are left out, since a later export may add to one."""

    def calls(text):
        return [{**json.loads(line), "config": None} for line in text.splitlines()]

    assert calls((FOLDER / f"{story}.jsonl").read_text(encoding="utf-8")) == calls(STORIES[story]())


@pytest.mark.parametrize("story", STORIES)
def test_a_runtime_passes_a_story(play, story):
    status, output = play((FOLDER / f"{story}.jsonl").read_text(encoding="utf-8"))
    assert (status, output.count("checks passed")) == (0, 2), output


@pytest.mark.parametrize(
    ("story", "was", "becomes"),
    [
        ("offsets", '"think_offset":2', '"think_offset":1'),
        ("turns", '"max_agents":3', '"max_agents":4'),
        ("holding", '"holds_for":0.4', '"holds_for":0.5'),
        ("patched_restore", "'badge', which", "'pass', which"),
        ("patched_reload", "'badge', which", "'pass', which"),
        ("explaining", '["lock"]', "[]"),
        ("pooling", '"expect":0.4', '"expect":0.5'),
        ("refusals", '"position":true', '"position":[1,2]'),
    ],
)
def test_a_checker_notices_a_story_that_is_told_wrongly(play, story, was, becomes):
    assert play(STORIES[story]().replace(was, becomes))[0] == 1


@pytest.mark.parametrize(("interval", "limit"), [(0, 3), (0.25, 2), (0.5, 1)])
def test_all_agents_get_an_even_share_though_the_first_are_always_woken(interval, limit):
    runtime = Runtime(Config(config_of([IDLE, tandem("ponder")], interval)))
    for place in range(10):
        runtime.add(str(place), archetype="mind", think_offset=place)
    thoughts = []
    for _ in range(110):
        thoughts.append([event.agent for event in runtime.think(max_agents=limit) if event.kind == "fired"])
        runtime.end("0", "idle")
        runtime.next_tick()
    shares = Counter(name for names in thoughts[10:] for name in names)
    assert {len(names) for names in thoughts[10:]} == {limit}
    assert len(shares) == 10
    assert max(shares.values()) - min(shares.values()) <= 0.3 * max(shares.values())


def test_a_limit_that_is_never_reached_changes_nothing():
    for vectors in (generated_vectors(0), sample_vectors("wakes")):
        Replay(vectors.replace('"do":"think"', '"do":"think","max_agents":99').splitlines(), debug=False).play()


class Explaining(Replay):
    """Notes the explanation of every thought. The vectors go on being checked, so explaining must change nothing."""

    def _check_decisions(self, line):
        runtime = self.runtime
        for name in dict.fromkeys(agent for agent, cycle, *_ in line["scores"] if cycle == "update"):
            decision = runtime.explain(name)
            assert not runtime.debug or decision.contexts == [c for c in runtime.breakdown if c.agent == name]
            self.explained.append(json.dumps(summary(decision)))
        super()._check_decisions(line)


@pytest.mark.parametrize("sample", ["places", "variants", 2])
def test_an_explanation_is_the_full_breakdown(sample):
    vectors = generated_vectors(sample) if sample == 2 else sample_vectors(sample)
    full, fast = (Explaining(vectors.splitlines(), debug) for debug in (True, False))
    for replay in (full, fast):
        replay.explained = []
        replay.play()
    assert fast.explained == full.explained != []


def test_only_a_watched_agent_is_scored_in_full_even_after_a_reload():
    asked = []
    config = Config(config_of([IDLE, behavior("ask", "mood(self)", lock="false")], host_functions=[MOOD]))
    runtime = Runtime(config, hosts={"mood": lambda name: asked.append(name) or 1})
    for name in ("a", "b"):
        runtime.add(name, archetype="mind")
    runtime.watch("b")
    runtime.reload(config)
    runtime.think()
    assert (asked, {context.agent for context in runtime.breakdown}) == (["b"], {"b"})


MOOD = {"id": "mood", "parameters": [{"holds": "entity"}]}


def test_a_failure_on_a_discarded_target_does_not_delay_the_newcomer_with_its_id():
    runtime = Runtime(Config(config_of([IDLE, CHASE])))
    runtime.add("guard", archetype="mind")
    for _ in range(2):
        runtime.add("t")
        if runtime.running("guard"):
            runtime.end("guard", "chase", "no_route", "t")
        runtime.observe("guard", "t")
        assert runtime.think() == [("started", "guard", "chase", "t", "update")]
        runtime.discard("t")
        runtime.next_tick()


@pytest.mark.parametrize("newcomer", ["t", "u"])
def test_the_end_of_a_chase_can_be_acted_on_and_does_nothing_to_the_newcomer(newcomer):
    effects = [set_to("fear", 1, who=who, when="interruption") for who in ("self", "target")]
    steps = [do("wait", duration="99 + target.fear")]
    chase = behavior("chase", on="others", steps=steps, effects=effects)
    runtime = Runtime(Config(config_of([IDLE, chase], properties=[number("fear")])))

    def frightened(target):
        return [effect.recipient for effect in runtime.effects("guard", "chase", target, "interruption")]

    runtime.add("guard", archetype="mind")
    runtime.add("t")
    runtime.observe("guard", "t")
    runtime.think()
    runtime.discard("t")
    runtime.add(newcomer)
    runtime.observe("guard", newcomer)
    assert runtime.operands("guard", "chase", "t", 0)["duration"] is None
    runtime.next_tick()
    assert [(event.kind, event.target) for event in runtime.think()] == [("stopped", "t"), ("started", newcomer)]
    assert frightened("t") == ["guard"]
    assert runtime.operands("guard", "chase", newcomer, 0)["duration"] == 99
    runtime.next_tick()
    assert frightened(newcomer) == ["guard", newcomer]
    runtime.end("guard", "chase", "no_route")
    assert frightened(newcomer) == ["guard", newcomer]


def test_thinking_never_touches_a_prop_that_nobody_sees():
    class Untouchable:
        def __getattr__(self, name):
            pytest.fail(f"think read a prop's {name}")

    count = do("count_lost", id="losses", measure="count(e for e in known)", lost="last")
    runtime = Runtime(Config(config_of([IDLE, behavior("cheer", 'is_wiped_out("red")')], **emergency(count))))
    runtime.add("prop")
    runtime.add("me", archetype="mind", faction="red")
    runtime.state.subjects[runtime.state.subject("prop").index] = Untouchable()
    assert [event.name for event in runtime.think()] == ["idle"]


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda r: r.set("me", heading=5, position=True), "'position' is wrong: True is not a point"),
        (lambda r: r.set("me", position=(1, 2, 3)), r"\(1, 2, 3\) is not a point"),
        (lambda r: r.set("me", position=(1,)), "is not a point"),
        (lambda r: r.set("me", heading="north"), "'heading' is wrong: 'north' is not a number"),
        (lambda r: r.set("me", closed="false"), "'false' is not true or false"),
        (lambda r: r.set("me", faction=57), "57 is not the id of any faction"),
        (lambda r: r.learn("me", "me", "position", 3), "'position' is wrong"),
        (lambda r: r.observe("me", "me", perceived={"position": 3}), "'position' is wrong"),
        (lambda r: r.observe("me", "me", confidence=math.nan), "confidence must be a finite number"),
        (lambda r: r.observe("me", "me", holds_for=math.inf), "holds_for must be a finite number"),
        (lambda r: r.add("you", think_offset=0.5), "think offset must be a whole number"),
        (lambda r: r.operands("me", "idle", "me", 3), "'idle' has no step 3"),
    ],
)
def test_a_wrong_value_is_refused_by_name_and_changes_nothing(call, named):
    runtime = Runtime(Config(config_of([IDLE])))
    runtime.add("me", archetype="mind")
    before = runtime.save()
    with pytest.raises(ValueError, match=named):
        call(runtime)
    assert runtime.save() == before


@pytest.mark.parametrize("subject", ["world:", "faction:red"])
def test_only_an_entity_can_be_removed(play, subject):
    told = Story(config_of([IDLE], factions=[{"id": "red"}]))
    told.agents("me", faction="red")
    told.remove(entity=subject, refused=True)
    told.tick(*idles(["me"]))
    status, output = play(told.text())
    assert status == 0, output


def test_a_stationed_agent_knows_of_itself_though_it_has_expired_or_believes_itself_gone(play):
    muster = behavior("muster", lock="count(e for e in known_and_self) == 1", steps=[FOREVER])
    told = Story(config_of([IDLE, muster], factions=[{"id": "red"}]))
    told.agents("expired")
    told.lines[-1]["expires"] = 0
    told.agents("gone")
    told.learn(knower="gone", subject="gone", field="gone", value=True)
    for name in ("expired", "gone"):
        told.set(subject=name, values={"faction": "red", "stationed": True})
    told.tick("started expired muster expired update", "started gone muster gone update")
    status, output = play(told.text())
    assert status == 0, output


def test_an_entity_that_expires_on_the_largest_tick_is_no_noise(play):
    told = Story(config_of([IDLE]))
    told.agents("me")
    told.lines.append({"do": "add", "entity": "statue", "fittings": {}, "expires": 2**31 - 1})
    told.set(subject="statue", values={"heading": 90})
    told.look("me", "statue")
    told.believes("me", "statue", "heading", 90)
    told.tick(*idles(["me"]))
    status, output = play(told.text())
    assert status == 0, output


@pytest.mark.parametrize("call", ["think", "next_tick"])
def test_time_cannot_be_moved_on_during_think(call):
    config = Config(config_of([behavior("ask", "mood(self)")], host_functions=[MOOD]))
    runtime = Runtime(config, hosts={"mood": lambda _name: getattr(runtime, call)()})
    runtime.add("me", archetype="mind")
    with pytest.raises(RuntimeError, match=rf"{call}\(\) cannot be called while"):
        runtime.think()
    assert runtime.tick == 0


def test_a_method_that_only_shares_a_querys_name_does_not_answer_it():
    class Unrelated(Game):
        def line_of_sight(self, x, y):
            return True

    with pytest.raises(ConfigError, match=r"'line_of_sight' \(it must take 4 arguments\)"):
        Runtime(Config(config_of([behavior("peer", "line_of_sight(target)", on="others")])), Unrelated())
