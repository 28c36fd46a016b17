"""Vectors of a game that makes every call in any order, under configs that change at random.

The results are those of a Python runtime that is never restored. They show whether the languages agree, and whether a
save leaves anything out.
"""

import json
import random
import zlib
from functools import cache, partial

from mindbench_runtime import Config, Game, Runtime
from mindbench_runtime.conformance import summary

from model.formats.config import build_config
from tests.runtimes.generated import generate, generate_with_places
from tests.runtimes.stories import Story

NAMES = "abcdefg"
ANSWERS = {
    "line_of_sight": [True, True, False],
    "can_stand": [True, True, False],
    "path_length": [1.5, 4, None],
    "terrain_at": ["", None],
    "height_at": [0, 2],
    "nearest_unexplored": [(1, 2), None],
    "explored": [0.25, 1],
    "time_unseen": [0, 3],
}


@cache
def _config(seed):
    return json.loads(json.dumps(build_config((generate_with_places if seed % 3 == 2 else generate)(seed))))


class RandomGame(Game):
    def __init__(self, seed):
        self.luck = random.Random(seed)
        self.configs = [_config(seed % 12), _config(seed % 12 + 1)]
        self.told = Story(self.configs[0])
        self.entities = []
        self.removed = set()
        self.reports = {}
        self.answers = []
        for query in ANSWERS:
            setattr(self, query, partial(self._answer, query))
        hosts = {each["id"]: partial(self._answer, each["id"]) for each in self.configs[0]["host_functions"]}
        self.runtime = Runtime(Config(self.configs[0]), self, hosts, seed=2**64 - 1, debug=True)

    def _answer(self, *question):
        choices = ANSWERS.get(question[0], [0.2, 0.7, 1])
        answer = choices[zlib.crc32(repr(question).encode()) % len(choices)]
        if [*question, answer] not in self.answers:
            self.answers.append([*question, answer])
        return answer

    def apply(self, effects):
        self.told.apply(effects=[effect[:4] for effect in effects])
        if self.luck.random() < 0.3:
            self.luck.choice([self.spawn, self.change, self.look])()
        self.told.resume()

    def _call(self, call, **arguments):
        self.told.lines.append({"do": call, **arguments})
        getattr(self.runtime, call)(**arguments)

    def _ask(self, call, **arguments):
        self.answers = []
        found = getattr(self.runtime, call)(**arguments)
        expect = [effect[:4] for effect in found] if call == "effects" else found
        getattr(self.told, call)(**arguments, answers=self.answers, expect=expect)

    def _any(self, kind):
        return self.luck.choice([*filter(None, self.runtime.config.names.of[kind])] or [None])

    def _entity(self):
        return self.luck.choice(self.entities)

    def _living(self):
        return self.luck.choice([name for name in self.entities if name not in self.removed])

    def _knower(self):
        return self._living() if self.luck.random() < 0.8 else f"faction:{self._any('faction')}"

    def _field(self):
        fields = self.runtime.config.names.fields
        fixed = ("seen", "missing", "gone", "type", "faction")
        return self.luck.choice([each for each in fields if each.owner == "entity" and each.id not in fixed])

    def _value(self, kind):
        luck = self.luck
        if kind == "number":
            return luck.choice([0, 0.5, 1, luck.uniform(0, 10)])
        if kind == "boolean":
            return luck.random() < 0.3
        if kind == "point":
            return [luck.randrange(8), luck.randrange(8)]
        if kind == "route":
            return luck.choice(["north", "south"])
        return self._entity() if kind == "entity" else self._any(kind)

    def _set(self, subject, **values):
        self.told.set(subject=subject, values=values)
        self.runtime.set(subject, **values)

    def spawn(self):
        name = self.luck.choice(NAMES)
        if name in self.entities:
            self._call("discard", entity=name)
        else:
            self.entities.append(name)
        self.removed.discard(name)
        archetype = self._any("archetype") if self.luck.random() < 0.7 else None
        expires = self.runtime.tick + 3 if self.luck.random() < (0.1 if archetype else 0.3) else None
        offset = self.luck.randrange(3)
        kind = self._any("type")
        self._call(
            "add", entity=name, type=kind, archetype=archetype, expires=expires, fittings={}, think_offset=offset
        )
        faction = self._any("faction")
        self._set(name, position=self._value("point"), faction=faction)
        self._call("take_part", faction=faction)

    def take_out(self):
        name = self._entity()
        call = self.luck.choice(["remove", "discard"])
        self._call(call, entity=name)
        self.removed.add(name)
        if call == "discard":
            self.entities.remove(name)

    def change(self):
        field = self._field()
        self._set(self._entity(), **{field.id: self._value(field.type)})

    def capture(self):
        self._call("change_faction", entity=self._entity(), faction=self._any("faction"))

    def look(self):
        look = [self._knower(), self._entity(), self.luck.choice([1, 0.6]), {}]
        sense = self.luck.choice(["sight", "sight", "hearing"])
        holds_for = self.luck.choice([0, 0, 0.25, 1])
        self.told.observe(sense=sense, looks=[look], holds_for=holds_for)
        self.runtime.observe(*look[:3], sense, holds_for=holds_for)

    def lose_sight(self):
        self._call(self.luck.choice(["miss", "forget"]), knower=self._knower(), subject=self._entity())

    def find_out(self):
        field = self._field()
        name, value = self.luck.choice([(field.id, self._value(field.type)), ("gone", True)])
        self._call("learn", knower=self._knower(), subject=self._entity(), field=name, value=value)

    def radio(self):
        name = self.luck.choice("xy")
        if name in self.reports and self.luck.random() < 0.6:
            listener = self._knower()
            self.told.deliver(name=name, listener=listener)
            self.runtime.receive(listener, self.reports[name])
        else:
            sender = self._entity()
            self.told.report(name=name, sender=sender)
            self.reports[name] = self.runtime.report(sender)

    def hand_key(self):
        self._call(self.luck.choice(["give_key", "take_key"]), agent=self._living(), key=self._any("key"))

    def negotiate(self):
        first, second = self._any("faction"), self._any("faction")
        if request := self._any("request"):
            self._call("ask", request=request, asker=first, asked=second)
        self._call("set_stance", holder=first, toward=second, stance=self._any("stance"))
        self._call("add_tribute", giver=first, receiver=second, amount=1.5)

    def finish(self):
        agent = self._entity()
        if running := [*self.runtime.running(agent)]:
            failure = self.luck.choice([None, None, "no_route"])
            self._call("end", agent=agent, behavior=self.luck.choice(running), failure=failure)

    def look_in(self):
        self._ask("believed", knower=self._knower(), subject=self._entity(), field=self._field().id)

    def patch(self):
        config = self.luck.choice(self.configs)
        self.told.reload(config=config, dropped=self.runtime.reload(Config(config)))

    def _meddle(self):
        weights = {self.spawn: 3, self.take_out: 1, self.change: 8, self.capture: 0.5, self.look: 20, self.radio: 5}
        weights |= {self.lose_sight: 1, self.find_out: 1, self.hand_key: 2, self.negotiate: 1, self.finish: 6}
        weights |= {self.look_in: 4, self.patch: 0.25}
        for call in self.luck.choices([*weights], [*weights.values()], k=6):
            while len({*self.entities} - self.removed) < 4:
                self.spawn()
            call()

    def _think(self):
        runtime = self.runtime
        limit = self.luck.choice([None, None, 1, 2])
        self.answers = []
        self.told.think(answers=self.answers, **({"max_agents": limit} if limit else {}))
        events = runtime.think(limit)
        minds = {name: [runtime.running(name), runtime.keys(name), runtime.phase(name)] for name in self.entities}
        self.told.decided(events=events, minds=minds)
        agent = self._entity()
        if (decision := runtime.explain(agent)) and decision.tick == runtime.tick:
            self.told.explain(agent=agent, answers=self.answers, expect=summary(decision))
        for event in events:
            if event.kind in ("started", "fired"):
                when = "start" if event.kind == "started" else "fired"
                self._ask("effects", agent=event.agent, behavior=event.name, target=event.target, when=when)

    def play(self, ticks):
        for _ in range(ticks):
            self._meddle()
            self._think()
            self._meddle()
            self._call("next_tick")
        return self.told.text()


@cache
def random_vectors(seed, ticks=20):
    return RandomGame(seed).play(ticks)
