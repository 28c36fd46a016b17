"""Writing a config, and a runtime's source beside it."""

from collections.abc import Collection
from pathlib import Path

from model.formats import json_text
from model.formats.config import build_config
from model.formats.files import FileError, check_writable, write_text
from model.formats.project_file import refuse_to_replace_a_project
from model.schema.project import Project

RUNTIMES = {"python": "mindbench_runtime", "csharp": "MindbenchRuntime"}
"""The folder that each language's source is written to."""
RUNTIME_SOURCES = Path(__file__).parents[2] / "runtimes"


def runtime_files(language: str) -> list[Path]:
    folder = RUNTIME_SOURCES / language / RUNTIMES[language]
    return sorted(file for file in folder.iterdir() if file.suffix in (".py", ".cs"))


def export(
    project: Project, path: Path, archetypes: Collection[str] | None = None, runtime: str | None = None
) -> Path | None:
    """Returns the runtime's folder. The config is written last, so a failure leaves the old one."""
    text = json_text.dump(build_config(project, archetypes))
    refuse_to_replace_a_project(path)
    folder = path.parent / RUNTIMES[runtime] if runtime else None
    if runtime and folder:
        check_writable(path)
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise FileError(folder, f"The runtime's folder cannot be made: {error.strerror}.") from None
        sources = {folder / file.name: file.read_text(encoding="utf-8") for file in runtime_files(runtime)}
        for destination in sources:
            check_writable(destination)
        for destination, source in sources.items():
            write_text(destination, source)
    write_text(path, text)
    return folder
