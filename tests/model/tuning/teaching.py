"""Small projects with situations in them."""

from model.situations.capturing import capture
from model.situations.naming import added
from tests.building import Play, agent, behavior, number, project

EAT = ("behaviors", 0, "weight")
NAP = ("behaviors", 1, "weight")


def wishing(made, *wishes):
    """Each wish is an agent, "should" or "should_not", and a behavior."""
    now = Play(made).history.now
    for name, expects, wanted in wishes:
        made = added(made, capture(now, name, expects=expects, behavior=wanted))
    return made


def diner(eat=None, nap=None, **fields):
    """With no considerations, Eat wins by its weight."""
    behaviors = [behavior("eat", **(eat or {})), behavior("nap", **{"weight": 0.8, **(nap or {})})]
    return project(behaviors, **fields)


def household(*responses, **fields):
    """Three who differ in hunger. Eat has the considerations that are given."""
    people = [agent(name, values={"hunger": hunger}) for name, hunger in (("al", 0.3), ("bo", 0.6), ("cy", 0.9))]
    behaviors = [behavior("eat", *responses), behavior("nap", weight=0.5)]
    fields = {"scenario": {"duration": 1}, "mind": {"selection": {"momentum": 1}}, **fields}
    return project(behaviors, people, properties=[number("hunger")], **fields)
