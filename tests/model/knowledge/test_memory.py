import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.knowledge.facts import COLUMNS, Facts, Hop
from model.knowledge.memory import Memory
from tests.building import FOREVER, Play, agent, at, behavior, do, number, project, set_to, tandem, terrain, thing

BLUE = {"factions": [{"id": "blue"}]}
BASE = "faction:blue"


def contacts(**fields):
    return {"knowledge_types": [{"id": "contacts", **fields}]}


def remembering(*behaviors, **fields):
    scenario = {"knowledge": [do("entity", subject="it", confidence=0.8)]}
    return Play(
        project(
            behaviors,
            [agent("me"), thing("it", 50, type="kind")],
            scenario=scenario,
            **{"types": [{"id": "kind"}], **fields},
        )
    )


def test_a_contact_is_forgotten_at_its_maximum_age_or_never():
    assert remembering(**contacts(max_age=2)).until("forgot")["tick"] == 19
    lasting = {
        "types": [{"id": "kind", "knowledge": "places"}],
        "knowledge_types": [{"id": "contacts", "max_age": 1}, {"id": "places", "max_age": None}],
    }
    assert remembering(**lasting).to(40).belief("me", "it")["status"] == "accurate"


def test_a_formula_can_say_when_to_forget_and_confidence_fades_only_on_reading():
    play = remembering(**contacts(half_life=1, forget_when="confidence(target) < 0.15"))
    assert play.to(9).belief("me", "it")["confidence"] == pytest.approx(0.4)
    assert 0.8 in play.history.now.state.beliefs.contacts.facts.confidence
    assert play.until("forgot")["tick"] == 24


def test_a_field_with_its_own_knowledge_type_is_forgotten_by_itself():
    play = remembering(
        properties=[number("mood", knowledge="fleeting")], knowledge_types=[{"id": "fleeting", "max_age": 1}]
    ).to(12)
    assert (play.belief("me", "it", "mood")["status"], play.belief("me", "it")["status"]) == ("unknown", "accurate")


@pytest.mark.parametrize(("fallback", "raw"), [(0.9, 0.9), (None, 0.3)])
def test_an_unknown_field_reads_as_the_fallback_or_the_default_and_stays_unknown(fallback, raw):
    look = behavior(
        "look", {"formula": "target.secret / 100", "fallback": fallback}, "is_known(target.secret)", on="others"
    )
    play = remembering(look, properties=[number("secret", visible=False, default=77)], **contacts(default=30)).to(3)
    value, is_known = play.context("look")["considerations"]
    assert (value["raw"], value["used_fallback"], is_known["raw"]) == (raw, True, 0)
    assert (play.belief("me", "it", "secret")["status"], play.events("warning")) == ("unknown", [])


def test_a_factions_private_stock_is_learnt_by_seeing_a_member():
    def believed(distance):
        entities = [agent("me"), thing("envoy", distance, faction="blue")]
        return Play(
            project([], entities, properties=[number("gold", owner="faction", public=False, default=9)], **BLUE)
        ).belief("me", BASE, "gold")["believed"]

    assert (believed(3), believed(30)) == (9, None)


PATHS = [None, (Hop("radio", "a", 1),), (Hop("radio", "b", 1),), (Hop("radio", "a", 1), Hop("briefing", "c", 2))]
FACT = st.tuples(
    st.sampled_from([0, 1, 1j, np.nan]),
    st.integers(0, 1),
    st.sampled_from([0.5, 1]),
    st.integers(0, 1),
    st.sampled_from(PATHS),
)
REPORTS = st.lists(
    st.dictionaries(st.integers(0, 2), st.tuples(st.none() | FACT, st.none() | FACT), max_size=3),
    min_size=2,
    max_size=5,
)
FIELDS = np.array([0, 1])
SUREST = np.array([[False], [True]])


def merged(reports):
    memory = Memory(2)
    for report in reports:
        subjects, facts = report if isinstance(report, tuple) else (np.array(list(report), np.int64), as_facts(report))
        memory.merge(np.zeros_like(subjects), subjects, FIELDS, facts, SUREST)
    rows = memory.rows_of(0)
    return memory.subjects_at(rows), memory.facts.rows(rows)


def as_facts(report):
    facts = Facts.of((2, len(report)))
    for row, fields in enumerate(report.values()):
        for field, fact in enumerate(fields):
            if fact:
                cell = (field, row)
                facts.value[cell], facts.tick[cell], facts.confidence[cell], facts.observer[cell], facts.path[cell] = (
                    fact
                )
                facts.hops[cell] = len(fact[-1] or ())
    return facts


def contents(memory):
    return repr([memory[0].tolist(), *(getattr(memory[1], name).tolist() for name in COLUMNS)])


@given(REPORTS, st.data())
def test_memories_merged_in_any_order_grouping_or_twice_are_the_same(reports, data):
    expected = contents(merged(reports))
    assert contents(merged(data.draw(st.permutations(reports + reports)))) == expected
    assert contents(merged([reports[0], merged(reports[1:])])) == expected


def test_changing_fields_keep_the_newest_and_fixed_fields_the_surest():
    old_and_sure = (1, 0, 1, 0, None)
    new_and_vague = (2, 1, 0.5, 0, None)
    assert merged([{0: (old_and_sure,) * 2}, {0: (new_and_vague,) * 2}, {0: (None, None)}])[1].value[:, 0].tolist() == [
        2,
        1,
    ]


def sortie(*away, entities=(), scenario=None, **fields):
    trip = behavior("trip", steps=[do("deploy"), *away, do("return_to_base")], cooldown={"duration": 1e6})
    entities = [agent("scout", 0.5, 0.5, faction="blue", starts="stationed"), *entities]
    return Play(
        project(
            [trip, *fields.pop("behaviors", ())],
            entities,
            mind={"does": ["trip"], "sight": {"range": 2.1}},
            scenario=scenario,
            **BLUE,
            **fields,
        )
    )


def test_headquarters_gains_exactly_the_sector_scouted_and_not_before_the_return():
    play = sortie(
        do("move_to", place="point(6.5, 0.5)", within=0), scenario={"terrain": terrain("." * 20, known=False)}
    )
    assert (play.to(45).tiles_known("scout"), play.tiles_known(BASE)) == (set(range(9)), set())
    assert play.until("debriefed")["tiles"] == {"gained": 9, "refreshed": 0, "kept": 0, "discarded": 0}
    assert (play.tiles_known(BASE), play.value("scout", "stationed")) == (set(range(9)), True)


def test_debriefing_merges_field_by_field_and_a_deployed_element_hears_nothing_by_itself():
    report = tandem("report", "time == 3500", on="others", effects=[do("radio", to="headquarters")])
    march = behavior(
        "march", steps=[do("wait", duration="300"), do("move_to", place="point(100, 0)", within=0), FOREVER]
    )
    play = sortie(
        do("wait", duration="3600"),
        behaviors=[report, march],
        entities=[
            agent("enemy", 1.5, 0.5, archetype="army", values={"size": 40}),
            agent("spotter", 109, faction="blue", archetype="spotter"),
        ],
        minds={"army": {"does": ["march"]}, "spotter": {"does": ["report"]}},
        scenario={"tick_length": 100},
        properties=[number("size", confidence_needed=0.9)],
        **contacts(max_age=None),
    ).to(36)
    assert (play.belief(BASE, "enemy")["believed"], play.belief(BASE, "enemy", "size")["status"]) == (
        [100, 0],
        "unknown",
    )
    assert play.belief("scout", "enemy")["believed"] == [1.5, 0.5]
    outcomes = {
        fact["field"]: fact["outcome"] for fact in play.until("debriefed")["facts"] if fact["subject"] == "enemy"
    }
    assert outcomes == {"position": "kept", "size": "gained"}
    assert (play.belief(BASE, "enemy")["believed"], play.belief(BASE, "enemy", "size")["believed"]) == ([100, 0], 40)
    assert "brought back by scout" in play.belief(BASE, "enemy", "size")["origin"]


def test_a_stationed_agent_is_off_the_map_and_thinks_with_headquarters_memory():
    made = project(
        [behavior("strike", "distance(target) > 5", on="others", steps=[do("wait"), do("deploy"), FOREVER])],
        [
            agent("me", faction="blue", starts="stationed"),
            agent("passer", 1, archetype="passer"),
            thing("rumour", 40, starts="absent"),
        ],
        minds={"passer": {"does": []}},
        scenario={"knowledge": [do("entity", holder="headquarters", faction="blue", subject="rumour")]},
        **BLUE,
    )
    play = Play(made)
    assert (play.winner(), play.belief("passer", "me")["status"], play.belief("me", "passer")["status"]) == (
        ("strike", "rumour"),
        "unknown",
        "unknown",
    )
    play.until("briefed")
    assert (
        play.belief("me", "rumour")["source"],
        play.belief("me", "rumour")["status"],
        play.belief("passer", "me")["status"],
    ) == ("briefing", "ghost", "accurate")


def radioing(seed=None, repeat=False, **radio):
    tell = tandem("tell", "true" if repeat else "time == 0", effects=[do("radio", **{"everything": True, **radio})])
    entities = [agent("me", faction="blue"), agent("ally", 30, faction="blue"), agent("foe", -30), thing("it", 1)]
    scenario = {"events": [at(0, "it", set_to("cargo", 5))], "factions": [{"faction": "blue", "headquarters": (0, 50)}]}
    kinds = [{"id": "contacts", "max_age": 3}, {"id": "goods"}]
    made = project(
        [tell],
        entities,
        scenario=scenario,
        properties=[number("cargo", knowledge="goods")],
        knowledge_types=kinds,
        **BLUE,
    )
    return Play(made, seed)


def test_radio_reaches_allies_after_its_delay_and_tells_its_origin():
    play = radioing(delay=1)
    assert play.to(9).belief("ally", "it")["status"] == "unknown"
    belief = play.to(10).belief("ally", "it")
    assert (belief["source"], belief["observed_tick"], belief["origin"]) == (
        "radio",
        0,
        "seen by me at 0.0 s, radioed by me at 0.0 s",
    )
    assert [play.belief(*asked)["status"] for asked in (("foe", "it"), (BASE, "it"), ("ally", "it", "cargo"))] == [
        "unknown"
    ] * 3


def test_radio_has_a_range_and_carries_the_chosen_knowledge_types():
    play = radioing(to="both", range=40, knowledge=["contacts", "goods"]).to(1)
    assert (play.belief("ally", "it", "cargo")["believed"], play.belief(BASE, "it")["status"]) == (5, "unknown")
    assert radioing(to="both", range=51).to(1).belief(BASE, "it")["status"] == "accurate"


def test_radio_loses_about_the_stated_share():
    sent = radioing(repeat=True, loss=0.3).to(200).events("radioed", "me")
    assert sum(bool(event["lost"]) for event in sent) == pytest.approx(60, abs=18)


def test_a_rumour_passed_back_and_forth_dies_at_its_age_from_the_first_sighting():
    tell = tandem("tell", effects=[do("radio", everything=True)])
    run = behavior("run", steps=[do("move_to", place="point(0, 999)")])
    entities = [agent("me", faction="blue"), agent("ally", 30, faction="blue"), agent("it", 1, archetype="runner")]
    made = project(
        [tell, run],
        entities,
        mind={"does": ["tell"]},
        minds={"runner": {"does": ["run"], "speed": 900}},
        **contacts(max_age=3),
        **BLUE,
    )
    play = Play(made).to(45)
    assert [(event["tick"], event["entity"]) for event in play.events("forgot", subject="it")] == [
        (30, "me"),
        (30, "ally"),
    ]
    assert play.belief("ally", "it")["status"] == "unknown"


def test_an_omniscient_agent_radios_the_truth():
    tell = tandem("tell", effects=[do("radio", everything=True)])
    entities = [agent("me", faction="blue"), agent("oracle", 40, archetype="oracle", faction="blue"), thing("it", 90)]
    play = Play(project([tell], entities, mind={"does": []}, minds={"oracle": {"omniscient": True}}, **BLUE)).to(1)
    assert play.belief("me", "it")["believed"] == [90, 0]
