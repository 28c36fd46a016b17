"""Which of a project's own properties and types mean what a recipe's do, whatever the designer calls them."""

from collections.abc import Iterator
from dataclasses import dataclass

from model.formula import tree as t
from model.formula.check import check
from model.formula.tree import Scope
from model.schema.base import Item
from model.schema.edits import slug
from model.schema.effects import Destroy
from model.schema.language import vocabulary_of
from model.schema.project import Project, find
from model.schema.properties import BUILT_IN_FIELDS, BaseProperty, EnumerationProperty, NumberProperty

_SYNONYMS = (
    ("health", "hp", "hitpoints", "healthpoints", "life", "lifepoints", "vitality", "hits", "hull"),
    ("ammo", "ammunition", "bullets", "rounds", "shots", "magazine", "clip", "arrows", "shells"),
    ("hunger", "appetite"),
    ("energy", "stamina"),
    ("load", "cargo", "carrying", "carried"),
    ("medkit", "medikit", "medpack", "healthpack", "healthkit", "firstaid", "firstaidkit"),
    ("food", "meal", "snack"),
    ("base", "depot", "headquarters", "hq", "townhall", "storehouse"),
    ("resource", "mine", "deposit"),
    ("item", "loot", "pickup", "treasure"),
)
_QUALIFIERS = ("current", "cur", "my", "unit", "agent", "player", "npc", "left", "remaining", "count", "level")
"""Words that leave a name's meaning as it is. "Max" and "regen" are not among them."""


def properties_read(project: Project, formula: str) -> list[str]:
    """Those that the condition of a rule, or the formula of an input, names."""
    mentions = check(formula, vocabulary_of(project), Scope(t.ANYTHING, in_behavior=True)).mentions
    names = (mention.name for mention in mentions if mention.kind == "field")
    return [name for name in dict.fromkeys(names) if name not in BUILT_IN_FIELDS]


def _spellings(item: Item) -> set[str]:
    """Its id and its name, without case, spaces or qualifiers."""
    names = (slug(text, "").split("_") for text in (item.id, item.name))
    return {"".join(word for word in words if word not in _QUALIFIERS) for words in names} - {""}


def candidates(project: Project, collection: str, foreign: Item) -> list[Item]:
    """Those that could stand for an item of a recipe."""
    if not isinstance(foreign, BaseProperty):
        return list(getattr(project, collection))
    options = set(foreign.options) if isinstance(foreign, EnumerationProperty) else set()
    return [
        own
        for own in project.properties
        if (own.kind, own.owner) == (foreign.kind, foreign.owner) and options <= set(getattr(own, "options", ()))
    ]


def vital_properties(project: Project) -> list[str]:
    """Those that a rule reads in order to destroy its entity."""
    return [
        name
        for kind in project.types
        for rule in kind.rules
        if any(isinstance(effect, Destroy) for effect in rule.effects)
        for name in properties_read(project, rule.condition)
    ]


def _read_by_the_same_input(project: Project, fragment: Project, foreign: Item) -> Iterator[str]:
    """An input that an earlier recipe left shows what the designer chose then, even after a change of name."""
    for read in fragment.inputs:
        own = find(project.inputs, read.id)
        if own and properties_read(fragment, read.formula) == [foreign.id]:
            yield from properties_read(project, own.formula)


def stand_in(project: Project, fragment: Project, collection: str, foreign: Item) -> Item | None:
    """The likeliest of the candidates: by its name, by a synonym, or by what the project does with it."""
    offered = candidates(project, collection, foreign)
    spellings = _spellings(foreign)
    synonyms = {word for words in _SYNONYMS if spellings.intersection(words) for word in words}
    ids = [foreign.id]
    for wanted in (spellings, synonyms):
        ids += [own.id for own in offered if _spellings(own) & wanted]
    if collection == "properties":
        ids += _read_by_the_same_input(project, fragment, foreign)
        if "health" in synonyms:
            # One who starves dies of a number too, but of one that drifts down.
            steady = {own.id for own in offered if isinstance(own, NumberProperty) and own.drift >= 0}
            ids += [name for name in vital_properties(project) if name in steady and _is_lowered(project, name)]
        if getattr(foreign, "kind", "") == "route":
            ids += [own.id for own in offered]
    return next((own for name in ids if (own := find(offered, name))), None)


def _is_lowered(project: Project, name: str) -> bool:
    """Whether its entities die when it is low, and not when it is high."""
    conditions = (rule.condition.replace(" ", "") for kind in project.types for rule in kind.rules)
    return any(f".{name}<" in text or f".{name}==0" in text for text in conditions)


@dataclass(frozen=True)
class Scale:
    """From the range of a recipe's number property to that of the project's own."""

    factor: float = 1.0
    offset: float = 0.0

    def level(self, value: float) -> float:
        return _rounded(value * self.factor + self.offset)

    def amount(self, value: float) -> float:
        return _rounded(value * abs(self.factor))


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")


def scale_between(foreign: NumberProperty, own: NumberProperty, usual_start: float) -> Scale:
    """What starts full in the recipe is full at what the agents start with: 10 HP are 10, even if 100 would fit.

    A need that drifts the other way, such as a falling Fullness for a rising Hunger, is turned round.
    """
    top = own.maximum
    if foreign.default == foreign.maximum and usual_start > own.minimum:
        top = usual_start
    if foreign.maximum <= foreign.minimum or top <= own.minimum:
        return Scale()
    factor = (top - own.minimum) / (foreign.maximum - foreign.minimum)
    if foreign.drift * own.drift < 0:
        return Scale(-factor, top + foreign.minimum * factor)
    return Scale(factor, own.minimum - foreign.minimum * factor)
