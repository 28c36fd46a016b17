"""What the workbench has asked for over one connection. Only the latest is kept, so a flood takes no room."""

import json
from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

from .config import Config
from .reading import ConfigError
from .stream_values import line_of
from .stream_writer import Watched

_MOST_STEPS = 1000
_LONGEST_TEXT = 1000


class Junk(Exception):
    """What came is not the workbench's side of the stream."""


class Refused(Exception):
    """The workbench will not have this game."""


class Offer(NamedTuple):
    """A config from the workbench, or why it cannot be read."""

    version: str
    config: Config | None
    fault: str = ""


class Orders:
    """The link's thread fills it in, and the game's reads it. Each change is one step, so they need no lock."""

    def __init__(self) -> None:
        self.watched: Watched = frozenset()
        self.is_paused = False
        self.steps = deque[None](maxlen=_MOST_STEPS)
        self.offers = deque[Offer](maxlen=1)

    def take_step(self) -> None:
        with suppress(IndexError):
            self.steps.pop()

    def follow(self, line: bytes) -> None:
        """Raises Junk or Refused."""
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            raise Junk("a line that is not JSON") from None
        match _member(message, "kind", str):
            case "watch" if message.get("agents") == "all":
                self.watched = None
            case "watch":
                agents = _member(message, "agents", list)
                self.watched = frozenset(each for each in agents if isinstance(each, str))
            case "pause":
                is_paused = _member(message, "paused", bool)
                self.steps.clear()
                self.is_paused = is_paused
            case "step":
                self.is_paused = True
                self.steps.append(None)
            case "config":
                version = _member(message, "config_version", str)[:_LONGEST_TEXT]
                self.offers.append(_offer(version, message.get("config")))
            case "refused":
                raise Refused(_member(message, "message", str)[:_LONGEST_TEXT])


def _member(message: Any, name: str, kind: type) -> Any:
    if not isinstance(message, dict) or not isinstance(message.get(name), kind):
        raise Junk(f"a line with no proper '{name}'")
    return message[name]


def _offer(version: str, data: Any) -> Offer:
    try:
        config = Config(data)
        # It must be fit to send back.
        line_of(data)
    except ConfigError as error:
        return Offer(version, None, str(error))
    except Exception as error:
        return Offer(version, None, f"The config is damaged ({error!r}).")
    return Offer(version, config)
