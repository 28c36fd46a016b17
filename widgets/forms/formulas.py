"""Editing a formula: by picking a phrase, by building a query, or by typing."""

from functools import partial

from PySide6.QtWidgets import QMenu

from model.formula import tree as t
from model.formula.aggregates import AGGREGATES
from model.formula.functions import FUNCTIONS, SPECIAL_FORMS
from model.formula.queries import as_query
from model.schema.behaviors import Input
from model.schema.language import scope_of, vocabulary_of
from model.schema.paths import changed, put
from model.schema.reuse.sources import source_of
from model.schema.reuse.values import can_tie
from model.wording.phrases import Phrase, phrases_for
from model.wording.query_menus import QueryMenus
from model.wording.sources import constant_text
from widgets.common import add_action, button, column, empty_out, holding, label, menu_button, row
from widgets.forms.editor import FieldEditor
from widgets.forms.formula_box import FormulaBox
from widgets.forms.phrase_menu import Queries, fill_with_phrases
from widgets.forms.query_dialog import ask_for_query
from widgets.forms.source_mark import ConstantActions


def scope_for(editor: FieldEditor) -> t.Scope:
    return scope_of(vocabulary_of(editor.document.project), editor.path[:-1], editor.holder, editor.spec)


def queries_for(editor: FieldEditor) -> Queries:
    def menus() -> QueryMenus:
        return QueryMenus.at(editor.document.project, editor.path, scope_for(editor))

    return Queries(editor.document, menus, partial(ask_for_query, editor, editor.document))


class FormulaEditor(FieldEditor):
    """A formula that is one query is shown in words, with a switch to its text. Any other has its queries beneath."""

    def build(self) -> None:
        self._queries = queries_for(self)
        self._worded = ("", "")
        self._chips = column(spacing=2)
        self._chip_holder = holding(self._chips)
        self._chip_holder.hide()
        self.box = FormulaBox(self.document, self._commit_typed, partial(scope_for, self))
        self.picker = menu_button("format-list-bulleted", "", "Choose from a list instead of typing", self._fill)
        self.switch = button("function-variant", "", "Show the formula's text", self.refresh)
        self.switch.setCheckable(True)
        unit = [label(self.spec.hint.unit, "muted")] if self.spec.hint.unit else []
        shown = column(self.box, self.box.fault, self._chip_holder, spacing=2)
        layout = row(shown, *unit, self.switch, self.picker, spacing=3)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def _fill(self, menu: QMenu) -> None:
        scope = scope_for(self)
        self._queries.offer(menu, scope.result, self._pick)
        fill_with_phrases(menu, phrases_for(self.document.project, scope), self._pick)
        menu.addSeparator()
        self._offer_constants(menu)
        functions = menu.addMenu("Insert a function")
        functions.setToolTipsVisible(True)
        described = [(item.usage, item.summary) for item in FUNCTIONS.values()] + [
            (item.usage, item.summary) for item in AGGREGATES.values()
        ]
        for usage, summary in sorted([*described, *SPECIAL_FORMS.values()]):
            add_action(functions, usage, partial(self._insert, usage), summary)

    def _offer_constants(self, menu: QMenu) -> None:
        self.document.flush()
        project = self.document.project
        if can_tie(project, self.path):
            ConstantActions(self.window(), self.document, self.path).fill(menu, source_of(project, self.path).constant)
        elif project.constants:
            constants = menu.addMenu("Insert a constant")
            for each in project.constants:
                add_action(constants, f"{each.label()}: {constant_text(each)}", partial(self._insert, each.id))

    def _insert(self, usage: str) -> None:
        self.switch.setChecked(True)
        self.refresh()
        self.box.insert(usage)

    def _commit_typed(self, text: str) -> None:
        # The box must not vanish under the hands of someone who types a query.
        self.switch.setChecked(True)
        self.commit(text)

    def _pick(self, phrase: Phrase) -> None:
        """An input that is named after its query goes on being so."""
        old = as_query(self.value)
        holder = self.holder
        if old and isinstance(holder, Input) and holder.name == self._queries.menus().phrase(old).label:
            new = changed(holder, name=phrase.label, formula=phrase.formula)
            self.document.edit("Change the query", self.path, lambda project: put(project, self.path[:-1], new))
        else:
            self.commit(phrase.formula)

    def refresh(self) -> None:
        text = self.value
        self.box.show_text(text)
        is_query = as_query(text) is not None
        self.box.setHidden(is_query and not self.switch.isChecked())
        self.switch.setVisible(is_query)
        worded = (text, self.document.words.formula(text)) if "known" in text else ("", "")
        if worded == self._worded:
            return
        self._worded = worded
        empty_out(self._chips)
        if is_query:
            chips = [self._queries.chip(text, scope_for(self).result, self._pick)]
        else:
            chips = self._queries.chips_within(text, self.commit)
        for chip in chips:
            self._chips.addWidget(chip)
        self._chip_holder.setVisible(bool(chips))
