"""Plays the workbench's test vectors: python -m mindbench_runtime.conformance VECTORS [CONFIG]"""

import json
import sys
import time
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from .config import Config, load
from .effects import Effect
from .game import Decision
from .memory import row_of
from .names import MISSING, SENSES
from .plain import plain_row
from .reports import Report
from .runtime import Runtime
from .state import Fact, Game, Row

TOLERANCE = 1e-9
_QUERIES = (
    *("line_of_sight", "path_length", "can_stand", "terrain_at", "height_at"),
    *("nearest_unexplored", "explored", "time_unseen"),
)


class Mismatch(Exception):
    """The runtime did not do what the workbench did."""


def difference(expected: Any, actual: Any) -> str | None:
    """Where two JSON values first differ, and how. NaN counts as null."""
    if isinstance(expected, dict) and isinstance(actual, dict) and expected.keys() == actual.keys():
        pairs = [(name, expected[name], actual[name]) for name in expected]
    elif isinstance(expected, list) and isinstance(actual, list | tuple) and len(expected) == len(actual):
        pairs = list(zip(range(len(expected)), expected, actual, strict=True))
    else:
        is_number = type(expected) in (int, float) and type(actual) in (int, float)
        is_near = is_number and abs(expected - actual) <= TOLERANCE * max(1, abs(expected))
        is_same = is_near or expected == actual or (expected is None and actual != actual)
        return None if is_same else f": expected {str(expected)[:600]}, got {str(actual)[:600]}"
    return next((f"/{name}{found}" for name, *both in pairs if (found := difference(*both))), None)


def summary(decision: Decision | None) -> list[Any] | None:
    """As the vectors hold an explanation."""
    if decision is None:
        return None
    contexts = [
        [
            each.cycle,
            each.behavior,
            each.target,
            each.score,
            sorted(each.blocked_by),
            [r.raw for r in each.considerations],
        ]
        for each in sorted(decision.contexts, key=lambda each: each.behavior)
    ]
    return [decision.tick, decision.behavior, decision.target, contexts]


class Replay(Game):
    """Stands in for the game, with the answers that the workbench's world gave."""

    def __init__(self, lines: Iterable[str], debug: bool, config: Config | None = None) -> None:
        self._lines = map(json.loads, lines)
        header = next(self._lines, None)
        if not isinstance(header, dict) or header.get("kind") != "mindbench-vectors" or header["format"] not in (1, 2):
            raise ValueError("These are not Mindbench test vectors of format 1 or 2.")
        config = config or Config(header["config"])
        for query in _QUERIES:
            setattr(self, query, partial(self._answer, query))
        hosts = {name: partial(self._answer, name) for name in config.names.of["host"]}
        self.runtime = Runtime(config, self, hosts, header["tick_length"], int(header["seed"]), debug)
        self.runtime.state.first_rules = "rules" not in header
        self.checks = 0
        self.seconds_thinking = 0.0
        self.decisions = 0
        self._ticks = header["ticks"]
        self._events = list[Any]()
        self._reports: dict[str, Report] = {}
        self._answers: dict[tuple[Any, ...], Any] = {}

    def play(self) -> "Replay":
        """Raises Mismatch."""
        for line in self._lines:
            if line.pop("refused", False):
                self._expect_refusal(line)
            else:
                self._follow(line)
        self._expect("the number of ticks", self._ticks, self.runtime.state.tick)
        return self

    def _expect(self, what: str, expected: Any, actual: Any) -> None:
        self.checks += 1
        if found := difference(expected, actual):
            raise Mismatch(f"Tick {self.runtime.state.tick}: {what}{found}")

    def _expect_refusal(self, line: dict[str, Any]) -> None:
        what = f"whether '{line['do']}' is refused"
        try:
            self._follow(line)
        except ValueError:
            self.checks += 1
        else:
            self._expect(what, True, False)

    def _answer(self, *question: Any) -> Any:
        if question not in self._answers:
            asked = [list(part) if isinstance(part, tuple) else part for part in question]
            for known, answer in self._answers.items():
                if not difference([list(part) if isinstance(part, tuple) else part for part in known], asked):
                    return answer
            raise Mismatch(f"Tick {self.runtime.state.tick}: the workbench never asked {question}")
        return self._answers[question]

    def apply(self, effects: Sequence[Effect]) -> None:
        began = time.perf_counter()
        line: dict[str, Any] = next(self._lines, {})
        self._expect("effects of a phase", line.get("effects"), [effect[:4] for effect in effects])
        # A line in between may bring answers of its own, and the think goes on with those that it had.
        answers = self._answers
        while (line := next(self._lines, {"do": "resume"}))["do"] != "resume":
            self._follow(line)
        self._answers = answers
        self.seconds_thinking -= time.perf_counter() - began

    def _follow(self, line: dict[str, Any]) -> None:
        runtime = self.runtime
        do = line.pop("do")
        if "answers" in line:
            self._answers = {
                tuple(tuple(part) if isinstance(part, list) else part for part in question): answer
                for *question, answer in line.pop("answers")
            }
        match do:
            case "set":
                runtime.set(line["subject"], **line["values"])
            case "observe":
                for knower, subject, confidence, perceived in line["looks"]:
                    runtime.observe(knower, subject, confidence, line["sense"], perceived, line.get("holds_for", 0))
            case "receive":
                state = runtime.state
                told = {name: plain_row(state, self._row(each)) for name, each in line["report"].items()}
                report = {name: {"added": state.added, "facts": facts} for name, facts in told.items()}
                runtime.receive(line["listener"], report)
            case "plant":
                knower = runtime.state.subject(line["knower"])
                subject = runtime.state.subject(line["subject"])
                row = row_of(runtime.state, knower, subject.index)
                row[:] = [new or old for new, old in zip(self._row(line["facts"]), row, strict=True)]
            case "think":
                began = time.perf_counter()
                self._events = runtime.think(line.get("max_agents"))
                self.seconds_thinking += time.perf_counter() - began
            case "apply":
                self._expect("effects of a phase", line["effects"], [])
            case "decided":
                self._check_decisions(line)
            case "memory":
                self._check_memory(line["knower"], line["subjects"])
            case "report":
                self._reports[line["name"]] = runtime.report(line["sender"], line.get("about"), line.get("kinds"))
            case "deliver":
                runtime.receive(line["listener"], self._reports[line["name"]])
            case "restore":
                self._restore(line)
            case "reload":
                self._expect("what a reload dropped", line.get("dropped", []), runtime.reload(self._config_of(line)))
            case "print_save":
                reports = {name: json.loads(runtime.save_report(each)) for name, each in self._reports.items()}
                print("saved", json.dumps({"saved": json.loads(runtime.save()), "reports": reports}))
            case "explain":
                self._expect(f"explanation of {line['agent']}", line["expect"], summary(runtime.explain(line["agent"])))
            case "effects" | "operands" | "refusal" | "believed":
                expected = line.pop("expect")
                actual = getattr(runtime, do)(**line)
                self._expect(f"{do} {line}", expected, [each[:4] for each in actual] if do == "effects" else actual)
            case _ if do in _PLAIN_CALLS:
                getattr(runtime, do)(**line)
            case _:
                raise ValueError(f"The vectors hold an unknown line, '{do}'.")

    def _config_of(self, line: dict[str, Any]) -> Config:
        return Config(line["config"]) if "config" in line else self.runtime.config

    def _restore(self, line: dict[str, Any]) -> None:
        former = self.runtime
        saved = json.dumps(line["saved"]) if "saved" in line else former.save()
        reports = {name: former.save_report(report) for name, report in self._reports.items()}
        reports |= {name: json.dumps(report) for name, report in line.get("reports", {}).items()}
        restored = Runtime.restore(self._config_of(line), saved, self, former.state.hosts)
        restored.debug = former.debug
        restored.state.first_rules = former.state.first_rules
        self._reports = {name: restored.restore_report(text) for name, text in reports.items()}
        self.runtime = restored
        self._expect("what a restore dropped", line.get("dropped", []), restored.dropped)

    def _row(self, groups: list[Any]) -> Row:
        state = self.runtime.state
        fields = self.runtime.config.names.fields
        row: Row = [None] * len(fields)
        for values, tick, confidence, observer, sense, misperceived, hops in groups:
            for name, value in values.items():
                field = state.config.code("field", name)
                by = state.subject(observer).index
                cell = state.encode("number" if field == MISSING else fields[field].type, value)
                row[field] = Fact(cell, tick, confidence, by, SENSES.index(sense), misperceived, hops)
        return row

    def _check_memory(self, knower: str, subjects: dict[str, Any]) -> None:
        state = self.runtime.state
        names = self.runtime.config.names.field_ids

        def shown(row: Row) -> dict[str, Any]:
            held = ((name, fact) for name, fact in zip(names, row, strict=True) if fact)
            return {name: [*([f.value.real, f.value.imag] if f.value == f.value else []), *f[1:]] for name, f in held}

        actual = {state.subjects[index].id: shown(row) for index, row in state.subject(knower).memory.items()}
        self._expect(f"what {knower} knows of", sorted(subjects), sorted(actual))
        self._expect(f"memory of {knower}", {name: shown(self._row(each)) for name, each in subjects.items()}, actual)

    def _check_decisions(self, line: dict[str, Any]) -> None:
        runtime = self.runtime
        self.decisions += line.get("decisions", 0)
        gauges = {f"{owner} {detector}": each for (owner, detector), each in runtime.state.gauges.items()}
        if "gauges" in line:
            self._expect("gauges", line["gauges"], gauges)
        # A tandem is scored in each wave, and the vectors have the first.
        scored = {(each.agent, each.cycle, each.behavior, each.target): each for each in reversed(runtime.breakdown)}
        if runtime.debug:
            for *whose, contexts in line.get("scores", ()):
                for target, *expected in contexts:
                    found = scored.get((whose[0], whose[1], whose[2], target))
                    actual = found and [found.score, not found.blocked_by, [each.raw for each in found.considerations]]
                    self._expect(f"score of {whose} on {target}", expected, actual and actual[: len(expected)])
        self._expect("events", sorted(line["events"], key=str), sorted(map(list, self._events), key=str))
        for name, expected in line["minds"].items():
            self._expect(f"mind of {name}", expected, [runtime.running(name), runtime.keys(name), runtime.phase(name)])


_PLAIN_CALLS = (
    *("add", "remove", "discard", "take_part", "set_stance", "add_tribute", "ask", "learn", "miss", "forget"),
    *("end", "replace_target", "give_key", "take_key", "change_faction", "set_name", "watch", "next_tick"),
)


def main(arguments: Sequence[str]) -> int:
    if len(arguments) not in (1, 2):
        print(__doc__, file=sys.stderr)
        return 2
    try:
        config = load(arguments[1]) if len(arguments) == 2 else None
        for debug in (True, False):
            with Path(arguments[0]).open(encoding="utf-8") as lines:
                played = Replay(lines, debug, config).play()
            mode = "full breakdown" if debug else "short-circuiting"
            timing = f"{played.decisions} decisions in {played.seconds_thinking:.6f} s"
            print(f"{mode}: {played.checks} checks passed, {timing}")
    except Mismatch as mismatch:
        print(mismatch, file=sys.stderr)
        return 1
    except (OSError, ValueError, LookupError, TypeError) as error:
        print(f"{arguments[0]} cannot be played: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
