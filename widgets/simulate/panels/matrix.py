"""The watched agent's scores as a heat map of behaviors by targets."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from model.records.contexts import Context
from model.records.place_scores import place_scores_in
from model.records.snapshot import Snapshot
from model.schema.behaviors import Behavior
from widgets.common import column, tip
from widgets.simulate.panels.panel import NO_AGENT, Panel
from widgets.simulate.panels.score_rows import remark_of, title_of
from widgets.tables import ROOT, Index, paint_hint
from widgets.theme import theme, tint

Role = Qt.ItemDataRole


class MatrixModel(QAbstractTableModel):
    """Targets run down, best first, since there may be hundreds."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.behaviors: list[Behavior] = []
        self.targets: list[tuple[str, str]] = []
        self._cells: dict[tuple[str, str], Context] = {}
        self._top = 1.0

    def show(self, contexts: list[Context]) -> None:
        behaviors = list({each.behavior.id: each.behavior for each in contexts}.values())
        targets = list(
            {each.target: each.target_name for each in sorted(contexts, key=lambda each: -each.score)}.items()
        )
        is_reshaped = (len(behaviors), len(targets)) != (len(self.behaviors), len(self.targets))
        if is_reshaped:
            self.beginResetModel()
        self.behaviors = behaviors
        self.targets = targets
        self._top = max([1e-9, *(each.score for each in contexts)])
        self._cells = {(each.behavior.id, each.target): each for each in contexts}
        if is_reshaped:
            self.endResetModel()
        elif contexts:
            self.dataChanged.emit(self.index(0, 0), self.index(len(targets) - 1, len(behaviors) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(targets) - 1)
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(behaviors) - 1)

    def at(self, index: Index) -> Context | None:
        return self._cells.get((self.behaviors[index.column()].id, self.targets[index.row()][0]))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.targets)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.behaviors)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_across = orientation == Qt.Orientation.Horizontal
        if not 0 <= section < len(self.behaviors if is_across else self.targets):
            return None
        name = self.behaviors[section].label() if is_across else self.targets[section][1]
        if role == Role.ToolTipRole:
            return tip(name)
        return name if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if (context := self.at(index)) is None:
            return None
        is_out = bool(context.vetoes - {"threshold"})
        if role == Role.DisplayRole:
            star = "★" if context.won else ""
            return f"({context.score:.2f})" if is_out else f"{star}{context.score:.2f}"
        if role == Role.BackgroundRole:
            return tint(theme().muted if is_out else theme().accent, 0.6 * max(context.score, 0) / self._top)
        if role == Role.ForegroundRole and (is_out or not context.score):
            return QColor(theme().muted)
        if role == Role.ToolTipRole:
            return tip(
                f"{title_of(context)}: {context.score:.4g}\n{remark_of(context)}\nA score in brackets is ruled "
                "out. Click for the breakdown."
            )
        return Qt.AlignmentFlag.AlignCenter if role == Role.TextAlignmentRole else None


class _MatrixView(QTableView):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_hint(self, NO_AGENT)


class MatrixPanel(Panel):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.view = _MatrixView()
        self.source = MatrixModel(self.view)
        self.view.setModel(self.source)
        self.view.setFrameShape(QFrame.Shape.NoFrame)
        self.view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        across = self.view.horizontalHeader()
        across.setMinimumSectionSize(self.fontMetrics().horizontalAdvance("n" * 11))
        across.setMaximumSectionSize(self.fontMetrics().horizontalAdvance("n" * 24))
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        across.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.view.verticalHeader().setMaximumWidth(150)
        self.view.clicked.connect(self._pick)
        self.setLayout(column(self.view, margin=4))

    def _pick(self, index: QModelIndex) -> None:
        if context := self.source.at(index):
            self.picked.emit(context)

    def fill(self, snapshot: Snapshot) -> None:
        # Hundreds of places would bury the entities. The belief map shows them all.
        best_places = [each.best for each in place_scores_in(snapshot.decisions) if each.best]
        self.source.show([*(each for each in snapshot.contexts if not each.behavior.places), *best_places])
