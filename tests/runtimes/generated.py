"""Projects made by chance, which between them use every part of the mind."""

import random
from functools import cache

from model.formats.vectors.recorder import Recorder
from model.schema.checks import structural_problems
from model.schema.paths import changed, get, put
from tests.building import agent, at, behavior, do, number, project, set_to, tandem, terrain, thing

HOSTS = {"mood": lambda who, level: None if level > 70 else len(who or "") * level / 400}
NUMBERS = [
    *("distance(target) / 12", "target.health / 100", "self.health / 100", "age(target) / 2", "confidence(target)"),
    *("random()", "angle(target) / 180", "since_ran() / 3", "running_for()", "mod(time - 9, 1.3)", "phase_time()"),
    *("mood(target, self.health)", "path_length(target) / 15", "explored()", "height_at(target)", "target.secret"),
    *("mean(e.health for e in known) / 90", "min(distance(e) * random() for e in known where is_enemy(e)) / 5"),
    *("distance(centroid(e for e in known)) / 6", "best(e.health for e in known).radius", "remainder(-time, 0.7) + 1"),
    *("sum(e.amount for e in deep_contents(target))", "max(age(e.health) for e in known)", "faction.gold / 9"),
    *("count(f for f in factions where in_play(f)) / 3", "sqrt(target.position.x - 3) / 3", "log(time) / exp(1)"),
    *("floor(time) ^ 2 / ceil(time)", "clamp(abs(self.position.y - 4), 0.2, 0.9)", 'cost("box", faction.gold) / 9'),
    "distance((self.position + target.position * 2) / 3 - point(1, 1), nearest_unexplored()) / 9",
]
TESTS = [
    *("is_enemy(target)", "not is_ally(target)", "in_view(target)", 'has_key("brief")', 'not has_key("brief")'),
    *('has_key("timed")', 'not has_key("kept")', "line_of_sight(target)", "could_move(target, self)"),
    *(
        "can_move(target, point(5, 5))",
        "is_known(target.secret)",
        "target.missing",
        "in_emergency()",
        "is_known(target)",
    ),
    *('last_failure() == "nothing"', "any(e.health < 50 for e in known)", "all(e.secret > 0 for e in known)"),
    *('is_a(target, "box")', 'terrain_at(target) != "wall"', 'can_afford("box")', "is_inside(target, self)"),
    *('target.temper == "calm"', 'stance(target) == "neutral"', "target.health >= 40", "random() <= 0.7"),
]


def _curve(luck):
    kind = luck.choice(["linear", "polynomial", "logistic", "logit", "normal", "sine", "step", "points", "points"])
    if kind == "step":
        return {"kind": kind, "threshold": luck.random(), "below": 0.3}
    if kind == "points":
        return {
            "kind": kind,
            "points": [(x, luck.random()) for x in (0.1, 0.3, 0.7, 0.9)],
            "smooth": luck.random() < 0.6,
        }
    bend = {"exponent": luck.choice([-1.0, 0.5, 2.0, 3.0])} if kind in ("polynomial", "logistic", "normal") else {}
    return {"kind": kind, "slope": luck.uniform(-1, 2), "x_shift": luck.choice([0.0, 0.2]), "y_shift": 0.3, **bend}


def _test(luck):
    return luck.choice(["{0}", "{0} or {1}", "{0} or {1}", "{0} and {1}"]).format(*luck.sample(TESTS, 2))


def _behavior(luck, name, **fields):
    responses = [
        {"formula": luck.choice([*NUMBERS, _test(luck), _test(luck)]), "fallback": luck.choice([None, 0.4])}
        for _ in range(luck.randrange(4))
    ]
    key = luck.choice(["brief", "timed", "kept"])
    who = luck.choice(["self", "self", "target"])
    effects = [
        do(luck.choice(["give_key", "give_key", "take_key"]), key=key, who=who),
        do("add", property="health", amount="-9 * random()", when=luck.choice(["start", "interruption"])),
        do("radio", to="both", everything=True, delay=0.3),
        do("noise", duration="0.5"),
        do("move", way=luck.choice(["actor", "simulation", "into", "forced"])),
        do("ask", request="help", recipients="factions"),
    ]
    made = behavior(
        name,
        *responses,
        on=luck.choice(["self", "others", "others", "both"]),
        lock=_test(luck) if luck.random() < 0.3 else None,
        go_on=_test(luck) if luck.random() < 0.2 else None,
        weight=luck.uniform(0.3, 2),
        rank=int(luck.random() < 0.15),
        cycle="fixed" if luck.random() < 0.2 else "update",
        interruptible=luck.random() < 0.8,
        retry_delay=0.4,
        cooldown={"duration": luck.choice([0, 0.5]), "per_target": luck.random() < 0.5, "after_interruption": True},
        steps=[luck.choice([do("move_to", give_up_after=0.6), do("wait", duration="0.3"), do("move_thing")])],
        effects=[effects[0], *luck.sample(effects[1:], 1)],
    )
    return made | fields


def _layer(luck, *children):
    return {"finish": luck.choice(["all", "any", "none"]), "children": children, "patience": 0.3}


def generate(seed):
    luck = random.Random(seed)
    behaviors = [_behavior(luck, f"b{place}") for place in range(9)]
    behaviors += [_behavior(luck, f"t{place}", mode="tandem") for place in range(3)]
    behaviors += [
        tandem("pulse", lock='not has_key("timed")', gives="timed"),
        _behavior(luck, "inner", mode="goal", layers=[_layer(luck, "b0"), _layer(luck, "b1")]),
        _behavior(luck, "outer", mode="goal", weight=2, layers=[_layer(luck, "b2", "inner"), _layer(luck, "b3")]),
    ]
    detectors = [
        do("sudden_loss", window=luck.choice([None, 1]), measures=[{"measure": "mod(-time, 1.7)", "fraction": 0.5}]),
        do(
            "count_lost",
            measure="count(e for e in known where e.health > 50)",
            lost=luck.choice(["fraction", "number"]),
        ),
        do("attrition", measure="target.health", window=1, limit=8),
        do("condition", condition="random() < 0.8", duration=0.4),
    ]
    onward = {"leads_to": "phase", "phase": "after", "after": "0.5", "effects": [do("give_key", key="brief")]}
    alarm = {
        "id": "alarm",
        "sets": ["spare"],
        "sets_are": luck.choice(["added", "swapped_in"]),
        "transitions": [onward],
    }
    alarm["records"] = [{"property": "gold", "value": "time"}]
    alarm["routines"] = [{"every": "0.2", "effects": [set_to("secret", "random()", recipients="known")]}]
    ways_out = [{"leads_to": "resigned", "condition": "random() < 0.02"}, {"after": "0.3"}]
    after = {"id": "after", "counts_as_normal": luck.random() < 0.5, "transitions": ways_out}

    def spot():
        return luck.uniform(1, 9), luck.uniform(3, 7)

    entities = [
        agent(f"a{place}", *spot(), faction=luck.choice(["red", "blue"]), type="person", heading=luck.uniform(0, 360))
        for place in range(4)
    ]
    entities += [agent("seer", *spot(), archetype="seer", type="person"), thing("crate", *spot(), type="box")]
    entities += [agent("chief", *spot(), faction="red", starts="stationed"), thing("coin", *spot(), inside="crate")]
    made = project(
        behaviors,
        entities,
        mind={
            "think_interval": luck.choice([0, 0.3]),
            "selection": {"pick": luck.choice(["best", "draw"]), "fraction": 0.5, "threshold": luck.choice([0, 0.4])},
            "stall_behavior": luck.choice([None, "b8"]),
            "emergency_plan": luck.choice([None, "plan"]),
            "reach": 3,
            "sight": {"range": 5, "position_error": 0.5},
        },
        minds={"seer": {"omniscient": True}, "spare": {"does": ["b4", "b5", "t0"]}},
        scenario={
            "terrain": terrain(".......... ....#..... " + ".......... " * 8),
            "events": [at(2, "a3", do("destroy", who="self"))],
        },
        combine=luck.choice(["compensated", "product", "geometric_mean"]),
        recheck_limit=luck.choice([1, 32]),
        properties=[
            number("health", default=80, noise=20),
            number("secret", confidence_needed=0.8, knowledge="rumours"),
            number("gold", owner="faction", default=5, public=luck.random() < 0.5),
            {"id": "temper", "kind": "enumeration", "options": ["calm", "wild"], "wrong_guess": 0.9, "fixed": True},
        ],
        knowledge_types=[
            {"id": "contacts", "max_age": 1, "half_life": 0.7, "default": 0.2, "forget_when": "distance(target) > 6"},
            {"id": "rumours", "max_age": 2, "merge": "surest", "default": 0.6},
        ],
        keys=[
            {"id": "brief", "attractiveness": 0.5},
            {"id": "timed", "lifetime": "timed", "duration": 0.4, "attractiveness": -0.2},
            {"id": "kept", "lifetime": "until_taken"},
        ],
        types=[
            {"id": "person", "domain": "inventory", "mover_constraint": "fit", "move_constraint": "light"},
            {"id": "box", "domain": luck.choice(["open_container", "closed_container"]), "cost": {"gold": 3.0}},
        ],
        constraints=[
            {"id": "fit", "conditions": [{"condition": "mover.health > 60 * amount", "message": "Too weak."}]},
            {"id": "light", "conditions": [{"condition": "thing.health < 30", "message": "It resists."}]},
        ],
        factions=[{"id": "red", "default_stance": "enemy", "emergency_plan": "plan"}, {"id": "blue"}],
        detectors=[{"id": f"d{place}", "cooldown": 0.5, **each} for place, each in enumerate(detectors)],
        handlers=[{"id": "cope", "phases": [alarm, after]}],
        emergency_plans=[{"id": "plan", "detectors": luck.sample(["d0", "d1", "d2", "d3"], 2), "handlers": ["cope"]}],
        requests=[{"id": "help", "answer_after": 0.2, "expires_after": 0.4, "accept_when": "random() < 0.3"}],
        host_functions=[{"id": "mood", "gives": "number", "parameters": [{"holds": "entity"}, {"holds": "number"}]}],
    )
    for index, item in enumerate(made.behaviors):
        for place, each in enumerate(item.considerations):
            shaped = {"curve": _curve(luck), "outside": luck.choice(["clamp", "clamp", "wrap", "extend"]), "high": 1.07}
            made = put(made, ("behaviors", index, "considerations", place), type(each)(**each.model_dump() | shaped))
    return made


def generate_with_places(seed):
    """Half of the behaviors are aimed at places, and lose whatever cannot be asked of one."""
    luck = random.Random(seed)
    made = generate(seed)
    for index, part in luck.sample(list(enumerate(made.behaviors)), len(made.behaviors) // 2):
        places = {
            "pattern": luck.choice(["grid", "rings"]),
            "around": luck.choice(["self", "self.home", "centroid(e for e in known)", "best(e.health for e in known)"]),
            "radius": luck.choice([1.5, 2]),
            "inner": luck.choice([0, 1]),
            "spacing": luck.choice([0.9, 1, 2.5]),
            "reserve": luck.choice([None, 1, 4]),
        }
        made = put(made, ("behaviors", index), changed(part, places=places))
    misfits = {each.path[:4] for each in structural_problems(made) if each.severity == "error"}
    for path in sorted(misfits, reverse=True):
        members = get(made, path[:-1])
        made = put(made, path[:-1], members[: path[-1]] + members[path[-1] + 1 :])
    return made


@cache
def generated_vectors(seed, ticks=40):
    made = generate(seed)
    return "".join(Recorder(made, made.scenario(), seed, HOSTS).lines(ticks))
