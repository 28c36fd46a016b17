"""The C# runtime as a package in Unity's layout."""

import uuid
from collections.abc import Iterable
from pathlib import Path

PACKAGE = "com.mindbench.runtime"
_GUID_SPACE = uuid.UUID("6f1d0c52-83b7-4a59-9e0e-5b2f7c41d8a3")


def layout(template: Path, runtime_files: Iterable[Path]) -> dict[Path, Path]:
    """The file that goes to each place in the package."""
    own = sorted(file for file in template.rglob("*") if file.suffix in (".cs", ".json", ".asmdef"))
    places = {file.relative_to(template): file for file in own}
    return places | {Path("Runtime", "Core", file.name): file for file in runtime_files}


def meta_files(places: Iterable[Path]) -> dict[Path, str]:
    """The text of a .meta file for each file and folder that Unity imports.

    A scene names a component by the GUID in its script's .meta file, so every export gives a place the same one.
    """
    imported = [place for place in places if place.parts[0] != "Samples~"]
    folders = {folder for place in imported for folder in place.parents[:-1]}
    texts = {}
    for place in sorted({*imported, *folders}):
        text = f"fileFormatVersion: 2\nguid: {uuid.uuid5(_GUID_SPACE, place.as_posix()).hex}\n"
        if place in folders:
            text += "folderAsset: yes\n"
        texts[place.with_name(f"{place.name}.meta")] = text
    return texts
