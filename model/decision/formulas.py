"""A project's formulas, bound to their places and compiled, and effects evaluated down to plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from model.arrays import NONE, Array, as_index, broadcast
from model.formula import tree as t
from model.formula.compile import ExpressionCompiler
from model.formula.frame import Compiled, Frame, Subjects
from model.formula.text import TEXT
from model.formula.tree import Node
from model.schema.base import Model, Path, Value
from model.schema.effects import Chat, Effect, GroupByPlace, Moment
from model.schema.language import check_field, check_input_on_places, is_on_places, vocabulary_of
from model.schema.paths import get, path_text
from model.schema.project import Project
from model.schema.specs import specs_of
from model.schema.steps import Say
from model.world.codebook import Codebook
from model.world.versions import ByRun

PartT = TypeVar("PartT", bound=Model)


def bound_node(project: Project, path: Path, field: str, used_at: Path, arguments: Mapping[str, Value]) -> Node | None:
    """The typed tree of one formula field with every parameter filled in, or None if the field is empty or unused.

    An input is used at a consideration; any other formula is used where it stands.
    """
    holder = get(project, path)
    spec = specs_of(type(holder))[field]
    vocabulary = vocabulary_of(project)
    checked = check_field(vocabulary, path, holder, spec) if spec.applies_to(holder) else None
    if path[0] == "inputs" and is_on_places(vocabulary, used_at):
        checked = check_input_on_places(vocabulary, holder)
    if checked is None:
        return None
    constants = {
        name: value if isinstance(value, str | None) else float(value)
        for name, value in arguments.items()
        if not isinstance(value, tuple)
    }
    constants[t.THIS_FORMULA] = f"{path_text(project, used_at)}.{field}"
    if used_at[0] == "behaviors":
        constants[t.THIS_BEHAVIOR] = get(project, used_at[:2]).id
    if used_at[0] == "handlers":
        constants |= {parameter.id: parameter.value for parameter in get(project, used_at[:2]).parameters}
    return checked.node.bound(constants)


def luck_node(project: Project, effect: Path) -> Node:
    """The roll that an effect's chance must beat. Those of `random()` are counted from 1, so this is none of them."""
    purpose = Node("constant", TEXT, value=f"{path_text(project, effect)}.chance")
    return Node("random", t.NUMBER, (purpose,), 0.0)


@dataclass(frozen=True)
class Formula:
    """A typed tree, and the function that computes it for all the contexts of a frame at once."""

    node: Node
    run: Compiled

    def over(self, frame: Frame) -> Array:
        """A value for every context of a frame."""
        return broadcast(self.run(frame), frame.shape)

    def holds(self, frame: Frame) -> Array:
        return np.asarray(self.run(frame) == 1)


@dataclass(frozen=True)
class Text:
    """Something to say that has blanks. The node's operands are its pieces, and each blank has a formula, in order."""

    node: Node
    blanks: tuple[Formula, ...]

    def values(self, frame: Frame) -> Array:
        """For every context of a frame, and along a last axis for every blank."""
        values = np.empty((*frame.shape, len(self.blanks)), complex)
        for place, blank in enumerate(self.blanks):
            values[..., place] = blank.over(frame)
        return values


@dataclass(frozen=True)
class Prepared(Generic[PartT]):
    """A part of the project with its formulas ready to run. Empty ones are left out."""

    part: PartT
    by_run: ByRun[PartT]
    """The part with each run's own numbers. The formulas serve all runs."""
    formulas: Mapping[str, Formula]
    text: Text | None = None
    """None unless it says something that is not plain."""
    luck: Formula | None = None
    """None unless it is an effect that has a chance."""


def _plain_numbers(part: Model) -> list[float]:
    return [value for value in vars(part).values() if isinstance(value, float | int)]


class FormulaCompiler:
    """Compiles the formulas of any part of a project, given its path."""

    def __init__(self, codebook: Codebook) -> None:
        self.project = codebook.project
        self.expressions = ExpressionCompiler(codebook.code, codebook.versions.of_runs)
        self.versions = codebook.versions

    def node(self, path: Path, field: str, used_at: Path) -> Node | None:
        """As `bound_node` gives it, for all the versions of the project at once."""

        def bound(project: Project) -> Node | None:
            arguments = get(project, used_at).arguments if path != used_at else {}
            return bound_node(project, path, field, used_at, arguments)

        def sources(project: Project) -> tuple[object, ...]:
            parameters = get(project, used_at[:2]).parameters if used_at[0] == "handlers" else ()
            return (
                getattr(get(project, path), field),
                vars(get(project, used_at)).get("arguments"),
                parameters,
                project.constants,
            )

        first = bound(self.project)
        if first is None or len(self.versions.each(sources).values) == 1:
            return first
        return t.merged([bound(project) or first for project in self.versions.projects])

    def by_run(self, path: Path) -> ByRun[Any]:
        """A part, told apart by the numbers that it has outside its formulas."""
        return self.versions.each(lambda project: get(project, path), _plain_numbers)

    def formula(self, node: Node) -> Formula:
        return Formula(node, self.expressions.compile(node))

    def prepare(self, path: Path, part: PartT) -> Prepared[PartT]:
        names = [name for name, spec in specs_of(type(part)).items() if spec.hint.formula]
        nodes = {name: self.node(path, name, path) for name in names}
        formulas = {name: self.formula(node) for name, node in nodes.items() if node}
        text = self._text(path) if isinstance(part, Say | Chat) else None
        luck = self.formula(luck_node(self.project, path)) if "chance" in formulas else None
        return Prepared(part, self.by_run(path), formulas, text, luck)

    def _text(self, path: Path) -> Text | None:
        node = self.node(path, "text", path)
        if node is None:
            return None
        return Text(node, tuple(self.formula(piece) for piece in node.args if piece.type != TEXT))

    def effects(self, holder: Path) -> tuple[Prepared[Effect], ...]:
        return tuple(
            self.prepare((*holder, "effects", place), effect)
            for place, effect in enumerate(get(self.project, holder).effects)
        )


def due_at(effects: tuple[Prepared[Effect], ...], *moments: Moment) -> list[Prepared[Effect]]:
    return [effect for effect in effects if effect.part.when in moments]


@dataclass(frozen=True)
class EffectApplication:
    """An effect with its recipients found and its operands computed: an entry in each array for each application."""

    effect: Effect
    behavior: int
    actors: Array
    recipients: Array
    operands: Mapping[str, Array]
    skipped: Array | None = None
    """The actors of the applications that were left out for an unknown operand, if any were."""
    text: Text | None = None
    """If there is one, the operand 'text' has a row for each application, with the values for its blanks."""
    misses: "EffectApplication | None" = None
    """For an effect that has a chance, the applications that lost their roll. The chance is their one operand."""

    def only(self, kept: Array) -> "EffectApplication":
        operands = {name: values[kept] for name, values in self.operands.items()}
        return EffectApplication(
            self.effect, self.behavior, self.actors[kept], self.recipients[kept], operands, text=self.text
        )


def evaluate(prepared: Prepared[Effect], frame: Frame, behavior: int) -> EffectApplication:
    """The frame holds one context for each actor. An application with an unknown operand is left out."""
    effect = prepared.part
    formulas = prepared.formulas
    agents = frame.agents
    recipients: Subjects
    if effect.recipients == "one":
        recipients = frame.view.locate(agents, as_index(formulas["who"].over(frame))).widened()
    elif effect.recipients == "factions":
        factions = frame.view.factions(agents)
        own = frame.view.read("faction", frame.variables["self"])
        others = frame.view.diplomacy.in_play[factions] & (factions != own[..., None])
        recipients = frame.view.locate(agents[..., None], np.where(others, factions, NONE))
    else:
        recipients = frame.view.known(agents)
    each = frame.ranging_over("recipient", recipients)
    applies = broadcast(recipients.index != NONE, each.shape)
    # An agent that sorts those around it into groups is in one too.
    if effect.recipients != "one" and not isinstance(effect, GroupByPlace):
        applies = applies & (recipients.index != each.agents)
    if "condition" in formulas:
        applies = applies & formulas["condition"].holds(each)
    wanted = applies
    operands = {name: formula.over(each) for name, formula in formulas.items() if name not in ("who", "condition")}
    for name, values in operands.items():
        # A point property may be set to nowhere.
        if not (name == "value" and formulas[name].node.type == t.POINT):
            applies = applies & ~np.isnan(values)
    is_skipped = wanted & ~applies
    if prepared.text:
        operands["text"] = prepared.text.values(each)
    actors, chosen = (broadcast(index, each.shape) for index in (each.agents, recipients.index))
    misses = None
    if prepared.luck:
        chances = operands.pop("chance")
        is_miss = applies & (prepared.luck.over(each) >= chances)
        misses = EffectApplication(effect, behavior, actors[is_miss], chosen[is_miss], {"chance": chances[is_miss]})
        applies = applies & ~is_miss
    operands = {name: values[applies] for name, values in operands.items()}
    return EffectApplication(
        effect=effect,
        behavior=behavior,
        actors=actors[applies],
        recipients=chosen[applies],
        operands=operands,
        skipped=actors[is_skipped] if is_skipped.any() else None,
        text=prepared.text,
        misses=misses,
    )
