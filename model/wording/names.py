"""Values, origins and events in a designer's words."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from model.formula import tree as t
from model.places import place_name
from model.schema.language import vocabulary_of
from model.schema.project import COLLECTIONS, Project, find
from model.schema.scenarios import Scenario
from model.world.events import Event

_SENTENCES = {
    "chose": "chose {choice}",
    "began": "began {choice}, as part of {goal}",
    "stalled": "stalled: it has nothing that it can do",
    "fired": "fired {choice} in wave {wave}",
    "failed": "failed at {choice}. {message}",
    "unlucky": "missed {subject} with {behavior}, at a chance of {chance:.0%}",
    "said": "said “{text}”",
    "missed": "found {subject} missing",
    "forgot": "forgot {subject}",
    "briefed": "was briefed by {sender}",
    "debriefed": "was debriefed by {listener}",
    "radioed": "radioed {to}",
    "received": "heard from {sender} by radio",
    "moved": "moved {thing} to {destination}",
    "refused": "was refused by {check}, moving {thing} to {destination}: {message}",
    "spawned": "spawned {name}",
    "noise": "made a noise",
    "flare": "lit a flare",
    "destroyed": "was destroyed",
    "changed_faction": "went from {former} to {faction}",
    "stance": "is now {stance} toward {toward}",
    "emergency": "is in an emergency, by {detector}: {reason}",
    "phase": "entered the phase {phase}",
    "recovered": "recovered",
    "settled": "is back to its usual ways",
    "resigned": "resigned",
    "asked": "asked {asked} for {request}",
    "answered": "{answer} the request of {asker} for {request}",
    "tribute": "gave {amount} {stock} to {receiver}",
    "revised": "The project was edited",
    "intervened": "had its {field} set by hand to {value}",
    "removed": "was removed",
    "event": "{event}",
    "warning": "warning: {message}",
}
_AS_A_GAME_TELLS = {
    "fired": "fired {choice}",
    "emergency": "is in an emergency, by {detector}",
    "revised": "The game changed its config",
}
"""A game's stream has fewer details than a trace."""
_NAMED_FROM = {
    "behavior": "behaviors",
    "goal": "behaviors",
    "event": "events",
    "detector": "detectors",
    "request": "requests",
    "stock": "properties",
}
_SUBJECTS = ("target", "subject", "toward", "thing", "destination", "asked", "asker", "receiver")
_SPAWNED_ID = re.compile(r"(.+)#[0-9a-f]{10}")
_MEMORY_EVENTS = ("forgot", "missed", "received")
_UNDERGONE = {"moved": "was moved to {destination}", "refused": "was kept from {destination} by {check}: {message}"}


def shown_name(subject_id: str, name: str) -> str:
    """The trace calls a spawned entity 'Noise +1'. In the window a plus is a gain or a count, so it is 'Noise #1'."""
    if " +" in name and _SPAWNED_ID.fullmatch(subject_id):
        return " #".join(name.rsplit(" +", 1))
    return name


def check_text(check: str) -> str:
    """One of the checks of a move. The ids of the others are plain words already."""
    return {"reach_thing": "reach to the thing", "reach_destination": "reach to the destination"}.get(check, check)


_SURELY_SINGULAR = re.compile(
    r"((team|side) )?(red|blue|green|yellow|orange|purple|pink|brown|black|white|grey|gray|gold|silver)( team| side)?"
    r"|(team|side|player|faction) (\d+|\w)",
    re.IGNORECASE,
)


def wins_text(faction: str) -> str:
    """'Red wins', but 'Thieves won'. No ending tells Police from Boss, and the past tense is right for both."""
    return f"{faction} wins" if _SURELY_SINGULAR.fullmatch(faction) else f"{faction} won"


def number_text(number: float | None, digits: int = 2) -> str:
    if number is None:
        return "–"
    if number and not 10**-digits <= abs(number) < 1e9:
        return f"{number:.2g}"
    return f"{number + 0.0:.{digits}f}".rstrip("0").rstrip(".") if digits else f"{number:.0f}"


class Names:
    """What things are called, by id."""

    def __init__(
        self, project: Project, subjects: Mapping[str, str], scenario: Scenario | None = None, as_traced: bool = False
    ) -> None:
        """The subjects are the world, the factions and the entities of a run. Programs know them as in the trace."""
        self._as_traced = as_traced
        self._project = project
        self._subjects = subjects
        self._scenario = scenario

    @cached_property
    def _items(self) -> dict[str, dict[str, str]]:
        project = self._project
        scenarios = [self._scenario] if self._scenario else project.scenarios
        items = {name: {item.id: item.label() for item in project.items(name)} for name in COLLECTIONS}
        items["events"] = {event.id: event.label() for scenario in scenarios for event in scenario.events}
        items["outcomes"] = {each.id: each.label() for scenario in scenarios for each in scenario.outcomes}
        items["routes"] = {route.id: route.label() for scenario in scenarios for route in scenario.routes}
        items["phases"] = {
            f"{handler.id}.{phase.id}": phase.label() for handler in project.handlers for phase in handler.phases
        }
        return items

    def type_of(self, field_id: str) -> str:
        """A field's type in formulas, which says how to word its values."""
        return vocabulary_of(self._project).fields[field_id].type

    def item(self, collection: str, item_id: str) -> str:
        return self._items[collection].get(item_id, item_id)

    def subject(self, subject_id: str | None) -> str:
        if not subject_id:
            return "nobody"
        if subject_id in self._subjects:
            name = self._subjects[subject_id]
            return name if self._as_traced else shown_name(subject_id, name)
        # A run lets go of a spawned entity that is gone and forgotten, but its id tells its type.
        spawned = _SPAWNED_ID.fullmatch(subject_id)
        kind = find(self._project.all_types(), spawned[1]) if spawned else None
        return kind.label() if kind else place_name(subject_id)

    def choice(self, agent: str | None, behavior: str, target: str | None) -> str:
        """Such as 'Shoot → Blue 2', or only 'Reload' where the target is the agent itself."""
        label = self.item("behaviors", behavior)
        return label if target in (None, agent) else f"{label} → {self.subject(target)}"

    def knower(self, subject_id: str | None) -> str:
        """A faction knows things through its headquarters."""
        return self.subject(subject_id) + (" headquarters" if (subject_id or "").startswith("faction:") else "")

    def field(self, field_id: str) -> str:
        return (
            self.item("properties", field_id) if field_id in self._items["properties"] else field_id.replace("_", " ")
        )

    def value(self, value: Any, formula_type: str) -> str:
        if value is None:
            return "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            return f"({number_text(round(value[0], 1), 1)}, {number_text(round(value[1], 1), 1)})"
        if isinstance(value, str):
            if formula_type == "entity":
                return self.subject(value)
            collection = {"type": "types", "faction": "factions", t.ROUTE: "routes"}.get(formula_type)
            return self.item(collection, value) if collection else value
        return number_text(value)

    def actor(self, event: Event) -> str:
        """Whom an event is about: a faction acts in its own name, but remembers through its headquarters."""
        if event.entity is None:
            return ""
        return self.knower(event.entity) if event.kind in _MEMORY_EVENTS else self.subject(event.entity)

    def ending(self, outcome: str, winner: str | None) -> str:
        """Such as 'Red wins: Last side standing'."""
        name = self.item("outcomes", outcome)
        return f"{wins_text(self.item('factions', winner))}: {name}" if winner else f"{name}, with no winner"

    def _means(self, behavior: str | None) -> str:
        return f", with {self.item('behaviors', behavior)}" if behavior else ""

    def _change(self, event: Event) -> str:
        """Such as 'took 15 from Blue 2's Health (40 → 25), with Shoot'."""
        details = event.details
        whose = "its" if details["subject"] == event.entity else f"{self.subject(details['subject'])}'s"
        what = f"{whose} {self.field(details['property'])}"
        kind = self.type_of(details["property"])
        old = self.value(details["old"], kind)
        new = self.value(details["new"], kind)
        means = self._means(details["behavior"])
        if kind != t.NUMBER or None in (details["old"], details["new"]):
            return f"changed {what} from {old} to {new}{means}"
        gain = details["new"] - details["old"]
        deed = f"added {number_text(gain)} to" if gain > 0 else f"took {number_text(-gain)} from"
        pace = " bit by bit" if details.get("times", 1) > 1 else ""
        return f"{deed} {what}{pace} ({old} → {new}){means}"

    def event(self, event: Event) -> str:
        """What follows the entity's name."""
        if event.kind == "changed":
            return self._change(event)
        if event.kind == "outcome":
            outcome = self.item("outcomes", event.details["outcome"])
            return f"won: {outcome}" if event.entity else f"The run ended with no winner: {outcome}"
        if event.kind == "destroyed" and event.details.get("killer"):
            killer = self.subject(event.details["killer"])
            return f"was destroyed by {killer}{self._means(event.details['killed_with'])}"
        words = dict(event.details)
        for key, value in event.details.items():
            if key in _NAMED_FROM:
                words[key] = self.item(_NAMED_FROM[key], value)
            elif key == "phase":
                words[key] = self.item("phases", f"{event.details['handler']}.{value}")
            elif key == "check":
                words[key] = check_text(value)
            elif key == "destination" and value is None:
                words[key] = "the ground"
            elif key in ("former", "faction"):
                words[key] = self.subject(value) if value else "no faction"
            elif key in _SUBJECTS:
                words[key] = "itself" if value == event.entity else self.subject(value)
            elif key in ("sender", "listener"):
                words[key] = self.knower(value)
            elif key in ("to", "lost"):
                words[key] = ", ".join(map(self.knower, value))
        if "behavior" in words and "target" in words:
            words["choice"] = self.choice(event.entity, event.details["behavior"], event.details["target"])
        if event.kind == "spawned":
            words["name"] = shown_name(event.details["subject"], words["name"])
        if event.kind == "moved" and words["amount"] != 1:
            words["thing"] = f"{words['amount']:.0f} of {words['thing']}"
        if event.kind == "moved" and "at" in words:
            words["destination"] = f"{self.value(words['at'], 'point')} in {words['destination']}"
        if event.kind == "radioed":
            words["to"] = (words["to"] or "nobody") + (f"; lost on the way to {words['lost']}" if words["lost"] else "")
        if event.kind == "intervened":
            belief = f", in what {self.knower(words['knower'])} believes" if words["knower"] else ""
            words |= {"field": self.field(words["field"]), "value": self.value(words["value"], "entity") + belief}
        if event.kind == "tribute":
            words["amount"] = number_text(words["amount"])
        sentence = _SENTENCES[event.kind] + (" ({transition})" if words.get("transition") else "")
        if words.get("in_game"):
            sentence = _AS_A_GAME_TELLS[event.kind]
        if "starts" in words:
            sentence += ", {starts}"
        if words.get("answer") == "expired":
            sentence = "let the request of {asker} for {request} expire"
        if event.details.get("thing", "") == event.entity and event.details["way"] != "actor":
            sentence = _UNDERGONE[event.kind]
        return sentence.format_map(words) + _merge_text(event.details)


def _tally_text(noun: str, tally: Mapping[str, Any]) -> str:
    """Such as '48 facts gained, 3 refreshed'."""
    parts: list[str] = []
    for outcome in ("gained", "refreshed", "kept", "discarded"):
        if count := tally[outcome]:
            counted = noun if count == 1 else f"{noun}s"
            parts.append(f"{count} {outcome}" if parts else f"{count} {counted} {outcome}")
    return ", ".join(parts)


def _merge_text(details: Mapping[str, Any]) -> str:
    if "gained" not in details:
        return ""
    parts = filter(None, (_tally_text("fact", details), _tally_text("tile", details["tiles"])))
    return f": {'; '.join(parts) or 'nothing to pass on'}"
