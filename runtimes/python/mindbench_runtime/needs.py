"""Checking that a game supplies what a config needs."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from .game import Game
from .parts import BaseConfig
from .reading import ConfigError

_QUERY_ARGUMENTS = {"explored": 2, "line_of_sight": 4, "path_length": 4, "candidate_places": 5}
"""Counting the agent and `truly`. The other queries take those and one point."""


def _takes(function: Any, arguments: int) -> bool:
    if not callable(function):
        return False
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        # Some functions that are written in C do not say.
        return True
    try:
        signature.bind(*[None] * arguments)
    except TypeError:
        return False
    return True


def answers(game: Game, query: str) -> bool:
    """A method that only shares a query's name does not count."""
    return _takes(getattr(game, query, None), _QUERY_ARGUMENTS.get(query, 3))


def check_needs(config: BaseConfig, game: Game, hosts: Mapping[str, Callable[..., Any]]) -> None:
    lacking = [f"the host function '{name}'" for name in config.names.of["host"] if not callable(hosts.get(name))]
    for query in config.queries:
        # Given `can_stand`, the runtime lays places out itself.
        if answers(game, query) or (query == "candidate_places" and answers(game, "can_stand")):
            continue
        hint = f" (it must take {_QUERY_ARGUMENTS.get(query, 3)} arguments)" if hasattr(game, query) else ""
        lacking.append(f"the query '{query}'{hint}")
    if lacking:
        raise ConfigError(f"The game does not supply {', '.join(lacking)}.")
