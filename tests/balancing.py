"""A project that is quick to balance."""

from tests.building import agent, behavior, do, project


def walker(**fields):
    """In one second it gets as far as its speed, and luck has no part."""
    walk = behavior("walk", 1, steps=[do("move_to", place="point(100, 0)")])
    metrics = [{"id": "distance", "name": "Distance", "agent": "me", "formula": "distance(self, point(0, 0))"}]
    scenario = {"duration": 1.0, "metrics": metrics}
    return project([walk], [agent("me")], mind={"speed": 1.0}, scenario=scenario, **fields)
