"""A small project for tests of reuse: riflemen who shoot or flee, a veteran, and a hero who is a kind of veteran."""

from model.schema import edits, numbers
from model.schema.archetypes import Archetype
from model.schema.paths import put
from model.schema.reuse.resolving import resolved
from model.schema.reuse.settling import settle
from model.schema.reuse.values import value_at
from tests.building import agent, behavior, do, project, thing

CLOSE = {"id": "close", "name": "Is close", "input": "distance", "high": 10, "curve": do("linear", slope=-1, y_shift=1)}
SHOOT_RANGE = "behaviors.shoot.considerations.close.high"
FLEE_RANGE = "behaviors.flee.considerations.close.high"


def squad(**fields):
    steps = [do("wait", duration="0.2")]
    behaviors = [
        behavior("shoot", on="others", considerations=[CLOSE], steps=steps, cooldown={"duration": 1}),
        behavior("flee", on="others", considerations=[CLOSE], weight=0.5),
    ]
    behaviors = [{**each, "name": each["id"].title()} for each in behaviors]
    entities = [agent("me"), agent("vet", 0, 50, archetype="veteran"), thing("near", 4), thing("far", 4, 50)]
    inputs = [{"id": "distance", "name": "Distance", "formula": "distance(target)", "unit": "m"}]
    made = project(behaviors, entities, mind={"name": "Rifleman", "think_interval": 0}, inputs=inputs, **fields)
    made = edits.append(made, ("archetypes",), Archetype(id="veteran", name="Veteran", parent="mind"))
    return resolved(edits.append(made, ("archetypes",), Archetype(id="hero", name="Hero", parent="veteran")))


def path(made, text):
    return numbers.resolve(made, text)


def value(made, text):
    return value_at(made, path(made, text))


def set_number(made, text, number):
    return numbers.with_numbers(made, {path(made, text): number})


def edited(made, where, new):
    """As a form does it."""
    return settle(made, put(made, path(made, where) if isinstance(where, str) else where, new))
