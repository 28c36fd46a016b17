"""Loading host functions from a Python file. This runs the file, so only a user's explicit choice may lead here."""

import sys
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from model.formats.files import FileError, decode, read_bytes

_MODULE = "mindbench_plugin"


def load_plugin(path: Path) -> dict[str, Callable[..., Any]]:
    source, module = decode(read_bytes(path), path), types.ModuleType(_MODULE)
    module.__file__ = str(path)
    # Dataclasses look their module up by name.
    sys.modules[_MODULE] = module
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except SyntaxError as error:
        raise FileError(path, f"This is not valid Python: {error.msg}.", error.lineno, error.offset) from None
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        raise FileError(
            path, f"The plugin stopped with {type(error).__name__}: {error}", lines[-1] if lines else None
        ) from None
    return {name: value for name, value in vars(module).items() if callable(value)}
