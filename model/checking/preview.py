"""An archetype's scores for inputs that are set by hand, with no world at all."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from model.arrays import NONE, Array, broadcast
from model.decision.choice import Contender, choose
from model.decision.curves import normalize, respond
from model.decision.ordering import behaviors_of
from model.decision.utility import factors_for, utility
from model.formula import tree as t
from model.schema.archetypes import Archetype, Selection
from model.schema.behaviors import Behavior, Input, InputKey
from model.schema.language import check_field, vocabulary_of
from model.schema.project import Project
from model.schema.reuse.variants import behaviors_for
from model.schema.specs import specs_of

_SHARES_TRIED = (0.25, 0.5, 0.75, 1.0, 0.0)


@dataclass(frozen=True)
class PreviewInput:
    """An input that the preview has a slider or a tick box for."""

    key: InputKey
    label: str
    unit: str
    low: float
    high: float
    is_yes_or_no: bool

    @property
    def start(self) -> float:
        return 1.0 if self.is_yes_or_no else self.low + (self.high - self.low) * 0.25


def is_yes_or_no(project: Project, read: Input) -> bool:
    checked = check_field(vocabulary_of(project), ("inputs",), read, specs_of(Input)["formula"])
    return checked is not None and checked.node.type == t.BOOLEAN


def reading_label(read: Input, key: InputKey) -> str:
    """An input's name, followed by the arguments that it is read with."""
    return " ".join([read.label(), *(str(value).replace("_", " ") for _name, value in key[1])])


def competitors(project: Project, archetype: Archetype, cycle: str = "update") -> list[Behavior]:
    """The solos and goals among which it picks one, in tie-breaking order and with its own numbers."""
    by_id = {behavior.id: behavior for behavior in behaviors_for(project, archetype.id)}
    listed = [by_id[name] for name in behaviors_of(project, archetype) if name in by_id]
    children = set[str]()
    pending = list(listed)
    while pending:
        found = [name for name in pending.pop().children() if name in by_id and name not in children]
        children.update(found)
        pending += (by_id[name] for name in found)
    return [
        each
        for each in listed
        if each.mode != "tandem" and each.cycle == cycle and each.id not in children and each.has_targets
    ]


def preview_inputs(project: Project, behaviors: list[Behavior]) -> list[PreviewInput]:
    """Each spans every range that it is read over."""
    inputs = {item.id: item for item in project.inputs}
    range_ends: dict[InputKey, list[float]] = {}
    for behavior in behaviors:
        for each in behavior.considerations:
            if each.input in inputs:
                range_ends.setdefault(each.reads, []).extend((each.low, each.high))
    yes_or_no = {name for name in {key[0] for key in range_ends} if is_yes_or_no(project, inputs[name])}
    found = []
    for key, ends in range_ends.items():
        read = inputs[key[0]]
        is_flag = read.id in yes_or_no
        low, high = (0.0, 1.0) if is_flag else (min(ends), max(ends))
        found.append(PreviewInput(key, reading_label(read, key), read.unit, low, high, is_flag))
    return found


@np.errstate(all="ignore")
def starting_values(inputs: list[PreviewInput], own: Behavior | None) -> dict[InputKey, float]:
    """Each input's usual start, unless that zeroes the behavior that is being edited and another value would not."""
    values = {read.key: read.start for read in inputs}
    if own is None:
        return values
    for read in inputs:
        readers = [each for each in own.considerations if each.reads == read.key]
        tried = [read.start]
        if read.is_yes_or_no:
            tried.append(0.0)
        else:
            tried += [each.low + share * (each.high - each.low) for each in readers for share in _SHARES_TRIED]
        passes = np.ones(len(tried), bool)
        for each in readers:
            passes &= respond(each.curve, normalize(each, np.array(tried))) > 0
        values[read.key] = tried[int(passes.argmax())]
    return values


@np.errstate(all="ignore")
def score_for(project: Project, behavior: Behavior, values: Mapping[InputKey, Array | float]) -> Array:
    """Values may be arrays that broadcast to two dimensions. An input that has none counts as 0."""
    raws = (np.asarray(values.get(each.reads, 0.0), float) for each in behavior.considerations)
    return utility(behavior.weight, factors_for(behavior, raws, project.combine))


class Rescorer:
    """Scores many behaviors, but after an edit only those that changed."""

    def __init__(self) -> None:
        self._setting: object = None
        self._known: dict[str, tuple[Behavior, Array]] = {}

    def scores(
        self, project: Project, behaviors: list[Behavior], values: Mapping[InputKey, Array | float]
    ) -> list[Array]:
        setting = (project.combine, {key: np.asarray(value).tolist() for key, value in values.items()})
        known = self._known if setting == self._setting else {}
        self._setting = setting
        self._known = {}
        found = []
        for behavior in behaviors:
            is_unchanged = behavior.id in known and known[behavior.id][0] is behavior
            found.append(known[behavior.id][1] if is_unchanged else score_for(project, behavior, values))
            self._known[behavior.id] = (behavior, found[-1])
        return found


def winners(behaviors: list[Behavior], scores: list[Array], policy: Selection, left_out: Collection[str] = ()) -> Array:
    """For each cell of the scores, the position of the behavior that wins there, or none."""
    shape = np.broadcast_shapes((1, 1), *(score.shape for score in scores))
    contenders = [
        Contender(broadcast(score, shape).reshape(-1, 1), each.rank, np.array(each.enabled and each.id not in left_out))
        for each, score in zip(behaviors, scores, strict=True)
    ]
    if not contenders:
        return np.full(shape, NONE)
    return choose(contenders, policy).contender.reshape(shape)
