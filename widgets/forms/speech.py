"""Editing what is said: text in which formulas between braces are checked, completed, or picked from a list."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QMenu

from model.formula.syntax import FormulaError
from model.formula.text import blanks_in, check_text
from model.formula.tree import Scope, Vocabulary
from model.wording.phrases import Phrase, phrases_for
from widgets.common import column, label, menu_button, row
from widgets.forms.editor import FieldEditor
from widgets.forms.formula_box import FormulaBox
from widgets.forms.formulas import queries_for, scope_for
from widgets.forms.phrase_menu import fill_with_phrases


class SpeechBox(FormulaBox):
    is_verbatim = False

    def formulas_in(self, text: str) -> Iterable[tuple[int, int]]:
        return () if self.is_verbatim else blanks_in(text)

    def faults_in(self, text: str, vocabulary: Vocabulary, scope: Scope) -> tuple[FormulaError, ...]:
        return () if self.is_verbatim else check_text(text, vocabulary, scope).errors


class SpeechEditor(FieldEditor):
    def build(self) -> None:
        self.box = SpeechBox(self.document, self.commit, partial(scope_for, self))
        self.picker = menu_button(
            "code-braces", "", "Put in a name or a value, to be filled in as it is said", self._fill
        )
        self._note = label("To have these filled in, untick “Braces as typed” under More.", "muted", wrap=True)
        self.setLayout(column(row(self.box, self.picker, spacing=3), self.box.fault, self._note, spacing=1))

    def _fill(self, menu: QMenu) -> None:
        phrases = phrases_for(self.document.project, scope_for(self))
        queries_for(self).offer(menu, scope_for(self).result, self._insert)
        fill_with_phrases(menu, sorted(phrases, key=lambda phrase: phrase.group != "Who"), self._insert)

    def _insert(self, phrase: Phrase) -> None:
        # The cursor is at the start of a box that nobody has clicked in.
        if self.box.textCursor().atStart():
            self.box.moveCursor(QTextCursor.MoveOperation.End)
        self.box.insert(f"{{{phrase.formula}}}")
        self.box.commit_typed()

    def refresh(self) -> None:
        is_verbatim = vars(self.holder)["verbatim"]
        if is_verbatim != self.box.is_verbatim:
            self.box.is_verbatim = is_verbatim
            self.box.highlighter.rehighlight()
        self._note.setVisible(is_verbatim)
        self.picker.setVisible(not is_verbatim)
        self.box.show_text(self.value)
