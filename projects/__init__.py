"""The bundled example projects."""

from pathlib import Path

from model.errors import MindbenchError, suggestion
from model.formats.files import FileError, holds, is_there, make_folder_for, read_bytes, read_text, writing
from model.formats.project_file import SUFFIX, load
from model.schema.project import Project, find
from model.schema.transplant import transplant

EXAMPLES = ("first-steps", "squad", "heist", "village", "zombies", "recon", "warehouse", "farmyard", "last-stand")
"""From the gentlest on."""
EXAMPLE_PREFIX = "example:"
TEMPLATES = {
    "Plan with both handlers": ("emergency_plans", "last_stand"),
    "Defensive handler": ("handlers", "defensive"),
    "Aggressive handler": ("handlers", "aggressive"),
}
"""Items of the last-stand example that any project can start from, by collection and id."""
_ANSWER_TO_A_CALL = "help_an_ally"
"""No handler names this behavior, since it is the allies' own. Without it they would promise troops and send none."""


def example_path(name: str) -> Path:
    if name not in EXAMPLES:
        advice = suggestion(name, EXAMPLES) or f" There are: {', '.join(EXAMPLES)}."
        raise MindbenchError(f"There is no example '{name}'.{advice}")
    return Path(__file__).with_name(name + SUFFIX)


def copy_examples(folder: Path) -> None:
    """With the levels that they name. If a different file is in the way of any, nothing is copied."""
    home = Path(__file__).parent
    sources = [*map(example_path, EXAMPLES), *sorted((home / "levels").iterdir())]
    destinations = {folder / source.relative_to(home): source for source in sources}
    for destination, source in destinations.items():
        if is_there(destination) and not _is_a_copy(destination, source):
            message = "A different file is already there, so nothing was copied. Move it, or pick another folder."
            raise FileError(destination, message)
    for destination, source in destinations.items():
        if not is_there(destination):
            make_folder_for(destination)
            with writing(destination) as file:
                file.write(read_bytes(source))


def _is_a_copy(file: Path, source: Path) -> bool:
    if source.suffix == ".png":
        return file.is_file() and read_bytes(file) == read_bytes(source)
    return holds(file, read_text(source))


def open_project(source: str) -> tuple[Project, Path | None]:
    """A project by path or as example:NAME, and where saving it should write. An example has no such place."""
    if source.startswith(EXAMPLE_PREFIX):
        return load(example_path(source.removeprefix(EXAMPLE_PREFIX))), None
    return load(Path(source)), Path(source)


def add_template(project: Project, title: str) -> Project:
    """Adds a template at the end of its collection, with everything that it needs."""
    source = load(example_path("last-stand"))
    wanted = [TEMPLATES[title]]
    if find(project.behaviors, _ANSWER_TO_A_CALL) is None:
        wanted.append(("behaviors", _ANSWER_TO_A_CALL))
    paths = [(name, [item.id for item in source.items(name)].index(item_id)) for name, item_id in wanted]
    return transplant(project, source, paths)
