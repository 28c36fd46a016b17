"""Writing a config, and beside it a runtime's source and typed names."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from model.formats import json_text, unity_package
from model.formats.config import build_config
from model.formats.files import check_writable, holds, is_there, keep_backup, make_folder_for, read_bytes, write_text
from model.formats.project_file import refuse_to_replace_a_project
from model.formats.typed_names import csharp, python
from model.formats.typed_names.catalog import NOTICE, catalog_of
from model.schema.project import Project

RUNTIMES = {"python": "mindbench_runtime", "csharp": "MindbenchRuntime", "unity": unity_package.PACKAGE}
"""The folder that each runtime's source is written to."""
RUNTIME_SOURCES = Path(__file__).parents[2] / "runtimes"
_NAME_WRITERS = {"python": (python.file_name, python.source), "csharp": (csharp.file_name, csharp.source)}


@dataclass(frozen=True)
class Exported:
    runtime_folder: Path | None
    backups: tuple[Path, ...]
    """Of runtime files that differed from ours, whether someone edited them or an earlier release wrote them."""
    names_file: Path | None = None


def runtime_files(language: str) -> list[Path]:
    folder = RUNTIME_SOURCES / language / RUNTIMES[language]
    return sorted(file for file in folder.iterdir() if file.suffix in (".py", ".cs"))


def names_file(language: str, config: Path) -> Path:
    """Where the typed names for a config go."""
    file_name, _ = _NAME_WRITERS[language]
    return config.parent / file_name(_stem(config))


def _stem(config: Path) -> str:
    return config.name.removesuffix(".json").removesuffix(".config")


def export(
    project: Project,
    path: Path,
    archetypes: Collection[str] | None = None,
    runtime: str | None = None,
    names: str | None = None,
) -> Exported:
    """Every file is checked before any is written. The config is written last, so a failure leaves the old one."""
    config = build_config(project, archetypes)
    text = json_text.dump(config)
    refuse_to_replace_a_project(path)
    make_folder_for(path)
    # Perforce keeps files read-only until they are checked out, which an unchanged one need not be.
    is_left_alone = holds(path, text) and not os.access(path, os.W_OK)
    if not is_left_alone:
        check_writable(path)
    sources = {}
    folder = None
    if runtime:
        folder = path.parent / RUNTIMES[runtime]
        sources = _runtime_sources(runtime, folder)
    names_path = None
    if names:
        names_path = names_file(names, path)
        _, source_of = _NAME_WRITERS[names]
        sources[names_path] = source_of(catalog_of(project, config), _stem(path))
    backups = _write_sources(sources)
    if not is_left_alone:
        write_text(path, text)
    return Exported(folder, backups, names_path)


def _runtime_sources(runtime: str, folder: Path) -> dict[Path, str]:
    """The text of each file that goes into a runtime's folder."""
    if runtime != "unity":
        return {folder / file.name: file.read_text(encoding="utf-8") for file in runtime_files(runtime)}
    layout = unity_package.layout(RUNTIME_SOURCES / runtime / RUNTIMES[runtime], runtime_files("csharp"))
    sources = {folder / place: file.read_text(encoding="utf-8") for place, file in layout.items()}
    for place, text in unity_package.meta_files(layout).items():
        # Unity adds its own settings to one that is there.
        if not is_there(folder / place):
            sources[folder / place] = text
    return sources


def _write_sources(sources: Mapping[Path, str]) -> tuple[Path, ...]:
    """Returns the backups that it kept."""
    changed = {destination: source for destination, source in sources.items() if not holds(destination, source)}
    for destination in changed:
        make_folder_for(destination)
        check_writable(destination)
    backups = tuple(keep_backup(file) for file in changed if is_there(file) and not _holds_typed_names(file))
    for destination, source in changed.items():
        write_text(destination, source)
    return backups


def _holds_typed_names(file: Path) -> bool:
    """They change with the project, and say that they will be replaced."""
    return NOTICE.encode() in read_bytes(file).partition(b"\n")[0]


def backups_text(backups: Collection[Path]) -> str:
    names = ", ".join(backup.name for backup in backups)
    return f"Runtime files that differed from this Mindbench's were replaced, and are kept beside them as {names}."
