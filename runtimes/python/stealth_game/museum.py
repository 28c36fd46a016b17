"""The game's rules, and all that it says to the runtime. Positions live in the runtime, so its save has them."""

import json
from collections.abc import Mapping

from mindbench_runtime import Actor, Config, Game, Hooks, Line, Runtime, Walk
from pygame import Vector2

from .level import FLOOR, Level, Point
from .museum_names import Archetypes, Properties, Types, Values
from .pieces import Piece

TICK = 0.05
THIEF = "thief"
JEWEL = "jewel"
THIEF_SPEED = 3.5
THROW = 5.0
COIN_CARRIES = 7.0
COIN_TICKS = round(8 / TICK)
SPEECH_TICKS = round(2 / TICK)


class MapQueries(Game):
    """What the config's formulas may ask about the map, which the guards know by heart."""

    def __init__(self, level: Level) -> None:
        self.level = level

    def line_of_sight(self, _agent: str, _truly: bool, start: Point, end: Point) -> bool:
        return self.level.is_in_sight(start, end)

    def can_stand(self, _agent: str, _truly: bool, point: Point) -> bool:
        return self.level.cell(point) == FLOOR

    def path_length(self, _agent: str, _truly: bool, start: Point, end: Point) -> float | None:
        return len(self.level.path(start, end)) or None


class Museum:
    """One attempt on the jewel, new or from a save.

    coins, speech: the tick until which each coin lies there, and each speaker's words show.
    """

    def __init__(self, level: Level, config: Config, saved: str | None = None) -> None:
        self.level = level
        self.guards = [name for name, thing in level.things.items() if thing["type"] == Types.GUARD]
        self.door = Vector2(level.things[THIEF]["position"])
        self.speech: dict[str, tuple[str, int]] = {}
        if saved is None:
            self.runtime = Runtime(config, MapQueries(level), tick_length=TICK)
            for name, thing in level.things.items():
                self.runtime.add(name, **{"archetype": Archetypes.GUARD if name in self.guards else None, **thing})
            save = Piece({"has_jewel": False, "coins": {}})
        else:
            save = Piece.parse(saved)
            self.runtime = Runtime.restore(config, save["minds"].text(), MapQueries(level))
        self.has_jewel = save["has_jewel"].flag()
        self.coins = {coin: until.count() for coin, until in save["coins"].members().items()}
        hooks = Hooks(walk=self.walk, face=self.face, route=level.routes.__getitem__, say=self.say)
        self.actor = Actor(self.runtime, hooks)

    def save(self) -> str:
        return json.dumps({"has_jewel": self.has_jewel, "coins": self.coins, "minds": self.runtime.save()})

    def position(self, entity: str) -> Vector2:
        return Vector2(self.actor.value(entity, Properties.POSITION))

    def facing(self, entity: str) -> Vector2:
        return Vector2(1, 0).rotate(self.actor.value(entity, Properties.HEADING))

    def sight(self) -> Mapping[str, float] | None:
        """As the designer last set it: a reload changes the config."""
        guard = next(each for each in self.runtime.config.data["archetypes"] if each["id"] == Archetypes.GUARD)
        return guard["sight"] and dict(guard["sight"])

    def outcome(self) -> str | None:
        if self.actor.value(THIEF, Properties.CAUGHT):
            return "Caught!"
        if self.has_jewel and self.position(THIEF).distance_to(self.door) < 1:
            return "You got away with it."
        return None

    def tick(self, steering: Vector2) -> None:
        """Tell the runtime what is true and who sees it. The actor does the rest, through the hooks below."""
        if steering:
            self.sneak(steering.normalize())
        self.has_jewel |= self.position(THIEF).distance_to(self.position(JEWEL)) < 0.7
        for guard in self.guards:
            if self.sees(guard, self.position(THIEF)):
                self.runtime.observe(guard, THIEF)
            elif believed := self.runtime.believed(guard, THIEF, Properties.POSITION):
                sight = self.sight()
                if sight and self.position(guard).distance_to(believed) <= sight["confirm_distance"]:
                    self.runtime.miss(guard, THIEF)
        self.actor.tick()
        for coin, until in list(self.coins.items()):
            if until < self.runtime.tick:
                self.runtime.discard(coin)
                del self.coins[coin]

    def sneak(self, direction: Vector2) -> None:
        position = self.position(THIEF)
        stride = direction * THIEF_SPEED * TICK
        # One axis at a time, so as to slide along walls.
        for part in (Vector2(stride.x, 0), Vector2(0, stride.y)):
            if self.level.fits(position + part):
                position += part
        self.runtime.set(THIEF, **Values(position=tuple(position), heading=direction.as_polar()[1]))

    def throw_coin(self) -> None:
        coin = f"coin_{self.runtime.tick}"
        if self.outcome() or coin in self.coins:
            return
        place = self.level.reach(self.position(THIEF), self.position(THIEF) + self.facing(THIEF) * THROW)
        self.coins[coin] = self.runtime.tick + COIN_TICKS
        self.runtime.add(coin, Types.NOISE, expires=self.coins[coin], **Values(position=tuple(place)))
        for guard in self.guards:
            if self.position(guard).distance_to(place) <= COIN_CARRIES:
                self.runtime.observe(guard, coin, sense="hearing")

    def sees(self, guard: str, point: Vector2) -> bool:
        sight = self.sight()
        gap = point - self.position(guard)
        if not sight or gap.length() > sight["range"]:
            return False
        angle = (self.facing(guard).angle_to(gap) + 180) % 360 - 180
        is_noticed = abs(angle) <= sight["field_of_view"] / 2 or gap.length() <= sight["confirm_distance"]
        return is_noticed and self.level.is_in_sight(self.position(guard), point)

    # The actor's hooks.

    def walk(self, walk: Walk) -> str | None:
        waypoint = self.level.waypoint(walk.start, walk.goal)
        if waypoint is None:
            return "no_route"
        position = Vector2(walk.start).move_towards(waypoint, walk.stride)
        if self.level.cell(position) != FLOOR:
            return "arrived"
        self.runtime.set(walk.agent, **Values(position=tuple(position)))
        self.face(walk.agent, (waypoint - Vector2(walk.start)).as_polar()[1])
        return None

    def face(self, agent: str, degrees: float) -> None:
        self.runtime.set(agent, **Values(heading=degrees))

    def say(self, line: Line) -> None:
        self.speech[line.speaker] = (line.text, self.runtime.tick + SPEECH_TICKS)
