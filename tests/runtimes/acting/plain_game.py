"""A game on an open plain, which senses what a play says and leaves all else to the actor. PlainGame.cs is its twin."""

from mindbench_runtime import Actor, Config, Game, Hooks, Runtime

_NOT_VALUES = ("seen", "missing", "gone")


class PlainGame(Game):
    def __init__(self, play, saved=None):
        self.play = play
        config = Config(play["config"])
        if saved:
            self.runtime = Runtime.restore(config, saved, self)
        else:
            self.runtime = Runtime(config, self, tick_length=play["tick_length"], seed=play["seed"])
        self.happenings = []
        hooks = Hooks(
            walk=lambda walk: self.runtime.set(walk.agent, position=walk.straight, heading=walk.heading),
            face=lambda agent, heading: self.runtime.set(agent, heading=heading),
            route=play["routes"].get,
            say=lambda line: self.note("said", *line),
            spawn=lambda spawn: self.note("spawned", spawn.maker, spawn.entity),
            destroy=lambda entity: None,
            move=self.move,
            station=lambda agent, is_stationed: None,
            failed=lambda *failure: self.note("failed", *failure),
        )
        self.actor = Actor(self.runtime, hooks)

    def line_of_sight(self, agent, truly, start, end):
        return True

    def can_stand(self, agent, truly, point):
        return True

    def note(self, *words):
        self.happenings.append(" ".join(word or "" for word in words))

    def move(self, move):
        position = move.point or self.actor.value(move.destination, "position")
        self.runtime.set(move.thing, container=move.destination, position=position)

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
        else:
            getattr(runtime, do)(**call)

    def tick(self):
        runtime = self.runtime
        script = self.play["ticks"][runtime.state.tick]
        self.happenings = []
        for call in script["calls"]:
            self.follow(**call)
        for event in self.actor.tick():
            if event.kind != "stopped":
                self.note(*event)
            elif event.detail == "completed":
                self.note("completed", event.agent, event.name)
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
        return {"happenings": sorted(self.happenings), "values": values, "beliefs": beliefs}
