"""Makes every call of the first release's Python runtime, in each form that it took, and prints what comes back."""

import copy
import enum
import json
import math
from pathlib import Path

from mindbench_runtime import Config, ConfigError, Context, Effect, Event, Game, Refusal, Runtime, load


class Side(enum.StrEnum):
    GUARDS = "guards"
    THIEVES = "thieves"


class Yard(Game):
    def line_of_sight(self, agent, truly, start, end):
        return math.dist(start, end) < 9

    def apply(self, effects):
        print("apply", [(each.kind, each.actor, each.recipient, dict(each.operands)) for each in effects])


def refused(call, *arguments, **named):
    try:
        call(*arguments, **named)
    except ConfigError:
        print("refused: a config")
    except (ValueError, TypeError, IndexError, RuntimeError) as error:
        return error
    return None


def think(runtime):
    for event in runtime.think():
        kind, agent, name, target, detail = event
        print(isinstance(event, Event), kind, agent, name, target, detail)
        if kind in ("started", "fired"):
            for effect in runtime.effects(agent, name, target, "start" if kind == "started" else "fired"):
                print(" ", isinstance(effect, Effect), *effect[:3], dict(effect.operands), effect.settings["kind"])
        if kind == "started":
            for place, step in enumerate(runtime.config.behavior(name).steps):
                print(" ", step.kind, runtime.operands(agent, name, target, place))
                print(" ", [each.kind for each in runtime.effects(agent, name, target, when="completion", step=place)])
    for name in ("ann", "bob", "tom"):
        print(name, runtime.running(name), runtime.keys(name), runtime.phase(name))


data = json.loads(Path("heist.json").read_text(encoding="utf-8"))
refused(Runtime, Config(data))
refused(Config, {**data, "format": 99})
refused(load, "absent.json")
runtime = Runtime(config=load(Path("heist.json")), game=Yard(), hosts={}, tick_length=1, seed=-5, debug=False)

# Values, as loosely as games give them.
runtime.add("ann", "guard", "guard", faction=Side.GUARDS, position=[0, 0], patrol_route=0)
runtime.add(entity="bob", type="guard", archetype="guard", faction="guards", patrol_route=[(1, 1), (2, 2)])
runtime.add("tom", "thief", "thief", None, {"domain": "inventory"}, faction=Side.THIEVES, position=(6, 0))
runtime.add("gem", "gem", position=(7, 1), faction=False, amount="2", closed=0)
runtime.add("bang", "noise", expires=2.5, position=(20, 3))
runtime.set("bob", position=(20.0, 0), heading=math.inf, stationed=[], faction="")
runtime.set("bob", faction="guards", home=None)
runtime.take_part("thieves")
runtime.set_stance("guards", "thieves", "enemy")
runtime.add_tribute("thieves", "guards", 3)
think(runtime)
runtime.next_tick()

# Memory.
runtime.observe("ann", "tom", 0.9, "sight", {"position": (5, 0)})
runtime.observe(knower="bob", subject="bang", confidence=1, sense="hearing", perceived=None)
runtime.observe("tom", "gem")
runtime.learn("tom", "ann", "position", (1, 1), age=2, confidence=0.5)
runtime.learn("ann", "gem", "patrol_route", 0)
think(runtime)
runtime.next_tick()
report = runtime.report("ann", about=["tom", "gem"], kinds=None)
print(sorted(report), len(runtime.report("ann", kinds=["terrain"])), bool(runtime.report("ann", about=[])))
runtime.receive("faction:guards", {name: facts for name, facts in report.items() if name == "tom"})
runtime.receive("bob", {**copy.deepcopy(report), **runtime.report("tom", ["gem"])})
runtime.receive("bob", {})
for knower, subject in (("bob", "tom"), ("bob", "gem"), ("bob", "bob"), ("faction:guards", "tom"), ("tom", "ann")):
    fields = "position", "faction", "amount", "closed", "patrol_route", "heading", "missing"
    print(knower, subject, [runtime.believed(knower, subject, field) for field in fields])

# The full breakdown, on a copy.
twin = copy.deepcopy(runtime)
twin.debug = True
twin.think()
for each in twin.breakdown:
    readings = [[round(number, 6) for number in reading] for reading in each.considerations]
    print(isinstance(each, Context), each.agent, each.cycle, each.behavior, each.target, each.is_running, end=" ")
    print(round(each.score, 6), sorted({*each.blocked_by}), readings)
print(type(refused(twin.think)).__name__)

# Acting.
runtime.miss("ann", "tom")
runtime.give_key("bob", "alert")
runtime.give_key("ann", "alert", cycle="update")
think(runtime)
for behavior, target in runtime.running("bob").items():
    runtime.end("bob", behavior, failure="no_route", target=target)
for behavior in runtime.running("ann"):
    runtime.end("ann", behavior)
runtime.take_key("bob", "alert")
runtime.forget("tom", "gem")
runtime.forget("ann")
runtime.next_tick()
think(runtime)
runtime.next_tick()
for refusal in (runtime.refusal("gem", "ann", "ann", 1, "actor"), runtime.refusal("gem", (3, 3), way="forced")):
    print(isinstance(refusal, Refusal), refusal and refusal.check)
runtime.remove("gem")
runtime.discard("gem")
runtime.add("gem")
think(runtime)
runtime.next_tick()

# What a game may catch.
print(isinstance(refused(runtime.add, "ann"), ValueError))
print(isinstance(refused(runtime.ask, "truce", "guards", "thieves"), ValueError))
print(isinstance(refused(runtime.set, "nobody", heading=1), ValueError))
print(isinstance(refused(runtime.set, "ann", position=True), TypeError))
print(isinstance(refused(runtime.set, "ann", faction=57), ValueError))
print(isinstance(refused(runtime.operands, "ann", "chase", "tom", 9), IndexError))
