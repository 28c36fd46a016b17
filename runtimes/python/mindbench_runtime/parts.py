"""The parts of a config, each read from its JSON and checked. They never change during a game."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Protocol

from .curves import read_curve
from .names import CONSTRAINTS, CYCLES, DOMAINS, GONE, MISSING, NONE, SEEN, SPACES, STANCES, Names
from .reading import Part

PAIR = ("self", "target")
_MOST_PLACES = 10_000
_OPERANDS = (
    "value",
    "amount",
    "source",
    "faction",
    "place",
    "carries",
    "duration",
    "toward",
    "within",
    "destination",
    "spot",
)
_STEP_OPERANDS = ("requires", "place", "distance", "nearest", "farthest", "duration", "route", "radius", "thing")


@dataclass(frozen=True)
class Formula:
    """A compiled formula, and the type of its result."""

    run: Callable[[Any], Any]
    """Called with a `Frame`. Frames read the config, so a config cannot name their class."""
    type: str


class FormulaCompiler(Protocol):
    """What the parts need of `formulas.Compiler`."""

    def formula(self, part: Part, scope: tuple[str, ...] = PAIR) -> Formula: ...

    def optional(self, part: Part, scope: tuple[str, ...] = PAIR) -> Formula | None: ...


Text = list[str | Formula]
"""Something to say that has blanks, as its pieces in order."""


def _text(part: Part, compiler: FormulaCompiler, scope: tuple[str, ...]) -> Text | None:
    if not part.has("text_parts"):
        return None
    pieces = part["text_parts"].items()
    return [piece.data if isinstance(piece.data, str) else compiler.formula(piece, scope) for piece in pieces]


class EffectPlan:
    """An effect as authored. `effects.evaluate` makes an `Effect` of it for each recipient."""

    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.settings: dict[str, Any] = part.data
        self.kind = part["kind"].text()
        self.when = part["when"].one_of("start", "each_second", "completion", "interruption")
        self.recipients = part["recipients"].one_of("one", "known", "everyone", "factions")
        self.who = config.compiler.formula(part["who"]) if self.recipients == "one" else None
        scope = (*PAIR, "recipient")
        self.condition = config.compiler.optional(part["condition"], scope)
        self.operands = {name: config.compiler.formula(part[name], scope) for name in _OPERANDS if part.has(name)}
        self.chance = config.compiler.optional(part["chance"], scope) if part.has("chance") else None
        self.luck = config.compiler.formula(part["luck"], scope) if self.chance else None
        self.text = _text(part, config.compiler, scope)
        self.key = part["key"].among(config.names.of["key"]) if self.kind in ("give_key", "take_key") else NONE
        self.is_settled_in_wave = self.key != NONE and self.recipients != "everyone" and self.when != "interruption"


class Consideration:
    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.id = part["id"].text()
        self.formula = config.compiler.formula(part["formula"])
        self.fallback = part["fallback"].number_or_none()
        self.reads_target = part["reads_target"].flag()
        self.low = part["low"].number()
        self.high = part["high"].number()
        self.outside = part["outside"].one_of("clamp", "wrap", "extend")
        self.curve = read_curve(part["curve"])

    def overridden(self, part: Part) -> "Consideration":
        """With an archetype's own range and curve."""
        own = copy(self)
        own.low = part["low"].number()
        own.high = part["high"].number()
        own.curve = read_curve(part["curve"])
        return own


class Lock:
    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.only_to_start = part["needed_to"].one_of("start", "start_and_go_on") == "start"
        self.condition = config.compiler.optional(part["condition"])
        self.attractiveness = part["attractiveness"].number()
        self.keys = part["keys"].all_among(config.names.of["key"])


class Layer:
    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.finish = part["finish"].one_of("all", "any", "none")
        self.patience = part["patience"].number_or_none()
        self.children = part["children"].all_among(config.names.of["behavior"])


class Step:
    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.settings: dict[str, Any] = part.data
        self.kind = part["kind"].text()
        self.effects = config.each(EffectPlan, part["effects"])
        names = (*_STEP_OPERANDS, "destination", "amount", "spot")
        self.operands = {name: config.compiler.formula(part[name]) for name in names if part.has(name)}
        self.text = _text(part, config.compiler, PAIR)
        self.is_timed = self.kind == "build" or (part.has("duration") and not _is_zero(part["duration"]))


def _is_zero(formula: Part) -> bool:
    return formula["op"].text() == "constant" and formula["value"].data == 0


class Places:
    """Where the places lie that a behavior is aimed at. `rings` is 0 for a grid, and `reserve` for no reservation."""

    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.settings: dict[str, Any] = part.data
        self.around = config.compiler.formula(part["around"])
        self.radius = part["radius"].number()
        self.inner = part["inner"].number()
        self.spacing = part["spacing"].number()
        self.rings = int(part["rings"].number()) if part["pattern"].one_of("grid", "rings") == "rings" else 0
        self.reserve = part["reserve"].number_or_none() or 0.0
        if not (0 <= self.inner <= self.radius <= 1000 and self.spacing >= 0.1 and 0 <= self.rings <= 50):
            raise part.fault("has a radius, a spacing or a number of rings that is out of range")
        across = self.radius / self.spacing
        count = across * self.rings if self.rings else across**2 - (self.inner / self.spacing) ** 2
        if count > _MOST_PLACES:
            raise part.fault("has too many places")


class Behavior:
    """Something that an agent may choose to do. Its `index` is its place in the config's list."""

    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.id = part["id"].text()
        self.index = part["id"].among(config.names.of["behavior"])
        self.mode = part["mode"].one_of("solo", "tandem", "goal")
        self.payload = part["payload"].text()
        self.enabled = part["enabled"].flag()
        self.interruptible = part["interruptible"].flag()
        self.targets_self = part["targets_self"].flag()
        self.targets_others = part["targets_others"].flag()
        self.places = Places(part["places"], config) if part.has("places") else None
        self.weight = part["weight"].number()
        self.rank = part["rank"].number()
        self.retry_delay = part["retry_delay"].number()
        self.retry_growth = part["retry_growth"].number() if part.has("retry_growth") else 1.0
        self.retry_limit = part["retry_limit"].number() if part.has("retry_limit") else 60.0
        if not 1 <= self.retry_growth <= 100:
            raise part["retry_growth"].fault("is not from 1 to 100")
        self.cooldown = part["cooldown"]["duration"].number()
        self.cools_per_target = part["cooldown"]["per_target"].flag()
        self.cools_after_interruption = part["cooldown"]["after_interruption"].flag()
        self.considerations = config.each(Consideration, part["considerations"])
        self.cheapest_first = part["cheapest_first"].all_among(part["considerations"].ids())
        if sorted(self.cheapest_first) != list(range(len(self.considerations))):
            raise part["cheapest_first"].fault("does not name each consideration once")
        self.locks = config.each(Lock, part["locks"])
        self.effects = config.each(EffectPlan, part["effects"])
        self.steps: list[Step] = config.each(Step, part["steps"])
        self.layers = config.each(Layer, part["layers"])

    def overridden(self, part: Part) -> "Behavior":
        """The same behavior, under the same index, with an archetype's own numbers."""
        own = copy(self)
        own.weight = part["weight"].number()
        own.rank = part["rank"].number()
        own.cooldown = part["cooldown"].number()
        parts = part["considerations"].items()
        if len(parts) != len(self.considerations):
            raise part["considerations"].fault("does not match the behavior's")
        own.considerations = [each.overridden(parts[at]) for at, each in enumerate(self.considerations)]
        return own


class Lineup:
    """What an archetype considers in one cycle. With no part it is empty, as for one who has resigned."""

    def __init__(self, part: Part | None, config: "BaseConfig", behaviors: Sequence[Behavior] = ()) -> None:
        def listed(name: str) -> list[Behavior]:
            return (
                [(behaviors or config.behaviors)[at] for at in part[name].all_among(config.names.of["behavior"])]
                if part
                else []
            )

        self.solos = sorted(listed("solos"), key=lambda behavior: -behavior.rank)
        self.managed = listed("managed")
        self.goals = listed("goals")
        self.tandems = listed("tandems")
        self.is_empty = not (self.solos or self.managed or self.goals or self.tandems)
        self.stages = [stage.number() for stage in part["tandem_stages"].items()] if part else []
        if part and len(self.stages) != len(self.tandems):
            raise part["tandem_stages"].fault("does not match the tandems")
        children = {child for goal in self.goals for layer in goal.layers for child in layer.children}
        if part and children - {behavior.index for behavior in self.managed}:
            raise part["managed"].fault("lacks a child of a goal")


class Archetype:
    """How a kind of agent chooses. `lineups` has one for each cycle, by its own phase and its faction's."""

    def __init__(self, part: Part, config: "BaseConfig") -> None:
        selection = part["selection"]
        of = config.names.of
        self.id = part["id"].text()
        self.omniscient = part["omniscient"].flag()
        self.reach = part["reach"].number()
        self.think_interval = part["think_interval"].number()
        self.threshold = selection["threshold"].number()
        self.momentum = selection["momentum"].number()
        self.draws = selection["pick"].one_of("best", "draw") == "draw"
        self.fraction = selection["fraction"].number() if self.draws else 0.0
        self.stall_behavior = part["stall_behavior"].among_or_none(of["behavior"])
        self.plan = part["emergency_plan"].among_or_none(of["plan"])
        self.behaviors = list(config.behaviors)
        """All the config's, in order, with its own numbers for those that it overrides."""
        if part.has("overrides"):
            for item in part["overrides"].items():
                index = item["id"].among(of["behavior"])
                self.behaviors[index] = config.behaviors[index].overridden(item)
        self.lineups: dict[tuple[int, ...], list[Lineup]] = {}
        for item in part["lineups"].items():
            phases = tuple(item[name].among_or_none(config.phase_ids) for name in ("own_phase", "faction_phase"))
            self.lineups[phases] = [Lineup(item[cycle], config, self.behaviors) for cycle in CYCLES]
        owns = config.phases_with_sets([self.plan])
        shared = config.phases_with_sets(config.faction_plans)
        if any((own, other) not in self.lineups for own in owns for other in shared):
            raise part["lineups"].fault("lacks a pair of phases")


class EntityType:
    """With no part, it is what an entity of no type is like."""

    def __init__(self, part: Part | None, config: "BaseConfig") -> None:
        names = config.names
        of = config.names.of
        self.lineage = set(part["lineage"].all_among(of["type"])) if part else set()
        self.knowledge = part["knowledge"].among(of["knowledge"]) if part else config.contacts
        self.radius = part["radius"].number() if part else 0.4
        self.domain = part["domain"].among(DOMAINS) if part else 0
        self.has_room = bool(part and part.has("space") and part["space"].among(SPACES))
        self.constraints = [part[name].among_or_none(of["constraint"]) if part else NONE for name in CONSTRAINTS]
        self.values = config.values(part["values"]) if part else {}
        self.cost = config.values(part["cost"]) if part else {}
        self.kinds = [self.knowledge if field.knowledge == NONE else field.knowledge for field in names.fields]
        self.surest = [
            field.fixed or (config.knowledge[kind].keeps_surest and index not in (SEEN, MISSING, GONE))
            for index, (field, kind) in enumerate(zip(names.fields, self.kinds, strict=True))
        ]


class Knowledge:
    """A knowledge type: how facts are merged, fade and are forgotten."""

    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.max_age = part["max_age"].number_or_none()
        self.half_life = part["half_life"].number_or_none()
        self.default = part["default"].number()
        self.forget_when = config.compiler.optional(part["forget_when"])
        self.keeps_surest = part["merge"].one_of("newest", "surest") == "surest"


class Key:
    def __init__(self, part: Part, _config: "BaseConfig") -> None:
        self.lifetime = part["lifetime"].one_of("one_cycle", "timed", "until_taken")
        self.duration = part["duration"].number()
        self.attractiveness = part["attractiveness"].number()


class Condition:
    """One condition of a move constraint."""

    def __init__(self, part: Part, config: "BaseConfig") -> None:
        scope = ("self", "mover", "thing", "container", "destination")
        self.formula = config.compiler.optional(part["condition"], scope)
        self.message = part["message"].text()
        self.needs_mover = part["needs_mover"].flag()


class Detector:
    """What starts an emergency. It has a formula in `measures` and a number in `limits` for each gauge."""

    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.id = part["id"].text()
        self.cooldown = part["cooldown"].number()
        kind = part["kind"].one_of("sudden_loss", "count_lost", "attrition", "condition")
        self.kind = kind
        gauges = part["measures"].items() if kind == "sudden_loss" else [part]
        self.measures = [config.compiler.formula(each[kind if kind == "condition" else "measure"]) for each in gauges]
        self.among = config.compiler.optional(part["among"]) if kind == "attrition" else None
        self.window = part["window"].number_or_none() if kind in ("sudden_loss", "attrition") else None
        self.lost = part["lost"].one_of("fraction", "number", "last") if kind == "count_lost" else ""
        limit = {"attrition": "limit", "condition": "duration"}.get(kind, "fraction")
        self.limits = [each["number" if self.lost == "number" else limit].number() for each in gauges]


class Record:
    """A value that a phase keeps in a property as it begins."""

    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.settings: dict[str, Any] = part.data
        self.field = part["property"].among(config.names.field_ids)
        self.value = config.compiler.formula(part["value"])
        self.condition = config.compiler.optional(part["condition"])


class Routine:
    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.every = config.compiler.formula(part["every"])
        self.on_entry = part["on_entry"].flag()
        self.effects = config.each(EffectPlan, part["effects"])


class Transition:
    def __init__(self, part: Part, config: "BaseConfig", handler: Part) -> None:
        self.leads_to = part["leads_to"].one_of("phase", "normal", "resigned")
        self.phase = NONE
        if self.leads_to == "phase":
            phase = part["phase"].one_of(*handler["phases"].ids())
            self.phase = config.phase_ids.index(f"{handler['id'].text()}.{phase}")
        self.after = config.compiler.optional(part["after"])
        self.condition = config.compiler.optional(part["condition"])
        self.effects = config.each(EffectPlan, part["effects"])


class Phase:
    def __init__(self, part: Part, config: "BaseConfig", handler: Part) -> None:
        self.handler = handler["id"].text()
        self.counts_as_normal = part["counts_as_normal"].flag()
        self.changes_sets = bool(part["sets"].items()) or part["sets_are"].text() != "added"
        self.records = config.each(Record, part["records"])
        self.effects = config.each(EffectPlan, part["effects"])
        self.routines = config.each(Routine, part["routines"])
        self.transitions = [Transition(item, config, handler) for item in part["transitions"].items()]


class Handler:
    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.id = part["id"].text()
        self.chosen_when = config.compiler.optional(part["chosen_when"])
        self.phases = [index for index, phase in enumerate(config.phases) if phase.handler == self.id]
        if not self.phases:
            raise part["phases"].fault("is empty")


class Request:
    def __init__(self, part: Part, config: "BaseConfig") -> None:
        self.id = part["id"].text()
        self.effects = config.each(EffectPlan, part["effects"])
        self.answer_after = part["answer_after"].number()
        self.expires_after = part["expires_after"].number()
        self.refuse_when: Formula = config.compiler.formula(part["refuse_when"])
        self.accept_when: Formula = config.compiler.formula(part["accept_when"])


class BaseConfig:
    """Every part of a config, in lists that references index into. A game makes one through `config.Config`.

    It is handed its compiler, because compiled formulas read the running game, which in turn reads this.
    """

    def __init__(self, root: Part, names: Names, compiler: FormulaCompiler) -> None:
        self.data: dict[str, Any] = root.data
        self.names: Names = names
        self.compiler: FormulaCompiler = compiler
        self.combine = root["combine"].one_of("compensated", "product", "geometric_mean")
        self.recheck_limit = root["recheck_limit"].number()
        self.queries = [item.text() for item in root["game_supplies"]["queries"].items()]
        self.knowledge: list[Knowledge] = self.each(Knowledge, root["knowledge_types"])
        self.contacts: int = Part("contacts", "knowledge_types").among(self.names.of["knowledge"])
        # The last one answers for the index -1.
        self.types: list[EntityType] = [*self.each(EntityType, root["types"]), EntityType(None, self)]
        self.defaults = self.values(root["default_values"])
        self.keys: list[Key] = self.each(Key, root["keys"])
        self.behaviors: list[Behavior] = self.each(Behavior, root["behaviors"])
        self.constraints: list[list[Condition]] = [
            self.each(Condition, item["conditions"]) for item in root["constraints"].items()
        ]
        self.requests: list[Request] = self.each(Request, root["requests"])
        self.open_world = [
            root[name].among(self.names.of["constraint"]) if root.has(name) else NONE for name in CONSTRAINTS
        ]
        """Its constraints, as an entity has them."""
        self._read_emergencies(root)
        factions = root["factions"].items()
        self.faction_plans: list[int] = [
            item["emergency_plan"].among_or_none(self.names.of["plan"]) for item in factions
        ]
        self.faction_values = [self.values(item["values"]) for item in factions]
        self.stances = {
            (holder, toward): float(item["stances"][name].among(STANCES))
            for holder, item in enumerate(factions, 1)
            for toward, name in enumerate(root["factions"].ids(), 1)
        }
        self.archetypes: list[Archetype] = self.each(Archetype, root["archetypes"])
        self.idle = [Lineup(None, self)] * len(CYCLES)

    def _read_emergencies(self, root: Part) -> None:
        phases = [(phase, handler) for handler in root["handlers"].items() for phase in handler["phases"].items()]
        self.phase_ids: list[str] = [f"{handler['id'].text()}.{phase['id'].text()}" for phase, handler in phases]
        self.phases: list[Phase] = [Phase(phase, self, handler) for phase, handler in phases]
        self.detectors: list[Detector] = self.each(Detector, root["detectors"])
        handlers = self.each(Handler, root["handlers"])
        self.plans: list[tuple[list[Detector], list[Handler]]] = [
            (
                [self.detectors[at] for at in item["detectors"].all_among(root["detectors"].ids())],
                [handlers[at] for at in item["handlers"].all_among(root["handlers"].ids())],
            )
            for item in root["emergency_plans"].items()
        ]

    def each(self, read: Callable[[Part, "BaseConfig"], Any], part: Part) -> list[Any]:
        return [read(item, self) for item in part.items()]

    def values(self, part: Part) -> dict[int, Any]:
        fields = {Part(name, item.place).among(self.names.field_ids): item for name, item in part.members().items()}
        return {field: self.names.cell(self.names.fields[field].type, item) for field, item in fields.items()}

    def phases_with_sets(self, plans: list[int]) -> set[int]:
        phases = (at for plan in plans if plan != NONE for handler in self.plans[plan][1] for at in handler.phases)
        return {NONE, *(at for at in phases if self.phases[at].changes_sets)}

    def behavior(self, behavior_id: str) -> Behavior:
        return self.behaviors[self.code("behavior", behavior_id)]

    def code(self, kind: str, name: str) -> int:
        """For names that the game passes in."""
        if kind == "field" and name in self.names.field_codes:
            return self.names.field_codes[name]
        names = self.names.field_ids if kind == "field" else self.names.of[kind]
        if name not in names:
            raise ValueError(f"The config has no {kind} '{name}'.")
        return names.index(name)
