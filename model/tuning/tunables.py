"""The numbers that Teach may change, each at its home, with all the places that it reaches."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from model.checking.gates import gate_of
from model.checking.preview import is_yes_or_no
from model.errors import MindbenchError, suggestion
from model.schema import edits
from model.schema.base import Path
from model.schema.behaviors import Behavior, Consideration
from model.schema.curves import PointsCurve, StepCurve
from model.schema.numbers import behaviors_run_by
from model.schema.paths import get, path_text
from model.schema.project import Project, find
from model.schema.protection import is_protected
from model.schema.reuse.sources import field_of_use, source_of
from model.schema.reuse.values import set_values
from model.schema.reuse.variants import behaviors_for, lineage, positions_of


class Use(NamedTuple):
    """One number of one behavior, as one archetype has it."""

    archetype: str
    behavior: str
    path: Path
    """Through the archetype."""

    @property
    def consideration(self) -> int | None:
        """Its position, or None for the weight."""
        return None if self.path[4] == "weight" else int(self.path[5])

    @property
    def key(self) -> Path:
        """Within the consideration, such as ("curve", "slope"); or ("weight",)."""
        return self.path[4:] if self.consideration is None else self.path[6:]


@dataclass(frozen=True, eq=False)
class Tunable:
    path: Path
    """Its home: a behavior, a shared consideration, a constant, or an archetype that overrides it."""
    value: float
    scale: float
    """A move of this size counts as 1: the width of a range, or else 1. It is 0 where moves count as ratios."""
    uses: tuple[Use, ...]
    is_protected: bool


Changes = Mapping[Tunable, float]


def with_changes(project: Project, changes: Changes) -> Project:
    return set_values(project, {each.path: value for each, value in changes.items()}, tied="untie")


def _keys_of(project: Project, consideration: Consideration) -> list[Path]:
    """A gate stays a gate: only a limit on a number may move."""
    read = find(project.inputs, consideration.input)
    gate = gate_of(project, consideration)
    if read is None or consideration.low == consideration.high or (gate and gate.is_yes_or_no):
        return []
    curve = consideration.curve
    has_two_values = is_yes_or_no(project, read)
    if isinstance(curve, StepCurve):
        limit = [] if has_two_values else ["threshold"]
        heights = [] if gate else ["below", "above"]
        return [("curve", name) for name in (*limit, *heights)]
    keys: list[Path] = [] if has_two_values else [("low",), ("high",)]
    if isinstance(curve, PointsCurve):
        return keys + [("curve", "points", place, axis) for place in range(len(curve.points)) for axis in (1, 0)]
    names = ("slope", "y_shift") if has_two_values else ("slope", "exponent", "x_shift", "y_shift")
    return keys + [("curve", name) for name in names if name in vars(curve)]


def _numbers_of(project: Project, behavior: Behavior) -> Iterator[Path]:
    yield ("weight",)
    for place, each in enumerate(behavior.considerations):
        yield from (("considerations", place, *key) for key in _keys_of(project, each))


def _uses(project: Project) -> Iterator[Use]:
    for index, archetype in enumerate(project.archetypes):
        behaviors = behaviors_for(project, archetype.id)
        for place in behaviors_run_by(project, index):
            start: Path = ("archetypes", index, "behaviors", place)
            for rest in _numbers_of(project, behaviors[place]):
                yield Use(archetype.id, behaviors[place].id, (*start, *rest))


def _home_of(project: Project, path: Path) -> Path:
    source = source_of(project, path)
    if source.constant:
        return ("constants", positions_of(project.constants)[source.constant], "value")
    return field_of_use(project, source.home)


def _reaches_further(project: Project, home: Path, uses: Sequence[Use]) -> bool:
    """A constant that a formula reads, or that a speed or a gate is tied to, would change more than scores."""
    if home[0] != "constants":
        return False
    tied = {field_of_use(project, source_of(project, use.path).home) for use in uses}
    return any(field_of_use(project, each.path) not in tied for each in edits.usages(project, home[:2]))


def _scale_of(project: Project, use: Use) -> float:
    if use.key in (("low",), ("high",)):
        consideration = get(project, use.path[:6])
        return float(abs(consideration.high - consideration.low))
    is_ratio = use.key[-1] in ("weight", "exponent") and get(project, use.path) != 0
    return 0.0 if is_ratio else 1.0


class _Scope:
    """What the search is confined to: paths of ids, each of a number or of a part with numbers in it."""

    def __init__(self, project: Project, only: Sequence[str]) -> None:
        self._project = project
        self._only = only
        self.seen: dict[str, None] = {}

    def has(self, path: Path) -> bool:
        if not self._only:
            return True
        text = path_text(self._project, path)
        self.seen[text] = None
        return any(f"{text}.".startswith(f"{each}.") for each in self._only)

    def allows(self, home: Path, uses: Sequence[Use]) -> bool:
        """A number that is shared with behaviors outside is left alone, unless it is named itself."""
        within = [self.has(use.path[2:]) for use in uses]
        is_named = any(path_text(self._project, use.path[2:]) in self._only for use in uses if self._only)
        return self.has(home) or all(within) or is_named

    def override_for(self, use: Use) -> Path | None:
        """Where only an archetype is named, what it inherits becomes its own."""
        project = self._project
        for place in lineage(project, int(use.path[1])):
            path = ("archetypes", place, *use.path[2:])
            if self.has(path) and source_of(project, path).home == source_of(project, use.path).home:
                return path
        return None

    def require_all_found(self) -> None:
        for wanted in self._only:
            if not any(f"{text}.".startswith(f"{wanted}.") for text in self.seen):
                alike = {".".join(text.split(".")[: wanted.count(".") + 1]) for text in self.seen}
                hint = suggestion(wanted, sorted(alike))
                raise MindbenchError(f"'{wanted}' has no weight, range or curve that Teach can change.{hint}")


def tunables_of(project: Project, only: Sequence[str] = ()) -> list[Tunable]:
    """Of a resolved project, protected ones included."""
    by_home: dict[Path, list[Use]] = {}
    for use in _uses(project):
        by_home.setdefault(_home_of(project, use.path), []).append(use)
    scope = _Scope(project, only)
    chosen: dict[Path, list[Use]] = {}
    for home, uses in by_home.items():
        overrides = [scope.override_for(use) for use in uses] if only else []
        if scope.allows(home, uses):
            if not _reaches_further(project, home, uses):
                chosen[home] = uses
            continue
        for use, override in zip(uses, overrides, strict=True):
            if override:
                chosen.setdefault(override, []).append(use)
    scope.require_all_found()
    return [
        Tunable(
            path=home,
            value=float(get(project, home)),
            scale=_scale_of(project, uses[0]),
            uses=tuple(uses),
            is_protected=is_protected(project, home),
        )
        for home, uses in chosen.items()
    ]
