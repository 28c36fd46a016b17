"""The score breakdown: a row for each behavior, and under it every target and every consideration."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeView,
)

from model.records.contexts import Context
from model.records.score_groups import BehaviorScores
from widgets.common import add_action
from widgets.simulate.panels.score_model import COLUMNS, CURVE, NAME, RAW, RIGHT, ScoreModel
from widgets.simulate.panels.score_rows import (
    FIRST_TARGETS,
    BehaviorRow,
    FactorRow,
    GroupRow,
    MoreRow,
    Row,
    RowKey,
    behavior_key,
    behavior_row,
    title_of,
)
from widgets.sparkline import draw_sparkline
from widgets.tables import Index, paint_hint
from widgets.theme import icon, theme, tint

_MORE_TARGETS = 100


class _FactorCell(QStyledItemDelegate):
    def __init__(self, model: ScoreModel, parent: QTreeView) -> None:
        super().__init__(parent)
        self._model = model
        self._tree = parent
        self._height = parent.fontMetrics().height() + 8

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(40, self._height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._model.at(index)
        if isinstance(row, FactorRow) and row.context and index.column() == CURVE:
            line = row.factor
            point = None if line.normalized is None else (line.normalized, line.response)
            draw_sparkline(
                painter,
                QRectF(option.rect).adjusted(8, 3, -4, -3),
                line.consideration.curve,
                row.context.behavior.color,
                point,
            )
        elif isinstance(row, FactorRow) and index.column() == NAME:
            super().paint(painter, self._widened(option, index), index)
        else:
            super().paint(painter, option, index)

    def _widened(self, option: QStyleOptionViewItem, index: Index) -> QStyleOptionViewItem:
        """A name runs on into the room that its raw value leaves. Names tend to differ at the end, so that stays."""
        raw = self._model.data(index.sibling(index.row(), RAW))
        wider = QStyleOptionViewItem(option)
        spare = self._tree.columnWidth(RAW) - option.fontMetrics.horizontalAdvance(raw) - 6
        wider.rect = option.rect.adjusted(0, 0, max(0, spare), 0)
        wider.textElideMode = Qt.TextElideMode.ElideMiddle
        return wider


def _consideration_of(row: Row) -> str | None:
    return row.factor.consideration.id if isinstance(row, FactorRow) else None


def _order(row: BehaviorRow) -> tuple[bool, bool, bool, float]:
    context = row.context
    has_won = context is not None and context.won
    return not has_won, row.scores.scored.role != "solo", context is None, -context.score if context else 0.0


class ScoreTree(QTreeView):
    opened = Signal(str, object)
    """The ids of the behavior, and of the consideration or None, that was double-clicked."""
    pin_wanted = Signal(object)
    picked = Signal(object, object)
    """A context, and the id of a consideration or None."""
    behavior_picked = Signal(str)
    """The id of one that has no target worth naming."""

    def __init__(self) -> None:
        super().__init__()
        self.hint = ""
        self.source = ScoreModel(self)
        self._scores: list[BehaviorScores] = []
        self._unfolded: set[RowKey] = set()
        self._limits: dict[RowKey, int] = {}
        self._picked: RowKey = ()
        self._top_score = 1.0
        self.setModel(self.source)
        self.setItemDelegate(_FactorCell(self.source, self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformRowHeights(True)
        self.setIndentation(11)
        self.setExpandsOnDoubleClick(False)
        self.setSelectionMode(QTreeView.SelectionMode.NoSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column in range(RAW, len(COLUMNS)):
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance("Comp.") + (20 if column == CURVE else 12))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("Comp.") * 5 + 160)
        self.expanded.connect(lambda index: self._remember(index, True))
        self.collapsed.connect(lambda index: self._remember(index, False))

    def show_scores(self, scores: list[BehaviorScores]) -> None:
        """Winners come first. What the user unfolded stays unfolded."""
        self._scores = scores
        scrolled = self.verticalScrollBar().value()
        rows = sorted((behavior_row(each, self._limits) for each in scores), key=_order)
        self._top_score = max([1.0, *(row.context.score for row in rows if row.context)])
        self.source.show(rows)
        self._unfold_again(rows)
        self._title_columns()
        if scrolled:
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)

    def _unfold_again(self, rows: Sequence[Row]) -> None:
        for row in rows:
            if row.key in self._unfolded:
                self.expand(self.source.index_of(row))
                self._unfold_again(row.children)

    @property
    def scores(self) -> list[BehaviorScores]:
        return self._scores

    @property
    def picked_context(self) -> Context | None:
        """The target that was last clicked, as it is now, if that is not its behavior's best."""
        for scores in self._scores:
            targets = scores.scored.targets
            if self._picked[:3] == (scores.behavior.id, scores.decision.record.cycle, "target"):
                return scores.context(targets.index(self._picked[3])) if self._picked[3] in targets else None
        return None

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
        index = self.indexAt(event.pos())
        if index.isValid() and (context := self.source.at(index).context):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            add_action(menu, f"Pin as an expectation: {title_of(context)}", lambda: self.pin_wanted.emit(context))
            menu.popup(event.globalPos())

    def _remember(self, index: QModelIndex, is_open: bool) -> None:
        key = self.source.at(index).key
        if is_open:
            self._unfolded.add(key)
        else:
            self._unfolded.discard(key)
        self._title_columns()

    def _title_columns(self) -> None:
        self.source.title_factors(any(row.key in self._unfolded for row in self.source.rows))

    def _toggle(self, index: QModelIndex) -> None:
        row = self.source.at(index)
        if isinstance(row, MoreRow) and row.parent:
            self._limits[row.parent.key] = self._limits.get(row.parent.key, FIRST_TARGETS) + _MORE_TARGETS
            self.show_scores(self._scores)
            return
        if row.key:
            self._picked = row.key
            own = self.source.index_of(row)
            self.setExpanded(own, not self.isExpanded(own))
            self._unfold_again(row.children)
        if row.context:
            self.picked.emit(row.context, _consideration_of(row))
        elif isinstance(row, BehaviorRow):
            self.behavior_picked.emit(row.scores.behavior.id)

    def reveal(self, wanted: Context) -> None:
        """Unfolds whatever hides a context, and scrolls to it."""
        top = next((row for row in self.source.rows if row.key == behavior_key(wanted)), None)
        if top is None or wanted.target not in top.scores.scored.targets:
            return
        place = top.scores.scored.targets.index(wanted.target)
        lists = {top.key: top.scores.rivals}
        lists |= {row.key: row.group.places for row in top.children if isinstance(row, GroupRow)}
        path = [top.key]
        for key, places in lists.items():
            if place in places:
                self._limits[key] = max(self._limits.get(key, FIRST_TARGETS), places.index(place) + 1)
                path = list(dict.fromkeys([top.key, key, (*top.key, "target", wanted.target)]))
        self._unfolded.update(path)
        self._picked = path[-1]
        self.show_scores(self._scores)
        rows: Sequence[Row] = self.source.rows
        for key in path:
            found = next(row for row in rows if row.key == key)
            rows = found.children
        self.scrollTo(self.source.index_of(found), QTreeView.ScrollHint.PositionAtTop)

    def _open(self, index: QModelIndex) -> None:
        row = self.source.at(index)
        if row.context:
            self.opened.emit(
                row.context.behavior.id, row.factor.consideration.id if isinstance(row, FactorRow) else None
            )
        elif isinstance(row, BehaviorRow):
            self.opened.emit(row.scores.behavior.id, None)

    def drawRow(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self.source.at(index)
        left = row.depth * self.indentation()
        box = QRect(left, option.rect.top(), self.viewport().width() - left, option.rect.height())
        painter.save()
        if isinstance(row, FactorRow):
            super().drawRow(painter, option, index)
        elif row.key or isinstance(row, BehaviorRow):
            self._draw_bar(painter, box, row)
            self._draw_arrow(painter, box, row, self.isExpanded(index))
            self._draw_heading(painter, box, row)
        else:
            self._draw_term(painter, box.adjusted(self.indentation() + 3, 0, -4, 0), row)
        painter.restore()

    def _draw_term(self, painter: QPainter, box: QRect, row: Row) -> None:
        usual = theme().accent if isinstance(row, MoreRow) else theme().muted
        painter.setPen(QColor(theme().error if row.rules_out else usual))
        painter.drawText(box, RIGHT, row.value)
        room = box.width() - self.fontMetrics().horizontalAdvance(row.value) - 6
        title = self.fontMetrics().elidedText(row.title, Qt.TextElideMode.ElideRight, room)
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, title)

    def _draw_bar(self, painter: QPainter, box: QRect, row: Row) -> None:
        bar = QRectF(box.adjusted(0, 1, 0, -1))
        painter.fillRect(bar, QColor(theme().stripe))
        if row.context:
            bar.setWidth(box.width() * max(0.0, row.context.score) / self._top_score)
            painter.fillRect(bar, tint(row.context.behavior.color, 0.12 if row.rules_out else 0.3))
        if isinstance(row, BehaviorRow):
            bar.setWidth(3)
            painter.fillRect(bar, QColor(row.scores.behavior.color))

    def _draw_arrow(self, painter: QPainter, box: QRect, row: Row, is_open: bool) -> None:
        if not row.key:
            return
        arrow = icon("chevron-down" if is_open else "chevron-right")
        arrow.paint(painter, QRect(box.left() + 3, box.top(), 14, box.height()))

    def _draw_heading(self, painter: QPainter, box: QRect, row: Row) -> None:
        look = theme()
        has_won = row.context is not None and row.context.won
        font = QFont(self.font())
        font.setBold(has_won)
        painter.setFont(font)
        painter.setPen(QColor(look.muted if row.rules_out else look.text))
        painter.drawText(box.adjusted(0, 0, -4, 0), RIGHT, row.value)
        room = box.adjusted(18, 0, -painter.fontMetrics().horizontalAdvance(row.value) - 12, 0)
        tally = row.tally if isinstance(row, BehaviorRow) else ""
        title = painter.fontMetrics().elidedText(
            ("★ " if has_won else "") + " ".join(row.title.split()),
            Qt.TextElideMode.ElideRight,
            room.width() - painter.fontMetrics().horizontalAdvance(tally),
        )
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, title)
        room.setLeft(room.left() + painter.fontMetrics().horizontalAdvance(title) + 4)
        font.setBold(False)
        font.setPointSizeF(font.pointSizeF() - 1)
        painter.setFont(font)
        painter.setPen(QColor(look.muted))
        # The whole remark if it fits, else its gist. Unfolding the row gives every reason in full.
        gist = row.remark.partition(" by ")[0].partition(" with ")[0] if row.context else ""
        notes = [f"{remark}   {tally}".strip() for remark in (row.remark, gist, "")]
        fitting = (text for text in notes if painter.fontMetrics().horizontalAdvance(text) <= room.width())
        painter.drawText(room, RIGHT, next(fitting, ""))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_hint(self, self.hint)
