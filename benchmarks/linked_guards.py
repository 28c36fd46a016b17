"""Heist guards in squads, each with a thief that comes and goes. LinkedGuards.cs is the same game.

    linked_guards.py CONFIG GUARDS SPANS TICKS WAY...

A way is "plain", "link=PORT", "closed=PORT" for a link that was on and is off again, or "record=FILE". One game is
played for each, turn about in spans of so many ticks, so that all meet the same noise. Prints for each the
milliseconds of processor time that a tick took, on all threads. The first span is not counted.
"""

import gc
import importlib
import math
import sys
import time

SQUAD = 5
SIGHT_RANGE = 9
runtimes = importlib.import_module("mindbench_runtime")


def swing(tick: int) -> float:
    """Back and forth between 0 and 1, in 20 seconds."""
    return abs(tick % 200 / 100 - 1)


class Guards:
    def __init__(self, config: object, count: int) -> None:
        self.runtime = runtimes.Runtime(config)
        self._guards = [f"guard_{at}" for at in range(count)]
        self._thieves = [f"thief_{at}" for at in range(count // SQUAD)]
        for guard in self._guards:
            self.runtime.add(guard, "guard", "guard", faction="guards")
        for thief in self._thieves:
            self.runtime.add(thief, "thief", faction="thieves")

    def seconds_for(self, ticks: int) -> float:
        began = time.process_time()
        for _tick in range(ticks):
            self._play(self.runtime.tick)
        return time.process_time() - began

    def _play(self, tick: int) -> None:
        """Everyone moves on every tick."""
        runtime = self.runtime
        runtime.poll()
        for squad, thief in enumerate(self._thieves):
            members = self._guards[squad * SQUAD : (squad + 1) * SQUAD]
            there = (4 + 20 * swing(tick + 37 * squad), squad * 100)
            places = [(at + swing(tick) / 0.7, squad * 100 + swing(tick) / 0.3) for at in range(SQUAD)]
            runtime.set(thief, position=there)
            for guard, here in zip(members, places, strict=True):
                runtime.set(guard, position=here)
            for guard, here in zip(members, places, strict=True):
                seen = [*members, thief] if math.dist(here, there) < SIGHT_RANGE else members
                for other in seen:
                    if other != guard:
                        runtime.observe(guard, other)
        runtime.think()
        runtime.next_tick()


def main(config_file: str, count: str, spans: str, ticks: str, *ways: str) -> None:
    config = runtimes.load(config_file)
    games = [Guards(config, int(count)) for _way in ways]
    for game, way in zip(games, ways, strict=True):
        kind, _equals, where = way.partition("=")
        if kind == "record":
            game.runtime.record(where)
        elif kind != "plain":
            game.runtime.connect("127.0.0.1", int(where))
        if kind == "closed":
            game.runtime.close()
    for game in games:
        game.seconds_for(int(ticks))
    # Or one game would pay for a collection that goes through them all.
    gc.freeze()
    times = [[game.seconds_for(int(ticks)) for game in games] for _span in range(int(spans))]
    for game, own in zip(games, zip(*times, strict=True), strict=True):
        game.runtime.close()
        print(sum(own) * 1000 / int(spans) / int(ticks))


if __name__ == "__main__":
    main(*sys.argv[1:])
