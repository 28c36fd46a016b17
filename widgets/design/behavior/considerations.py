"""'Wants it more when': a behavior's considerations as cards, with the chosen one large."""

import math

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from model.checking.gates import gate_of
from model.recipes.applying import Applied
from model.schema.base import Path
from model.schema.behaviors import Input
from model.schema.curves import Curve
from model.schema.paths import exists, get
from model.wording.phrases import Phrase
from widgets.common import button, column, discard, holding, label, row
from widgets.design.behavior.card import ConsiderationCard, previewed
from widgets.design.behavior.chips import Chips
from widgets.design.behavior.reading import with_consideration
from widgets.design.behavior.settings import ConsiderationSettings
from widgets.design.curve_plot import CurvePlot
from widgets.design.new_consideration import NewConsideration
from widgets.document import Document
from widgets.flow import FlowLayout
from widgets.forms.collections import order_buttons
from widgets.forms.editor import Editor

Direction = QBoxLayout.Direction
_LEAST_PLOT_WIDTH = 300
_ROOMY_HEIGHT = 440
_GAP = 10
_ANY_WIDTH = 2**24 - 1


class ConsiderationsEditor(Editor):
    """It also fills `chips` with the gates, and leaves it to the page to place those and `adder`."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.cards: dict[int, ConsiderationCard] = {}
        """By place among the considerations."""
        self.chips = Chips(document, path)
        self.settings: ConsiderationSettings | None = None
        self.plot = CurvePlot(document)
        self.adder = button("plus", "Add", "Choose what the new consideration looks at, and its shape", self._ask)
        self._chosen: int | None = None
        self._built_for: object = None
        self._seen: object = None
        self._was_selected = False
        self._hint = label(role="muted", wrap=True)
        self._flow = FlowLayout()
        self._shelf = holding(self._flow)
        self._side_column = column(None, spacing=2)
        self._side = holding(self._side_column)
        self._detail_row = row(column(self.plot, None, spacing=0), self._side, spacing=_GAP)
        self._detail_row.setStretch(0, 1)
        self._detail = holding(self._detail_row)
        self._body = row(self._shelf, self._detail, spacing=_GAP)
        self._body.setStretch(1, 1)
        layout = column(self._hint, self._body)
        # Or the width that it needs side by side would keep it from ever getting narrow enough to stack.
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setMinimumWidth(_LEAST_PLOT_WIDTH)
        document.observed.survey_changed.connect(self.refresh)
        document.observed.preview_changed.connect(self._mark)

    def _mark(self) -> None:
        if self._chosen is not None and exists(self.document.project, path := (*self.path, self._chosen)):
            point = previewed(self.document, get(self.document.project, path))
            self.plot.mark(point[0] if point else None)

    def _ask(self) -> None:
        self.document.flush()
        dialog = NewConsideration(self, self.document.project, self.path[:2])
        dialog.chosen.connect(self._add)
        dialog.recipe_chosen.connect(self._add_recipe)
        dialog.open()
        # Low in the window, where it leaves the guide's strip in sight.
        dialog.move(dialog.x(), max(dialog.y(), self.window().geometry().bottom() - dialog.height() - 50))

    def _add(self, source: Input | Phrase, curve: Curve) -> None:
        self.document.edit(
            "Add consideration",
            self.path,
            lambda project: with_consideration(project, self.path, source, curve),
            select=(*self.path, len(self.value)),
        )

    def _add_recipe(self, applied: Applied) -> None:
        self.document.edit("Add consideration", self.path, lambda _project: applied.project, select=applied.path)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width() and not self.is_gone:
            self._arrange()

    def _arrange(self) -> None:
        """Cards, plot and settings stand side by side as far as the width allows."""
        card_width = max((card.sizeHint().width() for card in self.cards.values()), default=0)
        for card in self.cards.values():
            card.setFixedWidth(card_width)
        letters = 38 if self.width() < 1100 else 48
        side_width = letters * self.fontMetrics().horizontalAdvance("n")
        spare = self.width() - side_width - _LEAST_PLOT_WIDTH - _GAP
        window_height = self.window().height()
        height = max(170, round(window_height * 0.34), min(window_height - 600, 640))
        card_height = max((card.height() for card in self.cards.values()), default=1)
        columns = math.ceil(len(self.cards) / max(1, height // (card_height + self._flow.spacing())))
        shelf_width = columns * (card_width + self._flow.spacing())
        _stand(self._body, self._shelf, shelf_width - self._flow.spacing() if 0 < shelf_width < spare else None)
        _stand(self._detail_row, self._side, side_width if spare >= 0 else None)
        self.plot.setFixedHeight(height)
        # Stacked, the curve would push the rest of the sentence out of sight, so it waits to be asked for.
        is_shown = self._chosen is not None and (spare >= 0 or self._was_selected)
        self._detail.setVisible(is_shown)
        for place, card in self.cards.items():
            card.light(is_shown and place == self._chosen)
        if self.settings:
            self.settings.use_room(height >= _ROOMY_HEIGHT and spare >= 0)

    def _open(self, path: Path) -> None:
        was_open = self.settings is not None and self.settings.more.is_open
        if self.settings:
            self._side_column.removeWidget(self.settings)
            discard(self.settings)
        self.settings = ConsiderationSettings(self.document, path)
        self._side_column.insertWidget(0, self.settings)
        self.settings.more.set_open(was_open)
        alike = list(self.cards if path[-1] in self.cards else self.chips.chips)
        for each in order_buttons(self.document, path, len(self.value), sideways=True, among=alike):
            self.settings.more.header.addWidget(each)

    def _choose(self) -> None:
        """The selected one, or else a card. A chip's settings stay for as long as the selection does."""
        selection = self.document.selection or ()
        seen = (selection, len(self.value))
        if selection[:3] == self.path and len(selection) > 3 and int(selection[3]) < len(self.value):
            self._chosen = int(selection[3])
            self._was_selected = True
        elif self._chosen is None or (self._chosen not in self.cards and seen != self._seen):
            self._chosen = next(iter(self.cards), None)
        self._seen = seen

    def refresh(self) -> None:
        if self.is_gone:
            return
        project = self.document.project
        color = get(project, self.path[:-1]).color
        if self.plot.is_dragged:
            self._follow_drag(color)
            return
        gates = {place: gate for place, part in enumerate(self.value) if (gate := gate_of(project, part))}
        places = [place for place in range(len(self.value)) if place not in gates]
        if places != list(self.cards):
            for card in self.cards.values():
                discard(card)
            self.cards = {place: ConsiderationCard(self.document, (*self.path, place)) for place in places}
            self._flow.hold(self.cards.values())
        self._choose()
        self.chips.show_gates(gates, self._chosen)
        for card in self.cards.values():
            card.refresh(color)
        if self._chosen in gates:
            self._hint.setText(f"This is the curve behind “Only if: {gates[self._chosen].text}”.")
        else:
            self._hint.setText("Nothing yet, so it scores its weight. Add what makes it more or less pressing.")
        self._hint.setVisible(self._chosen not in self.cards)
        self._shelf.setVisible(bool(self.cards))
        if self._chosen is not None:
            self._show_chosen((*self.path, self._chosen), color)
        self._arrange()

    def _follow_drag(self, color: str) -> None:
        """A card does not turn into a chip before the drag ends, or the plot would move under the pointer."""
        if self._chosen in self.cards:
            self.cards[self._chosen].refresh(color)
        self.plot.show_consideration(self.plot.path, color)
        if self.settings:
            self.settings.follow_curve()

    def _show_chosen(self, path: Path, color: str) -> None:
        key = (len(self.value), list(self.cards), ConsiderationSettings.layout_key(self.document, path))
        if key != self._built_for:
            self._built_for = key
            self._open(path)
        assert self.settings is not None
        self.settings.refresh()
        self.plot.show_consideration(path, color)
        self._mark()


def _stand(layout: QBoxLayout, widget: QWidget, width: int | None) -> None:
    """Beside its neighbour at a fixed width, or with none, stacked at the full width."""
    layout.setDirection(Direction.TopToBottom if width is None else Direction.LeftToRight)
    widget.setMinimumWidth(width or 0)
    widget.setMaximumWidth(width or _ANY_WIDTH)
