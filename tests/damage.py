"""Seeded damage to formulas, projects and Curvature files, and what must hold whatever the damage."""

import copy
import json
import re

from model.checking.problems import find_problems
from model.formats.export import build_config
from model.formats.project_file import dumps, loads
from model.formula.aggregates import AGGREGATES
from model.formula.functions import FUNCTIONS, SPECIAL_FORMS
from model.inspection.explain import explain
from model.simulation.history import History
from model.simulation.setup import Setup

NUMBERS = [0, -1, 1, 2, 0.5, -0.0, 1e-9, 5e-324, 0.001, 37, 360, 1e6, 1e9, -1e9, 2**31, 2**64, 1e308, -1e308]
ODD_VALUES = [None, True, False, "", " ", "x", "self", "भूख", "\0", [], {}, [0, 0], [[]], {"kind": []}, 10**400]
ODD_BYTES = [b"", b"\0", b"\xff", b"\r", b"\xef\xbb\xbf", b"NaN", b"//", b"\\ud800", b"\n=======\n", b"&a;", b"<!--"]
ODD_BYTES += [bytes([mark]) for mark in b"\"'\\{}[],:<>/&-.e09 "]
ODD_TEXTS = ["", " ", "NaN", "INF", "true", "false", "0,5", "not", "x", "भूख", "&quot;", "9" * 500, *map(str, NUMBERS)]
WORDS = [
    *FUNCTIONS,
    *SPECIAL_FORMS,
    *AGGREGATES,
    *re.findall(r"\S+", "self target known factions world none true if then else for in where and or not position"),
    *re.findall(r"\S+", r"""( ( ) ) [ ] , . + - * / ^ < == != ! && = % " ' "a" "\u" 1 0.5 1e999 1e ² ٣ é भूख 😀"""),
    *"\n\0\u00a0\u0301",
]
_LEAVES = {
    "number": ["0", "1", "-1", "0.5", "1e308", "1e-320", "time", "random()", "target.radius", "age(target)"],
    "boolean": ["true", "false", "in_view(target)", "is_known(target.position)", "can_move(target, self)"],
    "entity": ["self", "target", "none", "target.container", "self.reserved_by"],
    "point": ["self.position", "target.position", "target.home", "none"],
    "faction": ["faction", "target.faction", "none"],
    "type": ["self.type", "target.type", "none"],
}
_FORMS = {
    "number": [*(f"(<number> {sign} <number>)" for sign in "+-*/^"), "-<number>", "(<point>).x", "(<entity>).heading"],
    "boolean": ["(<number> < <number>)", "(<entity> == <entity>)", "(not <boolean>)", "(<number> in [1, <number>])"],
    "point": ["(<point> + <point>)", "(<point> * <number>)", "(<point> / <number>)", "(<entity>).position"],
}


def formula(random, wanted="number", depth=3):
    """Nearly always well typed, so that it gets as far as being computed."""
    wanted = wanted if wanted in _LEAVES else random.choice(["entity", "point"] if wanted == "place" else [*_LEAVES])
    if depth == 0:
        return random.choice(_LEAVES[wanted])
    forms = [f"(if <boolean> then <{wanted}> else <{wanted}>)", *_FORMS.get(wanted, ())]
    for name, function in FUNCTIONS.items():
        if function.gives == wanted and set(function.takes) <= {*_LEAVES, "place"}:
            forms.append(f"{name}({', '.join(f'<{taken}>' for taken in function.takes)})")
    for name, aggregate in AGGREGATES.items():
        if aggregate.gives.replace("member", "entity") == wanted:
            source = random.choice(["known", "contents(target)", "deep_contents(self)"])
            each = f"e{depth}"
            forms.append(f"{name}(<{aggregate.takes}> for {each} in {source} where {each} != <entity>)")
    return re.sub(r"<(\w+)>", lambda hole: formula(random, hole[1], random.randrange(depth)), random.choice(forms))


def garbled_formula(random):
    words = re.findall(r"\w+|\S", formula(random))
    for _ in range(random.randint(1, 3)):
        at = random.randint(0, len(words))
        words[at : at + random.randint(0, 2)] = random.choices(WORDS, k=random.randint(0, 2))
    return random.choice([" ", " ", ""]).join(words)


def damaged_bytes(random, data):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data))
        other = random.randrange(len(data))
        junk = random.choice([*ODD_BYTES, data[other : other + 80]])
        data = data[:at] + junk + data[at + random.choice([0, 0, 1, 1, 5, 200]) :]
    return data


def slots_in(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from slots_in(holder[key])


def damaged_project(random, data):
    """Still JSON, and mostly still of the right shape, so that the damage reaches the checks and the engine."""
    tree = json.loads(data)
    slots = list(slots_in(tree))
    for holder, key in random.sample(slots, random.randint(1, 4)):
        if isinstance(holder, list) and key >= len(holder):
            continue
        value = holder[key]
        roll = random.random()
        if roll < 0.05:
            holder[key] = copy.deepcopy(random.choice(ODD_VALUES))
        elif roll < 0.2:
            del holder[key]
        elif isinstance(value, bool):
            holder[key] = not value
        elif isinstance(value, int | float):
            holder[key] = random.choice(NUMBERS)
        elif isinstance(holder, list):
            holder.insert(key, copy.deepcopy(value))
        elif isinstance(value, str) and key not in ("name", "notes") and "(" in value:
            holder[key] = formula(random, random.choice(["number", "boolean", "point"]))
        else:
            namesakes = [other[key] for other, name in slots if name == key and key in other]
            holder[key] = copy.deepcopy(random.choice([each for each in namesakes if each != value] or [None]))
    return json.dumps(tree, indent=1).encode()


def damaged_xml(random, data):
    """Mostly still XML: values, references and tags are changed, and elements go or come twice."""
    text = data.decode("utf-8-sig")
    changes = [
        (r"(?<=>)[^<>\n]+(?=</)", lambda _old: random.choice(ODD_TEXTS)),
        (r"(?<=>)[-\d.]+(?=</)", lambda _old: str(random.choice(NUMBERS))),
        (r'(?<=Ref=")\d+', lambda _old: random.choice(re.findall(r'Id="(\d+)', text))),
        (r"<(\w+)[^<>]*>[^<>]*</\1>|<[^<>]*/>", lambda old: old * random.choice([0, 0, 2])),
        (r'(?<=Id=")\d+"', lambda old: old + ' i:nil="true"'),
        (r"(?<=<)\w+(?= [^<>]*/>)", lambda _old: random.choice(re.findall(r"<(\w+)", text))),
    ]
    for pattern, change in random.choices(changes, k=random.randint(1, 3)):
        found = random.choice(list(re.finditer(pattern, text)))
        text = text[: found.start()] + change(found[0]) + text[found.end() :]
    return text.encode()


def exercise(project, ticks=3):
    """Saves and checks a project. If it has no errors, exports, runs and explains it too, and says that it did."""
    assert loads(dumps(project)) == project
    problems = [problem.as_json(project) for problem in find_problems(project)]
    if any(problem["severity"] == "error" for problem in problems) or not project.scenarios:
        return False
    json.dumps(build_config(project), allow_nan=False)
    history = History(Setup(project, project.scenario()))
    history.seek(ticks)
    json.dumps([explain(history), [event.as_json() for event in history.events()]], allow_nan=False)
    return True
