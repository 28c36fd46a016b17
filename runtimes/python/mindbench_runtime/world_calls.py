"""The calls by which a game tells what is true."""

import math
from collections.abc import Mapping
from typing import Any

from . import memory, pooling
from .calls import count, finite
from .emergencies import PENDING
from .fittings import fit
from .memory_calls import MemoryCalls
from .names import DOMAINS, FOREVER, NEVER, NONE


class WorldCalls(MemoryCalls):
    """Each raises ValueError for an id or a name that does not exist, or a value of the wrong kind."""

    def add(
        self,
        entity: str,
        type: str | None = None,
        archetype: str | None = None,
        expires: int | None = None,
        fittings: Mapping[str, str | None] | None = None,
        *,
        think_offset: int | None = None,
        **values: Any,
    ) -> None:
        """An entity starts with its type's values. Earlier entities win ties.

        A noise or a flare has the tick on which it `expires`. `fittings` override the type's domain, space and
        constraints. A `think_offset` puts an agent's thoughts that many ticks later in its think interval, the first
        one too.
        """
        config = self.config
        state = self.state
        # A config may have a property of that name, and a game written before there were offsets means that.
        if think_offset is not None and "think_offset" in config.names.field_codes:
            values["think_offset"] = think_offset
            think_offset = None
        offset = count("The think offset", think_offset or 0)
        last_tick = FOREVER if expires is None else math.ceil(min(max(expires, NEVER), FOREVER))
        type_index = NONE if type is None else config.code("type", type)
        kind = config.types[type_index]
        mind = None if archetype is None else config.archetypes[config.code("archetype", archetype)]
        subject = state.create(entity, "entity", kind.values)
        try:
            fit(state, subject, type_index, fittings or {})
            usual: dict[str, Any] = {"seen": True, "heading": 0, "radius": kind.radius, "type": type, "amount": 1}
            usual |= {"closed": DOMAINS[subject.domain] == "closed_container", "home": values.get("position")}
            usual |= dict.fromkeys(("faction", "reserved_by", "container"))
            usual |= dict.fromkeys(("stationed", "missing", "gone"), False)
            # The game's own values come first, so that a wrong position is not blamed on the home.
            self.set(entity, **{**values, **usual, **values})
        except (TypeError, ValueError):
            self.discard(entity)
            raise
        subject.expires = last_tick
        subject.think_offset = offset
        subject.awake = offset == 0
        state.added += 1
        subject.serial = state.added
        if mind:
            state.give_mind(subject, mind)
            memory.know_self(state, subject)
        if subject.faction != NONE:
            state.subjects[subject.faction].takes_part = True

    def set(self, subject: str, /, **values: Any) -> None:
        """Tells true values: all, or none if one is refused. An agent knows its own; others must observe them."""
        state = self.state
        held = state.subject(subject)
        state.set_values(held, state.encode_fields(values))

    def set_name(self, entity: str, name: str) -> None:
        """What speech calls it. Until then, that is its id."""
        self.state.subject(entity).name = str(name)

    def remove(self, entity: str) -> None:
        """The entity no longer exists. Others go on believing in it."""
        pooling.remove(self.state, self.state.subject(entity))

    def discard(self, entity: str) -> None:
        """Frees an entity's id and place. Everyone forgets it, and a newcomer inherits nothing.

        What is aimed at it fails in the next `think`, unless the game ends it first.
        """
        pooling.discard(self.state, self.state.subject(entity))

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
        subject.forget_detectors()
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
        self.state.tribute[pair] = self.state.tribute.get(pair, 0.0) + finite("The amount", amount)

    def ask(self, request: str, asker: str, asked: str) -> None:
        """A request that is still pending is not made again. `think` answers it."""
        code = self.config.code
        state = self.state
        key = code("request", request), code("faction", asker), code("faction", asked)
        if asker != asked and state.answers.get(key) != PENDING:
            state.answers[key] = float(PENDING)
            state.asked_at[key] = state.tick
