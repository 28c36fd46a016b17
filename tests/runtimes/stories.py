"""Vectors for the calls that only a game makes. Every result is stated here, and none is recorded from a runtime.

`python -m tests.runtimes.stories` writes them to runtimes/vectors.
"""

import json
from functools import cache

from model.formats.config import build_config
from tests.building import FOREVER, ROOT, behavior, do, number, project, set_to, tandem

FOLDER = ROOT / "runtimes/vectors"
STORIES = {}


class Story:
    """Lines of vectors. Any call becomes a line of that name."""

    def __init__(self, config):
        self.config = config
        self.lines = []

    def __getattr__(self, call):
        return lambda **arguments: self.lines.append({"do": call, **arguments})

    def add(self, entity, archetype=None, think_offset=0, **values):
        self.lines.append(
            {"do": "add", "entity": entity, "archetype": archetype, "fittings": {}, "think_offset": think_offset}
        )
        if values:
            self.set(subject=entity, values=values)
        if "faction" in values:
            self.take_part(faction=values["faction"])

    def agents(self, *names, **arguments):
        for name in names:
            self.add(entity=name, archetype="mind", **arguments)

    def look(self, knower, subject, sense="sight", **more):
        self.observe(sense=sense, looks=[[knower, subject, 1, {}]], **more)

    def believes(self, knower, subject, field, value):
        self.believed(knower=knower, subject=subject, field=field, expect=value)

    def decide(self, *events, minds=None, **arguments):
        """An event is its words, such as "started guard chase thief update", with a dash for none."""
        words = [[None if word == "-" else word for word in event.split()] for event in events]
        self.think(**arguments)
        self.decided(events=[[*each, None, None, None][:5] for each in words], minds=minds or {})

    def tick(self, *events, **arguments):
        self.decide(*events, **arguments)
        self.next_tick()

    def text(self):
        ticks = sum(line["do"] == "next_tick" for line in self.lines)
        header = {"kind": "mindbench-vectors", "format": 2, "rules": 2, "seed": str(2**64 - 1), "tick_length": 0.1}
        lines = [{**header, "ticks": ticks, "config": self.config}, *self.lines]
        return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)


def story(tell):
    STORIES[tell.__name__] = cache(lambda: tell().text())
    return tell


def config_of(behaviors, interval=0, mind=None, **fields):
    return build_config(project(behaviors, [], {"think_interval": interval, **(mind or {})}, **fields))


IDLE = behavior("idle", 0.1, steps=[FOREVER])
CHASE = behavior("chase", on="others", go_on="in_view(target)", steps=[FOREVER], retry_delay=50)


def ponders(names):
    """The tandem fires whenever its agent's update cycle runs."""
    return [f"fired {name} ponder {name} update" for name in names]


def idles(names):
    return [f"started {name} idle {name} update" for name in names]


def gone(kind, name):
    return f"Dropped the {kind} '{name}', which the config no longer has."


def changed(kind, name):
    return f"Dropped the {kind} '{name}', which has changed."


@story
def offsets():
    told = Story(config_of([IDLE, tandem("ponder")], interval=0.3))
    for offset, name in enumerate("abcde"):
        told.agents(name, think_offset=offset)
    told.add(entity="f", archetype="mind", think_offset=-1)
    told.lines[-1]["refused"] = True
    for names in ("ad", "be", "c"):
        told.tick(*ponders(names), *idles(names))
    told.restore()
    for names in ("ad", "be", "c"):
        told.tick(*ponders(names))
    told.end(agent="c", behavior="idle")
    told.tick(*ponders("acd"), *idles("c"))
    return told


@story
def turns():
    told = Story(config_of([IDLE, tandem("ponder")]))
    told.agents(*"abcde")
    told.think(max_agents=-1, refused=True)
    told.tick(*ponders("ab"), *idles("ab"), max_agents=2)
    told.tick(*ponders("cd"), *idles("cd"), max_agents=2)
    told.tick(*ponders("ea"), *idles("e"), max_agents=2)
    for names in ("bc", "de", "ab", "", "cde", "a"):
        told.restore()
        told.tick(*ponders(names), max_agents=len(names))
    told.tick(*ponders("abcde"))
    return told


@story
def waking():
    """The fixed cycle runs for everyone. Whom it wakes gets a spare turn, or waits for the next."""
    alarm = tandem("alarm", gives="alert", cycle="fixed", lock="time > 0.15", cooldown={"duration": 99})
    told = Story(config_of([IDLE, tandem("ponder"), alarm], 9, keys=[{"id": "alert", "lifetime": "until_taken"}]))
    told.agents(*"abc")
    told.tick(*ponders("ab"), *idles("ab"), max_agents=2)
    told.tick(*ponders("c"), *idles("c"), max_agents=2)
    told.tick(*(f"fired {name} alarm {name} fixed" for name in "abc"), *ponders("ab"), max_agents=2)
    told.reload()
    told.tick(*ponders("c"), max_agents=2)
    told.tick(max_agents=2)
    return told


@story
def holding():
    """Contacts are forgotten after two ticks, but not while a sighting holds."""
    told = Story(config_of([IDLE, CHASE], knowledge_types=[{"id": "contacts", "max_age": 0.2}]))
    sighted = "stopped guard idle guard interrupted", "started guard chase thief update"
    lost = "stopped guard chase thief interrupted", *idles(["guard"])
    told.agents("guard")
    told.add(entity="thief", position=[3, 4])
    told.look("guard", "thief", holds_for=-1, refused=True)
    told.look("guard", "thief", "hearing", holds_for=9)
    told.tick(*idles(["guard"]))
    told.look("guard", "thief", holds_for=0.4)
    told.set(subject="thief", values={"position": [5, 6]})
    told.tick(*sighted)
    told.look("guard", "thief", "hearing")
    told.tick()
    told.restore()
    told.tick()
    told.tick()
    told.believes("guard", "thief", "position", [5, 6])
    told.tick("stopped guard chase thief failed", *idles(["guard"]))
    told.look("guard", "thief", holds_for=9)
    told.tick(*sighted)
    told.miss(knower="guard", subject="thief")
    told.tick(*lost)
    told.look("guard", "thief", holds_for=9)
    told.tick(*sighted)
    told.look("guard", "thief")
    told.tick()
    told.tick(*lost)
    return told


@story
def pooling():
    told = Story(config_of([IDLE, CHASE], properties=[{"id": "prey", "kind": "entity"}]))

    def replace(former, newcomer):
        told.remove(entity=former)
        told.discard(entity=former)
        told.restore()
        told.add(entity=newcomer, position=[1, 1])
        told.look("guard", newcomer, holds_for=9)

    told.agents("guard", "mate")
    told.add(entity="t", position=[9, 9])
    told.set(subject="guard", values={"prey": "t"})
    told.look("guard", "t", holds_for=9)
    told.tick("started guard chase t update", *idles(["mate"]))
    told.report(name="call", sender="guard")
    replace("t", "u")
    told.tick("stopped guard chase t failed", "started guard chase u update")
    told.believes("guard", "guard", "prey", None)
    told.end(agent="guard", behavior="chase", failure="no_route")
    told.tick(*idles(["guard"]))
    # The retry delay was for the one before.
    replace("u", "t")
    told.tick("stopped guard idle guard interrupted", "started guard chase t update")
    # So is the report, though the id is the same again.
    told.deliver(name="call", listener="mate")
    told.believes("mate", "t", "position", None)
    told.believes("mate", "guard", "prey", None)
    told.believes("mate", "guard", "radius", 0.4)
    replace("t", "t")
    told.tick("stopped guard chase t failed", "started guard chase t update")
    # The game may end it itself, and that delays nothing either.
    replace("t", "t")
    told.end(agent="guard", behavior="chase", failure="no_route")
    told.tick("started guard chase t update")
    return told


@story
def pooled_losses():
    """A member is lost though a newcomer has taken its place on the same tick."""
    losses = do("attrition", id="losses", among="target.faction == faction", measure="1", limit=0.5)
    told = Story(config_of([IDLE], **emergency(losses)))
    told.add(entity="a", faction="red")
    told.tick()
    told.discard(entity="a")
    told.add(entity="b", faction="red")
    told.restore()
    told.tick("emergency faction:red losses - cope", "phase faction:red cope.alarm")
    return told


@story
def pooled_owners():
    """Agents are taken out as their own phase's effects are applied. They do no more, and a newcomer is spared."""
    fields = emergency(do("condition", id="drill", condition="true", duration=0))
    effects = [set_to("fear", level, who="self") for level in (1, 2)]
    fields["handlers"][0]["phases"] = [
        {"id": "alarm", "transitions": [{"leads_to": "phase", "phase": "burst"}]},
        {"id": "burst", "effects": effects, "transitions": [{"leads_to": "resigned"}]},
    ]
    told = Story(config_of([IDLE], mind={"emergency_plan": "plan"}, properties=[number("fear")], **fields))
    told.agents(*"abc")
    told.think()
    told.apply(effects=[["set", name, name, {"value": 1}] for name in "abc"])
    told.discard(entity="a")
    told.agents("new")
    told.resume()
    told.apply(effects=[["set", name, name, {"value": 2}] for name in "bc"])
    told.remove(entity="b")
    told.resume()
    events = [["resigned", "c", "cope", None, None], ["started", "new", "idle", "new", "update"]]
    for name in "abc":
        events.append(["emergency", name, "drill", None, "cope"])
        events += [["phase", name, f"cope.{phase}", None, None] for phase in ("alarm", "burst")]
    told.decided(events=events, minds={})
    return told


def emergency(detector, phase="alarm"):
    return {
        "detectors": [detector],
        "handlers": [{"id": "cope", "phases": [{"id": phase, "transitions": [{"after": "0.6"}]}]}],
        "emergency_plans": [{"id": "plan", "detectors": [detector["id"]], "handlers": ["cope"]}],
        "factions": [{"id": "red", "emergency_plan": "plan"}],
    }


def _raid(patched=False):
    """Patched, every list is in another order, and the goal has lost a layer."""
    layers = [{"children": ["sneak"]}, {"children": ["grab"]}][: 1 if patched else 2]
    behaviors = [
        behavior("raid", on="others", mode="goal", layers=layers, cooldown={"duration": 99}),
        behavior("sneak", on="others", steps=[FOREVER]),
        *([] if patched else [behavior("grab", on="others", steps=[FOREVER])]),
        behavior("rest", 0.2, steps=[FOREVER], cooldown={"duration": 0.8}),
        IDLE,
    ]
    moods = ["calm", "bold"] if patched else ["angry", "bold", "calm"]
    properties = [
        number("health"),
        {"id": "mood", "kind": "enumeration", "options": moods, "default": "calm"},
        {"id": "loot", "kind": "boolean" if patched else "number"},
        number("luck", default=7) if patched else number("fear"),
    ]
    keys = [{"id": "pass", "lifetime": "timed", "duration": 0.9}, {"id": "spare" if patched else "badge"}]
    fields = emergency(
        do("condition", id="drill", condition="time < 0.15", duration=0.1), "calm" if patched else "alarm"
    )
    fields["factions"].insert(0, {"id": "green" if patched else "blue"})
    order = -1 if patched else 1
    mind = {"does": ["raid", "rest", "idle"]}
    return config_of(behaviors[::order], 0, mind, properties=properties[::order], keys=keys[::order], **fields)


def mid_raid():
    """Tick 3: one agent is in a goal's second layer, its faction has an emergency, and a report is on its way."""
    told = Story(_raid())
    told.agents("thief", "mate", faction="red")
    told.add(entity="gem", faction="blue", position=[3, 4], health=5, mood="angry", loot=2)
    told.set(subject="thief", values={"mood": "bold"})
    told.look("thief", "gem")
    told.give_key(agent="mate", key="pass")
    told.tick("started thief raid gem update", "started thief sneak gem update", "started mate rest mate update")
    told.end(agent="thief", behavior="sneak")
    told.end(agent="mate", behavior="rest")
    alarm = "emergency faction:red drill - cope", "phase faction:red cope.alarm"
    told.tick("started thief grab gem update", *idles(["mate"]), *alarm)
    told.report(name="call", sender="thief", about=["gem"])
    told.tick()
    told.give_key(agent="thief", key="badge")
    return told


def after_raid(told):
    """How `mid_raid` goes on under the same config."""
    told.deliver(name="call", listener="faction:red")
    told.believes("faction:red", "gem", "mood", "angry")
    minds = {"thief": [{"raid": "gem", "grab": "gem"}, ["badge"], None], "faction:red": [{}, [], "cope.alarm"]}
    told.tick(minds=minds)
    told.end(agent="thief", behavior="grab")
    told.tick("stopped thief raid gem completed", "started thief rest thief update")
    told.tick()
    told.tick()
    told.tick("recovered faction:red cope")
    told.tick(minds={"mate": [{"idle": "mate"}, ["pass"], None]})
    rested = "stopped mate idle mate interrupted", "started mate rest mate update"
    told.tick(*rested, minds={"mate": [{"rest": "mate"}, [], None]})
    return told


@story
def saving():
    told = mid_raid()
    told.restore(saved={"kind": "mindbench-save", "format": 2}, refused=True)
    told.restore(saved={"kind": "mindbench-save", "format": 1}, refused=True)
    told.reload(config=config_of([behavior("ask", "mood()")], host_functions=[{"id": "mood"}]), refused=True)
    told.restore()
    return after_raid(told)


def _patching(call):
    told = mid_raid()
    dropped = [
        *(gone("behavior", "grab"), changed("behavior", "raid"), gone("faction", "blue"), gone("key", "badge")),
        *(gone("option", "mood.angry"), gone("phase", "cope.alarm"), gone("property", "fear")),
        changed("property", "loot"),
    ]
    getattr(told, call)(config=_raid(patched=True), dropped=dropped)
    told.end(agent="thief", behavior="grab")
    told.effects(agent="thief", behavior="grab", target="gem", when="interruption", step=None, expect=[])
    told.deliver(name="call", listener="faction:red")
    for knower in ("thief", "faction:red"):
        for field, value in {"position": [3, 4], "health": 5, "mood": None, "loot": None, "faction": None}.items():
            told.believes(knower, "gem", field, value)
    told.reload()
    stops = "stopped thief grab gem interrupted", "stopped thief raid gem interrupted"
    minds = {"mate": [{"idle": "mate"}, ["pass"], None], "faction:red": [{}, [], None]}
    told.tick(*stops, "started thief raid gem update", "started thief sneak gem update", minds=minds)
    told.believes("thief", "thief", "mood", "bold")
    told.believes("thief", "thief", "luck", 7)
    for _ in range(5):
        told.tick()
    told.tick("stopped mate idle mate interrupted", "started mate rest mate update")
    return told


@story
def patched_restore():
    return _patching("restore")


@story
def patched_reload():
    return _patching("reload")


@story
def explaining():
    """The explanation is of the thought as it was: before momentum, and before the thief was seen to move."""
    near = behavior("near", "1 - distance(target) / 10", on="others", steps=[FOREVER])
    locked = behavior("locked", 0.9, lock="false")
    told = Story(config_of([near, locked, IDLE], 0.3, {"selection": {"momentum": 1.5}}))

    def contexts(score, raw):
        return [
            ["update", "idle", "guard", 0.1, [], [0.1]],
            ["update", "locked", "guard", 0.9, ["lock"], [0.9]],
            ["update", "near", "thief", score, [], [raw]],
        ]

    told.agents("guard", position=[0, 0])
    told.add(entity="thief", position=[4, 0])
    told.look("guard", "thief")
    told.explain(agent="guard", expect=None)
    told.tick("started guard near thief update")
    told.set(subject="thief", values={"position": [8, 0]})
    for _ in range(2):
        told.look("guard", "thief")
        told.tick()
        told.explain(agent="guard", expect=[0, "near", "thief", contexts(0.6, 0.6)])
    told.watch(agent="guard", on=True)
    told.tick()
    told.explain(agent="guard", expect=[3, "near", "thief", contexts(0.3, 0.2)])
    return told


@story
def refusals():
    told = Story(config_of([IDLE], factions=[{"id": "red"}]))
    told.agents("a", "b", position=[1, 2], faction="red")
    for values in ({"position": True}, {"faction": 57}, {"faction": "rde"}, {"heading": [1, 2]}, {"container": 57}):
        told.set(subject="a", values=values, refused=True)
    told.discard(entity="faction:red", refused=True)
    told.tick(*idles("ab"))
    told.believes("a", "a", "position", [1, 2])
    later = [[{"position": [7, 7]}, 9, 1, "a", "sight", False, 1]]
    told.receive(listener="b", report={"a": later}, refused=True)
    told.believes("b", "a", "position", None)
    return told


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, text in STORIES.items():
        (FOLDER / f"{name}.jsonl").write_text(text(), encoding="utf-8", newline="\n")
