"""A game in which guards walk once round a ring and pass a thief: ring_game.py CONFIG RECORDING GUARDS TICKS"""

import cmath
import sys

from mindbench_runtime import Runtime, load

RADIUS = 20
SIGHT_RANGE = 10


def play(config: str, recording: str, guards: int, ticks: int) -> None:
    runtime = Runtime(load(config))
    runtime.add("thief", "thief", faction="thieves", position=(RADIUS, 0))
    for number in range(guards):
        runtime.add(f"guard_{number}", "guard", "guard", faction="guards")
    runtime.record(recording)
    for tick in range(ticks):
        for number in range(guards):
            place = cmath.rect(RADIUS, cmath.tau * (number / guards + tick / ticks))
            runtime.set(f"guard_{number}", position=(place.real, place.imag))
            if abs(place - RADIUS) < SIGHT_RANGE:
                runtime.observe(f"guard_{number}", "thief")
        runtime.think()
        runtime.next_tick()
    runtime.close()


if __name__ == "__main__":
    play(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
