"""A run of the engine, as what a game would sense on each tick and what its actor should then have done."""

import json

import numpy as np
from mindbench_runtime.conformance import difference

from model.formats.config import build_config
from model.formats.vectors.answers import Answers
from model.formats.vectors.transcript import Transcript
from model.schema.scenarios import Placement
from model.simulation.engine import Simulation
from model.simulation.setup import Setup

SENSED = ("observe", "miss", "learn", "forget", "plant")
_NOT_VALUES = ("seen", "missing", "gone")


class _Watcher(Transcript):
    def after_sensing(self, simulation):
        """This tick's drift is done, as it is at the end of the actor's last."""
        self.values = _values(simulation.state.world)
        super().after_sensing(simulation)


def _values(world):
    codebook = world.codebook
    owners = ["world", *["faction"] * (codebook.first_entity - 1), *["entity"] * len(world)]
    return {
        world.ids[slot]: {
            name: codebook.decode(field, world.values[field, slot], world.ids)
            for field, name in enumerate(codebook.fields)
            if codebook.field_owners[field] == owners[slot] and name not in _NOT_VALUES
        }
        for slot in np.flatnonzero(world.exists).tolist()
    }


def _beliefs(simulation):
    """What each agent with a memory believes of each entity that it knows of."""
    world = simulation.state.world
    codebook = world.codebook
    view = simulation.tick.decisions.beliefs
    contacts = simulation.state.beliefs.contacts
    fields = [at for at, name in enumerate(codebook.fields) if codebook.field_owners[at] == "entity" and name != "seen"]
    pairs = (contacts.knowers != contacts.subjects) & np.isin(contacts.knowers, world.agents)
    pairs &= ~world.stationed[contacts.knowers] & (contacts.subjects >= codebook.first_entity)
    knowers = contacts.knowers[pairs]
    subjects = contacts.subjects[pairs]
    located = view.locate(knowers, subjects)
    columns = {field: np.broadcast_to(view.read(codebook.fields[field], located), knowers.shape) for field in fields}
    return {
        f"{world.ids[knower]} {world.ids[subject]}": {
            codebook.fields[field]: codebook.decode(field, column[row], world.ids) for field, column in columns.items()
        }
        for row, (knower, subject) in enumerate(zip(knowers.tolist(), subjects.tolist(), strict=True))
    }


def _running(simulation):
    mind = simulation.state.mind
    journal = simulation.tick.journal
    behaviors = simulation.setup.project.behaviors
    return [
        f"running {journal.id_of(agent)} {behaviors[index].id} {journal.id_of(int(mind.target[index, agent]))}"
        for index, agent in np.argwhere(mind.running).tolist()
    ]


def _happenings(lines, events):
    """Each as a line of words, as the test's games write them."""
    decided = next(line for line in lines if line["do"] == "decided")
    found = []
    for kind, agent, name, target, detail in decided["events"]:
        if kind != "stopped":
            found.append(f"{kind} {agent} {name or ''} {target or ''} {detail or ''}")
        elif detail == "completed":
            found.append(f"completed {agent} {name}")
    for line in (line for line in lines if line["do"] == "end"):
        who = f"{line['agent']} {line['behavior']}"
        found.append(f"failed {who} {line['failure']}" if "failure" in line else f"completed {who}")
    for event in events:
        details = event.details
        if event.kind == "said":
            audience = f"{details.get('channel', '')} {details.get('listener') or ''}"
            found.append(f"said {event.entity} {details['text']} {audience}")
        elif event.kind in ("spawned", "noise", "flare"):
            found.append(f"spawned {event.entity} {details['subject']}")
    return found


def _is_of_the_map(answer):
    """The game answers the rest itself, as on any plain."""
    return answer[0] in ("explored", "nearest_unexplored") or (answer[0] == "can_stand" and not answer[-1])


def _as_saved(line):
    """A briefing at the start, as the text of a saved report, in which none is false."""
    named = ("faction", "reserved_by", "container")
    subjects = {
        subject: {
            "added": 10**6,
            "facts": [
                [{field: value or False if field in named else value for field, value in values.items()}, *origin]
                for values, *origin in facts
            ],
        }
        for subject, facts in line["report"].items()
    }
    return line | {"report": json.dumps({"kind": "mindbench-report", "format": 1, "subjects": subjects})}


def _note_new_stacks(play, expected, known):
    """A game names the stacks that it splits off. This one takes the names that the engine gave."""
    values = expected[-1]["values"]
    new = [name for name in values if name not in known and values[name]["type"] in play["stacks"]]
    play["ticks"][-1]["new_stacks"] = new


def recorded(project, ticks, seed=1, beliefs_every=1):
    """The play that a game is given, and for each tick what it should report."""
    answers = Answers()
    scenario = project.scenario()
    setup = Setup(project, scenario, seed, answers.noting(project, {}))
    simulation = Simulation(setup)
    watcher = simulation.observer = _Watcher(simulation, answers)
    play = {
        "config": build_config(project),
        "seed": seed,
        "tick_length": setup.tick_length,
        "routes": {route.id: [list(point) for point in route.points] for route in scenario.routes},
        "stacks": [each.id for each in project.types if project.stacks(Placement(id="any", type=each.id))],
        "ticks": [],
    }
    expected = []
    known = set()
    for tick in range(ticks + 1):
        events = simulation.step()
        if tick:
            expected[-1]["values"] = watcher.values
            _note_new_stacks(play, expected, known)
        known |= watcher.values.keys()
        before_thinking = watcher.lines[: [line["do"] for line in watcher.lines].index("think")]
        beliefs = _beliefs(simulation) if tick % beliefs_every == 0 else {}
        calls = [line for line in before_thinking if tick == 0 or line["do"] in SENSED]
        calls = [_as_saved(line) if line["do"] == "receive" else line for line in calls]
        sheet = [each for line in watcher.lines for each in line.get("answers", ()) if _is_of_the_map(each)]
        play["ticks"].append({"calls": calls, "answers": sheet, "beliefs": [pair.split() for pair in beliefs]})
        happenings = [*_happenings(watcher.lines, events), *_running(simulation)]
        expected.append({"happenings": sorted(happenings), "beliefs": beliefs})
    play["ticks"].pop()
    return play, expected[:-1]


def assert_alike(expected, reports):
    for tick, (wanted, report) in enumerate(zip(expected, reports, strict=False)):
        assert "error" not in report, f"on tick {tick}: {report}"
        assert report["happenings"] == wanted["happenings"], f"on tick {tick}"
        found = difference(wanted, {name: report[name] for name in wanted})
        assert not found, f"on tick {tick}{found}"
    assert len(reports) == len(expected)


def with_calls(play, calls, ticks=None, **fields):
    """The play with calls before the senses of some ticks, given by tick, and with no beliefs to report."""
    scripts = [
        script | {"calls": [*calls.get(tick, ()), *script["calls"]], "beliefs": []}
        for tick, script in enumerate(play["ticks"][:ticks])
    ]
    return play | {"ticks": scripts} | fields


def happened(reports, *beginnings):
    """Each with its tick."""
    assert not [report["error"] for report in reports if "error" in report]
    return [
        (tick, each)
        for tick, report in enumerate(reports)
        for each in report["happenings"]
        if each.startswith(beginnings)
    ]
