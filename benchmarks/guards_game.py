"""The game of Guards.cs in Python, for five seconds after one to warm up: guards_game.py CONFIG GUARDS."""

import math
import sys
import time

from mindbench_runtime import Config, Runtime, load

_RATE = 60
_FRAMES_TO_A_THOUGHT = 12
_SQUAD = 5
_SIGHT_RANGE = 9


def _swing(frame: int) -> float:
    return abs(frame % (20 * _RATE) / (10 * _RATE) - 1)


class _Game:
    def __init__(self, config: Config, count: int) -> None:
        self.runtime = Runtime(config, tick_length=1 / _RATE)
        self.guards = [f"guard_{at}" for at in range(count)]
        self.thieves = [f"thief_{at}" for at in range(count // _SQUAD)]
        self.doing: dict[str, tuple[str | None, str | None, int]] = {}
        self.starts = 0
        for at, guard in enumerate(self.guards):
            self.runtime.add(guard, "guard", "guard", faction="guards", think_offset=at % _FRAMES_TO_A_THOUGHT)
        for thief in self.thieves:
            self.runtime.add(thief, "thief", faction="thieves")

    def play(self, frame: int) -> None:
        runtime = self.runtime
        thieves_at = [(4 + 20 * _swing(frame + 37 * at), at * 100) for at in range(len(self.thieves))]
        guards_at = [(at % _SQUAD + _swing(frame), at // _SQUAD * 100) for at in range(len(self.guards))]
        for entity, position in zip(self.thieves + self.guards, thieves_at + guards_at, strict=True):
            runtime.set(entity, position=position)
        for at in range(frame % _FRAMES_TO_A_THOUGHT, len(self.guards), _FRAMES_TO_A_THOUGHT):
            self._look(at, sees_thief=math.dist(guards_at[at], thieves_at[at // _SQUAD]) < _SIGHT_RANGE)
        for event in runtime.think():
            if event.kind == "started":
                self.doing[event.agent] = event.name, event.target, frame + 3 * _RATE
                self.starts += 1
        for guard, (behavior, target, done_at) in self.doing.items():
            if done_at == frame and behavior == "check_last_sighting":
                runtime.miss(guard, str(target))
            if done_at == frame and behavior in ("check_last_sighting", "search"):
                runtime.end(guard, behavior)
        runtime.next_tick()

    def _look(self, at: int, sees_thief: bool) -> None:
        squad = at // _SQUAD
        seen = [other for other in self.guards[squad * _SQUAD : (squad + 1) * _SQUAD] if other != self.guards[at]]
        if sees_thief:
            seen.append(self.thieves[squad])
        for subject in seen:
            self.runtime.observe(self.guards[at], subject, holds_for=0.2)


def main(config: str, count: str) -> None:
    game = _Game(load(config), int(count))
    for frame in range(_RATE):
        game.play(frame)
    game.starts = 0
    frames = []
    for frame in range(_RATE, 6 * _RATE):
        began = time.perf_counter()
        game.play(frame)
        frames.append((time.perf_counter() - began) * 1000)
    print(*frames)
    print(game.starts)


if __name__ == "__main__":
    main(*sys.argv[1:])
