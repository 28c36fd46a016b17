"""The built-in metrics of a fight: who is left, who won, and what was lost and dealt."""

import re
from collections.abc import Iterator

import numpy as np

from model.arrays import Array
from model.schema import effects as e
from model.schema.factions import Faction
from model.schema.project import Project
from model.schema.properties import NumberProperty
from model.schema.scenarios import Scenario
from model.schema.specs import parts
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver
from model.simulation.outcomes import survivors
from model.wording.names import wins_text
from model.world.changes import Changes
from model.world.codebook import FIRST_FACTION

_PLAIN_GAIN = re.compile(r"\s*\d+(\.\d*)?\s*")


def factions_in(project: Project, scenario: Scenario) -> list[Faction]:
    """Those that the scenario starts with, or that an effect may bring into it."""
    named = {each.faction for each in scenario.entities} | {each.faction for each in scenario.factions}
    named.update(each.winner for each in scenario.outcomes)
    formulas = [part.faction for _path, part in parts(project) if isinstance(part, e.Spawn | e.ChangeFaction)]
    named.update(word for formula in formulas for word in re.findall(r"""["']([^"']+)["']""", formula))
    return [faction for faction in project.factions if faction.id in named]


def _lowered_ids(project: Project) -> Iterator[str]:
    for _path, part in parts(project):
        if isinstance(part, e.AddToProperty) and _PLAIN_GAIN.fullmatch(part.amount):
            continue
        if isinstance(part, e.SetProperty | e.AddToProperty | e.Transfer):
            yield part.property
        elif isinstance(part, e.Spawn) and part.paid:
            yield from project.cost_of(part.type)


def _lowerable(project: Project) -> list[NumberProperty]:
    lowered = set(_lowered_ids(project))
    numbers = [each for each in project.properties if isinstance(each, NumberProperty) and each.owner != "world"]
    return [each for each in numbers if each.id in lowered or each.drift < 0]


def fight_titles(project: Project, scenario: Scenario) -> dict[str, str]:
    """Each key, with its name for people. A property that nothing can lower has no metrics."""
    factions = factions_in(project, scenario)
    titles = {f"won.{each.id}": wins_text(each.label()) for each in factions}
    titles |= {f"survivors.{each.id}": f"Survivors of {each.label()}" for each in factions}
    titles |= {f"outcome.{each.id}": f"Ends with “{each.label()}”" for each in scenario.outcomes}
    titles["time_to_outcome"] = "Time to the outcome (s)"
    for number in _lowerable(project):
        titles |= {f"lost.{number.id}.{each.id}": f"{number.label()} lost by {each.label()}" for each in factions}
        for each in factions:
            titles[f"dealt.{number.id}.{each.id}"] = f"{number.label()} that {each.label()} took from others"
    # The scenario's own metric keeps a key that it had before the built-in one came.
    own = {each.id for each in scenario.metrics}
    return {key: title for key, title in titles.items() if key not in own}


def is_fight_metric(scenario: Scenario, key: str) -> bool:
    if key == "time_to_outcome":
        return all(each.id != key for each in scenario.metrics)
    return key.startswith(("won.", "survivors.", "outcome.", "lost.", "dealt."))


class FightTally(TickObserver):
    """Adds up every lowering of a property, whether or not an event tells of it singly.

    Shapes:
        _lost, _dealt: (fields, first entity + 1), by faction slot, and last for no faction.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        codebook = simulation.setup.codebook
        self._lost = np.zeros((len(codebook.fields), codebook.first_entity + 1))
        self._dealt = self._lost.copy()

    def properties_changed(self, changes: Changes) -> None:
        factions = self._simulation.state.world.faction
        losses = np.fmax(-changes.amounts, 0)
        losers = factions[changes.subjects]
        dealers = factions[changes.doers]
        np.add.at(self._lost, (changes.fields, losers), losses)
        np.add.at(self._dealt, (changes.fields, dealers), losses * (dealers != losers))

    def property_drifted(self, field: int, before: Array) -> None:
        world = self._simulation.state.world
        slots = np.flatnonzero(world.values[field].real < before)
        slots = slots[world.owners(field, slots) == slots]
        np.add.at(self._lost[field], world.faction[slots], before[slots] - world.values[field, slots].real)

    def metrics(self, run: int) -> dict[str, float | None]:
        """Of a run that is over, for every faction and property."""
        simulation = self._simulation
        setup = simulation.setup
        ending = simulation.state.endings.get(run)
        factions = [each.id for each in setup.project.factions]
        left = dict(zip(factions, survivors(setup, simulation.state)[run].tolist(), strict=True))
        standing = [faction for faction, count in left.items() if count]
        winner = ending.winner if ending else None
        if not setup.outcomes and len(standing) == 1:
            winner = standing[0]
        found: dict[str, float | None] = {"time_to_outcome": setup.time_of(ending.tick) if ending else None}
        for outcome in setup.scenario.outcomes:
            found[f"outcome.{outcome.id}"] = int(ending is not None and ending.outcome == outcome.id)
        for slot, faction in enumerate(factions, setup.codebook.worlds[run] + FIRST_FACTION):
            found[f"survivors.{faction}"] = left[faction]
            found[f"won.{faction}"] = int(faction == winner)
            for field, number in setup.codebook.properties.items():
                found[f"lost.{number.id}.{faction}"] = round(float(self._lost[field, slot]), 9)
                found[f"dealt.{number.id}.{faction}"] = round(float(self._dealt[field, slot]), 9)
        return found
