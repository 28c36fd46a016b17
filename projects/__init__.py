"""The bundled example projects."""

from pathlib import Path

from model.errors import MindbenchError, suggestion
from model.formats.project_file import SUFFIX, load
from model.schema.project import Project, find
from model.schema.transplant import transplant

EXAMPLES = ("first-steps", "squad", "heist", "village", "zombies", "recon", "warehouse", "last-stand")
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
