"""Plays a scenario, and writes down each call that a game would make and each result that it should get."""

import json
from collections.abc import Iterator

from model.decision.hosts import HostFunctions
from model.formats.config import build_config
from model.formats.vectors.answers import Answers
from model.formats.vectors.changes import Line
from model.formats.vectors.transcript import Transcript
from model.schema.project import Project
from model.schema.scenarios import Scenario
from model.simulation.engine import Simulation
from model.simulation.setup import Setup

RULES = 2
"""Raised when a runtime's results are corrected, so that older vectors are still played by the rules of their day."""
FULL_CHECK_EVERY = 20
"""In ticks: how often every memory and every raw input is written out."""


class Recorder:
    """A simulation that a `Transcript` observes, and the text of the test vectors that comes of it."""

    def __init__(
        self, project: Project, scenario: Scenario, seed: int | None = None, hosts: HostFunctions | None = None
    ) -> None:
        answers = Answers()
        self.setup = Setup(project, scenario, seed, answers.noting(project, hosts or {}))
        self.simulation = Simulation(self.setup)
        self._transcript = Transcript(self.simulation, answers)
        self.simulation.observer = self._transcript
        self.warnings: list[str] = []

    def lines(self, ticks: int, saves: bool = False) -> Iterator[str]:
        """JSON Lines: the header, and then one piece of text for each tick.

        With `saves`, the runtime is saved and restored or reloaded on every tick, which must make no difference.
        """
        setup = self.setup
        yield _text(
            {
                "kind": "mindbench-vectors",
                "format": 2 if saves else 1,
                "rules": RULES,
                "scenario": setup.scenario.id,
                "seed": str(setup.seed),
                "tick_length": setup.tick_length,
                "ticks": ticks,
                "config": build_config(setup.project),
            }
        )
        for number in range(ticks):
            self._transcript.is_full = number % FULL_CHECK_EVERY == 0 or number == ticks - 1
            events = self.simulation.step()
            self.warnings += [event.details["message"] for event in events if event.kind == "warning"]
            lines = self._transcript.lines
            yield "".join(map(_text, _with_saves(lines, number) if saves else lines))


def _with_saves(lines: list[Line], tick: int) -> Iterator[Line]:
    """In turn just before the agents think, and between their thinking and their acting."""
    for line in lines:
        save = {"do": "restore" if tick % 3 else "reload"}
        if line["do"] == "think" and tick % 2:
            yield save
        yield line
        if line["do"] == "decided" and not tick % 2:
            yield save


def _text(line: Line) -> str:
    if "answers" in line:
        line = {**line, "answers": [[*question, answer] for question, answer in line["answers"].items()]}
    return json.dumps(line, ensure_ascii=False, allow_nan=False, separators=(",", ":")) + "\n"
