"""A formula read out in words, for summaries. It is for reading only, and cannot be parsed back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from model.formula.queries import Query, read_query
from model.formula.syntax import Syntax, parse
from model.wording.query_words import query_words

OPERATOR_WORDS = {"<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least", "==": "is", "!=": "is not"}
_SIGNS = {**OPERATOR_WORDS, "*": "×", "/": "÷", "-": "−"}
_FORMS = {
    "both": "{} and {}",
    "either": "{} or {}",
    "negation": "not {}",
    "brackets": "({})",
    "conditional": "if {} then {}, else {}",
}
_CALLS = {
    ("point", 2): "({}, {})",
    ("min", 2): "(the lesser of {} and {})",
    ("max", 2): "(the greater of {} and {})",
    ("distance", 1): "the distance to {}",
    ("distance", 2): "the distance from {} to {}",
    ("path_length", 1): "the length of the way to {}",
    ("path_length", 2): "the length of the way from {} to {}",
    ("is_known", 1): "{} is known",
    ("since_ran", 1): "the time since {} ran",
    ("is_a", 2): "{} is of type {}",
    ("is_ally", 1): "{} is an ally",
    ("is_enemy", 1): "{} is an enemy",
    ("in_play", 1): "{} is in play",
    ("is_wiped_out", 1): "the side {} is wiped out",
    ("in_view", 1): "{} is in view",
    ("line_of_sight", 1): "there is a line of sight to {}",
    ("line_of_sight", 2): "there is a line of sight from {} to {}",
    ("age", 1): "the time since {} was seen",
    ("confidence", 1): "my confidence in {}",
    ("terrain_at", 1): "the terrain at {}",
    ("could_move", 2): "I could move {} to {}",
    ("acting_on", 1): "I am already acting on {}",
    ("contents", 1): "things in {}",
    ("cost", 2): "what {} costs of {}",
}
_AGGREGATES = {
    "count": "the number of {among}",
    "centroid": "the middle of {among}",
    "best": "the one with the most {value} among {among}",
    "sum": "the total of {value} over {among}",
    "mean": "the mean of {value} over {among}",
    "min": "the least of {value} over {among}",
    "max": "the most of {value} over {among}",
    "any": "{value}, for any of {among}",
    "all": "{value}, for all of {among}",
}
_NAMES = {
    "known": "known things",
    "known_and_self": "known things and myself",
    "faction": "my faction",
    "recipient": "the recipient",
    "spot": "the spot",
}
_STATES = ("missing", "stationed", "closed", "gone")
_OWNERS = {"self": "my", "it": "its"}


@dataclass(frozen=True)
class Prose:
    """Reads out one formula, with the project's labels in place of its ids."""

    text: str
    phrases: Mapping[str, str]
    """Words for whole formulas, which stand in wherever one is a piece of this one."""
    properties: Mapping[str, str]
    types: Mapping[str, str]
    factions: Mapping[str, str] = field(default_factory=dict)
    flags: Collection[str] = ()
    """The ids of the yes-or-no properties."""
    member: str = ""
    """The variable of the aggregate that is being read."""

    def of(self, piece: Syntax) -> str:
        source = self.text[piece.start : piece.end]
        parts = piece.parts
        if piece.kind == "name" and piece.word == self.member:
            return "it"
        if source in self.phrases:
            return self.phrases[source]
        if not self.member and (query := read_query(piece, self.text)):
            return self._query(query)
        match piece.kind:
            case "name":
                return _NAMES.get(piece.word, piece.word.replace("_", " "))
            case "text":
                named = self.types.get(piece.word) or self.factions.get(piece.word)
                return named or f"“{piece.word.replace('_', ' ')}”"
            case "field" if state := self._state_of_member(piece, is_so=True):
                return state
            case "negation" if state := self._state_of_member(parts[0], is_so=False):
                return state
            case "field" if parts[0].word == "self" and parts[1].word in self.flags:
                return self._my_state(parts[1].word)
            case "field":
                owner = self.of(parts[0])
                name = parts[1].word
                whose = _OWNERS.get(owner, f"{owner}'s")
                return f"{whose} {self.properties.get(name, name.replace('_', ' '))}"
            case "binary":
                return f"{self.of(parts[0])} {_SIGNS.get(parts[1].word, parts[1].word)} {self.of(parts[2])}"
            case "minus" if parts[1].kind != "number":
                return f"minus {self.of(parts[1])}"
            case "call":
                name = parts[0].word
                arguments = [self.of(each) for each in parts[1:]]
                form = _CALLS.get((name, len(arguments)))
                return form.format(*arguments) if form else f"{name}({', '.join(arguments)})"
            case "aggregate" if parts[0].word in _AGGREGATES and not self.member:
                return self._aggregate(*parts)
            case kind if kind in _FORMS:
                return _FORMS[kind].format(*map(self.of, parts))
        return source

    def _state_of_member(self, piece: Syntax, is_so: bool) -> str:
        is_its = piece.kind == "field" and piece.parts[0].kind == "name" and piece.parts[0].word == self.member
        name = piece.parts[1].word if is_its else ""
        if name not in _STATES and name not in self.flags:
            return ""
        state = self.properties.get(name, name).removeprefix("is ")
        if state.startswith("has "):
            return f"it {state}" if is_so else f"it does not have {state.removeprefix('has ')}"
        if state.startswith("can "):
            return f"it {state}" if is_so else f"it cannot {state.removeprefix('can ')}"
        return f"it is {state}" if is_so else f"it is not {state}"

    def _my_state(self, flag: str) -> str:
        state = self.properties[flag].removeprefix("is ")
        if state.startswith("has "):
            return f"I have {state.removeprefix('has ')}"
        return f"I {state}" if state.startswith("can ") else f"I am {state}"

    def _query(self, query: Query) -> str:
        def say(formula: str) -> str:
            return replace(self, text=formula, member=query.member).of(parse(formula))

        return query_words(query, say, self.types, self.factions)

    def _aggregate(self, name: Syntax, value: Syntax, member: Syntax, pool: Syntax, *conditions: Syntax) -> str:
        inside = replace(self, member=member.word)
        form = _AGGREGATES[name.word]
        among = " where ".join([self.of(pool), *map(inside.of, conditions)])
        if name.word == "best" and value.kind == "number":
            form = "one of the {among}"
        elif name.word == "best" and value.kind == "minus":
            form = "the one with the least {value} among {among}"
            value = value.parts[1]
        said = inside.of(value)
        if name.word == "best":
            said = said.removeprefix("the ").removeprefix("its ")
        return form.format(value=said, among=among)
