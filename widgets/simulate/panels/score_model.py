"""Qt's model over the rows of the score breakdown."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTreeView

from model.wording.names import number_text
from widgets.common import tip
from widgets.simulate.panels.score_rows import BehaviorRow, FactorRow, Row, title_of
from widgets.tables import ROOT, Index
from widgets.theme import theme

COLUMNS = {
    "Behavior → target": "Each behavior, on its best target. Click to unfold it; double-click to edit.",
    "Raw": "The input, in its own unit. A star marks a fallback that stands in for an unknown value.",
    "Norm.": "Normalized: where the input lies in its range, 0 to 1.",
    "Curve": "The curve, and the point on it.",
    "Resp.": "Response: what the curve gives, 0 to 1.",
    "Comp.": "Compensated: the factor that goes into the score. For a whole context, the score.",
}
_SCORE = ("Score", "The best score wins. Click a behavior to see what its score is made from.")
NAME, RAW, NORMALIZED, CURVE, RESPONSE, COMPENSATED = range(len(COLUMNS))
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ScoreModel(QAbstractItemModel):
    """An index points to its row, which the rows above it keep alive."""

    def __init__(self, parent: QTreeView) -> None:
        super().__init__(parent)
        self.rows: Sequence[BehaviorRow] = []
        self._replaced: Sequence[BehaviorRow] = []
        self._shows_factors = False

    def title_factors(self, shows_factors: bool) -> None:
        """While every behavior is folded, the columns of the factors are empty, and the last one is the score."""
        if shows_factors != self._shows_factors:
            self._shows_factors = shows_factors
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, RAW, COMPENSATED)

    def show(self, rows: Sequence[BehaviorRow]) -> None:
        self.beginResetModel()
        # Qt may look at the old rows until the reset has ended.
        self._replaced = self.rows
        self.rows = rows
        for place, each in enumerate(rows):
            each.place = place
        self.endResetModel()

    def at(self, index: Index) -> Row:
        row: Row = index.internalPointer()
        return row

    def index_of(self, row: Row) -> QModelIndex:
        return self.createIndex(row.place, 0, row)

    def _under(self, parent: Index) -> Sequence[Row]:
        if not parent.isValid():
            return self.rows
        return () if parent.column() else self.at(parent).children

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        rows = self._under(parent)
        return self.createIndex(row, column, rows[row]) if 0 <= row < len(rows) else ROOT

    def parent(self, index: Index = ROOT) -> QModelIndex:  # type: ignore[override]
        above = self.at(index).parent if index.isValid() else None
        return self.index_of(above) if above else ROOT

    def hasChildren(self, parent: Index = ROOT) -> bool:
        return not parent.isValid() or bool(self.at(parent).key)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._under(parent))

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        title, meaning = list(COLUMNS.items())[section]
        if section != NAME and not self._shows_factors:
            title, meaning = _SCORE if section == COMPENSATED else ("", "")
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return {NAME: None, CURVE: Qt.AlignmentFlag.AlignCenter}.get(section, RIGHT)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(meaning)
        return title if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if index.column() else None
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.ForegroundRole):
            return None
        row = self.at(index)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(_tooltip(row))
        if role == Qt.ItemDataRole.ForegroundRole:
            return QColor(theme().error) if isinstance(row, FactorRow) and row.factor.response == 0 else None
        return _texts(row).get(index.column())


def _texts(row: Row) -> dict[int, str]:
    if not isinstance(row, FactorRow):
        is_term = row.parent is not None and not row.key
        return {NAME: row.title, COMPENSATED: row.value} | ({} if is_term else {RAW: row.remark})
    factor = row.factor
    return {
        NAME: row.title,
        RAW: number_text(factor.raw) + ("*" if factor.used_fallback else ""),
        NORMALIZED: "–" if factor.normalized is None else f"{factor.normalized:.2f}",
        RESPONSE: f"{factor.response:.2f}",
        COMPENSATED: f"{factor.compensated:.2f}",
    }


def _tooltip(row: Row) -> str:
    if isinstance(row, FactorRow):
        part = row.factor.consideration
        read = row.factor.input
        fallback = "\nThe input is unknown, so its fallback is used." if row.factor.used_fallback else ""
        return (
            f"{part.label()}\n{read.label()} is {number_text(row.factor.raw, 4)} {read.unit}, in a range of "
            f"{part.low:g} to {part.high:g}.{fallback}\n{row.remark}"
        ).strip()
    lines = [f"{title_of(row.context)}: {row.context.score:.6g}" if row.key and row.context else row.title, row.remark]
    if isinstance(row, BehaviorRow) and row.context and row.tally:
        lines.append(f"Other targets: {len(row.scores.rivals)} eligible (+)")
        lines.extend(f"{group.text} (✕)" for group in row.scores.ruled_out)
    return "\n".join(filter(None, lines))
