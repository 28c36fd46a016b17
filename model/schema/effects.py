"""Effects as authored. `model.simulation.acting.effects` applies them."""

import re
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from model.formula import tree as t
from model.schema.base import Flag, Model, Number, field, length, seconds, share
from model.schema.constraints import Way, spot_field, spot_words
from model.schema.speech import text_field, verbatim_field

Moment: TypeAlias = Literal["start", "each_second", "completion", "interruption"]
Stance: TypeAlias = Literal["neutral", "ally", "enemy"]
Start: TypeAlias = Literal["on_map", "briefed", "stationed"]


def plain_number(formula: str) -> float | None:
    """None unless the formula is nothing but a number."""
    return float(formula) if re.fullmatch(r"\s*-?([0-9]+\.?[0-9]*|\.[0-9]+)\s*", formula) else None


def _operand(default: str, title: str, description: str, gives: str, **options: Any) -> Any:
    return field(default, title, description, formula=gives, sees_recipient=True, **options)


def _who(default: str, title: str, description: str, gives: str = t.ENTITY) -> Any:
    return field(default, title, description, formula=gives, shown_when=("recipients", ("one",)))


def _property(description: str) -> Any:
    return field("", "Property", description, refers_to="properties")


def starts_field() -> Any:
    description = "On the map knowing nothing; there with a copy of headquarters' memory; or off it at headquarters."
    return field("on_map", "Starts", description, needs="archetype", since=2)


def start_words(archetype: str | None, starts: Start) -> str:
    """The end of a label."""
    return f", {starts}" if archetype and starts != "on_map" else ""


class BaseEffect(Model):
    kind: str
    when: Moment = field(
        "completion",
        "When",
        "The moment it applies. Amounts that apply each second are spread over the ticks. "
        "A failure is an interruption.",
    )
    recipients: Literal["one", "known", "everyone", "factions"] = field(
        "one",
        "Applies to",
        "One recipient; every entity the agent knows of that meets the condition; every entity that truly meets it; "
        "or every other faction in play that meets it.",
    )
    who: str = _who("target", "Recipient", "Who it applies to.")
    condition: str = _operand("", "Only if", "It applies only where this holds.", t.BOOLEAN, may_be_empty=True)
    chance: str = _operand(
        "",
        "Chance",
        "How likely it is to apply to each recipient, from 0 to 1; empty for always.",
        t.NUMBER,
        may_be_empty=True,
        since=2,
    )

    def warnings(self) -> list[tuple[str, str]]:
        chance = plain_number(self.chance)
        if chance is None or 0 <= chance <= 1:
            return []
        often = "always" if chance > 1 else "never"
        return [("chance", f"A chance goes from 0 to 1, so this {often} applies. 60% is 0.6.")]

    def whom(self) -> str:
        many = {"known": "all known", "everyone": "everyone", "factions": "other factions"}
        return many.get(self.recipients, self.who)


class SetProperty(BaseEffect):
    noun = "Set a property"
    kind: Literal["set"] = "set"
    who: str = _who("target", "Recipient", "Whose property it is. An entity can stand for its faction.", t.SUBJECT)
    property: str = _property("The property to change.")
    value: str = _operand("0", "To", "The new value.", "property")

    def label(self) -> str:
        return f"Set {self.property or '…'} of {self.whom()} to {self.value}"


class AddToProperty(BaseEffect):
    noun = "Add to a property"
    kind: Literal["add"] = "add"
    who: str = _who("target", "Recipient", "Whose property it is. An entity can stand for its faction.", t.SUBJECT)
    property: str = _property("The number to change.")
    amount: str = _operand("1", "Amount", "How much to add; below zero takes away.", t.NUMBER)

    def label(self) -> str:
        return f"Add {self.amount} to {self.property or '…'} of {self.whom()}"


class Transfer(BaseEffect):
    noun = "Transfer an amount"
    kind: Literal["transfer"] = "transfer"
    who: str = _who("self", "To", "Who receives the amount.", t.SUBJECT)
    source: str = _operand("target", "From", "Who gives up the amount.", t.SUBJECT)
    property: str = _property("The number that the amount is taken from.")
    into: str | None = field(
        None, "Into", "The number that the amount is added to.", refers_to="properties", unset="The same property"
    )
    amount: str = _operand("1", "Amount", "How much to move.", t.NUMBER)
    partial: Flag = field(
        False, "Take what there is", "Move less if there is less. Otherwise a shortfall fails the behavior."
    )

    def label(self) -> str:
        return f"Transfer {self.amount} {self.property or '…'} from {self.source} to {self.whom()}"


class Spawn(BaseEffect):
    noun = "Spawn an entity"
    kind: Literal["spawn"] = "spawn"
    who: str = _who("self", "Beside", "One entity appears for each recipient.")
    type: str = field("", "Type", "The type of the new entity.", refers_to="types")
    archetype: str | None = field(None, "Archetype", "How it thinks.", refers_to="archetypes", unset="Does not think")
    starts: Start = starts_field()
    faction: str = _operand("self.faction", "Faction", "The side it is on.", t.FACTION)
    place: str = _operand("recipient", "At", "Where it appears.", t.POINT)
    paid: Flag = field(False, "Pay for it", "Take the type's cost from the spawner's faction, and fail if it is short.")

    def label(self) -> str:
        place = self.whom() if self.place == "recipient" else self.place
        return f"Spawn {self.type or '…'} at {place}{start_words(self.archetype, self.starts)}"

    def warnings(self) -> list[tuple[str, str]]:
        found = super().warnings()
        if self.archetype and self.starts != "on_map" and self.faction.strip() == "none":
            message = f"It starts {self.starts}, so it needs a faction, whose headquarters it belongs to."
            found.append(("faction", message))
        return found


class Destroy(BaseEffect):
    noun = "Destroy"
    kind: Literal["destroy"] = "destroy"

    def label(self) -> str:
        return f"Destroy {self.whom()}"


class ChangeFaction(BaseEffect):
    noun = "Change faction"
    since = 2
    kind: Literal["change_faction"] = "change_faction"
    who: str = _who("target", "Of", "The entity that is captured, is converted or defects.")
    faction: str = _operand("faction", "To", "The side that it is on from now, or none.", t.FACTION)

    def label(self) -> str:
        return f"Change the faction of {self.whom()} to {self.faction}"


class Reserve(BaseEffect):
    noun = "Reserve"
    kind: Literal["reserve"] = "reserve"
    keep: Flag = field(False, "Keep afterwards", "Hold it until it is released, and not only while the behavior runs.")

    def label(self) -> str:
        return f"Reserve {self.whom()}"


class Release(BaseEffect):
    noun = "Release"
    kind: Literal["release"] = "release"

    def label(self) -> str:
        return f"Release {self.whom()}"


class GiveKey(BaseEffect):
    noun = "Give a key"
    kind: Literal["give_key"] = "give_key"
    who: str = _who("self", "To", "Who gets the key.")
    key: str = field("", "Key", "The key to give. The key itself says how long it lasts.", refers_to="keys")

    def label(self) -> str:
        return f"Give key {self.key or '…'} to {self.whom()}"


class TakeKey(BaseEffect):
    noun = "Take a key"
    kind: Literal["take_key"] = "take_key"
    who: str = _who("self", "From", "Who loses the key.")
    key: str = field("", "Key", "The key to take away.", refers_to="keys")

    def label(self) -> str:
        return f"Take key {self.key or '…'} from {self.whom()}"


class Signal(BaseEffect):
    who: str = _who("self", "Beside", "One is made for each recipient.")
    place: str = _operand("recipient", "At", "Where it is made.", t.POINT)
    carries: str = _operand("10", "Carries", "How far away it can be noticed.", t.NUMBER, unit="m")
    duration: str = _operand("5", "Lasts", "How long it remains as a contact that can be targeted.", t.NUMBER, unit="s")

    def label(self) -> str:
        return f"{self.noun} at {self.whom() if self.place == 'recipient' else self.place}"


class MakeNoise(Signal):
    noun = "Make a noise"
    kind: Literal["noise"] = "noise"


class LightFlare(Signal):
    noun = "Light a flare"
    kind: Literal["flare"] = "flare"


class Radio(BaseEffect):
    noun = "Radio"
    kind: Literal["radio"] = "radio"
    who: str = _who("target", "About", "The entity that the message is about, if it is not about everything.")
    everything: Flag = field(False, "Tell everything", "Send all that the agent knows of the chosen knowledge types.")
    to: Literal["allies", "headquarters", "both"] = field("allies", "Send to", "Who listens.")
    knowledge: tuple[str, ...] = field(
        ("contacts",), "Knowledge types", "Only facts of these types are sent.", refers_to="knowledge_types"
    )
    range: Number | None = length(None, "Range", "How far the message carries.", unset="Any distance")
    delay: Number = seconds(0.0, "Delay", "How long it takes to arrive; at least until the next tick.")
    loss: Number = share(0.0, "Loss", "The chance that a listener misses the message, 0 to 1.")

    def label(self) -> str:
        listeners = "allies and headquarters" if self.to == "both" else self.to
        return f"Radio {listeners} about {'everything' if self.everything else self.whom()}"


class Forget(BaseEffect):
    noun = "Forget"
    kind: Literal["forget"] = "forget"
    who: str = _who("target", "Whom", "The entity that the agent forgets.")

    def label(self) -> str:
        return f"Forget {self.whom()}"


class Learn(BaseEffect):
    noun = "Learn a property"
    kind: Literal["learn"] = "learn"
    who: str = _who("target", "Of", "Whose property it is. An entity can stand for its faction.", t.SUBJECT)
    property: str = _property("The property whose true value the agent finds out.")

    def label(self) -> str:
        return f"Learn {self.property or '…'} of {self.whom()}"


class ChangeStance(BaseEffect):
    noun = "Change a stance"
    kind: Literal["stance"] = "stance"
    who: str = _who("self", "Whose", "The faction whose stance changes. An entity stands for its faction.", t.SUBJECT)
    toward: str = _operand("target", "Toward", "The other faction.", t.FACTION)
    stance: Stance = field("enemy", "Stance", "The new stance.")
    mutual: Flag = field(False, "Both ways", "The other faction takes the same stance in return.")

    def label(self) -> str:
        return f"Make {self.whom()} {self.stance} toward {self.toward}"


class KeepThePeace(BaseEffect):
    noun = "Let stances only improve"
    kind: Literal["keep_the_peace"] = "keep_the_peace"
    who: str = _who("self", "Whose", "The faction that is bound. An entity stands for its faction.", t.SUBJECT)
    duration: str = _operand("60", "For", "Until then, a change for the worse is ignored.", t.NUMBER, unit="s")

    def label(self) -> str:
        return f"For {self.duration} s, stances of {self.whom()} only improve"


class Ask(BaseEffect):
    noun = "Ask a faction"
    kind: Literal["ask"] = "ask"
    who: str = _who("target", "Whom", "The faction that is asked. An entity stands for its faction.", t.SUBJECT)
    request: str = field("", "For", "What is asked for. The request says how it is answered.", refers_to="requests")

    def label(self) -> str:
        return f"Ask {self.whom()} for {self.request or '…'}"


class Chat(BaseEffect):
    noun = "Say in chat"
    kind: Literal["chat"] = "chat"
    who: str = _who("self", "Recipient", "It is said once for each recipient.", t.SUBJECT)
    text: str = text_field("Help!", "What is said.", sees_recipient=True)
    verbatim: Flag = verbatim_field("Fill in nothing but {recipient}.")
    to: Literal["everyone", "allies", "recipient"] = field("allies", "Say it to", "Who the line is meant for.")

    def label(self) -> str:
        return f"Tell {self.whom() if self.to == 'recipient' else self.to} “{self.text}”"


class GroupByPlace(BaseEffect):
    noun = "Group by place"
    kind: Literal["group"] = "group"
    recipients: Literal["known", "everyone"] = field(
        "known", "Applies to", "Every entity the agent knows of that meets the condition, or every one that truly does."
    )
    property: str = _property("The number that tells each its group, from 1 for the largest.")
    center: str | None = field(
        None, "Centre into", "A point that tells each the middle of its group.", refers_to="properties", unset="Nothing"
    )
    place: str = _operand("recipient", "Placed at", "Where each one counts as being.", t.POINT)
    within: str = _operand("5", "Within", "Two this close belong together, link by link.", t.NUMBER, unit="m")

    def label(self) -> str:
        return f"Group {self.whom()} within {self.within} m into {self.property or '…'}"


class MoveEffect(BaseEffect):
    noun = "Move a thing"
    kind: Literal["move"] = "move"
    who: str = _who("target", "Thing", "What is moved.")
    destination: str = _operand("self", "To", "An entity that can hold it, or a point to put it down at.", t.PLACE)
    spot: str = spot_field(sees_recipient=True)
    amount: str = _operand("", "Amount", "How many of a stack; empty for all.", t.NUMBER, may_be_empty=True)
    way: Way = field(
        "simulation",
        "Issued as",
        "Actor: every check applies. Simulation: no mover and no distances. "
        "Into: only the destination may refuse. Forced: no constraint applies.",
    )

    def label(self) -> str:
        return f"Move {self.whom()} to {self.destination}{spot_words(self.spot)} ({self.way})"


class OpenOrClose(BaseEffect):
    noun = "Open or close"
    kind: Literal["open_or_close"] = "open_or_close"
    closed: Flag = field(False, "Close it", "Close the container instead of opening it.")

    def label(self) -> str:
        return f"{'Close' if self.closed else 'Open'} {self.whom()}"


Effect: TypeAlias = Annotated[
    SetProperty
    | AddToProperty
    | Transfer
    | Spawn
    | Destroy
    | ChangeFaction
    | Reserve
    | Release
    | GiveKey
    | TakeKey
    | MakeNoise
    | LightFlare
    | Radio
    | Forget
    | Learn
    | ChangeStance
    | KeepThePeace
    | Ask
    | Chat
    | GroupByPlace
    | MoveEffect
    | OpenOrClose,
    Field(discriminator="kind"),
]
