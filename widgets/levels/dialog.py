"""Import a level: a preview, the mapping, what is left out and what will change."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from pydantic import ValidationError
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QProgressBar,
    QTabWidget,
    QWidget,
)

from model.errors import MindbenchError
from model.formats.levels.importer import (
    TILE_SIZES,
    ImportPlan,
    ImportResult,
    first_plan,
    import_level,
    scenario_for,
    scenarios_from,
)
from model.formats.levels.level import Level, Remark
from model.formats.levels.reading import read_level
from model.merging.changes import Change
from model.schema.levels import LevelLink
from model.schema.paths import changed
from model.schema.project import find
from model.schema.scenarios import Scenario
from widgets.changes.change_list import ChangeList
from widgets.changes.parts import PagedList, wrapping
from widgets.common import Choice, ElidedLabel, button, column, holding, row, set_role, side_by_side, tip
from widgets.document import Document
from widgets.jobs import Job
from widgets.levels.commands import ask_for_level
from widgets.levels.mapping import MappingLists, source_title
from widgets.levels.preview import LevelPreview
from widgets.maps.art import LevelArt, art_of, art_store

_TERRAIN, _OBJECTS, _REPORT, _CHANGES = range(4)


class LevelDialog(QDialog):
    """Reading, mapping and drawing all run in the background. The project changes only on Import, in one step."""

    def __init__(self, parent: QWidget, document: Document, file: Path, scenario_id: str | None) -> None:
        """With a scenario, that one is updated. Otherwise it is the one that came from the level, or a new one."""
        super().__init__(parent)
        document.flush()
        self._document = document
        self._project = document.project
        self._file = file
        scenario = find(self._project.scenarios, scenario_id)
        self._fixed_scenario = scenario
        self._plan: ImportPlan | None = None
        self._art_troubles: tuple[str, ...] = ()
        self.proposal: ImportResult | None = None
        self._reading = Job(self)
        self._mapping = Job(self)
        self._drawing = Job(self)
        self._build_controls()
        self._lay_out(parent)
        self._connect()
        remembering = scenario or next(iter(scenarios_from(self._project, file)), None)
        link = remembering.level if remembering else None
        self._read(link.level if link else "", link.last_import.level_key if link else "")

    def _build_controls(self) -> None:
        self.file_name = ElidedLabel()
        self.browse = button("folder-open-outline", "", "Choose another file", self._choose_file)
        self.level = Choice()
        self.level.setToolTip(tip("This file holds several levels. Each can be a scenario."))
        self.scenario = Choice()
        self.scenario.setToolTip(tip("Make a new scenario, or put the level into one that you have."))
        self.tile_size = QDoubleSpinBox(suffix=" m", decimals=3, singleStep=0.25)
        self.tile_size.setKeyboardTracking(False)
        self.tile_size.setRange(*TILE_SIZES)
        self.tile_size.setToolTip(tip("How many metres one tile of the level is. A person is about 1 m wide."))
        self.shows_art = QCheckBox("Show its art")
        self.shows_art.setToolTip(tip("Draw the level's own tiles and pictures under the maps."))
        self.preview = LevelPreview(self)
        self._lists = MappingLists(self, self._project)
        self.report = PagedList()
        self.changes = ChangeList("Nothing will change.")
        self.tabs = QTabWidget()
        self.tabs.addTab(self._lists.terrain, "Terrain")
        self.tabs.addTab(self._lists.objects, "Objects")
        self.tabs.addTab(self.report, "Report")
        self.tabs.addTab(self.changes, "Changes")
        self.status = wrapping("")
        self.progress = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self.progress.setMaximumWidth(120)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = self.buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)

    def _lay_out(self, parent: QWidget) -> None:
        self.setWindowTitle("Import again" if self._fixed_scenario and self._fixed_scenario.level else "Import a level")
        self._form = QFormLayout()
        named = row(self.file_name, self.browse)
        named.setStretch(0, 1)
        self._form.addRow("File", named)
        self._form.addRow("Level", self.level)
        self._form.addRow("Scenario", self.scenario)
        self._form.addRow("A tile is", row(self.tile_size, self.shows_art, None, spacing=16))
        self._form.setRowVisible(self.level, False)
        side = holding(column(self._form, self.tabs))
        side.setMinimumWidth(400)
        middle = side_by_side(self.preview, side, 620, 440)
        middle.setStretchFactor(0, 1)
        foot = row(self.status, self.progress, self.buttons, spacing=12)
        foot.setStretch(0, 1)
        whole = column(middle, foot, margin=10, spacing=10)
        whole.setStretch(0, 1)
        self.setLayout(whole)
        room = parent.window().size()
        self.resize(min(1100, room.width() - 40), min(640, room.height() - 40))

    def _connect(self) -> None:
        self._reading.produced.connect(self._show_level)
        self._mapping.produced.connect(self._show_result)
        self._drawing.produced.connect(self._show_art)
        for job in (self._reading, self._mapping):
            job.ended.connect(self._show_end)
        self.level.on_pick(self._read)
        self.scenario.on_pick(self._aim_at)
        self.tile_size.valueChanged.connect(lambda metres: self._replan(tile_size=metres))
        self.shows_art.clicked.connect(lambda: self._replan())
        self._lists.edited.connect(self._replan)
        self.changes.compared.connect(self._count_changes)
        self.changes.revert_wanted.connect(self._pass_over)
        self.changes.go_wanted.connect(lambda change: self.preview.point_out(change.path))
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._document.replaced.connect(self.reject)

    @property
    def is_busy(self) -> bool:
        return self._reading.is_running or self._mapping.is_running

    def _choose_file(self) -> None:
        if file := ask_for_level(self, self._file.parent if self._plan else self._document.folder):
            link = self._fixed_scenario.level if self._fixed_scenario else None
            is_alike = file.suffix.lower() == self._file.suffix.lower()
            self._file = file
            self._read("", link.last_import.level_key if link and is_alike else "")

    def _read(self, name: str, key: str = "") -> None:
        self._mapping.cancel()
        self._drawing.cancel()
        self._plan = None
        self._art_troubles = ()
        self.proposal = None
        self.preview.show_result(None)
        self.preview.show_art(None)
        self.file_name.setText(self._file.name)
        self.file_name.setToolTip(tip(str(self._file)))
        file = self._file
        self._reading.start(lambda: iter([read_level(file, name, key)]))
        self._show_state("Reading the level…")

    def _show_level(self, level: Level) -> None:
        self.level.show_options([(name, name) for name in level.siblings], level.name)
        self._form.setRowVisible(self.level, len(level.siblings) > 1)
        self.shows_art.setVisible(bool(level.art))
        self._drawing.start(partial(art_of, level))
        self._begin(level, self._fixed_scenario or scenario_for(self._project, level))

    def _aim_at(self, scenario_id: str | None) -> None:
        if self._plan:
            self._fixed_scenario = None
            self._begin(self._plan.level, find(self._project.scenarios, scenario_id))

    def _begin(self, level: Level, scenario: Scenario | None) -> None:
        plan = first_plan(self._project, level, scenario)
        options = [(each.id, f"Update “{each.label()}”") for each in self._project.scenarios]
        self.scenario.show_options([(None, "A new one"), *options], plan.scenario)
        self._plan = None
        self.tile_size.setValue(plan.tile_size)
        self.shows_art.setChecked(plan.link.shows_art)
        self._lists.show_mapping(level, plan.link)
        self.tabs.setCurrentIndex(_CHANGES if scenario and scenario.level else _TERRAIN)
        self._plan = plan
        self._replan()

    def _replan(self, link: LevelLink | None = None, tile_size: float | None = None) -> None:
        if self._plan is None:
            return
        link = changed(link or self._plan.link, shows_art=self.shows_art.isChecked())
        plan = replace(self._plan, link=link, tile_size=tile_size or self._plan.tile_size)
        self._plan = plan
        project = self._project
        self.proposal = None
        self._mapping.start(lambda: iter([import_level(project, plan)]))
        self._show_state("Working out the map…")

    def _show_result(self, result: ImportResult) -> None:
        self.proposal = result
        self.preview.show_result(result)
        self.changes.compare(self._project, result.project)
        self._show_report()
        self._show_state(result.summary)

    def _show_art(self, art: LevelArt | None) -> None:
        if art:
            self.preview.show_art(art)
            self._art_troubles = art.troubles
            self._show_report()

    def _show_report(self) -> None:
        remarks = list(self.proposal.report) if self.proposal else []
        remarks += [Remark("left_out", "Art", trouble) for trouble in self._art_troubles]
        self.tabs.setTabText(_REPORT, f"Report ({len(remarks):,})" if remarks else "Report")
        rows = []
        for severity, heading in (("note", "Worth knowing"), ("left_out", "Left out")):
            lines = [f"{self._place(each)}: {each.message}" for each in remarks if each.severity == severity]
            if lines:
                rows += [partial(wrapping, heading, "heading"), *(partial(wrapping, line) for line in lines)]
        self.report.show_rows(rows or [partial(wrapping, "Nothing was left out.", "muted")])

    def _place(self, remark: Remark) -> str:
        return source_title(remark.place) if self._plan and remark.place in self._plan.level.sources else remark.place

    def _count_changes(self) -> None:
        self.tabs.setTabText(_CHANGES, f"Changes ({len(self.changes.changes):,})")

    def _pass_over(self, change: Change) -> None:
        """What is kept as it was then counts as the designer's own."""
        result = self.proposal
        if result is None or self.changes.new is not result.project:
            return
        try:
            project = change.reverted()
        except (MindbenchError, ValidationError):
            project = self._project
        scenario = find(project.scenarios, result.scenario.id)
        # A new type or scenario is what the other changes rest on.
        is_needed = project is self._project or (change.kind == "added" and len(change.path) == 2)
        if not is_needed and scenario and scenario.terrain and scenario.level:
            self._show_result(replace(result, project=project))
        else:
            self._show_state("The import cannot do without that change.")

    def _show_end(self, error_text: str) -> None:
        if error_text:
            self.preview.show_result(None)
            self.changes.clear("")
            self._show_state(f"{error_text} Nothing has changed.", "error")
        else:
            self._show_state(self.status.text())

    def _show_state(self, text: str, role: str = "") -> None:
        self.status.setText(text)
        set_role(self.status, role)
        self.progress.setVisible(self.is_busy)
        self.go.setEnabled(self.proposal is not None)
        for control in (self.tabs, self.scenario, self.tile_size, self.shows_art):
            control.setEnabled(self._plan is not None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Return in the box for the tile's size only ends the typing.
        if not (self.tile_size.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)

    def accept(self) -> None:
        result = self.proposal
        if result is None:
            return
        if store := art_store():
            assert result.scenario.level
            store.read_again(result.scenario.level.file)
        is_again = any(each.id == result.scenario.id and each.level for each in self._project.scenarios)
        self._document.rework("Import again" if is_again else "Import a level", lambda _project: result.project)
        self._document.reveal(("scenarios", result.position))
        super().accept()

    def done(self, outcome: int) -> None:
        super().done(outcome)
        for job in self.findChildren(Job):
            job.cancel()
        self._retire()

    def _retire(self) -> None:
        """Work that was given up may take a moment to notice, and Cancel does not wait for it."""
        jobs = self.findChildren(Job)
        if any(job.is_occupied for job in jobs):
            QTimer.singleShot(50, self, self._retire)
            return
        for job in jobs:
            job.shut_down()
        self.deleteLater()
