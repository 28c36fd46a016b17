"""The actor does what the engine does, tick by tick."""

import pytest

from tests.runtimes.acting.plays import assert_alike
from tests.runtimes.acting.scenes import SCENES, scene


@pytest.mark.parametrize("name", SCENES)
def test_the_actor_acts_as_the_engine_does(perform, name):
    play, expected = scene(name)
    [reports] = perform(play)
    assert_alike(expected, reports)
