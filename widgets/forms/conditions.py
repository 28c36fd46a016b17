"""Editing a condition: as rows, with a switch to its formula."""

from dataclasses import replace
from functools import partial

from model.wording.phrases import Phrase, phrases_for
from widgets.common import button, column, row
from widgets.forms.condition_rows import ConditionRows
from widgets.forms.editor import FieldEditor
from widgets.forms.formula_box import FormulaBox
from widgets.forms.formulas import queries_for, scope_for


class ConditionEditor(FieldEditor):
    """Edits a true-or-false formula, as rows or as text. The project holds only the text."""

    def build(self) -> None:
        self._text: str | None = None
        scope = partial(scope_for, self)
        self.rows = ConditionRows(self.document, self._commit_rows, scope, self._phrases, queries_for(self))
        self.box = FormulaBox(self.document, self.commit, scope)
        self.switch = button("function-variant", "", "Switch between rows and formula text", self._show_either)
        self.switch.setCheckable(True)
        layout = row(column(self.box, self.box.fault, self.rows), column(self.switch, None), spacing=3)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        self.box.show_text(self.value)
        if self.value != self._text:
            self._text = self.value
            self.rows.show_text("" if self.value == self.spec.default else self.value)
            self._show_either()

    def _show_either(self) -> None:
        self.document.flush()
        self.switch.setEnabled(self.rows.can_show)
        as_text = self.switch.isChecked() or not self.rows.can_show
        self.box.setVisible(as_text)
        self.rows.setHidden(as_text)

    def _commit_rows(self, text: str) -> None:
        self.commit(text or self.spec.default)

    def _phrases(self, result: str) -> list[Phrase]:
        return phrases_for(self.document.project, replace(scope_for(self), result=result))
