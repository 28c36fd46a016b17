"""A small project with every way in which one number can follow another."""

from model.schema.numbers import resolve
from model.schema.project import Project
from model.schema.reuse.resolving import resolved
from model.table.cells import cell_at


def _considering(name, **more):
    return {"id": name.lower().replace(" ", "_"), "name": name, "input": "distance", "high": 10, **more}


def squad():
    close = _considering("Is close", shared="is_close")
    hurt = {"kind": "add", "property": "health", "amount": "-20"}
    spend = {"kind": "add", "property": "ammo", "amount": "-1", "who": "self"}
    bent = _considering("Bent", curve={"kind": "points"})
    behaviors = [
        {"id": "shoot", "name": "Shoot", "weight": 1.5, "considerations": [close], "effects": [hurt, spend]},
        {"id": "flee", "name": "Flee", "weight": 1 / 3, "considerations": [close, bent], "cooldown": {"duration": 2}},
        {"id": "rest", "name": "=Rest()", "weight": -0.25, "ties": {"cooldown.duration": "pause"}},
        {"id": "guard", "name": "Guard", "weight": 1.125, "considerations": [_considering("Near")]},
    ]
    veteran = {"id": "veteran", "name": "Veteran", "parent": "rifleman", "reach": 1, "overridden": ["reach"]}
    data = {
        "name": "Squad",
        "constants": [{"id": "pause", "name": "A pause", "value": 3, "unit": "s"}],
        "inputs": [{"id": "distance", "name": "Distance", "unit": "m"}],
        "shared_considerations": [_considering("Is close", curve={"kind": "linear", "slope": -1, "y_shift": 1})],
        "behaviors": behaviors,
        "behavior_sets": [{"id": "all", "behaviors": ["shoot", "flee", "rest"]}],
        "archetypes": [
            {"id": "rifleman", "name": "Rifleman", "sets": ["all"], "speed": 2},
            veteran | {"overrides": [{"behavior": "flee", "weight": 0.1}]},
        ],
        "properties": [
            {"id": "health", "name": "Health", "kind": "number", "default": 100},
            {"id": "ammo", "name": "Ammo", "kind": "number", "maximum": 30},
            {"id": "brave", "name": "Brave", "kind": "boolean"},
            {"id": "grade", "name": "Grade", "kind": "enumeration", "options": ["Raw", "Elite"]},
        ],
        "types": [
            {"id": "soldier", "name": "Soldier", "values": {"ammo": 12}},
            {"id": "sniper", "name": "Sniper", "parent": "soldier"},
        ],
    }
    return resolved(Project.model_validate(data))


def cell(project, path):
    """By a PATH."""
    if path.startswith("types."):
        _types, name, *rest = path.split(".")
        return cell_at(project, ("types", [each.id for each in project.types].index(name), *rest))
    return cell_at(project, resolve(project, path))
