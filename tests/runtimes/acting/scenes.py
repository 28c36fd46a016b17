"""Small projects that between them use every step and effect, and the examples with their walls taken away."""

import os
from functools import cache, partial

from projects import open_project
from tests.building import FOREVER, agent, behavior, do, number, project, set_to, thing
from tests.runtimes.acting.plays import recorded

_ONCE = {"duration": 1000}
_BLIND = {"sight": None}
_SIDES = [{"id": "red", "stances": {"blue": "enemy"}}, {"id": "blue", "stances": {"red": "enemy"}}]


def _add(name, amount, who="self", **fields):
    return do("add", property=name, amount=str(amount), who=who, **fields)


def _wait(seconds, **fields):
    return do("wait", duration=str(seconds), **fields)


def _on(name, kind, **fields):
    return behavior(name, on="others", lock=f'is_a(target, "{kind}")', **fields)


def _project(behaviors, entities, mind=None, minds=None, **fields):
    """Bodies pass through each other, since keeping apart is the game's to do."""
    usual = {"keeps_apart": False, "speed": 3, "sight": {"range": 20, "field_of_view": 360}}
    minds = {name: usual | own for name, own in (minds or {}).items()}
    return project(behaviors, entities, usual | (mind or {}), minds, **fields)


def _alone(behaviors, others=(), **fields):
    """An agent for each behavior, which has that one alone, side by side."""
    minds = {each["id"]: {"does": [each["id"]]} for each in behaviors}
    agents = [agent(f"{name}_doer", 0, place, archetype=name) for place, name in enumerate(minds)]
    return _project(behaviors, [*agents, *others], {"does": []}, minds, **fields)


def _timers():
    """Times that are no whole ticks, with an effect at every moment of a step and of a behavior."""
    moments = {"start": 1, "each_second": 10, "completion": 100, "interruption": 1000}
    counted = [_add("count", amount, when=when) for when, amount in moments.items()]
    rest = {"duration": 0.17}
    behaviors = [
        behavior("swing", steps=[_wait(0.25, effects=counted)], cooldown={"duration": 0.5}),
        behavior("hurry", steps=[_wait(0.13), do("face", place="point(3, 9)"), _wait(0.27)], effects=counted),
        behavior("tire", steps=[_wait(9, give_up_after=0.33, effects=counted)], effects=counted, retry_delay=0.15),
        behavior("peek", go_on="mod(time, 1) < 0.55", steps=[_wait(9, turn=200, effects=counted)], effects=counted),
        behavior("insist", steps=[_wait(0.05, requires="time > 1.2")], retry_delay=0.07, retry_growth=2, cooldown=rest),
        behavior("talk", steps=[do("say", text="I have {self.count / 3}.", duration="0.35")], effects=counted),
        behavior("blink", effects=counted, cooldown=rest),
        behavior("hum", mode="tandem", effects=counted, cooldown=rest),
        behavior(
            "gamble",
            steps=[FOREVER],
            effects=[_add("count", 7, when="each_second", chance="0.6"), do("chat", when="each_second")],
        ),
    ]
    return _alone(behaviors, properties=[number("count", bounded=False), number("thirst", drift=30)])


def _walks():
    behaviors = [
        _on("fetch", "post", steps=[do("move_to"), do("move_to", place="point(1, 1)", within=0.2, pace=2)]),
        _on("run", "post", steps=[do("flee", distance="6"), do("flee", distance="", give_up_after=0.5)]),
        _on("close_in", "post", steps=[do("keep_range", nearest="1", farthest="2", duration="1.25")]),
        _on("back_off", "post", steps=[do("keep_range", nearest="6", farthest="7", duration="")]),
        behavior("roam", steps=[do("wander", radius="2"), do("wander", place="point(0, 0)", duration="1.55")]),
        behavior("grope", steps=[do("move_to", place="self.mark")]),
        behavior("stray", steps=[do("patrol", route="self.beat")]),
        behavior("round", go_on="mod(time, 2) < 1.5", steps=[do("patrol", route="self.beat", repeat=False, pace=2)]),
        behavior(
            "flinch", cycle="fixed", lock="time > 0.5", steps=[do("move_to", place="point(-1, 2)")], cooldown=_ONCE
        ),
    ]
    made = _alone(
        behaviors,
        [thing("post", 4, 2.2, type="post"), agent("sentry", 1, 0.4, archetype="sentry", values={"beat": "yard"})],
        types=[{"id": "post"}],
        properties=[{"id": "mark", "kind": "point"}, {"id": "beat", "kind": "route"}],
        scenario={"routes": [{"id": "yard", "points": [(4, 4), (0, 0), (4, 0)]}]},
    ).model_dump()
    made["archetypes"] = [*made["archetypes"], made["archetypes"][0] | {"id": "sentry", "sets": ["round", "flinch"]}]
    return type(project())(**made)


def _fight():
    """Blows that land together, luck, rules, drift, contested loot, and a noise that others hear."""
    hit = [_add("health", -35, "target", chance="0.8"), _add("health", 5), set_to("hurt_by", "self")]
    blast = _add("health", "-10 - distance(recipient)", recipients="everyone", condition="distance(recipient) < 3")
    behaviors = [
        behavior("hit", on="others", lock="is_enemy(target)", steps=[do("move_to"), _wait(0.25)], effects=hit),
        behavior("blast", mode="tandem", effects=[blast, do("noise", duration="0.35")], cooldown={"duration": 1.3}),
        _on("eat", "apple", rank=1, effects=[do("destroy"), _add("health", 20)]),
        _on("gawk", "flare", weight=0.1, steps=[do("face"), _wait(0.2)], effects=[do("forget")]),
    ]
    rules = [
        {"id": "dies", "condition": "self.health <= 0", "effects": [do("destroy"), do("flare", duration="0.5")]},
        {"id": "cries", "condition": "self.health < 50", "once": True, "effects": [do("chat", text="Ow, {self}!")]},
    ]
    entities = [
        *(agent(f"red_{at}", at, 0, type="knight", faction="red") for at in range(3)),
        *(agent(f"blue_{at}", at, 2.3, type="knight", faction="blue") for at in range(2)),
        thing("apple", 1, 1, type="apple"),
    ]
    return _project(
        behaviors,
        entities,
        types=[{"id": "mortal", "rules": rules}, {"id": "knight", "parent": "mortal"}, {"id": "apple"}],
        properties=[number("health", default=100, drift=-2), {"id": "hurt_by", "kind": "entity"}],
        factions=_SIDES,
    )


def _work():
    """A goal whose children reserve, take, carry and build, for workers who contend for all of it."""
    dig = do("transfer", property="ore", into="gold", amount="9", partial=True, when="each_second")
    behaviors = [
        _on(
            "job",
            "mine",
            mode="goal",
            layers=[{"children": ["claim"]}, {"children": ["dig"]}],
            effects=[_add("jobs", 1)],
        ),
        behavior("claim", on="others", steps=[do("move_to")], effects=[do("reserve", when="start")], retry_delay=0.3),
        behavior("dig", on="others", steps=[_wait(0.45, effects=[dig], requires="target.ore > 1")]),
        behavior(
            "build", weight=0.5, steps=[do("build", type="hut", place="self.position + point(1.5, 0)")], retry_delay=1
        ),
        _on("keep", "hut", rank=1, effects=[do("reserve", keep=True)], cooldown=_ONCE),
        behavior(
            "share",
            mode="tandem",
            on="others",
            lock="target.reserved_by == self and time > 3.5",
            effects=[do("release")],
        ),
        behavior("hire", mode="tandem", effects=[do("spawn", type="hut", paid=True)], cooldown={"duration": 2.2}),
    ]
    return _project(
        behaviors,
        [
            *(agent(f"worker_{at}", 0, at, faction="red") for at in range(3)),
            thing("mine", 2, type="mine", values={"ore": 11}),
        ],
        {"does": ["job", "build", "keep", "share", "hire"], "think_interval": 0.3},
        types=[{"id": "mine"}, {"id": "hut", "cost": {"gold": 3.0}, "build_time": 0.35}],
        properties=[number("ore", visible=False), number("gold", owner="faction", default=1), number("jobs")],
        factions=_SIDES,
    )


def _things():
    """A coin in a closed chest that only the trusted may fill."""
    first = {"cooldown": _ONCE, "retry_delay": 1000}
    behaviors = [
        _on("snatch", "gem", rank=9, steps=[do("move_thing")], **first),
        _on(
            "rummage",
            "chest",
            rank=8,
            steps=[do("move_to", requires="count(e for e in contents(target)) > 5")],
            **first,
        ),
        _on("open", "chest", rank=7, effects=[do("open_or_close")], **first),
        _on("take", "coin", rank=6, steps=[do("move_thing"), do("move_to", place="point(2, 1)")], **first),
        _on(
            "stow",
            "coin",
            rank=5,
            steps=[do("move_thing", destination='best(1 for e in known where is_a(e, "chest"))')],
            **first,
        ),
        _on("drop", "coin", rank=4, effects=[do("move", destination="point(9, 9)")], **first),
        behavior("gather", rank=3, effects=[do("move", recipients="known", destination="self")], **first),
        behavior("vanish", rank=2, effects=[do("destroy", who="self")], **first),
    ]
    entities = [
        agent("me", domain="inventory"),
        thing("chest", 2, type="chest"),
        {"id": "coin", "type": "coin", "inside": "chest"},
        thing("gem", 7, type="gem"),
    ]
    return _project(
        behaviors,
        entities,
        {"reach": 1},
        types=[
            {"id": "chest", "domain": "closed_container", "destination_constraint": "trust"},
            {"id": "coin"},
            {"id": "gem"},
        ],
        constraints=[{"id": "trust", "conditions": [{"condition": "destination.trust > 5", "message": "No."}]}],
        properties=[number("trust", visible=False, default=2)],
    )


def _scouts():
    """What one sees gets to others by radio, by headquarters, and by a briefing."""
    lossy = do("radio", to="both", delay=0.35, loss=0.4, range=30)
    behaviors = [
        behavior("go_out", lock="self.stationed", steps=[do("deploy", place="point(5, 0)")], cooldown=_ONCE),
        _on("spy", "camp", steps=[do("move_to")], effects=[do("learn", property="secret")], cooldown=_ONCE),
        behavior(
            "go_home", lock='since_ran("spy") < 99', steps=[do("return_to_base", place="point(4, 0)")], cooldown=_ONCE
        ),
        _on("report", "camp", mode="tandem", effects=[lossy], cooldown={"duration": 0.4}),
        behavior("rouse", mode="tandem", on="others", effects=[do("give_key", key="up", who="target")], cooldown=_ONCE),
        behavior("rise", lock='has_key("up")', effects=[do("take_key", key="up"), _add("secret", 1)]),
        behavior(
            "recruit",
            lock="time > 2.5",
            effects=[do("spawn", type="camp", archetype="blind", starts=starts) for starts in ("briefed", "stationed")],
            cooldown=_ONCE,
        ),
        behavior("desert", steps=[do("return_to_base", place="point(0, 0)")]),
        behavior(
            "tell_all", mode="tandem", effects=[do("radio", everything=True, who="self")], cooldown={"duration": 2}
        ),
    ]
    entities = [
        agent("scout", faction="red", starts="stationed"),
        *(agent(f"ear_{at}", -12 * at, 3, archetype="blind", faction="red") for at in range(4)),
        agent("nomad", 0, 9, archetype="nomad"),
        thing("camp", 8, type="camp", values={"secret": 4}),
    ]
    return _project(
        behaviors,
        entities,
        {
            "does": ["go_out", "spy", "go_home", "report", "rouse", "recruit"],
            "sight": {"range": 7, "field_of_view": 360},
        },
        {"blind": {"does": ["rise", "tell_all"], **_BLIND}, "nomad": {"does": ["desert"], **_BLIND}},
        types=[{"id": "camp"}],
        properties=[number("secret", visible=False)],
        keys=[{"id": "up", "lifetime": "until_taken"}],
        factions=_SIDES,
    )


def _envoys():
    """A faction's phase records, groups and begs, a request pays, and stances change as far as a peace allows."""

    def at(time, name, *effects):
        return behavior(
            name, on="others", lock=f"time > {time} and target.faction != faction", effects=effects, cooldown=_ONCE
        )

    grouping = do("group", property="band", center="middle", within="1.5", recipients="everyone")
    behaviors = [
        at(0.5, "befriend", do("stance", stance="ally", mutual=True), do("keep_the_peace", duration="0.55")),
        at(0.8, "betray_too_soon", do("stance", stance="enemy", mutual=True)),
        at(
            1.4,
            "betray",
            do("stance", stance="enemy"),
            do("chat", who="target", to="recipient", text="Ha, {recipient}."),
        ),
        at(1.8, "convert", do("change_faction")),
        behavior(
            "watch",
            mode="tandem",
            on="others",
            lock="target.faction != faction",
            effects=[
                set_to("mood", "if is_ally(target) then 2 else if is_enemy(target) then 1 else 0", "self"),
                set_to("thanks", "tribute_from(target)", "self"),
            ],
        ),
    ]
    phase = {
        "id": "beg",
        "records": [{"property": "alarm", "value": "time * 1000"}],
        "effects": [do("ask", request="aid", recipients="factions"), grouping],
        "routines": [{"every": "0.45", "effects": [_add("gold", 1)]}],
        "transitions": [{"after": "1.5", "effects": [do("chat", text="Over.")]}],
    }
    gift = do("transfer", property="gold", source="self", who="target", amount="4")
    return _project(
        behaviors,
        [agent("me", faction="red"), thing("foe", 5, faction="blue"), thing("stone", 4), thing("rock", 3)],
        properties=[
            *map(number, ("band", "mood", "thanks")),
            {"id": "middle", "kind": "point"},
            number("gold", owner="faction", default=9),
            number("alarm", owner="world"),
        ],
        factions=[{**_SIDES[0], "emergency_plan": "drill"}, _SIDES[1]],
        requests=[{"id": "aid", "answer_after": 0.2, "effects": [gift]}],
        detectors=[do("condition", id="drill", condition="time > 0.25")],
        handlers=[{"id": "cope", "phases": [phase]}],
        emergency_plans=[{"id": "drill", "detectors": ["drill"], "handlers": ["cope"]}],
    )


def _example(name):
    """On an open plain, with nothing scripted and no end."""
    made = open_project(f"example:{name}")[0]
    archetypes = tuple(each.model_copy(update={"keeps_apart": False}) for each in made.archetypes)
    kept = made.scenario().model_dump(
        exclude={"terrain", "level", "events", "outcomes", "expectations", "metrics", "sweep", "balance"}
    )
    scenario = type(made.scenario())(**kept)
    return made.model_copy(update={"archetypes": archetypes, "scenarios": (scenario,)})


SMALL_SCENES = {
    "timers": (_timers, 32),
    "walks": (_walks, 45),
    "fight": (_fight, 55),
    "work": (_work, 50),
    "things": (_things, 25),
    "scouts": (_scouts, 35),
    "envoys": (_envoys, 25),
}
IS_LONG = bool(os.environ.get("MINDBENCH_TEST_EVERYTHING"))
# The ticks of a short test and of a long one. The warehouse's clerk comes to a zone soon after, which is a game's job.
_EXAMPLE_TICKS = {
    "farmyard": (30, 100),
    "first-steps": (30, 100),
    "heist": (80, 300),
    "last-stand": (10, 40),
    "recon": (30, 150),
    "squad": (8, 30),
    "village": (30, 100),
    "warehouse": (40, 120),
    "zombies": (30, 100),
}
SCENES = SMALL_SCENES | {name: (partial(_example, name), ticks[IS_LONG]) for name, ticks in _EXAMPLE_TICKS.items()}


@cache
def scene(name):
    make, ticks = SCENES[name]
    return recorded(make(), ticks, beliefs_every=1 if name in SMALL_SCENES else 10)
