"""What a game has set as true, as of one tick."""

from dataclasses import dataclass, field, replace

from model.recordings.lines import MAX_SUBJECTS, BadLine, ConfigOutline, Mind, TickLine, Told
from model.schema.base import FAR

_IDLE = Mind()


@dataclass
class Subject:
    """An entity, a faction or the world."""

    name: str
    is_entity: bool = False
    archetype: str | None = None
    values: dict[str, Told] = field(default_factory=dict)
    mind: Mind = _IDLE

    def number(self, name: str, otherwise: float) -> float:
        value = self.values.get(name)
        return value if isinstance(value, float) and abs(value) <= FAR else otherwise

    def word(self, name: str) -> str | None:
        value = self.values.get(name)
        return value if isinstance(value, str) else None

    @property
    def position(self) -> complex | None:
        value = self.values.get("position")
        return complex(*value) if isinstance(value, tuple) and max(map(abs, value)) <= FAR else None


class Scene:
    def __init__(self) -> None:
        self.subjects: dict[str, Subject] = {}

    def take_in(self, line: TickLine) -> dict[str, Subject]:
        """Returns the entities that exist no more."""
        former = self.subjects
        gone = {name: former.pop(name) for name in line.removed if name in former}
        if line.full:
            self.subjects = {}
        for name, archetype in line.added:
            self.subjects[name] = Subject(name, is_entity=True, archetype=archetype)
        for name, shown in line.names.items():
            self._subject(name).name = shown
        for name, values in line.set.items():
            self._subject(name).values.update(values)
        for name, mind in line.minds.items():
            self._subject(name).mind = mind
        if len(self.subjects) > MAX_SUBJECTS:
            raise BadLine(f"There are more than {MAX_SUBJECTS:,} entities here, the most allowed.")
        if line.full:
            gone |= {name: each for name, each in former.items() if each.is_entity and name not in self.subjects}
        return gone

    def copy(self) -> "Scene":
        copy = Scene()
        copy.subjects = {name: replace(each, values=each.values.copy()) for name, each in self.subjects.items()}
        return copy

    def _subject(self, name: str) -> Subject:
        if name not in self.subjects:
            if not name.startswith(("world:", "faction:")):
                raise BadLine(f"This line is damaged: it tells of '{name:.60}', which has not been added.")
            self.subjects[name] = Subject(name)
        return self.subjects[name]

    @property
    def entities(self) -> dict[str, Subject]:
        return {name: each for name, each in self.subjects.items() if each.is_entity}

    @property
    def agents(self) -> dict[str, Subject]:
        return {name: each for name, each in self.subjects.items() if each.archetype}


class Lineage:
    """Which of a config's behaviors run which, and in which cycle."""

    def __init__(self, outline: ConfigOutline) -> None:
        self._fixed = {each.id for each in outline.behaviors if each.cycle == "fixed"}
        self._children = {each.id: each.children for each in outline.behaviors if each.layers}

    def goal_of(self, behavior: str, mind: Mind) -> str | None:
        return next((goal for goal in mind.running if behavior in self._children.get(goal, ())), None)

    def main_doing(self, mind: Mind) -> tuple[str | None, str | None]:
        """A behavior and its target. A reflex counts for as long as it runs."""
        solos = [each for each in mind.running if self.goal_of(each, mind) is None]
        main = max(solos, key=self._fixed.__contains__, default=None)
        return main, mind.running.get(main or "")
