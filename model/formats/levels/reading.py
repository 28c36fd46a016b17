"""Reading a level of any kind."""

import os
from pathlib import Path

from model.formats.files import FileError
from model.formats.levels.documents import read_document
from model.formats.levels.ldtk import read_ldtk
from model.formats.levels.level import Level
from model.formats.levels.named_files import require_ordinary, spelt_as_on_disk
from model.formats.levels.pictures import PICTURE_SUFFIXES, read_picture
from model.formats.levels.tiled import read_tiled
from model.formats.levels.tiled_shapes import as_json


def read_level(file: Path, name: str = "", key: str = "") -> Level:
    """Of a file with several levels, the one with a key, or else with a name, or else the first."""
    require_ordinary(file)
    file = Path(os.path.realpath(file.parent), file.name)
    if file.suffix.lower() in PICTURE_SUFFIXES:
        return _only(read_picture(file), name)
    data = as_json(read_document(file), file)
    if "defs" in data:
        return read_ldtk(data, file, name, key)
    if "layerInstances" in data:
        return _from_its_project(file, str(data.get("identifier", "")))
    kind = data.get("type", "map" if "layers" in data else None)
    if kind == "map":
        return _only(read_tiled(data, file), name)
    if kind in ("tileset", "template"):
        raise FileError(file, f"This is a Tiled {kind}, not a map. Import the map that uses it.")
    if kind == "world":
        raise FileError(file, "This is a Tiled world. Import its maps, each as a scenario.")
    if "format" in data:
        raise FileError(file, "This looks like a Mindbench project, not a level. Open it instead.")
    raise FileError(file, "This is not a Tiled map or an LDtk project.")


def _only(level: Level, name: str) -> Level:
    if name and name.casefold() != level.title.casefold():
        raise FileError(level.file, f"There is no level '{name}'. Only an LDtk project holds several.")
    return level


def _from_its_project(file: Path, name: str) -> Level:
    """LDtk keeps separate levels in a folder that is named after their project."""
    project = spelt_as_on_disk(file.parent.parent / f"{file.parent.name}.ldtk")
    if not os.path.lexists(project):
        raise FileError(file, f"This is one level of an LDtk project, and {project} is missing. Import the project.")
    require_ordinary(project)
    data = as_json(read_document(project), project)
    return read_ldtk(data, project, name, "")
