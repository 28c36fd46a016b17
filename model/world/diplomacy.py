"""What stands between factions besides their stances: who is in play, requests and tribute."""

import numpy as np

from model.arrays import NEVER, Array, Columns
from model.formula.tree import ANSWERS

NOT_ASKED, PENDING, ACCEPTED, REFUSED, EXPIRED = range(len(ANSWERS))


class Diplomacy(Columns):
    """Which factions are in play, what they have asked of each other, and what they have given.

    A faction is indexed by its slot, and the other faction of a pair by its side, as in `Codebook.sides`. Both axes
    end with a spare entry that answers for no faction.

    Shapes:
        takes_part, has_had_members, resigned, peaceful_until: (slots,).
        answers, asked_at: (requests, slots, sides).
        tribute: (slots, sides).
    """

    def __init__(self, size: int, sides: int, request_count: int) -> None:
        self.takes_part = np.zeros(size, bool)
        self.has_had_members = np.zeros(size, bool)
        self.resigned = np.zeros(size, bool)
        self.answers = np.zeros((request_count, size, sides), np.int8)
        """By request, asking faction and asked faction."""
        self.asked_at = np.full(self.answers.shape, NEVER)
        self.tribute = np.zeros((size, sides))
        """By receiver and giver."""
        self.peaceful_until = np.full(size, NEVER)

    def start_afresh(self, faction: int) -> None:
        """For a new emergency, which must not mistake the answers and gifts of an earlier one for its own."""
        answers = self.answers[:, faction]
        answers[answers != PENDING] = NOT_ASKED
        self.tribute[faction] = 0

    def take_out(self, factions: Array) -> None:
        """Their run is over."""
        self.takes_part[factions] = False
        self.answers[:, factions] = NOT_ASKED
