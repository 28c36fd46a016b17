"""Everything that changes during a game: what the game has told, what is believed, and what each mind is doing."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .chance import salt_of
from .game import Context, Effect
from .game import Event as Event
from .game import Game as Game
from .names import CONSTRAINTS, FACTION, FOREVER, NAN, NEVER, NONE, STATIONED, TYPE, index_of
from .parts import Archetype, BaseConfig, Detector
from .places import FIRST_PLACE, place_at, place_id, point_of
from .timing import snapped

OWN, FACTIONS = range(2)
RESIGNED = -2
"""Stands in place of a phase."""


class Fact(NamedTuple):
    """One remembered value of one field, with when and how it was learnt. `hops` counts its retellings."""

    value: Any
    tick: int
    confidence: float
    observer: int
    sense: int
    misperceived: bool = False
    hops: int = 0


Row = list[Fact | None]
"""What one memory holds about one subject, by field."""


@dataclass(slots=True)
class Doing:
    """One agent's record of one behavior."""

    running: bool = False
    target: int = NONE
    cycle: int = 0
    parent: int = NONE
    outcome: str = "pending"
    started: int = NEVER
    layer: int = 0
    layer_started: int = NEVER
    last_ran: int = NEVER
    ready: float = NEVER
    """The moment at which its cooldown ends; with none, that at which it last ended."""
    lag: float = 0.0
    failure: int = 0


class Reservation(NamedTuple):
    """A place that a running behavior keeps its agent's teammates from."""

    started: int
    holder: int
    behavior: int
    place: int
    point: complex
    radius: float
    side: int


class Subject:
    """The world, a faction or an entity, with its mind if it has one.

    values: the true value of each field.
    memory: a row of facts for each subject known of, by index.
    doings: the state of each behavior, by index.
    solos, keys_until_run, keys_through_run: one for each cycle, UPDATE and FIXED.
    phases, phases_started, alarmed: its OWN, and a copy of its faction's at FACTIONS.
    marks: each detector's state, as values with their ticks, or with their entities for attrition's "worth" and
        "sides".
    keys_until: by key, the moment at which it lapses.
    """

    def __init__(self, subject_id: str, index: int, field_count: int) -> None:
        self.id = subject_id
        self.name = subject_id
        self.index = index
        self.salt = salt_of(subject_id)
        self.exists = True
        self.values: list[Any] = [NAN] * field_count
        self.archetype: Archetype | None = None
        self.plan = NONE
        self.expires = FOREVER
        self.domain = 0
        self.has_room = False
        self.constraints = [NONE] * len(CONSTRAINTS)
        self.takes_part = False
        self.has_had_members = False
        self.wipe()

    def wipe(self) -> None:
        self.memory: dict[int, Row] = {}
        self.doings: defaultdict[int, Doing] = defaultdict(Doing)
        self.delays: dict[tuple[str, int, int], float] = {}
        """By kind, behavior and target, the moment at which a cooldown or a retry delay ends."""
        self.failures: dict[tuple[int, int], tuple[int, float]] = {}
        """By behavior and target, the failures in a row that make a retry delay grow, and until when they count."""
        self.solos = [NONE, NONE]
        self.stalled = False
        self.awake = True
        self.changed_sides = False
        self.phases = [NONE, NONE]
        self.phases_started = [NEVER, NEVER]
        self.phase_lag = 0.0
        self.alarmed = [False, False]
        self.calm_since = NEVER
        self.marks: dict[tuple[Detector, str], list[tuple[int, float]]] = {}
        self.keys_until: dict[int, float] = {}
        self.keys_until_run: tuple[set[int], ...] = (set(), set())
        self.keys_through_run: tuple[set[int], ...] = (set(), set())

    @property
    def faction(self) -> int:
        return index_of(self.values[FACTION])

    @property
    def type(self) -> int:
        return index_of(self.values[TYPE])

    @property
    def thinks_with(self) -> int:
        return self.faction if self.values[STATIONED] == 1 else self.index

    def doing(self, behavior: int) -> Doing:
        return self.doings[behavior]

    def holds(self, key: int, tick: int) -> bool:
        for_a_cycle = (*self.keys_until_run, *self.keys_through_run)
        return self.keys_until.get(key, NEVER) > tick or any(key in keys for keys in for_a_cycle)

    def take_key(self, key: int) -> None:
        self.keys_until.pop(key, None)
        for keys in (*self.keys_until_run, *self.keys_through_run):
            keys.discard(key)


class State:
    """One running game, which every other module reads and changes.

    subjects: the world, then the factions, then from `first_entity` on the entities. A reference is an index into it.
    stances, tribute: by the faction that holds or gave, and the other one.
    lifetimes: for each knowledge type, the ticks that a fact lasts.
    events, breakdown, gauges, keys_for_others: what the latest `think` came up with.
    """

    def __init__(
        self, config: BaseConfig, game: Game, hosts: Mapping[str, Callable[..., Any]], tick_length: float, seed: int
    ) -> None:
        self.config = config
        self.game = game
        self.hosts = hosts
        self.tick_length = tick_length
        self.seed = seed
        self.tick = 0
        self.has_decided = False
        self.beat: float | None = None
        """The moment of the think interval that the present agent thinks for. None if it thinks for another reason."""
        self.first_rules = False
        """Only for playing the first release's vectors: times are whole ticks, and the fixed cycle wakes nobody."""
        self.debug = False
        self.subjects: list[Subject] = []
        self.by_id: dict[str, Subject] = {}
        self.first_entity = len(config.names.of["faction"])
        self.factions = list(range(1, self.first_entity))
        self.routes: list[str] = []
        self.stances = dict(config.stances)
        self.answers: dict[tuple[int, int, int], float] = {}
        """By request, asking faction and asked faction."""
        self.asked_at: dict[tuple[int, int, int], int] = {}
        self.tribute: dict[tuple[int, int], float] = {}
        self.lifetimes = [FOREVER if k.max_age is None else max(1, self.ticks(k.max_age)) for k in config.knowledge]
        self.reservations: list[Reservation] = []
        """As they stood when this tick's decisions began."""
        self.events: list[Event] = []
        self.breakdown: list[Context] = []
        self.gauges: dict[tuple[str, str], list[tuple[float, float]]] = {}
        self.keys_for_others: dict[tuple[int, int], list[Effect]] = {}

    def ticks(self, seconds: float) -> int:
        """The whole ticks needed for a time to pass. An unknown time never does."""
        count = seconds / self.tick_length - 1e-9
        return math.ceil(max(count, 0.0)) if count < FOREVER // 2 else FOREVER // 2

    def length(self, seconds: float) -> float:
        """In ticks, and not rounded."""
        count = seconds / self.tick_length
        return snapped(max(count, 0.0)) if count < FOREVER // 2 and not self.first_rules else self.ticks(seconds)

    def after(self, moment: float, seconds: float) -> float:
        return snapped((self.tick if self.first_rules else moment) + self.length(seconds))

    def since(self, tick: int) -> float:
        return round((self.tick - tick) * self.tick_length * 1e9) / 1e9

    def in_play(self, faction: int) -> bool:
        return faction > 0 and self.subjects[faction].takes_part and self.subjects[faction].phases[OWN] != RESIGNED

    def is_wiped_out(self, faction: int) -> bool:
        if faction <= 0 or not self.subjects[faction].has_had_members:
            return False
        return not any(each.exists and each.faction == faction for each in self.subjects[self.first_entity :])

    def give_key(self, agent: Subject, key: int, first_tick: int, for_a_cycle: set[int]) -> None:
        declared = self.config.keys[key]
        if declared.lifetime == "one_cycle":
            for_a_cycle.add(key)
        elif declared.lifetime == "timed":
            # A key that has only just lapsed goes on from that moment. An older one gives back what rounding added.
            lapsed = agent.keys_until.get(key, NEVER)
            start = lapsed if lapsed > self.tick - 1 else first_tick - -lapsed % 1
            if lapsed > self.tick or self.first_rules:
                start = first_tick
            until = snapped(start + self.length(declared.duration))
            agent.keys_until[key] = until if until > first_tick else first_tick + 1
        else:
            agent.keys_until[key] = FOREVER

    def subject(self, subject_id: str) -> Subject:
        if subject_id not in self.by_id:
            raise ValueError(f"There is no entity '{subject_id}'. Add it first.")
        return self.by_id[subject_id]

    def id_of(self, index: int) -> str | None:
        return None if index == NONE else self.target_id(index)

    def target_id(self, target: int) -> str:
        return place_id(target) if target >= FIRST_PLACE else self.subjects[target].id

    def target(self, target_id: str) -> int:
        """The index of a subject, or the number of a place."""
        point = None if target_id in self.by_id else point_of(target_id)
        return (point and place_at(complex(*point))) or self.subject(target_id).index

    def encode(self, kind: str, value: Any) -> Any:
        """From a value as the game gives it to the number that stands for it."""
        if value is None:
            return NAN if kind in ("number", "boolean", "point", "terrain") or kind.startswith("option:") else -1.0
        if kind in ("number", "boolean", "point"):
            cell = complex(*value) if kind == "point" else float(value if kind == "number" else bool(value))
            return cell if abs(cell) < math.inf else NAN
        if kind == "route":
            if value not in self.routes:
                self.routes.append(value)
            return float(self.routes.index(value))
        if kind == "entity":
            return float(self.subject(value).index)
        return float(self.config.code(kind, value) if value else NONE)

    def decode(self, kind: str, cell: Any) -> Any:
        """Both unknown and none are None."""
        if cell != cell:
            return None
        if kind == "number":
            return cell
        if kind == "boolean":
            return bool(cell)
        if kind == "point":
            return cell.real, cell.imag
        if kind in ("entity", "world") or cell == NONE:
            return self.id_of(int(cell))
        return (self.routes if kind == "route" else self.config.names.of[kind])[int(cell)]

    def call_host(self, name: str, gives: str, kinds: list[str], cells: Sequence[Any]) -> Any:
        result = self.hosts[name](*map(self.decode, kinds, cells))
        return self.encode(gives, result) if result is not None and math.isfinite(result) else NAN
