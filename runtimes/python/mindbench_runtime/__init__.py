"""Runs the minds of a config that Mindbench exported. It needs Python 3.11 and nothing else."""

from .config import Config, load
from .game import Context, Decision, Effect, Event, Game
from .moves import Refusal
from .places import point_of
from .reading import ConfigError
from .runtime import Runtime
from .save_text import SaveError

__all__ = [
    "Config",
    "ConfigError",
    "Context",
    "Decision",
    "Effect",
    "Event",
    "Game",
    "Refusal",
    "Runtime",
    "SaveError",
    "load",
    "point_of",
]
