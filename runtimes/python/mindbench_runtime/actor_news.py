"""What the game has yet to be told."""

from collections import deque
from collections.abc import Callable
from typing import Any

from .state import State, Subject


class News:
    """It waits for a moment when no effect is half done, so that a hook may add, remove and discard as it likes."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._waiting = deque[tuple[Subject, Callable[..., object], tuple[Any, ...]]]()

    def add(self, subject: Subject, hook: Callable[..., object] | None, *arguments: Any) -> None:
        if hook:
            self._waiting.append((subject, hook, arguments))

    def tell(self) -> None:
        """Nothing more is told of a subject that has been discarded."""
        while self._waiting:
            subject, hook, arguments = self._waiting.popleft()
            if self._state.by_id.get(subject.id) is subject:
                hook(*arguments)
