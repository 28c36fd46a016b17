"""The bundled example projects."""

from pathlib import Path

from model.errors import MindbenchError, suggestion
from model.formats.project_file import SUFFIX, load
from model.schema.project import Project

EXAMPLES = ("first-steps", "heist", "village", "zombies", "recon", "warehouse")
"""From the gentlest on."""
EXAMPLE_PREFIX = "example:"


def example_path(name: str) -> Path:
    if name not in EXAMPLES:
        raise MindbenchError(
            f"There is no example '{name}'.{suggestion(name, EXAMPLES) or ' There are: ' + ', '.join(EXAMPLES) + '.'}"
        )
    return Path(__file__).with_name(name + SUFFIX)


def open_project(source: str) -> tuple[Project, Path | None]:
    """A project by path or as example:NAME, and where saving it should write. An example has no such place."""
    if source.startswith(EXAMPLE_PREFIX):
        return load(example_path(source.removeprefix(EXAMPLE_PREFIX))), None
    return load(Path(source)), Path(source)
