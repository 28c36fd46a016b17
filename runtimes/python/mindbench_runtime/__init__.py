"""Runs the minds of a config that Mindbench exported. It needs Python 3.11 and nothing else."""

from .config import Config, load
from .effects import Effect
from .moves import Refusal
from .reading import ConfigError
from .runtime import Runtime
from .scoring import Context
from .state import Event, Game

__all__ = ["Config", "ConfigError", "Context", "Effect", "Event", "Game", "Refusal", "Runtime", "load"]
