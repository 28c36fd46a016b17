"""The actor does what the engine does, tick by tick."""

import pytest

from model.schema.effects import BaseEffect
from model.schema.steps import BaseStep
from tests.runtimes.acting.plays import assert_alike
from tests.runtimes.acting.scenes import SCENES, SMALL_SCENES, scene


@pytest.mark.parametrize("name", SCENES)
def test_the_actor_acts_as_the_engine_does(perform, name):
    play, expected = scene(name)
    [reports] = perform(play)
    assert_alike(expected, reports)


def _kinds(data):
    if isinstance(data, dict):
        own = {each["kind"] for name in ("steps", "effects") for each in data.get(name, ())}
        return own | _kinds(list(data.values()))
    return set().union(*map(_kinds, data)) if isinstance(data, list) else set()


def test_the_small_scenes_use_every_kind_of_step_and_effect():
    kinds = {each.model_fields["kind"].default for base in (BaseStep, BaseEffect) for each in _descendants(base)}
    assert _kinds([scene(name)[0]["config"] for name in SMALL_SCENES]) == {
        each for each in kinds if isinstance(each, str)
    }


def _descendants(base):
    return [each for child in base.__subclasses__() for each in (child, *_descendants(child))]
