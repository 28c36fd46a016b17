"""How fast runs are being done, and how long the rest will take."""

from collections import deque

_SECONDS_REMEMBERED = 20


class Pace:
    """By the last while, since the first runs are slower: workers have to start, and the first batches are small."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._marks: deque[tuple[float, float]] = deque()

    def note(self, seconds: float, done: float) -> None:
        """`done` counts what has been done of unfinished runs too."""
        if done:
            self._marks.append((seconds, done))
        while len(self._marks) > 2 and self._marks[0][0] < seconds - _SECONDS_REMEMBERED:
            self._marks.popleft()

    def text(self, may_stop_early: bool = False) -> str:
        """Such as '12 a second, about 40 s left'. It is empty until there is something to go by."""
        if not self._marks:
            return ""
        then, done_then = self._marks[0]
        now, done = self._marks[-1]
        if now - then < 0.5 or done <= done_then:
            return ""
        rate = (done - done_then) / (now - then)
        left = max(1.0, (self._total - done) / rate)
        time = f"{left:.0f} s" if left < 100 else f"{left / 60:.0f} min"
        speed = f"{rate:.0f}" if rate >= 10 else f"{rate:.2g}"
        return f"{speed} a second, {'up to' if may_stop_early else 'about'} {time} left"
