"""Choosing a formula without typing it: a menu of phrases, and the ways into the query builder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QMenu

from model.formula.queries import MEASURES, FoundQuery, Query, as_query, queries_in
from model.wording.phrases import Phrase
from model.wording.query_menus import QueryMenus
from widgets.common import add_action, button, label, row, tip
from widgets.document import Document
from widgets.theme import icon

BUILD_A_QUERY = "Build a query…"
ABOUT_QUERIES = "Count, total or pick among what is around, such as the number of enemies within 8 m."
_FLAT_UP_TO = 12


def fill_with_phrases(menu: QMenu, phrases: Sequence[Phrase], pick: Callable[[Phrase], object]) -> None:
    submenus: dict[str, QMenu] = {"": menu}
    phrases = [phrase for phrase in phrases if phrase.is_offered]
    for phrase in phrases:
        group = phrase.group if len(phrases) > _FLAT_UP_TO else ""
        if group not in submenus:
            submenus[group] = menu.addMenu(group)
            submenus[group].setToolTipsVisible(True)
        add_action(submenus[group], phrase.label, partial(pick, phrase), phrase.formula)


class QueryChip(QFrame):
    """A query in words, which wrap. A click anywhere on it opens its menus."""

    def __init__(self, words: str, formula: str, edit: Callable[[], object]) -> None:
        super().__init__()
        self.words = label(words[0].upper() + words[1:], wrap=True)
        self.opener = button("pencil-outline", "", "Edit the query", edit)
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tip(formula))
        layout = row(self.words, self.opener, spacing=2)
        layout.setContentsMargins(6, 0, 0, 0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.opener.click()


@dataclass(frozen=True)
class Queries:
    """The ways into the query builder from one formula field. A result is the type that the query must give."""

    document: Document
    menus: Callable[[], QueryMenus]
    ask: Callable[[QueryMenus, Callable[[Phrase], object], Query | None], object]

    def offer(self, menu: QMenu, result: str, pick: Callable[[Phrase], object]) -> None:
        if self.menus().giving(result).measures():
            add_action(menu, BUILD_A_QUERY, partial(self._open, result, pick), ABOUT_QUERIES, icon("filter-outline"))
            menu.addSeparator()

    def offer_edits(self, menu: QMenu, text: str, commit: Callable[[str], object]) -> None:
        """An entry for each query within a longer formula."""
        for found in queries_in(text):
            words = self.document.words.formula(text[found.start : found.end])
            add_action(menu, f"Edit {words}…", partial(self._edit_within, text, found, commit))

    def chip(self, text: str, result: str, pick: Callable[[Phrase], object]) -> QueryChip:
        """For a formula that is one query."""
        return QueryChip(self.document.words.formula(text), text, partial(self._open, result, pick, as_query(text)))

    def chips_within(self, text: str, commit: Callable[[str], object]) -> list[QueryChip]:
        chips = []
        for found in queries_in(text):
            piece = text[found.start : found.end]
            edit = partial(self._edit_within, text, found, commit)
            chips.append(QueryChip(self.document.words.formula(piece), piece, edit))
        return chips

    def _edit_within(self, text: str, found: FoundQuery, commit: Callable[[str], object]) -> None:
        gives = MEASURES[found.query.measure].gives
        self._open(gives, lambda phrase: commit(found.replaced_in(text, phrase.formula)), found.query)

    def _open(self, result: str, pick: Callable[[Phrase], object], query: Query | None = None) -> None:
        self.document.flush()
        self.ask(self.menus().giving(result), pick, query)
