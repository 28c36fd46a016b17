"""Keeping the verdicts on a project's situations up to date as it is edited."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QObject, Signal

from model.schema.project import Project
from model.situations.scoring import base_record
from model.situations.verdicts import Verdict, verdicts, verdicts_at_once
from widgets.jobs import Job

CHECKING = Verdict(None, reason="Checking…")


class VerdictWatch(QObject):
    """They are there at once after an edit that can change no input. After any other, a moment later."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.found: Sequence[Verdict] = []
        """One for each situation. While they are being checked, each has its last verdict."""
        self._project = Project()
        self._job = Job(self)
        self._job.produced.connect(self._take)
        self._job.ended.connect(self._on_end)

    @property
    def is_checking(self) -> bool:
        return self._job.is_running

    def follow(self, project: Project) -> None:
        before = self._project
        self._project = project
        if not (project.situations or before.situations):
            return
        found = verdicts_at_once(project)
        if found is None:
            last = {each.id: verdict for each, verdict in zip(before.situations, self.found, strict=True)}
            found = [last.get(each.id, CHECKING) for each in project.situations]
            self._job.start(lambda: _checking(project))
        else:
            self._job.cancel()
        self._take(found)

    def _take(self, found: Sequence[Verdict] | None) -> None:
        if found is not None:
            self.found = found
            self.changed.emit()

    def _on_end(self, fault: str) -> None:
        self._take([Verdict(None, reason=fault)] * len(self.found) if fault else self.found)


def _checking(project: Project) -> Iterator[Sequence[Verdict] | None]:
    """It yields after each situation, so that the next edit can end it."""
    for situation in project.situations:
        base_record(project, situation)
        yield None
    yield verdicts(project)
