"""Adding a consideration is one choice of a recipe, or else two: what to look at, and a shape."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QStackedWidget, QWidget

from model.checking.preview import is_yes_or_no
from model.checking.shapes import shapes_for
from model.formula import tree as t
from model.recipes.applying import add_consideration, archetype_at
from model.recipes.recipe import Recipe
from model.schema import curves as c
from model.schema.base import Path
from model.schema.behaviors import Behavior, Input
from model.schema.language import inputs_for, scope_in
from model.schema.paths import get
from model.schema.project import Project
from model.wording.phrases import PLACE_GROUP, Phrase, phrases_for
from model.wording.query_menus import QueryMenus
from projects.library import bundled_recipes
from widgets.common import button, column, discard, holding, label, row, size_within, tip
from widgets.design.recipes.questions import RecipeForm
from widgets.document import Document
from widgets.forms.phrase_menu import ABOUT_QUERIES, BUILD_A_QUERY
from widgets.forms.query_dialog import ask_for_query
from widgets.picker import Entry, Picker
from widgets.sparkline import curve_icon

SHAPES: dict[str, c.Curve] = {
    "Rises": c.LinearCurve(),
    "Falls": c.LinearCurve(slope=-1, y_shift=1),
    "Rises late": c.PolynomialCurve(exponent=4),
    "Rises early": c.PolynomialCurve(slope=-1, exponent=4, x_shift=1, y_shift=1),
    "Falls late": c.PolynomialCurve(slope=-1, exponent=4, y_shift=1),
    "Falls early": c.PolynomialCurve(exponent=4, x_shift=1),
    "Switches on": c.LogisticCurve(),
    "Switches off": c.LogisticCurve(slope=-1, y_shift=1),
    "Sweet spot": c.NormalCurve(),
    "Avoids the middle": c.NormalCurve(slope=-1, y_shift=1),
    "Rises at both ends": c.LogitCurve(),
    "Falls at both ends": c.LogitCurve(slope=-1),
    "Up, then down": c.SineCurve(),
    "Down, then up": c.SineCurve(slope=-1),
    "Cooldown": c.PolynomialCurve(exponent=6),
    "Time limit": c.PolynomialCurve(slope=-1, exponent=6, y_shift=1),
    "Constant": c.LinearCurve(slope=0, y_shift=0.5),
    "All or nothing": c.StepCurve(),
    "Drawn by hand": c.PointsCurve(smooth=True),
}
_READY_MADE = "Ready-made"
_OWN = "This project"
_GROUPS = (PLACE_GROUP, _READY_MADE, _OWN, "Target", "Distance", "Nearby", "Myself", "Faction", "Timers", "Beliefs")


class NewConsideration(QDialog):
    chosen = Signal(object, object)
    """An input or a phrase, and a curve."""
    recipe_chosen = Signal(object)
    """What came of applying it."""

    def __init__(self, parent: QWidget, project: Project, behavior: Path | None = None) -> None:
        """Recipes are offered only for a behavior."""
        super().__init__(parent)
        self.setWindowTitle("Add a consideration")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._project = project
        self._behavior = behavior
        self.form: RecipeForm | None = None
        self._shapes = dict[str, c.Curve]()
        part = get(project, behavior) if behavior else Behavior(id="any")
        self._scope = scope_in(part, t.SCORABLE)
        known = {read.formula for read in project.inputs}
        phrases = [each for each in phrases_for(project, self._scope) if each.is_offered and each.formula not in known]
        entries = [Entry(read.label(), _OWN, read) for read in inputs_for(project, part)] + [
            Entry(each.label, each.group, each) for each in phrases
        ]
        if behavior:
            recipes = (each for each in bundled_recipes().values() if each.adds == "consideration")
            recipes = (each for each in recipes if inputs_for(each.project, part) == list(each.project.inputs))
            entries += [Entry(each.name, _READY_MADE, each, each.icon) for each in recipes]
        entries.sort(
            key=lambda entry: (_GROUPS.index(entry.group) if entry.group in _GROUPS else len(_GROUPS), entry.group)
        )
        self._entries = entries
        self.picker = Picker(entries, "Search: distance, health, timer…", 32)
        self.builder = button("filter-outline", BUILD_A_QUERY, ABOUT_QUERIES, self._build_query)
        self.gallery = QListWidget()
        self._about = label(role="muted", wrap=True)
        self.gallery.setViewMode(QListWidget.ViewMode.IconMode)
        self.gallery.setMovement(QListWidget.Movement.Static)
        self.gallery.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.gallery.setIconSize(QSize(84, 44))
        self.gallery.setGridSize(
            QSize(
                self.fontMetrics().horizontalAdvance("A little better when") + 8, 54 + 2 * self.fontMetrics().height()
            )
        )
        self.gallery.setWordWrap(True)
        self.gallery.setToolTip(tip("How the score answers as the input grows. You can reshape it afterwards."))
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.add = self.buttons.addButton("Add", QDialogButtonBox.ButtonRole.AcceptRole)
        for signal in (self.buttons.accepted, self.picker.picked, self.gallery.itemDoubleClicked):
            signal.connect(self._finish)
        self.buttons.rejected.connect(self.reject)
        self.picker.moved.connect(self._show_choice)
        self._right = QStackedWidget()
        self._right.addWidget(holding(column(label("Its shape", "heading"), self.gallery)))
        sides = row(
            column(row(label("What to look at", "heading"), None, self.builder), self.picker),
            self._right,
            spacing=12,
        )
        foot = row(self._about, self.buttons)
        for layout, shares in ((sides, (5, 7)), (foot, (1, 0))):
            for place, share in enumerate(shares):
                layout.setStretch(place, share)
        self.setLayout(column(sides, foot, margin=10))
        size_within(self, parent, 980, 500)
        self.picker.setFocus()
        self._show_choice()

    def _build_query(self) -> None:
        parent = self.parentWidget()
        if parent and (document := parent.window().findChild(Document)):
            menus = QueryMenus(self._project, self._scope)
            ask_for_query(self, document, menus, self._list_query)

    def _list_query(self, phrase: Phrase) -> None:
        """It heads the list, selected, so that only its shape is left to choose."""
        others = [each for each in self._entries if each.value != phrase]
        self._entries[:] = [Entry(phrase.label, phrase.group, phrase), *others]
        self.picker.search.clear()
        self.picker.search.textChanged.emit("")

    def _show_choice(self) -> None:
        source: Input | Phrase | Recipe | None = entry.value if (entry := self.picker.current) else None
        self.add.setEnabled(source is not None)
        if self.form:
            self._right.removeWidget(self.form)
            discard(self.form)
            self.form = None
        if isinstance(source, Recipe):
            self._show_recipe(source)
        elif source:
            self._show_shapes(source)

    def _show_recipe(self, recipe: Recipe) -> None:
        behavior = self._behavior
        assert behavior is not None
        form = RecipeForm(
            self._project,
            recipe,
            partial(add_consideration, self._project, recipe, behavior),
            partial(archetype_at, self._project, behavior),
        )
        form.tried.connect(self._enable_add)
        self.form = form
        self._right.setCurrentIndex(self._right.addWidget(form))
        self._about.setText("It becomes an ordinary consideration, which you can reshape.")
        self._enable_add()

    def _enable_add(self) -> None:
        self.add.setEnabled(self.form is None or self.form.applied is not None)

    def _show_shapes(self, source: Input | Phrase) -> None:
        is_flag = is_yes_or_no(
            self._project, source if isinstance(source, Input) else Input(id="trial", formula=source.formula)
        )
        span = "Yes or no" if is_flag else f"From {source.low:g} to {source.high:g} {source.unit}".strip()
        self._about.setText(f"{span}. It reads {source.formula}")
        if (shapes := shapes_for(source.unit, is_flag)) != self._shapes:
            self._shapes = shapes
            self.gallery.clear()
            for name, curve in shapes.items():
                QListWidgetItem(curve_icon(curve, self.gallery.iconSize()), name, self.gallery)
            self.gallery.setCurrentRow(0)

    def _finish(self) -> None:
        if self.form:
            if self.form.applied:
                self.accept()
                self.recipe_chosen.emit(self.form.applied)
        elif entry := self.picker.current:
            self.accept()
            self.chosen.emit(entry.value, list(self._shapes.values())[max(0, self.gallery.currentRow())])
