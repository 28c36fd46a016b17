"""Small building blocks. Text from a project goes through these, so that it is never read as markup."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDockWidget,
    QFrame,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QMessageBox,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSplitter,
    QStyle,
    QStyleOptionComboBox,
    QStyleOptionSlider,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from widgets.theme import icon


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tip(text: str) -> str:
    """Tooltips are always read as markup, and wrap only when they have some."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For menus and buttons, which read & as a shortcut mark."""
    return " ".join(text.replace("&", "&&").split())


def button(icon_name: str, text: str, tooltip: str, on_click: Callable[[], object] | None = None) -> QToolButton:
    made = QToolButton()
    made.setText(literal(text))
    made.setToolTip(tip(tooltip))
    made.setAccessibleName(text or tooltip)
    made.setAutoRaise(not text)
    if icon_name:
        made.setIcon(icon(icon_name))
        made.setToolButtonStyle(
            Qt.ToolButtonStyle.ToolButtonTextBesideIcon if text else Qt.ToolButtonStyle.ToolButtonIconOnly
        )
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def menu_button(icon_name: str, text: str, tooltip: str, fill: Callable[[QMenu], object]) -> QToolButton:
    """Its menu is filled anew each time it opens."""
    made = button(icon_name, text, tooltip)
    menu = QMenu(made)
    menu.setToolTipsVisible(True)

    def open_menu() -> None:
        for submenu in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            submenu.deleteLater()
        menu.clear()
        fill(menu)
        menu.popup(made.mapToGlobal(made.rect().bottomLeft()))

    made.clicked.connect(open_menu)
    return made


def add_action(
    menu: QMenu, text: str, run: Callable[[], object], tooltip: str = "", picture: QIcon | None = None
) -> QAction:
    action = menu.addAction(picture or QIcon(), literal(text))
    action.setToolTip(tip(tooltip))
    action.triggered.connect(lambda: run())
    return action


def _filled(layout: QBoxLayout, members: Iterable[QWidget | QLayout | None], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for member in members:
        if member is None:
            layout.addStretch(1)
        elif isinstance(member, QLayout):
            layout.addLayout(member)
        else:
            layout.addWidget(member)


def row(*members: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    """None stands for stretch."""
    layout = QHBoxLayout()
    _filled(layout, members, margin, spacing)
    return layout


def column(*members: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout()
    _filled(layout, members, margin, spacing)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def empty_out(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            discard(widget)


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    return area


def scroll_to(widget: QWidget) -> None:
    """Shows all of it, or its top if it is too tall."""
    area = widget.parentWidget()
    while area is not None and not isinstance(area, QScrollArea):
        area = area.parentWidget()
    if area and (content := area.widget()) and widget.height() > area.viewport().height():
        area.verticalScrollBar().setValue(widget.mapTo(content, QPoint()).y() - 8)
    elif area:
        area.ensureWidgetVisible(widget, 0, 30)


def side_by_side(left: QWidget, right: QWidget, *widths: int) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False)
    for side in (left, right):
        splitter.addWidget(side)
    splitter.setSizes(list(widths))
    return splitter


def dock(title: str, content: QWidget) -> QDockWidget:
    made = QDockWidget(title)
    made.setObjectName(title)
    made.setWidget(content)
    return made


def size_within(dialog: QWidget, parent: QWidget, width: int, height: int) -> None:
    """As large as that, or as the parent's window has room for, so that no button is off a small screen."""
    room = parent.window().size() - QSize(20, 30)
    dialog.resize(room.boundedTo(QSize(width, height)))


def ask_for_name(parent: QWidget, title: str, question: str, on_named: Callable[[str], object], name: str = "") -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(name)
    # Left to itself it is too narrow for its title, or for a name of a few words.
    for line in dialog.findChildren(QLineEdit):
        line.setMinimumWidth(45 * dialog.fontMetrics().averageCharWidth())
    dialog.textValueSelected.connect(on_named)
    dialog.open()


def message_box(parent: QWidget, kind: QMessageBox.Icon, headline: str, detail: str = "") -> QMessageBox:
    box = QMessageBox(kind, "Mindbench", f"{headline}\n\n{detail}".strip(), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


class ElidedLabel(QLabel):
    """One line of plain text that gives way when there is no room."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(tip(text))

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Slider(QSlider):
    """A click beside the handle brings it there, where Qt's own would move it by one page."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        option = QStyleOptionSlider()
        point = event.position().toPoint()
        self.initStyleOption(option)
        handle = self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )
        if event.button() == Qt.MouseButton.LeftButton and not handle.left() <= point.x() <= handle.right():
            along = point.x() - handle.width() // 2
            span = self.width() - handle.width()
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, span))
        super().mousePressEvent(event)


class Choice(QComboBox):
    """A drop-down of values that the wheel scrolls past."""

    def __init__(self, characters: int = 10) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setIconSize(QSize(0, 0))
        self.setMaxVisibleItems(20)
        self._options: list[tuple[Any, str]] = []

    def show_options(self, options: Iterable[tuple[Any, str]], current: Any) -> None:
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([text for _value, text in options])
        values = [value for value, _text in options]
        if not self.view().isVisible():
            self.setCurrentIndex(values.index(current) if current in values else -1)

    def paintEvent(self, _event: QPaintEvent) -> None:
        """Qt would cut a long text off in the middle of a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        control = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(control, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(control, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        # Only now, since measuring a long list is slow.
        self.view().setMinimumWidth(min(500, self.view().sizeHintForColumn(0) + 24))
        super().showPopup()

    @property
    def current(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def on_pick(self, picked: Callable[[Any], object]) -> None:
        self.activated.connect(lambda place: picked(self._options[place][0]))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
