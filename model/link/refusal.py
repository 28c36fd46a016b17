"""Why the workbench will not go on with a game."""

from typing import Literal

from model.errors import MindbenchError


class Refusal(MindbenchError):
    """The game is sent the same sentence that the user is shown."""

    def __init__(self, cause: Literal["version", "token", "damaged", "full"], message: str) -> None:
        super().__init__(message)
        self.cause = cause
