"""Steps and effects as sentences, in which each word that stands for a field can be told from the rest."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from model.schema import effects as e
from model.schema import steps as s
from model.schema.base import Model, Path
from model.schema.project import Project
from model.schema.references import choices_in, pool_of_field
from model.schema.specs import specs_of
from model.wording.plain_words import PlainWords


@dataclass(frozen=True)
class Piece:
    """A stretch of a sentence."""

    text: str
    field: str = ""
    """The field that it stands for, if any."""
    shown_as: Literal["is", "negated", "percent"] = "is"
    """How the number in the text relates to the one in the field."""
    is_missing: bool = False
    """Whether the field has yet to be filled in."""


CHOICE_WORDS = {
    "when": {
        "start": "at the start",
        "each_second": "each second",
        "completion": "at the end",
        "interruption": "if interrupted",
    },
    "recipients": {
        "one": "one recipient",
        "known": "everyone I know of",
        "everyone": "everyone",
        "factions": "every other faction",
    },
    "to": {"both": "allies and headquarters", "recipient": "the recipient"},
    "stance": {"ally": "an ally", "enemy": "an enemy"},
    "starts": {"on_map": "on the map"},
    "way": {"actor": "with every check", "into": "if it is let in", "forced": "by force", "simulation": "from afar"},
    "closed": {True: "close", False: "open"},
    "repeat": {True: "round and round", False: "once"},
}
_SHORT_WORDS = {"self": "me", "true": "yes", "false": "no"}
_NEGATED = re.compile(r"-(\([^()]*\)|[\w.]+)")


def _starts(part: e.Spawn | s.Build) -> str:
    return "[ as {archetype}]" + (", {starts}" if part.archetype and part.starts != "on_map" else "")


def _owned(effect: e.BaseEffect) -> str:
    is_short = effect.recipients == "one" and effect.who.isidentifier()
    return "{whose} {property}" if is_short else "the {property} of {whom}"


def _add(effect: e.AddToProperty) -> str:
    number = e.plain_number(effect.amount)
    is_loss = _NEGATED.fullmatch(effect.amount) if number is None else number < 0
    return ("take {loss} from " if is_loss else "add {amount} to ") + _owned(effect)


def _site(effect: e.Spawn | e.Signal) -> str:
    if effect.place == "recipient":
        return "beside {whom}"
    return "at {place}" if effect.recipients == "one" else "at {place} for {whom}"


def _move(effect: e.MoveEffect) -> str:
    way = "" if effect.way == "simulation" else ", {way}"
    return "move [{amount} of ]{whom} to {destination}[ at {spot}]" + way


# A clause in square brackets is left out while its field is empty.
_FORMS: dict[type[Model], str | Callable[[Any], str]] = {
    s.MoveTo: "move to {place}[, to within {within} m]",
    s.Flee: "flee from {place}[ until {distance} m away]",
    s.KeepRange: "keep {nearest} to {farthest} m from {place}[ for {duration} s]",
    s.Patrol: "patrol {route}, {repeat}",
    s.Wander: "wander within {radius} m of {place}[ for {duration} s]",
    s.Face: "face {place}",
    s.Wait: lambda step: "wait {duration} s" + (", turning {turn}° a second" if step.turn else ""),
    s.Say: "say “{text}” for {duration} s",
    s.MoveThing: "move [{amount} of ]{thing} to {destination}[ at {spot}]",
    s.Build: lambda step: "build {type} at {place}" + _starts(step),
    s.Deploy: "deploy at {place}",
    s.ReturnToBase: "return to base at {place}",
    e.SetProperty: lambda effect: f"set {_owned(effect)} to {{value}}",
    e.AddToProperty: _add,
    e.Transfer: lambda effect: (
        ("transfer up to" if effect.partial else "transfer")
        + " {amount} {property} from {source} to {whom}[, as {into}]"
    ),
    e.Spawn: lambda effect: (
        f"{'pay for and spawn' if effect.paid else 'spawn'} {{type}} {_site(effect)}{_starts(effect)}"
    ),
    e.Destroy: "destroy {whom}",
    e.ChangeFaction: "change the faction of {whom} to {faction}",
    e.Reserve: lambda effect: "reserve {whom}" + (" until released" if effect.keep else ""),
    e.Release: "release {whom}",
    e.GiveKey: "give the key {key} to {whom}",
    e.TakeKey: "take the key {key} from {whom}",
    e.MakeNoise: lambda effect: f"make a noise {_site(effect)}, heard {{carries}} m away",
    e.LightFlare: lambda effect: f"light a flare {_site(effect)}, seen {{carries}} m away",
    e.Radio: lambda effect: "radio {to}[ within {range} m] about " + ("everything" if effect.everything else "{whom}"),
    e.Forget: "forget {whom}",
    e.Learn: lambda effect: f"learn {_owned(effect)}",
    e.ChangeStance: lambda effect: "make {whom} {stance} toward {toward}" + (", both ways" if effect.mutual else ""),
    e.KeepThePeace: "for {duration} s, let the stances of {whom} only improve",
    e.Ask: "ask {whom} for {request}",
    e.Chat: lambda effect: "tell " + ("{whom}" if effect.to == "recipient" else "{to}") + " “{text}”",
    e.GroupByPlace: "group {whom} within {within} m of each other, into {property}",
    e.MoveEffect: _move,
    e.OpenOrClose: "{closed} {whom}",
}


def has_sentence(part: Model) -> bool:
    return type(part) in _FORMS


def choice_words(field: str, value: object) -> str:
    words: Any = CHOICE_WORDS.get(field, {})
    return str(words.get(value, str(value).replace("_", " ")))


def _form_of(part: Model, path: Path) -> str:
    form = _FORMS[type(part)]
    form = form if isinstance(form, str) else form(part)
    if isinstance(part, e.BaseEffect):
        # Only a behavior has moments for its effects to wait for.
        moment = "{when}, " if path[0] == "behaviors" and part.when != "completion" else ""
        return f"{moment}[with a chance of {{odds}}, ]{form}[, if {{condition}}]"
    if isinstance(part, s.Walk) and part.pace != 1:
        form += ", at {pace} times the speed"
    return form + "[, giving up after {give_up_after} s][, and fail unless {requires}]"


class _Reader:
    """Fills the blanks of one part's form."""

    def __init__(self, words: PlainWords, project: Project, part: Model, path: Path) -> None:
        self._words = words
        self._project = project
        self._part: Any = part
        self._path = path

    def keep_or_drop(self, clause: re.Match[str]) -> str:
        name = re.findall(r"{(\w+)}", clause[1])[0]
        value = getattr(self._part, "chance" if name == "odds" else name)
        return "" if value is None or not str(value).strip() else clause[1]

    def pieces(self, blank: str) -> list[Piece]:
        part = self._part
        match blank:
            case "whom":
                return [self._field("who" if part.recipients == "one" else "recipients")]
            case "whose":
                who = self._field("who")
                return [replace(who, text="my" if part.who == "self" else f"{who.text}'s")]
            case "loss":
                size = part.amount.strip()[1:].removeprefix("(").removesuffix(")")
                return [Piece(self._formula(size), "amount", "negated")]
            case "odds" if e.plain_number(part.chance) is not None:
                return [Piece(self._words.chance(part.chance).removesuffix("%"), "chance", "percent"), Piece("%")]
            case "odds":
                return [self._field("chance")]
        return [self._field(blank)]

    def _formula(self, text: str) -> str:
        text = text.strip()
        return _SHORT_WORDS.get(text) or (text if e.plain_number(text) is not None else self._words.formula(text))

    def _field(self, name: str) -> Piece:
        spec = specs_of(type(self._part))[name]
        value = getattr(self._part, name)
        if isinstance(value, str) and not value.strip():
            return Piece(f"which {spec.title.lower()}?" if spec.hint.refers_to else "…", name, is_missing=True)
        if spec.hint.formula:
            return Piece(self._formula(value), name)
        if spec.hint.refers_to:
            names = choices_in(self._project, pool_of_field(spec.hint.refers_to, self._path))
            return Piece(names.get(value, value), name, is_missing=value not in names)
        if spec.shape in ("choice", "flag"):
            return Piece(choice_words(name, value), name)
        return Piece(f"{value:g}" if spec.shape == "number" else value, name)


def sentence_of(words: PlainWords, project: Project, part: Model, path: Path) -> list[Piece]:
    """For a part that `has_sentence`."""
    reader = _Reader(words, project, part, path)
    form = re.sub(r"\[(.*?)\]", reader.keep_or_drop, _form_of(part, path))
    pieces = []
    for place, stretch in enumerate(re.split(r"{(\w+)}", form)):
        if place % 2:
            pieces += reader.pieces(stretch)
        elif stretch:
            pieces.append(Piece(stretch))
    first = pieces[0]
    return [replace(first, text=first.text[0].upper() + first.text[1:]), *pieces[1:]]
