"""What a game calls. Each tick: `set` and `observe`, `think`, act and report each `end`, then `next_tick`.

Subjects are named by id. The world is "world:", and a faction is "faction:ID". A point is (x, y). A target
that is a place has an id such as "@9.5,4", which `point_of` reads.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from . import lifecycle, memory, moves
from .config import Config
from .deciding import decide, settle_places
from .effects import Effect, evaluate
from .emergencies import PENDING, Emergencies
from .frame import TRUTH, Frame, is_missing, seen_at
from .names import (
    CONSTRAINTS,
    CYCLES,
    DOMAINS,
    FACTION,
    FOREVER,
    GONE,
    MISSING,
    NAN,
    NONE,
    POSITION,
    RADIUS,
    SEEN,
    SENSES,
    SPACES,
    TYPE,
    UPDATE,
)
from .reading import ConfigError
from .scoring import Context
from .speech import filled_in
from .state import OWN, RESIGNED, Event, Fact, Game, Row, State, Subject

Report = dict[str, Row]
"""Facts copied out of one memory, by subject."""


def _choice(word: str, words: Sequence[str]) -> int:
    if word not in words:
        raise ValueError(f"'{word}' is not one of: {', '.join(words)}.")
    return words.index(word)


def _answers(game: Game, query: str) -> bool:
    """Given `can_stand`, the runtime lays places out itself."""
    return callable(getattr(game, query, None)) or (query == "candidate_places" and _answers(game, "can_stand"))


def _owner_kind(state: State, subject: Subject) -> str:
    if subject.index >= state.first_entity:
        return "entity"
    return "faction" if subject.index else "world"


class Runtime:
    """The minds of one game: it is told what is true and who sees it, and says what each agent does.

    config: what the designer authored, which runtimes can share.
    state: all that changes as the game goes on.
    """

    def __init__(
        self,
        config: Config,
        game: Game | None = None,
        hosts: Mapping[str, Callable[..., Any]] | None = None,
        tick_length: float = 0.1,
        seed: int = 0,
        debug: bool = False,
    ) -> None:
        """Raises ConfigError if a host function or a query that the config needs is lacking."""
        game = game or Game()
        hosts = hosts or {}
        lacking = [f"the host function '{name}'" for name in config.names.of["host"] if not callable(hosts.get(name))]
        lacking += [f"the query '{name}'" for name in config.queries if not _answers(game, name)]
        if lacking:
            raise ConfigError(f"The game does not supply {', '.join(lacking)}.")
        if not tick_length > 0:
            raise ValueError("The tick length must be above zero.")
        self.config = config
        self.state = State(config, game, hosts, tick_length, seed)
        self.debug = debug
        """Score every consideration of every context, and keep them in `breakdown`."""
        self._create("world:", "world").values[FACTION] = float(NONE)
        for place, name in enumerate(config.names.of["faction"][1:]):
            faction = self._create(f"faction:{name}", "faction", config.faction_values[place])
            faction.values[FACTION] = float(faction.index)
            faction.plan = config.faction_plans[place]
        for subject, name in zip(self.state.subjects, config.names.labels["faction"], strict=True):
            subject.name = name

    def _create(self, subject_id: str, owner: str, values: Mapping[int, Any] | None = None) -> Subject:
        state = self.state
        fields = self.config.names.fields
        if subject_id in state.by_id:
            raise ValueError(f"There is already an entity '{subject_id}'.")
        vacant = (each.index for each in state.subjects if state.by_id.get(each.id) is not each)
        has_vacancy = len(state.by_id) < len(state.subjects)
        subject = Subject(subject_id, next(vacant) if has_vacancy else len(state.subjects), len(fields))
        state.subjects[subject.index : subject.index + 1] = [subject]
        state.by_id[subject_id] = subject
        for field, cell in {**self.config.defaults, **(values or {})}.items():
            subject.values[field] = cell if fields[field].owner == owner else NAN
        return subject

    # The world, as the game tells it.

    def add(
        self,
        entity: str,
        type: str | None = None,
        archetype: str | None = None,
        expires: int | None = None,
        fittings: Mapping[str, str | None] | None = None,
        **values: Any,
    ) -> None:
        """An entity starts with its type's values. Earlier entities win ties.

        A noise or a flare has the tick on which it `expires`. `fittings` override the type's domain, space and
        constraints.
        """
        config = self.config
        fittings = fittings or {}
        kind = config.types[NONE if type is None else config.code("type", type)]
        mind = None if archetype is None else config.archetypes[config.code("archetype", archetype)]
        domain = _choice(fittings.get("domain") or DOMAINS[kind.domain], DOMAINS)
        has_room = _choice(fittings.get("space") or SPACES[kind.has_room], SPACES) == 1
        constraints = [
            int(self.state.encode("constraint", fittings[name])) if name in fittings else inherited
            for name, inherited in zip(CONSTRAINTS, kind.constraints, strict=True)
        ]
        subject = self._create(entity, "entity", kind.values)
        subject.archetype = mind
        subject.plan = mind.plan if mind else NONE
        subject.expires = FOREVER if expires is None else expires
        subject.domain = domain
        subject.has_room = has_room and domain != 0
        subject.constraints = constraints
        usual: dict[str, Any] = {"seen": True, "heading": 0, "radius": kind.radius, "type": type, "amount": 1}
        usual |= {"closed": DOMAINS[subject.domain] == "closed_container", "home": values.get("position")}
        usual |= dict.fromkeys(("faction", "reserved_by", "container"))
        try:
            self.set(entity, **{**usual, **dict.fromkeys(("stationed", "missing", "gone"), False), **values})
        except (TypeError, ValueError):
            self.discard(entity)
            raise
        if subject.faction != NONE:
            self.state.subjects[subject.faction].takes_part = True

    def set(self, subject: str, /, **values: Any) -> None:
        """Tells true values. An agent knows its own; others know only what they observe."""
        held = self.state.subject(subject)
        for name, value in values.items():
            field = self.config.code("field", name)
            held.values[field] = self.state.encode(self.config.names.fields[field].type, value)
        if held.exists and held.index >= self.state.first_entity and held.faction != NONE:
            self.state.subjects[held.faction].has_had_members = True

    def set_name(self, entity: str, name: str) -> None:
        """What speech calls it. Until then, that is its id."""
        self.state.subject(entity).name = name

    def remove(self, entity: str) -> None:
        """The entity no longer exists. Others go on believing in it."""
        subject = self.state.subject(entity)
        subject.exists = False
        subject.wipe()

    def discard(self, entity: str) -> None:
        """Frees the id and the place of an entity that nothing refers to any more. Everyone forgets it."""
        self.remove(entity)
        index = self.state.by_id.pop(entity).index
        for knower in self.state.subjects:
            knower.memory.pop(index, None)

    def change_faction(self, entity: str, faction: str | None) -> None:
        """A capture. Its former headquarters has a last look at it, and it breaks off what it was doing."""
        subject = self.state.subject(entity)
        former = subject.faction
        self.set(entity, faction=faction)
        if subject.faction == former:
            return
        if faction:
            self.take_part(faction)
        else:
            self.set(entity, stationed=False)
        subject.changed_sides = True
        subject.awake = True
        # Otherwise its own detectors would count all its former comrades as losses.
        subject.marks = {}
        if former != NONE:
            self.observe(self.state.subjects[former].id, entity, sense="experience")

    def take_part(self, faction: str) -> None:
        """A faction takes part once an entity is added to it, or from this call on."""
        self.state.subjects[self.config.code("faction", faction)].takes_part = True

    def set_stance(self, holder: str, toward: str, stance: str) -> None:
        code = self.config.code
        self.state.stances[code("faction", holder), code("faction", toward)] = float(code("stance", stance))

    def add_tribute(self, giver: str, receiver: str, amount: float) -> None:
        pair = self.config.code("faction", giver), self.config.code("faction", receiver)
        self.state.tribute[pair] = self.state.tribute.get(pair, 0.0) + amount

    def ask(self, request: str, asker: str, asked: str) -> None:
        """A request that is still pending is not made again. `think` answers it."""
        code = self.config.code
        state = self.state
        key = code("request", request), code("faction", asker), code("faction", asked)
        if asker != asked and state.answers.get(key) != PENDING:
            state.answers[key] = float(PENDING)
            state.asked_at[key] = state.tick

    # Memory.

    def observe(
        self,
        knower: str,
        subject: str,
        confidence: float = 1.0,
        sense: str = "sight",
        perceived: Mapping[str, Any] | None = None,
    ) -> None:
        """Merges in a look at a subject's visible fields, as last `set` or else as wrongly `perceived`."""
        state = self.state
        fields = self.config.names.fields
        by = _choice(sense, SENSES)
        observer = state.subject(knower)
        seen = state.subject(subject)
        codes = {self.config.code("field", name): value for name, value in (perceived or {}).items()}
        errors = {field: state.encode(fields[field].type, value) for field, value in codes.items()}
        owner = _owner_kind(state, seen)
        # A noise or a flare shows only where and what it is.
        on_show = range(len(fields)) if seen.expires == FOREVER else (SEEN, POSITION, RADIUS, TYPE)
        offered: Row = [None] * len(fields)
        for field in on_show:
            declared = fields[field]
            is_visible = field == SEEN or (declared.owner == owner and declared.visible and not declared.public)
            if is_visible and confidence >= declared.confidence_needed:
                value = errors.get(field, seen.values[field])
                offered[field] = Fact(value, state.tick, confidence, observer.index, by, field in errors)
        memory.merge(state, observer, seen, offered)

    def learn(
        self, knower: str, subject: str, field: str, value: Any, age: float = 0.0, confidence: float = 1.0
    ) -> None:
        """Replaces a fact: for what is found out by trying, for starting knowledge, and for `gone`."""
        state = self.state
        index = self.config.code("field", field)
        holder = self.state.subject(knower)
        cell = state.encode(self.config.names.fields[index].type, value)
        tick = state.tick - state.ticks(age)
        fact = Fact(cell, tick, confidence, holder.index, SENSES.index("experience"))
        memory.row_of(state, holder, state.subject(subject).index)[index] = fact

    def miss(self, knower: str, subject: str) -> None:
        """The subject is not where it was believed to be."""
        holder = self.state.subject(knower)
        row = holder.memory.get(self.state.subject(subject).index)
        if row and not is_missing(row):
            row[MISSING] = Fact(float(seen_at(row)), self.state.tick, 1.0, holder.index, SENSES.index("experience"))

    def forget(self, knower: str, subject: str | None = None) -> None:
        """One subject, or everything."""
        rows = self.state.subject(knower).memory
        if subject is None:
            rows.clear()
        else:
            rows.pop(self.state.subject(subject).index, None)

    def report(self, sender: str, about: Collection[str] | None = None, kinds: Collection[str] | None = None) -> Report:
        """A copy of what the sender knows, for a radio message, a briefing or a debriefing, by knowledge types."""
        state = self.state
        teller = self.state.subject(sender)
        report = {}
        wanted = None if kinds is None else {self.config.code("knowledge", kind) for kind in kinds}
        memory.know_self(state, teller)
        rows = teller.memory
        if teller.archetype and teller.archetype.omniscient:
            rows = {at: self._certain(teller, state.subjects[at]) for at in Frame(state, teller).known()}
        for index, row in rows.items():
            subject = state.subjects[index]
            if about is None or subject.id in about:
                report[subject.id] = [
                    fact._replace(hops=fact.hops + 1) if fact and (wanted is None or kind in wanted) else None
                    for fact, kind in zip(row, self.config.types[subject.type].kinds, strict=True)
                ]
        return report

    def _certain(self, teller: Subject, subject: Subject) -> Row:
        return [
            Fact(subject.values[at], self.state.tick, 1.0, teller.index, SENSES.index("experience"))
            if field.owner == "entity" and at not in (MISSING, GONE)
            else None
            for at, field in enumerate(self.config.names.fields)
        ]

    def receive(self, listener: str, report: Report) -> None:
        """Merges a report in, now or after a delay. What has expired on the way is dropped."""
        state = self.state
        knower = self.state.subject(listener)
        for subject_id, sent in report.items():
            subject = state.by_id.get(subject_id)
            offered = list(sent)
            if subject and subject is not knower and subject.expires > state.tick:
                memory.drop_expired(state, subject, offered)
                memory.merge(state, knower, subject, offered)

    def believed(self, knower: str, subject: str, field: str) -> Any:
        state = self.state
        index = self.config.code("field", field)
        cell = Frame(state, state.subject(knower)).read(index, state.subject(subject).index)
        return state.decode(self.config.names.fields[index].type, cell)

    # Deciding and acting.

    def think(self) -> list[Event]:
        """Forgets, answers requests, runs detectors and phases, and lets every agent that is due decide."""
        state = self.state
        if state.has_decided:
            raise RuntimeError("The agents have already thought on this tick. Call next_tick() first.")
        state.debug = self.debug
        state.events = []
        state.breakdown = []
        state.keys_for_others = {}
        for subject in state.subjects:
            memory.know_self(state, subject)
            if subject.memory:
                memory.forget_expired(state, subject)
        emergencies = Emergencies(state)
        emergencies.answer_requests()
        if self.config.plans:
            emergencies.run()
        settle_places(state)
        for subject in state.subjects:
            if subject.exists and subject.archetype:
                decide(state, subject, subject.archetype)
        events = state.events
        state.events = []
        state.has_decided = True
        return events

    def next_tick(self) -> None:
        self.state.tick += 1
        self.state.has_decided = False

    def end(
        self,
        agent: str,
        behavior: str,
        failure: str | None = None,
        target: str | None = None,
        spare: float | None = None,
    ) -> None:
        """Reports that a behavior completed, or why it failed. A tandem that failed needs its target named.

        `spare` is how many seconds before the end of this tick it was over. Its cooldown counts from then.
        """
        if spare is not None and not 0 <= spare < FOREVER:
            raise ValueError(f"The spare time must be zero or more seconds, not {spare}.")
        state = self.state
        ended = self.config.behavior(behavior)
        doer = self.state.subject(agent)
        moment = lifecycle.reported_moment(state, doer, ended, failure, spare)
        if failure is None:
            lifecycle.end(state, doer, ended, "completed", moment)
        else:
            self.config.code("failure", failure)
            aim = doer.doing(ended.index).target if target is None else state.target(target)
            lifecycle.fail(state, doer, ended, aim, failure, moment)

    def replace_target(self, agent: str, former: str, target: str) -> None:
        """What the agent is doing to one entity goes on with another, as when it has merged one stack into another."""
        old = self.state.subject(former).index
        new = self.state.subject(target).index
        for doing in self.state.subject(agent).doings.values():
            if doing.running and doing.target == old:
                doing.target = new

    def head_start(self, agent: str, behavior: str) -> float:
        """In seconds, how long before its first tick a behavior was due to start. Its timed steps count from then."""
        return self.state.subject(agent).doing(self.config.behavior(behavior).index).lag * self.state.tick_length

    def give_key(self, agent: str, key: str, cycle: str | None = None) -> None:
        """For a key from the agent's own behavior, name that one's cycle. Unless it is "update", the agent wakes."""
        state = self.state
        holder = self.state.subject(agent)
        index = self.config.code("key", key)
        first_tick = state.tick + state.has_decided
        holder.awake |= cycle is None and not holder.holds(index, first_tick)
        run = UPDATE if cycle is None else _choice(cycle, CYCLES)
        holder.awake |= run != UPDATE and not holder.holds(index, state.tick) and not state.first_rules
        state.give_key(holder, index, first_tick, holder.keys_through_run[run])

    def take_key(self, agent: str, key: str) -> None:
        self.state.subject(agent).take_key(self.config.code("key", key))

    def effects(self, agent: str, behavior: str, target: str, when: str, step: int | None = None) -> list[Effect]:
        """What a behavior, or one step, does at a moment. Amounts each second are for one second.

        For a tandem that has just fired the moment is "fired". The keys that it gave its own agent are left out.
        """
        state = self.state
        doer = self.state.subject(agent)
        declared = self.config.behavior(behavior)
        _choice(when, ("start", "each_second", "completion", "interruption", "fired"))
        plans = declared.effects if step is None else declared.steps[step].effects
        found = list[Effect]()
        if when == "fired":
            found += state.keys_for_others.get((doer.index, declared.index), ())
        for plan in plans:
            is_left_to_game = plan.when != "interruption" and not plan.is_settled_in_wave
            if plan.when == when or (when == "fired" and is_left_to_game):
                found += evaluate(state, plan, doer, state.target(target))
        return found

    def operands(self, agent: str, behavior: str, target: str, step: int) -> dict[str, Any]:
        """The values of a step's formulas, on the agent's beliefs; `requires` reads the truth.

        A text that has blanks is among them as `text`, filled in.
        """
        state = self.state
        doer = self.state.subject(agent)
        aim = state.target(target)
        declared = self.config.behavior(behavior).steps[step]
        values = {
            name: state.decode(
                formula.type, formula.run(Frame(state, doer, aim, TRUTH if name == "requires" else None))
            )
            for name, formula in declared.operands.items()
        }
        if declared.text:
            values["text"] = filled_in(declared.text, Frame(state, doer, aim))
        return values

    def refusal(
        self,
        thing: str | None,
        destination: str | Sequence[float] | None,
        mover: str | None = None,
        amount: float | None = None,
        way: str = "actor",
        spot: Sequence[float] | None = None,
    ) -> moves.Refusal | None:
        """Judges a move on the truth. The way "walk" asks whether the mover, as the thing, may enter a zone.

        The spot is a point within a destination that has room.
        """
        state = self.state
        _choice(way, [*moves.WAYS])
        if mover is None and way in ("actor", "walk"):
            raise ValueError(f"A move of the way '{way}' needs a mover.")
        goal = state.encode("entity" if isinstance(destination, str | None) else "point", destination)
        by = int(state.encode("entity", mover))
        moved = int(state.encode("entity", thing))
        frame = Frame(state, state.subjects[max(by, 0)], view=TRUTH)
        return moves.refusal(
            frame, way, by, moved, goal, state.encode("number", amount), spot=state.encode("point", spot)
        )

    def running(self, agent: str) -> dict[str, str | None]:
        """Each running behavior, with its target."""
        doings = sorted(self.state.subject(agent).doings.items())
        return {self.config.behaviors[at].id: self.state.id_of(doing.target) for at, doing in doings if doing.running}

    def keys(self, agent: str) -> list[str]:
        holder = self.state.subject(agent)
        return [name for key, name in enumerate(self.config.names.of["key"]) if holder.holds(key, self.state.tick)]

    def phase(self, owner: str) -> str | None:
        """As "HANDLER.PHASE", or "resigned", or None."""
        phase = self.state.subject(owner).phases[OWN]
        if phase == RESIGNED:
            return "resigned"
        return None if phase == NONE else self.config.phase_ids[phase]

    @property
    def breakdown(self) -> list[Context]:
        """With the debug switch on, every context that the latest `think` scored."""
        return self.state.breakdown
