"""Locked numbers."""

from model.formats import project_file
from model.formats.config import build_config
from model.schema.protection import can_protect, is_protected, with_protection
from model.schema.reuse.sharing import share
from model.schema.reuse.values import make_constant, set_values
from tests.building import behavior, project

WEIGHT = ("behaviors", 0, "weight")


def test_a_lock_holds_through_constants_shared_considerations_and_variants(tmp_path):
    plain = project([behavior("eat", 0.5), behavior("nap", 0.5)])
    uses = [("behaviors", place, "considerations", 0) for place in (0, 1)]
    made = share(make_constant(plain, WEIGHT, "Greed"), uses)
    made = set_values(made, {("archetypes", 0, *uses[1], "high"): 2.0})
    made = with_protection(with_protection(made, WEIGHT, True), (*uses[0], "high"), True)
    project_file.save(made, tmp_path / "a.json")
    made = project_file.load(tmp_path / "a.json")

    assert is_protected(made, ("constants", 0, "value"))
    assert is_protected(made, ("archetypes", 0, *uses[1], "high"))
    assert not is_protected(made, (*uses[1], "low"))
    assert not is_protected(with_protection(made, WEIGHT, False), ("constants", 0, "value"))
    assert not can_protect(made, ("archetypes", 0, "speed"))
    assert not is_protected(made, ("archetypes", 0, "speed"))


def test_a_lock_is_not_exported():
    plain = project([behavior("eat", 0.5)])
    assert build_config(with_protection(plain, WEIGHT, True)) == build_config(plain)
