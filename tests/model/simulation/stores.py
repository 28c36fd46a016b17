"""A storeroom for tests of moves."""

from tests.building import agent, behavior, do, number, project, thing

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


def lottery(*bystanders):
    """An agent keeps trying to shift a thing that lets itself be moved by chance. There is no container."""
    shift = behavior("shift", on="others", steps=[do("move_thing", destination="point(1, 0)")], retry_delay=0)
    return store(
        thing("die", 1, move_constraint="luck"), *bystanders, behaviors=[shift], rules=[rule("luck", "random() < 0.5")]
    )
