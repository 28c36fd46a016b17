"""The actor does what the engine does, tick by tick."""

import pytest
from mindbench_runtime.conformance import difference

from tests.runtimes.acting.plain_game import PlainGame
from tests.runtimes.acting.scenes import SCENES, scene


def assert_alike(expected, reports, first_tick=0):
    for tick, (wanted, report) in enumerate(zip(expected, reports, strict=True), first_tick):
        assert report["happenings"] == wanted["happenings"], f"on tick {tick}"
        assert not difference(wanted, report), f"on tick {tick}"


@pytest.mark.parametrize("name", SCENES)
def test_the_python_actor_acts_as_the_engine_does(name):
    play, expected = scene(name)
    game = PlainGame(play)
    assert_alike(expected, (game.tick() for _ in expected))
