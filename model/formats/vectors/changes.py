"""What has changed in a run's world and memories, as the calls by which a game would tell a runtime."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from model.arrays import FOREVER, NEVER, NONE
from model.formula import tree as t
from model.knowledge.facts import EXPERIENCE, SENSES, Facts
from model.knowledge.policy import KnowledgePolicy
from model.schema.constraints import CONSTRAINT_FIELDS, DOMAINS
from model.schema.effects import Chat
from model.schema.specs import parts
from model.schema.speech import is_plain
from model.schema.steps import Say
from model.simulation.setup import State
from model.world import codebook as c
from model.world.diplomacy import PENDING

Line = dict[str, Any]
_COMPARED = ("value", "tick", "confidence", "observer", "sense", "misperceived", "hops")


def _differs(first: Any, second: Any) -> Any:
    return (first != second) & ((first == first) | (second == second))


class StateDiff:
    """Keeps a copy of what a runtime has been told of a run, and gives the calls that bring it up to date."""

    def __init__(self, state: State, policy: KnowledgePolicy) -> None:
        self._state = state
        self._world = state.world
        self._codebook = state.world.codebook
        self._is_own_field = np.isin(policy.all_fields, policy.own_fields)
        self._ids = self._world.ids[: self._codebook.first_entity]
        self._says_names = any(
            isinstance(part, Say | Chat) and not is_plain(part) and path[0] != "scenarios"
            for path, part in parts(self._codebook.project)
        )
        """Only then are names told, since a runtime of the first release has no call for them."""
        self._removed: set[str] = set()
        self._values = np.full((len(self._codebook.fields), len(self._ids)), c.UNKNOWN)
        self._stances = self._world.stances.copy()
        self._takes_part = np.zeros_like(self._world.diplomacy.takes_part)
        self.accept_diplomacy()
        self.accept_memory()

    def accept_memory(self) -> None:
        """After a change that the runtime must work out for itself."""
        self._memory = self._state.beliefs.contacts.copy()

    def accept_diplomacy(self) -> None:
        """Likewise, after requests have been answered or an emergency has cleared the tribute."""
        self._diplomacy = self._world.diplomacy.copy()

    def value(self, field: int, cell: Any) -> Any:
        return float(cell.real) if field == c.MISSING else self._codebook.decode(field, cell, self._world.ids)

    def facts(self, facts: Facts, row: int, fields: Any = None) -> list[Any]:
        """Values by field, grouped by tick, confidence, observer, sense, being misperceived, and hops."""
        groups = defaultdict[tuple[Any, ...], Line](dict)
        columns = [getattr(facts, name)[:, row].tolist() for name in _COMPARED]
        for field, (cell, tick, confidence, observer, sense, *rest) in enumerate(zip(*columns, strict=True)):
            if tick != NEVER and (fields is None or fields[field]):
                origin = (tick, confidence, self._world.ids[observer], SENSES[sense], *rest)
                groups[origin][self._codebook.fields[field]] = self.value(field, cell)
        return [[values, *origin] for origin, values in groups.items()]

    def all(self) -> list[Line]:
        return [*self.of_roster(), *self._of_values(), *self._of_factions(), *self._of_memory()]

    def of_roster(self) -> Iterator[Line]:
        world = self._world
        ids = self._ids
        new = [slot for slot, name in enumerate(world.ids) if slot >= len(ids) or ids[slot] != name]
        yield from ({"do": "discard", "entity": ids[slot]} for slot in new if slot < len(ids))
        if new:
            self._values = np.pad(self._values, ((0, 0), (0, len(world) - len(ids))))
            self._values[:, new] = np.inf
            self._ids = list(world.ids)
        yield from map(self._added, new)
        if self._says_names:
            yield from ({"do": "set_name", "entity": world.ids[slot], "name": world.names[slot]} for slot in new)
        for name in (world.ids[slot] for slot in np.flatnonzero(~world.exists).tolist()):
            if name not in self._removed:
                self._removed.add(name)
                yield {"do": "remove", "entity": name}

    def _added(self, slot: int) -> Line:
        world = self._world
        constraints = [*(item.id for item in self._codebook.project.constraints), None]
        move_traits = {name: constraints[world.constraints[row, slot]] for row, name in enumerate(CONSTRAINT_FIELDS)}
        type_id = self.value(c.TYPE, world.values[c.TYPE, slot])
        if world.has_room[slot] != (self._codebook.project.inherited(type_id, "space") == "room"):
            move_traits["space"] = "room" if world.has_room[slot] else "no_room"
        return {
            "do": "add",
            "entity": world.ids[slot],
            "type": type_id,
            "archetype": (*self._codebook.archetypes, None)[world.archetype[slot]],
            "expires": None if world.expires[slot] == FOREVER else int(world.expires[slot]),
            "fittings": {"domain": DOMAINS[world.domain[slot]], **move_traits},
        }

    def _of_values(self) -> Iterator[Line]:
        world = self._world
        codebook = self._codebook
        changed = _differs(world.values, self._values)
        changed[np.array(codebook.field_owners) != "entity", codebook.first_entity :] = False
        self._values = world.values.copy()
        for slot in np.flatnonzero(changed.any(axis=0)).tolist():
            fields = np.flatnonzero(changed[:, slot]).tolist()
            values = {codebook.fields[at]: codebook.decode(at, world.values[at, slot], world.ids) for at in fields}
            yield {"do": "set", "subject": world.ids[slot], "values": values}

    def _of_factions(self) -> Iterator[Line]:
        world = self._world
        now = self._world.diplomacy
        before = self._diplomacy
        names = ("", *self._codebook.names[t.FACTION])
        for slot in np.flatnonzero(now.takes_part & ~self._takes_part).tolist():
            yield {"do": "take_part", "faction": names[slot]}
        for holder, toward in np.argwhere(world.stances != self._stances).tolist():
            stance = t.STANCES[int(world.stances[holder, toward])]
            yield {"do": "set_stance", "holder": names[holder], "toward": names[toward], "stance": stance}
        for giver, receiver in np.argwhere(now.tribute.T != before.tribute.T).tolist():
            amount = float(now.tribute[receiver, giver] - before.tribute[receiver, giver])
            yield {"do": "add_tribute", "giver": names[giver], "receiver": names[receiver], "amount": amount}
        for index, asker, asked in np.argwhere((now.answers == PENDING) & (before.answers != PENDING)).tolist():
            request = self._codebook.names[t.REQUEST][index]
            yield {"do": "ask", "request": request, "asker": names[asker], "asked": names[asked]}
        self._stances = world.stances.copy()
        self._takes_part = now.takes_part.copy()
        self.accept_diplomacy()

    def _of_memory(self) -> Iterator[Line]:
        """Whatever was not merged or forgotten by the rules: what was found out, planted, or forgotten at will."""
        ids = self._world.ids
        now = self._state.beliefs.contacts
        before = self._memory
        knowers = now.knowers
        subjects = now.subjects
        old_rows = before.find(knowers, subjects)
        rows = np.arange(len(now))
        lost = now.find(before.knowers, before.subjects) == NONE
        # A row that lacks a fact that it had was forgotten, and then begun again.
        renewed = (before.facts.known[:, old_rows] & ~now.facts.known[:, rows]).any(axis=0)
        lost[old_rows[renewed]] = True
        old_rows[renewed] = NONE
        lost = before.in_order(np.flatnonzero(lost))
        for knower, subject in zip(before.knowers[lost].tolist(), before.subjects[lost].tolist(), strict=True):
            if self._world.exists[knower]:
                yield {"do": "forget", "knower": ids[knower], "subject": ids[subject]}
        changed = np.logical_or.reduce(
            [
                _differs(getattr(now.facts, name)[:, rows], getattr(before.facts, name)[:, old_rows])
                for name in _COMPARED
            ]
        )
        changed[np.ix_(self._is_own_field, knowers == subjects)] = False
        for row in now.in_order(np.flatnonzero(changed.any(axis=0))).tolist():
            yield from self._found_out(now.facts, row, changed[:, row], ids[knowers[row]], ids[subjects[row]])
        self.accept_memory()

    def _found_out(self, facts: Facts, row: int, fields: Any, knower: str, subject: str) -> Iterator[Line]:
        pair = {"knower": knower, "subject": subject}
        certain = [self._state.tick, 1.0, knower, SENSES[EXPERIENCE]]
        missed = []
        for values, *origin in self.facts(facts, row, fields):
            is_certain = origin == [*certain, False, 0]
            if is_certain and values.get("missing") == facts.tick[c.SEEN, row]:
                del values["missing"]
                missed = [{"do": "miss", **pair}]
            if is_certain and len(values) == 1 and "missing" not in values:
                yield from ({"do": "learn", **pair, "field": name, "value": value} for name, value in values.items())
            elif values:
                yield {"do": "plant", **pair, "facts": [[values, *origin]]}
        yield from missed
