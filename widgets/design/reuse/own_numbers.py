"""An archetype's own numbers for its behaviors. The editors are the usual ones, on paths through the archetype."""

from dataclasses import replace

from model.schema.base import Path
from model.schema.behaviors import Behavior, Consideration, Cooldown
from model.schema.numbers import behaviors_run_by
from model.schema.paths import exists, get
from model.schema.reuse.sources import field_of_use, source_of, source_text
from model.schema.specs import Spec, specs_of
from widgets.common import Choice, column, discard, holding, label, row, tip
from widgets.design.behavior.card import ConsiderationCard, scale_of
from widgets.design.behavior.settings import ShapeChooser
from widgets.design.curve_plot import CurvePlot
from widgets.document import Document
from widgets.flow import FlowLayout
from widgets.forms.editor import Editor
from widgets.forms.simple import NumberEditor
from widgets.forms.source_mark import RevertButton

_PLOT_HEIGHT = 190


class _Numbers(Editor):
    """Some numbers side by side, each with its title and its marks."""

    def __init__(self, document: Document, path: Path, specs: dict[Path, Spec]) -> None:
        super().__init__(document, path)
        self._editors = [NumberEditor(document, (*path, *rest), spec) for rest, spec in specs.items()]
        cells = []
        for editor in self._editors:
            editor.setToolTip(tip(editor.spec.description))
            cells.append(holding(row(label(editor.spec.title), editor)))
        self._refusal = label(role="error", wrap=True)
        flow = FlowLayout()
        flow.hold(cells)
        self.setLayout(column(holding(flow), self._refusal, spacing=2))

    def refresh(self) -> None:
        for editor in self._editors:
            editor.refresh()
        refusal = self.document.refusal
        is_here = refusal is not None and any(refusal.path == editor.path for editor in self._editors)
        self._refusal.setText(refusal.message if refusal and is_here else "")
        self._refusal.setVisible(is_here)


class _OwnConsideration(Editor):
    """Its range and the shape of its curve."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        unit, _is_flag = scale_of(document.project, self.value)
        specs = (specs_of(Consideration)[name] for name in ("low", "high"))
        ends: dict[Path, Spec] = {(spec.name,): replace(spec, hint=replace(spec.hint, unit=unit)) for spec in specs}
        self._parts = (
            _Numbers(document, path, ends),
            ShapeChooser(document, path),
            RevertButton(document, (*path, "curve"), "Revert the curve"),
        )
        self._origin = label(role="muted")
        self.setLayout(column(self._parts[0], row(*self._parts[1:], self._origin, None), spacing=4))

    def refresh(self) -> None:
        for part in self._parts:
            part.refresh()
        curve = (*self.path, "curve")
        is_an_ancestors = source_of(self.document.project, curve).is_inherited
        self._origin.setText(source_text(self.document.project, curve) if is_an_ancestors else "")


class OwnNumbers(Editor):
    """Its path is the archetype's, followed by 'behaviors'."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.behavior = Choice(18)
        self.behavior.setToolTip(tip("The behavior whose numbers are shown. A dot marks those that it overrides."))
        self.behavior.on_pick(lambda place: document.select((*path, place)))
        self.cards: list[ConsiderationCard] = []
        self.plot = CurvePlot(document)
        self.plot.setFixedHeight(_PLOT_HEIGHT)
        self._chosen: Path = ()
        """The behavior's position, and then maybe a consideration's."""
        self._seen: Path | None = None
        self._built_for: object = None
        self._parts: list[Editor] = []
        self._hint = label(role="muted", wrap=True)
        self._flow = FlowLayout()
        self._above = column()
        self._below = column()
        self._body = holding(column(self._above, holding(self._flow), self._below, self.plot))
        self.setLayout(column(row(self.behavior, None), self._hint, self._body))

    def _follow_selection(self, offered: list[int], overridden: list[int]) -> None:
        selection = self.document.selection
        if selection != self._seen and selection and exists(self.document.project, selection):
            pointed = field_of_use(self.document.project, selection)
            if pointed[:3] == self.path:
                self._chosen = pointed[3:6:2] if pointed[4:5] == ("considerations",) else pointed[3:4]
        self._seen = selection
        if not self._chosen or self._chosen[0] not in offered:
            self._chosen = tuple([*overridden, *offered][:1])

    def refresh(self) -> None:
        project = self.document.project
        names = {each.behavior for each in get(project, self.path[:2]).overrides}
        offered = behaviors_run_by(project, int(self.path[1]))
        overridden = [place for place in offered if project.behaviors[place].id in names]
        self._follow_selection(offered, overridden)
        titles = [(at, project.behaviors[at].label() + ("  ●" if at in overridden else "")) for at in offered]
        self.behavior.show_options(titles, self._chosen[0] if self._chosen else None)
        self.behavior.setVisible(bool(offered))
        self._body.setVisible(bool(offered))
        self._hint.setText(
            "A change here is for this archetype and its variants alone. Slanted numbers are inherited."
            if offered
            else "It has no behaviors yet. Give it a set."
        )
        if offered:
            self._show((*self.path, self._chosen[0]))

    def _show(self, path: Path) -> None:
        behavior: Behavior = get(self.document.project, path)
        count = len(behavior.considerations)
        place = min(int(self._chosen[1]), count - 1) if len(self._chosen) > 1 else self._most_telling(path)
        chosen = (*path, "considerations", place)
        key = (chosen, count, scale_of(self.document.project, behavior.considerations[place]) if count else None)
        if key != self._built_for:
            self._built_for = key
            self._build(path, chosen if count else None)
        self._chosen = (path[-1], place) if count else path[-1:]
        for part in self._parts:
            part.refresh()
        for card in self.cards:
            card.refresh(behavior.color)
            card.light(card.path == chosen)
        self.plot.setVisible(bool(count))
        if count:
            self.plot.show_consideration(chosen, behavior.color)

    def _most_telling(self, path: Path) -> int:
        """One that is overridden, or else one that is more than yes or no."""
        project = self.document.project
        considerations = get(project, path).considerations

        def merit(place: int) -> tuple[bool, bool]:
            usual = get(project, (*path[2:], "considerations", place))
            return considerations[place] is not usual, not scale_of(project, usual)[1]

        return max(range(len(considerations)), key=merit, default=0)

    def _build(self, path: Path, chosen: Path | None) -> None:
        for widget in (*self._parts, *self.cards):
            discard(widget)
        specs = specs_of(Behavior)
        numbers: dict[Path, Spec] = {("weight",): specs["weight"], ("rank",): specs["rank"]}
        numbers["cooldown", "duration"] = specs_of(Cooldown)["duration"]
        self._parts = [_Numbers(self.document, path, numbers)]
        self._above.addWidget(self._parts[0])
        count = len(get(self.document.project, path).considerations)
        self.cards = [ConsiderationCard(self.document, (*path, "considerations", place)) for place in range(count)]
        self._flow.hold(self.cards)
        if chosen:
            self._parts.append(_OwnConsideration(self.document, chosen))
            self._below.addWidget(self._parts[1])
