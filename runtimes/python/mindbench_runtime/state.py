"""Everything that changes during a game: what the game has told, what is believed, and what each mind is doing."""

import bisect
import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, NamedTuple

from .actor_link import ActorLink
from .chance import salt_of
from .game import Context, Decision, Effect
from .game import Event as Event
from .game import Game as Game
from .names import CONSTRAINTS, DISCARDED, FACTION, FOREVER, NAN, NEVER, NONE, STATIONED, TYPE, index_of
from .parts import Archetype, BaseConfig, Detector
from .places import FIRST_PLACE, place_at, place_id, point_of
from .timing import snapped

OWN, FACTIONS = range(2)
RESIGNED = -2
"""Stands in place of a phase."""
_PLAIN_KINDS = {"number": "a number", "boolean": "true or false", "point": "a point (x, y)"}


class WrongValue(ValueError, TypeError):
    """The game gave a value that is not of the type that is needed."""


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
    lost_target: str | None = None
    """The id that its target had, if that is DISCARDED."""

    def copy(self) -> "Doing":
        return Doing(*_doing_fields(self))


_doing_fields = attrgetter(*(field.name for field in fields(Doing)))


class Reservation(NamedTuple):
    """A place that a running behavior keeps its agent's teammates from."""

    started: int
    holder: int
    behavior: int
    place: int
    point: complex
    radius: float
    side: int


class Counted(NamedTuple):
    """An entity that an attrition detector follows, as it was at the last reading."""

    subject: int
    worth: float
    is_member: bool


class CycleStart(NamedTuple):
    """What a cycle began with, from which `explain` runs it again."""

    cycle: int
    beat: float | None
    reservations: list[Reservation]
    subjects: list["Subject"]
    """Snapshots of the agent and, if it is stationed, of its headquarters."""


class Subject:
    """The world, a faction or an entity, with its mind if it has one.

    values: the true value of each field.
    memory: a row of facts for each subject known of, by index.
    doings: the state of each behavior, by index.
    solos, keys_until_run, keys_through_run: one for each cycle, UPDATE and FIXED.
    phases, phases_started, alarmed: its OWN, and a copy of its faction's at FACTIONS.
    marks, counted: each detector's state, as values with their ticks for each measure, and the entities it follows.
    keys_until: by key, the moment at which it lapses.
    in_view_until: by subject, the first tick on which its last sighting no longer holds.
    serial: for an entity, how many had been added with it. It tells apart those that have had one id.
    is_mentioned: whether it was ever a value, or the observer of a fact that was passed on.
    members: for a faction, the indexes of its entities.
    due_since, turn: since when it has waited for a turn to think, and the number of the last that it had.
    stops: the behavior and target of each `stopped` event that a change of config has left for the next `think`.
    decision, cycle_starts: its last thought, with its contexts or else with what is needed to score them.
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
        self.members = set[int]()
        self.serial = 0
        self.is_mentioned = False
        self.is_watched = False
        self.think_offset = 0
        self.wipe()

    def wipe(self) -> None:
        self.memory: dict[int, Row] = {}
        self.in_view_until: dict[int, int] = {}
        self.doings: defaultdict[int, Doing] = defaultdict(Doing)
        self.delays: dict[tuple[str, int, int], float] = {}
        """By kind, behavior and target, the moment at which a cooldown or a retry delay ends."""
        self.failures: dict[tuple[int, int], tuple[int, float]] = {}
        """By behavior and target, the failures in a row that make a retry delay grow, and until when they count."""
        self.solos = [NONE, NONE]
        self.stalled = False
        self.awake = True
        self.due_since: int | None = None
        self.turn = 0
        self.thought_at = NEVER
        """The tick on which its update cycle last ran."""
        self.stops: list[tuple[str, str | None]] = []
        self.decision: Decision | None = None
        self.cycle_starts: list[CycleStart] = []
        self.changed_sides = False
        self.phases = [NONE, NONE]
        self.phases_started = [NEVER, NEVER]
        self.phase_lag = 0.0
        self.alarmed = [False, False]
        self.calm_since = NEVER
        self.forget_detectors()
        self.keys_until: dict[int, float] = {}
        self.keys_until_run: tuple[set[int], ...] = (set(), set())
        self.keys_through_run: tuple[set[int], ...] = (set(), set())

    def forget_detectors(self) -> None:
        self.marks: dict[tuple[Detector, int], list[tuple[int, float]]] = {}
        self.counted: dict[Detector, list[Counted]] = {}

    def forget(self, subject: int) -> None:
        self.memory.pop(subject, None)
        self.in_view_until.pop(subject, None)

    def snapshot(self) -> "Subject":
        """A copy of all that a cycle reads or changes."""
        kept = Subject.__new__(Subject)
        vars(kept).update(vars(self))
        kept.values = self.values.copy()
        kept.memory = {subject: row.copy() for subject, row in self.memory.items()}
        kept.in_view_until = self.in_view_until.copy()
        kept.doings = defaultdict(Doing, {behavior: doing.copy() for behavior, doing in self.doings.items()})
        kept.delays = self.delays.copy()
        kept.failures = self.failures.copy()
        kept.solos = self.solos.copy()
        kept.phases = self.phases.copy()
        kept.phases_started = self.phases_started.copy()
        kept.alarmed = self.alarmed.copy()
        kept.keys_until = self.keys_until.copy()
        kept.keys_until_run = tuple(map(set, self.keys_until_run))
        kept.keys_through_run = tuple(map(set, self.keys_through_run))
        kept.counted = {}
        kept.cycle_starts = []
        return kept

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


def _plain_cell(kind: str, value: Any) -> Any:
    if kind == "boolean":
        # The text "false" would be true.
        if isinstance(value, str | tuple):
            raise TypeError
        return float(bool(value))
    if kind == "point":
        x, y = value
        cell = complex(x, y)
        return cell if abs(cell) < math.inf else NAN
    number = float(value)
    return number if abs(number) < math.inf else NAN


class State:
    """One running game, which every other module reads and changes.

    subjects: the world, then the factions, then from `first_entity` on the entities. A reference is an index into it.
    minds: in the same order, the world, the factions, the agents and whoever else has a memory. Props cost no time.
    vacancies: a heap of the indexes that `discard` has freed.
    added, turns: how many entities were ever added, and how many turns to think were ever dealt.
    retired: the ids of behaviors that were running when a change of config took them away.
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
        self.actor: ActorLink | None = None
        self.tick_length = tick_length
        self.seed = seed
        self.tick = 0
        self.has_decided = False
        self.is_thinking = False
        self.beat: float | None = None
        """The moment of the think interval that the present agent thinks for. None if it thinks for another reason."""
        self.first_rules = False
        """Only for playing the first release's vectors: times are whole ticks, and the fixed cycle wakes nobody."""
        self.debug = False
        self.subjects: list[Subject] = []
        self.by_id: dict[str, Subject] = {}
        self.minds: list[Subject] = []
        self.vacancies: list[int] = []
        self.added = 0
        self.turns = 0
        self.retired = set[str]()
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
        self.create("world:", "world", {}).values[FACTION] = float(NONE)
        for place, name in enumerate(config.names.of["faction"][1:]):
            faction = self.create(f"faction:{name}", "faction", config.faction_values[place])
            faction.values[FACTION] = float(faction.index)
            faction.plan = config.faction_plans[place]
        for subject, name in zip(self.subjects, config.names.labels["faction"], strict=True):
            subject.name = name
            self.enlist(subject)

    def create(self, subject_id: str, owner: str, values: Mapping[int, Any]) -> Subject:
        """In the first free place, with the config's defaults under the values."""
        fields = self.config.names.fields
        if subject_id in self.by_id:
            raise ValueError(f"There is already an entity '{subject_id}'.")
        subject = Subject(subject_id, self.vacancies[0] if self.vacancies else len(self.subjects), len(fields))
        if self.vacancies:
            self.subjects[heapq.heappop(self.vacancies)] = subject
        else:
            self.subjects.append(subject)
        self.by_id[subject_id] = subject
        for field, cell in {**self.config.defaults, **values}.items():
            subject.values[field] = cell if fields[field].owner == owner else NAN
        return subject

    def owner_kind(self, subject: Subject) -> str:
        if subject.index >= self.first_entity:
            return "entity"
        return "faction" if subject.index else "world"

    def give_mind(self, entity: Subject, archetype: Archetype) -> None:
        entity.archetype = archetype
        entity.plan = archetype.plan
        self.enlist(entity)

    def _place_in_minds(self, subject: Subject) -> int:
        return bisect.bisect_left(self.minds, subject.index, key=attrgetter("index"))

    def enlist(self, subject: Subject) -> None:
        place = self._place_in_minds(subject)
        if self.minds[place : place + 1] != [subject]:
            self.minds.insert(place, subject)

    def delist(self, subject: Subject) -> None:
        place = self._place_in_minds(subject)
        if self.minds[place : place + 1] == [subject]:
            del self.minds[place]

    def set_values(self, subject: Subject, cells: Mapping[int, Any]) -> None:
        former = subject.faction
        for field, cell in cells.items():
            subject.values[field] = cell
        if FACTION not in cells or not subject.exists or subject.index < self.first_entity:
            return
        if former != NONE:
            self.subjects[former].members.discard(subject.index)
        if subject.faction != NONE:
            self.subjects[subject.faction].members.add(subject.index)
            self.subjects[subject.faction].has_had_members = True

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
        return faction > 0 and self.subjects[faction].has_had_members and not self.subjects[faction].members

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

    def aim_of(self, doing: Doing) -> str | None:
        return doing.lost_target if doing.target == DISCARDED else self.id_of(doing.target)

    def target_id(self, target: int) -> str:
        return place_id(target) if target >= FIRST_PLACE else self.subjects[target].id

    def target(self, target_id: str) -> int:
        """The index of a subject, or the number of a place."""
        point = None if target_id in self.by_id else point_of(target_id)
        return (point and place_at(complex(*point))) or self.subject(target_id).index

    def encode_fields(self, values: Mapping[str, Any]) -> dict[int, Any]:
        cells = {}
        for name, value in values.items():
            field = self.config.code("field", name)
            try:
                cells[field] = self.encode(self.config.names.fields[field].type, value)
            except WrongValue as error:
                raise WrongValue(f"The value of '{name}' is wrong: {error}") from None
        return cells

    def encode(self, kind: str, value: Any) -> Any:
        """From a value as the game gives it to the number that stands for it."""
        if value is None:
            return NAN if kind in ("number", "boolean", "point", "terrain") or kind.startswith("option:") else -1.0
        if kind in _PLAIN_KINDS:
            try:
                return _plain_cell(kind, value)
            except (TypeError, ValueError, OverflowError):
                raise WrongValue(f"{value!r} is not {_PLAIN_KINDS[kind]}.") from None
        # Only the game gives a route its meaning, so it may be a number or a list of points.
        if kind == "route":
            if value not in self.routes:
                self.routes.append(value)
            return float(self.routes.index(value))
        if not isinstance(value, str) and (kind == "entity" or value != 0):
            raise WrongValue(f"{value!r} is not the id of any {kind.partition(':')[0]}.")
        if kind == "entity":
            entity = self.subject(value)
            entity.is_mentioned = True
            return float(entity.index)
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
