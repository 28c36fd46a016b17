"""Carrying out moves that are allowed, and teaching the mover why others are refused."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.arrays import NONE, Array, as_index
from model.decision.moves import Move, MoveTest, spot_of
from model.formula.frame import Frame
from model.knowledge.learning import find_out, mark_gone, mark_missing, teach_fields_read
from model.knowledge.views import seen_now
from model.schema.constraints import Way
from model.simulation.acting.lifecycle import new_id
from model.simulation.tick import Tick
from model.world import codebook as c


def one_move(
    way: Way, mover: int, thing: int, destination: int | complex, amount: float, spot: complex = c.UNKNOWN
) -> Move:
    """A destination is an entity, or a point in the open world. The spot is a point within such an entity."""
    is_point = isinstance(destination, complex)
    return Move(
        way=way,
        mover=np.array([mover if way == "actor" else NONE]),
        thing=np.array([thing]),
        destination=np.array([NONE if is_point else destination]),
        point=np.array([destination if is_point else spot]),
        amount=np.array([amount]),
    )


def true_frame(tick: Tick, move: Move) -> Frame:
    """A move that has no mover is seen by the world."""
    selves = np.where(move.mover == NONE, tick.world.worlds_of(move.thing), move.mover)
    return tick.setup.playbook.move_checker.frame_for(tick.decisions.frame(tick.decisions.truth, selves), move)


@dataclass(frozen=True)
class MoveRefusal:
    """One move that was refused, with the first test that refused it and the true frame that it was tested in."""

    move: Move
    actor: int
    test: MoveTest
    frame: Frame
    too_far: frozenset[int] = frozenset()
    """The parties that are out of reach."""

    def announce(self, tick: Tick) -> None:
        """Notes the refusal, and teaches the actor, if there is one."""
        move = self.move
        actor = self.actor
        details = {"check": self.test.check, "message": self.test.message, **_details(tick, move)}
        tick.journal.add("refused", int(move.thing[0]) if actor == NONE else actor, **details)
        if actor != NONE:
            _teach_absence(tick, self)
            if not self.too_far:
                teach_refusal(tick, actor, self.test, self.frame)


def _details(tick: Tick, move: Move) -> dict[str, Any]:
    thing, destination = (tick.journal.id_of(int(party[0])) for party in (move.thing, move.destination))
    return {"thing": thing, "destination": destination, "way": move.way}


def attempt(tick: Tick, move: Move, actor: int) -> MoveRefusal | None:
    """Makes one move, or changes nothing and says why not."""
    frame = true_frame(tick, move)
    journal = tick.journal
    thing = int(move.thing[0])
    destination = int(move.destination[0])
    tests = [*tick.decisions.check_move(frame, move), *stack_tests(tick, move, frame)]
    if failed := [test for test in tests if test.refuses.any()]:
        return MoveRefusal(move, actor, failed[0], frame, _too_far(failed))
    amount = float(frame.numbers["amount"][0])
    source = int(frame.variables["container"].index[0])
    landed = _carry(tick, thing, destination, complex(spot_of(frame, move)[0]), amount)
    details: dict[str, Any] = {"source": journal.id_of(source), "amount": amount, "stack": journal.id_of(landed)}
    if destination != NONE and tick.world.has_room[destination]:
        spot = complex(tick.world.position[landed])
        details["at"] = [spot.real, spot.imag]
    journal.add("moved", thing if actor == NONE else actor, **_details(tick, move), **details)
    if actor != NONE:
        for subject in {thing, landed}:
            find_out(tick.knowledge, np.array([actor]), np.array([subject]), [c.POSITION, c.CONTAINER, c.AMOUNT])
        if not tick.world.exists[thing]:
            _follow_stack(tick, actor, thing, landed)
    return None


def _follow_stack(tick: Tick, actor: int, former: int, stack: int) -> None:
    """Whatever the actor was doing to a stack that has joined another, it now does to that one."""
    mind = tick.mind
    following = mind.running[:, actor] & (mind.target[:, actor] == former)
    if not following.any():
        return
    mind.target[following, actor] = stack
    if tick.observer:
        tick.observer.target_replaced(actor, former, stack)


def stack_tests(tick: Tick, move: Move, frame: Frame) -> Iterator[MoveTest]:
    """What only the tick under way knows against moving a stack."""
    world = tick.world
    thing = int(move.thing[0])
    if not world.stackable[thing]:
        return
    is_doomed = np.array(thing in tick.doomed)
    yield MoveTest("structure", "The thing is not in the world.", is_doomed, ~is_doomed, move.thing)
    count = np.asarray(np.count_nonzero(world.is_entity & world.in_runs_of(thing)), float)
    limit = np.asarray(tick.setup.project.entity_limit, float)
    yield MoveTest(
        check="structure",
        message="The spawn limit leaves no room for another stack.",
        applies=frame.numbers["amount"] < world.values[c.AMOUNT, thing].real,
        passes=np.asarray(count < limit),
        owner=move.thing,
        measures=(("entities", count), ("spawn limit", limit)),
    )


def _too_far(tests: list[MoveTest]) -> frozenset[int]:
    """The parties to a move that these tests find out of reach."""
    return frozenset(int(test.owner[0]) for test in tests if test.is_about_distance and test.refuses.any())


def _teach_absence(tick: Tick, refused: MoveRefusal) -> None:
    """The actor misses what it believed to be within reach, and is not."""
    move = refused.move
    actors = np.array([refused.actor])
    move_checker = tick.setup.playbook.move_checker
    if not refused.too_far or not tick.knowledge.has_memory(actors)[0]:
        return
    believed = move_checker.frame_for(tick.decisions.frame(tick.decisions.beliefs, actors), move)
    far = _too_far(tick.decisions.check_move(believed, move))
    contacts = tick.state.beliefs.contacts
    rows = contacts.find(actors, np.array(sorted(refused.too_far - far), np.int64))
    mark_missing(tick.knowledge, rows[~seen_now(contacts.facts, rows, tick.number)])


def teach_refusal(tick: Tick, actor: int, test: MoveTest, frame: Frame) -> None:
    knowledge = tick.knowledge
    actors = np.array([actor])
    owners = np.broadcast_to(test.owner, (1,))
    if test.condition:
        teach_fields_read(
            knowledge,
            actors,
            test.condition.formula.node,
            lambda node: tick.setup.playbook.compiler.formula(node).over(frame),
        )
    elif test.check == "structure" and tick.world.exists[owners[0]]:
        find_out(knowledge, actors, owners, [c.AMOUNT, c.STATIONED])
    elif test.check == "structure":
        mark_missing(knowledge, knowledge.beliefs.contacts.find(actors, owners))
    else:
        find_out(knowledge, actors, owners, [c.CLOSED])
        find_out(knowledge, actors, frame.variables[test.check.removeprefix("reach_")].index, [c.CONTAINER])


def _carry(tick: Tick, thing: int, destination: int, point: complex, amount: float) -> int:
    """Returns the entity that holds the moved amount afterwards."""
    world = tick.world
    landscape = tick.setup.landscape
    is_all = amount == world.values[c.AMOUNT, thing]
    if destination == NONE and landscape:
        point = complex(landscape.truth.held_inside(np.array(point)))
    landed = _equal_stack(tick, thing, destination, point)
    if landed == NONE:
        landed = thing if is_all else _split_off(tick, thing)
        world.put(np.array([landed]), np.array([destination]), np.array([point]))
    if landed != thing:
        tick.restacked |= {thing, landed}
        world.values[c.AMOUNT, thing] -= amount
        world.values[c.AMOUNT, landed] += amount
        if is_all:
            world.exists[thing] = False
            contacts = tick.state.beliefs.contacts
            rows = np.flatnonzero(contacts.subjects == thing)
            mark_gone(tick.knowledge, rows[seen_now(contacts.facts, rows, tick.number)])
    world.settle(thing)
    tick.refresh(thing)
    return landed


def _equal_stack(tick: Tick, thing: int, destination: int, point: complex) -> int:
    world = tick.world
    if not world.stackable[thing]:
        return NONE
    fields = [
        c.TYPE,
        c.FACTION,
        c.RADIUS,
        *(field for field, item in world.codebook.properties.items() if item.owner == "entity"),
    ]
    values = world.values[fields]
    equal = ((values == values[:, [thing]]) | (np.isnan(values) & np.isnan(values[:, [thing]]))).all(axis=0)
    equal &= world.in_runs_of(thing)
    equal &= world.on_map & world.stackable & (world.constraints == world.constraints[:, [thing]]).all(axis=0)
    equal &= (as_index(world.values[c.CONTAINER]) == destination) & ~np.isin(np.arange(len(world)), list(tick.doomed))
    if destination == NONE or world.has_room[destination]:
        equal &= np.abs(world.position - point) <= world.radius
    elif equal[thing]:
        return thing
    equal[thing] = False
    return int(equal.argmax()) if equal.any() else NONE


def _split_off(tick: Tick, thing: int) -> int:
    """An empty stack like another."""
    world = tick.world
    stack_id = new_id(tick, thing, world.ids[thing].partition("#")[0])
    slots: Array = world.add(world.runs[[thing]], [stack_id], [world.names[thing]], world.looks[thing])
    for column in (world.values, world.constraints, world.stackable, world.rules_held):
        column[..., slots] = column[..., [thing]]
    world.values[c.AMOUNT, slots] = 0
    world.values[c.RESERVED_BY, slots] = NONE
    world.born[slots] = tick.next_decision
    tick.mind.reset(slots, len(world))
    return int(slots[0])
