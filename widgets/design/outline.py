"""The tree of everything in the project."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QMenu,
    QStyleOptionViewItem,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from model.schema import edits
from model.schema.base import Path
from model.schema.project import Project
from model.schema.specs import specs_of
from projects import TEMPLATES, add_template
from widgets.common import add_action, column, menu_button, row, tip
from widgets.design.item_commands import ItemCommands
from widgets.design.outline_rows import KINDS, PAGES, RARE_SECTIONS, SECTIONS, Kind
from widgets.document import Document
from widgets.theme import icon, swatch

_PLUS_WIDTH = 26
_HAS_PLUS = Qt.ItemDataRole.UserRole + 1


class _Tree(QTreeWidget):
    """Dragging an item onto another asks for a move, and leaves the moving to the document. Some rows end in a plus."""

    dropped = Signal(object, object)
    plus_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._pressed: QTreeWidgetItem | None = None

    def plus_of(self, item: QTreeWidgetItem) -> QRect:
        """Empty for a row that has none."""
        if not item.data(0, _HAS_PLUS):
            return QRect()
        line = self.visualItemRect(item)
        return QRect(self.viewport().width() - _PLUS_WIDTH, line.top(), _PLUS_WIDTH, line.height())

    def drawRow(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().drawRow(painter, option, index)
        if index.data(_HAS_PLUS):
            box = self.plus_of(self.itemFromIndex(index))
            painter.fillRect(box.adjusted(4, 0, 0, 0), self.palette().base())
            icon("plus").paint(painter, QRect(box.center() - QPoint(6, 7), box.center() + QPoint(9, 8)))

    def _plus_under(self, event: QMouseEvent) -> QTreeWidgetItem | None:
        point = event.position().toPoint()
        item = self.itemAt(point)
        return item if item and self.plus_of(item).contains(point) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and (item := self._plus_under(event)):
            self.plus_clicked.emit(item)
            return
        self._pressed = self.itemAt(event.position().toPoint()) if is_left else None
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._plus_under(event):
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = self.itemAt(event.position().toPoint())
        if self._pressed and under and under is not self._pressed:
            is_sibling = under.parent() is not None and under.parent() is self._pressed.parent()
            self.setCursor(Qt.CursorShape.DragMoveCursor if is_sibling else Qt.CursorShape.ForbiddenCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed = self._pressed
        under = self.itemAt(event.position().toPoint())
        self._pressed = None
        self.unsetCursor()
        super().mouseReleaseEvent(event)
        if pressed and under and under is not pressed:
            self.dropped.emit(pressed, under)


class Outline(QWidget):
    """The project's items by kind, in a tree that follows and sets the document's selection.

    A kind of which the project has none is left out, and so is a section that has no kind left.
    """

    def __init__(self, document: Document, commands: ItemCommands) -> None:
        super().__init__()
        self.document = document
        self._commands = commands
        self.makers: dict[str, Callable[[], object]] = {}
        """What adding does, for a collection whose items do not simply start blank."""
        self.more_actions: dict[str, list[QAction]] = {}
        """What the menu of a collection's items offers beyond the usual."""
        self.search = QLineEdit(placeholderText="Search…", clearButtonEnabled=True)
        self.search.setToolTip(tip("Show only the items whose name, id or notes have this text."))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._open_first_match)
        self.adder = menu_button("plus", "New", "Add a behavior, an archetype or anything else", self._fill_with_kinds)
        self.tree = _Tree()
        self.tree.dropped.connect(self._reorder)
        self.tree.setHeaderHidden(True)
        self.tree.setFrameShape(QFrame.Shape.NoFrame)
        self.tree.setUniformRowHeights(True)
        self.tree.setIndentation(11)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        self.tree.plus_clicked.connect(self._on_plus)
        self.pages: dict[Path, QTreeWidgetItem] = {}
        self.sections: dict[str, QTreeWidgetItem] = {}
        self.groups: dict[str, QTreeWidgetItem] = {}
        self._build_rows()
        self._shown: dict[str, tuple[object, ...]] = {}
        self.tree.itemSelectionChanged.connect(self._on_picked)
        self.tree.itemPressed.connect(self._on_picked)
        self.tree.itemClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))
        self.tree.setExpandsOnDoubleClick(False)
        item_actions = [commands.actions[title] for title in ("Rename", "Duplicate", "Find usages", "Delete")]
        buttons = [QToolButton(autoRaise=True) for _ in item_actions]
        for each, action in zip(buttons, item_actions, strict=True):
            each.setDefaultAction(action)
        self.setLayout(column(row(self.adder, None, *buttons, spacing=1), self.search, self.tree, margin=4, spacing=4))
        document.changed.connect(self._refresh)
        document.selected.connect(self._show_selection)
        self._refresh()

    def _build_rows(self) -> None:
        for page in PAGES:
            self.pages[page.path] = line = QTreeWidgetItem(self.tree, [page.title])
            line.setIcon(0, icon(page.icon))
            line.setToolTip(0, tip(page.description))
        bold = self.tree.font()
        bold.setBold(True)
        for title, kinds in SECTIONS.items():
            self.sections[title] = section = QTreeWidgetItem(self.tree, [title])
            section.setFont(0, bold)
            section.setToolTip(0, tip(f"The plus adds to: {', '.join(kind.title for kind in kinds)}."))
            section.setData(0, _HAS_PLUS, len(kinds) > 1)
            section.setFlags(Qt.ItemFlag.ItemIsEnabled)
            section.setExpanded(True)
            for kind in kinds:
                self.groups[kind.collection] = group = QTreeWidgetItem(section)
                group.setIcon(0, icon(kind.icon))
                group.setToolTip(0, tip(f"{kind.description} The plus adds one."))
                group.setData(0, _HAS_PLUS, True)
                group.setFlags(Qt.ItemFlag.ItemIsEnabled)
                if kind.has_page:
                    group.setFlags(group.flags() | Qt.ItemFlag.ItemIsSelectable)
                group.setExpanded(kind.starts_open)

    def _offer(self, menu: QMenu, kinds: Iterable[Kind]) -> None:
        for kind in kinds:
            add_action(menu, kind.noun, partial(self.add, kind.collection), kind.description, icon(kind.icon))

    def _fill_with_kinds(self, menu: QMenu) -> None:
        for title, kinds in SECTIONS.items():
            if title not in RARE_SECTIONS:
                self._offer(menu, kinds)
                menu.addSeparator()
        for title in RARE_SECTIONS:
            rare = menu.addMenu(icon(SECTIONS[title][0].icon), title)
            rare.setToolTipsVisible(True)
            self._offer(rare, SECTIONS[title])
        templates = menu.addMenu(icon("file-star-outline"), "From a template")
        for title in TEMPLATES:
            add_action(templates, title, partial(self._add_template, title))

    def _new_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setToolTipsVisible(True)
        return menu

    def _on_plus(self, item: QTreeWidgetItem) -> None:
        if item.parent():
            self.add(str(self._path_of(item)[0]))
            return
        menu = self._new_menu()
        self._offer(menu, SECTIONS[item.text(0)])
        menu.popup(self.tree.viewport().mapToGlobal(self.tree.plus_of(item).bottomLeft()))

    def _add_template(self, title: str) -> None:
        collection = TEMPLATES[title][0]
        path = (collection, len(getattr(self.document.project, collection)))
        self.search.clear()
        self.document.edit(f"Add {title.lower()}", path[:1], lambda project: add_template(project, title), select=path)

    def add(self, collection: str) -> None:
        self.makers.get(collection, partial(self.add_blank, collection))()

    def add_blank(self, collection: str) -> None:
        element = specs_of(Project)[collection].element
        pool = (collection,)
        assert element is not None
        place = len(getattr(self.document.project, collection))
        self.search.clear()
        self.document.edit(
            f"Add {KINDS[collection].noun.lower()}",
            pool,
            lambda project: edits.append(project, pool, edits.new_part(project, pool, element.classes[0])),
            select=(collection, place),
        )
        self.document.reveal((collection, place, "name"))

    def _path_of(self, item: QTreeWidgetItem) -> Path:
        for name, group in self.groups.items():
            if group in (item, item.parent()):
                return (name,) if item is group else (name, group.indexOfChild(item))
        return next((path for path, line in self.pages.items() if line is item), ())

    def _reorder(self, dragged: QTreeWidgetItem, onto: QTreeWidgetItem) -> None:
        source = self._path_of(dragged)
        goal = self._path_of(onto)
        if len(source) == len(goal) == 2 and source[0] == goal[0]:
            self._commands.move(source, int(goal[1]))

    def _on_picked(self) -> None:
        for item in self.tree.selectedItems():
            self.document.select(self._path_of(item))

    def _show_menu(self, where: QPoint) -> None:
        item = self.tree.itemAt(where)
        menu = self._new_menu()
        path = self._path_of(item) if item else ()
        if path not in self.pages:
            kind = KINDS[str(path[0])]
            add_action(menu, f"New {kind.noun.lower()}", partial(self.add, kind.collection), picture=icon("plus"))
            actions = self._commands.actions
            menu.addActions(list(actions.values()) if len(path) > 1 else [actions["Paste"]])
            if len(path) > 1:
                menu.addActions(self.more_actions.get(str(path[0]), []))
        else:
            self._fill_with_kinds(menu)
        menu.popup(self.tree.viewport().mapToGlobal(where))

    def _refresh(self) -> None:
        self.tree.blockSignals(True)
        for name, group in self.groups.items():
            items = getattr(self.document.project, name)
            if items is self._shown.get(name):
                continue
            before = self._shown.get(name, ())
            self._shown[name] = items
            group.setText(0, KINDS[name].title + (f" ({len(items)})" if items else ""))
            while group.childCount() > len(items):
                group.takeChild(group.childCount() - 1)
            for place, item in enumerate(items):
                if place < len(before) and before[place] is item:
                    continue
                child = group.child(place) if place < group.childCount() else QTreeWidgetItem(group)
                shown = f"{item.id}\n{item.label()}\n{getattr(item, 'color', '')}"
                if child and child.data(0, Qt.ItemDataRole.UserRole) != shown:
                    child.setData(0, Qt.ItemDataRole.UserRole, shown)
                    child.setText(0, " ".join(item.label().split()))
                    child.setToolTip(0, tip(f"{item.label()} ({item.id})"))
                    child.setIcon(0, swatch(item.color) if getattr(item, "color", None) else icon("circle-small"))
        self.tree.blockSignals(False)
        if self.search.text():
            self._filter()
        else:
            self._hide_unused()

    def _hide_unused(self) -> None:
        for name, group in self.groups.items():
            group.setHidden(not (group.childCount() or KINDS[name].is_basic))
        self._hide_empty_sections()

    def _hide_empty_sections(self) -> None:
        for title, section in self.sections.items():
            section.setHidden(all(self.groups[kind.collection].isHidden() for kind in SECTIONS[title]))

    def _filter(self) -> None:
        wanted = self.search.text().strip().casefold()
        for name, group in self.groups.items():
            matches = [
                wanted in f"{item.name} {item.id} {item.notes}".casefold()
                for item in getattr(self.document.project, name)
            ]
            for place, is_match in enumerate(matches):
                if child := group.child(place):
                    child.setHidden(not is_match)
            group.setHidden(not any(matches))
        if wanted:
            self._hide_empty_sections()
            self.tree.expandAll()
        else:
            self._hide_unused()

    def _open_first_match(self) -> None:
        for name, group in self.groups.items():
            for place in range(group.childCount()):
                if (child := group.child(place)) and not child.isHidden():
                    self.document.select((name, place))
                    return

    def _item_at(self, path: Path | None) -> QTreeWidgetItem | None:
        if path is None:
            return None
        if path[:1] in self.pages:
            return self.pages[path[:1]]
        if len(path) > 1 and path[0] in self.groups:
            return self.groups[str(path[0])].child(int(path[1]))
        if path and path[0] in self.groups and KINDS[str(path[0])].has_page:
            return self.groups[str(path[0])]
        return self.pages[()]

    def _show_selection(self) -> None:
        item = self._item_at(self.document.selection)
        self.tree.blockSignals(True)
        self.tree.clearSelection()
        if item:
            self.tree.setCurrentItem(item)
            self.tree.scrollToItem(item)
        self.tree.blockSignals(False)
