"""What each behavior demands of its target, and which agents have it, as far as can be told without a run."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from model.decision.curves import normalize, respond
from model.formula import tree as t
from model.formula.tree import Node
from model.schema.base import Model, Path
from model.schema.behaviors import Behavior, Consideration
from model.schema.factions import Faction
from model.schema.language import check_field, vocabulary_of
from model.schema.project import Project
from model.schema.scenarios import Placement
from model.schema.specs import parts, specs_of

TARGET = Node("variable", t.ENTITY, value="target")
_MY_FACTION = Node("field", t.FACTION, (Node("variable", t.ENTITY, value="self"),), "faction")
_IS_ENEMY = Node("is_enemy", t.BOOLEAN, (_MY_FACTION, Node("field", t.FACTION, (TARGET,), "faction")))
_TARGETS_TYPE = Node("field", t.TYPE, (TARGET,), "type")
_IN_VIEW = Node("in_view", t.BOOLEAN, (TARGET,))


@dataclass(frozen=True)
class Demands:
    """What must hold of a target, by a behavior's locks and its yes-or-no considerations."""

    types: frozenset[str]
    enemy: bool
    in_view: bool
    asks_more: bool
    """Whether it tells targets apart by something else that they are, so that one which fits may still be refused."""


@lru_cache(maxsize=4096)
@np.errstate(all="ignore")
def _must_be_so(item: Consideration) -> bool:
    no, yes = respond(item.curve, normalize(item, np.array([0.0, 1.0])))
    return bool(no == 0 < yes)


def _conjuncts(node: Node) -> list[Node]:
    return [each for arg in node.args for each in _conjuncts(arg)] if node.op == "and" else [node]


def _type_demanded(node: Node) -> str | None:
    is_test = node.op in ("is_a", "equal") and node.args[0] == _TARGETS_TYPE and node.args[1].op == "constant"
    return str(node.args[1].value) if is_test and node.args[1].value else None


def _reads_the_target(node: Node) -> bool:
    """Anything of it but where it is."""
    return any(
        TARGET in each.args and each.value not in ("position", "seen", "missing") and each.op != "in_view"
        for each in node.walk()
    )


def _asks_for_my_enemies(node: Node) -> bool:
    if node.op == "equal" and any(arg.op == "constant" and arg.value == "enemy" for arg in node.args):
        return any(arg.op == "stance" and arg.args[0] == _MY_FACTION for arg in node.args)
    return node.op == "is_enemy" and node.args[0] == _MY_FACTION


class Cast:
    """One project's agents, behaviors and demands, each worked out once. Behaviors go by their positions."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.archetypes = {item.id: item for item in project.archetypes}
        self.factions: dict[str | None, Faction] = {item.id: item for item in project.factions}
        self._vocabulary = vocabulary_of(project)
        self._inputs = {item.id: place for place, item in enumerate(project.inputs)}
        self._demands: dict[int, Demands] = {}

    @cached_property
    def parts(self) -> list[tuple[Path, Model]]:
        return list(parts(self.project))

    @cached_property
    def _kinds(self) -> set[type[Model]]:
        return {type(part) for _path, part in self.parts}

    def has(self, *kinds: type[Model]) -> bool:
        """Whether there is a part of one of these kinds anywhere."""
        return any(issubclass(kind, kinds) for kind in self._kinds)

    @cached_property
    def repertoires(self) -> dict[str | None, list[int]]:
        """For each archetype, the enabled behaviors in its sets."""
        behaviors = {item.id: place for place, item in enumerate(self.project.behaviors) if item.enabled}
        sets = {item.id: item.behaviors for item in self.project.behavior_sets}
        return {
            archetype.id: [
                behaviors[name] for group in archetype.sets for name in sets.get(group, ()) if name in behaviors
            ]
            for archetype in self.project.archetypes
        }

    def formula(self, path: Path, holder: Model, name: str) -> Node | None:
        """None for one that is empty or has errors."""
        checked = check_field(self._vocabulary, path, holder, specs_of(type(holder))[name])
        return checked.node if checked and not checked.errors else None

    def reading(self, item: Consideration) -> Node | None:
        place = self._inputs.get(item.input)
        node = None if place is None else self.formula(("inputs", place), self.project.inputs[place], "formula")
        return node and node.bound({name: value for name, value in item.arguments.items() if isinstance(value, str)})

    def demands(self, index: int) -> Demands:
        if index not in self._demands:
            terms = [term for gate in self._gates(index) for term in _conjuncts(gate)]
            others = [term for term in terms if term != _IS_ENEMY and not _type_demanded(term)]
            self._demands[index] = Demands(
                types=frozenset(name for term in terms if (name := _type_demanded(term))),
                enemy=_IS_ENEMY in terms,
                in_view=_IN_VIEW in terms,
                asks_more=any(map(_reads_the_target, others)),
            )
        return self._demands[index]

    def _gates(self, index: int) -> Iterator[Node]:
        behavior = self.project.behaviors[index]
        for place, lock in enumerate(behavior.locks):
            if node := self.formula(("behaviors", index, "locks", place), lock, "condition"):
                yield node
        for item in behavior.considerations:
            node = self.reading(item)
            if node and node.type == t.BOOLEAN:
                # One that is no rule in itself still tells targets apart.
                yield node if _must_be_so(item) else Node("if", t.BOOLEAN, (node,))

    @cached_property
    def enemy_seekers(self) -> set[int]:
        """The behaviors that ask who the agent's enemies are."""
        nodes = [
            (int(path[1]), self.reading(part) if isinstance(part, Consideration) else self.formula(path, part, name))
            for path, part in self.parts
            if path[:1] == ("behaviors",)
            for name, spec in specs_of(type(part)).items()
            if spec.hint.formula or spec.hint.refers_to == "inputs"
        ]
        return {index for index, node in nodes if node and any(map(_asks_for_my_enemies, node.walk()))}

    def is_enemy(self, holder: str | None, other: str | None) -> bool:
        """As a run begins."""
        faction = self.factions.get(holder)
        if faction is None or other is None:
            return False
        return faction.stances.get(other, "ally" if other == holder else faction.default_stance) == "enemy"

    def could_suit(self, demands: Demands, faction: str | None, target: Placement) -> bool:
        is_of_type = demands.types <= {kind.id for kind in self.project.lineage(target.type)}
        return is_of_type and (not demands.enemy or self.is_enemy(faction, target.faction))


def aims_at_others(behavior: Behavior) -> bool:
    return behavior.targets_others and behavior.places is None


def aims_at_self(behavior: Behavior) -> bool:
    return behavior.targets_self and behavior.places is None
