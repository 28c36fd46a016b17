"""Recipes as tiles under their groups' headings, narrowed by typing."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from model.recipes.own import OWN_GROUP
from model.recipes.recipe import Recipe
from widgets.common import column, label, tip
from widgets.maps.symbols import icon_characters
from widgets.theme import icon, theme

_GROUPS = (OWN_GROUP, "Fighting", "Staying alive", "Noticing", "Getting about")
"""Those that come first. The rest follow by name."""
_KEY = Qt.ItemDataRole.UserRole
_TILE_CHARACTERS = 22


def _order(recipe: Recipe) -> tuple[int, str, str]:
    place = _GROUPS.index(recipe.group) if recipe.group in _GROUPS else len(_GROUPS)
    return place, recipe.group, recipe.name.casefold()


class _Grid(QListWidget):
    """A heading is as wide as the view, and so has a row to itself."""

    def lay_out(self) -> None:
        width = self.width() - self.verticalScrollBar().sizeHint().width() - 2 * self.frameWidth() - 2
        across = max(1, width // (self.fontMetrics().horizontalAdvance("n") * _TILE_CHARACTERS))
        height = self.fontMetrics().height()
        for place in range(self.count()):
            item = self.item(place)
            item.setSizeHint(QSize(width // across, height + 14) if item.data(_KEY) else QSize(width, height + 10))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out()
        super().resizeEvent(event)


class RecipeTiles(QWidget):
    moved = Signal()
    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._recipes: Mapping[str, Recipe] = {}
        self.search = QLineEdit(placeholderText="Search: shoot, retreat, eat…", clearButtonEnabled=True)
        self.search.setToolTip(tip("Type any words. The arrow keys move through the recipes, and Enter adds one."))
        self.grid = _Grid()
        self.grid.setFlow(QListWidget.Flow.LeftToRight)
        self.grid.setWrapping(True)
        self.grid.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.grid.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.grid.setIconSize(QSize(22, 22))
        self._none = label("No recipe matches. Try fewer words, or start blank.", "muted", True)
        self.setLayout(column(self.search, self._none, self.grid, spacing=4))
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._narrow)
        self.search.installEventFilter(self)
        self.grid.currentRowChanged.connect(self.moved)
        self.grid.itemDoubleClicked.connect(self._on_double_click)

    @property
    def current(self) -> str | None:
        item = self.grid.currentItem()
        key: str | None = item.data(_KEY) if item else None
        return key

    def show_recipes(self, recipes: Mapping[str, Recipe]) -> None:
        self._recipes = recipes
        self._narrow()

    def _narrow(self) -> None:
        wanted = self.search.text().strip().casefold()
        self.grid.blockSignals(True)
        self.grid.clear()
        tiles = []
        group = None
        for key, recipe in sorted(self._recipes.items(), key=lambda pair: _order(pair[1])):
            text = f"{recipe.name} {recipe.also_called} {recipe.about} {recipe.group}".casefold()
            if not all(word in text for word in wanted.split()):
                continue
            if recipe.group != group:
                group = recipe.group
                self._add_heading(group)
            tiles.append((_remoteness(recipe, wanted), self._add_tile(key, recipe)))
        self._none.setVisible(not tiles)
        self.grid.lay_out()
        if tiles:
            self.grid.setCurrentItem(min(tiles, key=lambda pair: pair[0])[1])
        self.grid.blockSignals(False)
        self.moved.emit()

    def _add_heading(self, text: str) -> None:
        heading = QListWidgetItem(text, self.grid)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        font = heading.font()
        font.setBold(True)
        heading.setFont(font)
        heading.setForeground(self.palette().placeholderText())
        heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft)

    def _add_tile(self, key: str, recipe: Recipe) -> QListWidgetItem:
        name = recipe.icon if recipe.icon in icon_characters() else "run"
        picture = QIcon(icon(name, recipe.project.behaviors[0].color))
        # In its own colour, a blue one would vanish when it is selected.
        for size in picture.availableSizes():
            picture.addPixmap(icon(name, theme().base).pixmap(size), QIcon.Mode.Selected)
        tile = QListWidgetItem(picture, " ".join(recipe.name.split()), self.grid)
        tile.setData(_KEY, key)
        tile.setToolTip(tip(f"{recipe.name}\n{recipe.about}".strip()))
        return tile

    def _on_double_click(self, item: QListWidgetItem) -> None:
        if item.data(_KEY):
            self.picked.emit()

    def _step(self, by: int) -> None:
        rows = [place for place in range(self.grid.count()) if self.grid.item(place).data(_KEY)]
        if self.grid.currentRow() in rows:
            self.grid.setCurrentRow(rows[(rows.index(self.grid.currentRow()) + by) % len(rows)])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_a_press = event.type() == QEvent.Type.KeyPress
        if is_a_press and isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._step(-1 if event.key() == Qt.Key.Key_Up else 1)
            return True
        return super().eventFilter(watched, event)


def _remoteness(recipe: Recipe, wanted: str) -> tuple[bool, ...]:
    """A match in the name goes before one in its other names, and that before one in the description."""
    name = recipe.name.casefold()
    return name != wanted, not name.startswith(wanted), wanted not in name, wanted not in recipe.also_called
