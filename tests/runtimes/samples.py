"""Small, short projects whose vectors between them depend on every function, curve, detector and effect.

A new kind needs one more line in one of the tables here. `test_coverage.py` fails until it has one.
"""

from functools import cache

from model.formats.vectors.recorder import Recorder
from tests.building import FOREVER, WALL, agent, at, behavior, do, number, project, set_to, terrain, thing
from tests.model.simulation.timed import timed_project

HOSTS = {"is_big": lambda size: size > 2}

FORMULAS = {
    "arithmetic": [
        *(
            "time + 2",
            "19.9",
            "7 - time * 3",
            "9 / 4",
            "2 ^ 3.5",
            "-(time - 6)",
            "min(3, 8)",
            "max(4, 11)",
            "abs(1 - 6.2)",
        ),
        *("clamp(30, 1, 13)", "mod(-3, 10)", "remainder(-3, 10) + 4.5", "floor(9.7)", "ceil(11.2)", "sqrt(70)"),
        *("log(50)", "exp(2.7)", "point(6.5, 1).x", "point(1, 7.5).y", "if time < 99 then 5.5 else 1", "random() * 20"),
    ],
    "logic": [
        *("target.health < 6", "target.health <= 6", "target.health > 6", "target.health >= 6", "target.health == 6"),
        *("target.health != 6", "is_ally(target) and true", "is_enemy(target) or false", 'not is_a(target, "person")'),
        "is_big(target.health - 4)",
    ],
    "senses": [
        *("distance(target)", "angle(target) / 10", "age(target) + 0.5", "confidence(target) * 12", "in_view(target)"),
        *("line_of_sight(target)", "is_known(target.secret)", "is_known(best(1 for e in contents(target)))"),
    ],
    "map": [
        *("path_length(target)", "height_at(target) * 3", "explored() * 15", "nearest_unexplored().x + 4"),
        *('terrain_at(target) == "mud"', 'terrain_at(target) == "wall"'),
    ],
    "things": [
        *("can_move(target, self)", "could_move(self, target)", "is_inside(target, self)", "world.weather"),
        *("sum(e.health for e in contents(target))", "count(e for e in deep_contents(target)) * 4"),
    ],
    "rooms": ["can_move(self, target, point(1.15, 1.5))", "could_move(self, target, target.position, 1)"],
    "groups": [
        "count(e for e in known_and_self where e.faction == faction) * 9",
        *("mean(e.health for e in known)", "min(e.health for e in known)", "max(e.health for e in known)"),
        *("any(e.health > target.health for e in known)", "all(e.health >= target.health for e in known)"),
        *("centroid(e for e in known).x", "best(e.health for e in known).health + 3"),
    ],
    "factions": [
        *('stance(target) == "enemy"', 'stance(target) == "ally"', "count(f for f in factions where in_play(f)) * 0.9"),
        *('answer("help", target) == "accepted"', "tribute_from(target)", 'cost("box", faction.gold)'),
        *('can_afford("box")', 'can_afford("tower")'),
    ],
    "mind": [
        *('has_key("pass")', 'has_key("badge")', 'last_failure("stumble") == "requirement"'),
        *("if in_emergency() then 1 else 19", "acting_on(target)"),
        *('min(since_ran("stumble") * 9, 17)', 'running_for("breathe") * 25', "phase_time() * 20"),
    ],
}
"""Scored on every target, from 0 to 20. A number must be above zero somewhere, and a test both true and false."""

CURVES = [
    do("linear", slope=0.8, y_shift=0.1),
    do("polynomial", exponent=3),
    do("logistic", exponent=0.7),
    do("logit"),
    do("normal", exponent=0.4, x_shift=0.1),
    do("sine", slope=0.9),
    do("step", below=0.2, above=0.7),
    do("points"),
    do("points", smooth=True),
]

_FALLING = "max(10 - time * 20, 0)"
DETECTORS = [
    do("sudden_loss", measures=[{"measure": _FALLING, "fraction": 0.5}]),
    do("count_lost", measure=_FALLING, lost="fraction", fraction=0.4),
    do("count_lost", measure=_FALLING, lost="number", number=7),
    do("count_lost", measure=_FALLING, lost="last"),
    do("attrition", among="", measure=_FALLING, limit=5),
    do("condition", condition="time > 0.05", duration=0.2),
]
"""Each must be quiet at first, and fire within half a second."""

EFFECTS = {
    "values": [
        (set_to("health", 17), "box", "target.health == 17"),
        (do("add", property="health", amount="2"), "box", "target.health == 19"),
        (do("transfer", property="health", amount="4"), "box", "target.health == 15"),
        (do("group", property="band", within="0.5"), "box", "target.band > 0"),
        (do("reserve", keep=True), "box", "target.reserved_by == self"),
        (do("release"), "box", 'is_a(target, "box") and target.reserved_by == none'),
        (do("open_or_close", closed=True), "box", "target.closed"),
    ],
    "entities": [
        (do("spawn", type="tower"), "box", 'any(is_a(e, "tower") for e in known)'),
        (do("noise"), "box", 'any(is_a(e, "noise") for e in known)'),
        (do("flare"), "box", 'any(is_a(e, "flare") for e in known)'),
        (do("move", amount="1", way="forced", spot="self.position"), "box", "is_inside(target, self)"),
        (do("destroy"), "coin", 'not any(is_a(e, "coin") and not e.missing for e in known)'),
    ],
    "minds": [
        (do("give_key", key="badge"), "box", 'has_key("badge")'),
        (do("take_key", key="badge"), "box", 'not has_key("badge")'),
        (do("learn", property="secret"), "box", "is_known(target.secret)"),
        (do("radio"), "box", None),
        (do("forget"), "ghost", 'not any(is_a(e, "ghost") for e in known)'),
    ],
    "diplomacy": [
        (do("ask", request="help"), "foe", 'answer("help", target) == "accepted"'),
        (do("stance", stance="ally"), "foe", 'is_a(target, "foe") and is_ally(target)'),
        (do("keep_the_peace"), "foe", None),
        (do("stance", stance="enemy"), "foe", 'is_a(target, "foe") and is_enemy(target)'),
        (do("chat", text="{target} of {target.faction} has {target.health / 3}."), "foe", None),
        (do("change_faction"), "foe", 'is_a(target, "foe") and target.faction == faction'),
        (do("chat"), "friend", 'is_wiped_out("blue") and not is_wiped_out("green") and not is_wiped_out("absent")'),
    ],
}
"""In order: an effect, the type of its target, and any sign of it that the agent then acts on."""

_ONCE = {"duration": 1000, "per_target": True}
_WORLD = {
    "properties": [
        number("health"),
        number("band"),
        number("secret", visible=False),
        number("gold", owner="faction", default=9),
        number("weather", owner="world", default=14),
    ],
    "types": [
        {"id": "person", "domain": "inventory", "space": "room"},
        {"id": "friend", "parent": "person"},
        {"id": "foe", "parent": "person"},
        {
            "id": "box",
            "domain": "open_container",
            "space": "room",
            "destination_constraint": "left",
            "cost": {"gold": 3.0},
        },
        {"id": "tower", "cost": {"gold": 50.0}},
        {"id": "coin"},
        {"id": "ghost"},
    ],
    "constraints": [{"id": "left", "conditions": [{"condition": "spot.x > 1.1 and spot.x < 1.6"}]}],
    "factions": [
        {"id": "red", "stances": {"green": "ally", "blue": "enemy"}, "emergency_plan": "drill"},
        {"id": "green"},
        {"id": "blue"},
        {"id": "absent"},
    ],
    "terrain_types": [{"id": "mud", "cost": 2}, WALL, {"id": "ice", "cost": 1.5}],
    "keys": [{"id": "pass", "lifetime": "until_taken"}, {"id": "badge", "lifetime": "until_taken"}],
    "requests": [{"id": "help", "answer_after": 0}],
    "host_functions": [{"id": "is_big", "parameters": [{"holds": "number"}]}],
    "handlers": [{"id": "cope", "phases": [{"id": "alarm", "transitions": [{"after": "1"}]}]}],
}
_SCENE = {
    "terrain": terrain(
        "....#... .~..#... ....#... ........",
        legend={"#": "wall", "~": "mud"},
        heights=["00000000", "01000000", "00200000", "00000000"],
        known=False,
    ),
    "knowledge": [do("entity", subject="ghost", holder="agent", agent="me", age=3, values={"secret": 1})],
    "events": [
        at(0.4, "friend", do("transfer", who="target", source="self", property="gold", amount="5"), target="me"),
        at(0.2, "me", do("ask", request="help"), do("give_key", key="pass"), target="friend"),
    ],
}
_THINGS = [
    thing("friend", 2.5, 2.5, type="friend", faction="green", values={"health": 6}),
    thing("foe", 0.5, 3.5, type="foe", faction="blue", values={"health": 8}),
    thing("box", 1.5, 1.5, type="box", values={"health": 3}),
    thing("coin", type="coin", inside="box", values={"health": 5}),
    thing("ghost", 6.5, 0.5, type="ghost", values={"health": 7}),
]


def _project(behaviors, agents=(), minds=None, detectors=(), **fields):
    """The agent 'me' among a few things. Its faction has an emergency after a quarter of a second."""
    me = agent("me", 0.5, 1.5, type="person", faction="red", heading=20)
    detectors = [do("condition", id="drill", condition="time > 0.25"), *detectors]
    return project(
        behaviors,
        [me, *agents, *_THINGS],
        mind={"sight": {"range": 4}, "does": [each["id"] for each in behaviors]},
        minds=minds,
        scenario=_SCENE,
        detectors=detectors,
        emergency_plans=[{"id": each["id"], "detectors": [each["id"]], "handlers": ["cope"]} for each in detectors],
        **_WORLD,
        **fields,
    )


def _scoring(sample, formulas_and_curves, others=()):
    """A behavior for each. It is chosen once for each target, so the order of the choices follows the scores."""
    behaviors = list(others)
    inputs = []
    for place, (formula, curve) in enumerate(formulas_and_curves):
        name = f"{sample}_{place}"
        inputs.append({"id": name, "formula": formula, "fallback": 0})
        consideration = {"id": "c", "input": name, "high": 20, "curve": curve}
        behaviors.append(behavior(name, on="others", considerations=[consideration], cooldown=_ONCE))
    return _project(behaviors, inputs=inputs)


def _formulas(sample):
    """Two more behaviors give `last_failure` and `running_for` something to look at."""
    stumble = behavior("stumble", rank=1, retry_delay=1000, steps=[do("wait", duration="0", requires="false")])
    breathe = behavior("breathe", cycle="fixed", steps=[FOREVER])
    return _scoring(sample, [(formula, do("linear")) for formula in FORMULAS[sample]], [stumble, breathe])


def _curves():
    return _scoring("curves", [("target.health * 3 - 6.5", curve) for curve in CURVES])


def _detectors():
    """An agent for each, whose plan has that one alone."""
    detectors = [{"id": f"{each['kind']}_{place}", **each} for place, each in enumerate(DETECTORS)]
    minds = {each["id"]: {"does": [], "emergency_plan": each["id"], "sight": None} for each in detectors}
    agents = [agent(name, 7.5, 3.5, archetype=name) for name in minds]
    return _project([], agents, minds, detectors)


def _effects(sample):
    """A blind listener acts on whatever it is told of."""
    once = {"duration": 1000}
    behaviors = [behavior("notice", on="others", weight=0.1, cooldown=_ONCE)]
    for place, (effect, aim, sign) in enumerate(EFFECTS[sample]):
        name = f"{sample}_{place}_{effect['kind']}"
        behaviors.append(behavior(name, on="others", lock=f'is_a(target, "{aim}")', effects=[effect], cooldown=once))
        if sign:
            lock = f'since_ran("{name}") < 1000 and ({sign})'
            behaviors.append(behavior(f"after_{name}", on="others", lock=lock, weight=2, cooldown=once))
    listener = agent("listener", 7.5, 3.5, archetype="listener", faction="red")
    return _project(behaviors, [listener], {"listener": {"does": ["notice"], "sight": None}})


def _retries():
    """A retry delay that grows to its limit, and starts afresh after a success."""
    steps = [do("wait", duration="0.05", requires="time > 1.2 and time < 1.6")]
    return _project([behavior("insist", steps=steps, retry_delay=0.07, retry_growth=2, retry_limit=0.3)])


def _wakes():
    """Keys from a tandem and from a solo of the fixed cycle, for an agent that seldom thinks."""
    gives = [do("give_key", key="now")]
    behaviors = [
        behavior("glance", mode="tandem", cycle="fixed", effects=gives, cooldown={"duration": 0.7}),
        behavior("twitch", cycle="fixed", effects=gives, lock="time > 0.25", cooldown={"duration": 0.7}),
        behavior("react", lock='has_key("now")'),
    ]
    return project(behaviors, mind={"think_interval": 5}, keys=[{"id": "now"}])


def _stacks():
    """The coins that are picked up join the agent's own, and all are then put down."""
    steps = [do("move_thing"), do("wait", duration="0.2"), do("move_thing", destination="self.position")]
    entities = [
        agent("me", domain="inventory"),
        {"id": "own", "type": "coin", "amount": 2, "inside": "me"},
        thing("loose", 0.5, type="coin", amount=5),
    ]
    gather = behavior("gather", on="others", lock="target.container == none and time == 0", steps=steps)
    return project([gather], entities, types=[{"id": "coin", "form": "stack"}])


def _chances():
    """A shot that is likelier from nearby, a blast rolled for each, and a tandem's key that comes at times."""
    effects = [
        do("add", property="health", amount="-1", chance="1.2 - distance(recipient) / 4 - random() / 4"),
        do("add", property="health", recipients="everyone", chance="0.5"),
    ]
    behaviors = [
        behavior("shoot", on="others", effects=effects),
        behavior("glance", mode="tandem", effects=[do("give_key", key="now", chance="0.5")]),
    ]
    entities = [agent("me"), thing("near", 2), thing("far", 3)]
    return project(behaviors, entities, mind={"think_interval": 0}, properties=[number("health")], keys=[{"id": "now"}])


def _places():
    """Teammates contend for places on grids and rings, as a solo, a tandem, a goal and its child, and in a stall."""
    hidden = "not any(line_of_sight(e, target) for e in known where is_enemy(e))"
    walk = [do("move_to", place="target.position + point(0, 0)", within=0.1), do("say", text="At {target}.")]
    rings = {"pattern": "rings", "around": "best(1 for e in known where is_enemy(e))", "radius": 2.2, "spacing": 2.5}
    once = {"duration": 1, "per_target": True}
    behaviors = [
        behavior(
            "hide", hidden, "0.8 + random() / 10", places={"radius": 2, "reserve": 1.5}, steps=walk, cooldown=once
        ),
        behavior("scan", "time_unseen(target) / 2", mode="tandem", places={"radius": 2, "spacing": 1.5}, cooldown=once),
        behavior("raid", "time - 0.5", mode="goal", places=rings, layers=[{"children": ["flank"]}]),
        behavior("flank", f"flank_angle({rings['around']}, target) / 180", places=rings, steps=walk),
        behavior("drift", places={"radius": 1.2, "inner": 0.6, "spacing": 0.7}, effects=[do("noise", place="target")]),
    ]
    entities = [
        *(agent(name, x, 2.5, faction="red") for name, x in (("me", 1.5), ("mate", 2.2))),
        agent("foe", 5.5, 1.5, faction="blue", archetype="idle"),
    ]
    sight = {"sight": {"field_of_view": 120}}
    return project(
        behaviors,
        entities,
        mind={"does": ["hide", "scan", "raid"], "think_interval": 0.3, **sight},
        minds={"idle": {"does": [], "stall_behavior": "drift"}},
        scenario={"terrain": terrain("....... ...#... ....... ...#... .......")},
        factions=[{"id": "red", "default_stance": "enemy"}, {"id": "blue", "default_stance": "enemy"}],
    )


def _variants():
    """Each of a variant's own numbers changes what it does: for a solo, a tandem, a goal's child and when stalled."""
    near = {"formula": "distance(target) / scale"}
    rest = {"duration": 0.2}
    behaviors = [
        behavior("shoot", near, on="others", cooldown=rest),
        behavior("plan", mode="goal", weight=0.1, cooldown={"duration": 0.9}, layers=[{"children": ["aim"]}]),
        behavior("aim", near, on="others", cooldown={"per_target": True}),
        behavior("glance", mode="tandem", cooldown=rest, effects=[do("give_key", key="now")]),
        behavior("doze"),
    ]
    falling = {"consideration": "c0", "low": 0.1, "high": 0.8, "curve": do("linear", slope=-1, y_shift=1)}
    overrides = [
        {"behavior": "shoot", "weight": 2, "cooldown": 0.6, "considerations": [falling]},
        {"behavior": "plan", "rank": 1},
        {"behavior": "aim", "cooldown": 1.5, "considerations": [falling]},
        {"behavior": "glance", "cooldown": 0},
        {"behavior": "doze", "weight": 0.3, "cooldown": 0.3},
    ]
    mind = {"think_interval": 0, "does": ["shoot", "plan", "glance"], "stall_behavior": "doze"}
    minds = {"veteran": {"parent": "mind", "overrides": overrides}, "hero": {"parent": "veteran"}}
    entities = [agent("me"), agent("vet", 2, archetype="veteran"), agent("hero", 5, archetype="hero"), thing("box", 3)]
    fields = {"keys": [{"id": "now"}], "constants": [{"id": "scale", "value": 6}]}
    return project(behaviors, entities, mind, minds, **fields)


_LONGER = {
    "variants": _variants,
    "places": _places,
    "stacks": _stacks,
    "paces": lambda: timed_project(0.13, 0.27, 0.1),
    "retries": _retries,
    "wakes": _wakes,
    "chances": _chances,
}
SAMPLES = [*FORMULAS, "curves", "detectors", *EFFECTS, *_LONGER]


def sample_project(sample):
    if sample in FORMULAS:
        return _formulas(sample)
    if sample in EFFECTS:
        return _effects(sample)
    return {"curves": _curves, "detectors": _detectors, **_LONGER}[sample]()


@cache
def sample_vectors(sample):
    made = sample_project(sample)
    # An effect takes a tick, and so does acting on its sign.
    ticks = max(7, 2 * len(EFFECTS.get(sample, ())) + 1)
    if sample in _LONGER:
        ticks = 25
    return "".join(Recorder(made, made.scenario(), hosts=HOSTS).lines(ticks))
