"""Where a version of a project names each of its items."""

from functools import cached_property

from model.merging.places import loose_address_of
from model.schema.base import Path
from model.schema.edits import start_of_number_path
from model.schema.paths import get, path_text
from model.schema.project import Project
from model.schema.references import Reference, references
from model.schema.specs import parts, specs_of


class Uses:
    """Finding them reads the whole project, so that is done once, and only if they are asked for."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def _by_item(self) -> dict[tuple[Path, str], list[Reference]]:
        found: dict[tuple[Path, str], list[Reference]] = {}
        for use in references(self.project):
            found.setdefault((use.pool, use.name), []).append(use)
        return found

    @cached_property
    def _number_paths(self) -> list[Path]:
        return [
            (*path, name)
            for path, part in parts(self.project)
            for name, spec in specs_of(type(part)).items()
            if spec.hint.editor == "number_path"
        ]

    def of(self, pool: Path, name: str) -> list[Reference]:
        return self._by_item.get((pool, name), [])

    def addresses(self, pool: Path, name: str) -> list[Path]:
        return [loose_address_of(self.project, use.path) for use in self.of(pool, name)]

    def paths(self, pool: Path, name: str) -> list[Path]:
        """With those of the sweeps that vary a number inside the item."""
        inside = f"{path_text(self.project, pool)}.{name}."
        varied = [path for path in self._number_paths if start_of_number_path(get(self.project, path), inside)]
        return [*(use.path for use in self.of(pool, name)), *varied]
