"""Going through all of a recording's decisions, a little at a time, and noting those that stand out."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from model.errors import MindbenchError
from model.formats.files import FileError
from model.recordings.recording import Recording, Stretches
from model.recordings.scoring import change, disagreement, scored_again
from model.recordings.stretch import Thought
from model.schema.project import Project

MOST_FINDINGS = 2000


@dataclass(frozen=True)
class Finding:
    """One agent's decisions in a row that stand out. The text is about the first."""

    tick: int
    agent: str
    agent_name: str
    text: str
    count: int = 1


class Review:
    """With no project, it finds where the game disagrees with its own config. With one, what that would change."""

    def __init__(self, recording: Recording, project: Project | None = None) -> None:
        self.recording = recording
        self.project = project
        self.findings: list[Finding] = []
        """The earliest."""
        self.looked_at = 0
        self.found = 0
        self.unscored = 0
        self.why_unscored = ""
        """For the first that could not be."""
        self.fault: FileError | None = None
        """The first damaged line. The rest of its stretch is passed over."""
        self._stretches = Stretches(recording)
        self._done_to = -1
        self._number = 0
        self._offset = -1
        self._pending: Iterator[Thought] | None = None
        self._latest: dict[str, tuple[int, str]] = {}
        """For each agent whose last decision stood out: the place of its finding, and what makes another the same."""

    @property
    def is_behind(self) -> bool:
        """Whether more has been read than it has been through."""
        return self._done_to != self.recording.last_tick

    @property
    def summary(self) -> str:
        total = self.recording.thought_count
        scored = self.looked_at - self.unscored
        among = f"{scored:,} decision{'' if scored == 1 else 's'}"
        if self.is_behind and not self.recording.is_growing:
            among += f" so far, of {total:,}"
        if not total:
            return "The game watched no agent, so there are no decisions to score."
        if self.is_behind and not self.looked_at:
            return "No decision has been scored yet."
        if self.project:
            sentences = [f"The project would change {f'{self.found:,}' if self.found else 'none'} of {among}."]
        elif self.found:
            sentences = [f"The game disagrees with the workbench on {self.found:,} of {among}."]
        else:
            sentences = [f"The game agrees with the workbench on {among}."]
        if len(self.findings) == MOST_FINDINGS:
            sentences.append("Only the earliest are listed.")
        if self.unscored:
            sentences.append(f"{self.unscored:,} cannot be scored. {self.why_unscored}")
        if self.fault:
            sentences.append(f"Some cannot be read. {self.fault}")
        return " ".join(sentences)

    def go_on(self, seconds: float = float("inf")) -> bool:
        """For about so long. True if it has been through all that has been read."""
        deadline = time.perf_counter() + seconds
        self._pending = self._pending or self._thoughts()
        for thought in self._pending:
            self._look_at(thought)
            if time.perf_counter() > deadline:
                return False
        self._pending = None
        return True

    def _thoughts(self) -> Iterator[Thought]:
        while self._number < len(self.recording.seek_points):
            last_tick = self.recording.last_tick
            is_last = self._number == len(self.recording.seek_points) - 1
            try:
                self.recording.config(self.recording.seek_points[self._number].config)
                for thought in self._stretches[self._number].thoughts_after(self._offset):
                    self._offset = thought.place.offset
                    yield thought
            except FileError as fault:
                self.fault = self.fault or fault
            if is_last:
                self._done_to = last_tick
                return
            self._number += 1

    def _look_at(self, thought: Thought) -> None:
        self.looked_at += 1
        try:
            text = self._judge(thought)
        except MindbenchError as error:
            self.unscored += 1
            self.why_unscored = self.why_unscored or str(error)
            text = ""
        if text:
            self._note(thought, text)
        else:
            self._latest.pop(thought.agent, None)

    def _judge(self, thought: Thought) -> str:
        config = self.recording.config(thought.config).project
        if self.project:
            return change(config, self.project, thought)
        return disagreement(config, thought, scored_again(config, thought))

    def _note(self, thought: Thought, text: str) -> None:
        self.found += 1
        # A number that is wrong is wrong by another amount on each tick.
        gist = text if self.project else text.rpartition(" is ")[0] or text
        place, former = self._latest.get(thought.agent, (0, None))
        if gist == former:
            self.findings[place] = replace(self.findings[place], count=self.findings[place].count + 1)
        elif len(self.findings) < MOST_FINDINGS:
            self._latest[thought.agent] = len(self.findings), gist
            self.findings.append(Finding(thought.tick, thought.agent, thought.agent_name, text))
        else:
            self._latest.pop(thought.agent, None)
