"""What holds for any edits to any example. The edits come from the schema, so a new field is tried as it is added."""

import contextlib
import random

import pytest
from pydantic import ValidationError

from model.errors import MindbenchError
from model.formats.project_file import dumps, loads
from model.merging.changes import changes_between
from model.merging.merge import merge
from model.merging.places import address_of, locate
from model.schema import edits
from model.schema.base import Item
from model.schema.paths import get, put
from model.schema.reuse.resolving import resolved
from model.schema.reuse.settling import settle
from model.schema.reuse.sources import source_of
from model.schema.specs import parts, specs_of
from projects import EXAMPLES
from tests.model.merging.editing import example

SEEDS = range(2)


def plain_fields(made):
    """Those that hold a value of their own. An inherited one would report its parent's edit a second time."""
    return [
        (*path, name)
        for path, part in parts(made)
        for name, spec in specs_of(type(part)).items()
        if path and getattr(part, name) is not None
        if spec.shape in ("number", "flag") or name == "notes"
        if not source_of(made, (*path, name)).is_inherited
    ]


def another(made, path, luck):
    value = get(made, path)
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return f"note {luck.random()}"
    spec = specs_of(type(get(made, path[:-1])))[path[-1]]
    low = max(spec.low or 0, 0)
    high = low + 1 if spec.high is None else min(spec.high, low + 1)
    return round(low + (high - low) * luck.uniform(0.1, 0.9), 6)


def any_edit(made, luck, among):
    """Among limits it to the first few items, so that two sides get in each other's way."""
    members = [path for path, _part in parts(made) if path and isinstance(path[-1], int) and path[1] < among]
    path = luck.choice(members)
    kind = luck.choice(["set", "set", "remove", "duplicate", "move", "rename"])
    with contextlib.suppress(ValidationError, MindbenchError):
        if kind == "remove":
            return edits.remove(made, path)
        if kind == "duplicate":
            return edits.duplicate(made, path)
        if kind == "move":
            return edits.move(made, path[:-1], path[-1], luck.randrange(len(get(made, path[:-1]))))
        if kind == "rename" and hasattr(get(made, path), "id"):
            return edits.rename(made, path, f"renamed_{luck.randrange(3)}")
        field = luck.choice([each for each in plain_fields(made) if each[:2] == path[:2]])
        return put(made, field, another(made, field, luck))
    return made


def wildly_edited(made, luck, among=1000, count=6):
    for _ in range(count):
        made = settle(made, any_edit(made, luck, among))
    return made


@pytest.mark.parametrize("name", EXAMPLES)
def test_merging_with_an_unchanged_side_gives_the_other_side(name):
    base = example(name)
    # With only its title changed, so that the merge cannot take the short way.
    retitled = put(base, ("name",), "Retitled")
    for seed in SEEDS:
        side = wildly_edited(base, random.Random(seed))
        assert merge(base, base, side).project == merge(base, side, base).project == side
        for result in (merge(base, retitled, side), merge(base, side, retitled)):
            assert (result.project, result.conflicts, result.problems) == (put(side, ("name",), "Retitled"), (), ())


@pytest.mark.parametrize("name", EXAMPLES)
def test_edits_to_different_things_both_survive_whichever_is_ours(name):
    base = example(name)
    for seed in SEEDS:
        luck = random.Random(seed)
        sides = [base, base]
        expected = base
        for turn, path in enumerate(luck.sample(plain_fields(base), 16)):
            value = another(base, path, luck)
            sides[turn % 2] = resolved(put(sides[turn % 2], path, value))
            expected = resolved(put(expected, path, value))
        named = [path for path, part in parts(base) if isinstance(part, Item) and part.name]
        for turn, path in enumerate(luck.sample([path for path in named if not edits.is_built_in(base, path)], 4)):
            sides[turn % 2] = edits.rename(sides[turn % 2], path, f"renamed_{turn}")
            expected = edits.rename(expected, path, f"renamed_{turn}")
        for result in (merge(base, *sides), merge(base, *reversed(sides))):
            assert (result.project, result.conflicts) == (expected, ())


def written_values(base, side):
    """The numbers and notes that `another` made, which are like no others."""
    old = {get(base, path) for path in plain_fields(base)}
    return {get(side, path) for path in plain_fields(side)} - old


@pytest.mark.parametrize("name", EXAMPLES)
def test_whatever_is_chosen_the_project_opens_and_no_value_is_dropped_unlisted(name):
    base = example(name)
    for seed in SEEDS:
        luck = random.Random(seed)
        sides = [wildly_edited(base, luck, among=1) for _side in range(2)]
        result = merge(base, *sides)
        said = dumps(result.project) + str([conflict.as_json() for conflict in result.conflicts])
        assert [value for side in sides for value in written_values(base, side) if str(value) not in said] == []
        choices = {conflict.key: luck.choice(list(conflict.options)) for conflict in result.conflicts}
        chosen = merge(base, *sides, choices).project
        assert loads(dumps(chosen)) == chosen


@pytest.mark.parametrize("name", EXAMPLES)
def test_reverting_changes_one_by_one_leads_back(name):
    base = example(name)
    luck = random.Random(0)
    made = wildly_edited(base, luck)
    for _ in range(40):
        changes = changes_between(base, made)
        if not changes:
            break
        assert all(locate(made, address_of(made, change.path)) is not None for change in changes)
        made = settle(made, luck.choice(changes).reverted())
    assert made == base
