"""Summaries of the parts of a project, in words that a designer reads without knowing formulas."""

import copy

from model.errors import MindbenchError
from model.formula.rows import IS_FALSE, Group, Row, to_rows
from model.formula.syntax import FormulaError, parse
from model.schema.base import Model, Path
from model.schema.effects import BaseEffect, plain_number
from model.schema.numbers import resolve
from model.schema.paths import exists, path_text, place_text
from model.schema.project import Project
from model.schema.references import choices_in, pool_of_field
from model.schema.specs import specs_of
from model.wording.phrases import all_phrases
from model.wording.prose import OPERATOR_WORDS, Prose

_PHRASED = ("properties", "types", "factions", "requests", "host_functions", "keys")


def _mid_sentence(label: str) -> str:
    return label if label.startswith("I ") else label[0].lower() + label[1:]


class PlainWords:
    """Parts of a project described with phrases and names in place of formulas and ids, where there are any."""

    def __init__(self, project: Project) -> None:
        self._project = project
        phrases = (phrase for phrase in all_phrases(project) if "point(" not in phrase.formula)
        self._labels = {phrase.formula: _mid_sentence(phrase.label) for phrase in phrases}
        self._labels |= {"self": "self", "target": "the target"}
        self._properties = {item.id: item.label().lower() for item in project.properties}
        self._flags = {item.id for item in project.properties if item.kind == "boolean"}
        # "My caught" will do as a line of a menu, but a sentence says "I am caught".
        for flag in self._flags:
            self._labels.pop(f"self.{flag}", None)
        self._types = {kind.id: kind.label() for kind in project.all_types()}
        self._factions = {faction.id: faction.label() for faction in project.factions}
        self._numbers: dict[str, Path] = {}

    def following(self, project: Project) -> "PlainWords":
        """For an edited project. The phrases are made again only if they may have changed."""
        if any(getattr(project, name) != getattr(self._project, name) for name in _PHRASED):
            return PlainWords(project)
        twin = copy.copy(self)
        twin._project = project
        return twin

    def formula(self, text: str) -> str:
        try:
            return self._labels.get(text) or self._rows(to_rows(text), is_outermost=True)
        except FormulaError:
            return text

    def _prose(self, text: str) -> str:
        return Prose(text, self._labels, self._properties, self._types, self._factions, self._flags).of(parse(text))

    def _rows(self, member: Row | Group, is_outermost: bool = False) -> str:
        if isinstance(member, Group):
            joined = (" and " if member.mode == "all" else " or ").join(map(self._rows, member.members))
            if member.mode == "not":
                return f"not ({joined})"
            return joined if is_outermost else f"({joined})"
        field, value = (text and self._prose(text) for text in (member.field, member.value))
        if member.operator in OPERATOR_WORDS:
            return f"{field} {OPERATOR_WORDS[member.operator]} {value}"
        return f"not ({field})" if member.operator == IS_FALSE else field

    def number(self, text: str) -> str:
        """The place that a path such as behaviors.chase.weight leads to, or the path if it leads to no number."""
        project = self._project
        path = self._numbers.get(text)
        # Resolving reads the whole project, which is too slow for every step of a drag.
        if path is None or not exists(project, path) or path_text(project, path) != text:
            try:
                path = resolve(project, text)
            except MindbenchError:
                return text
            self._numbers[text] = path
        return place_text(project, path)

    def part(self, part: Model, path: Path) -> str:
        worded: dict[str, object] = {}
        for name, spec in specs_of(type(part)).items():
            value = getattr(part, name)
            if spec.hint.formula:
                # A label says who the recipient is, where that is all there is to the place.
                worded[name] = value if (name, value) == ("place", "recipient") else self.formula(value)
            elif spec.hint.editor == "number_path":
                worded[name] = self.number(value)
            elif spec.hint.refers_to and value and spec.shape != "map":
                names = choices_in(self._project, pool_of_field(spec.hint.refers_to, path))
                worded[name] = (
                    names.get(value, value) if isinstance(value, str) else [names.get(each, each) for each in value]
                )
        label = part.model_copy(update=worded).label()
        if isinstance(part, BaseEffect) and part.chance.strip():
            return f"With a chance of {self.chance(part.chance)}, {_mid_sentence(label)}"
        return label

    def chance(self, formula: str) -> str:
        share = plain_number(formula)
        return self.formula(formula) if share is None else f"{share * 100:g}%"
