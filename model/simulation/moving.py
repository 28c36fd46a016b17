"""Carrying out moves that the judge allows, and teaching the mover why others are refused."""

from typing import Any

import numpy as np

from model.arrays import NONE, Array, as_index
from model.decision.moves import Move, Test
from model.formula.frame import Frame
from model.knowledge.learning import find_out, mark_gone, mark_missing, teach_fields_read
from model.knowledge.views import seen_now
from model.schema.constraints import Way
from model.simulation.lifecycle import new_id
from model.simulation.tick import Tick
from model.world import codebook as c


def one_move(way: Way, mover: int, thing: int, destination: int | complex, amount: float) -> Move:
    """A destination is an entity, or a point in the open world."""
    into, point = (NONE, destination) if isinstance(destination, complex) else (destination, c.UNKNOWN)
    return Move(way, *(np.array([value]) for value in (mover if way == "actor" else NONE, thing, into, point, amount)))


def true_frame(tick: Tick, move: Move) -> Frame:
    return tick.setup.playbook.judge.frame_for(
        tick.thinking.frame(tick.thinking.truth, np.maximum(move.mover, 0)), move
    )


def attempt(tick: Tick, move: Move, actor: int) -> str | None:
    """Makes one move, or changes nothing and returns the refusal's message. The actor, if any, learns from it."""
    frame, journal = true_frame(tick, move), tick.journal
    thing, destination = int(move.thing[0]), int(move.destination[0])
    details: dict[str, Any] = {
        "thing": journal.id_of(thing),
        "destination": journal.id_of(destination),
        "way": move.way,
    }
    for test in tick.setup.playbook.judge.tests(frame, move):
        if test.refuses.any():
            journal.add("refused", thing if actor == NONE else actor, check=test.check, message=test.message, **details)
            if actor != NONE:
                teach_refusal(tick, actor, test, frame)
            return test.message
    amount, source = float(frame.numbers["amount"][0]), int(frame.variables["container"].index[0])
    landed = _carry(tick, thing, destination, complex(move.point[0]), amount)
    journal.add(
        "moved",
        thing if actor == NONE else actor,
        **details,
        source=journal.id_of(source),
        amount=amount,
        stack=journal.id_of(landed),
    )
    for subject in {thing, landed} if actor != NONE else ():
        find_out(tick.knowing, np.array([actor]), np.array([subject]), [c.POSITION, c.CONTAINER, c.AMOUNT])
    return None


def teach_refusal(tick: Tick, actor: int, test: Test, frame: Frame) -> None:
    knowing, actors, owners = tick.knowing, np.array([actor]), np.broadcast_to(test.owner, (1,))
    if test.condition:
        teach_fields_read(
            knowing,
            actors,
            test.condition.formula.node,
            lambda node: tick.setup.playbook.library.formula(node).over(frame),
        )
    elif test.check == "structure" and tick.world.exists[owners[0]]:
        find_out(knowing, actors, owners, [c.AMOUNT])
    elif test.is_about_distance or test.check == "structure":
        rows = knowing.beliefs.contacts.find(actors, owners)
        mark_missing(knowing, rows[~seen_now(knowing.beliefs.contacts.facts, rows, tick.number)])
    else:
        find_out(knowing, actors, owners, [c.CLOSED])


def _carry(tick: Tick, thing: int, destination: int, point: complex, amount: float) -> int:
    """Returns the entity that holds the moved amount afterwards."""
    world, landscape = tick.world, tick.setup.landscape
    is_all = amount == world.values[c.AMOUNT, thing]
    if destination == NONE and landscape:
        point = complex(landscape.truth.held_inside(np.array(point)))
    landed = _equal_stack(tick, thing, destination, point)
    if landed == NONE:
        landed = thing if is_all else _split_off(tick, thing)
        world.values[[c.CONTAINER, c.POSITION], landed] = destination, point
    if landed != thing:
        world.values[c.AMOUNT, thing] -= amount
        world.values[c.AMOUNT, landed] += amount
        if is_all:
            world.exists[thing] = False
            contacts = tick.state.beliefs.contacts
            rows = np.flatnonzero(contacts.subjects == thing)
            mark_gone(tick.knowing, rows[seen_now(contacts.facts, rows, tick.number)])
    world.settle()
    tick.refresh()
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
    equal &= world.is_entity & world.stackable & (world.constraints == world.constraints[:, [thing]]).all(axis=0)
    equal &= (as_index(world.values[c.CONTAINER]) == destination) & ~np.isin(np.arange(len(world)), list(tick.doomed))
    if destination == NONE:
        equal &= np.abs(world.position - point) <= world.radius
    elif equal[thing]:
        return thing
    equal[thing] = False
    return int(equal.argmax()) if equal.any() else NONE


def _split_off(tick: Tick, thing: int) -> int:
    """An empty stack like another."""
    world = tick.world
    slots: Array = world.add(
        [new_id(tick, thing, world.ids[thing].partition("#")[0])], [world.names[thing]], world.looks[thing]
    )
    for column in (world.values, world.constraints, world.stackable, world.rules_held):
        column[..., slots] = column[..., [thing]]
    world.values[c.AMOUNT, slots], world.values[c.RESERVED_BY, slots] = 0, NONE
    world.born[slots] = tick.next_decision
    tick.mind.reset(slots, len(world))
    return int(slots[0])
