"""The score breakdown: every context of the watched agent, and under each, every consideration."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOption,
    QStyleOptionViewItem,
    QTreeView,
)

from model.analysis.contexts import Context, Factor
from model.analysis.wording import number_text
from widgets.common import add_action, tip
from widgets.sparkline import draw_sparkline
from widgets.tables import ROOT, Index, paint_hint
from widgets.theme import theme, tint

COLUMNS = {
    "Behavior → target": "Each behavior is scored against each target. Click to ask why not; double-click to edit.",
    "Raw": "The input, in its own unit. A star marks a fallback that stands in for an unknown value.",
    "Norm.": "Normalized: where the input lies in its range, 0 to 1.",
    "Curve": "The curve, and the point on it.",
    "Resp.": "Response: what the curve gives, 0 to 1.",
    "Comp.": "Compensated: the factor that goes into the score. For a whole context, the score.",
}
NAME, RAW, NORMALIZED, CURVE, RESPONSE, COMPENSATED = range(len(COLUMNS))
_ROWS_AT_ONCE = 100
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class _Term:
    """A line of the breakdown that is not a consideration."""

    name: str
    value: str
    rules_out: bool = False


def title_of(context: Context) -> str:
    return f"{context.behavior.part.label()} → {context.target_name}"


def remark_of(context: Context) -> str:
    roles = {"tandem": f"fired in wave {context.wave}" if context.wave else "tandem", "child": "part of a goal"}
    kinds = [
        *(["fixed cycle"] if context.cycle == "fixed" else []),
        *([roles[context.role]] if context.role in roles else []),
    ]
    return "; ".join([*kinds, *context.blocked_by])


def _key(context: Context) -> tuple[str, str, str]:
    return context.behavior.part.id, context.target, context.cycle


class ScoreModel(QAbstractItemModel):
    """A child's internal id is its parent's row plus one."""

    def __init__(self, parent: QTreeView) -> None:
        super().__init__(parent)
        self.contexts: list[Context] = []
        self._lines: dict[int, list[Factor | _Term]] = {}
        self._listed = _ROWS_AT_ONCE

    def show(self, contexts: list[Context], scrolled: int) -> None:
        self.beginResetModel()
        self._listed = scrolled + _ROWS_AT_ONCE
        self.contexts, self._lines = contexts, {}
        self.endResetModel()

    def list_up_to(self, count: int) -> None:
        """A crowd has thousands of contexts, and Qt lays out every row that it is told of."""
        if (count := min(count, len(self.contexts))) > self._listed:
            self.beginInsertRows(ROOT, self._listed, count - 1)
            self._listed = count
            self.endInsertRows()

    def canFetchMore(self, parent: Index) -> bool:
        return not parent.isValid() and self._listed < len(self.contexts)

    def fetchMore(self, _parent: Index) -> None:
        self.list_up_to(self._listed + _ROWS_AT_ONCE)

    def lines(self, row: int) -> list[Factor | _Term]:
        if row not in self._lines:
            context = self.contexts[row]
            part = context.behavior.part
            self._lines[row] = [
                *context.factors,
                _Term("Weight", f"{part.weight:.2f}"),
                *([_Term("Attraction", f"{context.attraction:+.2f}")] if context.attraction else []),
                *([_Term("Momentum", f"×{context.momentum:.2f}")] if context.momentum != 1 else []),
                *([_Term("Rank", str(part.rank))] if part.rank else []),
                *(
                    _Term(f"Lock: {name}", "open" if is_open else "closed", not is_open)
                    for name, is_open in context.locks
                ),
                *(_Term(f"Ruled out: {reason}", "", True) for reason in context.blocked_by),
            ]
        return self._lines[row]

    def at(self, index: Index) -> tuple[Context, Factor | _Term | None]:
        parent = index.internalId()
        return (
            (self.contexts[parent - 1], self.lines(parent - 1)[index.row()])
            if parent
            else (self.contexts[index.row()], None)
        )

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        return self.createIndex(row, column, parent.row() + 1) if 0 <= row < self.rowCount(parent) else ROOT

    def parent(self, index: Index = ROOT) -> QModelIndex:  # type: ignore[override]
        return self.createIndex(index.internalId() - 1, 0, 0) if index.internalId() else ROOT

    def hasChildren(self, parent: Index = ROOT) -> bool:
        return not parent.internalId()

    def rowCount(self, parent: Index = ROOT) -> int:
        if not parent.isValid():
            return min(self._listed, len(self.contexts))
        return 0 if parent.internalId() or parent.column() else len(self.lines(parent.row()))

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        title, meaning = list(COLUMNS.items())[section]
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter if section == CURVE else _RIGHT if section else None
        return (
            title
            if role == Qt.ItemDataRole.DisplayRole
            else tip(meaning)
            if role == Qt.ItemDataRole.ToolTipRole
            else None
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _RIGHT if index.column() else None
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.ForegroundRole):
            return None
        context, line = self.at(index)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(_tooltip(context, line))
        if role == Qt.ItemDataRole.ForegroundRole:
            return QColor(theme().error) if isinstance(line, Factor) and line.response == 0 else None
        return _texts(context, line).get(index.column())


def _texts(context: Context, line: Factor | _Term | None) -> dict[int, str]:
    if line is None:
        return {NAME: title_of(context), RAW: remark_of(context), COMPENSATED: f"{context.score:.3f}"}
    if isinstance(line, _Term):
        return {NAME: line.name, COMPENSATED: line.value}
    return {
        NAME: line.consideration.part.label(),
        RAW: number_text(line.raw) + "*" * line.used_fallback,
        NORMALIZED: "–" if line.normalized is None else f"{line.normalized:.2f}",
        RESPONSE: f"{line.response:.2f}",
        COMPENSATED: f"{line.compensated:.2f}",
    }


def _tooltip(context: Context, line: Factor | _Term | None) -> str:
    if not isinstance(line, Factor):
        return line.name if line else f"{title_of(context)}: {context.score:.6g}\n{remark_of(context)}".strip()
    part, read = line.consideration.part, line.consideration.input
    fallback = "\nThe input is unknown, so its fallback is used." if line.used_fallback else ""
    return (
        f"{part.label()}\n{read.label()} is {number_text(line.raw, 4)} {read.unit}, in a range of {part.low:g} to "
        f"{part.high:g}.{fallback}"
    )


class _CurveCell(QStyledItemDelegate):
    def __init__(self, model: ScoreModel, parent: QTreeView) -> None:
        super().__init__(parent)
        self._model, self._height = model, parent.fontMetrics().height() + 8

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(40, self._height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        context, line = self._model.at(index)
        if isinstance(line, Factor) and index.column() == CURVE:
            point = None if line.normalized is None else (line.normalized, line.response)
            draw_sparkline(
                painter,
                QRectF(option.rect).adjusted(8, 3, -4, -3),
                line.consideration.part.curve,
                context.behavior.part.color,
                point,
            )
        else:
            super().paint(painter, option, index)


class ScoreTree(QTreeView):
    opened = Signal(str, object)
    """The ids of the behavior, and of the consideration or None, that was double-clicked."""
    pin_wanted = Signal(object)
    picked = Signal(object, object)
    """A context, and the id of a consideration or None."""

    def __init__(self) -> None:
        super().__init__()
        self.hint = ""
        self.source = ScoreModel(self)
        self._unfolded: dict[tuple[str, str, str], bool] = {}
        self._top_score = 1.0
        self.setModel(self.source)
        self.setItemDelegate(_CurveCell(self.source, self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformRowHeights(True)
        self.setIndentation(11)
        self.setExpandsOnDoubleClick(False)
        self.setSelectionMode(QTreeView.SelectionMode.NoSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column in range(RAW, len(COLUMNS)):
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance("Comp.") + (20 if column == CURVE else 12))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("Comp.") * 5 + 220)
        self.expanded.connect(lambda index: self._remember(index, True))
        self.collapsed.connect(lambda index: self._remember(index, False))

    def show_contexts(self, contexts: list[Context]) -> None:
        """Winners come first and are unfolded, unless the user has folded them."""
        scrolled = self.verticalScrollBar().value()
        self._top_score = max([1.0, *(context.score for context in contexts)])
        self.source.show(
            sorted(contexts, key=lambda context: (not context.won, context.role != "solo", -context.score)), scrolled
        )
        self.blockSignals(True)
        for row, context in enumerate(self.source.contexts[: self.source.rowCount()]):
            if self._unfolded.get(_key(context), context.won and context.role == "solo"):
                self.expand(self.source.index(row, 0))
        self.blockSignals(False)
        if scrolled:
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Qt's own signals would miss a double-click whose first click made the rows be listed anew."""
        if (
            index := self.indexAt(event.position().toPoint())
        ).isValid() and event.button() == Qt.MouseButton.LeftButton:
            self._toggle(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self._open(index)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (index := self.indexAt(event.pos())).isValid():
            context, menu = self.source.at(index)[0], QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            add_action(menu, f"Pin as an expectation: {title_of(context)}", lambda: self.pin_wanted.emit(context))
            menu.popup(event.globalPos())

    def _remember(self, index: QModelIndex, is_open: bool) -> None:
        self._unfolded[_key(self.source.at(index)[0])] = is_open

    def _toggle(self, index: QModelIndex) -> None:
        context, line = self.source.at(index)
        if not index.internalId():
            self.setExpanded(index.siblingAtColumn(0), not self.isExpanded(index.siblingAtColumn(0)))
        self.picked.emit(context, line.consideration.part.id if isinstance(line, Factor) else None)

    def reveal(self, wanted: Context) -> None:
        for row, context in enumerate(self.source.contexts):
            if _key(context) == _key(wanted):
                self.source.list_up_to(row + _ROWS_AT_ONCE)
                self.expand(index := self.source.index(row, 0))
                self.scrollTo(index, QTreeView.ScrollHint.PositionAtTop)

    def _open(self, index: QModelIndex) -> None:
        context, line = self.source.at(index)
        self.opened.emit(context.behavior.part.id, line.consideration.part.id if isinstance(line, Factor) else None)

    def drawRow(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        context, line = self.source.at(index)
        box = QRect(0, option.rect.top(), self.viewport().width(), option.rect.height())
        painter.save()
        if isinstance(line, Factor):
            super().drawRow(painter, option, index)
        elif line:
            self._draw_term(painter, box.adjusted(2 * self.indentation() + 3, 0, -4, 0), line)
        else:
            self._draw_context(painter, box, context, self.isExpanded(index))
        painter.restore()

    def _draw_term(self, painter: QPainter, box: QRect, term: _Term) -> None:
        painter.setPen(QColor(theme().error if term.rules_out else theme().muted))
        painter.drawText(box, _RIGHT, term.value)
        room = box.width() - self.fontMetrics().horizontalAdvance(term.value) - 6
        painter.drawText(
            box,
            Qt.AlignmentFlag.AlignVCenter,
            self.fontMetrics().elidedText(term.name, Qt.TextElideMode.ElideRight, room),
        )

    def _draw_context(self, painter: QPainter, box: QRect, context: Context, is_open: bool) -> None:
        look, color, is_out = theme(), context.behavior.part.color, bool(context.blocked_by)
        painter.fillRect(box.adjusted(0, 1, 0, -1), QColor(look.stripe))
        bar = QRectF(box.adjusted(0, 1, 0, -1))
        bar.setWidth(max(3.0, box.width() * context.score / self._top_score))
        painter.fillRect(bar, tint(color, 0.12 if is_out else 0.3))
        painter.fillRect(QRectF(bar.topLeft(), bar.bottomLeft()).adjusted(0, 0, 3, 0), QColor(color))
        arrow = QStyleOption()
        arrow.initFrom(self)
        arrow.rect = QRect(3, box.top(), 14, box.height())
        arrow.state = QStyle.StateFlag.State_Children | (
            QStyle.StateFlag.State_Open if is_open else QStyle.StateFlag.State_None
        )
        self.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorBranch, arrow, painter, self)
        font = QFont(self.font())
        font.setBold(context.won)
        painter.setFont(font)
        painter.setPen(QColor(look.muted if is_out else look.text))
        painter.drawText(box.adjusted(0, 0, -4, 0), _RIGHT, score := f"{context.score:.3f}")
        room = box.adjusted(18, 0, -painter.fontMetrics().horizontalAdvance(score) - 12, 0)
        title = painter.fontMetrics().elidedText(
            "★ " * context.won + " ".join(title_of(context).split()), Qt.TextElideMode.ElideRight, room.width()
        )
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, title)
        room.setLeft(room.left() + painter.fontMetrics().horizontalAdvance(title) + 8)
        font.setBold(False)
        font.setPointSizeF(font.pointSizeF() - 1)
        painter.setFont(font)
        painter.setPen(QColor(look.muted))
        # The whole remark if it fits, else its gist. Unfolding the row gives every reason in full.
        gist = context.blocked_by[0].partition(" by ")[0].partition(" with ")[0] if is_out else remark_of(context)
        fitting = (
            text for text in (remark_of(context), gist) if painter.fontMetrics().horizontalAdvance(text) <= room.width()
        )
        painter.drawText(room, _RIGHT, next(fitting, ""))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_hint(self, self.hint)
