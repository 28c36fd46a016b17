"""Effects that apply only at times."""

import pytest

from model.formats.config import build_config
from model.records.hits import hits_since
from model.wording.names import Names
from model.wording.plain_words import PlainWords
from tests.building import FOREVER, Play, agent, behavior, do, number, project, thing

PROPERTIES = [number("hits"), number("shots"), number("ammo")]


def shooting(*effects, crowd=1, **fields):
    entities = [agent("me"), *(thing(f"dummy_{place}", 2) for place in range(crowd))]
    shoot = behavior("shoot", on="others", effects=effects, steps=fields.pop("steps", ()))
    return project([shoot], entities, properties=PROPERTIES, **fields)


def hit(chance, **fields):
    return do("add", property="hits", chance=chance, **fields)


def total(play, crowd, name="hits"):
    return sum(play.value(f"dummy_{place}", name) for place in range(crowd))


@pytest.mark.parametrize(("chance", "share"), [("0", 0), ("0.6", 0.6), ("1", 1), ("distance(recipient) / 8", 0.25)])
def test_each_recipient_is_hit_or_told_as_missed(chance, share):
    play = Play(shooting(hit(chance, recipients="everyone"), crowd=50)).to(20)
    assert total(play, 50) == pytest.approx(1000 * share, abs=45 if 0 < share < 1 else 0)
    assert total(play, 50) + len(play.events("unlucky")) == 1000


def test_a_chance_leaves_other_luck_alone_and_is_rolled_apart_from_another():
    other = do("add", property="shots", chance="0.5", amount="1 + random()")
    plays = [Play(shooting(other, hit(chance))).to(30) for chance in ("", "0.5")]
    assert total(plays[0], 1, "shots") == total(plays[1], 1, "shots") > 0
    ticks_missed = [event["tick"] for event in plays[1].events("unlucky")]
    assert any(ticks_missed.count(tick) == 1 for tick in ticks_missed)


@pytest.mark.parametrize("tick_length", [0.05, 0.25])
def test_a_chance_each_second_is_one_roll_a_second_for_the_whole_amount(tick_length):
    burn = hit("0.5", when="each_second", amount="5", recipients="everyone")
    play = Play(shooting(burn, crowd=20, steps=[FOREVER], scenario={"tick_length": tick_length})).to(
        round(2.5 / tick_length)
    )
    assert 0 < len(play.events("unlucky")) < 60
    assert total(play, 20) == 5 * (60 - len(play.events("unlucky")))


def test_a_shot_with_no_bullet_is_no_miss():
    bullet = do("transfer", property="ammo", source="self", who="target")
    play = Play(shooting(bullet, hit("0"))).to(3)
    assert play.events("failed")
    assert not play.events("unlucky")


def test_a_miss_is_told_and_shown():
    made = shooting(hit("0"))
    events = list(Play(made).to(1).history.events())
    miss = next(event for event in events if event.kind == "unlucky")
    assert Names(made, {"dummy_0": "Dummy"}).event(miss) == "missed Dummy with shoot, at a chance of 0%"
    assert [(each.subject, each.is_miss) for each in hits_since(events, 0, None)] == [("dummy_0", True)]


def test_a_chance_reads_as_a_percentage_and_one_typed_as_such_is_warned_of():
    made = shooting(hit("0.6"), hit("60"))
    right, wrong = made.behaviors[0].effects
    assert PlainWords(made).part(right, ("behaviors", 0, "effects", 0)).startswith("With a chance of 60%, add 1 to")
    assert not right.warnings()
    assert "60% is 0.6" in wrong.warnings()[0][1]


def test_only_a_chance_makes_the_config_format_2():
    assert [build_config(shooting(hit(chance)))["format"] for chance in ("", "0.5")] == [1, 2]
