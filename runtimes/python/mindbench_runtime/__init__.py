"""Runs the minds of a config that Mindbench exported. It needs Python 3.11 and nothing else."""

from .actor import Actor
from .config import Config, load
from .game import Context, Decision, Effect, Event, Game
from .hooks import Hooks, Line, Move, Spawn, Walk
from .moves import Refusal
from .places import point_of
from .reading import ConfigError
from .runtime import Runtime
from .save_text import SaveError

__all__ = [
    "Actor",
    "Config",
    "ConfigError",
    "Context",
    "Decision",
    "Effect",
    "Event",
    "Game",
    "Hooks",
    "Line",
    "Move",
    "Refusal",
    "Runtime",
    "SaveError",
    "Spawn",
    "Walk",
    "load",
    "point_of",
]
