"""The true state of every subject, as columns with a slot for the world, each faction and each entity."""

import numpy as np

from model.arrays import FOREVER, NEVER, NONE, Array, Columns, as_index, extended, no_longer_than, ranks, where_true
from model.chance import salt_of
from model.places import FIRST_PLACE, place_id, place_name, places_at, point_named
from model.schema.constraints import CONSTRAINT_FIELDS
from model.world.codebook import CLOSED, CONTAINER, FACTION, POSITION, RADIUS, STATIONED, TYPE, UNKNOWN, Codebook
from model.world.diplomacy import Diplomacy
from model.world.looks import Look

_BLANKS = {
    "salts": 0,
    "exists": False,
    "free": True,
    "archetype": NONE,
    "born": NEVER,
    "expires": FOREVER,
    "carries": 0.0,
    "reserved_for": NONE,
    "rules_held": False,
    "values": UNKNOWN,
    "constraints": NONE,
    "domain": 0,
    "has_room": False,
    "offset": 0j,
    "stackable": False,
    "is_zone": False,
    "outermost": NONE,
    "enclosure": NONE,
}


class World(Columns):
    """The truth: every subject's values, and what it is made of.

    A subject is the world itself, a faction or an entity. Each has a slot, which is its index along the last axis of
    the arrays here and in `Mind`. Each run's world and factions come first, and then the entities.

    The runs of a batch share these columns, and `runs` says whose each slot is. A slot never goes to another run, and a
    run's slots are in the order that they would have if it were alone. So whatever goes by slot breaks ties alike.

    Shapes:
        values: (fields, slots), complex. `Codebook` says what each row and cell stands for.
        constraints: (constraint fields, slots), an index into the project's constraints, or none.
        rules_held: (rules, slots), whether each rule's condition held on the last tick.
        stances: (first entity + 1, sides + 1), by the holder's slot and the other's side, and last for no faction.
        spawned: (runs,), how many entities each has spawned.
        Every other array, and `ids`, `names` and `looks`: (slots,).
    """

    def __init__(self, codebook: Codebook, rule_count: int) -> None:
        self.codebook = codebook
        self.ids: list[str] = []
        self.names: list[str] = []
        self.looks: list[Look | None] = []
        self.runs = np.zeros(0, np.int64)
        self.salts = np.zeros(0, np.uint64)
        self.exists = np.zeros(0, bool)
        self.free = np.zeros(0, bool)
        """Slots that nothing refers to any more, and that a new entity may take."""
        self.archetype = np.zeros(0, np.int64)
        self.born = np.zeros(0, np.int64)
        """The tick at which a spawned entity appeared."""
        self.expires = np.zeros(0, np.int64)
        self.carries = np.zeros(0)
        """How far away a noise or a flare can be noticed."""
        self.reserved_for = np.zeros(0, np.int64)
        """The behavior whose end releases the reservation."""
        self.rules_held = np.zeros((rule_count, 0), bool)
        self.values = np.zeros((len(codebook.fields), 0), complex)
        self.constraints = np.zeros((len(CONSTRAINT_FIELDS), 0), np.int64)
        self.domain = np.zeros(0, np.int64)
        self.has_room = np.zeros(0, bool)
        self.offset = np.zeros(0, complex)
        """From the middle of the entity's container. It is zero unless that has room."""
        self.stackable = np.zeros(0, bool)
        self.is_zone = np.zeros(0, bool)
        self.outermost = np.zeros(0, np.int64)
        """The container that stands in the open world and holds each entity, at any depth."""
        self.enclosure = np.zeros(0, np.int64)
        """The nearest closed container around each entity."""
        self.stances = np.zeros((codebook.first_entity + 1, codebook.side_count + 1))
        self.diplomacy = Diplomacy(*self.stances.shape, len(codebook.project.requests))
        self.spawned = np.zeros(codebook.run_count, np.int64)

    def __len__(self) -> int:
        return len(self.ids)

    def target_name(self, target: int) -> str:
        """Of a subject or a place."""
        return place_name(place_id(target)) if target >= FIRST_PLACE else self.names[target]

    def target_called(self, target_id: str) -> int:
        """The slot or the place that has an id. None if there is neither."""
        if (point := point_named(target_id)) is not None:
            return int(places_at(np.array(point)))
        return self.ids.index(target_id) if target_id in self.ids else NONE

    def make_room(self, runs: Array) -> None:
        """For one more subject in each of these runs, which may repeat.

        Growing copies every column, so whoever adds many subjects one by one makes room for all first.
        """
        lacking = runs[ranks(runs) >= self.count_by_run(self.free)[runs]]
        if not len(lacking):
            return
        for name, blank in _BLANKS.items():
            setattr(self, name, extended(getattr(self, name), len(self) + len(lacking), blank, axis=-1))
        self.runs = np.concatenate([self.runs, lacking])
        self.ids += [""] * len(lacking)
        self.names += [""] * len(lacking)
        self.looks += [None] * len(lacking)

    def add(self, runs: Array, ids: list[str], names: list[str], look: Look | None) -> Array:
        """Blank slots for new subjects, each in its own run."""
        self.make_room(runs)
        free = where_true(self.free)
        free = free[self.runs[free].argsort(kind="stable")]
        slots: Array = free[self.runs[free].searchsorted(runs) + ranks(runs)]
        for name, blank in _BLANKS.items():
            getattr(self, name)[..., slots] = blank
        self.free[slots] = False
        self.exists[slots] = True
        self.salts[slots] = np.array([salt_of(subject_id) for subject_id in ids], np.uint64)
        for slot, subject_id, name in zip(slots.tolist(), ids, names, strict=True):
            self.ids[slot] = subject_id
            self.names[slot] = name
            self.looks[slot] = look
        return slots

    def count_by_run(self, which: Array) -> Array:
        """(runs,): how many of some slots, or of a mask of them, each run has."""
        return np.bincount(self.runs[which], minlength=self.codebook.run_count)

    def in_runs_of(self, subjects: Array | int) -> Array:
        """(slots,): whether each slot is in the same run as one of these subjects."""
        is_named = np.zeros(self.codebook.run_count, bool)
        is_named[self.runs[subjects]] = True
        return is_named[self.runs]

    def by_run(self, slots: Array) -> Array:
        """(runs, the most in a run): each run's own, in the order given, and then none."""
        if self.codebook.run_count == 1:
            return slots[None]
        runs = self.runs[slots]
        columns = ranks(runs)
        table = np.full((self.codebook.run_count, columns.max(initial=NONE) + 1), NONE)
        table[runs, columns] = slots
        return table

    def worlds_of(self, subjects: Array | int) -> Array:
        return np.asarray(self.codebook.worlds[self.runs[subjects]])

    def speeds(self, slots: Array) -> Array:
        """On open ground. Like the reach, it is zero for what is no agent."""
        return np.asarray(self.codebook.speeds[self.runs[slots], self.archetype[slots]])

    def reaches(self, slots: Array) -> Array:
        return np.asarray(self.codebook.reaches[self.runs[slots], self.archetype[slots]])

    def is_faction(self, subjects: Array) -> Array:
        return np.asarray(self.codebook.sides[np.minimum(subjects, self.codebook.first_entity)] > 0)

    @property
    def position(self) -> Array:
        points: Array = self.values[POSITION]
        return points

    @property
    def radius(self) -> Array:
        return np.asarray(self.values[RADIUS].real)

    @property
    def type(self) -> Array:
        return as_index(self.values[TYPE])

    @property
    def faction(self) -> Array:
        return as_index(self.values[FACTION])

    @property
    def is_entity(self) -> Array:
        present = self.exists.copy()
        present[: self.codebook.first_entity] = False
        return present

    @property
    def is_signal(self) -> Array:
        return np.asarray(self.expires != FOREVER)

    @property
    def stationed(self) -> Array:
        return np.asarray(self.values[STATIONED] == 1)

    @property
    def on_map(self) -> Array:
        stationed = self.stationed
        is_carried_off = stationed[self.outermost] & (self.outermost != NONE)
        return np.asarray(self.is_entity & ~stationed & ~is_carried_off)

    @property
    def agents(self) -> Array:
        return np.asarray((self.exists & (self.archetype != NONE)).nonzero()[0])

    def note_members(self) -> None:
        """Notes which factions have an entity, so that losing the last one can be told from never having any."""
        self.diplomacy.has_had_members[self.faction[self.is_entity]] = True

    def wiped_out(self) -> Array:
        """For each faction, as `Diplomacy` indexes them, whether it had entities and has none left."""
        wiped_out = self.diplomacy.has_had_members.copy()
        wiped_out[self.faction[self.is_entity]] = False
        wiped_out[NONE] = False
        return wiped_out

    def put(self, things: Array, containers: Array, points: Array) -> None:
        """Into containers, or none for the open world, as near to some points as they allow. Call `settle` after."""
        offsets = no_longer_than(points - self.position[containers], self.radius[containers])
        self.offset[things] = np.where((containers != NONE) & self.has_room[containers], offsets, 0)
        self.values[CONTAINER, things] = containers
        self.values[POSITION, things] = points

    def settle(self, changed: Array | int | None = None) -> None:
        """After anything has moved, opened or closed: what is inside something goes wherever that goes.

        Only in the runs of the subjects that changed, if they are given.
        """
        unsettled = np.ones(len(self), bool) if changed is None else self.in_runs_of(changed)
        container = np.where(self.exists & unsettled, as_index(self.values[CONTAINER]), NONE)
        self.outermost[unsettled] = NONE
        self.enclosure[unsettled] = NONE
        inner = where_true(container != NONE)
        around = container[inner]
        climbing = inner
        from_outermost = self.offset.copy()
        while len(climbing):
            self.outermost[climbing] = around
            encloses = (self.values[CLOSED, around] == 1) & (self.enclosure[climbing] == NONE)
            self.enclosure[climbing[encloses]] = around[encloses]
            onward = container[around]
            climbing = climbing[onward != NONE]
            from_outermost[climbing] += self.offset[around[onward != NONE]]
            around = onward[onward != NONE]
        self.values[POSITION, inner] = self.values[POSITION, self.outermost[inner]] + from_outermost[inner]

    def owners(self, field: int, subjects: Array, askers: Array | None = None) -> Array:
        """Who holds a field on behalf of each subject: itself, its faction or the world. None where nobody does.

        Where a subject may be none, `askers` say which world is meant.
        """
        owner = self.codebook.field_owners[field]
        if owner == "world":
            return self.worlds_of(subjects if askers is None else askers)
        if owner == "faction":
            return self.factions_of(subjects)
        return np.where((subjects != NONE) & self.is_entity[subjects], subjects, NONE)

    def factions_of(self, subjects: Array) -> Array:
        return np.where(subjects == NONE, NONE, self.faction[subjects])

    def hold_in_range(self, field: int, slots: Array | slice = slice(None)) -> None:
        # Even a number with no range stays finite.
        low, high = self.codebook.bounds.get(field, (-1e300, 1e300))
        self.values[field, slots] = self.values[field, slots].real.clip(low, high)
