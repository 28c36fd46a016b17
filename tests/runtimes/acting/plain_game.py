"""A game on an open plain, which senses what a play says and leaves all else to the actor. PlainGame.cs is its twin.

A play may also have `saved` to start from, hooks that are `lacking`, `walk_answers` by agent, and `reactions`: calls
that a hook makes whenever it notes certain words. With `notes_all`, every hook's call is noted. If it is `walled`,
there is no line of sight.
"""

import json

from mindbench_runtime import Actor, Config, Game, Hooks, Runtime
from mindbench_runtime.conformance import difference

_NOT_VALUES = ("seen", "missing", "gone")


def perform(play):
    """A report for each tick. An error is the last, unless the play `goes_on`."""
    reports = []
    try:
        game = PlainGame(play)
    except ValueError as error:
        return [{"error": str(error)}]
    for script in play["ticks"]:
        try:
            reports.append(game.tick(script))
        except (ValueError, RuntimeError) as error:
            reports.append({"error": str(error)})
            if not play.get("goes_on"):
                break
    return json.loads(json.dumps(reports))


class PlainGame(Game):
    def __init__(self, play):
        self.play = play
        self.happenings = []
        self.answers = []
        self.config = Config(play["config"])
        if "saved" in play:
            self.take_up(Runtime.restore(self.config, play["saved"], self))
        else:
            self.take_up(Runtime(self.config, self, tick_length=play["tick_length"], seed=play["seed"]))

    def take_up(self, runtime):
        hooks = {
            "walk": self.walk,
            "face": lambda agent, heading: runtime.set(agent, heading=heading),
            "route": self.play["routes"].get,
            "say": lambda line: self.note("said", *line),
            "spawn": lambda spawn: self.note("spawned", spawn.maker, spawn.entity),
            "move": self.move,
            "failed": lambda *failure: self.note("failed", *failure),
            "stop": lambda agent: self.note_extra("stopped", agent),
            "destroy": lambda entity: self.note_extra("destroyed", entity),
            "station": lambda agent, is_stationed: self.note_extra("stationed" if is_stationed else "deployed", agent),
            "changed": lambda subject, field: self.note_extra("changed", subject, field),
        }
        given = {name: hook for name, hook in hooks.items() if name not in self.play.get("lacking", ())}
        self.runtime = runtime
        self.actor = Actor(runtime, Hooks(**given))

    def answer(self, *question):
        """As the workbench answered, since the map is the game's own."""
        alike = (each[-1] for each in self.answers if each[0] == question[0] and not difference(each[:-1], question))
        return next(alike, None)

    def line_of_sight(self, agent, truly, start, end):
        return not self.play.get("walled")

    def can_stand(self, agent, truly, point):
        return self.answer("can_stand", agent, truly, point) is not False

    def height_at(self, agent, truly, point):
        return 0

    def path_length(self, agent, truly, start, end):
        return abs(complex(*start) - complex(*end))

    def nearest_unexplored(self, agent, truly, point):
        return self.answer("nearest_unexplored", agent, truly, point)

    def explored(self, agent, truly):
        return self.answer("explored", agent, truly)

    def note(self, *words):
        text = " ".join(word or "" for word in words)
        self.happenings.append(text)
        for call in self.play.get("reactions", {}).get(text, ()):
            self.follow(**call)

    def note_extra(self, *words):
        if self.play.get("notes_all"):
            self.note(*words)

    def walk(self, walk):
        answer = self.play.get("walk_answers", {}).get(walk.agent)
        if answer is None:
            self.runtime.set(walk.agent, position=walk.straight, heading=walk.heading)
        self.note_extra("walked", walk.agent)
        return answer

    def move(self, move):
        """A stack joins the first of its type in the destination."""
        runtime = self.runtime
        value = self.actor.value
        kind = value(move.thing, "type")
        left = value(move.thing, "amount") - move.amount
        alike = [each for each in runtime.state.by_id if each != move.thing and value(each, "type") == kind]
        joined = [each for each in alike if move.destination and value(each, "container") == move.destination]
        landed = move.thing
        if joined and kind in self.play["stacks"]:
            landed = joined[0]
            runtime.set(landed, amount=value(landed, "amount") + move.amount)
        else:
            if left:
                landed = self.new_stacks.pop(0)
                runtime.add(landed, kind, amount=move.amount, home=value(move.thing, "home"))
            runtime.set(landed, container=move.destination, position=move.point or value(move.destination, "position"))
        if left:
            runtime.set(move.thing, amount=left)
        elif landed != move.thing:
            runtime.remove(move.thing)
        self.note_extra("moved", move.thing)
        return landed

    def follow(self, do, **call):
        runtime = self.runtime
        if do == "set":
            runtime.set(call["subject"], **call["values"])
        elif do == "observe":
            for knower, subject, confidence, perceived in call["looks"]:
                runtime.observe(knower, subject, confidence, call["sense"], perceived)
        elif do == "plant":
            for values, tick, confidence, *_origin in call["facts"]:
                age = (runtime.state.tick - tick) * runtime.state.tick_length
                for field, value in values.items():
                    runtime.learn(call["knower"], call["subject"], field, value, age, confidence)
        elif do == "receive":
            runtime.receive(call["listener"], runtime.restore_report(call["report"]))
        elif do == "reload":
            for sentence in runtime.reload(Config(call["config"]) if call else self.config):
                self.note(sentence)
        elif do == "restore":
            self.take_up(Runtime.restore(self.config, runtime.save(), self))
        elif do == "tick":
            self.actor.tick()
        elif do == "second_actor":
            Actor(runtime)
        elif do == "step":
            step = self.actor.step(**call)
            self.note("step", "none" if step is None else str(step))
        else:
            getattr(runtime, do)(**call)

    def tick(self, script):
        self.happenings = []
        self.answers = script["answers"]
        self.new_stacks = list(script.get("new_stacks", ()))
        saved = {"save": self.runtime.save()} if script.get("saves") else {}
        for call in script["calls"]:
            self.follow(**call)
        for event in self.actor.tick(script.get("max_agents")):
            if event.kind != "stopped":
                self.note(*event)
            elif event.detail == "completed":
                self.note("completed", event.agent, event.name)
        runtime = self.runtime
        present = [subject for subject in runtime.state.subjects if subject.exists]
        for subject in present:
            if container := self.actor.value(subject.id, "container"):
                runtime.set(subject.id, position=self.actor.value(container, "position"))
            for behavior, target in runtime.running(subject.id).items():
                self.note("running", subject.id, behavior, target)
        fields = runtime.config.names.fields
        values = {
            subject.id: {
                field.id: self.actor.value(subject.id, field.id)
                for field in fields
                if field.owner == runtime.state.owner_kind(subject) and field.id not in _NOT_VALUES
            }
            for subject in present
        }
        believable = [field.id for field in fields if field.owner == "entity" and field.id != "seen"]
        beliefs = {
            " ".join(pair): {field: runtime.believed(*pair, field) for field in believable}
            for pair in script["beliefs"]
        }
        return {"happenings": sorted(self.happenings), "values": values, "beliefs": beliefs, **saved}
