"""The places that a behavior is aimed at: their settings, beside a map on which they are scored as they are edited."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox

from model.decision.hosts import HostFunctions
from model.decision.ordering import behaviors_of
from model.inspection.place_preview import PlacePreview, Subject, preview_places
from model.schema.base import Path
from model.schema.behaviors import Behavior
from model.schema.checks import ProjectHasErrors
from model.schema.places import Places
from model.schema.project import Project
from model.schema.specs import specs_of
from widgets.common import Choice, button, column, discard, holding, label, row, tip
from widgets.design.behavior.places_map import PlacesMap
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.forms.form import Fields
from widgets.jobs import Job
from widgets.maps.places import colourings

_SIDE_BY_SIDE_FROM = 600
_MOST_AGENTS_LISTED = 100
_NO_AGENT = "Put an agent on a scenario's map to see how these places score."


def _subjects(project: Project, behavior: Behavior) -> list[tuple[Subject, str]]:
    """Agents that have the behavior come first."""
    minds = {each.id for each in project.archetypes if behavior.id in behaviors_of(project, each)}
    placed = [(scenario, each) for scenario in project.scenarios for each in scenario.entities]
    agents = [(scenario, each) for scenario, each in placed if each.archetype and each.starts != "absent"]
    agents.sort(key=lambda pair: pair[1].archetype not in minds)
    found = []
    for scenario, agent in agents[:_MOST_AGENTS_LISTED]:
        where = f", in {scenario.label()}" if len(project.scenarios) > 1 else ""
        found.append((Subject(scenario.id, agent.id), f"For {agent.label()}{where}"))
    return found


def _previews(
    project: Project, behavior: str, subject: Subject, knows_all: bool, hosts: HostFunctions
) -> Iterator[PlacePreview | str]:
    try:
        yield preview_places(project, behavior, subject, knows_all, hosts) or "This agent is not there at the start."
    except ProjectHasErrors:
        yield "The places are scored once the errors in Problems are fixed."


class PlacesEditor(Editor):
    """Its path is the behavior's. It is hidden, and empty, unless that is aimed at places."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.inner: PlacesPanel | None = None
        self._slot = column()
        self.setLayout(self._slot)

    def refresh(self) -> None:
        has_places = self.value.places is not None
        if has_places and self.inner is None:
            self.inner = PlacesPanel(self.document, self.path)
            self._slot.addWidget(self.inner)
        if self.inner and not has_places:
            discard(self.inner)
            self.inner = None
        self.setVisible(has_places)
        if self.inner:
            self.inner.refresh()


class PlacesPanel(Editor):
    """Scoring is done off the interface thread. Edits that come meanwhile are scored together afterwards."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.fields = Fields(document, (*path, "places"), list(specs_of(Places)), narrow=True, wraps=False)
        self.count = label(role="muted", wrap=True)
        self.map = PlacesMap(document, path)
        self.agent = Choice(8)
        self.agent.setToolTip(tip("The agent for whom the places are scored, as the scenario starts."))
        self.agent.on_pick(self._pick_agent)
        self.colouring = Choice(8)
        self.colouring.setToolTip(tip("What the colours show: the whole score, or one consideration's response."))
        self.colouring.on_pick(self.map.colour_by)
        self.knows_all = QCheckBox("Knows of everyone")
        self.knows_all.setChecked(True)
        self.knows_all.setToolTip(tip("Otherwise it goes by what it sees and is told at the start."))
        self.knows_all.toggled.connect(self._score)
        fit = button("fit-to-screen-outline", "", "Show all the places", self.map.fit)
        tools = row(self.agent, self.colouring, fit, spacing=3)
        tools.setStretch(0, 1)
        tools.setStretch(1, 1)
        self._form = holding(column(self.fields, self.count, self.knows_all, None))
        picture = column(tools, self.map, spacing=3)
        self._sides = row(self._form, picture, spacing=12)
        self._sides.setStretch(0, 2)
        self._sides.setStretch(1, 3)
        self._sides.setAlignment(self._form, Qt.AlignmentFlag.AlignTop)
        self.setLayout(self._sides)

        self._subject: Subject | None = None
        self._scored: object = None
        # It outlives this panel until its thread has stopped.
        self.job = Job(document)
        self.job.produced.connect(self._show_preview)
        self.job.ended.connect(self._on_ended)
        self.destroyed.connect(partial(_retire, self.job))

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= _SIDE_BY_SIDE_FROM
        self._sides.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        super().resizeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._score()

    def _pick_agent(self, subject: Subject) -> None:
        self._subject = subject
        self.refresh()

    def refresh(self) -> None:
        behavior: Behavior = self.value
        assert behavior.places is not None
        subjects = _subjects(self.document.project, behavior)
        if self._subject not in dict(subjects):
            self._subject = subjects[0][0] if subjects else None
        self.agent.show_options(subjects or [(None, "No agent yet")], self._subject)
        options = colourings(behavior)
        if self.map.consideration not in dict(options):
            self.map.colour_by(None)
        self.colouring.show_options([(key, f"Colour: {title}") for key, title in options], self.map.consideration)
        for widget in (self.agent, self.colouring, self.knows_all):
            widget.setEnabled(bool(subjects))
        hint = "Drag the dashed edge, or anyone on the map." if subjects else "Drag the dashed edge."
        self.count.setText(f"About {behavior.places.count():,} places. {hint}")
        self.fields.refresh()
        self.map.show_subject(self._subject)
        self._score()

    def _score(self) -> None:
        if self.is_gone or self.value.places is None or self.job.is_running or not self.isVisible():
            return
        if self._subject is None:
            self._scored = None
            self.map.show_preview(_NO_AGENT)
            return
        document = self.document
        wanted = (document.project, self.value.id, self._subject, self.knows_all.isChecked(), document.host_functions)
        if wanted != self._scored:
            self._scored = wanted
            self.job.start(partial(_previews, *wanted))

    def _show_preview(self, preview: PlacePreview | str) -> None:
        self.map.show_preview(preview)

    def _on_ended(self, trouble: str) -> None:
        if trouble:
            self.map.show_preview(trouble)
        self._score()


def _retire(job: Job, *_panel: object) -> None:
    job.shut_down()
