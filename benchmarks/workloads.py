"""The projects that are measured."""

import gzip
import math
import random
import tempfile
from pathlib import Path
from typing import Any

from model.formats.curvature.importer import import_curvature
from model.schema.paths import put
from model.schema.project import Project
from projects import open_project

_CROWDS = Path(__file__).parents[1] / "tests" / "data" / "curvature"


def heist() -> Project:
    """With no outcomes, so that it can be played far past its duration."""
    return put(open_project("example:heist")[0], ("scenarios", 0, "outcomes"), [])


def crowd(count: int) -> Project:
    """As imported from Curvature: omniscient agents, with 8 behaviors of 4 considerations."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "crowd.xml")
        path.write_bytes(gzip.decompress((_CROWDS / f"crowd_{count}.xml.gz").read_bytes()))
        return import_curvature(path)[0]


def crowd_with_bars(count: int) -> Project:
    """Nothing lowers the crowd's numbers, so they have bars only when asked."""
    data = crowd(count).model_dump(mode="json")
    for item in data["properties"]:
        if item["id"] in ("health", "energy"):
            item["bar"] = "always"
    return Project.model_validate(data)


def _with_sight(reach: float) -> dict[str, Any]:
    data = crowd(200).model_dump(mode="json")
    for archetype in data["archetypes"]:
        archetype |= {"omniscient": False, "sight": {"range": reach}}
    return data


def watchful_crowd() -> Project:
    """The 200 agents, each with a memory and with all the others in view."""
    return Project.model_validate(_with_sight(1000))


def short_sighted_crowd(count: int) -> Project:
    """One agent to 100 square metres, so that each sees about seven."""
    data = _with_sight(15)
    chance = random.Random(1)
    side = 10 * math.sqrt(count)
    originals = data["scenarios"][0]["entities"]
    data["scenarios"][0]["entities"] = [
        originals[place % len(originals)]
        | {"id": f"agent_{place}", "name": "", "position": [chance.uniform(0, side), chance.uniform(0, side)]}
        for place in range(count)
    ]
    return Project.model_validate(data)


def many_behaviors(count: int) -> Project:
    """The crowd's behaviors over and over, for ten of its agents."""
    data = crowd(200).model_dump(mode="json")
    originals = data["behaviors"]
    data["behaviors"] = [
        originals[place % len(originals)] | {"id": f"behavior_{place}", "name": f"Behavior {place}"}
        for place in range(count)
    ]
    for place, each in enumerate(data["behavior_sets"]):
        each["behaviors"] = [behavior["id"] for behavior in data["behaviors"][place :: len(data["behavior_sets"])]]
    del data["scenarios"][0]["entities"][10:]
    return Project.model_validate(data)


def one_large_set(count: int) -> Project:
    """The same, with every behavior in the first set, which is the only one that the agents have."""
    data = many_behaviors(count).model_dump(mode="json")
    first = data["behavior_sets"][0]
    first["behaviors"] = [behavior["id"] for behavior in data["behaviors"]]
    for archetype in data["archetypes"]:
        archetype["sets"] = [first["id"]]
    return Project.model_validate(data)
