"""The values in force for an archetype's behavior that are not simply the behavior's own, and where they come from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from model.schema.base import Path
from model.schema.constants import Constant
from model.schema.paths import get, place_text
from model.schema.project import Project, find
from model.schema.reuse.resolving import uses_reuse
from model.schema.reuse.sources import Source, source_of, source_text
from model.schema.reuse.values import unit_at
from model.schema.reuse.variants import BEHAVIOR_SETTINGS, lineage, positions_of
from model.schema.specs import specs_of

_MOST_NAMED = 4


@dataclass(frozen=True)
class Origin:
    """One value in force."""

    path: Path
    consideration: str | None
    """The id of the one that it belongs to, if any."""
    title: str
    """What it is, with its value, as in "Cooldown 2 s"."""
    text: str
    """Where it comes from, as in "Veteran's own"."""
    source: Source

    def __str__(self) -> str:
        return f"{self.title}: {self.text}"


def quoted_list(labels: Sequence[str]) -> str:
    names = [f"“{label}”" for label in labels]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def constant_text(constant: Constant) -> str:
    return f"{constant.value:g} {constant.unit}".strip()


def override_text(project: Project, path: Path) -> str:
    """What an archetype overrides at a path, in brief: "Shoot › Weight 1.4"."""
    words = place_text(project, path).split(" › ")[1:]
    value = get(project, path)
    amount = f" {value:g} {unit_at(project, path)}".rstrip() if type(value) in (int, float) else ""
    return " › ".join(word for word, _repeats in groupby(words)) + amount


def origins(project: Project, archetype_id: str | None, behavior_id: str) -> list[Origin]:
    place = positions_of(project.behaviors).get(behavior_id)
    index = positions_of(project.archetypes).get(archetype_id or "")
    has_overrides = index is not None and any(project.archetypes[each].overrides for each in lineage(project, index))
    if place is None or not (has_overrides or uses_reuse(project)):
        return []
    start: Path = ("behaviors", place) if index is None else ("archetypes", index, "behaviors", place)
    found = []
    for path, consideration, title in _values(project, start):
        source = source_of(project, path)
        if source.constant or source.archetype or (source.shared and path[-1] == "curve"):
            text = source_text(project, path)
            found.append(Origin(path, consideration, title, text, source))
    return found


def _values(project: Project, start: Path) -> Iterator[tuple[Path, str | None, str]]:
    behavior = get(project, start)
    titles = (f"Weight {behavior.weight:g}", f"Rank {behavior.rank}", f"Cooldown {behavior.cooldown.duration:g} s")
    yield from (((*start, *rest), None, title) for rest, title in zip(BEHAVIOR_SETTINGS, titles, strict=True))
    for place, item in enumerate(behavior.considerations):
        path = (*start, "considerations", place)
        read = find(project.inputs, item.input)
        unit = f" {read.unit}".rstrip() if read else ""
        yield (*path, "low"), item.id, f"From {item.low:g}{unit}"
        yield (*path, "high"), item.id, f"To {item.high:g}{unit}"
        yield (*path, "curve"), item.id, "Curve"
        for name, spec in specs_of(type(item.curve)).items():
            if spec.shape == "number" and source_of(project, (*path, "curve", name)).constant:
                yield (*path, "curve", name), item.id, f"{spec.title} {getattr(item.curve, name):g}"


def origin_sentences(project: Project, archetype_id: str | None, behavior_id: str) -> list[str]:
    """Each names its consideration, so that it can stand alone."""
    behavior = find(project.behaviors, behavior_id)
    sentences = []
    for each in origins(project, archetype_id, behavior_id):
        consideration = find(behavior.considerations, each.consideration) if behavior else None
        whose = f"“{consideration.label()}” › " if consideration else ""
        sentences.append(f"{whose}{each}.")
    return sentences
