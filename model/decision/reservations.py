"""The places that agents have reserved. They follow from what is running, so they are no state of their own.

Teammates, who are the agents of one faction or of none, know of each other's at once. Others neither know nor care.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import NONE, Array, as_index, equal_pairs, groups
from model.decision.decision_pass import DecisionPass
from model.places import is_place, points_of

_SLACK = 1e-6


@dataclass(frozen=True)
class Reservations:
    """As they stood when a tick's decisions began, the oldest first. Each array is (reservations,)."""

    holders: Array
    behaviors: Array
    places: Array
    radii: Array
    teams: Array

    def only(self, kept: Array) -> "Reservations":
        return Reservations(**{name: column[kept] for name, column in vars(self).items()})

    def _clashes(self, agents: Array, teams: Array, targets: Array, radii: Array) -> tuple[Array, Array, Array]:
        """Pairs of an agent's position and a teammate's reservation, and for each pair the targets that are too near.

        Targets are (agents, targets). The radii are those that the agents would reserve themselves.
        """
        points = points_of(targets)
        anchors = np.nan_to_num(points[:, 0])
        reach = np.nan_to_num(np.abs(points - anchors[:, None])).max() + max(self.radii.max(), radii.max())
        reserved = points_of(self.places)
        rows, held = equal_pairs(teams, self.teams)
        binds = (np.abs(anchors[rows] - reserved[held]) <= reach) & (self.holders[held] != agents[rows])
        rows = rows[binds]
        held = held[binds]
        apart = np.maximum(self.radii[held], radii[rows]) - _SLACK
        return rows, held, np.abs(points[rows] - reserved[held, None]) < apart[:, None]

    def bar(self, agents: Array, teams: Array, targets: Array, radius: float) -> Array:
        """(agents, targets): which are too near a place that a teammate has."""
        rows, _held, is_near = self._clashes(agents, teams, targets, np.full(len(agents), radius))
        pairs, columns = is_near.nonzero()
        is_barred = np.zeros(targets.shape, bool)
        is_barred[rows[pairs], columns] = True
        return is_barred

    def are_late(self) -> Array:
        """Which clash with an older one, as when two agents chose on the same tick."""
        rows, held, is_near = self._clashes(self.holders, self.teams, self.places[:, None], self.radii)
        is_late = np.zeros(len(self.holders), bool)
        is_late[rows[is_near[:, 0] & (held < rows)]] = True
        return is_late


def teams_of(decisions: DecisionPass, agents: Array) -> Array:
    """Each agent's faction, as it knows that itself, or else its world."""
    teams = np.zeros(len(agents), np.int64)
    for view, members in decisions.views_of(agents):
        some = agents[members]
        factions = as_index(view.read("faction", view.locate(some, some)))
        teams[members] = np.where(factions == NONE, view.worlds(some), factions)
    return teams


def settle_reservations(decisions: DecisionPass, deciding: Array) -> Reservations | None:
    """Those that stand, if any do. Of the agents who are deciding, any that was too late for its place fails."""
    mind = decisions.mind
    radii = decisions.playbook.reserved_radii
    if not radii.any():
        return None
    behaviors, holders = np.nonzero(mind.running & (radii > 0)[:, None] & is_place(mind.target))
    if not len(holders):
        return None
    made = Reservations(
        holders=holders,
        behaviors=behaviors,
        places=mind.target[behaviors, holders],
        radii=radii[behaviors],
        teams=teams_of(decisions, holders),
    ).only(np.lexsort([holders, mind.started[behaviors, holders]]))
    is_late = made.are_late()
    lost = made.only(is_late & np.isin(made.holders, deciding))
    for index, members in groups(lost.behaviors):
        # A goal that failed has taken its children with it.
        members = members[mind.running[index, lost.holders[members]]]
        decisions.fail(decisions.playbook.behaviors[index], lost.holders[members], lost.places[members], "reserved")
    return made.only(~is_late)
