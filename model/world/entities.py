"""The true state of every subject, as columns with a slot for the world, each faction and each entity."""

import numpy as np

from model.arrays import FOREVER, NEVER, NONE, Array, Columns, as_index, extended, no_longer_than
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
    the arrays here and in `Mind`. Slot 0 is the world, the factions follow, and then come the entities.

    Shapes:
        values: (fields, slots), complex. `Codebook` says what each row and cell stands for.
        constraints: (constraint fields, slots), an index into the project's constraints, or none.
        rules_held: (rules, slots), whether each rule's condition held on the last tick.
        stances: (first entity + 1, first entity + 1), by holder and other, and last for no faction.
        Every other array, and `ids`, `names` and `looks`: (slots,).
    """

    def __init__(self, codebook: Codebook, rule_count: int) -> None:
        self.codebook = codebook
        self.ids: list[str] = []
        self.names: list[str] = []
        self.looks: list[Look | None] = []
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
        self.stances = np.zeros((codebook.first_entity + 1,) * 2)
        self.diplomacy = Diplomacy(codebook.first_entity + 1, len(codebook.project.requests))
        self.spawned = 0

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

    def make_room(self, count: int) -> None:
        """Growing copies every column, so whoever adds many subjects one by one makes room for all first."""
        missing = count - int(np.count_nonzero(self.free))
        if missing <= 0:
            return
        for name, blank in _BLANKS.items():
            setattr(self, name, extended(getattr(self, name), len(self) + missing, blank, axis=-1))
        self.ids += [""] * missing
        self.names += [""] * missing
        self.looks += [None] * missing

    def add(self, ids: list[str], names: list[str], look: Look | None) -> Array:
        """Blank slots for new subjects."""
        self.make_room(len(ids))
        slots = np.flatnonzero(self.free)[: len(ids)]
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

    @property
    def position(self) -> Array:
        return np.asarray(self.values[POSITION])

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
        return np.flatnonzero(self.exists & (self.archetype != NONE))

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

    def settle(self) -> None:
        """After anything has moved, opened or closed: what is inside something goes wherever that goes."""
        container = np.where(self.exists, as_index(self.values[CONTAINER]), NONE)
        self.outermost[:] = NONE
        self.enclosure[:] = NONE
        inner = np.flatnonzero(container != NONE)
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

    def owners(self, field: int, subjects: Array) -> Array:
        """Who holds a field on behalf of each subject: itself, its faction or the world. None where nobody does."""
        owner = self.codebook.field_owners[field]
        if owner == "world":
            return np.zeros_like(subjects)
        if owner == "faction":
            return self.factions_of(subjects)
        return np.where((subjects != NONE) & self.is_entity[subjects], subjects, NONE)

    def factions_of(self, subjects: Array) -> Array:
        return np.where(subjects == NONE, NONE, self.faction[subjects])

    def hold_in_range(self, field: int) -> None:
        # Even a number with no range stays finite.
        low, high = self.codebook.bounds.get(field, (-1e300, 1e300))
        self.values[field] = np.clip(self.values[field].real, low, high)
