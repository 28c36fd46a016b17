"""A storeroom for tests of moves."""

from tests.building import agent, number, project

TYPES = [
    {"id": "coin", "form": "stack"},
    {"id": "box", "domain": "open_container"},
    {"id": "chest", "domain": "closed_container"},
]
ME = agent("me", domain="inventory", radius=0)


def rule(name, condition, message="No."):
    return {"id": name, "conditions": [{"condition": condition, "message": message}]}


def store(*entities, behaviors=(), rules=(), me=ME, **fields):
    fields = {"types": TYPES, "properties": [number("mass", default=1), number("size")], "mind": {"reach": 2}, **fields}
    return project(behaviors, [me, *entities], constraints=rules, **fields)
