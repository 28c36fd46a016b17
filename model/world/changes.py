"""Changes to properties, as columns: those of one tick, and those that go on from tick to tick."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.arrays import Array, Columns

_MOST_SLOTS = 2**20


@dataclass(frozen=True)
class Changes:
    """Who changed which property of whom, in the order that it happened. Its arrays are never written to.

    Shapes:
        causes: (4, changes), the field, the subject, the doer and the behavior, which may be none.
        values: (2, changes), complex, the cell before and after.
        due: (changes,), the last tick on which the same change again counts as going on with this one.
    """

    causes: Array
    values: Array
    due: Array

    @staticmethod
    def joined(parts: Sequence["Changes"]) -> "Changes":
        if len(parts) < 2:
            return parts[0] if parts else NO_CHANGES
        return Changes(
            np.concatenate([part.causes for part in parts], axis=1),
            np.concatenate([part.values for part in parts], axis=1),
            np.concatenate([part.due for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.due)

    def only(self, kept: Array) -> "Changes":
        return Changes(self.causes[:, kept], self.values[:, kept], self.due[kept])

    def with_behaviors(self, renumbered: Array) -> "Changes":
        """For a project whose behaviors have new indexes."""
        return Changes(np.vstack([self.causes[:3], renumbered[self.behaviors]]), self.values, self.due)

    @property
    def fields(self) -> Array:
        return np.asarray(self.causes[0])

    @property
    def subjects(self) -> Array:
        return np.asarray(self.causes[1])

    @property
    def doers(self) -> Array:
        return np.asarray(self.causes[2])

    @property
    def behaviors(self) -> Array:
        return np.asarray(self.causes[3])

    @property
    def amounts(self) -> Array:
        """They mean something only for numbers."""
        return np.asarray((self.values[1] - self.values[0]).real)

    def cells(self) -> Array:
        """A number for each change, which is the same for the same property of the same subject."""
        return np.asarray(self.fields * _MOST_SLOTS + self.subjects)

    def keys(self, behavior_count: int) -> Array:
        """Likewise, where the doer and the behavior are the same too."""
        return np.asarray((self.cells() * _MOST_SLOTS + self.doers) * (behavior_count + 1) + self.behaviors)


NO_CHANGES = Changes(np.zeros((4, 0), np.int64), np.zeros((2, 0), complex), np.zeros(0, np.int64))


class Blow(NamedTuple):
    """Who brought something about, and by which behavior, as ids."""

    doer: str | None = None
    behavior: str | None = None


class RecentChanges(Columns):
    """What a run remembers of changes, to sum up the steady ones and to name killers. Nothing decides by it.

    Shapes:
        untold: (streaks,), how many of each streak's changes no event has told of yet.
    """

    def __init__(self) -> None:
        self.last_tick = NO_CHANGES
        self.streaks = NO_CHANGES
        """One for each change that is being repeated. Its values are apart by the sum that is still untold."""
        self.untold = np.zeros(0, np.int64)
        self.marked: dict[tuple[int, str], tuple[frozenset[int], Blow]] = {}
        """By slot and id, the fields that a rule set on it after a blow, such as 'is down', and that blow."""

    def take_out(self, subjects: Array) -> "RecentChanges":
        """The changes to the subjects in a mask of slots, which this then no longer holds."""
        taken = RecentChanges()
        goes = subjects[self.streaks.subjects]
        taken.streaks = self.streaks.only(goes)
        taken.untold = self.untold[goes]
        self.streaks = self.streaks.only(~goes)
        self.untold = self.untold[~goes]
        goes = subjects[self.last_tick.subjects]
        taken.last_tick = self.last_tick.only(goes)
        self.last_tick = self.last_tick.only(~goes)
        return taken

    def put_back(self, taken: "RecentChanges") -> None:
        self.streaks = Changes.joined([self.streaks, taken.streaks])
        self.untold = np.concatenate([self.untold, taken.untold])
        self.last_tick = Changes.joined([self.last_tick, taken.last_tick])
