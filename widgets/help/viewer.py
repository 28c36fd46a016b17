"""The window that shows the manual: contents or search results at the left, and a page at the right."""

from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QImage,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStackedWidget,
    QTextBrowser,
    QTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from widgets.common import button, column, holding, label, row, side_by_side, tip
from widgets.help import manual
from widgets.help.manual import Topic
from widgets.theme import theme, tint

_TOPIC = Qt.ItemDataRole.UserRole
_Resource = QTextDocument.ResourceType
_MARGIN = 18
_MOST_MARKS = 300


def _style() -> str:
    look = theme()
    return f"""
        a {{ color: {look.accent}; }}
        h2, h3 {{ margin-top: 20px; }}
        table {{ border-collapse: collapse; margin-top: 6px; margin-bottom: 6px; }}
        td, th {{ border: 1px solid {look.line}; }}
        th {{ background-color: {look.window}; text-align: left; }}
        pre {{ background-color: {look.window}; white-space: pre-wrap; }}
        code {{ color: {look.keyword}; }}
        blockquote {{ color: {look.muted}; margin-left: 20px; }}
    """


class PageView(QTextBrowser):
    """One page at a time. Qt keeps the history, and asks `loadResource` for each page and picture."""

    def __init__(self) -> None:
        super().__init__()
        self.setOpenLinks(False)
        self.document().setDocumentMargin(_MARGIN)
        self.document().setDefaultStyleSheet(_style())
        self.anchorClicked.connect(self._follow)
        self.sourceChanged.connect(lambda: self.setExtraSelections([]))
        self._redraw_timer = QTimer(self, singleShot=True, interval=120)
        self._redraw_timer.timeout.connect(self._redraw)
        self._drawn_for = self._look()

    @property
    def topic(self) -> Topic:
        """The page, and the heading that it was opened at."""
        page = self.source().path().removeprefix("/docs/").removesuffix(".md")
        headings = (each.heading for each in manual.sections() if each.page == page)
        return Topic(page, next((each for each in headings if manual.anchor_of(each) == self.source().fragment()), ""))

    def show_topic(self, topic: Topic, words: str = "") -> None:
        """Marks the topic's row, or else some words: together where they are, and otherwise each."""
        anchor = manual.anchor_of(topic.heading)
        self._follow(QUrl(f"manual:/docs/{topic.page}.md#{anchor}"))
        start = self._heading_block(topic.heading)
        if topic.row:
            marks = self._row_under(start, topic.row)
        else:
            marks = self._occurrences([words.strip()]) or self._occurrences(words.split())
        self._mark(marks)
        if first := next((each for each in marks if each.position() >= start.position()), None):
            self.setTextCursor(QTextCursor(first.block()))
            self.ensureCursorVisible()

    def _follow(self, link: QUrl) -> None:
        self.setSource(self.source().resolved(link), _Resource.HtmlResource)

    def _heading_block(self, heading: str) -> QTextBlock:
        block = self.document().begin()
        while block.isValid() and not (block.blockFormat().headingLevel() and block.text() == heading):
            block = block.next()
        return block if block.isValid() else self.document().begin()

    def _row_under(self, heading: QTextBlock, words: str) -> list[QTextCursor]:
        block = heading.next()
        while block.isValid() and not block.blockFormat().headingLevel():
            cursor = QTextCursor(block)
            table = cursor.currentTable()
            if table and table.cellAt(cursor).column() == 0 and _names(block.text(), words):
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                return [cursor]
            block = block.next()
        return []

    def _occurrences(self, words: list[str]) -> list[QTextCursor]:
        found: list[QTextCursor] = []
        for word in words:
            cursor = self.document().find(word)
            while not cursor.isNull() and len(found) < _MOST_MARKS:
                found.append(cursor)
                cursor = self.document().find(word, cursor)
        return sorted(found, key=QTextCursor.position)

    def _mark(self, cursors: list[QTextCursor]) -> None:
        style = QTextCharFormat()
        style.setBackground(tint("#f0b000", 0.4))
        marks = []
        for cursor in cursors:
            mark: Any = QTextEdit.ExtraSelection()
            mark.cursor = cursor
            mark.format = style
            marks.append(mark)
        self.setExtraSelections(marks)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        path = QUrl("manual:/docs/").resolved(QUrl(name)).path()
        address = path.removeprefix("/docs/") if path.startswith("/docs/") else f"..{path}"
        if kind != _Resource.ImageResource:
            return manual.html_of(address)
        picture = QImage(str(manual.file_at(address)))
        sharpness = self.devicePixelRatioF()
        width = min(picture.width(), self._look()[0])
        scaled = picture.scaledToWidth(round(width * sharpness), Qt.TransformationMode.SmoothTransformation)
        scaled.setDevicePixelRatio(sharpness)
        return scaled

    def _look(self) -> tuple[int, str]:
        """The room for a picture, whether or not there is a scroll bar, and the style."""
        return max(100, self.width() - self.verticalScrollBar().sizeHint().width() - 2 * _MARGIN - 8), _style()

    def _redraw(self) -> None:
        """Pictures are scaled and colours are set as a page is read, so it is read again."""
        if self._look() == self._drawn_for:
            return
        has_new_colors = self._look()[1] != self._drawn_for[1]
        self._drawn_for = self._look()
        if not has_new_colors and "<img" not in self.toHtml():
            return
        top = self.cursorForPosition(self.rect().topLeft()).position()
        spans = [(each.cursor.anchor(), each.cursor.position()) for each in self.extraSelections()]
        self.document().clear()
        self.document().setDefaultStyleSheet(_style())
        self.setHtml(self.loadResource(_Resource.HtmlResource, self.source()))
        self._mark([self._cursor(*span) for span in spans])
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cursorRect(self._cursor(top, top)).top() if top else 0)

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._redraw_timer.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and not self.source().isEmpty():
            self._redraw_timer.start()


def _names(cell: str, noun: str) -> bool:
    """A cell may list several things, each by the first words of its name: "Set, Add" names "Add to a property"."""
    return any(f"{noun} ".casefold().startswith(f"{each} ".casefold()) for each in cell.split(", "))


class ManualWindow(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Mindbench manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.view = PageView()
        self.back = button("arrow-left", "", "Back", self.view.backward)
        self.forward = button("arrow-right", "", "Forward", self.view.forward)
        self.search = QLineEdit(placeholderText="Search the manual…", clearButtonEnabled=True)
        self.search.setToolTip(tip("Type any words. Enter opens the first result."))
        self.contents = QTreeWidget()
        self.contents.setHeaderHidden(True)
        self.results = QListWidget()
        self.results.setWordWrap(True)
        self.results.setAlternatingRowColors(True)
        self.results.setSpacing(2)
        self.results.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.nothing = label("Nothing matches. Try fewer words.", "muted", wrap=True)
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lists = QStackedWidget()
        for each in (self.contents, self.results, self.nothing):
            self._lists.addWidget(each)
        self._entries: dict[Topic, QTreeWidgetItem] = {}
        self._list_contents()
        left = holding(column(row(self.back, self.forward, self.search, spacing=2), self._lists))
        splitter = side_by_side(left, self.view, 260, 700)
        splitter.setStretchFactor(1, 1)
        self.setLayout(column(splitter, margin=6))
        self._connect_signals()
        self.resize(self.screen().availableSize().boundedTo(QSize(1100, 820)) * 0.9)

    def _connect_signals(self) -> None:
        self.view.historyChanged.connect(self._show_place)
        self.view.sourceChanged.connect(self._show_place)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(lambda: self.results.setCurrentRow(0))
        self.contents.currentItemChanged.connect(lambda item: self.view.show_topic(item.data(0, _TOPIC)))
        self.results.currentItemChanged.connect(self._open_result)
        keys = QKeySequence.StandardKey
        for key, run in (
            (keys.Back, self.view.backward),
            (keys.Forward, self.view.forward),
            (keys.Find, self.search.setFocus),
            (keys.Cancel, self.close),
        ):
            QShortcut(key, self).activated.connect(run)

    def open_at(self, topic: Topic) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        self.search.clear()
        self.view.show_topic(topic)
        self.view.setFocus()

    def _list_contents(self) -> None:
        for section in manual.sections():
            page = self._entries.get(Topic(section.page))
            item = QTreeWidgetItem(page or self.contents, [section.heading])
            topic = section.topic if page else Topic(section.page)
            item.setData(0, _TOPIC, topic)
            item.setToolTip(0, tip(section.heading))
            self._entries[topic] = item

    def _show_place(self) -> None:
        self.back.setEnabled(self.view.isBackwardAvailable())
        self.forward.setEnabled(self.view.isForwardAvailable())
        topic = self.view.topic
        if item := self._entries.get(topic) or self._entries.get(Topic(topic.page)):
            with QSignalBlocker(self.contents):
                self.contents.setCurrentItem(item)
            self.contents.scrollToItem(item)

    def _find(self, text: str) -> None:
        self.results.clear()
        if not text.strip():
            self._lists.setCurrentWidget(self.contents)
            return
        for section, excerpt in manual.search(text):
            place = dict.fromkeys((manual.title_of(section.page), section.heading))
            QListWidgetItem(f"{' › '.join(place)}\n{excerpt}", self.results).setData(_TOPIC, section.topic)
        self._lists.setCurrentWidget(self.results if self.results.count() else self.nothing)

    def _open_result(self, item: QListWidgetItem | None) -> None:
        if item:
            self.view.show_topic(item.data(_TOPIC), self.search.text())
