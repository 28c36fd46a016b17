import numpy as np

from model.arrays import NEVER
from model.knowledge.facts import COLUMNS, Facts, Hop
from model.knowledge.memory import Memory


def test_a_crowd_merged_at_once_remembers_what_it_would_pair_by_pair():
    chance = np.random.default_rng(1)
    fields = np.arange(3)
    knowers, subjects = np.divmod(np.arange(3000), 60)
    at_once = Memory(3)
    in_parts = Memory(3)
    shape = (3, 3000)
    for turn in range(5):
        ticks = chance.choice([NEVER, turn, turn + 1], shape)
        ticks[0] = turn * 2
        offered = Facts.of(
            shape, value=chance.integers(3, size=shape), tick=ticks, confidence=chance.choice([0.5, 1], shape)
        )
        if turn % 2:
            offered.relay(Hop("radio", "base", turn))
        surest = (chance.random(shape) < 0.5) & (fields[:, None] == 2)
        taken = at_once.merge(knowers, subjects, fields, offered, surest)
        for part in np.array_split(np.arange(3000), 10):
            found = in_parts.merge(knowers[part], subjects[part], fields, offered.rows(part), surest[:, part])
            assert (found == taken[:, part]).all()
        assert all(
            repr(getattr(at_once.facts, name).tolist()) == repr(getattr(in_parts.facts, name).tolist())
            for name in COLUMNS
        )
        assert (at_once.facts.hops[0, :-1] == turn % 2).all()
