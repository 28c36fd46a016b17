"""A project file names a level from its own folder. An open project holds the full path.

So a project can be saved anywhere, or not yet at all, and undoing past a Save as cannot bring back a stale path.
Nothing here looks at the level's file.
"""

import os
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from model.schema.paths import put
from model.schema.project import Project


def with_full_paths(project: Project, file: Path) -> Project:
    """For a project that was just read from a file."""

    def full(written: str) -> str:
        if PureWindowsPath(written).anchor:
            return written
        return Path(os.path.normpath(_folder_of(file) / PureWindowsPath(written).as_posix())).as_posix()

    return _with_paths(project, full)


def with_paths_from(project: Project, file: Path) -> Project:
    """For writing to a file. A level on another drive keeps its full path."""

    def relative(level: str) -> str:
        if not Path(level).is_absolute() or Path(level).anchor.lower() != _folder_of(file).anchor.lower():
            return level
        return Path(os.path.relpath(level, _folder_of(file))).as_posix()

    return _with_paths(project, relative)


def _folder_of(file: Path) -> Path:
    return Path(os.path.realpath(file)).parent


def _with_paths(project: Project, rewritten: Callable[[str], str]) -> Project:
    for place, scenario in enumerate(project.scenarios):
        if scenario.level:
            project = put(project, ("scenarios", place, "level", "file"), rewritten(scenario.level.file))
    return project
