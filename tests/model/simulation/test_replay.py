import pytest

from model.inspection.explain import explain
from model.simulation.digest import state_digest
from model.simulation.history import History
from projects import EXAMPLES
from tests.building import Play, agent, behavior, do, project


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_breakdown_names_the_winner_that_ran_and_going_back_gives_what_running_straight_there_gives(name):
    play = Play.example(name)
    compared = 0
    for tick in range(0, 130, 5):
        chosen = {event["entity"]: event for event in play.to(tick).events("chose", tick=tick, cycle="update")}
        for entity, event in chosen.items():
            assert play.winner(entity) == (event["behavior"], event["target"])
            compared += 1
    assert compared >= 2

    straight = play.to(133).history
    # Little enough for checkpoints to be thinned, and enough for all the events, of which a fight has many.
    rewound = History(straight.setup, budget=600_000 if name == "squad" else 240_000)
    for tick in (190, 7, 133):
        rewound.seek(tick)
        explained = explain(rewound)
    assert state_digest(rewound.now.state) == state_digest(straight.now.state)
    assert (explained, rewound.events()) == (explain(straight), straight.events())


def test_adding_an_agent_or_a_behavior_does_not_change_the_luck_of_others():
    roam = behavior("roam", "0.5 + random() / 2", steps=[do("wander")])
    alone = project([roam], [agent("me", scatter=2)])
    crowded = project([behavior("never", "random() * 0"), roam], [agent("other", 500), agent("me", scatter=2)])
    assert Play(alone).to(60).place() == Play(crowded).to(60).place()
