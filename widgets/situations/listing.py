"""The list of all situations, each with its small picture and its verdict."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from widgets.common import tip
from widgets.document import Document
from widgets.situations.count import color_of, headline, icon_name
from widgets.situations.picture import Drawing
from widgets.theme import icon, theme, tint

_PICTURE_WIDTH = 66
_Index = QModelIndex | QPersistentModelIndex


class _Card(QStyledItemDelegate):
    def __init__(self, document: Document, parent: QListWidget) -> None:
        super().__init__(parent)
        self._document = document

    def sizeHint(self, option: QStyleOptionViewItem, _index: _Index) -> QSize:
        return QSize(100, option.fontMetrics.height() * 3 + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        project = self._document.project
        if index.row() >= len(project.situations):
            return
        situation = project.situations[index.row()]
        verdict = self._document.verdicts.found[index.row()]
        color = color_of(verdict.holds)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, tint(theme().accent, 0.18))
        box = option.rect.adjusted(4, 4, -4, -4)
        picture = QRectF(box.left(), box.top(), _PICTURE_WIDTH, box.height())
        Drawing(project, situation, filter(None, [situation.target]), picture).paint(painter)
        words = box.adjusted(_PICTURE_WIDTH + 8, 0, 0, 0)
        line = option.fontMetrics.height()
        name = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, int(words.width() * 1.7))
        painter.setPen(QColor(theme().text))
        painter.drawText(QRect(words.left(), words.top(), words.width(), 2 * line), Qt.TextFlag.TextWordWrap, name)
        foot = QRect(words.left(), words.bottom() - line, line, line)
        icon(icon_name(verdict.holds), color).paint(painter, foot)
        painter.setPen(QColor(color))
        painter.drawText(foot.adjusted(line + 3, 0, words.width(), 0), 0, headline(verdict))


class SituationList(QListWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._names: list[str] = []
        self.setItemDelegate(_Card(document, self))
        self.setUniformItemSizes(True)
        self.setMinimumWidth(190)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(lambda place: document.select(("situations", place)))

    def show_situations(self, current: int | None) -> None:
        names = [" ".join(each.label().split()) for each in self._document.project.situations]
        self.blockSignals(True)
        if names != self._names:
            self._names = names
            self.clear()
            self.addItems(names)
            for place, name in enumerate(names):
                self.item(place).setToolTip(tip(name))
        self.setCurrentRow(-1 if current is None else current)
        self.blockSignals(False)
        self.viewport().update()
